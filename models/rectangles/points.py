"""A checked set of distinct integer points, in the order they were given.

A rectangle has integer corners and sides parallel to the axes; segments and single points count.
It is *good* when every integer point inside it or on its border is in the set. A point's *answer*
is the number of good rectangles that hold it.
"""

import operator
from collections.abc import Iterable, Iterator
from typing import TypeAlias

import numpy as np

from stonefield.models.errors import InputError
from stonefield.models.rectangles.sorting import Integers as Integers
from stonefield.models.rectangles.sorting import stable_order_of_pairs

Point: TypeAlias = tuple[int, int]

CONTEST_POINTS = 10**5
CONTEST_COORDINATE = 10**5

# Within these limits 64 bits are exact. Coordinates differ by at most 2 * 10^18 < 2^63, and two
# of the points fix a good rectangle as its corners, so no count passes n^2.
MAX_POINTS = 5 * 10**6
MAX_COORDINATE = 10**18


class RepeatedPoint(InputError):
    """Two places in the input, counted from 0, hold the same point."""

    def __init__(self, point: Point, first: int, again: int) -> None:
        message = "point {again} repeats point {first}, {point}"
        super().__init__(message, point=point, first=first + 1, again=again + 1)
        self.point, self.first, self.again = point, first, again

    def __reduce__(self) -> tuple[type, tuple[Point, int, int]]:
        return RepeatedPoint, (self.point, self.first, self.again)


class PointSet:
    """From 1 to `MAX_POINTS` distinct points, given as pairs or as an n x 2 array of integers.

    Iterating gives `(x, y)` pairs in input order. `x` and `y` are read-only arrays, and so is
    `row_order`, the points' indexes by y and then by x.
    """

    __slots__ = ("row_order", "x", "y")
    x: Integers
    y: Integers
    row_order: Integers

    def __init__(self, points: Iterable[Iterable[int]]) -> None:
        columns = _coordinates(points).T.copy()
        columns.flags.writeable = False
        self.x, self.y = columns
        self.row_order = stable_order_of_pairs(self.y, self.x)
        self.row_order.flags.writeable = False
        self._reject_repeats()

    def __len__(self) -> int:
        return len(self.x)

    def __iter__(self) -> Iterator[Point]:
        return zip(self.x.tolist(), self.y.tolist(), strict=True)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, PointSet) and list(self) == list(other)

    def __repr__(self) -> str:
        return f"PointSet({list(self)})" if len(self) <= 20 else f"<PointSet of {len(self)} points>"

    def _reject_repeats(self) -> None:
        order = self.row_order  # equal points stay in input order
        x, y = self.x[order], self.y[order]
        (repeats,) = ((x[1:] == x[:-1]) & (y[1:] == y[:-1])).nonzero()
        if len(repeats):
            at = repeats[order[repeats + 1].argmin()]
            raise RepeatedPoint((int(x[at]), int(y[at])), int(order[at]), int(order[at + 1]))


def as_point_set(points: Iterable[Iterable[int]]) -> PointSet:
    return points if isinstance(points, PointSet) else PointSet(points)


def within_contest_limits(points: PointSet) -> bool:
    farthest = max(abs(points.x).max(), abs(points.y).max())
    return len(points) <= CONTEST_POINTS and bool(farthest <= CONTEST_COORDINATE)


def close_gaps(values: Iterable[int]) -> dict[int, int]:
    """Number coordinates from 0 up, with every gap narrowed to one. No answer changes."""
    places: dict[int, int] = {}
    place = -2
    for value in sorted(set(values)):
        place += 1 if value - 1 in places else 2
        places[value] = place
    return places


def _coordinates(points: Iterable[Iterable[int]]) -> Integers:
    """An n x 2 array. NumPy's own conversion would round 1.5 and wrap 2^63 without a word."""
    if isinstance(points, np.ndarray) and _is_exact(points):
        array = points
    else:
        array = np.array([_pair(point, number) for number, point in enumerate(points, 1)], np.int64)
    if not 1 <= len(array) <= MAX_POINTS:
        raise InputError(
            "a set holds from 1 to {most:,} points, not {count:,}",
            most=MAX_POINTS,
            count=len(array),
        )
    return array


def _is_exact(array: np.ndarray) -> bool:
    shaped = array.dtype == np.int64 and array.shape[1:] == (2,)
    return shaped and bool(((array >= -MAX_COORDINATE) & (array <= MAX_COORDINATE)).all())


def _pair(point: Iterable[int], number: int) -> Point:
    try:
        x, y = map(operator.index, point)
    except (TypeError, ValueError):
        raise InputError(
            "point {number} is not a pair of integers: {point:.60}",
            number=number,
            point=repr(point),
        ) from None
    if abs(x) > MAX_COORDINATE or abs(y) > MAX_COORDINATE:
        raise InputError("point {number} has a coordinate outside -10^18 to 10^18", number=number)
    return x, y
