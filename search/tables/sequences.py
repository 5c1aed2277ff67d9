"""Indices, slices and loops: over tuples, lists, arrays, the memory and the table."""

import math
from typing import Any

import numpy as np

from stonefield.search.tables import numbers, prelude
from stonefield.search.tables.builder import Builder
from stonefield.search.tables.program import Raises, Region, Untranslatable
from stonefield.search.tables.values import (
    NONE,
    TRUTH,
    Cells,
    Counter,
    Entry,
    Frame,
    Inline,
    Number,
    Ragged,
    Range,
    Rows,
    Sequence,
    Slice,
    Table,
    Unrolled,
    described,
)

_ORDERED = (list, tuple, np.ndarray)


def type_of(value: Any) -> type:
    return value.type if isinstance(value, Sequence) else type(value)


def length(b: Builder, value: Any, /) -> Number | Inline:
    match value:
        case tuple():
            return Number(len(value))
        case Sequence():
            return value.length
        case Table():
            return Number(value.shape[0])
        case Range():
            return Inline(prelude.range_length, (value,))
    raise Untranslatable(f"the length of {described(value)}")


def iterator(b: Builder, value: Any, /) -> Any:
    match value:
        case Counter() | Unrolled() | Frame():
            return value
        case Range(Number(int(start)), Number(int(stop)), Number(int(step))) if step:
            if _may_unroll(b, numbers_in := range(start, stop, step)[: b.most_unrolled + 1]):
                return Unrolled(tuple(map(Number, numbers_in)), range(len(numbers_in)))
            return Counter(value.start, value.stop, step)
        case tuple() if _may_unroll(b, range(len(value))):
            return Unrolled(value, range(len(value)))
        case Table() if _may_unroll(b, range(value.shape[0])):
            return Unrolled(value, range(value.shape[0]))
        case Sequence(length=Number(int(count))) if value.type in (tuple, np.ndarray):
            if _may_unroll(b, range(count)):
                return Unrolled(value, range(count))
        case Range(step=Number(int(step))):
            return Counter(value.start, value.stop, step)
        case Range():
            return Inline(prelude.stepping, (value.start, value.stop, value.step))
    if isinstance(value, Table) or type_of(value) in _ORDERED:
        return Inline(prelude.items, (value,))
    raise Untranslatable(f"a loop over {described(value)}")


def _may_unroll(b: Builder, turns: range) -> bool:
    """Unless it and the unrolled loops round it would have too many turns together."""
    around = (each for frame in b.frames for each in frame.stack if isinstance(each, Unrolled))
    return len(turns) * math.prod(each.places.stop for each in around) <= b.most_unrolled


def item(b: Builder, value: Any, index: Any) -> Any:
    if isinstance(value, Table):
        return _entry(b, value, index if isinstance(index, tuple) else (index,))
    if isinstance(value, tuple):
        return _of_tuple(b, value, index)
    value, index = _last_axis(b, value, index)
    if not isinstance(index, Slice):
        return _load(b, value.items, _place(b, value, index))
    view = _view(b, value, index)
    if value.type is np.ndarray:
        return view
    return Inline(prelude.list_ if value.type is list else prelude.tuple_, (view,))


def store_item(b: Builder, target: Any, index: Any, value: Any) -> Inline | None:
    if isinstance(target, Table):
        raise Untranslatable("a change to the table")
    target, index = _last_axis(b, target, index)
    if target.type is tuple:
        raise Untranslatable("a change to a tuple")
    if isinstance(index, Slice):
        part = _view(b, target, index)
    elif isinstance(target.items, Rows):
        part = _load(b, target.items, _place(b, target, index))
    else:
        _store(b, target, target.items, _place(b, target, index), value)
        return None
    if isinstance(value, Number) and target.type is np.ndarray:
        return Inline(prelude.fill, (flat(b, part), value))
    if isinstance(part.items, Rows):
        raise Untranslatable(f"{described(value)} as the value of several rows")
    if type_of(value) not in (*_ORDERED, Range):
        raise Untranslatable(f"{described(value)} as the value of a slice")
    return Inline(prelude.assign, (part, value))


def unpacked(b: Builder, value: Any, count: int) -> list[Any]:
    if type_of(value) not in _ORDERED:
        raise Untranslatable(f"unpacking {described(value)}")
    b.require(numbers.number(length(b, value)), "==", count)
    return [item(b, value, Number(at)) for at in range(count)]


def append(b: Builder, target: Sequence, value: Any, /) -> Any:
    if target.items is None:
        target.items = _column_for(b, value, [])
    place, target.length = target.length, b.compute("+", target.length, 1)
    for region in _regions(target.items):
        b.compute("reserve", target.length, region=_writable(region))
    _store(b, target, target.items, place, value)
    return NONE


def extend(b: Builder, target: Sequence, values: Any, /) -> Inline:
    is_sequence = type_of(values) in _ORDERED
    return Inline(
        prelude.extend_by_sequence if is_sequence else prelude.extend_by_others, (target, values)
    )


def pop(b: Builder, target: Sequence, index: Any = None, /) -> Any:
    if index is not None:
        return Inline(prelude.pop_at, (target, index))
    for region in _regions(target.items):
        _writable(region)
    last = item(b, target, Number(-1))
    target.length = b.compute("-", target.length, 1)
    return last


def new_array(b: Builder, shape: list[Number], cells: Cells) -> tuple[Sequence, Sequence]:
    """An array whose cells are yet to be set, and those cells in one row."""
    column: Any = cells
    size = Number(1)
    for axis in shape:
        b.require(0, "<=", axis)
        size = b.compute("*", size, axis)
    for width in reversed(shape[1:]):
        column = Rows(column, width)
    b.compute("reserve", size, region=cells.region)
    b.constants.has_numpy = True
    start = Number(0)
    return Sequence(column, start, shape[0], np.ndarray), Sequence(cells, start, size, np.ndarray)


def shape_of(array: Sequence) -> tuple[Number, ...]:
    shape, column = [array.length], array.items
    while isinstance(column, Rows):
        shape.append(column.width)
        column = column.items
    return tuple(shape)


def flat(b: Builder, array: Any, /) -> Sequence:
    """The cells of an array, which always lie in one stretch."""
    if type_of(array) is not np.ndarray:
        raise Untranslatable(f"{described(array)} in place of an array")
    while isinstance(rows := array.items, Rows):
        start = b.compute("+", rows.start, b.compute("*", array.start, rows.width))
        array = Sequence(rows.items, start, b.compute("*", array.length, rows.width), np.ndarray)
    return array


def copy_of_array(b: Builder, array: Sequence, /) -> Inline:
    source = flat(b, array)
    fresh = Cells(b.new_region(source.items.region), source.items.kind)
    return Inline(prelude.assigned, (*new_array(b, [*shape_of(array)], fresh), source))


def reshaped(b: Builder, array: Sequence, /, *shape: Any) -> Sequence:
    axes = shape[0] if len(shape) == 1 and isinstance(shape[0], tuple) else shape
    if not axes or isinstance(array.items, Rows):  # that may be a copy
        raise Untranslatable("`.reshape` of an array with several axes, or to none")
    if any(numbers.number(axis).kind is TRUTH for axis in axes):
        raise Raises
    height, *widths = (numbers.integer(b, axis) for axis in axes)
    if Number(-1) in (height, *widths):
        raise Untranslatable("`.reshape` with -1")
    column, start, size = array.items, array.start, height
    for width in reversed(widths):
        b.require(0, "<", width)
        column, start, size = Rows(column, width, start), Number(0), b.compute("*", size, width)
    b.require(size, "==", array.length)
    return Sequence(column, start, height, np.ndarray)


def _entry(b: Builder, table: Table, indices: tuple[Any, ...]) -> Entry | Table:
    if len(indices) > len(table.shape):
        raise Untranslatable("too many indices for the table")
    place = table.first
    for index, axis in zip(indices, table.shape, strict=False):
        inside = b.compute("axis", numbers.number(index), axis)
        place = b.compute("+", b.compute("*", place, axis), inside)
    rest = table.shape[len(indices) :]
    return Table(rest, place) if rest else Entry(place)


def _of_tuple(b: Builder, parts: tuple[Any, ...], index: Any) -> Any:
    if isinstance(index, Slice):
        given = index.start, index.stop
        ends: list[Any] = [
            None if end == NONE else numbers.integer(b, end).operand for end in given
        ]
        if all(isinstance(end, int | None) for end in ends):
            return parts[slice(*ends)]
        return Inline(prelude.tuple_slice, (parts, index))
    at = numbers.integer(b, index)
    if isinstance(at.operand, int) and -len(parts) <= at.operand < len(parts):
        return parts[at.operand]
    if not parts:
        raise Raises
    at, chosen = b.compute("index", at, len(parts)), parts[0]
    for place, part in enumerate(parts[1:], 1):
        chosen = numbers.select(b, b.compute("==", at, place), part, chosen)
    return chosen


def _last_axis(b: Builder, value: Any, index: Any) -> tuple[Sequence, Any]:
    """For `array[i, j]`, the row `array[i]` and `j`."""
    if type_of(value) not in _ORDERED or isinstance(value, tuple):
        raise Untranslatable(f"an item of {described(value)}")
    if not (value.type is np.ndarray and isinstance(index, tuple) and index):
        return value, index
    if len(index) > len(shape_of(value)):
        raise Raises
    while len(index) > 1 and _is_whole(index[-1]):
        index = index[:-1]
    for part in index[:-1]:
        value = _load(b, value.items, _place(b, value, part))
    return value, index[-1]


def _is_whole(index: Any) -> bool:
    return isinstance(index, Slice) and index.start == index.stop == NONE


def _place(b: Builder, sequence: Sequence, index: Any) -> Number:
    if sequence.type is np.ndarray and numbers.number(index).kind is TRUTH:
        raise Untranslatable("a truth value as the index of an array")
    inside = b.compute("index", numbers.integer(b, index), sequence.length)
    return b.compute("+", sequence.start, inside)


def _view(b: Builder, sequence: Sequence, part: Slice) -> Sequence:
    def clamped(end: Any, default: Number) -> Number:
        if end == NONE:
            return default
        at = numbers.integer(b, end)
        at = numbers.select(b, b.compute("<", at, 0), b.compute("+", at, sequence.length), at)
        return numbers.least(b, numbers.greatest(b, at, Number(0)), sequence.length)

    start, stop = clamped(part.start, Number(0)), clamped(part.stop, sequence.length)
    count = numbers.greatest(b, b.compute("-", stop, start), Number(0))
    return Sequence(sequence.items, b.compute("+", sequence.start, start), count, sequence.type)


def _load(b: Builder, column: Any, place: Number) -> Any:
    match column:
        case Cells():
            return b.compute("load", place, kind=column.kind, region=column.region)
        case Rows():
            start = b.compute("+", column.start, b.compute("*", place, column.width))
            return Sequence(column.items, start, column.width, np.ndarray)
        case Ragged():
            start, count = _load(b, column.starts, place), _load(b, column.lengths, place)
            return Sequence(column.items, start, count, column.type)
        case tuple():
            return tuple(_load(b, each, place) for each in column)
    raise Raises  # the list is empty


def _store(b: Builder, target: Sequence, column: Any, place: Number, value: Any) -> None:
    """An array converts what it is given, and a list keeps it as it is."""
    if column is None:
        raise Raises  # the list is empty
    if isinstance(column, tuple) and isinstance(value, tuple) and len(column) == len(value):
        for each, part in zip(column, value, strict=True):
            _store(b, target, each, place, part)
        return
    if not (isinstance(column, Cells) and isinstance(value, Number)):
        raise Untranslatable(f"{described(value)} as an item of this {target.type.__name__}")
    if target.type is not np.ndarray and value.kind != column.kind:
        raise Untranslatable(f"a list that holds both {column.kind.name} and {value.kind.name}")
    if target.type is np.ndarray and not column.region.is_memory:
        b.need(value)
        numbers.require_within(b, value, column.kind)
        value = b.compute("!=", value, 0) if column.kind is TRUTH else value
    b.compute("store", place, value, region=_writable(column.region))


def _column_for(b: Builder, value: Any, taken: list[Region]) -> Any:
    if isinstance(value, tuple):
        return tuple(_column_for(b, part, taken) for part in value)
    if not isinstance(value, Number):
        raise Untranslatable(f"{described(value)} as an item of a list")
    taken.append(b.new_region(*taken))
    return Cells(taken[-1], value.kind)


def _regions(column: Any) -> list[Region]:
    if isinstance(column, tuple):
        return [region for each in column for region in _regions(each)]
    if isinstance(column, Ragged):
        return [column.starts.region]
    return [] if column is None else [column.region]


def _writable(region: Region) -> Region:
    if region.constants is not None:
        raise Untranslatable("a change to something that outlives the call")
    return region
