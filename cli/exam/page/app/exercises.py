"""A pupil's text, understood and answered."""

from dataclasses import dataclass
from functools import lru_cache

from stonefield.cli.exam.page.app.form import with_russian_keys
from stonefield.models import InputError
from stonefield.models.exam import Part, parse_game, read_statement
from stonefield.models.exam.game import MAX_POSITIONS
from stonefield.models.exam.statements.statement import MAX_LENGTH, Asked
from stonefield.models.exam.words.account import Line, account
from stonefield.search.exam.answers import ask
from stonefield.search.exam.classroom.solved import Solved, ask_all
from stonefield.search.exam.statements import settled

_MOST_QUESTIONS = 12


@dataclass(frozen=True)
class ExerciseItem(Solved):
    """One question, in `words`. Its answer's numbers are written `falling`, or else rising."""

    words: str
    warnings: tuple[str, ...]
    falling: bool


@dataclass(frozen=True)
class Exercise:
    """The `game` file with its `parts`, an `account` of it in Russian, and its questions."""

    game: str
    parts: list[Part]
    account: list[Line]
    items: list[ExerciseItem]


@lru_cache(maxsize=2)
def solved(text: str, is_statement: bool) -> Exercise:
    if not text.strip():
        raise InputError("здесь пусто. Вставьте условие задачи или заполните форму")
    if len(text) > MAX_LENGTH:
        raise InputError(
            "текст длиннее {limit} знаков. Оставьте одну игру с её вопросами", limit=MAX_LENGTH
        )
    statement = read_statement(text) if is_statement else None
    game = statement.game if statement else text
    parts = parse_game(game)
    if sum(len(part.questions) or 1 for part in parts) > _MOST_QUESTIONS:
        raise InputError(
            "вопросов больше {limit}. Оставьте одну игру с её вопросами", limit=_MOST_QUESTIONS
        )
    if statement:
        statement, answers = settled(statement)
        game, parts = statement.game, statement.parts
    else:
        answers = [ask(part.task, x, lang="ru") for part in parts for x in part.questions]
    items = []
    for index, found in enumerate(ask_all(parts, answers, MAX_POSITIONS)):
        asked = Asked(found.number, "", found.question.text)
        asked = statement.questions[index] if statement else asked
        words, falling = asked.words(found.task), asked.falling
        warnings = found.answer.warnings if found.answer in answers else ()
        items.append(ExerciseItem(**vars(found), words=words, warnings=warnings, falling=falling))
    lines = statement.lines if statement else account([(x.title, x.task, x.words) for x in items])
    return Exercise(with_russian_keys(game), parts, lines, items)
