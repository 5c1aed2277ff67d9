"""One task's work on its subtrees: in machine code where it can be, and else in plain Python."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from stonefield.models.tables import LOST
from stonefield.search.tables.interpreted import PlainSearcher
from stonefield.search.tables.question import Goal, TableQuestion
from stonefield.search.tables.samples import Sample
from stonefield.search.tables.search import EXHAUSTED, NEEDS_PYTHON, NEEDS_ROOM, PAUSED, SOLVED
from stonefield.search.tables.searcher import Searcher
from stonefield.search.tables.stopping import Stop
from stonefield.search.tables.subtrees import Subtree
from stonefield.search.tables.tuning import TUNING
from stonefield.verify.tables.playing import inconsistent


@dataclass
class Explored:
    """What one task did."""

    bound: int  # the cost of `solution`, if there is one
    subtrees: list[Subtree] = field(default_factory=list)  # what is left of its share
    solution: list[tuple[int, int]] | None = None  # the entries that it chose, with their values
    solutions: int = 0
    tables: int = 0
    samples: list[Sample] = field(default_factory=list)
    steps: int = 0
    plain_steps: int = 0  # among them


class Explorer:
    """Machine code spends a budget of steps. Nothing is known of what a plain step costs, so those
    go by the clock too."""

    def __init__(
        self,
        question: TableQuestion,
        bound: int,
        stop: Stop,
        proof: NDArray[np.int32] | None = None,
    ) -> None:
        self.question, self.stop, self.proof = question, stop, proof
        self.made = Explored(bound)
        self.plain = PlainSearcher(question, proof)
        self.compiled: dict[tuple[int, int], Searcher] = {}  # by levels and room
        self.rooms = list(TUNING.rooms)  # those that have not proved too small
        self.levels = list(TUNING.levels)
        self.left = 0  # of the budget, in compiled steps
        self.event = PAUSED  # why the search last stopped

    def explore(
        self, subtrees: list[Subtree], budget: int, samples: list[Sample], opening: bool
    ) -> Explored:
        """The `opening` is plain. The function must still answer the `samples` as it did."""
        made, self.left = self.made, budget
        if opening:
            self.plain.open()
        for subtree in subtrees:
            while subtree.ending is None and self.may_go_on():
                subtree = self.advance(subtree.under(made.bound), opening)
            made.subtrees.append(subtree)
        made.samples = self.plain.samples
        with self.stop.interruptible():
            if changed := self.plain.again.first_changed(samples + made.samples):
                raise inconsistent(self.question.problem, changed.case)
        counts = [each.counted() for each in (self.plain, *self.compiled.values())]
        made.solutions, made.tables = map(sum, zip(*counts, strict=True))
        return made

    def may_go_on(self) -> bool:
        """A play that has been given up is seen through, or no task might get past it."""
        is_solved = self.question.goal is Goal.FIND and self.made.solution is not None
        has_time = self.left > 0 and self.plain.seconds_left > 0
        return (has_time or self.event > LOST) and not (is_solved or self.stop.flag)

    def advance(self, subtree: Subtree, opening: bool) -> Subtree:
        self.levels = [levels for levels in self.levels if levels > len(subtree.levels)]
        fits = bool(self.levels and self.rooms)
        if self.question.program and fits and not (opening or self.event == NEEDS_PYTHON):
            searcher = self.compiled_searcher()
            searcher.load(subtree, self.made.bound)
            event = self.run_compiled(searcher)
        else:
            searcher = self.plain
            searcher.load(subtree, self.made.bound)
            event = self.run_plain()
        subtree = searcher.unload(event == EXHAUSTED)
        self.event = event
        if event == NEEDS_ROOM:
            del self.rooms[0]
        if event == SOLVED:
            self.made.solution = [(chosen.entry, chosen.value) for chosen in subtree.trail]
            self.made.bound = subtree.worst if self.question.costs else self.made.bound
        return subtree

    def compiled_searcher(self) -> Searcher:
        from stonefield.search.tables.compiled import CompiledSearcher

        if (sizes := (self.levels[0], self.rooms[0])) not in self.compiled:
            self.compiled[sizes] = CompiledSearcher(
                self.question, self.proof, self.stop.flag, *sizes
            )
        return self.compiled[sizes]

    def run_compiled(self, searcher: Searcher) -> int:
        while True:
            steps = max(min(self.left, TUNING.slice_steps), 1)
            event = searcher.advance(steps)
            self.spend(steps - searcher.state.steps, 1)
            if event != PAUSED or self.left <= 0 or self.stop.flag:
                self.left -= TUNING.exchange_steps
                return event

    def run_plain(self) -> int:
        steps = max(self.left // TUNING.plain_weight, 1)
        if self.event == NEEDS_PYTHON:
            steps = min(steps, TUNING.stint_steps)
        with self.stop.interruptible():
            event = self.plain.advance(steps)
        self.made.plain_steps += (spent := steps - self.plain.state.steps - self.plain.unspent)
        self.spend(spent, TUNING.plain_weight)
        return event

    def spend(self, steps: int, weight: int) -> None:
        self.made.steps += steps
        self.left -= steps * weight
