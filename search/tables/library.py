"""The functions of Python and NumPy that a program can call."""

import inspect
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
    Inline,
    Known,
    Number,
    Range,
    Sequence,
    described,
)

PLAY = Known(object())  # stands for `State.play`
_ONE = Number(1)

# These are translated in place of the originals.
STAND_INS: dict[Known, Callable[..., Any]] = {
    Known(all): prelude.all_,
    Known(any): prelude.any_,
    Known(sum): prelude.sum_,
    Known(list): prelude.list_,
    Known(tuple): prelude.tuple_,
    Known(enumerate): prelude.enumerate_,
    Known(zip): prelude.zip_,
    Known(divmod): prelude.divmod_,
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


def _array(b: Builder, things: Any, /, dtype: Any = None) -> Inline:
    if sequences.type_of(things) not in (list, tuple):
        raise Untranslatable(f"`np.array` of {described(things)}")
    array = _zeros(b, sequences.length(b, things), dtype).arguments[0]
    return Inline(prelude.assigned, (array, things))


def _cast(to: type, b: Builder, value: Any, /) -> Number:
    kind, number = b.constants.kind(to) or INTEGER, _int(b, value)
    numbers.require_within(b, number, kind)
    return Number(number.operand, kind)


def _of_array(method: str, b: Builder, array: Any, /) -> Inline:
    """`np.sum(array)` is `array.sum()`, and so on."""
    if sequences.type_of(array) is not np.ndarray:
        raise Untranslatable(f"`np.{method}` of {described(array)}")
    return Inline(operators.attribute(b, array, method).function.value, (array,))


# These write their operations themselves.
PRIMITIVES: dict[Known, Callable[..., Any]] = {
    Known(range): _range,
    Known(reversed): _reversed,
    Known(len): sequences.length,
    Known(iter): sequences.iterator,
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
    Known(np.array): _array,
    **{Known(to): partial(_cast, to) for to in (np.int64, np.int32, np.int16, np.int8, np.uint8)},
    **{Known(getattr(np, name)): partial(_of_array, name) for name in ("sum", "min", "max")},
    Known(sequences.copy_of_array): sequences.copy_of_array,
    Known(sequences.reshaped): sequences.reshaped,
    Known(sequences.append): sequences.append,
    Known(sequences.pop): sequences.pop,
    Known(prelude.frozen): _frozen,
    Known(blame.only): lambda b, level: b.compute("only", level, kind=BLAME),
    Known(blame.above): lambda b, level: b.compute("above", level, kind=BLAME),
    Known(blame.deepest): lambda b, levels: b.compute("deepest", levels),
    PLAY: lambda b, case, level: b.compute("play", case, level),
}
