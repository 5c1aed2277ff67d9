"""What one cell does to streams in vector lanes.

A stream is a run of vectors, indexed by delay. It is zero outside one *window*, which all lanes
share. A cell overwrites the streams that enter it with those that leave.

Stones that one cell passes on whole go through the next in the same way, unless more join them.
So a cell is played only from the first delay at which its streams are *busy*, and often not at all.

A lane of a stream is *spoilt* if a pile that fed it never left its cell, or read a row that is open
or sends stones up or left. Its last delay is then later than any horizon.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from stonefield.verify.field.kernels.codes import DOWN, NEVER, RIGHT, at
from stonefield.verify.field.kernels.lookup import BYTE, SWEPT, Lookup, look_up
from stonefield.verify.field.kernels.vectors import (
    Lines,
    Vector,
    any_lane,
    int16s,
    is_zero,
    larger,
    like,
    load,
    sign_bits,
    store,
    where,
)
from stonefield.verify.runtime.compiler import inline

SPOILT = 32_767  # in place of a last delay
OWN_SIZE = 0  # the line of `own` that has the size. Lines RIGHT and DOWN have the row
_FIRST, _END, BUSY = range(3)


class Lanes(NamedTuple):
    """All the memory that the sweep takes, for fields up to n x m.

    Streams 2j and 2j + 1 enter column j from above, inside a field and as its last column. The
    final one comes from the left. Lines 2j and 2j + 1 of `lasts` hold the last delays that enter
    column j as a goal, from the left and from above. The entries of `streams` and `notes` are as
    wide as the piles need, and so is every mask.
    """

    n: int
    m: int
    horizon: int
    delays: int  # that a stream has room for
    table: Lookup
    streams: Lines
    windows: NDArray[np.int64]  # a stream's first delay, the one after its last, its first busy one
    lasts: Lines
    notes: Lines  # each lane's S, a spare line, and each last column's mask of gliding lanes
    lengths: Lines

    @property
    def roomy(self) -> bool:
        """Whether the streams have room for every delay that a won game can have."""
        return self.delays > self.horizon


@inline
def passes(lanes: Lanes, stream: int, feed: int) -> bool:
    """Whether a cell would leave `stream` as it is, with nothing from `feed` to join it."""
    return bool(lanes.windows[at(stream), BUSY] & lanes.windows[at(feed), _FIRST] & NEVER)


@inline
def set_window(windows: NDArray[np.int64], stream: int, first: int, end: int, busy: int) -> None:
    k = at(stream)
    windows[k, _FIRST], windows[k, _END], windows[k, BUSY] = first, end, busy


@inline
def clear(lanes: Lanes, stream: int) -> None:
    window = lanes.windows[at(stream)]
    for t in range(window[_FIRST], window[_END]):
        store(lanes.streams, stream * lanes.delays + t, like(lanes.streams, 0))
    window[_FIRST], window[_END], window[BUSY] = NEVER, 0, NEVER


@inline
def copy_column(lanes: Lanes, column: int) -> None:
    """Make the next last column, which is empty, what this one is."""
    streams, window, start = lanes.streams, lanes.windows[column], column * lanes.delays
    for line in range(start + window[_FIRST], start + window[_END]):
        store(streams, line + 2 * lanes.delays, load(streams, line))
    set_window(lanes.windows, column + 2, window[_FIRST], window[_END], window[BUSY])
    store(lanes.lasts, column + 2, load(lanes.lasts, column))


@inline
def cross_edge(
    lanes: Lanes, own: Lines | None, blocks: int, kept: Vector, stream: int, feed: int, way: int
) -> tuple[int, Vector]:
    """Play the `kept` lanes of a cell with one `way` out, which `stream` goes on along.

    Gives the moves made, and each lane's last delay at which it sent stones, or 0, or SPOILT.
    """
    streams, delays, window = lanes.streams, lanes.delays, lanes.windows[at(stream)]
    table = lanes.table
    fed, end = lanes.windows[at(feed), _FIRST], max(window[_END], lanes.windows[at(feed), _END])
    t = first = min(window[BUSY], fed)
    while t < min(fed, end):
        piles = load(streams, stream * delays + t) & kept
        if any_lane(piles ^ _part(table, own, blocks, piles, way)):
            break
        t += 1
    window[_FIRST], window[BUSY] = min(window[_FIRST], fed), t if t < end else NEVER
    piles, last, going = like(streams, 0), int16s(0), t < end
    while going:  # a byte counts only so many delays, so each turn takes no more
        before, stop = t - 1, min(t + BYTE, delays)
        count = latest = like(streams, 0)
        plenty = min(end, stop)
        while True:
            piles += load(streams, stream * delays + t) + load(streams, feed * delays + t) & kept
            sent = _part(table, own, blocks, piles, way)
            store(streams, stream * delays + t, sent)
            t, count, piles, idle = t + 1, count + 1, piles - sent, is_zero(sent)
            latest = where(idle, latest, count)
            if t >= plenty and (t == stop or not any_lane(piles & ~idle)):
                break
        last = where(is_zero(latest), last, int16s(latest) + before)
        going = t == stop and t < delays
    moves = t - first + 2
    if own is not None:  # lanes were dropped, so the stream may end sooner
        while t > first + 1 and not any_lane(load(streams, stream * delays + t - 1)):
            t -= 1
    window[_END] = t
    return moves, where(is_zero(piles), last, int16s(SPOILT))


@inline
def only_glides(
    lanes: Lanes, own: Lines | None, blocks: int, kept: Vector, stream: int, way: int
) -> tuple[int, bool, Vector]:
    """Whether a cell of an edge, fed by a busy `stream` alone, passes on each lane's first stones
    at once, and all its others one delay later. Then so does every further cell.

    Gives the moves made, the answer, and the mask of the lanes that have such others.
    """
    first, end = lanes.windows[at(stream), BUSY], lanes.windows[at(stream), _END]
    table = lanes.table
    piles = gliding = like(lanes.streams, 0)
    for t in range(first, end):
        entering = load(lanes.streams, stream * lanes.delays + t) & kept
        piles += entering
        piles -= _part(table, own, blocks, piles, way)
        gliding |= ~is_zero(piles)
        if any_lane(piles ^ entering & gliding):
            return t - first + 1, False, gliding
    emptied = not any_lane(piles ^ _part(table, own, blocks, piles, way))
    return max(end - first, 0), emptied, gliding


@inline
def delayed(last: Vector, mask: Vector) -> Vector:
    """Last delays that are one later in the lanes of `mask`, but never past SPOILT."""
    return larger(last, last - int16s(mask))


@inline
def cross_inner(
    lanes: Lanes, own: Lines | None, blocks: int, kept: Vector, a: int, b: int
) -> tuple[int, Vector]:
    """Play a cell with two ways out. What goes right replaces stream `a`, and what goes down `b`.

    Gives the moves made, and the stones that never left.
    """
    streams, windows, delays = lanes.streams, lanes.windows, lanes.delays
    t = first = min(windows[at(a), _FIRST], windows[at(b), _FIRST])
    end = max(windows[at(a), _END], windows[at(b), _END])
    piles = held = like(streams, 0)
    right_first = down_first = NEVER
    right_end = down_end = 0
    while True:
        piles += load(streams, a * delays + t) + load(streams, b * delays + t) & kept
        right, down = parts(lanes.table, own, blocks, piles)
        down &= ~sign_bits(down)  # or the two marks of an irregular row would cancel
        store(streams, a * delays + t, right)
        store(streams, b * delays + t, down)
        if any_lane(right):
            right_first, right_end = min(right_first, t), t + 1
        if any_lane(down):
            down_first, down_end = min(down_first, t), t + 1
        t, piles = t + 1, piles - right - down
        held |= piles
        if t >= end and (t == delays or not any_lane(piles & ~is_zero(right | down))):
            break
    mixed = any_lane(held) or min(right_end, down_end) > 0
    set_window(windows, a, right_first, right_end, right_first if mixed else NEVER)
    set_window(windows, b, down_first, down_end, down_first if mixed else NEVER)
    return t - first + 2, piles


@inline
def cross_goal(lanes: Lanes, blocks: int, kept: Vector, a: int, b: int) -> tuple[int, Vector]:
    """The moves made in the goal that streams `a` and `b` enter, and SPOILT or 0 for each lane."""
    streams, windows, delays = lanes.streams, lanes.windows, lanes.delays
    first = min(windows[at(a), _FIRST], windows[at(b), _FIRST])
    end = max(windows[at(a), _END], windows[at(b), _END])
    piles = entries = like(streams, 0)
    for t in range(first, end):
        piles += load(streams, a * delays + t) + load(streams, b * delays + t) & kept
        entries |= _part(lanes.table, None, blocks, piles, RIGHT)
    return max(end - first, 0), where(entries, int16s(SPOILT), int16s(0))


@inline
def _part(table: Lookup, own: Lines | None, blocks: int, piles: Vector, way: int) -> Vector:
    """What each pile sends one `way`, RIGHT or DOWN."""
    right, down = parts(table, own, blocks, piles)
    return right if way == RIGHT else down


@inline
def parts(table: Lookup, own: Lines | None, blocks: int, piles: Vector) -> tuple[Vector, Vector]:
    """What each pile sends right and down. A lane may have its `own` row for one size."""
    right, down = look_up(table, table.rows, blocks, SWEPT, piles)
    if own is not None:
        whole = is_zero(piles ^ load(own, OWN_SIZE))
        right, down = where(whole, load(own, RIGHT), right), where(whole, load(own, DOWN), down)
    return right, down
