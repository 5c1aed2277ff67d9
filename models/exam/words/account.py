"""A game and its questions in Russian, line by line, as they are solved."""

from collections.abc import Sequence
from typing import NamedTuple

from stonefield.models.exam.task import Task
from stonefield.models.exam.words.rules import changed_sentences, rule_sentences


class Line(NamedTuple):
    """A `text`, perhaps with a `label`. One that is `own` holds for its question alone."""

    label: str
    text: str
    own: bool = False

    def __str__(self) -> str:
        text = f"{self.label}: {self.text}" if self.label else self.text
        return f"  {text}" if self.own else text


def account(questions: Sequence[tuple[str, Task, str]]) -> list[Line]:
    """For each question's title, task and words. The rules are those of the first."""
    first = questions[0][1]
    lines = [Line("", sentence) for sentence in rule_sentences(first)]
    for title, task, words in questions:
        lines.append(Line(title, words))
        lines += [Line("", sentence, own=True) for sentence in changed_sentences(first, task)]
    return lines
