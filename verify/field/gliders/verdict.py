"""What the verifier says about a table on fields of any size."""

from dataclasses import dataclass
from fractions import Fraction

from stonefield.models.field import GeneralInstance
from stonefield.models.io.notebook import paragraphs
from stonefield.verify.field.verdict import Failure


@dataclass(frozen=True)
class Glider:
    """How the stones travel. They span at most `width` rows and columns, which is None if they are
    not seen to stay together.

    Each speed is (cells down, cells right, moves). They differ with S, and between stones that
    drift apart. Only those that are met within the instance's bounds are listed.
    """

    width: int | None
    inside: tuple[tuple[int, int, int], ...]
    last_row: tuple[tuple[int, int, int], ...]
    last_column: tuple[tuple[int, int, int], ...]

    def __str__(self) -> str:
        places = {
            "inside": self.inside,
            "along the last row": self.last_row,
            "along the last column": self.last_column,
        }
        speeds = []
        for place, cycles in places.items():
            if rates := sorted({Fraction(down + right, moves) for down, right, moves in cycles}):
                speed = f"{rates[0]} to {rates[-1]}" if len(rates) > 1 else f"{rates[0]}"
                speeds.append(f"{speed} {place}")
        in_words = f"speed in cells a move is {', '.join(speeds)}."
        if self.width is None:
            return f"The stones' {in_words}"
        cells = "cells" if self.width > 1 else "cell"
        return f"The cluster is at most {self.width} {cells} wide. Its {in_words}"


@dataclass(frozen=True)
class GliderVerdict:
    """The verdict on fields of any size. `wins` is None when the table is outside the argument.

    Every game up to S = `played_to` is proved to be won. `argument` says why that settles the
    instance, or why it does not. A `failure` need not be the first.
    """

    instance: GeneralInstance
    wins: bool | None
    played_to: int
    failure: Failure | None = None
    argument: str = ""
    glider: Glider | None = None

    def __bool__(self) -> bool:
        return self.wins is True

    def __str__(self) -> str:
        if self.failure:
            return f"Loses. One lost game is {self.failure}."
        if self.wins is None:
            return f"Undecided. {self.argument}"
        return f"Wins on {self.instance}.\n{self.glider}\n{self.argument}"

    def _repr_html_(self) -> str:
        return paragraphs(self)
