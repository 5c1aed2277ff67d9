"""The complete engine: pruned backtracking over rows, in subtrees that workers share."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from msgspec import field

from ...backtrack import Backtracker
from ...runs.job import Task
from ..proofs.confirm import offer
from ..question import Question
from ..rows.problem import Choice, RowProblem, rising
from .base import Engine, TaskResult

Tree = Backtracker[Choice]

_REACH = 1_000  # for every S: how many rows past the last breakpoint a refutation is sought


class Backtracking(Engine, tag="backtrack"):
    """For every S it can only refute: no table for a finite MAXS means no rule."""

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


def last_row(question: Question) -> int:
    """The MAXS that backtracking works to."""
    instance = question.instance
    return instance.max_s or min(max(question.breakpoints, default=0) + _REACH, instance.last_s)


def deal(trees: list[Tree], groups: int, wanted: int) -> list[list[Tree]]:
    """Split `trees` into `wanted` if they will split, and take them out in groups."""
    while len(trees) < wanted:
        splits = filter(None, (tree.split() for tree in trees))
        if not (given := list(itertools.islice(splits, wanted - len(trees)))):
            break
        trees += given
    dealt = [trees[k::groups] for k in range(min(groups, len(trees)))]
    trees.clear()
    return dealt


@dataclass
class Shift:
    """One task's work on some trees."""

    trees: list[Tree]
    budget: int
    steps: int = 0

    def solutions(self, problem: RowProblem) -> Iterator[tuple[Choice, ...]]:
        """Search the trees in turn, dropping each that is exhausted."""
        while self.trees and self.steps < self.budget:
            tree = self.trees[0]
            before = tree.steps - self.steps
            for solution in tree.advance(problem, self.budget - self.steps):
                self.steps = tree.steps - before
                yield solution
            self.steps = tree.steps - before
            if tree.exhausted:
                del self.trees[0]


def _search(
    question: Question, trees: list[Tree], budget: int
) -> tuple[int, TaskResult[Tree] | None]:
    last = last_row(question)
    problem, shift = RowProblem(question, rising(question, last)), Shift(trees, budget)
    for choices in shift.solutions(problem):
        if question.instance.max_s is None:
            return shift.steps, None
        if table := problem.table(choices, last):
            steps, solution = offer(table, question.instance, sure=True)
            return shift.steps + steps, TaskResult([], solution)
    return shift.steps, TaskResult(shift.trees)
