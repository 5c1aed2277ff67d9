"""Driving any job, round by round, until it is finished or stopped.

The main thread never computes. It waits for a round in short naps, so it can stop at any moment
and save the state from before that round.
"""

import logging
import math
import time
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import partial
from os import PathLike
from typing import Any, TypedDict, TypeVar

from stonefield.models import InputError
from stonefield.search.runs.cluster import DaskWorkers
from stonefield.search.runs.folder import load_job
from stonefield.search.runs.job import Job, JobFormat, Snapshot, WorkerTask
from stonefield.search.runs.local import LocalWorkers, Results, WorkerDied
from stonefield.search.runs.recorder import Recorder
from stonefield.search.runs.signals import Signals, Stopped, catching_signals
from stonefield.verify.runtime.workers import worker_count

Value = TypeVar("Value")
Workers = LocalWorkers | DaskWorkers

_BUDGET = 60_000_000  # steps for one worker in one round: up to about a second
_SOLO_ROUNDS = 3  # most questions are answered by then, with no need to share them out
_LONG_SECONDS = 10.0  # a run without a folder gets one after this
_COMPILING_SECONDS = 30.0  # or this much later, while it is in its first round
_MOST_DEATHS = 8  # in one round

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


class RunFailed(InputError):
    """A full disk or a lost scheduler stopped a job. `result` is how far it got."""

    result: Any


def drive(job: Job | None, storage: JobFormat, options: RunOptions) -> Any:
    """Run `job`, or the job in the run folder, for its result with `steps` and `folder` set."""
    if unknown := set(options) - set(RunOptions.__annotations__):
        raise TypeError(f"unexpected keyword argument {unknown.pop()!r}")
    if (jobs := options.get("jobs")) is not None:
        worker_count(jobs)
    limit = options.get("time_limit")
    deadline = time.monotonic() + (math.inf if limit is None else limit)
    with catching_signals() as signals, ExitStack() as locks:
        recorder = Recorder.open(options.get("run"), job.request() if job else None, storage, locks)
        if saved := bytes(recorder.checkpoint.job):
            job = load_job(recorder.checkpoint, storage, options.get("run"))
        assert job is not None
        recorder.note(job.review(), saved or storage.encode(job))
        return _Run(job, storage, recorder, options, signals, deadline).finish()


@dataclass
class _Run:
    job: Job
    storage: JobFormat
    recorder: Recorder
    options: RunOptions
    signals: Signals
    deadline: float
    keep_at: float = math.inf
    rounds: int = 0  # since this start

    def finish(self) -> Any:
        recorder = self.recorder
        if recorder.checkpoint.finished:
            recorder.restore_files()
            return replace(self.result(), read_back=True)
        try:
            self.work()
        except InputError as error:
            if recorder.snapshot.finished:  # only saving it failed, and the answer stands
                logger.error("Error: %s", error)
            elif recorder.checkpoint.rounds:
                failure = RunFailed(error.id, **error.values)
                failure.result = self.result()
                raise failure from None
            else:
                raise
        if self.signals.caught and not recorder.snapshot.finished:
            raise Interrupted(self.result())
        return self.result()

    def result(self) -> Any:
        recorder = self.recorder
        folder = recorder.folder.path if recorder.folder else None
        return replace(recorder.snapshot.result, steps=recorder.checkpoint.steps, folder=folder)

    def choose_workers(self) -> Workers:
        """A resumed run keeps its number of local workers, and with that its course."""
        checkpoint, jobs = self.recorder.checkpoint, self.options.get("jobs")
        if (address := self.options.get("scheduler")) is not None:
            return DaskWorkers(address, jobs)
        checkpoint.jobs = jobs or checkpoint.jobs
        return LocalWorkers(checkpoint.jobs, self.job.warm_up)

    def work(self) -> None:
        """Play rounds, and save however they end."""
        recorder, workers, event = self.recorder, self.choose_workers(), "failed"
        recorder.start()
        self.keep_at = time.monotonic() + _LONG_SECONDS + _COMPILING_SECONDS
        try:
            while not recorder.snapshot.finished:
                self.save_if_due()
                self.play_round(workers)
                self.keep_at = min(self.keep_at, time.monotonic() + _LONG_SECONDS)
            event = "finished"
        except Stopped:
            event = "interrupted" if self.signals.caught else "out of time"
        finally:
            workers.release()
            if event != "finished" and (recorder.checkpoint.rounds or self.signals.caught):
                recorder.keep()
            recorder.save()
            recorder.log(event)

    def play_round(self, workers: Workers) -> None:
        started, checkpoint = time.monotonic(), self.recorder.checkpoint
        slots = 1 if checkpoint.rounds < _SOLO_ROUNDS else self.wait_for(workers.size)
        tasks = self.wait_for(self.job.plan, slots, _BUDGET)
        results = self.perform(workers, tasks)
        snapshot, encoded = self.wait_for(self.conclude, tasks, results)
        seconds = time.monotonic() - started
        if not self.rounds:
            checkpoint.latest_start = checkpoint.seconds
        self.rounds += 1
        checkpoint.seconds += seconds if checkpoint.rounds else min(seconds, 1)  # less compiling
        checkpoint.steps += sum(steps for steps, _ in results)
        checkpoint.rounds += 1
        moved = snapshot.bounds != self.recorder.snapshot.bounds
        self.recorder.note(snapshot, encoded)
        if moved and not snapshot.finished:
            logger.info("%s", snapshot.summary)
        if progress := self.options.get("progress"):
            progress(checkpoint.steps, snapshot.summary)

    def perform(self, workers: Workers, tasks: list[WorkerTask]) -> Results:
        """Workers get copies of their tasks, so a round that loses one can be played again."""
        for _ in range(_MOST_DEATHS):
            try:
                return self.wait_for(workers.run, [task.work for task in tasks])
            except WorkerDied:
                logger.warning("A worker died. Its task will be done again.")
        raise InputError(
            "workers died {deaths} times on the same tasks. If they are short of memory, "
            "lower --jobs",
            deaths=_MOST_DEATHS,
        )

    def conclude(self, tasks: list[WorkerTask], results: Results) -> tuple[Snapshot, bytes]:
        for task, (_, result) in zip(tasks, results, strict=True):
            task.then(result)
        return self.job.review(), self.storage.encode(self.job)

    def wait_for(self, function: Callable[..., Value], *arguments: Any) -> Value:
        call = partial(function, *arguments)
        return self.signals.wait_for(call, self.deadline, self.save_if_due)

    def save_if_due(self) -> None:
        """Also called during a round, since on a huge instance one can take minutes."""
        if time.monotonic() > self.keep_at:
            self.recorder.keep()
        self.recorder.save_if_due()
