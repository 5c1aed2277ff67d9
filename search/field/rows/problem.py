"""The field game as a problem for the backtracking core: a choice is one row.

Rows are chosen when a game first needs them. From MINS on that is in rising order, since the
games with S stones start by reading row S. A row below MINS that no game reads is never chosen.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from stonefield.models.field import Table
from stonefield.search.backtrack import Batch, Cursor
from stonefield.search.field.question import Question
from stonefield.search.field.rows.candidates import START, Candidates
from stonefield.verify.field.kernels.codes import Integers
from stonefield.verify.field.kernels.screen import NEXT, STAGE, Screener, Z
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

    def needs(self, prefix: Sequence[Choice]) -> tuple[int, int]:
        """The row to choose next, or 0, and how much of the schedule is won."""
        return (prefix[-1][NEXT], prefix[-1][STAGE]) if prefix else self.root

    def is_solution(self, prefix: Sequence[Choice]) -> bool:
        return not self.needs(prefix)[0]

    def expand(self, prefix: Sequence[Choice], cursor: Cursor) -> Batch[Choice]:
        self.follow(prefix)
        z, stage = self.needs(prefix)
        batch, cursors = self.page(z, cursor)
        wanted = len(batch) if self.eager else 1
        result = self.screener.screen(batch, stage, len(prefix), wanted, TUNING.call_budget)
        after = tuple(cursors[result.seen].tolist())
        more = after[0] >= 0 and not result.hopeless
        steps = result.steps + TUNING.call_steps
        return Batch(result.survivors, after if more else None, result.blame, steps)

    def page(self, z: int, cursor: Cursor) -> tuple[Integers, Integers]:
        size = TUNING.page if cursor or self.eager else TUNING.first_page
        return self.candidates.page(z, cursor or START, size)

    def follow(self, prefix: Sequence[Choice]) -> None:
        """Make the screener's table that of `prefix`, changing only the rows that differ.

        A choice object belongs to one place in the tree, so a shared one means a shared path.
        """
        chosen = self.chosen
        while chosen and (len(chosen) > len(prefix) or chosen[-1] is not prefix[len(chosen) - 1]):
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


def rising(question: Question, last: int) -> Integers:
    """The schedule of every S that depends on the search, up to `last`."""
    return np.arange(question.first_s, last + 1, dtype=np.int64)
