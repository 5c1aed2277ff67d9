"""The table of positions."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from ....models.columns import aligned
from ....models.exam.game import Outcome, Position
from ....models.exam.questions import ANY, BAD
from ....models.exam.task import Task, Values
from ..answers import ranges_of, show_ranges
from ..solve.strategies import LOOK_AHEAD, Analyst
from .phrases import Language, Voice
from .survey import classify, last_value, starts_in, window


def runs(numbers: Iterable[int]) -> list[str]:
    """Rising numbers, with three or more in a row written as `4..9`."""
    parts = []
    for _, group in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]):
        run = [str(number) for _, number in group]
        parts += run if len(run) < 3 else [f"{run[0]}..{run[-1]}"]
    return parts


def table(task: Task, lang: Language = "en") -> str:
    """The class of every start, or for a single start the class after each move."""
    say, analyst, box = Voice(lang), Analyst(task), window(task)
    starts = starts_in(task, box)
    if not task.unknowns:
        if not starts:
            raise task.no_starts()
        rows = _moves(task, analyst, starts[()], say)
    else:
        outcomes = classify(analyst, starts)
        if len(box) == 2:
            rows = _grid(task, outcomes, say)
        else:
            rows = _rows(task, analyst, starts, outcomes, say)
    lines = aligned(rows)
    if any("?" in row for row in rows):
        lines.append(say("question mark", moves=LOOK_AHEAD))
    shown = ranges_of(task, box)
    if shown != task.unknowns and not (len(box) == 1 and last_value(task, ANY) == box[0][-1]):
        lines.append(say("shown", ranges=show_ranges(shown)))
    return "\n".join(lines)


def _label(outcome: Outcome | None, say: Voice) -> str:
    return "?" if outcome is None else say.label(outcome)


def _moves(task: Task, analyst: Analyst, start: Position, say: Voice) -> list[list[str]]:
    rows = [[say("a move"), say("position"), say("class")]]
    rows.append(["", task.show(start), _label(analyst.outcome(start), say)])
    for child in dict.fromkeys(task.game.moves(start)):
        label = _label(analyst.outcome(child), say)
        rows.append([task.name_move(start, child), task.show(child), label])
    return rows


def _grid(task: Task, outcomes: dict[Values, Outcome | None], say: Voice) -> list[list[str]]:
    down, across = (sorted({values[axis] for values in outcomes}) for axis in (0, 1))
    rows = [["\\".join(task.unknowns), *map(str, across)]]
    for y in down:
        cells = [_label(outcomes[y, x], say) if (y, x) in outcomes else "." for x in across]
        rows.append([str(y), *cells])
    return rows


def _rows(
    task: Task,
    analyst: Analyst,
    starts: dict[Values, Position],
    outcomes: dict[Values, Outcome | None],
    say: Voice,
) -> list[list[str]]:
    """One row for each run of starts that are alike."""

    def move(start: Position, line: Sequence[Position]) -> str:
        return (task.name_move(start, line[0]) or task.show(line[0])) if line else ""

    def likeness(numbered: tuple[int, Values]) -> tuple[Values, list[str]]:
        index, values = numbered
        start, outcome = starts[values], outcomes[values]
        best = analyst.best_moves(start, outcome) if outcome and outcome.result == "W" else []
        cells = [
            _label(outcome, say),
            move(start, best),
            move(start, analyst.play(start, BAD.length)),
        ]
        return (*values[:-1], values[-1] - index), cells

    rows = [[", ".join(task.unknowns), say("class"), say("best move"), say("bad move")]]
    for (_, cells), group in groupby(enumerate(starts), likeness):
        first, *rest = (values for _, values in group)
        rows.append([", ".join(map(str, first)) + (f"..{rest[-1][-1]}" if rest else ""), *cells])
    return rows
