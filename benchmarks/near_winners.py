"""The sweeps against the simulator, on seeded tables that win or nearly win.

The simulator is far faster than the plain checker, so this reaches the sizes and
lengths at which vector lanes have their limits. `field.py` runs a million, and the tests a slice.
"""

import random
from functools import cache

import numpy as np
from numpy.typing import NDArray

from stonefield.models.field import Instance
from stonefield.models.field.table import Rows
from stonefield.verify.field.kernels.codes import WON
from stonefield.verify.field.kernels.lookup import MOST_STONES
from stonefield.verify.field.kernels.simulator import Board, new_board, play
from stonefield.verify.field.kernels.vectors import BLOCK, LANES
from stonefield.verify.field.playing import batches
from stonefield.verify.runtime.compiler import YES, kernel

Lengths = NDArray[np.int64]  # [s - MINS, n - 1, m - 1], and -1 for a lost game

_TOP = MOST_STONES + LANES + 2
_LONGEST = 600
_SMALL_ROWS = (((1, 0), (2, 0), (0, 3)), ((1, 0), (1, 1), (0, 3)))  # right and down, for z = 1 to 3
_COUNTS = (1, 1, 2, 2, 3, 3, 4, 5, 6, 8, 12, LANES, LANES + 1)  # of the values of S


def near_winner(rng: random.Random, bases: int = 128) -> tuple[Rows, Instance, Lengths]:
    """Rows, an instance whose horizon is mostly near their longest game, and the games' lengths.

    The rows are those of one of `bases` tables, with up to three changes.
    """
    edge = rng.choice((rng.randrange(BLOCK, MOST_STONES, BLOCK), 8, 8, MOST_STONES))
    count, n, m = rng.choice(_COUNTS), rng.randint(1, 4), rng.randint(1, 4)
    if (odds := rng.random()) < 0.005:  # lengths on both sides of 128 and 256
        count, (n, m) = 2, rng.sample((1, rng.choice((100, 125, 230, 250)) + rng.randrange(9)), 2)
    elif odds < 0.03:
        n, m = rng.randint(3, 9), rng.randint(3, 9)
    first = max(edge + 1 - rng.randint(0, count), 1)
    last = first + count - 1
    rows = _base(rng.randrange(bases))[: last + 1].copy()
    for _ in range(rng.choice((0, 1, 1, 2, 3))):
        z = min(rng.choice((1, 2, 3, rng.randint(1, 16), rng.randint(1, last))), last)
        way = rng.choice((0, 1, 1, 1, 2, 2, 2, 3) if z < 4 else (1, 2))
        rows[z, way] = 0
        if (room := z - int(rows[z].sum())) or z > 3:
            rows[z, way] = rng.randint(0, room)
        else:
            rows[z] = np.roll((1, z - 1, 0, 0), way)
    lengths = np.empty((count, n, m), np.int64)
    _play_each(rows, new_board(Instance(n, m), last), first, _LONGEST, lengths)
    near = int(lengths.max()) + rng.choice((-2, -1, 0, 0, 0, 1, 1, 30, _LONGEST))
    horizon = min(max(near, 0), _LONGEST)
    lengths[lengths > horizon] = -1
    return rows, Instance(n, m, first, last, horizon), lengths


def difference(rows: Rows, instance: Instance, lengths: Lengths) -> str | None:
    """How the verifier departs from `lengths`, if it does: in the first lost game, or in the
    longest game or the sum of the lengths for some S before it."""
    worst: list[int] = []
    total: list[int] = []
    for batch in batches(rows, instance, instance.min_s, instance.last_s, 1):
        worst += batch.worst.tolist()
        total += batch.total.tolist()
    lost = batch.failure
    found = worst, total, lost and [lost.s - instance.min_s, lost.n - 1, lost.m - 1]
    loss = np.argwhere(lengths < 0)[0].tolist() if lengths.min() < 0 else None
    won = lengths[: loss[0] if loss else None]
    expected = won.max(axis=(1, 2)).tolist(), won.sum(axis=(1, 2)).tolist(), loss
    return None if found == expected else f"{instance}: {found}, not {expected}\n{rows.tolist()}"


@cache
def _base(seed: int) -> Rows:
    """A table that wins many games. Its large piles move fast or slowly, and split evenly or not.

    Its first rows are those of tables that win the contest. Each later row is the first of a few
    random ones that wins every field up to 3 x 3.
    """
    rng, rows = random.Random(seed), np.zeros((_TOP, 4), np.int32)
    small = rng.choice(_SMALL_ROWS)
    rows[1:4, 1:3] = small if seed % 2 else np.fliplr(small)
    kept, spread = rng.choice((0, 1, 3, 30, _TOP)), rng.choice((2, 4, _TOP))
    board, lengths = new_board(Instance(3, 3), _TOP), np.empty((1, 3, 3), np.int64)
    for z in range(4, _TOP):
        for _ in range(12):
            sent = max(z - rng.randint(0, kept + 1), 2)
            light = rng.randint(1, min(spread, sent - 1))
            rows[z, 1:3] = rng.sample((light, sent - light), 2)
            _play_each(rows, board, z, _LONGEST, lengths)
            if lengths.min() >= 0:
                break
    return rows


@kernel
def _play_each(rows: Rows, board: Board, first: int, horizon: int, lengths: Lengths) -> None:
    for k in range(lengths.shape[0]):
        for i in range(lengths.shape[1]):
            for j in range(lengths.shape[2]):
                end, moves = play(rows, board, i + 1, j + 1, first + k, horizon, YES)
                lengths[k, i, j] = moves if end == WON else -1
