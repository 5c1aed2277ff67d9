"""Finding the rule behind a long finite table, so that the argument for every S can settle it."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from stonefield.models.field import Table
from stonefield.models.field.formula import Formula
from stonefield.models.field.table import Rows, TailRow

_FEWEST_ROWS = 256  # a shorter table is soon played in full
_LONGEST_PERIOD = 1_000


def folded(table: Table, max_s: int) -> Table:
    """A table with the same rows up to `max_s`: a rule with a heavy pile if they are many and end
    in its tail, and otherwise just those rows. Every row is compared with the rule's."""
    if max_s < _FEWEST_ROWS:
        return table.first(max_s)
    if table.heavy_loss is not None and table.plain < max_s:
        return table
    finite = table.first(max_s)
    rows = finite.array(max_s)
    tail = _last_period(rows)
    if not tail:
        return finite
    period, plain = len(tail), 0
    for z, formulas in enumerate(tail, max_s - period + 1):
        sizes = np.arange(z, 0, -period)
        expected = np.column_stack([entry(sizes) for entry in formulas])
        differs = (rows[z:0:-period] != expected).any(axis=1)
        plain = max(plain, int(sizes[differs].max(initial=0)))
    turn = (plain - max_s) % period
    return Table(rows[1 : plain + 1], tail[turn:] + tail[:turn])


def are_steady(rule: Table, first: int, longest: ArrayLike) -> NDArray[np.bool_]:
    """For S = `first` onwards, given each one's `longest` game: whether the heavy pile must stay in
    the tail. S plus any number of periods then plays as S does."""
    moves, loss = np.asarray(longest), rule.heavy_loss
    assert loss is not None
    return first + np.arange(len(moves)) - loss * (moves + 1) > rule.plain


def _last_period(rows: Rows) -> list[TailRow]:
    """The last rows as one period of a tail, if the later half of the table looks like one.

    A row's largest part is taken for its heavy part, so its others are what must repeat.
    """
    max_s = len(rows) - 1
    sizes = np.arange(max(max_s // 2, max_s - 2 * _LONGEST_PERIOD) + 1, max_s + 1)
    parts = np.column_stack([rows[sizes], sizes - rows[sizes].sum(axis=1)])
    light = np.where(np.arange(5) == parts.argmax(axis=1)[:, None], -1, parts)
    as_the_last = (light[::-1] == light[-1]).all(axis=1)
    for period in np.flatnonzero(as_the_last[: len(sizes) // 2 + 1])[1:].tolist():
        if np.array_equal(light[period:], light[:-period]):
            return [_tail_row(row) for row in light[-period:].tolist()]
    return []


def _tail_row(light: list[int]) -> TailRow:
    """The entries of a row whose five parts are `light`, with -1 for the heavy one."""
    loss = sum(part for part in light if part >= 0)
    return tuple(Formula(1, -loss) if part < 0 else Formula(0, part) for part in light[:4])
