"""What searches give back."""

from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path

from ...models.field import Instance, Table
from .proofs.precheck import Obstacle
from .question import Question


class Status(StrEnum):
    FOUND = "found"
    OPTIMAL = "optimal"
    IMPOSSIBLE = "impossible"
    UNDECIDED = "undecided"


@dataclass(frozen=True)
class Refutation:
    """A question with no table, and why if that took no search."""

    question: Question
    obstacle: Obstacle | None = None


@dataclass(frozen=True, kw_only=True)
class Outcome:
    finished: bool  # whether more time would change nothing
    steps: int = 0
    folder: Path | None = None


@dataclass(frozen=True)
class SearchResult(Outcome):
    """`table` has been verified. `lower_bound` is proved, and is set when minimizing."""

    instance: Instance
    status: Status
    table: Table | None = None
    worst_moves: int | None = None
    lower_bound: int | None = None
    reason: str = ""
    _refutation: Refutation | None = field(default=None, repr=False)

    def __str__(self) -> str:
        reason = f": {self.reason}" if self.reason else ""
        if self.status == Status.IMPOSSIBLE:
            return f"Impossible for {self.instance}{reason}."
        if self.status == Status.OPTIMAL:
            return f"Optimal: the longest game takes {self.worst_moves} moves, the least possible."
        bound = (
            "" if self.lower_bound is None else f" Every table needs at least {self.lower_bound}."
        )
        if self.status == Status.FOUND:
            kind = "rule" if self.instance.max_s is None else "table"
            return f"Found a {kind} whose longest game takes {self.worst_moves} moves.{bound}"
        return f"Undecided{reason or ': no table found yet'}.{bound.replace('.', ' moves.')}"


@dataclass(frozen=True)
class CountResult(Outcome):
    """`count` tables win. Unless it is `complete`, there may be more."""

    instance: Instance
    count: int
    complete: bool
    tables: tuple[Table, ...] | None = None  # if they were asked for

    def __str__(self) -> str:
        digits = self.count.bit_length() * 0.30103
        number = f"{self.count:,}" if digits < 4000 else f"about 10^{digits:.0f}"
        return f"{'Exactly' if self.complete else 'So far'} {number} tables win."


@dataclass(frozen=True)
class Cell:
    """Bounds on H*, the least horizon at which one rule wins every S on these fields.

    `rule` wins within `upper_bound`. Both are None while no rule is known.
    """

    max_n: int
    max_m: int
    lower_bound: int
    upper_bound: int | None
    rule: Table | None

    @property
    def settled(self) -> bool:
        return self.lower_bound == self.upper_bound

    def __str__(self) -> str:
        return (
            str(self.lower_bound)
            if self.settled
            else f"{self.lower_bound}..{self.upper_bound or '?'}"
        )


@dataclass(frozen=True)
class AtlasResult(Outcome):
    """One cell for each pair of bounds, by `max_n` and then `max_m`."""

    min_s: int
    cells: tuple[Cell, ...]

    def __str__(self) -> str:
        columns = self.cells[-1].max_m
        lines = [["N\\M", *map(str, range(1, columns + 1))]]
        for start in range(0, len(self.cells), columns):
            lines.append([str(len(lines)), *map(str, self.cells[start : start + columns])])
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        return "".join("  ".join(map(str.rjust, line, widths)) + "\n" for line in lines)
