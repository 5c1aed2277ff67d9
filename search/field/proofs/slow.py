"""The slow-column bound. docs/proofs.md proves it.

If no pile of more than c stones goes wholly down, a single column is no faster than the
*envelope*, which passes on a whole pile of up to c and all but one stone of a larger pile.
The same holds for `right` and a single row.
"""

from dataclasses import dataclass

from stonefield.models.field import Instance, Row
from stonefield.search.field.question import Question
from stonefield.verify.field.kernels.codes import DOWN

WAYS = Row._fields


@dataclass(frozen=True)
class SlowBound:
    """A table loses unless some pile of more than `c` stones goes wholly one way.

    `leaf` says so in a certificate, whose MAXS must be at least `top`. None stands for every S.
    """

    c: int
    leaf: str
    top: int | None


def envelope_moves(cells: int, s: int, c: int) -> int:
    """The moves that the envelope takes to bring s stones through a column of so many cells."""
    return cells - 1 + -(-min(cells - 1, max(s - c, 0)) // c)


def may_go_wholly(question: Question, z: int, way: int) -> bool:
    """Whether the question lets row z send all its stones one way."""
    row = tuple(z if k == way else 0 for k in range(4))
    if question.kept and z < question.first_free:
        return tuple(question.kept.row(z)) == row
    return all(requirement.allows(row, z) for requirement in question.constraints)


def slow_bound(instance: Instance, way: int) -> SlowBound | None:
    """The bound with the largest c >= 1 for which the envelope is late, if there is one."""
    cells = instance.max_n if way == DOWN else instance.max_m
    horizon, last = instance.horizon, instance.max_s
    for c in range(cells - 1, 0, -1):
        full = max(cells - 1 + c, instance.min_s)  # more stones make the envelope no slower
        s = min(full, instance.last_s)
        if envelope_moves(cells, s, c) > horizon:
            field = f"{cells} 1" if way == DOWN else f"1 {cells}"
            return SlowBound(c, f"slow {WAYS[way]} {field} {s}", s)
        # To empty the first of two cells in time, some row sends at least k stones across.
        k = full if last is None else min(full, -(-last // max(horizon, 1)))
        two_ways = min(instance.max_n, instance.max_m) > 1
        if two_ways and k >= instance.min_s and envelope_moves(cells, k, c) >= horizon:
            top = None if last is None else max(horizon * (k - 1) + 1, k)
            return SlowBound(c, f"slower {WAYS[way]} {k}", top)
    return None
