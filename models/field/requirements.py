"""Constraints on rows: users' own, and those that follow from the instance."""

import operator
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from stonefield.models.errors import InputError, pointing_at
from stonefield.models.expressions import (
    COMPARISONS,
    Expression,
    Name,
    Number,
    Operation,
    parse_expression,
)
from stonefield.models.field.formula import MAX_COEFFICIENT
from stonefield.models.field.instance import MAX_STONES, Instance
from stonefield.models.field.table import Row
from stonefield.models.linear import Linear
from stonefield.models.signs import AT_LEAST, AT_MOST, SIGNS

RELATIONS = {"=": operator.eq, "<=": operator.le, "!=": operator.ne}

_TERMS = (*Row._fields, "z")
_STAY = Linear(0, {"z": 1, **dict.fromkeys(Row._fields, -1)})
_NAMES = (*Row._fields, "stay", "z")
_SCOPE = re.compile(
    rf"\s*z\s*([<>=]=?|[{AT_LEAST}{AT_MOST}])\s*([0-9]{{1,9}})\s*(?:\.\.\s*([0-9]{{1,9}})\s*)?",
    re.I,
)
_EXAMPLE = "z>=7: right=2, down=z-3"


@dataclass(frozen=True)
class Comparison:
    """The sum of `coefficients` times (up, right, down, left, z, 1), in `relation` to 0."""

    coefficients: tuple[int, ...]
    relation: str

    def value(self, row: Iterable[Any], z: Any) -> Any:
        """The left side, for numbers, arrays or a solver's variables alike."""
        return sum(c * term for c, term in zip(self.coefficients, (*row, z, 1), strict=True))

    def holds(self, row: Iterable[Any], z: Any) -> Any:
        return RELATIONS[self.relation](self.value(row, z), 0)


@dataclass(frozen=True)
class Requirement:
    """Comparisons that the rows from `low` to `high` must meet. `high=None` has no end."""

    text: str
    low: int
    high: int | None
    comparisons: tuple[Comparison, ...]

    def covers(self, z: int) -> bool:
        return self.low <= z and (self.high is None or z <= self.high)

    def allows(self, row: Sequence[int], z: int) -> bool:
        """Whether `row` may be the row for `z` stones."""
        return not self.covers(z) or all(each.holds(row, z) for each in self.comparisons)

    def __str__(self) -> str:
        return self.text


def derived_requirements(instance: Instance) -> tuple[Requirement, ...]:
    """What every winning table meets from row MINS on.

    On the 2 x 1 field a pile of S that sends nothing down never starts, and one that sends
    anything up never rests in the goal. The 1 x 2 field says the same of right and left.
    """
    rules = ((instance.max_n, "up=0, down>=1"), (instance.max_m, "left=0, right>=1"))
    return tuple(parse_requirement(f"z>={instance.min_s}: {r}") for side, r in rules if side > 1)


def parse_requirement(text: str) -> Requirement:
    """Read a constraint such as `z>=7: right=2, down=z-3`."""
    try:
        scope, colon, _ = text.partition(":")
        if not colon:
            raise pointing_at(
                text, 0, 'name the rows and add a colon, as in "{example}"', example=_EXAMPLE
            )
        low, high = _scope(scope, text)
        comparisons: list[Comparison] = []
        start = len(scope) + 1
        for part in re.split("[,;]", text[start:]):
            expression = parse_expression(text, _NAMES, start=start, end=start + len(part))
            comparisons += _comparisons(expression, text, start)
            start += len(part) + 1
    except InputError as error:
        raise InputError("--require: {cause}", cause=error) from None
    return Requirement(" ".join(text.split()), low, high, tuple(comparisons))


def _scope(scope: str, text: str) -> tuple[int, int | None]:
    match = _SCOPE.fullmatch(scope)
    if not match or (match[3] and match[1][0] != "="):
        raise pointing_at(text, 0, "before the colon write z=3, z>=7, z<=6 or z=4..6")
    sign, z = match[1], int(match[2])
    low, high = {
        **dict.fromkeys(("=", "=="), (z, int(match[3] or z))),
        ">=": (z, None),
        "<=": (1, z),
        ">": (z + 1, None),
        "<": (1, z - 1),
    }[SIGNS.get(sign, sign)]
    low = max(low, 1)
    if high is not None and high < low:
        raise pointing_at(text, match.start(2), "this names no row: sizes start at 1 and rise")
    if max(low, high or 0) > MAX_STONES:
        raise pointing_at(text, match.start(2), "sizes go up to {limit:,}", limit=MAX_STONES)
    return low, high


def _comparisons(node: Expression, text: str, column: int) -> Iterator[Comparison]:
    if isinstance(node, Operation) and node.operator == "and":
        for operand in node.operands:
            yield from _comparisons(operand, text, column)
        return
    if not isinstance(node, Operation) or node.operator not in COMPARISONS:
        raise pointing_at(
            text, column, 'expected a comparison, as in "{example}"', example=_EXAMPLE
        )
    sides = node.operands[::-1] if node.operator[0] == ">" else node.operands
    form = _linear(Operation("-", sides), text)
    if node.operator in ("<", ">"):
        form += Linear(1)
    coefficients = (*(form.terms.get(name, 0) for name in _TERMS), form.constant)
    if any(abs(c) > MAX_COEFFICIENT for c in coefficients):
        raise pointing_at(text, node.column, "numbers go up to {limit:,}", limit=MAX_COEFFICIENT)
    relation = {"==": "=", "!=": "!="}.get(node.operator, "<=")
    yield Comparison(coefficients, relation)


def _linear(node: Expression, text: str) -> Linear:
    if isinstance(node, Number):
        return Linear(node.value)
    if isinstance(node, Name):
        return _STAY if node.name == "stay" else Linear.of(node.name)
    match node.operator, [_linear(operand, text) for operand in node.operands]:
        case "+", [a, b]:
            return a + b
        case "-", [a, b]:
            return a - b
        case "*", [a, b] if not a.terms:
            return b * a.constant
        case "*", [a, b] if not b.terms:
            return a * b.constant
    raise pointing_at(text, node.column, "this is not linear: use +, - and * by a number")
