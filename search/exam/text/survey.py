"""Which positions a table or a picture shows, and their classes."""

from contextlib import suppress
from itertools import product

from ....models.exam.game import MAX_POSITIONS, Outcome, Position, TooLarge
from ....models.exam.questions import ANY, Class, Junction, Question, Rank
from ....models.exam.task import Task, Values
from ..picks import Picker
from ..ranges.scan import Box
from ..solve.strategies import Analyst

_MOST_ROWS, _ROWS_OF_AN_OPEN_RANGE, _MOST_CELLS, _WIDEST_PLANE = 5_000, 100, 2_500, 150
_EXAM_CLASSES = Junction("or", tuple(map(Rank, (1, 2, 3, 4))))


def window(task: Task) -> Box:
    """The values that fit in a table. An open range is shown as far as tasks 19 to 21 reach."""
    spans = list(task.unknowns.values())
    most = _MOST_ROWS if len(spans) < 2 else int(_MOST_CELLS ** (1 / len(spans)))
    highs = [s.low + _ROWS_OF_AN_OPEN_RANGE - 1 if s.high is None else s.high for s in spans]
    if len(spans) == 1 and spans[0].high is None:
        highs = [last_value(task, ANY) or last_value(task, _EXAM_CLASSES) or highs[0]]
    return tuple(range(s.low, min(h + 1, s.low + most)) for s, h in zip(spans, highs, strict=True))


def last_value(task: Task, wanted: Class) -> int | None:
    """The largest value of the only unknown that is of the class, if that is proved."""
    with suppress(TooLarge):
        last = Picker(task, MAX_POSITIONS).pick(Question("", "max"), wanted)
        if last.status == "complete" and last.items:
            return last.items[0][0]
    return None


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
