"""One question put to a team of engines, which share the work until one of them answers."""

from collections import Counter
from typing import Literal, get_args

from msgspec import Struct, field

from ....models import InputError
from ....models.field import Instance
from ...runs.job import Task
from ..proofs.confirm import Solution
from ..proofs.precheck import Obstacle, Precheck
from ..question import Question
from .backtrack import Backtracking
from .beam import Beam
from .cpsat import CpSat
from .periodic import Periodic

EngineName = Literal["backtrack", "cpsat", "periodic", "beam"]
AnyEngine = Backtracking | CpSat | Periodic | Beam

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
            return active[k].steps + shares[k] * budget + _BEAM_DELAY * isinstance(active[k], Beam)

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
        found = [each.solution for each in (self.precheck, *self.engines) if each.solution]
        if found and self.refuted:
            raise RuntimeError("one engine found a table that another showed not to exist")
        if found:
            self.solution = min(found, key=lambda solution: solution.worst_moves)
            self.engines = []
