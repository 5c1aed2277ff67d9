"""A table laid out so that 64 piles find their rows at once.

Piles that fit a byte find theirs by shuffles or a permutation, in lanes of any width. If some lane
has a larger pile, all the rows are gathered from memory, which takes several times as long.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import DTypeLike

from stonefield.models.field.instance import MAX_STONES
from stonefield.models.field.table import Rows
from stonefield.verify.field.kernels.codes import LEFT, UP, Integers, at
from stonefield.verify.field.kernels.fetching import (
    BLOCK,
    PERMUTED,
    can_shuffle,
    gather,
    packed,
    permute,
    shuffle,
    unpacked,
)
from stonefield.verify.field.kernels.vectors import (
    LANES,
    Lines,
    Vector,
    any_lane,
    is_zero,
    larger,
    load,
    new_lines,
    sign_bits,
    where,
)
from stonefield.verify.runtime.compiler import inline, opaque, part

BYTE, WORD = 127, 32_767  # the most stones in a lane of 8 bits, and of 16

# The first of two columns. The sweep's are right and down, but where a row is irregular they have
# a lane's sign bit. That *spoils* the pile: it turns negative, and so stays for ever.
SWEPT, UP_AND_RIGHT, DOWN_AND_LEFT = map(opaque, (0, 2, 4))

# A column has its lines for `shuffle`, and then those for `permute`.
_BLOCKS = (BYTE + 1) // BLOCK
_HEIGHT = _BLOCKS + PERMUTED // LANES

_LAID_OUT, _IRREGULAR = range(2)


class Lookup(NamedTuple):
    """`rows` is None for lanes of bytes, which thus compile nothing that wider ones need."""

    lines: Lines
    rows: Rows | None
    marks: Integers  # the last row that is laid out, and the last of those that is irregular, or 0


def lane_for(s: int) -> tuple[DTypeLike, int]:
    """The narrowest lane that holds `s` stones, and the most that it holds."""
    if s <= BYTE:
        return np.int8, BYTE
    return (np.int16, WORD) if s <= WORD else (np.int32, MAX_STONES)


def new_lookup(rows: Rows, s: int) -> Lookup:
    lines = new_lines(6 * _HEIGHT, np.int8)
    return Lookup(lines, rows if s > BYTE else None, np.zeros(2, np.int64))


@inline
def forget_rows(table: Lookup) -> None:
    """Call this when the rows change."""
    table.marks[_LAID_OUT] = table.marks[_IRREGULAR] = 0


@part
def lay_out(table: Lookup, rows: Rows, top: int) -> bool:
    """Go on to lay out the rows up to `top`. Is any irregular: open, or going up or left?"""
    lines, _, marks = table
    for z in range(marks[_LAID_OUT] + 1, top + 1):
        if rows[z, UP] | rows[z, LEFT]:
            marks[_IRREGULAR] = z
    entries = lines.reshape(lines.size)
    for z in range(marks[_LAID_OUT] // BLOCK * BLOCK, blocks_for(top) * BLOCK):
        size = z if z <= top else 0
        spoilt = rows[size, UP] | rows[size, LEFT] != 0
        for column in range(6):
            entry = -BYTE - 1 if spoilt and column < 2 else rows[size, _way(column)]
            in_order = at((column * _HEIGHT + _BLOCKS) * LANES + z)
            entries[in_order] = entry
            if z >= BLOCK:
                entry ^= entries[in_order - at(BLOCK)]
            in_block = at((column * _HEIGHT + z // BLOCK) * LANES + z % BLOCK)
            for copy in range(0, LANES, BLOCK):
                entries[in_block + at(copy)] = entry
    marks[_LAID_OUT] = top
    return bool(marks[_IRREGULAR])


@inline
def blocks_for(s: int) -> int:
    """How many blocks of rows the shuffles must look through, with `s` stones."""
    return min(s, BYTE) // BLOCK + 1


@inline
def _way(column: int) -> int:
    return column + 1 if column < 2 else column - 2


@inline
def look_up(
    table: Lookup, rows: Rows | None, blocks: int, column: int, piles: Vector
) -> tuple[Vector, Vector]:
    """The entries of each lane's row in `column` and the next. `rows` is `table.rows`.

    With shuffles, a pile finds something in its own block of rows and in every earlier one. The
    table is laid out so that the XOR of those is its entry.
    """
    if rows is not None:  # noqa: SIM102 - Numba drops a branch only on a plain test
        if any_lane(piles & ~BYTE):
            return _gathered(rows, table.marks[_IRREGULAR], column, piles)
    lines, first, second = table.lines, column * _HEIGHT, (column + 1) * _HEIGHT
    if not can_shuffle(piles):
        a, b = permute(lines, first + _BLOCKS, piles), permute(lines, second + _BLOCKS, piles)
    else:
        places = packed(piles)
        x, y = shuffle(load(lines, first), places), shuffle(load(lines, second), places)
        if any_lane(places & -BLOCK):
            places = larger(places, -1)  # so that a negative one finds nothing
            for k in range(1, _BLOCKS):  # a fixed count, so that the loop is unrolled
                places -= BLOCK
                x ^= shuffle(load(lines, first + k), places)
                y ^= shuffle(load(lines, second + k), places)
                if k + 1 == blocks:
                    break
        a, b = unpacked(x, piles), unpacked(y, piles)
    if rows is not None:  # noqa: SIM102
        if table.marks[_IRREGULAR]:  # a byte's sign bit is not a wide lane's
            return where(a > BYTE, sign_bits(a), a), where(b > BYTE, sign_bits(b), b)
    return a, b


@inline
def _gathered(rows: Rows, irregular: int, column: int, piles: Vector) -> tuple[Vector, Vector]:
    """`look_up` for piles of any size. No row after `irregular` is."""
    if irregular:
        piles = larger(piles, 0)
    a, b = gather(rows, _way(column), piles), gather(rows, _way(column + 1), piles)
    if irregular and column == SWEPT and any_lane(piles & ~(piles > irregular)):
        regular = is_zero(gather(rows, UP, piles) | gather(rows, LEFT, piles))
        return where(regular, a, sign_bits(a)), where(regular, b, sign_bits(b))
    return a, b
