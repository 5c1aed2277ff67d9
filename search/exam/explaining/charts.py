"""Which positions a table, a picture or a handout shows, and their classes."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import groupby, pairwise, product
from typing import Literal

from stonefield.models.exam.game import MAX_POSITIONS, Outcome, Position, TooLarge
from stonefield.models.exam.questions import (
    ANY,
    BAD,
    Class,
    Junction,
    Question,
    Rank,
    atoms,
    parse_question,
)
from stonefield.models.exam.task import Task, Values
from stonefield.models.expressions import Name
from stonefield.search.exam.answers import Answer
from stonefield.search.exam.picks import Picker
from stonefield.search.exam.ranges.scan import Box
from stonefield.search.exam.solve.lookahead import is_shallow
from stonefield.search.exam.solve.strategies import Analyst
from stonefield.search.exam.solve.walk import walk

# "later" is a position that nobody wins within the depth shown, and "?" one too large to solve.
Label = Outcome | Literal["end", "later", "?"]
Marks = Mapping[Values, str]  # the starts that answers rest on, each with a short caption

EXAM_DEPTH = 4  # the highest rank that tasks 19 to 21 ask about
EXAM_CLASSES = Junction("or", (BAD, *map(Rank, range(1, EXAM_DEPTH + 1))))

_MOST_ROWS, _ROWS_OF_AN_OPEN_RANGE, _MOST_CELLS = 5_000, 100, 2_500
_UNBROKEN = 18  # an axis of a grid that needs no more values than this has no gaps
_STRIP_CELLS, _GRID_ROWS, _GRID_COLUMNS, _MOST_MARKS = 60, 10, 20, 8


def window(task: Task) -> Box:
    """The values that fit in a table. An open range is shown as far as tasks 19 to 21 reach."""
    spans = list(task.unknowns.values())
    most = _MOST_ROWS if len(spans) < 2 else int(_MOST_CELLS ** (1 / len(spans)))
    highs = [s.low + _ROWS_OF_AN_OPEN_RANGE - 1 if s.high is None else s.high for s in spans]
    if len(spans) == 1 and spans[0].high is None:
        highs = [last_value(task, ANY) or last_value(task, EXAM_CLASSES) or highs[0]]
    return tuple(range(s.low, min(h + 1, s.low + most)) for s, h in zip(spans, highs, strict=True))


def last_value(task: Task, wanted: Class) -> int | None:
    """The largest value of the only unknown that is of the class, if that is proved."""
    with suppress(TooLarge):
        last = Picker(task, MAX_POSITIONS).pick(Question("", "max"), wanted)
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
        for values in (starts[0], starts[-1]) if len(starts) > _MOST_MARKS else starts:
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


@dataclass(frozen=True)
class StripCell:
    """One or more neighbouring `values` of one class. `mark` is the caption of an answer."""

    values: range
    label: Label
    mark: str | None = None


@dataclass(frozen=True)
class Strip:
    """Cells along the unknown `name`, or along the heap `a`. None stands for cells left out."""

    name: str
    cells: list[StripCell | None]

    @property
    def labels(self) -> set[Label]:
        return {cell.label for cell in self.cells if cell}


@dataclass(frozen=True)
class Grid:
    """Cells by row and column, for two unknowns or the heaps `a` and `b`. None is a gap."""

    names: tuple[str, str]
    rows: list[int | None]
    columns: list[int | None]
    cells: dict[Values, Label]
    marks: Marks

    @property
    def labels(self) -> set[Label]:
        return set(self.cells.values())


def chart(task: Task, analyst: Analyst, marks: Marks, depth: int | None) -> Strip | Grid | None:
    """The positions around the marked starts, if they lie on a line or a plane.

    Heaps are the axes only where they are the whole position, with nothing remembered.
    """
    machine, names = task.machine, list(task.unknowns)
    heaps = len(machine.heaps) if machine and machine.slots == machine.heaps else 0
    if len(names) < heaps <= 2:
        starts = {first: marks[values] for values in marks if (first := task.position(values))}
        centres = list(starts) or _telling(analyst, task.positions(product(*window(task))).values())
        if not centres:
            raise task.no_starts()
        near = _around(analyst, centres) if names else _reachable(task, centres)
        if heaps == 1:
            values = range(min(near)[0], max(near)[0] + 1)
            return _strip("a", analyst, lambda a: (a,), values, starts, depth)
        if task.rules.start[0] == Name("".join(names).lower()):  # the unknown runs across
            turned = {start[::-1]: mark for start, mark in starts.items()}
            near = [position[::-1] for position in near]
            return _grid(("b", "a"), analyst, lambda b, a: (a, b), near, turned, depth)
        return _grid(("a", "b"), analyst, lambda a, b: (a, b), near, starts, depth)

    def start(*values: int) -> Position | None:
        """Just outside the ranges, only the end of the game is shown."""
        inside = task.in_range(values)
        position = task.start(*values) if inside or machine else None
        return position if inside or (position and task.position(values) is None) else None

    if len(names) == 1:
        (span,) = window(task)
        values = range(max(span.start - 1, 0), span.stop + 1)
        return _strip(names[0], analyst, start, values, marks, depth)
    if len(names) == 2:
        near = list(marks) or [tuple(span.low for span in task.unknowns.values())]
        return _grid((names[0], names[1]), analyst, start, near, marks, depth)
    return None


def _telling(analyst: Analyst, starts: Iterable[Position]) -> list[Position]:
    """With no answer to look at: the starts of tasks 19 to 21, or else the first."""
    listed = list(starts)
    won = Outcome.of_rank(1)
    return [p for p in listed if label(analyst, p, EXAM_DEPTH) not in ("later", won)] or listed[:1]


def _around(analyst: Analyst, starts: Sequence[Position]) -> list[Position]:
    """The starts, then the positions after the first moves that matter: a bad or a telling one."""
    found = dict.fromkeys(starts)
    for start in starts:
        if isinstance(outcome := label(analyst, start, EXAM_DEPTH), Outcome):
            moves = analyst.best_moves(start, outcome)
            found |= {child: None for child in moves if not analyst.near.within(child, 1)}
        else:
            found |= dict.fromkeys(analyst.play(start, BAD.length)[:1])
    return list(found)


def _reachable(task: Task, starts: Sequence[Position]) -> list[Position]:
    """The positions that play can reach, nearest first."""
    found = list(starts)
    for visit in walk(task.game, starts):
        found += visit.new
        if len(found) > _MOST_CELLS:
            break
    return found


def _strip(
    name: str,
    analyst: Analyst,
    at: Callable[[int], Position | None],
    span: range,
    marks: Marks,
    depth: int | None,
) -> Strip:
    """Long runs of one class become one cell, but for their ends and the answers' neighbours."""
    answers = [x for (x,) in marks]
    close = {x + d for x in answers for d in range(-2, 3) if x + d >= 0}
    values = close | {x + d for x in answers for d in range(-10, 11) if x not in span[:_MOST_ROWS]}
    positions = {(x,): at(x) for x in sorted(values.union(span[:_MOST_ROWS])) if x >= 0}
    labels = classify(analyst, {x: p for x, p in positions.items() if p is not None}, depth)
    cells: list[StripCell] = []
    for (_, kind), group in groupby(enumerate(labels), lambda p: (p[1][0] - p[0], labels[p[1]])):
        run = [x for _, (x,) in group]
        if kind == "end":  # one cell says enough
            run = run[:1] if cells else run[-1:]
        alone = [x for x in run if x in close or x in (run[0], run[-1])]
        for x, following in pairwise([*alone, run[-1] + 1]):
            between = range(x + 1, following)
            cells.append(StripCell(range(x, x + 1), kind, marks.get((x,))))
            if len(between) > 3:
                cells.append(StripCell(between, kind))
            else:
                cells += [StripCell(range(y, y + 1), kind) for y in between]
    marked = [i for i, cell in enumerate(cells) if cell.mark is not None] or [0]
    nearest = sorted(range(len(cells)), key=lambda i: min(abs(i - m) for m in marked))
    shown: list[StripCell | None] = []
    for i in sorted(nearest[:_STRIP_CELLS]):
        last = shown[-1] if shown else None
        follows = last.values.stop == cells[i].values.start if last else i == 0
        shown += [cells[i]] if follows else [None, cells[i]]
    return Strip(name, shown + [None] * bool(shown and shown[-1] != cells[-1]))


def _grid(
    names: tuple[str, str],
    analyst: Analyst,
    at: Callable[[int, int], Position | None],
    near: Sequence[Values],
    marks: Marks,
    depth: int | None,
) -> Grid:
    playing = [p for p in near if p in marks or label(analyst, at(*p), 0) != "end"]
    rows = _axis([row for row, _ in playing], _GRID_ROWS, len(marks))
    columns = _axis([column for _, column in playing], _GRID_COLUMNS, len(marks))
    positions = {(y, x): at(y, x) for y in rows for x in columns}
    cells = classify(analyst, {key: p for key, p in positions.items() if p is not None}, depth)
    down, across = (sorted({key[axis] for key in cells}) for axis in (0, 1))
    return Grid(names, _with_gaps(down), _with_gaps(across), cells, marks)


def _axis(wanted: Sequence[int], most: int, marked: int) -> list[int]:
    """The marked values, which come first in `wanted`, then the others, then their neighbours."""
    chosen = dict.fromkeys(wanted[:marked] or wanted[:1])
    chosen |= dict.fromkeys(list(dict.fromkeys(wanted))[: most * 2 // 3])
    low, high = min(chosen), max(chosen)
    most = max(most, high - low + 1) if high - low < _UNBROKEN else most
    others = {x + d for x in chosen for d in range(-most, most + 1) if x + d > 0} - chosen.keys()

    def remoteness(x: int) -> tuple[int, int]:
        distance = min(abs(x - y) for y in chosen)
        return distance if low < x < high else distance**2, -x

    shown = {*[*chosen, *sorted(others, key=remoteness)][:most]}
    return sorted(shown | {x + 1 for x in shown if x + 2 in shown})  # a gap of one saves nothing


def _with_gaps(values: Sequence[int]) -> list[int | None]:
    spaced: list[int | None] = [*values[:1]]
    for before, x in pairwise(values):
        spaced += [x] if x == before + 1 else [None, x]
    return spaced
