"""All the code and data that a user's function can come to."""

import dis
import sys
from collections.abc import Iterable
from functools import cached_property
from itertools import pairwise
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from stonefield.models.tables.functions import enclosed_by, globals_of, names_in, uncompiled
from stonefield.verify.runtime.digest import digest, parts_of
from stonefield.verify.runtime.shipping import is_installed

_DATA = (int, float, tuple, frozenset, np.ndarray, np.generic)
_DEPTH = 100  # an object within an object takes three
_INSPECTING = {"type", "id", "hasattr", "getattr", "is_", "is_not"}


class Reach:
    """All the user's code that a function can reach, and the values that this code names.

    Each function, class and module has a digest of its own, and counts elsewhere by its number. So
    neither a long chain of helpers nor a cycle hides anything. Installed code counts by its name
    alone, unless it is in the function's own package or in one of `packages`.
    """

    def __init__(self, play: Any, packages: Iterable[str] = ()) -> None:
        play = uncompiled(play)
        self.packages = {"__main__", package_of(play), *packages} - sys.stdlib_module_names
        self.numbers: dict[int, int] = {}  # by id
        self.reached: list[Any] = []
        self.codes: set[CodeType] = set()
        self.names: set[str] = set()  # in all the code so far. Only these count in a module
        self.digest = self.explore(play)

    def explore(self, play: Any) -> str:
        values, done = [play], 0
        digests: list[str] = []
        while values:
            digests += [digest(each, self.parts, _DEPTH) for each in values]
            fresh, done = self.reached[done:], len(self.reached)
            values = [self.contents(each) for each in fresh]
            if fresh:
                values += [self.members(m) for m in self.reached if isinstance(m, ModuleType)]
        return digest(digests)

    @property
    def only_computes(self) -> bool:
        """Whether the code cannot tell a number from another object that has the same operators.

        It could with `is`, with `type`, or by catching an error.
        """
        return not (self.names & _INSPECTING or any(map(_inspects, self.codes)))

    def parts(self, value: Any) -> list[Any]:
        if isinstance(value, CodeType):
            self.codes.add(value)
            counts = value.co_argcount, value.co_posonlyargcount, value.co_kwonlyargcount
            names = value.co_names, value.co_varnames, value.co_freevars
            return [value.co_code, value.co_exceptiontable, counts, names, *value.co_consts]
        if isinstance(value, FunctionType | type | ModuleType):
            if id(value) not in self.numbers:
                self.numbers[id(value)] = len(self.reached)
                self.reached.append(value)
            return [self.numbers[id(value)]]
        if isinstance(value, property):
            return [value.fget]
        if isinstance(value, cached_property):
            return [value.func]
        if callable(value) and "__wrapped__" in dir(value):  # such as `functools.cache` makes
            return [value.__wrapped__, *parts_of(value)]
        return [value.__func__] if isinstance(value, classmethod) else parts_of(value)

    def contents(self, value: Any) -> list[Any]:
        if isinstance(value, ModuleType):
            return [value.__name__]
        if not self.is_users(value):
            wrapped = enclosed_by(value).values() if isinstance(value, FunctionType) else ()
            return [value.__qualname__, *(each for each in wrapped if callable(each))]
        if isinstance(value, type):
            members = sorted(vars(value).items())
            own = (each for each in members if callable(each[1]) or not each[0].startswith("__"))
            return [value.__name__, value.__bases__, *own]
        self.names |= names_in(value.__code__)
        named = sorted(globals_of(value).items()), sorted(enclosed_by(value).items())
        return [value.__code__, value.__defaults__, value.__kwdefaults__, vars(value), *named]

    def members(self, module: ModuleType) -> list[Any]:
        """Of a library, only the numbers: the rest is such things as `sys.argv`."""
        named = [(name, vars(module)[name]) for name in sorted(self.names & vars(module).keys())]
        return [each for each in named if self.is_users(module) or isinstance(each[1], _DATA)]

    def is_users(self, value: Any) -> bool:
        if isinstance(value, FunctionType):
            home = value.__globals__
        else:
            module = value if isinstance(value, ModuleType) else sys.modules.get(value.__module__)
            home = vars(module) if module else {}
        name = str(home.get("__name__")).partition(".")[0]
        is_library = name in sys.stdlib_module_names or is_installed(str(home.get("__file__")))
        return name in self.packages or not (is_library or name == "stonefield")


def package_of(value: Any) -> str:
    """Of a module, or of the module that defines a function or a class."""
    name = value.__name__ if isinstance(value, ModuleType) else getattr(value, "__module__", None)
    return str(name).partition(".")[0]


def _inspects(code: CodeType) -> bool:
    for before, instruction in pairwise(dis.get_instructions(code)):
        with_none = before.opname == "LOAD_CONST" and before.argval is None
        is_identity = instruction.opname == "IS_OP" and not with_none
        if is_identity or instruction.opname == "PUSH_EXC_INFO":
            return True
    return False
