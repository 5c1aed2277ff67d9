"""The cases of a cross-check, in families that go from the smallest sets to the largest."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import NamedTuple

from stonefield.search.rectangles.subsets import grid_subsets
from stonefield.verify.rectangles.shapes import SHAPES, hard_shape, random_set

SLOW_GRID = 3  # the largest grid for solvers that cost milliseconds to start
_SHAPE_SIZES = (12, 30, 100, 2000)


class Case(NamedTuple):
    name: str
    slug: str  # for the name of its file
    points: Iterable[Iterable[int]]


@dataclass(frozen=True)
class CaseFamily:
    name: str
    size: int
    cases: Callable[[], Iterable[Case]]
    batch: int  # how many cases make a task that is worth sending to a worker
    methods_only: bool = False

    def batches(self, size: int) -> Iterator[list[Case]]:
        cases = iter(self.cases())
        while batch := list(islice(cases, size)):
            yield batch


def families(cases: int, seed: int, grid: int, max_points: int) -> list[CaseFamily]:
    """`cases` random sets, the subsets of `grid` x `grid`, and shapes of up to `max_points`."""

    def subsets(side: int, batch: int) -> CaseFamily:
        name, size = f"subsets of {side} x {side}", 2 ** (side * side) - 1
        return CaseFamily(name, size, partial(_subsets, side), batch, side > SLOW_GRID)

    def shapes(name: str, sizes: list[int], batch: int) -> CaseFamily:
        return CaseFamily(name, len(sizes) * len(SHAPES), partial(_shapes, sizes, seed), batch)

    plan = [
        subsets(min(grid, SLOW_GRID), batch=32),
        shapes("small shapes", [size for size in _SHAPE_SIZES if size < max_points], batch=9),
        CaseFamily("random sets", cases, partial(_random_sets, cases, seed, max_points), batch=20),
        shapes("full-size shapes", [max_points], batch=1),
    ]
    if grid > SLOW_GRID:
        plan.append(subsets(grid, batch=1024))
    return [family for family in plan if family.size]


def _subsets(side: int) -> Iterator[Case]:
    subsets: Iterable[list[tuple[int, int]]] = grid_subsets(side, side)
    if side <= SLOW_GRID:
        subsets = sorted(subsets, key=len)
    name, slug = f"a subset of the {side} x {side} grid", f"subset-of-the-{side}-x-{side}-grid"
    return (Case(name, slug, points) for points in subsets)


def _shapes(sizes: list[int], seed: int) -> Iterator[Case]:
    for size in sizes:
        for name in SHAPES:
            points = hard_shape(name, size, seed)
            slug = "-".join([*name.split(), str(len(points))])
            yield Case(f"the shape '{name}' with n = {len(points)}", slug, points)


def _random_sets(count: int, seed: int, max_points: int) -> Iterator[Case]:
    for number in range(count):
        name = f"random set {number + 1} of seed {seed}"
        yield Case(name, name.replace(" ", "-"), random_set(seed, number, max_points))
