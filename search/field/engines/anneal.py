"""The annealing engine: restarts of a local search over rules. It is incomplete.

A restart first has to win a few of the smallest S and one period of large ones, and most end there.
Then the verifier names the first lost game, which joins the sample, and so on. A restart that gets
stuck is retried if it has come further than most. When minimizing, one that wins goes straight on
to a shorter horizon.
"""

from dataclasses import dataclass, field, replace
from functools import partial
from random import Random
from zlib import crc32

import msgspec

from stonefield.search.field.annealing import starts
from stonefield.search.field.annealing.cooling import Cooling
from stonefield.search.field.annealing.tuning import TUNING
from stonefield.search.field.engines.base import Engine, TaskResult, pack, unpack
from stonefield.search.field.proofs.confirm import Confirmation, Offer, Solution
from stonefield.search.field.proofs.deepest import Reach, further
from stonefield.search.field.question import Question
from stonefield.search.runs.job import WorkerTask


@dataclass
class Chain:
    """One worker's restarts."""

    seed: int
    draws: int = 0
    cooling: Cooling | None = None
    depths: list[int] = field(default_factory=list)  # how far the latest restarts came
    tried: list[int] = field(default_factory=list)  # checksums of hints

    def advance(self, question: Question, budget: int) -> tuple[int, Offer | Reach | None]:
        """Work to the end of a schedule, or until a rule wins the sample."""
        if not (cooling := self.cooling):
            self.cooling = self.restart(question)
            return TUNING.start_steps, None
        steps, rule = cooling.advance(question, budget, cooling.work_left)
        if isinstance(rule, Reach):
            if cooling.work_left <= 0:
                self.retry_or_drop(cooling, question)
            return steps, rule
        spent, outcome = cooling.judge(rule, question)
        if isinstance(outcome, Offer):
            cooling.depth = question.instance.last_s
            cooling.reheat(0)
            return steps + spent, outcome
        retries = cooling.retries if outcome and cooling.samples(outcome.s) else 0
        if outcome and cooling.learn(outcome):
            cooling.reheat(retries)
        else:
            self.cooling = None
        return steps + spent, Reach(outcome.s - 1, rule) if outcome else None

    def random(self) -> Random:
        self.draws += 1
        return Random(f"{self.seed} {self.draws}")

    def restart(self, question: Question) -> Cooling:
        rng, hints = self.random(), {crc32(str(hint).encode()): hint for hint in question.hints}
        untried = [key for key in hints if key not in self.tried]
        self.tried = [key for key in hints if key in self.tried] + untried[-1:]
        if untried or (hints and rng.random() < TUNING.from_hint):
            hint = hints[untried[-1] if untried else rng.choice(list(hints))]
            return starts.from_table(question, rng, hint)
        high = question.instance.horizon
        low = high if question.floor is None else question.floor
        horizon = rng.choice((high, low, rng.randint(low, high), rng.randint(low, high)))
        bare = replace(question.changed(horizon=horizon), hints=(), floor=None)
        patterns = list(map(starts.pattern_of, hints.values()))
        known = patterns and rng.random() < TUNING.known_pattern
        return starts.from_nothing(bare, rng, rng.choice(patterns) if known else None)

    def retry_or_drop(self, cooling: Cooling, question: Question) -> None:
        """The further half get two retries, the furthest quarter four, and so on."""
        further = sum(depth > cooling.depth for depth in self.depths)
        deserving = further * 2 ** (cooling.retries // 2 + 1) <= len(self.depths)
        won = cooling.depth == question.instance.last_s
        promising = won or cooling.depth >= question.first_s + TUNING.promising
        if promising and deserving and cooling.retries < TUNING.most_retries:
            cooling.reheat(cooling.retries + 1)
            if cooling.retries > 3 and self.random().random() < 0.5:
                cooling.double_period(question)
            return
        self.cooling = None
        if promising and not won:
            self.depths = [*self.depths[-TUNING.remembered :], cooling.depth]


class Anneal(Engine, tag="anneal"):
    every_s = True
    in_default_team = True
    descends = True

    chains: list[bytes] = msgspec.field(default_factory=list)  # each a packed `Chain`

    def delay(self, question: Question) -> int:
        """A move costs in proportion to the area, so on large fields the others go first."""
        area = question.instance.max_n * question.instance.max_m
        return 0 if self.chains else TUNING.delay + TUNING.delay_for_a_cell * area

    def plan(self, question: Question, slots: int, budget: int) -> list[WorkerTask]:
        def new_chain(number: int) -> bytes:
            return pack(Chain(question.seed + (number << 32)))

        work = partial(_search, question, budget=budget)
        return self.take_turns(self.chains, new_chain, slots, work, slots)


def _search(question: Question, packed: bytes, budget: int) -> tuple[int, TaskResult[bytes]]:
    chain, steps = unpack(packed, Chain), 0
    tall = question.transposed() if is_wide(question) else question
    best: Offer | None = None
    reach: Reach | None = None
    while steps < budget:
        spent, found = chain.advance(tall, budget - steps)
        steps += spent
        if isinstance(found, Reach):
            reach = further(reach, found)
            continue
        if not found or (best and isinstance(found, Confirmation)):
            continue
        best = found
        if isinstance(best, Confirmation) or tall.floor is None or best.worst_moves <= tall.floor:
            break
        shorter = tall.changed(horizon=best.worst_moves - 1)
        tall = replace(shorter, hints=(best.table, *tall.hints[1:]))
    result = TaskResult([pack(chain)], best, reach)
    return steps, mirrored(result) if is_wide(question) else result


def is_wide(question: Question) -> bool:
    """The kernels want tall fields, so a wide question is put to them transposed."""
    return question.instance.max_m > question.instance.max_n


def mirrored(result: TaskResult[bytes]) -> TaskResult[bytes]:
    states, found, reach = result
    if found:
        table = found.table.transposed()
        found = replace(found, table=table) if isinstance(found, Solution) else Confirmation(table)
    return TaskResult(states, found, reach and Reach(reach.max_s, reach.table.transposed()))
