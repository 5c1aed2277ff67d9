"""What every objective has: a proved bound, a best table, and work that brings them together."""

from typing import ClassVar

from msgspec import Struct

from stonefield.search.field.engines.base import Engine
from stonefield.search.field.proofs.certificate import Refutation
from stonefield.search.field.proofs.confirm import Solution
from stonefield.search.field.proofs.precheck import Obstacle
from stonefield.search.field.question import Question
from stonefield.search.runs.job import WorkerTask


class Gap(Struct):
    """No table has a value below `lower`, and `best` has the least that was found."""

    objective: ClassVar[str]  # its name for `--objective`

    lower: int
    best: Solution | None = None
    obstacle: Obstacle | None = None

    @classmethod
    def begin(cls, question: Question, engine: str | None) -> "Gap":
        raise NotImplementedError

    def value(self, solution: Solution) -> int:
        raise NotImplementedError

    def plan(
        self, question: Question, engine: str | None, slots: int, budget: int
    ) -> list[WorkerTask]:
        """`engine` is the one that looks for tables."""
        raise NotImplementedError

    def engines(self) -> list[Engine]:
        """Those that look for a first table."""
        raise NotImplementedError

    def review(self) -> None:
        """Draw conclusions once a round's results are in."""
        raise NotImplementedError

    def is_impossible(self, question: Question) -> bool:
        """Whether it is proved that no table wins at all."""
        raise NotImplementedError

    def finished(self, question: Question) -> bool:
        raise NotImplementedError

    def refutation(self, question: Question) -> Refutation | None:
        """What a certificate could show."""
        return Refutation(question, self.obstacle) if self.is_impossible(question) else None

    def ladder(self, question: Question) -> list[int]:
        """The horizons under attack."""
        return []

    @property
    def upper(self) -> int | None:
        return self.value(self.best) if self.best else None

    @property
    def is_closed(self) -> bool:
        return self.upper == self.lower

    def offer(self, solution: Solution | None) -> bool:
        """Keep a table if it is the best, and say whether it is."""
        if not solution or (self.best and self.value(self.best) <= self.value(solution)):
            return False
        self.best = solution
        return True

    def raise_to(self, lower: int) -> None:
        """Take a proved bound."""
        self.lower, upper = max(self.lower, lower), self.upper
        if upper is not None and upper < self.lower:
            raise RuntimeError(
                f"a table's {self.objective} is {upper}, below the bound {self.lower}"
            )
