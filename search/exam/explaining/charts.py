"""The positions around the answers, laid out as a strip or a grid."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise, product

from stonefield.models.exam.classes import BAD
from stonefield.models.exam.game import Outcome, Position
from stonefield.models.exam.task import Task, Values
from stonefield.models.expressions import Name
from stonefield.search.exam.explaining.labels import (
    EXAM_DEPTH,
    MOST_CELLS,
    MOST_ROWS,
    Label,
    Marks,
    classify,
    label,
    window,
)
from stonefield.search.exam.solve.strategies import Analyst
from stonefield.search.exam.solve.walk import walk

_UNBROKEN = 18  # an axis of a grid that needs no more values than this has no gaps
_STRIP_CELLS, _GRID_ROWS, _GRID_COLUMNS = 60, 10, 20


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
class PositionGrid:
    """Cells by row and column, for two unknowns or the heaps `a` and `b`. None is a gap."""

    names: tuple[str, str]
    rows: list[int | None]
    columns: list[int | None]
    cells: dict[Values, Label]
    marks: Marks

    @property
    def labels(self) -> set[Label]:
        return set(self.cells.values())


def chart(
    task: Task, analyst: Analyst, marks: Marks, depth: int | None
) -> Strip | PositionGrid | None:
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
        if task.in_range(values):
            return task.start(*values)
        is_no_start = machine is not None and task.position(values) is None
        return task.start(*values) if is_no_start else None

    if len(names) == 1:
        (span,) = window(task)
        values = range(max(span.start - 1, 0), span.stop + 1)
        return _strip(names[0], analyst, start, values, marks, depth)
    if len(names) == 2:
        near = list(marks) or list(task.positions(product(*window(task))))[:1]
        if not near:
            return None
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
        if len(found) > MOST_CELLS:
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
    values = close | {x + d for x in answers for d in range(-10, 11) if x not in span[:MOST_ROWS]}
    positions = {(x,): at(x) for x in sorted(values.union(span[:MOST_ROWS])) if x >= 0}
    labels = classify(analyst, {x: p for x, p in positions.items() if p is not None}, depth)

    def likeness(numbered: tuple[int, Values]) -> tuple[int, Label]:
        """The same for values that follow one another and are of one class."""
        index, (x,) = numbered
        return x - index, labels[x,]

    cells: list[StripCell] = []
    for (_, kind), group in groupby(enumerate(labels), likeness):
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
        if not follows:
            shown.append(None)
        shown.append(cells[i])
    if shown and shown[-1] != cells[-1]:
        shown.append(None)
    return Strip(name, shown)


def _grid(
    names: tuple[str, str],
    analyst: Analyst,
    at: Callable[[int, int], Position | None],
    near: Sequence[Values],
    marks: Marks,
    depth: int | None,
) -> PositionGrid:
    playing = [p for p in near if p in marks or label(analyst, at(*p), 0) != "end"]
    rows = _axis([row for row, _ in playing], _GRID_ROWS, len(marks))
    columns = _axis([column for _, column in playing], _GRID_COLUMNS, len(marks))
    positions = {(y, x): at(y, x) for y in rows for x in columns}
    cells = classify(analyst, {key: p for key, p in positions.items() if p is not None}, depth)
    down, across = (sorted({key[axis] for key in cells}) for axis in (0, 1))
    return PositionGrid(names, _with_gaps(down), _with_gaps(across), cells, marks)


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

    candidates = [*chosen, *sorted(others, key=remoteness)]
    shown = set(candidates[:most])
    return sorted(shown | {x + 1 for x in shown if x + 2 in shown})  # a gap of one saves nothing


def _with_gaps(values: Sequence[int]) -> list[int | None]:
    spaced: list[int | None] = [*values[:1]]
    for before, x in pairwise(values):
        if x != before + 1:
            spaced.append(None)
        spaced.append(x)
    return spaced
