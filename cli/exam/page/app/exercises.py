"""A pupil's text, understood and answered."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from zlib import crc32

from stonefield.cli.exam.page.app.wording import in_russian
from stonefield.models import InputError
from stonefield.models.exam import NotUnderstood, Part, Statement, parse_game, read_statement
from stonefield.models.exam.game import MAX_POSITIONS
from stonefield.models.exam.statements.statement import MAX_LENGTH, Asked
from stonefield.models.exam.words.account import Line, account
from stonefield.search.exam.answers import Answer, ask, without_unlikely_readings
from stonefield.search.exam.classroom.solved import Solved, ask_all
from stonefield.search.exam.notation import as_written, asked_in, with_notation
from stonefield.search.exam.statements import settled

_MOST_QUESTIONS = 12


@dataclass(frozen=True)
class ExerciseItem(Solved):
    """One question, in `words`. Its answer's numbers are written `falling`, or else rising.

    `key` tells it from the questions of any other text.
    """

    words: str
    falling: bool
    key: str


@dataclass(frozen=True)
class Exercise:
    """The `game` file with its `parts`, an `account` of it in Russian, and its questions.

    `asked` are the answers to those that the text itself asks, with their warnings.
    """

    game: str
    parts: list[Part]
    account: list[Line]
    items: list[ExerciseItem]
    asked: list[Answer]


class SeveralReadings(InputError):
    """A clause whose readings give different answers. `games` has the file of each by its words."""

    def __init__(self, clause: str, games: dict[str, str]) -> None:
        super().__init__("это место можно понять по-разному: «{clause}»", clause=clause)
        self.games = games


@lru_cache(maxsize=2)
def solved(text: str, is_statement: bool) -> Exercise:
    if not text.strip():
        raise InputError("здесь пусто. Вставьте условие задачи или заполните форму")
    if len(text) > MAX_LENGTH:
        raise InputError(
            "текст длиннее {limit} знаков. Оставьте одну игру с её вопросами", limit=MAX_LENGTH
        )
    statement = read_statement(text) if is_statement else None
    game, parts = text, statement.parts if statement else parse_game(text)
    if sum(len(part.questions) or 1 for part in parts) > _MOST_QUESTIONS:
        raise InputError(
            "вопросов больше {limit}. Оставьте одну игру с её вопросами", limit=_MOST_QUESTIONS
        )
    if statement:
        statement, answers = _settled(statement)
        game, parts, questions = game_of(statement), statement.parts, [*statement.questions]
    else:
        pairs = [(part, question) for part in parts for question in part.questions]
        answers = [as_written(part, ask(part.task, x, lang="ru")) for part, x in pairs]
        questions = [asked_in(*pair) for pair in pairs]
    answers, items = without_unlikely_readings(answers), []
    own = {id(answer): asked for answer, asked in zip(answers, questions, strict=True)}
    for index, found in enumerate(ask_all(parts, answers, MAX_POSITIONS)):
        asked = own.get(id(found.answer)) or Asked("", "", found.question.text)
        words, key = asked.words(found.task), f"{crc32(text.encode(errors='replace')):x}-{index}"
        items.append(ExerciseItem(**vars(found), words=words, falling=asked.falling, key=key))
    lines = statement.lines if statement else account([(x.title, x.task, x.words) for x in items])
    return Exercise(game, parts, lines, items, answers)


def game_of(read: Statement | NotUnderstood) -> str:
    """All that was read, as the text for «Запись»."""
    return in_russian(with_notation(read.game, read.questions))


def _settled(statement: Statement) -> tuple[Statement, list[Answer]]:
    try:
        return settled(statement)
    except NotUnderstood as refusal:
        clause = refusal.clause
        readings = [statement, *(rival for x, rival in statement.rivals if x == clause)]
        fitting = [reading for reading in readings if _fits(reading)]
        if len(fitting) < 2:
            raise
    marks = "".join(_other_doubts(statement, clause))
    games = {}
    for reading in fitting:
        own = [x for x in reading.lines if any(x not in other.lines for other in fitting)]
        words = " ".join(str(line._replace(own=False)) for line in own)
        games[words or "Без дополнительных условий."] = marks + game_of(reading)
    raise SeveralReadings(clause, games)


def _fits(reading: Statement) -> bool:
    """Whether each of its questions has such an answer as it promises."""
    with suppress(NotUnderstood):
        return bool(settled(replace(reading, rivals=())))
    return False


def _other_doubts(statement: Statement, chosen: str) -> Iterator[str]:
    """The mark of a gap for each further clause that a choice of one reading does not settle."""
    seen = [chosen]
    while rivals := tuple(rival for rival in statement.rivals if rival[0] not in seen):
        try:
            settled(replace(statement, rivals=rivals))
            return
        except NotUnderstood as refusal:
            if refusal.clause in seen:
                return
            seen.append(refusal.clause)
            yield f"{refusal.gaps[0].comment}\n"
