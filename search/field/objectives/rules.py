"""The rules of so many lines, as a problem for the backtracking core.

The rules are those with K >= 0 plain rows and a tail of period p >= 1, where K + p is the number of
*lines*, and each tail row has a heavy part: one of its five parts grows with z and the other four
are constant. Such a rule is fixed by p, by rows 1 to K + p, and by the heavy part of each of the
last p. The search tries every value of each, so it misses no rule. Given rows only narrow those
values: a tail may start among them.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from stonefield.models.field import Table
from stonefield.models.field.formula import Formula
from stonefield.models.field.table import Rows, TailRow
from stonefield.search.backtrack import Batch, Cursor
from stonefield.search.field.question import Question
from stonefield.search.field.rows.allowing import allowed
from stonefield.search.field.rows.problem import TUNING as ROW_TUNING
from stonefield.search.field.rows.problem import Choice, RowProblem
from stonefield.verify.field.kernels.codes import Integers
from stonefield.verify.field.kernels.screen import HEAVY, ROW, Z
from stonefield.verify.field.kernels.simulator import OPEN

_PARTS = 5  # the four ways, and then the part that stays


@dataclass(frozen=True)
class RuleTuning:
    """Which S a rule must win before the verifier sees it, and how far a table is folded."""

    near: int = 8  # values of S past two periods of the tail
    far: int = 3  # one period more is played at this many times the horizon, where slow rules lose
    folding: int = 20_000_000  # rows that are compared, over all periods
    least_periods: int = 64  # that are tried however long the table is


TUNING = RuleTuning()


class RuleProblem(RowProblem):
    """The first choice is the period, which stands in the place of a candidate's heavy part. Each
    later one is a row up to `lines`, or the heavy part that gives every later row of its class.

    A solution has won some values of S. It is a proposal for the verifier.
    """

    def __init__(self, question: Question, lines: int) -> None:
        super().__init__(question, _schedule(question, lines), eager=True)
        self.lines, self.period = lines, 0
        self.given, self.last = question.first_free - 1, question.instance.last_s
        self.given_parts = _parts(self.screener.rows[: self.given + 1])
        reach = max(lines, self.given) + lines  # the rule is whole once these rows are set
        self.due = list(range(self.given + 1, min(reach + 1, len(self.screener.rows))))

    def needs(self, prefix: Sequence[Choice]) -> tuple[int, int]:
        if not prefix:
            return self.root
        self.follow(prefix)
        z, stage = super().needs(prefix)
        if z > self.lines and self.screener.rows[self.line_of(z), 0] == OPEN:
            return self.line_of(z), stage
        return z, stage

    def is_solution(self, prefix: Sequence[Choice]) -> bool:
        return bool(prefix) and super().is_solution(prefix)

    def expand(self, prefix: Sequence[Choice], cursor: Cursor) -> Batch[Choice]:
        if not prefix:
            return self.periods(cursor[0] if cursor else 1)
        z, stage = self.needs(prefix)
        batch = (
            self.classes(z, stage, len(prefix))
            if z > self.lines
            else super().expand(prefix, cursor)
        )
        return replace(batch, blame=None if batch.blame is None else [0, *batch.blame])

    def periods(self, period: int) -> Batch[Choice]:
        """That period, if the given rows can have it."""
        fits = _plain_rows(self.given_parts, period) <= self.lines - period
        children = [(0, 0, 0, 0, 0, period, *self.root)] if fits else []
        steps = ROW_TUNING.call_steps + 10 * self.given
        return Batch(children, (period + 1,) if period < self.lines else None, None, steps)

    def page(self, z: int, cursor: Cursor) -> tuple[Integers, Integers]:
        """In the tail, only rows that can go on with some heavy part."""
        batch, cursors = super().page(z, cursor)
        if z <= self.lines - self.period:
            return batch, cursors
        goes_on = self.may_grow(batch).any(axis=1)
        return batch[goes_on], cursors[np.append(goes_on, True)]

    def may_grow(self, batch: Integers) -> np.ndarray:
        """For each candidate and each part: may that part be the heavy one?"""
        each = batch.repeat(_PARTS, axis=0)
        each[:, HEAVY] = np.tile(np.arange(_PARTS), len(batch))
        constraints = self.candidates.constraints
        return allowed(constraints, each, self.period, self.last).reshape(-1, _PARTS)

    def heavy_parts(self, line: int) -> list[int]:
        """Those that row `line` may have in the tail, the largest first."""
        if line + self.period <= self.given:
            return [int((self.given_parts[line + self.period] - self.given_parts[line]).argmax())]
        row = self.screener.rows[line].tolist()
        possible = self.may_grow(np.array([[line, *row, 0, 0, 0]], np.int64))[0]
        parts = [*row, line - sum(row)]
        return sorted(np.flatnonzero(possible).tolist(), key=lambda part: -parts[part])

    def classes(self, z: int, stage: int, depth: int) -> Batch[Choice]:
        """The ways to carry a tail row on to row z, and to all of its class."""
        screener, line = self.screener, self.line_of(z)
        children: list[Choice] = []
        blame, steps = {int(screener.notes.depths[line])}, ROW_TUNING.call_steps
        for heavy in self.heavy_parts(line):
            choice = (z, 0, 0, 0, 0, heavy, 0, 0)
            self.put(choice, depth)
            batch = np.array([choice], np.int64)
            batch[0, ROW] = screener.rows[z]
            result = screener.screen(batch, stage, depth, 1, 0)
            children += result.survivors
            self.lift(choice)
            blame.update(range(depth) if result.blame is None else result.blame)
            steps += result.steps + ROW_TUNING.call_steps + len(screener.rows)
        return Batch(children, None, blame - {-1, depth}, steps)

    def put(self, choice: Choice, depth: int) -> None:
        if not choice[Z]:
            self.period = choice[HEAVY]
        elif choice[Z] <= self.lines:
            super().put(choice, depth)
        else:
            rows, line, sizes = self.screener.rows, self.line_of(choice[Z]), self.later(choice[Z])
            rows[sizes], self.screener.notes.depths[sizes] = rows[line], depth
            if choice[HEAVY] < 4:
                rows[sizes, choice[HEAVY]] += np.arange(*sizes.indices(len(rows))) - line

    def lift(self, choice: Choice) -> None:
        if choice[Z] > self.lines:
            self.screener.rows[self.later(choice[Z]), 0] = OPEN
        elif choice[Z]:
            super().lift(choice)

    def line_of(self, z: int) -> int:
        """The first row of the tail in z's class."""
        return self.lines - (self.lines - z) % self.period

    def later(self, z: int) -> slice:
        """The rows of z's class that its heavy part decides."""
        first = max(self.lines, self.given) + 1
        return slice(first + (z - first) % self.period, None, self.period)

    def rule(self, solution: Sequence[Choice]) -> Table:
        self.follow(solution)
        rows, plain = self.screener.rows, self.lines - self.period
        chosen = {self.line_of(each[Z]): each[HEAVY] for each in solution if each[Z] > self.lines}
        tail = []
        for line in range(plain + 1, self.lines + 1):
            heavy = chosen[line] if line in chosen else (*self.heavy_parts(line), 4)[0]
            tail.append(_tail_row(rows[line].tolist(), line, heavy))
        return Table(rows[1 : plain + 1], tail)


def _schedule(question: Question, lines: int) -> Integers:
    first, last = question.first_s, question.instance.last_s
    near = min(max(first, lines) + 2 * lines + TUNING.near, last)
    far = min(near + TUNING.far * question.instance.horizon, last)
    sizes = np.arange(first, near + 1), np.arange(max(near, far - lines) + 1, far + 1)
    return np.concatenate(sizes).astype(np.int64)


def shortest_rule(table: Table) -> tuple[Table, int]:
    """A short rule that starts with the rows of a finite table, and a bound on the lines of every
    such rule. They agree unless the table is very long and has no short period."""
    rows = table.array(table.plain)
    parts, most = _parts(rows), max(TUNING.folding // table.plain, TUNING.least_periods)
    lines, period = table.plain, 1
    for tried in range(1, min(most, table.plain) + 1):
        if tried >= lines:
            break
        if (needed := _plain_rows(parts, tried) + tried) < lines:
            lines, period = needed, tried
    tail = []
    for z in range(lines - period + 1, lines + 1):
        growth = parts[z + period] - parts[z] if z + period <= table.plain else parts[z]
        tail.append(_tail_row(rows[z].tolist(), z, int(growth.argmax())))
    return Table(rows[1 : lines - period + 1], tail), min(lines, most + 1)


def _parts(rows: Rows) -> Rows:
    stay = np.arange(len(rows), dtype=np.int32) - rows.sum(axis=1, dtype=np.int32)
    return np.column_stack([rows, stay])


def _plain_rows(parts: Rows, period: int) -> int:
    """The fewest first rows after which these are a tail of that period."""
    growth = parts[period:] - parts[:-period]
    breaks = (growth % period != 0).any(axis=1) | (growth < 0).any(axis=1)
    breaks[:-period] |= (growth[period:] != growth[:-period]).any(axis=1)
    return int(np.flatnonzero(breaks).max(initial=0))


def _tail_row(row: list[int], z: int, heavy: int) -> TailRow:
    return tuple(
        Formula(1, entry - z) if way == heavy else Formula(0, entry)
        for way, entry in enumerate(row)
    )
