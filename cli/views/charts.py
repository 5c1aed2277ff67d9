"""Pictures of tables and runs: game lengths, the longest game against S, and bounds over time."""

import math
import textwrap
from collections.abc import Callable, Mapping
from itertools import cycle
from os import PathLike

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, Rectangle
from matplotlib.ticker import AutoLocator

from stonefield.cli.views import style
from stonefield.cli.views.curves import Curve, longest_games
from stonefield.cli.views.palette import BLACK, BLUE, GREEN, GREY, ORANGE, PURPLE, SKY, VERMILION
from stonefield.models import InputError
from stonefield.models.field import Instance, Table
from stonefield.models.field.arguments import expect_instance, expect_table
from stonefield.search.field import AtlasResult, SearchResult, saved_result
from stonefield.search.field.api import Result
from stonefield.search.field.results import WORDS
from stonefield.search.runs import RunStatus, status
from stonefield.verify.field import game_lengths

_WIDE = (8.0, 4.4)
_COLOURS = (VERMILION, BLUE, GREEN, PURPLE, ORANGE, SKY, BLACK)
_MARKERS = "os^Dv"
_MOST_MARKERS = 2_000
_LINEAR_SECONDS = 120  # a longer run gets a logarithmic axis, since bounds move most at the start


def plot_lengths(table: Table, instance: Instance, s: int, name: str = "") -> Figure:
    """The length of the game with `s` stones on each field of `instance`. Lost ones are hatched."""
    lengths = game_lengths(table, instance, s)
    lost = int((lengths < 0).sum())
    figure, axes = style.new_figure("columns of the field, M", "rows of the field, N", (6.6, 5.8))
    title = f"Game lengths with S = {s:,}, H = {instance.horizon:,}"
    axes.set_title(f"{style.literal(name)}\n{title}" if name else title, size=11)
    image = style.paint(axes, np.where(lengths < 0, np.nan, lengths), "viridis")
    if lost < lengths.size:
        style.add_scale(figure, image, "length, moves")
    if lost:  # the hatching lies behind the picture, and shows where that is clear
        hatching = Rectangle((0, 0), 1, 1, fc="white", ec=VERMILION, hatch="xxxx", zorder=-1)
        hatching.set(transform=axes.transAxes, label=f"lost: {lost:,} of {lengths.size:,} fields")
        axes.add_artist(hatching)
        figure.legend(handles=[hatching], loc="outside lower center", frameon=False)
    return figure


def plot_longest(
    tables: Mapping[str, Table],
    instance: Instance,
    *,
    jobs: int | None = None,
    progress: Callable[[int], None] | None = None,
) -> Figure:
    """The longest game on the fields of `instance` for each S: one line for each named table."""
    expect_instance(instance)
    if instance.max_s is None:
        raise InputError("a picture cannot show every S: give a finite --max-s")
    for name, table in tables.items():
        expect_table(table)
        if table.plain < instance.min_s and not table.period:
            raise InputError(
                "{name} ends at row {rows}, below --min-s {min_s}",
                name=name,
                rows=table.plain,
                min_s=instance.min_s,
            )
    curves = {name: longest_games(each, instance, jobs, progress) for name, each in tables.items()}
    return draw_curves(curves, instance)


def draw_curves(curves: Mapping[str, Curve], instance: Instance) -> Figure:
    figure, axes = style.new_figure("stones, S", "longest game, moves", _WIDE)
    axes.set_title(f"The longest game on fields up to {instance.max_n} x {instance.max_m}")
    keys: list[tuple[Artist, str]] = []
    for (name, curve), colour, marker in zip(curves.items(), cycle(_COLOURS), cycle(_MARKERS)):
        label = style.literal(name)
        if curve.last < instance.last_s:
            label += f" (played to S = {curve.last:,})"
        sizes = np.arange(curve.first, curve.last + 1)
        (line,) = axes.plot(sizes, curve.moves, c=colour)
        if len(sizes) <= _MOST_MARKERS:  # neighbours often differ widely, so the line stays faint
            line.set(marker=marker, ms=4 if len(sizes) <= 150 else 2.5, mew=0, mfc=colour)
            line.set(color=(colour, 0.3), lw=0.8)
        keys.append((Line2D([], [], c=colour, marker=marker, ms=5), label))
        if curve.lost:
            (crosses,) = axes.plot(curve.lost, [instance.horizon] * len(curve.lost), "x", c=colour)
            crosses.set_markevery(0.015 if len(curve.lost) > 50 else None)
            label = f"lost at H = {instance.horizon:,}, first with S = {curve.lost[0]:,}"
            keys.append((crosses, label))
    floor = axes.axhline(instance.distance, c=GREY, ls=":", lw=1.2)
    keys.append((floor, f"distance to the goal, {instance.distance:,}"))
    axes.set_ylim(0, max(axes.dataLim.y1, instance.distance, 1) * 1.06)
    _finish_lines(figure, axes, keys)
    return figure


def plot_bounds(folder: str | PathLike[str]) -> Figure:
    """How the bounds of a search for an objective, or of an atlas, have closed in."""
    run = status(folder)
    if not run.history:
        raise InputError(
            "{folder} has no bounds: only `search --minimize`, `--objective` and `atlas` keep them",
            folder=folder,
        )
    return draw_history(run, saved_result(folder))


def draw_history(run: RunStatus, result: Result) -> Figure:
    what = "H* summed over all cells, moves"
    if isinstance(result, SearchResult):
        what = WORDS[result.objective or "longest"].axis
    given = "" if isinstance(result, AtlasResult) else result.conditions
    figure, axes = style.new_figure("seconds of work", what, _WIDE)
    axes.set_title(textwrap.fill(f"Bounds over time{given}", 70))
    marks = [*run.history, run.history[-1]]
    times = [*(mark.seconds for mark in run.history), run.seconds]
    lower = [mark.lower for mark in marks]
    upper = [math.nan if mark.upper is None else mark.upper for mark in marks]
    best = "none yet" if marks[-1].upper is None else f"{marks[-1].upper:,}"
    (above,) = axes.step(times, upper, "o-", where="post", c=VERMILION, markevery=[-1])
    (below,) = axes.step(times, lower, "s--", where="post", c=BLUE, markevery=[-1], ms=4)
    axes.fill_between(times, lower, upper, step="post", color=GREY, alpha=0.15, lw=0)
    axes.xaxis.set_major_locator(AutoLocator())
    if run.seconds > _LINEAR_SECONDS:
        axes.set_xscale("symlog", linthresh=1)
        axes.set_xlabel("seconds of work, on a logarithmic scale")
    axes.xaxis.set_major_formatter("{x:,g}")
    axes.set_xlim(0, None if run.seconds else 1)
    keys = [(above, f"best found: {best}"), (below, f"proved lower bound: {lower[-1]:,}")]
    _finish_lines(figure, axes, [*keys, (Patch(color=GREY, alpha=0.15, lw=0), "open")])
    return figure


def _finish_lines(figure: Figure, axes: Axes, keys: list[tuple[Artist, str]]) -> None:
    axes.grid(color="#E8E8E8")
    axes.spines[["top", "right"]].set_visible(False)
    longest = max(len(label) for _, label in keys)
    columns = max(min(90 // (longest + 4), 3), 1)
    # Matplotlib may drop a label that starts with `_`, so the texts are set afterwards.
    blanks = [" "] * len(keys)
    handles = [handle for handle, _ in keys]
    legend = figure.legend(
        handles, blanks, loc="outside lower center", ncols=columns, frameon=False
    )
    for text, (_, label) in zip(legend.get_texts(), keys, strict=True):
        text.set_text(label)
    figure.set_figheight(_WIDE[1] + 0.22 * ((len(keys) - 1) // columns))
