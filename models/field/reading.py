"""Reading tables and rules as people save them. docs/formats.md lists what is accepted."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from os import PathLike

from ..errors import InputError
from ..text import read_text, source_name
from .formula import Formula, parse_formula
from .table import RULE_TITLE, RULE_VERSION, Row, Table, TailRow, row_fault, tail_fault

_COLUMN_NAMES = {
    "z": "z s count size pile stones количество кол-во размер камней куча",
    "up": "up u вверх",
    "right": "right r вправо направо",
    "down": "down d вниз",
    "left": "left l влево налево",
    "stay": "stay keep остаётся остается остаток",
}
_COLUMNS = {word: name for name, words in _COLUMN_NAMES.items() for word in words.split()}
_UNNAMED_COLUMNS = {3: ("z", "right", "down"), 4: Row._fields, 5: ("z", *Row._fields)}

_SIGNS = str.maketrans({**dict.fromkeys("−–—‑", "-"), "⩾": ">=", "≥": ">=", "…": "..."})
_COMMENT = re.compile(r"#.*|^\s*//.*|\s//\s*[^\d\s].*|^[-\s|:=+,;]*$")
_TAIL_LABEL = re.compile(
    r"""[\s|"']*(?: (\d+)\s*,\s*(\d+)\s*,\s*\.\.\. | z?\s*>=\s*(\d+) | (\d+)\+(?![\dz]) )""", re.X
)
_SEPARATOR = re.compile(r"""[\s,;|:"'\[\]]+""")
_EMPTY_CELL = re.compile(r"[\w\"'] *([,;|\t]) *\1[\s,;|]*[-\w\"']")
_INSIDE_FORMULA = re.compile(r" *([*/^]) *| +([-+]) +|(?<=[z)]) *([-+]) *")
_NUMBER = re.compile(r"([-+]?[0-9]{1,18})(?:\.0*)?")
_ENTRY = re.compile(r"[-+*/^()0-9z.]*[0-9z][-+*/^()0-9z.]*")


def read_table(
    path: str | PathLike[str], max_s: int | None = None, *, partial: bool = False
) -> Table:
    """The table or rule in a file, or on standard input for `-`. See `parse_table`."""
    return parse_table(read_text(path), source_name(path), max_s, partial=partial)


def parse_table(
    text: str, source: str = "the table", max_s: int | None = None, *, partial: bool = False
) -> Table:
    """The table or rule in `text`. Plain rows past `max_s` are ignored, right or wrong. Unless it
    may be `partial`, it must reach that row."""
    reader = _Reader(max_s)
    for number, line in _lines(text):
        try:
            reader.read(line, number)
        except InputError as error:
            raise InputError(f"{source}, line {number}: {error}") from None
    try:
        return reader.table(partial)
    except InputError as error:
        raise InputError(f"{source}{error}") from None


def _lines(text: str) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(re.split("\r\n?|\n", text.removeprefix("\ufeff")), 1):
        if line := _COMMENT.sub("", line.translate(_SIGNS)).strip().lower():
            yield number, line


def _cells(line: str) -> list[str]:
    line = _INSIDE_FORMULA.sub(lambda match: match[match.lastindex or 0], line)
    if line[:1] == "(" and line.count("(") == 1 and line.rstrip(",").endswith(")"):
        line = line.rstrip(",")[1:-1]
    return [cell for cell in _SEPARATOR.split(line) if cell]


@dataclass
class _Reader:
    """The rows read so far. The header, or else the first row, fixes the columns."""

    max_s: int | None
    columns: tuple[str, ...] = ()
    plain: dict[int, tuple[int, ...]] = field(default_factory=dict)
    tail: dict[int, tuple[int, TailRow]] = field(default_factory=dict)  # start: period, entries
    line_of: dict[int, int] = field(default_factory=dict)  # for rows that give their z
    last_line: int = 0

    def read(self, line: str, number: int) -> None:
        if self.columns and "z" not in self.columns and len(self.plain) == self.max_s:
            return
        if label := _TAIL_LABEL.match(line):
            start = int((label[1] or label[3] or label[4])[:18])
            period = int(label[2][:18]) - start if label[2] else 1
            self.read_tail(start, period, [str(start), *_cells(line[label.end() :])], number)
        elif self.is_row(cells := _cells(line), line):
            if _EMPTY_CELL.search(line) and len(cells) != len(self.columns):
                raise InputError("a cell is empty, so the columns are unclear: write 0 there")
            self.read_plain(cells, number)

    def is_row(self, cells: list[str], line: str) -> bool:
        """Tell rows from a header and from titles, which may stand only above the rows."""
        names = tuple(_COLUMNS.get(cell.strip("()*"), "") for cell in cells)
        if {"right", "down"} <= set(names):
            self.read_header(names, cells)
            return False
        if self.last_line:
            return True
        version = re.fullmatch(RULE_TITLE + r" (\d+)", line)
        if version and version[1] != str(RULE_VERSION):
            raise InputError(f"rule format {version[1]} needs a newer Stonefield")
        # A first row with a typo must not pass for a title, which would shift every row.
        entries = sum(bool(_ENTRY.fullmatch(cell)) for cell in cells)
        return entries >= 2 and 3 * entries >= 2 * len(cells) and not _is_prose(line)

    def read_header(self, names: tuple[str, ...], cells: list[str]) -> None:
        if names.count("") > 1:
            return  # a title that mentions the directions
        if "" in names[1:]:
            raise InputError(
                f"unknown column {cells[names.index('')]!r}: use z, up, right, down, left or stay"
            )
        names = (names[0] or "z", *names[1:])
        if len(set(names)) < len(names):
            raise InputError("the header names a column twice")
        if self.last_line and names != self.columns[-len(names) :]:
            raise InputError("this header differs from the columns above it")
        self.columns = self.columns if self.last_line else names

    def named(self, cells: list[str], number: int) -> dict[str, str]:
        """The cells by the names of their columns."""
        if not self.last_line:
            if "z" not in self.columns and len(cells) == len(self.columns) + 1 > 1:
                self.columns = ("z", *self.columns)
            if not self.columns and len(cells) == 2:
                raise InputError(
                    "two columns without a header could be right and down in either order, or z "
                    "and one direction: add the header `right down`"
                )
            self.columns = self.columns or _UNNAMED_COLUMNS.get(len(cells), Row._fields)
        self.last_line = number
        if len(cells) != len(self.columns):
            raise InputError(
                f"expected {len(self.columns)} values ({' '.join(self.columns)}), "
                f"found {len(cells)}"
            )
        return dict(zip(self.columns, cells, strict=True))

    def read_plain(self, cells: list[str], number: int) -> None:
        named = self.named(cells, number)
        z = _integer(named["z"].removeprefix("z=")) if "z" in named else len(self.plain) + 1
        if "z" in named:
            self.claim(z, number)
        if self.max_s is not None and z > self.max_s:
            self.plain[z] = (0, 0, 0, 0)
            return
        row = tuple(_integer(named.get(name, "0")) for name in Row._fields)
        if fault := row_fault(row, z):
            counts = "z" not in named and row[0] == z
            hint = ". If the first column is z, add a header that names the columns" * counts
            raise InputError(f"row {z} {fault}{hint}")
        if "stay" in named and _integer(named["stay"]) != z - sum(row):
            raise InputError(f"row {z} keeps {z - sum(row)} stones, not {named['stay']}")
        if z:
            self.plain[z] = row

    def read_tail(self, start: int, period: int, cells: list[str], number: int) -> None:
        if start < 1 or period < 1:
            raise InputError("a tail row starts with rising sizes from 1 on, such as `7, 9, ...:`")
        if self.last_line and "z" not in self.columns:
            self.columns = ("z", *self.columns)
        named = self.named(cells, number)
        self.claim(start, number)
        formulas = tuple(
            parse_formula(named[name]) if name in named else Formula(0, 0) for name in Row._fields
        )
        if fault := tail_fault(formulas, start, period):
            raise InputError(f"the tail row for z = {start}, {start + period}, ... {fault}")
        self.tail[start] = period, formulas

    def claim(self, z: int, number: int) -> None:
        if z < 0:
            raise InputError(f"the first column is read as z, and there is no pile of {z}")
        if z in self.line_of or z in self.plain:
            where = f"on line {self.line_of[z]}" if z in self.line_of else "above"
            raise InputError(f"the first column is read as z, and row {z} is already {where}")
        self.line_of[z] = number

    def table(self, partial: bool) -> Table:
        """The whole table. Errors here begin with their place, to follow the source's name."""
        sizes = sorted([*self.plain, *self.tail])
        if not sizes:
            raise InputError(" has no rows: line z should hold `up right down left`")
        for expected, z in enumerate(sizes, 1):
            place = f", line {self.line_of.get(z, self.last_line)}"
            if z != expected and (self.tail or self.max_s is None or expected <= self.max_s):
                raise InputError(f"{place}: row {expected} is missing before row {z}")
            if self.tail and z in self.plain and z > min(self.tail):
                raise InputError(f"{place}: row {z} is already given by the tail")
            if z in self.tail and self.tail[z][0] != len(self.tail):
                raise InputError(
                    f"{place}: a tail of period {self.tail[z][0]} needs that many rows, all with "
                    f"the same period, but this one has {len(self.tail)}"
                )
        rows = [self.plain[z] for z in sorted(self.plain) if z <= (self.max_s or z)]
        if len(rows) < len(self.plain):
            return Table(rows)
        if not (self.tail or partial) and len(rows) < (self.max_s or 0):
            raise InputError(
                f", line {self.last_line}: the table ends at row {len(rows)}, so row "
                f"{len(rows) + 1} is missing for --max-s {self.max_s}. Use --max-s {len(rows)}, "
                f"or extend it with `search --from TABLE --max-s {self.max_s}`"
            )
        return Table(rows, (self.tail[z][1] for z in sorted(self.tail)))


def _is_prose(line: str) -> bool:
    """Whether a line with numbers in it reads as a title: a word, a date or `50 x 50`."""
    return bool(re.search(r"^[^\W\d]{3}|\d\s*[xх×]\s*\d\d|\d{4}-\d\d-\d\d", line))


def _integer(cell: str) -> int:
    if number := _NUMBER.fullmatch(cell):
        return int(number[1])
    hint = ". A row with z in it needs a label such as `z>=7:`" if "z" in cell else ""
    raise InputError(f"{cell[:40]!r} is not a whole number of at most 18 digits{hint}")
