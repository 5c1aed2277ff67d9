"""What the parser finds in a clause, and what reading it may raise or leave in doubt."""

from collections.abc import Container, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple, TypeVar

from stonefield.models.errors import Message

T = TypeVar("T")
Doubt = tuple[str, str]  # a clause, and the options that it leaves


class Unclear(Exception):
    """A `cause` in Russian, and the `clause` that it is about."""

    def __init__(self, cause: Message | str, clause: str = "") -> None:
        self.cause, self.clause = cause, clause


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
            raise Unclear("здесь об одном и том же сказано по-разному")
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
    """A clause that `opens` a sentence may begin a new question. An `item` follows «б)» or «2.»."""

    fact: Fact
    text: str
    opens: bool = True
    item: bool = False

    @contextmanager
    def reading(self) -> Iterator[Fact]:
        """The fact, with this clause's text added to any refusal."""
        try:
            yield self.fact
        except Unclear as refusal:
            refusal.clause = refusal.clause or self.text
            raise


class Said(NamedTuple):
    """One thing as a game file writes it, and in Russian."""

    formula: str
    words: str


class Doubts:
    """The places that publishers mean in more than one way.

    A reading takes the first option everywhere, except where it is `taken` otherwise.
    """

    def __init__(self, taken: dict[Doubt, int] | None = None) -> None:
        self.taken = taken or {}
        self.met: dict[Doubt, int] = {}  # how many options each has

    def either(self, clause: str, *options: T) -> T:
        options = tuple(x for at, x in enumerate(options) if x not in options[:at])
        self.met[doubt := (clause, repr(options))] = len(options)
        return options[self.taken.get(doubt, 0)]

    def alternatives(self, settled: Container[Doubt] = ()) -> Iterator[tuple[str, "Doubts"]]:
        """The readings that differ from this one in one doubt that it met, each with its clause."""
        for doubt, count in self.met.items():
            if doubt in settled:
                continue
            for index in {*range(count)} - {self.taken.get(doubt, 0)}:
                yield doubt[0], Doubts(self.taken | {doubt: index})
