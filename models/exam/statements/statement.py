"""A statement that was understood, and the error for one that was not."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from ...errors import InputError

if TYPE_CHECKING:
    from .questions import Asked

MAX_LENGTH = 10_000  # characters


class NotUnderstood(InputError):
    """A `cause` in Russian, the `clause` that it is about, and the `game` file so far."""

    def __init__(self, cause: str, clause: str = "", game: str = "") -> None:
        shown = clause if len(clause) < 600 else f"{clause[:600]}…"
        super().__init__(f"{cause}: «{shown}»" if clause else cause)
        self.cause, self.clause, self.game = cause, clause, game


@dataclass(frozen=True)
class Statement:
    """`game` is the text of a game file with one part for each of the `questions`, in order.

    `account` says in Russian what was understood. Where a clause can be meant in another way,
    `rivals` holds it with that reading of the whole: an answer stands only if they all give it.
    """

    game: str
    questions: tuple["Asked", ...]
    account: str
    rivals: tuple[tuple[str, "Statement"], ...] = ()


def load_reader() -> None:
    """Do now the loading that the first `read_statement` would do."""
    from .grammar import grammar
    from .vocabulary import vocabulary

    vocabulary()
    grammar().rule("clause")


def read_statement(text: str) -> Statement:
    """Read the Russian text of exam tasks 19 to 21, or raise `NotUnderstood`."""
    from .readings import read  # only a statement needs the stemmer and the grammar

    return read(text)
