"""Python's operators on integers and truth values, NumPy's among them.

A narrow NumPy integer wraps round, and so does what is computed from it. A program gives up before
that, so it never has to know what NumPy would do.
"""

from typing import Any

from stonefield.search.tables import prelude
from stonefield.search.tables.builder import Builder
from stonefield.search.tables.program import ARITHMETIC, COMPARISONS, LEAST, MOST, Untranslatable
from stonefield.search.tables.values import BLAME, INTEGER, TRUTH, Inline, Kind, Number, described

_MIRRORED = {">": "<", ">=": "<="}


def number(value: Any) -> Number:
    if not isinstance(value, Number):
        raise Untranslatable(f"{described(value)} in place of an integer")
    return value


def integer(b: Builder, value: Any) -> Number:
    """As `operator.index` gives it, to a range, a slice or a list."""
    if number(value).kind is TRUTH:
        b.doubt_numpy("a truth value in place of an integer")
    b.need(value)
    return Number(value.operand)


def binary(b: Builder, sign: str, left: Number, right: Number) -> Number | Inline:
    if sign in _MIRRORED:
        sign, left, right = _MIRRORED[sign], right, left
    if sign in COMPARISONS:
        return b.compute(sign, left, right, kind=TRUTH)
    if left.kind is right.kind and left.kind in (TRUTH, BLAME) and sign in ("&", "|", "^"):
        return b.compute(sign, left, right, kind=left.kind)
    if left.kind is right.kind is TRUTH:
        b.doubt_numpy(f"`{sign}` of two truth values")
    if sign == "**":
        return Inline(prelude.power, (left, right))
    if sign not in ARITHMETIC:
        raise Untranslatable(f"`{sign}`")
    kind = narrower(left.kind, right.kind)
    if sign in ("//", "%"):
        b.require(right, "!=", 0)
    if sign in ("<<", ">>"):
        b.require(0, "<=", right)
    result = b.compute(sign, left, right, kind=kind)
    for each in left, right, result:
        require_within(b, each, kind)
    return result


def unary(b: Builder, sign: str, value: Number) -> Number:
    if value.kind is TRUTH:
        b.doubt_numpy(f"`{sign}` of a truth value")
    return number(binary(b, "-", Number(0 if sign == "-" else -1), value))


def select(b: Builder, test: Number, yes: Any, no: Any) -> Any:
    """`yes if test else no`, for two numbers or two tuples of the same form."""
    if isinstance(test.operand, int):
        return yes if test.operand else no
    if isinstance(yes, tuple) and isinstance(no, tuple) and len(yes) == len(no):
        return tuple(select(b, test, *pair) for pair in zip(yes, no, strict=True))
    both_numbers = isinstance(yes, Number) and isinstance(no, Number)
    if not both_numbers or (yes.kind is TRUTH) != (no.kind is TRUTH):
        raise Untranslatable(f"a choice between {described(yes)} and {described(no)}")
    kind = TRUTH if yes.kind is TRUTH else narrower(yes.kind, no.kind)
    return b.compute("select", test, yes, no, kind=kind)


def least(b: Builder, first: Number, second: Number) -> Number:
    return select(b, b.compute("<", second, first), second, first)


def greatest(b: Builder, first: Number, second: Number) -> Number:
    return select(b, b.compute("<", first, second), second, first)


def narrower(first: Kind, second: Kind) -> Kind:
    """The kind of a result. Python's type for it holds at least as much."""
    low, high = max(first.low, second.low), min(first.high, second.high)
    if (low, high) == (LEAST, MOST):
        return INTEGER
    same = (kind for kind in (first, second) if (kind.low, kind.high) == (low, high))
    return next(same, Kind("a narrow NumPy integer", low, high))


def require_within(b: Builder, value: Number, kind: Kind) -> None:
    if (kind.low, kind.high) != (LEAST, MOST):
        b.require(kind.low, "<=", value)
        b.require(value, "<=", kind.high)
