"""The two methods of the contest's published analysis.

A *segment* is `length` neighbouring points of one row. Equal segments that stand on each other
form a stack, which goes `up` and `down` from a segment, itself included in both. The rectangles
exactly as wide as the segment that hold it are the pairs 1 <= i <= up, 1 <= j <= down, and such a
rectangle is i + j - 1 high.
"""

from collections.abc import Callable
from math import isqrt

import numpy as np

from stonefield.models.rectangles.points import Integers, PointSet
from stonefield.verify.rectangles.methods.runs import Runs, extents, rows_and_columns


def count_quadratic(points: PointSet) -> list[int]:
    """O(n^2): a segment of any length lies in up * down rectangles of its width."""
    rows, columns = rows_and_columns(points)
    return _by_segments(rows, columns, len(points), lambda length, up, down: up * down).tolist()


def count_sqrt(points: PointSet) -> list[int]:
    """O(n sqrt n): count each rectangle by its shorter side, which is at most sqrt n long."""
    rows, columns = rows_and_columns(points)
    longest = isqrt(len(points))
    pairs_above = _pair_counter(longest + 1)
    tall_or_square = _by_segments(rows, columns, longest, pairs_above)
    wide = _by_segments(
        columns, rows, longest, lambda length, up, down: pairs_above(length + 1, up, down)
    )
    return (tall_or_square + wide).tolist()


Weight = Callable[[int, Integers, Integers], Integers]


def _by_segments(rows: Runs, columns: Runs, longest: int, weight: Weight) -> Integers:
    """For each point, the sum of `weight(length, up, down)` over the segments that hold it."""
    places = np.arange(len(rows.order))
    # One entry for each segment's first point, in column order. Two segments stand on each other
    # exactly when their levels differ by 1.
    start = rows.in_input_order(places)[columns.order]
    room = extents(rows.label)[1][start]
    level = places + columns.label
    changes = np.zeros(len(places) + 1, np.int64)  # differences of the sums, in row order
    for length in range(1, longest + 1):
        down, up = extents(level - places[: len(level)])
        weights = weight(length, up, down)
        changes[start] += weights
        changes[start + length] -= weights
        longer = room > length
        start = start[longer]
        if not len(start):
            break
        room, level = room[longer], level[longer]
    return rows.in_input_order(changes[:-1].cumsum())


def _pair_counter(largest_cut: int) -> Weight:
    """A function of (cut, up, down) that counts the pairs i <= up, j <= down with i + j > cut."""
    # Positive pairs with i + j <= m number m(m - 1) / 2, and none when m is negative.
    triangle = np.array([m * (m - 1) // 2 for m in range(largest_cut + 1)], np.int64)

    def pairs_above(cut: int, up: Integers, down: Integers) -> Integers:
        rest = cut - up
        i_too_large = triangle.take(rest, mode="clip")
        j_too_large = triangle.take(cut - down, mode="clip")
        both_too_large = triangle.take(rest - down, mode="clip")
        return up * down - (triangle[cut] - i_too_large - j_too_large + both_too_large)

    return pairs_above
