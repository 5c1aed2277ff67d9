"""The classes of many positions at once, as data and as a table."""

from collections.abc import Iterable, Sequence
from itertools import groupby, product

from ...models.exam.game import MAX_POSITIONS, Outcome, Position
from ...models.exam.questions import BAD, Junction, Question, Rank
from ...models.exam.task import Task, Values
from .answers import ranges_of, show_ranges
from .phrases import Language, Voice
from .picks import Picker
from .scan import Box
from .strategies import LOOK_AHEAD, Analyst

_MOST_ROWS, _ROWS_OF_AN_OPEN_RANGE, _MOST_CELLS, _WIDEST_PLANE = 5_000, 100, 2_500, 150
_EXAM_CLASSES = Junction("or", tuple(map(Rank, (1, 2, 3, 4))))


def window(task: Task) -> Box:
    """The values that fit in a table. An open range is shown as far as tasks 19 to 21 reach."""
    spans = list(task.unknowns.values())
    most = _MOST_ROWS if len(spans) < 2 else int(_MOST_CELLS ** (1 / len(spans)))
    highs = [s.low + _ROWS_OF_AN_OPEN_RANGE - 1 if s.high is None else s.high for s in spans]
    if len(spans) == 1 and spans[0].high is None:
        last = Picker(task, MAX_POSITIONS).pick(Question("", "max"), _EXAM_CLASSES)
        if last.status == "complete" and last.items:
            highs = [last.items[0][0] + 1]
    return tuple(range(s.low, min(h + 1, s.low + most)) for s, h in zip(spans, highs, strict=True))


def starts_in(task: Task, box: Box) -> dict[Values, Position]:
    starts = {values: task.position(values) for values in product(*box)}
    return {values: start for values, start in starts.items() if start is not None}


def heap_plane(task: Task, starts: dict[Values, Position]) -> dict[Values, Position]:
    """The open positions around the starts by their heaps, if those fit on a line or a plane.

    They are taken as if the game began there. Nothing is given where the starts say as much.
    """
    machine, game = task.machine, task.game
    if (
        machine is None
        or not starts
        or not task.unknowns.keys().isdisjoint(map(str.upper, machine.slots))
    ):
        return {}
    count = len(machine.heaps)
    if count > 2 or len(task.unknowns) >= count:
        return {}
    most = _MOST_ROWS if count == 1 else _WIDEST_PLANE
    seen, positions = set(starts.values()), list(starts.values())
    for position in positions:  # breadth first, so that the nearest are kept
        if len(positions) > (_ROWS_OF_AN_OPEN_RANGE if count == 1 else _MOST_CELLS):
            break
        new = [c for c in game.moves(position) if c not in seen and game.final_rank(c) is None]
        seen.update(new)
        positions += new
    spans = [range(min(p[i] for p in seen), max(p[i] for p in seen) + 1) for i in range(count)]
    if any(span.stop - span.start > most for span in spans):
        return {}
    plane = {heaps: heaps + positions[0][count:] for heaps in product(*spans)}
    return {heaps: p for heaps, p in plane.items() if game.final_rank(p) is None}


def classify(analyst: Analyst, starts: dict[Values, Position]) -> dict[Values, Outcome | None]:
    analyst.prepare(starts.values())
    return {values: analyst.outcome(start) for values, start in starts.items()}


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
    lines = _aligned(rows)
    if any("?" in row for row in rows):
        lines.append(say("question mark", moves=LOOK_AHEAD))
    if (shown := ranges_of(task, box)) != task.unknowns:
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


def _aligned(rows: list[list[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
