"""What a search for a table gives back."""

import math
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from stonefield.models.tables import UNSET
from stonefield.search.runs.job import RunResult, Status

_MOST_DIGITS = 60  # of a count that is printed whole


@dataclass(frozen=True)
class FoundTable(RunResult):
    """Of `find_solution` and `best_solution`. Only the second has a `cost`: its table's worst."""

    status: Status
    compiled: bool
    shape: tuple[int, ...] = field(repr=False)
    values: tuple[tuple[int, int], ...] | None = field(repr=False)  # of the entries that are read
    cost: int | None = None
    unreplayed: int = 0  # the cases that only machine code has played, under a `replay_time`
    certificate: Path | None = None  # if one was written

    @property
    def solution(self) -> NDArray[np.int64] | None:
        """The table, with -1 where no case reads."""
        if self.values is None:
            return None
        table = np.full(self.shape, UNSET, np.int64)
        for entry, value in self.values:
            table.flat[entry] = value
        return table

    def __str__(self) -> str:
        left = f" Only machine code has played {self.unreplayed:,} of the cases."
        return self.told(self._verdict() + left if self.unreplayed else self._verdict())

    def _verdict(self) -> str:
        if self.status is Status.IMPOSSIBLE:
            return "Impossible: no table wins every case."
        if self.status is Status.UNDECIDED:
            return "Undecided: no table found yet."
        if self.cost is None:
            return "Found a table that wins every case."
        if self.status is Status.OPTIMAL:
            return f"Optimal: the least worst cost is {self.cost:,}."
        return f"Found a table whose worst cost is {self.cost:,}. Another may do better."


@dataclass(frozen=True)
class CountedTables(RunResult):
    """Unless it is `complete`, there may be more.

    `count` is of whole tables. `partial_count` takes as one those that differ only where no case
    reads.
    """

    count: int = field(repr=False)  # it may have more digits than Python will print
    partial_count: int
    complete: bool
    compiled: bool

    def __str__(self) -> str:
        start = "Exactly" if self.complete else "So far"
        whole = f"{_shown(self.count)} {'table' if self.count == 1 else 'tables'}"
        return self.told(
            f"{start} {whole}, or {self.partial_count:,} by the entries that are read."
        )


def _shown(count: int) -> str:
    if count < 10**_MOST_DIGITS:
        return f"{count:,}"
    return f"10^{math.log10(count):.2f} (rounded)"
