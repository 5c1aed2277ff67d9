"""The parser for users' integer expressions and conditions. Nothing is ever passed to `eval`.

From loosest to tightest: `or`, `and`, `not`, comparisons (which chain), `+ -`, `* / /^ %`, a sign.
`/` rounds down and `/^` rounds up. Names ignore case, and `2z` means `2*z`. A caller that
lists `^` among its functions also gets powers, which bind tightest.
"""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field

from stonefield.models.errors import InputError, pointing_at
from stonefield.models.signs import SIGNS

COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")
MAX_TOKENS = 400  # keeps every walk over a tree far from Python's recursion limit
MAX_NESTING = 30
MAX_DIGITS = 100

_SPELLINGS = {
    **SIGNS,
    "=>": ">=",
    "=<": "<=",
    "<>": "!=",
    "//": "/",
    **dict.fromkeys(("&", "&&", "и"), "and"),
    **dict.fromkeys(("|", "||", "или"), "or"),
    "не": "not",
    "mod": "%",
    "**": "^",
    "=": "==",
}
_TOKEN = re.compile(r"[0-9]+|[^\W\d]\w*|[<>=!]=|=[<>]|<>|/[/^]|\*\*|&&|\|\||\S")


@dataclass(frozen=True)
class Number:
    value: int


@dataclass(frozen=True)
class Name:
    name: str


@dataclass(frozen=True)
class Operation:
    """An operator or a function applied to operands. `-x` is stored as `0 - x`."""

    operator: str
    operands: tuple["Expression", ...]
    column: int = field(default=0, compare=False)


Expression = Number | Name | Operation


def parse_expression(
    text: str,
    names: Collection[str],
    functions: Collection[str] = (),
    *,
    start: int = 0,
    end: int | None = None,
    prefix: Sequence[str] = (),
) -> Expression:
    """Parse `text[start:end]`, which may use the given lower-case names and functions.

    `prefix` holds tokens that are read as if they stood first: `heap`, `*` before `2+1`.
    An `InputError` points at the place in the whole of `text`.
    """
    parser = _Parser(text, start, len(text) if end is None else end, names, functions)
    parser.tokens[:0] = [(token, start) for token in prefix]
    expression = parser.disjunction()
    if parser.token:
        raise parser.error("unexpected {token!r}", token=parser.token)
    return expression


class _Parser:
    """Recursive descent, with one method for each level of precedence."""

    def __init__(
        self, text: str, start: int, end: int, names: Collection[str], functions: Collection[str]
    ) -> None:
        self.text, self.names, self.functions = text, names, functions
        words = [(m.group().lower(), m.start()) for m in _TOKEN.finditer(text, start, end)]
        self.tokens = [(_SPELLINGS.get(word, word), at) for word, at in words] + [("", end)]
        self.position = 0
        self.openings: list[int] = []  # the columns of the brackets that are open
        if len(words) > MAX_TOKENS:
            raise self.error("the expression has more than {limit} parts", limit=MAX_TOKENS)

    @property
    def token(self) -> str:
        return self.tokens[self.position][0]

    @property
    def column(self) -> int:
        return self.tokens[self.position][1]

    def take(self) -> tuple[str, int]:
        self.position += 1
        return self.tokens[self.position - 1]

    def error(self, id: str, /, **values: object) -> InputError:
        return pointing_at(self.text, self.column, id, **values)

    def chain(self, operators: Collection[str], operand: Callable[[], Expression]) -> Expression:
        left = operand()
        while self.token in operators:
            operator, column = self.take()
            left = Operation(operator, (left, operand()), column)
        return left

    def disjunction(self) -> Expression:
        return self.chain(("or",), lambda: self.chain(("and",), self.negation))

    def negation(self) -> Expression:
        if self.token != "not":
            return self.comparison()
        _, column = self.take()
        return Operation("not", (self.negation(),), column)

    def comparison(self) -> Expression:
        left = self.sum()
        result = None
        while self.token in COMPARISONS:
            operator, column = self.take()
            right = self.sum()
            link = Operation(operator, (left, right), column)
            result = link if result is None else Operation("and", (result, link), column)
            left = right
        return result or left

    def sum(self) -> Expression:
        return self.chain(("+", "-"), lambda: self.chain(("*", "/", "/^", "%"), self.signed))

    def signed(self) -> Expression:
        if self.token not in ("+", "-"):
            return self.power()
        sign, column = self.take()
        return Operation(sign, (Number(0), self.signed()), column)

    def power(self) -> Expression:
        base = self.atom()
        if self.token != "^" or "^" not in self.functions:
            return base
        _, column = self.take()
        return Operation("^", (base, self.signed()), column)

    def atom(self) -> Expression:
        token, column = self.token, self.column
        if token.isascii() and token.isdigit():
            return self.number()
        if token == "(":
            inner, *others = self.bracketed()
            if others:
                raise pointing_at(self.text, column, "these brackets hold more than one value")
            return inner
        if token in self.functions and self.tokens[self.position + 1][0] == "(":
            self.take()
            return Operation(token, self.bracketed(), column)
        if token in self.names:
            return Name(self.take()[0])
        if not token:
            raise self.error("expected a number or a name")
        if not token.isidentifier():
            raise self.error("expected a number or a name, not {token!r}", token=token)
        if not self.names:
            raise self.error("unknown name {name!r}: use a number", name=token)
        names = ", ".join(self.names)
        raise self.error("unknown name {name!r}: use {names}", name=token, names=names)

    def number(self) -> Expression:
        if len(self.token) > MAX_DIGITS:
            raise self.error("this number is too large")
        if self._may_be_thousands():
            raise self.error("write a large number with no comma, or put a space after this comma")
        digits, column = self.take()
        if self.token in self.names and self.column == column + len(digits):
            return Operation("*", (Number(int(digits)), self.power()), column)
        return Number(int(digits))

    def _may_be_thousands(self) -> bool:
        """Whether this is the end of 1,000, or of 1,500 where other commas have a space."""
        if not re.search(r"[0-9],\Z", self.text[max(self.column - 2, 0) : self.column]):
            return False
        if len(self.token) > 1 and self.token.startswith("0"):
            return True
        in_brackets = self.text[self.openings[-1] : self.column] if self.openings else ""
        return len(self.token) == 3 and ", " in in_brackets

    def bracketed(self) -> tuple[Expression, ...]:
        self.openings.append(self.column)
        if len(self.openings) > MAX_NESTING:
            raise self.error("brackets nest more than {limit} deep", limit=MAX_NESTING)
        self.take()
        items = [self.disjunction()]
        while self.token == ",":
            self.take()
            items.append(self.disjunction())
        if self.token != ")":
            raise self.error("expected ')'")
        self.take()
        self.openings.pop()
        return tuple(items)
