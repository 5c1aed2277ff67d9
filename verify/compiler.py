"""Compiling kernels with Numba, and caching them safely.

Numba's own cache fails when no folder is writable, and misses changes in other files. Here the
cache lies in a writable folder named after the sources that went into the kernel.

Kernels allocate nothing, so they run without Numba's reference counting. They check no bounds:
`models` validates first, and the tests also run with NUMBA_BOUNDSCHECK=1.
"""

import hashlib
import logging
import os
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import event
from platformdirs import user_cache_path

from .internals import NO_REFERENCE_COUNTS

Value = TypeVar("Value")
Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS = {**NO_REFERENCE_COUNTS, "error_model": "numpy", "no_cfunc_wrapper": True}
_INNER_OPTIONS = {**_OPTIONS, "no_cpython_wrapper": True}


def opaque(value: Value) -> Value:
    """A constant to pass between compiled functions. For each plain one, Numba would compile the
    callee again."""
    return cast(Value, np.array(value)[()])


ZERO, YES, NO = opaque(0), opaque(True), opaque(False)


def part(function: Function) -> Function:
    """Compile a function that only kernels call."""
    return cast(Function, numba.njit(forceinline=False, **_INNER_OPTIONS)(function))


def inline(function: Function) -> Function:
    """A `part` that is so short, or so hot, that a call would cost too much."""
    return cast(Function, numba.njit(forceinline=True, **_INNER_OPTIONS)(function))


def kernel(function: Function) -> Function:
    """Compile and cache a function that Python calls. It releases the GIL.

    Call it with one signature only: then processes that compile at once write the same files.
    """
    folder = _cache_folder(function.__module__)
    before, numba.config.CACHE_DIR = numba.config.CACHE_DIR, folder
    try:
        return cast(Function, numba.njit(cache=bool(folder), nogil=True, **_OPTIONS)(function))
    finally:
        numba.config.CACHE_DIR = before


@cache
def _cache_folder(module: str) -> str:
    """A writable folder for this version of the module's kernels, or "" if there is none."""
    digest = hashlib.sha256(str(numba.config.BOUNDSCHECK).encode())
    for name in sorted(_compiled_sources(module) | {__name__}):
        digest.update(Path(str(sys.modules[name].__file__)).read_bytes())
    for base in _cache_homes():
        folder = Path(base, "kernels", digest.hexdigest()[:16])
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=folder).close()
            return os.fspath(folder)
    return ""


def _cache_homes() -> Iterator[Path]:
    """A cache holds code, so one among the temporary files must be this user's alone."""
    if numba.config.CACHE_DIR:
        yield Path(numba.config.CACHE_DIR)
    yield user_cache_path("stonefield")
    with suppress(OSError, AttributeError):  # Windows has no user ids
        home = Path(tempfile.gettempdir(), f"stonefield-{os.getuid()}")
        home.mkdir(0o700, exist_ok=True)
        seen = home.lstat()
        if seen.st_uid == os.getuid() and not seen.st_mode & 0o077:
            yield home


def _compiled_sources(module: str) -> set[str]:
    """The module, and every module whose compiled functions it imports."""
    values = vars(sys.modules[module]).values()
    imported = {v.__module__ for v in values if isinstance(v, numba.core.dispatcher.Dispatcher)}
    return {module}.union(*map(_compiled_sources, imported - {module}))


class _Notice(event.Listener):
    """Says once that the wait is for the compiler."""

    said = False

    def on_start(self, started: Any) -> None:
        module = started.data["dispatcher"].py_func.__module__
        if module.startswith("stonefield.") and not self.said:
            self.said = True
            once = "Later runs reuse them." if _cache_folder(module) else "No cache is writable."
            logging.getLogger("stonefield").info("Compiling kernels for this machine. %s", once)

    def on_end(self, ended: Any) -> None:
        pass


event.register("numba:compile", _Notice())
