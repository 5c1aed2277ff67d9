"""Saving a run in progress: what is saved, in which order, and how often."""

import logging
import platform
import time
from contextlib import ExitStack, suppress
from importlib.metadata import PackageNotFoundError, version
from os import PathLike

import msgspec

from stonefield.models import InputError
from stonefield.models.io.files import remove_file, write_atomically
from stonefield.search.runs.folder import Checkpoint, Milestone, RunFolder
from stonefield.search.runs.job import JobFormat, Snapshot

_SAVE_SECONDS = 2.0
_SLOWEST_SAVE_SECONDS = 30.0  # a large checkpoint is saved less often, but never less than this
_LOG_SECONDS = 60.0

logger = logging.getLogger("stonefield")


class Recorder:
    """The state after the last whole round, and the folder that keeps it, if there is one yet."""

    snapshot: Snapshot

    def __init__(self, checkpoint: Checkpoint, folder: RunFolder | None, locks: ExitStack) -> None:
        self.checkpoint, self.folder, self.locks = checkpoint, folder, locks
        self.written: dict[str, str] = {}
        self.unsaved = False
        self.homeless = False  # no folder could be made for it
        self.save_at = self.log_at = 0.0

    @classmethod
    def open(
        cls,
        path: str | PathLike[str] | None,
        request: str | None,
        storage: JobFormat,
        locks: ExitStack,
    ) -> "Recorder":
        """The run at `path`, or a new one for `request`. None asks for whatever is there."""
        folder = None if path is None else RunFolder(path, storage.files)
        if folder and request and not folder.holds_run:
            folder.prepare()
            locks.enter_context(folder.locked())
        elif folder and not folder.load(quietly=True).finished:  # a finished one may be read-only
            locks.enter_context(folder.locked())
        if request and not (folder and folder.holds_run):
            return cls(_blank(request, storage.packages), folder, locks)
        assert folder
        saved = folder.load()
        if request not in (None, saved.request):
            raise InputError(
                "{folder} holds another run: {request}. Continue that one, or name a new folder",
                folder=folder.path,
                request=saved.request,
            )
        return cls(saved, folder, locks)

    def note(self, snapshot: Snapshot, job: bytes) -> None:
        """Take the state after a round. Bounds that moved are saved without delay."""
        checkpoint = self.checkpoint
        self.snapshot, self.unsaved = snapshot, True
        checkpoint.job, checkpoint.summary = msgspec.Raw(job), snapshot.summary
        checkpoint.targets = snapshot.targets
        last = checkpoint.history[-1] if checkpoint.history else None
        if snapshot.bounds and snapshot.bounds != (last and (last.lower, last.upper)):
            checkpoint.history.append(Milestone(checkpoint.seconds, *snapshot.bounds, _now()))
            self.save_at = self.log_at = 0

    def start(self) -> None:
        self.save()
        if self.folder:
            self.folder.log(f"started: {self.checkpoint.request}; {self.checkpoint.versions}")

    def keep(self) -> None:
        """Give the run a folder if it has none."""
        if self.folder or self.homeless:
            return
        try:
            self.folder = RunFolder.fresh()
        except InputError as error:
            self.homeless = True
            logger.warning("This run cannot be resumed: %s. Name a folder with --run DIR.", error)
            return
        self.locks.enter_context(self.folder.locked())
        self.start()
        logger.info("This run is kept in %s", self.folder.path)

    def save_if_due(self) -> None:
        if self.unsaved and time.monotonic() > self.save_at:
            self.save()
            if time.monotonic() > self.log_at:
                self.log("working")

    def save(self) -> None:
        """No file is ever ahead of the checkpoint, which says `finished` only once all are in."""
        if not self.folder or not self.unsaved:
            return
        started = time.monotonic()
        for name, content in self.snapshot.files.items():
            if content is None and name in self.written:  # so never a file of the user's
                remove_file(self.folder.path / name)
                del self.written[name]
        self.folder.save(self.checkpoint)
        for name, content in self.snapshot.files.items():
            if content is not None and self.written.get(name) != (text := str(content)):
                write_atomically(self.folder.path / name, text)
                self.written[name] = text
        if self.snapshot.finished:
            self.checkpoint.finished = True
            self.folder.save(self.checkpoint)
        self.unsaved = False
        saving_seconds = time.monotonic() - started
        pause = min(max(_SAVE_SECONDS, 50 * saving_seconds), _SLOWEST_SAVE_SECONDS)
        self.save_at = started + pause if self.checkpoint.rounds else 0

    def restore_files(self) -> None:
        """Write again those results of a finished run that were lost or cut."""
        assert self.folder
        for name, content in self.snapshot.files.items():
            path, data = self.folder.path / name, str(content).encode()
            if content is not None and not (path.is_file() and path.read_bytes() == data):
                try:
                    write_atomically(path, data)
                except InputError as error:  # the result itself is in the checkpoint
                    logger.error("Error: %s", error)

    def log(self, event: str) -> None:
        if self.folder:
            self.folder.log(f"{event}: {self.checkpoint.summary} ({self.checkpoint.steps} steps)")
            self.log_at = time.monotonic() + _LOG_SECONDS


def _blank(request: str, packages: tuple[str, ...]) -> Checkpoint:
    versions = {}
    for name in ("stonefield", *packages):
        with suppress(PackageNotFoundError):  # an optional one
            versions[name] = version(name)
    versions["python"] = platform.python_version()
    return Checkpoint(request, _now(), versions, msgspec.Raw())


def _now() -> str:
    return time.strftime("%Y-%m-%d %H:%M:%S %Z")
