"""The last word on a table: the verifier plays it from nothing, a slice at a time.

On large instances that takes minutes, so a run can save a confirmation between its slices.
"""

from dataclasses import dataclass

from stonefield.models.field import Instance, Table
from stonefield.verify.field import Failure
from stonefield.verify.field.playing import Begun
from stonefield.verify.field.tails import folded
from stonefield.verify.field.verifier import Paused, settle

SLICE = 1_000_000_000  # steps: some seconds

_SET_UP_STEPS = 100_000


@dataclass(frozen=True)
class Solution:
    """A table that the verifier has passed, and its longest game. See `Confirmation`."""

    table: Table
    worst_moves: int
    total_moves: int | None = None  # if every game was played
    rule: Table | None = None  # whose first rows a finite `table` is


@dataclass(frozen=True)
class Confirmation:
    """A table that has won every game up to S = `played_to`, and those that it has `begun`.

    It is `sure` if an engine has already seen all its games won. A loss is then a fault.
    """

    table: Table
    sure: bool = False
    played_to: int = 0
    worst_moves: int = 0
    streak: int = 0  # see `Paused`
    begun: Begun | None = None
    total_moves: int = 0

    def advance(self, instance: Instance) -> "tuple[int, Solution | Confirmation | Failure | None]":
        """The steps spent on one more slice, and its outcome. None: no proof covers the rule."""
        so_far = max(self.played_to, instance.min_s - 1), self.worst_moves, self.total_moves
        at = Paused(instance, None, *so_far, streak=self.streak, begun=self.begun)
        verdict, steps = settle(self.table, instance, pause=(SLICE, 0), resume=at)
        steps, worst = steps + _SET_UP_STEPS, verdict.worst_moves
        if verdict.wins:
            final = self.table.first(instance.max_s) if instance.max_s else self.table.shortest()
            total = verdict.total_moves if verdict.played_to == instance.max_s else None
            return steps, Solution(final, worst, total, _rule_behind(self.table, instance))
        if verdict.failure and self.sure:
            raise RuntimeError(f"an engine's table loses {verdict.failure}:\n{self.table}")
        if not isinstance(verdict, Paused):
            return steps, verdict.failure
        state = verdict.played_to, worst, verdict.streak, verdict.begun, verdict.total_moves
        return steps, Confirmation(self.table, self.sure, *state)


def _rule_behind(table: Table, instance: Instance) -> Table | None:
    """The rule that was offered for a finite MAXS, or that a long table's last rows follow."""
    if instance.max_s is None:
        return None
    rule = (table if table.period else folded(table, instance.max_s)).shortest()
    return rule if rule.period and len(rule) < instance.max_s else None


Offer = Solution | Confirmation


def offer(table: Table, instance: Instance, *, sure: bool) -> tuple[int, Offer | None]:
    """A confirmation's first slice, which is nearly always all of it. None if the table is out."""
    steps, outcome = Confirmation(table, sure).advance(instance)
    return steps, None if isinstance(outcome, Failure) else outcome


def verified(table: Table, instance: Instance, *, sure: bool) -> tuple[int, Solution | None]:
    """A whole confirmation at once."""
    spent, outcome = Confirmation(table, sure).advance(instance)
    while isinstance(outcome, Confirmation):
        steps, outcome = outcome.advance(instance)
        spent += steps
    return spent, outcome if isinstance(outcome, Solution) else None
