"""Judging many rows, or many whole tables, in one call: for searches that users write."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from stonefield.models import InputError
from stonefield.models.field import Instance, Table
from stonefield.models.field.arguments import (
    expect_instance,
    expect_legal_rows,
    expect_table,
    expect_tables,
)
from stonefield.models.field.table import Rows, row_fault
from stonefield.verify.field.kernels.codes import LEFT, UP, WON, Integers
from stonefield.verify.field.kernels.screen import ROW, WIDTH, Screener, Z, promote
from stonefield.verify.field.kernels.simulator import WORK, Board, new_board, play
from stonefield.verify.field.playing import BATCH_STEPS, batches
from stonefield.verify.runtime.compiler import YES, ZERO, inline, kernel

_KILLERS = 6  # fields
_CHANGES = 4  # rows of a table at which the killers are played
_CHUNK = 1 << 14  # rows, which then stay in the processor's cache


def winning_rows(
    table: Table, candidates: Iterable[Sequence[int]], instance: Instance
) -> list[bool]:
    """For each candidate: whether it wins the games with S = z when added to `table` as row z.

    z is the first row that `table` lacks. `instance` gives the fields and the horizon. Most
    candidates lose on a field that rejected an earlier one, so this beats `verify` on each.
    """
    expect_table(table)
    expect_instance(instance)
    if table.period:
        raise InputError("a rule has every row already: use `table.first(z - 1)`")
    z = table.plain + 1
    if not isinstance(candidates, Iterable):
        raise InputError(
            "expected a list of candidates, not {kind}", kind=type(candidates).__name__
        )
    offered = [tuple(row) if np.iterable(row) else () for row in candidates]
    for number, row in enumerate(offered, 1):
        if len(row) != 4 or not all(isinstance(entry, int | np.integer) for entry in row):
            raise InputError("candidate {number} is not four whole numbers", number=number)
        if fault := row_fault(list(map(int, row)), z):
            raise InputError("candidate {number} {fault}", number=number, fault=fault)
    batch = np.zeros((len(offered), WIDTH), np.int64)
    batch[:, Z], batch[:, ROW] = z, np.reshape(offered, (-1, 4))
    goes_back = batch[:, ROW][:, ::3].any(axis=1)  # lanes stop at the first of those
    batch = np.concatenate([batch[~goes_back], batch[goes_back]])
    screener = Screener(instance, np.array([z]), table)
    winners = set()
    while len(batch):
        result = screener.screen(batch, 0, 0, len(batch), 10**7)
        winners |= {survivor[ROW] for survivor in result.survivors}
        batch = batch[len(batch) if result.hopeless else result.seen :]
    return [row in winners for row in offered]


def winning_tables(tables: ArrayLike, instance: Instance) -> NDArray[np.bool_]:
    """Whether each table wins `instance`. `tables[k, z - 1]` is row z of table k, for z up to MAXS.

    A table is played only from the first row in which it differs from the best one so far, and
    first on the fields that were lost last. So this is quickest when most lose, or are alike.
    """
    expect_instance(instance)
    if instance.max_s is None:
        raise InputError("these tables are finite, so the instance needs a number for max_s")
    given, step = expect_tables(tables, instance.max_s), max(_CHUNK // instance.max_s, 1)
    starts = range(0, len(given), step)
    for start in starts:
        expect_legal_rows(np.ascontiguousarray(given[start : start + step]), start)
    judge, wins = _Judge(instance), np.zeros(len(given), np.bool_)
    chunk = np.zeros((min(step, len(given)), instance.max_s + 1, 4), np.int32)
    for start in starts:
        count = min(step, len(given) - start)
        chunk[:count, 1:] = given[start : start + step]
        judge.mark_winners(chunk[:count], wins[start:])
    return wins


class _Judge:
    """What earlier tables have shown: the most rows that won, and the fields that were lost."""

    def __init__(self, instance: Instance) -> None:
        self.instance, self.sides = instance, (instance.max_n, instance.max_m)
        self.best: Rows = np.zeros((1, 4), np.int32)
        self.killers = np.zeros((_KILLERS, 2), np.int64)
        self.board = new_board(instance, instance.last_s)

    def mark_winners(self, tables: NDArray[np.int32], wins: NDArray[np.bool_]) -> None:
        instance, k = self.instance, 0
        while k < len(tables):
            known = self.best, self.killers, self.board, instance.min_s, instance.horizon
            k, first = _next_survivor(tables, k, *known, self.sides, BATCH_STEPS)
            if first:
                wins[k] = self.wins(tables[k], first)
                k += 1

    def wins(self, rows: Rows, first: int) -> bool:
        """Play all the games from S = `first` on."""
        lost = None
        for batch in batches(rows, self.instance, first, self.instance.last_s, 1):
            lost = batch.failure
        won = rows[: lost.s] if lost else rows
        if len(won) >= len(self.best):
            self.best = won.copy()
        if lost and [lost.n, lost.m] not in self.killers.tolist():
            self.killers[1:], self.killers[0] = self.killers[:-1], (lost.n, lost.m)
        return lost is None


@kernel
def _next_survivor(
    tables: NDArray[np.int32],
    start: int,
    best: Rows,
    killers: Integers,
    board: Board,
    min_s: int,
    horizon: int,
    sides: tuple[int, int],
    budget: int,
) -> tuple[int, int]:
    """The first table from `start` on that no killer rejects, and the first S that `best` does not
    vouch for. If the tables or the `budget` run out first, where to go on and 0."""
    board.tally[WORK] = 0
    for k in range(start, len(tables)):
        if board.tally[WORK] > budget:
            return k, 0
        rows, first, s, changes, lost = tables[k], len(tables[k]), 0, 0, False
        if _goes_back(rows, min_s, sides):
            continue
        for z in range(1, len(rows)):
            differs = z >= len(best)
            for way in range(0 if differs else 4):
                differs |= rows[z, way] != best[z, way]
            if differs and s < max(z, min_s):
                s = max(z, min_s)
                first, changes = min(first, s), changes + 1
                lost = _is_killed(rows, killers, board, s, horizon)
                if lost or changes == _CHANGES:
                    break
        if not lost:
            return k, first
    return len(tables), 0


@inline
def _goes_back(rows: Rows, min_s: int, sides: tuple[int, int]) -> bool:
    """Whether an early row from MINS on breaks a derived constraint by sending stones up or left.
    Its game on two cells is lost, but would go round until the horizon."""
    back = False
    for z in range(min_s, min(min_s + _CHANGES, len(rows))):
        back |= (sides[0] > 1 and rows[z, UP] > 0) or (sides[1] > 1 and rows[z, LEFT] > 0)
    return back


@inline
def _is_killed(rows: Rows, killers: Integers, board: Board, s: int, horizon: int) -> bool:
    """Whether a game with `s` stones is lost on some killer, which then moves to the front."""
    for k in range(len(killers)):
        n, m = killers[k, 0], killers[k, 1]
        if n and play(rows, board, n, m, s, horizon, YES)[0] != WON:
            promote(killers, k, ZERO, (n, m))
            return True
    return False
