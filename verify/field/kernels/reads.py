"""Noting which entries of a table a verdict reads, in the order in which it first reads them.

Entry 4z + way is that place of row z. The verdict holds for every table that agrees on them.
"""

from typing import NamedTuple

import numpy as np

from stonefield.verify.field.kernels.codes import Integers, at
from stonefield.verify.runtime.compiler import inline

# Places in Reads.tally.
NOW, COUNT, PLACE, STEPS = range(4)


class Reads(NamedTuple):
    """`PLACE` is the player's own note of how far it is, from which it could go on."""

    read_in: Integers  # for each entry, the last verdict that read it
    order: Integers  # (entry, place)
    tally: Integers


def new_reads(size: int, given: int) -> Reads:
    """For `size` rows. The first `given` never change, so reads of them are not noted."""
    read_in = np.zeros(4 * size, np.int64)
    read_in[: 4 * given] = np.iinfo(np.int64).max
    return Reads(read_in, np.zeros((4 * size, 2), np.int64), np.zeros(4, np.int64))


@inline
def note(reads: Reads, entry: int) -> None:
    read_in, order, tally = reads
    if read_in[at(entry)] < tally[NOW]:
        read_in[at(entry)] = tally[NOW]
        order[tally[COUNT], 0], order[tally[COUNT], 1] = entry, tally[PLACE]
        tally[COUNT] += 1
