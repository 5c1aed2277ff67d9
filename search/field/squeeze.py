"""Closing in on the least horizon from both sides."""

import msgspec
from msgspec import Struct

from ..runs.tasks import Task
from .attempt import Attempt, EngineName, team
from .obstacles import Obstacle
from .question import Question
from .trials import Solution


class Squeeze(Struct):
    """No table wins in fewer than `lower` moves, and `best` is the fastest found.

    Up to three horizons are tried at once: the lower bound, one move less than the best, and one
    between them. A refutation at any of them raises the bound, and a table lowers the best.
    """

    lower: int
    best: Solution | None = None
    obstacle: Obstacle | None = None
    attempts: dict[int, Attempt] = msgspec.field(default_factory=dict)
    turn: int = 0

    @property
    def upper(self) -> int | None:
        return self.best.worst_moves if self.best else None

    def ceiling(self, question: Question) -> int:
        """The largest horizon that is still in doubt."""
        return self.best.worst_moves - 1 if self.best else question.instance.horizon

    def finished(self, question: Question) -> bool:
        low, high = self.lower, self.ceiling(question)
        ends = [self.attempts.get(horizon) for horizon in (low, high)]
        return low > high or all(attempt and attempt.finished for attempt in ends)

    def plan(
        self, question: Question, engine: EngineName | None, slots: int, budget: int
    ) -> list[Task]:
        low, high = self.lower, self.ceiling(question)
        middle = min((h for h in self.attempts if low < h < high), default=(low + high) // 2)
        self.attempts = {
            h: self.attempts.get(h) or Attempt(team(engine, question.instance, refuting=True))
            for h in (high, low, middle)
        }
        live = [h for h, attempt in self.attempts.items() if not attempt.finished]
        turns = [live[turn % len(live)] for turn in range(self.turn, self.turn + slots)]
        self.turn += slots
        return [
            task
            for h in dict.fromkeys(turns)
            for task in self.attempts[h].plan(question.changed(horizon=h), turns.count(h), budget)
        ]

    def review(self) -> None:
        for horizon, attempt in self.attempts.items():
            attempt.review()
            if attempt.refuted and horizon >= self.lower:
                self.lower, self.obstacle = horizon + 1, attempt.obstacle
            self.offer(attempt.solution)
        self.narrow(self.lower)

    def offer(self, solution: Solution | None) -> None:
        if solution and (self.best is None or solution.worst_moves < self.best.worst_moves):
            self.best = solution

    def narrow(self, lower: int) -> None:
        """Take a proved lower bound, and drop the attempts that the bounds have settled."""
        self.lower, upper = max(self.lower, lower), self.upper
        if upper is not None and upper < self.lower:
            raise RuntimeError(f"a table wins in {upper} moves, below the bound {self.lower}")
        self.attempts = {
            h: attempt
            for h, attempt in self.attempts.items()
            if self.lower <= h and (upper is None or h < upper)
        }
