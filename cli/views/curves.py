"""The longest game of a table for each S."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import cycle, islice

from stonefield.models.field import Instance, Table
from stonefield.verify.field.playing import batches
from stonefield.verify.field.tails import are_steady, folded

_MOST_LOSSES = 1_000


@dataclass
class Curve:
    """`moves[k]` is the longest game with `first` + k stones, or NaN if one of those is lost."""

    first: int
    moves: list[float] = field(default_factory=list)
    lost: list[int] = field(default_factory=list)

    @property
    def last(self) -> int:
        return self.first + len(self.moves) - 1

    def repeats(self, rule: Table) -> bool:
        """Whether its last period of values goes on for ever. NaN is never steady."""
        if rule.heavy_loss is None or len(self.moves) < rule.period:
            return False
        return bool(are_steady(rule, self.last - rule.period + 1, self.moves[-rule.period :]).all())


def longest_games(
    table: Table,
    instance: Instance,
    jobs: int | None = 1,
    progress: Callable[[int], None] | None = None,
    budget: float = math.inf,
) -> Curve:
    """The curve up to MAXS, or to the table's last row, a thousand losses or `budget` steps.

    A table that ends in a periodic tail is played only until its games repeat.
    """
    last = instance.last_s if table.period else min(instance.last_s, table.plain)
    rows, rule, curve = table.array(last), folded(table, last), Curve(instance.min_s)
    while curve.last < last and len(curve.lost) < _MOST_LOSSES and budget > 0:
        for batch in batches(rows, instance, curve.last + 1, last, jobs):
            curve.moves += batch.worst.tolist()
            if batch.failure:
                curve.moves.append(math.nan)
                curve.lost.append(batch.failure.s)
            if progress:
                progress(len(curve.moves))
            if curve.repeats(rule):
                curve.moves += islice(cycle(curve.moves[-rule.period :]), last - curve.last)
                return curve
            if math.isfinite(budget):  # only the first batch comes after a bounded wait
                budget -= batch.steps
                break
    return curve
