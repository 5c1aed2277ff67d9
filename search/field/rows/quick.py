"""One game played as the sweep plays it, a line of cells at a time, for searches that only propose.

On a long field the streams that enter a line soon come round again. All further rounds take
equally long, and are skipped. Streams are compared by a hash alone, so no verdict rests on this.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from stonefield.models.field import Instance
from stonefield.models.field.table import Rows
from stonefield.search.field.rows.cells import (
    Parts,
    Stream,
    clear,
    cross,
    new_parts,
    set_parts,
    trimmed,
)
from stonefield.verify.field.kernels.codes import (
    DOWN,
    LATE,
    LEFT,
    MIX,
    NEVER,
    RIGHT,
    UNSETTLED,
    UP,
    WON,
    Integers,
    at,
    signed,
)
from stonefield.verify.runtime.compiler import inline, part

_IRREGULAR = -1  # in place of the bits of a row that is open, or sends stones up or left


class Quick(NamedTuple):
    """There is a stream for each cell of the shorter side, and a last one that runs along it."""

    horizon: int
    parts: Parts
    streams: NDArray[np.uint32]  # all zeros between games
    windows: Integers


def new_quick(instance: Instance, size: int) -> Quick:
    """With `size` rows, all open."""
    count = min(instance.max_n, instance.max_m) + 1
    streams = np.zeros((count, instance.horizon + 1), np.uint32)
    windows = np.zeros((count, 2), np.int64)
    return Quick(instance.horizon, new_parts(size, _IRREGULAR), streams, windows)


@inline
def take_row(quick: Quick, rows: Rows, z: int, bits: int) -> None:
    """Call this when row z changes."""
    row = rows[at(z)]
    set_parts(quick.parts, z, row[RIGHT], row[DOWN], _IRREGULAR if row[UP] | row[LEFT] else bits)


@part
def play_by_streams(quick: Quick, n: int, m: int, s: int) -> tuple[int, int, int]:
    """(how game (n, m, s) ends, a value, steps). It is unsettled if it reads an irregular row.

    The value of a win is the steps that it would take with no round skipped. That of a loss is the
    union of the bits of the rows read.
    """
    horizon, parts, streams, windows = quick
    if m > n:
        parts = Parts(parts.not_down, parts.not_right, parts.bits)
    lines, width = max(n, m), min(n, m)
    room, side = horizon - (n + m - 3), streams[-1]
    streams[0, 0], windows[0, 0], windows[0, 1] = s, 0, 1
    line = first = last = fed = j = read = steps = skipped = 0
    earlier = earlier_line = earlier_delay = earlier_steps = 0
    lost = False
    while line < lines and not lost:
        line += 1
        j, fed, first = first, last, width
        side_first, side_end = NEVER, 0
        digest, delay = 0, -1
        while j < width and (j <= fed or side_end) and not lost:
            stream, window = streams[at(j)], windows[at(j)]
            end = max(window[1] if j <= fed else 0, side_end)
            start = min(window[0] if j <= fed else NEVER, side_first, end)
            ways = RIGHT * (j < width - 1) | DOWN * (line < lines)
            end, stuck, read, _ = cross(
                parts, side, stream[: max(room, end)], start, end, ways, read
            )
            steps += end - start + 2
            lost = (stuck and ways != 0) or end > room or read < 0
            side_first, side_end = _window(side, start, end, ways & RIGHT != 0 and not lost)
            window[0], window[1] = _window(stream, start, end, ways & DOWN != 0)
            if window[1]:
                first, last, delay = min(first, j), j, window[0] if delay < 0 else delay
                for t in range(window[0], window[1]):
                    term = (signed(stream[at(t)]) << 40) + (t - delay << 10) + j
                    digest = (digest ^ digest >> 29) * MIX + term
            j += 1
        if digest == earlier and line < lines:
            rounds = (lines - 1 - line) // (line - earlier_line)
            room -= rounds * (delay - earlier_delay)
            skipped += rounds * (steps - earlier_steps)
            line += rounds * (line - earlier_line)
        if line >= 2 * earlier_line or digest == earlier:
            earlier, earlier_line, earlier_delay, earlier_steps = digest, line, delay, steps
    if not lost:
        return WON, steps + skipped, steps
    for k in range(max(j, fed + 1)):
        clear(streams[at(k)], windows[at(k), 0], windows[at(k), 1])
    return UNSETTLED if read < 0 else LATE, read, steps


@inline
def _window(stream: Stream, start: int, end: int, goes_on: bool) -> tuple[int, int]:
    """The window of a stream that has left a cell. One that does not go on is emptied."""
    if not goes_on:
        clear(stream, start, end)
        return NEVER, 0
    end = trimmed(stream, start, end)
    while start < end and not stream[at(start)]:
        start += 1
    return (start, end) if start < end else (NEVER, 0)
