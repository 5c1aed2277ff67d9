"""Backjumping over single entries, compiled.

Entry 4 * z + way is what row z sends that way. Every game waits on the first unknown entry that it
reads, and is played again once that is known. Rows below MINS are chosen first, since every game
reads them. After that the search branches on the entry whose games are small and often lost, over
the square of its number of values.

A *blame* is a set of depths, as bits: the choices at those depths suffice for a loss. The last bit
stands for all deeper choices too. Each leaf is one that `plain.check_leaf` confirms.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from stonefield.models.field.evaluator import MET, WAYS
from stonefield.search.field.rows.allowing import Constraints, judge, place_row
from stonefield.verify.field.kernels.codes import (
    BARRED,
    BOUND,
    DOWN,
    END,
    LATE,
    LEAVES,
    LEFT,
    RIGHT,
    SLOW,
    SPLIT,
    STUCK,
    UP,
    WON,
    Integers,
)
from stonefield.verify.runtime.compiler import ZERO, inline, kernel, opaque, part

UNFINISHED, REFUTED, SURVIVED = range(3)  # where a call of `search` leaves the search
AWAKE = 4  # the last column of `games`
STEPS, LOGGED = range(2)  # places in `tally`

_ENTRY, _VALUE, _LAST, _BLAME, _PLACE = range(5)  # columns of `levels`
_UNKNOWN = opaque(-1)  # an entry's value, or what a game that is yet to be played waits on
_OVER = 0  # what a won game waits on
_FORWARD, _BACKWARD = -1, -2  # no row sends stones back this way; some row does
_LAST_BIT = 62


class Space(NamedTuple):
    """The question, the partial table, the stack and scratch memory."""

    horizon: int
    first_rows: int  # those that are chosen before any game is played
    low: Integers  # for each entry, its range before any choice
    high: Integers
    whole: Integers  # for each entry: it may take the whole pile
    slow_up_to: Integers  # for each way, the c of its slow-column bound, or -1
    constraints: Constraints
    games: Integers
    chosen_at: Integers  # for each entry, the depth of its choice, or -1
    value: Integers  # chosen, or the only one left, or _UNKNOWN
    most: Integers  # its largest value, given the rest of its row
    reason: Integers  # the blame for its value, or else for `most`
    ways: Integers  # for each way, what `_survey` found and the blame for it
    levels: Integers
    waiting: NDArray[np.int32]  # for each depth and game, the entry that it waits on
    weights: Integers  # for each game; 0 while it sleeps
    order: Integers  # the games, those that were lost lately first
    scores: NDArray[np.float64]
    streams: Integers
    cells: Integers  # all zeros between moves
    piles: Integers
    log: NDArray[np.int32]  # the proof: (the case's value or -1, what it came to, a detail)
    tally: Integers


def new_space(
    horizon: int,
    first_rows: int,
    low: Integers,
    high: Integers,
    whole: Integers,
    slow_up_to: Integers,
    constraints: Constraints,
    games: Integers,
    depth: int,
    room: int,
) -> Space:
    def zeros(*shape: int) -> Integers:
        return np.zeros(shape, np.int64)

    cells = int((games[:, 1] * games[:, 2]).max(initial=1))
    return Space(
        horizon,
        first_rows,
        low.ravel(),
        high.ravel(),
        whole.ravel(),
        slow_up_to,
        constraints,
        games,
        chosen_at=zeros(low.size),
        value=zeros(low.size),
        most=zeros(low.size),
        reason=zeros(low.size),
        ways=zeros(4, 2),
        levels=zeros(depth, 5),
        waiting=np.zeros((depth + 1, len(games)), np.int32),
        weights=zeros(len(games)),
        order=zeros(len(games)),
        scores=np.zeros(low.size),
        streams=zeros(int(games[:, 2].max(initial=0)) + 1, horizon + 3),
        cells=zeros(cells),
        piles=zeros(3, cells + 1),
        log=np.zeros((room + depth + 1 if room else 0, 3), np.int32),
        tally=zeros(2),
    )


@kernel
def search(space: Space, resumed: int, budget: int) -> tuple[int, int, int]:
    """Go on below the first `resumed` levels: (outcome, depth, steps)."""
    levels, tally, log = space.levels, space.tally, space.log
    tally[STEPS] = tally[LOGGED] = depth = ZERO
    for entry in range(len(space.value)):
        space.chosen_at[entry] = -1
    for entry in range(0, len(space.value), 4):
        _choose(space, entry, _UNKNOWN, _UNKNOWN)
    while not len(log) or tally[LOGGED] + len(levels) + 1 < len(log):
        end, detail, blame = _examine(space, depth)
        if depth < resumed:  # only to learn again what the games wait on
            _choose(space, levels[depth, _ENTRY], levels[depth, _VALUE], depth)
            depth += 1
            continue
        resumed = 0
        if end == WON or (end == SPLIT and depth == len(levels)):
            return SURVIVED, depth, tally[STEPS]
        _record(space, levels[depth - 1, _VALUE] if depth else -1, end, detail)
        if end == SPLIT:
            level = levels[depth]
            level[_ENTRY], level[_BLAME], level[_PLACE] = detail, blame, tally[LOGGED] - 1
            level[_VALUE], level[_LAST] = space.low[detail], space.most[detail]
            _choose(space, detail, level[_VALUE], depth)
            depth += 1
        else:
            depth = _retreat(space, depth, blame)
            if not depth:
                return REFUTED, depth, tally[STEPS]
        if levels[depth - 1, _ENTRY] // 4 <= space.first_rows:  # other games will matter now
            for game in range(len(space.weights)):
                space.weights[game] = space.games[game, AWAKE]
        if tally[STEPS] >= budget:
            break
    return UNFINISHED, depth, tally[STEPS]


@part
def _retreat(space: Space, depth: int, blame: int) -> int:
    """Move on to the next value of the deepest choice that is blamed. 0 if there is none."""
    log, tally = space.log, space.tally
    start = tally[LOGGED] - 1  # of the proof that has just ended
    while depth:
        level, bit = space.levels[depth - 1], 1 << min(depth - 1, _LAST_BIT)
        if blame & bit:
            level[_BLAME] |= blame
            if level[_VALUE] < level[_LAST]:
                level[_VALUE] += 1
                _choose(space, level[_ENTRY], level[_VALUE], depth - 1)
                break
            blame = level[_BLAME]
            _record(space, _UNKNOWN, END, _UNKNOWN)
        elif len(log):  # this case takes the place of its split
            log[start, 0] = log[level[_PLACE], 0]
            tally[LOGGED] -= start - level[_PLACE]
            for place in range(level[_PLACE], tally[LOGGED]):
                for column in range(3):
                    log[place, column] = log[place + start - level[_PLACE], column]
        start = level[_PLACE]
        _choose(space, level[_ENTRY], _UNKNOWN, _UNKNOWN)
        depth -= 1
        if depth <= _LAST_BIT:
            blame &= ~bit
    return depth


@inline
def _record(space: Space, value: int, kind: int, detail: int) -> None:
    if len(space.log):
        record = space.log[space.tally[LOGGED]]
        record[0], record[1], record[2] = value, kind, detail
        space.tally[LOGGED] += 1


@part
def _choose(space: Space, entry: int, value: int, depth: int) -> None:
    """Set an entry, or unset it with a depth of -1, and narrow the rest of its row."""
    space.chosen_at[entry], space.value[entry] = depth, value
    z = entry // 4
    spare, narrowing = z, 0
    for each in range(4 * z, 4 * z + 4):
        spare -= space.low[each]
        if space.chosen_at[each] >= 0:
            space.reason[each] = 1 << min(space.chosen_at[each], _LAST_BIT)
            space.most[each] = space.value[each]
            if space.value[each] > space.low[each]:
                spare -= space.value[each] - space.low[each]
                narrowing |= space.reason[each]
    for each in range(4 * z, 4 * z + 4):
        if space.chosen_at[each] < 0:
            low, high = space.low[each], space.high[each]
            space.most[each] = min(high, low + spare)
            space.value[each] = low if space.most[each] == low else _UNKNOWN
            space.reason[each] = narrowing if low < high else 0


@part
def _examine(space: Space, depth: int) -> tuple[int, int, int]:
    """Look at a node: (a loss, its detail, its blame), or (SPLIT, an entry, its blame), or WON."""
    waiting, order, weights, value = space.waiting[depth], space.order, space.weights, space.value
    for game in range(len(waiting)):
        waiting[game] = space.waiting[depth - 1, game] if depth else _UNKNOWN
    space.tally[STEPS] += len(waiting) + len(value) // 4
    if depth:
        z = space.levels[depth - 1, _ENTRY] // 4
        barred, blame = _breaks(space, z)
        if barred:
            return BARRED, z, blame
    _survey(space)
    for way in (DOWN, RIGHT):
        if space.ways[way, 0] <= space.slow_up_to[way]:
            return BOUND, way, space.ways[way, 1]
    for way in (DOWN, RIGHT):
        entry = 4 * space.ways[way, 0] + way
        if space.slow_up_to[way] > 0 and value[entry] < 0:
            return SPLIT, entry, space.reason[entry]
    for z in range(space.first_rows, 0, -1):
        for entry in (4 * z + DOWN, 4 * z + RIGHT):
            if value[entry] < 0:
                return SPLIT, entry, space.reason[entry]
    for waking in (False, True):
        for place in range(len(order)):
            game = order[place]
            due = waiting[game] < 0 or (waiting[game] != _OVER and value[waiting[game]] >= 0)
            if not due or (weights[game] == 0) != waking:
                continue
            end, entry, blame = _play(space, game)
            if end != WON and end != SPLIT:
                weights[game] += 1
                for later in range(place, place // 2, -1):
                    order[later] = order[later - 1]
                order[place // 2] = game
                return end, game, blame
            waiting[game] = entry
            if waking and end == SPLIT:
                weights[game] = 1
                break
        wanted = _most_wanted(space, depth)
        if wanted > 0:
            return SPLIT, wanted, space.reason[wanted]
    return WON, 0, 0


@part
def _most_wanted(space: Space, depth: int) -> int:
    """The entry to branch on, or 0 if no game waits."""
    waiting, scores = space.waiting[depth], space.scores
    for game in range(len(waiting)):
        if waiting[game] > 0:
            scores[waiting[game]] += math.sqrt(space.weights[game]) / space.games[game, 3]
    best, highest = 0, 0.0
    for entry in waiting:
        if entry > 0 and scores[entry]:
            values = space.most[entry] - space.low[entry] + 1
            score, scores[entry] = scores[entry] / (values * values), 0
            if score > highest:
                best, highest = entry, score
    return best


@part
def _breaks(space: Space, z: int) -> tuple[bool, int]:
    """Whether the known entries of row z break a requirement, and the blame."""
    row, known, blame = space.value[4 * z : 4 * z + 4], 0, 0
    for way in range(4):
        if row[way] >= 0:
            known |= 1 << way
    place_row(space.constraints, z, row[0], row[1], row[2], row[3])
    broken, _ = judge(space.constraints, known)
    for way in range(4):
        if broken != MET and space.constraints.lines[broken, WAYS] >> way & 1:
            blame |= space.reason[4 * z + way]
    return broken != MET, blame


@part
def _survey(space: Space) -> None:
    """For right and down, note the largest pile that may go wholly that way. For up and left, note
    _FORWARD or _BACKWARD, or else an unknown entry that stands in the way of saying which."""
    for way in (RIGHT, DOWN):
        z, blame = len(space.value) // 4 - 1, 0
        while z and not (space.whole[4 * z + way] and space.most[4 * z + way] == z):
            blame |= space.reason[4 * z + way] if space.whole[4 * z + way] else 0
            z -= 1
        space.ways[way, 0], space.ways[way, 1] = z, blame
    for way in (UP, LEFT):
        found, blame = _FORWARD, 0
        for entry in range(4 + way, len(space.value), 4):
            blame |= space.reason[entry]
            if space.value[entry] > 0:
                found = _BACKWARD
                break
            if space.value[entry] < 0 and found == _FORWARD:
                found = entry
        space.ways[way, 0], space.ways[way, 1] = found, blame


@part
def _play(space: Space, game: int) -> tuple[int, int, int]:
    """(A loss, 0, its blame), or (SPLIT, the entry that the game waits on, 0), or WON."""
    way, length = space.games[game, 0], space.games[game, 1]
    width, s = space.games[game, 2], space.games[game, 3]
    back, other_back = (UP, LEFT) if way == DOWN else (LEFT, UP)
    behind, blame = space.ways[back, 0], space.ways[back, 1]
    beside = _FORWARD
    if width > 1:
        beside = space.ways[other_back, 0]
        blame |= space.ways[other_back, 1]
    if behind == _BACKWARD or beside == _BACKWARD:
        n, m = (length, width) if way == DOWN else (width, length)
        return _play_moves(space, n, m, s)
    if max(behind, beside) > 0:
        return SPLIT, max(behind, beside), 0
    end, entry, read = _play_cells(space, way, length, width, s)
    return end, entry, blame | read


@part
def _play_cells(space: Space, way: int, n: int, m: int, s: int) -> tuple[int, int, int]:
    """Play a game in which nothing moves back, cell by cell, as `plain.is_slow` does.

    Stream j enters column j from above, and stream m enters the next cell from the side. Each
    holds its length, and then its stones by delay. A cell writes its outflows over its inflows.
    """
    value, reason, streams = space.value, space.reason, space.streams
    slack, c = space.horizon - (n + m - 2), space.ways[way, 0]
    across = RIGHT if way == DOWN else DOWN
    if slack < 0:
        return SLOW, 0, 0
    for j in range(m + 1):
        streams[j, 0] = 0
    streams[0, 0], streams[0, 1] = 1, s
    side, blame = streams[m], 0
    for i in range(n):
        for j in range(m if i < n - 1 else m - 1):  # all but the goal
            top = streams[j]
            onward, aside = i < n - 1, j < m - 1
            from_top, from_side = top[0], side[0]
            arrivals = max(from_top, from_side)
            for slot in range(1, from_side + 1):
                top[slot] = side[slot] + (top[slot] if slot <= from_top else 0)
            top[0], side[0] = arrivals, 0
            space.tally[STEPS] += arrivals + 2
            if not aside and _is_late(top, n - 1 - i, c, slack):
                return SLOW, 0, blame | space.ways[way, 1]
            top[0] = pile = slot = 0
            while slot < arrivals or pile:
                slot += 1
                if slot <= arrivals:
                    pile += top[slot]
                ahead = value[4 * pile + way] if onward else 0
                over = value[4 * pile + across] if aside else 0
                if ahead < 0 or over < 0:
                    return SPLIT, 4 * pile + (way if ahead < 0 else across), 0
                blame |= reason[4 * pile + way] if onward else 0
                blame |= reason[4 * pile + across] if aside else 0
                top[slot], side[slot] = ahead, over
                top[0], side[0] = slot if ahead else top[0], slot if over else side[0]
                pile -= ahead + over
                if pile and (slot > slack or (slot >= arrivals and not ahead + over)):
                    return SLOW, 0, blame
            if not aside and _is_late(top, n - 2 - i, c, slack):
                return SLOW, 0, blame | space.ways[way, 1]
    return WON, _OVER, 0


@inline
def _is_late(stream: Integers, cells: int, c: int, slack: int) -> bool:
    """Whether the envelope, over so many cells, delays a stone of `stream` by more than `slack`.

    Each cell holds one stone back from every delay that has more than c. So in all, what passes
    from one delay to the next is its excess over c, but at most one stone for each cell.
    """
    passed = 0
    for slot in range(1, stream[0] + 1):
        passed = min(cells, max(passed + stream[slot] - c, 0))
    return passed > c * (slack + 1 - stream[0])


@part
def _play_moves(space: Space, n: int, m: int, s: int) -> tuple[int, int, int]:
    """Play any game move by move, as `plain.play` does in haste."""
    cells, places, sizes, reached = space.cells, space.piles[0], space.piles[1], space.piles[2]
    places[0], sizes[0] = 0, s
    count, distance, blame = 1, n + m - 2, 0
    for made in range(space.horizon + 1):
        if made + distance > space.horizon:
            break
        space.tally[STEPS] += 4 * count
        arrivals = moved = unknown = 0
        for pile in range(count):
            cell, z = places[pile], sizes[pile]
            i, j, rest = cell // m, cell % m, z
            for way in range(5):
                if not (i > 0, j < m - 1, i < n - 1, j > 0, True)[way]:
                    continue
                stones = rest
                if way < 4:
                    stones = space.value[4 * z + way]
                    blame |= space.reason[4 * z + way]
                if stones < 0:
                    unknown = unknown or 4 * z + way
                elif stones:
                    there = cell + (-m, 1, m, -1, 0)[way]
                    reached[arrivals] = there
                    arrivals += cells[there] == 0
                    cells[there] += stones
                    rest -= stones
                    moved |= way < 4
        home, count, distance = not distance, arrivals, 0
        for pile in range(count):
            cell = reached[pile]
            places[pile], sizes[pile], cells[cell] = cell, cells[cell], 0
            distance = max(distance, n + m - 2 - cell // m - cell % m)
        if unknown:
            return SPLIT, unknown, 0
        if home:
            return (LEAVES if moved else WON), _OVER, blame
        if not moved:
            return STUCK, 0, blame
    return LATE, 0, blame
