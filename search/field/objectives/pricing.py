"""The sum of the lengths of the games that a choice of a row completes."""

from collections.abc import Sequence

import numpy as np

from stonefield.models.field import Instance
from stonefield.models.field.table import Rows
from stonefield.search.field.rows.problem import Choice
from stonefield.verify.field.kernels.codes import Integers
from stonefield.verify.field.kernels.screen import STAGE, WIDTH, Screener, Z
from stonefield.verify.field.kernels.simulator import OPEN
from stonefield.verify.field.kernels.streams import forget_cells
from stonefield.verify.field.kernels.sweep import FOREVER, Workspace, judge, work_done
from stonefield.verify.runtime.compiler import NO, YES, ZERO, kernel


def least_for_one_s(instance: Instance) -> int:
    """The sum of the distances to the goal, over all fields."""
    return instance.max_n * instance.max_m * instance.distance // 2


def prices(screener: Screener, survivors: Sequence[Choice], stage: int) -> tuple[list[int], int]:
    """For each survivor of the screener, the lengths of the games that it has won from `stage` on,
    added up. And the steps."""
    batch, sums = (
        np.array(survivors, np.int64).reshape(-1, WIDTH),
        np.zeros(len(survivors), np.int64),
    )
    steps = _add_up(screener.rows, screener.space, screener.notes.schedule, batch, stage, sums)
    return sums.tolist(), steps


@kernel
def _add_up(
    rows: Rows, space: Workspace, schedule: Integers, batch: Integers, stage: int, sums: Integers
) -> int:
    before = work_done(space)
    for k in range(len(batch)):
        z = batch[k, Z]
        for way in range(4):
            rows[z, way] = batch[k, 1 + way]
        forget_cells(space.store)
        for won in range(stage, batch[k, STAGE]):
            sums[k] += judge(rows, space, schedule[won], YES, ZERO, FOREVER, NO)[2]
        rows[z, 0] = OPEN
    return work_done(space) - before
