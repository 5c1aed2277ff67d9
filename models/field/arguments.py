"""Clear errors for what Python callers most often pass in place of a table or an instance."""

from os import PathLike

from stonefield.models.errors import InputError
from stonefield.models.field.instance import GeneralInstance, Instance
from stonefield.models.field.table import Table


def expect_table(table: object) -> None:
    if isinstance(table, str | PathLike):
        raise InputError(
            "expected a Table, not text. `stonefield.results.load_table` reads a file or a shipped "
            "name, and `stonefield.models.field.parse_table` reads the rows themselves"
        )
    if not isinstance(table, Table):
        raise InputError(
            "expected a Table, not {given}: Table(rows) makes one", given=type(table).__name__
        )


def expect_rule(table: Table) -> None:
    """For a verdict on every S."""
    if not table.period:
        raise InputError(
            "a table of {rows} rows cannot be verified for every S. Use --max-s "
            "{rows}, or extend it to a rule with `search --from TABLE --max-s all`",
            rows=table.plain,
        )


def expect_instance(instance: object, *, general: bool = False) -> None:
    """`general` says whether the caller takes a `GeneralInstance` too."""
    if isinstance(instance, GeneralInstance) and not general:
        raise InputError(
            "this needs a number for each of --max-n, --max-m and --horizon. Only verify, check "
            "and search without --minimize take `all` there, or a horizon in N and M"
        )
    if not isinstance(instance, Instance | GeneralInstance):
        raise InputError("expected an Instance, not {given}", given=type(instance).__name__)
