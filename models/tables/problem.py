"""An unknown table, some cases, and a function that plays one case with the table."""

import inspect
import operator
import reprlib
from collections.abc import Callable, Iterable, Mapping, Sized
from contextlib import suppress
from itertools import chain, islice
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from stonefield.models.errors import InputError
from stonefield.models.limits import within

Case = int | tuple[int, ...]

LOST = 1 << 62  # the cost of a lost case. Every other cost lies strictly between -LOST and LOST
UNSET = -1  # in a table, an entry that has no value

MAX_ENTRIES = 1_000_000
MAX_SIZE = 1_000_000_000
MAX_CASES = 2_000_000
MAX_MEMORY = 10_000_000


class TableProblem:
    """Is there a table with which `play(table, case, memory)` wins every case?

    The table has the shape of `sizes`, and an entry's values are 0 to its size less 1. `fixed`
    maps indices to given values. `memory` is that many integers, zero at the start of each call.
    `play` returns True or False. For `best_solution` it returns a cost or `LOST`.
    """

    def __init__(
        self,
        play: Callable[[Any, Any, Any], Any],
        sizes: ArrayLike,
        cases: Iterable[Any],
        fixed: Mapping[Any, int] | None = None,
        memory: int = 0,
    ) -> None:
        self.play = _checked_function(play)
        self.sizes = _checked_sizes(sizes)
        self.cases = _checked_cases(cases)
        self.fixed = _checked_fixed({} if fixed is None else fixed, self.sizes)
        self.memory = within("memory", memory, 0, MAX_MEMORY)

    def __repr__(self) -> str:
        name = getattr(self.play, "__name__", type(self.play).__name__)
        shape, cases = " x ".join(map(str, self.sizes.shape)), len(self.cases)
        return f"{name} <table {shape}, {cases:,} {'case' if cases == 1 else 'cases'}>"

    def given(self) -> NDArray[np.int64]:
        """The entries in a row: the value of each that has no choice, and otherwise `UNSET`."""
        values = np.where(self.sizes == 1, 0, UNSET)
        for index, value in self.fixed.items():
            values[index] = value
        return values.ravel()


def _checked_function(play: Any) -> Callable[[Any, Any, Any], Any]:
    try:
        with suppress(ValueError):  # it has no signature to look at
            inspect.signature(play, follow_wrapped=False).bind("table", "case", "memory")
    except TypeError:
        message = "play must be a function of (table, case, memory), not {play}"
        raise InputError(message, play=getattr(play, "__name__", reprlib.repr(play))) from None
    return play


def _checked_sizes(sizes: Any) -> NDArray[np.int64]:
    _check_length(sizes, MAX_ENTRIES, "entries")
    try:
        array = np.asarray(sizes)
    except ValueError:
        raise InputError("the rows of sizes differ in length: fill them up with 1") from None
    _check_length(array.flat, MAX_ENTRIES, "entries")
    if array.ndim == 0 or (array.size and array.dtype.kind not in "iu"):
        raise InputError(
            "sizes must be an array with a whole number for each entry, such as "
            "np.full((4, 3), 2), not {sizes}",
            sizes=reprlib.repr(sizes),
        )
    for index in np.argwhere((array < 1) | (array > MAX_SIZE))[:1].tolist():
        within(f"sizes{index}", array[tuple(index)].item(), 1, MAX_SIZE)
    checked = array.astype(np.int64, order="C")
    checked.flags.writeable = False
    return checked


def _checked_cases(cases: Any) -> tuple[Case, ...]:
    if not isinstance(cases, Iterable):
        message = "cases must be a list or a range of cases, not {cases}"
        raise InputError(message, cases=reprlib.repr(cases))
    _check_length(cases, MAX_CASES, "cases")
    listed = tuple(islice(cases, MAX_CASES + 1))
    _check_length(listed, MAX_CASES, "cases")
    numbers = chain.from_iterable(listed) if set(map(type, listed)) == {tuple} else listed
    return listed if set(map(type, numbers)) <= {int} else tuple(map(_checked_case, listed))


def _checked_case(case: Any) -> Case:
    """With Python's integers, since NumPy's wrap round."""
    with suppress(TypeError):
        if not isinstance(case, tuple | list | np.ndarray):
            return int(operator.index(case))
        numbers = [int(operator.index(number)) for number in case]
        return getattr(case, "_make", tuple)(numbers)  # a named tuple keeps its names
    message = "a case is an integer or a tuple of integers, not {case}"
    raise InputError(message, case=reprlib.repr(case))


def _checked_fixed(fixed: Any, sizes: NDArray[np.int64]) -> dict[tuple[int, ...], int]:
    if not isinstance(fixed, Mapping):
        message = "fixed must be a dict from indices to values, not {fixed}"
        raise InputError(message, fixed=reprlib.repr(fixed))
    checked: dict[tuple[int, ...], int] = {}
    for key, given in fixed.items():
        parts = key if isinstance(key, tuple) else (key,)
        if len(parts) != sizes.ndim:
            message = "the fixed entry {key!r} does not suit a table of shape {shape}"
            raise InputError(message, key=key, shape=sizes.shape)
        index = tuple(
            within(f"index {axis + 1} of the fixed entry {key!r}", part, 0, sizes.shape[axis] - 1)
            for axis, part in enumerate(parts)
        )
        value = within(f"the fixed entry {key!r}", given, 0, int(sizes[index]) - 1)
        if checked.setdefault(index, value) != value:
            raise InputError("the entry {key!r} is fixed twice, with two values", key=key)
    return checked


def _check_length(items: Any, most: int, name: str) -> None:
    with suppress(OverflowError):  # from a range that is too long for `len`
        if not isinstance(items, Sized) or len(items) <= most:
            return
    raise InputError("a table problem may have at most {most:,} {name}", most=most, name=name)
