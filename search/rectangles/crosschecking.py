"""The cross-check: every solver on every case that it takes, until two of them differ."""

import logging
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from importlib.util import find_spec
from itertools import count
from typing import NamedTuple

from stonefield.models.limits import within
from stonefield.models.rectangles.points import (
    CONTEST_POINTS,
    Point,
    PointSet,
    within_contest_limits,
)
from stonefield.search.rectangles.cases import SLOW_GRID, Case, CaseFamily, families
from stonefield.search.rectangles.cpsat import count_with_cpsat
from stonefield.verify.crosscheck import first_disagreement
from stonefield.verify.programs.judgement import MAX_SECONDS
from stonefield.verify.rectangles.compare import (
    LITERAL_POINTS,
    Counterexample,
    Fault,
    RectangleSolver,
    compare,
    method_solvers,
)
from stonefield.verify.rectangles.program import Function, Program, guarded
from stonefield.verify.rectangles.shrink import shrink
from stonefield.verify.runtime.workers import worker_count

Progress = Callable[[int, int | None, str], None]
Solve = Callable[[PointSet], list[int]]

USER = "yours"
_CPSAT_POINTS = 30
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Report:
    """What a cross-check found. `passed[family][solver]` counts the sets that solver agreed on."""

    passed: dict[str, Counter[str]]
    counterexample: Counterexample | None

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
    progress: Progress = lambda done, total, note: None,
) -> Report:
    """Compare the four methods, CP-SAT and `solver`, and shrink the first failure.

    `solver` is a command, as one string or as its arguments, with `timeout` seconds for each run.
    Or it is a function from a list of points to their answers, called in this thread with no limit.
    The cases are the subsets of `grid` x `grid`, `cases` random sets, and hard shapes of up to
    `max_points`. A counterexample of over 100 points is shrunk for at most `shrink_time` seconds.
    `progress` is told the sets done and their total in the present stage, and that stage's name.
    """
    within("--cases", cases, 0, 10**9)
    within("--seed", seed, 0, 2**63)
    within("--grid", grid, 1, SLOW_GRID + 1)
    within("--max-points", max_points, 1, CONTEST_POINTS)
    within("--timeout", timeout, 0.001, MAX_SECONDS, whole=False)
    within("--shrink-time", shrink_time, 0, MAX_SECONDS, whole=False)
    jobs = worker_count(jobs)
    plan = families(cases, seed, grid, max_points)
    run = _Comparer(plan, progress, shrink_time)

    # The user's solver goes first, and alone: its verdict comes soonest, and no other work
    # competes with it for its time limit.
    found = None
    if callable(solver):
        found = run.check_function(guarded(solver))
    elif solver is not None:
        found = run.check_program(partial(Program, solver, timeout), jobs)
    found = found or run.check_methods(jobs)
    return Report(run.passed, found)


class _Assignment(NamedTuple):
    family: CaseFamily
    cases: list[Case]
    solvers: list[RectangleSolver]


class _Compared(NamedTuple):
    family: CaseFamily
    cases: int
    passed: Counter[str]
    counterexample: Counterexample | None

    def __bool__(self) -> bool:
        return self.counterexample is not None


@dataclass
class _Comparer:
    plan: list[CaseFamily]
    progress: Progress
    shrink_time: float
    passed: dict[str, Counter[str]] = field(default_factory=dict)

    def check_function(self, solve: Solve) -> Counterexample | None:
        found = self._users_failure(solve, jobs=1)
        return found and self._blame(found, solve)

    def check_program(self, start: Callable[[], Program], jobs: int) -> Counterexample | None:
        """Runs side by side may share a file or a core, so a failure must recur in a run alone."""
        with start() as program:  # leaving ends the runs that are still going
            found = self._users_failure(program, jobs)
        if found is None:
            return None
        with start() as program:
            if jobs == 1 or _compare_on(found.points, _with_user(program)):
                return self._blame(found, program)
        _log.warning(
            "Your program failed on %s beside other runs of itself, but not alone. "
            "Checking it again, one case at a time.",
            found.case,
        )
        self.passed.clear()
        return self.check_program(start, jobs=1)

    def _users_failure(self, solve: Solve, jobs: int) -> Counterexample | None:
        solvers = _with_user(solve)
        tasks = (
            _Assignment(family, batch, solvers)
            for family in self.plan
            if not family.methods_only
            for batch in family.batches(1)
        )
        return self._first_failure(tasks, solvers[-1:], jobs, f"{USER}: ")

    def _blame(self, found: Counterexample, solve: Solve) -> Counterexample:
        """Shrink it, and blame the user only where all of our own methods are of one mind."""
        found = shrink_against(found, _with_user(solve), self.shrink_time, self.progress)
        ours = _compare_on(found.points, method_solvers())
        return replace(ours, case=found.case) if ours else found

    def check_methods(self, jobs: int) -> Counterexample | None:
        methods = method_solvers()
        solvers = methods.copy()
        if find_spec("ortools"):
            solvers.append(
                RectangleSolver("cpsat", count_with_cpsat, lambda p: len(p) <= _CPSAT_POINTS)
            )
        else:
            _log.warning("CP-SAT is left out: the package ortools is not installed.")
        tasks = (
            _Assignment(family, batch, methods if family.methods_only else solvers)
            for family in self.plan
            for batch in family.batches(family.batch)
        )
        found = self._first_failure(tasks, solvers, jobs)
        return found and shrink_against(found, solvers, self.shrink_time, self.progress)

    def _first_failure(
        self,
        tasks: Iterator[_Assignment],
        counted: list[RectangleSolver],
        jobs: int,
        label: str = "",
    ) -> Counterexample | None:
        """A user's program, which has a `label`, is run from threads."""
        names, done = {solver.name for solver in counted}, Counter[str]()

        def seen(_: int, result: _Compared) -> None:
            family = result.family
            tally = self.passed.setdefault(family.name, Counter())
            tally.update({name: sets for name, sets in result.passed.items() if name in names})
            done[family.name] += result.cases
            self.progress(done[family.name], family.size, label + family.name)

        found = first_disagreement(_check, tasks, seen, jobs, threads=bool(label))
        return found[1].counterexample if found else None


def shrink_against(
    found: Counterexample, solvers: list[RectangleSolver], seconds: float, progress: Progress
) -> Counterexample:
    """Shrink `found`, for at most `seconds` while it has over 100 points."""
    if found.fault in (Fault.TIME_OUT, Fault.OUT_OF_MEMORY):
        return found  # each attempt would cost the limit, and be a coin toss
    rivals = [s for s in solvers if s.name in ("literal", found.reference, found.solver)]
    deadline, attempts = time.monotonic() + seconds, count(1)

    def give_up(size: int) -> bool:
        progress(next(attempts), None, f"shrinking a counterexample of {size} points")
        return size > LITERAL_POINTS and time.monotonic() >= deadline

    return shrink(found, partial(_compare_on, solvers=rivals), give_up)


def _with_user(solve: Solve) -> list[RectangleSolver]:
    literal, *_, corners = method_solvers()
    return [literal, corners, RectangleSolver(USER, solve, within_contest_limits)]


def _check(task: _Assignment) -> _Compared:
    passed = Counter[str]()
    for case in task.cases:
        points = PointSet(case.points)
        solvers = _taking(points, task.solvers)
        if found := compare(points, solvers):
            return _Compared(task.family, 0, passed, replace(found, case=case.name))
        passed.update(solver.name for solver in solvers)
    return _Compared(task.family, len(task.cases), passed, None)


def _compare_on(part: list[Point], solvers: list[RectangleSolver]) -> Counterexample | None:
    points = PointSet(part)
    return compare(points, _taking(points, solvers))


def _taking(points: PointSet, solvers: list[RectangleSolver]) -> list[RectangleSolver]:
    return [solver for solver in solvers if solver.takes(points)]
