"""A table laid out so that 32 piles find their rows at once, by byte shuffles."""

import numpy as np

from stonefield.models.field.table import Rows
from stonefield.verify.field.kernels.codes import LEFT, UP
from stonefield.verify.field.kernels.vectors import (
    BLOCK,
    LANES,
    Lines,
    Vector,
    any_lane,
    larger,
    load,
    shuffle,
)
from stonefield.verify.runtime.compiler import inline, opaque, part

MOST_STONES = 127  # what a signed byte holds
SPOILS = -128  # in place of a row's entry. It makes the pile negative, and so keeps it for ever

# Where each column starts in the layout. The first two are the sweep's, and may hold SPOILS.
_BLOCKS = (MOST_STONES + 1) // BLOCK
SWEPT, UP_AND_RIGHT, DOWN_AND_LEFT = map(opaque, range(0, 6 * _BLOCKS, 2 * _BLOCKS))


def new_table() -> Lines:
    return np.empty((6 * _BLOCKS, LANES), np.int8)


@part
def fill_table(table: Lines, rows: Rows, top: int) -> bool:
    """Lay out rows 0 to `top` for `look_up`. Is any of them open, or does it go up or left?"""
    irregular = False
    for z in range((top // BLOCK + 1) * BLOCK):
        block, place, size = z // BLOCK, z % BLOCK, z if z <= top else 0
        spoilt = rows[size, UP] | rows[size, LEFT] != 0
        irregular |= spoilt
        for column in range(6):
            entry = rows[size, column + 1 if column < 2 else column - 2]
            line = column * _BLOCKS + block
            table[line, place] = SPOILS if spoilt and column < 2 else entry
            for earlier in range(line - block, line):
                table[line, place] ^= table[earlier, place]
            table[line, place + BLOCK] = table[line, place]
    return irregular


@inline
def look_up(table: Lines, blocks: int, column: int, piles: Vector) -> tuple[Vector, Vector]:
    """The entries of each lane's row in `column` and in the column after it.

    A pile finds something in its own block of rows and in every earlier one. The table is laid out
    so that the XOR of those is its entry.
    """
    a, b = shuffle(load(table, column), piles), shuffle(load(table, column + _BLOCKS), piles)
    if any_lane(piles & -BLOCK):
        piles = larger(piles, -1)  # so that a negative one finds nothing
        for k in range(1, _BLOCKS):  # a fixed count, so that the loop is unrolled
            piles -= BLOCK
            a ^= shuffle(load(table, column + k), piles)
            b ^= shuffle(load(table, column + k + _BLOCKS), piles)
            if k + 1 == blocks:
                break
    return a, b
