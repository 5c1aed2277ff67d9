"""A statement that was understood, and the error for one that was not."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from stonefield.models.errors import InputError, Message
from stonefield.models.exam.files import Part, parse_game
from stonefield.models.exam.questions import parse_question
from stonefield.models.exam.task import Task
from stonefield.models.exam.words.account import Line, account
from stonefield.models.exam.words.questions import lists_values, question_text

MAX_LENGTH = 10_000  # characters

_GLUES = {"": " слитно", ",": " через запятую", ";": " через точку с запятой"}


class Gap(NamedTuple):
    """A `clause` that was not understood, and the `cause` in Russian. An omission has no clause.

    `heading` is the number of the task, if the clause is its question.
    """

    cause: Message
    clause: str = ""
    heading: str = ""

    @property
    def comment(self) -> str:
        """The line that marks it in a game file."""
        return " ".join(f"# Не понято: {self.clause or self.cause}".split())


class NotUnderstood(InputError):
    """The `gaps` of a statement, with the `cause` and the `clause` of the first.

    `game` is a game file of all the rest, with a comment for each gap and a part for each of the
    `questions` that were understood.
    """

    def __init__(self, gaps: Sequence[Gap], game: str = "", asked: Sequence["Asked"] = ()) -> None:
        cause, clause, _ = gaps[0]
        if clause:
            shown = clause if len(clause) < 600 else f"{clause[:600]}…"
            super().__init__("{cause}: «{clause}»", cause=cause, clause=shown)
        else:
            super().__init__("{cause}", cause=cause)
        self.cause, self.clause, self.game = str(cause), clause, game
        self.gaps, self.questions = tuple(gaps), tuple(asked)


@dataclass(frozen=True)
class Asked:
    """One question: its `clause` in the statement, and `ask`, the same in a game file.

    `heading` is its number. The statement promises `count` numbers, if it says how many. They are
    written `falling` or rising with `glue` between them, and `if_none` stands for none at all.
    A pair keeps the order of its heaps, which must then be `rising` if the statement asks for that.
    """

    heading: str
    clause: str
    ask: str
    count: int | None = None
    falling: bool = False
    glue: str = " "
    if_none: str | None = None
    rising: bool = False

    def write(self, numbers: Sequence[int]) -> str:
        """The answer as the statement asks for it, from its numbers in rising order."""
        if not numbers:
            return self.if_none or ""
        return self.glue.join(map(str, numbers[::-1] if self.falling else numbers))

    def words(self, task: Task) -> str:
        """The question in Russian, with how its answer is written."""
        question = parse_question(self.ask, task)
        text = question_text(question, task, self.count)
        one_start = 1 if question.measure else len(task.unknowns)  # a pair keeps its own order
        if lists_values(question) and self.count != one_start:
            order = "убывания" if self.falling else "возрастания"
            text += f" Запишите их в порядке {order}{_GLUES.get(self.glue[:1], '')}."
        return f"{text} Если таких нет, запишите {self.if_none}." if self.if_none else text


@dataclass(frozen=True)
class Statement:
    """`game` is the text of a game file with one part for each of the `questions`, in order.

    `customs` are what was assumed, and `dropped` what was taken for the page's own. Where a clause
    can be meant in another way, `rivals` holds it with that reading of the whole: an answer stands
    only if they all give it.
    """

    game: str
    questions: tuple[Asked, ...]
    customs: tuple[str, ...] = ()
    dropped: tuple[str, ...] = ()
    rivals: tuple[tuple[str, "Statement"], ...] = ()

    @cached_property
    def parts(self) -> list[Part]:
        return parse_game(self.game)

    @property
    def lines(self) -> list[Line]:
        """What was understood, in Russian. It is written from the game that is solved."""
        pairs = zip(self.parts, self.questions, strict=True)
        lines = account([(f"Задание {y.heading}", x.task, y.words(x.task)) for x, y in pairs])
        lines += [Line("Принято", f"{custom}.") for custom in self.customs]
        if self.dropped:
            lines.append(Line("Не относится к условию", f"«{'»; «'.join(self.dropped)}»."))
        return lines

    @property
    def account(self) -> str:
        return "\n".join(map(str, self.lines))

    def refusal(self, cause: Message, clause: str) -> NotUnderstood:
        """The error for a clause that was read, but cannot be trusted."""
        gap = Gap(cause, clause)
        return NotUnderstood([gap], f"{gap.comment}\n{self.game}", self.questions)
