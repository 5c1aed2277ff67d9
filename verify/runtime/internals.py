"""All that Stonefield uses of joblib, Numba, threading and C beyond their public interfaces.

pyproject.toml bounds those libraries from above. Go through this file before raising a bound.
"""

import atexit
import os
import threading
from contextlib import suppress
from functools import cache
from typing import Any

NO_REFERENCE_COUNTS = {"_nrt": False}  # an option of `numba.njit`
BACKGROUND = "stonefield-background"  # the name of a thread that the end does not wait for


def cpu_features(context: Any) -> list[str]:
    """The features, such as `+avx2`, of the CPU that a Numba context compiles for."""
    return context.codegen().magic_tuple()[2].split(",")


def workers_and_pipe(executor: Any) -> tuple[dict[int, Any], Any]:
    """A loky executor's processes, and its own writing end of the pipe for their results."""
    return executor._processes, executor._result_queue._writer


def run_exit_handlers() -> None:
    """What the interpreter does before its teardown. joblib ends its workers there."""
    if all(thread.name != BACKGROUND for thread in threading.enumerate()):  # else these may wait
        threading._shutdown()  # type: ignore[attr-defined]
        atexit._run_exitfuncs()


def turn_native_exits_into(code: int) -> None:
    """OpenBLAS and LLVM call C's `exit(1)` when memory runs out. The command never calls that
    function, so a handler of it can end the process with `code`. Windows has no such handlers."""
    with suppress(ImportError, OSError, TypeError, AttributeError):
        import ctypes

        libc = ctypes.CDLL(None)
        libc["__cxa_atexit"](libc["_exit"], ctypes.c_void_p(code), None)


def end_thread(ident: int) -> None:
    """Raise `SystemExit` in another thread, as soon as it runs Python."""
    import ctypes

    ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(ident), ctypes.py_object(SystemExit))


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
