"""Rows and their requirements in a CP-SAT model."""

import operator
from collections.abc import Sequence
from typing import Any

from stonefield.models.field.comparisons import Comparison

_RELATIONS = {"=": operator.eq, "<=": operator.le, "!=": operator.ne}


def add_comparison(model: Any, comparison: Comparison, row: Sequence[Any], z: int) -> None:
    """Hold the variables of row z to a comparison. The row decides each variable that this adds,
    so no solution is listed twice."""
    values, largest = [*row, z, 1], [z, z, z, z, z, 1]
    for term in comparison.terms:
        total, most = _dot(term.coefficients, values), _dot([*map(abs, term.coefficients)], largest)
        most = most // max(term.divisor, 1) + 1
        value = model.new_int_var(-most, most, "")
        if term.divisor:
            model.add_linear_constraint(total - term.divisor * value, 0, term.divisor - 1)
        else:
            model.add_min_equality(value, [total, 0])
        values.append(value)
        largest.append(most)
    model.add(_RELATIONS[comparison.relation](_dot(comparison.coefficients, values), 0))


def _dot(coefficients: Sequence[int], values: Sequence[Any]) -> Any:
    return sum(c * value for c, value in zip(coefficients, values, strict=True) if c)
