"""Answers the questions of a statement, and refuses where the answers show a doubtful reading."""

from dataclasses import replace

from ...models.exam.files import Part, parse_game
from ...models.exam.game import MAX_POSITIONS
from ...models.exam.statements.questions import Asked
from ...models.exam.statements.statement import NotUnderstood, Statement
from .answers import Answer, ask
from .picks import EngineName


def answer_statement(
    statement: Statement, *, engine: EngineName = "backtrack", max_positions: int = MAX_POSITIONS
) -> list[Answer]:
    """One answer for each question, with its `text` written as the question asks.

    Raises `NotUnderstood` if a question promises another number of values than there are, or if
    a clause can be read in two ways that give different answers.
    """
    parts = parse_game(statement.game)

    def solve(part: Part, asked: Asked, warn: bool) -> Answer:
        found = ask(
            part.task,
            asked.ask,
            engine=engine,
            lang="ru",
            max_positions=max_positions,
            other_readings=warn,
        )
        return (
            found if found.status == "infinite" else replace(found, text=asked.write(found.numbers))
        )

    answers = [solve(*pair, warn=True) for pair in zip(parts, statement.questions, strict=True)]
    for asked, answer in zip(statement.questions, answers, strict=True):
        if cause := _misfit(asked, answer):
            raise NotUnderstood(cause, asked.clause, statement.game)
    known = dict(zip(map(_problem, parts, statement.questions), answers, strict=True))
    for clause, rival in statement.rivals:
        pairs = zip(parse_game(rival.game), rival.questions, strict=True)
        others = [known.get(_problem(*pair)) or solve(*pair, warn=False) for pair in pairs]
        # A reading that leaves a question with no fitting answer is not the author's.
        possible = not any(map(_misfit, rival.questions, others))
        if possible and [x.text for x in others] != [x.text for x in answers]:
            lines = [x.strip() for x in rival.account.splitlines() if x not in statement.account]
            other = " ".join(lines).rstrip(".")
            cause = f"это можно понять и иначе ({other}), и ответ тогда другой"
            raise NotUnderstood(cause, clause, statement.game)
    return answers


def _problem(part: Part, asked: Asked) -> tuple[str, Asked]:
    """Equal for the same question about the same game, wherever in a file it stands."""
    return repr(part.task.rules), asked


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
