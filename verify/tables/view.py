"""The `table` that an uncompiled function gets. It reports each read, and allows nothing else."""

import operator
from collections.abc import Callable, Iterator
from typing import Any, NoReturn

import numpy as np

from stonefield.models.errors import Message


class Misuse(Message, BaseException):
    """The function did what no table allows. Its own `except Exception` must not hide that."""


class TableView:
    """A table, or what is left of one after some indices, so `table[i][j]` works too.

    `read` is given an entry's place among all entries, in row-major order. Whatever is raised into
    the function is also added to `raised`, since a bare `except` would turn it into an answer.
    """

    __slots__ = ("_before", "_entries", "_first", "_raised", "_read", "shape")

    def __init__(
        self,
        shape: tuple[int, ...],
        read: Callable[[int], int],
        raised: list[BaseException],
        before: tuple[int, ...] = (),
        first: int = 0,
    ) -> None:
        self.shape, self._read, self._raised = shape, read, raised
        self._before, self._first = before, first  # the indices so far, and the same as one number
        self._entries: dict[Any, Any] = {}  # by index, the places and parts that were met so far

    def __getitem__(self, index: Any) -> Any:
        try:
            try:
                found = self._entries[index]
            except (KeyError, TypeError):
                found = self._locate(index)
            return self._read(found) if type(found) is int else found
        except BaseException as error:
            self._raised.append(error)
            raise

    def _locate(self, index: Any) -> "int | TableView":
        parts = tuple(map(_whole, index if isinstance(index, tuple) else (index,)))
        before, place = (*self._before, *parts), self._first
        if len(parts) > len(self.shape):
            raise Misuse("table{index} has too many indices", index=list(before))
        for part, length in zip(parts, self.shape, strict=False):
            if not 0 <= part < length:
                message = "table{index} is outside the table: that index runs from 0 to {last}"
                raise Misuse(message, index=list(before), last=length - 1)
            place = place * length + part
        rest = self.shape[len(parts) :]
        found = TableView(rest, self._read, self._raised, before, place) if rest else place
        self._entries[parts if isinstance(index, tuple) else parts[0]] = found
        return found

    def __len__(self) -> int:
        return self.shape[0]

    def __iter__(self) -> Iterator[Any]:
        return (self[index] for index in range(len(self)))

    def __setitem__(self, index: Any, value: Any) -> NoReturn:
        self._refuse(Misuse("the function writes to the table, which it may only read"))

    def _not_a_number(self, *_: Any) -> NoReturn:
        shown = f"table{list(self._before)}" if self._before else "the table"
        self._refuse(Misuse("{table} is used as one value, but needs more indices", table=shown))

    def _refuse(self, misuse: Misuse) -> NoReturn:
        self._raised.append(misuse)
        raise misuse

    # By default these would answer silently, with no entry read.
    __bool__ = __eq__ = __ne__ = __hash__ = __index__ = _not_a_number


def _whole(part: Any) -> int:
    try:
        return int(part if isinstance(part, np.bool_) else operator.index(part))
    except TypeError:
        raise Misuse("an index of the table must be an integer, not {part!r}", part=part) from None
