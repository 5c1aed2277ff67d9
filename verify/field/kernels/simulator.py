"""One game at a time, for any table: the general simulator.

A table may be partial. A game that reaches an open row stops and names it.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from stonefield.models.field import Instance
from stonefield.models.field.table import Rows
from stonefield.verify.field.kernels.codes import (
    DOWN,
    LATE,
    LEAVES,
    LEFT,
    NEEDS_ROW,
    RIGHT,
    STUCK,
    UP,
    WON,
    at,
)
from stonefield.verify.runtime.compiler import inline, part

OPEN = -1  # in rows[z, 0]: row z is not chosen yet

# Places in Board.tally.
WORK, GAME, READS = range(3)


class Board(NamedTuple):
    """The simulator's memory. `cells` is all zeros between moves."""

    cells: NDArray[np.int32]
    piles: NDArray[np.int32]  # (cell, size); a cell is row << 10 | column
    arrivals: NDArray[np.int32]
    read_in: NDArray[np.int64]  # for each size, the last game that read its row
    reads: NDArray[np.int32]  # the sizes that the last game read
    tally: NDArray[np.int64]


_SHIFT = 10  # 1 << _SHIFT is at least MAX_SIDE
_STRIDE = 1 << _SHIFT  # from a cell to the one below it


def new_board(instance: Instance, max_s: int) -> Board:
    most = min(instance.max_n * instance.max_m, max_s) + 1
    return Board(
        np.zeros(instance.max_n << _SHIFT, np.int32),
        np.zeros((most, 2), np.int32),
        np.zeros(most, np.int32),
        np.zeros(max_s + 1, np.int64),
        np.zeros(max_s + 1, np.int32),
        np.zeros(3, np.int64),
    )


@part
def play(
    rows: Rows, board: Board, n: int, m: int, s: int, horizon: int, hasty: bool
) -> tuple[int, int]:
    """Play game (n, m, s) on a list of piles, noting the rows that it reads.

    Gives how it ends, and the moves made or else the open row that it needs.
    A `hasty` game is LATE as soon as a pile is too far from the goal to arrive in time.
    """
    begin(board, s)
    count, distance = 1, n + m - 2
    for made in range(horizon + 1):
        if hasty and made + distance > horizon:
            break
        home = not distance
        count, distance, moved, needed = move(rows, board, n, m, count)
        if needed:
            return NEEDS_ROW, needed
        if home:
            return (LEAVES if moved else WON), made
        if not moved:
            return STUCK, made
    return LATE, horizon


@inline
def begin(board: Board, s: int) -> None:
    """Start a game: the first pile is all `s` stones."""
    board.tally[GAME] += 1
    board.tally[READS] = 0
    board.piles[0, 0], board.piles[0, 1] = 0, s


@inline
def move(rows: Rows, board: Board, n: int, m: int, count: int) -> tuple[int, int, int, int]:
    """Make one move with the first `count` piles. `plain.move` is the plain version.

    Gives the number of piles, the farthest one's distance from the goal, the stones that moved,
    and an open row that the move needed, or 0.
    """
    cells, piles, arrivals, read_in, reads, tally = board
    tally[WORK] += count + 1
    reached = moved = needed = distance = 0
    pairs, entries, game = piles.reshape(piles.size), rows.reshape(rows.size), tally[GAME]
    for k in range(count):
        cell, z = pairs[at(2 * k)], pairs[at(2 * k + 1)]
        up, left = entries[at(4 * z + UP)], entries[at(4 * z + LEFT)]
        if up == OPEN:
            needed = z
            break
        if read_in[at(z)] != game:
            read_in[at(z)] = game
            reads[tally[READS]] = z
            tally[READS] += 1
        i, j = cell >> _SHIFT, cell & (_STRIDE - 1)
        right = entries[at(4 * z + RIGHT)] if j < m - 1 else 0
        down = entries[at(4 * z + DOWN)] if i < n - 1 else 0
        sent = right + down
        if up and i:
            reached, sent = _drop(cells, arrivals, reached, cell - _STRIDE, up + 0), sent + up
        reached = _drop(cells, arrivals, reached, cell + 1, right)
        reached = _drop(cells, arrivals, reached, cell + _STRIDE, down)
        if left and j:
            reached, sent = _drop(cells, arrivals, reached, cell - 1, left + 0), sent + left
        reached = _drop(cells, arrivals, reached, cell + 0, z - sent)
        moved += sent
    for k in range(reached):
        cell = arrivals[at(k)]
        pairs[at(2 * k)], pairs[at(2 * k + 1)] = cell, cells[at(cell)]
        cells[at(cell)] = 0
        distance = max(distance, n + m - 2 - (cell >> _SHIFT) - (cell & (_STRIDE - 1)))
    return reached, distance, moved, needed


@inline
def cell_at(i: int, j: int) -> int:
    return i << _SHIFT | j


@inline
def column_of(cell: int) -> int:
    return cell & (_STRIDE - 1)


def position(board: Board, count: int) -> NDArray[np.int32]:
    """The first `count` piles as lines of (row, column, stones), in reading order from (1, 1)."""
    cells, sizes = board.piles[np.argsort(board.piles[:count, 0])].T
    return np.column_stack([(cells >> _SHIFT) + 1, (cells & (_STRIDE - 1)) + 1, sizes])


@inline
def _drop(
    cells: NDArray[np.int32], arrivals: NDArray[np.int32], reached: int, cell: int, stones: int
) -> int:
    """Add stones to a cell, listing it in `arrivals` if it was empty."""
    if stones:
        arrivals[at(reached)] = cell
        reached += cells[at(cell)] == 0
        cells[at(cell)] += stones
    return reached
