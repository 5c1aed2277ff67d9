"""A pupil plays against best play, and learns which move lost."""

from dataclasses import dataclass, replace

from stonefield.models import InputError
from stonefield.models.exam.game import Position
from stonefield.search.exam.solve.strategies import Analyst

MOST_MOVES = 1_000


@dataclass(frozen=True)
class Mistake:
    """The move from `line[ply]`, and a `better` one. That is None if the game is too large to say.

    The move turned a win into a draw, or else it gave the program a win.
    """

    ply: int
    better: Position | None


@dataclass(frozen=True)
class Match:
    """The `line` of positions so far. The pupil's `side` is 0 if he moves first, and else 1."""

    analyst: Analyst
    side: int
    line: tuple[Position, ...]

    @property
    def turn(self) -> int:
        return (len(self.line) - 1) % 2

    @property
    def winner(self) -> int | None:
        """None while the game goes on."""
        rank = self.analyst.game.leaf_rank(self.line[-1])
        return None if rank is None else (self.turn + rank + 1) % 2

    @property
    def choices(self) -> list[Position]:
        """The positions that one move can reach."""
        return self.analyst.game.children(self.line[-1]) if self.winner is None else []

    def after(self, position: Position) -> "Match":
        """The match after either player's move."""
        if position not in self.choices:
            raise InputError("такого хода нет. Сверьтесь с правилами и выберите другой")
        if len(self.line) > MOST_MOVES:
            raise InputError("сделано уже {limit} ходов. Начните партию заново", limit=MOST_MOVES)
        return replace(self, line=(*self.line, position))

    def answered(self) -> "Match":
        """The match after the program's move, if it is the program's turn."""
        if self.turn == self.side or self.winner is not None:
            return self
        return self.after(self.analyst.best_move(self.line[-1]))

    def mistake(self) -> Mistake | None:
        """The pupil's last move that made the result of best play worse for him."""
        for ply in reversed(range(self.side, len(self.line) - 1, 2)):
            before, after = map(self.analyst.known_outcome, self.line[ply : ply + 2])
            change = (before.result if before else "?") + (after.result if after else "?")
            if change in ("WW", "WD", "DW"):
                return Mistake(ply, self.analyst.best_move(self.line[ply]))
            if change == "?W":
                return Mistake(ply, None)
        return None
