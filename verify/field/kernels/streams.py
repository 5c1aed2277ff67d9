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

from stonefield.models.field import Instance
from stonefield.models.field.table import Rows
from stonefield.verify.field.kernels.codes import BOTH, DOWN, LEFT, MIX, NEITHER, RIGHT, UP, at
from stonefield.verify.runtime.compiler import inline, part

Streams = NDArray[np.int64]

PLACE = (1 << 32) - 1
LOST = 1 << 56
_EMPTY = -(1 << 58)  # stays negative whatever delay is added

# Places in Store.tally.
WORK, EPOCH, TOP, SPACE, CROWDED = range(5)

_MIX_2 = 0x2545F4914F6CDD1D
_CELL = np.dtype([(name, np.int64) for name in ("above", "left", "tag", "right", "down")])
_ROOMY = 1 << 17


class Store(NamedTuple):
    """The streams, and two caches that may forget but never lie."""

    arena: NDArray[np.int32]  # two halves; a stream is its length and then its values
    places: NDArray[np.int64]  # by hash of the values: more of that hash, and the place
    cells: NDArray[np.void]  # of _CELL, by hash of what enters
    scratch: NDArray[np.int32]
    tally: NDArray[np.int64]


def new_store(instance: Instance) -> Store:
    """Room for the worst case. Pages that are never touched cost nothing."""
    longest = 2 * instance.horizon + 4
    half = min(4 * _ROOMY + 16 * instance.max_m * longest, 1 << 27)
    slots = 1 << min(max((instance.max_n * instance.max_m).bit_length(), 9), 16)
    return Store(
        np.zeros(2 * half, np.int32),
        np.zeros(slots, np.int64),
        np.zeros(slots, _CELL),
        np.zeros(longest, np.int32),
        np.array([0, 1, 1, 0, _ROOMY], np.int64),
    )


@inline
def cross(rows: Rows, store: Store, tag: int, horizon: int, a: int, b: int) -> tuple[int, int]:
    """The streams that leave a cell to the right and down, given the two that enter it.

    `tag` is `epoch(store)` plus the open ways. A cell fed like any earlier one, shifted in time,
    is looked up. Only a cell with a new feed is played.
    """
    if a | b == 0:
        return 0, 0
    delay = max(a, b) & ~PLACE
    if delay > horizon << 32:
        return LOST, LOST
    a, b = a - delay if a else 0, b - delay if b else 0
    cell = store.cells[at((a * MIX + b * _MIX_2 >> 44) + tag & len(store.cells) - 1)]
    if (cell.above ^ a) | (cell.left ^ b) | (cell.tag ^ tag):
        cell.right, cell.down = _play_cell(rows, store, tag & BOTH, horizon, a, b)
        cell.above, cell.left, cell.tag = a, b, tag
    return max(cell.right + delay, 0), max(cell.down + delay, 0)


@part
def _play_cell(
    rows: Rows, store: Store, ways: int, horizon: int, a: int, b: int
) -> tuple[int, int]:
    """`cross`, the long way, for streams of which the later ends at delay 0."""
    arena = store.arena
    if a and b:
        span = max(arena[a & PLACE] - (a >> 32), arena[b & PLACE] - (b >> 32))
        inflow = store.scratch[:span]
        inflow[:] = 0
        for stream in (a, b):
            values = arena[_extent(arena, stream)]
            window = inflow[span + (stream >> 32) - len(values) :]
            for t in range(len(values)):
                window[t] += values[t]
    else:
        inflow = arena[_extent(arena, a | b)]
    right = down = _EMPTY
    if ways != DOWN:  # in the goal nothing leaves, but the rows read must be regular
        right = _outflow(rows, store, inflow, ways, RIGHT, horizon)
    if ways & DOWN:
        down = _outflow(rows, store, inflow, ways, DOWN, horizon)
    return right, down


@inline
def _outflow(
    rows: Rows, store: Store, inflow: NDArray[np.int32], ways: int, way: int, horizon: int
) -> int:
    """The stream that leaves a cell one `way`, written at the top of the arena.

    It is LOST if a pile never leaves, or reads a row that is open or sends stones up or left.
    """
    if not _has_room(store, len(inflow) + horizon + 1):
        return LOST
    out = store.arena[store.tally[TOP] + 1 :]
    entries = rows.reshape(rows.size)  # a fixed stride takes a multiplication out of each step
    ups, rights, downs, lefts = entries[UP:], entries[RIGHT:], entries[DOWN:], entries[LEFT:]
    leavings = entries[way:]
    pile = irregular = t = 0
    while t < len(inflow) or (pile and ways):
        if t < len(inflow):
            pile += inflow[at(t)]
        row = at(4 * pile)
        irregular |= ups[row] | lefts[row]
        leaving = sent = leavings[row]
        if ways == BOTH:
            sent = rights[row] + downs[row]
        elif ways == NEITHER:
            leaving = sent = 0
        if t >= len(inflow) and (not sent or t >= len(inflow) + horizon):
            return LOST
        out[at(t)] = leaving
        pile -= sent
        t += 1
    store.tally[WORK] += t + 16
    return LOST if irregular else _seal(store, t, 1 - len(inflow))


@inline
def _extent(arena: NDArray[np.int32], stream: int) -> slice:
    place = stream & PLACE
    return slice(place + 1, place + 1 + arena[place])


@inline
def _has_room(store: Store, count: int) -> bool:
    return store.tally[TOP] + count < store.tally[SPACE] + len(store.arena) // 2


@inline
def _seal(store: Store, count: int, first_delay: int) -> int:
    """Make a stream of the values at the top of the arena. If it is known, they are not kept."""
    arena, top = store.arena, store.tally[TOP]
    while count and not arena[top + count]:
        count -= 1
    if not count:
        return _EMPTY
    end = (first_delay + count - 1) << 32
    while not arena[top + 1]:
        top, count = top + 1, count - 1
    arena[top] = count
    stream = arena[top : top + count + 1]
    digest = np.uint32(0)
    for t in range(len(stream)):
        term = np.uint32(stream[t] * 0x2545F491 + t * 0x61C88647)
        digest = np.uint32(digest + np.uint32(term * term))
    mark = np.int64(digest) * MIX & ~PLACE
    slot = mark >> 44 & len(store.places) - 1
    if store.places[slot] & ~PLACE == mark:
        place = store.places[slot] & PLACE
        known, differences = arena[place:], np.int32(0)
        for t in range(len(stream)):
            differences = np.int32(differences | known[t] ^ stream[t])
        if not differences:
            return end | place
    store.places[slot] = mark | top
    store.tally[TOP] = top + count + 1
    return end | top


@part
def intern(store: Store, values: NDArray[np.int32], first_delay: int) -> int:
    """The stream with these values."""
    if not _has_room(store, len(values)):
        return LOST
    out = store.arena[store.tally[TOP] + 1 :]
    for t in range(len(values)):
        out[t] = values[t]
    return _seal(store, len(values), first_delay)


@inline
def epoch(store: Store) -> int:
    """A multiple of 4 that changes whenever played cells are forgotten."""
    return store.tally[EPOCH] << 2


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
            if live[k] & PLACE:
                values = arena[_extent(arena, live[k])]
                live[k] = intern(store, values, (live[k] >> 32) - len(values) + 1)
        tally[CROWDED] = min(_ROOMY + 2 * (tally[TOP] - tally[SPACE]), len(arena) // 4)
