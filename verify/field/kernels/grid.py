"""One game in vector lanes, move by move, for the tables that no sweep can vouch for."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from stonefield.verify.field.kernels.codes import DOWN, LEFT, RIGHT, UP, at
from stonefield.verify.field.kernels.lane_cells import Lanes, parts
from stonefield.verify.field.kernels.lookup import DOWN_AND_LEFT, UP_AND_RIGHT, look_up
from stonefield.verify.field.kernels.vectors import (
    Lines,
    Vector,
    any_lane,
    int32s,
    is_zero,
    like,
    load,
    new_lines,
    store,
    where,
)
from stonefield.verify.runtime.compiler import ZERO, inline, part


class Grid(NamedTuple):
    """The memory for one game in lanes. Its two halves take turns: a move empties one into the
    other. Each has a spare row of cells above and below the field, and is all zeros between games.
    """

    cells: Lines
    occupied: NDArray[np.int32]  # a list of cells in each half
    walls: NDArray[np.int8]  # for each cell, a bit for each way that is blocked


def new_grid(lanes: Lanes) -> Grid:
    size = 2 * (lanes.n + 2) * lanes.m
    cells = new_lines(size, lanes.streams.dtype)
    return Grid(cells, np.empty(size, np.int32), np.zeros(size, np.int8))


@part
def play_on_grid(
    lanes: Lanes, own: Lines | None, blocks: int, grid: Grid, n: int, m: int, stones: Vector
) -> tuple[int, Vector, Vector]:
    """One game for each lane that has `stones`, on a list of the cells that any lane occupies.

    Gives the steps, the mask of the lost lanes, and the others' lengths. `simulator.play` is the
    version for one S.
    """
    cells, occupied, walls = grid
    table, nothing = lanes.table, like(cells, 0)
    here, there, goal = ZERO, len(cells) // 2, (n + 1) * m - 1
    _toggle_walls(walls, n, m)
    count, steps = _drop(grid, here, ZERO, m, stones), n + m
    playing, lost, lengths = ~is_zero(stones), nothing, int32s(0)
    for made in range(lanes.horizon + 1):
        home, moved, reached = is_zero(load(cells, here + goal) ^ stones), nothing, there
        for k in range(here, count):
            cell = int(occupied[at(k)])
            pile, wall = load(cells, here + cell) & playing, walls[at(cell)]
            store(cells, here + cell, nothing)
            right, down = parts(table, own, blocks, pile)
            sent = nothing
            back = right < 0
            if any_lane(back):
                up, ahead = look_up(table, table.rows, blocks, UP_AND_RIGHT, pile & back)
                below, left = look_up(table, table.rows, blocks, DOWN_AND_LEFT, pile & back)
                right, down = where(back, ahead, right), where(back, below, down)
                up &= (wall >> UP & 1) - 1  # nothing passes a wall
                left &= (wall >> LEFT) - 1
                reached = _drop(grid, there, reached, cell - m, up)
                reached = _drop(grid, there, reached, cell - 1, left)
                sent = up + left
            if not wall & 1 << RIGHT:
                reached, sent = _drop(grid, there, reached, cell + 1, right), sent + right
            if not wall & 1 << DOWN:
                reached, sent = _drop(grid, there, reached, cell + m, down), sent + down
            reached, moved = _drop(grid, there, reached, cell, pile - sent), moved | sent
        steps += 3 * (count - here) // 2 + 2
        here, there, count, still = there, here, reached, is_zero(moved)
        lost |= playing & (home ^ still)
        playing &= ~(home | still)
        if not any_lane(playing):
            break
        lengths = where(playing, int32s(made + 1), lengths)
    for k in range(here, count):
        store(cells, here + occupied[k], nothing)
    _toggle_walls(walls, n, m)
    return steps, lost | playing, lengths


@inline
def _toggle_walls(walls: NDArray[np.int8], n: int, m: int) -> None:
    """Put up the walls of an n x m field, or take them down."""
    for j in range(m):
        walls[m + j] ^= 1 << UP
        walls[n * m + j] ^= 1 << DOWN
    for i in range(1, n + 1):
        walls[i * m + m - 1] ^= 1 << RIGHT
        walls[i * m] ^= 1 << LEFT


@inline
def _drop(grid: Grid, half: int, reached: int, cell: int, stones: Vector) -> int:
    """Add stones to a cell of one half, listing it at place `reached` if it was empty."""
    if any_lane(stones):
        before = load(grid.cells, half + cell)
        store(grid.cells, half + cell, before + stones)
        grid.occupied[at(reached)] = cell
        reached += not any_lane(before)
    return reached
