"""Every field at once, for one number of stones.

While stones move only right and down, a cell depends on nothing below it or to its right. So cell
(i, j) has just four histories: inside a field, in its last column, in its last row, and as its
goal. One pass over the cells works out all four, and a game's length is the time at which the
last stone enters its goal.

The sweep only ever vouches for wins. Any other game goes to the general simulator.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...models.field import Instance
from ...models.field.table import Rows
from ..kernels import YES, ZERO, part
from . import simulator, streams
from .simulator import WON, Board, new_board, play
from .streams import (
    CORNER,
    INNER,
    LAST_COLUMN,
    LAST_ROW,
    LOST,
    Store,
    cross,
    epoch,
    intern,
    new_store,
    tidy,
)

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
    return rows[z, 0] | rows[z, 3] != 0


@part
def sweep(rows: Rows, space: Workspace, s: int, irregular: bool) -> tuple[int, int]:
    """Fill `space.lengths` for `s` stones, and give their maximum and their sum.

    A game that is not vouched for gets horizon + 1. Goal cells need a look only if some row up
    to `s` is `irregular`.
    """
    horizon, lengths, borders, store, _ = space
    n, m = lengths.shape
    borders[:] = 0
    # What enters each cell of the current row from above, inside a field and in its last column,
    # and the later of what enters it as a goal.
    inner_above, column_above, arrivals = borders[:m], borders[m : 2 * m], borders[2 * m :]
    tidy(store, borders[:0])
    store.scratch[0] = s
    inner_left = row_left = intern(store, store.scratch[:1], ZERO)
    worst, total = np.int32(0), 0
    for i in range(n):
        now, feed = epoch(store), (-1, 0, 0, 0)
        arrival = to_column = down = 0
        for j in range(m):
            above, from_column = inner_above[j], column_above[j]
            # A cell fed exactly as its neighbour was does what its neighbour did.
            if (
                (above ^ feed[0])
                | (from_column ^ feed[1])
                | (inner_left ^ feed[2])
                | (row_left ^ feed[3])
            ):
                feed = above, from_column, inner_left, row_left
                arrival = max(from_column, row_left)
                if (
                    irregular
                    and cross(rows, store, now + CORNER, horizon, from_column, row_left)[0]
                ):
                    arrival = LOST
                if i < n - 1:
                    to_column = cross(
                        rows, store, now + LAST_COLUMN, horizon, from_column, inner_left
                    )[1]
                if j < m - 1:
                    row_left = cross(rows, store, now + LAST_ROW, horizon, above, row_left)[0]
                if i < n - 1 and j < m - 1:
                    inner_left, down = cross(rows, store, now + INNER, horizon, above, inner_left)
            inner_above[j], column_above[j], arrivals[j] = down, to_column, arrival
        inner_left = row_left = 0
        tidy(store, borders[: 2 * m])
        line = lengths[i]
        for j in range(m):
            line[j] = min(np.int32(i + j + (arrivals[j] >> 32)), np.int32(horizon + 1))
        for j in range(m):
            worst = max(worst, line[j])
            total += line[j]
    store.tally[_STORE_WORK] += n * (3 * m + 20)
    return int(worst), total


@part
def judge(rows: Rows, space: Workspace, s: int, irregular: bool) -> tuple[int, int, int]:
    """Settle every game with `s` stones.

    The answer is (WON, the longest game, the sum of the lengths), or else, for the first game by
    N and then M that is not won, (how it ends, its value, its index in `space.lengths`).
    """
    horizon, lengths = space.horizon, space.lengths
    worst, total = sweep(rows, space, s, irregular)
    if worst > horizon:
        worst = total = 0
        n, m = lengths.shape
        for i in range(n):
            for j in range(m):
                if lengths[i, j] > horizon:
                    end, value = play(rows, space.board, i + 1, j + 1, s, horizon, YES)
                    if end != WON:
                        return end, value, i * m + j
                    lengths[i, j] = value
                worst = max(worst, lengths[i, j])
                total += lengths[i, j]
    return WON, worst, total
