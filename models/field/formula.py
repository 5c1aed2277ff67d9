"""The entries of a rule's tail: integer functions of the pile size z."""

from dataclasses import dataclass
from typing import Any

from stonefield.models.errors import pointing_at
from stonefield.models.expressions import Expression, Name, Number, parse_expression

MAX_DIVISOR = 16
MAX_COEFFICIENT = 10**9


@dataclass(frozen=True)
class Formula:
    """(slope * z + offset) / divisor, rounded down."""

    slope: int
    offset: int
    divisor: int = 1

    def __call__(self, z: Any) -> Any:
        """The value at a size, or at an array of sizes."""
        return (self.slope * z + self.offset) // self.divisor

    def __str__(self) -> str:
        if not self.slope:
            return str(self(0))
        term = {1: "z", -1: "-z"}.get(self.slope, f"{self.slope}z")
        line = f"{term}{self.offset:+}" if self.offset else term
        if self.divisor == 1:
            return line
        return f"({line})/{self.divisor}" if self.offset else f"{line}/{self.divisor}"


def parse_formula(text: str) -> Formula:
    """Read an entry such as `2`, `z-3` or `(z+1)/2`."""
    formula = _simplify(parse_expression(text, ("z",)), text)
    if max(abs(formula.slope), abs(formula.offset)) > MAX_COEFFICIENT:
        raise pointing_at(text, 0, "numbers in a rule go up to {most:,}", most=MAX_COEFFICIENT)
    if formula.divisor > MAX_DIVISOR:
        raise pointing_at(text, 0, "divisors in a rule go up to {most}", most=MAX_DIVISOR)
    return formula


def _simplify(node: Expression, text: str) -> Formula:
    if isinstance(node, Number):
        return Formula(0, node.value)
    if isinstance(node, Name):
        return Formula(1, 0)
    operands = [_simplify(operand, text) for operand in node.operands]
    match node.operator, operands:
        case "+", [a, b] if 1 in (a.divisor, b.divisor):
            return _add(a, b)
        case "-", [a, b] if 1 in (a.divisor, b.divisor):
            return _add(a, _reduced(-b.slope, b.divisor - 1 - b.offset, b.divisor))
        case "*", [a, b] if a.divisor == b.divisor == 1 and 0 in (a.slope, b.slope):
            return Formula(a.slope * b.offset + a.offset * b.slope, a.offset * b.offset)
        case "/", [a, b] if not b.slope and b.offset > 0:
            return _reduced(a.slope, a.offset, a.divisor * b.offset)
        case "/^", [a, b] if not b.slope and b.offset > 0:
            return _reduced(a.slope, a.offset + a.divisor * (b.offset - 1), a.divisor * b.offset)
    raise pointing_at(text, node.column, "an entry must be like 2, z-3 or (z+1)/2")


def _add(a: Formula, b: Formula) -> Formula:
    """The sum, exact when at most one of the two divides."""
    return _reduced(
        a.slope * b.divisor + b.slope * a.divisor,
        a.offset * b.divisor + b.offset * a.divisor,
        a.divisor * b.divisor,
    )


def _reduced(slope: int, offset: int, divisor: int) -> Formula:
    if slope % divisor == 0:
        return Formula(slope // divisor, offset // divisor)
    return Formula(slope, offset, divisor)
