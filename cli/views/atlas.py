"""The picture of an atlas, from a run or from its evidence."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path

import numpy as np
from matplotlib import colormaps
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from stonefield.cli.views import style
from stonefield.cli.views.palette import BLUE, GREY, VERMILION
from stonefield.models import InputError
from stonefield.results.shipped import FOLDER
from stonefield.search.field import AtlasResult, Cell, saved_result
from stonefield.search.field.evidence import INDEX, contradictions, read_index
from stonefield.search.runs.folder import RunFolder

_MOST_NUMBERED = 16  # rows or columns


def plot_atlas(source: AtlasResult | str | PathLike[str] | None = None) -> Figure:
    """H* for every pair of field bounds, with open cells marked.

    `source` is a result, a run's folder, an evidence folder or its atlas.json. The default is the
    shipped atlas.
    """
    if isinstance(source, AtlasResult):
        return _draw(source.cells, source.min_s)
    path = FOLDER / "atlas" if source is None else Path(source)
    if path.is_file():
        return _draw(*_read_evidence(path))
    if not RunFolder(path).holds_run:
        if not (path / INDEX).exists():
            raise InputError(
                "{path} holds no atlas: it is not a run folder, and has no {index}",
                path=path,
                index=INDEX,
            )
        return _draw(*_read_evidence(path / INDEX))
    if not isinstance(result := saved_result(path), AtlasResult):
        raise InputError("{path} holds a search or a count, not an atlas", path=path)
    return plot_atlas(result)


def _read_evidence(path: Path) -> tuple[list[Cell], int]:
    """The listed cells, with the mirror images that fill their rectangle, and MINS."""
    index = read_index(path)
    if faults := contradictions(index):
        raise InputError("{path} is damaged: {fault}", path=path, fault=faults[0])
    rows = max(each.max_n for each in index.cells)
    if len({each.max_m for each in index.cells}) == 1 < rows:  # one row, which is listed mirrored
        row = [Cell(c.max_m, c.max_n, c.lower_bound, c.upper_bound, None) for c in index.cells]
        return row, index.min_s
    cells = {}
    for each in index.cells:
        n, m = each.max_n, each.max_m
        for place in ((n, m), (m, n)) if m <= rows else ((n, m),):
            cells[place] = Cell(*place, each.lower_bound, each.upper_bound, None)
    return list(cells.values()), index.min_s


def _draw(cells: Sequence[Cell], min_s: int) -> Figure:
    """Settled cells are blue by H*. Open ones are orange by their gap, or clear without a rule."""
    if len({cell.max_n for cell in cells}) == 1 < cells[0].max_n:
        return _draw_row(cells, min_s)
    rows, columns = max(cell.max_n for cell in cells), max(cell.max_m for cell in cells)
    settled, gaps = np.full((2, rows, columns), np.nan)
    for cell in cells:
        if cell.settled:
            settled[cell.max_n - 1, cell.max_m - 1] = cell.lower_bound
        elif cell.upper_bound is not None:
            gaps[cell.max_n - 1, cell.max_m - 1] = cell.upper_bound - cell.lower_bound
    numbered = max(rows, columns) <= _MOST_NUMBERED
    figure, axes = style.new_figure("most columns, MAXM", "most rows, MAXN", (8.6, 6.6))
    unsettled = [cell for cell in cells if not cell.settled]
    axes.set_title(
        f"H*, the least horizon for every S ≥ {min_s}: "
        f"{len(cells) - len(unsettled):,} of {len(cells):,} cells settled"
    )
    for values, hue, label in (
        (gaps, "Oranges", "open: the gap between the bounds, moves"),
        (settled, "Blues", "settled: H*, moves"),
    ):
        shades = colormaps[hue](np.linspace(0.15, 0.6 if numbered else 0.9, 64))
        image = style.paint(axes, values, ListedColormap(shades))
        if not np.isnan(values).all():
            style.add_scale(figure, image, label)
    if numbered:
        size = min(max(90 / columns, 8), 11)
        for cell in cells:
            text = cell.label("..\n" if columns > 8 else "..")
            axes.text(cell.max_m, cell.max_n, text, ha="center", va="center", size=size)
        axes.set(xticks=range(1, columns + 1), yticks=range(1, rows + 1))
        if unsettled:
            figure.supxlabel("a..b is open: a ≤ H* ≤ b.   a..? has no rule yet.", size=10)
        return figure
    keys: list[Line2D] = []
    for has_rule, mark, label in ((True, ".", "open"), (False, "x", "open, with no rule yet")):
        places = [(c.max_m, c.max_n) for c in unsettled if (c.upper_bound is not None) == has_rule]
        if places:
            size = min(max(150 / max(rows, columns), 1), 6)
            keys += axes.plot(*zip(*places, strict=True), f"k{mark}", ms=size, mew=0.5, label=label)
    if keys:
        figure.legend(handles=keys, loc="outside lower center", ncols=2, frameon=False)
    return figure


def _draw_row(cells: Sequence[Cell], min_s: int) -> Figure:
    figure, axes = style.new_figure("most columns, MAXM", "moves", (8.6, 4.2))
    axes.set_title(f"H*({cells[0].max_n}, M), the least horizon for every S ≥ {min_s}")
    widths, lower = [cell.max_m for cell in cells], [cell.lower_bound for cell in cells]
    upper = [np.nan if cell.upper_bound is None else cell.upper_bound for cell in cells]
    axes.fill_between(widths, lower, upper, step="mid", color=GREY, alpha=0.2, lw=0, label="open")
    axes.step(widths, lower, "-", where="mid", c=BLUE, label="proved lower bound")
    axes.plot(widths, upper, "o", c=VERMILION, ms=4, label="best rule")
    axes.grid(color="#E8E8E8")
    axes.legend(loc="lower right", frameon=False)
    return figure
