"""Shipped files by name. No engine imports this package."""

from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from stonefield.models import InputError
from stonefield.models.field import Table, read_table

FOLDER = Path(__file__).parent
ATLASES = FOLDER / "atlas", FOLDER / "narrow"
PUBLISHED_ROWS = 100


@dataclass(frozen=True)
class Claim:
    """A statement that was just put to the test, and what was seen."""

    name: str
    holds: bool
    detail: str


def locate(name: str | PathLike[str]) -> str | PathLike[str]:
    """The shipped file called `name`, or else `name` as a path.

    A file of one's own with a shipped name is reached as `./published`.
    """
    files = sorted(p for p in FOLDER.iterdir() if p.suffix in (".rule", ".txt", ".cert"))
    shipped = {path.stem: path for path in files}
    if isinstance(name, str) and name in shipped:
        if Path(name).is_file():
            raise InputError(
                "{name} is both a file here and a shipped name: write ./{name} for yours, "
                "or {path} for ours",
                name=name,
                path=shipped[name],
            )
        return shipped[name]
    if name != "-" and not Path(name).exists():
        raise InputError(
            "{name} is neither a file nor a shipped name ({names})",
            name=name,
            names=", ".join(shipped),
        )
    return name


def load_table(name: str | PathLike[str], max_s: int | None = None) -> Table:
    """A shipped table such as `published`, or a file. With `max_s` it must reach that row, and
    rows past it are ignored."""
    return read_table(locate(name), max_s)


def load_prefix(name: str, max_s: int | None) -> Table:
    """The rows to extend. `published` stands for the rows of the contest's answer."""
    table = read_table(locate(name), max_s, partial=True)
    rows = min(PUBLISHED_ROWS, max_s or PUBLISHED_ROWS)
    return table.first(rows) if name == "published" else table
