"""Clear errors for what Python callers most often pass in place of a table or an instance."""

from os import PathLike
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from stonefield.models.errors import InputError
from stonefield.models.field.instance import GeneralInstance, Instance
from stonefield.models.field.table import Table, row_fault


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
            "this needs a number for each of --max-n, --max-m and --horizon. Only verify, check, "
            "prefixes and a search with no objective, --random or `constraints` take `all` there, "
            "or a horizon in N and M"
        )
    if not isinstance(instance, Instance | GeneralInstance):
        raise InputError("expected an Instance, not {given}", given=type(instance).__name__)


def expect_tables(tables: ArrayLike, max_s: int) -> NDArray[np.integer[Any]]:
    """`tables` as an integer array of shape (K, `max_s`, 4). Its rows are not looked at."""
    try:
        given = np.asarray(tables)
    except ValueError:
        raise InputError("the tables must all have {rows} rows of four", rows=max_s) from None
    if given.shape == (0,):
        return np.zeros((0, max_s, 4), np.int32)
    if given.shape[1:] != (max_s, 4):
        message = "expected an array of shape (K, {rows}, 4) for max_s = {rows}, not {shape}"
        if given.shape[1:] == (max_s + 1, 4):
            message += ". There is no row for z = 0: if these have one, pass tables[:, 1:]"
        elif given.shape == (max_s, 4):
            message += ". For one table, pass [table]"
        raise InputError(message, rows=max_s, shape=str(given.shape))
    if given.dtype.kind not in "iu":
        raise InputError("the tables must hold whole numbers, not {kind}", kind=str(given.dtype))
    return given


def expect_legal_rows(tables: NDArray[np.integer[Any]], first: int) -> None:
    """Refuse the first row that no pile can have, among tables that are numbered from `first`."""
    sizes = np.arange(1, tables.shape[1] + 1)
    if tables.min() >= 0 and tables.max() <= len(sizes):  # so that no sum wraps round
        up, right, down, left = np.moveaxis(tables.astype(np.int32, copy=False), 2, 0)
        if not (up + right + down + left > sizes.astype(np.int32)).any():
            return
    bad = (tables < 0).any(axis=2) | (tables.sum(axis=2, dtype=np.float64) > sizes)
    k, place = np.argwhere(bad)[0].tolist()
    raise InputError(
        "tables[{k}, {place}], the row for z = {z}, {fault}",
        k=first + k,
        place=place,
        z=place + 1,
        fault=row_fault(tables[k, place].tolist(), place + 1),
    )
