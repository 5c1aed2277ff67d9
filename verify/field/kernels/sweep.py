"""Every field at once, for one number of stones of any size.

While stones move only right and down, a cell depends on nothing below it or to its right. So cell
(i, j) has just four histories: inside a field, in its last column, in its last row, and as its
goal. One pass over the cells works out all four, and a game's length is the time at which the
last stone enters its goal.

The sweep only ever vouches for wins. Any other game goes to the general simulator. `lanes.py` is
the same sweep for many values of S at once.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from stonefield.models.field import Instance
from stonefield.models.field.table import Rows
from stonefield.verify.field.kernels import simulator, streams
from stonefield.verify.field.kernels.codes import (
    BOTH,
    DOWN,
    LEFT,
    NEITHER,
    PAUSED,
    RIGHT,
    UP,
    WON,
)
from stonefield.verify.field.kernels.simulator import Board, new_board, play
from stonefield.verify.field.kernels.streams import Store, cross, epoch, intern, new_store, tidy
from stonefield.verify.runtime.compiler import YES, ZERO, inline, opaque, part

FOREVER = opaque(1 << 62)

_BOARD_WORK, _STORE_WORK = simulator.WORK, streams.WORK


class Workspace(NamedTuple):
    """All the memory that judging an instance takes."""

    horizon: int
    lengths: NDArray[np.int32]  # lengths[n - 1, m - 1], for the last S judged
    borders: NDArray[np.int64]
    store: Store
    board: Board


def new_workspace(instance: Instance, max_s: int) -> Workspace:
    return Workspace(
        instance.horizon,
        np.zeros((instance.max_n, instance.max_m), np.int32),
        np.zeros(3 * instance.max_m, np.int64),
        new_store(instance),
        new_board(instance, max_s),
    )


@part
def work_done(space: Workspace) -> int:
    """Steps so far. A step is about the work of moving one pile, and is the same on any CPU."""
    return space.board.tally[_BOARD_WORK] + space.store.tally[_STORE_WORK] // 2


@part
def is_irregular(rows: Rows, z: int) -> bool:
    """Whether row z is open, or sends stones up or left."""
    return rows[z, UP] | rows[z, LEFT] != 0


@part
def judge(
    rows: Rows, space: Workspace, s: int, irregular: bool, first: int, budget: int, thorough: bool
) -> tuple[int, int, int, int]:
    """Settle the games with `s` stones from field `first` on, by N and then M, and put their
    lengths in `space.lengths`. `irregular` must be set if any row up to `s` is.

    The answer is (WON, the longest game, the sum of the lengths, the number of fields). For the
    first game that is not won it is (how it ends, its value, 0, its field). A `thorough` call goes
    on past such games, and gives them length -1. Once the simulator has taken `budget` steps, the
    answer is PAUSED, the figures so far, and the field from which to go on.
    """
    horizon, lengths, borders, store, board = space
    n, m = lengths.shape
    borders[:] = 0
    tidy(store, borders[:0])
    store.scratch[0] = s
    start = intern(store, store.scratch[:1], ZERO)
    swept, played = store.tally[_STORE_WORK], board.tally[_BOARD_WORK]
    worst = total = 0
    for i in range(n):
        _sweep_row(rows, space, i, ZERO if i else start, irregular)
        tidy(store, borders[: 2 * m])
        line, arrivals, skipped = lengths[i], borders[2 * m :], max(first - i * m, 0)
        for j in range(m):
            line[j] = i + j + (arrivals[j] >> 32)
        longest, subtotal = _measure(line[skipped:])
        if longest > horizon:
            longest = subtotal = 0
            for j in range(skipped, m):
                if line[j] > horizon:
                    again = store.tally[_STORE_WORK] - swept  # to go on means to sweep again
                    if board.tally[_BOARD_WORK] - played > max(budget, 2 * again):
                        return PAUSED, max(worst, longest), total + subtotal, i * m + j
                    end, value = play(rows, board, i + 1, j + 1, s, horizon, YES)
                    if end != WON and not thorough:
                        return end, value, 0, i * m + j
                    line[j] = value if end == WON else -1
                longest, subtotal = max(longest, line[j]), subtotal + line[j]
        worst, total = max(worst, longest), total + subtotal
    return WON, worst, total, n * m


@inline
def _sweep_row(rows: Rows, space: Workspace, i: int, start: int, irregular: bool) -> None:
    """Move the borders down past row i of the cells. `start` enters the row from the left.

    The borders hold what enters each cell from above, inside a field and in its last column, and
    then the later of the two streams that enter it as a goal. A goal needs a look of its own only
    if some row is `irregular`.
    """
    horizon, lengths, borders, store, _board = space
    n, m = lengths.shape
    inner, column, arrivals = borders[:m], borders[m : 2 * m], borders[2 * m :]
    now, feed = epoch(store), (-1, 0, 0, 0)
    left = row_left = start
    down = column_down = arrival = 0
    for j in range(m):
        above, column_above = inner[j], column[j]
        # A cell fed exactly as its neighbour was does what its neighbour did.
        if above ^ feed[0] | column_above ^ feed[1] | left ^ feed[2] | row_left ^ feed[3]:
            feed = above, column_above, left, row_left
            arrival = max(column_above, row_left)
            if irregular:
                lost, _ = cross(rows, store, now + NEITHER, horizon, column_above, row_left)
                arrival = max(arrival, lost)
            if i < n - 1:
                _, column_down = cross(rows, store, now + DOWN, horizon, column_above, left)
            if j < m - 1:
                row_left, _ = cross(rows, store, now + RIGHT, horizon, above, row_left)
            if i < n - 1 and j < m - 1:
                left, down = cross(rows, store, now + BOTH, horizon, above, left)
        inner[j], column[j], arrivals[j] = down, column_down, arrival
    store.tally[_STORE_WORK] += 3 * m + 20


@inline
def _measure(line: NDArray[np.int32]) -> tuple[int, int]:
    longest, total = np.int32(0), 0
    for j in range(len(line)):
        longest = max(longest, line[j])
        total += line[j]
    return int(longest), total
