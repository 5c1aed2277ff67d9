"""The search as plain Python runs it, with the user's function as it is."""

import math
import time

import numpy as np
from numpy.typing import NDArray

from stonefield.models import InputError
from stonefield.models.tables import LOST, UNSET
from stonefield.search.tables.question import TableQuestion
from stonefield.search.tables.samples import Sample, SamplePlayer, keep
from stonefield.search.tables.search import NOWHERE, PAUSED, choose, is_probing, search
from stonefield.search.tables.searcher import Searcher
from stonefield.search.tables.state import BY_ENTRY, BY_LEVEL, KILLERS
from stonefield.search.tables.tuning import TUNING
from stonefield.verify.tables.playing import Player, inconsistent

MAX_LEVELS = 50_000  # their blames take memory by the square of this


class _CutShort(BaseException):
    """The opening's steps ran out in the middle of a play."""


class _Undecided(BaseException):
    """A probe came to an unset entry."""


class PlainSearcher(Searcher):
    """It blames all that a lost case has read, and plays each case from its start.

    A function that was translated depends on nothing but its arguments. Any other is watched: one
    play in `repeat_every` is played twice, and kept as a sample.
    """

    def __init__(self, question: TableQuestion, proof: NDArray[np.int32] | None) -> None:
        problem, entries = question.problem, question.sizes.size
        lengths = {
            **dict.fromkeys(BY_ENTRY, entries),
            **dict.fromkeys(BY_LEVEL, min(entries, MAX_LEVELS)),
            "killers": KILLERS,
            "tally": question.tallies,
        }
        super().__init__(
            question,
            proof,
            lambda name: np.zeros(lengths[name], np.int64),
            lambda name: [0] * lengths[name],
        )
        self.seconds_left = TUNING.task_seconds
        self.deadline = math.inf
        self.unspent = 0  # the steps that were left when the time ran out
        self.player = Player(problem, question.costs, self.read)
        self.again = SamplePlayer(problem, question.costs)
        self.repeat_every = TUNING.repeat_every
        self.overdraft = math.inf  # the steps that a play may take beyond those that are left
        self.plays = 0
        self.seen: dict[int, int] = {}  # the values that this play has read
        self.samples: list[Sample] = []

    def open(self) -> None:
        """Watch every play, and leave a long one to machine code if there will be any."""
        self.repeat_every = 1
        if self.question.program:
            self.overdraft = 0

    def search(self) -> int:
        self.deadline = time.monotonic() + self.seconds_left
        try:
            return search(self.state)
        except _CutShort:
            return PAUSED
        finally:
            self.seconds_left = self.deadline - time.monotonic()

    def play(self, case: int, level: int) -> int:
        s, self.seen = self.state, {}
        s.blame = 0
        s.steps -= 1
        self.plays += 1
        changed = None if level == NOWHERE else s.entry[level]
        try:
            cost = self.player.cost(case)
        except _Undecided:
            return -LOST
        if changed is not None and changed not in self.seen:  # the same play read it before
            raise inconsistent(self.question.problem, case)
        if self.plays % self.repeat_every == 0 and not self.question.program:
            self.repeat(Sample(case, list(self.seen.items()), cost))
        if time.monotonic() > self.deadline:
            self.unspent, s.steps = s.steps, 0
        return cost

    def read(self, entry: int) -> int:
        s = self.state
        s.steps -= 1
        if s.steps < -self.overdraft:
            raise _CutShort
        if entry in self.seen:
            return self.seen[entry]
        if s.value[entry] == UNSET:
            if is_probing(s):
                raise _Undecided
            if s.depth == MAX_LEVELS:
                message = "the search may have at most {most:,} choices open at once"
                raise InputError(message, most=MAX_LEVELS)
            choose(s, entry, 0, int(self.question.sizes[entry]) - 1, 0)
        s.blame |= s.reason[entry]
        value = self.seen[entry] = s.value[entry]
        return value

    def repeat(self, sample: Sample) -> None:
        started = time.monotonic()
        if self.again.cost(sample) != sample.cost or self.again.seen != self.seen.keys():
            raise inconsistent(self.question.problem, sample.case)
        if time.monotonic() - started < TUNING.sample_seconds:
            keep(self.samples, sample)
