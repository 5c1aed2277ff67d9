"""Whether a table or a rule meets the conditions of a question, in every row."""

import math

import numpy as np

from stonefield.models.field import Requirement, Table
from stonefield.search.field.question import Question


def breach(table: Table, question: Question) -> str | None:
    """How `table` goes against `--from` or `--require`, if it does."""
    if (kept := question.kept) and table.first(kept.plain) != kept:
        return "it changes the given rows"
    broken = (r for r in question.requirements if not meets(table, r, question.instance.max_s))
    return next((f'it breaks "{requirement}"' for requirement in broken), None)


def require_no_breach(table: Table, question: Question) -> None:
    """The last guard on what an engine hands over."""
    if fault := breach(table, question):
        raise RuntimeError(f"an engine's table is no answer, since {fault}:\n{table}")


def broken_row(table: Table, requirement: Requirement, high: float) -> int | None:
    """The first plain row, up to `high`, that breaks `requirement`."""
    sizes = np.arange(requirement.low, min(high, table.plain) + 1, dtype=np.int64)
    entries = table.array(table.plain)[sizes].astype(np.int64).T
    holds = np.all([each.holds(entries, sizes) for each in requirement.comparisons], axis=0)
    return None if holds.all() else int(sizes[holds.argmin()])


def meets(table: Table, requirement: Requirement, max_s: int | None) -> bool:
    """Over a stride that every divisor divides, each side of a comparison is linear in z."""
    high = min(requirement.high or math.inf, max_s or math.inf)
    if broken_row(table, requirement, high):
        return False
    stride = table.period * math.lcm(*(entry.divisor for row in table.tail for entry in row))
    start = max(requirement.low, table.plain + 1)
    for comparison in requirement.comparisons:
        for z in range(start, int(min(start + stride, high + 1))):
            value = comparison.value(table[z], z)
            slope = comparison.value(table[z + stride], z + stride) - value
            turns = math.inf if high == math.inf else (high - z) // stride
            if not holds_along(comparison.relation, value, slope, turns):
                return False
    return True


def holds_along(relation: str, value: int, slope: int, turns: float) -> bool:
    """Whether value + k * slope is in `relation` to 0 for each k from 0 to `turns`."""
    turns = turns if slope else 0
    if relation == "!=":
        zero_at, inexact = divmod(-value, slope) if slope else (0, value)
        return bool(inexact) or not 0 <= zero_at <= turns
    if relation == "=":
        return value == 0 and turns == 0
    return max(value, value + slope * turns) <= 0
