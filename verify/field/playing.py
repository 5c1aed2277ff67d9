"""Playing many games of one table: in order of S, in short batches, on all cores.

Values of S are swept side by side in vector lanes, unless they are large and few.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from stonefield.models.field import Instance, Table
from stonefield.models.field.arguments import expect_instance, expect_table
from stonefield.models.field.instance import MAX_STONES
from stonefield.models.field.table import Rows
from stonefield.models.limits import within
from stonefield.verify.field.kernels.codes import LATE, LEAVES, PAUSED, STUCK, WON
from stonefield.verify.field.kernels.grid import new_grid
from stonefield.verify.field.kernels.lanes import judge_sizes, new_lanes
from stonefield.verify.field.kernels.lookup import BYTE, lane_for
from stonefield.verify.field.kernels.simulator import Board, new_board, play
from stonefield.verify.field.kernels.sweep import (
    FOREVER,
    Workspace,
    is_irregular,
    judge,
    new_workspace,
    work_done,
)
from stonefield.verify.field.kernels.vectors import LANES
from stonefield.verify.field.verdict import Failure, Reason
from stonefield.verify.runtime.compiler import NO, YES, ZERO, kernel
from stonefield.verify.runtime.workers import interruptibly, parallel_map

BATCH_STEPS = 50_000_000  # steps in one call of a kernel
FEW_SIZES = 4  # an instance with no more values of S past a byte is quicker without lanes

_REASONS = {STUCK: Reason.STUCK, LATE: Reason.HORIZON, LEAVES: Reason.LEAVES}
_QUICK_AREA = 10_000  # up to here a batch is soon over


@dataclass(frozen=True)
class Begun:
    """Some values of S in a row that have won on the first `fields` fields, by N and then M, with
    each one's longest game and sum of lengths so far."""

    fields: int
    worst: tuple[int, ...]
    total: tuple[int, ...]


class Played(NamedTuple):
    """The games won for S = `first` onwards, and the loss that ended the batch, if one did.

    A batch that ran out of steps inside the values of S after those has `begun` them.
    """

    first: int
    worst: NDArray[np.int64]
    total: NDArray[np.int64]
    failure: Failure | None
    steps: int
    begun: Begun | None = None

    @property
    def last(self) -> int:
        return self.first + len(self.worst) - 1


def batches(
    rows: Rows,
    instance: Instance,
    first: int,
    last: int,
    jobs: int | None,
    begun: Begun | None = None,
) -> Iterator[Played]:
    """Play S = `first` to `last` in order, up to the first loss, going on from what was `begun`.

    The first batches run here. They finish most jobs, and show how to cut up the others.
    """
    steps = 0
    for batch in _in_turn(rows, instance, first, last, begun):
        yield batch
        steps += batch.steps
        if jobs != 1 and steps > BATCH_STEPS and len(batch.worst) and not batch.failure:
            break
    else:
        return
    group = LANES if _suits_lanes(instance, batch.last + 1) else 1
    size = math.ceil(len(batch.worst) / group) * group

    def piece(start: int) -> list[Played]:
        return list(_in_turn(rows, instance, start, min(start + size - 1, last), None))

    for done in parallel_map(piece, range(batch.last + 1, last + 1, size), jobs, threads=True):
        yield from done
        if done[-1].failure:
            return


def _in_turn(
    rows: Rows, instance: Instance, first: int, last: int, begun: Begun | None
) -> Iterator[Played]:
    while first <= last:
        batch = _play_batch(rows, instance, first, last, begun)
        yield batch
        if batch.failure:
            return
        first, begun = batch.last + 1, batch.begun


def _play_batch(
    rows: Rows, instance: Instance, first: int, last: int, begun: Begun | None
) -> Played:
    way = _play_in_lanes if _suits_lanes(instance, first) else _play_one_by_one
    if begun:
        last = min(last, first + len(begun.worst) - 1)
    if instance.max_n * instance.max_m <= _QUICK_AREA:
        return way(rows, instance, first, last, begun)
    return interruptibly(way, rows, instance, first, last, begun)


def _suits_lanes(instance: Instance, s: int) -> bool:
    return s <= BYTE or instance.last_s - max(instance.min_s - 1, BYTE) > FEW_SIZES


def _play_in_lanes(
    rows: Rows, instance: Instance, first: int, last: int, begun: Begun | None
) -> Played:
    """The odd group of sizes comes first, where piles are small and a sweep is cheapest."""
    sizes = min(last, lane_for(first)[1]) - first + 1
    lanes = new_lanes(instance, rows, first)
    grid = new_grid(lanes) if begun or rows[: first + sizes, ::3].any() else None
    lengths = np.empty((2, sizes), np.int64)
    count = steps = 0
    failure = None
    while count < sizes and steps <= BATCH_STEPS and not failure:
        group, start = (sizes - count - 1) % LANES + 1, begun.fields if begun else 0
        won, doubted, fields, cost = judge_sizes(
            rows, lanes, grid, first + count, group, start, BATCH_STEPS
        )
        steps += cost
        lengths[:, count : count + won] = lanes.lengths[:, :won]
        if begun:
            _carry_over(begun, lengths[:, :won])
        if won and fields < instance.max_n * instance.max_m:
            # A loss after the first `won` sizes waits: it is met again once they are done.
            begun = Begun(fields, *map(tuple, lengths[:, count : count + won].tolist()))
            return Played(first, lengths[0, :count], lengths[1, :count], None, steps, begun)
        count += won
        if won < group and not (failure := _loss(rows, instance, first + count, doubted)):
            if count:
                break
            # The streams are too long. The next batch tries lanes again, so this one is long too.
            return _play_one_by_one(rows, instance, first, last, None, 8 * steps)
    return Played(first, lengths[0, :count], lengths[1, :count], failure, steps)


def _play_one_by_one(
    rows: Rows, instance: Instance, first: int, last: int, begun: Begun | None, more_steps: int = 0
) -> Played:
    space, lengths = new_workspace(instance, last), np.zeros((2, last - first + 1), np.int64)
    start = begun.fields if begun else 0
    won, end, field, steps = _play_sizes(
        rows, space, first, start, BATCH_STEPS + more_steps, lengths
    )
    if begun:
        _carry_over(begun, lengths[:, :1])
    begun = Begun(field, *map(tuple, lengths[:, won : won + 1].tolist())) if end == PAUSED else None
    failure = None if end in (WON, PAUSED) else _loss(rows, instance, first + won, field)
    worst, total = lengths[:, :won].copy()
    return Played(first, worst, total, failure, steps, begun)


def _carry_over(begun: Begun, lengths: NDArray[np.int64]) -> None:
    worst, total = np.array([begun.worst, begun.total], np.int64)[:, : lengths.shape[1]]
    lengths[:] = np.maximum(lengths[0], worst), lengths[1] + total


def _loss(rows: Rows, instance: Instance, s: int, field: int) -> Failure | None:
    """How the game on one field is lost, if it is."""
    n, m = field // instance.max_m + 1, field % instance.max_m + 1
    end, moves = play_game(rows, new_board(instance, s), n, m, s, instance.horizon, False)
    return None if end == WON else Failure(n, m, s, _REASONS[end], moves)


def game_lengths(table: Table, instance: Instance, s: int) -> NDArray[np.int32]:
    """The length of game (n, m, s) at [n - 1, m - 1] for every field, or -1 where it is lost."""
    expect_table(table)
    expect_instance(instance)
    rows = table.array(within("S", s, 1, MAX_STONES))
    space = new_workspace(instance, s)
    if (instance.max_n * instance.max_m) ** 2 * instance.horizon <= BATCH_STEPS:
        _play_fields(rows, space, s)  # sooner than a thread would start
    else:
        interruptibly(_play_fields, rows, space, s)
    return space.lengths


@kernel
def _play_sizes(
    rows: Rows, space: Workspace, first: int, field: int, budget: int, lengths: NDArray[np.int64]
) -> tuple[int, int, int, int]:
    """Judge S = `first` onwards, that one from `field` on, for about `budget` steps. `lengths` gets
    each one's longest game and sum. The answer is (how many won, how and where it ended, steps)."""
    irregular = NO
    for z in range(1, first):
        irregular |= is_irregular(rows, z)
    for k in range(lengths.shape[1]):
        irregular |= is_irregular(rows, first + k)
        end, lengths[0, k], lengths[1, k], field = judge(
            rows, space, first + k, irregular, ZERO if k else field, budget, NO
        )
        if end != WON or work_done(space) > budget:
            break
    won = k + 1 if end == WON else k
    return won, end, field, work_done(space)


@kernel
def _play_fields(rows: Rows, space: Workspace, s: int) -> None:
    judge(rows, space, s, YES, ZERO, FOREVER, YES)


@kernel
def play_game(
    rows: Rows, board: Board, n: int, m: int, s: int, horizon: int, hasty: bool
) -> tuple[int, int]:
    """`simulator.play`, for Python."""
    return play(rows, board, n, m, s, horizon, hasty)
