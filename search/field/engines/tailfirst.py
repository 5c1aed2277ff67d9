"""The tail-first engine: it collects cores, and bridges them to their tails. It is incomplete.

All workers draw on one stock. Each works with a copy for a turn, and brings back its outcomes.
"""

from dataclasses import dataclass, field
from functools import partial
from random import Random
from typing import Any

import msgspec

from stonefield.search.field.annealing.stock import Outcome, Stock
from stonefield.search.field.annealing.tailfirst import Restart, next_restart
from stonefield.search.field.annealing.tuning import TAIL_FIRST, TUNING
from stonefield.search.field.engines.anneal import is_wide, mirrored
from stonefield.search.field.engines.base import Engine, TaskResult, pack, unpack
from stonefield.search.field.proofs.deepest import Reach, further
from stonefield.search.field.question import Question
from stonefield.search.runs.job import WorkerTask


@dataclass
class Chain:
    """One worker's restarts."""

    seed: int
    draws: int = 0
    restart: Restart | None = None
    outcomes: list[Outcome] = field(default_factory=list)  # of its last turn


class TailFirst(Engine, tag="tailfirst"):
    every_s = True
    in_default_team = True
    needs_tail = True

    chains: list[bytes] = msgspec.field(default_factory=list)  # each a packed `Chain`
    stock: bytes = pack(Stock())

    def delay(self, question: Question) -> int:
        """It pays only after seconds, so the others go first."""
        area = question.instance.max_n * question.instance.max_m
        return 0 if self.chains else TAIL_FIRST.delay + TUNING.delay_for_a_cell * area

    def plan(self, question: Question, slots: int, budget: int) -> list[WorkerTask]:
        def new_chain(number: int) -> bytes:
            return pack(Chain(question.seed + (number << 32)))

        work = partial(_search, question, self.stock, budget=budget)
        return self.take_turns(self.chains, new_chain, slots, work, slots)

    def take(self, home: list[Any], report: TaskResult[bytes]) -> None:
        if outcomes := unpack(report.states[0], Chain).outcomes:
            stock = unpack(self.stock, Stock)
            for outcome in outcomes:
                stock.record(outcome)
            self.stock = pack(stock)
        super().take(home, report)


def _search(
    question: Question, packed_stock: bytes, packed: bytes, budget: int
) -> tuple[int, TaskResult[bytes]]:
    chain, stock = unpack(packed, Chain), unpack(packed_stock, Stock)
    tall = question.transposed() if is_wide(question) else question
    chain.outcomes, steps, found, reach = [], 0, None, None
    while steps < budget and not found:
        if not chain.restart:
            chain.draws += 1
            chain.restart = next_restart(tall, stock, Random(f"{chain.seed} {chain.draws}"))
            steps += TUNING.start_steps
        spent, outcome, rule = chain.restart.advance(tall, stock, max(budget - steps, 1))
        steps += spent
        if isinstance(rule, Reach):
            reach = further(reach, rule)
        else:
            found = rule
        if outcome:
            stock.record(outcome)
            chain.outcomes.append(outcome)
            chain.restart = None
    result = TaskResult([pack(chain)], found, reach)
    return steps, mirrored(result) if is_wide(question) else result
