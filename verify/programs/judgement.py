"""The limits on a program, the ways in which it fails, and what a contest calls them."""

from dataclasses import dataclass
from enum import StrEnum

from stonefield.models.limits import within

MAX_SECONDS = 86_400
MEGABYTE = 2**20  # as judges count


class Fault(StrEnum):
    """How a solver failed."""

    WRONG_ANSWER = "wrong answer"
    CRASH = "crash"
    TIME_OUT = "time-out"
    OUT_OF_MEMORY = "out of memory"
    MALFORMED_OUTPUT = "malformed output"


class NoAnswer(Exception):
    """A solver gave nothing that could be compared."""

    def __init__(self, fault: Fault, detail: str) -> None:
        super().__init__(fault, detail)
        self.fault, self.detail = fault, detail


@dataclass(frozen=True)
class Limits:
    """The CPU time and the resident memory of one run, over all of its processes."""

    seconds: float
    megabytes: int

    def __post_init__(self) -> None:
        within("--time-limit", self.seconds, 0.001, MAX_SECONDS, whole=False)
        within("--memory-limit", self.megabytes, 1, 2**20, whole=False)


FIELD_LIMITS = Limits(1, 64)
RECTANGLE_LIMITS = Limits(3, 256)

_VERDICTS = {
    None: "accepted",
    Fault.WRONG_ANSWER: "wrong answer",
    Fault.CRASH: "runtime error",
    Fault.TIME_OUT: "time limit",
    Fault.OUT_OF_MEMORY: "memory limit",
    Fault.MALFORMED_OUTPUT: "presentation error",
}


@dataclass(frozen=True)
class Judgement:
    """True if the program is accepted. `detail` is safe to print.

    `seconds` and `megabytes` are the most that it used on one test. The memory is None if the
    program was too small and quick to be measured.
    """

    fault: Fault | None
    detail: str
    seconds: float
    megabytes: float | None

    @property
    def verdict(self) -> str:
        """The contest's name for the outcome, such as "accepted" or "time limit"."""
        return _VERDICTS[self.fault]

    def __bool__(self) -> bool:
        return self.fault is None

    def __str__(self) -> str:
        text = f"{self.verdict.capitalize()}. {self.detail}"
        if not self:
            return text
        memory = f" and {self.megabytes:.0f} MB" if self.megabytes else ""
        return f"{text}\nIt used up to {self.seconds:.2f} s of CPU time{memory}."
