"""A game's questions with their answers, numbered and written as on the exam."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from stonefield.models.exam.files import Part
from stonefield.models.exam.parsing.syntax import Fragment
from stonefield.models.exam.questions import EXAM_TASKS, ExamQuestion, parse_class, parse_question
from stonefield.models.exam.task import Task
from stonefield.models.exam.words.algebra import listed_runs
from stonefield.search.exam.answers import Answer, ask
from stonefield.search.exam.classroom.figures import winner_text
from stonefield.search.exam.notation import as_written

_USUAL = {"19а": "all:BAD", "19б": "all:L1", "20": "all:W2", "21": "all:L2"}
_NUMBERS: dict[object, str] = {parse_class(Fragment(x)): n for x, n in EXAM_TASKS.items()}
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

    @property
    def caption(self) -> str:
        """What marks its answer on a chart: the number that begins its heading, if one does."""
        number = "".join(takewhile(lambda x: x in "0123456789аб", self.number))
        return f"№{number[:3]}" if number[:1].isdigit() else ""

    @property
    def answer_text(self) -> str:
        """The answer as it stands on paper."""
        answer, pick, text = self.answer, self.question.pick, self.answer.text
        if answer.outcome and pick == "class":
            return winner_text(answer.outcome, self.task)
        if answer.outcome:
            return (*self.task.players, "никто")["WLD".index(answer.outcome.result)]
        if answer.status == "infinite":
            text = " ".join(map(str, answer.numbers))
        is_plain = text == " ".join(map(str, answer.numbers))  # no order or separator was asked for
        is_a_list = answer.starts == tuple(zip(answer.numbers))
        if is_plain and is_a_list and len(answer.starts) > _LONGEST_LIST:
            text = listed_runs(answer.numbers, most_runs=len(answer.numbers))
        if answer.status == "infinite":
            more = "и все бо́льшие" if pick == "all" else "(подходящих значений бесконечно много)"
            return f"{text} {more}".lstrip() if self.question.wanted else "бесконечно много"
        text = text or "таких нет"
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
            if answer is None:
                answer = ask(part.task, text, max_positions=limit, other_readings=False)
                answer = as_written(part, answer)
            asked.append(Solved(number, part.task, parse_question(text, part.task), answer))
    numbers = [_NUMBERS.get(item.question.wanted, "") for item in asked]
    if len(asked) == 3 and numbers[0] == "19":
        numbers = ["19", "20", "21"]
    elif not all(numbers) or len(set(numbers)) < len(numbers):
        numbers = [str(n) for n in range(1, len(asked) + 1)] if len(asked) > 1 else ["Вопрос"]
    return [replace(item, number=item.number or n) for item, n in zip(asked, numbers, strict=True)]
