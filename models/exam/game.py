"""A game for two players, as a function for its moves and a function for its end.

The *rank* of a position says who wins it and how soon. The player to move wins with his k-th move
at rank 2k - 1, and loses to the opponent's k-th move at rank 2k. So a won position ranks one above
its lowest lost successor, a lost one ranks one above its highest successor, and the two ways to
count a move that loses for its maker differ only in the rank of the position that it leaves.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Literal

from stonefield.models.errors import InputError

Position = Any  # any hashable value
Counting = Literal["window", "real"]
Stuck = Literal["loses", "wins"]

MAX_POSITIONS = 1_000_000


class TooLarge(InputError):
    """The question needs more positions, or larger numbers, than the limits allow."""


@dataclass(frozen=True)
class Game:
    """The rules of play. Positions are any hashable values, seen from the player to move.

    `moves` gives the positions that one move can reach. `end` says whether a position is final.
    The last mover wins, unless the game is `misere` or the final position fails `win_if`.

    `counting` is for a move that loses for its maker. With "window" it counts as a win on the
    opponent's next move; with "real" only moves that were made count. `stuck` is the fate of a
    player with no move. They default to "window" and "loses", or in misère "real" and "wins".
    """

    moves: Callable[[Position], Iterable[Position]]
    end: Callable[[Position], bool] | None = None
    win_if: Callable[[Position], bool] | None = None
    misere: bool = False
    counting: Counting | None = None
    stuck: Stuck | None = None

    def __post_init__(self) -> None:
        if self.counting not in (None, "window", "real"):
            raise InputError(
                "counting must be 'window' or 'real', not {given!r}", given=self.counting
            )
        if self.stuck not in (None, "loses", "wins"):
            raise InputError("stuck must be 'loses' or 'wins', not {given!r}", given=self.stuck)
        if self.win_if and self.misere:
            raise InputError("misere means that the last mover never wins: drop it, or win-if")
        if self.win_if and not self.end:
            raise InputError("win-if judges final positions, so it needs an end, as in sum>=45")

    @property
    def gift_rank(self) -> int:
        """The rank of a position that the last mover lost by moving to."""
        real = self.counting == "real" if self.counting else self.misere
        return -1 if real else 1

    @property
    def stuck_rank(self) -> int:
        """The rank of a position that is not final and has no move."""
        wins = self.stuck == "wins" if self.stuck else self.misere
        return self.gift_rank if wins else 0

    @property
    def has_gifts(self) -> bool:
        """Whether a move can lose for its maker."""
        return bool(self.misere or self.win_if or self.stuck_rank)

    @property
    def lowest_rank(self) -> int:
        return min(self.gift_rank, 0) if self.has_gifts else 0

    def children(self, position: Position) -> list[Position]:
        """The positions that one move can reach, each once."""
        return list(dict.fromkeys(self.moves(position)))

    def final_rank(self, position: Position) -> int | None:
        """The rank of a final position, and None for any other."""
        if self.end is None or not self.end(position):
            return None
        if self.misere or (self.win_if is not None and not self.win_if(position)):
            return self.gift_rank
        return 0

    def leaf_rank(self, position: Position) -> int | None:
        """The rank of a position that is final or has no move, and None for any other."""
        rank = self.final_rank(position)
        if rank is not None:
            return rank
        for _ in self.moves(position):
            return None
        return self.stuck_rank


def reaches(rank: int, bound: int) -> bool:
    """Whether `rank` has the same winner as `bound`, and is at least as quick."""
    return rank <= bound and (bound - rank) % 2 == 0


@dataclass(frozen=True)
class Outcome:
    """Best play from a position: won, lost or drawn, and how many moves the winner needs.

    "?" is only a label in a tree, for a position that is too large to solve.
    """

    result: Literal["W", "L", "D", "?"]
    moves: int | None = None

    @classmethod
    def of_rank(cls, rank: int | None) -> "Outcome":
        if rank is None:
            return cls("D")
        return cls("W" if rank % 2 else "L", (rank + 1) // 2)

    @property
    def rank(self) -> int | None:
        if self.moves is None:
            return None
        return 2 * self.moves - 1 if self.result == "W" else 2 * self.moves

    @property
    def winner(self) -> str:
        return {"W": "first", "L": "second", "D": "draw", "?": "unknown"}[self.result]

    def __str__(self) -> str:
        return self.result if self.moves is None else f"{self.result}{self.moves}"
