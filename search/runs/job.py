"""What the runner asks of a job.

A job works in rounds. It plans some tasks, workers run them, and it takes their results in the
order planned. If tasks read no clock and spend a budget of steps, the same job with the same number
of workers takes the same course whether or not it is stopped between rounds.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Any, NamedTuple, Protocol


class Status(StrEnum):
    FOUND = "found"
    OPTIMAL = "optimal"
    IMPOSSIBLE = "impossible"
    UNDECIDED = "undecided"


class WorkerTask(NamedTuple):
    """`work` runs anywhere, perhaps twice, and gives (steps, result). `then` takes the result."""

    work: Callable[[], tuple[int, Any]]
    then: Callable[[Any], None]


@dataclass(frozen=True, kw_only=True)
class RunResult:
    """What the result of every job has. The runner fills in all but `finished`."""

    finished: bool  # whether more time would change nothing
    steps: int = 0
    folder: Path | None = None
    read_back: bool = field(default=False, compare=False)  # from a run that had already finished

    def told(self, sentence: str) -> str:
        """`sentence`, and where it comes from if it was not worked out just now."""
        return (
            f"{sentence} Read back from the run in {self.folder}." if self.read_back else sentence
        )


@dataclass(frozen=True)
class Snapshot:
    """Where a job stands between rounds. Later rounds do not change it."""

    result: RunResult  # what the user gets if the job stops now
    summary: str  # one line
    bounds: tuple[int, int | None] | None = None  # lower and upper, if the job closes a gap
    files: Mapping[str, object] = field(default_factory=dict)  # as `str`; None is no file
    targets: tuple[int, ...] = ()  # the values between the bounds that are being tried

    @property
    def finished(self) -> bool:
        return self.result.finished


class Job(Protocol):
    """Between rounds a job is plain data that msgspec can save."""

    def request(self) -> str:
        """What was asked, as the arguments of a command."""

    def plan(self, slots: int, budget: int) -> list[WorkerTask]:
        """Work for `slots` workers, of about `budget` steps each. At least one task."""

    def review(self) -> Snapshot:
        """Draw conclusions from the results taken so far."""

    def warm_up(self) -> None:
        """Compile what the tasks need, so that workers do not all compile it at once."""


@dataclass(frozen=True)
class JobFormat:
    """How one problem's jobs are stored. Their JSON names its class under the key `job`."""

    tags: tuple[str, ...]
    encode: Callable[[Any], bytes]
    decode: Callable[[bytes], Job]
    files: tuple[str, ...] = ()  # what its runs may write in their folder
    packages: tuple[str, ...] = ()  # whose versions a run records
