"""Retrograde analysis: ranks at any depth, in time linear in the moves (Ströhlein, 1970).

Positions are explored breadth first. Ranks then spread backwards from the final ones in rising
order: a position is won as soon as one successor is lost, and lost once all are won. What is never
reached is drawn, so cycles need no special care, and there is no recursion to run out of.

The same pass works on a graph that is explored only to some depth. A rank that it finds there is
exact if the play it stands for lies well inside the explored part. That settles bounded questions,
and most others, in games with infinitely many positions.
"""

from array import array
from collections.abc import Iterable
from heapq import heapify, heappop, heappush

from stonefield.models import InputError
from stonefield.models.exam.game import Game, Position, TooLarge
from stonefield.search.exam.tuning import BACKTRACK

Ranks = dict[Position, int | None]  # None is a draw

MOVES_PER_POSITION = 10  # moves are limited too, at this many times the limit of positions
_UNKNOWN = -2  # below every rank


class Budget:
    """The positions and moves that one solver may still look at."""

    def __init__(self, limit: int) -> None:
        if limit < 1:
            raise InputError("the limit of positions must be at least 1, not {given}", given=limit)
        self.limit = limit
        self.positions = self.moves = 0

    @property
    def share_used(self) -> float:
        return max(self.positions, self.moves / MOVES_PER_POSITION) / self.limit

    def spend(self, positions: int, moves: int) -> None:
        self.positions += positions
        self.moves += moves
        if self.positions > self.limit or self.moves > self.limit * MOVES_PER_POSITION:
            raise past_the_limit(self.limit)


def past_the_limit(limit: int) -> TooLarge:
    return TooLarge(
        "this question is past the limit of {positions:,} positions and {moves:,} moves: the game "
        "is too large, or endless. Narrow the range, ask about a bounded class such as W2, or "
        "raise --max-positions",
        positions=limit,
        moves=limit * MOVES_PER_POSITION,
    )


def solve(
    game: Game, starts: Iterable[Position], ranks: Ranks, budget: Budget, bound: int | None = None
) -> None:
    """Add the exact ranks of `starts`, which are not final, and of others on the way, to `ranks`.

    With a `bound`, a start is left out if it is drawn or ranks higher.
    """
    graph = _ExploredPositions(game, starts, ranks, budget)
    check_at = max(BACKTRACK.first_check, 8 * graph.start_count)
    while not graph.complete and (bound is None or graph.depth < bound + 2):
        try:
            graph.deepen()
        except TooLarge:
            if len(graph.positions) < BACKTRACK.last_resort and graph.settle_if_enough():
                return
            raise
        if len(graph.positions) >= check_at and not graph.complete:
            if graph.settle_if_enough():
                return
            check_at = 8 * len(graph.positions)
    graph.store(graph.spread())


class _ExploredPositions:
    """The unsolved positions near the starts, numbered in the order in which they were met.

    Moves to final or solved positions are summed up on the spot and take no memory. The others are
    kept backwards, as linked lists in flat arrays.
    """

    def __init__(self, game: Game, starts: Iterable[Position], ranks: Ranks, budget: Budget):
        self.game, self.ranks, self.budget = game, ranks, budget
        self.positions = [start for start in dict.fromkeys(starts) if start not in ranks]
        self.numbers = {start: number for number, start in enumerate(self.positions)}
        self.start_count = len(self.positions)
        self.layer_ends = [0]  # layer d is positions[layer_ends[d]:layer_ends[d + 1]]
        self.seeds: list[tuple[int, int]] = []  # (rank, position) offers that need no spreading
        self.open_moves = array("i")  # by position: its moves that are not yet known to lose
        self.slowest = array("i")  # by position: the highest rank among those that are
        self.first_edge = array("i", [-1]) * self.start_count
        self.next_edge, self.parent = array("i"), array("i")
        budget.spend(self.start_count, 0)

    @property
    def depth(self) -> int:
        return len(self.layer_ends) - 1

    @property
    def complete(self) -> bool:
        return self.layer_ends[-1] == len(self.positions)

    def deepen(self) -> None:
        """Look at the moves of one more layer."""
        game, ranks, numbers, positions = self.game, self.ranks, self.numbers, self.positions
        first_edge, next_edge, parent = self.first_edge, self.next_edge, self.parent
        final_rank, quickest = game.final_rank, game.lowest_rank == 0
        end = len(positions)
        for number in range(self.layer_ends[-1], end):
            unsolved: list[Position] = []
            best, slowest, escapes, moves, known = None, _UNKNOWN, 0, 0, len(positions)
            for child in game.moves(positions[number]):
                moves += 1
                if child in numbers:
                    unsolved.append(child)
                    continue
                rank = ranks.get(child, _UNKNOWN)
                if rank == _UNKNOWN and (rank := final_rank(child)) is None:
                    unsolved.append(child)
                elif rank is None:
                    escapes = 1
                elif rank % 2:
                    slowest = max(slowest, rank)
                else:
                    best = rank if best is None else min(best, rank)
                    escapes = 1
                    if rank == 0 and quickest:  # nothing beats this, so skip what lies beyond
                        unsolved.clear()
                        break
            for child in unsolved:
                target = numbers.setdefault(child, len(positions))
                if target == len(positions):
                    positions.append(child)
                    first_edge.append(-1)
                next_edge.append(first_edge[target])
                first_edge[target] = len(parent)
                parent.append(number)
            self.open_moves.append(len(unsolved) + escapes)
            self.slowest.append(slowest)
            if best is not None:
                self.seeds.append((best + 1, number))
            elif not unsolved and not escapes:
                self.seeds.append((slowest + 1 if moves else game.stuck_rank, number))
            self.budget.spend(len(positions) - known, moves)
        self.layer_ends.append(end)

    def spread(self) -> list[int | None]:
        """The rank that the explored moves prove for each position."""
        first_edge, next_edge, parents = self.first_edge, self.next_edge, self.parent
        open_moves, slowest = self.open_moves[:], self.slowest
        found: list[int | None] = [None] * len(self.positions)
        offers = self.seeds[:]
        heapify(offers)
        while offers:
            rank, number = heappop(offers)
            if found[number] is not None:
                continue
            found[number] = rank
            edge = first_edge[number]
            while edge >= 0:
                parent, edge = parents[edge], next_edge[edge]
                if found[parent] is not None:
                    continue
                if rank % 2 == 0:
                    heappush(offers, (rank + 1, parent))
                else:
                    open_moves[parent] -= 1
                    if not open_moves[parent]:
                        heappush(offers, (max(rank, slowest[parent]) + 1, parent))
        return found

    def settle_if_enough(self) -> bool:
        """Store what is exact so far, provided that it covers every start."""
        found = self.spread()
        if any(rank is None or rank + 2 > self.depth for rank in found[: self.start_count]):
            return False
        self.store(found)
        return True

    def store(self, found: list[int | None]) -> None:
        if self.complete:
            self.numbers.clear()
            self.ranks.update(zip(self.positions, found, strict=True))
            return
        # A play of rank r lasts at most r + 1 moves, and its last position must be explored too.
        for layer in range(self.depth):
            for number in range(self.layer_ends[layer], self.layer_ends[layer + 1]):
                rank = found[number]
                if rank is not None and layer + rank + 2 <= self.depth:
                    self.ranks[self.positions[number]] = rank
