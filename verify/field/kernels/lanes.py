"""The sweep in vector lanes: every field at once, for 32 values of S at once.

It plays the four histories of each cell that `sweep.py` describes, with the piles of one S in each
byte of a vector. A stream is a run of vectors, indexed by delay. It is zero outside one *window*,
which all lanes share. A cell overwrites the streams that enter it with those that leave.

It only ever vouches for wins. A lane of a stream is *spoilt* if a pile that fed it never left its
cell, or read a row that is open or sends stones up or left. Spoilt lanes count as empty.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ....models.field import Instance
from ....models.field.table import Rows
from ...compiler import ZERO, inline, kernel, opaque, part
from .vectors import (
    BLOCK,
    LANES,
    Lines,
    Vector,
    any_lane,
    first_lanes,
    int8s,
    int16s,
    int32s,
    int64s,
    is_zero,
    larger,
    load,
    new_lines,
    shuffle,
    store,
    where,
)

MOST_STONES = 127  # what a signed byte holds
MOST_DELAYS = 32_767  # what two hold

# Lines of `Lanes.lengths`.
WORST, TOTAL = range(2)

_MOST_LINES = 1 << 23  # in all the streams: 256 MB, of which only the windows are touched
_SPOILT = -128  # in place of a row's entry. Only its sign matters
_NEVER = 1 << 30  # where the window of an empty stream starts

# Where each column starts in `Lanes.table`. The first two are the sweep's, and may hold _SPOILT.
_BLOCKS = (MOST_STONES + 1) // BLOCK
_SWEPT, _UP_AND_RIGHT, _DOWN_AND_LEFT = map(opaque, range(0, 6 * _BLOCKS, 2 * _BLOCKS))

# Which ways are open from a cell.
_CORNER, _RIGHT, _DOWN, _INNER = map(opaque, range(4))


class Lanes(NamedTuple):
    """All the memory that the sweep takes.

    Streams 2j and 2j + 1 enter column j from above, inside a field and as its last column. The
    final two come from the left, inside a field and along its last row.
    """

    n: int
    m: int
    horizon: int
    table: Lines
    streams: Lines
    windows: NDArray[np.int64]  # for each stream, its first delay and the one after its last
    marks: Lines  # the spoilt lanes from above: m inner, m last-column. Then S, and a spare line
    lengths: Lines


class Grid(NamedTuple):
    """The memory for one game in lanes. `cells` and `listed` are all zeros between moves."""

    cells: Lines
    listed: NDArray[np.int8]
    piles: Lines
    places: NDArray[np.int32]  # the cell of each pile: row << 10 | column
    arrivals: NDArray[np.int32]


def new_lanes(instance: Instance) -> Lanes:
    count = 2 * instance.max_m + 2
    delays = min(instance.horizon + 1, MOST_DELAYS, _MOST_LINES // count)
    return Lanes(
        instance.max_n,
        instance.max_m,
        instance.horizon,
        np.empty((6 * _BLOCKS, LANES), np.int8),
        new_lines(count * delays, np.int8),
        np.zeros((count, 2), np.int64),
        np.empty((count, LANES), np.int8),
        np.empty((2, LANES), np.int64),
    )


def new_grid(instance: Instance) -> Grid:
    area = instance.max_n * instance.max_m
    most = min(area, LANES * MOST_STONES) + 1
    return Grid(
        new_lines(area, np.int8),
        np.zeros(area, np.int8),
        new_lines(most, np.int8),
        np.empty(most, np.int32),
        np.empty(most, np.int32),
    )


@kernel
def sweep_lanes(rows: Rows, lanes: Lanes, sizes: NDArray[np.int64]) -> tuple[int, int, int, int]:
    """Judge up to LANES `sizes`, which rise to at most MOST_STONES, by the sweep alone.

    The answer is (won, doubted, fields, steps). The first `won` sizes win on all `fields`, and
    `lanes.lengths` has their longest games and the sums of their lengths. If a size is left,
    `doubted` is the first field, by N and then M, on which the sweep cannot vouch for it.
    """
    return _judge(rows, lanes, None, None, sizes, ZERO, ZERO)


@kernel
def play_lanes(
    rows: Rows, lanes: Lanes, grid: Grid, sizes: NDArray[np.int64], first: int, budget: int
) -> tuple[int, int, int, int]:
    """`sweep_lanes` for the fields from `first` on, playing each game that it cannot vouch for.

    So a `doubted` game is lost. `rows` has no open row. Once the games have taken `budget` steps
    it stops, and `fields` is where to go on.
    """
    return _judge(rows, lanes, grid, None, sizes, first, budget)


def sweep_rivals(rows: Rows, lanes: Lanes, s: int, rivals: Lines) -> tuple[NDArray[np.bool_], int]:
    """Which of the `rivals` for row `s`, as (right, down), the sweep sees win every game with `s`
    stones; and the steps. Each has a lane. `rows[s]` may be any row that is not open."""
    wins, steps = np.empty(len(rivals), bool), 0
    own = np.zeros((2, LANES), np.int8)
    for start in range(0, len(rivals), LANES):
        group = rivals[start : start + LANES]
        own[:, : len(group)], own[:, len(group) :] = group.T, 0
        steps += _sweep_rivals(rows, lanes, own, np.full(len(group), s))
        wins[start : start + LANES] = lanes.marks[-1, : len(group)]
    return wins, steps


@kernel
def _sweep_rivals(rows: Rows, lanes: Lanes, own: Lines, sizes: NDArray[np.int64]) -> int:
    """Leaves the mask of the lanes that win in the last line of `lanes.marks`."""
    return _judge(rows, lanes, None, own, sizes, ZERO, ZERO)[3]


@inline
def _judge(
    rows: Rows,
    lanes: Lanes,
    grid: Grid | None,
    own: Lines | None,
    sizes: NDArray[np.int64],
    first: int,
    budget: int,
) -> tuple[int, int, int, int]:
    """Each turn plays the three cells that game (i + 1, j + 1) is the first to need: those above,
    left of and diagonally before its goal. Each lane may have its `own` row for all its stones."""
    n, m, horizon, table, streams, windows, marks, lengths = lanes
    left, row, start, spare = 2 * m, 2 * m + 1, 2 * m, 2 * m + 1
    won, doubted, steps, played = len(sizes), -1, 0, 0
    store(marks, start, int8s(0))
    for k in range(won):
        marks[start, k] = sizes[k]
    blocks, delays = sizes[-1] // BLOCK + 1, len(streams) // len(windows)
    irregular = _fill_table(table, rows, sizes[-1])
    for stream in range(left):
        _restart(streams, windows, delays, stream, int8s(0))
        store(marks, stream, int8s(0))
    store(lengths, TOTAL, int64s(0))
    cell = streams, windows, table, own, load(marks, start), blocks, delays
    wanted, worst, field = first_lanes(won), int32s(0), 0
    for i in range(n):
        _restart(streams, windows, delays, row, load(marks, start) & -(i == 0))
        _restart(streams, windows, delays, left, load(marks, start) & -(i == 1))
        total, beside, along = int32s(0), int8s(0), int8s(0)
        for j in range(m):
            column, above = 2 * j + 1, 2 * j - 2
            inner = edge = doubts = int8s(0)  # the lanes spoilt in the inner cell, and so on
            if grid is not None and j:
                inner = load(marks, j - 1) | beside
            last = int16s(0)
            if i and j:
                moves, faults, _ = _cross(*cell, wanted & ~inner, left, above, _INNER)
                steps, inner = steps + moves, inner | faults
            if grid is not None:
                edge, doubts = load(marks, m + j) | inner, along | inner
            if i:
                moves, faults, last = _cross(*cell, wanted & ~edge, left, column, _DOWN)
                steps, edge = steps + moves, edge | faults
            if j:
                moves, faults, latest = _cross(*cell, wanted & ~doubts, row, above, _RIGHT)
                steps, doubts, last = steps + moves, doubts | faults, larger(last, latest)
            if grid is not None:
                beside, along = inner, doubts
                store(marks, m + j, edge)
                store(marks, j - 1 if j else spare, inner)
            doubts |= inner | edge
            if irregular:
                moves, faults, _ = _cross(*cell, wanted & ~doubts, row, column, _CORNER)
                steps, doubts = steps + moves, doubts | faults
            length = int32s(last) + (i + j)
            if max(windows[column, 1], windows[row, 1]) + i + j > horizon:
                doubts |= int8s(length > horizon)
            doubts &= wanted
            if grid is not None:
                if field < first:
                    doubts, length = int8s(0), int32s(0)
                elif any_lane(doubts):
                    if played > max(budget, 4 * steps):  # to go on means to sweep again
                        break
                    stones = load(marks, start) & doubts
                    moves, lost, found = _play(table, blocks, grid, i + 1, j + 1, stones, horizon)
                    played, length, doubts = played + moves, where(doubts, found, length), lost
            if own is not None:
                wanted &= ~doubts
                if not any_lane(wanted):
                    break
            elif any_lane(doubts):
                store(marks, spare, doubts)
                won, doubted = 0, field
                while not marks[spare, won]:
                    won += 1
                wanted = first_lanes(won)
                if not won:
                    break
            worst, total, field = larger(worst, length), total + length, field + 1
        store(lengths, TOTAL, load(lengths, TOTAL) + int64s(total))
        if field < (i + 1) * m:
            break
    store(lengths, WORST, int64s(worst))
    store(marks, spare, wanted)
    return won, doubted, field, (steps + 2 * field) * (blocks + 5) // 8 + played + 400


@part
def _fill_table(table: Lines, rows: Rows, top: int) -> bool:
    """Lay out rows 0 to `top` for `_look_up`. Is any of them open, or does it go up or left?"""
    irregular = False
    for z in range((top // BLOCK + 1) * BLOCK):
        block, place, size = z // BLOCK, z % BLOCK, z if z <= top else 0
        spoilt = rows[size, 0] | rows[size, 3] != 0
        irregular |= spoilt
        for column in range(6):
            entry = rows[size, column + 1 if column < 2 else column - 2]
            line = column * _BLOCKS + block
            table[line, place] = _SPOILT if spoilt and column < 2 else entry
            for earlier in range(line - block, line):
                table[line, place] ^= table[earlier, place]
            table[line, place + BLOCK] = table[line, place]
    return irregular


@inline
def _look_up(table: Lines, blocks: int, column: int, piles: Vector) -> tuple[Vector, Vector]:
    """The entries of each lane's row in `column` and in the column after it.

    A pile finds something in its own block of rows and in every earlier one. The table is laid out
    so that the XOR of those is its entry.
    """
    a, b = shuffle(load(table, column), piles), shuffle(load(table, column + _BLOCKS), piles)
    if any_lane(piles & -BLOCK):
        for k in range(column + 1, column + blocks):
            piles -= BLOCK
            a ^= shuffle(load(table, k), piles)
            b ^= shuffle(load(table, k + _BLOCKS), piles)
    return a, b


@part
def _restart(
    streams: Lines,
    windows: NDArray[np.int64],
    delays: int,
    stream: int,
    stones: Vector,
) -> None:
    """Leave nothing in a stream but `stones`, at delay 0."""
    for t in range(windows[stream, 0], windows[stream, 1]):
        store(streams, stream * delays + t, int8s(0))
    windows[stream, 0], windows[stream, 1] = _NEVER, 0
    if any_lane(stones):
        store(streams, stream * delays, stones)
        windows[stream, 0], windows[stream, 1] = 0, 1


@inline
def _cross(
    streams: Lines,
    windows: NDArray[np.int64],
    table: Lines,
    own: Lines | None,
    stones: Vector,
    blocks: int,
    delays: int,
    kept: Vector,
    a: int,
    b: int,
    ways: int,
) -> tuple[int, Vector, Vector]:
    """Play a cell that streams `a` and `b` enter. What goes right replaces `a`, and what goes down
    replaces `b`. Only the `kept` lanes are played.

    Gives the moves made, the lanes that it spoils, and each lane's last delay at which stones left.
    """
    ua, ub = np.uint64(a), np.uint64(b)
    first, end = min(windows[ua, 0], windows[ub, 0]), max(windows[ua, 1], windows[ub, 1])
    piles, entries, last, t = int8s(0), int8s(0), int16s(0), first
    if not end:
        return 0, entries, last
    right_first = down_first = _NEVER
    right_end = down_end = 0
    while True:
        piles += load(streams, a * delays + t) + load(streams, b * delays + t) & kept
        right, down = _look_up(table, blocks, _SWEPT, piles)
        if own is not None:
            whole = is_zero(piles ^ stones)
            right, down = where(whole, load(own, 0), right), where(whole, load(own, 1), down)
        entries |= down if ways == _DOWN else right
        sent = int8s(0)
        if ways & _RIGHT:
            store(streams, a * delays + t, right)
            sent += right
            if any_lane(right):
                right_first, right_end = min(right_first, t), t + 1
        if ways & _DOWN:
            store(streams, b * delays + t, down)
            sent += down
            if any_lane(down):
                down_first, down_end = min(down_first, t), t + 1
        last = where(is_zero(sent), last, int16s(t))
        piles -= sent
        t += 1
        if t >= end and not (any_lane(piles) and any_lane(sent) and t < delays):
            break
    if ways & _RIGHT:
        windows[ua, 0], windows[ua, 1] = right_first, right_end
    if ways & _DOWN:
        windows[ub, 0], windows[ub, 1] = down_first, down_end
    return t - first, (entries < 0) | ~is_zero(piles) & -(ways != _CORNER), last


@part
def _play(
    table: Lines, blocks: int, grid: Grid, n: int, m: int, stones: Vector, horizon: int
) -> tuple[int, Vector, Vector]:
    """One game for each lane that has `stones`, on a list of the cells that any lane occupies.

    Gives the steps, the mask of the lost lanes, and the others' lengths. `simulator.play` is the
    version for one S.
    """
    cells, listed, piles, places, arrivals = grid
    store(piles, 0, stones)
    places[0] = 0
    count, steps, goal = 1, 0, (n - 1) << 10 | m - 1
    playing, lost, lengths = ~is_zero(stones), int8s(0), int32s(0)
    for made in range(horizon + 1):
        away, moved, reached = int8s(0), int8s(0), 0
        for k in range(count):
            place, pile = places[k], load(piles, k) & playing
            i, j = place >> 10, place & 1023
            up, right = _look_up(table, blocks, _UP_AND_RIGHT, pile)
            down, left = _look_up(table, blocks, _DOWN_AND_LEFT, pile)
            up, right = up & -(i > 0), right & -(j < m - 1)
            down, left = down & -(i < n - 1), left & -(j > 0)
            sent, cell = up + right + down + left, i * m + j
            away, moved = away | pile & -(place != goal), moved | sent
            lists = cells, listed, arrivals
            reached = _drop(*lists, reached, cell - m, place - 1024, up)
            reached = _drop(*lists, reached, cell + 1, place + 1, right)
            reached = _drop(*lists, reached, cell + m, place + 1024, down)
            reached = _drop(*lists, reached, cell - 1, place - 1, left)
            reached = _drop(*lists, reached, cell, place + 0, pile - sent)
        for k in range(reached):
            places[k] = place = arrivals[k]
            cell = (place >> 10) * m + (place & 1023)
            store(piles, k, load(cells, cell))
            store(cells, cell, int8s(0))
            listed[cell] = 0
        count, steps = reached, steps + 2 * count + 1
        home, still = is_zero(away), is_zero(moved)
        lost |= playing & (home ^ still)
        playing &= ~(home | still)
        if not any_lane(playing):
            break
        lengths = where(playing, int32s(made + 1), lengths)
    return steps, lost | playing, lengths


@inline
def _drop(
    cells: Lines,
    listed: NDArray[np.int8],
    arrivals: NDArray[np.int32],
    reached: int,
    cell: int,
    place: int,
    stones: Vector,
) -> int:
    """Add stones to a cell, listing it in `arrivals` if it was empty."""
    if any_lane(stones):
        arrivals[np.uint64(reached)] = place
        reached += 1 - listed[np.uint64(cell)]
        listed[np.uint64(cell)] = 1
        store(cells, cell, load(cells, cell) + stones)
    return reached
