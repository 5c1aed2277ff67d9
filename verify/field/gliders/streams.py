"""What the cells of one column make of the streams that enter them."""

import itertools
from collections.abc import Callable, Mapping
from typing import NamedTuple

from stonefield.models.field import Table

UP, RIGHT, DOWN, LEFT, STAY = range(5)

Part = tuple[int, int, bool]  # a delay, the stones that cross then, and whether they are heavy
Stream = tuple[Part, ...]  # by rising delay, with no empty part


class Outside(Exception):
    """The argument does not cover these games, and why."""


class Stuck(Exception):
    """A pile never leaves a cell of this row."""

    def __init__(self, row: int) -> None:
        super().__init__(row)
        self.row = row


class Parts(dict[int, tuple[tuple[int, ...], int | None]]):
    """By a pile's size: its five parts, and which is heavy if it reads the tail and has one."""

    def __init__(self, table: Table) -> None:
        super().__init__()
        self.table, self.has_heavy_parts = table, table.heavy_loss is not None

    def __missing__(self, z: int) -> tuple[tuple[int, ...], int | None]:
        table, row, heavy = self.table, self.table.row(z), None
        parts = (*row, z - sum(row))
        if z > table.plain and self.has_heavy_parts:
            slopes = [entry.slope for entry in table.tail[(z - table.plain - 1) % table.period]]
            way = slopes.index(1) if 1 in slopes else STAY
            heavy = way if parts[way] else None
        self[z] = parts, heavy
        return parts, heavy


class Column(NamedTuple):
    """The streams that leave a column's cells, by row. If they never end, then each `period` rows
    after these the same trains leave, later by their `drifts`."""

    down: dict[int, Stream]
    right: dict[int, Stream]
    period: int = 0
    drifts: tuple[int, ...] = ()


class Cells:
    """Plays cells above row `max_n` for one S. `steady` says whether the heavy pile has lasted.

    A part that goes up or left stays, so the caller must know that an edge blocks it. If
    `mirrored`, right and down change places.
    """

    def __init__(
        self, parts: Parts, mirrored: bool, max_n: int | None, spend: Callable[[int], None]
    ) -> None:
        self.parts, self.max_n, self.spend = parts, max_n, spend
        self.ways = (RIGHT, DOWN) if mirrored else (DOWN, RIGHT)
        self.steady = True

    def column(self, inflow: Mapping[int, Stream], is_last: bool) -> Column:
        """Play a column from the top, until its stream ends or its trains recur.

        Below the inflow, each stream is compared with the one 0, 1, 2, 4, 8, ... rows below it.
        """
        down: dict[int, Stream] = {}
        right: dict[int, Stream] = {}
        stream: Stream = ()
        mark = bottom = max(inflow)
        for i in itertools.count(min(inflow)):
            if i == self.max_n or (i > bottom and not stream):
                break
            stream, sent = self.cell(i, stream + inflow.get(i, ()), is_last)
            down[i] = stream
            if sent:
                right[i] = sent
            if i > bottom:
                if drifts := trains(down[mark], stream):
                    return Column(down, right, i - mark, drifts)
                if i - bottom >= 2 * (mark - bottom):
                    mark = i
        return Column(down, right)

    def cell(self, row: int, inflow: Stream, is_last: bool) -> tuple[Stream, Stream]:
        """The streams that leave a cell down and right. In the last column none goes right."""
        onward, aside = self.ways[0], None if is_last else self.ways[1]
        due = sorted(inflow, reverse=True)
        down: list[Part] = []
        right: list[Part] = []
        pile, heavy, delay, waits = 0, False, 0, True
        self.spend(1)
        while due or pile:
            if waits and not due:
                raise Stuck(row)
            delay = due[-1][0] if waits else delay + 1
            while due and due[-1][0] == delay:
                _, stones, is_heavy = due.pop()
                pile, heavy = pile + stones, heavy or is_heavy
            self.spend(1)
            parts, heavy_way = self.parts[pile]
            if heavy and heavy_way is None:
                self.steady = heavy = False
            before = pile
            for way, stream in ((onward, down), (aside, right)):
                if way is not None and parts[way]:
                    stream.append((delay, parts[way], heavy and way == heavy_way))
                    pile, heavy = pile - parts[way], heavy and way != heavy_way
            waits = pile in (0, before)  # for the next inflow
        return tuple(down), tuple(right)


def trains(old: Stream, new: Stream) -> tuple[int, ...] | None:
    """If `old` became `new` as trains that recur and will never meet: how much later each part is.

    Parts with one drift are a train. None may gain on the one ahead, nor have met it on the way.
    """
    if len(old) != len(new) or any(a[1:] != b[1:] for a, b in zip(old, new, strict=True)):
        return None
    drifts = tuple(b[0] - a[0] for a, b in zip(old, new, strict=True))
    for k, (ahead, behind) in enumerate(itertools.pairwise(drifts)):
        if ahead > behind or (ahead < behind and new[k][0] >= old[k + 1][0]):
            return None
    return drifts
