"""The flags of the two commands, and their results as exit codes and JSON."""

import os
import sys
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from stonefield.cli.output import (
    Exit,
    Jobs,
    JsonFlag,
    Seed,
    argument,
    finish,
    option,
    progress_bar,
    say,
)
from stonefield.models import InputError
from stonefield.models.io.files import check_writable, write_atomically
from stonefield.models.io.shell import end_of_input

if TYPE_CHECKING:
    from stonefield.search.rectangles import Report
    from stonefield.verify.rectangles import Counterexample

_ONE_A_LINE = bytes.maketrans(b",", b"\n")

MaxPoints = Annotated[int, option("N", "The size of the largest shapes and random sets.")]
ShrinkTime = Annotated[
    float, option("SECONDS", "The limit for shrinking a set of over 100 points.")
]
InputOut = Annotated[Path | None, option("FILE", "Write a counterexample's input here.")]


def rectangles(
    file: Annotated[str, argument("FILE", "The count n, then n lines `x y`.")] = "-",
    method: Annotated[
        str,
        option(
            "NAME",
            "corners: linear after sorting. sqrt, quadratic: the published O(n sqrt n) and "
            "O(n^2) methods. literal: the definition, for small sets.",
        ),
    ] = "corners",
    as_json: JsonFlag = False,
) -> None:
    """Count the good rectangles that hold each point.

    A rectangle is good when every integer point in it is in the set. Reads FILE or standard input,
    and prints one count a line, in input order. Takes up to 5,000,000 points, with coordinates
    from -10^18 to 10^18.
    """
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # else NumPy starts threads that only spin
    import orjson

    from stonefield.models.rectangles import read_points
    from stonefield.verify.rectangles.methods.corners import count_as_array
    from stonefield.verify.rectangles.methods.registry import check_method, count_rectangles

    check_method(method)
    if file == "-" and sys.stdin and sys.stdin.isatty():
        say(f"Type the count n, then n lines `x y`. End with {end_of_input()}.")
    points = read_points(file)
    if as_json:
        finish(Exit.YES, "", {"answers": count_rectangles(points, method)}, as_json)
    answers = count_as_array(points) if method == "corners" else count_rectangles(points, method)
    # Python would take longer to write a million numbers than it took to find them.
    listed = orjson.dumps(answers, option=orjson.OPT_SERIALIZE_NUMPY)
    finish(Exit.YES, listed.translate(_ONE_A_LINE, b"[]").decode(), {}, as_json)


def crosscheck_rectangles(
    solver: Annotated[
        str | None, option("COMMAND", "Your program, run once a case without a shell.")
    ] = None,
    cases: Annotated[int, option("N", "How many random sets.")] = 200,
    seed: Seed = 0,
    grid: Annotated[
        int, option("N", "Try every subset of N x N; 3 at most for CP-SAT and you.")
    ] = 4,
    max_points: MaxPoints = 100_000,
    timeout: Annotated[float, option("SECONDS", "The limit for one run of your program.")] = 10,
    shrink_time: ShrinkTime = 20,
    out: InputOut = None,
    jobs: Jobs = None,
    as_json: JsonFlag = False,
) -> None:
    """Compare the rectangle solvers, and your own program.

    The cases are every subset of a small grid, seeded random sets, and hard shapes up to the
    contest's full size. The first failure is shrunk and shown. Exit code 0 if all agree, 1 if not.
    """
    from stonefield.cli.rectangles.describe import describe_agreement, describe_failure
    from stonefield.search.rectangles import crosscheck

    if out:
        check_writable(out)
    with progress_bar("sets") as progress:
        report = crosscheck(
            solver,
            cases=cases,
            seed=seed,
            grid=grid,
            max_points=max_points,
            timeout=timeout,
            shrink_time=shrink_time,
            jobs=jobs,
            progress=progress,
        )
    example = report.counterexample
    if example is None:
        finish(Exit.YES, describe_agreement(report), _as_data(report), as_json)
    out = save_input(example, out, as_json)
    finish(Exit.NO, describe_failure(example, out), _as_data(report), as_json)


def save_input(example: "Counterexample", path: Path | None, as_json: bool) -> Path | None:
    """Write to `path`, or to a new temporary file if the input is too long to show.

    A failure here must not cost the user the result.
    """
    from stonefield.cli.rectangles.describe import SHOWN_POINTS
    from stonefield.models.rectangles import format_points

    if not path and (len(example.points) <= SHOWN_POINTS or as_json):
        return None
    text = format_points(example.points)
    try:
        if path:
            write_atomically(path, text)
            return path
        with tempfile.NamedTemporaryFile(
            "w", prefix="points-", suffix=".txt", delete=False
        ) as file:
            file.write(text)
            return Path(file.name)
    except (InputError, OSError) as error:
        say(f"Could not save the counterexample: {error}")
        return None


def _as_data(report: "Report") -> dict[str, Any]:
    data: dict[str, Any] = {"agree": report.agree, "passed": report.passed}
    if report.counterexample:
        data["counterexample"] = vars(report.counterexample)
    return data
