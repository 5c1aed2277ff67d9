"""Streams of stones, and what one cell does to them.

Count time at a cell as the *delay*: the move number less the cell's distance from the start.
Moving right or down keeps a stone's delay, and staying adds one. A *stream* lists how many stones
cross a border at each delay, so a cell turns the two streams that enter it into the two that
leave, wherever it lies and whenever they come.

Equal streams are stored once. A stream is then one integer: its last delay in the high half and
its place in the arena in the low half. 0 is the empty stream. LOST stands for any stream that
cannot be vouched for, and is later than every horizon.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...models.field import Instance
from ...models.field.table import Rows
from ..kernels import opaque, part

Streams = NDArray[np.int64]

PLACE = (1 << 32) - 1
LOST = 1 << 56
_EMPTY = -(1 << 58)  # stays negative whatever delay is added

# Which ways are open from a cell.
CORNER, LAST_ROW, LAST_COLUMN, INNER = map(opaque, range(4))

# Places in Store.tally.
WORK, EPOCH, TOP, SPACE, CROWDED = range(5)

_MIX = -0x61C8864680B583EB  # 2**64 over the golden ratio
_ROOMY = 1 << 17


class Store(NamedTuple):
    """The streams, and two caches that may forget but never lie."""

    arena: NDArray[np.int32]  # two halves; a stream is its length and then its values
    places: NDArray[np.int32]  # by hash of the values
    cells: NDArray[np.int64]  # by hash of the first three of (above, left, tag, right, down)
    scratch: NDArray[np.int32]
    tally: NDArray[np.int64]


def new_store(instance: Instance) -> Store:
    """Room for the worst case. Pages that are never touched cost nothing."""
    longest = 2 * instance.horizon + 4
    half = min(4 * _ROOMY + 16 * instance.max_m * longest, 1 << 27)
    slots = 1 << min(max((instance.max_n * instance.max_m).bit_length(), 8), 16)
    return Store(
        np.zeros(2 * half, np.int32),
        np.zeros(slots, np.int32),
        np.zeros((slots, 5), np.int64),
        np.zeros((3, longest), np.int32),
        np.array([0, 1, 1, 0, _ROOMY], np.int64),
    )


@part
def cross(
    rows: Rows,
    store: Store,
    ways: int,
    horizon: int,
    above: Streams,
    left: Streams,
    right: Streams,
    down: Streams,
) -> None:
    """Send `above[j]` and `left[j]` through a cell into `right[j]` and `down[j]`, for each j.

    A cell fed like its neighbour copies it. One fed like any earlier cell, shifted in time, is
    looked up. Only a cell with a new feed is played.
    """
    cells = store.cells
    tag = store.tally[EPOCH] << 2 | ways
    mask = len(cells) - 1
    last_a = last_b = to_right = to_down = 0
    for j in range(len(above)):
        a, b = above[j], left[j]
        if a != last_a or b != last_b:
            last_a, last_b = a, b
            delay = max(a, b) & ~PLACE
            if delay >> 32 > horizon:
                to_right = to_down = LOST
            elif a | b == 0:
                to_right = to_down = 0
            else:
                a, b = a - delay if a else 0, b - delay if b else 0
                slot = np.uint64((((a * _MIX + b) * _MIX + ways) * _MIX >> 44) & mask)
                if cells[slot, 0] != a or cells[slot, 1] != b or cells[slot, 2] != tag:
                    cells[slot, 3], cells[slot, 4] = _play_cell(rows, store, ways, horizon, a, b)
                    cells[slot, 0], cells[slot, 1], cells[slot, 2] = a, b, tag
                to_right = max(cells[slot, 3] + delay, 0)
                to_down = max(cells[slot, 4] + delay, 0)
        right[j], down[j] = to_right, to_down


@part
def _play_cell(
    rows: Rows, store: Store, ways: int, horizon: int, a: int, b: int
) -> tuple[int, int]:
    """The streams that leave a cell, given two that enter it and end by delay 0.

    They are LOST if a pile never leaves, or reads a row that is open or sends stones up or left.
    """
    arena, inflow, rights, downs = store.arena, store.scratch[0], store.scratch[1], store.scratch[2]
    span = max(arena[a & PLACE] - (a >> 32), arena[b & PLACE] - (b >> 32))
    inflow[:span] = 0
    for stream in (a, b):
        place = stream & PLACE
        values = arena[place + 1 : place + 1 + arena[place]]
        window = inflow[span + (stream >> 32) - len(values) :]
        for t in range(len(values)):
            window[t] += values[t]
    may_right, may_down = -(ways & 1), -(ways >> 1)
    pile = t = 0
    while t < span or (pile and ways != CORNER):
        if t < span:
            pile += inflow[np.uint64(t)]
        z = np.uint64(pile)
        right, down = rows[z, 1] & may_right, rows[z, 2] & may_down
        if rows[z, 0] | rows[z, 3] or (t >= span and (right + down == 0 or t > span + horizon)):
            return LOST, LOST
        rights[np.uint64(t)], downs[np.uint64(t)] = right, down
        pile -= right + down
        t += 1
    store.tally[WORK] += t + 8
    return intern(store, rights[:t], 1 - span), intern(store, downs[:t], 1 - span)


@part
def intern(store: Store, values: NDArray[np.int32], first_delay: int) -> int:
    """The stream with these values, stored unless it is already."""
    arena, tally = store.arena, store.tally
    start, stop = 0, len(values)
    while stop and not values[stop - 1]:
        stop -= 1
    if not stop:
        return _EMPTY
    while not values[start]:
        start += 1
    values = values[start:stop]
    digest = np.uint32(len(values))
    for t in range(len(values)):
        term = np.uint32(values[t] * 0x2545F491 + t * 0x61C88647)
        digest = np.uint32(digest + np.uint32(term * term ^ term >> np.uint32(15)))
    slot = (np.int64(digest) * _MIX >> 44) & (len(store.places) - 1)
    place = store.places[slot]
    differs = arena[place] != len(values)
    if not differs:
        known = arena[place + 1 :]
        for t in range(len(values)):
            differs |= known[t] != values[t]
    if differs:
        place = tally[TOP]
        if place + 1 + len(values) > tally[SPACE] + len(arena) // 2:
            return LOST
        arena[place] = len(values)
        fresh = arena[place + 1 :]
        for t in range(len(values)):
            fresh[t] = values[t]
        store.places[slot] = place
        tally[TOP] += 1 + len(values)
    return (first_delay + stop - 1) << 32 | place


@part
def forget_cells(store: Store) -> None:
    """Call this when the table changes."""
    store.tally[EPOCH] += 1


@part
def tidy(store: Store, live: Streams) -> None:
    """When the arena is crowded, copy the `live` streams to its other half and drop the rest."""
    arena, tally = store.arena, store.tally
    if tally[TOP] - tally[SPACE] > tally[CROWDED]:
        forget_cells(store)
        store.places[:] = 0
        tally[SPACE] = len(arena) // 2 - tally[SPACE]
        tally[TOP] = tally[SPACE] + 1
        for k in range(len(live)):
            place = live[k] & PLACE
            if place:
                first_delay = (live[k] >> 32) - arena[place] + 1
                live[k] = intern(store, arena[place + 1 : place + 1 + arena[place]], first_delay)
        tally[CROWDED] = min(_ROOMY + 2 * (tally[TOP] - tally[SPACE]), len(arena) // 4)
