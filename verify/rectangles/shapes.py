"""Point sets on which solutions go wrong or slow: hard shapes of any size, and random sets."""

import random
from collections.abc import Callable
from math import isqrt

import numpy as np

from stonefield.models.rectangles.points import CONTEST_COORDINATE, MAX_COORDINATE, Integers

Shape = Callable[[int], Integers]  # about n points, as rows (x, y)


def _block(width: int, height: int, keep: Callable[..., np.ndarray] | None = None) -> Integers:
    """The points of a block around the origin, or those whose offsets `keep(x, y)` accepts."""
    x, y = np.indices((max(width, 1), max(height, 1)), np.int64).reshape(2, -1)
    points = np.column_stack((x - width // 2, y - height // 2))
    return points if keep is None else points[keep(x, y)]


def _union(*parts: Integers) -> Integers:
    return np.unique(np.concatenate(parts), axis=0)


def _square(n: int) -> Integers:
    return _block(isqrt(n), isqrt(n))


def _staircase(n: int) -> Integers:
    side = (isqrt(8 * n + 1) - 1) // 2
    return _block(side, side, lambda x, y: y <= x)


def _thin_stairs(n: int) -> Integers:
    steps = np.arange(n, dtype=np.int64)
    return np.column_stack(((steps + 1) // 2, -(steps // 2)))


def _diamond(n: int) -> Integers:
    radius = (isqrt(2 * n - 1) - 1) // 2
    side = 2 * radius + 1
    return _block(side, side, lambda x, y: abs(x - radius) + abs(y - radius) <= radius)


def _comb(n: int) -> Integers:
    side = isqrt(2 * n)
    return _block(side, side, lambda x, y: (y == 0) | (x % 2 == 0))


def _holes(n: int) -> Integers:
    side = isqrt(n + n // 22)
    return _block(side, side, lambda x, y: (x + 5 * y) % 23 != 7)


def _frame(n: int) -> Integers:
    side = n // 4 + 1
    across, upright = _block(side, 1), _block(1, side)
    ends = (-(side // 2), side - 1 - side // 2)
    return _union(
        *(across + np.array([0, e]) for e in ends), *(upright + np.array([e, 0]) for e in ends)
    )


def _checkerboard(n: int) -> Integers:
    side = isqrt(2 * n)
    return _block(side, side, lambda x, y: (x + y) % 2 == 0)


def _clusters(n: int) -> Integers:
    """Nine squares that share rows and columns, 2^16 apart so that short keys collide."""
    return _union(*(_square(max(n // 9, 1)) + 2**16 * centre for centre in _block(3, 3)))


def _in_the_corners(n: int, limit: int) -> Integers:
    """A square in each corner of the plane. In row order, one row's end meets the next's start."""
    square = _square(max(n // 4, 1))
    inward = limit - (square - square.min())
    return _union(*(inward * (dx, dy) for dx in (-1, 1) for dy in (-1, 1)))


SHAPES: dict[str, Shape] = {
    "row": lambda n: _block(n, 1),
    "column": lambda n: _block(1, n),
    "square": _square,
    "wide strip": lambda n: _block(n // 2, 2),
    "tall strip": lambda n: _block(3, n // 3),
    "cross": lambda n: _union(_block(n // 2, 1), _block(1, n // 2)),
    "staircase": _staircase,
    "thin stairs": _thin_stairs,
    "diamond": _diamond,
    "comb": _comb,
    "sideways comb": lambda n: _comb(n)[:, ::-1],
    "holes": _holes,
    "frame": _frame,
    "checkerboard": _checkerboard,
    "diagonal": lambda n: _block(n, 1)[:, [0, 0]] * 2,
    "clusters": _clusters,
    "coordinate limits": lambda n: _in_the_corners(n, CONTEST_COORDINATE),
    "far coordinates": lambda n: _in_the_corners(n, MAX_COORDINATE),
}


def hard_shape(name: str, n: int, seed: int = 0) -> Integers:
    """The shape `name` with at most `n` points, and nearly that many, shuffled.

    Up to n = 10^5 every shape but "far coordinates" keeps the contest's limits.
    """
    return np.random.default_rng(seed).permutation(SHAPES[name](n)[:n])


def random_set(seed: int, number: int, max_points: int) -> list[tuple[int, int]]:
    """A shuffled box of points with some missing. It depends on nothing but the arguments.

    Most are small enough for every solver. Each tenth is up to 50 x 50.
    """
    rng = random.Random(f"{seed}/{number}")
    side = 50 if number % 10 == 9 else rng.choice((5, 7, 10))
    width, height = rng.randint(2, side), rng.randint(2, side)
    left, bottom = _random_start(rng, width), _random_start(rng, height)
    box = [(left + x, bottom + y) for x in range(width) for y in range(height)]
    share = rng.choice((0.3, 0.6, 0.8, 0.9, 0.97))
    points = rng.sample(box[:max_points], min(max_points, len(box)))
    return points[: max(1, round(share * len(points)))]


def _random_start(rng: random.Random, length: int) -> int:
    """Across zero, against either limit, or anywhere."""
    lowest, highest = -CONTEST_COORDINATE, CONTEST_COORDINATE - length + 1
    return rng.choice((1, -(length // 2), lowest, highest, rng.randint(lowest, highest)))
