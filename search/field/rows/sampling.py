"""One unbiased estimate of the number of winning tables, by sequential Monte Carlo.

A population of partial tables grows one S at a time. Each member's weight is the number of such
tables that it stands for. A member tries a sample of the rows that it needs next, and its children
are thinned at random. Both steps raise the weights so that their expected sum stays right.

The first S are often won in few ways. Those are listed once, as the *trunk* of every population.
"""

import math
import struct
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial

import numpy as np

from stonefield.search.field.question import Question
from stonefield.search.field.rows.allowing import allowed
from stonefield.search.field.rows.candidates import START, Candidates
from stonefield.search.field.rows.problem import all_survivors, rising
from stonefield.verify.field.kernels.codes import DOWN, LEFT, RIGHT, UP, Integers
from stonefield.verify.field.kernels.screen import NEXT, ROW, STAGE, WIDTH, Screener, Z
from stonefield.verify.field.kernels.simulator import OPEN

_ROW_BYTES, _pack = 16, struct.Struct("<4i").pack


@dataclass(frozen=True)
class SamplingTuning:
    """How many rows a member tries."""

    children: int = 6  # that it should have, going by the share that won at the last S
    least_draws: int = 64
    most_draws: int = 2048
    most_listed: int = 20_000  # with more candidates than this, draws are made and then filtered
    most_rows: int = 150_000  # in all the members, which bounds their memory
    slack: int = 4  # children are thinned once there are this many times too many
    trunk_width: int = 500
    trunk_steps: int = 40_000_000
    turn_steps: int = 10_000  # what Python's share is worth
    child_steps: int = 300


TUNING = SamplingTuning()

Member = tuple[float, int, bytes]  # the logarithm of its weight, the row it needs, its rows


@dataclass
class Population:
    """`members` wait to play the S of `stage`. Their children go `again` if they need one more row
    for that, and otherwise `ahead`. A member's rows are little-endian int32."""

    seed: tuple[int, ...]
    width: int
    stage: int = -1
    members: list[Member] = field(default_factory=list)
    again: list[Member] = field(default_factory=list)
    ahead: list[Member] = field(default_factory=list)
    turns: int = 0  # each has its own random numbers, so a run may stop between any two
    draws: int = TUNING.least_draws
    tried: int = 0  # rows, at this stage
    won: int = 0
    exact: bool = True  # nothing has been left to chance
    finished: bool = False

    @property
    def log_count(self) -> float | None:
        """The natural logarithm of the estimate, once it is finished. None stands for 0."""
        weights = [weight for weight, _, _ in self.members]
        return float(np.logaddexp.reduce(weights)) if weights else None


class Sampler:
    """Advances the populations of one question, whose precheck has found no obstacle."""

    def __init__(self, question: Question) -> None:
        self.question, self.candidates = question, Candidates(question)
        self.schedule = rising(question, question.instance.last_s)
        self.screener = Screener(question.instance, self.schedule, question.kept)
        self.listed = lru_cache(16)(partial(_listed, self.candidates))
        self.count = lru_cache(None)(self.candidates.count)
        self.steps = 0

    def trunk(self) -> Population:
        """A population between two stages, as far on as it gets with nothing left to chance."""
        first = self.question.first_s
        width = min(TUNING.trunk_width, widest(self.question))
        start = 0.0, first, self.screener.rows[:first].astype("<i4").tobytes()
        population = Population((), width, ahead=[start])
        trunk = population
        while population.exact and not population.finished and self.steps < TUNING.trunk_steps:
            if not (population.members or population.again):
                trunk = replace(population, members=[], again=[], ahead=population.ahead[:])
            self.advance(population, self.steps + 1)
        return population if population.exact and population.finished else trunk

    def advance(self, population: Population, budget: int) -> None:
        """Work until it is finished, or `steps` reaches `budget`."""
        while not population.finished and self.steps < budget:
            population.turns, self.steps = population.turns + 1, self.steps + TUNING.turn_steps
            rng = np.random.default_rng([*population.seed, population.turns])
            if population.members:
                self.expand(population, population.members.pop(), rng)
            elif population.again:
                population.members, population.again = _thin(population, population.again, rng), []
            else:
                self.next_stage(population, rng)

    def next_stage(self, population: Population, rng: np.random.Generator) -> None:
        population.stage += 1
        population.finished = population.stage == len(self.schedule) or not population.ahead
        ahead, population.ahead = population.ahead, []
        if population.finished:
            population.members = [(w + self.unread(rows), 0, b"") for w, _, rows in ahead]
            return
        open_row = _pack(OPEN, 0, 0, 0)
        population.members = [
            (w, z, rows + open_row) for w, z, rows in _thin(population, ahead, rng)
        ]
        wanted = TUNING.children * population.tried // max(population.won, 1)
        population.draws = min(max(wanted, TUNING.least_draws), TUNING.most_draws)
        population.tried = population.won = 0

    def unread(self, rows: bytes) -> float:
        """The logarithm of the ways to fill the rows that no game has read."""
        sizes = np.flatnonzero(np.frombuffer(rows, "<i4")[::4] == OPEN)
        return sum(math.log(self.count(z)) for z in sizes.tolist())

    def expand(self, population: Population, member: Member, rng: np.random.Generator) -> None:
        weight, z, rows = member
        batch, stands_for = self.draw(z, population.draws, rng)
        self.screener.restart(np.frombuffer(rows, "<i4").reshape(-1, 4))
        survivors, steps = all_survivors(self.screener, batch, population.stage)
        self.steps += steps + TUNING.child_steps * len(survivors)
        population.exact &= stands_for is None
        population.tried += len(batch) if stands_for is None else population.draws
        population.won += len(survivors)
        weight += math.log(stands_for or 1)
        before, after = rows[: _ROW_BYTES * z], rows[_ROW_BYTES * (z + 1) :]
        for survivor in survivors:
            child = weight, survivor[NEXT], before + _pack(*survivor[ROW]) + after
            is_ahead = survivor[STAGE] > population.stage
            (population.ahead if is_ahead else population.again).append(child)
        for children in (population.ahead, population.again):
            if len(children) > TUNING.slack * population.width:
                children[:] = _thin(population, children, rng)

    def draw(self, z: int, draws: int, rng: np.random.Generator) -> tuple[Integers, float | None]:
        """Some candidates for row z, and how many each stands for. None: they are all there are."""
        if (listed := self.listed(z)) is not None:
            if len(listed) <= draws:
                return listed.copy(), None
            return listed[np.sort(rng.choice(len(listed), draws, replace=False))], len(
                listed
            ) / draws
        instance, ways = self.question.instance, [RIGHT, DOWN]
        for back, side in ((UP, instance.max_n), (LEFT, instance.max_m)):
            ways += [back] if z < instance.min_s or side == 1 else []
        # Stars and bars: distinct places for the bars make a row, in as many orders for each.
        places = z + len(ways)
        parts = np.diff(np.sort(rng.integers(places, size=(draws, len(ways)))), prepend=-1) - 1
        batch = np.zeros((draws, WIDTH), np.int64)
        batch[:, Z], batch[:, ROW.start + np.array(ways)] = z, parts
        batch = batch[parts.min(axis=1) >= 0]
        stands_for = places ** len(ways) / math.factorial(len(ways)) / draws
        return batch[allowed(self.candidates.constraints, batch)], stands_for


def widest(question: Question) -> int:
    return max(TUNING.most_rows // question.instance.last_s, 1)


def _listed(candidates: Candidates, z: int) -> Integers | None:
    """All the candidates for row z, unless they are too many."""
    batch, cursors = candidates.page(z, START, min(math.comb(z + 4, 4) + 1, TUNING.most_listed))
    return batch if cursors[-1, 0] < 0 else None


def _thin(population: Population, members: list[Member], rng: np.random.Generator) -> list[Member]:
    """About `width` of them, each kept with a chance that follows its weight, up to certainty."""
    if len(members) <= population.width:
        return members
    population.exact = False
    weights = np.array([weight for weight, _, _ in members])
    shares = np.maximum(np.exp(weights - weights.max()), 1e-12)
    falling = np.sort(shares)[::-1]
    scales = (population.width - np.arange(population.width)) / falling[::-1].cumsum()[::-1][
        : population.width
    ]
    chances = np.minimum(shares * scales.max(), 1)
    kept = np.diff(np.floor(chances.cumsum() + rng.random()), prepend=0) > 0
    raised = (weights - np.log(chances)).tolist()
    return [(raised[k], *members[k][1:]) for k in np.flatnonzero(kept).tolist()]
