"""Branch and bound on the total, for ever more of the rows.

The games up to S = `reach` read only the rows up to there, and no later game is shorter than its
distance to the goal. So the least total of those first games bounds the whole, and once `reach` is
MAXS it is the answer. The work grows steeply with `reach`, so the earlier stages cost little.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from msgspec import field

from stonefield.models.field import Table
from stonefield.search.backtrack import Backtracker, Batch, Cursor, Subtrees, deal, hand_back
from stonefield.search.field.engines.backtrack import Tree
from stonefield.search.field.engines.base import Engine
from stonefield.search.field.objectives.pricing import least_for_one_s, prices
from stonefield.search.field.question import Question
from stonefield.search.field.rows.problem import Choice, RowProblem, rising
from stonefield.search.runs.job import WorkerTask
from stonefield.verify.field.kernels.screen import STAGE

_SPENT = -1  # the place in a choice of the total so far


@dataclass(frozen=True)
class BoundingTuning:
    growth: int = 16  # `reach` grows by one row, and one more for each so many that it has


TUNING = BoundingTuning()


class Cheapest(NamedTuple):
    """Rows up to some reach, and the total of their games."""

    total: int
    table: Table


class BranchAndBound(Engine):
    """Its owner sets `given`, and lowers `ceiling` as better tables are found."""

    reach: int = 0
    given: int = 0  # the total of the games that the given rows decide
    ceiling: int = 0  # the total of the best table
    lower: int = 0  # proved, by the stages that are over
    trees: list[Tree] = field(default_factory=list)
    cheapest: Cheapest | None = None  # in this stage
    earlier: Table | None = None  # the cheapest rows of an earlier one
    later: int = 0  # the least that the games past `reach` take

    def plan(self, question: Question, slots: int, budget: int) -> list[WorkerTask]:
        instance = question.instance
        if not self.trees:
            grown = max(self.reach + 1 + self.reach // TUNING.growth, question.first_s)
            self.reach, self.trees = min(grown, instance.last_s), [Backtracker()]
            self.later = (instance.last_s - self.reach) * least_for_one_s(instance)
            self.earlier, self.cheapest = self.cheapest.table if self.cheapest else None, None
        work = partial(_search, question, self.reach, self.given, self.to_beat - self.later)
        return [
            WorkerTask(partial(work, group, budget), partial(self._take, group))
            for group in deal(self.trees, slots, slots)
        ]

    @property
    def to_beat(self) -> int:
        return (
            min(self.cheapest.total + self.later, self.ceiling) if self.cheapest else self.ceiling
        )

    def _take(self, dealt: list[Tree], report: tuple[list[Tree], Cheapest | None]) -> None:
        left, found = report
        hand_back(self.trees, dealt, left)
        if found and found.total + self.later < self.to_beat:
            self.cheapest = found
        if not self.trees:
            self.lower = max(self.lower, self.to_beat)


class _Priced(RowProblem):
    """Only the choices that may lead to a total below `limit`, the cheapest first."""

    def __init__(self, question: Question, reach: int, given: int, limit: int) -> None:
        super().__init__(question, rising(question, reach), eager=True)
        self.given, self.limit, self.least = given, limit, least_for_one_s(question.instance)

    def spent(self, prefix: Sequence[Choice]) -> int:
        return prefix[-1][_SPENT] if prefix else self.given

    def may_pay(self, spent: int, stage: int) -> bool:
        return spent + self.least * (len(self.screener.notes.schedule) - stage) < self.limit

    def expand(self, prefix: Sequence[Choice], cursor: Cursor) -> Batch[Choice]:
        spent, stage = self.spent(prefix), self.needs(prefix)[1]
        if not self.may_pay(spent, stage):  # the limit has fallen since it was chosen
            return Batch([])
        batch = super().expand(prefix, cursor)
        sums, steps = prices(self.screener, batch.children, stage)
        priced = ((*child, spent + more) for child, more in zip(batch.children, sums, strict=True))
        children = [child for child in priced if self.may_pay(child[_SPENT], child[STAGE])]
        children.sort(key=lambda child: child[_SPENT])
        blame = batch.blame if len(children) == len(sums) else None
        return replace(batch, children=children, blame=blame, steps=batch.steps + steps)


def _search(
    question: Question, reach: int, given: int, limit: int, trees: list[Tree], budget: int
) -> tuple[int, tuple[list[Tree], Cheapest | None]]:
    problem, share, found = _Priced(question, reach, given, limit), Subtrees(trees, budget), None
    for choices in share.solutions(problem):
        if problem.spent(choices) < problem.limit and (table := problem.table(choices, reach)):
            found = Cheapest(problem.spent(choices), table)
            problem.limit = found.total
    return share.steps, (share.trees, found)
