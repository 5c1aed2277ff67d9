"""Compiling kernels with Numba.

Kernels allocate nothing, so they run without Numba's reference counting. They check no bounds:
`models` validates first, and the tests also run with NUMBA_BOUNDSCHECK=1.
"""

import logging
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import event

from stonefield.models import InputError
from stonefield.verify.runtime.cache import keep_compiled
from stonefield.verify.runtime.internals import NO_REFERENCE_COUNTS

Value = TypeVar("Value")
Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS = {**NO_REFERENCE_COUNTS, "error_model": "numpy", "no_cfunc_wrapper": True}
_INNER_OPTIONS = {**_OPTIONS, "no_cpython_wrapper": True}

logger = logging.getLogger("stonefield")

if numba.config.DISABLE_JIT:
    raise InputError("NUMBA_DISABLE_JIT is set, but the kernels run only when compiled: unset it")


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
    keep_compiled(compiled)
    return cast(Function, compiled)


class _Notice(event.Listener):
    """Says once that the wait is for the compiler."""

    said = False

    def on_start(self, started: Any) -> None:
        module = started.data["dispatcher"].py_func.__module__
        if module.startswith("stonefield.") and not self.said:
            self.said = True
            logger.info("Compiling kernels for this machine. Later runs reuse them.")

    def on_end(self, ended: Any) -> None:
        pass


event.register("numba:compile", _Notice())
