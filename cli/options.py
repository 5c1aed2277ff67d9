"""The flags that the field game's commands share."""

import time
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from stonefield.cli.output import argument, option
from stonefield.models import InputError
from stonefield.models.io.text import source_name
from stonefield.search.field.engines import ENGINES

if TYPE_CHECKING:
    from stonefield.models.field import GeneralInstance, Instance, Table

CONTEST_S = 100

_STARTED = time.monotonic()


TableName = Annotated[
    str, argument("TABLE", "A file, - for standard input, or a shipped name such as published.")
]
Folder = Annotated[Path, argument("DIR", "A run's folder.")]
MaxN = Annotated[int, option("N", "The most rows of a field.")]
MaxM = Annotated[int, option("M", "The most columns of a field.")]
MinS = Annotated[int, option("S", "The fewest stones.")]
MaxS = Annotated[
    str | None,
    option("S|all", "The most stones; all means every S. [default: 100, or all rows of --from]"),
]
RowsS = Annotated[
    str | None,
    option("S|all", "The most stones; all means every S. [default: a table's last row, or 100]"),
]
FiniteS = Annotated[int, option("S", "The most stones.")]
Horizon = Annotated[int, option("H", "The most moves that a game may take.")]
AnyN = Annotated[str, option("N|all", "The most rows of a field; all means any number.")]
AnyM = Annotated[str, option("M|all", "The most columns of a field; all means any number.")]
AnyHorizon = Annotated[
    str, option("H", 'The most moves that a game may take: a number, or like "2*max(N,M)".')
]
EngineFlag = Annotated[
    str | None, option("|".join(ENGINES), "[default: the best for the job]", "--engine")
]
Require = Annotated[
    list[str] | None, option("TEXT", 'A constraint such as "z>=7: right=2, down=z-3". Repeatable.')
]
From = Annotated[str | None, option("TABLE", "Keep these rows and extend them.", "--from")]
Out = Annotated[Path | None, option("FILE", "Write the result here instead of printing it.")]
Certificate = Annotated[
    Path | None, option("FILE", "Write the proof of `impossible`, or of the lower bound.")
]
Evidence = Annotated[
    Path | None, option("DIR", "Afterwards, write the atlas's rules and certificates there.")
]
Run = Annotated[Path | None, option("DIR", "Keep the run's state there.")]
TimeLimit = Annotated[str | None, option("TIME", "Stop after this long: 90s, 30m or 8h.")]
Scheduler = Annotated[str | None, option("ADDRESS", "Work on this Dask scheduler's cluster.")]


def bound(flag: str, text: int | str) -> int | None:
    """The value of a flag that may be `all`."""
    if str(text).strip().lower() == "all":
        return None
    try:
        return int(text)
    except ValueError:
        raise InputError(
            "{flag} must be a whole number or `all`, not {text!r}", flag=flag, text=text
        ) from None


def last_row(table: "Table", name: str, min_s: int) -> int:
    """The MAXS when no flag gives one: all of a finite table, and the contest's for a rule."""
    if table.period:
        return max(CONTEST_S, min_s)
    if table.plain < min_s:
        raise InputError(
            "{name} ends at row {rows}, below --min-s {min_s}",
            name=source_name(name),
            rows=table.plain,
            min_s=min_s,
        )
    return table.plain


def any_instance(
    max_n: str, max_m: str, min_s: int, max_s: str, horizon: str
) -> "Instance | GeneralInstance":
    from stonefield.models.field.instance import make_instance

    with suppress(ValueError):
        horizon = str(int(horizon))  # which reads 1_000 too
    sides = bound("--max-n", max_n), bound("--max-m", max_m)
    return make_instance(*sides, min_s, bound("--max-s", max_s), horizon)


def seconds_left(time_limit: str | None) -> float | None:
    """What remains of `--time-limit`, which counts from the start of the command."""
    if time_limit is None:
        return None
    from pytimeparse2 import parse

    limit = parse(time_limit)
    # 8:00 could be hours or minutes.
    if not isinstance(limit, int | float) or limit < 0 or ":" in time_limit:
        raise InputError(
            "--time-limit must be like 90s, 30m, 8h or 1h30m, not {time_limit!r}",
            time_limit=time_limit,
        )
    return limit - (time.monotonic() - _STARTED)
