"""A digest of a user's data that is the same for equal data in any process.

A pickle would not serve: it lists a set in another order each time, and refuses a lambda.
"""

import hashlib
import inspect
from collections.abc import Callable, Iterator
from contextlib import suppress
from types import FunctionType, ModuleType
from typing import Any

_ATOMS = (type(None), bool, int, float, complex, str)


def digest(value: object, parts: Callable[[Any], list[Any]] | None = None, depth: int = 16) -> str:
    """Of all that `value` holds. A function counts by its name and the values that it carries,
    unless `parts` takes the place of `parts_of`.

    What lies deeper than `depth` counts by its type alone, which also ends every cycle.
    """
    return hashlib.sha256(_Describer(parts or parts_of).text(value, depth).encode()).hexdigest()


class _Describer:
    def __init__(self, parts: Callable[[Any], list[Any]]) -> None:
        self.parts = parts
        # Each value is held beside its text, so that no later one can take its id.
        self.known: dict[tuple[int, int], tuple[object, str]] = {}

    def text(self, value: object, depth: int) -> str:
        if type(value) in _ATOMS:
            return hex(value) if type(value) is int else ascii(value)
        if isinstance(value, bytes | bytearray):
            return hashlib.sha256(value).hexdigest()
        if not depth:
            return type(value).__name__
        if (key := (id(value), depth)) not in self.known:
            parts = [self.text(part, depth - 1) for part in self.parts(value)]
            if isinstance(value, dict | set | frozenset):
                parts.sort()
            whole = f"{type(value).__name__}({','.join(parts)})"
            self.known[key] = value, hashlib.sha256(whole.encode()).hexdigest()[:32]
        return self.known[key][1]


def parts_of(value: object) -> list[object]:
    if isinstance(value, dict):
        return list(value.items())
    if isinstance(value, list | tuple | set | frozenset):
        return list(value)
    if isinstance(value, type | ModuleType):
        return [value.__name__]
    if isinstance(value, FunctionType):
        carried = inspect.getclosurevars(value).nonlocals
        return [value.__qualname__, value.__defaults__, value.__kwdefaults__, carried]
    with suppress(Exception):  # of an open file or a lock, only the type is known
        reduced = value.__reduce_ex__(4)
        if isinstance(reduced, str):
            return [reduced]
        return [list(part) if isinstance(part, Iterator) else part for part in reduced[1:]]
    return []
