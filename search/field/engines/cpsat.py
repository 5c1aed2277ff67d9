"""The CP-SAT engine: a window of rows that slides while it is feasible and widens when it is not.

CP-SAT is the master problem: it proposes rows, and each lost game forbids the entries that it read.
Its INFEASIBLE on a window of all the rows is a suspicion. Backtracking then has the last word.
"""

import math
from functools import partial

import msgspec
import numpy as np

from stonefield.models.field import Table
from stonefield.search.field.engines.backtrack import Backtracking
from stonefield.search.field.engines.base import Engine, TaskResult
from stonefield.search.field.engines.cpsat_model import TUNING, Cut, Entries, Master, Window
from stonefield.search.field.proofs.confirm import offer
from stonefield.search.field.question import Question
from stonefield.search.field.rows.problem import rising
from stonefield.search.runs.job import WorkerTask
from stonefield.verify.field.kernels.codes import DOWN, LEFT, RIGHT, UP
from stonefield.verify.field.kernels.screen import Screener
from stonefield.verify.field.kernels.simulator import OPEN


class CpSat(Engine, tag="cpsat"):
    """Each worker slides its own window, from its own seed."""

    complete = True

    windows: list[Window] = msgspec.field(default_factory=list)
    backtracking: Backtracking | None = msgspec.field(default=None, name="judge")

    @property
    def refuted(self) -> bool:
        return self.backtracking is not None and self.backtracking.refuted

    def plan(self, question: Question, slots: int, budget: int) -> list[WorkerTask]:
        if self.backtracking:
            return self.backtracking.plan(question, slots, budget)

        def new_window(number: int) -> Window:
            seed = (question.seed + number) * 0x9E3779B1 % 2**31
            return Window(question.first_free, question.first_s, seed)

        wanted, work = min(slots, TUNING.most_windows), partial(_search, question, budget=budget)
        return self.take_turns(self.windows, new_window, wanted, work, slots)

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
        screener.rows[window.low :, 0] = OPEN
        master = Master(question, window, screener.rows)
        winners, complete = _round(master, screener, wanted=1)
        while not (winners or complete) and steps + master.steps < budget:
            window.batch = min(2 * window.batch, TUNING.most_batch)
            winners, complete = _round(master, screener, wanted=1)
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


def _round(master: Master, screener: Screener, wanted: float) -> tuple[list[list[Entries]], bool]:
    """Ask for a batch of proposals, and cut off the losers until `wanted` have won.

    Gives the winners, and whether CP-SAT says that the batch held every proposal.
    """
    proposals, complete = master.propose()
    winners: list[list[Entries]] = []
    cuts: dict[Cut, None] = {}
    for rows in proposals:
        if (cut := _cut(master, screener, rows)) is None:
            winners.append(rows)
        else:
            cuts[cut] = None
        if len(winners) >= wanted:
            break
    for cut in cuts:
        master.window.cuts.append(cut)
        master.forbid(cut)
    return winners, complete


def _cut(master: Master, screener: Screener, rows: list[Entries]) -> Cut | None:
    """The cut from a game that a proposal loses, or None if it wins them all."""
    question, low, top = master.question, master.window.low, master.window.top
    screener.rows[low : top + 1] = rows
    stage = max(low - question.first_s, 0)
    result = screener.screen(np.array([(top, *rows[-1], 0, 0, 0)], np.int64), stage, 0, 1, 0)
    master.steps += result.steps
    if result.survivors:
        return None
    screener.rows[top] = rows[-1]
    n, m, read = screener.last_loss()
    ways = [UP, RIGHT, DOWN, LEFT]
    if n == 1:
        ways = [RIGHT, LEFT]
    elif m == 1:
        ways = [UP, DOWN]
    free = (z for z in sorted(read) if z >= question.first_free)
    return tuple((z, int(way), int(screener.rows[z, way])) for z in free for way in ways)


def _slide(window: Window) -> None:
    window.low = window.top = window.top + 1
    window.batch = TUNING.first_batch
    window.cuts = [
        cut for cut in window.cuts if cut and cut[-1][0] > window.top - TUNING.remembered
    ]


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
        screener.rows[window.low :, 0] = OPEN
        master = Master(question, window, screener.rows)
        while True:
            winners, complete = _round(master, screener, wanted=math.inf)
            window.batch = max(2 * len(winners), TUNING.most_batch)
            count = len(winners) if window.top == last else 0
            if complete or steps + master.steps >= budget:
                break
        steps += master.steps
        if complete and (window.top == last or not winners):
            return steps, (window, count, True)
        if complete:
            window.top += 1
    return steps, (window, count, False)
