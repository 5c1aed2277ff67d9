"""One question put to a team of engines, which share the work until one of them answers."""

import operator
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from typing import TYPE_CHECKING, NamedTuple

from msgspec import Struct, field

from stonefield.models import InputError
from stonefield.models.field import Instance
from stonefield.search.field.engines import ENGINES, engine_class
from stonefield.search.field.engines.backtrack import Backtracking, Refuting
from stonefield.search.field.engines.base import Engine
from stonefield.search.field.engines.drawing import Drawing
from stonefield.search.field.engines.hinted import Hinted
from stonefield.search.field.proofs.confirm import Solution
from stonefield.search.field.proofs.precheck import Obstacle, Precheck
from stonefield.search.field.question import Question
from stonefield.search.runs.job import WorkerTask

_CLASSES = {name: engine_class(name) for name in ENGINES}

if TYPE_CHECKING:
    AnyEngine = Engine
else:  # msgspec tells the members of a union apart by their tags
    AnyEngine = reduce(operator.or_, _CLASSES.values(), Hinted | Drawing | Refuting)


@dataclass(frozen=True)
class PortfolioTuning:
    """Who is in the team, and how long their turns are."""

    short_table: int = 128  # rows, which the other engines find without a tail
    first_budget: int = 5_000_000  # steps. Most questions are easy, so the first rounds are short
    growth: int = 4  # a round is longer by one step for each so many that are spent
    turns: int = 2  # for each worker in a round: short ones keep the workers evenly busy


TUNING = PortfolioTuning()


def team(name: str | None, instance: Instance, refuting: bool = False) -> list[Engine]:
    """The named engine, with backtracking if it must be `refuting`; by default, all that help."""
    if name is None:
        return [kind() for kind in _CLASSES.values() if _helps(kind, instance)]
    kind = engine_class(name)
    if instance.max_s is None and not kind.every_s:
        others = " or ".join(other for other in ENGINES if _CLASSES[other].every_s)
        raise InputError(
            "the {name} engine finds finite tables only. For --max-s all use --engine {others}, "
            "or leave --engine out",
            name=name,
            others=others,
        )
    if refuting and not kind.complete:
        return [kind(), Backtracking()]
    return [kind()]


def _helps(kind: type[Engine], instance: Instance) -> bool:
    if not kind.in_default_team:
        return False
    if instance.max_s is None:
        return kind.every_s or kind.complete
    return not kind.needs_tail or instance.max_s > TUNING.short_table


class Arm(NamedTuple):
    """An engine at work on a question."""

    engine: Engine
    question: Question

    @property
    def load(self) -> int:
        return self.engine.steps + self.engine.delay(self.question)


def share_out(
    groups: Sequence[tuple[float, list[Arm]]], slots: int, budget: int
) -> list[WorkerTask]:
    """A round's tasks. Groups get steps by their weights, and the arms of one get equal steps."""
    arms = [arm for _, group in groups for arm in group]
    spent = sum(arm.engine.steps for arm in arms)
    budget = min(budget, TUNING.first_budget + spent // TUNING.growth)
    turns = slots if len(arms) == 1 else slots * TUNING.turns
    size = max(budget * slots // turns, 1)
    given: Counter[int] = Counter()

    def load(arm: Arm) -> int:
        return arm.load + given[id(arm)] * size

    def group_load(weight: float, group: list[Arm]) -> float:
        waiting = min(arm.load - arm.engine.steps for arm in group)
        return sum(load(arm) - arm.load + arm.engine.steps for arm in group) / weight + waiting

    for _ in range(turns):
        _, group = min((each for each in groups if each[1]), key=lambda each: group_load(*each))
        given[id(min(group, key=load))] += 1
    tasks: list[WorkerTask] = []
    for arm in sorted(arms, key=lambda arm: -given[id(arm)]):
        if share := min(given[id(arm)], slots):
            planned = arm.engine.plan(arm.question, share, given[id(arm)] * size // share)
            tasks += map(arm.engine.metered, planned)
    return tasks


class Portfolio(Struct):
    engines: list[AnyEngine]
    precheck: Precheck = field(default_factory=Precheck, name="screening")
    solution: Solution | None = None

    @property
    def obstacle(self) -> Obstacle | None:
        return self.precheck.obstacle

    @property
    def refuted(self) -> bool:
        return self.obstacle is not None or any(engine.refuted for engine in self.engines)

    @property
    def finished(self) -> bool:
        return bool(self.solution) or self.refuted or all(e.spent for e in self.engines)

    def plan(self, question: Question, slots: int, budget: int) -> list[WorkerTask]:
        return self.checks(question) or share_out([(1, self.arms(question))], slots, budget)

    def checks(self, question: Question) -> list[WorkerTask]:
        """What comes before more search: the precheck, or tables that are being confirmed."""
        if self.precheck.is_due(question):
            return [self.precheck.task(question)]
        return [
            e.continue_confirmation(e.confirmation, question)
            for e in self.engines
            if e.confirmation
        ]

    def arms(self, question: Question) -> list[Arm]:
        return [Arm(engine, question) for engine in self.engines if not engine.spent]

    def review(self) -> None:
        for engine in self.engines:
            engine.review()
        found = list(filter(None, (self.precheck.solution, *(e.solution for e in self.engines))))
        if found and self.refuted:
            raise RuntimeError("one engine found a table that another showed not to exist")
        if found:
            self.solution = min(found, key=lambda solution: solution.worst_moves)
            self.engines = [engine for engine in self.engines if engine.descends]

    def reopen(self) -> None:
        """Go on to a shorter horizon. An engine that has just paid starts with a clean record."""
        for engine in self.engines:
            if engine.solution:
                engine.solution, engine.steps = None, 0
        self.engines = [e for e in self.engines if e.descends or e.confirmation]
        self.solution = None
