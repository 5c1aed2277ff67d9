"""What the parser finds in a clause, and what reading it may raise or leave in doubt."""

from collections.abc import Container, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple, TypeVar

from stonefield.models.errors import Message

T = TypeVar("T")
Doubt = tuple[str, str]  # a clause, and the options that it leaves


class Unclear(Message, Exception):
    """A cause in Russian, with its values, and the `clause` that it is about."""

    def __init__(self, id: str, clause: str = "", /, **values: object) -> None:
        super().__init__(id, **values)
        self.clause = clause


class Contradiction(Unclear):
    """The text does not hold together under this reading, so another one may be meant."""


class Fact(NamedTuple):
    """A token's or a mark's `value`, or the `parts` that grammar.txt gathers under a label."""

    label: str
    value: Any = None
    parts: tuple["Fact", ...] = ()

    def all(self, label: str) -> list["Fact"]:
        return [part for part in self.parts if part.label == label]

    def has(self, label: str) -> bool:
        return any(part.label == label for part in self.parts)

    def precedes(self, first: str, second: str) -> bool:
        """Whether it has parts with both labels, and they begin in this order."""
        labels = [part.label for part in self.parts if part.label in (first, second)]
        return labels[:1] == [first] and second in labels

    def one(self, label: str) -> "Fact | None":
        """The part with this label. A clause may say it twice, but not in two ways."""
        found = set(self.all(label))
        if len(found) > 1:
            raise Contradiction("здесь об одном и том же сказано по-разному")
        return found.pop() if found else None

    def get(self, label: str) -> Any:
        """The value of `one`, or of the token under it. None if there is no such part."""
        found = self.one(label)
        return found and found.inner

    def values(self, label: str) -> list[Any]:
        return [part.inner for part in self.all(label)]

    @property
    def inner(self) -> Any:
        return self.parts[0].inner if self.parts else self.value

    def within(self, label: str) -> Iterator["Fact"]:
        """The parts with this label, at any depth."""
        for part in self.parts:
            yield from [part] if part.label == label else part.within(label)


class Clause(NamedTuple):
    """A clause that `opens` a sentence may begin a new question."""

    fact: Fact
    text: str
    opens: bool = True
    after_a_stop: bool = True  # perhaps with «при этом» or «но» between
    item: bool = False  # whether it follows «б)», «2.» or the dash of a list
    stones: frozenset[str] = frozenset()  # how its words for stones begin
    piles: frozenset[str] = frozenset()  # and those for heaps


class Doubts:
    """What one reading cannot be sure of.

    Where publishers mean a place in more than one way, it takes the first option, unless that is
    `taken` otherwise. `gaps` are what it could not read, and `customs` what it assumed.
    """

    def __init__(self, taken: dict[Doubt, int] | None = None) -> None:
        self.taken = taken or {}
        self.met: dict[Doubt, int] = {}  # how many options each has
        self.gaps: list[Unclear] = []
        self.customs: list[str] = []

    @contextmanager
    def reading(self, clause: str = "") -> Iterator[None]:
        """A refusal becomes a gap, in this clause unless it names another, and reading goes on."""
        try:
            yield
        except Unclear as gap:
            gap.clause = gap.clause or clause
            self.gaps.append(gap)

    def either(self, clause: str, *options: T) -> T:
        options = tuple(x for at, x in enumerate(options) if x not in options[:at])
        self.met[doubt := (clause, repr(options))] = len(options)
        return options[self.taken.get(doubt, 0)]

    def alternatives(self, settled: Container[Doubt] = ()) -> Iterator[tuple[str, "Doubts"]]:
        """The readings that differ from this one in one more doubt, each with its clause.

        A `settled` doubt is taken up again only after another of its own clause.
        """
        departed = set()  # the clauses with an option other than the first
        for doubt, count in self.met.items():
            clause = doubt[0]
            if doubt in self.taken:
                departed.add(clause)
            elif doubt not in settled or clause in departed:
                yield from ((clause, Doubts(self.taken | {doubt: x})) for x in range(1, count))
