"""The contest's verdict on a program that prints a table."""

from collections.abc import Callable, Sequence
from dataclasses import astuple, dataclass

from stonefield.models import InputError
from stonefield.models.field import Instance, Table
from stonefield.models.field.table import row_fault
from stonefield.verify.field.verdict import Failure
from stonefield.verify.field.verifier import verify
from stonefield.verify.programs.judgement import FIELD_LIMITS, Fault, Judgement, Limits, NoAnswer
from stonefield.verify.programs.runner import Runner, integers


def contest_input(instance: Instance) -> str:
    """The input of the only test. A contest can set only an instance of five numbers."""
    for name, value in vars(instance).items():
        if not isinstance(value, int):
            flag = "--" + name.replace("_", "-")
            raise InputError("in a contest, {flag} must be a number", flag=flag)
    return " ".join(map(str, astuple(instance))) + "\n"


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
    text, rows = contest_input(instance), instance.last_s
    with Runner(solver, limits) as runner:
        try:
            table = _exact_table(runner.output(text, 4 * rows), rows)
        except NoAnswer as none:
            return FieldJudgement(none.fault, none.detail, *runner.used)
    verdict = verify(table, instance, progress=progress)
    fault = None if verdict else Fault.WRONG_ANSWER
    return FieldJudgement(fault, str(verdict), *runner.used, verdict.failure)


def _exact_table(output: bytes, max_s: int) -> Table:
    """`max_s` lines of four integers, and nothing else but white space at the end."""
    lines = output.rstrip().split(b"\n") if output.strip() else []
    rows = [integers(line.split(), f"line {z}") for z, line in enumerate(lines, 1)]
    for z, row in enumerate(rows, 1):
        if len(row) != 4:
            detail = f"Line {z} should have 4 numbers, not {len(row)}."
            raise NoAnswer(Fault.MALFORMED_OUTPUT, detail)
    if len(rows) != max_s:
        raise NoAnswer(Fault.MALFORMED_OUTPUT, f"It should print {max_s} lines, not {len(rows)}.")
    for z, row in enumerate(rows, 1):
        if fault := row_fault(row, z):
            raise NoAnswer(Fault.WRONG_ANSWER, f"Row {z} {fault}.")
    return Table(rows)
