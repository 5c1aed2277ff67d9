"""Every position of the games with one S, for stones that stay together.

The streams say nothing of the cluster's width, nor of the piles in the goal. This does.
"""

import itertools
import math
from collections import deque
from collections.abc import Callable
from typing import NamedTuple

from stonefield.models.field import GeneralInstance
from stonefield.verify.field.gliders.streams import DOWN, LEFT, RIGHT, UP, Outside, Parts

MAX_WIDTH = 200  # cells
FAR = math.inf  # a side whose end no stone has reached

Cell = tuple[int, int]


class Cluster(NamedTuple):
    """The most rows or columns that a position spans, and whether every game is steady."""

    width: int
    steady: bool


class _State(NamedTuple):
    piles: dict[Cell, int]
    heavy: Cell | None
    n: float
    m: float


def follow_cluster(
    parts: Parts, instance: GeneralInstance, s: int, spend: Callable[[int], None]
) -> Cluster:
    """Visit each position once, up to a shift. Raises `Outside` if the stones spread too far, or
    if any goes up or left."""
    max_n, max_m = instance.max_n or FAR, instance.max_m or FAR
    starts = itertools.product(_sides(FAR, 0, 1, max_n), _sides(FAR, 0, 1, max_m))
    due = deque(_State({(1, 1): s}, (1, 1), n, m) for n, m in starts)
    nearest: dict[object, int] = {}  # further from a bound, a position has every future
    width, steady = 1, True
    while due:
        state = piles, heavy, n, m = due.popleft()
        spend(len(piles))
        rows, columns = zip(*piles, strict=True)
        top, left, bottom, right = min(rows), min(columns), max(rows), max(columns)
        shape = frozenset((i - top, j - left, z, (i, j) == heavy) for (i, j), z in piles.items())
        key = shape, n - top, m - left, n == 1, m == 1
        place = top if instance.max_n else left if instance.max_m else 0
        if nearest.get(key, FAR) <= place:
            continue
        nearest[key] = place
        width = max(width, bottom - top + 1, right - left + 1)
        if width > MAX_WIDTH:
            raise Outside(f"the stones spread over more than {MAX_WIDTH} cells")
        piles, heavy = _move(parts, state)
        steady = steady and heavy is not None
        lowest, furthest = map(max, zip(*piles, strict=True))
        for sides in itertools.product(
            _sides(n, bottom, lowest, max_n), _sides(m, right, furthest, max_m)
        ):
            if sides == (n, m):  # stones that drift apart are soonest seen by going straight on
                due.appendleft(_State(piles, heavy, n, m))
            else:
                due.append(_State(piles, heavy, *sides))
    return Cluster(width, steady)


def _sides(side: float, before: int, now: int, bound: float) -> list[float]:
    """A row or column that stones have just reached may be the last. At the bound it is."""
    if side != FAR or now == before:
        return [side]
    return [now, FAR] if now < bound else [now]


def _move(parts: Parts, state: _State) -> tuple[dict[Cell, int], Cell | None]:
    """The next piles, and the cell of the heavy one."""
    after: dict[Cell, int] = {}
    heavy = None
    for (i, j), z in state.piles.items():
        sent, heavy_way = parts[z]
        if (sent[UP] and state.n > 1) or (sent[LEFT] and state.m > 1):
            raise Outside(f"a pile of {z} sends stones up or left")
        for way, part in enumerate(sent):
            if part:
                cell = i + (way == DOWN and i < state.n), j + (way == RIGHT and j < state.m)
                after[cell] = after.get(cell, 0) + part
                if way == heavy_way and (i, j) == state.heavy:
                    heavy = cell
    return after, heavy
