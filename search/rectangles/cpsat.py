"""The good rectangles of a small set, enumerated by CP-SAT from their definition."""

from collections.abc import Iterable
from itertools import product
from typing import TYPE_CHECKING, NamedTuple

from stonefield.models import InputError
from stonefield.models.rectangles.points import Point, PointSet, as_point_set, close_gaps

if TYPE_CHECKING:
    from ortools.sat.python.cp_model import CpModel, IntVar

MAX_POINTS = 200


class Rectangle(NamedTuple):
    left: int
    right: int
    bottom: int
    top: int

    def holds(self, point: Point) -> bool:
        return self.left <= point[0] <= self.right and self.bottom <= point[1] <= self.top


def good_rectangles(points: Iterable[Iterable[int]]) -> list[Rectangle]:
    """Every good rectangle of a set of up to 200 points, sorted.

    The model knows nothing of runs or stacks: a rectangle is two intervals, and for each integer
    point that is missing from the set, one of the two must leave it out.
    """
    from stonefield.search.cpsat import cp_model, enumerate_solutions

    given = as_point_set(points)
    if len(given) > MAX_POINTS:
        raise InputError(
            "CP-SAT takes up to {most} points, not {count:,}", most=MAX_POINTS, count=len(given)
        )
    column_of, row_of = close_gaps(x for x, _ in given), close_gaps(y for _, y in given)
    present = {(column_of[x], row_of[y]) for x, y in given}

    model = cp_model.CpModel()
    left, right, in_columns = _interval(model, max(column_of.values()))
    bottom, top, in_rows = _interval(model, max(row_of.values()))
    for column, row in product(range(len(in_columns)), range(len(in_rows))):
        if (column, row) not in present:
            model.add_bool_or(~in_columns[column], ~in_rows[row])

    # On a model this small, presolve costs more than the search.
    found = enumerate_solutions(
        model, [left, right, bottom, top], cp_model_presolve=False, linearization_level=0
    )
    if not found.complete:
        raise RuntimeError("CP-SAT stopped before it had listed every rectangle")
    x_at, y_at = ({place: value for value, place in of.items()} for of in (column_of, row_of))
    return sorted(Rectangle(x_at[a], x_at[b], y_at[c], y_at[d]) for a, b, c, d in found.solutions)


def count_with_cpsat(points: PointSet) -> list[int]:
    rectangles = good_rectangles(points)
    return [sum(rectangle.holds(point) for rectangle in rectangles) for point in points]


def _interval(model: "CpModel", last: int) -> "tuple[IntVar, IntVar, list[IntVar]]":
    """Two ends within 0..last, and for each place a literal that says it lies between them."""
    low, high = model.new_int_var(0, last, "low"), model.new_int_var(0, last, "high")
    model.add(low <= high)
    inside = []
    for place in range(last + 1):
        before, within, after = (model.new_bool_var("") for _ in range(3))
        model.add_exactly_one(before, within, after)
        model.add(place < low).only_enforce_if(before)
        model.add(low <= place).only_enforce_if(within)
        model.add(place <= high).only_enforce_if(within)
        model.add(high < place).only_enforce_if(after)
        inside.append(within)
    return low, high, inside
