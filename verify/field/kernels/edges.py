"""Whether a few stones get along every field's last row in time, by as few entries as will tell.

With the same question about last columns this is the sweep of `sweep.py`, for tables that move only
right and down. It gives no lengths. In return each half reads so little of a table that a count can
use its answer for many. docs/proofs.md shows why it may skip what it does.

The words here are for last rows, where `way` is RIGHT. For last columns, mirror the field.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from stonefield.models.field import Instance
from stonefield.verify.field.kernels.codes import DOWN, RIGHT, Integers, at
from stonefield.verify.field.kernels.reads import STEPS, Reads, note
from stonefield.verify.runtime.compiler import NO, YES, ZERO, inline, part

MOST_STONES = 255

_SHIFT = 8
_END = 1 << 60  # of a stream, and the last delay of one that never ends


class Edges(NamedTuple):
    """A stream is a place in `piles`. It starts with whether it is *quiet*: whether cells pass it
    on as it is, unless more stones join it. Its piles follow, as delay << 8 | stones, and `_END`.
    """

    horizon: int
    piles: Integers  # the stream at 0 is always empty
    streams: Integers  # those that enter each column from above, and three spare ones


def new_edges(instance: Instance) -> Edges:
    count, room = max(instance.max_n, instance.max_m) + 3, instance.last_s + 2
    piles = np.full((count + 1) * room, _END, np.int64)
    return Edges(instance.horizon, piles, room * np.arange(1, count + 1, dtype=np.int64))


@part
def in_time(
    entries: NDArray[np.int32], edges: Edges, reads: Reads, way: int, n: int, m: int, s: int
) -> bool:
    """Whether the stones that come along the last row are in time, on all fields up to n x m.
    Fields of one row are left out, unless n is 1.

    A last delay never falls along an edge, so only the widest field needs a look.
    """
    horizon, piles, streams = edges
    start, width = streams[0], min(m - 1, 1)
    piles[start], piles[start + 1], piles[start + 2] = False, s, _END
    for i in range(n):
        slack = horizon - i - (m - 1)
        last = _last_row(entries, edges, reads, way, m, width, slack) if i or n == 1 else 0
        if last > slack or i == n - 1:
            return last <= slack
        width, changed, stuck = _pass_row(entries, edges, reads, way, m, width)
        if stuck or (i and not changed):  # all the later last rows are then like this one
            return not stuck and last <= horizon - (n - 1) - (m - 1)
    return True


@inline
def _last_row(
    entries: NDArray[np.int32], edges: Edges, reads: Reads, way: int, m: int, width: int, slack: int
) -> int:
    """The last delay that enters column m - 1, or one past `slack`. `width` columns are fed."""
    _, piles, streams = edges
    row, out, last = streams[-1], streams[-2], 0
    piles[row], piles[row + 1] = True, _END
    for j in range(m - 1):
        feed = streams[at(j)] if j < width else ZERO
        if _passes(piles, row, feed):
            if j >= width:
                break
            continue
        last = _cross(entries, piles, reads, way, NO, row, feed, out, out)
        if last > slack:
            break
        lag = _steady_lag(piles, row, out) if j >= width else -1
        if lag >= 0:
            return last + lag * (m - 2 - j)
        row, out = out, row
    return last


@inline
def _pass_row(
    entries: NDArray[np.int32], edges: Edges, reads: Reads, way: int, m: int, width: int
) -> tuple[int, bool, bool]:
    """Move the streams from above past a row of inner cells: (width, did one change?, stuck?)."""
    _, piles, streams = edges
    left, right, down, changed = streams[-1], streams[-2], streams[-3], False
    piles[left], piles[left + 1] = True, _END
    stuck = False
    for j in range(m - 1):
        above = streams[at(j)] if j < width else ZERO
        if _passes(piles, left, above) or _passes(piles, above, left):
            if j >= width:
                break
            continue
        stuck = _cross(entries, piles, reads, way, YES, left, above, right, down) == _END
        if stuck:
            break
        changed |= not _passes(piles, down, right) or piles[left + 1] != _END
        left, right, width = right, left, max(width, j + 1)
        streams[at(j)], down = down, streams[at(j)]
    streams[-3] = down
    return width, changed, stuck


@inline
def _passes(piles: Integers, stream: int, feed: int) -> bool:
    """Whether a cell would leave `stream` as it is, with nothing from `feed` to join it."""
    quiet = piles[at(stream)] != 0 or piles[at(stream + 1)] == _END
    return bool(quiet and piles[at(feed + 1)] == _END)


@inline
def _cross(
    entries: NDArray[np.int32],
    piles: Integers,
    reads: Reads,
    way: int,
    inner: bool,
    a: int,
    b: int,
    right: int,
    down: int,
) -> int:
    """Take streams `a` and `b` through a cell, into `right` and, from an `inner` one, `down`.

    Gives the last delay at which stones leave, or `_END` if some never do.
    """
    to_right, to_down = right + 1, down + 1
    pile = sent = held = delay = steps = 0
    while True:
        next_a, next_b = piles[at(a + 1)], piles[at(b + 1)]
        if pile and sent:
            delay += 1
        elif min(next_a, next_b) == _END:
            break
        else:
            delay = min(next_a, next_b) >> _SHIFT
        if next_a >> _SHIFT == delay:
            pile, a = pile + (next_a & MOST_STONES), a + 1
        if next_b >> _SHIFT == delay:
            pile, b = pile + (next_b & MOST_STONES), b + 1
        note(reads, 4 * pile + way)
        sent = entries[at(4 * pile + way)]
        piles[at(to_right)], to_right = delay << _SHIFT | sent, to_right + (sent > 0)
        if inner and sent < pile:
            note(reads, 4 * pile + RIGHT + DOWN - way)
            below = entries[at(4 * pile + RIGHT + DOWN - way)]
            piles[at(to_down)], to_down = delay << _SHIFT | below, to_down + (below > 0)
            sent += below
        pile -= sent
        held, steps = held | pile, steps + 1
    reads.tally[STEPS] += steps + 1
    quiet = not held and (to_right == right + 1 or to_down == down + 1)
    if inner:
        piles[at(down)], piles[at(to_down)] = quiet, _END
    piles[at(right)], piles[at(to_right)] = quiet, _END
    return _END if pile else delay


@inline
def _steady_lag(piles: Integers, entered: int, left: int) -> int:
    """By how much each further cell of an edge delays the last pile, or -1 if that is not known.

    It is known if the piles left this cell as they entered, in groups that did not meet there, and
    no group lagged less than the one before. The groups then only draw apart.
    """
    lag = gone = 0
    while piles[at(entered + 1)] != _END:
        entered, left = entered + 1, left + 1
        came, went = piles[at(entered)], piles[at(left)]
        later = (went >> _SHIFT) - (came >> _SHIFT)
        if (came ^ went) & MOST_STONES or later < lag or (later > lag and came >> _SHIFT < gone):
            return -1
        lag, gone = later, (went >> _SHIFT) + 1
    return lag
