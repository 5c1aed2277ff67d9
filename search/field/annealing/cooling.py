"""One restart of the annealer, as plain data, and the rule that it stands at."""

import itertools
from dataclasses import dataclass, replace

import numpy as np

from stonefield.models.field import Table
from stonefield.models.field.formula import Formula
from stonefield.search.field.annealing.cost import new_evaluator
from stonefield.search.field.annealing.moves import (
    COLDEST,
    COST,
    NEW_READ,
    SPENT,
    WEIGHT,
    S,
    Walk,
    anneal,
)
from stonefield.search.field.annealing.tuning import ONE, TUNING, UNIT
from stonefield.search.field.proofs.conditions import breach
from stonefield.search.field.proofs.confirm import Confirmation, Offer
from stonefield.search.field.proofs.deepest import Reach
from stonefield.search.field.question import Question
from stonefield.search.field.rows.allowing import new_constraints
from stonefield.verify.field import Failure
from stonefield.verify.field.kernels.codes import LEFT, UP
from stonefield.verify.field.kernels.simulator import WORK

Pattern = list[list[int]]  # the variables of the classes


@dataclass
class Cooling:
    """The fields that `moves.Walk` shares have the same meaning here."""

    horizon: int  # what it aims at
    plain: int
    frozen: int
    period: int
    most: int
    heat: int
    length: int
    variables: list[list[int]]
    sideways: list[tuple[int, int, int]]  # (z, up, left) of free rows that must move that way
    sample: list[list[int]]
    fields: list[tuple[int, int]]  # the watched ones
    tally: list[int]
    scramble: tuple[int, int]  # the variables that are still to get random values
    depth: int = 0  # the largest S that the verifier has had to name
    last_good: list[list[int]] | None = None
    retries: int = 0  # schedules that have ended in a row with the sample still lost
    loose: int = 0  # 0: all that are not frozen
    coldest: int = COLDEST
    exception_cost: int = TUNING.exception_cost

    @property
    def work_left(self) -> int:
        return self.length * (1 + self.retries) - self.tally[SPENT]

    @property
    def cost(self) -> int:
        return sum(line[COST] * line[WEIGHT] for line in self.sample)

    @property
    def pattern(self) -> Pattern:
        return self.variables[self.plain :]

    def advance(self, question: Question, budget: int, work: int) -> tuple[int, Table | Reach]:
        """Anneal for so much work, or to the end of the budget. Gives the steps, and a rule that
        has won the sample, or else the rows that have won its first S."""
        self.horizon = min(self.horizon, question.instance.horizon)
        instance = replace(question.instance, horizon=self.horizon)
        end = question.first_free + self.plain
        rows = np.zeros((max(end, *(line[S] + 1 for line in self.sample)), 4), np.int32)
        if question.kept:
            rows[: question.first_free] = question.kept.array(question.kept.plain)
        for z, up, left in self.sideways:
            rows[z, UP], rows[z, LEFT] = up, left
        at = new_evaluator(instance, rows, self.fields)
        walk = Walk(
            first=question.first_free,
            plain=self.plain,
            frozen=self.frozen,
            loose=self.loose or len(self.variables) - self.frozen,
            coldest=self.coldest,
            exception_cost=self.exception_cost,
            period=self.period,
            min_s=instance.min_s,
            last=instance.last_s,
            most=self.most,
            heat=self.heat,
            length=self.length * (1 + self.retries),
            constraints=new_constraints(question.constraints),
            variables=np.array(self.variables, np.int64),
            sample=np.array(self.sample, np.int64),
            tally=np.array(self.tally, np.int64),
        )
        until = self.tally[SPENT] + min(work, budget * TUNING.work_in_a_step)
        cost = anneal(walk, at, *self.scramble, until)
        self.variables, self.sample = walk.variables.tolist(), walk.sample.tolist()
        self.tally, self.scramble = walk.tally.tolist(), (0, 0)
        steps = (
            TUNING.call_steps + int(at.board.tally[WORK]) // TUNING.work_in_a_step + 4 * len(rows)
        )
        if cost:
            won = {line[S] for line in self.sample if not line[COST]}
            first = min(line[S] for line in self.sample)
            lost = next(s for s in itertools.count(first) if s not in won)
            return steps, Reach(lost - 1, Table(rows[1:lost]))
        self.last_good = [each[:] for each in self.variables]
        sizes = range(end, end + self.period) if end <= instance.last_s else ()
        tail = (self.variables[self.plain + z % self.period] for z in sizes)
        return steps, Table(rows[1:end], (_formulas(*each) for each in tail))

    def judge(self, rule: Table, question: Question) -> tuple[int, Offer | Failure | None]:
        """The verifier's word on a rule that has won the sample, and the steps that it took."""
        if breach(rule, question):  # a class is held to the constraints at only three sizes
            return 0, None
        return Confirmation(rule).advance(replace(question.instance, horizon=self.horizon))

    def samples(self, s: int) -> bool:
        return any(line[S] == s for line in self.sample)

    def learn(self, lost: Failure) -> bool:
        """Add a game that the verifier saw lost to the sample. Was anything about it new?"""
        self.depth = max(self.depth, lost.s)
        if not self.samples(lost.s):
            self.sample[TUNING.most_sampled - 1 :] = [sampled(lost.s)]
        elif (lost.n, lost.m) not in self.fields:
            self.fields.append((lost.n, lost.m))
        else:
            return False
        return True

    def reheat(self, retries: int) -> None:
        """Start a schedule from the last rule that won its sample. What stayed lost weighs more."""
        self.retries, self.tally[SPENT] = retries, 0
        self.heat = TUNING.reheats[retries % len(TUNING.reheats)] * ONE * UNIT // 10
        if retries and self.last_good:
            self.variables = [each[:] for each in self.last_good]
            for line in self.sample:
                if line[COST] > 0:
                    line[WEIGHT] += UNIT // 2

    def double_period(self, question: Question) -> None:
        """The same rule with more classes to change, if the period and the table allow it."""
        end = question.first_free + self.plain + 2 * self.period
        if 2 * self.period > TUNING.longest_period or end > question.instance.last_s:
            return
        self.variables += [each[:] for each in self.variables[self.plain :]]
        largest = max(line[S] for line in self.sample)
        far = range(max(largest - 2 * self.period, end), largest - self.period)
        self.sample += [sampled(s + 1) for s in far if not self.samples(s + 1)]
        self.period, self.last_good = 2 * self.period, [each[:] for each in self.variables]


def sampled(s: int, weight: int = UNIT) -> list[int]:
    line = [0] * (NEW_READ + 1)
    line[S], line[WEIGHT] = s, weight
    return line


def _formulas(right: int, down: int, heavy: int) -> tuple[Formula, ...]:
    return Formula(0, 0), Formula(1 - heavy, right), Formula(heavy, down), Formula(0, 0)
