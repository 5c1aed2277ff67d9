"""Winning tables with no pattern, for `field.py`: each row is the first random one that wins."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from stonefield.models.field import Instance, Table, parse_table
from stonefield.verify.field.kernels.screen import ROW, WIDTH, Screener, Z

Numbers = NDArray[np.int64]
Draw = Callable[[np.random.Generator, int], tuple[Numbers, Numbers]]  # two parts of rows for z

_TRIES = 64  # candidates for a row
_PATIENCE = 2_000  # dead ends


def _any_cut(rng: np.random.Generator, z: int) -> tuple[Numbers, Numbers]:
    sent = rng.integers(2, z, (2, _TRIES), endpoint=True).max(axis=0)
    one = rng.integers(1, sent)
    return one, sent - one


def _few_stay(rng: np.random.Generator, z: int) -> tuple[Numbers, Numbers]:
    sent = z - rng.integers(0, 3, _TRIES)
    one = rng.integers(1, sent)
    return one, sent - one


def _one_heavy(rng: np.random.Generator, z: int) -> tuple[Numbers, Numbers]:
    sent = z - rng.integers(0, 3, _TRIES)
    light = rng.integers(1, np.minimum(sent, 5))
    return light, sent - light


def _few_leave(rng: np.random.Generator, z: int) -> tuple[Numbers, Numbers]:
    one, other = rng.integers(1, min(z // 2, 8), (2, _TRIES), endpoint=True)
    return one, other


@dataclass(frozen=True)
class Kind:
    """Tables that start with the rows of `start`. Without a way to `draw` more, that is a rule."""

    start: str
    draw: Draw | None
    sizes: tuple[int, ...]  # the values of MAXS to measure at
    horizon: int = 300
    min_s: int = 4

    def instance(self, max_s: int) -> Instance:
        return Instance(min_s=self.min_s, max_s=max_s, horizon=self.horizon)


_SLOW_START = "0 1 0 0\n0 2 0 0\n0 0 3 0\n"
_FAST_START = "0 0 1 0\n0 1 1 0\n0 3 0 0\n"
_UP_START = "0 0 1 0\n0 1 1 0\n1 0 2 0\n0 4 0 0"
_LEFT_START = "0 1 0 0\n0 1 0 1\n0 3 0 0\n0 0 4 0\n0 4 1 0\n0 1 2 0\n0 6 1 0\n0 7 1 0"
_HALVES = _FAST_START + "0 1 3 0\n0 1 4 0\n0 1 5 0\nz>=7: 0 z/^2 z/2 0"

FORWARDS = {
    "any cut, H = 500": Kind(_SLOW_START, _any_cut, (100, 1_000, 10_000), 500),
    "few stones stay": Kind(_SLOW_START, _few_stay, (100, 1_000)),
    "few stones leave": Kind(_SLOW_START, _few_leave, (100,)),
    "one heavy part": Kind(_SLOW_START, _one_heavy, (100, 1_000, 10_000)),
    "one heavy part, H = 130": Kind(_FAST_START, _one_heavy, (100, 1_000), 130),
    "the rule z/2": Kind(_HALVES, None, (100, 1_000, 10_000, 100_000)),
}
BACKWARDS = {
    "3 stones send one up": Kind(_UP_START, _few_stay, (100, 255), min_s=5),
    "2 stones send one left": Kind(_LEFT_START, _one_heavy, (100, 255), min_s=5),
}


def grown(kind: Kind, max_s: int, seed: int = 0) -> Table:
    """A table that wins up to `max_s`. At a dead end it takes back a few rows, and now and then
    many."""
    start = parse_table(kind.start)
    if kind.draw is None:
        return start.first(max_s)
    rng, first = np.random.default_rng(seed), start.plain + 1
    screener = Screener(kind.instance(max_s), np.arange(first, max_s + 1), start)
    z, dead_ends = first, 0
    while z <= max_s:
        candidates = np.zeros((_TRIES, WIDTH), np.int64)
        candidates[:, Z] = z
        candidates[:, ROW][:, 1:3] = rng.permuted(np.column_stack(kind.draw(rng, z)), axis=1)
        if survivors := screener.screen(candidates, z - first, z, 1, 10**12).survivors:
            screener.choose(survivors[0], z)
            z += 1
        elif (dead_ends := dead_ends + 1) < _PATIENCE:
            z = max(z - int(rng.zipf(2)), first)
            screener.restart(screener.rows[:z].copy())
        else:
            raise RuntimeError(f"no table of this kind was found past {z} rows")
    return Table(screener.rows[1:])
