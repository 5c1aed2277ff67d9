"""Where tasks run: in this process and then on joblib's workers, or on a Dask cluster."""

import logging
import multiprocessing
import pickle
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, CancelledError
from contextlib import contextmanager, suppress
from typing import Any

from ...models import InputError
from ...verify.workers import process_pool, worker_count

Work = Callable[[], tuple[int, Any]]

_SOLO_SECONDS = 1.5  # workers take about this long to start, so short jobs go without them
_MOST_DEATHS = 8  # in one round

logger = logging.getLogger("stonefield")


class WorkerDied(Exception):
    pass


class Crew:
    """Runs rounds. `run` is called from a background thread, and `dismiss` from the main one."""

    dismissed = False

    def size(self) -> int:
        raise NotImplementedError

    def attempt(self, works: Sequence[Work]) -> list[tuple[int, Any]]:
        raise NotImplementedError

    def dismiss(self) -> None:
        self.dismissed = True

    def run(self, works: Sequence[Work]) -> list[tuple[int, Any]]:
        """Results in order. Workers get copies, so a round that loses one can be run again."""
        for _ in range(_MOST_DEATHS):
            try:
                return self.attempt(works)
            except WorkerDied:
                if self.dismissed:
                    raise
                logger.warning("A worker died. Its task will be done again.")
        raise MemoryError(f"workers died {_MOST_DEATHS} times on the same tasks")


class LocalCrew(Crew):
    def __init__(self, jobs: int | None, warm_up: Callable[[], None]) -> None:
        self.jobs, self.warm_up = worker_count(jobs), warm_up
        self.solo_seconds = 0.0
        self.hired = self.busy = False

    def size(self) -> int:
        return self.jobs

    def attempt(self, works: Sequence[Work]) -> list[tuple[int, Any]]:
        if self.jobs == 1 or (self.solo_seconds < _SOLO_SECONDS and len(works) <= 8):
            return self.alone(works)
        from joblib import delayed

        if not self.hired:
            self.warm_up()
        self.hired = self.busy = True
        try:
            return list(process_pool(self.jobs)(delayed(work)() for work in works))
        except BrokenExecutor as error:
            raise WorkerDied from error
        finally:
            self.busy = False

    def alone(self, works: Sequence[Work]) -> list[tuple[int, Any]]:
        started = time.monotonic()
        results = [work() for work in works if not self.dismissed]
        self.solo_seconds += min(time.monotonic() - started, _SOLO_SECONDS / 2)  # it may compile
        return results

    def dismiss(self) -> None:
        super().dismiss()
        if self.busy:  # else joblib would let them finish their tasks first
            for child in multiprocessing.active_children():
                if child.name.startswith("LokyProcess"):
                    child.terminate()


class DaskCrew(Crew):
    """Dask itself reruns the tasks of a worker that dies, and keeps nothing that we need."""

    def __init__(self, address: str, jobs: int | None) -> None:
        self.address, self.jobs = address, jobs and worker_count(jobs)
        self.client: Any = None
        self.waiting = False

    def size(self) -> int:
        with self.reaching():
            threads = sum(self.client.nthreads().values())
        if not threads and not self.waiting:
            logger.info("Waiting for a worker to join %s.", self.address)
        self.waiting = not threads
        return self.jobs or max(threads, 1)

    def attempt(self, works: Sequence[Work]) -> list[tuple[int, Any]]:
        with self.reaching():
            futures = [self.client.submit(_call, work, pure=False) for work in works]
            return list(self.client.gather(futures))

    @contextmanager
    def reaching(self) -> Iterator[None]:
        """Connect if need be, and turn Dask's failures into ours."""
        try:
            import distributed
        except ImportError:
            raise InputError('--scheduler needs Dask: pip install "stonefield[cluster]"') from None
        try:
            if self.client is None:
                try:
                    self.client = distributed.Client(self.address, timeout=10, set_as_default=False)
                except (ValueError, TypeError) as error:
                    raise OSError(error) from None
            yield
        except distributed.KilledWorker as error:
            raise WorkerDied from error
        except (OSError, CancelledError, distributed.client.ClosedClientError) as error:
            raise InputError(f"cannot reach the scheduler at {self.address}: {error}") from None

    def dismiss(self) -> None:
        super().dismiss()
        if self.client is not None:
            with suppress(Exception):  # the run is saved, and the scheduler may be gone
                self.client.close(timeout=0.5)


def _call(work: Work) -> tuple[int, Any]:
    """Work on a copy: Dask may hand the very same object to a task that it runs again."""
    return pickle.loads(pickle.dumps(work))()
