"""Reasons for `impossible` that take no search, and that a search might meet only very late."""

import math
from dataclasses import dataclass, replace

import numpy as np

from ...verify.field.verifier import settle
from .candidates import Candidates
from .question import Question

_NEAR = 200  # rows looked at from the start of each requirement
_PAGES = 8  # a row from MINS on that takes longer to judge is left to the search


@dataclass(frozen=True)
class Obstacle:
    """Either nothing is allowed in `row`, or the kept rows lose `game`."""

    reason: str
    row: int = 0
    game: tuple[int, ...] = ()


def find_obstacle(question: Question) -> tuple[int, Obstacle | None]:
    """The steps spent, and an obstacle if there is one. Engines rely on the kept rows winning."""
    instance, kept, steps = question.instance, question.kept, 0
    if kept and kept.plain >= instance.min_s:
        verdict, steps = settle(kept, replace(instance, max_s=kept.plain))
        if lost := verdict.failure:
            return steps, Obstacle(
                f"the given rows already lose {lost}", 0, (lost.n, lost.m, lost.s)
            )
    candidates = Candidates(question)
    for requirement in question.requirements:
        high = min(requirement.high or instance.last_s, instance.last_s)
        if kept:
            sizes = np.arange(requirement.low, min(high, kept.plain) + 1)
            entries = kept.array(kept.plain)[sizes].astype(np.int64).T
            for comparison in requirement.comparisons:
                for z in sizes[~comparison.holds(entries, sizes)][:1].tolist():
                    return steps, Obstacle(f'the given row {z} breaks "{requirement}"', z)
        free = range(max(requirement.low, question.first_free), high + 1)
        # No game need read a row below MINS, so a search might never notice that it is barred.
        for z in (*free[: max(instance.min_s - free.start, 0) + _NEAR], *free[-2:]):
            if _is_barred(candidates, z, math.inf if z < instance.min_s else _PAGES):
                rules = " and ".join(f'"{r}"' for r in question.constraints if r.covers(z))
                return steps, Obstacle(f"no row for z = {z} meets {rules}", z)
    return steps, None


def _is_barred(candidates: Candidates, z: int, patience: float) -> bool:
    """Whether the candidates for row z run out, within `patience` pages, before the first."""
    pages = enumerate(candidates.pages(z, 1))
    return not any(len(page) or number >= patience for number, page in pages)
