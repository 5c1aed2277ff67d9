"""The corner-count method: linear time after sorting.

It counts the good rectangles whose bottom side holds each point, and those whose top side does.
Along a column these two are a difference array of the answers.

The rectangles on one row lie under its histogram, whose bars are the points' columns. Cut that
into *slabs*, at each level where its width changes. A slab of thickness t between the places l and
r, both outside it, holds the far sides of t (p - l) (r - p) rectangles over each place p. That is a
parabola, so its second differences are -2t inside and t (r - l - 1) at the slab's two corners.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from stonefield.models.rectangles.points import Integers, PointSet
from stonefield.verify.rectangles.methods.runs import AnyIntegers, Runs, extents, rows_and_columns

_BLOCK = 2**14  # points at a time: fresh memory costs more than the arithmetic in it


class _Columns(NamedTuple):
    """The points, column by column. The rows lie on one line, with an empty place around each."""

    column: AnyIntegers  # its number, which only rises or only falls
    place: AnyIntegers  # on that line
    left: AnyIntegers  # to the row's empty places
    right: AnyIntegers
    height: AnyIntegers  # the column's points so far

    def upside_down(self, height: AnyIntegers) -> "_Columns":
        turned = (self.column, self.place, self.left, self.right, height)
        return _Columns(*(values[::-1] for values in turned))


def count_by_corners(points: PointSet) -> list[int]:
    return count_as_array(points).tolist()


def count_as_array(points: PointSet) -> Integers:
    rows, columns = rows_and_columns(points)
    return columns.in_input_order(_count(rows, columns))


def _count(rows: Runs, columns: Runs) -> Integers:
    down, up = extents(columns.label, np.int32)
    upwards = _Columns(columns.label, *_on_the_line(rows, columns), down)
    tops = _on_base(upwards)[upwards.place]
    counts = _on_base(upwards.upside_down(up))[upwards.place]
    # Every rectangle closes in the column where it opened, so one sum serves all the columns.
    counts -= tops
    counts.cumsum(out=counts)
    counts += tops
    return counts


def _on_the_line(rows: Runs, columns: Runs) -> tuple[Integers, AnyIntegers, AnyIntegers]:
    index = rows.in_input_order(np.arange(len(rows.order)))[columns.order]
    left, right = (distances[index] for distances in extents(rows.label, np.int32))
    index += rows.label[index]
    index += 1
    return index, left, right


def _on_base(points: _Columns) -> Integers:
    """For each place, the rectangles under its row's histogram whose base holds the place."""
    bars = np.zeros(points.place.max() + 2, np.int32)
    bars[points.place] = points.height
    counts = np.zeros(len(bars) + 1, np.int64)
    differences = np.multiply(bars, -2, out=counts[1:])  # each first shows one place further on
    owners = np.zeros(2 * len(bars), np.int32)
    for place, height, start, end in _slabs(points):
        before, after = bars[start], bars[end]
        area = (height - np.maximum(before, after)) * (end - start - 1)
        # Bars of equal height may share a slab, so one of them is made its owner. A slab is
        # known by the side of the higher neighbour, which no other slab rests on.
        side = np.where(before >= after, start, ~end)  # left sides are counted from the back
        area *= owners[side] == 0
        owners[side] = place
        area *= owners[side] == place
        np.add.at(differences, start, area)
        np.add.at(differences, end, area)
    differences.cumsum(out=differences)
    differences.cumsum(out=differences)
    return counts


def _slabs(points: _Columns) -> Iterator[tuple[AnyIntegers, ...]]:
    """For a block of bars: their places and heights, and the l and r of the slabs at their ends.

    Such a slab reaches as far each way as the shortest row that its bar crosses.
    """
    count = len(points.place)
    least_left = least_right = 2**62
    for first in range(0, count, _BLOCK):
        column, place, left, right, height = (values[first : first + _BLOCK] for values in points)
        # The offset makes a running minimum start afresh in each column.
        offset = abs(column - points.column[0]) * count
        left = np.minimum.accumulate(np.minimum(left - offset, least_left))
        right = np.minimum.accumulate(np.minimum(right - offset, least_right))
        least_left, least_right = left[-1], right[-1]
        yield place, height, place - offset - left, place + offset + right
