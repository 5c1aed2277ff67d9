"""The stream that enters the goal from above, on every field, as finitely many families."""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

from stonefield.verify.field.gliders.families import NOTHING, Family, Span
from stonefield.verify.field.gliders.streams import Cells, Column, Stream

DOWN_FREELY, RIGHT_FREELY = Span(1, 0, 1), Span(0, 1, 1)


class Inflow(NamedTuple):
    """What enters column `m`: perhaps rays, and from row `top` and delay `early` on a glider.
    `falls_freely` says whether, in a last column, the row above the glider changes nothing."""

    m: int
    streams: dict[int, Stream]
    top: int
    early: int
    falls_freely: bool


class Sweep:
    """Plays column after column until the inflow recurs. `m` is the column that it has reached,
    and `is_last` whether it is playing that as the last. It notes the speeds that it meets."""

    def __init__(self, cells: Cells, max_m: int | None) -> None:
        self.cells, self.max_m = cells, max_m
        self.m, self.is_last = 1, True
        self.inside: set[Span] = set()
        self.on_edge: set[Span] = set()

    def families(self, s: int) -> Iterator[Family]:
        """No game is shorter than a member on its field says, and each game whose last stone comes
        from above is a member."""
        inflow: dict[int, Stream] = {1: ((0, s, True),)}
        inflows: list[Inflow] = []
        seen: dict[object, Inflow] = {}
        for m in itertools.count(1):
            last = self.play(inflow, m, is_last=True)
            yield from _arrivals(m, last)
            if m == self.max_m or not (outflow := self.play(inflow, m, is_last=False).right):
                return
            rays = tuple(itertools.takewhile(outflow.items().__contains__, inflow.items()))
            glider = list(inflow.items())[len(rays) :]
            if rays:
                self.inside.add(RIGHT_FREELY)
            if not glider:
                yield from _arrivals(m, last, RIGHT_FREELY)
                return
            top, early = glider[0][0], min(stream[0][0] for _, stream in glider)
            now = Inflow(m, inflow, top, early, last.down.get(top - 1) == last.down.get(top - 2))
            shape = tuple(
                (i - top, delay - early, stones, heavy)
                for i, stream in glider
                for delay, stones, heavy in stream
            )
            then = seen.get((rays, shape))
            if then and (not rays or (then.falls_freely and then.early == early)):
                yield from self.later_columns(inflows[then.m - 1 :], now)
                return
            seen[rays, shape] = now
            inflows.append(now)
            inflow = outflow

    def play(self, inflow: dict[int, Stream], m: int, is_last: bool) -> Column:
        self.m, self.is_last = m, is_last
        column = self.cells.column(inflow, is_last)
        speeds = self.on_edge if is_last else self.inside
        speeds.update(Span(column.period, 0, column.period + drift) for drift in column.drifts)
        return column

    def later_columns(self, cycle: list[Inflow], now: Inflow) -> Iterator[Family]:
        """The families of all the columns that repeat those of the `cycle`. Its last columns are
        played again, since keeping all that were ever played takes much memory."""
        then = cycle[0]
        down, right = now.top - then.top, now.m - then.m
        turn = Span(down, right, down + right + now.early - then.early)
        self.inside.add(turn)
        lasts = {each.m: self.cells.column(each.streams, is_last=True) for each in cycle}
        for m, last in lasts.items():
            games = _arrivals(m, last, turn)
            yield from (family for family in games if family.first.down > then.top)
        # Above the glider only the rays arrive, which are the same in each column.
        for first, _, _ in _arrivals(then.m, lasts[then.m]):
            if first.down < then.top:
                yield Family(first, RIGHT_FREELY)
            elif first.down == then.top:
                yield Family(first, RIGHT_FREELY, DOWN_FREELY)


def _arrivals(m: int, last: Column, turn: Span = NOTHING) -> Iterator[Family]:
    """For the goal under each row of a last column, when the last stone comes down into it."""
    repeats_after = max(last.down, default=0) - last.period
    for i, stream in last.down.items():
        first = Span(i + 1, m, i + m - 1 + stream[-1][0])
        if i > repeats_after:
            yield Family(first, turn, Span(last.period, 0, last.period + last.drifts[-1]))
        else:
            yield Family(first, turn)
