"""Closing in on the least horizon from both sides."""

import msgspec
from msgspec import Struct

from ...runs.job import Task
from ..engines.portfolio import Portfolio, team
from ..proofs.confirm import Solution
from ..proofs.precheck import Obstacle
from ..question import Question


class Bounds(Struct):
    """No table wins in fewer than `lower` moves, and `best` is the fastest found.

    Up to three horizons are tried at once: the lower bound, one move less than the best, and one
    between them. A refutation at any of them raises the bound, and a table lowers the best.
    """

    lower: int
    best: Solution | None = None
    obstacle: Obstacle | None = None
    portfolios: dict[int, Portfolio] = msgspec.field(default_factory=dict, name="attempts")
    turn: int = 0

    @property
    def upper(self) -> int | None:
        return self.best.worst_moves if self.best else None

    def ceiling(self, question: Question) -> int:
        """The largest horizon that is still in doubt."""
        return self.best.worst_moves - 1 if self.best else question.instance.horizon

    def finished(self, question: Question) -> bool:
        low, high = self.lower, self.ceiling(question)
        ends = [self.portfolios.get(horizon) for horizon in (low, high)]
        return low > high or all(portfolio and portfolio.finished for portfolio in ends)

    def plan(self, question: Question, engine: str | None, slots: int, budget: int) -> list[Task]:
        low, high = self.lower, self.ceiling(question)
        middle = min((h for h in self.portfolios if low < h < high), default=(low + high) // 2)
        self.portfolios = {
            h: self.portfolios.get(h) or Portfolio(team(engine, question.instance, refuting=True))
            for h in (high, low, middle)
        }
        live = [h for h, portfolio in self.portfolios.items() if not portfolio.finished]
        turns = [live[turn % len(live)] for turn in range(self.turn, self.turn + slots)]
        self.turn += slots
        return [
            task
            for h in dict.fromkeys(turns)
            for task in self.portfolios[h].plan(question.changed(horizon=h), turns.count(h), budget)
        ]

    def review(self) -> None:
        for horizon, portfolio in self.portfolios.items():
            portfolio.review()
            if portfolio.refuted and horizon >= self.lower:
                self.lower, self.obstacle = horizon + 1, portfolio.obstacle
            self.offer(portfolio.solution)
        self.narrow(self.lower)

    def offer(self, solution: Solution | None) -> None:
        if solution and (self.best is None or solution.worst_moves < self.best.worst_moves):
            self.best = solution

    def narrow(self, lower: int) -> None:
        """Take a proved lower bound, and drop the portfolios that the bounds have settled."""
        self.lower, upper = max(self.lower, lower), self.upper
        if upper is not None and upper < self.lower:
            raise RuntimeError(f"a table wins in {upper} moves, below the bound {self.lower}")
        self.portfolios = {
            h: portfolio
            for h, portfolio in self.portfolios.items()
            if self.lower <= h and (upper is None or h < upper)
        }
