"""Points sorted into runs: the longest unbroken lines of them along one axis."""

from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import DTypeLike, NDArray

from stonefield.models.rectangles.points import Integers, PointSet
from stonefield.models.rectangles.sorting import stable_order

AnyIntegers: TypeAlias = NDArray[np.signedinteger]  # 32 bits save memory, where they suffice


class Runs(NamedTuple):
    """The points in sorted order, so that each run is a slice."""

    order: Integers  # for each place in sorted order, the point's index in the input
    label: Integers  # for each place, the number of its run; it never falls

    def in_input_order(self, values: Integers) -> Integers:
        result = np.empty_like(values)
        result[self.order] = values
        return result


def rows_and_columns(points: PointSet) -> tuple[Runs, Runs]:
    """The horizontal runs, each from left to right, and the vertical ones, each upwards."""
    by_rows = points.row_order
    by_columns = by_rows[stable_order(points.x[by_rows])]
    return _runs(by_rows, points.x, points.y), _runs(by_columns, points.y, points.x)


def extents(label: Integers, dtype: DTypeLike = np.int64) -> tuple[AnyIntegers, AnyIntegers]:
    """For each place, how far its run goes back and how far forward, itself included in both."""
    sizes = np.bincount(label).astype(dtype, copy=False)
    forward = sizes.cumsum(dtype=dtype)[label]
    forward -= np.arange(len(label), dtype=dtype)
    back = (sizes + 1)[label]
    back -= forward
    return back, forward


def _runs(order: Integers, along: Integers, across: Integers) -> Runs:
    along, across = along[order], across[order]
    label = np.zeros(len(order), np.int64)
    label[1:] = (along[1:] - along[:-1] != 1) | (across[1:] != across[:-1])
    return Runs(order, label.cumsum(out=label))
