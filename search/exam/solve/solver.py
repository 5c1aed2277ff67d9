"""Best play from single positions of any game."""

from stonefield.models.exam.game import MAX_POSITIONS, Game, Outcome, Position
from stonefield.search.exam.solve.lookahead import Lookahead


class Solver:
    """Solves positions of `game` on demand, and remembers them.

    Its methods raise `TooLarge` once it has met more than `max_positions` in all.
    """

    def __init__(self, game: Game, max_positions: int = MAX_POSITIONS) -> None:
        self._lookahead = Lookahead(game, max_positions)

    @property
    def positions(self) -> int:
        """How many positions it has looked at."""
        return self._lookahead.budget.positions

    def outcome(self, position: Position) -> Outcome:
        """Who wins with best play, and in how many moves."""
        return Outcome.of_rank(self._lookahead.rank(position))

    def winning_moves(self, position: Position) -> list[Position]:
        """The positions that the player to move can reach and still win, the quickest first."""
        lookahead = self._lookahead
        if lookahead.game.final_rank(position) is not None:
            return []
        children = list(lookahead.game.moves(position))
        lookahead.solve(children)
        ranks = {child: lookahead.rank(child) for child in children}
        lost = {child: rank for child, rank in ranks.items() if rank is not None and rank % 2 == 0}
        return sorted(lost, key=lost.__getitem__)
