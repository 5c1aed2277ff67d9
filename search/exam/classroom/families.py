"""Families of games to draw a worksheet from: the usual kinds, or those like a teacher's own."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import product
from random import Random
from typing import Literal

from stonefield.models import InputError
from stonefield.models.exam.classes import ANY
from stonefield.models.exam.files import Part
from stonefield.models.exam.game import Game, Position
from stonefield.models.exam.parsing.ranges import Range
from stonefield.models.exam.task import Task, heap_task, task_of
from stonefield.models.exam.words.rules import rules_text, special_rules
from stonefield.models.expressions import COMPARISONS, Expression, Number, Operation
from stonefield.search.exam.classroom.reasons import without
from stonefield.search.exam.explaining.labels import last_value, window

Kind = Literal["one-heap", "two-heaps", "shrinking", "mixed"]
Size = Literal["small", "medium", "large"]

# A sheet gives the places of its kind and size in these, from 1.
KINDS: tuple[Kind, ...] = ("one-heap", "two-heaps", "shrinking", "mixed")
SIZES: tuple[Size, ...] = ("small", "medium", "large")
# The number that ends the game, for each size.
THRESHOLDS = {
    "one-heap": ((20, 50), (50, 130), (130, 400)),
    "two-heaps": ((20, 45), (45, 90), (90, 200)),
    "shrinking": ((4, 15), (15, 40), (40, 100)),
}

_GROWING = ("min:BAD", "min2:W2", "min:L2")
# Where a heap shrinks, the least start with a bad move is simply the least start.
_SHRINKING = ("min:L1", "min2:W2", "min:L2")


@dataclass(frozen=True)
class Draft:
    """A game with three questions, which may yet turn out to have no good answers."""

    task: Task
    questions: tuple[str, ...]
    any_counting: bool = True  # whether both ways to count moves must give its answers


Family = Callable[[Random], Draft | None]


def usual(kind: str, size: Size) -> Family:
    def draw(random: Random) -> Draft:
        low, high = THRESHOLDS[kind][SIZES.index(size)]
        end, factor = random.randint(low, high), random.choice((2, 2, 3))
        steps = sorted(random.sample(range(1, 6), random.choice((1, 2, 2))))
        if kind == "shrinking":
            moves = [*(f"-{step}" for step in steps), f"/{random.randint(2, 4)}"]
            task = heap_task("S", ",".join(moves), f"a<={end}", range=f"{end + 1}..")
        elif kind == "one-heap":
            moves = [*(f"+{step}" for step in steps), f"*{factor}"]
            task = heap_task("S", ",".join(moves), f"a>={end}", range=f"1..{end - 1}")
        else:
            first, step = random.randint(2, max(4, end // 7)), random.choice((1, 1, 2, 3))
            span = f"1..{end - first - 1}"
            task = heap_task(f"{first},S", f"+{step},*{factor}", f"sum>={end}", range=span)
        return Draft(task, _SHRINKING if kind == "shrinking" else _GROWING)

    return draw


def like(parts: Sequence[Part]) -> Family:
    """The same moves, with another threshold and other fixed heaps."""
    task, questions = parts[0].task, tuple(text for part in parts for text in part.questions)
    games = {rules_text(part.task) for part in parts}
    if task.machine is None or len(games) > 1:
        raise InputError(
            "для вариантов нужна одна игра на все задания, а здесь правила или начало у них разные"
        )
    rules, threshold = task.rules, _threshold(task.rules.end)
    if list(task.unknowns) != ["S"] or threshold is None:
        raise InputError(
            "для вариантов нужна игра с одним неизвестным S и числом в условии конца, "
            "например «начало: 5, S» и «конец: сумма >= 45»"
        )
    if len(questions) not in (0, 3):
        raise InputError(
            "для вариантов нужны три вопроса, а в этой задаче их {count}", count=len(questions)
        )
    questions = questions or (_GROWING if last_value(task, ANY) else _SHRINKING)
    spread, span = max(20, threshold // 2), task.unknowns["S"]
    from_the_end = span.low > 1 and task.position((span.low - 1,)) is None
    limits = [rule for rule in ("win_if", "allowed") if _can_be_passed(task, rule)]

    def draw(random: Random) -> Draft | None:
        shift = random.randint(-min(spread, threshold // 2), spread)
        start = [
            Number(max(1, heap.value + random.randint(-3, 3))) if isinstance(heap, Number) else heap
            for heap in rules.start
        ]
        end, win_if, allowed = (
            _shifted(x, shift) for x in (rules.end, rules.win_if, rules.allowed)
        )
        varied = replace(rules, start=tuple(start), end=end, win_if=win_if, allowed=allowed)
        wide = task_of(replace(varied, unknowns={"s": Range(1 if from_the_end else span.low)}))
        lows = range(wide.unknowns["S"].low, span.low + 10 * spread)
        low = next((x for x in lows if wide.position((x,)) is not None), None)
        high = last_value(wide, ANY) or (span.high and span.high + shift)
        if low is None or (high is not None and high <= low):
            return None
        # The statement does not say how moves are counted. Only misère has a customary way.
        customary = rules.misere and rules.counting != "window"
        final = task_of(replace(varied, counting=None, unknowns={"s": Range(low, high)}))
        if not all(_can_be_passed(final, rule) for rule in limits):
            return None
        return Draft(final, questions, not customary)

    return draw


def _can_be_passed(task: Task, rule: str) -> bool:
    """Whether a move from some start would break this limit, which is otherwise idle words."""
    if rule not in special_rules(task):
        return False
    game, free = task.game, without(task, rule).game

    def results(game: Game, start: Position) -> list[int | None]:
        return [game.final_rank(child) for child in game.moves(start)]

    starts = task.positions(product(*window(task))).values()
    return any(results(game, start) != results(free, start) for start in reversed(starts))


def _threshold(condition: Expression | None) -> int | None:
    """The number in a condition such as `sum >= 45`."""
    match condition:
        case Operation(sign, (_, Number(value))) if sign in COMPARISONS:
            return value
    return None


def _shifted(condition: Expression | None, shift: int) -> Expression | None:
    if (value := _threshold(condition)) is None:
        return condition
    assert isinstance(condition, Operation)
    return Operation(condition.operator, (condition.operands[0], Number(value + shift)))
