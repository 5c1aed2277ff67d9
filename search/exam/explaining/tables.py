"""The table of positions."""

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import groupby, product

from stonefield.models.exam.classes import ANY, BAD
from stonefield.models.exam.game import Outcome, Position
from stonefield.models.exam.task import Task, Values
from stonefield.models.exam.words.algebra import consecutive
from stonefield.models.exam.words.voice import Language, Voice
from stonefield.models.io.columns import aligned
from stonefield.search.exam.answers import Answer, ranges_of, show_ranges
from stonefield.search.exam.explaining.charts import PositionGrid, chart
from stonefield.search.exam.explaining.labels import (
    Label,
    Marks,
    classify,
    depth_of,
    last_value,
    marks_of,
    window,
)
from stonefield.search.exam.explaining.legend import cell_text, legend, position_text
from stonefield.search.exam.solve.solver import LOOK_AHEAD
from stonefield.search.exam.solve.strategies import Analyst

_SHORT = 20  # a table of up to this many starts in a row hides no answer, so it is given whole
_UNFOLDED = 300  # past this many starts that cannot be folded, only the answers' neighbours stay
_LATER = "·"


def runs(numbers: Iterable[int]) -> list[str]:
    """The numbers, with three or more in a row written as `4..9`."""
    words = []
    for run in consecutive(numbers):
        if len(run) > 2:
            words.append(f"{run[0]}..{run[-1]}")
        else:
            words.extend(map(str, run))
    return words


def table(task: Task, lang: Language = "en", *, answers: Sequence[Answer] = ()) -> str:
    """The class of every start, or for a single start the class after each move.

    The starts of `answers` are marked, and a long table leaves out what is far from them.
    """
    say, analyst, box = Voice(lang, task.players), Analyst(task), window(task)
    if not task.unknowns:
        if (start := task.position(())) is None:
            raise task.no_starts()
        return "\n".join(aligned(_moves(task, analyst, start, say)))
    marks = marks_of((answer.question, answer) for answer in answers)
    long = any(len(span) > _SHORT for span in box)
    depth = depth_of(task, answers) if long else None
    shown = show_ranges(ranges_of(task, box))
    whole = ranges_of(task, box) == task.unknowns
    grid = chart(task, analyst, marks, depth) if len(box) == 2 and long and marks else None
    if isinstance(grid, PositionGrid):
        rows, labels, whole = _grid(grid, say), grid.cells, True  # its gaps speak for themselves
    elif len(box) == 2:
        labels = classify(analyst, task.positions(product(*box)), depth)
        down, across = (sorted({values[axis] for values in labels}) for axis in (0, 1))
        first, second = task.unknowns
        rows = _grid(PositionGrid((first, second), [*down], [*across], labels, marks), say)
    else:
        if len(box) == 1 and len(box[0]) > _UNFOLDED and marks and depth is None:
            ((name, span),) = task.unknowns.items()
            near = {x + d for (x,) in marks for d in range(-_SHORT // 2, _SHORT // 2 + 1)}
            near = {x for x in near if x in span}
            starts = task.positions(zip(sorted(near)))
            shown, whole = f"{name} = {', '.join(runs(near))}", False
        else:
            starts = task.positions(product(*box)) | {x: task.position(x) for x in sorted(marks)}
            whole = whole or (len(box) == 1 and last_value(task, ANY) == box[0][-1])
        labels = classify(analyst, starts, depth)
        rows = _rows(task, analyst, starts, labels, marks, say)
    lines = aligned(rows)
    if "later" in labels.values():
        lines += [f"{_LATER} {meaning}" for _, meaning in legend(["later"], depth, say)]
    if "?" in labels.values():
        lines.append(say("? is not decided in {moves} moves of each player.", moves=LOOK_AHEAD))
    if not whole:
        lines.append(say("Only {ranges} is shown.", ranges=shown))
    return "\n".join(lines)


def _text(label: Label | None, say: Voice) -> str:
    if label == "end":
        return "."
    return _LATER if label == "later" else cell_text(label or "?", say)


def _moves(task: Task, analyst: Analyst, start: Position, say: Voice) -> list[list[str]]:
    rows = [[say("Move"), say("Position"), say("Class")]]
    rows.append(["", task.show(start), _text(analyst.known_outcome(start), say)])
    for child in task.game.children(start):
        label = _text(analyst.known_outcome(child), say)
        rows.append([task.name_move(start, child), position_text(task, child, 1, say), label])
    return rows


def _grid(grid: PositionGrid, say: Voice) -> list[list[str]]:
    def cell(y: int | None, x: int | None) -> str:
        if y is None or x is None:
            return ""
        text = _text(grid.cells.get((y, x), "end"), say)
        return f"[{text}]" if (y, x) in grid.marks else text

    def head(number: int | None) -> str:
        return "…" if number is None else str(number)

    rows = [[head(y), *(cell(y, x) for x in grid.columns)] for y in grid.rows]
    return [["\\".join(grid.names), *map(head, grid.columns)], *rows]


def _rows(
    task: Task,
    analyst: Analyst,
    starts: dict[Values, Position],
    labels: dict[Values, Label],
    marks: Marks,
    say: Voice,
) -> list[list[str]]:
    """One row for each run of starts that are alike, and one for each answer.

    With several heaps the name of a move does not say which it changes, so its result stands there.
    """
    heaps = len(task.machine.heaps) if task.machine else 0

    @cache
    def moves(values: Values) -> list[Position | None]:
        start, label = starts[values], labels[values]
        won = isinstance(label, Outcome) and label.result == "W"
        best = analyst.best_moves(start, label) if isinstance(label, Outcome) and won else []
        return [next(iter(line), None) for line in (best, analyst.play(start, BAD.length))]

    def kind(start: Position, child: Position) -> object:
        changed = [start[heap] != child[heap] for heap in range(heaps)]
        return (task.name_move(start, child), changed) if heaps else child

    def likeness(numbered: tuple[int, Values]) -> object:
        index, values = numbered
        kinds = [None if child is None else kind(starts[values], child) for child in moves(values)]
        return values[:-1], values[-1] - index, labels[values], kinds, values in marks and values

    rows = [[", ".join(task.unknowns), say("Class"), say("Best move"), say("Bad move"), ""]]
    for _, group in groupby(enumerate(starts), likeness):
        first, *rest = (values for _, values in group)
        row = [", ".join(map(str, first)) + (f"..{rest[-1][-1]}" if rest else "")]
        row.append(_text(labels[first], say))
        for children in zip(*map(moves, [first, *rest[-1:]]), strict=True):
            if children[0] is None:
                row.append("")
            elif heaps == 1:
                row.append(task.name_move(starts[first], children[0]))
            else:
                row.append("..".join(dict.fromkeys(map(task.show, children))))
        rows.append([*row, f"← {marks[first]}" if first in marks else ""])
    return rows
