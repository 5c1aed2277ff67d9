"""Operators, truth and attributes, for values of every kind."""

import enum
import inspect
from types import FunctionType, MemberDescriptorType, ModuleType
from typing import Any

import numpy as np

from stonefield.search.tables import numbers, prelude, sequences
from stonefield.search.tables.builder import Builder
from stonefield.search.tables.program import Untranslatable
from stonefield.search.tables.sequences import type_of
from stonefield.search.tables.values import (
    INTEGER,
    NONE,
    TRUTH,
    Inline,
    Known,
    Method,
    Number,
    Range,
    Sequence,
    Table,
    described,
)

_METHODS: dict[tuple[type, str], Any] = {
    (list, "append"): sequences.append,
    (list, "pop"): sequences.pop,
    (list, "extend"): sequences.extend,
    (list, "clear"): prelude.clear,
    (list, "sort"): prelude.sort,
    (list, "copy"): prelude.list_,
    (list, "count"): prelude.count,
    (tuple, "count"): prelude.count,
    (list, "index"): prelude.index,
    (tuple, "index"): prelude.index,
    (np.ndarray, "copy"): sequences.copy_of_array,
    (np.ndarray, "reshape"): sequences.reshaped,
    (Number, "bit_count"): prelude.bit_count,
    (Number, "bit_length"): prelude.bit_length,
}
_OF_CELLS: dict[str, Any] = {  # methods of an array that take no notice of its shape
    "fill": prelude.fill,
    "sum": prelude.array_sum,
    "min": prelude.min_,
    "max": prelude.max_,
    "any": prelude.any_,
    "all": prelude.all_,
}
_LONGEST_TUPLE = 64
_PLAIN_DESCRIPTORS = (FunctionType, MemberDescriptorType, staticmethod, classmethod)


def binary(b: Builder, sign: str, left: Any, right: Any) -> Any:
    """`sign` may be that of a statement such as `+=`."""
    if isinstance(left, Number) and isinstance(right, Number):
        plain_sign = sign if sign in ("==", "!=", "<=", ">=") else sign.removesuffix("=")
        return numbers.binary(b, plain_sign, left, right)
    if sign in ("==", "!=") and NONE in (left, right) and Number in (type(left), type(right)):
        b.need((left, right))
        return Number(int(sign == "!="), TRUTH)
    types = type_of(left), type_of(right)
    if sign in ("==", "!=") and types in ((list, list), (tuple, tuple)):
        return Inline(prelude.equal, (left, right, Number(int(sign == "!="), TRUTH)))
    if sign in ("+", "+=") and isinstance(left, tuple) and isinstance(right, tuple):
        if len(left + right) > _LONGEST_TUPLE:
            raise Untranslatable("a tuple that keeps growing")
        return left + right
    if sign == "+" and types == (list, list):
        return Inline(prelude.joined, (left, right))
    if sign == "+=" and types in ((list, list), (list, tuple)):
        return Inline(prelude.extended, (left, right))
    if sign == "*" and types in ((list, Number), (Number, list)):
        return Inline(prelude.repeated, (left, right) if types[0] is list else (right, left))
    raise Untranslatable(f"`{sign}` of {described(left)} and {described(right)}")


def unary(b: Builder, sign: str, value: Any) -> Number:
    if sign == "not":
        return b.compute("not", test(value), kind=TRUTH)
    return numbers.unary(b, sign, numbers.number(value))


def test(value: Any) -> Number:
    """A number that is 0 just if `value` is false."""
    if isinstance(value, Number):
        return value
    if value == NONE:
        return Number(0)
    if isinstance(value, tuple):
        return Number(len(value))
    if type_of(value) in (list, tuple, set, frozenset):
        return value.length
    raise Untranslatable(f"the truth of {described(value)}")


def identical(left: Any, right: Any, inverted: bool) -> Number:
    if NONE not in (left, right) and not (isinstance(left, Known) and isinstance(right, Known)):
        raise Untranslatable("`is` with something else than None")
    return Number(int((left == right) != inverted), TRUTH)


def contains(b: Builder, wanted: Any, container: Any, inverted: bool) -> Inline:
    b.need(wanted)  # a set would hash it
    if type_of(container) in (set, frozenset):
        if not all(isinstance(part, Number) for part in _flat(wanted)):
            raise Untranslatable(f"looking for {described(wanted)} in a set")
        container = Sequence(container.items, container.start, container.length, tuple)
    return Inline(prelude.contains, (container, wanted, Number(int(inverted), TRUTH)))


def _flat(value: Any) -> list[Any]:
    return [leaf for part in value for leaf in _flat(part)] if isinstance(value, tuple) else [value]


def attribute(b: Builder, value: Any, name: str) -> Any:
    if isinstance(value, Known):
        return _of_object(b, value, name)
    if name == "shape" and isinstance(value, Table):
        return tuple(map(Number, value.shape))
    if name in ("start", "stop", "step") and isinstance(value, Range):
        return getattr(value, name)
    if type_of(value) is np.ndarray and name == "shape":
        return sequences.shape_of(value)
    if type_of(value) is np.ndarray and name == "size":
        return sequences.flat(b, value).length
    if type_of(value) is np.ndarray and name in _OF_CELLS:
        return _of_cells(b, sequences.flat(b, value), name)
    if name == "bit_length" and isinstance(value, Number):  # which NumPy's integers lack
        b.doubt_numpy("`.bit_length`")
    method = _METHODS.get((type_of(value), name))
    if method is None or (isinstance(value, Number) and value.kind is not INTEGER):
        raise Untranslatable(f"`.{name}` of {described(value)}")
    return Method(Known(method), (value,))


def _of_cells(b: Builder, cells: Sequence, name: str) -> Method:
    kind = cells.items.kind
    if name == "sum" and kind.low == 0:  # it is a `uint64`
        raise Untranslatable(f"`.sum` of an array that holds {kind.name}")
    if name in ("any", "all"):
        b.constants.has_numpy = True  # these give NumPy's truth values, even of the memory
    return Method(Known(_OF_CELLS[name]), (cells,))


def _of_object(b: Builder, owner: Known, name: str) -> Any:
    """Only what is stored. A property or a `__getattr__` might give something new each time."""
    thing = owner.value
    if isinstance(thing, enum.EnumType) and name in thing.__members__:
        return b.constants.value(thing.__members__[name])
    if not _is_stored(thing, name):
        raise Untranslatable(f"`.{name}` of {described(owner)}")
    return b.constants.value(getattr(thing, name))


def _is_stored(thing: Any, name: str) -> bool:
    if isinstance(thing, ModuleType):
        return name in vars(thing)
    if isinstance(inspect.getattr_static(type(thing), "__getattribute__"), FunctionType):
        return False
    stored = inspect.getattr_static(thing, name, property())
    is_field = isinstance(thing, tuple) and name in getattr(thing, "_fields", ())
    is_plain = isinstance(stored, _PLAIN_DESCRIPTORS) or not hasattr(type(stored), "__get__")
    return (is_field or is_plain) and hasattr(thing, name)
