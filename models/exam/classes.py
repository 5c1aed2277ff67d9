"""Classes of positions, such as W2 or BAD, and the ways to combine them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass


@dataclass(frozen=True)
class Rank:
    """Wk or Lk: the start has exactly this rank."""

    rank: int


@dataclass(frozen=True)
class EventualResult:
    """W, L or D, at any depth."""

    letter: str


@dataclass(frozen=True)
class Play:
    """Some play of exactly `length` moves, good or bad, is won by its last move. BAD is 2.

    The last move leads to rank 0: its maker wins, and has no further move to count.
    """

    length: int


@dataclass(frozen=True)
class After:
    """Some move, or with `only` exactly one, leads to a position of the class `then`.

    That class is for the player who moves next. A move that loses on the spot does not count.
    """

    then: "Class"
    only: bool = False


@dataclass(frozen=True)
class Junction:
    """`and`, `or` or `not`."""

    operator: str
    parts: tuple["Class", ...]


Atom = Rank | EventualResult | Play | After
Class = Atom | Junction
BAD = Play(2)
ANY = Junction("and", ())  # every start


def atoms(wanted: Class) -> Iterator[Atom]:
    if isinstance(wanted, Junction):
        for part in wanted.parts:
            yield from atoms(part)
    else:
        yield wanted


def rewrite(wanted: Class, change: Callable[[Atom], Class]) -> Class:
    if isinstance(wanted, Junction):
        return Junction(wanted.operator, tuple(rewrite(part, change) for part in wanted.parts))
    return change(wanted)


def is_deep(wanted: Class) -> bool:
    """Whether the class looks at play of any length."""
    return any(
        is_deep(atom.then) if isinstance(atom, After) else isinstance(atom, EventualResult)
        for atom in atoms(wanted)
    )
