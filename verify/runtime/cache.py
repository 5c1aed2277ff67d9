"""Numba's own cache of machine code, kept where it cannot go stale, and checked before it is read.

Numba misses changes in other files, so the folder is named after all the kernels' sources. Two
processes that save different signatures at once can mix them up, so each signature has a folder
of its own. Numba runs whatever it reads, so a folder whose checksum is wrong is emptied first.
"""

import hashlib
import logging
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

import numba
import numpy as np
from llvmlite.binding import get_host_cpu_features, get_host_cpu_name
from numba.core.compiler_lock import global_compiler_lock
from platformdirs import user_cache_path

_PACKAGE = Path(__file__).parents[2]
_COMPILES = re.compile(rb"\n *(?:from|import) .*\b(?:compiler|numba|llvmlite)\b")

logger = logging.getLogger("stonefield")


def keep_compiled(dispatcher: Any) -> None:
    """Have a function of `numba.njit` look in the cache whenever it meets new types."""
    dispatcher.compile = partial(_load_or_compile, dispatcher, dispatcher.compile)


@global_compiler_lock  # Numba's settings are shared by all threads
def _load_or_compile(dispatcher: Any, compile: Callable[[Any], Any], signature: Any) -> Any:
    key = repr((dispatcher.__module__, dispatcher.__qualname__, signature))
    folder = home() / f"{dispatcher.__name__}-{_digest(key.encode())}"
    try:
        _prepare(folder)
        before, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
        try:
            dispatcher.enable_caching()
        finally:
            numba.config.CACHE_DIR = before
        compiled = compile(signature)
        if dispatcher.stats.cache_misses[signature]:
            (folder / "checksum").write_text(_checksum(folder))
        return compiled
    except OSError as error:
        _say_once(f"Kernels cannot be kept in {home()} ({error.strerror}), so each run compiles.")
        return compile(signature)


def _prepare(folder: Path) -> None:
    """Leave only sound files in `folder`. Raise OSError if it cannot be written."""
    folder.mkdir(parents=True, exist_ok=True)
    TemporaryFile(dir=folder).close()  # or Numba would quietly pick another folder
    with suppress(FileNotFoundError):
        if (folder / "checksum").read_bytes() == _checksum(folder).encode():
            return
    for path in folder.glob("*/*.nb[ic]"):
        path.unlink(missing_ok=True)


def _checksum(folder: Path) -> str:
    return _digest(*map(Path.read_bytes, sorted(folder.glob("*/*.nb[ic]"))))


@cache
def home() -> Path:
    """The folder for this version of the kernels, on this kind of processor."""
    config = numba.config
    versions = (sys.version, numba.__version__, np.__version__, _PACKAGE, config.BOUNDSCHECK)
    cpu = (config.CPU_NAME or get_host_cpu_name(), get_host_cpu_features().flatten())
    digest = _digest(repr((versions, cpu)).encode(), *map(Path.read_bytes, sources()))
    return Path(config.CACHE_DIR or user_cache_path("stonefield"), "kernels", digest)


def sources() -> Iterator[Path]:
    """The files that compile something, and those whose constants a kernel may have built in."""
    yield from sorted(_PACKAGE.glob("models/field/*.py"))
    for path in sorted([*_PACKAGE.glob("verify/**/*.py"), *_PACKAGE.glob("search/**/*.py")]):
        if path.parent.name == "tables":  # their machine code is never stored
            continue
        if path.parent.name == "kernels" or _COMPILES.search(path.read_bytes()):
            yield path


def _digest(*parts: bytes) -> str:
    return hashlib.sha256(b"\0".join(parts)).hexdigest()[:16]


@cache
def _say_once(message: str) -> None:
    logger.warning("%s", message)
