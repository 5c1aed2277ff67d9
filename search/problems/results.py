"""What a search of a user's own problem gives back."""

from dataclasses import dataclass
from typing import Generic

from stonefield.search.backtrack import Choice
from stonefield.search.runs.job import RunResult, Status


@dataclass(frozen=True)
class Found(RunResult, Generic[Choice]):
    """`impossible` means that every child that `expand` gave was tried."""

    status: Status
    solution: tuple[Choice, ...] | None = None

    def __str__(self) -> str:
        said = {Status.FOUND: "Found a solution.", Status.IMPOSSIBLE: "Impossible: no solution."}
        return self.told(said.get(self.status, "Undecided: no solution found yet."))


@dataclass(frozen=True)
class Counted(RunResult):
    """Unless it is `complete`, there may be more."""

    count: int
    complete: bool

    def __str__(self) -> str:
        return self.told(f"{'Exactly' if self.complete else 'So far'} {self.count:,} solutions.")
