"""The contest's verdict on a program that prints a table."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ...models import InputError
from ...models.field import Instance, Table
from ...models.field.table import row_fault
from ..programs.judgement import FIELD_LIMITS, Fault, Judgement, Limits, NoAnswer
from ..programs.runner import Runner, integers
from .verdict import Failure
from .verifier import verify


class Bounds(NamedTuple):
    """An instance that a contest can set: five numbers."""

    max_n: int
    max_m: int
    min_s: int
    max_s: int
    horizon: int

    @classmethod
    def of(cls, instance: Instance) -> "Bounds":
        values = [getattr(instance, name) for name in cls._fields]
        for name, value in zip(cls._fields, values, strict=True):
            if not isinstance(value, int):
                raise InputError(f"in a contest, --{name.replace('_', '-')} must be a number")
        return cls(*values)

    @property
    def input(self) -> str:
        """The input of the only test."""
        return " ".join(map(str, self)) + "\n"


@dataclass(frozen=True)
class FieldJudgement(Judgement):
    """`failure` is the first lost game, if the program printed a table that loses."""

    failure: Failure | None = None


def judge_field(
    solver: str | Sequence[str],
    instance: Instance,
    *,
    limits: Limits = FIELD_LIMITS,
    progress: Callable[[int, int | None], None] | None = None,
) -> FieldJudgement:
    """Run the command `solver` once, and play every game with the table that it prints."""
    bounds = Bounds.of(instance)
    with Runner(solver, limits) as runner:
        try:
            table = _exact_table(runner.output(bounds.input, 4 * bounds.max_s), bounds.max_s)
        except NoAnswer as none:
            return FieldJudgement(none.fault, none.detail, runner.seconds, runner.megabytes or None)
    verdict = verify(table, instance, progress=progress)
    fault = None if verdict else Fault.WRONG_ANSWER
    used = runner.seconds, runner.megabytes or None
    return FieldJudgement(fault, str(verdict), *used, verdict.failure)


def _exact_table(output: bytes, max_s: int) -> Table:
    """`max_s` lines of four integers, and nothing else but white space at the end."""
    lines = output.rstrip().split(b"\n") if output.strip() else []
    rows = [integers(line.split(), f"line {z}") for z, line in enumerate(lines, 1)]
    for z, row in enumerate(rows, 1):
        if len(row) != 4:
            raise NoAnswer(
                Fault.MALFORMED_OUTPUT, f"Line {z} should have 4 numbers, not {len(row)}."
            )
    if len(rows) != max_s:
        raise NoAnswer(Fault.MALFORMED_OUTPUT, f"It should print {max_s} lines, not {len(rows)}.")
    for z, row in enumerate(rows, 1):
        if fault := row_fault(row, z):
            raise NoAnswer(Fault.WRONG_ANSWER, f"Row {z} {fault}.")
    return Table(rows)
