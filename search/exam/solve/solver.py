"""Best play from single positions of any game."""

from collections.abc import Iterable

from stonefield.models.exam.classes import After, Class, Junction, Play, Rank
from stonefield.models.exam.game import MAX_POSITIONS, Game, Outcome, Position, TooLarge
from stonefield.search.exam.solve.lookahead import Lookahead

LOOK_AHEAD = 3  # moves of each player that are tried where a game is too large to solve


class Solver:
    """Solves positions of `game` on demand, and remembers them.

    `outcome` and `winning_moves` raise `TooLarge` once it has met more than `max_positions` in all.
    The other methods then make do with looking a few moves ahead, which `near` does.
    """

    def __init__(self, game: Game, max_positions: int = MAX_POSITIONS) -> None:
        self.game = game
        self.near = Lookahead(game, max(max_positions, MAX_POSITIONS))
        self._far = Lookahead(game, max_positions)
        self._far_works = True

    @property
    def positions(self) -> int:
        """How many positions it has looked at."""
        return self._far.budget.positions

    def outcome(self, position: Position) -> Outcome:
        """Who wins with best play, and in how many moves."""
        return Outcome.of_rank(self._far.rank(position))

    def winning_moves(self, position: Position) -> list[Position]:
        """The positions that the player to move can reach and still win, the quickest first."""
        lookahead = self._far
        if lookahead.game.final_rank(position) is not None:
            return []
        children = list(lookahead.game.moves(position))
        lookahead.solve(children)
        ranks = {child: lookahead.rank(child) for child in children}
        lost = {child: rank for child, rank in ranks.items() if rank is not None and rank % 2 == 0}
        return sorted(lost, key=lost.__getitem__)

    def prepare(self, positions: Iterable[Position]) -> None:
        """Solve many positions in one pass."""
        try:
            self._far.solve(positions)
        except TooLarge:
            self._far_works = False

    def known_outcome(self, position: Position) -> Outcome | None:
        """None if the game is too large to solve and no win is near."""
        if not self._far.knows(position):
            for bound in range(self.game.lowest_rank, 2 * LOOK_AHEAD + 1):
                if self.near.within(position, bound):
                    return Outcome.of_rank(bound)
            if self._far_works:
                self.prepare([position])
        return self.outcome(position) if self._far.knows(position) else None

    def best_moves(self, position: Position, outcome: Outcome) -> list[Position]:
        """The winner's quickest move, or every move of the loser."""
        if outcome.rank is None or self.game.final_rank(position) is not None:
            return []
        children = self.game.children(position)
        if outcome.result == "L" or not children:
            return children
        lookahead = self._far if outcome.rank > 2 * LOOK_AHEAD else self.near
        # A deep win was found through a child that is solved too.
        solved = (c for c in children if lookahead is self.near or lookahead.knows(c))
        return [next(child for child in solved if lookahead.within(child, outcome.rank - 1))]

    def best_move(self, position: Position) -> Position:
        """The quickest win, or else a move that is not known to lose, or else the slowest loss."""
        outcome = self.known_outcome(position)
        if outcome and outcome.result == "W":
            return self.best_moves(position, outcome)[0]

        def worth(child: Position) -> tuple[int, int]:
            left = self.known_outcome(child)
            if left is None:
                return 1, 0
            return {"W": 0, "D": 2, "L": 3}[left.result], left.moves or 0

        return max(self.game.moves(position), key=worth)

    def play(self, position: Position, length: int) -> list[Position]:
        """The positions of a play that its move number `length` wins, if there is one."""
        line = [position]
        if self.near.has_play(position, length):
            for left in reversed(range(length)):
                children = self.game.moves(line[-1])
                line.append(next(child for child in children if self.near.has_play(child, left)))
        return line[1:]

    def lead(self, position: Position, wanted: Class) -> list[Position]:
        """The positions after the moves, good or bad, that put `position` in the class.

        There are none for a class that is about best play.
        """
        if isinstance(wanted, Play):
            return self.play(position, wanted.length)
        if isinstance(wanted, After):
            for child in self.near.moves_to(position, wanted.then):
                return [child, *self.lead(child, wanted.then)]
        if isinstance(wanted, Junction) and wanted.operator != "not":
            leads = [
                (part, self.lead(position, part))
                for part in wanted.parts
                if self.near.holds(position, part)
            ]
            if not any(isinstance(part, Rank) for part, _ in leads):
                return next((line for _, line in leads if line), [])
        return []
