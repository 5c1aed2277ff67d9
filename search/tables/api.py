"""Asking a question of a table problem, as a run."""

import logging
import math
import time
from dataclasses import replace
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any

from stonefield.models import InputError
from stonefield.models.io.files import check_writable
from stonefield.models.limits import within
from stonefield.models.tables import TableProblem
from stonefield.search.runs import Interrupted, RunOptions
from stonefield.search.runs.folder import RunFolder
from stonefield.search.runs.job import JobFormat, Status
from stonefield.search.runs.runner import drive
from stonefield.search.runs.signals import Stopped, catching_signals
from stonefield.search.tables.certifying import certificate_of
from stonefield.search.tables.identity import PARTS, identity
from stonefield.search.tables.job import TableJob
from stonefield.search.tables.program import Program, Untranslatable
from stonefield.search.tables.programs import program_of
from stonefield.search.tables.question import Goal, TableQuestion
from stonefield.search.tables.results import FoundTable
from stonefield.search.tables.samples import SamplePlayer
from stonefield.search.tables.saved import TABLE_FILE, TAG, SavedTableJob
from stonefield.search.tables.stopping import Stop
from stonefield.search.tables.subtrees import Subtree
from stonefield.search.tables.tuning import TUNING
from stonefield.verify.runtime.shipping import can_travel
from stonefield.verify.tables.reach import Reach

logger = logging.getLogger("stonefield")

# A plain function may fill a cache of its own as it is searched. That is no change by the user, so
# this keeps what such a problem was before, by what it has become.
_drifted: dict[str, dict[str, str]] = {}


def ask(
    problem: TableProblem,
    goal: Goal,
    options: RunOptions,
    certificate: str | PathLike[str] | None = None,
    replay_time: float | None = None,
) -> Any:
    started, folder = time.monotonic(), options.get("run")
    _check_request(problem, goal, certificate, options)
    # The checker can confirm a cone only where it can leave the other entries unknown.
    cones = certificate is None or Reach(problem.play).only_computes
    question, stop = TableQuestion(problem, goal, _program(problem, goal, cones)), Stop()
    replay_limit = math.inf
    if replay_time is not None and question.program:
        replay_limit = within("replay_time", replay_time, 0, math.inf, whole=False)
    parts = identity(question)
    parts = _drifted.get(repr(parts), parts)
    cases, compiled = len(problem.cases), question.program is not None
    fresh = SavedTableJob(goal, parts, problem.sizes.shape, cases, compiled, [Subtree()])

    def decode(data: bytes) -> TableJob:
        saved = SavedTableJob.decode(data)
        _check_same(saved, parts, question, folder)
        saved.compiled = compiled
        return TableJob(question, saved, stop, replay_limit)

    storage = JobFormat(
        (TAG,), lambda job: job.saved.encode(), decode, (TABLE_FILE,), ("llvmlite",)
    )
    try:
        result = drive(TableJob(question, fresh, stop, replay_limit), storage, options)
        if certificate is None:
            return result
        limit = options.get("time_limit")
        deadline = started + (math.inf if limit is None else limit)
        return _certified(question, result, Path(certificate), stop, deadline)
    finally:
        stop.set()
        if not compiled:
            _drifted[repr(identity(question))] = parts


def _check_request(
    problem: TableProblem, goal: Goal, certificate: str | PathLike[str] | None, options: RunOptions
) -> None:
    if goal is Goal.BEST and not problem.cases:
        raise InputError("with no cases there is no worst cost")
    if options.get("scheduler") is not None and not can_travel(problem):
        raise InputError("the function names something that cannot be sent to workers")
    if certificate is not None and (folder := options.get("run")) is not None:
        RunFolder(folder).check_output(Path(certificate))
    elif certificate is not None:
        check_writable(certificate)


def _program(problem: TableProblem, goal: Goal, cones: bool) -> Program | None:
    try:
        return program_of(problem, goal is Goal.BEST, cones)
    except Untranslatable as error:
        logger.warning(
            "The function cannot be compiled: %s. It runs as plain Python, which is often 1,000 "
            "times slower.",
            error,
        )
        return None


def _check_same(
    saved: SavedTableJob, parts: dict[str, str], question: TableQuestion, folder: object
) -> None:
    for name, then in saved.identity.items():
        if parts.get(name) != then:
            raise InputError(
                "{folder} holds another run: its {part} was not the same. Undo the change, or name "
                "a new folder",
                folder=folder,
                part=PARTS[name],
            )
    if sample := SamplePlayer(question.problem, question.costs).first_changed(saved.samples):
        raise InputError(
            "{folder} holds another run: its function gave another answer in the case {case}. Undo "
            "the change, or name a new folder",
            folder=folder,
            case=question.problem.cases[sample.case],
        )


def _certified(
    question: TableQuestion, result: FoundTable, path: Path, stop: Stop, deadline: float
) -> FoundTable:
    """The verdict stands, even if there can be no certificate of it."""
    if result.status not in (Status.IMPOSSIBLE, Status.OPTIMAL):
        return result
    with catching_signals() as signals:
        try:
            proof = signals.wait_for(partial(certificate_of, question, result, stop), deadline)
        except Stopped:
            if signals.caught:
                raise Interrupted(result) from None
            logger.warning("The time ran out before the certificate was written.")
            return result
        if proof is None:
            most = f"{TUNING.most_proof_nodes:,}"
            logger.warning("No certificate is written: its proof has more than %s nodes.", most)
            return result
        proof.write(path)
    return replace(result, certificate=path)
