"""The sweeps against the simulator and the plain checker, on seeded tables that win or nearly win.

The simulator is far faster than the plain checker, so this reaches the sizes and
lengths at which vector lanes have their limits. `field.py` runs a million, and the tests a slice.
"""

import random
from functools import cache

import numpy as np
from numpy.typing import NDArray

from stonefield.models.field import Instance
from stonefield.models.field.table import Rows
from stonefield.verify.field import plain
from stonefield.verify.field.kernels.codes import WON
from stonefield.verify.field.kernels.fetching import BLOCK
from stonefield.verify.field.kernels.lookup import BYTE, WORD
from stonefield.verify.field.kernels.simulator import Board, new_board, play
from stonefield.verify.field.kernels.vectors import LANES
from stonefield.verify.field.playing import batches
from stonefield.verify.runtime.compiler import YES, kernel

Lengths = NDArray[np.int64]  # [s - MINS, n - 1, m - 1], and -1 from the first lost game on

# A table's values of S lie on both sides of one of these, or next to it.
SMALL_EDGES = (*range(BLOCK, BYTE, BLOCK), *[8] * 10, *[BYTE] * 8, 160, 255, 256, 400)
EDGES = (*SMALL_EDGES, WORD, WORD)

_LONGEST = 600
_SMALL_ROWS = (((1, 0), (2, 0), (0, 3)), ((1, 0), (1, 1), (0, 3)))  # right and down, for z = 1 to 3
_COUNTS = (1, 2, 3, 4, 5, 6, 8, 12) * 3 + (LANES, LANES + 1, LANES + 1)  # of the values of S
_TRIES = 12  # for each row of a base
_CHOSEN = 500  # the rows up to here are chosen to win, and those near WORD


def near_winner(
    rng: random.Random, bases: int = 128, edges: tuple[int, ...] = EDGES
) -> tuple[Rows, Instance, Lengths]:
    """Rows, an instance whose horizon is mostly near their longest game, and the games' lengths.

    The rows are those of one of `bases` tables, with up to three changes. Few of them lose with the
    first S whatever the horizon.
    """
    edge, count = rng.choice(edges), rng.choice(_COUNTS)
    n, m = rng.randint(1, 4), rng.randint(1, 4)
    if (odds := rng.random()) < 0.01:  # lengths on both sides of 128 and 256
        count, (n, m) = 2, rng.sample((1, rng.choice((100, 125, 230, 250)) + rng.randrange(9)), 2)
    elif odds < 0.03:
        n, m = rng.randint(3, 9), rng.randint(3, 9)
    first = max(edge + 1 - rng.randint(0, count), 1)
    last, lengths = first + count - 1, np.empty((count, n, m), np.int64)
    while True:
        rows = _base(rng.randrange(bases), edge == WORD)[: last + 1].copy()
        for _ in range(rng.choice((0, 1, 1, 2, 3))):
            _change_a_row(rng, rows)
        longest = play_each(rows, _board(n, m, edge), first, _LONGEST, lengths)
        if lengths[0, -1, -1] >= 0 or rng.random() < 0.3:
            break
    horizon = min(max(longest + rng.choice((-2, -1, 0, 0, 0, 1, 1, 30, _LONGEST)), 0), _LONGEST)
    return rows, Instance(n, m, first, last, horizon), within(lengths, horizon)


def within(lengths: Lengths, horizon: int) -> Lengths:
    """The lengths under a shorter horizon."""
    late = np.logical_or.accumulate(lengths.ravel() > horizon)
    return np.where(late.reshape(lengths.shape), -1, lengths)


def _change_a_row(rng: random.Random, rows: Rows) -> None:
    """A small row may come to go up or left, and now and then a large one."""
    last = len(rows) - 1
    z = min(rng.choice((1, 2, 3, rng.randint(1, 16), rng.randint(1, last))), last)
    if last > 16 and rng.random() < 0.1:
        z = max(last - rng.randint(0, 16), 1) if rng.random() < 0.5 else rng.randint(4, last)
        if rows[z, ahead := 1 + rows[z, 1:3].argmax()]:
            rows[z, ahead] -= 1
            rows[z, rng.choice((0, 3))] += 1
        return
    way = rng.choice((0, 1, 1, 1, 2, 2, 2, 3) if z < 4 else (1, 2))
    rows[z, way] = 0
    if (room := z - int(rows[z].sum())) or z > 3:
        rows[z, way] = rng.randint(0, room)
    else:
        rows[z] = 0
        rows[z, way], rows[z, (way + 1) % 4] = 1, z - 1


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
    loss = np.argwhere(lengths < 0)[0].tolist() if lengths[-1, -1, -1] < 0 else None
    won = lengths[: loss[0] if loss else None]
    expected = won.max(axis=(1, 2)).tolist(), won.sum(axis=(1, 2)).tolist(), loss
    return None if found == expected else f"{instance}: {found}, not {expected}\n{rows.tolist()}"


def plain_difference(rows: Rows, instance: Instance, lengths: Lengths) -> str | None:
    """How the plain checker departs from `lengths`: in literal play, or where it may, by sweep."""
    claim = plain.CertificateClaim(**vars(instance), rows=dict(enumerate(rows[1:].tolist(), 1)))
    sweep = plain.Sweep(claim)
    for s, expected in enumerate(lengths.reshape(len(lengths), -1).tolist(), instance.min_s):
        ways = {"literal play": plain.play_each(claim, s)}
        if not rows[: s + 1, ::3].any():
            ways["the plain sweep"] = sweep.play_all(s)
        for way, outcomes in ways.items():
            found = [-1 if isinstance(length, str) else length for length, _ in outcomes]
            known = expected.index(-1) + 1 if -1 in expected else len(expected)
            if found[:known] != expected[:known]:
                return f"{instance}, S = {s}, {way}: {found}, not {expected}\n{rows.tolist()}"
        if -1 in expected:
            break
    return None


@cache
def _board(n: int, m: int, edge: int) -> Board:
    return new_board(Instance(n, m), edge + LANES + 1)


@cache
def _base(seed: int, past_a_word: bool) -> Rows:
    """A table that wins many games. Its large piles move fast or slowly, and split evenly or not.

    Its first rows are those of tables that win the contest. A chosen row is the first of a few
    random ones that wins every field up to 3 x 3.
    """
    rng = np.random.default_rng(seed)
    top = WORD + LANES + 1 if past_a_word else _CHOSEN
    sizes = np.arange(top + 1)[:, None].repeat(_TRIES, axis=1)
    kept, spread = rng.choice((0, 1, 3, 30, top)), rng.choice((2, 4, top))
    sent = np.maximum(sizes - rng.integers(0, np.minimum(kept + 1, sizes), endpoint=True), 2)
    light = rng.integers(1, np.minimum(spread, sent - 1), endpoint=True)
    right = np.where(rng.random(sizes.shape) < 0.5, light, sent - light)
    tries = np.stack([0 * right, right, sent - right, 0 * right], axis=2).astype(np.int32)
    rows, small = tries[:, 0].copy(), _SMALL_ROWS[seed // 2 % 2]
    rows[0], rows[1:4, 1:3] = 0, small if seed % 2 else np.fliplr(small)
    board, lengths = new_board(Instance(3, 3), top), np.empty((1, 3, 3), np.int64)
    for z in (*range(4, _CHOSEN + 1), *range(WORD - LANES, top + 1)):
        for row in tries[z]:
            rows[z] = row
            play_each(rows, board, z, _LONGEST, lengths)
            if lengths[0, -1, -1] >= 0:
                break
    return rows


@kernel
def play_each(rows: Rows, board: Board, first: int, horizon: int, lengths: Lengths) -> int:
    """Fill in `lengths` with the simulator, and give the longest."""
    end, longest = WON, 0
    for k in range(lengths.shape[0]):
        for i in range(lengths.shape[1]):
            for j in range(lengths.shape[2]):
                if end == WON:
                    end, moves = play(rows, board, i + 1, j + 1, first + k, horizon, YES)
                lengths[k, i, j] = moves if end == WON else -1
                longest = max(longest, lengths[k, i, j])
    return longest
