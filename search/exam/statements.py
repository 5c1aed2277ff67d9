"""Answers the questions of a statement, and refuses where the answers show a doubtful reading."""

from dataclasses import replace

from ...models.exam.files import parse_game
from ...models.exam.game import MAX_POSITIONS
from ...models.exam.statements.questions import Asked
from ...models.exam.statements.statement import NotUnderstood, Statement
from ...models.exam.task import Task
from .answers import Answer, ask
from .picks import EngineName


def answer_statement(
    statement: Statement, *, engine: EngineName = "backtrack", max_positions: int = MAX_POSITIONS
) -> list[Answer]:
    """One answer for each question, with its `text` written as the question asks.

    Raises `NotUnderstood` if a question promises another number of values than there are, or if
    a clause can be read in two ways that give different answers.
    """
    solved: dict[tuple[str, str], Answer] = {}

    def solve(task: Task, asked: Asked) -> Answer:
        assert task.machine is not None
        key = repr(replace(task.machine.rules, origin=("", None))), asked.ask  # type: ignore[arg-type]
        if key not in solved:
            solved[key] = ask(
                task,
                asked.ask,
                engine=engine,
                lang="ru",
                max_positions=max_positions,
                other_readings=False,
            )
        found = solved[key]
        return (
            found if found.status == "infinite" else replace(found, text=asked.write(found.numbers))
        )

    def answers(reading: Statement) -> list[Answer]:
        parts = parse_game(reading.game)
        return [solve(x.task, asked) for x, asked in zip(parts, reading.questions, strict=True)]

    found = answers(statement)
    for asked, answer in zip(statement.questions, found, strict=True):
        if cause := _misfit(asked, answer):
            raise NotUnderstood(cause, asked.clause, statement.game)
    for clause, rival in statement.rivals:
        other = answers(rival)
        possible = not any(map(_misfit, rival.questions, other))
        if possible and [x.text for x in other] != [x.text for x in found]:
            lines = [x for x in rival.account.splitlines() if x not in statement.account]
            cause = (
                f"это можно понять и иначе ({' '.join(lines).strip(' .')}), и ответ тогда другой"
            )
            raise NotUnderstood(cause, clause, statement.game)
    return found


def _misfit(asked: Asked, answer: Answer) -> str:
    """Why the answer cannot be what the author of the question had in mind, if it cannot."""
    if answer.status == "undecided" or (asked.if_none and not answer.numbers):
        return ""
    if answer.status == "infinite":
        return "подходящих значений бесконечно много: возможно, потерялись границы неизвестного"
    if not answer.numbers:
        return "подходящих значений нет: возможно, в условии опечатка"
    if asked.count not in (None, len(answer.numbers)) and not asked.ask.startswith("minmax"):
        listed = " ".join(map(str, answer.numbers[:10])) + " …" * (len(answer.numbers) > 10)
        return f"значений должно быть {asked.count}, а подходят {listed}"
    return ""
