"""The evaluator of requirements, compiled: which rows a question's constraints allow."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from stonefield.models.field import Requirement, evaluator
from stonefield.models.field.comparisons import FIRST_TERM, SIZE, UNIT
from stonefield.models.field.evaluator import ALL_WAYS, COEFFICIENTS, MET
from stonefield.verify.field.kernels.codes import Integers
from stonefield.verify.field.kernels.screen import HEAVY
from stonefield.verify.runtime.compiler import ZERO, inline, kernel, opaque, part

EVERY_WAY = opaque(ALL_WAYS)

_PIECES = 64  # of a tail, that `allowed` looks at
_evaluate = part(evaluator.evaluate)


class Constraints(NamedTuple):
    """The evaluator's lines, and its memory. So no two threads may share one."""

    lines: Integers
    values: Integers
    slopes: Integers


def new_constraints(requirements: Iterable[Requirement]) -> Constraints:
    ragged = [line for requirement in requirements for line in requirement.lines]
    width = max(map(len, ragged), default=COEFFICIENTS + FIRST_TERM)
    lines = np.array([line + [0] * (width - len(line)) for line in ragged], np.int64)
    values, slopes = np.zeros((2, width - COEFFICIENTS), np.int64)
    values[UNIT] = 1
    return Constraints(lines.reshape(-1, width), values, slopes)


def allowed(
    constraints: Constraints, batch: Integers, period: int = 0, last: int = 0
) -> NDArray[np.bool_]:
    """Whether each candidate, in the screener's layout, meets the constraints.

    With a `period` each is a tail row, and is followed towards size `last`. One that fails there
    is barred. One that passes may still fail far out: `Requirement.allows_tail` has the last word.
    """
    verdicts = np.empty(len(batch), np.bool_)
    _mark_allowed(constraints, np.ascontiguousarray(batch), period, last, verdicts)
    return verdicts


@kernel
def _mark_allowed(
    constraints: Constraints, batch: Integers, period: int, last: int, verdicts: NDArray[np.bool_]
) -> None:
    values, slopes = constraints.values, constraints.slopes
    for k in range(len(batch)):
        row = batch[k]
        place_row(constraints, row[0], row[1], row[2], row[3], row[4])
        if period:
            slopes[row[HEAVY]] = slopes[SIZE] = period  # a heavy part that stays is number 4 too
        for _ in range(_PIECES):
            broken, turns = judge(constraints, EVERY_WAY)
            if broken != MET or not period or turns > (last - values[SIZE]) // period:
                break
            for each in range(SIZE + 1):
                values[each] += turns * slopes[each]
        verdicts[k] = broken == MET


@inline
def place_row(constraints: Constraints, z: int, up: int, right: int, down: int, left: int) -> None:
    """Set the row to be judged, at rest."""
    values = constraints.values
    values[0], values[1], values[2], values[3], values[SIZE] = up, right, down, left, z
    for each in range(SIZE + 1):
        constraints.slopes[each] = 0


@inline
def judge(constraints: Constraints, known: int) -> tuple[int, int]:
    """`evaluator.evaluate` for the row that was placed."""
    return _evaluate(constraints.lines, constraints.values, constraints.slopes, known + ZERO)


@part
def allows(constraints: Constraints, z: int, up: int, right: int, down: int, left: int) -> bool:
    """Whether this is a row for z that meets the constraints."""
    if min(right, down) < 0 or up + right + down + left > z:
        return False
    place_row(constraints, z, up, right, down, left)
    return judge(constraints, EVERY_WAY)[0] == MET
