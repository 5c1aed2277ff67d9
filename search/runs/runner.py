"""Driving any job: rounds, the clock, signals and checkpoints. Only this module reads the clock.

The main thread never computes. It waits for a round in short naps, so it can stop at any moment
and save the state from before that round.
"""

import logging
import math
import platform
import signal
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import wait
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from importlib.metadata import version
from os import PathLike
from pathlib import Path
from typing import Any, TypedDict, TypeVar

import msgspec

from ...models import InputError
from ...models.files import write_atomically
from ...verify.workers import in_background
from .crews import Crew, DaskCrew, LocalCrew
from .folder import Checkpoint, Milestone, RunFolder
from .tasks import Job, Standing

Value = TypeVar("Value")

_BUDGET = 60_000_000  # steps for one worker in one round: a few tenths of a second
_SOLO_ROUNDS = 3  # most questions are answered by then, with no need to share them out
_SAVE_SECONDS = 2.0
_LOG_SECONDS = 60.0
_LONG_SECONDS = 10.0  # a run without a folder gets one after this
_NAP_SECONDS = 0.05

logger = logging.getLogger("stonefield")


class RunOptions(TypedDict, total=False):
    """How to run a job. None of these changes what is true, only how far the job gets."""

    run: str | PathLike[str] | None  # the folder; a long job without one is given one
    time_limit: float | None  # seconds from this start
    jobs: int | None  # workers; all cores by default
    scheduler: str | None  # the address of a Dask scheduler
    progress: Callable[[int, str], None] | None  # gets the steps so far, and where the job stands


class Interrupted(KeyboardInterrupt):
    """Ctrl-C or SIGTERM stopped a job. Its progress is saved, and `result` is how far it got."""

    def __init__(self, result: Any) -> None:
        super().__init__()
        self.result = result


@dataclass(frozen=True)
class Codec:
    """Turns jobs into JSON and back."""

    encode: Callable[[Any], bytes]
    decode: Callable[[bytes], Job]


@dataclass(frozen=True)
class Ending:
    standing: Standing
    steps: int
    folder: Path | None
    interrupted: bool


def drive(job: Job | None, codec: Codec, options: RunOptions) -> Ending:
    """Run `job` until it is finished or stopped. None stands for the job in the run folder."""
    if unknown := set(options) - set(RunOptions.__annotations__):
        raise TypeError(f"unexpected keyword argument {unknown.pop()!r}")
    with ExitStack() as stack:
        return _Run(job, codec, options, stack).finish()


class _Stopped(Exception):
    """A signal came, or the time is up."""


class _Run:
    def __init__(self, job: Job | None, codec: Codec, options: RunOptions, stack: ExitStack):
        self.codec, self.options, self.stack = codec, options, stack
        limit = options.get("time_limit")
        self.deadline = time.monotonic() + (math.inf if limit is None else limit)
        self.signalled = stack.enter_context(_catching_signals())
        self.folder: RunFolder | None = None
        self.job, self.checkpoint = self.open(job)
        self.over = self.checkpoint.finished  # then it may hold no lock, and must save nothing
        self.checkpoint.jobs = options.get("jobs") or self.checkpoint.jobs
        self.crew = self.hire()
        self.standing = self.job.review()
        self.note_standing()
        self.written: dict[str, object] = {}
        self.save_at = self.log_at = 0.0

    def open(self, job: Job | None) -> tuple[Job, Checkpoint]:
        """The job to run: the one in the folder if it holds the same request, or else `job`."""
        if (path := self.options.get("run")) is not None:
            self.folder = folder = RunFolder(path)
            if job:
                folder.prepare()
            if job is None and (saved := folder.load()).finished:  # it may be read-only by now
                return self.codec.decode(bytes(saved.job)), saved
            self.stack.enter_context(folder.locked())
            if folder.holds_run:
                saved = folder.load()
                if job and job.request() != saved.request:
                    raise InputError(
                        f"{path} holds another run: {saved.request}. Continue that one with "
                        "`resume`, or name a new folder"
                    )
                return self.codec.decode(bytes(saved.job)), saved
        assert job is not None
        versions = {name: version(name) for name in ("stonefield", "numba", "numpy", "ortools")}
        versions["python"] = platform.python_version()
        started = time.strftime("%Y-%m-%d %H:%M:%S %Z")
        return job, Checkpoint(job.request(), started, versions, msgspec.Raw())

    def hire(self) -> Crew:
        if address := self.options.get("scheduler"):
            return DaskCrew(address, self.options.get("jobs"))
        jobs = self.options.get("jobs")
        return LocalCrew(self.checkpoint.jobs if jobs is None else jobs, self.job.warm_up)

    def finish(self) -> Ending:
        if not self.over:
            try:
                self.work()
            finally:
                self.crew.dismiss()
        stopped = self.signalled.is_set() and not self.standing.finished
        return Ending(
            self.standing, self.checkpoint.steps, self.folder.path if self.folder else None, stopped
        )

    def work(self) -> None:
        self.save("started")
        try:
            while not self.standing.finished:
                self.play_round()
                if not self.folder and self.checkpoint.seconds > _LONG_SECONDS:
                    self.adopt_folder()
                if time.monotonic() > self.save_at and not self.standing.finished:
                    self.save()
        except _Stopped:
            if not self.folder and (self.checkpoint.rounds or self.signalled.is_set()):
                self.adopt_folder()
            self.save("interrupted" if self.signalled.is_set() else "out of time")
        else:
            try:
                self.save("finished")
            except InputError as error:  # the result itself must still reach the user
                logger.error("Error: %s", error)

    def play_round(self) -> None:
        started, checkpoint = time.monotonic(), self.checkpoint
        size = self.await_(self.crew.size)
        tasks = self.job.plan(1 if checkpoint.rounds < _SOLO_ROUNDS else size, _BUDGET)
        try:
            results = self.await_(self.crew.run, [task.work for task in tasks])
        except (InputError, MemoryError):
            self.save("failed")
            raise
        for task, (steps, result) in zip(tasks, results, strict=True):
            task.then(result)
            checkpoint.steps += steps
        before, self.standing = self.standing, self.job.review()
        seconds = time.monotonic() - started
        checkpoint.seconds += seconds if checkpoint.rounds else min(seconds, 1)  # less compiling
        checkpoint.rounds += 1
        self.note_standing()
        if self.standing.bounds != before.bounds:
            logger.info("%s", self.standing.summary)
            self.save_at = self.log_at = 0
        if progress := self.options.get("progress"):
            progress(checkpoint.steps, self.standing.summary)

    def await_(self, function: Callable[..., Value], *arguments: Any) -> Value:
        future = None
        while not self.signalled.is_set() and time.monotonic() < self.deadline:
            future = future or in_background(function, *arguments)
            if wait([future], _NAP_SECONDS).done and not self.signalled.is_set():
                return future.result()
        raise _Stopped

    def note_standing(self) -> None:
        checkpoint, standing = self.checkpoint, self.standing
        checkpoint.job = msgspec.Raw(self.codec.encode(self.job))
        checkpoint.finished, checkpoint.summary = standing.finished, standing.summary
        last = checkpoint.history[-1] if checkpoint.history else None
        if standing.bounds and standing.bounds != (last and (last.lower, last.upper)):
            checkpoint.history.append(Milestone(checkpoint.seconds, *standing.bounds))

    def adopt_folder(self) -> None:
        self.folder = RunFolder.fresh()
        self.stack.enter_context(self.folder.locked())
        self.save("started")
        logger.info("This run is kept in %s", self.folder.path)

    def save(self, event: str = "") -> None:
        """Save the checkpoint first, so that no file is ever ahead of it."""
        if not self.folder:
            return
        started, checkpoint = time.monotonic(), self.checkpoint
        try:
            self.folder.save(checkpoint)
            for name, content in self.standing.files.items():
                if self.written.get(name) != content:
                    write_atomically(self.folder.path / name, str(content))
                    self.written[name] = content
        except InputError as error:
            raise InputError(f"{error}. What was saved before is intact: `resume` it") from None
        if event == "started":
            self.folder.log(f"started: {checkpoint.request}; versions {checkpoint.versions}")
        elif event or started > self.log_at:
            self.folder.log(f"{event or 'working'}: {checkpoint.summary}; {checkpoint.steps} steps")
            self.log_at = started + _LOG_SECONDS
        pause = min(max(_SAVE_SECONDS, 50 * (time.monotonic() - started)), 30)
        self.save_at = started + pause if checkpoint.rounds else 0


@contextmanager
def _catching_signals() -> Iterator[threading.Event]:
    """An event that Ctrl-C and SIGTERM set. Only the main thread can have one that works."""
    signalled = threading.Event()
    on_main = threading.current_thread() is threading.main_thread()
    numbers = (signal.SIGINT, signal.SIGTERM) if on_main else ()
    before = [signal.signal(number, lambda *_: signalled.set()) for number in numbers]
    try:
        yield signalled
    finally:
        for number, handler in zip(numbers, before, strict=True):
            signal.signal(number, handler or signal.SIG_DFL)
