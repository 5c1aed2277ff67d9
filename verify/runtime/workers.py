"""Worker processes that never outlive their parent."""

import os
import signal
import threading
import time
import warnings
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager, suppress
from typing import Any, TypeVar

from stonefield.models.limits import within
from stonefield.verify.runtime.internals import BACKGROUND, hush_loky

Item = TypeVar("Item")
Result = TypeVar("Result")

MAX_JOBS = 1024
NAP_SECONDS = 0.05  # on Windows, Ctrl-C cannot interrupt a wait that has no time-out


def worker_count(jobs: int | None) -> int:
    """`jobs` if it is given, and otherwise the cores that this process may use."""
    if jobs is None:
        from joblib import cpu_count

        return int(cpu_count())
    return within("--jobs", jobs, 1, MAX_JOBS)


def private_executor(jobs: int) -> Any:
    """joblib's process executor, with workers that the caller may kill at any moment.

    `Parallel` shares one executor in the whole process, and can deadlock while it replaces it.
    """
    from joblib.externals.loky import ProcessPoolExecutor

    with deaf_to_terminal():
        hush_loky()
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
) -> Generator[Result, None, None]:
    """`map` over worker processes, or over `threads` for kernels that release the GIL.

    Closing the iterator early cancels what is left.
    """
    if (jobs := worker_count(jobs)) == 1:
        yield from map(function, items)
        return
    from joblib import Parallel, delayed

    calls = (delayed(function)(item) for item in items)
    if threads:
        results = Parallel(jobs, "threading", "generator")(calls)
    else:
        with deaf_to_terminal():
            hush_loky()
            tied = {"initializer": _follow_parent, "initargs": (os.getpid(),)}
            pool = Parallel(jobs, "loky", "generator", batch_size=1, max_nbytes=None, **tied)
            results = pool(calls)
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
    return awaited(in_background(function, *arguments))


def awaited(future: Future[Result]) -> Result:
    """The future's result, in a wait that Ctrl-C can interrupt on every platform."""
    while not wait([future], NAP_SECONDS).done:
        pass
    return future.result()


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


def _follow_parent(parent: int) -> None:
    """Leave Ctrl-C to the parent, and exit when it is gone: loky's workers would stay."""
    import psutil

    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def watch() -> None:
        with suppress(psutil.NoSuchProcess):
            process = psutil.Process(parent)
            while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.2)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
