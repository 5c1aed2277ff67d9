"""The sweep in vector lanes: every field at once, for 32 values of S or 32 rows at once.

It plays the four histories of each cell that `sweep.py` describes, with the piles of one S in each
byte of a vector. A stream is a run of vectors, indexed by delay. It is zero outside one *window*,
which all lanes share. A cell overwrites the streams that enter it with those that leave.

Stones that one cell passes on whole go through the next in the same way, unless more join them.
So a cell is played only from the first delay at which its streams are *busy*, and often not at all.
An edge that nothing will join again is not played either, once its streams only *glide*.

A lane of a stream is *spoilt* if a pile that fed it never left its cell, or read a row that is open
or sends stones up or left. Its last delay is then later than any horizon.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ....models.field import Instance
from ....models.field.table import Rows
from ...compiler import NO, ZERO, inline, kernel, opaque, part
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
_SPOILS = -128  # in place of a row's entry. It makes the pile negative, and so keeps it for ever
_SPOILT = 32_767  # in place of a last delay
_NEVER = 1 << 30  # where the window of an empty stream starts
_FIRST, _END, _BUSY = range(3)

# Where each column starts in `Lanes.table`. The first two are the sweep's, and may hold _SPOILS.
_BLOCKS = (MOST_STONES + 1) // BLOCK
_SWEPT, _UP_AND_RIGHT, _DOWN_AND_LEFT = map(opaque, range(0, 6 * _BLOCKS, 2 * _BLOCKS))

_RIGHT, _DOWN = map(opaque, range(2))
_at = np.uint64


class Lanes(NamedTuple):
    """All the memory that the sweep takes, for fields up to n x m.

    Streams 2j and 2j + 1 enter column j from above, inside a field and as its last column. The
    final one comes from the left. Lines 2j and 2j + 1 of `lasts` hold the last delays that enter
    column j as a goal, from the left and from above.
    """

    n: int
    m: int
    horizon: int
    delays: int  # that a stream has room for
    table: Lines
    streams: Lines
    windows: NDArray[np.int64]  # a stream's first delay, the one after its last, its first busy one
    lasts: Lines
    bytes: Lines  # each lane's S, a spare line, and each last column's mask of gliding lanes
    lengths: Lines

    @property
    def roomy(self) -> bool:
        """Whether the streams have room for every delay that a won game can have."""
        return self.delays > self.horizon


class Grid(NamedTuple):
    """The memory for one game in lanes. Its two halves take turns: a move empties one into the
    other. Each has a spare row of cells above and below the field, and is all zeros between games.
    """

    cells: Lines
    occupied: NDArray[np.int32]  # a list of cells in each half
    walls: NDArray[np.int8]  # for each cell, a bit for each way that is blocked


def new_lanes(instance: Instance) -> Lanes:
    count = 2 * instance.max_m + 1
    delays = min(instance.horizon + 1, MOST_DELAYS, _MOST_LINES // count)
    return Lanes(
        instance.max_n,
        instance.max_m,
        instance.horizon,
        delays,
        np.empty((6 * _BLOCKS, LANES), np.int8),
        new_lines(count * delays, np.int8),
        np.zeros((count, 3), np.int64),
        np.empty((count, LANES), np.int16),
        np.empty((2 + instance.max_m, LANES), np.int8),
        np.empty((2, LANES), np.int64),
    )


def new_grid(instance: Instance) -> Grid:
    size = 2 * (instance.max_n + 2) * instance.max_m
    return Grid(new_lines(size, np.int8), np.empty(size, np.int32), np.zeros(size, np.int8))


@kernel
def sweep_lanes(rows: Rows, lanes: Lanes, sizes: NDArray[np.int64]) -> tuple[int, int, int, int]:
    """Judge up to LANES `sizes`, which rise to at most MOST_STONES, by the sweep alone.

    The answer is (won, doubted, fields, steps). The first `won` sizes win on all `fields`, and
    `lanes.lengths` has their longest games and the sums of their lengths. If a size is left,
    `doubted` is the first field, by N and then M, on which the sweep cannot vouch for it.
    """
    return _judge(rows, lanes, None, sizes, ZERO, ZERO)


@kernel
def play_lanes(
    rows: Rows, lanes: Lanes, grid: Grid, sizes: NDArray[np.int64], first: int, budget: int
) -> tuple[int, int, int, int]:
    """`sweep_lanes` for the fields from `first` on, playing each game that it cannot vouch for.

    So a `doubted` game is lost. `rows` has no open row. Once the games have taken `budget` steps
    it stops, and `fields` is where to go on.
    """
    return _judge(rows, lanes, grid, sizes, first, budget)


@inline
def _judge(
    rows: Rows, lanes: Lanes, grid: Grid | None, sizes: NDArray[np.int64], first: int, budget: int
) -> tuple[int, int, int, int]:
    """Each turn of the outer loop reads off the games with N = i + 1, and then sweeps past them."""
    n, m, horizon, _, table, _, _, lasts, lines, lengths = lanes
    won, doubted, steps, played = len(sizes), -1, 0, 0
    store(lines, 0, int8s(0))
    for k in range(won):
        lines[0, k] = sizes[k]
    blocks, irregular = sizes[-1] // BLOCK + 1, fill_table(table, rows, sizes[-1])
    width, changed = _begin(lanes, m), True
    store(lengths, TOTAL, int64s(0))
    wanted, worst, field = first_lanes(won), int32s(0), 0
    for i in range(n):
        if changed or irregular:
            steps += _last_row(lanes, None, blocks, wanted, m, width, irregular)
        total = int32s(0)
        for j in range(m):
            last = larger(load(lasts, 2 * j), load(lasts, 2 * min(j, width - 1) + 1))
            length, doubts = int32s(last) + (i + j), _late(last, horizon - i - j) & wanted
            if grid is not None:
                if field < first:
                    doubts, length = int8s(0), int32s(0)
                elif any_lane(doubts):
                    if played > max(budget, 4 * steps):  # to go on means to sweep again
                        break
                    stones = load(lines, 0) & doubts
                    moves, lost, found = _play(table, blocks, grid, i + 1, j + 1, stones, horizon)
                    played, length, doubts = played + moves, where(doubts, found, length), lost
            if any_lane(doubts):
                store(lines, 1, doubts)
                won, doubted = 0, field
                while not lines[1, won]:
                    won += 1
                wanted = first_lanes(won)
                if not won:
                    break
            worst, total, field = larger(worst, length), total + length, field + 1
        store(lengths, TOTAL, load(lengths, TOTAL) + int64s(total))
        if field < (i + 1) * m or i == n - 1:
            break
        moves, width, changed = _pass_row(lanes, None, blocks, wanted, m, width, irregular)
        steps += moves
    store(lengths, WORST, int64s(worst))
    return won, doubted, field, _cost(steps, blocks) + field // 2 + played + 400


@part
def sweep_rivals(
    lanes: Lanes, own: Lines, count: int, s: int, n: int, m: int
) -> tuple[Vector, int]:
    """The mask of the first `count` lanes that win with `s` stones on all fields up to n x m, and
    the steps. Each lane has its `own` right and down for row `s`.

    `fill_table` has laid out the rows, and found none irregular. In `roomy` lanes the others lose.
    A last delay never falls along an edge, so a lane is dropped once an edge is too late to mend.
    """
    horizon, lasts, blocks = lanes.horizon, lanes.lasts, s // BLOCK + 1
    wanted, steps = first_lanes(count), 0
    store(lanes.bytes, 0, wanted & s | ~wanted)  # no pile is -1, so spare lanes read no row
    width, changed = _begin(lanes, m), True
    for i in range(n):
        if changed:
            steps += _last_row(lanes, own, blocks, wanted, m, width, NO)
        wanted &= ~_late(load(lasts, 2 * m - 2), horizon - i - (m - 1))
        if i == n - 1 or not any_lane(wanted):
            break
        moves, width, changed = _pass_row(lanes, own, blocks, wanted, m, width, NO)
        for j in range(width):
            widest = j if j < width - 1 else m - 1
            wanted &= ~_late(load(lasts, 2 * j + 1), horizon - (n - 1) - widest)
        steps += moves + width // 2 + 2
    return wanted, _cost(steps, blocks) + m


@inline
def _late(last: Vector, slack: int) -> Vector:
    return int8s(last > min(slack, _SPOILT - 1))


@inline
def _cost(moves: int, blocks: int) -> int:
    """Moves of vectors as steps."""
    return moves * (blocks + 5) // 8


@part
def _begin(lanes: Lanes, m: int) -> int:
    """Let the stones enter the first cell from above. Gives the width, as `_pass_row` has it."""
    streams, windows, delays = lanes.streams, lanes.windows, lanes.delays
    for stream in range(2 * m):
        _clear(lanes, stream)
        store(lanes.lasts, stream, int16s(0))
        store(lanes.bytes, 2 + stream // 2, int8s(0))
        if stream < 2:
            store(streams, stream * delays, load(lanes.bytes, 0))
            _set_window(windows, stream, ZERO, ZERO + 1, ZERO)
    return min(m, 2)


@part
def _last_row(
    lanes: Lanes, own: Lines | None, blocks: int, kept: Vector, m: int, width: int, irregular: bool
) -> int:
    """Play the next row of cells as a field's last. Goals need a look only if `irregular`."""
    lasts, row = lanes.lasts, len(lanes.windows) - 1
    last, steps = int16s(0), m
    _clear(lanes, row)
    for j in range(m):
        store(lasts, 2 * j, last)
        if own is None and irregular:
            column = 2 * min(j, width - 1) + 1
            moves, spoilt = _goal(lanes, blocks, kept, row, column)
            store(lasts, 2 * j, larger(last, spoilt))
            steps += moves
        if j < m - 1 and not _passes(lanes, row, 2 * j):
            if j >= width - 1 and not irregular:
                moves, glides, gliding = _glides(lanes, own, blocks, kept, row, _RIGHT)
                steps += moves
                if glides:
                    for later in range(j + 1, m):
                        last = _delayed(last, gliding)
                        store(lasts, 2 * later, last)
                    break
            moves, latest = _edge(lanes, own, blocks, kept, row, 2 * j, _RIGHT)
            steps, last = steps + moves, larger(last, latest)
    return steps


@part
def _pass_row(
    lanes: Lanes, own: Lines | None, blocks: int, kept: Vector, m: int, width: int, irregular: bool
) -> tuple[int, int, bool]:
    """Move the streams from above past a row of cells: (moves, width, did an inner one change?).

    Only `width` columns are held. The later ones are like the last of those: their inner cells have
    passed everything to the right, so all are fed alike.
    """
    lasts, left = lanes.lasts, len(lanes.windows) - 1
    steps, changed, j = 0, False, 0
    _clear(lanes, left)
    while j < width:
        above, column = 2 * j, 2 * j + 1
        plays = j < m - 1 and not (_passes(lanes, left, above) or _passes(lanes, above, left))
        if plays and j == width - 1:
            _copy_column(lanes, column)
            width += 1
        if not (changed or irregular):  # nothing will come from the left again
            if not _passes(lanes, column, left):
                moves, glides, gliding = _glides(lanes, own, blocks, kept, column, _DOWN)
                steps += moves
                if glides:
                    lanes.windows[column, _BUSY] = _NEVER
                    store(lanes.bytes, 2 + j, gliding)
            store(lasts, column, _delayed(load(lasts, column), load(lanes.bytes, 2 + j)))
        if not _passes(lanes, column, left):
            moves, latest = _edge(lanes, own, blocks, kept, column, left, _DOWN)
            store(lasts, column, larger(load(lasts, column), latest))
            steps += moves
        if plays:
            moves, stuck = _inner(lanes, own, blocks, kept, left, above)
            steps, changed = steps + moves, True
            if any_lane(stuck):  # which spoils every field that has this cell inside it
                spoilt = int16s(~is_zero(stuck)) & _SPOILT
                for later in range(column + 2, 2 * width, 2):
                    store(lasts, later, larger(load(lasts, later), spoilt))
        j += 1
    return steps + width, width, changed


@inline
def _passes(lanes: Lanes, stream: int, feed: int) -> bool:
    """Whether a cell would leave `stream` as it is, with nothing from `feed` to join it."""
    return bool(lanes.windows[_at(stream), _BUSY] & lanes.windows[_at(feed), _FIRST] & _NEVER)


@inline
def _set_window(windows: NDArray[np.int64], stream: int, first: int, end: int, busy: int) -> None:
    k = _at(stream)
    windows[k, _FIRST], windows[k, _END], windows[k, _BUSY] = first, end, busy


@inline
def _clear(lanes: Lanes, stream: int) -> None:
    window = lanes.windows[_at(stream)]
    for t in range(window[_FIRST], window[_END]):
        store(lanes.streams, stream * lanes.delays + t, int8s(0))
    window[_FIRST], window[_END], window[_BUSY] = _NEVER, 0, _NEVER


@inline
def _copy_column(lanes: Lanes, column: int) -> None:
    """Make the next last column, which is empty, what this one is."""
    streams, window, start = lanes.streams, lanes.windows[column], column * lanes.delays
    for line in range(start + window[_FIRST], start + window[_END]):
        store(streams, line + 2 * lanes.delays, load(streams, line))
    _set_window(lanes.windows, column + 2, window[_FIRST], window[_END], window[_BUSY])
    store(lanes.lasts, column + 2, load(lanes.lasts, column))


@inline
def _edge(
    lanes: Lanes, own: Lines | None, blocks: int, kept: Vector, stream: int, feed: int, way: int
) -> tuple[int, Vector]:
    """Play the `kept` lanes of a cell with one `way` out, which `stream` goes on along.

    Gives the moves made, and each lane's last delay at which it sent stones, or 0, or _SPOILT.
    """
    streams, delays, window = lanes.streams, lanes.delays, lanes.windows[_at(stream)]
    fed, end = lanes.windows[_at(feed), _FIRST], max(window[_END], lanes.windows[_at(feed), _END])
    t = first = min(window[_BUSY], fed)
    while t < min(fed, end):
        piles = load(streams, stream * delays + t) & kept
        if any_lane(piles ^ _parts(lanes, own, blocks, piles)[way]):
            break
        t += 1
    window[_FIRST], window[_BUSY] = min(window[_FIRST], fed), t if t < end else _NEVER
    piles, last, going = int8s(0), int16s(0), t < end
    while going:  # a byte counts only so many delays, so each turn takes no more
        before, stop, count, latest = t - 1, min(t + MOST_STONES, delays), int8s(0), int8s(0)
        plenty = min(end, stop)
        while True:
            piles += load(streams, stream * delays + t) + load(streams, feed * delays + t) & kept
            sent = _parts(lanes, own, blocks, piles)[way]
            store(streams, stream * delays + t, sent)
            t, count, piles, idle = t + 1, count + 1, piles - sent, is_zero(sent)
            latest = where(idle, latest, count)
            if t >= plenty and (t == stop or not any_lane(piles & ~idle)):
                break
        last = where(is_zero(latest), last, int16s(latest) + before)
        going = t == stop and t < delays
    moves = t - first + 2
    while (
        own is not None and t > first + 1 and not any_lane(load(streams, stream * delays + t - 1))
    ):
        t -= 1  # lanes were dropped
    window[_END] = t
    return moves, where(is_zero(piles), last, int16s(_SPOILT))


@inline
def _glides(
    lanes: Lanes, own: Lines | None, blocks: int, kept: Vector, stream: int, way: int
) -> tuple[int, bool, Vector]:
    """Whether a cell of an edge, fed by a busy `stream` alone, passes on each lane's first stones
    at once, and all its others one delay later. Then so does every further cell.

    Gives the moves made, the answer, and the mask of the lanes that have such others.
    """
    first, end = lanes.windows[_at(stream), _BUSY], lanes.windows[_at(stream), _END]
    piles = gliding = int8s(0)
    for t in range(first, end):
        entering = load(lanes.streams, stream * lanes.delays + t) & kept
        piles += entering
        piles -= _parts(lanes, own, blocks, piles)[way]
        gliding |= ~is_zero(piles)
        if any_lane(piles ^ entering & gliding):
            return t - first + 1, False, gliding
    emptied = not any_lane(piles ^ _parts(lanes, own, blocks, piles)[way])
    return max(end - first, 0), emptied, gliding


@inline
def _delayed(last: Vector, mask: Vector) -> Vector:
    """Last delays that are one later in the lanes of `mask`, but never past _SPOILT."""
    return larger(last, last - int16s(mask))


@inline
def _inner(
    lanes: Lanes, own: Lines | None, blocks: int, kept: Vector, a: int, b: int
) -> tuple[int, Vector]:
    """Play a cell with two ways out. What goes right replaces stream `a`, and what goes down `b`.

    Gives the moves made, and the stones that never left.
    """
    streams, windows, delays = lanes.streams, lanes.windows, lanes.delays
    t = first = min(windows[_at(a), _FIRST], windows[_at(b), _FIRST])
    end = max(windows[_at(a), _END], windows[_at(b), _END])
    piles = held = int8s(0)
    right_first = down_first = _NEVER
    right_end = down_end = 0
    while True:
        piles += load(streams, a * delays + t) + load(streams, b * delays + t) & kept
        right, down = _parts(lanes, own, blocks, piles)
        down &= MOST_STONES  # or two _SPOILS would cancel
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
    _set_window(windows, a, right_first, right_end, right_first if mixed else _NEVER)
    _set_window(windows, b, down_first, down_end, down_first if mixed else _NEVER)
    return t - first + 2, piles


@inline
def _goal(lanes: Lanes, blocks: int, kept: Vector, a: int, b: int) -> tuple[int, Vector]:
    """The moves made in the goal that streams `a` and `b` enter, and _SPOILT or 0 for each lane."""
    streams, windows, delays = lanes.streams, lanes.windows, lanes.delays
    first = min(windows[_at(a), _FIRST], windows[_at(b), _FIRST])
    end = max(windows[_at(a), _END], windows[_at(b), _END])
    piles = entries = int8s(0)
    for t in range(first, end):
        piles += load(streams, a * delays + t) + load(streams, b * delays + t) & kept
        entries |= _look_up(lanes.table, blocks, _SWEPT, piles)[0]
    return max(end - first, 0), where(entries, int16s(_SPOILT), int16s(0))


@inline
def _parts(lanes: Lanes, own: Lines | None, blocks: int, piles: Vector) -> tuple[Vector, Vector]:
    """What each pile sends right and down."""
    right, down = _look_up(lanes.table, blocks, _SWEPT, piles)
    if own is not None:
        whole = is_zero(piles ^ load(lanes.bytes, 0))
        right, down = where(whole, load(own, 0), right), where(whole, load(own, 1), down)
    return right, down


@part
def fill_table(table: Lines, rows: Rows, top: int) -> bool:
    """Lay out rows 0 to `top` for `_look_up`. Is any of them open, or does it go up or left?"""
    irregular = False
    for z in range((top // BLOCK + 1) * BLOCK):
        block, place, size = z // BLOCK, z % BLOCK, z if z <= top else 0
        spoilt = rows[size, 0] | rows[size, 3] != 0
        irregular |= spoilt
        for column in range(6):
            entry = rows[size, column + 1 if column < 2 else column - 2]
            line = column * _BLOCKS + block
            table[line, place] = _SPOILS if spoilt and column < 2 else entry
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
        piles = larger(piles, -1)  # so that a negative one finds nothing
        for k in range(1, _BLOCKS):  # a fixed count, so that the loop is unrolled
            piles -= BLOCK
            a ^= shuffle(load(table, column + k), piles)
            b ^= shuffle(load(table, column + k + _BLOCKS), piles)
            if k + 1 == blocks:
                break
    return a, b


@part
def _play(
    table: Lines, blocks: int, grid: Grid, n: int, m: int, stones: Vector, horizon: int
) -> tuple[int, Vector, Vector]:
    """One game for each lane that has `stones`, on a list of the cells that any lane occupies.

    Gives the steps, the mask of the lost lanes, and the others' lengths. `simulator.play` is the
    version for one S.
    """
    cells, occupied, walls = grid
    here, there, goal = ZERO, len(cells) // 2, (n + 1) * m - 1
    _toggle_walls(walls, n, m)
    count, steps = _drop(grid, here, ZERO, m, stones), n + m
    playing, lost, lengths = ~is_zero(stones), int8s(0), int32s(0)
    for made in range(horizon + 1):
        home, moved, reached = is_zero(load(cells, here + goal) ^ stones), int8s(0), there
        for k in range(here, count):
            cell = int(occupied[_at(k)])
            pile, wall = load(cells, here + cell) & playing, walls[_at(cell)]
            store(cells, here + cell, int8s(0))
            right, down = _look_up(table, blocks, _SWEPT, pile)
            sent = int8s(0)
            if any_lane(right & _SPOILS):
                up, right = _look_up(table, blocks, _UP_AND_RIGHT, pile)
                down, left = _look_up(table, blocks, _DOWN_AND_LEFT, pile)
                up, left = up & (wall & 1) - 1, left & (wall >> 3) - 1
                reached = _drop(grid, there, reached, cell - m, up)
                reached = _drop(grid, there, reached, cell - 1, left)
                sent = up + left
            if not wall & 2:
                reached, sent = _drop(grid, there, reached, cell + 1, right), sent + right
            if not wall & 4:
                reached, sent = _drop(grid, there, reached, cell + m, down), sent + down
            reached, moved = _drop(grid, there, reached, cell, pile - sent), moved | sent
        steps += 3 * (count - here) // 2 + 2
        here, there, count, still = there, here, reached, is_zero(moved)
        lost |= playing & (home ^ still)
        playing &= ~(home | still)
        if not any_lane(playing):
            break
        lengths = where(playing, int32s(made + 1), lengths)
    for k in range(here, count):
        store(cells, here + occupied[k], int8s(0))
    _toggle_walls(walls, n, m)
    return steps, lost | playing, lengths


@inline
def _toggle_walls(walls: NDArray[np.int8], n: int, m: int) -> None:
    """Put up the walls of an n x m field, or take them down. The bits go up, right, down, left."""
    for j in range(m):
        walls[m + j] ^= 1
        walls[n * m + j] ^= 4
    for i in range(1, n + 1):
        walls[i * m + m - 1] ^= 2
        walls[i * m] ^= 8


@inline
def _drop(grid: Grid, half: int, reached: int, cell: int, stones: Vector) -> int:
    """Add stones to a cell of one half, listing it at place `reached` if it was empty."""
    if any_lane(stones):
        before = load(grid.cells, half + cell)
        store(grid.cells, half + cell, before + stones)
        grid.occupied[_at(reached)] = cell
        reached += not any_lane(before)
    return reached
