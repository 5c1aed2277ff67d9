"""Python's objects as values of a program. They are copied, so it sees them as they are now."""

import enum
from functools import partial
from itertools import accumulate, chain
from types import FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np

from stonefield.search.tables.program import LEAST, MOST, Region, Untranslatable
from stonefield.search.tables.values import (
    INTEGER,
    TRUTH,
    Cells,
    Kind,
    Known,
    Method,
    Number,
    Ragged,
    Range,
    Rows,
    Sequence,
    Slice,
)
from stonefield.verify.tables.reach import package_of

_SHORT = 16  # a tuple of up to so many numbers is kept in registers
_SEQUENCES = (tuple, list, np.ndarray, set, frozenset)
_NAMED = (ModuleType, FunctionType, type)
_HARMLESS = {"__new__", "__repr__", "__str__", "__format__", "__init__"}  # for an enum to redefine


class Constants:
    def __init__(self) -> None:
        self.has_numpy = False  # whether a number in the program may be one of NumPy's
        self.columns: dict[Known, Any] = {}
        self.packages: set[str] = set()  # of the modules, functions and objects that were met

    def value(self, thing: Any) -> Any:
        """What a program cannot hold stays `Known`, and is refused if it is used."""
        if kind := self.kind(type(thing)):
            if not LEAST <= thing <= MOST:
                raise Untranslatable("a number of more than 64 bits")
            return Number(int(thing), kind)
        if type(thing) is range:
            return Range(*map(self.value, (thing.start, thing.stop, thing.step)))
        if type(thing) is slice and thing.step is None:
            return Slice(self.value(thing.start), self.value(thing.stop))
        if type(thing) is tuple and len(thing) <= _SHORT and not self._is_nested(thing):
            return tuple(map(self.value, thing))
        if type(thing) in _SEQUENCES:
            return self.sequence(thing)
        if type(thing) is MethodType:  # a new object each time, so it is taken apart
            return Method(Known(thing.__func__), (self.value(thing.__self__),))
        if type(thing) is partial:
            keywords = tuple((name, self.value(each)) for name, each in thing.keywords.items())
            return Method(self.value(thing.func), tuple(map(self.value, thing.args)), keywords)
        self.packages.add(package_of(thing if isinstance(thing, _NAMED) else type(thing)))
        return Known(thing)

    def sequence(self, things: Any) -> Sequence:
        if (key := Known(things)) not in self.columns:
            is_array = isinstance(things, np.ndarray)
            self.columns[key] = self._rows(things) if is_array else self._column(list(things))
        return Sequence(self.columns[key], Number(0), Number(len(things)), type(things))

    def kind(self, of: type) -> Kind | None:
        """Of a number with this type. A `uint64` has none: with other integers it gives floats."""
        if of is int or _is_plain_enum(of):
            return INTEGER
        if of is bool:
            return TRUTH
        if not issubclass(of, np.generic):
            return None
        self.has_numpy, dtype = True, np.dtype(of)
        if dtype.kind == "b":
            return TRUTH
        if dtype.kind not in "iu" or (limits := np.iinfo(dtype.name)).max > MOST:
            return None
        return INTEGER if limits.max == MOST else Kind(f"a NumPy {dtype}", limits.min, limits.max)

    @staticmethod
    def _is_nested(things: tuple[Any, ...]) -> bool:
        """Whether it holds sequences of one type, such as the neighbours of each vertex."""
        types = set(map(type, things))
        return len(types) == 1 and types <= {tuple, list}

    def _rows(self, array: Any) -> Any:
        if not array.ndim or not (kind := self.kind(array.dtype.type)):
            raise Untranslatable(f"an array of {array.dtype}, with shape {array.shape}")
        column: Any = _cells(array, kind)
        for width in reversed(array.shape[1:]):
            column = Rows(column, Number(width))
        return column

    def _column(self, things: list[Any]) -> Any:
        types = set(map(type, things))
        kinds = {self.kind(each) for each in types} or {INTEGER}
        if len(kinds) == 1 and (kind := kinds.pop()):
            return _cells(things, kind)
        if len(types) != 1 or not types <= {tuple, list, np.ndarray}:
            names = " and ".join(sorted(each.__name__ for each in types))
            raise Untranslatable(f"a sequence of {names}")
        if types == {np.ndarray} and not all(each.ndim for each in things):
            raise Untranslatable("an array with no axis")
        lengths = list(map(len, things))
        if types == {tuple} and min(lengths) == max(lengths) <= _SHORT:
            return tuple(self._column([each[at] for each in things]) for at in range(lengths[0]))
        items = self._column(list(chain.from_iterable(things)))
        starts = _cells([0, *accumulate(lengths[:-1])], INTEGER)
        return Ragged(items, starts, _cells(lengths, INTEGER), types.pop())


def _cells(numbers: Any, kind: Kind) -> Cells:
    try:
        return Cells(Region(np.array(numbers, np.int64, order="C").ravel()), kind)
    except OverflowError:
        raise Untranslatable("a number of more than 64 bits") from None


def _is_plain_enum(of: type) -> bool:
    """Whether it is an `IntEnum` with no operator of its own."""
    if not issubclass(of, enum.IntEnum):
        return False
    bases = of.__mro__[: of.__mro__.index(enum.IntEnum)]
    methods = {name for base in bases for name, each in vars(base).items() if callable(each)}
    return {name for name in methods if name.startswith("__")} <= _HARMLESS
