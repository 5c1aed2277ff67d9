"""What a table problem is made of, by which a run knows it again."""

import sys
from functools import cached_property
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from stonefield.models.tables import TableProblem
from stonefield.models.tables.functions import enclosed_by, globals_of, names_in, uncompiled
from stonefield.search.runs.digest import digest, parts_of
from stonefield.verify.runtime.shipping import is_installed

PARTS = {  # in words
    "python": "version of Python",
    "sizes": "list of sizes",
    "cases": "list of cases",
    "fixed": "set of fixed entries",
    "memory": "memory",
    "function": "function, or a value that it names,",
}

_DATA = (int, float, tuple, frozenset, np.ndarray, np.generic)


def identity(problem: TableProblem) -> dict[str, str]:
    """A digest of each part. Another version of Python has other bytecode, so that comes first."""
    return {
        "python": "{}.{}".format(*sys.version_info),
        "sizes": digest((problem.sizes.shape, problem.sizes.astype("<i8").tobytes())),
        "cases": digest(repr(problem.cases).encode()),
        "fixed": digest(problem.fixed),
        "memory": str(problem.memory),
        "function": _Reach(uncompiled(problem.play)).digest(),
    }


class _Reach:
    """All the user's code that a function can reach, and the values that this code names.

    Each function, class and module has a digest of its own, and counts elsewhere by its number. So
    neither a long chain of helpers nor a cycle hides anything.
    """

    def __init__(self, play: Any) -> None:
        self.play, self.package = play, _package(play)
        self.numbers: dict[int, int] = {}  # by id
        self.reached: list[Any] = []
        self.names: set[str] = set()  # in all the code so far. Only these count in a module

    def digest(self) -> str:
        digests, done = [digest(self.play, self.parts)], 0
        while done < len(self.reached):
            fresh, done = self.reached[done:], len(self.reached)
            digests += [digest(self.contents(each), self.parts) for each in fresh]
            modules = [each for each in self.reached if isinstance(each, ModuleType)]
            digests += [digest(self.members(each), self.parts) for each in modules]
        return digest(digests)

    def parts(self, value: Any) -> list[Any]:
        if isinstance(value, CodeType):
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
            return [value.__wrapped__]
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
        return name in (self.package, "__main__") or not (is_library or name == "stonefield")


def _package(play: Any) -> str:
    name = str(getattr(play, "__module__", None)).partition(".")[0]
    return "__main__" if name in sys.stdlib_module_names else name
