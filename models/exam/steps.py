"""One move on definite heaps, and the closures that make it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from stonefield.models.exam.arithmetic import MAX_NUMBER, Evaluator, evaluator, too_many_digits
from stonefield.models.exam.game import MAX_POSITIONS, TooLarge
from stonefield.models.exam.parsing.moves import AMOUNT
from stonefield.models.expressions import Expression

Slots = tuple[int, ...]


@dataclass(frozen=True)
class Step:
    """A move on definite heaps, for each of its `amounts` if it has any.

    It is legal when `guard` holds and `changes` alter a heap and leave none negative. A pass has
    no changes. `notes` set the other slots. Every expression reads the old position.
    """

    text: str
    amounts: tuple[Expression, Expression] | None
    guard: Expression | None
    changes: tuple[tuple[str, Expression], ...]
    notes: tuple[tuple[str, Expression], ...]


def _one_change(
    slot: int, value: Evaluator, guard: Evaluator | None, size: int
) -> Callable[[Slots], Slots | None]:
    """The usual step, without the loops of the general one."""

    def run(old: Slots) -> Slots | None:
        try:
            if guard and not guard(old):
                return None
            heap = value(old)
        except ArithmeticError:
            return None
        if heap < 0 or heap == old[slot]:
            return None
        if heap > MAX_NUMBER:
            raise too_many_digits()
        if size == 1:
            return (heap,)
        if size == 2:
            return (old[0], heap) if slot else (heap, old[1])
        return (*old[:slot], heap, *old[slot + 1 : size])

    return run


def runner(
    step: Step, slots: Sequence[str]
) -> tuple[Callable[[Slots], Slots | None], Callable[[Slots], range] | None]:
    """A function that makes the step if it is legal, and one that gives its amounts.

    The first takes a position followed by the amount. A step that divides by zero is not legal.
    """
    names, size = [*slots, AMOUNT], len(slots)
    guard = evaluator(step.guard, names) if step.guard else None
    changes = [(slots.index(slot), evaluator(value, names)) for slot, value in step.changes]
    notes = [(slots.index(slot), evaluator(value, names)) for slot, value in step.notes]

    def general(old: Slots) -> Slots | None:
        new, changed = list(old[:size]), not changes
        try:
            if guard and not guard(old):
                return None
            for slot, value in changes:
                new[slot] = heap = value(old)
                if heap < 0:
                    return None
                if heap > MAX_NUMBER:
                    raise too_many_digits()
                changed = changed or heap != old[slot]
        except ArithmeticError:
            return None
        for slot, value in notes:
            new[slot] = value(old)
        return tuple(new) if changed else None

    run = _one_change(*changes[0], guard, size) if len(changes) == 1 and not notes else general
    if step.amounts is None:
        return run, None
    low, high = (evaluator(bound, names) for bound in step.amounts)

    def amounts(old: Slots) -> range:
        try:
            span = range(low(old), high(old) + 1)
        except ArithmeticError:
            return range(0)
        if span.stop - span.start > MAX_POSITIONS:
            raise TooLarge(
                "a move has more than {limit:,} amounts, past the limit", limit=MAX_POSITIONS
            )
        return span

    return run, amounts
