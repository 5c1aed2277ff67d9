"""Closing in on the least horizon from both sides."""

from dataclasses import dataclass, replace

from msgspec import field

from stonefield.search.field.engines.hinted import hinted
from stonefield.search.field.engines.portfolio import Arm, Portfolio, share_out, team
from stonefield.search.field.objectives.gap import Gap
from stonefield.search.field.proofs.certificate import Refutation
from stonefield.search.field.proofs.confirm import Solution
from stonefield.search.field.proofs.precheck import Precheck
from stonefield.search.field.question import Question
from stonefield.search.runs.job import WorkerTask


@dataclass(frozen=True)
class BoundsTuning:
    """The weights by which the three kinds of work share the time."""

    refuting: float = 1
    descent: float = 2
    ladder: float = 2  # at first
    patience: int = 400_000  # steps for each cell of the field, after which the ladder's halves


TUNING = BoundsTuning()


class Bounds(Gap):
    """No table wins in fewer than `lower` moves, and `best` is the fastest found.

    Three kinds of work share the time:

    - complete engines try to refute `lower`;
    - in the *descent*, a local search tries to beat `best`;
    - the rest work on a *ladder* of horizons, which lie closest together near `lower`. A tight
      horizon prunes so well that it is often easier than a loose one.

    Each is charged only for its steps since it last paid. So one that has just moved a bound gets
    the time until it has caught up, and the ladder gets ever less while it brings nothing.
    """

    objective = "longest"

    portfolios: dict[int, Portfolio] = field(default_factory=dict, name="attempts")
    descent: Portfolio | None = None

    @classmethod
    def begin(cls, question: Question, engine: str | None) -> "Bounds":
        team(engine, question.instance)  # refuses a wrong engine now, not in the first round
        return cls(question.instance.distance)

    def value(self, solution: Solution) -> int:
        return solution.worst_moves

    def is_impossible(self, question: Question) -> bool:
        return not self.best and self.lower > question.instance.horizon

    def refutation(self, question: Question) -> Refutation | None:
        """That one move less than the bound will not do."""
        if not self.lower:
            return None
        horizon = min(self.lower - 1, question.instance.horizon)
        return Refutation(question.changed(horizon=horizon), self.obstacle)

    def ceiling(self, question: Question) -> int:
        """The largest horizon that is still in doubt."""
        return self.best.worst_moves - 1 if self.best else question.instance.horizon

    def ladder(self, question: Question) -> list[int]:
        """Both ends, and `lower` rounded up to 2, 4, 8, ..., so that rungs stay while it creeps."""
        low, high = self.lower, self.ceiling(question)
        rungs = (low + -low % (1 << k) for k in range(high.bit_length()))
        return list(dict.fromkeys(h for h in (high, *rungs) if low <= h <= high))

    def finished(self, question: Question) -> bool:
        low, high = self.lower, self.ceiling(question)
        ends = [self.portfolios.get(low), self.portfolios.get(high)]
        if self.descent:
            ends.append(self.descent)
        return low > high or all(portfolio and portfolio.finished for portfolio in ends)

    def plan(
        self, question: Question, engine: str | None, slots: int, budget: int
    ) -> list[WorkerTask]:
        def fresh(descends: bool) -> Portfolio:
            engines = team(engine, question.instance, refuting=True)
            return Portfolio([each for each in engines if each.descends == descends])

        if not self.descent:
            self.descent = fresh(descends=True)
            self.descent.precheck = Precheck(done=True)  # it follows that of the ceiling
            self.descent.engines += hinted(question)
        self.portfolios = {h: self.portfolios.get(h) or fresh(False) for h in self.ladder(question)}
        live = {h: each for h, each in self.portfolios.items() if not each.finished}
        hints = (self.best.table, *question.hints) if self.best else question.hints
        ceiling = question.changed(horizon=self.ceiling(question))
        ceiling = replace(ceiling, hints=hints, floor=self.lower)
        asked = {h: replace(question.changed(horizon=h), hints=()) for h in live}
        checks = [task for h in live for task in live[h].checks(asked[h])[:slots]]
        if checks := self.descent.checks(ceiling) or checks[:slots]:
            return checks
        refuting: list[Arm] = []
        ladder: list[Arm] = []
        for arm in (arm for h in live for arm in live[h].arms(asked[h])):
            at_lower = arm.question.instance.horizon == self.lower
            if at_lower and arm.engine.complete:
                refuting.append(arm)
            else:
                ladder.append(arm)
        patience = TUNING.patience * question.instance.max_n * question.instance.max_m
        weight = TUNING.ladder / (1 + sum(arm.engine.steps for arm in ladder) / patience)
        descent = self.descent.arms(ceiling)
        groups = [(weight, ladder), (TUNING.refuting, refuting), (TUNING.descent, descent)]
        return share_out(groups, slots, budget)

    def review(self) -> None:
        for horizon, portfolio in self.portfolios.items():
            portfolio.review()
            if portfolio.refuted and horizon >= self.lower:
                self.lower, self.obstacle = horizon + 1, portfolio.obstacle
            self.offer(portfolio.solution)
        if self.descent:
            self.descent.review()
            self.offer(self.descent.solution)
            self.descent.reopen()
        self.narrow(self.lower)

    def narrow(self, lower: int) -> None:
        """Take a proved lower bound, and drop the portfolios that the bounds have settled."""
        self.raise_to(lower)
        upper = self.upper
        self.portfolios = {
            h: portfolio
            for h, portfolio in self.portfolios.items()
            if self.lower <= h and (upper is None or h < upper)
        }
        if upper == self.lower:
            self.descent = None
