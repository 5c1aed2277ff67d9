"""The flags of `judge` and `package`, and their results as exit codes and JSON."""

import re
from pathlib import Path
from typing import Annotated, Any, NoReturn

from stonefield.cli.options import FiniteS, Horizon, MaxM, MaxN, MinS
from stonefield.cli.output import Exit, JsonFlag, Seed, argument, finish, option, progress_bar, say
from stonefield.cli.rectangles.commands import InputOut, MaxPoints, ShrinkTime, save_input
from stonefield.models import InputError
from stonefield.models.io.files import check_writable
from stonefield.models.io.shell import command_line
from stonefield.verify.programs import Judgement, Limits

Command = Annotated[str, option("COMMAND", "The program, run without a shell.")]
PackageFolder = Annotated[Path, argument("DIR", "A new folder, or an earlier package.")]
CpuTime = Annotated[str, option("SECONDS", "CPU time for one test.")]
Memory = Annotated[str, option("MB", "Memory for one test.")]


def judge_field(
    solver: Command,
    max_n: MaxN = 50,
    max_m: MaxM = 50,
    min_s: MinS = 4,
    max_s: FiniteS = 100,
    horizon: Horizon = 300,
    time_limit: CpuTime = "1",
    memory_limit: Memory = "64",
    as_json: JsonFlag = False,
) -> None:
    """Judge a program that prints a table. Exit code 0 if it is accepted, 1 if not.

    This is no sandbox: the program has your rights.
    """
    from stonefield.models.field import Instance

    instance = Instance(max_n, max_m, min_s, max_s, horizon)
    limits = _limits(time_limit, memory_limit)
    from stonefield.verify.field import judging

    with progress_bar("games") as progress:
        judged = judging.judge_field(solver, instance, limits=limits, progress=progress)
    text, lost = str(judged), judged.failure
    if lost:
        flag = [] if horizon == 300 else ["--horizon", horizon]
        trace = command_line("trace", "-", lost.n, lost.m, lost.s, *flag)
        text += f"\nTo see it, pipe the table to: {trace}"
    _announce(judged, text, {"failure": lost and vars(lost)}, as_json)


def judge_rectangles(
    solver: Command,
    max_points: MaxPoints = 100_000,
    seed: Seed = 0,
    time_limit: CpuTime = "3",
    memory_limit: Memory = "256",
    shrink_time: ShrinkTime = 10,
    out: InputOut = None,
    as_json: JsonFlag = False,
) -> None:
    """Judge a program that counts rectangles. Exit code 0 if it is accepted, 1 if not.

    This is no sandbox: the program has your rights.
    """
    from stonefield.cli.rectangles.describe import describe_failure
    from stonefield.search.rectangles import judging

    limits = _limits(time_limit, memory_limit)
    if out:
        check_writable(out)
    with progress_bar("tests") as progress:
        judged = judging.judge_rectangles(
            solver,
            limits=limits,
            max_points=max_points,
            seed=seed,
            shrink_time=shrink_time,
            progress=progress,
        )
    text, example = str(judged), judged.counterexample
    if example:
        text = describe_failure(example, save_input(example, out, as_json), judged.verdict)
    data = {"passed": judged.passed, "counterexample": example and vars(example)}
    _announce(judged, text, data, as_json)


def package_field(
    folder: PackageFolder,
    max_n: MaxN = 50,
    max_m: MaxM = 50,
    min_s: MinS = 4,
    max_s: FiniteS = 100,
    horizon: Horizon = 300,
    table: Annotated[
        str | None, option("FILE", "The jury's table. [default: shipped, or searched for]")
    ] = None,
    time_limit: CpuTime = "1",
    memory_limit: Memory = "64",
    as_json: JsonFlag = False,
) -> None:
    """Package the field game, with a checker in C++. Exit code 1 if no table can win."""
    from stonefield.cli.contest import packages
    from stonefield.models.field import Instance
    from stonefield.results import load_table

    instance = Instance(max_n, max_m, min_s, max_s, horizon)
    limits = _limits(time_limit, memory_limit)
    jury = load_table(table, max_s) if table else None
    try:
        files = packages.package_field(folder, instance, table=jury, limits=limits)
    except packages.Unsolved as unsolved:
        code = Exit.NO if unsolved.impossible else Exit.UNDECIDED
        status = "impossible" if unsolved.impossible else "undecided"
        finish(code, str(unsolved), {"status": status, "files": []}, as_json)
    _written(folder, files, as_json)


def package_rectangles(
    folder: PackageFolder,
    max_points: MaxPoints = 100_000,
    seed: Seed = 0,
    time_limit: CpuTime = "3",
    memory_limit: Memory = "256",
    as_json: JsonFlag = False,
) -> None:
    """Package the rectangle problem, with the tests that `judge rectangles` runs."""
    from stonefield.cli.contest import packages

    limits = _limits(time_limit, memory_limit)
    files = packages.package_rectangles(folder, limits=limits, max_points=max_points, seed=seed)
    _written(folder, files, as_json)


def _limits(time_limit: str, memory_limit: str) -> Limits:
    if not (seconds := re.fullmatch(r"([0-9]*\.?[0-9]+) ?s?", time_limit.strip())):
        raise InputError(
            "--time-limit must be seconds, like 2 or 0.5s, not {time_limit!r}",
            time_limit=time_limit,
        )
    if not (megabytes := re.fullmatch(r"([0-9]+) ?(M|MB|MIB)?", memory_limit.strip().upper())):
        raise InputError(
            "--memory-limit must be megabytes, like 64 or 64MB, not {memory_limit!r}",
            memory_limit=memory_limit,
        )
    return Limits(float(seconds[1]), int(megabytes[1]))


def _announce(judged: Judgement, text: str, more: dict[str, Any], as_json: bool) -> NoReturn:
    data = {key: getattr(judged, key) for key in ("verdict", "detail", "seconds", "megabytes")}
    finish(Exit.YES if judged else Exit.NO, text, data | more, as_json)


def _written(folder: Path, files: list[str], as_json: bool) -> NoReturn:
    if not re.fullmatch("[a-z0-9]+", folder.resolve().name):
        say("Kattis wants a package's folder named with only a to z and 0 to 9, so rename it.")
    data = {"status": "written", "folder": str(folder), "files": files}
    finish(Exit.YES, f"Wrote {len(files)} files to {folder}.", data, as_json)
