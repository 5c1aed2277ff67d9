"""The words of exam rules, on top of the shared expression parser."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from stonefield.models.errors import InputError, Message, pointing_at
from stonefield.models.exam.arithmetic import apply, evaluator, fold, substitute
from stonefield.models.expressions import COMPARISONS, Expression, Name, Operation, parse_expression

MAX_HEAPS = 100
UNKNOWN_LETTERS = "klmnopqrstuvwxyz"

_ONE_ARGUMENT = ("abs", "isqrt", "digitsum", "even", "odd", "prime", "square")
_PARITIES = {"чётно": "even", "четно": "even", "нечётно": "odd", "нечетно": "odd"}
_MANY_ARGUMENTS = ("min", "max", "gcd")
_CONNECTIVES = ("and", "or", "not")
_CONDITIONS = (*COMPARISONS, *_CONNECTIVES, "even", "odd", "prime", "square")
_ALIASES = {
    "total": "sum",
    "сумма": "sum",
    "произведение": "product",
    "мин": "min",
    "макс": "max",
    "куча": "heap",
    "другая": "other",
    "стало": "new",
    "а": "a",  # Cyrillic letters that look like Latin ones
    "с": "c",
    "к": "k",
    "х": "x",
    "у": "y",
}
_IN_WORDS = re.compile(
    r"(?i)\b(?:(?:(не\s*мен(?:ьше|ее)|больше\s+или\s+равн[оа])|(не\s*бол(?:ьше|ее)"
    r"|меньше\s+или\s+равн[оа])|(мен(?:ьше|ее))|(бол(?:ьше|ее)))(?:,?\s+чем)?"
    r"|(не\s+равн[оа])|(равн[оа]))(?![^\W\d])"
)
_COMPARISONS = ("", ">=", "<=", "<", ">", "!=", "==")  # by the group of `_IN_WORDS`


def heap_names(count: int) -> list[str]:
    """`a` to `j`, and then `h11`, `h12` and so on."""
    return ["abcdefghij"[i] if i < 10 else f"h{i + 1}" for i in range(count)]


def heap_words(heaps: Sequence[str]) -> dict[str, Expression]:
    """The names that any rule may use for a position, and what they stand for."""
    each: list[Expression] = [Name(heap) for heap in heaps]
    totals = {"sum": "+", "product": "*", "min": "min", "max": "max"}
    return dict(zip(heaps, each, strict=True)) | {w: fold(s, each) for w, s in totals.items()}


def plain_words(*names: str) -> dict[str, Expression]:
    return {name: Name(name) for name in names}


def canonical(word: str) -> str:
    return _ALIASES.get(word.lower(), word.lower())


def with_signs(text: str) -> str:
    """`не меньше 57` as `>= 57`, padded so that every column stays where it was."""
    return _IN_WORDS.sub(lambda m: _COMPARISONS[m.lastindex or 0].ljust(len(m[0])), text)


@contextmanager
def at_place(place: Message | str) -> Iterator[None]:
    """Add the place to any `InputError`."""
    try:
        yield
    except InputError as error:
        raise InputError("{place}: {cause}", place=place, cause=error) from None


@contextmanager
def explained(place: Message | str, example: Message | str) -> Iterator[None]:
    """Add the place and a correct example to any `InputError`."""
    try:
        with at_place(place):
            yield
    except InputError as error:
        raise InputError("{cause}\nFor example: {example}", cause=error, example=example) from None


@dataclass(frozen=True)
class Fragment:
    """A part of a line that remembers where it stands, so that errors can point at it."""

    line: str
    start: int = 0
    stop: int | None = None

    @property
    def text(self) -> str:
        return self.line[self.start : self.stop]

    def cut(self, start: int, stop: int | None = None) -> "Fragment":
        """A part of this part, without the spaces around it."""
        inner = self.text[start:stop]
        begin = self.start + start + len(inner) - len(inner.lstrip())
        return Fragment(self.line, begin, begin + len(inner.strip()))

    def split(self, separator: str) -> list["Fragment"]:
        """The parts between matches of a regular expression that stand outside brackets."""
        parts, begin = [], 0
        for match in re.finditer(separator, self.text, re.IGNORECASE):
            before = self.text[: match.start()]
            if before.count("(") <= before.count(")"):
                parts.append(self.cut(begin, match.start()))
                begin = match.end()
        return [*parts, self.cut(begin)]

    def partition(self, separator: str) -> tuple["Fragment", "Fragment | None"]:
        head, *rest = self.split(separator)
        return head, self.cut(rest[0].start - self.start) if rest else None

    def items(self) -> list["Fragment"]:
        """The items of a list with commas or semicolons, which may end with one."""
        *items, last = self.split("[,;]")
        return [*items, last] if last.text or not items else items

    def error(self, id: str, /, **values: object) -> InputError:
        return pointing_at(self.line, self.start, id, **values)

    def number(self, words: Mapping[str, Expression], prefix: Sequence[str] = ()) -> Expression:
        return self._parse(words, prefix, condition=False)

    def condition(self, words: Mapping[str, Expression], prefix: Sequence[str] = ()) -> Expression:
        return self._parse(words, prefix, condition=True)

    def _parse(
        self, words: Mapping[str, Expression], prefix: Sequence[str], condition: bool
    ) -> Expression:
        used = {word.lower() for word in re.findall(r"[^\W\d]\w*", self.text)}
        meanings = {**words, **{w: words[canonical(w)] for w in used if canonical(w) in words}}
        functions = (*_ONE_ARGUMENT, *_PARITIES, *_MANY_ARGUMENTS, "^")
        tree = parse_expression(
            self.line, meanings, functions, start=self.start, end=self.stop, prefix=prefix
        )
        return substitute(self._checked(tree, condition), meanings)

    def _checked(self, tree: Expression, condition: bool) -> Expression:
        """`tree` in basic operations, once numbers and conditions are seen to be in place."""
        if not isinstance(tree, Operation):
            if condition:
                raise self.error("expected a condition, with a sign such as >= or ==")
            return tree
        symbol = _PARITIES.get(tree.operator, tree.operator)
        if condition and symbol not in _CONDITIONS:
            raise pointing_at(
                self.line, tree.column, "expected a condition, with a sign such as >= or =="
            )
        if not condition and symbol in _CONDITIONS:
            raise pointing_at(self.line, tree.column, "expected a number")
        operands = [self._checked(x, symbol in _CONNECTIVES) for x in tree.operands]
        if symbol in _ONE_ARGUMENT and len(operands) != 1:
            raise pointing_at(
                self.line, tree.column, "{function} takes one number", function=tree.operator
            )
        if symbol in _MANY_ARGUMENTS:
            return fold(symbol, operands)
        if symbol in ("even", "odd"):
            return apply("==", apply("%", *operands, 2), 1 if symbol == "odd" else 0)
        return Operation(symbol, tuple(operands), tree.column)

    def constant(self) -> int:
        try:
            return int(evaluator(self.number({}), ())(()))
        except ArithmeticError:
            raise self.error("this has no value") from None
