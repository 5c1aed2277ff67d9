"""A small picture of a point set, in plain text."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

from stonefield.models.io.columns import aligned
from stonefield.models.rectangles import Point

_WIDTH, _HEIGHT = 36, 16
_LONGEST_GAP = 3

Axis = list[int | None]  # the coordinates that are drawn; None stands for a long gap


def picture(points: Sequence[Point], wrong: Sequence[Point] = ()) -> str:
    """The points with y rising upwards. A large set is cut to the part around a `wrong` point."""
    marks = dict.fromkeys(points, "#") | dict.fromkeys(wrong, "X")
    centre_x, centre_y = (wrong or points)[0]
    all_columns, all_rows = _axis(x for x, _ in points), _axis(y for _, y in points)
    columns, rows = _window(all_columns, centre_x, _WIDTH), _window(all_rows, centre_y, _HEIGHT)

    def mark(x: int | None, y: int | None) -> str:
        return "~" if x is None or y is None else marks.get((x, y), ".")

    xs = [x for x in columns if x is not None]
    drawn = [("" if y is None else f"y = {y}", " ".join(mark(x, y) for x in columns)) for y in rows]
    span = f"x = {xs[0]} to {xs[-1]}" if len(xs) > 1 else f"x = {xs[0]}"
    lines = aligned([*drawn[::-1], ("", span)])

    legend = ["# a point"]
    if wrong:
        legend.append("X a point with a wrong answer")
    if None in columns or None in rows:
        legend.append("~ a long gap")
    if (columns, rows) != (all_columns, all_rows):
        legend.append("only a part of the set is drawn")
    return "\n".join([*lines, f"({', '.join(legend)})"])


def _axis(values: Iterable[int]) -> Axis:
    ordered = sorted(set(values))
    axis: Axis = [ordered[0]]
    for before, value in pairwise(ordered):
        is_long = value - before - 1 > _LONGEST_GAP
        axis += [None, value] if is_long else range(before + 1, value + 1)
    return axis


def _window(axis: Axis, centre: int, size: int) -> Axis:
    start = max(0, min(axis.index(centre) - size // 2, len(axis) - size))
    return axis[start : start + size]
