"""Counting the winners below a prefix wholly in a kernel, with verdicts that tables share.

It walks the tree of `RowProblem`, and jumps back as `search/backtrack.py` does. When its steps run
out it hands back the rest as a `Backtracker`, which is saved and split like any other.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from stonefield.models.field.table import Rows
from stonefield.search.backtrack import Backtracker, Level
from stonefield.search.field.question import Question
from stonefield.search.field.rows.candidates import START, Candidates
from stonefield.search.field.rows.decisions import LOSES, WINS, Decisions, ask, new_decisions
from stonefield.search.field.rows.problem import Choice, RowProblem, rising
from stonefield.verify.field.kernels.codes import LEFT, UP, Integers, at
from stonefield.verify.field.kernels.edges import MOST_STONES
from stonefield.verify.field.kernels.reads import STEPS
from stonefield.verify.field.kernels.screen import NEXT, ROW
from stonefield.verify.field.kernels.simulator import OPEN
from stonefield.verify.runtime.compiler import inline, kernel

# A level is a row, the place of its next candidate, how much of the schedule is won, and the blame.
# Bit k of a set of rows stands for the k-th free one.
_Z, _PLACE, _STAGE, _BLAME, _WIDTH = range(5)
_MOST_ROWS = 62
_EVERYTHING = -1
_FULL = 1 << 62  # a count at which the kernel stops, so that the next leaf cannot overflow it
_ROW_START = ROW.start


@dataclass(frozen=True)
class CountingTuning:
    """Where the kernel pays."""

    candidates: int = 200_000  # for all the rows together
    area: int = 5_000  # on larger fields, playing every game by itself takes too long
    call_steps: int = 10_000  # what Python's share of a call is worth


TUNING = CountingTuning()


class _Menus(NamedTuple):
    """Every candidate for the free rows."""

    candidates: Integers
    cursors: Integers
    starts: Integers  # of each row's, and the end of the last
    going_back: int  # the rows with a candidate that moves up or left


class CountingProblem(RowProblem):
    """A prefix counts as a solution as soon as `count_below` can take it."""

    def __init__(self, question: Question, by_kernel: bool) -> None:
        instance = question.instance
        super().__init__(question, rising(question, instance.last_s), eager=True)
        self.first_free, self.first_s = question.first_free, question.first_s
        self.menus = _all_menus(self.candidates) if by_kernel else None
        self.is_small = instance.max_n * instance.max_m <= TUNING.area
        if self.menus:
            self.decisions = new_decisions(instance, self.first_free)

    def is_solution(self, prefix: Sequence[Choice]) -> bool:
        return super().is_solution(prefix) or self.suits_kernel(prefix)

    def suits_kernel(self, prefix: Sequence[Choice]) -> bool:
        if not self.menus or super().is_solution(prefix):
            return False
        self.follow(prefix)
        low = self.screener.rows[: self.first_s]  # no game need read these
        fillings = np.diff(self.menus.starts)[: self.first_s][low[:, UP] == OPEN]
        return math.prod(fillings.tolist()) < _FULL and (self.is_small or not low[:, ::LEFT].any())

    def count_below(
        self, prefix: Sequence[Choice], budget: int
    ) -> tuple[int, int, Backtracker[Choice]]:
        """(winners, steps, what is left below `prefix`), after about `budget` steps at most."""
        assert self.menus
        self.follow(prefix)
        (z, stage), menus = self.needs(prefix), self.menus
        levels = np.zeros((_MOST_ROWS + 1, _WIDTH), np.int64)
        levels[0] = z, menus.starts[z], stage, 0
        rows = self.screener.rows.copy()
        count, steps, depth = _count(rows, self.decisions, menus, self.first_s, levels, budget)
        left = Backtracker[Choice]([], [])
        for k, (z, place, _, blame) in enumerate(levels[: depth + 1].tolist()):
            cursor = tuple(menus.cursors[place].tolist()) if place < menus.starts[z + 1] else None
            chosen = (choice[_Z] - self.first_free for choice in (*prefix, *left.path))
            left.levels.append(
                Level([], cursor, {d for d, b in enumerate(chosen) if blame >> b & 1})
            )
            if k < depth:
                following = levels[k + 1, [_Z, _STAGE]].tolist()
                left.path.append((*menus.candidates[place - 1, :NEXT].tolist(), *following))
        return count, steps + TUNING.call_steps, left


def _all_menus(candidates: Candidates) -> _Menus | None:
    """None if the kernel has no room for them."""
    first, last = candidates.question.first_free, candidates.question.instance.last_s
    if not first <= last < min(first + _MOST_ROWS, MOST_STONES + 1):
        return None
    pages, cursors, starts, going_back = [], [], np.zeros(last + 2, np.int64), 0
    for z in range(first, last + 1):
        cursor, starts[z + 1] = START, starts[z]
        while cursor[0] >= 0:
            page, places = candidates.page(z, cursor, 1024)
            pages.append(page)
            cursors.append(places[:-1])
            cursor, starts[z + 1] = tuple(places[-1]), starts[z + 1] + len(page)
            going_back |= bool(page[:, ROW][:, ::LEFT].any()) << z - first
            if starts[z + 1] > TUNING.candidates:
                return None
    return _Menus(np.concatenate(pages), np.concatenate(cursors), starts, going_back)


@kernel
def _count(
    rows: Rows, decisions: Decisions, menus: _Menus, first_s: int, levels: Integers, budget: int
) -> tuple[int, int, int]:
    """(winners, steps, the deepest level). Once all is counted, that is level 0 with no candidates
    left, and its blame is that of the whole subtree."""
    first_free, tally, starts = decisions.first_free, decisions.reads.tally, menus.starts
    irregular, always = 0, rows[:first_free, ::LEFT].any()
    for z in range(first_free, len(rows)):
        irregular |= (rows[z, UP] | rows[z, LEFT] != 0) << z - first_free
    tally[STEPS] = count = depth = 0
    while tally[STEPS] < budget and count < _FULL:
        level = levels[at(depth)]
        z, place = level[_Z], level[_PLACE]
        bit = 1 << z - first_free
        if place == starts[at(z + 1)]:
            if not depth:
                break
            rows[z, UP], irregular = OPEN, irregular | bit
            blame, depth = level[_BLAME], depth - 1
        else:
            row, level[_PLACE] = rows[at(z)], place + 1
            for way in range(4):
                row[way] = menus.candidates[at(place), _ROW_START + way]
            irregular = irregular | bit if row[UP] | row[LEFT] else irregular & ~bit
            s = first_s + level[_STAGE]
            needed, s, blame = _try(rows, decisions, menus, s, _EVERYTHING if always else irregular)
            if needed > 0:
                depth += 1
                level = levels[at(depth)]
                level[_Z], level[_PLACE] = needed, starts[needed]
                level[_STAGE], level[_BLAME] = s - first_s, 0
                continue
            if needed == WINS:
                count += _fillings(rows, starts, first_free, first_s) if irregular else 1
        level = levels[at(depth)]
        if blame >> level[_Z] - first_free & 1:
            level[_BLAME] |= blame
        else:  # its other candidates would fail in the same way
            level[_PLACE], level[_BLAME] = starts[level[_Z] + 1], blame
    return count, tally[STEPS], depth


@inline
def _try(
    rows: Rows, decisions: Decisions, menus: _Menus, first: int, irregular: int
) -> tuple[int, int, int]:
    """Play on from S = `first`: (WINS, LOSES or the row needed next; the S reached; the blame).

    `irregular` holds the rows that are open, or move up or left.
    """
    for s in range(first, len(rows)):
        if rows[at(s), UP] == OPEN:
            return s, s, 0
        regular = not irregular & (2 << s - decisions.first_free) - 1
        verdict, read = ask(rows, decisions, s, regular)
        decisions.reads.tally[STEPS] += 8
        if verdict == LOSES and regular:
            return verdict, s, read | menus.going_back
        if verdict != WINS:
            return verdict, s, read
    return WINS, len(rows), _EVERYTHING


@inline
def _fillings(rows: Rows, starts: Integers, first: int, end: int) -> int:
    """In how many ways the rows that no game has read can be filled."""
    ways = 1
    for z in range(first, end):
        if rows[z, UP] == OPEN:
            ways *= starts[z + 1] - starts[z]
    return ways
