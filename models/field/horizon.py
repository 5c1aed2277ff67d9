"""A horizon that depends on the field, such as `2*max(N,M)`."""

import itertools
from dataclasses import dataclass
from functools import lru_cache, reduce

from stonefield.models.errors import InputError, pointing_at
from stonefield.models.expressions import Expression, Name, Number, parse_expression

MAX_LENGTH = 200  # characters
MAX_TERMS = 64
MAX_COEFFICIENT = 10**9

Term = tuple[int, int, int]  # (a, b, c) is a*N + b*M + c
Groups = frozenset[frozenset[Term]]  # the least, over the groups, of a group's largest term


@dataclass(frozen=True)
class Horizon:
    """`text` has no spaces, and is an expression of Python too."""

    text: str
    groups: Groups

    def __call__(self, n: int, m: int) -> int:
        return min(max(a * n + b * m + c for a, b, c in group) for group in self.groups)

    @property
    def is_constant(self) -> bool:
        return _is_constant(self.groups)


@lru_cache(maxsize=16)
def parse_horizon(text: str) -> Horizon:
    """Read whole numbers, N, M, `+`, `-`, `*` by a number, `min` and `max`."""
    try:
        tree = parse_expression(text, ("n", "m"), ("min", "max"))
        horizon = Horizon(_spelled(tree), _groups(tree, text))
        if len(horizon.text) > MAX_LENGTH:
            raise pointing_at(text, 0, "it has more than {most} characters", most=MAX_LENGTH)
    except InputError as error:
        raise InputError(
            '--horizon: {cause}\nGive a whole number, or an expression such as "2*max(N,M)"',
            cause=error,
        ) from None
    return horizon


def _groups(node: Expression, text: str) -> Groups:
    if isinstance(node, Number):
        return _checked(_single((0, 0, node.value)), text, 0)
    if isinstance(node, Name):
        return _single((1, 0, 0) if node.name == "n" else (0, 1, 0))

    def combine(a: Groups, b: Groups) -> Groups:
        match node.operator:
            case "min":
                groups = a | b
            case "max":
                groups = frozenset(g | h for g in a for h in b)
            case "+":
                groups = frozenset(_sums(g, h) for g in a for h in b)
            case "-":
                groups = frozenset(_sums(g, h) for g in a for h in times(b, -1))
            case "*" if _is_constant(a) or _is_constant(b):
                number, other = (a, b) if _is_constant(a) else (b, a)
                groups = times(other, Horizon("", number)(0, 0))
            case _:
                raise pointing_at(text, node.column, "use only +, -, * by a number, min and max")
        return _checked(groups, text, node.column)

    def times(groups: Groups, k: int) -> Groups:
        scaled = frozenset(frozenset((k * a, k * b, k * c) for a, b, c in g) for g in groups)
        if k >= 0:
            return scaled
        # Now it is the largest of the groups' least terms, so min and max must change places.
        choices: Groups = frozenset({frozenset()})
        for group in scaled:
            grown = frozenset(chosen | {term} for chosen in choices for term in group)
            choices = _checked(grown, text, node.column)
        return choices

    if len(node.operands) < 2:
        raise pointing_at(text, node.column, "{name} needs two values or more", name=node.operator)
    return reduce(combine, (_groups(operand, text) for operand in node.operands))


def _single(term: Term) -> Groups:
    return frozenset({frozenset({term})})


def _sums(these: frozenset[Term], those: frozenset[Term]) -> frozenset[Term]:
    return frozenset((a + d, b + e, c + f) for a, b, c in these for d, e, f in those)


def _is_constant(groups: Groups) -> bool:
    return not any(a or b for a, b, _ in itertools.chain(*groups))


def _checked(groups: Groups, text: str, column: int) -> Groups:
    terms = list(itertools.chain(*groups))
    if len(terms) > MAX_TERMS:
        raise pointing_at(
            text, column, "written out, it has more than {most} linear terms", most=MAX_TERMS
        )
    if max(map(abs, itertools.chain(*terms))) > MAX_COEFFICIENT:
        raise pointing_at(text, column, "its numbers go up to {most:,}", most=MAX_COEFFICIENT)
    return groups


def _spelled(node: Expression, binding: int = 0) -> str:
    """The text of a tree, in brackets if it binds less tightly than its place needs."""
    if isinstance(node, Number):
        return str(node.value)
    if isinstance(node, Name):
        return node.name.upper()
    if node.operator in ("min", "max"):
        return f"{node.operator}({','.join(map(_spelled, node.operands))})"
    own, (left, right) = int(node.operator == "*"), node.operands
    text = _spelled(left, own) + node.operator + _spelled(right, own + 1)
    return f"({text})" if own < binding else text
