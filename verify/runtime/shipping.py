"""Sending a task that holds a user's code to a worker.

A pickle names a module, and the worker imports it. That copy may be older or newer than the
caller's, and lacks the settings that the caller made after importing it. So the user's own modules
travel whole.
"""

import io
import pickle
import pkgutil
import sys
import sysconfig
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from types import FunctionType, ModuleType
from typing import Any

import cloudpickle


@dataclass
class Shipped:
    """A task's work: `here` in this process, or `elsewhere` with the user's modules."""

    here: Callable[[], tuple[int, Any]]
    elsewhere: Callable[[], tuple[int, Any]]
    stays: bool = False  # on this machine a thread serves it, and no worker need be started

    def __call__(self) -> tuple[int, Any]:
        return self.here()

    def __reduce__(self) -> tuple[Any, ...]:
        # A module that holds an open file or a lock cannot travel, and goes by its name.
        with suppress(TypeError, pickle.PicklingError), _by_value(_users_modules()):
            return _Arrived, (cloudpickle.dumps(self.elsewhere),)
        return _Arrived, (cloudpickle.dumps(self.elsewhere),)


def can_travel(value: object) -> bool:
    """Whether it can be sent to a worker. A function that names an open file cannot."""
    try:
        cloudpickle.dumps(value)
    except (TypeError, pickle.PicklingError):
        return False
    return True


@dataclass
class _Arrived:
    work: bytes

    def __call__(self) -> tuple[int, Any]:
        steps, result = pickle.loads(self.work)()
        return steps, _Returned(result)


@dataclass
class _Returned:
    """Unpickles as `result`, with the caller's own classes in place of the worker's copies."""

    result: Any

    def __reduce__(self) -> tuple[Any, ...]:
        _ByName(packed := io.BytesIO()).dump(self.result)
        return pickle.loads, (packed.getvalue(),)


class _ByName(pickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        named = isinstance(value, type | FunctionType)
        if named and value.__module__.partition(".")[0] not in sys.stdlib_module_names:
            return pkgutil.resolve_name, (f"{value.__module__}:{value.__qualname__}",)
        return NotImplemented


@cache
def is_installed(file: str) -> bool:
    return "-packages" in file or file.startswith(sysconfig.get_path("stdlib"))


def _users_modules() -> list[ModuleType]:
    """The loaded modules of Python source that are neither installed nor ours."""
    ours = ("stonefield", "__main__")  # a script always travels whole
    modules = []
    for name, module in list(sys.modules.items()):
        if type(module) is not ModuleType or name != module.__name__:
            continue
        file = str(vars(module).get("__file__"))
        if file.endswith(".py") and not is_installed(file) and name.partition(".")[0] not in ours:
            modules.append(module)
    return modules


@contextmanager
def _by_value(modules: list[ModuleType]) -> Iterator[None]:
    already = cloudpickle.list_registry_pickle_by_value()
    added = [module for module in modules if module.__name__ not in already]
    for module in added:
        cloudpickle.register_pickle_by_value(module)
    try:
        yield
    finally:
        for module in added:
            cloudpickle.unregister_pickle_by_value(module)
