"""The one interface of the field game's engines."""

import zlib
from collections.abc import Callable
from functools import partial
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

from msgspec import Struct, field, msgpack

from stonefield.search.field.proofs.confirm import Confirmation, Offer, Solution
from stonefield.search.field.proofs.deepest import Reach, further
from stonefield.search.field.question import Question
from stonefield.search.runs.job import WorkerTask

State = TypeVar("State")


class TaskResult(NamedTuple, Generic[State]):
    """What a task brings back: the states that have work left, and perhaps a table.

    `reach` is the furthest that any other table has won.
    """

    states: list[State]
    found: Offer | None = None
    reach: Reach | None = None


class Engine(Struct, tag_field="engine", dict=True):
    """A search in progress, held as states: pieces of plain data that can advance apart.

    `plan` hands states out, and they come back further on. In the end an engine has a
    `solution`, or has `refuted` the question, or is merely `spent`.
    """

    complete: ClassVar[bool] = False  # it can show that no table exists, and can count
    every_s: ClassVar[bool] = False  # it finds rules, for `--max-s all`
    in_default_team: ClassVar[bool] = False
    needs_tail: ClassVar[bool] = False  # it joins that team only where a table is long enough
    descends: ClassVar[bool] = False  # when minimizing, it goes on from horizon to horizon

    solution: Solution | None = None
    confirmation: Confirmation | None = field(default=None, name="trial")  # still being verified
    steps: int = 0
    furthest = None  # the `Reach` of this round, for the job to collect; it is not saved

    @property
    def refuted(self) -> bool:
        return False

    @property
    def spent(self) -> bool:
        return False

    def delay(self, question: Question) -> int:
        """The steps that the rest of a team have before this engine joins them."""
        return 0

    def plan(self, question: Question, slots: int, budget: int) -> list[WorkerTask]:
        raise NotImplementedError

    def review(self) -> None:
        """Draw conclusions once a round's results are in."""

    def accept(self, found: object) -> None:
        if isinstance(found, Solution):
            self.solution = self.solution or found
        elif isinstance(found, Confirmation):
            self.confirmation = self.confirmation or found

    def note(self, reach: Reach | None) -> None:
        self.furthest = further(self.furthest, reach)

    def continue_confirmation(self, confirmation: Confirmation, question: Question) -> WorkerTask:
        def take(outcome: object) -> None:
            self.confirmation = None
            self.accept(outcome)

        return WorkerTask(partial(confirmation.advance, question.instance), take)

    def metered(self, task: WorkerTask) -> WorkerTask:
        """The same task, with its steps added to this engine's."""

        def take(outcome: tuple[int, Any]) -> None:
            self.steps += outcome[0]
            task.then(outcome[1])

        return WorkerTask(partial(_with_steps, task.work), take)

    def task(self, home: list[Any], work: Callable[..., Any], *arguments: Any) -> WorkerTask:
        """A task that calls `work` for a `TaskResult`, and puts its states back in `home`."""
        return WorkerTask(partial(work, *arguments), partial(self.take, home))

    def take_turns(
        self,
        queue: list[State],
        new_state: Callable[[int], State],
        wanted: int,
        work: Callable[[State], Any],
        slots: int,
    ) -> list[WorkerTask]:
        """Top `queue` up to `wanted` states, and give a task for each of the first `slots`.

        `new_state` is told a state's number. Those that come back from `work` join the queue's end.
        """
        queue.extend(map(new_state, range(len(queue), wanted)))
        due = queue[:slots]
        del queue[:slots]
        return [self.task(queue, work, state) for state in due]

    def take(self, home: list[Any], report: TaskResult[Any]) -> None:
        home.extend(report.states)
        self.accept(report.found)
        self.note(report.reach)


def pack(state: object) -> bytes:
    """A state at rest. A night's search holds many, so they are kept compressed."""
    return zlib.compress(msgpack.encode(state), 1)


def unpack(packed: bytes, kind: type[State]) -> State:
    return msgpack.decode(zlib.decompress(packed), type=kind)


def _with_steps(work: Callable[[], tuple[int, Any]]) -> tuple[int, tuple[int, Any]]:
    outcome = work()
    return outcome[0], outcome
