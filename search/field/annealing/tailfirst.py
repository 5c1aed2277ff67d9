"""The two kinds of restart of the tail-first search.

With a tight horizon, finite S are easy. What is hard is a tail that is fast enough for huge S, and
the step into it. So a *core* comes first: a tail, and first rows with which it wins the smallest S
and one period of huge ones. A *bridge* then keeps a core's tail and its very first rows, and
anneals the rows between, starting cold from the tail's own.
"""

from dataclasses import dataclass, field
from random import Random

from stonefield.search.field.annealing import starts
from stonefield.search.field.annealing.cooling import Cooling, Pattern, sampled
from stonefield.search.field.annealing.moves import BITS, COST, MARK, READ, SPENT, WEIGHT, S
from stonefield.search.field.annealing.stock import Core, Outcome, Stock
from stonefield.search.field.annealing.tuning import TAIL_FIRST, TUNING, UNIT, StageTuning
from stonefield.search.field.proofs.confirm import Offer
from stonefield.search.field.proofs.deepest import Reach
from stonefield.search.field.question import Question


@dataclass
class Restart:
    """A cooling that is looked at after each slice of its schedule."""

    cooling: Cooling
    core_top: int | None  # the largest of the small S that a core wins; None for a bridge
    slices: int = 0
    least: int | None = None  # cost
    costs: list[int] = field(default_factory=list)  # `least` at each hurdle
    extra: dict[int, float] = field(default_factory=dict)  # the weight that each S has gained

    @property
    def bridging(self) -> bool:
        return self.core_top is None

    def advance(
        self, question: Question, stock: Stock, budget: int
    ) -> tuple[int, Outcome | None, Offer | Reach | None]:
        """Work to the end of a slice: the steps, the outcome if it is over, and perhaps a rule."""
        cooling = self.cooling
        end = (self.slices + 1) * cooling.length // TAIL_FIRST.slices
        steps, rule = cooling.advance(question, budget, end - cooling.tally[SPENT])
        if isinstance(rule, Reach):
            goes_on = cooling.tally[SPENT] < end or self._ends_slice(stock)
            return steps, None if goes_on else self._outcome(), rule
        asked = question if self.bridging else question.changed(max_s=self.core_top)
        spent, verdict = cooling.judge(rule, asked)
        steps += spent
        if isinstance(verdict, Offer):
            if asked == question:
                return steps, self._outcome(), verdict
            return steps, self._outcome(self._core()), Reach(asked.instance.last_s, rule)
        if not verdict:
            return steps, self._outcome(), None
        outcome = None if cooling.learn(verdict) else self._outcome()
        return steps, outcome, Reach(verdict.s - 1, rule)

    def _ends_slice(self, stock: Stock) -> bool:
        """Whether the restart deserves another slice."""
        self.slices += 1
        self.least = min(self.cooling.cost, self.least or self.cooling.cost)
        if 2 * self.slices >= TAIL_FIRST.slices:
            self._stress_losses()
        hurdle = len(self.costs)
        if self.slices < TAIL_FIRST.hurdles[hurdle]:
            return True
        self.costs.append(self.least)
        if self.slices >= TAIL_FIRST.slices and self.least > TAIL_FIRST.nearly_won:
            return False
        is_last = self.slices == TAIL_FIRST.hurdles[-1]
        return not is_last and stock.stage(self.bridging).clears(hurdle, self.least)

    def _stress_losses(self) -> None:
        """An S gains weight while it stays lost, and slowly loses it again."""
        gain = (TAIL_FIRST.bridge if self.bridging else TAIL_FIRST.core).gain
        for line in self.cooling.sample:
            old = self.extra.get(line[S], 0)
            new = self.extra[line[S]] = TAIL_FIRST.fading * old + (gain if line[COST] else 0)
            line[WEIGHT] += round(new) - round(old)

    def _core(self) -> Core:
        """The first rows. Those that no sampled S read go back to the tail's."""
        cooling = self.cooling
        rows = [variable[:] for variable in cooling.variables[: cooling.plain]]
        for v in range(cooling.frozen, cooling.plain):
            if not any(line[READ] & (1 << v % BITS) for line in cooling.sample):
                rows[v][MARK] = 0
        return rows

    def _outcome(self, core: Core | None = None) -> Outcome:
        cooling = self.cooling
        return Outcome(cooling.pattern, self.bridging, cooling.tally[SPENT], self.costs, core)


def next_restart(question: Question, stock: Stock, rng: Random) -> Restart:
    prefix = rng.choice(starts.prefixes(question, TAIL_FIRST.exact) or [()])
    if stock.bridge_is_due:
        tail = stock.draw_tail(rng)
        return _bridge(question, rng, prefix, tail.pattern, rng.choice(tail.cores))
    hinted = list(filter(None, map(starts.pattern_of, question.hints)))
    if stock.tails and rng.random() < TAIL_FIRST.known_tail:
        pattern = stock.draw_tail(rng).pattern
        turn = rng.randrange(len(pattern)) if rng.random() < TAIL_FIRST.turned_tail else 0
        return _core(question, rng, prefix, pattern[turn:] + pattern[:turn])
    if hinted and rng.random() < TAIL_FIRST.hinted_tail:
        return _core(question, rng, prefix, rng.choice(hinted))
    free = rng.random() < TAIL_FIRST.free_tail
    period = rng.choice(TUNING.periods if free else TAIL_FIRST.periods)
    restart = _core(question, rng, prefix, starts.zigzag(question, rng, prefix, period))
    if free:
        restart.cooling.loose += period
    return restart


def _core(question: Question, rng: Random, prefix: starts.Prefix, pattern: Pattern) -> Restart:
    top = min(question.first_s + rng.randint(*TAIL_FIRST.core_sizes), question.instance.last_s)
    cooling = starts.from_tail(question, rng, prefix, pattern, top + TAIL_FIRST.core_margin)
    _aim(cooling, question, TAIL_FIRST.core, len(prefix), top)
    return Restart(cooling, top)


def _bridge(
    question: Question, rng: Random, prefix: starts.Prefix, pattern: Pattern, core: Core
) -> Restart:
    end = question.first_s + TAIL_FIRST.bridge_rows
    cooling = starts.from_tail(question, rng, prefix, pattern, end)
    shared = min(len(core), cooling.plain)
    cooling.variables[:shared] = [variable[:] for variable in core[:shared]]
    frozen = question.first_s + TAIL_FIRST.kept_rows - question.first_free
    top = min(end + TAIL_FIRST.bridge_margin, question.instance.last_s)
    _aim(cooling, question, TAIL_FIRST.bridge, frozen, top)
    return Restart(cooling, None)


def _aim(cooling: Cooling, question: Question, stage: StageTuning, frozen: int, top: int) -> None:
    """Free the rows after the `frozen` ones, and sample every S from there to `top`."""
    instance, first = question.instance, question.first_free
    cooling.frozen = min(frozen, cooling.plain - 1)
    cooling.loose = cooling.plain - cooling.frozen
    level = first + cooling.plain - TAIL_FIRST.level_rows
    small = range(max(min(first + cooling.frozen, top), question.first_s), top + 1)
    weights = (UNIT + round(stage.lean * max(level - s, 0)) for s in small)
    huge = [line[S] for line in cooling.sample[-cooling.period :] if line[S] > top]
    cooling.sample = [*map(sampled, small, weights), *(sampled(s, 3 * UNIT) for s in huge)]
    cooling.heat, cooling.coldest, cooling.exception_cost = stage.heat, stage.coldest, 0
    cells = max(instance.max_n * instance.max_m, TAIL_FIRST.length_cells)
    cooling.length = stage.length * cells // TAIL_FIRST.length_cells
