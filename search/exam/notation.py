"""A statement and a game file can each say how answers are written. This joins the two."""

from collections.abc import Sequence
from dataclasses import replace

from stonefield.models.exam.files import Part, read_sections
from stonefield.models.exam.parsing.notation import PLAIN, Notation
from stonefield.models.exam.parsing.settings import FileLine
from stonefield.models.exam.questions import parse_question
from stonefield.models.exam.statements.statement import Asked
from stonefield.search.exam.answers import Answer


def as_written(part: Part, answer: Answer) -> Answer:
    """The answer with its text as the part asks for it. Several pairs stay as they are."""
    if part.notation == PLAIN or answer.status == "infinite":
        return answer
    question = parse_question(answer.question, part.task)
    if question.wanted is None or (question.gives_pairs(part.task) and answer.starts[1:]):
        return answer
    return replace(answer, text=asked_in(part, question.text).write(answer.numbers))


def asked_in(part: Part, question: str) -> Asked:
    return Asked(part.heading, "", question, None, *part.notation)


def with_notation(game: str, questions: Sequence[Asked]) -> str:
    """A statement's game file, with how each answer is written under its question."""
    lines = game.split("\n")
    asks = [ask for _, settings in read_sections(game) for ask in settings.get("ask", ())]
    for ask, asked in reversed([*zip(asks, questions, strict=True)]):
        assert isinstance(ask.place, FileLine)
        below = ask.place.number
        lines[below:below] = Notation(asked.falling, asked.glue, asked.if_none).lines()
    return "\n".join(lines)
