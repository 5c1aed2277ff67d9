"""One question put to a team of engines, which share the work until one of them answers."""

from collections import Counter
from functools import partial
from typing import Literal, get_args

from msgspec import Struct

from ...models import InputError
from ...models.field import Instance
from ..runs.tasks import Task
from .backtracking import Backtracking
from .beam import Beam
from .cutting import Cutting
from .obstacles import Obstacle, find_obstacle
from .periodic import Periodic
from .question import Question, Solution, confirmed

EngineName = Literal["backtrack", "cpsat", "periodic", "beam"]
AnyEngine = Backtracking | Cutting | Periodic | Beam

_ENGINES: dict[str, type[AnyEngine]] = dict(
    zip(get_args(EngineName), get_args(AnyEngine), strict=True)
)
_BEAM_DELAY = 200_000_000  # steps that the others have before the beam joins them
_FIRST_BUDGET = 5_000_000


def team(name: EngineName | None, instance: Instance, refuting: bool = False) -> list[AnyEngine]:
    """The named engine, with backtracking if it must be `refuting`; by default, all that help."""
    if name is None:
        return [Backtracking(), Periodic(), *([Beam()] if instance.max_s else [])]
    if name not in _ENGINES:
        raise InputError(f"--engine must be one of {', '.join(_ENGINES)}, not {name!r}")
    if instance.max_s is None and name != "periodic":
        raise InputError(
            f"the {name} engine finds finite tables only. For --max-s all use --engine periodic, "
            "or leave --engine out"
        )
    helper = refuting and name in ("periodic", "beam")
    return [_ENGINES[name](), *([Backtracking()] if helper else [])]


class Attempt(Struct):
    engines: list[AnyEngine]
    screened: bool = False
    obstacle: Obstacle | None = None
    solution: Solution | None = None

    @property
    def refuted(self) -> bool:
        return self.obstacle is not None or any(engine.refuted for engine in self.engines)

    @property
    def finished(self) -> bool:
        return bool(self.solution) or self.refuted or all(e.spent for e in self.engines)

    def plan(self, question: Question, slots: int, budget: int) -> list[Task]:
        if not self.screened and (question.kept or question.requirements):
            return [Task(partial(screen, question), self._take)]
        active = [engine for engine in self.engines if not engine.spent]
        # Most questions are easy, so the first turns are short.
        budget = min(budget, _FIRST_BUDGET + sum(engine.steps for engine in active) // 4)
        shares: Counter[int] = Counter()

        def served(k: int) -> int:
            return active[k].steps + shares[k] * budget + _BEAM_DELAY * isinstance(active[k], Beam)

        for _ in range(slots):
            shares[min(range(len(active)), key=served)] += 1
        return [
            active[k].metered(task)
            for k, share in shares.items()
            for task in active[k].plan(question, share, budget)
        ]

    def _take(self, result: Obstacle | Solution | None) -> None:
        self.screened = True
        self.obstacle = result if isinstance(result, Obstacle) else None
        self.solution = result if isinstance(result, Solution) else None

    def review(self) -> None:
        for engine in self.engines:
            engine.review()
        found = [engine.solution for engine in self.engines if engine.solution]
        if found and self.refuted:
            raise RuntimeError("one engine found a table that another showed not to exist")
        if found:
            self.solution = min(found, key=lambda solution: solution.worst_moves)
            self.engines = []


def screen(question: Question) -> tuple[int, Obstacle | Solution | None]:
    """Settle the question without a search, if the kept rows or the requirements do that."""
    steps, obstacle = find_obstacle(question)
    if not obstacle and question.kept and question.first_free > question.instance.last_s:
        return confirmed(question.kept, question.instance)
    return steps, obstacle
