"""Which starts a table, a picture or a handout shows, and the class that it gives each."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Literal

from stonefield.models.exam.classes import ANY, BAD, Class, Junction, Rank, atoms
from stonefield.models.exam.game import MAX_POSITIONS, Outcome, Position, TooLarge
from stonefield.models.exam.questions import ExamQuestion, parse_question
from stonefield.models.exam.task import Task, Values
from stonefield.search.exam.answers import Answer
from stonefield.search.exam.picks import Picker
from stonefield.search.exam.ranges.scan import Box
from stonefield.search.exam.solve.lookahead import is_shallow
from stonefield.search.exam.solve.strategies import Analyst

# "later" is a position that nobody wins within the depth shown, and "?" one too large to solve.
Label = Outcome | Literal["end", "later", "?"]
Marks = Mapping[Values, str]  # the starts that answers rest on, each with a short caption

EXAM_DEPTH = 4  # the highest rank that tasks 19 to 21 ask about
EXAM_CLASSES = Junction("or", (BAD, *map(Rank, range(1, EXAM_DEPTH + 1))))

MOST_ROWS, MOST_CELLS = 5_000, 2_500
_ROWS_OF_AN_OPEN_RANGE, _MOST_MARKS = 100, 8


def window(task: Task) -> Box:
    """The values that fit in a table. An open range is shown as far as tasks 19 to 21 reach."""
    spans = list(task.unknowns.values())
    most = MOST_ROWS if len(spans) < 2 else int(MOST_CELLS ** (1 / len(spans)))
    highs = [s.low + _ROWS_OF_AN_OPEN_RANGE - 1 if s.high is None else s.high for s in spans]
    if len(spans) == 1 and spans[0].high is None:
        highs = [last_value(task, ANY) or last_value(task, EXAM_CLASSES) or highs[0]]
    return tuple(range(s.low, min(h + 1, s.low + most)) for s, h in zip(spans, highs, strict=True))


def last_value(task: Task, wanted: Class) -> int | None:
    """The largest value of the only unknown that is of the class, if that is proved."""
    with suppress(TooLarge):
        last = Picker(task, MAX_POSITIONS).pick(ExamQuestion("", "max"), wanted)
        if last.status == "complete" and last.items:
            return last.items[0][0]
    return None


def same_game(task: Task, other: Task) -> bool:
    """Whether two parts of a game file have the same rules and starts."""
    if task.machine is None or other.machine is None:
        return task is other
    return task.rules == other.rules


def class_of(task: Task, answer: Answer) -> Class | None:
    return parse_question(answer.question, task).wanted


def depth_of(task: Task, answers: Iterable[Answer]) -> int | None:
    return depth_for([class_of(task, answer) for answer in answers])


def depth_for(classes: Sequence[Class | None]) -> int | None:
    """The highest rank that matters to these classes, or None if every rank does."""
    shallow = [wanted for wanted in classes if wanted is not None and is_shallow(wanted)]
    if not classes or len(shallow) < len(classes):
        return None
    ranks = (atom.rank for wanted in shallow for atom in atoms(wanted) if isinstance(atom, Rank))
    return max(EXAM_DEPTH, *ranks, 0)


def marks_of(captioned: Iterable[tuple[str, Answer]]) -> dict[Values, str]:
    """The starts of each answer under its caption; of very many, the first and the last."""
    marks: dict[Values, str] = {}
    for caption, answer in captioned:
        starts = answer.starts
        if len(starts) > _MOST_MARKS:
            starts = starts[0], starts[-1]
        for values in starts:
            marks[values] = ", ".join(filter(None, (marks.get(values), caption)))
    return marks


def label(analyst: Analyst, position: Position, depth: int | None) -> Label:
    if analyst.game.final_rank(position) is not None:
        return "end"
    if depth is None:
        return analyst.known_outcome(position) or "?"
    for rank in range(analyst.game.lowest_rank, depth + 1):
        if analyst.near.within(position, rank):
            return Outcome.of_rank(rank)
    return "later"


def classify(
    analyst: Analyst, positions: Mapping[Values, Position], depth: int | None
) -> dict[Values, Label]:
    if depth is None:
        analyst.prepare(positions.values())
    return {key: label(analyst, position, depth) for key, position in positions.items()}
