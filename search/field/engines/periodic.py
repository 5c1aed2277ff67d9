"""The periodic engine: plain rows and a repeating tail, searched together. It is incomplete.

A *shape* fixes where the tail starts, its period, and how wide a menu each row is chosen from.
Each shape is a small backtracking search on a few fields. The verifier judges what it proposes, and
a field that is lost there joins those few. Shapes take turns, and simple ones get more time.
"""

import itertools
from dataclasses import dataclass, field
from functools import lru_cache, partial

import msgspec
import numpy as np

from stonefield.models.field import Table
from stonefield.models.field.formula import Formula
from stonefield.search.field.engines.backtrack import Tree
from stonefield.search.field.engines.base import Engine, TaskResult, unpack
from stonefield.search.field.proofs.conditions import breach
from stonefield.search.field.proofs.confirm import Confirmation, Offer
from stonefield.search.field.proofs.deepest import Reach, further
from stonefield.search.field.question import Question
from stonefield.search.field.rows.allowing import allowed
from stonefield.search.field.rows.candidates import START, Candidates
from stonefield.search.field.rows.descent import EVERYTHING, Descent, Path, learn
from stonefield.search.runs.job import WorkerTask
from stonefield.verify.field import Failure
from stonefield.verify.field.kernels.codes import Integers
from stonefield.verify.field.kernels.screen import HEAVY, ROW, Z


@dataclass(frozen=True)
class PeriodicTuning:
    """Which shapes there are, and how they share the time.

    A shape's *size* is its plain rows and its period, plus `breadth_size` for each breadth.
    """

    most_plain: int = 40  # rows past a breakpoint, from none to one fewer than this
    longest_period: int = 24
    breadths: int = 4  # each has a menu twice as long as the last
    menu: int = 48  # rows on the narrowest
    breadth_size: int = 8
    growth: float = 1.25  # a shape that is one size smaller gets this much more time
    shortest_turn: int = 4_000_000  # steps
    set_up_steps: int = 200_000  # what Python's share of a turn is worth
    shapes_per_task: int = 12


TUNING = PeriodicTuning()


@dataclass
class Shape:
    tail_start: int
    period: int
    breadth: int
    size: int
    tree: bytes = b""  # from a run of format 1: a packed `Tree`, which becomes the path
    steps: int = 0
    path: Path = field(default_factory=Path)

    @property
    def turn(self) -> float:
        return (self.steps + TUNING.shortest_turn) * TUNING.growth**self.size


class Periodic(Engine, tag="periodic"):
    every_s = True
    in_default_team = True

    shapes: list[Shape] = msgspec.field(default_factory=list)
    begun: int = 0  # how many of `_outlines` have been made into shapes
    all_begun: bool = False
    most_lines: int | None = None  # of a rule, plain and tail rows together

    @property
    def spent(self) -> bool:
        return self.all_begun and not (self.shapes or self.confirmation)

    def plan(self, question: Question, slots: int, budget: int) -> list[WorkerTask]:
        outlines = _outlines(
            tuple(question.breakpoints), self.most_lines or question.instance.last_s
        )
        wanted = slots * TUNING.shapes_per_task
        self.shapes.sort(key=lambda shape: shape.turn)
        fresh = sum(not shape.steps for shape in self.shapes)
        for size, start, period, breadth in outlines[self.begun : self.begun + wanted - fresh]:
            self.shapes.append(Shape(start, period, breadth, size))
            self.begun += 1
        self.all_begun = self.begun == len(outlines)
        self.shapes.sort(key=lambda shape: shape.turn)
        due, self.shapes = self.shapes[:wanted], self.shapes[wanted:]
        groups = [due[k::slots] for k in range(min(slots, len(due)))]
        return [self.task(self.shapes, _search, question, group, budget) for group in groups]


@lru_cache(maxsize=64)
def _outlines(breakpoints: tuple[int, ...], last: int) -> list[tuple[int, int, int, int]]:
    """Every (size, tail start, period, breadth) of up to `last` lines, simplest first."""
    sizes: dict[tuple[int, int, int], int] = {}
    for base, plain, period, breadth in itertools.product(
        breakpoints,
        range(TUNING.most_plain),
        range(1, TUNING.longest_period + 1),
        range(TUNING.breadths),
    ):
        if base + plain + period - 1 <= last:
            sizes[base + plain, period, breadth] = plain + period + TUNING.breadth_size * breadth
    return sorted((size, *outline) for outline, size in sizes.items())


def _search(question: Question, shapes: list[Shape], budget: int) -> tuple[int, TaskResult[Shape]]:
    spent, found, reach, menus = 0, None, None, _Menus(question)
    while shapes and spent < budget and not found:
        shape = min(shapes, key=lambda shape: shape.turn)
        turn = max(TUNING.shortest_turn, min(shape.steps // 4, budget - spent))
        steps, found, latest = _advance(menus, shape, turn)
        reach = further(reach, latest)
        shape.steps += steps
        spent += steps
        if shape.path.exhausted:
            shapes = [other for other in shapes if other is not shape]
    return spent, TaskResult(shapes, found, reach)


def _advance(menus: "_Menus", shape: Shape, budget: int) -> tuple[int, Offer | None, Reach | None]:
    question, menu = menus.candidates.question, partial(menus.of, shape)
    if shape.tree:
        for choice in unpack(shape.tree, Tree).path:
            place = menu(choice[Z])[:, ROW].tolist().index(list(choice[ROW]))
            shape.path.levels.append((choice[Z], place, EVERYTHING))
        shape.tree = b""
    descent = Descent(*_sample(question, shape), shape.tail_start, shape.period, menu)
    steps, found, reach = TUNING.set_up_steps, None, None
    while not found and (left := budget - steps - descent.steps) > 0:
        if not descent.advance(shape.path, left):
            break
        if (rule := _rule(menus.candidates, descent)) and not breach(rule, question):
            cost, outcome = Confirmation(rule).advance(question.instance)
            steps += cost
            if isinstance(outcome, Failure):
                learn(shape.path, outcome.n, outcome.m)
                reach = further(reach, Reach(outcome.s - 1, rule))
            else:
                found = outcome
    return steps + descent.steps, found, reach


def _sample(question: Question, shape: Shape) -> tuple[Question, Integers]:
    """The question that a shape asks, and its sizes: those near the tail's start and some far out.

    Narrow shapes ask for a tighter horizon than a generous instance does: under a loose one a slow
    rule would pass, only to lose at some enormous S.
    """
    instance, start, period = question.instance, shape.tail_start, shape.period
    horizon = instance.horizon
    if shape.breadth < TUNING.breadths - 1:
        horizon = min(horizon, 6 * max(instance.max_n, instance.max_m) * 4**shape.breadth)
    first = min(question.first_s, start)
    near = np.arange(first, min(start + 2 * period + 8, instance.last_s) + 1, dtype=np.int64)
    far = min(start + 3 * horizon + period, instance.last_s) - np.arange(period)[::-1]
    sizes = np.concatenate([near, far[far > near[-1]]])
    return question.changed(min_s=first, horizon=horizon), sizes


def _rule(candidates: Candidates, descent: Descent) -> Table | None:
    plain = candidates.completed(descent.rows[: descent.notes.tail_start])
    tail = [
        tuple(
            Formula(1, entry - z) if way == heavy else Formula(0, entry)
            for way, entry in enumerate(row)
        )
        for z, row, heavy in descent.tail()
    ]
    return plain and Table(plain.array(plain.plain)[1:], tail)


class _Menus:
    """The short menus that one task's shapes choose their rows from."""

    def __init__(self, question: Question) -> None:
        self.candidates = Candidates(question)
        self.made: dict[tuple[int, int, int], Integers] = {}  # by z, breadth, and period or 0

    def of(self, shape: Shape, z: int) -> Integers:
        period = 0 if z < shape.tail_start else shape.period
        if (key := (z, shape.breadth, period)) not in self.made:
            self.made[key] = self._tail(*key) if period else self._plain(z, shape.breadth)
        return self.made[key]

    def _plain(self, z: int, breadth: int) -> Integers:
        return self.candidates.page(z, START, TUNING.menu << breadth)[0]

    def _tail(self, z: int, breadth: int, period: int) -> Integers:
        """The first candidates for a far larger pile in z's class, cut down to z."""
        question = self.candidates.question
        last = question.instance.max_s
        far = z + period * min(1_000, ((last or 2**62) - z) // period)
        menu = self._plain(far, breadth)
        menu[:, Z] = z
        menu[np.arange(len(menu)), ROW.start + menu[:, HEAVY]] -= far - z
        menu = menu[menu[:, ROW].min(axis=1) >= 0]
        return menu[allowed(self.candidates.constraints, menu, period, question.instance.last_s)]
