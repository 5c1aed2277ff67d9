"""What a variable can hold while a function is translated.

Only a `Number` is left to the running program. All else is known here: which function is called,
how long a tuple is, where a generator stands. A tuple of values is a Python tuple.
"""

import copy
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from stonefield.search.tables.bytecode import Code
from stonefield.search.tables.program import LEAST, MOST, Operand, Region


@dataclass(frozen=True)
class Kind:
    """Python computes exactly with such a number, as long as all stays from `low` to `high`."""

    name: str
    low: int = LEAST
    high: int = MOST


INTEGER, TRUTH, BLAME = Kind("an integer"), Kind("a truth value"), Kind("a blame")


@dataclass(frozen=True)
class Number:
    operand: Operand
    kind: Kind = INTEGER


@dataclass(frozen=True, eq=False)
class Known:
    """An object that is the same in every play, such as None, a module or a function."""

    value: Any

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Known) and other.value is self.value

    def __hash__(self) -> int:
        return id(self.value)


NONE = Known(None)


class Node:
    """A value with parts. Two variables may hold the same one, and see each other's changes."""


@dataclass(frozen=True)
class Cells:
    """A column of numbers. A tuple of columns is a column of tuples."""

    region: Region
    kind: Kind


@dataclass(eq=False)
class Rows(Node):
    """A column of the rows of an array."""

    items: Any
    width: Number
    start: Number = Number(0)


@dataclass(frozen=True)
class Ragged:
    """A column of constant sequences."""

    items: Any
    starts: Cells
    lengths: Cells
    type: type


@dataclass(eq=False)
class Sequence(Node):
    """A stretch of the column `items`, as a list, an array, a long tuple or a constant set."""

    items: Any  # None in a list that has had no item yet
    start: Number
    length: Number
    type: type


@dataclass(eq=False)
class Table(Node):
    """What is left of the table after some indices, which are folded into `first`."""

    shape: tuple[int, ...]
    first: Number


@dataclass(eq=False)
class Range(Node):
    start: Number
    stop: Number
    step: Number


@dataclass(eq=False)
class Counter(Node):
    """The iterator of a range with a known step."""

    next: Number
    stop: Number
    step: int


@dataclass(eq=False)
class Unrolled(Node):
    """The iterator of a short loop. It has another outline at each turn, so each has its blocks."""

    sequence: Any  # a tuple, a `Table`, or a `Sequence` whose length cannot change
    places: range  # that are left


@dataclass(eq=False)
class Slice(Node):
    start: Any
    stop: Any


@dataclass(eq=False)
class Cell(Node):
    """A variable that an inner function shares."""

    value: Any


@dataclass(eq=False)
class Function(Node):
    code: Known
    home: Known  # a real function with the same globals
    cells: tuple[Any, ...] = ()
    defaults: tuple[Any, ...] = ()
    named_defaults: tuple[tuple[str, Any], ...] = ()


@dataclass(eq=False)
class Method(Node):
    """A function with its first arguments."""

    function: Any
    arguments: tuple[Any, ...]
    keywords: tuple[tuple[str, Any], ...] = ()


@dataclass(eq=False)
class Frame(Node):
    """A call in progress. An unbound variable holds None, and so does an empty place on `stack`."""

    code: Code
    home: Known
    variables: list[Any]
    stack: list[Any] = field(default_factory=list)
    place: int = 0  # of the next instruction
    is_statement: bool = False  # then the caller drops its result
    is_generator: bool = False
    spent: bool = False  # a generator that has returned


@dataclass(frozen=True)
class Inline:
    """In place of a result: it is what this function of prelude.py returns."""

    function: Callable[..., Any]
    arguments: tuple[Any, ...]


@dataclass(frozen=True)
class Entry:
    """In place of a result: it is this entry of the table."""

    place: Number


class Copier:
    """Copies values, with `renumber` in place of each number's operand.

    Two values have the same `outline` if they differ in those operands alone.
    """

    def __init__(self, renumber: Callable[[Number], Operand]) -> None:
        self.renumber = renumber
        self.outline: list[Any] = []
        self.copies: dict[int, tuple[int, Node]] = {}

    def copy(self, value: Any) -> Any:
        if isinstance(value, Number):
            self.outline.append(value.kind)
            return Number(self.renumber(value), value.kind)
        if isinstance(value, tuple | list):
            self.outline.append((list, len(value)))
            return type(value)(map(self.copy, value))
        if not isinstance(value, Node):
            self.outline.append(value)
            return value
        if id(value) in self.copies:
            order, twin = self.copies[id(value)]
            self.outline.append((Node, order))
            return twin
        twin = copy.copy(value)
        self.copies[id(value)] = len(self.copies), twin
        self.outline.append(type(value))
        if isinstance(twin, Frame):
            live = twin.code.live[twin.place]
            twin.variables = [v if at in live else None for at, v in enumerate(twin.variables)]
        for name, part in vars(twin).items():
            setattr(twin, name, self.copy(part))
        return twin

    def regions(self) -> list[Region]:
        """Those that the copied values can write to."""
        held = (each.region for each in self.outline if isinstance(each, Cells))
        return [region for region in dict.fromkeys(held) if region.constants is None]


def described(value: Any) -> str:
    """For a message."""
    if isinstance(value, Number):
        return value.kind.name
    if isinstance(value, Known):
        name = getattr(value.value, "__name__", None)
        if value.value is None or isinstance(name, str):
            return f"`{name}`"
        return f"a value of type {type(value.value).__name__}"
    kind = value.type if isinstance(value, Sequence) else type(value)
    names = {"ndarray": "an array", "Frame": "a generator", "Table": "a part of the table"}
    return names.get(kind.__name__, f"a {kind.__name__.lower()}")
