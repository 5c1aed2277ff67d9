"""The commands `trace`, `plot` and `report`."""

import shutil
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NoReturn

import typer

from stonefield.cli.options import Folder, Horizon, MaxM, MaxN, MinS, TableName, last_row
from stonefield.cli.output import Exit, Jobs, JsonFlag, argument, finish, option, progress_bar
from stonefield.cli.views.formats import FILMS, PICTURES, check_output
from stonefield.models import InputError
from stonefield.models.io.text import source_name

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from stonefield.models.field import Table
    from stonefield.verify.field.replaying import Replay

Picture = Annotated[Path, option("FILE", "A .png, .svg or .pdf file.")]

_NO_WINDOW = (120, 60)  # columns and lines for a file or a pipe


def trace(
    table: TableName,
    n: Annotated[int, argument("N", "The field's rows.")],
    m: Annotated[int, argument("M", "The field's columns.")],
    s: Annotated[int, argument("S", "The stones.")],
    horizon: Horizon = 300,
    out: Annotated[Path | None, option("FILE", "Write a .gif or an .html page instead.")] = None,
    frames: Annotated[int, option("K", "The most positions to show.")] = 400,
    animate: Annotated[
        bool, typer.Option(help="In a terminal, draw each position over the last.")
    ] = True,
    as_json: JsonFlag = False,
) -> None:
    """Show one game move by move. The exit code is 0 if it is won and 1 if it is lost."""
    if out:
        check_output(out, FILMS)
    loaded = _table_for(table, s)
    from stonefield.cli.views.terminal import pages, trace_text
    from stonefield.verify.field.replaying import replay

    with progress_bar("moves") as progress:
        game = replay(loaded, n, m, s, horizon, frames=frames, progress=progress)
    text, window = "", shutil.get_terminal_size(_NO_WINDOW)
    if out:
        from stonefield.cli.views.films import save_trace

        notes = save_trace(game, out, source_name(table))
        text = "\n".join([*notes, str(game), f"Wrote {out}"])
    elif not as_json and animate and sys.stdout.isatty():
        _play(pages(game, *window))
        text = str(game)
    elif not as_json:
        text = trace_text(game, *window)
    finish(Exit.YES if game.wins else Exit.NO, text, _game_data(game) if as_json else {}, as_json)


def _play(screens: Sequence[str]) -> None:
    """Draw each screen over the one before. They all have the same number of lines."""
    from stonefield.cli.views.frames import pause

    for number, screen in enumerate(screens):
        lines = screen.split("\n")
        if number:
            time.sleep(pause(len(screens)))
        back = f"\x1b[{len(lines)}F" if number else ""
        print(back + "".join(f"\x1b[K{line}\n" for line in lines), end="", flush=True)


def _game_data(game: "Replay") -> dict[str, Any]:
    frames = [{"move": frame.move, "piles": frame.piles.tolist()} for frame in game.frames]
    return {"wins": game.wins, "moves": game.moves, **vars(game), "frames": frames}


def _rows_up_to(name: str, s: int | None) -> "Table":
    """The table without its rows past `s`. It may end sooner."""
    from stonefield.models.field import read_table
    from stonefield.models.field.instance import MAX_STONES
    from stonefield.models.limits import within
    from stonefield.results.shipped import locate

    last = None if s is None else within("S", s, 1, MAX_STONES)
    return read_table(locate(name), last, partial=True)


def _table_for(name: str, s: int) -> "Table":
    table = _rows_up_to(name, s)
    if s > table.plain and not table.period:
        raise InputError(
            "{source} ends at row {rows}, but S = {s} needs row {s}",
            source=source_name(name),
            rows=table.plain,
            s=s,
        )
    return table


def lengths(
    table: TableName,
    s: Annotated[int, argument("[S]", "The stones.")] = 100,
    max_n: MaxN = 50,
    max_m: MaxM = 50,
    horizon: Horizon = 300,
    out: Picture = Path("lengths.png"),
    as_json: JsonFlag = False,
) -> None:
    """The length of the game with S stones on every field, with lost fields marked."""
    check_output(out, PICTURES)
    loaded = _table_for(table, s)
    from stonefield.cli.views.charts import plot_lengths
    from stonefield.models.field import Instance

    instance = Instance(max_n, max_m, s, s, horizon)
    _deliver(plot_lengths(loaded, instance, s, source_name(table)), out, as_json)


def longest(
    tables: Annotated[list[str], argument("TABLE...", "Files, or shipped names.")],
    max_n: MaxN = 50,
    max_m: MaxM = 50,
    min_s: MinS = 4,
    max_s: Annotated[
        int | None, option("S", "The most stones. [default: the tables' last row, or 100]")
    ] = None,
    horizon: Horizon = 300,
    label: Annotated[list[str] | None, option("TEXT", "A name for each table, in order.")] = None,
    out: Picture = Path("longest.png"),
    jobs: Jobs = None,
    as_json: JsonFlag = False,
) -> None:
    """The longest game against S, with one line for each table."""
    from stonefield.models.field import Instance

    check_output(out, PICTURES)
    names = label or [source_name(table) for table in tables]
    if len(names) != len(tables):
        raise InputError(
            "give one --label for each table: {tables}, not {labels}",
            tables=len(tables),
            labels=len(names),
        )
    if twice := [name for name in names if names.count(name) > 1]:
        raise InputError(
            "two tables are called {name}: tell them apart with --label", name=twice[0]
        )
    loaded = {name: _rows_up_to(table, max_s) for name, table in zip(names, tables, strict=True)}
    last = max_s or max(last_row(table, name, min_s) for name, table in loaded.items())
    instance = Instance(max_n, max_m, min_s, last, horizon)
    from stonefield.cli.views.charts import plot_longest

    with progress_bar("values of S") as progress:
        figure = plot_longest(loaded, instance, jobs=jobs, progress=progress)
    _deliver(figure, out, as_json)


def bounds(folder: Folder, out: Picture = Path("bounds.png"), as_json: JsonFlag = False) -> None:
    """The bounds of a search for an objective, or of an atlas, over time."""
    check_output(out, PICTURES)
    from stonefield.cli.views.charts import plot_bounds

    _deliver(plot_bounds(folder), out, as_json)


def atlas(
    source: Annotated[
        Path | None,
        argument("[DIR]", "An atlas's run or evidence folder. [default: the shipped atlas]"),
    ] = None,
    out: Picture = Path("atlas.png"),
    as_json: JsonFlag = False,
) -> None:
    """The least horizon H* for every pair of field bounds, with open cells marked."""
    check_output(out, PICTURES)
    from stonefield.cli.views.atlas import plot_atlas

    _deliver(plot_atlas(source), out, as_json)


def _deliver(figure: "Figure", out: Path, as_json: bool) -> NoReturn:
    from stonefield.cli.views.style import save

    save(figure, out)
    finish(Exit.YES, f"Wrote {out}", {"picture": str(out)}, as_json)


def report(
    folder: Folder,
    out: Annotated[Path | None, option("FILE", "[default: DIR/report.html]")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Write a page on a run: what was asked, found and proved, and what is still open."""
    from stonefield.cli.views.report import write_report

    page = write_report(folder, out)
    finish(Exit.YES, f"Wrote {page}", {"report": str(page)}, as_json)
