"""What is asked of a table problem, with all that every task needs to know of it."""

import hashlib
import math
import pickle
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from stonefield.models.tables import UNSET, TableProblem
from stonefield.search.tables.program import Program
from stonefield.search.tables.tuning import TUNING


class Goal(StrEnum):
    FIND = "find_solution"
    COUNT = "count_solutions"
    BEST = "best_solution"


@dataclass
class TableQuestion:
    problem: TableProblem
    goal: Goal
    program: Program | None  # unless the function cannot be compiled

    @property
    def costs(self) -> bool:
        return self.goal is Goal.BEST

    @cached_property
    def digest(self) -> str:
        """Of the program and its constants."""
        return hashlib.sha256(pickle.dumps(self.program)).hexdigest()

    @cached_property
    def given(self) -> NDArray[np.int64]:
        return self.problem.given()

    @cached_property
    def sizes(self) -> NDArray[np.int64]:
        return self.problem.sizes.ravel()

    @cached_property
    def free(self) -> dict[int, int]:
        """For each size, how many entries of it are to be chosen."""
        sizes, counts = np.unique(self.sizes[self.given == UNSET], return_counts=True)
        return dict(zip(sizes.tolist(), counts.tolist(), strict=True))

    @cached_property
    def tables(self) -> int:
        return math.prod(size**count for size, count in self.free.items())

    @cached_property
    def tallies(self) -> int:
        """A count tallies its solutions by how many entries of each size they chose. This is the
        number of such kinds, or 0 if there are too many and Python must weigh each solution."""
        kinds = math.prod(count + 1 for count in self.free.values())
        return kinds if self.goal is Goal.COUNT and kinds <= TUNING.most_tallies else 0

    @cached_property
    def weights(self) -> NDArray[np.int64]:
        """A kind is a number with a digit for each size. This is each entry's unit in it."""
        weights, unit = np.zeros_like(self.sizes), 1
        for size, count in self.free.items() if self.tallies else ():
            weights[self.sizes == size] = unit
            unit *= count + 1
        return weights

    def ways(self, chosen: NDArray[np.int64]) -> int:
        """To give these entries values. A solution that chose them stands for that share of all
        `tables`."""
        return math.prod(self.sizes[chosen].tolist())

    def ways_of_kind(self, kind: int) -> int:
        ways = 1
        for size, count in self.free.items():
            kind, digit = divmod(kind, count + 1)
            ways *= size**digit
        return ways
