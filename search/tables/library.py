"""The functions of Python and NumPy that a program can call."""

import inspect
import itertools
import math
import operator
from collections.abc import Callable
from functools import partial, reduce
from typing import Any

import numpy as np

from stonefield.search.tables import blame, numbers, operators, prelude, sequences
from stonefield.search.tables.builder import Builder
from stonefield.search.tables.program import Untranslatable
from stonefield.search.tables.values import (
    BLAME,
    INTEGER,
    TRUTH,
    Cells,
    Counter,
    Frame,
    Inline,
    Known,
    Number,
    Range,
    Sequence,
    Unrolled,
    described,
)

PLAY = Known(object())  # stands for `State.play`
_ONE = Number(1)
_MOST_REPEATS = 8
_ITERATORS = (Counter, Unrolled, Frame)
_CASTS = (np.int64, np.int32, np.int16, np.int8, np.uint32, np.uint16, np.uint8)
_REDUCTIONS = ("sum", "min", "max", "any", "all")

# These are translated in place of the originals.
STAND_INS: dict[Known, Callable[..., Any]] = {
    Known(all): prelude.all_,
    Known(any): prelude.any_,
    Known(sum): prelude.sum_,
    Known(list): prelude.list_,
    Known(tuple): prelude.tuple_,
    Known(enumerate): prelude.enumerate_,
    Known(zip): prelude.zip_,
    Known(map): prelude.map_,
    Known(sorted): prelude.sorted_,
    Known(divmod): prelude.divmod_,
    Known(pow): prelude.pow_,
    Known(math.gcd): prelude.gcd,
}


def call(b: Builder, function: Known, arguments: list[Any], keywords: dict[str, Any]) -> Any:
    """The result of a function that is in `PRIMITIVES`."""
    primitive = PRIMITIVES[function]
    try:
        inspect.signature(primitive).bind(b, *arguments, **keywords)
    except TypeError:
        raise Untranslatable(f"{described(function)} with these arguments") from None
    return primitive(b, *arguments, **keywords)


def _range(b: Builder, first: Any, stop: Any = None, step: Any = _ONE, /) -> Range:
    given = (Number(0), first) if stop is None else (first, stop)
    start, stop, step = (numbers.integer(b, each) for each in (*given, step))
    b.require(step, "!=", 0)
    return Range(start, stop, step)


def _reversed(b: Builder, value: Any, /) -> Inline:
    if isinstance(value, Range):
        return Inline(prelude.reversed_range, (value.start, value.stop, value.step))
    return Inline(prelude.reversed_, (value,))


def _next(b: Builder, iterator: Any, /, *default: Any) -> Inline:
    if not isinstance(iterator, _ITERATORS) or len(default) > 1:
        raise Untranslatable(f"`next` of {described(iterator)}")
    return Inline(prelude.next_, (iterator, *default))


def _product(b: Builder, /, *iterables: Any, repeat: Any = _ONE) -> Inline:
    times = numbers.integer(b, repeat).operand
    runs_out = any(isinstance(each, _ITERATORS) for each in iterables)
    if not isinstance(times, int) or not 0 < times <= _MOST_REPEATS or (runs_out and times > 1):
        raise Untranslatable("`product` with this `repeat`")
    return Inline(prelude.product_, iterables * times)


def _int(b: Builder, value: Any, /) -> Number:
    b.need(value)
    return Number(numbers.number(value).operand)


def _bool(b: Builder, value: Any, /) -> Number:
    return operators.unary(b, "not", operators.unary(b, "not", value))


def _abs(b: Builder, value: Any, /) -> Number:
    return numbers.greatest(b, value, numbers.unary(b, "-", numbers.number(value)))


def _min(b: Builder, first: Any, /, *others: Any) -> Number | Inline:
    if not others:
        return Inline(prelude.min_, (first,))
    return reduce(partial(numbers.least, b), map(numbers.number, (first, *others)))


def _max(b: Builder, first: Any, /, *others: Any) -> Number | Inline:
    if not others:
        return Inline(prelude.max_, (first,))
    return reduce(partial(numbers.greatest, b), map(numbers.number, (first, *others)))


def _frozen(b: Builder, fresh: Sequence) -> Sequence:
    return Sequence(fresh.items, fresh.start, fresh.length, tuple)


def _full(b: Builder, shape: Any, fill_value: Any, dtype: Any = None) -> Inline:
    named = dtype.value if isinstance(dtype, Known) else None
    kind = b.constants.kind(named) if isinstance(named, type) else None
    if dtype is None and numbers.number(fill_value).kind in (INTEGER, TRUTH):
        kind = fill_value.kind
    axes = shape if isinstance(shape, tuple) else (shape,)
    if kind is None or not axes or any(numbers.number(axis).kind is TRUTH for axis in axes):
        raise Untranslatable("a new array, unless its dtype is an integer type such as np.int64")
    lengths = [numbers.integer(b, axis) for axis in axes]
    array, cells = sequences.new_array(b, lengths, Cells(b.new_region(), kind))
    return Inline(prelude.filled, (array, cells, fill_value))


def _zeros(b: Builder, shape: Any, dtype: Any = None) -> Inline:
    return _full(b, shape, Number(0), dtype or Known(float))


def _ones(b: Builder, shape: Any, dtype: Any = None) -> Inline:
    return _full(b, shape, Number(1), dtype or Known(float))


def _zeros_like(b: Builder, array: Any, /) -> Inline:
    old = sequences.flat(b, array).items
    fresh = Cells(b.new_region(old.region), old.kind)
    made = sequences.new_array(b, [*sequences.shape_of(array)], fresh)
    return Inline(prelude.filled, (*made, Number(0)))


def _array(b: Builder, things: Any, /, dtype: Any = None) -> Inline:
    if sequences.type_of(things) not in (list, tuple):
        raise Untranslatable(f"`np.array` of {described(things)}")
    array, cells, _ = _zeros(b, sequences.length(b, things), dtype).arguments
    return Inline(prelude.assigned, (array, cells, things))


def _count_nonzero(b: Builder, array: Any, /) -> Inline:
    b.constants.has_numpy = True
    return Inline(prelude.count_nonzero, (sequences.flat(b, array),))


def _cast(to: type, b: Builder, value: Any, /) -> Number:
    kind, number = b.constants.kind(to) or INTEGER, _int(b, value)
    numbers.require_within(b, number, kind)
    return Number(number.operand, kind)


def _of_array(method: str, b: Builder, array: Any, /) -> Inline:
    """`np.sum(array)` is `array.sum()`, and so on."""
    bound = operators.attribute(b, sequences.flat(b, array), method)
    return Inline(bound.function.value, bound.arguments)


# These write their operations themselves.
PRIMITIVES: dict[Known, Callable[..., Any]] = {
    Known(range): _range,
    Known(reversed): _reversed,
    Known(len): sequences.length,
    Known(iter): sequences.iterator,
    Known(next): _next,
    Known(itertools.product): _product,
    Known(int): _int,
    Known(operator.index): numbers.integer,
    Known(bool): _bool,
    Known(abs): _abs,
    Known(min): _min,
    Known(max): _max,
    Known(np.zeros): _zeros,
    Known(np.empty): _zeros,
    Known(np.ones): _ones,
    Known(np.full): _full,
    Known(np.zeros_like): _zeros_like,
    Known(np.array): _array,
    Known(np.count_nonzero): _count_nonzero,
    **{Known(to): partial(_cast, to) for to in _CASTS},
    **{Known(getattr(np, name)): partial(_of_array, name) for name in _REDUCTIONS},
    Known(sequences.copy_of_array): sequences.copy_of_array,
    Known(sequences.reshaped): sequences.reshaped,
    Known(sequences.append): sequences.append,
    Known(sequences.extend): sequences.extend,
    Known(sequences.pop): sequences.pop,
    Known(prelude.frozen): _frozen,
    Known(blame.only): lambda b, level: b.compute("only", level, kind=BLAME),
    Known(blame.above): lambda b, level: b.compute("above", level, kind=BLAME),
    Known(blame.deepest): lambda b, levels: b.compute("deepest", levels),
    PLAY: lambda b, case, level: b.compute("play", case, level),
}
