"""The search's state, and how a subtree gets into it and out again."""

from collections import Counter
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from stonefield.models.tables import UNSET
from stonefield.search.tables.blame import above, only
from stonefield.search.tables.question import Goal, TableQuestion
from stonefield.search.tables.search import EXHAUSTED, NOWHERE, SOLVED, jump_back
from stonefield.search.tables.state import BLAMES, BY_ENTRY, BY_LEVEL, KILLERS, State
from stonefield.search.tables.subtrees import Chosen, Level, Long, Subtree


class Searcher:
    """A subclass gives the state its arrays, and runs `search` on it."""

    def __init__(
        self,
        question: TableQuestion,
        proof: NDArray[np.int32] | None,
        integers: Callable[[str], NDArray[np.int64]],
        blames: Callable[[str], Any],
    ) -> None:
        self.question = question
        names = [name for name in (*BY_ENTRY, *BY_LEVEL, "killers", "tally") if name not in BLAMES]
        self.arrays = {name: integers(name) for name in names}
        self.arrays["value"][:], self.arrays["weight"][:] = question.given, question.weights
        views: dict[str, Any] = {name: array.data for name, array in self.arrays.items()}
        self.state = State(
            cases=len(question.problem.cases),
            costs=question.costs,
            tallying=bool(question.tallies),
            recording=proof is not None,
            play=self.play,
            reason=blames("reason"),
            conflict=blames("conflict"),
            proof=[] if proof is None else proof.data,
            **views,
        )
        self.solutions: Counter[int] = Counter()  # not in `tally`, by `TableQuestion.ways`

    def play(self, case: int, level: int) -> int:
        raise NotImplementedError

    def search(self) -> int:
        raise NotImplementedError

    def advance(self, steps: int) -> int:
        """Search for about so many steps, and say why it stopped. A count goes past solutions."""
        s = self.state
        s.steps = steps
        while (event := self.search()) == SOLVED and self.question.goal is Goal.COUNT:
            self.solutions[self.question.ways(self.arrays["trail"][: s.length])] += 1
            s.blame = above(s.depth)
            if jump_back(s) == NOWHERE:
                return EXHAUSTED
        return event

    def counted(self) -> tuple[int, int]:
        """The solutions so far, and the whole tables that they stand for."""
        question, tally, solutions = self.question, self.arrays["tally"], self.solutions.copy()
        for kind in np.flatnonzero(tally).tolist():
            solutions[question.ways_of_kind(kind)] += int(tally[kind])
        tables = sum(count * (question.tables // ways) for ways, count in solutions.items())
        return solutions.total(), tables

    def load(self, subtree: Subtree, bound: int) -> None:
        s = self.state
        for place in range(s.length):
            s.value[s.trail[place]] = UNSET
        for place, chosen in enumerate(subtree.trail):
            s.trail[place] = chosen.entry
            s.value[chosen.entry], s.reason[chosen.entry] = chosen.value, chosen.reason
        for depth, level in enumerate(subtree.levels):
            s.entry[depth] = s.trail[level.place]
            s.reason[s.entry[depth]] = only(depth)
            s.place[depth], s.last[depth] = level.place, level.last
            s.conflict[depth], s.proof_at[depth] = level.conflict, level.proof_at
            s.position_at[depth], s.worst_at[depth] = level.position, level.worst
            s.resumable[depth] = 0
        self.arrays["killers"][:] = (subtree.killers + [NOWHERE] * KILLERS)[:KILLERS]
        s.probe = KILLERS if subtree.probe is None else subtree.probe
        s.length, s.depth, s.shared = len(subtree.trail), len(subtree.levels), subtree.shared
        s.position, s.front, s.written = subtree.position, subtree.front, subtree.written
        s.worst, s.bound = subtree.worst, bound

    def unload(self, exhausted: bool) -> Subtree:
        s = self.state
        levels = [
            Level(
                s.place[depth],
                s.last[depth],
                Long(s.conflict[depth]),
                s.position_at[depth],
                s.worst_at[depth] if s.costs else s.worst,
                s.proof_at[depth],
            )
            for depth in range(s.depth)
        ]
        with_level = {level.place for level in levels}
        trail = [
            Chosen(entry, s.value[entry], Long(0 if place in with_level else s.reason[entry]))
            for place, entry in enumerate(self.arrays["trail"][: s.length].tolist())
        ]
        return Subtree(
            [case for case in self.arrays["killers"].tolist() if case != NOWHERE],
            trail,
            levels,
            shared=s.shared,
            position=s.position,
            worst=s.worst,
            front=s.front,
            probe=s.probe if s.probe < KILLERS else None,
            written=s.written,
            ending=Long(s.blame) if exhausted else None,
        )
