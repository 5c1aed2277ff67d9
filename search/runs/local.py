"""Where tasks run: in this process, and once a job proves long, on joblib's workers."""

import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import BrokenExecutor, Future, wait
from contextlib import suppress
from multiprocessing import connection
from typing import Any

from stonefield.verify.runtime.internals import workers_and_pipe
from stonefield.verify.runtime.shipping import Shipped
from stonefield.verify.runtime.workers import (
    deaf_to_terminal,
    in_background,
    private_executor,
    worker_count,
)

Work = Callable[[], tuple[int, Any]]
Results = list[tuple[int, Any]]

_SOLO_SECONDS = 1.5  # workers take about this long to start, so short jobs go without them
_SOLO_TASKS = 8  # a larger round is shared out at once
_WATCH_SECONDS = 0.5


class WorkerDied(Exception):
    pass


class LocalWorkers:
    """`size` and `run` are called from a background thread, and `release` from the main one."""

    def __init__(self, jobs: int | None, warm_up: Callable[[], None]) -> None:
        self.jobs, self.warm_up = jobs, warm_up
        self.solo_seconds = 0.0
        self.pool: _Pool | None = None
        self.released = False
        self.starting = threading.Lock()  # so that no worker starts after `release`

    def size(self) -> int:
        """How many workers to plan a round for."""
        self.jobs = worker_count(self.jobs)
        return self.jobs

    def run(self, works: Sequence[Work]) -> Results:
        """The results in order, or `WorkerDied` with `works` unchanged."""
        if all(isinstance(work, Shipped) and work.stays for work in works):
            return [future.result() for future in [in_background(work) for work in works]]
        short = self.solo_seconds < _SOLO_SECONDS and len(works) <= _SOLO_TASKS
        if short or self.size() == 1:
            return self.alone(works)
        if not self.pool:
            self.warm_up()
            self.solo_seconds = _SOLO_SECONDS
        try:
            with self.starting:
                if self.released:
                    return []
                pool = self.pool = self.pool or _Pool(self.size())
                futures = pool.start(works)
            return [pool.result(future) for future in futures]
        except BrokenExecutor as error:
            self.end_pool()
            raise WorkerDied from error

    def alone(self, works: Sequence[Work]) -> Results:
        started = time.monotonic()
        results = [work() for work in works if not self.released]
        self.solo_seconds += min(time.monotonic() - started, _SOLO_SECONDS / 2)  # it may compile
        return results

    def release(self) -> None:
        """Let the workers go at once, even in the middle of a round."""
        self.released = True
        self.end_pool()

    def end_pool(self) -> None:
        with self.starting:
            if self.pool:
                self.pool.kill()
            self.pool = None


class _Pool:
    """One set of workers for all rounds.

    A worker that dies while it sends a result leaves loky waiting for the rest for ever, unless
    every writing end of that pipe is closed.
    """

    def __init__(self, jobs: int) -> None:
        self.executor = executor = private_executor(jobs)
        self.workers, self.pipe = workers_and_pipe(executor)

    def start(self, works: Sequence[Work]) -> list[Future[tuple[int, Any]]]:
        with deaf_to_terminal():
            return [self.executor.submit(work) for work in works]

    def result(self, future: Future[tuple[int, Any]]) -> tuple[int, Any]:
        while not wait([future], _WATCH_SECONDS).done:
            if connection.wait([worker.sentinel for worker in list(self.workers.values())], 0):
                raise BrokenExecutor
        return future.result()

    def kill(self) -> None:
        with suppress(OSError):  # loky may be closing it too
            self.pipe.close()
        for worker in list(self.workers.values()):
            worker.terminate()
        self.executor.shutdown(wait=False)
