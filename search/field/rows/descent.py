"""Backjumping over short menus of rows, wholly in a kernel.

`search/backtrack.py` spends more time in Python on such a tree than its games take. A descent also
plays only a few *killer* fields, so what it reaches is a proposal for the verifier and no more.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from stonefield.models.field.table import Rows
from stonefield.search.field.question import Question
from stonefield.search.field.rows.quick import Quick, new_quick, play_by_streams, take_row
from stonefield.verify.field.kernels.codes import (
    DOWN,
    LEFT,
    NEEDS_ROW,
    RIGHT,
    UNSETTLED,
    UP,
    WON,
    Integers,
    at,
)
from stonefield.verify.field.kernels.screen import HEAVY, ROW, promote
from stonefield.verify.field.kernels.simulator import OPEN, READS, WORK, Board, new_board, play
from stonefield.verify.runtime.compiler import YES, ZERO, inline, kernel, part

# A level is (z, the place in z's menu, blame). Bit k of a blame stands for level k, and the top bit
# for all the levels from there on. The kernel adds the stage, two masks for each kind of line, and
# how many candidates have won their own stage with the tail whole.
_Z, _PLACE, _BLAME, _STAGE, _LOST, _FINE, _PASSED, _WIDTH = 0, 1, 2, 3, 4, 6, 8, 9
_TOP_BIT = 62
EVERYTHING = (2 << _TOP_BIT) - 1

_LINES = 2  # the first killers are always the longest row and the longest column
_EXHAUSTED, _NEEDS_MENU, _PROPOSES, _OUT_OF_STEPS = range(4)  # how a call of the kernel ends
_ROW_START = ROW.start


class DescentTuning(NamedTuple):
    """Which games a descent plays first. See `_try`."""

    killers: int = 10  # fields
    recent: int = 4  # games that were lost at later stages
    in_order: int = 2  # of a level's whole rules, so many skip the recent games
    call_steps: int = 8_000  # what Python's share of one call, with its menu, is worth


TUNING = DescentTuning()


@dataclass
class Path:
    """Where a descent stands. With no `levels` it has not begun."""

    levels: list[tuple[int, int, int]] = field(default_factory=list)
    killers: list[tuple[int, int]] = field(default_factory=list)
    exhausted: bool = False


class _DescentNotes(NamedTuple):
    tail_start: int
    period: int
    schedule: Integers
    bits: Integers  # for each row, the bit of the level that set it
    heavy: Integers  # for each row of the tail, the entry that grows with z
    spans: Integers  # for each row, where its menu starts and ends, or -1
    recent: Integers  # the latest games lost at later stages: (S, a place among the killers)
    quick: Quick


class Descent:
    """Choose plain rows and a tail that win the killer fields for every S in `schedule`, which
    rises and has no gap before the end of the tail's first period."""

    def __init__(
        self,
        question: Question,
        schedule: Integers,
        tail_start: int,
        period: int,
        menu: Callable[[int], Integers],
    ) -> None:
        size, instance = max(int(schedule[-1]) + 1, tail_start + period), question.instance
        self.instance, self.menu, self.first_free = instance, menu, question.first_free
        self.rows: Rows = np.zeros((size, 4), np.int32)
        if kept := question.kept:
            self.rows[: kept.plain + 1] = kept.array(kept.plain)
        self.board = new_board(instance, size)
        bits, heavy = np.zeros((2, size), np.int64)
        spans = np.full((tail_start + period, 2), -1, np.int64)
        recent, quick = np.zeros((TUNING.recent, 2), np.int64), new_quick(instance, size)
        self.notes = _DescentNotes(tail_start, period, schedule, bits, heavy, spans, recent, quick)
        self.menus = np.zeros((0, HEAVY + 1), np.int64)
        self.filled = self.steps = self.rejected = 0

    def advance(self, path: Path, budget: int) -> bool:
        """Go on until `budget` more steps are spent or nothing is left. Gives True sooner if `rows`
        holds a proposal, whose open rows no game has read."""
        notes, limit = self.notes, self.steps + budget
        levels = np.zeros((len(notes.spans) + 1, _WIDTH), np.int64)
        known = path.levels or [(int(notes.schedule[0]), 0, 0)]
        levels[: len(known), :_STAGE] = known
        n, m = self.instance.max_n, self.instance.max_m
        killers = np.array(path.killers or [(1, m), (n, 1), (n, m)], np.int64)
        self.rows[self.first_free :, 0] = OPEN
        end, depth, count = _NEEDS_MENU, 0, len(known)
        while end == _NEEDS_MENU:
            for z in levels[depth:count, _Z].tolist():
                self._open_menu(z)
            arrays = self.rows, self.board, notes, self.menus, killers, levels
            end, depth, rejected, steps = _descend(*arrays, depth, count, limit - self.steps)
            count = depth + 1
            self.steps, self.rejected = (
                self.steps + steps + TUNING.call_steps,
                self.rejected + rejected,
            )
        path.levels = list(map(tuple, levels[:count, :_STAGE].tolist()))
        path.killers, path.exhausted = list(map(tuple, killers.tolist())), end == _EXHAUSTED
        return end == _PROPOSES

    def _open_menu(self, z: int) -> None:
        if self.notes.spans[z, 0] < 0:
            menu = self.menu(z)[:, : HEAVY + 1]
            start, self.filled = self.filled, self.filled + len(menu)
            if self.filled > len(self.menus):
                self.menus = np.resize(self.menus, (2 * self.filled, HEAVY + 1))
            self.menus[start : self.filled], self.notes.spans[z] = menu, (start, self.filled)

    def tail(self) -> list[tuple[int, list[int], int]]:
        """The proposal's tail: each z of the first period, its row, and the entry that grows."""
        sizes = range(self.notes.tail_start, len(self.notes.spans))
        return [(z, self.rows[z].tolist(), int(self.notes.heavy[z])) for z in sizes]


def learn(path: Path, n: int, m: int) -> None:
    """Play field (n, m) from now on. The next `advance` tries it on the path so far."""
    if (n, m) not in path.killers:
        path.killers = [*path.killers[:_LINES], (n, m), *path.killers[_LINES : TUNING.killers - 1]]


@kernel
def _descend(
    rows: Rows,
    board: Board,
    notes: _DescentNotes,
    menus: Integers,
    killers: Integers,
    levels: Integers,
    depth: int,
    known: int,
    budget: int,
) -> tuple[int, int, int, int]:
    """(how it ends, the depth, the candidates rejected, steps).

    The rows of the levels before `depth` are set. The levels up to `known` are a saved path: it is
    followed for as long as its candidates survive.
    """
    before, rejected, end = board.tally[WORK], 0, _OUT_OF_STEPS
    for z in range(len(notes.spans)):
        take_row(notes.quick, rows, z, notes.bits[z])
    while depth >= 0:
        level = levels[depth]
        z, bit = level[_Z], 1 << min(depth, _TOP_BIT)
        if notes.spans[z, 0] < 0:
            end = _NEEDS_MENU
            break
        place = notes.spans[z, 0] + level[_PLACE]
        if place < notes.spans[z, 1]:
            for way in range(4):
                rows[z, way] = menus[place, _ROW_START + way]
            notes.bits[z], notes.heavy[z] = bit, menus[place, HEAVY]
            take_row(notes.quick, rows, z, bit)
            needed, stage, blame = _try(rows, board, notes, killers, level)
            if needed == 0:
                level[_PLACE] += 1
                level[_BLAME], end = EVERYTHING, _PROPOSES
                break
            if needed > 0:
                depth += 1
                for k in range(_WIDTH):
                    if depth >= known or k >= _STAGE:
                        levels[depth, k] = 0
                levels[depth, _STAGE] = stage
                if depth >= known:
                    levels[depth, _Z] = needed
                    if board.tally[WORK] - before > budget:
                        break
                continue
            known, rejected = 0, rejected + 1
            if blame & bit:
                level[_PLACE] += 1
                level[_BLAME] |= blame
                continue
        else:
            known, blame = 0, level[_BLAME]
        while depth >= 0:  # jump back to the latest level that is blamed
            rows[levels[depth, _Z], 0] = OPEN
            take_row(notes.quick, rows, levels[depth, _Z], bit)
            depth -= 1
            if depth >= 0 and blame >> min(depth, _TOP_BIT) & 1:
                levels[depth, _PLACE] += 1
                levels[depth, _BLAME] |= blame
                break
    return _EXHAUSTED if depth < 0 else end, depth, rejected, board.tally[WORK] - before + rejected


@part
def _try(
    rows: Rows, board: Board, notes: _DescentNotes, killers: Integers, level: Integers
) -> tuple[int, int, int]:
    """Play on from the level's stage: (the row needed next, the stage reached, 0). The row is 0 if
    all is won. A loss gives -1 and, last, its blame.

    On one row of cells only `right` matters, and on one column only `down`. So the level notes
    which values of each have lost there, and which are fine.

    A rule that wins its own stage mostly loses where its siblings did. So once the tail is whole,
    the games that were lost last at later stages go before the rest. But a level's first such rules
    play in order: the smallest S that they lose may not read this row, which rejects them all.
    """
    z, first, recent = level[_Z], level[_STAGE], notes.recent
    growing = notes.heavy[z] if z >= notes.tail_start else -1
    across, along = _entry_bit(rows, z, growing, RIGHT), _entry_bit(rows, z, growing, DOWN)
    if level[_LOST] & across or level[_LOST + 1] & along:
        return -1, 0, notes.bits[z]
    filled = len(notes.spans)
    for stage in range(first, len(notes.schedule)):
        s, needed = notes.schedule[stage], 0
        filled = _extend_tail(rows, notes, filled, s)
        if rows[s, 0] == OPEN:
            return s, stage, 0
        ahead = 0
        if stage == first + 1 and _tail_is_whole(rows, notes):
            level[_PASSED] += 1
            ahead = TUNING.recent if level[_PASSED] > TUNING.in_order else 0
        for turn in range(ahead + len(killers)):
            k, size = turn - ahead, s
            if turn < ahead:
                size, k = recent[turn, 0], recent[turn, 1]
                if size <= s:
                    continue
                filled = _extend_tail(rows, notes, filled, size)
            line, entry = min(k, 1), 0
            if k < _LINES:
                entry = along if k else across
            if stage == first and level[_FINE + line] & entry:
                continue
            end, value = _play(rows, board, notes, killers[k, 0], killers[k, 1], size)
            if end == NEEDS_ROW:
                needed = needed or (value if size == s else 0)
            elif end != WON:
                level[_LOST + line] |= entry
                if size > s or stage > first + 1:
                    promote(recent, turn if turn < ahead else len(recent) - 1, ZERO, (size, k))
                elif k > _LINES:
                    promote(killers, k, _LINES, (killers[k, 0], killers[k, 1]))
                return -1, stage, value
            elif stage == first:
                level[_FINE + line] |= entry
        if needed:
            return needed, stage, 0
    return 0, len(notes.schedule), 0


@inline
def _play(
    rows: Rows, board: Board, notes: _DescentNotes, n: int, m: int, s: int
) -> tuple[int, int]:
    """How a game ends, with the open row that it needs or the blame for its loss."""
    end, value, steps = play_by_streams(notes.quick, n, m, s)
    board.tally[WORK] += steps // 2
    if end == UNSETTLED:
        end, value = play(rows, board, n, m, s, notes.quick.horizon, YES)
        if end != WON and end != NEEDS_ROW:
            value = 0
            for read in range(board.tally[READS]):
                value |= notes.bits[board.reads[read]]
    return end, value


@inline
def _extend_tail(rows: Rows, notes: _DescentNotes, filled: int, s: int) -> int:
    """Write the tail's rows from `filled` to `s`, and give the first that is still not written."""
    period, bits, heavy = notes.period, notes.bits, notes.heavy
    for z in range(filled, s + 1):
        new, old = at(z), at(z - period)
        for way in range(4):
            rows[new, way] = rows[old, way]
        bits[new], heavy[new] = bits[old], heavy[old]
        rows[new, at(heavy[old])] += period
        take_row(notes.quick, rows, z, bits[old])
    return max(filled, s + 1)


@inline
def _tail_is_whole(rows: Rows, notes: _DescentNotes) -> bool:
    whole = True
    for z in range(notes.tail_start, len(notes.spans)):
        whole &= rows[z, 0] != OPEN
    return whole


@inline
def _entry_bit(rows: Rows, z: int, growing: int, way: int) -> int:
    """A bit that only rows with the same entry share, or 0. In a tail they also grow alike."""
    entry = rows[z, way]
    grows = growing == way if growing >= 0 else entry > 30
    small = z - entry if grows else entry
    if small > 30 or rows[z, UP] | rows[z, LEFT]:
        return 0
    return 1 << (small + 31 if grows else small)
