"""Exact answers about single positions, in the ranks that `models.exam.game` defines."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice

from stonefield.models.exam.classes import After, Class, Junction, Play, Rank, atoms, is_deep
from stonefield.models.exam.game import MAX_POSITIONS, Game, Outcome, Position, reaches
from stonefield.models.exam.machine import Machine, machine_of
from stonefield.search.exam.solve import retrograde
from stonefield.search.exam.solve.sieve import Sieve
from stonefield.search.exam.tuning import BACKTRACK


def is_shallow(wanted: Class) -> bool:
    """Whether looking ahead decides the class."""
    return not is_deep(wanted) and _highest_rank(wanted) <= BACKTRACK.shallow_rank


def _highest_rank(wanted: Class) -> int:
    ranks = [atom.rank for atom in atoms(wanted) if isinstance(atom, Rank)]
    ranks += [_highest_rank(atom.then) + 1 for atom in atoms(wanted) if isinstance(atom, After)]
    return max(ranks, default=0)


def _shallow_needs(wanted: Class) -> list[Class]:
    """Shallow classes that every member of `wanted` belongs to."""
    if isinstance(wanted, Junction) and wanted.operator == "and":
        return [need for part in wanted.parts for need in _shallow_needs(part)]
    return [wanted] if is_shallow(wanted) else []


class Lookahead:
    """Solves positions of `game` on demand and remembers them.

    Raises `TooLarge` once it has met more than `max_positions` in all.
    """

    def __init__(self, game: Game, max_positions: int = MAX_POSITIONS) -> None:
        self.game = game
        self.budget = retrograde.Budget(max_positions)
        self._ranks: retrograde.Ranks = {}
        self._above: dict[Position, int] = {}  # drawn, or of a higher rank than this
        self._tested: dict[Position, int] = {}  # two bits for each shallow bound: asked, holds
        self._plays: dict[tuple[Position, int], bool] = {}
        self._lowest = game.lowest_rank
        machine = machine_of(game)
        self._sieve = Sieve(machine, game, self.budget) if machine else None
        if machine and any(step.amounts and step.guard for step in machine.steps):
            self.game = replace(game, moves=partial(self._metered_moves, machine))

    def _metered_moves(self, machine: Machine, position: Position) -> Iterator[Position]:
        """Amounts that a condition rejects take time too, so they count towards the limit."""
        made = 0
        for child in machine.moves(position):
            made += 1
            yield child
        self.budget.spend(0, (machine.width(position) - made) // BACKTRACK.tries_per_move)

    def foresee(self, sample: Sequence[Position], starts: int, wanted: Class) -> None:
        """Refuse at once if `starts` like the `sample` have far more moves than the limit allows.

        Only their own moves are counted, and only for a class that needs every start solved.
        """
        if not is_deep(wanted) or _shallow_needs(wanted) or self._sieved(sample):
            return
        before = self.budget.moves
        for position in sample:
            for child in self.game.moves(position):
                self.budget.spend(0, 1)
                if self.game.final_rank(child) == 0:
                    break
            forecast = (self.budget.moves - before) * starts // len(sample)
            if forecast > 1.5 * self.budget.limit * retrograde.MOVES_PER_POSITION:
                raise retrograde.past_the_limit(self.budget.limit)

    def _sieved(self, positions: Collection[Position]) -> bool:
        return bool(self._sieve and positions and self._sieve.suits(max(positions)[0]))

    def members(self, positions: Collection[Position], wanted: Class) -> set[Position]:
        """The positions that are of the class. Any deep work is done in one pass."""
        if not is_shallow(wanted):
            for need in _shallow_needs(wanted):  # as BAD in W&BAD, which few positions pass
                positions = [position for position in positions if self.holds(position, need)]
            self.solve(positions, None if is_deep(wanted) else _highest_rank(wanted))
        return {position for position in positions if self.holds(position, wanted)}

    def holds(self, position: Position, wanted: Class) -> bool:
        if isinstance(wanted, Junction):
            parts = (self.holds(position, part) for part in wanted.parts)
            if wanted.operator == "not":
                return not next(parts)
            return all(parts) if wanted.operator == "and" else any(parts)
        if isinstance(wanted, Rank):
            rank = wanted.rank
            return self.within(position, rank) and not self.within(position, rank - 2)
        if isinstance(wanted, Play):
            return self.has_play(position, wanted.length)
        if isinstance(wanted, After):
            enough = 2 if wanted.only else 1  # a second move would refute `only`
            found = list(islice(self.moves_to(position, wanted.then), enough))
            return len(found) == 1
        return Outcome.of_rank(self.rank(position)).result == wanted.letter

    def moves_to(self, position: Position, wanted: Class) -> Iterator[Position]:
        """Where the moves that `After` counts lead, once for each move."""
        game = self.game
        if game.final_rank(position) is not None:
            return
        for child in game.moves(position):
            self.budget.spend(0, 1)
            if not (game.has_gifts and game.leaf_rank(child)) and self.holds(child, wanted):
                yield child

    def solve(self, positions: Iterable[Position], bound: int | None = None) -> None:
        unsolved = [p for p in positions if p not in self._ranks]
        unsolved = [p for p in unsolved if self.game.final_rank(p) is None]
        if self._sieve and bound is None and self._sieved(unsolved):
            self._sieve.extend(max(unsolved)[0], self._ranks)
            return
        retrograde.solve(self.game, unsolved, self._ranks, self.budget, bound)
        if bound is not None:
            self._above.update((p, bound) for p in unsolved if p not in self._ranks)

    def knows(self, position: Position) -> bool:
        return position in self._ranks or self.game.final_rank(position) is not None

    def rank(self, position: Position) -> int | None:
        if position not in self._ranks:
            if (rank := self.game.final_rank(position)) is not None:
                return rank
            self.solve([position])
        return self._ranks[position]

    def within(self, position: Position, bound: int) -> bool:
        """Whether the winner of rank `bound` wins at least that soon."""
        if bound < self._lowest:
            return False
        if position not in self._ranks:
            if (rank := self.game.final_rank(position)) is not None:
                return reaches(rank, bound)
            if bound <= BACKTRACK.shallow_rank:
                return self._look_ahead(position, bound)
            if self._above.get(position, 0) < bound:
                self.solve([position], bound)
        rank = self._ranks.get(position)
        return rank is not None and reaches(rank, bound)

    def _look_ahead(self, position: Position, bound: int) -> bool:
        asked = 1 << 2 * (bound + 1)
        bits = self._tested.get(position, 0)
        if bits & asked:
            return bool(bits & asked << 1)
        # The winner needs one good move. The loser must have none.
        decisive = bound % 2 == 1
        holds, moves = reaches(self.game.stuck_rank, bound), 0
        for child in self.game.moves(position):
            moves += 1
            holds = self.within(child, bound - 1)
            if holds == decisive or bound == self._lowest:
                break
        bits = self._tested.get(position, 0)
        self.budget.spend(0 if bits else 1, moves)
        self._tested[position] = bits | asked | (asked << 1 if holds else 0)
        return holds

    def has_play(self, position: Position, length: int) -> bool:
        """Whether some play of exactly `length` moves is won by its last move."""
        if length == 0:
            self.budget.spend(0, 1)
            if self._lowest < 0:  # also lost without a move of the winner: every move is a gift
                return self.within(position, 0)
            return self.game.leaf_rank(position) == 0
        if (position, length) not in self._plays:
            self.budget.spend(1, 0)
            self._plays[position, length] = self.game.final_rank(position) is None and any(
                self.has_play(child, length - 1) for child in self.game.moves(position)
            )
        return self._plays[position, length]
