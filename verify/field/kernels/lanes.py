"""The sweep in vector lanes: every field at once, for 64 values of S or 64 rows at once.

It plays the four histories of each cell that `sweep.py` describes, with the piles of one S in each
lane of a vector. A lane has 8, 16 or 32 bits, and Numba compiles the sweep only for the widths that
are used. It skips the cells that would change nothing, the columns that are fed like their
neighbour, and the rest of an edge whose streams only glide. docs/proofs.md shows why it may.
"""

import numpy as np

from stonefield.models.field import Instance
from stonefield.models.field.table import Rows
from stonefield.verify.field.kernels.codes import DOWN, NEVER, RIGHT
from stonefield.verify.field.kernels.grid import Grid, play_on_grid
from stonefield.verify.field.kernels.lane_cells import (
    BUSY,
    OWN_SIZE,
    SPOILT,
    Lanes,
    clear,
    copy_column,
    cross_edge,
    cross_goal,
    cross_inner,
    delayed,
    only_glides,
    passes,
    set_window,
)
from stonefield.verify.field.kernels.lookup import blocks_for, lane_for, lay_out, new_lookup
from stonefield.verify.field.kernels.vectors import (
    LANES,
    Lines,
    Vector,
    any_lane,
    first_lanes,
    int16s,
    int32s,
    int64s,
    is_zero,
    larger,
    like,
    load,
    new_lines,
    store,
    where,
)
from stonefield.verify.runtime.compiler import NO, YES, ZERO, inline, kernel, part

MOST_DELAYS = 32_767  # what two bytes hold

# Lines of `Lanes.lengths`.
WORST, TOTAL = range(2)

_MOST_BYTES = 1 << 29  # in all the streams, of which only the windows are touched


def new_lanes(instance: Instance, rows: Rows, s: int) -> Lanes:
    """Lanes that are wide enough for `s` stones, to play with these `rows`."""
    count, kind = 2 * instance.max_m + 1, np.dtype(lane_for(s)[0])
    delays = min(instance.horizon + 1, MOST_DELAYS, _MOST_BYTES // (count * LANES * kind.itemsize))
    return Lanes(
        instance.max_n,
        instance.max_m,
        instance.horizon,
        delays,
        new_lookup(rows, s),
        new_lines(count * delays, kind),
        np.zeros((count, 3), np.int64),
        np.empty((count, LANES), np.int16),
        np.empty((2 + instance.max_m, LANES), kind),
        np.empty((2, LANES), np.int64),
    )


@kernel
def judge_sizes(
    rows: Rows, lanes: Lanes, grid: Grid | None, low: int, count: int, first: int, budget: int
) -> tuple[int, int, int, int]:
    """Judge up to LANES values of S from `low` on, which fit the lanes, from field `first` on.

    The answer is (won, doubted, fields, steps). The first `won` sizes win on all `fields`, and
    `lanes.lengths` has their longest games and the sums of their lengths. If a size is left,
    `doubted` is the first field, by N and then M, on which the sweep cannot vouch for it.

    With a `grid` it plays each such game, so a `doubted` one is lost. Once those games have taken
    `budget` steps it stops, and `fields` is where to go on. Without one, `first` is 0.

    Each turn of the outer loop reads off the games with N = i + 1, and then sweeps past them.
    """
    n, m, horizon, _, table, _, _, lasts, notes, lengths = lanes
    won, doubted, steps, played = count, -1, 0, 0
    store(notes, 0, like(notes, 0))
    for k in range(won):
        notes[0, k] = low + k
    blocks, irregular = blocks_for(low + count - 1), lay_out(table, rows, low + count - 1)
    width, changed = _begin(lanes, m), True
    store(lengths, TOTAL, int64s(0))
    wanted, worst, field = first_lanes(notes, won), int32s(0), 0
    for i in range(n):
        if changed or irregular:
            steps += _last_row(lanes, None, blocks, wanted, m, width, irregular)
        total = int32s(0)
        for j in range(m):
            last = _last_delay(lasts, j, width)
            length, doubts = int32s(last) + (i + j), _late(lanes, last, horizon - i - j) & wanted
            if grid is not None:
                if field < first:
                    doubts, length = like(notes, 0), int32s(0)
                elif any_lane(doubts):
                    if played > max(
                        budget // notes.itemsize, 4 * steps
                    ):  # to go on means to sweep again
                        break
                    stones = load(notes, 0) & doubts
                    moves, lost, found = play_on_grid(
                        lanes, None, blocks, grid, i + 1, j + 1, stones
                    )
                    played, length, doubts = played + moves, where(doubts, found, length), lost
            if any_lane(doubts):
                store(notes, 1, doubts)
                won, doubted = 0, field
                while not notes[1, won]:
                    won += 1
                wanted = first_lanes(notes, won)
                if not won:
                    break
            worst, total, field = larger(worst, length), total + length, field + 1
        store(lengths, TOTAL, load(lengths, TOTAL) + int64s(total))
        if field < (i + 1) * m or i == n - 1:
            break
        moves, width, changed = _pass_row(lanes, None, blocks, wanted, m, width, irregular)
        steps += moves
    store(lengths, WORST, int64s(worst))
    return (
        won,
        doubted,
        field,
        _cost(lanes, steps, blocks) + field // 2 + played * notes.itemsize + 400,
    )


@part
def sweep_rivals(lanes: Lanes, own: Lines, wanted: Vector, n: int, m: int) -> tuple[Vector, int]:
    """Which of the `wanted` lanes win on all fields up to n x m, and the steps. They all have the
    same S, and each its `own` right and down for that row.

    `lay_out` has found no irregular row. In `roomy` lanes the others lose. A last delay never falls
    along an edge, so a lane is dropped once an edge is too late to mend.
    """
    horizon, lasts, blocks = lanes.horizon, lanes.lasts, blocks_for(own[OWN_SIZE, 0])
    store(lanes.notes, 0, load(own, OWN_SIZE) & wanted)
    width, changed, steps = _begin(lanes, m), True, 0
    for i in range(n):
        if changed:
            steps += _last_row(lanes, own, blocks, wanted, m, width, NO)
        wanted &= ~_late(lanes, load(lasts, 2 * m - 2), horizon - i - (m - 1))
        if i == n - 1 or not any_lane(wanted):
            break
        moves, width, changed = _pass_row(lanes, own, blocks, wanted, m, width, NO)
        for j in range(width):
            widest = j if j < width - 1 else m - 1
            wanted &= ~_late(lanes, load(lasts, 2 * j + 1), horizon - (n - 1) - widest)
        steps += moves + width // 2 + 2
    return wanted, _cost(lanes, steps, blocks) + m


@part
def play_rivals(
    lanes: Lanes, grid: Grid, own: Lines, wanted: Vector, n: int, m: int
) -> tuple[Vector, int]:
    """`sweep_rivals` where rows go up or left: it plays the games that the sweep cannot vouch for.

    Those take far longer. So it starts with the largest field, on which most losers are late.
    """
    sizes, blocks = load(own, OWN_SIZE), blocks_for(own[OWN_SIZE, 0])
    played, lost, _ = play_on_grid(lanes, own, blocks, grid, n, m, sizes & wanted)
    wanted &= ~lost
    store(lanes.notes, 0, sizes & wanted)
    width, steps = _begin(lanes, m), 0
    for i in range(n):
        if not any_lane(wanted):
            break
        steps += _last_row(lanes, own, blocks, wanted, m, width, YES)
        for j in range(m):
            doubts = (
                _late(lanes, _last_delay(lanes.lasts, j, width), lanes.horizon - i - j) & wanted
            )
            if any_lane(doubts):
                moves, lost, _ = play_on_grid(
                    lanes, own, blocks, grid, i + 1, j + 1, sizes & doubts
                )
                played, wanted = played + moves, wanted & ~lost
        if i < n - 1:
            moves, width, _ = _pass_row(lanes, own, blocks, wanted, m, width, YES)
            steps += moves
    return wanted, _cost(lanes, steps, blocks) + played * own.itemsize + m


@inline
def _last_delay(lasts: Lines, j: int, width: int) -> Vector:
    """When the last stones enter column j as a goal."""
    return larger(load(lasts, 2 * j), load(lasts, 2 * min(j, width - 1) + 1))


@inline
def _late(lanes: Lanes, last: Vector, slack: int) -> Vector:
    return like(lanes.notes, last > min(slack, SPOILT - 1))


@inline
def _cost(lanes: Lanes, moves: int, blocks: int) -> int:
    """Moves of vectors as steps."""
    return moves * (blocks + 5) * lanes.notes.itemsize // 8


@part
def _begin(lanes: Lanes, m: int) -> int:
    """Let the stones enter the first cell from above. Gives the width, as `_pass_row` has it."""
    streams, windows, delays = lanes.streams, lanes.windows, lanes.delays
    for stream in range(2 * m):
        clear(lanes, stream)
        store(lanes.lasts, stream, int16s(0))
        store(lanes.notes, 2 + stream // 2, like(streams, 0))
        if stream < 2:
            store(streams, stream * delays, load(lanes.notes, 0))
            set_window(windows, stream, ZERO, ZERO + 1, ZERO)
    return min(m, 2)


@inline
def _last_row(
    lanes: Lanes, own: Lines | None, blocks: int, kept: Vector, m: int, width: int, irregular: bool
) -> int:
    """Play the next row of cells as a field's last. Goals need a look only if `irregular`."""
    lasts, row = lanes.lasts, len(lanes.windows) - 1
    last, steps = int16s(0), m
    clear(lanes, row)
    for j in range(m):
        store(lasts, 2 * j, last)
        if irregular:
            column = 2 * min(j, width - 1) + 1
            moves, spoilt = cross_goal(lanes, blocks, kept, row, column)
            store(lasts, 2 * j, larger(last, spoilt))
            steps += moves
        if j < m - 1 and not passes(lanes, row, 2 * j):
            if j >= width - 1 and not irregular:
                moves, glides, gliding = only_glides(lanes, own, blocks, kept, row, RIGHT)
                steps += moves
                if glides:
                    for later in range(j + 1, m):
                        last = delayed(last, gliding)
                        store(lasts, 2 * later, last)
                    break
            moves, latest = cross_edge(lanes, own, blocks, kept, row, 2 * j, RIGHT)
            steps, last = steps + moves, larger(last, latest)
    return steps


@inline
def _pass_row(
    lanes: Lanes, own: Lines | None, blocks: int, kept: Vector, m: int, width: int, irregular: bool
) -> tuple[int, int, bool]:
    """Move the streams from above past a row of cells: (moves, width, did an inner one change?).

    Only `width` columns are held. The later ones are like the last of those: their inner cells have
    passed everything to the right, so all are fed alike.
    """
    lasts, left = lanes.lasts, len(lanes.windows) - 1
    steps, changed, j = 0, False, 0
    clear(lanes, left)
    while j < width:
        above, column = 2 * j, 2 * j + 1
        plays = j < m - 1 and not (passes(lanes, left, above) or passes(lanes, above, left))
        if plays and j == width - 1:
            copy_column(lanes, column)
            width += 1
        if not (changed or irregular):  # nothing will come from the left again
            if not passes(lanes, column, left):
                moves, glides, gliding = only_glides(lanes, own, blocks, kept, column, DOWN)
                steps += moves
                if glides:
                    lanes.windows[column, BUSY] = NEVER
                    store(lanes.notes, 2 + j, gliding)
            store(lasts, column, delayed(load(lasts, column), load(lanes.notes, 2 + j)))
        if not passes(lanes, column, left):
            moves, latest = cross_edge(lanes, own, blocks, kept, column, left, DOWN)
            store(lasts, column, larger(load(lasts, column), latest))
            steps += moves
        if plays:
            moves, stuck = cross_inner(lanes, own, blocks, kept, left, above)
            steps, changed = steps + moves, True
            if any_lane(stuck):  # which spoils every field that has this cell inside it
                spoilt = int16s(~is_zero(stuck)) & SPOILT
                for later in range(column + 2, 2 * width, 2):
                    store(lasts, later, larger(load(lasts, later), spoilt))
        j += 1
    return steps + width, width, changed
