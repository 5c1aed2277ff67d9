"""One game played as the sweep plays it, a line of cells at a time, for searches that only propose.

On a long field the streams that enter a line soon come round again. All further rounds take
equally long, and are skipped. Streams are compared by a hash alone, so no verdict rests on this.
"""

import numpy as np
from numpy.typing import NDArray

from ....models.field import Instance
from ....models.field.table import Rows
from ....verify.compiler import part
from ....verify.field.kernels.screen import Integers
from ....verify.field.kernels.simulator import LATE, NEEDS_ROW, OPEN, WON

UNSETTLED = -1  # one more way for a game to end

_FIRST, _END, _VALUES = range(3)  # a stream is its window of delays, and then a value for each
_NEVER = 1 << 30
_MIX = -0x61C8864680B583EB
_at = np.uint64


def new_streams(instance: Instance) -> NDArray[np.int32]:
    """One stream for each cell of the shorter side, and one that runs along it."""
    width = min(instance.max_n, instance.max_m)
    return np.empty((width + 1, _VALUES + instance.horizon + 2), np.int32)


@part
def play_by_streams(
    rows: Rows, bits: Integers, streams: NDArray[np.int32], n: int, m: int, s: int, horizon: int
) -> tuple[int, int, int]:
    """(how game (n, m, s) ends, a value, steps). It is unsettled if stones would go up or left.

    The value of a win is the steps that it would take with no round skipped. Otherwise it is the
    open row that the game needs or, for any loss, the OR of the `bits` of the rows read.
    """
    lines, width, onward = max(n, m), min(n, m), 1 + (n >= m)
    ups, lefts, slack, side = -(n > 1), -(m > 1), horizon - (n + m - 2), streams[-1]
    streams[0, _FIRST], streams[0, _END], streams[0, _VALUES] = 0, 1, s
    line = first = last = blame = steps = skipped = 0
    earlier = earlier_line = earlier_delay = earlier_steps = 0
    while line < lines:
        line += 1
        j, fed, first, side_first, side_end = first, last, width, _NEVER, 0
        digest, delay = 0, -1
        while j < width and (j <= fed or side_end):
            stream = streams[_at(j)]
            a, b = (int(stream[_FIRST]), int(stream[_END])) if j <= fed else (_NEVER, 0)
            c, d, side_first, side_end, out_first, out_end = (
                side_first,
                side_end,
                _NEVER,
                0,
                _NEVER,
                0,
            )
            ahead, aside = -(line < lines), -(j < width - 1)
            pile, t, end = 0, min(a, c), max(b, d)
            while t < end or pile & (ahead | aside):
                place = _at(_VALUES + t)
                pile += (stream[place] & -((a <= t) & (t < b))) + (
                    side[place] & -((c <= t) & (t < d))
                )
                row, steps = rows[_at(pile)], steps + 1
                if row[0] == OPEN or row[0] & ups | row[3] & lefts:
                    return NEEDS_ROW if row[0] == OPEN else UNSETTLED, pile, steps
                on, off = row[_at(onward)] & ahead, row[_at(3 - onward)] & aside
                blame |= bits[_at(pile)]
                if t > slack or (t >= end and not on | off):
                    return LATE, blame, steps
                stream[place], side[place] = on, off
                if off:
                    side_first, side_end = min(side_first, t), t + 1
                if on:
                    out_first, out_end, delay = min(out_first, t), t + 1, t if delay < 0 else delay
                    digest = (digest ^ digest >> 29) * _MIX + (on << 40) + (t - delay << 10) + j
                pile, t = pile - on - off, t + 1
            stream[_FIRST], stream[_END] = out_first, out_end
            if out_end:
                first, last = min(first, j), j
            j, steps = j + 1, steps + 2
        if digest == earlier and line < lines:
            rounds = (lines - 1 - line) // (line - earlier_line)
            slack -= rounds * (delay - earlier_delay)
            skipped += rounds * (steps - earlier_steps)
            line += rounds * (line - earlier_line)
        if line >= 2 * earlier_line or digest == earlier:
            earlier, earlier_line, earlier_delay, earlier_steps = digest, line, delay, steps
    return WON, steps + skipped, steps
