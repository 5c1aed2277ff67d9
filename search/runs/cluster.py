"""Running tasks on a Dask cluster."""

import gc
import hashlib
import json
import logging
import pickle
import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache, partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

import cloudpickle

from stonefield.models import InputError
from stonefield.models.io.text import read_text
from stonefield.search.runs.local import Results, Work, WorkerDied
from stonefield.verify.runtime.workers import in_background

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
        self.versions = _versions()

    def size(self) -> int:
        return self.jobs or self.threads or 1

    def run(self, works: Sequence[Work]) -> Results:
        """Tasks travel as bytes, so that a rerun gets a fresh copy and only workers open them."""
        with self.reaching():
            calls = (pickle.dumps(_Call(cloudpickle.dumps(w), self.versions)) for w in works)
            futures = [self.client.submit(pickle.loads, call, pure=False) for call in calls]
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
            raise InputError('--scheduler needs Dask: pip install "dask[distributed]"') from None
        try:
            self.client = self.client or self.connect(distributed)
            yield
        except distributed.KilledWorker as error:
            raise WorkerDied from error
        except ImportError as error:
            raise InputError(
                "a worker of {address} cannot run this job: {cause}",
                address=self.address,
                cause=error,
            ) from None
        except (OSError, CancelledError, distributed.client.ClosedClientError) as error:
            cause = "the connection was lost" if self.client else str(error) or "no answer"
            raise InputError(
                "cannot reach the scheduler at {address}: {cause}",
                address=self.address,
                cause=cause,
            ) from None

    def connect(self, distributed: Any) -> Any:
        logging.getLogger("distributed").setLevel(logging.CRITICAL + 1)  # it logs what it raises
        card = read_text(self.address) if self.address.endswith(".json") else None
        try:
            address = self.address if card is None else str(json.loads(card)["address"])
            # A client that failed earlier can deadlock Dask if it is collected during this start.
            gc.collect()
            start = partial(distributed.Client, timeout=_CONNECT_SECONDS, set_as_default=False)
            return in_background(start, address).result(_CONNECT_SECONDS + 30)
        except (ValueError, TypeError, KeyError, RuntimeError) as error:
            raise InputError(
                "--scheduler {address} gives no usable address: {cause}",
                address=self.address,
                cause=error,
            ) from None

    def release(self) -> None:
        if self.client is not None:
            with suppress(Exception):  # the scheduler may be gone
                self.client.close(timeout=0.3)


@dataclass
class _Call:
    """Unpickling this performs the work. So the scheduler needs no Stonefield, and no bytecode
    reaches a worker before its own Stonefield has compared the versions: another Python's would
    crash it. That holds for workers that join late too."""

    work: bytes
    versions: str

    def __reduce__(self) -> tuple[Any, ...]:
        return _perform, (self.work, self.versions)


def _perform(work: bytes, wanted: str) -> bytes:
    if (installed := _versions()) != wanted:
        raise ImportError(f"it has {installed}, not {wanted}")
    return bytes(cloudpickle.dumps(pickle.loads(work)()))


@cache
def _versions() -> str:
    """Two checkouts may share a version number, so the sources count too."""
    package, sources = Path(__file__).parents[2], hashlib.sha256()
    for top in ("models", "verify", "search"):
        for path in sorted((package / top).rglob("*.py"), key=Path.as_posix):
            sources.update(path.read_text("utf-8").encode())  # with the same line ends everywhere
    python = f"Python {sys.version_info.major}.{sys.version_info.minor}"
    return f"Stonefield {version('stonefield')} (sources {sources.hexdigest()[:8]}) on {python}"
