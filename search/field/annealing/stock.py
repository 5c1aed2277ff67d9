"""What the tail-first search has learnt: the tails that have cores, and how restarts have fared."""

from dataclasses import dataclass, field
from random import Random

from stonefield.search.field.annealing.cooling import Pattern
from stonefield.search.field.annealing.tuning import TAIL_FIRST

Core = list[list[int]]  # the variables of the first rows


@dataclass(frozen=True)
class Outcome:
    """How one restart ended."""

    pattern: Pattern
    bridging: bool
    work: int
    costs: list[int]  # the least so far, at each hurdle that it reached
    core: Core | None = None


@dataclass
class Tail:
    pattern: Pattern
    cores: list[Core] = field(default_factory=list)
    bridges: int = 0  # that were tried
    hurdles: int = 0  # that those cleared

    @property
    def promise(self) -> float:
        """It grows with the hurdles that a bridge clears on average, and is high at first."""
        return ((self.hurdles + 3) / (self.bridges + 2)) ** 2


@dataclass
class Stage:
    """The record of all cores, or of all bridges."""

    work: int = 0
    costs: list[list[int]] = field(default_factory=list)  # the latest at each hurdle

    def clears(self, hurdle: int, cost: int) -> bool:
        """Successive halving: a restart goes on only if it is ahead of most that came as far."""
        earlier = self.costs[hurdle] if hurdle < len(self.costs) else []
        ahead = sum(other < cost for other in earlier)
        return ahead < TAIL_FIRST.clearing * (len(earlier) + 1)

    def record(self, outcome: Outcome) -> None:
        self.work += outcome.work
        self.costs += [[] for _ in outcome.costs[len(self.costs) :]]
        for earlier, cost in zip(self.costs, outcome.costs, strict=False):
            earlier[:] = [*earlier[-TAIL_FIRST.remembered :], cost]


@dataclass
class Stock:
    tails: list[Tail] = field(default_factory=list)
    cores: Stage = field(default_factory=Stage)
    bridges: Stage = field(default_factory=Stage)

    @property
    def bridge_is_due(self) -> bool:
        allowed = TAIL_FIRST.bridge_share * (self.cores.work - TAIL_FIRST.head_start)
        return bool(self.tails) and self.bridges.work < allowed

    def stage(self, bridging: bool) -> Stage:
        return self.bridges if bridging else self.cores

    def draw_tail(self, rng: Random) -> Tail:
        return rng.choices(self.tails, [tail.promise for tail in self.tails])[0]

    def record(self, outcome: Outcome) -> None:
        self.stage(outcome.bridging).record(outcome)
        tail = next((each for each in self.tails if each.pattern == outcome.pattern), None)
        if tail and outcome.bridging:
            tail.bridges += 1
            tail.hurdles += max(len(outcome.costs) - 1, 0)
        elif tail and outcome.core:
            tail.cores = [*tail.cores[-TAIL_FIRST.most_cores :], outcome.core]
        elif outcome.core:
            self.tails.sort(key=lambda each: -each.promise)
            self.tails[TAIL_FIRST.most_tails - 1 :] = [Tail(outcome.pattern, [outcome.core])]
