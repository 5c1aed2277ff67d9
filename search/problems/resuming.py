"""Making sure that a saved run is of the problem at hand, before it goes on or answers."""

import copy
import math
import reprlib
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any

from stonefield.models import InputError
from stonefield.search.backtrack import Backtracker, Cursor, Problem
from stonefield.search.problems import format2
from stonefield.search.problems.identity import numbers_outside
from stonefield.search.problems.job import ProblemJob
from stonefield.search.runs.folder import Checkpoint, RunFolder
from stonefield.verify.runtime.digest import digest

_SHORT_SECONDS = 3.0  # a finished run that took no longer is simply searched again


def saved_name(problem: Problem[Any], folder: RunFolder | None) -> str | None:
    """What the folder calls this problem, if it was begun in format 2."""
    if not folder or not folder.holds_run:
        return None
    name = folder.load(quietly=True).request.partition(" ")[2]
    return name if "<data " in name and name in format2.names_of(problem) else None


def check_same(job: ProblemJob, folder: RunFolder) -> None:
    """Raise `InputError` if the job that was loaded from `folder` is of another problem."""
    for difference in _differences(job, folder.load(quietly=True)):
        raise InputError(
            "{folder} holds another run: {difference}. Undo the change, or name a new folder",
            folder=folder.path,
            difference=difference,
        )


def _differences(job: ProblemJob, saved: Checkpoint) -> Iterator[str]:
    now = numbers_outside(job.problem)
    for name, then in job.numbers.items():
        if now.get(name, then) != then:
            yield f"there `{name}` is {then}, not {now[name]}"
    for group in job.sample.groups:
        if (prefix := group.first_difference(job.problem)) is not None:
            yield f"its problem gives another answer for the prefix {_shown(prefix)}"
    if job.sample.offered and not job.sample.groups:
        return  # its answers are left to chance
    if job.solution is not None:
        if not _reaches(job.problem, job.solution):
            yield f"its solution {_shown(job.solution)} is none of this problem"
    elif not job.trees:
        if _contradicts(job, saved):
            yield f"its result does not hold for this problem ({saved.summary})"
    elif not job.sample.offered:  # format 2, whose only trace of the problem is the stack
        for tree in job.trees:
            if not _leads_to(job.problem, tree):
                yield f"this problem does not lead to the prefix {_shown(tree.path)}"


def _contradicts(job: ProblemJob, saved: Checkpoint) -> bool:
    """Search again from nothing, for a short while, if the run was short or has no sample."""
    if job.sample.offered and saved.seconds > _SHORT_SECONDS:
        return False
    # With no sample to go by, a tree that is far larger is a difference too.
    most_steps = math.inf if job.sample.offered else 2 * saved.steps + 100
    deadline = time.monotonic() + 2 * _SHORT_SECONDS
    tree, fresh = Backtracker[Any](), copy.deepcopy(job.problem)
    solutions = tree.advance(fresh, most_steps, lambda: time.monotonic() > deadline)
    count = sum(1 for _ in islice(solutions, job.count + 1))
    if tree.exhausted:
        return count != job.count
    return count > job.count or tree.steps >= most_steps


def _reaches(problem: Problem[Any], solution: Sequence[Any]) -> bool:
    fresh = copy.deepcopy(problem)
    if not all(_gives(fresh, solution[:k], [choice]) for k, choice in enumerate(solution)):
        return False
    return fresh.is_solution(list(solution))


def _leads_to(problem: Problem[Any], tree: Backtracker[Any]) -> bool:
    fresh = copy.deepcopy(problem)
    for depth, level in enumerate(tree.levels):
        children = [*tree.path[depth : depth + 1], *level.waiting]
        if children and not _gives(fresh, tree.path[:depth], children):
            return False
    return True


def _gives(problem: Problem[Any], prefix: Sequence[Any], children: Sequence[Any]) -> bool:
    """Whether `prefix` is expanded, and all of `children` are in its batches."""
    if problem.is_solution(list(prefix)):
        return False
    cursor: Cursor | None = ()
    while cursor is not None:  # there may be no last batch
        batch = problem.expand(list(prefix), cursor)
        given, cursor = batch.children, batch.cursor
        digests = set(map(digest, given))
        children = [c for c in children if digest(c) not in digests and not _among(c, given)]
        if not children:
            return True
    return False


def _among(choice: Any, choices: Sequence[Any]) -> bool:
    """A choice may have cached something since it was made, and still be equal."""
    with suppress(ValueError):  # arrays have no truth value
        return choice in choices
    return False


def _shown(prefix: Sequence[Any]) -> str:
    return reprlib.repr(tuple(prefix))
