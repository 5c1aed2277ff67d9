"""The codes and types that the field game's kernels share."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from stonefield.verify.runtime.compiler import opaque

Integers = NDArray[np.int64]

# The ways, which are also the places in a row. Saved runs hold these numbers.
UP, RIGHT, DOWN, LEFT = map(opaque, range(4))
# The ways that are open from a cell where nothing moves back: these two, or RIGHT or DOWN alone.
NEITHER, BOTH = opaque(0), RIGHT | DOWN

# How a game ends, or a line of a proof. No file holds these numbers.
WON = 0
STUCK = 1  # no stone moves, and some are not in the goal
LATE = 2  # the horizon passes
LEAVES = 3  # all the stones meet in the goal, and some move on
NEEDS_ROW = 4  # it reads a row that is open
PAUSED = 5  # the budget is spent
UNSETTLED = 6  # streams cannot tell, so it must be played move by move
SPLIT = 7  # it reads an entry that is unknown, and a proof splits on that
END = 8  # a split has had all its cases
SLOW = 9  # it is late, as streams or the envelope show
BOUND = 10  # the slow-column bound rules the table out
BARRED = 11  # a row breaks a requirement

NEVER = 1 << 30  # where the window of an empty stream starts
MIX = -0x61C8864680B583EB  # for hashes: 2**64 over the golden ratio

at = np.uint64  # an index that Numba need not test for being negative
signed: Any = np.int64  # `int` would leave an unsigned number as it is
