"""The page to read in the morning: one file that tells where a run stands."""

import base64
import time
from collections.abc import Iterator
from dataclasses import replace
from datetime import timedelta
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from matplotlib.figure import Figure

from stonefield.cli.views.atlas import plot_atlas
from stonefield.cli.views.charts import draw_curves, draw_history, plot_lengths
from stonefield.cli.views.curves import longest_games
from stonefield.cli.views.findings import Findings, findings
from stonefield.cli.views.formats import check_output
from stonefield.cli.views.own_findings import draw_costs, own_findings
from stonefield.cli.views.own_progress import own_progress
from stonefield.cli.views.pages import page
from stonefield.cli.views.progress import progress
from stonefield.cli.views.style import encoded
from stonefield.models.field import GeneralInstance, Instance, Table
from stonefield.models.io.files import write_atomically
from stonefield.search.field import AtlasResult, SearchResult, saved_result
from stonefield.search.field.results import BEST, RULE
from stonefield.search.runs import RunStatus, status

# What the pictures may cost, whatever the instance.
_MOST_SIDE = 100
_MOST_SIZES = 1_000
_BUDGET = 100_000_000  # steps: about a second
_MOST_LINES = 120  # of a table


class _Parts(NamedTuple):
    run: RunStatus
    said: Findings
    progress: list[str]
    pictures: list[tuple[Figure, str]]  # each with its caption
    lines: list[str]  # of a table
    rule: list[str]  # the lines of the rule behind it


def write_report(folder: str | PathLike[str], out: str | PathLike[str] | None = None) -> Path:
    """Write the report of a finished, running or killed run, by default to report.html in its
    folder, and give that path. The run is not disturbed."""
    run = status(folder)
    path = Path(folder, "report.html") if out is None else Path(out)
    check_output(path, [".html"])
    home = Path(folder).resolve()
    parts = _of_own_problem(run, home) or _of_field_game(run, home)
    content = page(
        "report.html",
        title=f"Stonefield run: {home.name}",
        run=parts.run,
        work=timedelta(seconds=round(parts.run.seconds)),
        written=time.strftime("%Y-%m-%d %H:%M:%S %Z"),
        said=parts.said,
        progress=parts.progress,
        pictures=[(base64.b64encode(encoded(f, "png")).decode(), t) for f, t in parts.pictures],
        lines=parts.lines,
        rule=parts.rule,
    )
    write_atomically(path, content)
    return path


def _of_own_problem(run: RunStatus, folder: Path) -> _Parts | None:
    if not (own := own_progress(run, folder)):
        return None
    pictures = [(draw_costs(run), "The best cost, up to the last save.")] if run.history else []
    return _Parts(run, own_findings(run, folder), own.sentences, pictures, own.rows, [])


def _of_field_game(run: RunStatus, folder: Path) -> _Parts:
    result = saved_result(folder)
    if result.finished:  # it may have ended between the two looks
        run = status(folder)
    pictures, lines, rule = [], [], []
    if isinstance(result, AtlasResult):
        pictures.append((plot_atlas(result), "The atlas. Only blue cells are settled."))
    if run.history:
        pictures.append((draw_history(run, result), "The bounds, up to the last save."))
    if isinstance(result, SearchResult) and result.table:
        pictures += _table_pictures(result.table, result.instance)
        lines = _listing(result.table, BEST)
        rule = _listing(result.rule, RULE) if result.rule else []
    said = findings(result, run, folder)
    return _Parts(run, said, progress(run, folder), pictures, lines, rule)


def _table_pictures(
    table: Table, instance: Instance | GeneralInstance
) -> Iterator[tuple[Figure, str]]:
    """Pictures of a table that wins `instance`, or of a corner of it if it is large."""
    whole = instance if isinstance(instance, Instance) else instance.corner(_MOST_SIDE, _MOST_SIDE)
    if whole is None:
        return
    drawn = replace(
        whole,
        max_n=min(whole.max_n, _MOST_SIDE),
        max_m=min(whole.max_m, _MOST_SIDE),
        max_s=min(instance.last_s, instance.min_s + _MOST_SIZES - 1),
    )
    curve = longest_games(table, drawn, budget=_BUDGET)
    drawn = replace(drawn, max_s=curve.last)
    part = "" if drawn == instance else f" Only a part of the instance is drawn: {drawn}."
    yield draw_curves({"the best found": curve}, drawn), f"The longest game for each S.{part}"
    s = curve.first + curve.moves.index(max(curve.moves))
    yield plot_lengths(table, drawn, s), f"Each field with S = {s:,}, where that line peaks."


def _listing(table: Table, file: str) -> list[str]:
    """The rows, each with its z. Of a long table, the first and the last few."""
    lines = str(table).splitlines()
    if not table.period:
        lines = ["# z: up right down left", *(f"{z}: {row}" for z, row in enumerate(lines, 1))]
    if len(lines) > _MOST_LINES:
        lines[_MOST_LINES - 20 : -10] = [f"# ... {file} has every row"]
    return lines
