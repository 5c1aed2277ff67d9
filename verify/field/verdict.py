"""What the verifier says about a table."""

from dataclasses import dataclass
from enum import StrEnum

from stonefield.models.field import GeneralInstance, Instance
from stonefield.models.io.notebook import paragraphs


class Reason(StrEnum):
    STUCK = "stuck"
    HORIZON = "still moving at the horizon"
    LEAVES = "leaving the goal"


@dataclass(frozen=True)
class Failure:
    """A lost game, and the number of moves after which that was plain."""

    n: int
    m: int
    s: int
    reason: Reason
    moves: int

    def __str__(self) -> str:
        return f"N = {self.n}, M = {self.m}, S = {self.s}: {self.reason} after {self.moves} moves"


@dataclass(frozen=True)
class Verdict:
    """`wins` is None when a rule's fate for every S is undecided.

    Every game up to S = `played_to` was played and won. `argument` says why that settles the larger
    S, or why it does not. `worst_moves` and `total_moves` are over all the games of a finite
    instance that is won, and otherwise over those up to `played_to`.
    """

    instance: Instance | GeneralInstance
    wins: bool | None
    played_to: int
    worst_moves: int
    total_moves: int
    failure: Failure | None = None
    argument: str = ""

    def __bool__(self) -> bool:
        return self.wins is True

    def __str__(self) -> str:
        if self.failure:
            return f"Loses. The first lost game is {self.failure}."
        if self.wins is None:
            return f"Undecided. {self.argument}"
        if self.instance.max_s is None:
            figures = (
                f"Wins for every S >= {self.instance.min_s}. The longest game takes "
                f"{self.worst_moves} moves."
            )
        else:
            figures = (
                f"Wins all {self.instance.games:,} games. The longest takes {self.worst_moves} "
                f"moves, and the lengths sum to {self.total_moves:,}."
            )
        return "\n".join(filter(None, (figures, self.argument, f"Covered: {self.instance}.")))

    def _repr_html_(self) -> str:
        return paragraphs(self)
