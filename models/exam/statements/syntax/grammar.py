"""Compiles grammar.txt, which gives the notation, into functions that match tokens.

They are memoized, top-down, and follow every alternative. So the order of rules never decides
anything, and an ambiguous text is seen to be ambiguous.
"""

import re
from collections.abc import Callable
from functools import cache, reduce
from operator import or_
from pathlib import Path
from typing import Any, NamedTuple

from stonefield.models.exam.statements.syntax.facts import Fact, Unclear
from stonefield.models.exam.statements.text.vocabulary import Token

_MARKED_PRICE = 3  # of `~`; a mark of punctuation that is passed over costs 1
_MOST_STEPS = 100_000  # a usual statement takes under 25,000
_MOST_TIES = 8
_MOST_MARKS = 6
_NEVER_PASSED = {";", "ITEM", "(", ")"}
_EMPTY = 1

Facts = tuple[Fact, ...]
Matches = dict[int, tuple[int, list[Facts]]]  # by their end: the least price, and all that cost it

_NO_FACTS: list[Facts] = [()]


class _Node(NamedTuple):
    """`first` has the `_bit` of each sense that it can begin with, and `_EMPTY` if of none."""

    match: Callable[["Chart", int], Matches]
    first: int


_bits: dict[str, int] = {}


def _bit(sense: str) -> int:
    return _bits.setdefault(sense, 2 << len(_bits))


class Chart:
    """`ahead[at]` lists, for each sense, the tokens from `at` to the first that cannot be passed
    over. `senses[at]` has the bits of those senses.
    """

    def __init__(self, tokens: list[Token]) -> None:
        self.tokens, self.steps = tokens, 0
        self.memo: dict[tuple[str, int], Matches] = {}
        self.ahead: list[dict[str, list[int]]] = [{"ANY": [at]} for at in range(len(tokens))]
        for at, ahead in enumerate(self.ahead):
            for index, token in enumerate(tokens[at : at + _MOST_MARKS], at):
                for sense in token.senses:
                    ahead.setdefault(sense, []).append(index)
                if "MARK" not in token.senses or token.senses.keys() & _NEVER_PASSED:
                    break
        self.ahead.append({})
        self.senses = [sum(map(_bit, ahead)) | _EMPTY for ahead in self.ahead]


def _offer(matches: Matches, end: int, price: int, facts: list[Facts]) -> None:
    known = matches.get(end)
    if known is None or price < known[0]:
        matches[end] = price, facts
    elif price == known[0]:
        matches[end] = price, (known[1] + [x for x in facts if x not in known[1]])[:_MOST_TIES]


def _then(chart: Chart, before: Matches, node: _Node) -> Matches:
    chart.steps += len(before)
    if chart.steps > _MOST_STEPS:
        raise Unclear("в тексте слишком длинные перечисления")
    matches: Matches = {}
    match, first = node
    for middle, (price, heads) in before.items():
        if first & chart.senses[middle]:
            for end, (more, tails) in match(chart, middle).items():
                facts = heads if tails is _NO_FACTS else [a + b for a in heads for b in tails]
                _offer(matches, end, price + more, facts)
    return matches


@cache
def _word(sense: str) -> _Node:
    def match(chart: Chart, at: int) -> Matches:
        matches: Matches = {}
        for index in chart.ahead[at].get(sense, ()):
            value = chart.tokens[index].senses.get(sense)
            matches[index + 1] = index - at, _NO_FACTS if value is None else [(Fact(sense, value),)]
        return matches

    return _Node(match, _bit(sense))


@cache
def _nothing(facts: Facts = (), price: int = 0) -> _Node:
    return _Node(lambda _, at: {at: (price, [facts])}, _EMPTY)


def _next_token(sense: str, has_it: bool) -> _Node:
    def match(chart: Chart, at: int) -> Matches:
        places = chart.ahead[at].get(sense, ())
        fits = at in places if has_it else not places
        return {at: (0, _NO_FACTS)} if fits else {}

    return _Node(match, _EMPTY)


def _sequence(nodes: list[_Node]) -> _Node:
    def match(chart: Chart, at: int) -> Matches:
        matches = nodes[0].match(chart, at)
        for node in rest:
            if not matches:
                break
            matches = _then(chart, matches, node)
        return matches

    rest, first = nodes[1:], nodes[0].first
    for node in rest:
        if first & _EMPTY:
            first = (first & ~_EMPTY) | node.first
    return _Node(match, first)


def _choice(nodes: list[_Node]) -> _Node:
    def match(chart: Chart, at: int) -> Matches:
        matches: Matches = {}
        senses = chart.senses[at]
        for first, match_one in options:
            if first & senses:
                for end, (price, facts) in match_one(chart, at).items():
                    _offer(matches, end, price, facts)
        return matches

    options = [(node.first, node.match) for node in nodes]
    return _Node(match, reduce(or_, (x.first for x in nodes)))


def _in_any_order(nodes: list[_Node]) -> _Node:
    """Each of the nodes once, or not at all if it can match nothing."""

    def match(chart: Chart, at: int) -> Matches:
        matches: Matches = {}
        reached: dict[int, Matches] = {0: {at: (0, _NO_FACTS)}}  # by the bits of the nodes used
        while reached:
            before = reached.pop(used := min(reached))
            for start, (price, facts) in before.items():
                if used & needed == needed:
                    _offer(matches, start, price, facts)
                for index, node in enumerate(nodes):
                    if not used >> index & 1 and node.first & chart.senses[start] > _EMPTY:
                        for end, found in _then(chart, {start: (price, facts)}, node).items():
                            if end > start:
                                _offer(reached.setdefault(used | 1 << index, {}), end, *found)
        return matches

    needed = sum(1 << index for index, node in enumerate(nodes) if not node.first & _EMPTY)
    first = reduce(or_, (x.first for x in nodes))
    return _Node(match, first & ~_EMPTY if needed else first)


def _repeated(node: _Node) -> _Node:
    def match(chart: Chart, at: int) -> Matches:
        matches: Matches = {at: (0, _NO_FACTS)}
        waiting = {at}
        while waiting:
            waiting.remove(start := min(waiting))
            for end, (price, facts) in _then(chart, {start: matches[start]}, node).items():
                if end > start:
                    _offer(matches, end, price, facts)
                    waiting.add(end)
        return matches

    return _Node(match, node.first | _EMPTY)


def _labelled(label: str, node: _Node) -> _Node:
    def match(chart: Chart, at: int) -> Matches:
        return {
            end: (price, [(Fact(label, None, parts),) for parts in facts])
            for end, (price, facts) in node.match(chart, at).items()
        }

    return _Node(match, node.first)


def _memoized(name: str, node: _Node) -> _Node:
    def match(chart: Chart, at: int) -> Matches:
        if (matches := chart.memo.get((name, at))) is None:
            matches = chart.memo[name, at] = node.match(chart, at)
        return matches

    return _Node(match, node.first)


class Grammar:
    """The rules of a grammar's text, none of which refers to itself.

    `words` are the senses that the rules compiled so far name, and `labels` those of their facts.
    """

    def __init__(self, text: str) -> None:
        rules = re.split(r"^(\w+) =", re.sub("#.*", "", text), flags=re.MULTILINE)[1:]
        self._texts = dict(zip(rules[::2], rules[1::2], strict=True))
        self._rules: dict[str, _Node] = {}
        self.words: set[str] = set()
        self.labels: set[str] = set()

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
            return _choice([_nothing(), node])
        return _repeated(node) if times == "*" else _sequence([node, _repeated(node)])

    def _atom(self, stack: list[str]) -> _Node:
        item = stack.pop()
        if item == "(":
            return self._alternatives(stack)
        if item == "~":
            return _nothing(price=_MARKED_PRICE)
        if item.endswith(":"):
            self.labels.add(item[:-1])
            return _labelled(item[:-1], self._atom(stack))
        if item.startswith("{"):
            label, _, text = item[1:-1].partition(" ")
            self.labels.add(label)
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
