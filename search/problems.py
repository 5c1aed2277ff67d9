"""Finding or counting the solutions of a user's own problem, as a run.

Nothing is known of what one `expand` costs, so these tasks go by the clock and not by steps.
Which solution is found may then differ between runs. A count never does.
"""

import copy
import dis
import hashlib
import inspect
import pickle
import time
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from types import CodeType
from typing import Any, Generic, Unpack

import joblib
import msgspec

from stonefield.models import InputError
from stonefield.search.backtrack import (
    Backtracker,
    Choice,
    Level,
    Problem,
    Subtrees,
    deal,
    hand_back,
)
from stonefield.search.runs import RunOptions
from stonefield.search.runs.job import JobFormat, RunResult, Snapshot, Status, Task
from stonefield.search.runs.runner import drive

_TASK_SECONDS = 0.5
_TREES_PER_TASK = 16  # most subtrees are soon exhausted


@dataclass(frozen=True)
class Found(RunResult, Generic[Choice]):
    """`impossible` means that every child that `expand` gave was tried."""

    status: Status
    solution: tuple[Choice, ...] | None = None

    def __str__(self) -> str:
        said = {Status.FOUND: "Found a solution.", Status.IMPOSSIBLE: "Impossible: no solution."}
        return said.get(self.status, "Undecided: no solution found yet.")


@dataclass(frozen=True)
class Counted(RunResult):
    """Unless it is `complete`, there may be more."""

    count: int
    complete: bool

    def __str__(self) -> str:
        return f"{'Exactly' if self.complete else 'So far'} {self.count:,} solutions."


def find_solution(problem: Problem[Choice], **options: Unpack[RunOptions]) -> Found[Choice]:
    """Search `problem` depth first, for a solution or until it is exhausted."""
    return _run(problem, False, options)


def count_solutions(problem: Problem[Any], **options: Unpack[RunOptions]) -> Counted:
    """Count the prefixes for which `problem.is_solution` holds."""
    return _run(problem, True, options)


@dataclass
class _Progress:
    trees: list[Backtracker[Any]] = field(default_factory=lambda: [Backtracker()])
    count: int = 0
    solution: tuple[Any, ...] | None = None


class _Stored(msgspec.Struct, tag_field="job", tag="problem"):
    """A choice may be any object, so it is pickled. No class of ours is, since those may move."""

    count: int
    choices: bytes  # (the solution, and for each subtree its path and its levels)

    @classmethod
    def of(cls, progress: _Progress) -> "_Stored":
        trees = [
            (t.path, [(k.waiting, k.cursor, k.blame) for k in t.levels]) for t in progress.trees
        ]
        return cls(progress.count, pickle.dumps((progress.solution, trees)))

    def progress(self) -> _Progress:
        solution, stored = pickle.loads(self.choices)
        trees = [Backtracker(path, [Level(*level) for level in levels]) for path, levels in stored]
        return _Progress(trees, self.count, solution)


@dataclass
class _Job:
    problem: Problem[Any]
    name: str
    counting: bool
    progress: _Progress = field(default_factory=_Progress)

    def request(self) -> str:
        return f"{'count_solutions' if self.counting else 'find_solution'} {self.name}"

    def plan(self, slots: int, budget: int) -> list[Task]:
        groups = deal(self.progress.trees, slots, 1 if slots == 1 else slots * _TREES_PER_TASK)
        return [
            Task(partial(_search, self.problem, g, self.counting), partial(self._take, g))
            for g in groups
        ]

    def _take(self, dealt: list[Backtracker[Any]], made: _Progress) -> None:
        hand_back(self.progress.trees, dealt, made.trees)
        self.progress.count += made.count
        if self.progress.solution is None:
            self.progress.solution = made.solution

    def review(self) -> Snapshot:
        progress, exhausted = self.progress, not self.progress.trees
        result: RunResult
        if self.counting:
            result = Counted(progress.count, exhausted, finished=exhausted)
        elif progress.solution is not None:
            result = Found(Status.FOUND, progress.solution, finished=True)
        else:
            result = Found(Status.IMPOSSIBLE if exhausted else Status.UNDECIDED, finished=exhausted)
        return Snapshot(result, str(result))

    def warm_up(self) -> None:
        pass


def _search(
    problem: Problem[Any], trees: list[Backtracker[Any]], counting: bool
) -> tuple[int, _Progress]:
    share = Subtrees(trees)
    made = _Progress(share.trees)
    deadline = time.monotonic() + _TASK_SECONDS
    for solution in share.solutions(problem, lambda: time.monotonic() > deadline):
        if not counting:
            made.solution = solution
            break
        made.count += 1
    return share.steps, made


def _run(problem: Problem[Any], counting: bool, options: RunOptions) -> Any:
    for method in ("is_solution", "expand"):
        if not callable(getattr(problem, method, None)) or isinstance(problem, type):
            raise InputError(
                "a problem is an object with a method `{method}`, not {problem!r}",
                method=method,
                problem=problem,
            )
    try:  # the search works on a copy, so that a cache in it never changes the user's own
        problem = copy.deepcopy(problem)
    except (TypeError, pickle.PicklingError) as error:
        raise InputError("the problem cannot be copied to workers: {cause}", cause=error) from None
    name = _name(problem)

    def decode(data: bytes) -> _Job:
        stored = msgspec.json.decode(data, type=_Stored)
        return _Job(problem, name, counting, stored.progress())

    return drive(_Job(problem, name, counting), JobFormat(("problem",), _encode, decode), options)


def _encode(job: _Job) -> bytes:
    try:
        return msgspec.json.encode(_Stored.of(job.progress))
    except (TypeError, AttributeError, pickle.PicklingError) as error:
        raise InputError(
            "the choices that `expand` gives cannot be saved: {cause}", cause=error
        ) from None


def _name(problem: Problem[Any]) -> str:
    """Its class and a digest of its data, so that a run never goes on with another instance."""
    attributes = {key: getattr(problem, key, None) for key in dir(problem) if key[:2] != "__"}
    data = {key: value for key, value in attributes.items() if not callable(value)}
    for method in attributes.values():
        if inspect.isfunction(function := getattr(method, "__func__", method)):
            outside = {**function.__globals__, **inspect.getclosurevars(function).nonlocals}
            for name in _names_in(function.__code__):
                # A list or a dict outside the object is as likely a log as a setting.
                if isinstance(outside.get(name), int | float | str | tuple | set | frozenset):
                    data[f"outside {name}"] = outside[name]
    return f"{type(problem).__name__} <data {_digest(data)[:12]}>"


def _names_in(code: CodeType) -> set[str]:
    """The names that a function reads and does not assign, as it would a counter."""
    inner = (_names_in(each) for each in code.co_consts if isinstance(each, CodeType))
    assigned = {step.argval for step in dis.get_instructions(code) if "STORE" in step.opname}
    return {*code.co_names, *code.co_freevars}.union(*inner) - assigned


def _digest(value: object) -> str:
    """The same for equal data in any process, where sets come in another order."""
    parts: object = type(value).__name__  # all that is known of what cannot be pickled
    if isinstance(value, dict):
        parts = sorted(map(_digest, value.items()))
    elif isinstance(value, set | frozenset):
        parts = sorted(map(_digest, value))
    elif isinstance(value, list | tuple):
        parts = list(map(_digest, value))
    elif isinstance(value, int | float | str):
        parts = value
    else:
        with suppress(TypeError, AttributeError, pickle.PicklingError):
            parts = joblib.hash(value)
    return hashlib.sha256(repr(parts).encode()).hexdigest()
