"""A user's problem as a job: its tasks, and what a checkpoint keeps of it.

Nothing is known of what one `expand` costs, so these tasks go by the clock and not by steps.
Which solution is found may then differ between runs. A count never does.
"""

import copy
import pickle
import reprlib
import time
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import msgspec

from stonefield.models import InputError
from stonefield.search.backtrack import Backtracker, Level, Problem, Subtrees, deal, hand_back
from stonefield.search.problems.identity import numbers_outside
from stonefield.search.problems.results import Counted, Found
from stonefield.search.problems.sample import PrefixSample, Probe, ProbeGroup, Watched
from stonefield.search.runs.job import RunResult, Snapshot, Status, WorkerTask
from stonefield.verify.runtime.shipping import Shipped

_TASK_SECONDS = 0.5
_TREES_PER_TASK = 16  # most subtrees are soon exhausted
_MOST_SHOWN = 2_000  # characters of a solution
_QUICK_SECONDS = 0.1  # a worker first answers a group that takes no longer


@dataclass
class _Made:
    """What one task did."""

    trees: list[Backtracker[Any]]  # what is left of its share
    count: int = 0
    solution: tuple[Any, ...] | None = None
    probes: list[Probe] = field(default_factory=list)
    numbers: dict[str, int] = field(default_factory=dict)  # those outside it, afterwards


class _Stored(msgspec.Struct, tag_field="job", tag="problem"):
    """A choice may be any object, so it is pickled. No class of ours is, since those may move."""

    count: int
    choices: bytes  # (the solution, and for each subtree its path and its levels)
    sample: bytes = b""  # (how many groups were offered, and the fields of each that is kept)
    numbers: dict[str, str] | None = None  # in hexadecimal, since they may be of any size
    status: Status | None = None  # of a search. These two are for reports, which open no pickle
    solution: str = ""


def saved_outcome(data: bytes) -> tuple[Status | None, str]:
    """A saved job's status and the start of its solution, where it has them."""
    stored = msgspec.json.decode(data, type=_Stored)
    return stored.status, stored.solution


class ProblemJob:
    def __init__(self, problem: Problem[Any], name: str, counting: bool) -> None:
        self.problem = problem  # as it was given: no search touches it
        self.searched = copy.deepcopy(problem)
        self.name, self.counting = name, counting
        self.trees: list[Backtracker[Any]] = [Backtracker()]
        self.count = 0
        self.solution: tuple[Any, ...] | None = None
        self.sample = PrefixSample()
        self.numbers = numbers_outside(problem)

    def request(self) -> str:
        return f"{'count_solutions' if self.counting else 'find_solution'} {self.name}"

    def plan(self, slots: int, budget: int) -> list[WorkerTask]:
        wanted = 1 if slots == 1 else slots * _TREES_PER_TASK
        quick = [group for group in self.sample.groups if group.seconds < _QUICK_SECONDS]
        tasks = []
        for share in deal(self.trees, slots, wanted):
            here = partial(_search, self.searched, share, self.counting)
            elsewhere = partial(_search_if_same, quick[:1], self.problem, share, self.counting)
            tasks.append(WorkerTask(Shipped(here, elsewhere), partial(self._take, share)))
        return tasks

    def _take(self, dealt: list[Backtracker[Any]], made: _Made) -> None:
        hand_back(self.trees, dealt, made.trees)
        self.count += made.count
        if self.solution is None:
            self.solution = made.solution
        self.sample.offer(self.problem, made.probes)
        # A number that the search itself changes is a counter, and no setting.
        self.numbers = dict(self.numbers.items() & made.numbers.items())

    def review(self) -> Snapshot:
        exhausted = not self.trees
        result: RunResult
        if self.counting:
            result = Counted(self.count, exhausted, finished=exhausted)
        elif self.solution is not None:
            result = Found(Status.FOUND, self.solution, finished=True)
        else:
            result = Found(Status.IMPOSSIBLE if exhausted else Status.UNDECIDED, finished=exhausted)
        return Snapshot(result, str(result))

    def warm_up(self) -> None:
        pass

    def dump(self) -> bytes:
        trees = [(t.path, [(k.waiting, k.cursor, k.blame) for k in t.levels]) for t in self.trees]
        groups = [(group.probes, group.answers, group.seconds) for group in self.sample.groups]
        try:
            choices = pickle.dumps((self.solution, trees))
            sample = pickle.dumps((self.sample.offered, groups))
        except (TypeError, AttributeError, pickle.PicklingError) as error:
            message = "the choices that `expand` gives cannot be saved: {cause}"
            raise InputError(message, cause=error) from None
        numbers = {name: hex(value) for name, value in self.numbers.items()}
        result = self.review().result
        status = result.status if isinstance(result, Found) else None
        solution = "" if self.solution is None else repr(self.solution)[:_MOST_SHOWN]
        return msgspec.json.encode(_Stored(self.count, choices, sample, numbers, status, solution))

    def load(self, data: bytes) -> None:
        stored = msgspec.json.decode(data, type=_Stored)
        self.count = stored.count
        self.solution, trees = pickle.loads(stored.choices)
        self.trees = [Backtracker(path, [Level(*k) for k in levels]) for path, levels in trees]
        if stored.sample:
            offered, groups = pickle.loads(stored.sample)
            self.sample = PrefixSample([ProbeGroup(*group) for group in groups], offered)
        if stored.numbers is not None:
            self.numbers = {name: int(text, 16) for name, text in stored.numbers.items()}


def _search(
    problem: Problem[Any], trees: list[Backtracker[Any]], counting: bool
) -> tuple[int, _Made]:
    share, watched = Subtrees(trees), Watched(problem)
    made = _Made(share.trees)
    deadline = time.monotonic() + _TASK_SECONDS
    for solution in share.solutions(watched, lambda: time.monotonic() > deadline):
        if not counting:
            made.solution = solution
            break
        made.count += 1
    made.probes, made.numbers = watched.probes(), numbers_outside(problem)
    return share.steps, made


def _search_if_same(
    groups: list[ProbeGroup], problem: Problem[Any], trees: list[Backtracker[Any]], counting: bool
) -> tuple[int, _Made]:
    """A worker may see other files than the caller, or another version of a package."""
    for group in groups:
        if (prefix := group.first_difference(problem)) is not None:
            raise InputError(
                "on a worker the problem gives another answer for the prefix {prefix}. Give the "
                "workers the same files and modules, or pass jobs=1",
                prefix=reprlib.repr(prefix),
            )
    return _search(problem, trees, counting)
