"""Problem packages in the `legacy` version of the Kattis format."""

import uuid
from os import PathLike
from pathlib import Path
from typing import Any

import jinja2

from stonefield.models import InputError
from stonefield.models.field import Instance, Table
from stonefield.models.field.formula import Formula
from stonefield.models.field.programs import table_program
from stonefield.models.io.manifest import Manifest
from stonefield.models.rectangles.formats import format_points
from stonefield.models.rectangles.points import CONTEST_COORDINATE, CONTEST_POINTS
from stonefield.verify.programs.judgement import FIELD_LIMITS, RECTANGLE_LIMITS, Limits

SEARCH_SECONDS = 60
_MANIFEST = "stonefield.sha256"
_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
    variable_start_string="@{",  # C++ and TeX are full of double braces
    variable_end_string="}@",
    undefined=jinja2.StrictUndefined,
    keep_trailing_newline=True,
)


class Unsolved(InputError):
    """No winning table is known, so there is no package. If `impossible`, none exists."""

    impossible = False


def package_field(
    folder: str | PathLike[str],
    instance: Instance,
    *,
    table: Table | None = None,
    limits: Limits = FIELD_LIMITS,
) -> list[str]:
    """Write the field game's package, and give the names of its files.

    The jury's answer is `table`, or a shipped rule that wins, or what a minute's search finds.
    """
    from stonefield.results.shipped import FOLDER, load_table
    from stonefield.verify.field import verify
    from stonefield.verify.field.judging import contest_input

    test, rows = contest_input(instance), instance.last_s
    _earlier_package(Path(folder))  # refuses before the work
    none = Formula(0, 0)
    known = {name: load_table(FOLDER / f"{name}.rule") for name in ("published", "every-s-100")}
    known["all-right"] = Table([], [(none, Formula(1, 0), none, none)])
    losers = {name: rule for name, rule in known.items() if not verify(rule, instance)}
    if table is None:
        table = next((known[name] for name in known if name not in losers), None)
        table = table or _search(instance)
    elif not (verdict := verify(table, instance)):
        raise InputError("the jury's table must win, but it loses {game}", game=verdict.failure)
    values: dict[str, Any] = {"bounds": instance, "test": test, "limits": limits}
    # The checker plays game by game. This allows it half a microsecond for every possible move.
    checking = max(60, (instance.games or 0) * instance.horizon // 2_000_000)
    files = _common("field", "Stones on a Field", test, checking=checking, **values) | {
        "output_validators/checker/checker.cpp": _fill("checker.cpp", **values),
        "data/secret/1.in": test,
        "data/secret/1.ans": str(table.first(rows)),
        "submissions/accepted/jury.cpp": table_program(table, rows, "cpp"),
    }
    wrong = {name: table_program(rule, rows, "cpp") for name, rule in losers.items()}
    wrong["silent"] = "// Prints no table.\nint main() {}\n"
    files |= {f"submissions/wrong_answer/{name}.cpp": text for name, text in wrong.items()}
    return _write(Path(folder), files)


def package_rectangles(
    folder: str | PathLike[str],
    *,
    limits: Limits = RECTANGLE_LIMITS,
    max_points: int = CONTEST_POINTS,
    seed: int = 0,
) -> list[str]:
    """Write the rectangle problem's package, and give the names of its files."""
    from stonefield.search.rectangles.judging import SAMPLES, contest_tests
    from stonefield.verify.rectangles.methods.corners import count_by_corners

    _earlier_package(Path(folder))  # refuses before the work
    largest = 0
    values: dict[str, Any] = {
        "limits": limits,
        "max_points": max_points,
        "coordinate": CONTEST_COORDINATE,
    }
    files = _common("rectangles", "Points and Rectangles", str(max_points), checking=0, **values)
    for number, (case, points) in enumerate(contest_tests(max_points, seed), 1):
        group = "sample" if number <= len(SAMPLES) else "secret"
        stem, answers = f"data/{group}/{number:03}-{case.slug}", count_by_corners(points)
        files[f"{stem}.in"] = format_points(points)
        files[f"{stem}.ans"] = "".join(f"{answer}\n" for answer in answers)
        largest = max(largest, *answers)
    solutions = {"accepted/corners": "", "wrong_answer/segments": "segments"}
    if largest >= 2**31:
        solutions["wrong_answer/overflow"] = "overflow"
    for name, mistake in solutions.items():
        files[f"submissions/{name}.cpp"] = _fill("corners.cpp", mistake=mistake)
    return _write(Path(folder), files)


def _search(instance: Instance) -> Table:
    from stonefield.search.field import search

    result = search(instance, time_limit=SEARCH_SECONDS)
    if result.table:
        return result.table
    impossible = result.status == "impossible"
    message = "{result} No package is written."
    if not impossible:
        message += " Find a table with `search`, and give it with --table."
    unsolved = Unsolved(message, result=str(result))
    unsolved.impossible = impossible
    raise unsolved


def _common(
    problem: str, title: str, variant: str, *, limits: Limits, **values: object
) -> dict[str, str]:
    """The files of both problems. Each `variant` is another problem to an archive."""
    identity = uuid.uuid5(uuid.NAMESPACE_OID, f"stonefield {problem} {variant}")
    values |= {"title": title, "uuid": identity, "limits": limits}
    return {
        "problem.yaml": _fill("problem.yaml", **values),
        ".timelimit": f"{limits.seconds:g}\n",
        "problem_statement/problem.en.tex": _fill(f"{problem}.tex", **values),
        "input_validators/validator.cpp": _fill(f"{problem}-input.cpp", **values),
    }


def _fill(name: str, **values: object) -> str:
    return _TEMPLATES.get_template(f"{name}.jinja").render(values)


def _earlier_package(folder: Path) -> Manifest:
    """A judge takes the whole folder, so it may hold nothing but an untouched package."""
    manifest = Manifest(folder, _MANIFEST, "package")
    paths = (path for path in folder.rglob("*") if path.is_symlink() or not path.is_dir())
    manifest.require_untouched(path.relative_to(folder).as_posix() for path in paths)
    return manifest


def _write(folder: Path, files: dict[str, str]) -> list[str]:
    _earlier_package(folder).write({name: text.encode() for name, text in files.items()})
    return sorted([_MANIFEST, *files])
