"""The CP-SAT engine: a window of rows that slides while it is feasible and widens when it is not.

CP-SAT's INFEASIBLE on a window of all the rows is a suspicion. Backtracking then has the last word.
"""

import math

import msgspec

from stonefield.models.field import Table
from stonefield.search.field.engines.backtrack import Backtracking
from stonefield.search.field.engines.base import Engine, TaskResult
from stonefield.search.field.engines.cpsat_model import Master, Window
from stonefield.search.field.proofs.confirm import offer
from stonefield.search.field.question import Question
from stonefield.search.field.rows.problem import rising
from stonefield.search.runs.job import Task
from stonefield.verify.field.kernels.screen import Screener

_MAX_BATCH = 512
_REMEMBERED = 64  # rows back for which cuts are kept; older ones are found again if needed


class CpSat(Engine, tag="cpsat"):
    """Each worker slides its own window, from its own seed."""

    complete = True

    windows: list[Window] = msgspec.field(default_factory=list)
    backtracking: Backtracking | None = msgspec.field(default=None, name="judge")

    @property
    def refuted(self) -> bool:
        return self.backtracking is not None and self.backtracking.refuted

    def plan(self, question: Question, slots: int, budget: int) -> list[Task]:
        if self.backtracking:
            return self.backtracking.plan(question, slots, budget)
        self.windows += [
            Window(question.first_free, question.first_s, (question.seed + k) * 0x9E3779B1 % 2**31)
            for k in range(len(self.windows), min(slots, 8))
        ]
        due, self.windows = self.windows[:slots], self.windows[slots:]
        return [self.task(self.windows, _search, question, w, budget) for w in due]

    def take(self, home: list[Window], report: TaskResult[Window]) -> None:
        super().take(home, report)
        if not report.states and not report.found:
            self.backtracking = Backtracking()

    def review(self) -> None:
        if self.backtracking:
            self.accept(self.backtracking.solution or self.backtracking.confirmation)


def _search(question: Question, window: Window, budget: int) -> tuple[int, TaskResult[Window]]:
    last, free = question.instance.last_s, question.first_free
    screener = Screener(question.instance, rising(question, last), question.kept)
    if window.fixed:
        screener.rows[free : free + len(window.fixed)] = window.fixed
    steps = 0
    while steps < budget:
        master = Master(question, window, screener)
        winners, complete = master.round(wanted=1)
        while not (winners or complete) and steps + master.steps < budget:
            window.batch = min(2 * window.batch, _MAX_BATCH)
            winners, complete = master.round(wanted=1)
        steps += master.steps
        if winners:
            window.fixed[window.low - free :] = winners[0]
            screener.rows[window.low : window.top + 1] = winners[0]
            if window.top == last:
                cost, solution = offer(Table(screener.rows[1:]), question.instance, sure=True)
                return steps + cost, TaskResult([], solution)
            _slide(window)
        elif complete and window.low == free:
            return steps, TaskResult([])
        elif complete:
            low = 2 * window.low - window.top - 1
            window.low = low if low > question.first_s else free
    return steps, TaskResult([window])


def _slide(window: Window) -> None:
    window.low = window.top = window.top + 1
    window.batch = 16
    window.cuts = [cut for cut in window.cuts if cut and cut[-1][0] > window.top - _REMEMBERED]


def count_by_cuts(
    question: Question, window: Window, budget: int
) -> tuple[int, tuple[Window, int, bool]]:
    """The steps spent, and (the window, tables seen to win, whether those are all).

    The window starts at the first free row and grows, so cuts are learnt while they are short.
    """
    last = question.instance.last_s
    screener = Screener(question.instance, rising(question, last), question.kept)
    steps = count = 0
    while steps < budget:
        master = Master(question, window, screener)
        while True:
            winners, complete = master.round(wanted=math.inf)
            window.batch = max(2 * len(winners), _MAX_BATCH)
            count = len(winners) if window.top == last else 0
            if complete or steps + master.steps >= budget:
                break
        steps += master.steps
        if complete and (window.top == last or not winners):
            return steps, (window, count, True)
        window.top += complete
    return steps, (window, count, False)
