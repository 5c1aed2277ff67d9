"""Closing in on the least horizon from both sides."""

from dataclasses import dataclass, replace

from msgspec import field

from stonefield.search.field.engines.base import Engine
from stonefield.search.field.engines.hinted import Hinted, hinted
from stonefield.search.field.engines.portfolio import Arm, Portfolio, share_out, team
from stonefield.search.field.objectives.gap import Gap
from stonefield.search.field.proofs.certificate import Refutation
from stonefield.search.field.proofs.confirm import Confirmation, Solution
from stonefield.search.field.proofs.precheck import Precheck
from stonefield.search.field.question import Question
from stonefield.search.runs.job import WorkerTask


@dataclass(frozen=True)
class BoundsTuning:
    """The weights by which the kinds of work share the time."""

    loosest: float = 16  # at first
    refuting: float = 1
    descent: float = 2
    tail_first: float = 4
    ladder: float = 2  # at first
    harder: float = 3  # at first, times all of those, for the harder question
    patience: int = 400_000  # steps for each cell of the field, after which those halve
    trial_steps: int = 8_000_000  # in which a complete engine may refute a rung above `lower`
    hardest_min_s: int = 4  # with fewer stones, no table wins on 3 x 3


TUNING = BoundsTuning()


class Bounds(Gap):
    """No table wins in fewer than `lower` moves, and `best` is the fastest found.

    These kinds of work share the time:

    - until there is a table, all engines try the loosest horizon;
    - complete engines try to refute `lower`, and briefly each rung, which takes large steps;
    - in the *descent*, a local search tries to beat `best`;
    - the tail-first search tries to reach `lower`;
    - the rest work on a *ladder* of horizons, which lie closest together near `lower`. A tight
      horizon prunes so well that it is often easier than a loose one.

    So does a small MINS. Above the smallest, the `harder` question is worked on too: its tables
    serve here, and its bounds do not.

    Each is charged only for its steps since it last paid. So one that has just moved a bound gets
    the time until it has caught up, and the ladder gets ever less while it brings nothing.
    """

    objective = "longest"

    portfolios: dict[int, Portfolio] = field(default_factory=dict, name="attempts")
    descent: Portfolio | None = None
    harder: "Bounds | None" = None

    @classmethod
    def begin(cls, question: Question, engine: str | None) -> "Bounds":
        team(engine, question.instance)  # refuses a wrong engine now, not in the first round
        distance = question.instance.distance
        has_harder = question.instance.min_s > TUNING.hardest_min_s and not question.model
        return cls(distance, harder=cls(distance) if has_harder else None)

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

    def engines(self) -> list[Engine]:
        portfolios = (*self.portfolios.values(), self.descent)
        own = [engine for each in portfolios if each for engine in each.engines]
        return own + (self.harder.engines() if self.harder else [])

    def plan(
        self, question: Question, engine: str | None, slots: int, budget: int
    ) -> list[WorkerTask]:
        checks, groups = self.work(question, engine)
        if self.harder:
            harder = question.changed(min_s=TUNING.hardest_min_s, horizon=self.ceiling(question))
            if self.harder.finished(harder):
                self.harder = None
            else:
                more_checks, more_groups = self.harder.work(harder, engine)
                checks += more_checks
                scale = _waned(TUNING.harder, self.harder.engines(), question)
                groups += [(scale * weight, arms) for weight, arms in more_groups]
        return checks[:slots] or share_out(groups, slots, budget)

    def work(
        self, question: Question, engine: str | None
    ) -> tuple[list[WorkerTask], list[tuple[float, list[Arm]]]]:
        """The checks that come first, and the groups that share the time."""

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
        checks = self.descent.checks(ceiling) + [t for h in live for t in live[h].checks(asked[h])]
        arms = [arm for h in sorted(live, reverse=True) for arm in live[h].arms(asked[h])]
        return checks, [*self.groups(question, arms), (TUNING.descent, self.descent.arms(ceiling))]

    def groups(self, question: Question, arms: list[Arm]) -> list[tuple[float, list[Arm]]]:
        loosest, refuting, tail_first, ladder = [], [], [], []
        for arm in arms:
            horizon, engine = arm.question.instance.horizon, arm.engine
            if horizon == question.instance.horizon and not self.best:
                loosest.append(arm)
            elif engine.complete and (horizon == self.lower or engine.steps < TUNING.trial_steps):
                refuting.append(arm)
            elif engine.needs_tail and horizon == self.lower:
                tail_first.append(arm)
            else:
                ladder.append(arm)
        loosest_weight = _waned(TUNING.loosest, [arm.engine for arm in loosest], question)
        return [
            (max(loosest_weight, TUNING.refuting), loosest),
            (_waned(TUNING.ladder, [arm.engine for arm in ladder], question), ladder),
            (TUNING.refuting, refuting),
            (TUNING.tail_first, tail_first),
        ]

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
        if self.harder:
            self.review_harder(self.harder)

    def review_harder(self, harder: "Bounds") -> None:
        """Its longest game may be one that is not played here, so its table is verified anew."""
        before = harder.best
        harder.review()
        harder.narrow(self.lower)
        if self.descent and harder.best and harder.best is not before:
            self.descent.engines.append(Hinted(confirmation=Confirmation(harder.best.table)))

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


def _waned(weight: float, engines: list[Engine], question: Question) -> float:
    patience = TUNING.patience * question.instance.max_n * question.instance.max_m
    return weight / (1 + sum(engine.steps for engine in engines) / patience)
