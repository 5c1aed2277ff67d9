"""Finds the cheapest way to cover a statement's tokens with clauses, and those that tie with it."""

import re
from collections.abc import Iterable, Iterator
from itertools import takewhile
from math import inf
from operator import attrgetter, eq
from typing import NamedTuple

from stonefield.models.exam.statements.syntax.facts import Clause, Unclear
from stonefield.models.exam.statements.syntax.grammar import Chart, Facts, grammar
from stonefield.models.exam.statements.text.vocabulary import Token, vocabulary
from stonefield.models.signs import DASHES

_CLAUSE_PRICE = 6
_TITLE_PRICE = 10  # for each token
_LONGEST_TITLE = 30
_IN_TITLES = {"куча", "игрок", "LETTER", "стратегия", "выигрышный", "найти", "записать", "значение"}
_JOINING = {"и", "но"}
_FACT = attrgetter("fact")


class Parse(NamedTuple):
    """The `clauses` of a cheapest reading, as far as any goes: `stuck` tells why none goes on.

    Each of the `ties` is a slice of them, with other clauses for it that cost the same.
    The `title` before them was passed over.
    """

    clauses: list[Clause]
    ties: list[tuple[slice, list[Clause]]]
    stuck: Unclear | None
    title: str


def parse(text: str, tokens: list[Token]) -> Parse:
    """A number on a line of its own may be the page's, so the text without such numbers ties."""
    parsed = _cheapest(text, tokens)
    unpaged = [token for token in tokens if "FOLIO" not in token.senses]
    if not parsed.stuck and unpaged != tokens and not (other := _cheapest(text, unpaged)).stuck:
        parsed.ties.extend(_ties(parsed.clauses, [other.clauses]))
    return parsed


def _cheapest(text: str, tokens: list[Token]) -> Parse:
    chart, clause, between = Chart(tokens), grammar().rule("clause"), grammar().rule("between")
    best = {at: _TITLE_PRICE * at for at in _title_ends(text, tokens)}
    ways: dict[int, list[tuple[int, Facts]]] = {}  # the cheapest last steps to each place
    for at in range(len(tokens)):
        if at not in best:
            continue
        for node, fee in ((clause, _CLAUSE_PRICE), (between, 0)):
            for end, (price, readings) in node.match(chart, at).items():
                if not fee and tokens[end - 1].senses.keys() & _JOINING and "." in chart.ahead[end]:
                    continue  # what «и» joins must be a clause, and not just light words
                if best[at] + price + fee < best.get(end, inf):
                    best[end], ways[end] = best[at] + price + fee, []
                if best[at] + price + fee == best[end]:
                    ways.setdefault(end, []).extend((at, facts) for facts in readings)

    def clauses(start: int, facts: Facts, end: int) -> list[Clause]:
        quote, opens = _quote(text, tokens[start], tokens[end - 1]), _opens(text, tokens[start])
        item = bool(re.search(r"(\s\w\)|\n\d\.)\s*$", text[: tokens[start].start][-20:]))
        return [Clause(fact, quote, opens, item) for fact in facts]

    def path(end: int) -> Iterator[tuple[int, list[Clause]]]:
        """The first of the cheapest ways to `end`, backwards: each place, and what follows it."""
        after: list[Clause] = []
        while end in ways:
            yield end, after
            start, facts = ways[end][0]
            end, after = start, clauses(start, facts, end) + after
        yield end, after

    end = max(at for at in best if at == 0 or "." in tokens[at - 1].senses)
    *places, (begin, first) = path(end)
    others = (
        [*path(start)][-1][1] + clauses(start, facts, at) + after
        for at, after in places
        for start, facts in ways[at][1:]
    )
    ties = _ties(first, others)
    stuck = None if end == len(tokens) else _stuck(text, tokens, end, chart.furthest)
    title = _quote(text, tokens[0], tokens[begin - 1]) if begin else ""
    return Parse(first, ties, stuck, title)


def _ties(first: list[Clause], others: Iterable[list[Clause]]) -> list[tuple[slice, list[Clause]]]:
    return [_difference(first, x) for x in others if [*map(_FACT, x)] != [*map(_FACT, first)]]


def _difference(first: list[Clause], other: list[Clause]) -> tuple[slice, list[Clause]]:
    def alike(a: list[Clause], b: list[Clause]) -> int:
        return len([*takewhile(bool, map(eq, map(_FACT, a), map(_FACT, b)))])

    start = alike(first, other)
    tail = alike(first[start:][::-1], other[start:][::-1])
    return slice(start, len(first) - tail), other[start : len(other) - tail]


def _title_ends(text: str, tokens: list[Token]) -> Iterator[int]:
    """Where the statement may begin, after a number, an author or a source that tells no rule."""
    yield 0
    for at, token in enumerate(tokens[:-1][:_LONGEST_TITLE]):
        if token.senses.keys() & vocabulary().telling - _IN_TITLES:
            return
        if token.senses.keys() & {".", ")", ":"} or "\n" in text[token.end : tokens[at + 1].start]:
            yield at + 1


def _opens(text: str, token: Token) -> bool:
    gap = text[max(0, token.start - 20) : token.start]
    on_new_line = gap.rstrip(" ").endswith("\n") and not text[token.start :][:1].islower()
    return on_new_line or bool(re.search(r"(^|[.?!])[\W\d]*$", gap))


def _quote(text: str, first: Token, last: Token) -> str:
    return " ".join(text[first.start : last.end].split()).strip(f" ,;:-{DASHES}")


def _stuck(text: str, tokens: list[Token], start: int, furthest: int) -> Unclear:
    """The refusal for the sentence at which every reading stops."""
    furthest = max(start, min(furthest, len(tokens) - 1))
    stop = next(at for at in range(furthest, len(tokens)) if "." in tokens[at].senses)
    unknown = next((token for token in tokens[start:stop] if not token.senses), None)
    cause = "не удалось понять это место"
    if unknown:
        cause = f"незнакомое слово или знак «{text[unknown.start : unknown.end][:40]}»"
    return Unclear(cause, _quote(text, tokens[start], tokens[stop]))
