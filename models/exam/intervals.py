"""Arithmetic on whole ranges of positions at once.

A value is a linear form in the slots plus an interval, so `heap - heap/2` is known to be positive
however large the heap is. A condition is True, False, or None when it may go either way. Every
result covers all that the exact arithmetic could give. Floats appear only as infinities.
"""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from stonefield.models.exam.arithmetic import OPERATIONS, names_in
from stonefield.models.exam.parsing.moves import AMOUNT
from stonefield.models.expressions import Expression, Name, Number, Operation
from stonefield.models.linear import Linear

Bound = Any  # an int, a Fraction or an infinity
Interval = tuple[Bound, Bound]
Truth = bool | None

INFINITY = math.inf


@dataclass(slots=True)  # never changed, but a frozen class is slower to make
class _Slack:
    """The constant of a form here: some number from `low` to `high`."""

    low: Bound
    high: Bound

    def __add__(self, other: "_Slack") -> "_Slack":
        return _Slack(self.low + other.low, self.high + other.high)

    def __mul__(self, factor: Bound) -> "_Slack":
        ends = _times(self.low, factor), _times(self.high, factor)
        return _Slack(min(ends), max(ends))


_NO_SLACK = _Slack(0, 0)


def between(low: Bound, high: Bound) -> Linear:
    return Linear(_Slack(low, high))


def exactly(number: Bound) -> Linear:
    return between(number, number)


def slot_form(name: str) -> Linear:
    return Linear(_NO_SLACK, {name: 1})


def _times(x: Bound, y: Bound) -> Bound:
    return x * y if x and y else 0


def every(truths: Iterable[Truth]) -> Truth:
    result: Truth = True
    for truth in truths:
        if truth is False:
            return False
        result = result and truth
    return result


def negated(truth: Truth) -> Truth:
    return None if truth is None else not truth


def some(truths: Iterable[Truth]) -> Truth:
    return negated(every(map(negated, truths)))


class Scope:
    """Evaluates expressions while each name lies in its interval.

    `ArithmeticError` means that an expression may have no value. A caller can split cases on a
    remainder: `undecided` names one that was met, and `remainders` holds those that are assumed.
    """

    def __init__(self, box: Mapping[str, Interval]) -> None:
        self.box = box
        self.amounts: tuple[Linear, Linear] = (exactly(0), exactly(0))
        self._quotients: dict[str, tuple[Linear, Linear]] = {}  # terms that lie between two forms
        self.remainders: dict[Expression, int] = {}
        self.undecided: tuple[Expression, int] | None = None

    def interval(self, form: Linear) -> Interval:
        """The integers that `form` can equal."""
        low, high = self._extent(form)
        return (
            low if low == -INFINITY else math.ceil(low),
            high if high == INFINITY else math.floor(high),
        )

    def _extent(self, form: Linear) -> Interval:
        for name in form.terms:
            ends = self.amounts if name == AMOUNT else self._quotients.get(name)
            if ends:
                terms = dict(form.terms)
                factor, rest = terms.pop(name), Linear(form.constant, terms)
                (a, b), (c, d) = (self._extent(rest + end * factor) for end in ends)
                return min(a, c), max(b, d)
        low, high = form.constant.low, form.constant.high
        for name, factor in form.terms.items():
            least, most = self.box[name] if factor > 0 else self.box[name][::-1]
            low, high = low + _times(least, factor), high + _times(most, factor)
        return low, high

    def truth(self, condition: Expression) -> Truth:
        assert isinstance(condition, Operation)
        symbol, operands = condition.operator, condition.operands
        if symbol == "and":
            return every(map(self.truth, operands))
        if symbol == "or":
            return some(map(self.truth, operands))
        if symbol == "not":
            return negated(self.truth(operands[0]))
        if len(operands) == 1:
            low, high = self.interval(self.value(operands[0]))
            return bool(OPERATIONS[symbol](low)) if low == high else None
        return self.compare(symbol, self.value(operands[0]) - self.value(operands[1]))

    def compare(self, symbol: str, form: Linear) -> Truth:
        """`form` against zero."""
        low, high = self.interval(form)
        results = {OPERATIONS[symbol](x, 0) for x in (low, high, min(max(0, low), high))}
        return bool(results.pop()) if len(results) == 1 else None

    def value(self, expression: Expression) -> Linear:
        if isinstance(expression, Number):
            return exactly(expression.value)
        if isinstance(expression, Name):
            if expression.name == AMOUNT and self.amounts[0] is self.amounts[1]:
                return self.amounts[0]
            low, high = self.box.get(expression.name, (0, INFINITY))
            return between(low, high) if low == high else slot_form(expression.name)
        symbol, forms = expression.operator, [self.value(x) for x in expression.operands]
        if symbol in ("+", "-"):
            return forms[0] + forms[1] if symbol == "+" else forms[0] - forms[1]
        spans = [self.interval(form) for form in forms]
        if all(low == high for low, high in spans):
            exact = OPERATIONS[symbol](*(low for low, _ in spans))
            return exactly(exact)
        if len(forms) == 1:
            return between(*_unary(symbol, *spans[0]))
        if symbol in ("min", "max"):
            first_is_less = self.compare("<=", forms[0] - forms[1])
            if first_is_less is not None:
                lesser, greater = forms if first_is_less else forms[::-1]
                return lesser if symbol == "min" else greater
        (x, y), (first, second) = forms, spans
        if symbol == "*" and first[0] == first[1]:
            return y * first[0]
        if symbol == "*" and second[0] == second[1]:
            return x * second[0]
        if symbol in ("/", "/^", "%") and 0 < second[0] == second[1]:
            return self._by_constant(expression, x, second[0])
        by_itself = x == y and x.constant.low == x.constant.high
        if symbol in ("/", "/^", "%") and by_itself and second[0] > 0:
            return exactly(0) if symbol == "%" else exactly(1)
        low, high = _binary(symbol, first, second)
        if symbol in ("/", "/^") and second[0] > 1 and not self._quotients.keys() & x.terms.keys():
            # At most the quotient by the least divisor: `heap - heap/k` keeps half of the heap.
            name = f"quotient {len(self._quotients)}"
            self._quotients[name] = exactly(low), self._by_constant(expression, x, second[0])
            return slot_form(name)
        return between(low, high)

    def _by_constant(self, expression: Operation, form: Linear, divisor: int) -> Linear:
        slack = Fraction(divisor - 1, divisor)
        if expression.operator != "%":
            rounding = between(-slack, 0) if expression.operator == "/" else between(0, slack)
            return form * Fraction(1, divisor) + rounding
        if expression in self.remainders:
            return exactly(self.remainders[expression])
        if AMOUNT not in names_in(expression):
            self.undecided = expression, divisor
        return between(0, divisor - 1)


def _unary(symbol: str, low: Bound, high: Bound) -> Interval:
    if symbol == "abs":
        return max(low, -high, 0), max(-low, high)
    if symbol == "digitsum":
        return 1 if low > 0 else 0, max(-low, high)
    if low < 0:
        raise ArithmeticError
    return math.isqrt(low), high if high == INFINITY else math.isqrt(high)


def _binary(symbol: str, first: Interval, second: Interval) -> Interval:
    (a, b), (c, d) = first, second
    if symbol == "*":
        corners = [_times(x, y) for x in first for y in second]
        return min(corners), max(corners)
    if symbol in ("min", "max"):
        return OPERATIONS[symbol](a, c), OPERATIONS[symbol](b, d)
    if symbol == "gcd":
        return 1 if a > 0 or c > 0 else 0, max(-a, b, -c, d)
    if symbol == "^" and 0 <= c == d <= 10:
        low, high = _unary("abs", a, b) if c % 2 == 0 else first
        return (low**c, high**c) if c else (1, 1)
    if a < 0 or c < 1:
        raise ArithmeticError
    if symbol == "%":
        return 0, min(b, d - 1)
    if symbol == "^":
        return a, INFINITY
    divide = OPERATIONS[symbol]
    least = 0 if d == INFINITY else divide(a, d)
    most = INFINITY if b == INFINITY else divide(b, c)
    return least, most
