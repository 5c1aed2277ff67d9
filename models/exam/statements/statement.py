"""A statement that was understood, and the error for one that was not."""

from collections.abc import Sequence
from dataclasses import dataclass

from stonefield.models.errors import InputError, Message

MAX_LENGTH = 10_000  # characters


class NotUnderstood(InputError):
    """A `cause` in Russian, the `clause` that it is about, and the `game` file so far."""

    def __init__(self, cause: Message | str, clause: str = "", game: str = "") -> None:
        if clause:
            shown = clause if len(clause) < 600 else f"{clause[:600]}…"
            super().__init__("{cause}: «{clause}»", cause=cause, clause=shown)
        else:
            super().__init__("{cause}", cause=cause)
        self.cause, self.clause, self.game = str(cause), clause, game


@dataclass(frozen=True)
class Asked:
    """One question: its `clause` in the statement, and `ask`, the same in a game file.

    `words` say it in Russian. The statement promises `count` numbers, if it says how many. They are
    written `falling` or rising with `glue` between them, and `if_none` stands for none at all.
    """

    heading: str
    clause: str
    ask: str
    words: str
    count: int | None = None
    falling: bool = False
    glue: str = " "
    if_none: str | None = None

    def write(self, numbers: Sequence[int]) -> str:
        """The answer as the statement asks for it, from its numbers in rising order."""
        if not numbers:
            return self.if_none or ""
        return self.glue.join(map(str, numbers[::-1] if self.falling else numbers))


@dataclass(frozen=True)
class Statement:
    """`game` is the text of a game file with one part for each of the `questions`, in order.

    `account` says in Russian what was understood. Where a clause can be meant in another way,
    `rivals` holds it with that reading of the whole: an answer stands only if they all give it.
    """

    game: str
    questions: tuple[Asked, ...]
    account: str
    rivals: tuple[tuple[str, "Statement"], ...] = ()
