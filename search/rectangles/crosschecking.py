"""The cross-check: every solver on every case that it takes, until two of them differ."""

import time
from collections import Counter, deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice
from typing import NamedTuple

from ...models import InputError
from ...models.rectangles.points import CONTEST_POINTS, Point, PointSet, within_contest_limits
from ...verify.rectangles.compare import (
    LITERAL_POINTS,
    Counterexample,
    Fault,
    Solver,
    compare,
    method_solvers,
)
from ...verify.rectangles.program import MAX_SECONDS, Function, Program, guarded
from ...verify.rectangles.shrink import shrink
from ...verify.workers import parallel_map, worker_count
from .cases import SLOW_GRID, Case, Family, families
from .cpsat import count_with_cpsat

USER = "yours"
_CPSAT_POINTS = 30


@dataclass
class Report:
    """What a cross-check found. `passed[family][solver]` counts the sets that solver agreed on."""

    passed: dict[str, Counter[str]] = field(default_factory=dict)
    counterexample: Counterexample | None = None

    @property
    def agree(self) -> bool:
        return self.counterexample is None


def crosscheck(
    solver: str | Sequence[str] | Function | None = None,
    *,
    cases: int = 200,
    seed: int = 0,
    grid: int = 4,
    max_points: int = CONTEST_POINTS,
    timeout: float = 10,
    shrink_time: float = 20,
    jobs: int | None = None,
    progress: Callable[[int, int, str], None] = lambda done, total, note: None,
) -> Report:
    """Compare the four methods, CP-SAT and `solver`, and shrink the first failure.

    `solver` is a command, as one string or as its arguments, with `timeout` seconds for each run.
    Or it is a function from a list of points to their answers, called in this thread with no limit.
    The cases are the subsets of `grid` x `grid`, `cases` random sets, and hard shapes of up to
    `max_points`. A counterexample of over 100 points is shrunk for at most `shrink_time` seconds.
    """
    _check_range("--cases", cases, 0, 10**9)
    _check_range("--seed", seed, 0, 2**63)
    _check_range("--grid", grid, 1, SLOW_GRID + 1)
    _check_range("--max-points", max_points, 1, CONTEST_POINTS)
    _check_range("--timeout", timeout, 0.001, MAX_SECONDS)
    _check_range("--shrink-time", shrink_time, 0, MAX_SECONDS)
    jobs = worker_count(jobs)
    plan = families(cases, seed, grid, max_points)
    users_plan = [] if solver is None else [family for family in plan if not family.methods_only]
    run = _Run(sum(family.size for family in users_plan + plan), progress, shrink_time)

    # The user's solver goes first, and alone: its verdict comes soonest, and no other work
    # competes with it for its time limit.
    if callable(solver):
        run.check_user(users_plan, guarded(solver), partial(map, _check))
    elif solver is not None:
        with ThreadPoolExecutor(jobs) as pool, Program(solver, timeout) as program:
            run.check_user(users_plan, program, partial(_check_in_threads, pool, 4 * jobs))
    if run.report.agree:
        run.check_methods(plan, jobs)
    return run.report


class _Task(NamedTuple):
    family: str
    cases: list[Case]
    solvers: list[Solver]


class _Result(NamedTuple):
    family: str
    cases: int
    passed: Counter[str]
    counterexample: Counterexample | None


@dataclass
class _Run:
    total: int
    progress: Callable[[int, int, str], None]
    shrink_time: float
    report: Report = field(default_factory=Report)
    done: int = 0

    def check_user(
        self,
        plan: list[Family],
        solve: Callable[[PointSet], list[int]],
        check_all: Callable[[Iterable[_Task]], Iterator[_Result]],
    ) -> None:
        methods = method_solvers()
        literal, *_, corners = methods
        solvers = [literal, corners, Solver(USER, solve, within_contest_limits)]
        tasks = (task for family in plan for task in _tasks(family, 1, solvers))
        if found := self._first_failure(check_all(tasks), counted={USER}):
            found = self._shrink(found, solvers)
            # Blame the user only where every one of our own methods is of one mind.
            points = PointSet(found.points)
            ours = compare(points, _taking(points, methods))
            self.report.counterexample = replace(ours, case=found.case) if ours else found

    def check_methods(self, plan: list[Family], jobs: int) -> None:
        methods = method_solvers()
        solvers = [*methods, Solver("cpsat", count_with_cpsat, lambda p: len(p) <= _CPSAT_POINTS)]
        tasks = (
            task
            for family in plan
            for task in _tasks(family, family.batch, methods if family.methods_only else solvers)
        )
        results = parallel_map(_check, tasks, jobs)
        if found := self._first_failure(results, counted={solver.name for solver in solvers}):
            self.report.counterexample = self._shrink(found, solvers)

    def _first_failure(
        self, results: Iterable[_Result], counted: set[str]
    ) -> Counterexample | None:
        """Results come in the order of the cases, so the workers do not affect which is first."""
        try:
            for result in results:
                tally = self.report.passed.setdefault(result.family, Counter())
                tally.update({name: n for name, n in result.passed.items() if name in counted})
                if result.counterexample:
                    return result.counterexample
                self.done += result.cases
                self.progress(self.done, self.total, result.family)
            return None
        finally:
            if isinstance(results, Generator):
                results.close()  # cancels the work that is still to come

    def _shrink(self, found: Counterexample, solvers: list[Solver]) -> Counterexample:
        if found.fault is Fault.TIME_OUT:  # each attempt would cost the limit, and be a coin toss
            return found
        named = {"literal", found.reference, found.solver}
        rivals = [solver for solver in solvers if solver.name in named]
        deadline = time.monotonic() + self.shrink_time

        def attempt(part: list[Point]) -> Counterexample | None:
            points = PointSet(part)
            return compare(points, _taking(points, rivals))

        def give_up(size: int) -> bool:
            self.progress(self.done, self.total, f"shrinking a counterexample: {size} points")
            return size > LITERAL_POINTS and time.monotonic() >= deadline

        return shrink(found, attempt, give_up)


def _tasks(family: Family, batch: int, solvers: list[Solver]) -> Iterator[_Task]:
    cases = iter(family.cases())
    while some := list(islice(cases, batch)):
        yield _Task(family.name, some, solvers)


def _check(task: _Task) -> _Result:
    passed = Counter[str]()
    for case in task.cases:
        points = PointSet(case.points)
        solvers = _taking(points, task.solvers)
        if found := compare(points, solvers):
            return _Result(task.family, 0, passed, replace(found, case=case.name))
        passed.update(solver.name for solver in solvers)
    return _Result(task.family, len(task.cases), passed, None)


def _check_in_threads(pool: Executor, ahead: int, tasks: Iterable[_Task]) -> Iterator[_Result]:
    """Like `pool.map`, which would make every case before it gave the first result."""
    pending = deque[Future[_Result]]()
    try:
        for task in tasks:
            pending.append(pool.submit(_check, task))
            if len(pending) > ahead:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        for future in pending:
            future.cancel()


def _taking(points: PointSet, solvers: list[Solver]) -> list[Solver]:
    return [solver for solver in solvers if solver.takes(points)]


def _check_range(flag: str, value: float, low: float, high: float) -> None:
    if not low <= value <= high:
        raise InputError(f"{flag} must be from {low:,} to {high:,}, not {value}")
