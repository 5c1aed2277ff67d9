"""Expressions and sets of numbers as a pupil writes them: `5 + 2S ≥ 45`, `15 ≤ S ≤ 28`."""

from collections.abc import Iterable
from contextlib import suppress
from itertools import groupby

from stonefield.models.exam.arithmetic import OPERATIONS, apply
from stonefield.models.expressions import COMPARISONS, Expression, Name, Number, Operation

_SIGNS = {"==": "=", "!=": "≠", "<=": "≤", ">=": "≥", "-": "−", "*": "·", "%": "mod"}
_SIGNS |= {"and": "и", "or": "или"}
_BRACKETS = {
    "/": "⌊{}⌋",
    "/^": "⌈{}⌉",
    "abs": "|{}|",
    "isqrt": "⌊√({})⌋",
    "gcd": "НОД({})",
    "not": "не ({})",
    "digitsum": "сумма цифр({})",
    "prime": "{} — простое число",
    "square": "{} — точный квадрат",
}
_BINDING = {"or": 1, "and": 2, **dict.fromkeys(COMPARISONS, 3), "+": 4, "-": 4, "*": 5, "%": 5}
_BINDING["^"] = 6
_OPPOSITES = {">=": "<", "<": ">=", "<=": ">", ">": "<=", "==": "!=", "!=": "=="}
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_ONE = Number(1)


def _terms(expression: Expression) -> dict[Expression, int]:
    """The factor of each term of a sum. The constant is the factor of 1."""
    if isinstance(expression, Number):
        return {_ONE: expression.value}
    if isinstance(expression, Name):
        return {expression: 1}
    symbol, operands = expression.operator, tuple(map(simplified, expression.operands))
    numbers = [x.value for x in operands if isinstance(x, Number)]
    if symbol in ("+", "-"):
        left, right = map(_terms, operands)
        sign = 1 if symbol == "+" else -1
        return left | {term: left.get(term, 0) + sign * k for term, k in right.items()}
    if symbol in ("and", "or") and numbers:
        decided = bool(numbers[0]) == (symbol == "or")
        return {_ONE: numbers[0]} if decided else _terms(operands[isinstance(operands[0], Number)])
    if len(numbers) == len(operands):
        with suppress(ArithmeticError):
            return {_ONE: int(OPERATIONS[symbol](*numbers))}
    if symbol == "*" and numbers:
        other = operands[isinstance(operands[0], Number)]
        return {term: k * numbers[0] for term, k in _terms(other).items()}
    return {Operation(symbol, operands): 1}


def simplified(expression: Expression) -> Expression:
    """With brackets opened and like terms collected: `(S + 1)·2` is `2S + 2`."""
    terms = [(term, k) for term, k in _terms(expression).items() if k]
    total: Expression | None = None
    for term, k in sorted(terms, key=lambda pair: (pair[1] < 0, pair[0] == _ONE)):
        size = k if total is None else abs(k)
        piece = Number(size) if term == _ONE else term if size == 1 else apply("*", size, term)
        total = piece if total is None else apply("+" if k > 0 else "-", total, piece)
    return total or Number(0)


def negated(condition: Expression) -> Expression:
    match condition:
        case Operation(sign, operands) if sign in _OPPOSITES:
            return Operation(_OPPOSITES[sign], operands)
        case Operation("and" | "or" as word, operands):
            return Operation("or" if word == "and" else "and", tuple(map(negated, operands)))
    return apply("not", condition)


def written(expression: Expression, binding: int = 0) -> str:
    """Heaps keep their small letters, and unknowns get capitals."""
    if isinstance(expression, Number):
        return str(expression.value).replace("-", "−")
    if isinstance(expression, Name):
        name = expression.name
        names = {"heap": "x", "other": "y", "amount": "k"}
        return name.upper() if len(name) == 1 and name > "j" else names.get(name, name)
    symbol, operands = expression.operator, expression.operands
    if symbol in ("/", "/^"):
        return _BRACKETS[symbol].format(f"{written(operands[0], 5)}/{written(operands[1], 6)}")
    if symbol not in _BINDING:
        return _BRACKETS.get(symbol, symbol + "({})").format(", ".join(map(written, operands)))
    own = _BINDING[symbol]
    left = written(operands[0], own + (symbol == "^"))
    right = written(operands[1], own + (symbol not in ("+", "and", "or")))
    text = f"{left} {_SIGNS.get(symbol, symbol)} {right}"
    if symbol == "^" and right.isdecimal():
        text = left + right.translate(_RAISED)
    elif symbol == "*" and isinstance(operands[0], Number) and right[0] not in "−0123456789":
        text = left + right
    return f"({text})" if own < binding else text


def among(name: str, numbers: Iterable[int], most_runs: int = 12) -> str:
    """That `name` is one of `numbers`: `S = 7, 13` or `15 ≤ S ≤ 28`. Nothing if there are none."""
    runs = consecutive(numbers)
    if len(runs) == 1 and len(runs[0]) > 2:
        return f"{runs[0][0]} ≤ {name} ≤ {runs[0][-1]}"
    parts = [", ".join(map(str, run)) if len(run) < 4 else f"{run[0]}–{run[-1]}" for run in runs]
    if len(parts) > most_runs:
        parts[most_runs - 2 : -2] = ["…"]
    return f"{name} = {', '.join(parts)}" if parts else ""


def consecutive(numbers: Iterable[int]) -> list[list[int]]:
    """The numbers in rising order, grouped where they follow one another."""
    groups = groupby(enumerate(sorted(numbers)), lambda pair: pair[1] - pair[0])
    return [[number for _, number in group] for _, group in groups]
