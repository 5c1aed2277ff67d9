"""Closing in on the least sum of the lengths of all games."""

from dataclasses import dataclass, replace
from functools import partial

from msgspec import field

from stonefield.models import InputError
from stonefield.models.field import Table
from stonefield.search.field.engines.base import Engine
from stonefield.search.field.engines.portfolio import Arm, share_out
from stonefield.search.field.objectives.bounding import BranchAndBound, Cheapest
from stonefield.search.field.objectives.gap import Gap
from stonefield.search.field.objectives.longest import Bounds
from stonefield.search.field.objectives.polishing import Polish
from stonefield.search.field.objectives.pricing import least_for_one_s
from stonefield.search.field.proofs.conditions import breach
from stonefield.search.field.proofs.confirm import Confirmation, Solution
from stonefield.search.field.question import Question
from stonefield.search.runs.job import WorkerTask
from stonefield.verify.field import verify


@dataclass(frozen=True)
class TotalTuning:
    """How the three kinds of work share the time."""

    head_start: int = 200_000_000  # steps for faster tables, once there is a first
    fastest_share: float = 0.1  # of the steps after those
    polishing: float = 1  # the weight of the local search, against 1 for branch and bound
    hopeless: int = 8  # rows short of MAXS, from which on branch and bound weighs less
    hopeless_weight: float = 0.2
    game_steps: int = 1  # what the verifier's play of one game is worth


TUNING = TotalTuning()


class Total(Gap, kw_only=True):
    """From below, branch and bound. From above, a local search from the best table.

    The first tables come from the search for the `fastest`, since a short longest game makes for a
    small total. That search also shows when there is no table at all.
    """

    objective = "total"

    fastest: Bounds
    fastest_steps: int = 0
    seen: int | None = None  # the longest game of its latest table that was added up
    below: BranchAndBound = field(default_factory=BranchAndBound)
    above: Polish = field(default_factory=Polish)
    confirmation: Confirmation | None = None
    claimed: int = 0  # the total that was claimed for it

    @classmethod
    def begin(cls, question: Question, engine: str | None) -> "Total":
        instance = question.instance
        if instance.max_s is None:
            raise InputError("--objective total needs a finite --max-s: every S has no total")
        lower = (instance.max_s - instance.min_s + 1) * least_for_one_s(instance)
        return cls(lower, fastest=Bounds.begin(question, engine))

    def value(self, solution: Solution) -> int:
        assert solution.total_moves is not None
        return solution.total_moves

    def is_impossible(self, question: Question) -> bool:
        return self.fastest.is_impossible(question)

    def finished(self, question: Question) -> bool:
        return self.is_closed or (not self.fastest.best and self.fastest.finished(question))

    def plan(
        self, question: Question, engine: str | None, slots: int, budget: int
    ) -> list[WorkerTask]:
        if self.confirmation:
            work = partial(self.confirmation.advance, question.instance)
            return [WorkerTask(work, self._take_verdict)]
        if self.fastest.best and self.fastest.upper != self.seen:
            tables = (self.fastest.best.table, *(() if self.best else question.hints))
            return [WorkerTask(partial(_add_up, question, tables), self._take_totals)]
        if not self.best or self._is_turn_of_fastest(question):
            tasks = self.fastest.plan(question, engine, slots, budget // 4)
            self.fastest_steps += budget // 4 * slots if self.best else 0
            return tasks
        self.below.ceiling, self.above.graft = self.value(self.best), self.below.earlier
        self.above.start = Cheapest(self.value(self.best), self.best.table)
        is_far = question.instance.last_s - self.below.reach >= TUNING.hopeless
        groups = [(TUNING.hopeless_weight if is_far else 1, [Arm(self.below, question)])]
        if question.first_free <= question.instance.last_s and not question.model:
            groups.append((TUNING.polishing, [Arm(self.above, question)]))
        return share_out(groups, slots, budget)

    def _is_turn_of_fastest(self, question: Question) -> bool:
        due = TUNING.head_start + TUNING.fastest_share * (self.below.steps + self.above.steps)
        return self.fastest_steps < due and not self.fastest.finished(question)

    def _take_totals(self, report: tuple[list[Solution], int]) -> None:
        solutions, self.below.given = report
        self.seen = self.fastest.upper
        for solution in solutions:
            self.offer(solution)

    def _take_verdict(self, outcome: object) -> None:
        self.confirmation = outcome if isinstance(outcome, Confirmation) else None
        if isinstance(outcome, Solution):
            if outcome.total_moves != self.claimed:
                raise RuntimeError(f"this table's total is not {self.claimed}:\n{outcome.table}")
            self.offer(outcome)

    def engines(self) -> list[Engine]:
        return self.fastest.engines()

    def review(self) -> None:
        self.fastest.review()
        self.obstacle = self.fastest.obstacle
        whole = None if self.below.later else self.below.cheapest
        found, self.above.found, self.above.start = self.above.found, None, None
        for total, table in sorted(filter(None, (whole, found)), key=lambda each: each.total):
            if not self.confirmation and total < (self.upper or 0):
                self.confirmation, self.claimed = Confirmation(table, sure=True), total
        self.raise_to(self.below.lower)


def _add_up(
    question: Question, tables: tuple[Table, ...]
) -> tuple[int, tuple[list[Solution], int]]:
    """Those of the tables that answer the question, and the total that the given rows decide."""
    instance, kept, solutions, given = question.instance, question.kept, [], 0
    for table in tables:
        is_whole = table.period or table.plain >= instance.last_s
        if is_whole and not breach(table, question) and (won := verify(table, instance, jobs=1)):
            whole = table.first(instance.last_s)
            solutions.append(Solution(whole, won.worst_moves, won.total_moves))
    if kept and kept.plain >= instance.min_s:
        given = verify(kept, replace(instance, max_s=kept.plain), jobs=1).total_moves
    return (instance.games or 0) * TUNING.game_steps, (solutions, given)
