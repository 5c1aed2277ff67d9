"""The complete engine: pruned backtracking over rows, in subtrees that workers share."""

from functools import partial

from msgspec import field

from ...backtrack import Backtracker, Subtrees, deal
from ...runs.job import Task
from ..proofs.confirm import offer
from ..question import Question
from ..rows.problem import Choice, RowProblem, rising
from .base import Engine, TaskResult

Tree = Backtracker[Choice]


class Backtracking(Engine, tag="backtrack"):
    """For every S it can only refute: no table for a finite MAXS means no rule."""

    complete = True
    in_default_team = True

    trees: list[Tree] = field(default_factory=lambda: [Backtracker()])
    out_of_reach: bool = False

    @property
    def refuted(self) -> bool:
        return not (self.trees or self.solution or self.confirmation or self.out_of_reach)

    @property
    def spent(self) -> bool:
        return self.out_of_reach

    def plan(self, question: Question, slots: int, budget: int) -> list[Task]:
        def take(report: TaskResult[Tree] | None) -> None:
            if report is None:
                self.out_of_reach = True
            else:
                self.trees += report.states
                self.accept(report.found)

        groups = deal(self.trees, slots, slots)
        return [Task(partial(_search, question, group, budget), take) for group in groups]


def _search(
    question: Question, trees: list[Tree], budget: int
) -> tuple[int, TaskResult[Tree] | None]:
    last = question.last_row
    problem, share = RowProblem(question, rising(question, last)), Subtrees(trees, budget)
    for choices in share.solutions(problem):
        if question.instance.max_s is None:
            return share.steps, None
        if table := problem.table(choices, last):
            steps, solution = offer(table, question.instance, sure=True)
            return share.steps + steps, TaskResult([], solution)
    return share.steps, TaskResult(share.trees)
