"""Every subset of a grid, from the shared backtracking core."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import compress

from stonefield.models.rectangles import Point
from stonefield.search.backtrack import Batch, Cursor, solutions


@dataclass(frozen=True)
class _NonEmptySubsets:
    """Choice k says whether cell k is in the set."""

    cells: int

    def is_solution(self, prefix: Sequence[bool]) -> bool:
        return len(prefix) == self.cells and any(prefix)

    def expand(self, prefix: Sequence[bool], cursor: Cursor) -> Batch[bool]:
        return Batch((False, True) if len(prefix) < self.cells else ())


def grid_subsets(width: int, height: int) -> Iterator[list[Point]]:
    """Each non-empty subset of the points from (1, 1) to (width, height), once."""
    cells = [(x, y) for x in range(1, width + 1) for y in range(1, height + 1)]
    for chosen in solutions(_NonEmptySubsets(len(cells))):
        yield list(compress(cells, chosen))
