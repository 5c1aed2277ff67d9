"""Where tasks run: in this process, and once a job proves long, on joblib's workers."""

import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import BrokenExecutor, Future, wait
from contextlib import suppress
from multiprocessing import connection
from typing import Any, Protocol

from ...verify.workers import dispatch, in_background, process_pool, worker_count

Work = Callable[[], tuple[int, Any]]
Results = list[tuple[int, Any]]

_SOLO_SECONDS = 1.5  # workers take about this long to start, so short jobs go without them
_SOLO_TASKS = 8  # a larger round is shared out at once
_WATCH_SECONDS = 0.5


class WorkerDied(Exception):
    pass


class Crew(Protocol):
    """`size` and `run` are called from a background thread, and `dismiss` from the main one."""

    def size(self) -> int:
        """How many workers to plan a round for."""

    def run(self, works: Sequence[Work]) -> Results:
        """The results in order, or `WorkerDied` with `works` unchanged."""

    def dismiss(self) -> None:
        """Let the workers go at once, even in the middle of a round."""


class LocalCrew:
    def __init__(self, jobs: int | None, warm_up: Callable[[], None]) -> None:
        self.jobs, self.warm_up = jobs, warm_up
        self.solo_seconds = 0.0
        self.pool: _Pool | None = None
        self.dismissed = False
        self.hiring = threading.Lock()  # so that no worker starts after `dismiss`

    def size(self) -> int:
        self.jobs = worker_count(self.jobs)
        return self.jobs

    def run(self, works: Sequence[Work]) -> Results:
        short = self.solo_seconds < _SOLO_SECONDS and len(works) <= _SOLO_TASKS
        if short or self.size() == 1:
            return self.alone(works)
        if not self.pool:
            self.warm_up()
            self.solo_seconds = _SOLO_SECONDS
        try:
            with self.hiring:
                if self.dismissed:
                    return []
                pool = self.pool = self.pool or _Pool(self.size())
                pool.start(works)
            return pool.results()
        except BrokenExecutor as error:
            self.end_pool()
            raise WorkerDied from error

    def alone(self, works: Sequence[Work]) -> Results:
        started = time.monotonic()
        results = [work() for work in works if not self.dismissed]
        self.solo_seconds += min(time.monotonic() - started, _SOLO_SECONDS / 2)  # it may compile
        return results

    def dismiss(self) -> None:
        self.dismissed = True
        self.end_pool()

    def end_pool(self) -> None:
        with self.hiring:
            if self.pool:
                self.pool.kill()
            self.pool = None


class _Pool:
    """One `joblib.Parallel` for all rounds: each new one would leave memory behind.

    It reaches into loky for what joblib does not offer. A worker that dies while it sends a result
    leaves loky waiting for the rest for ever, unless every writing end of that pipe is closed.
    """

    def __init__(self, jobs: int) -> None:
        # Tasks are all handed over at once, as joblib logs a traceback if a later one is refused.
        self.parallel = process_pool(jobs, pre_dispatch="all").__enter__()
        self.executor = executor = self.parallel._backend._workers
        self.workers, self.pipe = executor._processes, executor._result_queue._writer

    def start(self, works: Sequence[Work]) -> None:
        self.round: Future[Results] = in_background(list, dispatch(self.parallel, works))

    def results(self) -> Results:
        while not wait([self.round], _WATCH_SECONDS).done:
            if connection.wait([worker.sentinel for worker in list(self.workers.values())], 0):
                raise BrokenExecutor
        return self.round.result()

    def kill(self) -> None:
        with suppress(OSError):  # loky may be closing it too
            self.pipe.close()
        for worker in list(self.workers.values()):
            worker.terminate()
        self.executor.shutdown(wait=False, kill_workers=True)
