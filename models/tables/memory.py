"""The `memory` that an uncompiled function gets."""

from typing import Any

import numpy as np

_OTHER_INTEGERS = (bool, np.bool_, np.integer)
_store = np.ndarray.__setitem__


class Memory(np.ndarray):
    """A NumPy array of Python's integers: slices are views, and no number wraps round.

    A truth value or a NumPy integer is stored as an `int`, as it would be in an array of integers.
    """

    @classmethod
    def zeros(cls, length: int) -> "Memory":
        return np.zeros(length, object).view(cls)

    def __setitem__(self, index: Any, value: Any) -> None:
        _store(self, index, value if type(value) is int else _as_integers(value))

    def fill(self, value: Any) -> None:
        self[...] = value

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        """So that a sum is a number, and a comparison an ordinary array."""
        if return_scalar:
            return array[()]
        return array.view(Memory if array.dtype == object else np.ndarray)


def _as_integers(value: Any) -> Any:
    kind = type(value)  # `isinstance` would ask the value, and a checker's unknown number refuses
    if issubclass(kind, _OTHER_INTEGERS):
        return int(value)
    if issubclass(kind, list | tuple) or (issubclass(kind, np.ndarray) and value.ndim):
        return [_as_integers(item) for item in value]
    return value
