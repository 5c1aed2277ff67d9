"""What a requirement asks of one row, as comparisons of a sum with 0.

Beyond sums only two operations are needed: division by a number, and the lesser of a sum and 0.
`min` and `max` are made of the second. A condition becomes a number that is at most 0 just where
it holds, so `or` is `min` and `and` is `max`.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import reduce

from stonefield.models.errors import InputError, pointing_at
from stonefield.models.expressions import COMPARISONS, Expression, Name, Number, Operation
from stonefield.models.field.formula import MAX_COEFFICIENT
from stonefield.models.field.instance import MAX_STONES
from stonefield.models.field.table import Row
from stonefield.models.linear import Linear

NAMES = (*Row._fields, "stay", "z")
FUNCTIONS = ("min", "max")
EXAMPLE = "z>=7: right=2, down=z-3"

# A sum's coefficients belong to up, right, down, left, z, 1 and then the terms, in these places.
SIZE, UNIT, FIRST_TERM = 4, 5, 6

_LARGEST_VALUE = 10**16  # keeps every sum within 64 bits
_PLACES = {"up": 0, "right": 1, "down": 2, "left": 3, "z": SIZE}
_STAY = Linear(0, {SIZE: 1, 0: -1, 1: -1, 2: -1, 3: -1})
_OPPOSITES = {"==": "!=", "!=": "==", "<": ">=", "<=": ">", ">": "<=", ">=": "<"}
_LEVELS = (("or",), ("and",), ("not",), COMPARISONS, ("+", "-"), ("*", "/", "/^", "%"))
_BINDING = {operator: level for level, operators in enumerate(_LEVELS) for operator in operators}


@dataclass(frozen=True)
class Term:
    """A sum over the row and the earlier terms, divided by `divisor` and rounded down. With a
    divisor of 0 it is the lesser of that sum and 0."""

    coefficients: tuple[int, ...]
    divisor: int


@dataclass(frozen=True)
class Comparison:
    """The sum of `coefficients` times (up, right, down, left, z, 1, *terms), in `relation` to 0.

    One that has terms also keeps its `text`, in Python's spelling, and the ways `named` there.
    """

    coefficients: tuple[int, ...]
    relation: str  # =, != or <=
    terms: tuple[Term, ...] = ()
    text: str = ""
    named: tuple[int, ...] = ()

    @property
    def ways(self) -> tuple[int, ...]:
        """The entries that must be known before it is judged."""
        if self.terms:
            return self.named
        return tuple(way for way in range(4) if self.coefficients[way])

    @property
    def period(self) -> int:
        """If z and the entries grow by multiples of this, no division leaves a new remainder."""
        periods = [1] * FIRST_TERM
        for term in self.terms:
            used = (period for c, period in zip(term.coefficients, periods, strict=True) if c)
            periods.append(math.lcm(*used) * max(term.divisor, 1))
        return math.lcm(*periods)

    def transposed(self) -> "Comparison":
        """The same for the mirrored row. It has no text."""
        terms = (replace(term, coefficients=_mirrored(term.coefficients)) for term in self.terms)
        named = (3 - way for way in self.named)
        return Comparison(_mirrored(self.coefficients), self.relation, (*terms,), "", (*named,))


def _mirrored(coefficients: tuple[int, ...]) -> tuple[int, ...]:
    return (*coefficients[3::-1], *coefficients[4:])


def comparisons(node: Expression, text: str, column: int) -> Iterator[Comparison]:
    """One for each part of a condition that must hold. `node` starts at `column` of `text`."""
    parts: list[Expression] = [_positive(node, text, column)]
    while parts:
        part = parts.pop()
        assert isinstance(part, Operation)
        if part.operator == "and":
            parts += reversed(part.operands)
        else:
            yield _Builder(text).comparison(part)


def _positive(node: Expression, text: str, column: int, negated: bool = False) -> Operation:
    """The same condition with no `not`."""
    if isinstance(node, Operation) and node.operator in COMPARISONS:
        return replace(node, operator=_OPPOSITES[node.operator]) if negated else node
    if isinstance(node, Operation) and node.operator == "not":
        return _positive(node.operands[0], text, node.column, not negated)
    if isinstance(node, Operation) and node.operator in ("and", "or"):
        first, second = node.operands
        operands = (
            _positive(first, text, column, negated),
            _positive(second, text, node.column, negated),
        )
        swapped = "or" if node.operator == "and" else "and"
        return Operation(swapped if negated else node.operator, operands, node.column)
    raise pointing_at(text, column, "expected a comparison")


class _Builder:
    """Makes one comparison, and collects its terms. A form's keys are places among coefficients."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.terms: dict[tuple[Linear, int], int] = {}
        self.named: set[int] = set()

    def comparison(self, node: Operation) -> Comparison:
        if relation := {"==": "=", "!=": "!="}.get(node.operator):
            form = self.number(Operation("-", node.operands))
        else:
            form, relation = self.excess(node), "<="
        terms = tuple(
            Term(_coefficients(inner, place), divisor)
            for (inner, divisor), place in self.terms.items()
        )
        made = Comparison(_coefficients(form, FIRST_TERM + len(terms)), relation, terms)
        self.check_size(made, node)
        return replace(made, text=_spelled(node), named=(*sorted(self.named),)) if terms else made

    def check_size(self, made: Comparison, node: Operation) -> None:
        largest = [MAX_STONES] * UNIT + [1]
        for term in (*made.terms, Term(made.coefficients, 0)):
            sizes = list(map(abs, term.coefficients))
            value = sum(size * most for size, most in zip(sizes, largest, strict=True))
            if max(sizes) > MAX_COEFFICIENT or value > _LARGEST_VALUE:
                raise self.error(node, "numbers go up to {limit:,}", limit=MAX_COEFFICIENT)
            largest.append(value // max(term.divisor, 1) + 1)
        if made.period > MAX_STONES:
            raise self.error(node, "divisors may multiply to {limit:,} at most", limit=MAX_STONES)

    def excess(self, node: Expression) -> Linear:
        """A number that is at most 0 just where a condition holds."""
        assert isinstance(node, Operation)
        if node.operator in ("and", "or"):
            first, second = map(self.excess, node.operands)
            return (
                self.greater(first, second)
                if node.operator == "and"
                else self.lesser(first, second)
            )
        left, right = map(self.number, node.operands)
        gap = right - left if node.operator[0] == ">" else left - right
        if node.operator in ("<=", ">="):
            return gap
        if node.operator in ("<", ">"):
            return gap + Linear(1)
        distance = gap - self.term(gap, 0) * 2
        return distance if node.operator == "==" else Linear(1) - distance

    def number(self, node: Expression) -> Linear:
        if isinstance(node, Number):
            return Linear(node.value)
        if isinstance(node, Name):
            form = _STAY if node.name == "stay" else Linear.of(_PLACES[node.name])
            self.named |= form.terms.keys() - {SIZE}
            return form
        match node.operator, list(map(self.number, node.operands)):
            case "+", [a, b]:
                return a + b
            case "-", [a, b]:
                return a - b
            case "*", [a, b] if not a.terms:
                return b * a.constant
            case "*", [a, b] if not b.terms:
                return a * b.constant
            case "*", _:
                raise self.error(node, "this is not linear: one side of * must be a number")
            case "/", [a, b]:
                return self.quotient(a, b, node)
            case "/^", [a, b]:
                return self.quotient(a * -1, b, node) * -1
            case "%", [a, b]:
                return a - self.quotient(a, b, node) * b.constant
            case "min" | "max", [_]:
                raise self.error(node, "{name} needs two values or more", name=node.operator)
            case "min", values:
                return reduce(self.lesser, values)
            case "max", values:
                return reduce(self.greater, values)
        raise self.error(node, "expected a number here, not a condition")

    def quotient(self, form: Linear, divisor: Linear, node: Operation) -> Linear:
        if divisor.terms:
            raise self.error(node, "divide by a number, not by a variable")
        if not divisor.constant:
            raise self.error(node, "this divides by zero")
        return self.term(form if divisor.constant > 0 else form * -1, abs(divisor.constant))

    def lesser(self, a: Linear, b: Linear) -> Linear:
        return a + self.term(b - a, 0)

    def greater(self, a: Linear, b: Linear) -> Linear:
        return a - self.term(a - b, 0)

    def term(self, form: Linear, divisor: int) -> Linear:
        """The value of `Term(form, divisor)`."""
        if not form.terms:
            return Linear(form.constant // divisor if divisor else min(form.constant, 0))
        if divisor == 1:
            return form
        return Linear.of(self.terms.setdefault((form, divisor), FIRST_TERM + len(self.terms)))

    def error(self, node: Operation, id: str, /, **values: object) -> InputError:
        return pointing_at(self.text, node.column, id, **values)


def _coefficients(form: Linear, count: int) -> tuple[int, ...]:
    return tuple(form.constant if k == UNIT else form.terms.get(k, 0) for k in range(count))


def _spelled(node: Expression, binding: int = 0) -> str:
    """The text of a tree in Python, in brackets if it binds less tightly than its place needs."""
    if isinstance(node, Number):
        return str(node.value)
    if isinstance(node, Name):
        return node.name
    if node.operator in FUNCTIONS:
        return f"{node.operator}({', '.join(map(_spelled, node.operands))})"
    own, (left, right) = _BINDING[node.operator], node.operands
    if node.operator == "-" and left == Number(0):
        return f"-{_spelled(right, len(_LEVELS))}"
    if node.operator == "/^":
        return f"-(-{_spelled(left, len(_LEVELS))} // {_spelled(right, own + 1)})"
    sign = "//" if node.operator == "/" else node.operator
    text = f"{_spelled(left, own)} {sign} {_spelled(right, own + 1)}"
    return f"({text})" if own < binding else text
