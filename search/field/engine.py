"""The one interface of the field game's engines."""

import zlib
from collections.abc import Callable
from functools import partial
from typing import Any, Generic, NamedTuple, TypeVar

from msgspec import Struct, msgpack

from ..runs.tasks import Task
from .question import Question
from .trials import Offer, Solution, Trial

Strand = TypeVar("Strand")


class Report(NamedTuple, Generic[Strand]):
    """What a task brings back: the strands that have work left, and perhaps a table."""

    strands: list[Strand]
    found: Offer | None = None


class Engine(Struct, tag_field="engine"):
    """A search in progress, held as *strands*: pieces of plain data that can advance apart.

    `plan` hands strands out, and they come back further on. In the end an engine has a
    `solution`, or has `refuted` the question, or is merely `spent`.
    """

    solution: Solution | None = None
    trial: Trial | None = None  # a table of its own that is still being verified
    steps: int = 0

    @property
    def refuted(self) -> bool:
        return False

    @property
    def spent(self) -> bool:
        return False

    def plan(self, question: Question, slots: int, budget: int) -> list[Task]:
        raise NotImplementedError

    def review(self) -> None:
        """Draw conclusions once a round's results are in."""

    def accept(self, found: object) -> None:
        if isinstance(found, Solution):
            self.solution = self.solution or found
        elif isinstance(found, Trial):
            self.trial = self.trial or found

    def continue_trial(self, trial: Trial, question: Question) -> Task:
        def take(outcome: object) -> None:
            self.trial = None
            self.accept(outcome)

        return Task(partial(trial.advance, question.instance), take)

    def metered(self, task: Task) -> Task:
        """The same task, with its steps added to this engine's."""

        def take(outcome: tuple[int, Any]) -> None:
            self.steps += outcome[0]
            task.then(outcome[1])

        return Task(partial(_with_steps, task.work), take)

    def task(self, home: list[Any], work: Callable[..., Any], *arguments: Any) -> Task:
        """A task that calls `work` for a `Report`, and puts its strands back in `home`."""

        def take(report: Report[Any]) -> None:
            home.extend(report.strands)
            self.accept(report.found)

        return Task(partial(work, *arguments), take)


def pack(strand: object) -> bytes:
    """A strand at rest. A night's search holds many, so they are kept compressed."""
    return zlib.compress(msgpack.encode(strand), 1)


def unpack(packed: bytes, kind: type[Strand]) -> Strand:
    return msgpack.decode(zlib.decompress(packed), type=kind)


def _with_steps(work: Callable[[], tuple[int, Any]]) -> tuple[int, tuple[int, Any]]:
    outcome = work()
    return outcome[0], outcome
