"""Finds the cheapest way to cover a statement's tokens with clauses, and those that tie with it."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import pairwise, takewhile
from math import inf
from operator import attrgetter, eq
from typing import NamedTuple

from stonefield.models.exam.statements.syntax.facts import Clause, Fact, Unclear
from stonefield.models.exam.statements.syntax.grammar import Chart, Facts, grammar
from stonefield.models.exam.statements.text.vocabulary import Token, folded
from stonefield.models.signs import DASHES

_CLAUSE_PRICE = 6
_GAP_PRICE = 1000  # for each token
_JOINING = {"и", "но", "причем"}
_ASKING = {"найти", "сколько", "LETTER"}
_WINNING = {"выиграть", "выиграл", "победа", "стратегия", "возможно"}
_MERE_UNITS = {"шту", "еди"}  # «штук», «единиц»
_FACT = attrgetter("fact")


class Parse(NamedTuple):
    """The `clauses` of a cheapest reading. A sentence that no rule covers is one with a `gap`.

    Each of the `ties` is a slice of them, with other clauses for it that cost the same.
    """

    clauses: list[Clause]
    ties: list[tuple[slice, list[Clause]]]


def parse(text: str, tokens: list[Token]) -> Parse:
    chart, clause, between = Chart(tokens), grammar().rule("clause"), grammar().rule("between")
    sentences = dict(pairwise([0, *(at for at, x in enumerate(tokens, 1) if "." in x.senses)]))
    best = {0: 0}
    ways: dict[int, list[tuple[int, Facts | None]]] = {}  # the cheapest last steps to each place

    def offer(at: int, end: int, price: int, readings: Iterable[Facts | None]) -> None:
        if best[at] + price < best.get(end, inf):
            best[end], ways[end] = best[at] + price, []
        if best[at] + price == best[end]:
            ways[end] += [(at, facts) for facts in readings]

    for at in (x for x in range(len(tokens)) if x in best):
        for end, (price, readings) in clause.match(chart, at).items():
            offer(at, end, price + _CLAUSE_PRICE, readings)
        for end, (price, readings) in between.match(chart, at).items():
            if not (tokens[end - 1].senses.keys() & _JOINING and "." in chart.ahead[end]):
                offer(at, end, price, readings)
        if at in sentences:
            offer(at, sentences[at], _GAP_PRICE * (sentences[at] - at), [None])

    def clauses(start: int, facts: Facts | None, end: int) -> list[Clause]:
        own = tokens[start:end]
        clause = Clause(
            Fact(""),
            _quote(text, own[0], own[-1]),
            opens=_opens(tokens, start),
            after_a_stop=_follows_a_stop(tokens[:start], {"MARK", *_JOINING}),
            item="ITEM" in tokens[start - 1].senses,
            stones=_nouns(text, own, "камень"),
            piles=_nouns(text, own, "куча"),
        )
        facts = (*_some_moves(own), _gap(text, own)) if facts is None else facts
        return [clause._replace(fact=fact) for fact in facts]

    def path(end: int) -> Iterator[tuple[int, list[Clause]]]:
        """The first of the cheapest ways to `end`, backwards: each place, and what follows it."""
        after: list[Clause] = []
        while end in ways:
            yield end, after
            start, facts = ways[end][0]
            end, after = start, clauses(start, facts, end) + after
        yield end, after

    *places, (_, first) = path(len(tokens))
    others = (
        [*path(start)][-1][1] + clauses(start, facts, at) + after
        for at, after in places
        for start, facts in ways[at][1:]
    )
    if any(x.fact.has("gap") for x in first):
        return Parse(first, [])
    differing = (x for x in others if [*map(_FACT, x)] != [*map(_FACT, first)])
    return Parse(first, [_difference(first, x) for x in differing])


def _difference(first: list[Clause], other: list[Clause]) -> tuple[slice, list[Clause]]:
    def alike(a: list[Clause], b: list[Clause]) -> int:
        return len([*takewhile(bool, map(eq, map(_FACT, a), map(_FACT, b)))])

    start = alike(first, other)
    tail = alike(first[start:][::-1], other[start:][::-1])
    return slice(start, len(first) - tail), other[start : len(other) - tail]


def _opens(tokens: list[Token], at: int) -> bool:
    """Whether a sentence begins here, or a capital does on a new line or after a semicolon."""
    senses = tokens[at].senses
    anew = "CAPITAL" in senses and ("LINE" in senses or ";" in tokens[at - 1].senses)
    return anew or _follows_a_stop(tokens[:at], {"MARK"})


def _follows_a_stop(before: list[Token], but_for: set[str]) -> bool:
    words = (x for x in reversed(before) if but_for.isdisjoint(x.senses))
    return next(("." in x.senses for x in words), True)


def _nouns(text: str, tokens: list[Token], sense: str) -> frozenset[str]:
    nouns = (x for x in tokens if sense in x.senses and "OWN" not in x.senses)
    words = (folded(text[x.start : x.end]) for x in nouns)
    # Three letters tell the nouns apart, except «корзина» and «коробка».
    return frozenset(x[:4] if x.startswith("кор") else x[:3] for x in words) - _MERE_UNITS


def _quote(text: str, first: Token, last: Token) -> str:
    return " ".join(text[first.start : last.end].split()).strip(f" ,;:•-{DASHES}")


def _gap(text: str, tokens: list[Token]) -> Fact:
    """A sentence that is not understood. One that seems to ask keeps its place as a question."""
    cause = Unclear("не удалось понять это место")
    if unknown := next((token for token in tokens if not token.senses), None):
        word = text[unknown.start : unknown.end][:40]
        cause = Unclear("незнакомое слово или знак «{word}»", word=word)
    senses = {sense for token in tokens for sense in token.senses}
    label = "ask" if senses & _ASKING and senses & _WINNING else "filler"
    return Fact(label, parts=(Fact("gap", cause),))


def _some_moves(tokens: list[Token]) -> Facts:
    """The moves that can be read in a sentence with a gap."""
    chart = Chart([*tokens, Token({".": None}, 0, 0)])
    with suppress(Unclear):
        _, readings = grammar().rule("some_moves").match(chart, 0).get(len(tokens) + 1, (0, [()]))
        return tuple(fact for fact in readings[0] if fact.has("move"))
    return ()
