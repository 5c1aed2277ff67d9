"""A horizon that depends on the field, such as `2*max(N,M)` or `3*N/2`."""

import itertools
import math
import operator
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache, reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from stonefield.models.errors import InputError, pointing_at
from stonefield.models.expressions import Expression, Name, Number, Operation, parse_expression

MAX_LENGTH = 200  # characters
MAX_TERMS = 64
MAX_COEFFICIENT = 10**9
SHORT_PERIOD = 32  # up to here, the exact terms for all remainders are kept

Term = tuple[int, int, int]  # (a, b, c) is a*N + b*M + c
Groups = frozenset[frozenset[Term]]  # the least, over the groups, of a group's largest term
Operators = dict[str, Callable[[Any, Any], Any]]

_ARITHMETIC: Operators = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.floordiv,
}
_ON_NUMBERS: Operators = {**_ARITHMETIC, "min": min, "max": max}
_ON_ARRAYS: Operators = {**_ARITHMETIC, "min": np.minimum, "max": np.maximum}


@dataclass(frozen=True)
class Horizon:
    """`text` has no spaces. Each division leaves the same remainder on fields whose sides differ
    by multiples of `period`. `at_least` is linear terms for `period` times the horizon, or for a
    little less: they take each rounding at its worst."""

    text: str
    tree: Expression
    period: int
    at_least: Groups

    def __call__(self, n: int, m: int) -> int:
        return _value(self.tree, n, m, _ON_NUMBERS)

    def on_fields(self, max_n: int, max_m: int) -> NDArray[np.int64]:
        """The horizon of the n x m field at [n - 1, m - 1]."""
        n, m = np.arange(1, max_n + 1, dtype=np.int64), np.arange(1, max_m + 1, dtype=np.int64)
        return np.full((max_n, max_m), _value(self.tree, n[:, None], m, _ON_ARRAYS), np.int64)

    @property
    def is_constant(self) -> bool:
        level = not any(a or b for a, b, _ in itertools.chain(*self.at_least))
        return level and self.period == 1


@lru_cache(maxsize=16)
def parse_horizon(text: str) -> Horizon:
    """Read whole numbers, N, M, `+`, `-`, `*` and `/` by a number, `min` and `max`."""
    try:
        tree = parse_expression(text, ("n", "m"), ("min", "max"))
        period = _period(tree, text)
        horizon = Horizon(_spelled(tree), tree, period, _Expansion(text, period).groups(tree))
        if len(horizon.text) > MAX_LENGTH:
            raise pointing_at(text, 0, "it has more than {most} characters", most=MAX_LENGTH)
    except InputError as error:
        raise InputError(
            '--horizon: {cause}\nGive a whole number, or an expression such as "2*max(N,M)"',
            cause=error,
        ) from None
    return horizon


@lru_cache(maxsize=SHORT_PERIOD**2)
def exact_terms(text: str, n: int, m: int) -> Groups:
    """Terms for a horizon times its period, on the fields that leave the remainders of n x m."""
    horizon = parse_horizon(text)
    return _Expansion(text, horizon.period, (n, m)).groups(horizon.tree)


def _value(node: Expression, n: Any, m: Any, operators: Operators) -> Any:
    if isinstance(node, Number):
        return node.value
    if isinstance(node, Name):
        return n if node.name == "n" else m
    return reduce(operators[node.operator], (_value(x, n, m, operators) for x in node.operands))


def _constant(node: Expression) -> int | None:
    """The value of an expression that names no side."""
    return None if _names_a_side(node) else _value(node, 0, 0, _ON_NUMBERS)


def _names_a_side(node: Expression) -> bool:
    if isinstance(node, Operation):
        return any(map(_names_a_side, node.operands))
    return isinstance(node, Name)


def _period(node: Expression, text: str) -> int:
    """The horizon's period. This also refuses each operation that a horizon cannot have."""
    if not isinstance(node, Operation):
        return 1
    period = math.lcm(*(_period(operand, text) for operand in node.operands))
    if node.operator not in _ON_NUMBERS or (
        node.operator == "*" and all(map(_names_a_side, node.operands))
    ):
        raise pointing_at(text, node.column, "use only +, -, * and / by a number, min and max")
    if len(node.operands) < 2:
        raise pointing_at(text, node.column, "{name} needs two values or more", name=node.operator)
    if node.operator == "*" and _names_a_side(node) and any(map(_is_fraction, node.operands)):
        raise pointing_at(text, node.column, "/ rounds down, so divide last, as in 3*N/2")
    if node.operator != "/":
        return period
    divisor = _constant(node.operands[1])
    if divisor is None or divisor < 1:
        raise pointing_at(text, node.column, "divide only by a positive number")
    return period * divisor if _names_a_side(node) else 1


def _is_fraction(node: Expression) -> bool:
    """Whether this is like 3/2, which a reader could take for more than 1."""
    if not isinstance(node, Operation) or _names_a_side(node):
        return False
    if node.operator == "/" and operator.mod(*map(_constant, node.operands)):
        return True
    return any(map(_is_fraction, node.operands))


@dataclass(frozen=True)
class _Expansion:
    """Writes `period` times an expression as linear terms. Each division leaves the remainder that
    it has on `field`, or with no field the one that makes the whole least."""

    text: str
    period: int
    field: tuple[int, int] | None = None

    def groups(self, node: Expression, sign: int = 1) -> Groups:
        """The terms of `sign` times the node. A minus turns min into max, and max into min."""
        unit = sign * self.period
        if (number := _constant(node)) is not None:
            self.check_numbers(node)
            return _single((0, 0, unit * number))
        if not isinstance(node, Operation):
            return _single((unit, 0, 0) if node == Name("n") else (0, unit, 0))
        first, second, *others = node.operands
        if node.operator in ("*", "/"):
            number_node, rest = (second, first) if _names_a_side(first) else (first, second)
            self.check_numbers(number_node)
            k = _value(number_node, 0, 0, _ON_NUMBERS)
            groups = self.groups(rest, sign if k >= 0 else -sign)
            if node.operator == "/":
                return _each(groups, lambda term: self.divided(term, k, sign))
            k = abs(k)
            return self.checked(_each(groups, lambda t: (k * t[0], k * t[1], k * t[2])), node)
        groups = self.groups(first, sign)
        for operand in (second, *others):
            more = self.groups(operand, -sign if node.operator == "-" else sign)
            if node.operator in ("+", "-"):
                groups = frozenset(_sums(g, h) for g in groups for h in more)
            elif (node.operator == "min") == (sign > 0):
                groups = groups | more
            else:
                groups = frozenset(g | h for g in groups for h in more)
            self.checked(groups, node)
        return groups

    def divided(self, term: Term, divisor: int, sign: int) -> Term:
        a, b, c = term
        if sign < 0:  # minus the floor of x / k is the floor of (k - 1 - x) / k
            c += (divisor - 1) * self.period
        remainder = divisor - 1
        if self.field:
            remainder = (a * self.field[0] + b * self.field[1] + c) // self.period % divisor
        return a // divisor, b // divisor, (c - remainder * self.period) // divisor

    def check_numbers(self, node: Expression) -> None:
        """No part of a constant is past the limit."""
        if isinstance(node, Operation):
            for operand in node.operands:
                self.check_numbers(operand)
        self.checked(_single((0, 0, self.period * _value(node, 0, 0, _ON_NUMBERS))), node)

    def checked(self, groups: Groups, node: Expression) -> Groups:
        if self.field:  # it passed with no field
            return groups
        terms, text, column = [*itertools.chain(*groups)], self.text, getattr(node, "column", 0)
        if len(terms) > MAX_TERMS:
            raise pointing_at(
                text, column, "written out, it has more than {most} linear terms", most=MAX_TERMS
            )
        if max(map(abs, itertools.chain(*terms))) > MAX_COEFFICIENT * self.period:
            raise pointing_at(text, column, "its numbers go up to {most:,}", most=MAX_COEFFICIENT)
        return groups


def _single(term: Term) -> Groups:
    return frozenset({frozenset({term})})


def _each(groups: Groups, change: Callable[[Term], Term]) -> Groups:
    return frozenset(frozenset(map(change, group)) for group in groups)


def _sums(these: frozenset[Term], those: frozenset[Term]) -> frozenset[Term]:
    return frozenset((a + d, b + e, c + f) for a, b, c in these for d, e, f in those)


def _spelled(node: Expression, binding: int = 0) -> str:
    """The text of a tree, in brackets if it binds less tightly than its place needs."""
    if isinstance(node, Number):
        return str(node.value)
    if isinstance(node, Name):
        return node.name.upper()
    if node.operator in ("min", "max"):
        return f"{node.operator}({','.join(map(_spelled, node.operands))})"
    own, (left, right) = int(node.operator in ("*", "/")), node.operands
    text = _spelled(left, own) + node.operator + _spelled(right, own + 1)
    return f"({text})" if own < binding else text
