"""All that Stonefield uses of joblib, Numba and threading beyond their public interfaces.

pyproject.toml bounds those libraries from above. Go through this file before raising a bound.
"""

import atexit
import os
import pickle
import threading
from functools import cache
from typing import Any

NO_REFERENCE_COUNTS = {"_nrt": False}  # an option of `numba.njit`
BACKGROUND = "stonefield-background"  # the name of a thread that the end does not wait for


class KernelCache:
    """Takes the place of a kernel's own cache. Subclasses keep the bytes.

    Numba's trusts what it reads: a damaged file raises an error on every run, or is run as code.
    """

    cache_path = None

    def __init__(self, dispatcher: Any) -> None:
        self._py_func = dispatcher.py_func
        dispatcher._cache = self

    def read(self, key: str) -> bytes | None:
        raise NotImplementedError

    def write(self, key: str, data: bytes) -> None:
        raise NotImplementedError

    def load_overload(self, signature: Any, context: Any) -> Any:
        from numba.core.compiler import CompileResult

        context.refresh()
        data = self.read(self._key(signature, context.codegen()))
        return data and CompileResult._rebuild(context, *pickle.loads(data))

    def save_overload(self, signature: Any, compiled: Any) -> None:
        from numba.core.serialize import dumps

        if not compiled.library.has_dynamic_globals:  # addresses in this process
            self.write(self._key(signature, compiled.codegen), dumps(compiled._reduce()))

    def _key(self, signature: Any, codegen: Any) -> str:
        """The function, its arguments' types, its closure and the CPU."""
        from numba.core.caching import Cache

        function, key = self._py_func, Cache._index_key(self, signature, codegen)
        return f"{function.__module__} {function.__qualname__} {key}"


@cache
def linking_only() -> dict[str, Any]:
    """Options of `numba.njit` for a function that only compiled code calls.

    Numba would optimize it and make machine code for it, and again inside each caller. With these
    options that happens once, in the kernel.
    """
    from numba.core.codegen import JITCodeLibrary
    from numba.core.compiler import Compiler

    class Unused:
        """Stands in for the JIT engine, which never sees this code."""

        def set_env(self, name: str, environment: Any) -> None:
            pass

    class Library(JITCodeLibrary):
        @property
        def codegen(self) -> Any:
            return Unused() if self._finalized else self._codegen

        def _optimize_final_module(self) -> None:
            pass

        def _finalize_final_module(self) -> None:
            self._finalized = True

        def get_pointer_to_function(self, name: str) -> int:
            self._ensure_finalized()
            return 0

    class Pipeline(Compiler):
        def compile_extra(self, function: Any) -> Any:
            self.state.library = Library(self.state.targetctx.codegen(), function.__name__)
            return super().compile_extra(function)

    return {"pipeline_class": Pipeline}


def workers_and_pipe(executor: Any) -> tuple[dict[int, Any], Any]:
    """A loky executor's processes, and its own writing end of the pipe for their results."""
    return executor._processes, executor._result_queue._writer


def run_exit_handlers() -> None:
    """What the interpreter does before its teardown. joblib ends its workers there."""
    if all(thread.name != BACKGROUND for thread in threading.enumerate()):  # else these may wait
        threading._shutdown()  # type: ignore[attr-defined]
        atexit._run_exitfuncs()


@cache
def hush_loky() -> None:
    """When work is cancelled, loky's manager may end by looking up a task that it dropped."""
    report = threading.excepthook

    def report_others(failure: threading.ExceptHookArgs) -> None:
        in_manager = failure.thread and failure.thread.name == "ExecutorManagerThread"
        if not (in_manager and failure.exc_type is KeyError):
            report(failure)

    threading.excepthook = report_others
    if os.name == "posix":
        _start_trackers()


def _start_trackers() -> None:
    """Start the two helpers that clear up after loky, with nowhere to print.

    They outlive us by a moment, and would report every stop or kill as a leak.
    """
    from multiprocessing import resource_tracker

    from joblib.externals.loky.backend import resource_tracker as loky_tracker

    stderr = os.dup(2)
    try:
        with open(os.devnull, "wb") as nowhere:
            os.dup2(nowhere.fileno(), 2)
            loky_tracker.ensure_running()
            resource_tracker.ensure_running()
    finally:
        os.dup2(stderr, 2)
        os.close(stderr)
