"""The job behind `count`."""

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, partial

import msgspec

from stonefield.models.field import Table
from stonefield.search.backtrack import Backtracker, Subtrees, deal, hand_back
from stonefield.search.field.engines import require_complete
from stonefield.search.field.engines.backtrack import Tree
from stonefield.search.field.engines.cpsat import count_by_cuts
from stonefield.search.field.engines.cpsat_model import Window
from stonefield.search.field.jobs.base import FieldJob
from stonefield.search.field.jobs.estimate import Estimator, require_countable
from stonefield.search.field.proofs.conditions import require_no_breach
from stonefield.search.field.proofs.confirm import verified
from stonefield.search.field.proofs.precheck import Precheck
from stonefield.search.field.question import Question
from stonefield.search.field.results import CountResult
from stonefield.search.field.rows.counting import CountingProblem
from stonefield.search.field.rows.problem import Choice, RowProblem
from stonefield.search.runs.job import Snapshot, WorkerTask

MOST_LISTED_ROWS = 1_000_000


@dataclass(frozen=True)
class CountTuning:
    """How a count is cut into tasks."""

    tasks_per_worker: int = 3  # some finish early, so small tasks keep the workers evenly busy
    trees_per_task: int = 6
    solution_steps: int = 200  # Python's share of a solution, and of each row that it leaves open
    estimate_after: int = 300_000_000  # steps. A shorter count is left alone
    estimate_share: float = 0.02  # of the count's steps
    hopeless: int = 6  # digits by which the estimate is ahead of the count so far


TUNING = CountTuning()


@dataclass
class Tally:
    trees: list[Tree]
    steps: int = 0
    count: int = 0
    tables: list[Table] = field(default_factory=list)


class Count(FieldJob, tag="count"):
    """With the cpsat engine CP-SAT counts first, and backtracking must reach the same number.
    Under a user's model, backtracking counts the rows that CP-SAT allows.

    Counts of few rows run in a kernel, and share verdicts within each task: see `rows/counting.py`.

    A small share of the steps goes to an estimate. It has half of them until it has a first
    figure, and also if that leaves the count no hope.
    """

    listing: bool
    trees: list[Tree]
    window: Window | None
    precheck: Precheck = msgspec.field(default_factory=Precheck, name="screening")
    total: str = "0x0"  # in hexadecimal, which has no limit on its length
    tables: list[Table] = msgspec.field(default_factory=list)
    by_cuts: int | None = None
    estimator: Estimator = msgspec.field(default_factory=Estimator)
    steps: int = 0  # of the count itself

    @classmethod
    def begin(cls, question: Question, engine: str | None, listing: bool) -> "Count":
        require_countable(question)
        require_complete(engine, "counting")
        by_cuts = engine == "cpsat" and not question.model
        window = Window(question.first_free, question.first_s, question.seed) if by_cuts else None
        return cls(question, engine, listing, [Backtracker()], window)

    def request(self) -> str:
        command = "count --list" if self.listing else "count"
        return f"{command} {self.arguments()}"

    @property
    def room(self) -> int:
        """How many more tables can be listed."""
        return max(MOST_LISTED_ROWS // self.question.instance.last_s, 1) - len(self.tables)

    def plan(self, slots: int, budget: int) -> list[WorkerTask]:
        if self.precheck.is_due(self.question):
            return [self.precheck.task(self.question)]
        if (allowance := self._for_the_estimate()) > 0:
            return self.estimator.plan(self.question, slots, min(budget, allowance))
        if self.window:
            work = partial(count_by_cuts, self.question, self.window, budget)
            self.steps += budget
            return [WorkerTask(work, self._take_cuts)]
        tasks = 1 if slots == 1 else slots * TUNING.tasks_per_worker
        groups = deal(self.trees, tasks, 1 if slots == 1 else tasks * TUNING.trees_per_task)
        room = self.room + 1 if self.listing else 0
        return [
            WorkerTask(partial(_count, self.question, g, budget // 2, room), partial(self._take, g))
            for g in groups
        ]

    def _for_the_estimate(self) -> int:
        """The steps that it is owed."""
        if self.question.model or self.estimator.finished or self.steps < TUNING.estimate_after:
            return 0
        ahead = (self.estimator.figures().size or 0) - math.log10(int(self.total, 16) or 1)
        is_urgent = ahead > TUNING.hopeless or not self.estimator.generations
        share = 1 if is_urgent else TUNING.estimate_share
        return int(share * self.steps) - self.estimator.steps

    def _take_cuts(self, result: tuple[Window, int, bool]) -> None:
        window, count, complete = result
        self.window = None if complete else window
        self.by_cuts = max(count, self.by_cuts or 0)

    def _take(self, dealt: list[Tree], tally: Tally) -> None:
        hand_back(self.trees, dealt, tally.trees)
        self.total = hex(int(self.total, 16) + tally.count)
        self.tables += tally.tables
        self.steps += tally.steps

    def review(self) -> Snapshot:
        if kept := self.precheck.solution:
            self.total = hex(1)
            self.tables = [kept.table] if self.listing else []
        if kept or self.precheck.obstacle:
            self.trees, self.window = [], None
        total, overflows = int(self.total, 16), self.room < 0
        complete = not self.trees and not overflows
        if complete and self.by_cuts not in (None, total):
            raise RuntimeError(f"CP-SAT counts {self.by_cuts} tables, but backtracking {total}")
        tables = tuple(self.tables[: len(self.tables) + min(self.room, 0)])
        count = len(tables) if self.listing else max(total, self.by_cuts or 0)
        result = CountResult(
            self.question.instance,
            count,
            complete,
            tables if self.listing else None,
            finished=complete or overflows,
            question=self.question,
            rests_on_cpsat=self.question.model is not None,
        ).with_estimate(self.estimator.figures())
        return Snapshot(result, str(result))


def _count(question: Question, trees: list[Tree], budget: int, room: int) -> tuple[int, Tally]:
    """Count the tables in some trees. If there is `room`, list up to so many of them."""
    problem = CountingProblem(question, by_kernel=not room and not question.model)
    share = Subtrees(trees, budget)
    tally, steps = Tally(share.trees), 0
    choices_for = cache(problem.candidates.count)
    free_rows = question.instance.last_s - question.first_free + 1
    for choices in share.solutions(problem):
        if problem.suits_kernel(choices):
            count, cost, left = problem.count_below(choices, budget - share.steps - steps)
            share.trees[0].graft(left)
        else:
            unread = problem.unread(choices) if len(choices) < free_rows else ()
            count = math.prod(map(choices_for, unread))
            cost = TUNING.solution_steps * (1 + len(unread))
        tally.count, steps = tally.count + count, steps + cost
        if room:
            tables = _tables(problem, choices, room)
            for table in itertools.islice(tables, room - len(tally.tables)):
                cost, solution = verified(table, question.instance, sure=True)
                require_no_breach(table, question)
                tally.tables += [solution.table] if solution else []
                steps += cost
        if len(tally.tables) == room > 0 or share.steps + steps > budget:
            break
    tally.steps = share.steps + steps
    return tally.steps, tally


def _tables(problem: RowProblem, choices: Sequence[Choice], most: int) -> Iterator[Table]:
    """The solution with its unread rows filled in every way."""
    unread = problem.unread(choices)
    rows = problem.screener.rows.copy()
    fillings = (itertools.islice(problem.candidates.rows(z), most) for z in unread)
    for filling in itertools.product(*fillings):
        for z, row in zip(unread, filling, strict=True):
            rows[z] = row
        yield Table(rows[1:])
