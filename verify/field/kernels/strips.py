"""The games on a *strip* of fields, n x 1 to n x m, for any table, sharing their moves.

All these games open alike: each is the widest one until a stone first *arrives* in its last column.
Many also end alike. If a position of arrival is an earlier one moved to the right, and that game
kept off the first column from then on, the rest of it is the same too.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from stonefield.models.field import Instance
from stonefield.models.field.table import Rows
from stonefield.verify.field.kernels.codes import LATE, NEEDS_ROW, WON, Integers
from stonefield.verify.field.kernels.simulator import (
    Board,
    begin,
    cell_at,
    column_of,
    move,
    new_board,
)
from stonefield.verify.runtime.compiler import inline, part

_COUNT, _REST = range(2)  # a line of `Strip.endings`
_UNSHARED = -1  # in place of a count
_LONGEST_PERIOD = 6  # columns, after which a cluster's shape is looked for again


class Strip(NamedTuple):
    """`arrivals` has the piles of each position of arrival, and `endings` how many they are and
    the moves that followed."""

    board: Board
    arrivals: NDArray[np.int32]
    endings: Integers


def new_strip(instance: Instance) -> Strip:
    board = new_board(instance, instance.last_s)
    arrivals = np.zeros((instance.max_m, *board.piles.shape), np.int32)
    return Strip(board, arrivals, np.zeros((instance.max_m, 2), np.int64))


@part
def play_strip(rows: Rows, strip: Strip, n: int, m: int, s: int, horizon: int) -> tuple[int, int]:
    """WON if all the games are, LATE for any loss, or NEEDS_ROW and that row. The board lists the
    rows that were read."""
    board, arrivals, endings = strip
    begin(board, s)
    count, made = 1, 0
    for j in range(m):
        while _columns(board, count)[1] < j:
            count, distance, moved, needed = move(rows, board, n, m, count)
            made += 1
            if needed or not moved or made + distance > horizon:
                return (NEEDS_ROW if needed else LATE), needed
        _copy(board.piles, arrivals[j], count)
        endings[j, _COUNT], endings[j, _REST] = count, _known_rest(strip, j, count)
        if endings[j, _REST] < 0:
            end, value, is_clear = _finish(rows, board, n, j + 1, count, horizon - made)
            if end != WON:
                return end, value
            endings[j, _COUNT], endings[j, _REST] = count if is_clear else _UNSHARED, value
            _copy(arrivals[j], board.piles, count)
        if made + endings[j, _REST] > horizon:
            return LATE, 0
    return WON, 0


@inline
def _known_rest(strip: Strip, j: int, count: int) -> int:
    """The moves that follow the arrival in column j, if an earlier game shows them, or -1."""
    _, arrivals, endings = strip
    for shift in range(1, min(j, _LONGEST_PERIOD) + 1):
        same = endings[j - shift, _COUNT] == count
        for k in range(count if same else 0):
            same &= arrivals[j, k, 0] == arrivals[j - shift, k, 0] + shift
            same &= arrivals[j, k, 1] == arrivals[j - shift, k, 1]
        if same:
            return int(endings[j - shift, _REST])
    return -1


@inline
def _finish(
    rows: Rows, board: Board, n: int, m: int, count: int, most: int
) -> tuple[int, int, bool]:
    """Play on for at most so many moves: (how it ends, the moves or the open row, whether it kept
    off the first column)."""
    is_clear = True
    home = count == 1 and board.piles[0, 0] == cell_at(n - 1, m - 1)
    for made in range(most + 1):
        is_clear = is_clear and _columns(board, count)[0] > 0
        count, distance, moved, needed = move(rows, board, n, m, count)
        if needed:
            return NEEDS_ROW, needed, False
        if home and not moved:
            return WON, made, is_clear
        if home or not moved or made + 1 + distance > most:
            break
        home = not distance
    return LATE, 0, False


@inline
def _columns(board: Board, count: int) -> tuple[int, int]:
    """The first and the last column that hold a stone."""
    first = last = column_of(board.piles[0, 0])
    for k in range(1, count):
        column = column_of(board.piles[k, 0])
        first, last = min(first, column), max(last, column)
    return first, last


@inline
def _copy(piles: NDArray[np.int32], target: NDArray[np.int32], count: int) -> None:
    for k in range(count):
        target[k, 0], target[k, 1] = piles[k, 0], piles[k, 1]
