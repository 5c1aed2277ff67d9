"""The longest game of a table for each S."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field

from stonefield.models.field import Instance, Table
from stonefield.verify.field.playing import batches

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


def longest_games(
    table: Table,
    instance: Instance,
    jobs: int | None = 1,
    progress: Callable[[int], None] | None = None,
    budget: float = math.inf,
) -> Curve:
    """The curve up to MAXS, or to the table's last row, a thousand losses or `budget` steps."""
    last = instance.last_s if table.period else min(instance.last_s, table.plain)
    rows, curve = table.array(last), Curve(instance.min_s)
    while curve.last < last and len(curve.lost) < _MOST_LOSSES and budget > 0:
        for batch in batches(rows, instance, curve.last + 1, last, jobs):
            curve.moves += batch.worst.tolist()
            if batch.failure:
                curve.moves.append(math.nan)
                curve.lost.append(batch.failure.s)
            if progress:
                progress(len(curve.moves))
            if math.isfinite(budget):  # only the first batch comes after a bounded wait
                budget -= batch.steps
                break
    return curve
