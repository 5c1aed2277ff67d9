"""Proofs that no play reaches the end of a game, which is then surely a slip in its rules."""

from contextlib import suppress
from itertools import islice

from stonefield.models import InputError
from stonefield.models.exam.arithmetic import apply, names_in, substitute
from stonefield.models.exam.game import Position
from stonefield.models.exam.intervals import INFINITY, Scope
from stonefield.models.exam.machine import Machine
from stonefield.models.exam.parsing.syntax import heap_words
from stonefield.models.exam.task import Task
from stonefield.models.expressions import Expression, Name, Operation
from stonefield.search.exam.ranges.reach import Reach
from stonefield.search.exam.ranges.scan import size, values_in
from stonefield.search.exam.tuning import BACKTRACK


def end_is_out_of_reach(task: Task, starts: Reach) -> bool:
    """False where nothing is proved, and where the rules give a player with no move his fate."""
    if task.machine is None or task.rules.end is None or task.rules.stuck:
        return False
    with suppress(ArithmeticError, InputError):
        if _stays_false(task.machine, task.rules.end):
            return True
    with suppress(InputError):
        return starts.beyond == "none" and _no_play_ends(task, starts)
    return False


def _stays_false(machine: Machine, end: Expression) -> bool:
    """Whether every move leads away from the end, or at least no closer to it."""
    assert isinstance(end, Operation)
    if end.operator == "or":
        return all(_stays_false(machine, part) for part in end.operands)
    if end.operator not in (">=", ">", "<=", "<", "=="):
        return False
    away = {">": "<=", "<": ">="}.get(end.operator[0]) or _side_of_the_starts(machine, end)
    (subject, bound), words = end.operands, heap_words(machine.heaps)
    gauges = [apply("-", subject, bound)]
    is_fixed = not set(names_in(bound)) & set(machine.heaps)
    if is_fixed and subject in (words["product"], words["min"], words["max"]):
        gauges = [Name(heap) for heap in machine.heaps]  # each of these rises with every heap
    return away is not None and all(_only_goes(machine, gauge, away) for gauge in gauges)


def _side_of_the_starts(machine: Machine, equation: Operation) -> str | None:
    """How its left side compares with its right at every start."""
    ranges = machine.rules.unknowns.items()
    scope = Scope(
        {x: (span.low, INFINITY if span.high is None else span.high) for x, span in ranges}
    )
    gap = scope.value(substitute(apply("-", *equation.operands), machine.start))
    return next((sign for sign in (">=", "<=") if scope.compare(sign, gap)), None)


def _only_goes(machine: Machine, gauge: Expression, sign: str) -> bool:
    """Whether the gauge after any move compares so with the gauge before it."""
    for step in machine.steps:
        scope = Scope(dict.fromkeys(machine.slots, (0, INFINITY)))
        if step.amounts:
            scope.amounts = scope.value(step.amounts[0]), scope.value(step.amounts[1])
        change = scope.value(substitute(gauge, dict(step.changes))) - scope.value(gauge)
        if not scope.compare(sign, change):
            return False
    return True


def _no_play_ends(task: Task, starts: Reach) -> bool:
    """Try every play of a small game. Depth first, a usual game shows its end in a few moves."""
    game, left = task.game, BACKTRACK.moves_to_the_end - size(starts.box)
    if left < 0:
        return False
    seen: set[Position] = set()
    for start in map(task.position, values_in([starts.box])):
        waiting = [] if start is None else [start]
        while waiting:
            children = list(islice(game.moves(waiting.pop()), left))
            left -= len(children)
            if not left or any(game.final_rank(child) is not None for child in children):
                return False
            waiting += [child for child in children if child not in seen]
            seen.update(children)
    return True
