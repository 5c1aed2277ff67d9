"""The CP-SAT engine: a window of rows that slides while it is feasible and widens when it is not.

CP-SAT is the master problem: it proposes rows, and each lost game forbids the entries that it read.
Its INFEASIBLE on a window of all the rows is a suspicion. Backtracking then has the last word, but
for a user's constraints, which only CP-SAT can judge.

The cuts that are kept are bounded, and a window that forgets some may go round in circles. So from
then on backtracking takes turns with it, which keeps the engine complete.
"""

import itertools
import math
from functools import partial

import msgspec
import numpy as np

from stonefield.models.field import Table
from stonefield.search.field.engines.backtrack import Backtracking
from stonefield.search.field.engines.base import Engine, TaskResult
from stonefield.search.field.engines.cpsat_model import TUNING, Cut, Master, Window
from stonefield.search.field.proofs.confirm import offer
from stonefield.search.field.proofs.deepest import Reach, further
from stonefield.search.field.question import Question
from stonefield.search.field.rows.candidates import Candidates
from stonefield.search.field.rows.modelling import Entries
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
    infeasible: bool = False  # by CP-SAT's word
    has_model: bool = False

    @property
    def refuted(self) -> bool:
        confirmed = self.backtracking is not None and self.backtracking.refuted
        return confirmed or (self.infeasible and self.has_model)

    def plan(self, question: Question, slots: int, budget: int) -> list[WorkerTask]:
        self.has_model = question.model is not None
        forgetful = any(window.has_forgotten for window in self.windows)
        if not self.backtracking and (self.infeasible or self.has_model or forgetful):
            self.backtracking = Backtracking()
        if (judge := self.backtracking) and (self.infeasible or 2 * judge.steps < self.steps):
            return list(map(judge.metered, judge.plan(question, slots, budget)))

        def new_window(number: int) -> Window:
            seed = (question.seed + number) * 0x9E3779B1 % 2**31
            return Window(question.first_free, question.first_s, seed)

        wanted, work = min(slots, TUNING.most_windows), partial(_search, question, budget=budget)
        return self.take_turns(self.windows, new_window, wanted, work, slots)

    def take(self, home: list[Window], report: TaskResult[Window]) -> None:
        super().take(home, report)
        if not report.states and not report.found:
            self.infeasible = True

    def review(self) -> None:
        if self.backtracking:
            self.accept(self.backtracking.solution or self.backtracking.confirmation)


def _search(question: Question, window: Window, budget: int) -> tuple[int, TaskResult[Window]]:
    last, free = question.instance.last_s, question.first_free
    screener = Screener(question.instance, rising(question, last), question.kept)
    if window.fixed:
        screener.rows[free : free + len(window.fixed)] = window.fixed
    steps, reach = 0, None
    while steps < budget:
        screener.rows[window.low :, 0] = OPEN
        master = Master(question, window, screener.rows)
        winners, complete = _round(master, screener, wanted=1)
        while not (winners or complete or window.is_full) and steps + master.steps < budget:
            if not question.model:  # with one, most of a longer batch would be repeats
                window.batch = min(2 * window.batch, TUNING.most_batch)
            winners, complete = _round(master, screener, wanted=1)
        steps += master.steps
        if window.is_full:
            window.forget()
        if winners:
            window.fixed[window.low - free :] = winners[0]
            screener.rows[window.low : window.top + 1] = winners[0]
            if window.top == last:
                cost, solution = offer(Table(screener.rows[1:]), question.instance, sure=True)
                return steps + cost, TaskResult([], solution)
            reach = further(reach, Reach(window.top, Table(screener.rows[1 : window.top + 1])))
            _slide(window)
        elif complete and window.low == free:
            return steps, TaskResult([], None, reach)
        elif complete:
            low = 2 * window.low - window.top - 1
            window.low = low if low > question.first_s else free
    return steps, TaskResult([window], None, reach)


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

    The window starts at the first free row and grows, so cuts are learnt while they are short. When
    it has too many cuts or winners, one more row is pinned to each of its values in turn.
    """
    last, candidates = question.instance.last_s, Candidates(question)
    screener = Screener(question.instance, rising(question, last), question.kept)
    steps = count = 0
    while steps < budget:
        screener.rows[window.low :, 0] = OPEN
        master = Master(question, window, screener.rows)
        while True:
            winners, complete = _round(master, screener, wanted=math.inf)
            window.batch = max(2 * len(winners), TUNING.most_batch)
            count = len(winners) if window.top == last else 0
            too_large = window.is_full or len(winners) > TUNING.most_winners
            if complete or too_large or steps + master.steps >= budget:
                break
        steps += master.steps
        if complete and (window.top == last or not winners):
            window.counted, count = window.counted + count, 0
            if not _next_part(window, candidates):
                return steps, (window, window.counted, True)
        elif complete:
            window.top += 1
        elif too_large:  # it has proposals, so the next row has a value
            window.pinned.append(next(candidates.rows(window.low + len(window.pinned))))
            _enter_part(window)
        if window.is_full:
            window.forget()
    return steps, (window, window.counted + count, False)


def _next_part(window: Window, candidates: Candidates) -> bool:
    """Pin the rows of the part after this one, if there is any."""
    while window.pinned:
        done = window.pinned.pop()
        rows = candidates.rows(window.low + len(window.pinned))
        if later := list(itertools.islice(itertools.dropwhile(done.__ne__, rows), 1, 2)):
            window.pinned += later
            window.top = max(window.low + len(window.pinned) - 1, candidates.question.first_s)
            _enter_part(window)
            return True
    return False


def _enter_part(window: Window) -> None:
    """Drop the cuts that the pinned rows meet anyway."""
    pinned = dict(enumerate(window.pinned, window.low))
    window.batch = TUNING.most_batch
    window.cuts = [
        cut for cut in window.cuts if all(z not in pinned or pinned[z][k] == v for z, k, v in cut)
    ]
