"""Tables and rules: how a pile of each size splits and moves."""

import math
import operator
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple, overload

import numpy as np
from numpy.typing import NDArray

from stonefield.models.errors import InputError
from stonefield.models.field.formula import Formula
from stonefield.models.field.instance import MAX_STONES
from stonefield.models.io.notebook import grid
from stonefield.models.limits import within

Rows = NDArray[np.int32]  # rows[z] is (up, right, down, left); rows[0] is zeros
TailRow = tuple[Formula, ...]

RULE_TITLE = "stonefield rule"
RULE_VERSION = 1

_SHOWN = 30  # rows in a notebook


class Row(NamedTuple):
    """How many stones a pile sends each way. The rest stay."""

    up: int
    right: int
    down: int
    left: int


class Table:
    """Plain rows for z = 1 to `plain`. A *rule* also has a `tail`, whose rows take turns for
    every larger z. Tables are immutable, and `str` gives the text that `parse_table` reads.

    `table[z]` is the row for z stones, so indexes start at 1. The length and iteration cover the
    rows as they are written: the plain ones, and one period of a tail.
    """

    def __init__(self, rows: Iterable[Sequence[int]] | Rows, tail: Iterable[TailRow] = ()) -> None:
        self._rows = _checked(rows)
        self._tail = tuple(map(tuple, tail))
        for z, formulas in enumerate(self._tail, self.plain + 1):
            if fault := tail_fault(formulas, z, self.period):
                raise InputError(
                    "the tail row for z = {z}, {second}, ... {fault}",
                    z=z,
                    second=z + self.period,
                    fault=fault,
                )

    @property
    def plain(self) -> int:
        """The number of plain rows."""
        return len(self._rows) - 1

    @property
    def tail(self) -> tuple[TailRow, ...]:
        """The four entries of each tail row, as functions of z."""
        return self._tail

    @property
    def period(self) -> int:
        """The number of tail rows: 0 for a finite table."""
        return len(self._tail)

    @property
    def heavy_loss(self) -> int | None:
        """The most stones that a pile in the tail parts with in a move, if that is bounded.

        It is when in each tail row one part, perhaps the one that stays, takes all but a fixed
        number of stones.
        """
        if not self.period or any(e.divisor != 1 for row in self._tail for e in row):
            return None
        return max(
            next((-e.offset for e in row if e.slope), sum(e.offset for e in row))
            for row in self._tail
        )

    def row(self, z: int) -> Row:
        """The row for a pile of `z` stones."""
        if 1 <= z <= self.plain:
            return Row(*self._rows[z].tolist())
        if z < 1 or not self.period:
            raise InputError(
                "the table has no row {z}: it has rows 1 to {rows}", z=z, rows=self.plain
            )
        return Row(*(entry(z) for entry in self._tail[(z - self.plain - 1) % self.period]))

    def __len__(self) -> int:
        return self.plain + self.period

    def __bool__(self) -> bool:
        return True

    def __iter__(self) -> Iterator[Row]:
        return map(self.row, range(1, len(self) + 1))

    def __reversed__(self) -> Iterator[Row]:
        return map(self.row, range(len(self), 0, -1))

    @overload
    def __getitem__(self, z: int) -> Row: ...
    @overload
    def __getitem__(self, z: slice) -> list[Row]: ...
    def __getitem__(self, z: int | slice) -> Row | list[Row]:
        if isinstance(z, slice):
            end = max(len(self) + 1, (z.stop or 0) if self.period else 0)
            return [self.row(size) for size in range(end)[z] if size]
        try:
            return self.row(operator.index(z))
        except InputError as error:
            raise IndexError(f"{error}. The index is the size of a pile") from None

    def array(self, max_s: int) -> Rows:
        """Rows 0 to `max_s` as a new array, indexed by z. Row 0 is zeros."""
        within("--max-s", max_s, 0, MAX_STONES)
        if max_s > self.plain and not self.period:
            raise InputError(
                "the table has {rows} rows, so row {missing} is missing for "
                "--max-s {max_s}. Use --max-s {rows}, or extend it with "
                "`search --from TABLE --max-s {max_s}`",
                rows=self.plain,
                missing=self.plain + 1,
                max_s=max_s,
            )
        rows = np.zeros((max_s + 1, 4), np.int32)
        rows[: self.plain + 1] = self._rows[: max_s + 1]
        for z, formulas in enumerate(self._tail, self.plain + 1):
            sizes = np.arange(z, max_s + 1, self.period, dtype=np.int64)
            rows[z :: self.period] = np.column_stack([entry(sizes) for entry in formulas])
        return rows

    def first(self, max_s: int) -> "Table":
        """The finite table of the first `max_s` rows."""
        if within("--max-s", max_s, 0, MAX_STONES) == self.plain and not self.period:
            return self
        return Table(self.array(max_s)[1:])

    def transposed(self) -> "Table":
        """The table that plays on M x N fields as this one does on N x M."""
        return Table(self._rows[1:, ::-1], (formulas[::-1] for formulas in self._tail))

    def shortest(self) -> "Table":
        """The same rows with the shortest period and the fewest plain rows."""
        if not self.period:
            return self
        tail, plain = self._tail, self.plain
        tail = next(
            tail[:p] for p in range(1, len(tail) + 1) if tail[:p] * (len(tail) // p) == tail
        )
        while plain and self.row(plain) == tuple(entry(plain) for entry in tail[-1]):
            tail, plain = (tail[-1], *tail[:-1]), plain - 1
        return Table(self._rows[1 : plain + 1], tail)

    def __str__(self) -> str:
        """The contest's format for a finite table, and the rule format for a rule."""
        return self._text

    @cached_property
    def _text(self) -> str:
        plain = map("{} {} {} {}\n".format, *self._rows[1:].T.tolist())
        if not self.period:
            return "".join(plain)
        lines = [f"{RULE_TITLE} {RULE_VERSION}\n", "# z: up right down left\n"]
        lines += (f"{z}: {line}" for z, line in enumerate(plain, 1))
        for z, formulas in enumerate(self._tail, self.plain + 1):
            lines.append(f"{z}, {z + self.period}, ...: {' '.join(map(str, formulas))}\n")
        return "".join(lines)

    def __repr__(self) -> str:
        tail = f" and a tail of period {self.period}" if self.period else ""
        return f"<Table of {self.plain} rows{tail}>"

    def _repr_html_(self) -> str:
        """The rows, for a notebook."""
        lines: list[tuple[object, ...]] = []
        lines += [(z, *self.row(z)) for z in range(1, min(self.plain, _SHOWN) + 1)]
        if self.plain > _SHOWN:
            lines += [("…",) * 5, (self.plain, *self.row(self.plain))]
        lines += [
            (f"{z}, {z + self.period}, …", *r) for z, r in enumerate(self._tail, self.plain + 1)
        ]
        return grid(("z", *Row._fields), lines)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Table):
            return NotImplemented
        return self._tail == other._tail and np.array_equal(self._rows, other._rows)

    def __hash__(self) -> int:
        return hash((self._rows.tobytes(), self._tail))


def row_fault(row: Sequence[int], z: int) -> str | None:
    """Why `row` cannot be the row for `z` stones, if it cannot."""
    if min(row) < 0:
        return f"has a negative entry, {Row._fields[row.index(min(row))]} = {min(row)}"
    if sum(row) > z:
        return f"sends {sum(row)} stones from a pile of {z}"
    return None


def tail_fault(
    formulas: TailRow, start: int, period: int, stay: Formula | None = None
) -> str | None:
    """What is wrong at the first of z = start, start + period, ... where anything is. `stay` is
    what the row is said to keep.

    Over a stride that every divisor divides, each entry is linear in z, so the place where it
    turns negative is found by division and not by trial.
    """

    def parts(z: int) -> list[int]:
        sent = [entry(z) for entry in formulas]
        return [*sent, z - sum(sent)]

    if len(formulas) != 4 or not all(isinstance(e, Formula) and e.divisor > 0 for e in formulas):
        return "is not four formulas: up, right, down, left"
    stride = period * math.lcm(stay.divisor if stay else 1, *(e.divisor for e in formulas))
    bad = [
        z if now < 0 else z + stride * (now // (now - later) + 1)
        for z in range(start, start + stride, period)
        for now, later in zip(parts(z), parts(z + stride), strict=True)
        if now < 0 or later < now
    ]
    if bad:
        return f"first fails at z = {min(bad)}: it {row_fault(parts(min(bad))[:4], min(bad))}"
    if stay:
        for z in range(start, start + 2 * stride, period):
            if stay(z) != parts(z)[4]:
                return f"first fails at z = {z}: it keeps {parts(z)[4]} stones, not {stay(z)}"
    return None


def _checked(rows: Iterable[Sequence[int]] | Rows) -> Rows:
    """The rows under a row of zeros. The kernels rely on this check for their bounds."""
    try:
        given = np.array(rows if isinstance(rows, np.ndarray) else list(rows))
    except ValueError:
        given = np.array([None])
    if len(given) and (given.shape[1:] != (4,) or given.dtype.kind not in "iu"):
        raise InputError("each row must be four whole numbers: up, right, down, left")
    within("the number of rows", len(given), 0, MAX_STONES)
    given = given.reshape(-1, 4)
    sent = given.sum(axis=1, dtype=np.float64)  # cannot wrap round
    bad = (given < 0).any(axis=1) | (sent > np.arange(1, len(given) + 1))
    if bad.any():
        z = int(bad.argmax()) + 1
        raise InputError("row {z} {fault}", z=z, fault=row_fault(given[z - 1].tolist(), z))
    return np.vstack([np.zeros((1, 4), np.int32), given.astype(np.int32)])
