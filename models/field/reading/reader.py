"""Reading tables and rules as people save them. docs/formats.md lists what is accepted."""

import math
import re
from array import array
from dataclasses import dataclass, field
from os import PathLike

import numpy as np
from numpy.typing import NDArray

from stonefield.models.errors import InputError
from stonefield.models.field.formula import Formula, parse_formula
from stonefield.models.field.instance import MAX_STONES
from stonefield.models.field.reading.cells import cells_of, split_comment, whole_number
from stonefield.models.field.reading.heading import (
    NOTE,
    Columns,
    Heading,
    header_in,
    header_in_comment,
    margin,
)
from stonefield.models.field.table import Row, Table, TailRow, row_fault, tail_fault
from stonefield.models.io.text import read_text, source_name

_TAIL_LABEL = re.compile(
    r"""[\s|"']*(?: (\d+)\s*,\s*(\d+)\s*,\s*\.\.\. | z?\s*>=\s*(\d+) | (\d+)\+(?![\dz]) )""", re.X
)
_EMPTY_CELL = re.compile(r"[\w\"'] *([,;|\t]) *\1[\s,;|]*[-\w\"']")
_BETWEEN_ROWS = re.compile(r"(?<=[\]}])\s*,\s*(?=[\[{])")
_COUNTING = re.compile(r"\W*1[\s,;|]+2[\s,;|]")  # no row starts so: a pile of 1 cannot send 2
_DIGITS = re.compile("[0-9]+")
_DIGITS_ONLY = bytes(c if chr(c) in "0123456789" else ord(" ") for c in range(256))
_LONGEST = 1_000  # characters in a row or a title
_RUN = "{16,50000}+"  # how many lines of one shape are read at once


def read_table(
    path: str | PathLike[str], max_s: int | None = None, *, partial: bool = False
) -> Table:
    """The table or rule in a file, or on standard input for `-`. See `parse_table`."""
    return parse_table(read_text(path), source_name(path), max_s, partial=partial)


def parse_table(
    text: str,
    source: str = "the table",
    max_s: int | None = None,
    *,
    partial: bool = False,
    exact: bool = False,
) -> Table:
    """The table or rule in `text`. Plain rows past `max_s` are ignored, right or wrong. Unless it
    may be `partial`, it must reach that row. An `exact` text is one that Stonefield wrote."""
    text = text.replace("\r\n", "\n").replace("\r", "\n") + "\n"
    reader, at = _Reader(source, max_s), 0
    while at < len(text) and not reader.full:
        end = text.index("\n", at)
        try:
            reader.read(text[at:end])
        except InputError as error:
            raise reader.error_at(reader.line, error) from None
        at = reader.read_alike(text, end + 1)
        if reader.count - len(reader.tail) > MAX_STONES and not max_s:
            raise InputError(
                "{source} has more than {most:,} rows, which is the limit",
                source=source,
                most=MAX_STONES,
            )
    if not exact:
        reader.refuse_row_0()
    return reader.table(partial)


@dataclass
class _Reader:
    """The rows read so far. The header, or else the first row, fixes the columns."""

    source: str
    max_s: int | None
    line: int = 0
    heading: Heading = field(default_factory=Heading)
    columns: Columns = ()
    decimals: bool = False
    upright: list[list[str]] = field(default_factory=list)  # columns that were given a line each
    has_row_0: bool = False
    may_lack_z: bool = False  # every row so far could also be z and the values, with a shorter note
    shape: str = ""  # a pattern for lines that differ from the last one only in their numbers
    rows: "array[int]" = field(default_factory=lambda: array("q"))  # z, line, up, right, down, left
    tail: dict[int, tuple[int, TailRow]] = field(default_factory=dict)  # start: period, entries

    @property
    def count(self) -> int:
        return len(self.rows) // 6

    @property
    def full(self) -> bool:
        return "z" not in self.columns and self.count >= (self.max_s or math.inf)

    def read(self, line: str) -> None:
        self.line += 1
        said, comment = split_comment(line)
        self.shape = ""
        if comment and not (self.columns and said):
            self.read_comment(comment[:_LONGEST], alone=not said)
        if not said:
            return
        for part in _BETWEEN_ROWS.split(said):
            if len(part) > _LONGEST:
                raise InputError("this is too long for a row: give each row a line of its own")
            if self.upright:
                self.read_upright(part)
            elif label := _TAIL_LABEL.match(part):
                self.read_tail(label, cells_of(part[label.end() :]))
            elif not self.full and self.is_row(part, line):
                self.read_row(part, line)

    def read_comment(self, comment: str, alone: bool) -> None:
        if not self.columns:
            self.heading.read_comment(comment, alone)
        elif names := header_in_comment(comment):
            said = [name for name in names if name in Row._fields]
            if said != [name for name in self.columns if name in said]:
                raise InputError("this comment names the columns in another order than above")

    def is_row(self, part: str, line: str) -> bool:
        """Titles may stand only above the rows. The header may come again, as on a new page."""
        if not self.columns:
            if not self.heading.takes(part):
                self.heading.close()
                return True
            if self.heading.header and header_in(part):
                self.heading.margin = margin(line)
            return False
        header = () if _DIGITS.search(part) else header_in(part)
        if header and header != self.columns[-len(header) :]:
            raise InputError("this header differs from the columns above it")
        return not header

    def read_row(self, part: str, line: str) -> None:
        if not self.columns and self.heading.header[:1] == ("z",) and _COUNTING.match(part):
            self.read_upright(part)
            return
        cells = cells_of(part)
        columns = self.columns or self.heading.columns(len(cells))
        hole = _EMPTY_CELL.search(part) and (len(cells) != len(columns) or NOTE in columns)
        if hole or (NOTE in columns and margin(line) > self.heading.margin):
            raise InputError("a cell is empty, so the columns are unclear: write 0 there")
        self.read_plain(cells)
        alone = len(line) <= _LONGEST and len(cells) == len(self.columns)
        if alone and not self.may_lack_z and cells == _DIGITS.findall(line):
            self.shape = _shape(line)

    def read_upright(self, part: str) -> None:
        """A web page may give a whole column as one cell, the sizes first."""
        part = re.sub(r"z? *>= *", " >=", part)
        fields = list(filter(None, map(cells_of, part.split("|"))))
        self.upright += fields if all(len(cells) > 1 for cells in fields) else [cells_of(part)]
        width, height = len(self.heading.header), len(self.upright[0])
        if len(self.upright) > width or any(len(cells) != height for cells in self.upright):
            raise InputError(
                "this is read as a column to a line, so it needs {width} of {height} values each",
                width=width,
                height=height,
            )
        if len(self.upright) < width:
            return
        for size, *cells in zip(*self.upright, strict=True):
            if label := _TAIL_LABEL.fullmatch(size):
                self.read_tail(label, cells)
            else:
                self.read_plain([size, *cells])

    def named(self, cells: list[str]) -> dict[str, str]:
        """The cells by the names of their columns."""
        if not self.columns:
            self.columns = self.heading.columns(len(cells))
            values = cells[: sum(name != NOTE for name in self.columns)]
            self.decimals = any("." in cell for cell in values)
            self.may_lack_z = NOTE in self.columns and "z" not in self.columns
        names = [name for name in self.columns if name != NOTE]
        if len(cells) < len(names) or (len(cells) > len(names) and NOTE not in self.columns):
            message = "expected {wanted} values ({names}), found {found}"
            if not self.count and not self.heading.header:
                message += ". Start a title with #"
            raise InputError(message, wanted=len(names), names=" ".join(names), found=len(cells))
        return dict(zip(names, cells, strict=False))

    def read_plain(self, cells: list[str]) -> None:
        named, z = self.named(cells), self.count + 1
        if self.may_lack_z:
            note = cells[len(named) :]
            self.may_lack_z = cells[0] == str(z) and bool(note) and note[0].isdigit()
        if "z" in named:
            z = whole_number(named.pop("z").removeprefix("z="), self.decimals)
        if z < 0 or (z == 0 and "z" not in self.heading.header):
            raise InputError(
                "the first column is read as z, and there is no pile of {z}. Number the rows "
                "from 1, or add a header that names the columns",
                z=z,
            )
        if z == 0 and self.has_row_0:
            raise InputError("the first column is read as z, and row 0 is already above")
        self.has_row_0 |= z == 0
        if z > (self.max_s or z):
            named = {}
        values = {name: whole_number(cell, self.decimals) for name, cell in named.items()}
        row = [values.get(name, 0) for name in Row._fields]
        if fault := row_fault(row, z):
            message = "row {z} {fault}"
            if "z" not in self.columns and row[0] == z:
                message += ". If the first column is z, add a header that names the columns"
            raise InputError(message, z=z, fault=fault)
        if values.get("stay", z - sum(row)) != z - sum(row):
            raise InputError(
                "row {z} keeps {kept} stones, not {said}",
                z=z,
                kept=z - sum(row),
                said=named["stay"],
            )
        if z:
            self.rows.extend((z, self.line, *row))

    def read_alike(self, text: str, at: int) -> int:
        """Read at once the sound rows from `at` on that are shaped as the last. Gives their end."""
        run = self.shape and re.compile(self.shape).match(text, at)
        if not run:
            return at
        numbers = np.array(run[0].encode().translate(_DIGITS_ONLY).split(), np.int64)
        named = dict(zip(self.columns, numbers.reshape(-1, len(self.columns)).T, strict=True))
        places = np.arange(1, len(named["right"]) + 1)
        z = named.get("z", self.count + places)
        entries = [named.get(name, 0 * z) for name in Row._fields]
        stay = z - sum(entries)
        bad = ((stay < 0) | (named.get("stay", stay) != stay)) & (z <= (self.max_s or z))
        good = int(np.append(bad | (z == 0), True).argmax())  # the next is left to `read`
        self.rows.frombytes(np.column_stack([z, self.line + places, *entries])[:good].tobytes())
        self.line += good
        return run.end() - len(run[0].split("\n", good)[-1])

    def read_tail(self, label: re.Match[str], entries: list[str]) -> None:
        start = int((label[1] or label[3] or label[4])[:18])
        period = int(label[2][:18]) - start if label[2] else 1
        if start < 1 or period < 1:
            raise InputError("a tail row starts with rising sizes from 1 on, such as `7, 9, ...:`")
        if self.columns and "z" not in self.columns:
            self.columns = ("z", *self.columns)
        named = self.named([str(start), *entries])
        if self.columns[0] != "z":
            raise InputError("a tail row needs z in the first column, and an entry in each other")
        formulas = tuple(
            parse_formula(named[name]) if name in named else Formula(0, 0) for name in Row._fields
        )
        stay = parse_formula(named["stay"]) if "stay" in named else None
        if fault := tail_fault(formulas, start, period, stay):
            raise InputError(
                "the tail row for z = {start}, {second}, ... {fault}",
                start=start,
                second=start + period,
                fault=fault,
            )
        self.tail[start] = period, formulas
        self.rows.extend((start, self.line, 0, 0, 0, 0))

    def error_at(self, line: int, cause: InputError) -> InputError:
        message = "{source}, line {line}: {cause}"
        return InputError(message, source=self.source, line=int(line), cause=cause)

    def refuse_row_0(self) -> None:
        """An array that is indexed by z starts with a row of zeros, which would shift the others.

        Then no line sends its whole pile, which every table that can leave the start does, while
        some line would do so one place higher.
        """
        if "z" in self.columns or not self.count:
            return
        rows = np.frombuffer(self.rows, np.int64).reshape(-1, 6)
        kept = rows[:, 0] - rows[:, 2:].sum(axis=1)
        if kept.min() == 1 and (kept[1:] == 1).any():
            cause = InputError(
                "this row of zeros looks like a row for z = 0, which would shift every other. "
                "Delete it, or if it is row 1, start each line with its z"
            )
            raise self.error_at(rows[0, 1], cause)

    def table(self, partial: bool) -> Table:
        """The whole table. Errors here name their own place."""
        if self.upright and not self.count:
            raise self.error_at(self.line, InputError("a column is missing, if each line is one"))
        if not self.count:
            raise InputError(
                "{source} has no rows: line z should hold `up right down left`", source=self.source
            )
        rows = np.frombuffer(self.rows, np.int64).reshape(-1, 6)
        rows = rows[np.argsort(rows[:, 0], kind="stable")]
        sizes, lines = rows[:, 0], rows[:, 1]
        if self.may_lack_z:
            cause = InputError("the first column may be z: add z to the header")
            raise self.error_at(lines[0], cause)
        self.check_sizes(sizes, lines)
        plain = min(self.tail, default=len(rows) + 1) - 1
        self.check_tail(plain, lines)
        if self.max_s and plain > self.max_s:
            return Table(rows[: self.max_s, 2:])
        if not (self.tail or partial) and plain < (self.max_s or 0):
            cause = InputError(
                "the table ends at row {last}, so row {missing} is missing for --max-s {max_s}. "
                "Use --max-s {last}, or extend it with `search --from TABLE --max-s {max_s}`",
                last=plain,
                missing=plain + 1,
                max_s=self.max_s,
            )
            raise self.error_at(lines.max(), cause)
        return Table(rows[:plain, 2:], (self.tail[z][1] for z in sorted(self.tail)))

    def check_sizes(self, sizes: NDArray[np.int64], lines: NDArray[np.int64]) -> None:
        """The sorted `sizes` must count up from 1, as far as they are wanted."""
        wanted = len(sizes) if self.tail or not self.max_s else self.max_s
        misplaced = np.flatnonzero(sizes != np.arange(1, len(sizes) + 1))
        if not len(misplaced):
            return
        k = int(misplaced[0])
        if sizes[k] == k and k <= wanted:
            message = "the first column is read as z, and row {z} is already on line {line}"
            raise self.error_at(lines[k], InputError(message, z=k, line=int(lines[k - 1])))
        if k < wanted:
            message = "row {missing} is missing before row {z}"
            raise self.error_at(lines[k], InputError(message, missing=k + 1, z=int(sizes[k])))

    def check_tail(self, plain: int, lines: NDArray[np.int64]) -> None:
        """The rows after the `plain` ones must be one whole period of a tail."""
        for z, line in enumerate(lines[plain:], plain + 1):
            if z not in self.tail:
                raise self.error_at(line, InputError("row {z} is already given by the tail", z=z))
            if self.tail[z][0] != len(self.tail):
                cause = InputError(
                    "a tail of period {period} needs that many rows, all with the same period, "
                    "but this one has {rows}",
                    period=self.tail[z][0],
                    rows=len(self.tail),
                )
                raise self.error_at(line, cause)


def _shape(line: str) -> str:
    gaps = (
        " +".join(map(re.escape, re.split(" +", gap))) for gap in _DIGITS.split(line.strip(" "))
    )
    return f"(?: *{'[0-9]{1,9}'.join(gaps)} *\n){_RUN}"
