"""The rows that constraints allow for one pile size, most promising first.

Rows that send nothing up or left come first. Among them the order is by *few*, the stones that do
not follow the larger of right and down: good rows move nearly everything one way.
"""

import math
import zlib
from collections.abc import Iterator

import numpy as np

from stonefield.models.field import Table
from stonefield.models.field.requirements import RELATIONS
from stonefield.models.field.table import Rows
from stonefield.search.backtrack import Cursor
from stonefield.search.field.question import Question
from stonefield.verify.field.kernels.codes import DOWN, LEFT, RIGHT, UP, Integers
from stonefield.verify.field.kernels.screen import HEAVY, ROW, WIDTH
from stonefield.verify.field.kernels.simulator import OPEN
from stonefield.verify.runtime.compiler import ZERO, kernel, part

START: Cursor = (0, 0, 0, 0, 0)  # up, left, few, which way is heavy, stones that stay

_EQUAL, _AT_MOST, _UNEQUAL = range(len(RELATIONS))
_PATIENCE = 1_000_000  # turns of the loop in one call


class Candidates:
    """Pages of candidates, in the layout that the screener screens."""

    def __init__(self, question: Question) -> None:
        self.question = question
        # A line is the weights of up, right, down, left, z and 1, the relation, and the range of z.
        self.constraints = np.array(
            [
                (*each.coefficients, list(RELATIONS).index(each.relation), r.low, r.high or 2**62)
                for r in question.constraints
                for each in r.comparisons
            ],
            np.int64,
        ).reshape(-1, 9)
        self.unequal = self.constraints[self.constraints[:, 6] == _UNEQUAL]

    def page(self, z: int, cursor: Cursor, size: int) -> tuple[Integers, Integers]:
        """Up to `size` candidates from `cursor` on, with the cursor of each and then the next.

        A cursor that starts with -1 is the end. A short page need not be the last.
        """
        batch, cursors = np.empty((size, WIDTH), np.int64), np.empty((size + 1, 5), np.int64)
        cursors[0] = cursor
        seed = self.question.seed  # it says for each z whether right or down is tried first
        flipped = zlib.crc32(b"%d %d" % (seed, z)) >> 8 & 1 if seed else 0
        count = _propose(self.constraints, self.unequal, z, flipped, batch, cursors)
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

    def completed(self, rows: Rows) -> Table | None:
        """The table with each open row set to its first candidate, or None if one has none."""
        rows, unread = rows.copy(), np.flatnonzero(rows[:, 0] == OPEN)
        rows[unread] = 0
        rows[unread, DOWN] = unread  # all down, which is the first candidate unless it is barred
        barred = np.zeros(len(unread), bool)
        for requirement in self.question.constraints:
            barred |= (requirement.low <= unread) & (unread <= (requirement.high or len(rows)))
        for z in unread[barred].tolist():
            row = next(self.rows(z), None)
            if row is None:
                return None
            rows[z] = row
        return Table(rows[1:])

    def count(self, z: int) -> int:
        if any(r.covers(z) for r in self.question.constraints):
            return sum(map(len, self.pages(z)))
        return math.comb(z + 4, 4)


@kernel
def _propose(
    constraints: Integers,
    unequal: Integers,
    z: int,
    flipped: int,
    batch: Integers,
    cursors: Integers,
) -> int:
    """Fill `batch` from the cursor in `cursors[0]`, and say how far.

    With the rest fixed, each constraint bounds the light part to an interval, so rows that it
    forbids are skipped and not tried one by one. Only the `unequal` ones are tried on each row.
    """
    up, left = cursors[0, 0], cursors[0, 1]
    few, side, stay = cursors[0, 2], cursors[0, 3], cursors[0, 4]
    count = 0
    least_up, most_up = _interval(constraints, z, ZERO, ZERO, ZERO, ZERO, UP, z)
    up = max(up, least_up)
    for _ in range(_PATIENCE):
        if up > most_up or count == len(batch):
            break
        least_left, most_left = _interval(constraints, z, up, ZERO, ZERO, ZERO, LEFT, z - up)
        left = max(left, least_left)
        if left > most_left:
            up, left = up + 1, 0
            continue
        heavy = z - up - left - few
        if heavy < 0:
            left, few = left + 1, 0
            continue
        downwards = side == flipped
        right, down = (ZERO, heavy) if downwards else (heavy, ZERO)
        axis = RIGHT if downwards else DOWN
        least, most = _interval(constraints, z, up, right, down, left, axis, min(few, heavy - side))
        stay = max(stay, few - most)
        while few - stay >= least and count < len(batch):
            right, down = (few - stay, heavy) if downwards else (heavy, few - stay)
            if allows(unequal, z, up, right, down, left):
                row = batch[count]
                row[0], row[1], row[2], row[3], row[4] = z, up, right, down, left
                row[HEAVY] = DOWN if downwards else RIGHT
                _store(cursors[count], up, left, few, side, stay)
                count += 1
            stay += 1
        if few - stay < least:
            few, side, stay = few + side, 1 - side, 0
    _store(cursors[count], up if up <= most_up else -1, left, few, side, stay)
    return count


@part
def _store(cursor: Integers, up: int, left: int, few: int, side: int, stay: int) -> None:
    cursor[0], cursor[1], cursor[2], cursor[3], cursor[4] = up, left, few, side, stay


@part
def _value(c: Integers, z: int, up: int, right: int, down: int, left: int) -> int:
    return c[0] * up + c[1] * right + c[2] * down + c[3] * left + c[4] * z + c[5]


@part
def _interval(
    constraints: Integers, z: int, up: int, right: int, down: int, left: int, axis: int, most: int
) -> tuple[int, int]:
    """The values from 0 to `most` that entry `axis`, passed as 0, may take.

    Entries are fixed in the order up, left, the other two. Constraints on later ones wait.
    """
    least, goes_back = 0, axis != RIGHT and axis != DOWN
    for c in constraints:
        waits = (axis == UP and c[LEFT] != 0) or (goes_back and c[RIGHT] | c[DOWN] != 0)
        if waits or c[6] == _UNEQUAL or not c[7] <= z <= c[8]:
            continue
        slope, rest = c[axis], _value(c, z, up, right, down, left)
        for _ in range(2 if c[6] == _EQUAL else 1):  # slope * x + rest <= 0, then >= 0
            if slope > 0:
                most = min(most, -rest // slope)
            elif slope < 0:
                least = max(least, -(rest // slope))
            elif rest > 0:
                most = -1
            slope, rest = -slope, -rest
    return least, most


@part
def allows(constraints: Integers, z: int, up: int, right: int, down: int, left: int) -> bool:
    """Whether this is a row for z that meets `constraints`, as `Candidates` lays them out."""
    for c in constraints:
        value = _value(c, z, up, right, down, left)
        if c[7] <= z <= c[8] and not (value == 0, value <= 0, value != 0)[c[6]]:
            return False
    return min(right, down) >= 0 and up + right + down + left <= z
