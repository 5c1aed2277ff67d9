"""A run's folder: its checkpoint, its lock and its log. docs/overnight.md describes the files."""

import errno
import hashlib
import logging
import os
import re
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Literal

import msgspec
from filelock import FileLock, Timeout
from platformdirs import user_data_path

from stonefield.models import InputError
from stonefield.models.io.files import check_writable, make_folder, remove_drafts, write_atomically
from stonefield.search.runs.job import Job, JobFormat

FORMAT = 3

_COPIES = ("checkpoint.json", "checkpoint-copy.json")
_BOOKKEEPING = (*_COPIES, "lock", "log.txt")

logger = logging.getLogger("stonefield")


class Milestone(msgspec.Struct, frozen=True):
    """The bounds after so many seconds of work."""

    seconds: float
    lower: int
    upper: int | None
    time: str = ""  # by the clock


class Checkpoint(msgspec.Struct):
    request: str
    started: str
    versions: dict[str, str]
    job: msgspec.Raw
    jobs: int | None = None
    rounds: int = 0
    steps: int = 0
    seconds: float = 0.0
    finished: bool = False
    summary: str = ""
    history: list[Milestone] = []
    targets: tuple[int, ...] = ()
    latest_start: float = 0.0  # the seconds of work before the last start that did any


class _Sealed(msgspec.Struct):
    format: int
    sha256: str = ""
    run: msgspec.Raw = msgspec.Raw(b"null")


@dataclass(frozen=True)
class RunStatus:
    """A look at a run. `steps` and `seconds` are the work saved so far."""

    state: Literal["running", "stopped", "finished"]
    steps: int
    seconds: float
    request: str
    summary: str
    started: str
    versions: dict[str, str]
    history: tuple[Milestone, ...]
    targets: tuple[int, ...] = ()  # the values between the bounds that are being tried
    latest_start: float = 0.0  # the seconds of work before the run was last started or resumed

    @property
    def seconds_since_improvement(self) -> float | None:
        """The work done since a bound last moved, if the run has bounds."""
        return self.seconds - self.history[-1].seconds if self.history else None

    @property
    def bounds_at_latest_start(self) -> Milestone | None:
        earlier = [mark for mark in self.history if mark.seconds <= self.latest_start]
        return earlier[-1] if earlier else None


def status(folder: str | PathLike[str]) -> RunStatus:
    """Look at a run without disturbing it."""
    run = RunFolder(folder)
    busy = run.is_locked()  # first: a run that ends between the two looks is then `finished`
    saved = run.load()
    state = "finished" if saved.finished else "running" if busy else "stopped"
    return msgspec.convert(msgspec.structs.asdict(saved) | {"state": state}, RunStatus)


def find_runs(parent: str | PathLike[str] | None = None) -> list[Path]:
    """The run folders in `parent`. By default, those here and those that no `--run` named."""
    parents = [Path(), _home()] if parent is None else [Path(parent)]
    found = (path.parent for each in parents for name in _COPIES for path in each.glob(f"*/{name}"))
    return sorted({path.resolve(): path for path in found}.values(), key=_natural)


def _natural(path: Path) -> list[str | int]:
    """So that m2 comes before m12."""
    pieces = re.split("([0-9]+)", str(path))
    return [int(piece) if place % 2 else piece for place, piece in enumerate(pieces)]


def _home() -> Path:
    """Where runs without a folder of their own go."""
    return Path(os.environ.get("STONEFIELD_RUNS") or user_data_path("stonefield") / "runs")


class _Tagged(msgspec.Struct):
    job: str


def tag_of(checkpoint: Checkpoint) -> str:
    """Names the class of its job."""
    return msgspec.json.decode(checkpoint.job, type=_Tagged).job


def load_job(checkpoint: Checkpoint, storage: JobFormat, folder: object) -> Job:
    """The job in a checkpoint, which must be one that `storage` reads."""
    try:
        if tag_of(checkpoint) not in storage.tags:
            raise InputError(
                "{folder} holds a run of another problem: {request}. To continue it, repeat the "
                "call that started it",
                folder=folder,
                request=checkpoint.request,
            )
        return storage.decode(bytes(checkpoint.job))
    except msgspec.ValidationError as error:
        raise InputError(
            "{folder} was saved by another version of Stonefield: {cause}",
            folder=folder,
            cause=error,
        ) from None


class RunFolder:
    def __init__(self, path: str | PathLike[str], files: tuple[str, ...] = ()) -> None:
        """`files` are those that its job may write."""
        self.path, self.files = Path(path), (*_COPIES, "log.txt", *files)

    @classmethod
    def fresh(cls) -> "RunFolder":
        """A new folder for a run that was not given one."""
        make_folder(path := _home())
        try:
            return cls(tempfile.mkdtemp(prefix=time.strftime("%Y%m%d-%H%M%S-"), dir=path))
        except OSError as error:
            raise InputError(
                "cannot write {path}: {cause}", path=path, cause=error.strerror
            ) from None

    @property
    def holds_run(self) -> bool:
        return any((self.path / name).exists() for name in _COPIES)

    def prepare(self) -> None:
        """Make the folder, unless a run would overwrite somebody's files there."""
        make_folder(self.path)
        taken = [name for name in self.files if (self.path / name).exists()]
        if taken and not self.holds_run:
            raise InputError(
                "{folder} is not a run but has a {name}: use another folder",
                folder=self.path,
                name=taken[0],
            )

    def check_output(self, path: Path) -> None:
        """Refuse a user's file that cannot be written, or that would replace one of the run's."""
        inside = path.resolve().parent == self.path.resolve()
        if inside and path.name in _BOOKKEEPING:
            raise InputError(
                "cannot write {path}: the run keeps its own {name} there", path=path, name=path.name
            )
        if not inside or self.path.exists():  # else the folder is about to be made
            check_writable(path)

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Be the only process on this folder. The system frees the lock however we end."""
        lock = FileLock(self.path / "lock")
        try:
            (self.path / "lock").touch()
            self._is_held()  # without `flock`, filelock would use a marker that outlives a kill
            lock.acquire(timeout=1)  # `status` holds it for an instant
        except Timeout:
            raise InputError(
                "{folder} is in use by another Stonefield process", folder=self.path
            ) from None
        except OSError as error:
            message = "cannot lock {folder}: {cause}"
            if error.errno in (errno.ENOSYS, errno.ENOLCK, errno.EOPNOTSUPP):
                message += ". Its file system has no `flock`: keep the run elsewhere with --run DIR"
            raise InputError(message, folder=self.path, cause=error.strerror) from None
        try:
            for name in self.files:
                remove_drafts(self.path / name)
            yield
        finally:
            lock.release()

    def is_locked(self) -> bool:
        with suppress(OSError):
            return self.holds_run and self._is_held()
        return False

    def _is_held(self) -> bool:
        """Whether a process holds the lock. On Unix the folder may be read-only."""
        try:
            if sys.platform == "win32":
                with FileLock(self.path / "lock", timeout=0.2):
                    return False
            import fcntl

            with (self.path / "lock").open("rb") as file:
                fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
                return False
        except (Timeout, BlockingIOError):
            return True

    def save(self, checkpoint: Checkpoint) -> None:
        """Write the checkpoint twice, so that one damaged file loses nothing."""
        run = msgspec.json.encode(checkpoint)
        data = msgspec.json.encode(_Sealed(FORMAT, _digest(run), msgspec.Raw(run)))
        for name in _COPIES:
            write_atomically(self.path / name, data)

    def load(self, quietly: bool = False) -> Checkpoint:
        """The newest copy that is whole."""
        if not self.holds_run:
            raise InputError(
                "{folder} is not a run folder: it has no {name}", folder=self.path, name=_COPIES[0]
            )
        faults: list[str] = []
        for name in _COPIES:
            try:
                checkpoint = self._read(self.path / name)
            except InputError as error:  # one altered digit looks the same, so try the copy
                faults.append(str(error))
            except OSError as error:
                faults.append(f"cannot read {self.path / name} ({error.strerror})")
            except (msgspec.DecodeError, UnicodeError) as error:
                faults.append(f"{self.path / name} is damaged ({error})")
            else:
                if faults and not quietly:
                    logger.error("Error: %s. Using the good copy, %s.", faults[0], name)
                return checkpoint
        others = [str(p) for p in sorted(self.path.glob("[!.]*")) if p.name not in _BOOKKEEPING]
        kept = f" Its results are still in {', '.join(others[:5])}." if others else ""
        raise InputError("{faults}.{kept}", faults=", and ".join(faults), kept=kept)

    def _read(self, path: Path) -> Checkpoint:
        sealed = msgspec.json.decode(path.read_bytes(), type=_Sealed)
        if sealed.format > FORMAT:
            raise InputError(
                "{path} has run format {version}: it needs a newer Stonefield",
                path=path,
                version=sealed.format,
            )
        if sealed.sha256 != _digest(bytes(sealed.run)):
            raise msgspec.DecodeError("its checksum does not match")
        return msgspec.json.decode(sealed.run, type=Checkpoint)

    def log(self, message: str) -> None:
        """Add a line to the log. A full disk is reported by `save`, which matters more."""
        with suppress(OSError), (self.path / "log.txt").open("a", encoding="utf-8") as file:
            file.write(f"{time.strftime('%Y-%m-%d %H:%M:%S')}  {message}\n")


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
