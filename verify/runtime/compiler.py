"""Compiling kernels with Numba, and caching them safely.

Numba's own cache fails when no folder is writable, misses changes in other files, and checks
nothing that it reads. Here the cache lies in a writable folder named after all the kernels'
sources, and a file whose checksum is wrong is compiled again.

Kernels allocate nothing, so they run without Numba's reference counting. They check no bounds:
`models` validates first, and the tests also run with NUMBA_BOUNDSCHECK=1.
"""

import hashlib
import logging
import os
import re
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

from stonefield.models import InputError
from stonefield.models.io.files import write_atomically
from stonefield.verify.runtime.internals import NO_REFERENCE_COUNTS, KernelCache, linking_only

Value = TypeVar("Value")
Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS = {**NO_REFERENCE_COUNTS, "error_model": "numpy", "no_cfunc_wrapper": True}
_INNER_OPTIONS = {**_OPTIONS, "no_cpython_wrapper": True, **linking_only()}
_PACKAGE = Path(__file__).parents[2]
_COMPILES = re.compile(rb"\n *(?:from|import) .*\b(?:compiler|numba|llvmlite)\b")

logger = logging.getLogger("stonefield")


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
    """Compile and cache a function that Python calls. It releases the GIL."""
    compiled = numba.njit(nogil=True, **_OPTIONS)(function)
    if not numba.config.DISABLE_JIT and (folder := _cache_folder()):
        _CheckedCache(compiled, folder)
    return cast(Function, compiled)


class _CheckedCache(KernelCache):
    """A file for each key, which starts with the checksum of the key and the code."""

    def __init__(self, dispatcher: Any, folder: Path) -> None:
        super().__init__(dispatcher)
        self.folder, self.name = folder, dispatcher.__name__

    def path(self, key: str) -> Path:
        return self.folder / f"{self.name}-{_digest(key.encode()).hex()[:16]}.nbc"

    def read(self, key: str) -> bytes | None:
        with suppress(OSError):
            stored = self.path(key).read_bytes()
            if stored[:32] == _digest(key.encode(), stored[32:]):
                return stored[32:]
        return None

    def write(self, key: str, data: bytes) -> None:
        try:
            write_atomically(self.path(key), _digest(key.encode(), data) + data)
        except InputError as error:
            logger.warning("The next run will compile again: %s", error)


def _digest(*parts: bytes) -> bytes:
    return hashlib.sha256(b"\0".join(parts)).digest()


def _sources() -> Iterator[Path]:
    """The files that compile something, and those whose constants a kernel may have built in."""
    yield from sorted(_PACKAGE.glob("models/field/*.py"))
    for path in sorted([*_PACKAGE.glob("verify/**/*.py"), *_PACKAGE.glob("search/**/*.py")]):
        if path.parent.name == "kernels" or _COMPILES.search(path.read_bytes()):
            yield path


@cache
def _cache_folder() -> Path | None:
    """A writable folder for this version of the kernels, if there is one."""
    settings = (sys.version, numba.__version__, np.__version__, numba.config.BOUNDSCHECK)
    digest = _digest(repr(settings).encode(), *map(Path.read_bytes, _sources()))
    for base in _cache_homes():
        folder = Path(base, "kernels", digest.hex()[:16])
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=folder).close()
            return folder
    return None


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


class _Notice(event.Listener):
    """Says once that the wait is for the compiler."""

    said = False

    def on_start(self, started: Any) -> None:
        module = started.data["dispatcher"].py_func.__module__
        if module.startswith("stonefield.") and not self.said:
            self.said = True
            once = "Later runs reuse them." if _cache_folder() else "No cache is writable."
            logger.info("Compiling kernels for this machine. %s", once)

    def on_end(self, ended: Any) -> None:
        pass


event.register("numba:compile", _Notice())
