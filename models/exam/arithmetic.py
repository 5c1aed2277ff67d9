"""What expressions mean: their operations, and their translation to Python closures."""

import math
import operator
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache, reduce
from typing import Any

from stonefield.models.errors import Message
from stonefield.models.exam.game import TooLarge
from stonefield.models.expressions import Expression, Name, Number, Operation

Evaluator = Callable[[Sequence[int]], Any]

MAX_DIGITS = 300
MAX_NUMBER = 10**MAX_DIGITS
_WITNESSES = (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41)
_WITNESSES_SUFFICE = 3_317_044_064_679_887_385_961_981  # Sorenson and Webster, 2017


def too_many_digits() -> TooLarge:
    return TooLarge(
        "this game reaches numbers of more than {limit} digits, past the limit", limit=MAX_DIGITS
    )


def why_no_value(error: ArithmeticError) -> Message:
    """The cause of an error that an evaluator raised."""
    return Message("division by zero") if isinstance(error, ZeroDivisionError) else error.args[0]


@lru_cache(maxsize=1 << 16)
def _is_prime(n: int) -> bool:
    """Miller-Rabin, with enough witnesses to be exact."""
    if n < 2 or any(n % p == 0 for p in _WITNESSES):
        return n in _WITNESSES
    twos = ((n - 1) & (1 - n)).bit_length() - 1
    for witness in _WITNESSES:
        x = pow(witness, (n - 1) >> twos, n)
        if x != 1 and all(pow(x, 1 << i, n) != n - 1 for i in range(twos)):
            return False
    if n >= _WITNESSES_SUFFICE:
        raise TooLarge("this game reaches primes of 25 digits or more, past the limit")
    return True


def _power(base: int, exponent: int) -> int:
    if exponent < 0:
        raise ArithmeticError(Message("a negative power"))
    if (abs(base).bit_length() - 1) * exponent > MAX_NUMBER.bit_length():
        raise too_many_digits()
    return int(base**exponent)


def _root(n: int) -> int:
    if n < 0:
        raise ArithmeticError(Message("the root of a negative number"))
    return math.isqrt(n)


# `and` and `or` are missing because they skip their second operand when the first decides.
OPERATIONS: Mapping[str, Callable[..., Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.floordiv,
    "/^": lambda x, y: -(-x // y),
    "%": operator.mod,
    "^": _power,
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "not": operator.not_,
    "min": min,
    "max": max,
    "abs": abs,
    "gcd": math.gcd,
    "isqrt": _root,
    "digitsum": lambda n: sum(map(int, str(abs(n)))),
    "prime": _is_prime,
    "square": lambda n: n >= 0 and math.isqrt(n) ** 2 == n,
}


def apply(symbol: str, *operands: Expression | int) -> Expression:
    return Operation(symbol, tuple(Number(x) if isinstance(x, int) else x for x in operands))


def fold(symbol: str, operands: Sequence[Expression]) -> Expression:
    """One or more operands, joined by a binary operation."""
    return reduce(lambda x, y: apply(symbol, x, y), operands)


def substitute(expression: Expression, values: Mapping[str, Expression]) -> Expression:
    if isinstance(expression, Operation):
        operands = tuple(substitute(x, values) for x in expression.operands)
        return Operation(expression.operator, operands, expression.column)
    return values.get(expression.name, expression) if isinstance(expression, Name) else expression


def names_in(*expressions: Expression | None) -> Iterator[str]:
    for expression in expressions:
        if isinstance(expression, Name):
            yield expression.name
        elif isinstance(expression, Operation):
            yield from names_in(*expression.operands)


def evaluator(expression: Expression, slots: Sequence[str]) -> Evaluator:
    """A function from the values of `slots` to that of `expression`.

    It raises `ArithmeticError` where the expression has no value, as after a division by zero.
    """
    if isinstance(expression, Number):
        value = expression.value
        return lambda _: value
    if isinstance(expression, Name):
        return operator.itemgetter(slots.index(expression.name))
    first, last = expression.operands[0], expression.operands[-1]
    left = evaluator(first, slots)
    if len(expression.operands) == 1:
        function = OPERATIONS[expression.operator]
        return lambda values: function(left(values))
    right = evaluator(last, slots)
    if expression.operator == "and":
        return lambda values: left(values) and right(values)
    if expression.operator == "or":
        return lambda values: left(values) or right(values)
    function = OPERATIONS[expression.operator]
    if not isinstance(last, Number):
        return lambda values: function(left(values), right(values))
    constant = last.value
    if not isinstance(first, Name):
        return lambda values: function(left(values), constant)
    slot = slots.index(first.name)
    return lambda values: function(values[slot], constant)
