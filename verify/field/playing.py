"""Playing many games of one table: in order of S, in short batches, on all cores."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...models.field import Instance, Table
from ...models.field.instance import MAX_STONES, within
from ...models.field.table import Rows
from ..compiler import NO, YES, kernel
from ..workers import interruptibly, parallel_map
from .kernels.simulator import LATE, LEAVES, STUCK, WON, Board, play
from .kernels.sweep import Workspace, is_irregular, judge, new_workspace, work_done
from .verdict import Failure, Reason

BATCH_STEPS = 50_000_000  # steps in one call of a kernel

_REASONS = {STUCK: Reason.STUCK, LATE: Reason.HORIZON, LEAVES: Reason.LEAVES}
_QUICK_AREA = 10_000  # up to here one S is soon played, even game by game


class Played(NamedTuple):
    """The games won for S = `first` onwards, and the loss that ended the batch, if one did."""

    first: int
    worst: NDArray[np.int64]
    total: NDArray[np.int64]
    failure: Failure | None
    steps: int

    @property
    def last(self) -> int:
        return self.first + len(self.worst) - 1


def batches(
    rows: Rows, instance: Instance, first: int, last: int, jobs: int | None
) -> Iterator[Played]:
    """Play S = `first` to `last` in order, up to the first loss.

    The first batch runs here. It finishes most jobs, and shows how to cut up the others.
    """
    batch = _play_batch(rows, instance, first, last)
    yield batch
    if batch.failure or batch.last == last:
        return
    size = len(batch.worst)

    def piece(start: int) -> list[Played]:
        done = [_play_batch(rows, instance, start, min(start + size - 1, last))]
        while not done[-1].failure and done[-1].last < min(start + size - 1, last):
            done.append(_play_batch(rows, instance, done[-1].last + 1, min(start + size - 1, last)))
        return done

    for done in parallel_map(piece, range(batch.last + 1, last + 1, size), jobs, threads=True):
        yield from done
        if done[-1].failure:
            return


def _play_batch(rows: Rows, instance: Instance, first: int, last: int) -> Played:
    space = new_workspace(instance, last)
    worst, total = np.zeros((2, last - first + 1), np.int64)
    arguments = (rows, space, first, worst, total)
    quick = instance.max_n * instance.max_m <= _QUICK_AREA
    won, lost, steps = _play_sizes(*arguments) if quick else interruptibly(_play_sizes, *arguments)
    failure = None
    if lost >= 0:
        n, m, s = lost // instance.max_m + 1, lost % instance.max_m + 1, first + won
        end, moves = play_game(rows, space.board, n, m, s, instance.horizon, False)
        failure = Failure(n, m, s, _REASONS[end], moves)
    return Played(first, worst[:won].copy(), total[:won].copy(), failure, steps)


def game_lengths(table: Table, instance: Instance, s: int) -> NDArray[np.int32]:
    """The length of game (n, m, s) at [n - 1, m - 1] for every field, or -1 where it is lost."""
    rows = table.array(within("S", s, 1, MAX_STONES))
    space = new_workspace(instance, s)
    interruptibly(_play_fields, rows, space, s)
    return space.lengths


@kernel
def _play_sizes(
    rows: Rows, space: Workspace, first: int, worst: NDArray[np.int64], total: NDArray[np.int64]
) -> tuple[int, int, int]:
    """(how many S were won, the index of the lost field or -1, steps), after at most a batch."""
    irregular = NO
    for z in range(1, first):
        irregular |= is_irregular(rows, z)
    for k in range(len(worst)):
        irregular |= is_irregular(rows, first + k)
        end, worst[k], total[k] = judge(rows, space, first + k, irregular, NO)
        if end != WON:
            return k, total[k], work_done(space)
        if work_done(space) > BATCH_STEPS:
            break
    return k + 1, -1, work_done(space)


@kernel
def _play_fields(rows: Rows, space: Workspace, s: int) -> None:
    judge(rows, space, s, YES, YES)


@kernel
def play_game(
    rows: Rows, board: Board, n: int, m: int, s: int, horizon: int, hasty: bool
) -> tuple[int, int]:
    """`simulator.play`, for Python."""
    return play(rows, board, n, m, s, horizon, hasty)
