"""The complete engine: pruned backtracking, in subtrees that workers share.

Two searches take turns. The one over rows finds a table or shows that there is none. The one over
entries only refutes, but knows the slow-column bound and is far faster on small fields.
"""

from dataclasses import replace
from functools import partial

from msgspec import field

from stonefield.search.backtrack import Backtracker, Subtrees, deal, hand_back
from stonefield.search.field.engines.base import Engine, TaskResult
from stonefield.search.field.proofs.confirm import offer
from stonefield.search.field.proofs.entries import Ending, EntrySearch, Subtree
from stonefield.search.field.proofs.slow import DOWN, RIGHT, slow_bound
from stonefield.search.field.question import Question
from stonefield.search.field.rows.problem import Choice, RowProblem, rising
from stonefield.search.runs.job import Task

Tree = Backtracker[Choice]

_DELAY = 10_000_000
_WORK_IN_A_STEP = 5  # of the search over entries, whose work is this cheap
_SMALL_FIELD = 150  # cells
_HEAD_START = 200_000_000  # steps that rows have to themselves where entries seldom pay


class Backtracking(Engine, tag="backtrack"):
    """For every S it can only refute: no table for a finite MAXS means no rule.

    A subtree stays here until its task reports, so a lost task never reads as a refutation.
    """

    complete = True
    in_default_team = True

    trees: list[Tree] = field(default_factory=lambda: [Backtracker()])
    out_of_reach: bool = False
    entry_trees: list[Subtree] | None = field(default_factory=lambda: [Subtree()])  # None: gave up
    entry_steps: int = 0
    row_steps: int = 0

    @property
    def refuted(self) -> bool:
        found = self.solution or self.confirmation or self.out_of_reach
        return self.entry_trees == [] or not (self.trees or found)

    @property
    def spent(self) -> bool:
        return self.out_of_reach

    def delay(self, question: Question) -> int:
        """The periodic engine settles most questions in its first turn, with less to compile. And
        for every S, rows seldom refute what entries gave up on, so they get a quarter share."""
        hopeless = self.entry_trees is None and question.instance.max_s is None
        return 3 * self.steps if hopeless else _DELAY * (not self.steps)

    def plan(self, question: Question, slots: int, budget: int) -> list[Task]:
        if self.entry_trees and self._is_turn_of_entries(question):
            return [
                Task(partial(_refute, question, group, budget), partial(self._take_entries, group))
                for group in deal(self.entry_trees, slots, slots)
            ]
        return [
            Task(partial(_search, question, group, budget), partial(self._take_rows, group))
            for group in deal(self.trees, slots, slots)
        ]

    def _is_turn_of_entries(self, question: Question) -> bool:
        instance = question.instance
        small = instance.max_n * instance.max_m <= _SMALL_FIELD
        if small or slow_bound(instance, DOWN) or slow_bound(instance, RIGHT):
            return self.entry_steps < self.row_steps * (0.2 if instance.max_s else 8)
        return self.entry_steps * 8 < self.row_steps - _HEAD_START

    def _take_rows(self, dealt: list[Tree], outcome: tuple[int, TaskResult[Tree] | None]) -> None:
        steps, report = outcome
        self.row_steps += steps
        if report is None:
            self.out_of_reach = True
        else:
            hand_back(self.trees, dealt, report.states)
            self.accept(report.found)

    def _take_entries(
        self, dealt: list[Subtree], outcome: tuple[int, list[Subtree] | None]
    ) -> None:
        steps, left = outcome
        self.entry_steps += steps
        if left is None or self.entry_trees is None:
            self.entry_trees = None
        else:
            hand_back(self.entry_trees, dealt, left)


def _search(
    question: Question, trees: list[Tree], budget: int
) -> tuple[int, tuple[int, TaskResult[Tree] | None]]:
    last = question.last_row
    problem, share = RowProblem(question, rising(question, last)), Subtrees(trees, budget)
    for choices in share.solutions(problem):
        if question.instance.max_s is None:
            return share.steps, (share.steps, None)
        if table := problem.table(choices, last):
            steps, solution = offer(table, question.instance, sure=True)
            return share.steps + steps, (share.steps, TaskResult([], solution))
    return share.steps, (share.steps, TaskResult(share.trees))


def _refute(
    question: Question, trees: list[Subtree], budget: int
) -> tuple[int, tuple[int, list[Subtree] | None]]:
    search = EntrySearch(question)
    left = [replace(tree) for tree in trees]  # copies: a task may run in the job's process
    outcome, budget = None, budget * _WORK_IN_A_STEP
    while left and search.steps < budget:
        outcome = search.advance(left[0], budget - search.steps)
        if outcome == Ending.SURVIVED:
            break
        if outcome == Ending.REFUTED:
            del left[0]
    steps = search.steps // _WORK_IN_A_STEP
    return steps, (steps, None if outcome == Ending.SURVIVED else left)
