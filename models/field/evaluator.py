"""The one evaluator of requirements. Python runs it as it stands, and kernels compile it.

It judges a row, and says for how long the answer lasts while the row and z change at a steady
rate. So a list of candidates skips the rows that are barred, and a tail is judged for every z in
a few calls.
"""

from collections.abc import Iterable
from typing import Any

from stonefield.models.field.comparisons import FIRST_TERM, SIZE, Comparison

Span = tuple[int, int | None, int]  # the sizes from the first to the second, in steps of the third
Lines = list[list[int]]

FOREVER = 1 << 62
ALL_WAYS = 15  # as bits
MET = -1

# A line is a term or a comparison. WAYS holds, as bits, the entries that its comparison reads.
_KIND, _LOW, _HIGH, _STEP, WAYS, _DIVISOR, COEFFICIENTS = range(7)
_TERM, _AT_MOST, _EQUAL, _UNEQUAL = range(4)
_KINDS = {"<=": _AT_MOST, "=": _EQUAL, "!=": _UNEQUAL}


def lay_out(asked: Iterable[tuple[Span, Comparison]]) -> Lines:
    """The lines of some comparisons, each for its sizes. They differ in length."""
    lines = []
    for (low, high, step), comparison in asked:
        scope = low, high or FOREVER, step, sum(1 << way for way in comparison.ways)
        lines += [[_TERM, *scope, term.divisor, *term.coefficients] for term in comparison.terms]
        lines.append([_KINDS[comparison.relation], *scope, 0, *comparison.coefficients])
    return lines


def evaluate(lines: Any, values: Any, slopes: Any, known: int) -> tuple[int, int]:
    """(the first line that is broken, or MET; the turns for which that is sure to last).

    `values` holds up, right, down, left, z and 1, and has room for the terms. In each turn they
    grow by `slopes`. A comparison is judged only if all the ways that it reads are `known`. The
    turns count from this one, so they are at least 1. A broken line's hold while z stays the same.
    """
    z, growth = values[SIZE], slopes[SIZE]
    lasting, steady, place = FOREVER, FOREVER, FIRST_TERM
    for number in range(len(lines)):
        line = lines[number]
        if line[WAYS] & ~known or z > line[_HIGH]:
            continue
        if z < line[_LOW]:
            if growth:
                lasting = min(lasting, (line[_LOW] - z - 1) // growth + 1)
            continue
        if line[_STEP] > 1:
            if growth % line[_STEP]:
                lasting = 1
            if (z - line[_LOW]) % line[_STEP]:
                continue
        value = slope = 0
        for k in range(place):
            value += line[COEFFICIENTS + k] * values[k]
            slope += line[COEFFICIENTS + k] * slopes[k]
        kind, divisor = line[_KIND], line[_DIVISOR]
        if divisor:
            whole, drift = abs(slope) // divisor, abs(slope) % divisor
            room = value % divisor if slope < 0 else divisor - 1 - value % divisor
            if drift:
                steady = min(steady, room // drift + 1)
            values[place], slopes[place] = value // divisor, -whole if slope < 0 else whole
        elif kind <= _AT_MOST:  # it turns at 0, as does a term that is no division
            if slope > 0 and value <= 0:
                steady = min(steady, -value // slope + 1)
            elif slope < 0 and value > 0:
                steady = min(steady, (value - 1) // -slope + 1)
        elif slope and not value:
            steady = 1
        elif slope and (slope > 0) != (value > 0):
            steady = min(steady, (abs(value) - 1) // abs(slope) + 1)
        if kind == _TERM:
            if not divisor:
                values[place], slopes[place] = min(value, 0), slope if value <= 0 else 0
            place += 1
            continue
        if value > 0 if kind == _AT_MOST else (value == 0) != (kind == _EQUAL):
            return number, steady
        lasting, steady, place = min(lasting, steady), FOREVER, FIRST_TERM
    return MET, lasting
