"""Answers the questions of a statement, and refuses where the answers show a doubtful reading."""

from dataclasses import replace

from stonefield.models.errors import Message
from stonefield.models.exam.classes import Play
from stonefield.models.exam.game import MAX_POSITIONS
from stonefield.models.exam.questions import FACTS, parse_question
from stonefield.models.exam.statements.statement import Asked, Statement
from stonefield.models.exam.task import Task
from stonefield.search.exam.answers import Answer, ask
from stonefield.search.exam.picks import EngineName

_Problem = tuple[int, str, Asked]  # a question, with its place and the rules of its game


def answer_statement(
    statement: Statement, *, engine: EngineName = "backtrack", max_positions: int = MAX_POSITIONS
) -> list[Answer]:
    """One answer for each question, with its `text` written as the question asks.

    Raises `NotUnderstood` if a question promises another number of values than there are, or if
    a clause can be read in two ways that give different answers.
    """
    return settled(statement, engine, max_positions)[1]


def settled(
    statement: Statement, engine: EngineName = "backtrack", max_positions: int = MAX_POSITIONS
) -> tuple[Statement, list[Answer]]:
    """The reading that the author must have meant, with its answers.

    It is `statement` itself, unless that leaves a question with no values and a rival does not.
    """
    solved: dict[_Problem, Answer] = {}

    def answers_of(reading: Statement, warn: bool = False) -> dict[_Problem, Answer]:
        answers = {}
        for index, part in enumerate(reading.parts):
            asked = reading.questions[index]
            if (problem := (index, repr(part.task.rules), asked)) not in solved:
                found = ask(
                    part.task,
                    asked.ask,
                    engine=engine,
                    lang="ru",
                    max_positions=max_positions,
                    other_readings=warn,
                )
                if found.status != "infinite" and asked.ask not in FACTS:
                    found = replace(found, text=asked.write(found.numbers), promised=asked.count)
                solved[problem] = found
            answers[problem] = solved[problem]
        return answers

    def misfits(answers: dict[_Problem, Answer]) -> dict[_Problem, Message]:
        return {x: cause for x, answer in answers.items() if (cause := _misfit(x[2], answer))}

    first = answers_of(statement, warn=True)
    failed, meant = misfits(first), statement
    # What each rival changes. One that leaves a question with no fitting answer is not meant.
    rivals = [
        (clause, rival, {x: y for x, y in answers_of(rival).items() if x not in first})
        for clause, rival in statement.rivals
        if not any(first[x].numbers for x in failed)
    ]
    fitting = [
        (clause, rival, changed) for clause, rival, changed in rivals if not misfits(changed)
    ]
    if failed:
        places = {x[0] for x in failed}
        others = [{x[0] for x in changed} for _, _, changed in rivals]
        rules = {x[1] for x in first}  # a rival may mend the question, but not the game
        menders = [
            rival
            for _, rival, changed in fitting
            if {x[0] for x in changed} == places and {x[1] for x in changed} <= rules
        ]
        if not menders or any(x & places and x != places for x in others):
            (_, _, asked), cause = next(iter(failed.items()))
            raise statement.refusal(cause, asked.clause)
        meant = menders[0]
    answers = [*answers_of(meant).values()]
    for clause, rival, changed in fitting:
        if len(rival.questions) != len(answers) or any(
            y.text != answers[x[0]].text for x, y in changed.items()
        ):
            lines = [str(x._replace(own=False)) for x in rival.lines if x not in meant.lines]
            other = " ".join(lines).rstrip(".")
            cause = Message("это можно понять и иначе ({other}), и ответ тогда другой", other=other)
            raise statement.refusal(cause, clause)
    for part, asked, answer in zip(meant.parts, meant.questions, answers, strict=True):
        if _may_end_sooner(part.task, asked, answer):
            cause = Message("непонятно, считается ли неудачным ход, который сразу проигрывает")
            raise statement.refusal(cause, asked.clause)
    return meant, answers


def _may_end_sooner(task: Task, asked: Asked, answer: Answer) -> bool:
    """Whether a smaller start fits too, if a move that loses on the spot is the opponent's win."""
    game = task.game
    if not task.rules.win_if or game.gift_rank != 1:
        return False
    wanted = parse_question(asked.ask, task).wanted
    if not isinstance(wanted, Play):
        return False
    lowest = min(span.low for span in task.unknowns.values())
    smaller = ((x,) for x in range(lowest, max(answer.numbers, default=0)))
    positions = set(task.positions(smaller).values())
    for _ in range(wanted.length - 1):
        positions = {y for x in positions if game.final_rank(x) is None for y in game.moves(x)}
    return any(map(game.final_rank, positions))


def _misfit(asked: Asked, answer: Answer) -> Message | None:
    """Why the answer cannot be what the author of the question had in mind, if it cannot."""
    if answer.status == "undecided" or asked.ask in FACTS or (asked.if_none and not answer.numbers):
        return None
    if answer.status == "infinite":
        return Message(
            "подходящих значений бесконечно много: возможно, потерялись границы неизвестного"
        )
    if not answer.numbers:
        return Message("подходящих значений нет: возможно, в условии опечатка")
    if asked.rising and list(answer.numbers) != sorted(answer.numbers):
        return Message("непонятно, в каком порядке записать пару")
    if asked.count not in (None, len(answer.numbers)) and not asked.ask.startswith("minmax"):
        listed = " ".join(map(str, answer.numbers[:10]))
        if len(answer.numbers) > 10:
            listed += " …"
        return Message(
            "значений должно быть {count}, а подходят {listed}", count=asked.count, listed=listed
        )
    return None
