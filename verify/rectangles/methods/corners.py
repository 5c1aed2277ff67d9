"""The corner-count method: linear time after sorting.

A monotone stack counts, for every point, the good rectangles that have it as each of their four
corners. Those counts are a two-dimensional difference array of the answers. Summing them along
rows gives the rectangles whose bottom or top side holds a point, and summing those along columns
gives the rectangles that hold it at all.
"""

import numpy as np

from stonefield.models.rectangles.points import Integers, PointSet
from stonefield.verify.rectangles.methods.runs import Runs, extents, rows_and_columns


def count_by_corners(points: PointSet) -> list[int]:
    rows, columns = rows_and_columns(points)
    down, up = (columns.in_input_order(height) for height in extents(columns.label))
    bottoms, tops = _on_base(rows, up), _on_base(rows, down)
    answers = _open_at(bottoms[columns.order], tops[columns.order])
    return columns.in_input_order(answers).tolist()


def _open_at(opening: Integers, closing: Integers) -> Integers:
    """How many intervals hold each place, given how many open and how many close there.

    Every interval closes in the run where it opened, so one sum serves all the runs.
    """
    return (opening - closing).cumsum() + closing


def _on_base(rows: Runs, heights: Integers) -> Integers:
    """For each point, the rectangles under its row's histogram whose base holds the point."""
    places = np.arange(len(heights)) + rows.label  # a bar of height 0 stands between runs
    bars = np.zeros(places[-1] + 1, np.int64)
    bars[places] = heights[rows.order]
    histogram = bars.tolist()
    closing = _corner_counts(histogram)
    opening = _corner_counts(histogram[::-1])[::-1]
    return rows.in_input_order(_open_at(opening, closing)[places])


def _corner_counts(histogram: list[int]) -> Integers:
    """For each bar, the rectangles on the histogram's base whose right side is in that bar.

    Those that reach back to the nearest lower bar are the ones that ended there, made longer.
    The others can start at any bar after that one and have any height up to this bar's.
    """
    counts = []
    # Ever higher bars, each with its place and its count. The top one is kept unpacked.
    stack: list[tuple[int, int, int]] = []
    lower, lower_place, lower_count = -1, -1, 0
    for place, height in enumerate(histogram):
        while lower > height:
            lower, lower_place, lower_count = stack.pop()
        count = lower_count + height * (place - lower_place)
        counts.append(count)
        if lower < height:  # an equal bar serves as well as a lower one, and is replaced
            stack.append((lower, lower_place, lower_count))
        lower, lower_place, lower_count = height, place, count
    return np.array(counts, np.int64)
