"""Ranks in a one-heap game whose moves take amounts that do not depend on the heap.

Heaps are ranked from 0 up. A lost heap marks every heap that can move to it as won, so only lost
heaps cost any work, and a game with many moves has few of them. Subtraction proposes a move, and
the rules themselves say whether it is legal.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from contextlib import suppress
from operator import itemgetter

from stonefield.models.exam.arithmetic import evaluator, names_in
from stonefield.models.exam.game import Game
from stonefield.models.exam.intervals import Scope
from stonefield.models.exam.machine import Machine
from stonefield.models.exam.parsing.moves import AMOUNT
from stonefield.models.exam.steps import Step
from stonefield.models.expressions import Expression, Name, Operation
from stonefield.search.exam.solve.retrograde import Budget, Ranks
from stonefield.search.exam.tuning import BACKTRACK

Take = tuple[int, int, int]  # the stones taken, the number of the step, and its amount

_NO_RANK = 1 << 62
_STONES = itemgetter(0)


def _taken(step: Step) -> Expression | None:
    """What a step subtracts, if that is the same for every heap."""
    match step.changes:
        case ((_, Operation("-", (Name("a"), taken))),) if "a" not in names_in(taken):
            return taken
    return None


class Sieve:
    def __init__(self, machine: Machine, game: Game, budget: Budget) -> None:
        self.machine, self.game, self.budget = machine, game, budget
        self._fits = machine.slots == ["a"] and all(map(_taken, machine.steps))
        self._ranks: list[int] = []
        self._lost: list[int] = []

    def suits(self, top: int) -> bool:
        """Whether the heaps up to `top` can be sieved, and are worth it."""
        return (
            self._fits
            and top <= self.budget.limit
            and self.machine.width((top,)) >= BACKTRACK.sieve_width
            and self.game.final_rank((top // 2,)) is None
            and self._takes(top) is not None
        )

    def extend(self, top: int, known: Ranks) -> None:
        """Add the ranks of all heaps up to `top` to `known`."""
        ranks, done, takes = self._ranks, len(self._ranks), self._takes(top)
        assert takes is not None
        ranks += [_NO_RANK] * (top + 1 - done)
        try:
            for heap in self._lost:
                self._mark(heap, takes, done)
            for heap in range(done, top + 1):
                rank = self.game.final_rank((heap,))
                if rank is None:
                    self.budget.spend(1, 0)
                    rank = self._slowest(heap, takes) if ranks[heap] == _NO_RANK else ranks[heap]
                    known[heap,] = rank
                ranks[heap], done = rank, heap + 1
                if rank % 2 == 0:
                    self._lost.append(heap)
                    self._mark(heap, takes, done)
        finally:  # the budget may have run out
            del ranks[done:]

    def _mark(self, lost: int, takes: list[Take], done: int) -> None:
        """Offer a win to the heaps from `done` on that can move to `lost`."""
        ranks, rank, allows = self._ranks, self._ranks[lost] + 1, self.machine.allows
        first, last = (bisect_left(takes, end - lost, key=_STONES) for end in (done, len(ranks)))
        self.budget.spend(0, 1 + (last - first) // BACKTRACK.looks_per_move)
        for stones, step, amount in takes[first:last]:
            if ranks[lost + stones] > rank and allows((lost + stones,), step, amount):
                ranks[lost + stones] = rank

    def _slowest(self, heap: int, takes: list[Take]) -> int:
        """The rank of a heap that has no move to a lost one."""
        ranks, allows, slowest = self._ranks, self.machine.allows, -_NO_RANK
        fitting = takes[: bisect_right(takes, heap, key=_STONES)]
        self.budget.spend(0, 1 + len(fitting) // BACKTRACK.looks_per_move)
        for stones, step, amount in fitting:
            if ranks[heap - stones] > slowest and allows((heap,), step, amount):
                slowest = ranks[heap - stones]
        return self.game.stuck_rank if slowest == -_NO_RANK else slowest + 1

    def _takes(self, top: int) -> list[Take] | None:
        """All that a heap up to `top` may lose in one move. None if unclear, or if it may grow."""
        with suppress(ArithmeticError):
            takes = sorted(self._each_take(Scope({"a": (0, top)})))
            if not takes or takes[0][0] >= 0:
                return [take for take in takes if take[0]]
        return None

    def _each_take(self, scope: Scope) -> Iterator[Take]:
        for number, step in enumerate(self.machine.steps):
            taken = _taken(step)
            assert taken is not None
            ends = [scope.interval(scope.value(end)) for end in step.amounts or ()] or [(0, 0)]
            low, high, stones = ends[0][0], ends[-1][1], evaluator(taken, [AMOUNT])
            if high - low > self.budget.limit:
                raise OverflowError
            yield from ((stones([amount]), number, amount) for amount in range(low, high + 1))
