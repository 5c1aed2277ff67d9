"""The rows that constraints allow for one pile size, most promising first.

Rows that send nothing up or left come first. Among them the order is by *few*, the stones that do
not follow the larger of right and down: good rows move nearly everything one way.
"""

import math
import zlib
from collections.abc import Iterator

import numpy as np

from stonefield.models.field import Table
from stonefield.models.field.evaluator import MET
from stonefield.models.field.table import Rows
from stonefield.search.backtrack import Cursor
from stonefield.search.field.question import Question
from stonefield.search.field.rows.allowing import (
    EVERY_WAY,
    Constraints,
    judge,
    new_constraints,
    place_row,
)
from stonefield.verify.field.kernels.codes import DOWN, LEFT, RIGHT, UP, Integers
from stonefield.verify.field.kernels.screen import HEAVY, ROW, WIDTH
from stonefield.verify.field.kernels.simulator import OPEN
from stonefield.verify.runtime.compiler import ZERO, kernel, opaque, part

START: Cursor = (0, 0, 0, 0, 0)  # up, left, few, which way is heavy, stones that stay

_PATIENCE = 1_000_000  # turns of the loop in one call
_RISING, _FALLING = opaque(1), opaque(-1)
_BACK = 1 << UP | 1 << LEFT  # as bits


class Candidates:
    """Pages of candidates, in the layout that the screener screens."""

    def __init__(self, question: Question) -> None:
        self.question = question
        self.constraints = new_constraints(question.constraints)

    def page(self, z: int, cursor: Cursor, size: int) -> tuple[Integers, Integers]:
        """Up to `size` candidates from `cursor` on, with the cursor of each and then the next.

        A cursor that starts with -1 is the end. A short page need not be the last.
        """
        batch, cursors = np.empty((size, WIDTH), np.int64), np.empty((size + 1, 5), np.int64)
        cursors[0] = cursor
        seed = self.question.seed  # it says for each z whether right or down is tried first
        flipped = zlib.crc32(b"%d %d" % (seed, z)) >> 8 & 1 if seed else 0
        count = _propose(self.constraints, z, flipped, batch, cursors)
        return batch[:count], cursors[: count + 1]

    def pages(self, z: int, size: int = 1024) -> Iterator[Integers]:
        cursor = START
        while cursor[0] >= 0:
            batch, cursors = self.page(z, cursor, size)
            cursor = tuple(cursors[-1])
            yield batch

    def rows(self, z: int) -> Iterator[tuple[int, ...]]:
        for batch in self.pages(z, 64):
            yield from map(tuple, batch[:, ROW].tolist())

    def first(self, z: int) -> tuple[int, ...] | None:
        return next((tuple(page[0, ROW].tolist()) for page in self.pages(z, 1) if len(page)), None)

    def completed(self, rows: Rows) -> Table | None:
        """The table with each open row set to its first candidate, or None if one has none."""
        rows, unread = rows.copy(), np.flatnonzero(rows[:, 0] == OPEN)
        rows[unread] = 0
        rows[unread, DOWN] = unread  # all down, which is the first candidate unless it is barred
        barred = np.zeros(len(unread), bool)
        for requirement in self.question.constraints:
            barred |= (requirement.low <= unread) & (unread <= (requirement.high or len(rows)))
        for z in unread[barred].tolist():
            if (row := self.first(z)) is None:
                return None
            rows[z] = row
        return Table(rows[1:])

    def count(self, z: int) -> int:
        if any(r.covers(z) for r in self.question.constraints):
            return sum(map(len, self.pages(z)))
        return math.comb(z + 4, 4)


@kernel
def _propose(
    constraints: Constraints, z: int, flipped: int, batch: Integers, cursors: Integers
) -> int:
    """Fill `batch` from the cursor in `cursors[0]`, and say how far.

    Entries are fixed in the order up, left, the heavy part, the light one. The evaluator says how
    many values of each in a row are barred or allowed, so they are not tried one by one.
    """
    up, left = cursors[0, 0], cursors[0, 1]
    few, side, stay = cursors[0, 2], cursors[0, 3], cursors[0, 4]
    count = 0
    for _ in range(_PATIENCE):
        if up > z or count == len(batch):
            break
        heavy = z - up - left - few
        if up + left > z:
            up, left = up + 1, 0
            continue
        if heavy < 0:
            left, few = left + 1, 0
            continue
        if not few:
            place_row(constraints, z, up, ZERO, ZERO, left)
            barred = _barred(constraints, UP, _RISING, ZERO)
            if barred:
                up, left = min(up + barred, z + 1), 0
                continue
            barred = _barred(constraints, LEFT, _RISING, 1 << UP)
            if barred:
                left = min(left + barred, z + 1)
                continue
        downwards = side == flipped
        along, across = (DOWN, RIGHT) if downwards else (RIGHT, DOWN)
        stay = max(stay, few - heavy + side)  # the light part is the smaller, and ties go to side 0
        place_row(constraints, z, up, heavy, heavy, left)
        barred = _barred(constraints, along, _FALLING, _BACK)
        if barred:
            barred = min(barred, _barred(constraints, across, _FALLING, _BACK), heavy + 1)
            if barred:  # with either way as the heavy one
                few, side, stay = few + barred, 0, 0
                continue
            stay = few + 1
        constraints.slopes[across] = -1
        while stay <= few and count < len(batch):
            constraints.values[across] = few - stay
            broken, turns = judge(constraints, EVERY_WAY)
            end = stay + min(turns, few + 1 - stay)
            while broken == MET and stay < end and count < len(batch):
                row = batch[count]
                row[0], row[1], row[4], row[HEAVY] = z, up, left, along
                row[1 + along], row[1 + across] = heavy, few - stay
                _store(cursors[count], up, left, few, side, stay)
                count, stay = count + 1, stay + 1
            if broken != MET:
                stay = end
        if stay > few:
            few, side, stay = few + side, 1 - side, 0
    _store(cursors[count], up if up <= z else -1, left, few, side, stay)
    return count


@part
def _barred(constraints: Constraints, way: int, slope: int, known: int) -> int:
    """How many values of one entry in a row are barred, from the placed one on, by what reads only
    that entry and the `known` ones."""
    constraints.slopes[way] = slope
    broken, turns = judge(constraints, known | 1 << way)
    constraints.slopes[way] = 0
    return 0 if broken == MET else turns


@part
def _store(cursor: Integers, up: int, left: int, few: int, side: int, stay: int) -> None:
    cursor[0], cursor[1], cursor[2], cursor[3], cursor[4] = up, left, few, side, stay
