"""The deepest winner: what a search hands over if it ends with no table."""

from dataclasses import dataclass
from typing import NamedTuple

from msgspec import Struct

from stonefield.models.field import Table
from stonefield.search.field.proofs.conditions import breach
from stonefield.search.field.proofs.confirm import Confirmation, Solution
from stonefield.search.field.question import Question
from stonefield.verify.field import Failure


@dataclass(frozen=True)
class DeepestTuning:
    """Each deeper table is verified from nothing, so that work is rationed."""

    free_steps: int = 100_000_000
    share: float = 0.03  # and this share of the search's own
    most_rows: int = 100_000  # that are written out of a rule


TUNING = DeepestTuning()


class Reach(NamedTuple):
    """An engine's word that `table`, which may be a rule, wins for every S up to `max_s`."""

    max_s: int
    table: Table


def further(one: Reach | None, other: Reach | None) -> Reach | None:
    return other if other and (not one or other.max_s > one.max_s) else one


class Deepest(Struct):
    """`table` has been verified, for every S up to its last row."""

    table: Table | None = None
    waiting: Reach | None = None
    steps: int = 0

    @property
    def wins_up_to(self) -> int | None:
        return self.table.plain if self.table else None

    def review(self, question: Question, search_steps: int | None) -> None:
        """Verify what is waiting. With None for the steps the search is over, so that is now."""
        is_due = search_steps is None or (
            self.steps <= TUNING.free_steps + TUNING.share * search_steps
        )
        while is_due and (reach := self.waiting):
            self.waiting = None
            top = min(reach.max_s, question.instance.last_s, reach.table.plain + TUNING.most_rows)
            if top >= question.instance.min_s and top > (self.wins_up_to or 0):
                self._verify(reach.table.first(top), question.changed(max_s=top))

    def _verify(self, table: Table, question: Question) -> None:
        outcome: Confirmation | Solution | Failure | None = Confirmation(table)
        while isinstance(outcome, Confirmation):
            steps, outcome = outcome.advance(question.instance)
            self.steps += steps
        if isinstance(outcome, Failure):
            self.waiting = Reach(outcome.s - 1, table)
        elif outcome and not breach(table, question):
            self.table = table
