"""Rejecting whole batches of candidate rows for a table that is still being chosen.

Where they fit, many candidates are swept side by side in vector lanes. Otherwise each plays the
games that were lost last, and then is swept by itself.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from stonefield.models.field import Instance, Table
from stonefield.models.field.table import Rows
from stonefield.verify.field.kernels.codes import DOWN, LEFT, NEEDS_ROW, RIGHT, UP, WON, Integers
from stonefield.verify.field.kernels.grid import Grid, new_grid
from stonefield.verify.field.kernels.lane_cells import OWN_SIZE, Lanes
from stonefield.verify.field.kernels.lanes import new_lanes, play_rivals, sweep_rivals
from stonefield.verify.field.kernels.lookup import BYTE, forget_rows, lane_for, lay_out
from stonefield.verify.field.kernels.simulator import OPEN, READS, play
from stonefield.verify.field.kernels.streams import forget_cells
from stonefield.verify.field.kernels.sweep import (
    FOREVER,
    Workspace,
    is_irregular,
    judge,
    new_workspace,
    work_done,
)
from stonefield.verify.field.kernels.vectors import (
    LANES,
    Lines,
    first_lanes,
    like,
    new_lines,
    store,
)
from stonefield.verify.runtime.compiler import NO, YES, ZERO, inline, kernel, opaque, part

# A candidate is (z, up, right, down, left, heavy, next z, stage). In a tail, entry number `heavy`
# grows with z. Screened fills in the last two: the row that games need next, or 0 if all are
# won, and how many sizes of the schedule are won.
Z, ROW, HEAVY, NEXT, STAGE, WIDTH = 0, slice(1, 5), 5, 6, 7, 8

_ENTRY = ROW.start  # of a candidate's first
_ONE = opaque(1)
_CALL, _BLAMED = range(2)
_WON = 3  # a line of `Rivals.own`
_UNTRIED = 1  # in `Rivals.fine`, which otherwise holds lanes of masks


class ScreenTuning(NamedTuple):
    """How the screener rejects candidates soonest."""

    killers: int = 12  # lost games that each candidate plays first
    worth_lanes: int = 11  # a longer batch is swept in lanes, if all its survivors are wanted
    worth_wide_lanes: int = 23  # the same, past a byte
    long_batch: int = 64  # and this if only one is, since the first candidates often win
    lanes_area: int = 5_000  # on larger fields streams are faster: they look most cells up


TUNING = ScreenTuning()


class Notes(NamedTuple):
    """What the screener knows besides the rows."""

    schedule: Integers  # the values of S to win, in order
    depths: NDArray[np.int32]  # for each row, the choice that set it, or -1
    killers: Integers  # (n, m, s) of the latest lost games; s = 0 stands for the current S
    dead: Integers  # [0, right] and [1, down]: the last call in which that entry lost by itself
    blamed_in: Integers  # for each depth, the last call that blamed it
    blame: Integers
    tally: Integers


class Rivals(NamedTuple):
    """The memory for candidates in lanes."""

    lanes: Lanes
    own: Lines  # their size, right and down, and the mask of those that won
    places: Integers  # each lane's place among the candidates
    fine: NDArray[np.int8]  # [value, way]: whether that entry wins on its line of cells


class Screened(NamedTuple):
    """`survivors` are among the first `seen` candidates. The choices at the depths in `blame`
    suffice to reject the others, and None is all of them. If `hopeless`, they reject every row that
    could be offered."""

    survivors: list[tuple[int, ...]]
    seen: int
    blame: list[int] | None
    hopeless: bool
    steps: int


class Screener:
    """Holds a partial table, and plays candidates for one of its open rows."""

    def __init__(self, instance: Instance, schedule: Integers, kept: Table | None = None) -> None:
        top = max(int(schedule.max(initial=0)), kept.plain if kept else 0)
        self.instance = instance
        self.rows: Rows = np.zeros((top + 1, 4), np.int32)
        self.rows[1:, 0] = OPEN
        if kept:
            self.rows[: kept.plain + 1] = kept.array(kept.plain)
        self.space = new_workspace(instance, top)
        self.notes = Notes(
            schedule,
            np.full(top + 1, -1, np.int32),
            np.zeros((TUNING.killers, 3), np.int64),
            np.zeros((2, top + 1), np.int64),
            np.zeros(top + 1, np.int64),
            np.zeros(top + 1, np.int64),
            np.zeros(2, np.int64),
        )
        self._memory: dict[int, Rivals] = {}  # for each width of lanes, by the most that they hold
        self._grids: dict[int, Grid] = {}

    def choose(self, choice: Sequence[int], depth: int) -> None:
        """Set a row as a candidate says, and call that the choice at `depth`."""
        self.rows[choice[Z]], self.notes.depths[choice[Z]] = choice[ROW], depth

    def restart(self, rows: Rows) -> None:
        """Take `rows`, from row 0 on, as given, and open all the later ones."""
        self.rows[: len(rows)], self.rows[len(rows) :, 0] = rows, OPEN
        self.notes.depths[: len(rows)] = -1

    def reopen(self, z: int) -> None:
        self.rows[z, 0] = OPEN

    def screen(
        self, candidates: Integers, stage: int, depth: int, wanted: int, budget: int
    ) -> Screened:
        """Try candidates for one open row, in order, until `wanted` survive or `budget` is spent.

        The first `stage` sizes of the schedule are won already. A survivor has not lost up to the
        point where it needs another open row. `candidates` is overwritten.
        """
        blame, seen, hopeless = None, 0, False
        z = int(candidates[0, Z]) if len(candidates) else 0
        worth = TUNING.worth_lanes if z <= BYTE else TUNING.worth_wide_lanes
        many = len(candidates) > (worth if wanted > 1 else TUNING.long_batch)
        if many and (following := self._after(z, stage)):
            rivals, given = self._rivals(z), (candidates, *following, wanted, budget)
            if rivals.lanes.roomy:
                survived, seen, steps = _screen_in_lanes(self.rows, rivals, None, *given)
            if not seen and self._goes_back(z):
                survived, seen, steps = _screen_in_lanes(self.rows, rivals, self._grid(z), *given)
        if not seen:
            survived, seen, hopeless, steps = _screen(
                self.rows, self.space, self.notes, candidates, stage, depth, wanted, budget
            )
            blame = self.notes.blame[: self.notes.tally[_BLAMED]].tolist()
        survivors = list(map(tuple, candidates[:survived].tolist()))
        return Screened(survivors, seen, blame, hopeless, steps)

    def _after(self, z: int, stage: int) -> tuple[int, int] | None:
        """A survivor's next z and stage, if S = z is all that it has to win and lanes can tell."""
        sizes = self.notes.schedule[stage : stage + 2].tolist()
        own = sizes[0] if sizes else 0
        following = sizes[1] if len(sizes) > 1 else 0
        alone = own == z and (not following or self.rows[following, 0] == OPEN)
        small = self.space.lengths.size <= TUNING.lanes_area
        return (following, stage + 1) if alone and small else None

    def _goes_back(self, z: int) -> bool:
        """Whether the rows before `z` are all chosen, and some send stones up or left."""
        back = self.rows[:z, ::LEFT]
        return bool(back.min() != OPEN and back.any())

    def _rivals(self, z: int) -> Rivals:
        if (most := lane_for(z)[1]) not in self._memory:
            lanes = new_lanes(self.instance, self.rows, z)
            own = new_lines(_WON + 1, lanes.streams.dtype)
            fine = np.zeros((len(self.rows), 4), np.int8)
            self._memory[most] = Rivals(lanes, own, np.empty(LANES, np.int64), fine)
        return self._memory[most]

    def _grid(self, z: int) -> Grid:
        if (most := lane_for(z)[1]) not in self._grids:
            self._grids[most] = new_grid(self._rivals(z).lanes)
        return self._grids[most]

    def last_loss(self) -> tuple[int, int, list[int]]:
        """The field on which the last candidate screened lost, and the rows that the game read."""
        board = self.space.board
        n, m, _ = self.notes.killers[0].tolist()
        return n, m, board.reads[: board.tally[READS]].tolist()


@kernel
def _screen_in_lanes(
    rows: Rows,
    rivals: Rivals,
    grid: Grid | None,
    candidates: Integers,
    following: int,
    stage: int,
    wanted: int,
    budget: int,
) -> tuple[int, int, int]:
    """`_screen`, up to the first candidate that goes up or left: (survived, seen, steps). Without
    a `grid` it sees none if an earlier row is open or goes that way. With one, none may be open."""
    lanes, own, places, fine = rivals
    z, end, by_lines = candidates[0, Z], len(candidates), len(candidates) > TUNING.long_batch
    survived = seen = steps = 0
    rows[z, UP] = rows[z, LEFT] = 0
    forget_rows(lanes.table)
    if lay_out(lanes.table, rows, z) and grid is None:
        end = 0
    store(own, OWN_SIZE, like(own, z))
    if by_lines and end:
        steps = _try_lines(rivals, grid, candidates)
    while seen < end and survived < wanted and (steps <= budget or not seen):
        count = ZERO
        while seen < end and count < LANES:
            right, down = candidates[seen, _ENTRY + RIGHT], candidates[seen, _ENTRY + DOWN]
            if candidates[seen, _ENTRY + UP] | candidates[seen, _ENTRY + LEFT]:
                end = seen
                break
            own[RIGHT, count], own[DOWN, count], places[count] = right, down, seen
            count += not by_lines or fine[right, RIGHT] & fine[down, DOWN] != 0
            seen += 1
        steps += _judge_rivals(lanes, grid, own, count, lanes.n, lanes.m)
        for k in range(count):
            if own[_WON, k]:
                for column in range(NEXT):
                    candidates[survived, column] = candidates[places[k], column]
                candidates[survived, NEXT], candidates[survived, STAGE] = following, stage
                survived += 1
    rows[z, UP] = OPEN
    return survived, seen, steps + seen


@inline
def _try_lines(rivals: Rivals, grid: Grid | None, candidates: Integers) -> int:
    """Note which of the candidates' values of `right` are fine on one row of cells, and which of
    `down` on one column. Gives the steps."""
    lanes, own, _, fine = rivals
    steps = 0
    for way in range(RIGHT, DOWN + 1):
        n, m = (_ONE, lanes.m) if way == RIGHT else (lanes.n, _ONE)
        store(own, RIGHT + DOWN - way, like(own, 0))
        for k in range(len(candidates)):
            fine[candidates[k, _ENTRY + way], way] = _UNTRIED
        count = ZERO
        for k in range(len(candidates)):
            value = candidates[k, _ENTRY + way]
            if fine[value, way] == _UNTRIED:
                own[way, count], fine[value, way] = value, 0
                count += 1
            if count == LANES or (count and k == len(candidates) - 1):
                steps += _judge_rivals(lanes, grid, own, count, n, m)
                for lane in range(count):
                    fine[own[way, lane], way] = own[_WON, lane]
                count = ZERO
    return steps


@inline
def _judge_rivals(lanes: Lanes, grid: Grid | None, own: Lines, count: int, n: int, m: int) -> int:
    """Mark those of the first `count` lanes that win on the fields up to n x m. Gives the steps."""
    if grid is None:
        won, steps = sweep_rivals(lanes, own, first_lanes(own, count), n, m)
    else:
        won, steps = play_rivals(lanes, grid, own, first_lanes(own, count), n, m)
    store(own, _WON, won)
    return steps


@kernel
def _screen(
    rows: Rows,
    space: Workspace,
    notes: Notes,
    candidates: Integers,
    stage: int,
    depth: int,
    wanted: int,
    budget: int,
) -> tuple[int, int, bool, int]:
    """Move the survivors to the front: (survived, seen, hopeless, steps).

    On one row of cells only `right` and `left` matter, and on one column only `down` and `up`.
    So a loss there rejects, unplayed, every later candidate with the same entry.
    """
    notes.tally[_CALL] += 1
    notes.tally[_BLAMED] = 0
    call, dead, before = notes.tally[_CALL], notes.dead, work_done(space)
    survived = seen = 0
    hopeless = False
    while seen < len(candidates) and survived < wanted and not hopeless:
        if seen and work_done(space) - before > budget:
            break
        candidate = candidates[seen]
        seen += 1
        z, up, right = candidate[Z], candidate[1], candidate[2]
        down, left = candidate[3], candidate[4]
        simple = up + left == 0
        if simple and (dead[0, right] == call or dead[1, down] == call):
            continue
        rows[z, 0], rows[z, 1], rows[z, 2], rows[z, 3] = up, right, down, left
        notes.depths[z] = depth
        needed, reached = _try(rows, space, notes, stage)
        if needed >= 0:
            candidate[NEXT], candidate[STAGE] = needed, reached
            for k in range(WIDTH):
                candidates[survived, k] = candidate[k]
            survived += 1
        else:
            hopeless = not _blame_last_game(space, notes, depth)
            if simple and notes.killers[0, 0] == 1:
                dead[0, right] = call
            if simple and notes.killers[0, 1] == 1:
                dead[1, down] = call
        rows[z, 0] = OPEN
    return (0 if hopeless else survived), seen, hopeless, work_done(space) - before + seen


@part
def _try(rows: Rows, space: Workspace, notes: Notes, stage: int) -> tuple[int, int]:
    """Play on from `stage`: (the row needed next or 0, the stage reached).

    A loss gives -1. It is then the last game played, and stands first among the killers.
    """
    killers, schedule = notes.killers, notes.schedule
    for k in range(len(killers)):
        n, m, s = killers[k, 0], killers[k, 1], killers[k, 2]
        if n == 0 or stage == len(schedule):
            break
        end, _ = play(rows, space.board, n, m, s or schedule[stage], space.horizon, YES)
        if end != WON and end != NEEDS_ROW:
            promote(killers, k, ZERO, (n, m, s))
            return -1, stage
    forget_cells(space.store)
    irregular, scanned = NO, 0
    for reached in range(stage, len(schedule)):
        s = schedule[reached]
        if rows[s, 0] == OPEN:
            return s, reached
        while scanned < s and not irregular:
            scanned += 1
            irregular = is_irregular(rows, scanned)
        end, value, _, field = judge(rows, space, s, irregular, ZERO, FOREVER, NO)
        if end == NEEDS_ROW:
            return value, reached
        if end != WON:
            n, m = field // space.lengths.shape[1] + 1, field % space.lengths.shape[1] + 1
            promote(killers, len(killers) - 1, ZERO, (n, m, s if reached > stage else 0))
            return -1, reached
    return 0, len(schedule)


@inline
def promote(killers: Integers, replaced: int, place: int, killer: tuple[int, ...]) -> None:
    """Put `killer` at `place`, pushing down those from there to the one `replaced`."""
    for column in range(len(killer)):
        for k in range(replaced, place, -1):
            killers[k, column] = killers[k - 1, column]
        killers[place, column] = killer[column]


@part
def _blame_last_game(space: Workspace, notes: Notes, depth: int) -> bool:
    """Blame the earlier choices that the last game read. Did it read the one at `depth`?"""
    involved = False
    for k in range(space.board.tally[READS]):
        chosen_at = notes.depths[space.board.reads[k]]
        if chosen_at == depth:
            involved = True
        elif chosen_at >= 0 and notes.blamed_in[chosen_at] != notes.tally[_CALL]:
            notes.blamed_in[chosen_at] = notes.tally[_CALL]
            notes.blame[notes.tally[_BLAMED]] = chosen_at
            notes.tally[_BLAMED] += 1
    return involved
