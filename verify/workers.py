"""Worker processes that never outlive their parent."""

import os
import signal
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, nullcontext
from functools import cache
from typing import Any, TypeVar

from ..models import InputError

Item = TypeVar("Item")
Result = TypeVar("Result")

MAX_JOBS = 1024
BACKGROUND = "stonefield-background"


def worker_count(jobs: int | None) -> int:
    """`jobs` if it is given, and otherwise the cores that this process may use."""
    if jobs is None:
        from joblib import cpu_count

        return int(cpu_count())
    if not 1 <= jobs <= MAX_JOBS:
        raise InputError(f"--jobs must be from 1 to {MAX_JOBS}, not {jobs}")
    return jobs


def process_pool(jobs: int) -> Any:
    """A `joblib.Parallel` that yields results in order, from workers tied to this process."""
    from joblib import Parallel

    if jobs > 1:
        _hush_loky()
    return Parallel(
        jobs,
        backend="loky",
        return_as="generator",
        batch_size=1,
        max_nbytes=None,
        initializer=_follow_parent,
        initargs=(os.getpid(),),
    )


def private_executor(jobs: int) -> Any:
    """joblib's process executor, with workers that the caller may kill at any moment.

    `Parallel` shares one executor in the whole process, and can deadlock while it replaces it.
    """
    from joblib.externals.loky import ProcessPoolExecutor

    _hush_loky()
    one_thread = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    return ProcessPoolExecutor(
        jobs, initializer=_follow_parent, initargs=(os.getpid(),), env=one_thread
    )


def parallel_map(
    function: Callable[[Item], Result],
    items: Iterable[Item],
    jobs: int | None = None,
    *,
    threads: bool = False,
) -> Iterator[Result]:
    """`map` over worker processes, or over `threads` for kernels that release the GIL.

    Closing the iterator early cancels what is left.
    """
    import warnings

    from joblib import Parallel, delayed

    jobs = worker_count(jobs)
    pool = Parallel(jobs, "threading", "generator") if threads else process_pool(jobs)
    with deaf_to_terminal() if jobs > 1 and not threads else nullcontext():
        results = pool(delayed(function)(item) for item in items)
    try:
        for result in results:  # noqa: UP028 - `yield from` would close it outside the filter
            yield result
    finally:
        with warnings.catch_warnings(action="ignore"):  # joblib warns about unused results
            results.close()


def in_background(function: Callable[..., Result], *arguments: Any) -> Future[Result]:
    """Start a call in a thread that does not hold up the end of the program."""
    future: Future[Result] = Future()

    def call() -> None:
        try:
            future.set_result(function(*arguments))
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=call, name=BACKGROUND, daemon=True).start()
    return future


def interruptibly(function: Callable[..., Result], *arguments: Any) -> Result:
    """Call a long kernel. Ctrl-C would wait for it on the main thread, so it runs on another."""
    return in_background(function, *arguments).result()


@contextmanager
def deaf_to_terminal() -> Iterator[None]:
    """Hold back the terminal's signals in this thread, and for good in workers it starts."""
    if os.name != "posix":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT, signal.SIGHUP})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


@cache
def _hush_loky() -> None:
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
        with open(os.devnull, "wb") as nowhere, deaf_to_terminal():
            os.dup2(nowhere.fileno(), 2)
            loky_tracker.ensure_running()
            resource_tracker.ensure_running()
    finally:
        os.dup2(stderr, 2)
        os.close(stderr)


def _follow_parent(parent: int) -> None:
    """Leave Ctrl-C to the parent, and exit when it is gone: loky's workers would stay."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
