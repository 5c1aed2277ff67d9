"""The periodic engine: plain rows and a repeating tail, searched together. It is incomplete.

A *shape* fixes where the tail starts, its period, and how wide a menu each row is chosen from.
Each shape is a small backtracking search. They take turns, and simple shapes get more time.
"""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import msgspec
import numpy as np

from ....models.field import Requirement, Table
from ....models.field.formula import Formula
from ....verify.field.kernels.screen import HEAVY, ROW, WIDTH, Integers, Z
from ...backtrack import Backtracker, Cursor
from ...runs.job import Task
from ..proofs.confirm import offer
from ..question import Question
from ..rows.candidates import START
from ..rows.problem import Choice, RowProblem
from .backtrack import Tree
from .base import Engine, TaskResult, pack, unpack

_MAX_PLAIN, _MAX_PERIOD, _BREADTHS = 40, 24, 4
_MENU = 48  # rows on the narrowest menu
_GROWTH = 1.25  # a shape one unit simpler gets this much more time
_SLICE = 4_000_000
_SET_UP_STEPS = 200_000
_SHAPES_PER_TASK = 12


@dataclass
class Shape:
    tail_start: int
    period: int
    breadth: int
    size: int
    tree: bytes  # packed
    steps: int = 0

    @property
    def turn(self) -> float:
        return (self.steps + _SLICE) * _GROWTH**self.size


class Periodic(Engine, tag="periodic"):
    every_s = True
    in_default_team = True

    shapes: list[Shape] = msgspec.field(default_factory=list)
    begun: int = 0  # how many of `_outlines` have been made into shapes
    all_begun: bool = False

    @property
    def spent(self) -> bool:
        return self.all_begun and not (self.shapes or self.confirmation)

    def plan(self, question: Question, slots: int, budget: int) -> list[Task]:
        outlines = _outlines(tuple(question.breakpoints), question.instance.last_s)
        wanted = slots * _SHAPES_PER_TASK
        self.shapes.sort(key=lambda shape: shape.turn)
        fresh = sum(not shape.steps for shape in self.shapes)
        for size, start, period, breadth in outlines[self.begun : self.begun + wanted - fresh]:
            self.shapes.append(Shape(start, period, breadth, size, pack(Backtracker())))
            self.begun += 1
        self.all_begun = self.begun == len(outlines)
        self.shapes.sort(key=lambda shape: shape.turn)
        due, self.shapes = self.shapes[:wanted], self.shapes[wanted:]
        groups = [due[k::slots] for k in range(min(slots, len(due)))]
        return [self.task(self.shapes, _search, question, group, budget) for group in groups]


@cache
def _outlines(breakpoints: tuple[int, ...], last: int) -> list[tuple[int, int, int, int]]:
    """Every (size, tail start, period, breadth), simplest first."""
    sizes: dict[tuple[int, int, int], int] = {}
    for base, plain, period, breadth in itertools.product(
        breakpoints, range(_MAX_PLAIN), range(1, _MAX_PERIOD + 1), range(_BREADTHS)
    ):
        if base + plain + period - 1 <= last:
            sizes[base + plain, period, breadth] = plain + period + 8 * breadth
    return sorted((size, *outline) for outline, size in sizes.items())


def _search(question: Question, shapes: list[Shape], budget: int) -> tuple[int, TaskResult[Shape]]:
    spent, found = 0, None
    while shapes and spent < budget and not found:
        shape = min(shapes, key=lambda shape: shape.turn)
        problem, tree = _ShapeProblem(question, shape), unpack(shape.tree, Tree)
        steps, before = _SET_UP_STEPS, tree.steps
        allowed = max(_SLICE, min(shape.steps // 4, budget - spent))
        for choices in tree.advance(problem, allowed):
            rule = problem.rule(choices)
            cost, found = offer(rule, question.instance, sure=False) if rule else (0, None)
            steps += cost
            if found or steps > allowed:
                break
        steps += tree.steps - before
        shape.tree, shape.steps = pack(tree), shape.steps + steps
        spent += steps
        if tree.exhausted:
            shapes = [other for other in shapes if other is not shape]
    return spent, TaskResult(shapes, found)


class _ShapeProblem(RowProblem):
    """Rows from short menus, tried on the sizes near the tail's start and on some far beyond.

    Narrow shapes also ask for a tighter horizon than a generous instance does: under a loose one
    a slow rule would pass, only to lose at some enormous S.
    """

    def __init__(self, question: Question, shape: Shape) -> None:
        self.question, self.shape = question, shape
        instance, start, period = question.instance, shape.tail_start, shape.period
        horizon = instance.horizon
        if shape.breadth < _BREADTHS - 1:
            horizon = min(horizon, 6 * max(instance.max_n, instance.max_m) * 4**shape.breadth)
        first = min(question.first_s, start)
        near = np.arange(first, min(start + 2 * period + 8, instance.last_s) + 1, dtype=np.int64)
        far = min(start + 3 * horizon + period, instance.last_s) - np.arange(period)
        self.menus: dict[int, tuple[Integers, Integers]] = {}
        super().__init__(
            question.changed(min_s=first, horizon=horizon),
            np.concatenate([near, far[far > near[-1]]]),
            tail_start=start,
            period=period,
            eager=True,
        )

    def page(self, z: int, cursor: Cursor) -> tuple[Integers, Integers]:
        if z not in self.menus:
            menu = self.menu(z) if z < self.shape.tail_start else self.tail_menu(z)
            self.menus[z] = menu, np.array([*range(len(menu)), -1])[:, None]
        menu, cursors = self.menus[z]
        at = cursor[0] if cursor else 0
        return menu[at:].copy(), cursors[at:]

    def menu(self, z: int) -> Integers:
        size = _MENU << self.shape.breadth
        return self.candidates.page(z, START, size)[0]

    def tail_menu(self, z: int) -> Integers:
        """The first candidates for a far larger pile in z's class, cut down to z."""
        period, last = self.shape.period, self.question.instance.max_s
        far = z + period * min(1_000, ((last or 2**62) - z) // period)
        menu = []
        for candidate in self.menu(far).tolist():
            candidate[Z] = z
            candidate[1 + candidate[HEAVY]] -= far - z
            row, heavy = candidate[ROW], candidate[HEAVY]
            constraints = self.candidates.question.constraints
            if row[heavy] >= 0 and all(_meets(r, z, row, heavy, period, last) for r in constraints):
                menu.append(candidate)
        return np.array(menu, np.int64).reshape(-1, WIDTH)

    def rule(self, solution: Sequence[Choice]) -> Table | None:
        start = self.shape.tail_start
        plain = self.table(solution, start - 1)
        tail = [
            tuple(
                Formula(1, entry - choice[Z]) if way == choice[HEAVY] else Formula(0, entry)
                for way, entry in enumerate(choice[ROW])
            )
            for choice in sorted(solution)
            if choice[Z] >= start
        ]
        return plain and Table(plain.array(plain.plain)[1:], tail)


def _meets(
    requirement: Requirement, z: int, row: list[int], heavy: int, period: int, last: int | None
) -> bool:
    """Whether a tail row meets a requirement at each of z, z + period, ... up to `last`."""
    high = min(requirement.high or math.inf, last or math.inf)
    first = max(0, -((z - requirement.low) // period))
    final = math.inf if high == math.inf else (high - z) // period
    for comparison in requirement.comparisons if first <= final else ():
        slope = (comparison.coefficients[heavy] + comparison.coefficients[4]) * period
        value = comparison.value(row, z) + slope * first
        turns = final - first if slope else 0
        match comparison.relation:
            case "=":
                holds = value == 0 and turns == 0
            case "<=":
                holds = value <= 0 and value + slope * turns <= 0
            case _:
                zero_at, inexact = divmod(-value, slope) if slope else (0, value)
                holds = bool(inexact) or not 0 <= zero_at <= turns
        if not holds:
            return False
    return True
