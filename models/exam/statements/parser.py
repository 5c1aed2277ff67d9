"""Finds the cheapest readings of tokens as a sequence of clauses. grammar.txt gives the notation.

It is a memoized top-down parser that follows every alternative, so the order of rules never
decides anything, and an ambiguous text is seen to be ambiguous.
"""

import re
from collections.abc import Callable, Iterator
from functools import cache, reduce
from itertools import accumulate, takewhile
from math import inf
from operator import attrgetter, eq, or_
from pathlib import Path
from typing import Any, NamedTuple

from ...signs import DASHES
from .facts import Clause, Fact, Unclear
from .vocabulary import Token, vocabulary

_CLAUSE_PRICE = 6
_MARKED_PRICE = 3  # of `~`; a skipped word costs 1
_TITLE_PRICE = 10  # for each token
_LONGEST_TITLE = 30
_IN_TITLES = {"куча", "игрок", "LETTER", "стратегия", "выигрышный", "найти", "записать", "значение"}
_JOINING = {"и", "но"}
_FOLIO_PRICE = 20  # of taking a number for a page's
_MOST_STEPS = 100_000  # a usual statement takes under 25,000
_MOST_TIES = 8
_MOST_SKIPPED = 12
_EMPTY = 1
_FACT = attrgetter("fact")

Facts = tuple[Fact, ...]
Readings = dict[int, tuple[int, list[Facts]]]  # by their end: the least price, and all that cost it

_NO_FACTS: list[Facts] = [()]


class Parse(NamedTuple):
    """The `clauses` of a cheapest reading, as far as any goes: `stuck` tells why none goes on.

    Each of the `ties` is a slice of them, with other clauses for it that cost the same.
    The `title` before them was passed over.
    """

    clauses: list[Clause]
    ties: list[tuple[slice, list[Clause]]]
    stuck: Unclear | None
    title: str


class _Node(NamedTuple):
    """`first` has the `_bit` of each sense that it can begin with, and `_EMPTY` if of none."""

    match: Callable[["_Chart", int], Readings]
    first: int


_bits: dict[str, int] = {}


def _bit(sense: str) -> int:
    return _bits.setdefault(sense, 2 << len(_bits))


class _Chart:
    """`ahead[at]` lists, for each sense, the tokens that skipping light words from `at` reaches.

    `senses[at]` has the bits of those senses, and `skipped[at]` the price of all tokens before.
    """

    def __init__(self, tokens: list[Token]) -> None:
        self.tokens, self.furthest, self.steps = tokens, 0, 0
        self.memo: dict[tuple[str, int], Readings] = {}
        light = vocabulary().light
        prices = [
            _FOLIO_PRICE * ("FOLIO" in x.senses)
            or int(bool(x.senses.keys() & light) and x.senses.keys() <= light | {"LETTER"})
            for x in tokens
        ]
        self.skipped = [0, *accumulate(prices)]
        self.ahead: list[dict[str, list[int]]] = []
        for at in range(len(tokens) + 1):
            self.ahead.append({})
            for index in range(at, min(at + _MOST_SKIPPED, len(tokens))):
                for sense in tokens[index].senses:
                    self.ahead[at].setdefault(sense, []).append(index)
                if not prices[index]:
                    break
        self.senses = [sum(map(_bit, ahead)) | _EMPTY for ahead in self.ahead]


def _offer(readings: Readings, end: int, price: int, facts: list[Facts]) -> None:
    known = readings.get(end)
    if known is None or price < known[0]:
        readings[end] = price, facts
    elif price == known[0]:
        readings[end] = price, (known[1] + [x for x in facts if x not in known[1]])[:_MOST_TIES]


def _then(chart: _Chart, before: Readings, node: _Node) -> Readings:
    chart.steps += len(before)
    if chart.steps > _MOST_STEPS:
        raise Unclear("в тексте слишком длинные перечисления")
    readings: Readings = {}
    match, first = node
    for middle, (price, heads) in before.items():
        if first & chart.senses[middle]:
            for end, (more, tails) in match(chart, middle).items():
                facts = heads if tails is _NO_FACTS else [a + b for a in heads for b in tails]
                _offer(readings, end, price + more, facts)
    return readings


@cache
def _word(sense: str) -> _Node:
    def match(chart: _Chart, at: int) -> Readings:
        readings: Readings = {}
        for index in chart.ahead[at].get(sense, ()):
            value = chart.tokens[index].senses[sense]
            price = chart.skipped[index] - chart.skipped[at]
            readings[index + 1] = price, _NO_FACTS if value is None else [(Fact(sense, value),)]
            chart.furthest = max(chart.furthest, index + 1)
        return readings

    return _Node(match, _bit(sense))


@cache
def _nothing(facts: Facts = (), price: int = 0) -> _Node:
    return _Node(lambda _, at: {at: (price, [facts])}, _EMPTY)


def _next_token(sense: str, has_it: bool) -> _Node:
    def match(chart: _Chart, at: int) -> Readings:
        found = at < len(chart.tokens) and sense in chart.tokens[at].senses
        return {at: (0, _NO_FACTS)} if found == has_it else {}

    return _Node(match, _EMPTY)


def _sequence(nodes: list[_Node]) -> _Node:
    def match(chart: _Chart, at: int) -> Readings:
        readings = nodes[0].match(chart, at)
        for node in rest:
            if not readings:
                break
            readings = _then(chart, readings, node)
        return readings

    rest, first = nodes[1:], nodes[0].first
    for node in rest:
        first = first & ~_EMPTY | node.first if first & _EMPTY else first
    return _Node(match, first)


def _choice(nodes: list[_Node]) -> _Node:
    def match(chart: _Chart, at: int) -> Readings:
        readings: Readings = {}
        senses = chart.senses[at]
        for first, match_one in options:
            if first & senses:
                for end, (price, facts) in match_one(chart, at).items():
                    _offer(readings, end, price, facts)
        return readings

    options = [(node.first, node.match) for node in nodes]
    return _Node(match, reduce(or_, (x.first for x in nodes)))


def _optional(node: _Node) -> _Node:
    def match(chart: _Chart, at: int) -> Readings:
        readings: Readings = {at: (0, _NO_FACTS)}
        if node.first & chart.senses[at]:
            for end, (price, facts) in node.match(chart, at).items():
                _offer(readings, end, price, facts)
        return readings

    return _Node(match, node.first | _EMPTY)


def _in_any_order(nodes: list[_Node]) -> _Node:
    """Each of the nodes once, or not at all if it can match nothing."""

    def match(chart: _Chart, at: int) -> Readings:
        readings: Readings = {}
        reached: dict[int, Readings] = {0: {at: (0, _NO_FACTS)}}  # by the bits of the nodes used
        while reached:
            before = reached.pop(used := min(reached))
            for start, (price, facts) in before.items():
                if used & needed == needed:
                    _offer(readings, start, price, facts)
                for index, node in enumerate(nodes):
                    if not used >> index & 1 and node.first & chart.senses[start] > _EMPTY:
                        for end, found in _then(chart, {start: (price, facts)}, node).items():
                            if end > start:
                                _offer(reached.setdefault(used | 1 << index, {}), end, *found)
        return readings

    needed = sum(1 << index for index, node in enumerate(nodes) if not node.first & _EMPTY)
    first = reduce(or_, (x.first for x in nodes))
    return _Node(match, first & ~_EMPTY if needed else first)


def _repeated(node: _Node) -> _Node:
    def match(chart: _Chart, at: int) -> Readings:
        readings: Readings = {at: (0, _NO_FACTS)}
        waiting = {at}
        while waiting:
            waiting.remove(start := min(waiting))
            for end, (price, facts) in _then(chart, {start: readings[start]}, node).items():
                if end > start:
                    _offer(readings, end, price, facts)
                    waiting.add(end)
        return readings

    return _Node(match, node.first | _EMPTY)


def _labelled(label: str, node: _Node) -> _Node:
    def match(chart: _Chart, at: int) -> Readings:
        return {
            end: (price, [(Fact(label, None, parts),) for parts in facts])
            for end, (price, facts) in node.match(chart, at).items()
        }

    return _Node(match, node.first)


def _memoized(name: str, node: _Node) -> _Node:
    def match(chart: _Chart, at: int) -> Readings:
        if (readings := chart.memo.get((name, at))) is None:
            readings = chart.memo[name, at] = node.match(chart, at)
        return readings

    return _Node(match, node.first)


class Grammar:
    """The rules of a grammar's text, none of which refers to itself. `words` are its senses."""

    def __init__(self, text: str) -> None:
        rules = re.split(r"^(\w+) =", re.sub("#.*", "", text), flags=re.MULTILINE)[1:]
        self._texts = dict(zip(rules[::2], rules[1::2], strict=True))
        self._rules: dict[str, _Node] = {}
        self.words: set[str] = set()

    def rule(self, name: str) -> _Node:
        if name not in self._rules:
            items = re.findall(r'[!>]?"."|\{.*?\}|[!>]?[\w.]+:?|\S', self._texts[name])
            self._rules[name] = _memoized(name, self._alternatives([")", *reversed(items)]))
        return self._rules[name]

    def _alternatives(self, stack: list[str]) -> _Node:
        options: list[_Node] = []
        members: list[_Node] = []
        while True:
            items = []
            while stack[-1] not in ("&", "|", ")"):
                items.append(self._item(stack))
            members.append(_sequence(items) if items[1:] else items[0])
            if (sign := stack.pop()) != "&":
                options.append(_in_any_order(members) if members[1:] else members[0])
                members = []
            if sign == ")":
                return _choice(options) if options[1:] else options[0]

    def _item(self, stack: list[str]) -> _Node:
        node = self._atom(stack)
        if stack[-1] not in "?*+":
            return node
        times = stack.pop()
        if times == "?":
            return _optional(node)
        return _repeated(node) if times == "*" else _sequence([node, _repeated(node)])

    def _atom(self, stack: list[str]) -> _Node:
        item = stack.pop()
        if item == "(":
            return self._alternatives(stack)
        if item == "~":
            return _nothing(price=_MARKED_PRICE)
        if item.endswith(":"):
            return _labelled(item[:-1], self._atom(stack))
        if item.startswith("{"):
            label, _, text = item[1:-1].partition(" ")
            value: Any = int(text) if text.isdigit() else text
            return _nothing((Fact(label, value),))
        if item[0] in "!>":
            return _next_token(item[1:].strip('"'), item[0] == ">")
        if item in self._texts:
            return self.rule(item)
        self.words.add(item.strip('"'))
        return _word(item.strip('"'))


@cache
def grammar() -> Grammar:
    return Grammar((Path(__file__).parent / "grammar.txt").read_text(encoding="utf-8"))


def parse(text: str, tokens: list[Token]) -> Parse:
    chart, clause, between = _Chart(tokens), grammar().rule("clause"), grammar().rule("between")
    best = {at: _TITLE_PRICE * at for at in _title_ends(text, tokens)}
    ways: dict[int, list[tuple[int, Facts]]] = {}  # the cheapest last steps to each place
    for at in range(len(tokens)):
        for node, fee in ((clause, _CLAUSE_PRICE), (between, 0)) if at in best else ():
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
    ties = [_difference(first, x) for x in others if [*map(_FACT, x)] != [*map(_FACT, first)]]
    stuck = None if end == len(tokens) else _stuck(text, tokens, end, chart.furthest)
    return Parse(first, ties, stuck, _quote(text, tokens[0], tokens[begin - 1]) * bool(begin))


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
