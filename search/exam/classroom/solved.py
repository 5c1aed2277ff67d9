"""A game's questions with their answers, numbered and written as on the exam."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from stonefield.models.exam.classes import BAD, Class, Rank
from stonefield.models.exam.files import Part
from stonefield.models.exam.game import Outcome
from stonefield.models.exam.questions import ExamQuestion, parse_question
from stonefield.models.exam.task import Task
from stonefield.models.exam.words.algebra import among
from stonefield.search.exam.answers import Answer, ask
from stonefield.search.exam.classroom.figures import outcome_text

_USUAL = {"19а": "all:BAD", "19б": "all:L1", "20": "all:W2", "21": "all:L2"}
_NUMBERS: dict[Class | None, str] = {BAD: "19", Rank(2): "19", Rank(3): "20", Rank(4): "21"}
_WINNERS = {"first": "Петя", "second": "Ваня", "draw": "никто", "infinite": "бесконечно много"}
_LONGEST_LIST = 6


@dataclass(frozen=True)
class Solved:
    """A question with its answer. `number` is such as 19, or a heading of the user's own."""

    number: str
    task: Task
    question: ExamQuestion
    answer: Answer

    @property
    def title(self) -> str:
        return f"Задание {self.number}" if self.number[0].isdigit() else self.number


def answer_text(answer: Answer) -> str:
    """An answer as it stands on paper."""
    text = answer.text
    if len(answer.starts) > _LONGEST_LIST and answer.starts == tuple(zip(answer.numbers)):
        text = among("S", answer.numbers, most_runs=len(answer.numbers)).removeprefix("S = ")
        text = text.replace(" ≤ S ≤ ", "–")
        if answer.status == "infinite":
            text += ".."
    if named := re.fullmatch(r"([WВ]|[LП])(\d+)|[DН]", text):
        outcome = Outcome("D")
        if named[2]:
            outcome = Outcome("W" if named[1] in "WВ" else "L", int(named[2]))
        return outcome_text(outcome).rpartition(": ")[2]
    if answer.status == "infinite" and ":" in answer.question:
        text = text.replace("infinite", "(подходящих значений бесконечно много)")
    words = [_WINNERS.get(word, word) for word in text.split(" ")]
    text = " ".join(words).replace("..", " и все бо́льшие") or "таких нет"
    return f"{text} (не доказано)" if answer.status == "undecided" else text


def ask_all(parts: Sequence[Part], answers: Sequence[Answer] | None, limit: int) -> list[Solved]:
    """Every question of the parts with its answer, under the number that the exam would give it."""
    given, asked = iter(answers or ()), []
    for part in parts:
        if part.questions:
            heading = part.heading if len(part.questions) == 1 else ""
            numbered = [(heading, text) for text in part.questions]
        elif part.task.unknowns:
            numbered = list(_USUAL.items())
        else:
            numbered = [("", "class")]
        for number, text in numbered:
            answer = next(given, None) if part.questions else None
            answer = answer or ask(part.task, text, max_positions=limit, other_readings=False)
            asked.append(Solved(number, part.task, parse_question(text, part.task), answer))
    numbers = [_NUMBERS.get(item.question.wanted, "") for item in asked]
    if len(asked) == 3 and numbers[0] == "19":
        numbers = ["19", "20", "21"]
    elif not all(numbers) or len(set(numbers)) < len(numbers):
        numbers = [str(n) for n in range(1, len(asked) + 1)] if len(asked) > 1 else ["Вопрос"]
    return [replace(item, number=item.number or n) for item, n in zip(asked, numbers, strict=True)]
