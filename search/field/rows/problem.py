"""The field game as a problem for the backtracking core: a choice is one row.

Rows are chosen when a game first needs them. From MINS on that is in rising order, since the
games with S stones start by reading row S. A row below MINS that no game reads is never chosen,
unless it is *due*: those that a user's model names are, and CP-SAT is asked about each choice.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from stonefield.models.field import Table
from stonefield.search.backtrack import Batch, Cursor
from stonefield.search.field.question import Question
from stonefield.search.field.rows.candidates import START, Candidates
from stonefield.search.field.rows.modelling import open_model
from stonefield.verify.field.kernels.codes import Integers
from stonefield.verify.field.kernels.screen import NEXT, ROW, STAGE, Screener, Z
from stonefield.verify.field.kernels.simulator import OPEN

Choice = tuple[int, ...]  # a candidate that has survived the screener


@dataclass(frozen=True)
class RowTuning:
    """How much one call of `expand` does."""

    first_page: int = 64  # candidates, when one survivor will do: it often comes early
    page: int = 2048
    call_budget: int = 5_000_000  # steps
    call_steps: int = 6_000  # what Python's share of a call is worth


TUNING = RowTuning()


class RowProblem:
    """Choose rows that win every S in `schedule`. `eager` suits a search that will try them all."""

    def __init__(self, question: Question, schedule: Integers, *, eager: bool = False) -> None:
        self.candidates = Candidates(question)
        self.screener = Screener(question.instance, schedule, question.kept)
        self.root = (int(schedule[0]) if len(schedule) else 0, 0)
        self.eager = eager
        self.chosen: list[Choice] = []
        self.deepest: list[Choice] = []  # the prefix that has won most of the schedule
        self.deepest_stage = -1
        self.model = open_model(question) if question.model else None
        self.due = (
            [z for z in self.model.starts if z < len(self.screener.rows)] if self.model else []
        )

    def needs(self, prefix: Sequence[Choice]) -> tuple[int, int]:
        """The row to choose next, or 0, and how much of the schedule is won."""
        z, stage = (prefix[-1][NEXT], prefix[-1][STAGE]) if prefix else self.root
        return z or self.first_due(prefix), stage

    def first_due(self, prefix: Sequence[Choice]) -> int:
        if not self.due:
            return 0
        self.follow(prefix)
        is_open = self.screener.rows[self.due, 0] == OPEN
        return self.due[is_open.argmax()] if is_open.any() else 0

    def is_solution(self, prefix: Sequence[Choice]) -> bool:
        return not self.needs(prefix)[0]

    def expand(self, prefix: Sequence[Choice], cursor: Cursor) -> Batch[Choice]:
        self.follow(prefix)
        z, stage = self.needs(prefix)
        if stage > self.deepest_stage:
            shared = _shared(self.deepest, prefix)
            self.deepest[shared:], self.deepest_stage = prefix[shared:], stage
        batch, cursors = self.page(z, cursor)
        wanted = len(batch) if self.eager else 1
        result = self.screener.screen(batch, stage, len(prefix), wanted, TUNING.call_budget)
        after = tuple(cursors[result.seen].tolist())
        more = after[0] >= 0 and not result.hopeless
        steps = result.steps + TUNING.call_steps
        made = Batch(result.survivors, after if more else None, result.blame, steps)
        return self.within_model(made, z) if self.model and z in self.model.starts else made

    def within_model(self, batch: Batch[Choice], z: int) -> Batch[Choice]:
        """Less the children that CP-SAT rules out, for which every named row is to blame."""
        assert self.model
        rows, blame = self.screener.rows, batch.blame
        fits, steps = self.model.allowed(rows, z, [child[ROW] for child in batch.children])
        children = [child for child in batch.children if child[ROW] in fits]
        if blame is not None and len(children) < len(batch.children):
            blame = {*blame, *self.screener.notes.depths[self.model.set_in(rows)].tolist()} - {-1}
        return Batch(children, batch.cursor, blame, batch.steps + steps)

    def page(self, z: int, cursor: Cursor) -> tuple[Integers, Integers]:
        size = TUNING.page if cursor or self.eager else TUNING.first_page
        return self.candidates.page(z, cursor or START, size)

    def follow(self, prefix: Sequence[Choice]) -> None:
        """Make the screener's table that of `prefix`, changing only the rows that differ."""
        chosen = self.chosen
        for _ in range(len(chosen) - _shared(chosen, prefix)):
            self.lift(chosen.pop())
        for choice in prefix[len(chosen) :]:
            self.put(choice, len(chosen))
            chosen.append(choice)

    def put(self, choice: Choice, depth: int) -> None:
        self.screener.choose(choice, depth)

    def lift(self, choice: Choice) -> None:
        self.screener.reopen(choice[Z])

    def unread(self, solution: Sequence[Choice]) -> list[int]:
        """The rows that no game reads, so that any allowed row will do."""
        self.follow(solution)
        return np.flatnonzero(self.screener.rows[:, 0] == OPEN).tolist()

    def table(self, solution: Sequence[Choice], last: int) -> Table | None:
        """Rows 1 to `last`, or None if an unread row cannot be filled."""
        self.follow(solution)
        return self.candidates.completed(self.screener.rows[: last + 1])


def _shared(one: Sequence[Choice], other: Sequence[Choice]) -> int:
    """How far two prefixes agree. A choice object belongs to one place in the tree, so a shared
    one means a shared path."""
    length = min(len(one), len(other))
    while length and one[length - 1] is not other[length - 1]:
        length -= 1
    return length


def all_survivors(screener: Screener, batch: Integers, stage: int) -> tuple[list[Choice], int]:
    """Screen a whole batch for a table of given rows: the survivors, and the steps."""
    survivors, steps = [], TUNING.call_steps
    while len(batch):
        result = screener.screen(batch, stage, 0, len(batch), TUNING.call_budget)
        survivors += result.survivors
        steps += result.steps
        batch = batch[len(batch) if result.hopeless else result.seen :]
    return survivors, steps


def rising(question: Question, last: int) -> Integers:
    """The schedule of every S that depends on the search, up to `last`."""
    return np.arange(question.first_s, last + 1, dtype=np.int64)
