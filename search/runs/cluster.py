"""Running tasks on a Dask cluster."""

import logging
import pickle
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from importlib.metadata import version
from typing import Any

from ...models import InputError
from .local import Results, Work, WorkerDied

_CONNECT_SECONDS = 10

logger = logging.getLogger("stonefield")


class DaskWorkers:
    """Dask itself reruns the tasks of a worker that dies, and keeps nothing that we need."""

    def __init__(self, address: str, jobs: int | None) -> None:
        if not address.strip():
            raise InputError("--scheduler needs an address, such as tcp://127.0.0.1:8786")
        self.address, self.jobs = address, jobs
        self.client: Any = None
        self.threads: int | None = None
        self.perform = _performer(version("stonefield"))

    def size(self) -> int:
        return self.jobs or self.threads or 1

    def run(self, works: Sequence[Work]) -> Results:
        """Tasks travel as bytes, so that a rerun gets a fresh copy and only workers open them."""
        with self.reaching():
            import cloudpickle  # comes with Dask, and can send the classes of a user's script

            sent = map(cloudpickle.dumps, works)
            futures = [self.client.submit(self.perform, work, pure=False) for work in sent]
            threads = sum(self.client.nthreads().values())
            if not threads:
                logger.info("Waiting for a worker to join %s.", self.address)
            self.threads = threads
            return [pickle.loads(result) for result in self.client.gather(futures)]

    @contextmanager
    def reaching(self) -> Iterator[None]:
        """Connect if need be, and turn Dask's failures into ours."""
        try:
            import distributed
        except ImportError:
            raise InputError('--scheduler needs Dask: pip install "stonefield[cluster]"') from None
        try:
            self.client = self.client or self.connect(distributed)
            yield
        except distributed.KilledWorker as error:
            raise WorkerDied from error
        except ImportError as error:
            raise InputError(f"a worker of {self.address} cannot run this job: {error}") from None
        except (OSError, CancelledError, distributed.client.ClosedClientError) as error:
            cause = "the connection was lost" if self.client else error
            raise InputError(f"cannot reach the scheduler at {self.address}: {cause}") from None

    def connect(self, distributed: Any) -> Any:
        logging.getLogger("distributed").setLevel(logging.CRITICAL + 1)  # it logs what it raises
        try:
            return distributed.Client(self.address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (ValueError, TypeError) as error:
            raise InputError(f"--scheduler {self.address} is not an address: {error}") from None

    def release(self) -> None:
        if self.client is not None:
            with suppress(Exception):  # the scheduler may be gone
                self.client.close(timeout=0.3)


def _performer(wanted: str) -> Callable[[bytes], bytes]:
    """A local function is sent whole, so it runs even where Stonefield is missing, and says so."""

    def perform(work: bytes) -> bytes:
        if (installed := version("stonefield")) != wanted:
            raise ImportError(f"it has Stonefield {installed}, not {wanted}")
        import cloudpickle

        return bytes(cloudpickle.dumps(pickle.loads(work)()))

    return perform
