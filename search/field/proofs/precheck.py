"""Reasons for `impossible` that take no search, and that a search might meet only very late."""

import math
from dataclasses import dataclass, replace
from functools import partial

from msgspec import Struct, field

from stonefield.models.field import Table
from stonefield.search.field.proofs.conditions import broken_row
from stonefield.search.field.proofs.confirm import Confirmation, Solution
from stonefield.search.field.question import Question
from stonefield.search.field.rows.candidates import Candidates
from stonefield.search.field.rows.modelling import open_model
from stonefield.search.runs.job import WorkerTask
from stonefield.verify.field import Failure

_NEAR = 200  # rows looked at from the start of each requirement
_PAGES = 8  # a row from MINS on that takes longer to judge is left to the search


@dataclass(frozen=True)
class Obstacle:
    """Either nothing is allowed in `row`, or the kept rows lose `game`, or else a user's model has
    no solution."""

    reason: str
    row: int = 0
    game: tuple[int, ...] = ()


class Precheck(Struct):
    """The look before a search. Engines rely on it: the kept rows win their games.

    If those rows are a whole table and nothing stands in its way, it is the `solution`.
    """

    done: bool = False
    confirmation: Confirmation | None = field(default=None, name="trial")
    obstacle: Obstacle | None = None
    solution: Solution | None = None

    def is_due(self, question: Question) -> bool:
        return not self.done and bool(question.kept or question.requirements or question.model)

    def task(self, question: Question) -> WorkerTask:
        def take(outcome: Obstacle | Solution | Confirmation | None) -> None:
            self.confirmation = outcome if isinstance(outcome, Confirmation) else None
            self.obstacle = outcome if isinstance(outcome, Obstacle) else None
            self.solution = outcome if isinstance(outcome, Solution) else None
            self.done = not self.confirmation

        return WorkerTask(partial(_look, question, self.confirmation), take)


def _look(
    question: Question, confirmation: Confirmation | None
) -> tuple[int, Obstacle | Solution | Confirmation | None]:
    instance, kept = question.instance, question.kept
    if not kept or kept.plain < instance.min_s:
        return 0, _barred_row(question)
    confirmation = confirmation or Confirmation(kept)
    steps, outcome = confirmation.advance(replace(instance, max_s=kept.plain))
    if isinstance(outcome, Failure):
        game = outcome.n, outcome.m, outcome.s
        return steps, Obstacle(f"the given rows already lose {outcome}", 0, game)
    if isinstance(outcome, Confirmation):
        return steps, outcome
    return steps, _barred_row(question) or (outcome if kept.plain == instance.max_s else None)


def _barred_row(question: Question) -> Obstacle | None:
    instance, kept = question.instance, question.kept
    candidates = Candidates(question)
    for requirement in question.requirements:
        if kept and (z := broken_row(kept, requirement, instance.last_s)):
            return Obstacle(f'the given row {z} breaks "{requirement}"', z)
        # No game need read a row below MINS, so a search might never notice that it is barred.
        low = requirement.sizes(question.first_free, instance.min_s - 1)
        rest = requirement.sizes(question.first_s, instance.last_s)
        for z in (*low, *rest[:_NEAR], *rest[-2:]):
            if _is_barred(candidates, z, math.inf if z < instance.min_s else _PAGES):
                rules = " and ".join(f'"{r}"' for r in question.constraints if r.covers(z))
                return Obstacle(f"no row for z = {z} meets {rules}", z)
    if question.model and not open_model(question).allows(
        (kept or Table([])).array(question.first_free - 1)
    ):
        return Obstacle("no rows meet the constraints")
    return None


def _is_barred(candidates: Candidates, z: int, patience: float) -> bool:
    """Whether the candidates for row z run out, within `patience` pages, before the first."""
    pages = enumerate(candidates.pages(z, 1))
    return not any(len(page) or number >= patience for number, page in pages)
