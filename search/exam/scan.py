"""The values of the unknowns that qualify, by branch and prune on the shared search core.

A prefix is a chain of ever smaller boxes of values. A box that the prover rules out is dropped, a
large one is halved, and a small one is tested value by value. A solution ends with one value.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, product
from math import prod
from typing import NamedTuple

from ...models.exam.game import Position
from ...models.exam.questions import Class, is_deep
from ...models.exam.ranges import Range
from ...models.exam.task import Task, Values
from ..backtrack import Batch, Cursor, solutions
from .oracle import Oracle
from .prover import Prover

Box = tuple[range, ...]

_FIRST_BATCH = 64
_SMALL_BOX = 4_096
_SMALL_DEEP_BOX = 1 << 18  # proofs seldom help at any depth, and one pass over many starts does


def size(box: Box) -> int:
    return prod(span.stop - span.start for span in box)


def qualifying(
    task: Task, oracle: Oracle, prover: Prover | None, wanted: Class, box: Box, rising: bool = True
) -> Iterator[Values]:
    """The values in `box` whose start is of the class. With one unknown they come in order."""
    for prefix in solutions(_Scan(task, oracle, prover, wanted, box, rising)):
        yield tuple(span.start for span in prefix[-1].box)


class _Choice(NamedTuple):
    box: Box
    qualifies: bool = False


@dataclass
class _Scan:
    task: Task
    oracle: Oracle
    prover: Prover | None
    wanted: Class
    whole: Box
    rising: bool

    def is_solution(self, prefix: Sequence[_Choice]) -> bool:
        return bool(prefix) and prefix[-1].qualifies

    def expand(self, prefix: Sequence[_Choice], cursor: Cursor) -> Batch[_Choice]:
        box = prefix[-1].box if prefix else self.whole
        if not cursor and size(box) > _SMALL_BOX and self.prover:
            ranges = [Range(span.start, span.stop - 1) for span in box]
            if self.prover.verdict(ranges, self.wanted) is False:
                return Batch([])
        if size(box) > (_SMALL_DEEP_BOX if is_deep(self.wanted) else _SMALL_BOX):
            return Batch([_Choice(half) for half in _halves(box)[:: 1 if self.rising else -1]])
        # Batches double, so that `min` stops early and `all` takes few passes.
        done = cursor[0] if cursor else 0
        upto = min(2 * done or _FIRST_BATCH, size(box))
        spans = box if self.rising else [span[::-1] for span in box]
        found = self._test(islice(product(*spans), done, upto))
        children = [_Choice(tuple(range(x, x + 1) for x in values), True) for values in found]
        return Batch(children, (upto,) if upto < size(box) else None, steps=upto - done)

    def _test(self, batch: Iterator[Values]) -> list[Values]:
        starts: dict[Values, Position] = {values: self.task.position(values) for values in batch}
        skipped = [values for values, start in starts.items() if start is None]
        for values in skipped:
            del starts[values]
        self.oracle.budget.spend(0, len(skipped))
        self.oracle.prepare(starts.values(), self.wanted)
        return [values for values, start in starts.items() if self.oracle.holds(start, self.wanted)]


def _halves(box: Box) -> list[Box]:
    axis = max(range(len(box)), key=lambda i: box[i].stop - box[i].start)
    span = box[axis]
    middle = (span.start + span.stop) // 2
    halves = range(span.start, middle), range(middle, span.stop)
    return [(*box[:axis], half, *box[axis + 1 :]) for half in halves]
