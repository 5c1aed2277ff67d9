"""A local search for a smaller total, from the best table.

A move gives one row another value that wins its own S, and plays on upwards. Each S that is then
lost gets its cheapest winning row. The move stands if the total has not grown by much.
"""

from dataclasses import dataclass
from functools import lru_cache, partial
from random import Random

import numpy as np

from stonefield.models.field import Table
from stonefield.models.field.table import Rows
from stonefield.search.field.engines.base import Engine
from stonefield.search.field.objectives.bounding import Cheapest
from stonefield.search.field.objectives.pricing import least_for_one_s, prices
from stonefield.search.field.question import Question
from stonefield.search.field.rows.candidates import START, Candidates
from stonefield.search.field.rows.problem import all_survivors, rising
from stonefield.search.runs.job import WorkerTask
from stonefield.verify.field.kernels.codes import Integers
from stonefield.verify.field.kernels.screen import ROW, Screener
from stonefield.verify.field.playing import batches


@dataclass(frozen=True)
class PolishTuning:
    """A *share* is of the least total for one S. Each walk, or move, draws a value from a tuple."""

    most_rows: int = 10_000  # only the last so many change, which bounds the work of a move
    menus: tuple[int, ...] = (64, 256, 256, 2048)  # candidates for a row
    heats: tuple[float, ...] = (0, 0, 0.002, 0.01)  # the share by which a move may be worse
    noises: tuple[float, ...] = (0, 0.001, 0.02)  # the share that blurs the choice of a row
    lead: float = 0.04  # a move is dropped once it is behind by this share more
    grafts: float = 0.1  # of the walks start with the cheapest first rows that are known
    call_steps: int = 15_000  # what Python's share of one call is worth


TUNING = PolishTuning()


class Polish(Engine):
    """Each task is one walk. Its owner sets where they `start`, and takes what is `found`."""

    walks: int = 0
    start: Cheapest | None = None
    graft: Table | None = None
    found: Cheapest | None = None

    def plan(self, question: Question, slots: int, budget: int) -> list[WorkerTask]:
        assert self.start
        work = partial(_walk, question, self.start, self.graft, budget)
        self.walks, self.start = self.walks + slots, None
        seeds = (f"{question.seed} {self.walks - k}" for k in range(slots))
        return [WorkerTask(partial(work, seed), self._take) for seed in seeds]

    def _take(self, found: Cheapest | None) -> None:
        if found and (not self.found or found.total < self.found.total):
            self.found = found


def _walk(
    question: Question, start: Cheapest, graft: Table | None, budget: int, seed: str
) -> tuple[int, Cheapest | None]:
    rng = Random(seed)
    walk, best = _Walk(question, start.table, rng), None
    unchanged = start.total - int(walk.totals.sum())
    budget += walk.steps
    if graft and walk.first == question.first_free and rng.random() < TUNING.grafts:
        rows = walk.rows.copy()
        rows[: graft.plain + 1] = graft.array(graft.plain)
        walk.play_on(rows, question.first_s, np.inf)
    heat = rng.choice(TUNING.heats) * walk.unit
    while walk.steps < budget:
        walk.move(heat * rng.expovariate(1))
        if (total := unchanged + int(walk.totals.sum())) < (best or start).total:
            best = Cheapest(total, Table(walk.rows[1:]))
    return walk.steps, best


class _Walk:
    """A winning table, and the total for each S from the `first` row that may change."""

    def __init__(self, question: Question, table: Table, rng: Random) -> None:
        self.question, self.rng, self.last = question, rng, question.instance.last_s
        self.first = max(question.first_free, self.last + 1 - TUNING.most_rows)
        self.unit, self.steps = least_for_one_s(question.instance), 0
        self.screener = Screener(question.instance, rising(question, self.last))
        self.menu = lru_cache(128)(partial(_menu, Candidates(question), rng.choice(TUNING.menus)))
        self.rows, self.totals = table.array(self.last), np.zeros(self.last + 1, np.int64)
        self.play(self.rows, self.totals, max(self.first, question.first_s))

    def move(self, allowance: float) -> None:
        z, rows = self.rng.randint(self.first, self.last), self.rows.copy()
        self.steps += TUNING.call_steps + len(rows)
        if z >= self.question.first_s:
            self.choose(rows, z, self.rng.choice(TUNING.noises))
        elif len(menu := self.menu(z)):
            rows[z] = menu[self.rng.randrange(len(menu)), ROW]
        if (rows[z] != self.rows[z]).any():
            self.play_on(rows, max(z, self.question.first_s), allowance)

    def play_on(self, rows: Rows, s: int, allowance: float) -> None:
        """Mend `rows` from S = `s` on, and take them if the total grows by at most `allowance`."""
        totals = self.totals.copy()
        while (lost := self.play(rows, totals, s)) <= self.last:
            behind = totals.sum() - self.totals.sum() > allowance + TUNING.lead * self.unit
            if behind or not self.choose(rows, lost, 0):
                return
            s = lost
        if totals.sum() - self.totals.sum() <= allowance:
            self.rows, self.totals = rows, totals

    def play(self, rows: Rows, totals: Integers, s: int) -> int:
        """Note the totals from S = `s` on, and give the first S that is not won."""
        for batch in batches(rows, self.question.instance, s, self.last, 1):
            totals[batch.first : batch.last + 1], s = batch.total, batch.last + 1
            self.steps += batch.steps + TUNING.call_steps
        return s

    def choose(self, rows: Rows, s: int, noise: float) -> bool:
        """Make row `s` a cheap one that wins S = `s`, if the menu has any."""
        screener, menu, stage = self.screener, self.menu(s).copy(), s - self.question.first_s
        screener.restart(rows[:s])
        winners, screening = all_survivors(screener, menu, stage)
        sums, pricing = prices(screener, winners, stage)
        self.steps += screening + pricing + TUNING.call_steps
        blurred = [total + self.rng.random() * (1 + noise * self.unit) for total in sums]
        if blurred:
            rows[s] = winners[blurred.index(min(blurred))][ROW]
        return bool(blurred)


def _menu(candidates: Candidates, size: int, z: int) -> Integers:
    return candidates.page(z, START, size)[0]
