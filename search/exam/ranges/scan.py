"""The values of the unknowns that qualify, by branch and prune on the shared search core.

A prefix is a chain of ever smaller boxes of values. A box that the prover decides is kept or
dropped whole, another large one is halved, and a small one is tested value by value.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, product
from math import prod
from typing import NamedTuple

from stonefield.models.exam.classes import Class, is_deep
from stonefield.models.exam.game import Position
from stonefield.models.exam.parsing.ranges import Range
from stonefield.models.exam.task import Task, Values
from stonefield.search.backtrack import Batch, Cursor, solutions
from stonefield.search.exam.ranges.prover import BoxProver
from stonefield.search.exam.solve.lookahead import Lookahead
from stonefield.search.exam.solve.retrograde import past_the_limit
from stonefield.search.exam.tuning import BACKTRACK

Box = tuple[range, ...]


def size(box: Box) -> int:
    return prod(span.stop - span.start for span in box)


def qualifying(
    task: Task,
    lookahead: Lookahead,
    prover: BoxProver | None,
    wanted: Class,
    box: Box,
    rising: bool = True,
    small: int | None = None,
) -> Iterator[Box]:
    """Boxes that hold just the values in `box` whose start is of the class.

    With one unknown they come in order. A box of up to `small` values is tested value by value.
    """
    small = small or (BACKTRACK.small_deep_box if is_deep(wanted) else BACKTRACK.small_box)
    for prefix in solutions(_Scan(task, lookahead, prover, wanted, box, rising, small)):
        yield prefix[-1].box


def require_affordable(prover: BoxProver | None, wanted: Class, box: Box, limit: int) -> None:
    """Refuse before any solving if more than `limit` values would have to be tested."""
    if size(box) <= limit:
        return
    waiting, undecided = [box], 0
    while waiting:
        part = waiting.pop()
        if _verdict(prover, part, wanted) is not None:
            continue
        if size(part) > BACKTRACK.small_box:
            waiting += _halves(part)
        elif (undecided := undecided + size(part)) > limit:
            raise past_the_limit(limit)


def _verdict(prover: BoxProver | None, box: Box, wanted: Class) -> bool | None:
    ranges = [Range(span.start, span.stop - 1) for span in box]
    return prover.verdict(ranges, wanted) if prover else None


def values_in(boxes: Iterable[Box], rising: bool = True) -> Iterator[Values]:
    for box in boxes:
        spans = box if rising else [span[::-1] for span in box]
        yield from zip(spans[0]) if len(box) == 1 else product(*spans)  # `product` is not lazy


def box_of(values: Values) -> Box:
    return tuple([range(value, value + 1) for value in values])


class _Choice(NamedTuple):
    box: Box
    qualifies: bool = False


@dataclass
class _Scan:
    task: Task
    lookahead: Lookahead
    prover: BoxProver | None
    wanted: Class
    whole: Box
    rising: bool
    small: int

    def is_solution(self, prefix: Sequence[_Choice]) -> bool:
        return bool(prefix) and prefix[-1].qualifies

    def expand(self, prefix: Sequence[_Choice], cursor: Cursor) -> Batch[_Choice]:
        box = prefix[-1].box if prefix else self.whole
        worth_proving = not cursor and size(box) > min(self.small, BACKTRACK.small_box)
        if worth_proving and (verdict := _verdict(self.prover, box, self.wanted)) is not None:
            return Batch([_Choice(box, True)] if verdict else [])
        if size(box) > self.small:
            halves = _halves(box) if self.rising else _halves(box)[::-1]
            return Batch([_Choice(half) for half in halves])
        # Batches double, so that `min` stops early and `all` takes few passes.
        done = cursor[0] if cursor else 0
        upto = min(2 * done or BACKTRACK.first_batch, size(box))
        batch = islice(values_in([box], self.rising), done, upto)
        found = among(self.task, self.lookahead, self.wanted, batch)
        children = [_Choice(box_of(values), True) for values in found]
        return Batch(children, (upto,) if upto < size(box) else None, steps=upto - done)


def among(task: Task, lookahead: Lookahead, wanted: Class, batch: Iterable[Values]) -> list[Values]:
    """The values of the batch whose start is of the class."""
    starts: dict[Values, Position] = {values: task.position(values) for values in batch}
    skipped = [values for values, start in starts.items() if start is None]
    for values in skipped:
        del starts[values]
    lookahead.budget.spend(0, len(skipped))
    members = lookahead.members(starts.values(), wanted)
    return [values for values, start in starts.items() if start in members]


def _halves(box: Box) -> list[Box]:
    axis = max(range(len(box)), key=lambda i: box[i].stop - box[i].start)
    span = box[axis]
    middle = (span.start + span.stop) // 2
    halves = range(span.start, middle), range(middle, span.stop)
    return [(*box[:axis], half, *box[axis + 1 :]) for half in halves]
