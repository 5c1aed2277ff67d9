"""What one cell does to the streams that enter it, for searches that play one S at a time.

A stream lists the stones that cross a border at each delay, and is zero outside its window. Each
row has some bits, and a search learns the union of the bits of the rows that it read. Unlike the
verifier's sweeps, this keeps nothing and vouches for nothing.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from stonefield.verify.field.kernels.codes import DOWN, RIGHT, Integers, at, signed
from stonefield.verify.runtime.compiler import inline

Stream = NDArray[np.uint32]


class Parts(NamedTuple):
    """A table's rows, as a cell needs them."""

    not_right: NDArray[np.uint32]
    not_down: NDArray[np.uint32]
    bits: Integers


def new_parts(size: int, bits: int = 0) -> Parts:
    """Rows that move nothing."""
    whole = np.arange(size, dtype=np.uint32)
    return Parts(whole, whole.copy(), np.full(size, bits, np.int64))


@inline
def set_parts(parts: Parts, z: int, right: int, down: int, bits: int) -> None:
    parts.not_right[at(z)], parts.not_down[at(z)], parts.bits[at(z)] = z - right, z - down, bits


@inline
def cross(
    parts: Parts, right: Stream, down: Stream, start: int, end: int, ways: int, read: int
) -> tuple[int, bool, int, bool]:
    """Take two streams through a cell. That of each open way is overwritten with what leaves.

    Gives the new end of their window, whether stones were left for good or for lack of room, `read`
    with more bits, and whether any stone did not go straight down.
    """
    pile, t, held = at(0), at(start), at(0)
    while start < end:
        z = pile + at(right[t] + down[t])
        not_right = at(parts.not_right[z]) if ways & RIGHT else z
        not_down = at(parts.not_down[z]) if ways & DOWN else z
        if ways & RIGHT:
            right[t] = z - not_right
        if ways & DOWN:
            down[t] = z - not_down
        pile, t = not_right + not_down - z, t + at(1)
        read, held = read | parts.bits[z], held | not_down
        if t >= at(end) and (not pile or pile == z or t == at(len(down))):
            break
    return signed(t), bool(pile), read, bool(held)


@inline
def trimmed(stream: Stream, start: int, end: int) -> int:
    """The end of a window without its last zeros."""
    while end > start and not stream[at(end - 1)]:
        end -= 1
    return end


@inline
def clear(stream: Stream, start: int, end: int) -> None:
    for t in range(start, end):
        stream[at(t)] = 0
