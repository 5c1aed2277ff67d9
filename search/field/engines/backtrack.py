"""The complete engine: pruned backtracking, in subtrees that workers share.

Two searches take turns. The one over rows finds a table or shows that there is none. The one over
entries only refutes, but knows the slow-column bound and is far faster on small fields.
"""

from dataclasses import dataclass, replace
from functools import partial

from msgspec import field

from stonefield.search.backtrack import Backtracker, Subtrees, deal, hand_back
from stonefield.search.field.engines.base import Engine, TaskResult
from stonefield.search.field.proofs.confirm import offer
from stonefield.search.field.proofs.deepest import Reach
from stonefield.search.field.proofs.entries import Ending, EntrySearch, Subtree
from stonefield.search.field.proofs.slow import slow_bound
from stonefield.search.field.question import Question
from stonefield.search.field.rows.problem import Choice, RowProblem, rising
from stonefield.search.runs.job import WorkerTask
from stonefield.verify.field.kernels.codes import DOWN, RIGHT

Tree = Backtracker[Choice]
RowOutcome = tuple[int, TaskResult[Tree] | Reach]  # the latter: for every S, rows refute nothing


@dataclass(frozen=True)
class FieldBacktrackTuning:
    """How the steps are shared. A *ratio* is the steps of entries for each step of rows."""

    delay: int = 10_000_000  # steps that the rest of a team have first
    hopeless_delay: int = 3  # and then for each of its own, once entries give up on every S
    work_in_a_step: int = 5  # of the search over entries, whose work is this cheap
    small_field: int = 150  # cells. Entries pay on these, and where a slow-column bound holds
    finite_ratio: float = 0.2  # where they pay
    every_s_ratio: float = 8  # where they pay, and rows cannot find an answer
    unpromising_ratio: float = 1 / 8  # elsewhere
    head_start: int = 200_000_000  # steps that rows have to themselves there


TUNING = FieldBacktrackTuning()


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
        if self.entry_trees is None and question.instance.max_s is None:
            return TUNING.hopeless_delay * self.steps
        return 0 if self.steps else TUNING.delay

    def plan(self, question: Question, slots: int, budget: int) -> list[WorkerTask]:
        if self.entry_trees and self._is_turn_of_entries(question):
            return [
                WorkerTask(
                    partial(_refute, question, group, budget), partial(self._take_entries, group)
                )
                for group in deal(self.entry_trees, slots, slots)
            ]
        return [
            WorkerTask(partial(_search, question, group, budget), partial(self._take_rows, group))
            for group in deal(self.trees, slots, slots)
        ]

    def _is_turn_of_entries(self, question: Question) -> bool:
        instance = question.instance
        small = instance.max_n * instance.max_m <= TUNING.small_field
        if small or slow_bound(instance, DOWN) or slow_bound(instance, RIGHT):
            ratio = TUNING.finite_ratio if instance.max_s else TUNING.every_s_ratio
            return self.entry_steps < ratio * self.row_steps
        return self.entry_steps < TUNING.unpromising_ratio * (self.row_steps - TUNING.head_start)

    def _take_rows(self, dealt: list[Tree], outcome: RowOutcome) -> None:
        steps, report = outcome
        self.row_steps += steps
        if isinstance(report, Reach):
            self.out_of_reach = True
            self.note(report)
        else:
            hand_back(self.trees, dealt, report.states)
            self.accept(report.found)
            self.note(report.reach)

    def _take_entries(
        self, dealt: list[Subtree], outcome: tuple[int, list[Subtree] | None]
    ) -> None:
        steps, left = outcome
        self.entry_steps += steps
        if left is None or self.entry_trees is None:
            self.entry_trees = None
        else:
            hand_back(self.entry_trees, dealt, left)


class Refuting(Backtracking, tag="refute"):
    """The partner of an engine whose tables alone are wanted. It retires if it meets one."""

    def accept(self, found: object) -> None:
        self.out_of_reach |= found is not None


def _search(question: Question, trees: list[Tree], budget: int) -> tuple[int, RowOutcome]:
    last = question.last_row
    problem, share = RowProblem(question, rising(question, last)), Subtrees(trees, budget)
    for choices in share.solutions(problem):
        if table := problem.table(choices, last):
            if question.instance.max_s is None:
                return share.steps, (share.steps, Reach(last, table))
            steps, solution = offer(table, question.instance, sure=True)
            return share.steps + steps, (share.steps, TaskResult([], solution))
    reach, won_to = None, question.first_s + problem.deepest_stage - 1
    if problem.deepest_stage >= 0 and (table := problem.table(problem.deepest, won_to)):
        reach = Reach(won_to, table)
    return share.steps, (share.steps, TaskResult(share.trees, None, reach))


def _refute(
    question: Question, trees: list[Subtree], budget: int
) -> tuple[int, tuple[int, list[Subtree] | None]]:
    search = EntrySearch(question)
    left = [replace(tree) for tree in trees]  # copies: a task may run in the job's process
    outcome, budget = None, budget * TUNING.work_in_a_step
    while left and search.steps < budget:
        outcome = search.advance(left[0], budget - search.steps)
        if outcome == Ending.SURVIVED:
            break
        if outcome == Ending.REFUTED:
            del left[0]
    steps = search.steps // TUNING.work_in_a_step
    return steps, (steps, None if outcome == Ending.SURVIVED else left)
