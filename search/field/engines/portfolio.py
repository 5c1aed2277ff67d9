"""One question put to a team of engines, which share the work until one of them answers."""

import operator
from collections import Counter
from functools import reduce
from typing import TYPE_CHECKING

from msgspec import Struct, field

from ....models import InputError
from ....models.field import Instance
from ...runs.job import Task
from ..proofs.confirm import Solution
from ..proofs.precheck import Obstacle, Precheck
from ..question import Question
from . import ENGINES, engine_class
from .backtrack import Backtracking
from .base import Engine

_CLASSES = {name: engine_class(name) for name in ENGINES}
_FIRST_BUDGET = 5_000_000

if TYPE_CHECKING:
    AnyEngine = Engine
else:  # msgspec tells the members of a union apart by their tags
    AnyEngine = reduce(operator.or_, _CLASSES.values())


def team(name: str | None, instance: Instance, refuting: bool = False) -> list[Engine]:
    """The named engine, with backtracking if it must be `refuting`; by default, all that help."""
    if name is None:
        chosen = (kind for kind in _CLASSES.values() if kind.in_default_team)
        return [kind() for kind in chosen if instance.max_s or kind.every_s or kind.complete]
    kind = engine_class(name)
    if instance.max_s is None and not kind.every_s:
        others = " or ".join(other for other in ENGINES if _CLASSES[other].every_s)
        raise InputError(
            f"the {name} engine finds finite tables only. For --max-s all use --engine {others}, "
            "or leave --engine out"
        )
    return [kind(), *([Backtracking()] if refuting and not kind.complete else [])]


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

    def plan(self, question: Question, slots: int, budget: int) -> list[Task]:
        if self.precheck.is_due(question):
            return [self.precheck.task(question)]
        if pending := [
            e.continue_confirmation(e.confirmation, question)
            for e in self.engines
            if e.confirmation
        ]:
            return pending
        active = [engine for engine in self.engines if not engine.spent]
        # Most questions are easy, so the first turns are short.
        budget = min(budget, _FIRST_BUDGET + sum(engine.steps for engine in active) // 4)
        shares: Counter[int] = Counter()

        def served(k: int) -> int:
            return active[k].steps + shares[k] * budget + active[k].delay

        for _ in range(slots):
            shares[min(range(len(active)), key=served)] += 1
        return [
            active[k].metered(task)
            for k, share in shares.items()
            for task in active[k].plan(question, share, budget)
        ]

    def review(self) -> None:
        for engine in self.engines:
            engine.review()
        found = list(filter(None, (self.precheck.solution, *(e.solution for e in self.engines))))
        if found and self.refuted:
            raise RuntimeError("one engine found a table that another showed not to exist")
        if found:
            self.solution = min(found, key=lambda solution: solution.worst_moves)
            self.engines = []
