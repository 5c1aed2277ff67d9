"""Expressions and sets of numbers as a pupil writes them: `5 + 2S ≥ 45`, `15 ≤ S ≤ 28`."""

from collections.abc import Collection, Iterable
from contextlib import suppress
from itertools import groupby

from stonefield.models.exam.arithmetic import OPERATIONS, apply
from stonefield.models.expressions import COMPARISONS, Expression, Name, Number, Operation
from stonefield.models.linear import Linear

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


def _linear(expression: Expression) -> Linear:
    """Its terms are names, and whatever else is not linear."""
    if isinstance(expression, Number):
        return Linear(expression.value)
    if isinstance(expression, Name):
        return Linear.of(expression)
    symbol, operands = expression.operator, tuple(map(simplified, expression.operands))
    numbers = [x.value for x in operands if isinstance(x, Number)]
    other = operands[-1] if isinstance(operands[0], Number) else operands[0]
    if symbol in ("+", "-"):
        left, right = map(_linear, operands)
        return left + right if symbol == "+" else left - right
    if symbol in ("and", "or") and numbers:
        decides = numbers[0] if symbol == "or" else not numbers[0]
        return Linear(numbers[0]) if decides else _linear(other)
    if len(numbers) == len(operands):
        with suppress(ArithmeticError):
            return Linear(int(OPERATIONS[symbol](*numbers)))
    if symbol == "*" and numbers:
        return _linear(other) * numbers[0]
    return Linear.of(Operation(symbol, operands))


def simplified(expression: Expression) -> Expression:
    """With brackets opened and like terms collected: `(S + 1)·2` is `2S + 2`."""
    form = _linear(expression)
    parts = [*form.terms.items()]
    if form.constant:
        parts.append((None, form.constant))
    total: Expression | None = None
    for term, factor in sorted(parts, key=lambda part: part[1] < 0):  # what is added comes first
        if total is None:
            total = _multiple(term, factor)
        else:
            total = apply("+" if factor > 0 else "-", total, _multiple(term, abs(factor)))
    return total or Number(0)


def _multiple(term: Expression | None, factor: int) -> Expression:
    if term is None:
        return Number(factor)
    return term if factor == 1 else apply("*", factor, term)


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
    match expression:
        case Operation(
            "and", (Operation(">=", (x, Number() as low)), Operation("<=", (y, high)))
        ) if x == y:
            return f"{written(low)} ≤ {written(x, 4)} ≤ {written(high, 4)}"
    if symbol in ("/", "/^"):
        return _BRACKETS[symbol].format(f"{written(operands[0], 5)}/{written(operands[1], 6)}")
    if symbol not in _BINDING:
        return _BRACKETS.get(symbol, symbol + "({})").format(", ".join(map(written, operands)))
    own = _BINDING[symbol]
    left = written(operands[0], own + 1 if symbol == "^" else own)
    right = written(operands[1], own if symbol in ("+", "and", "or") else own + 1)
    text = f"{left} {_SIGNS.get(symbol, symbol)} {right}"
    if symbol == "^" and right.isdecimal():
        text = left + right.translate(_RAISED)
    elif symbol == "*" and isinstance(operands[0], Number) and right[0] not in "−0123456789":
        text = left + right
    return f"({text})" if own < binding else text


def among(name: str, numbers: Collection[int]) -> str:
    """That `name` is one of `numbers`: `S = 7, 13` or `15 ≤ S ≤ 28`. Nothing if there are none."""
    runs = consecutive(numbers)
    if len(runs) == 1 and len(runs[0]) > 2:
        return f"{runs[0][0]} ≤ {name} ≤ {runs[0][-1]}"
    return f"{name} = {listed_runs(numbers)}" if runs else ""


def listed_runs(numbers: Iterable[int], most_runs: int = 12) -> str:
    """Such as `7, 13, 15..28`. A dash would read as a minus."""
    runs = consecutive(numbers)
    parts = [", ".join(map(str, run)) if len(run) < 4 else f"{run[0]}..{run[-1]}" for run in runs]
    if len(parts) > most_runs:
        parts[most_runs - 2 : -2] = ["…"]
    return ", ".join(parts)


def consecutive(numbers: Iterable[int]) -> list[list[int]]:
    """The numbers in rising order, grouped where they follow one another."""
    groups = groupby(enumerate(sorted(numbers)), lambda pair: pair[1] - pair[0])
    return [[number for _, number in group] for _, group in groups]
