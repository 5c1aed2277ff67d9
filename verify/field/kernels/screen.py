"""Rejecting whole batches of candidate rows for a table that is still being chosen.

Where they fit, many candidates are swept side by side in vector lanes. Otherwise each plays the
games that were lost last, and then is swept by itself.
"""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from stonefield.models import InputError
from stonefield.models.field import Instance, Table
from stonefield.models.field.arguments import expect_instance, expect_table
from stonefield.models.field.table import Rows, row_fault
from stonefield.verify.field.kernels.codes import LEFT, NEEDS_ROW, UP, WON, Integers
from stonefield.verify.field.kernels.lane_cells import Lanes
from stonefield.verify.field.kernels.lanes import new_lanes, sweep_rivals
from stonefield.verify.field.kernels.lookup import MOST_STONES, fill_table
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
from stonefield.verify.field.kernels.vectors import LANES, Lines, store
from stonefield.verify.runtime.compiler import NO, YES, ZERO, inline, kernel, opaque, part

# A candidate is (z, up, right, down, left, heavy, next z, stage). In a tail, entry number `heavy`
# grows with z. Screened fills in the last two: the row that games need next, or 0 if all are
# won, and how many sizes of the schedule are won.
Z, ROW, HEAVY, NEXT, STAGE, WIDTH = 0, slice(1, 5), 5, 6, 7, 8

_ONE = opaque(1)
_CALL, _BLAMED = range(2)

# Lines of the lanes' scratch. After the rivals' right and down come the mask of those that won,
# and then the masks of the values of right, and of down, that win on their line of cells.
_WON, _FINE = 2, 3
_GROUPS = (MOST_STONES + 1) // LANES


class ScreenTuning(NamedTuple):
    """How the screener rejects candidates soonest."""

    killers: int = 12  # lost games that each candidate plays first
    worth_lanes: int = 11  # a longer batch is swept in lanes, if all its survivors are wanted
    long_batch: int = 2 * LANES  # and this if only one is, since the first candidates often win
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
        many = len(candidates) > (TUNING.worth_lanes if wanted > 1 else TUNING.long_batch)
        if many and (following := self._after(candidates[0, Z], stage)):
            survived, seen, steps = _screen_in_lanes(
                self.rows, *self._lanes, candidates, *following, wanted, budget
            )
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
        alone = own == z <= MOST_STONES and (not following or self.rows[following, 0] == OPEN)
        small = self.space.lengths.size <= TUNING.lanes_area
        return (following, stage + 1) if alone and small and self._lanes[0].roomy else None

    @cached_property
    def _lanes(self) -> tuple[Lanes, Lines, Integers]:
        scratch = np.zeros((3 + 2 * _GROUPS, LANES), np.int8)
        return new_lanes(self.instance), scratch, np.empty(LANES, np.int64)

    def last_loss(self) -> tuple[int, int, list[int]]:
        """The field on which the last candidate screened lost, and the rows that the game read."""
        board = self.space.board
        n, m, _ = self.notes.killers[0].tolist()
        return n, m, board.reads[: board.tally[READS]].tolist()


def winning_rows(
    table: Table, candidates: Iterable[Sequence[int]], instance: Instance
) -> list[bool]:
    """For each candidate: whether it wins the games with S = z when added to `table` as row z.

    z is the first row that `table` lacks. `instance` gives the fields and the horizon. Most
    candidates lose on a field that rejected an earlier one, so this beats `verify` on each.
    """
    expect_table(table)
    expect_instance(instance)
    if table.period:
        raise InputError("a rule has every row already: use `table.first(z - 1)`")
    z = table.plain + 1
    offered = [tuple(row) for row in candidates]
    for number, row in enumerate(offered, 1):
        if len(row) != 4:
            raise InputError("candidate {number} is not four numbers", number=number)
        if fault := row_fault(row, z):
            raise InputError("candidate {number} {fault}", number=number, fault=fault)
    batch = np.zeros((len(offered), WIDTH), np.int64)
    batch[:, Z], batch[:, ROW] = z, np.reshape(offered, (-1, 4))
    screener = Screener(instance, np.array([z]), table)
    winners = set()
    while len(batch):
        result = screener.screen(batch, 0, 0, len(batch), 10**7)
        winners |= {survivor[ROW] for survivor in result.survivors}
        batch = batch[len(batch) if result.hopeless else result.seen :]
    return [row in winners for row in offered]


@kernel
def _screen_in_lanes(
    rows: Rows,
    lanes: Lanes,
    scratch: Lines,
    places: Integers,
    candidates: Integers,
    following: int,
    stage: int,
    wanted: int,
    budget: int,
) -> tuple[int, int, int]:
    """`_screen`, up to the first candidate that goes up or left: (survived, seen, steps). It sees
    none if an earlier row is open or goes that way.

    A long batch first has every value of `right` tried on one row of cells, and of `down` on one
    column.
    """
    z, n, m = candidates[0, Z], lanes.n, lanes.m
    rows[z, UP] = rows[z, LEFT] = 0
    irregular = fill_table(lanes.table, rows, z)
    rows[z, 0] = OPEN
    if irregular:
        return 0, 0, 0
    by_lines = len(candidates) > TUNING.long_batch
    survived = seen = steps = 0
    for line in range(2 if by_lines else 0):  # the row of cells, and then the column
        for group in range(z // LANES + 1):
            count = min(z + 1 - group * LANES, LANES)
            for k in range(count):
                scratch[line, k], scratch[1 - line, k] = group * LANES + k, 0
            won, cost = sweep_rivals(
                lanes, scratch, count, z, n if line else _ONE, _ONE if line else m
            )
            store(scratch, _FINE + line * _GROUPS + group, won)
            steps += cost
    fine = scratch.reshape(scratch.size)[_FINE * LANES :]
    end = len(candidates)
    while seen < end and survived < wanted and (steps <= budget or not seen):
        count = ZERO
        while seen < end and count < LANES:
            right, down = candidates[seen, 2], candidates[seen, 3]
            if candidates[seen, 1] | candidates[seen, 4]:
                end = seen
                break
            scratch[0, count], scratch[1, count], places[count] = right, down, seen
            count += not by_lines or fine[right] & fine[_GROUPS * LANES + down] != 0
            seen += 1
        won, cost = sweep_rivals(lanes, scratch, count, z, n, m)
        store(scratch, _WON, won)
        steps += cost
        for k in range(count):
            if scratch[_WON, k]:
                for column in range(NEXT):
                    candidates[survived, column] = candidates[places[k], column]
                candidates[survived, NEXT], candidates[survived, STAGE] = following, stage
                survived += 1
    return survived, seen, steps + seen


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
