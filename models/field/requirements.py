"""Constraints on rows: users' own, and those that follow from the instance."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import pairwise, product

from stonefield.models.errors import InputError, pointing_at
from stonefield.models.expressions import parse_expression
from stonefield.models.field.comparisons import EXAMPLE, FUNCTIONS, NAMES, Comparison, comparisons
from stonefield.models.field.evaluator import (
    ALL_WAYS,
    FOREVER,
    MET,
    Lines,
    Span,
    evaluate,
    lay_out,
)
from stonefield.models.field.instance import MAX_STONES, Instance
from stonefield.models.field.table import Table
from stonefield.models.signs import AT_LEAST, AT_MOST, SIGNS

MAX_LISTED = 1_000  # sizes

_SCOPE = re.compile(rf"\s*z\s*([<>=]=?|[{AT_LEAST}{AT_MOST}])\s*(.*?)\s*", re.I | re.S)
_SIZES = re.compile(r"([0-9]{1,9})(?:\s*\.\.\s*([0-9]{1,9}))?")
_DOTS = ("...", "…")


@dataclass(frozen=True)
class Requirement:
    """Comparisons that some rows must meet: those from `low` to `high` in steps of `step`, or only
    the `listed` ones if there are any. `high=None` has no end."""

    text: str
    low: int
    high: int | None
    comparisons: tuple[Comparison, ...]
    step: int = 1
    listed: tuple[int, ...] = ()

    @property
    def spans(self) -> list[Span]:
        return [(z, z, 1) for z in self.listed] or [(self.low, self.high, self.step)]

    @cached_property
    def lines(self) -> Lines:
        """What the evaluator reads."""
        return lay_out(product(self.spans, self.comparisons))

    def sizes(self, first: int, last: int) -> Sequence[int]:
        """Those that it covers, from `first` to `last`."""
        if self.listed:
            return [z for z in self.listed if first <= z <= last]
        start = max(self.low, first + (self.low - first) % self.step)
        return range(start, min(self.high or last, last) + 1, self.step)

    def covers(self, z: int) -> bool:
        return bool(self.sizes(z, z))

    def allows(self, row: Sequence[int], z: int) -> bool:
        """Whether `row` may be the row for `z` stones."""
        return self._lasts([*map(int, row), z], [0] * 5) > 0

    def allows_tail(self, rule: Table, max_s: int | None) -> bool:
        """Whether every row of a rule's tail meets it, up to `max_s`.

        Over a stride that all divisors divide, rows grow steadily and terms do so piece by piece.
        """
        if not rule.period:
            return True
        first, last = max(rule.plain + 1, self.low), min(max_s or FOREVER, self.high or FOREVER)
        if self.listed:
            return all(self.allows(rule.row(z), z) for z in self.sizes(first, last))
        stride = rule.period * math.lcm(*(entry.divisor for row in rule.tail for entry in row))
        return all(
            replace(self, comparisons=(each,))._allows_from(
                rule, first, last, math.lcm(stride * each.period, self.step)
            )
            for each in self.comparisons
        )

    def _allows_from(self, rule: Table, first: int, last: int, stride: int) -> bool:
        for z in self.sizes(first, min(first + stride - 1, last)):
            slopes = [b - a for a, b in zip(rule.row(z), rule.row(z + stride), strict=True)]
            while z <= last:
                if not (turns := self._lasts([*rule.row(z), z], [*slopes, stride])):
                    return False
                z += turns * stride
        return True

    def _lasts(self, values: list[int], slopes: list[int]) -> int:
        """For how many turns a row is sure to be allowed: 0 if it is not allowed now."""
        room = [0] * max(len(each.terms) for each in self.comparisons)
        broken, turns = evaluate(self.lines, [*values, 1, *room], [*slopes, 0, *room], ALL_WAYS)
        return turns if broken == MET else 0

    def transposed(self) -> "Requirement":
        """What it asks of the mirrored rows. Its text stays."""
        return replace(self, comparisons=tuple(each.transposed() for each in self.comparisons))

    def __str__(self) -> str:
        return self.text


def derived_requirements(instance: Instance) -> tuple[Requirement, ...]:
    """What every winning table meets from row MINS on.

    On the 2 x 1 field a pile of S that sends nothing down never starts, and one that sends
    anything up never rests in the goal. The 1 x 2 field says the same of right and left.
    """
    rules = ((instance.max_n, "up=0, down>=1"), (instance.max_m, "left=0, right>=1"))
    return tuple(_derived(f"z>={instance.min_s}: {r}") for side, r in rules if side > 1)


def parse_requirement(text: str) -> Requirement:
    """Read a constraint such as `z>=7: right=2, down=z-3`."""
    try:
        scope, colon, _ = text.partition(":")
        if not colon:
            raise pointing_at(text, 0, "name the rows and add a colon")
        rows = _scope(scope, text)
        found: list[Comparison] = []
        for start, end in _parts(text, len(scope) + 1):
            expression = parse_expression(text, NAMES, FUNCTIONS, start=start, end=end)
            found += comparisons(expression, text, start)
    except InputError as error:
        raise InputError(
            '--require: {cause}\nA requirement is like "{example}" or "{other}"',
            cause=error,
            example=EXAMPLE,
            other="z=4,6,...: right=1 or min(right, down)<=z/4",
        ) from None
    return replace(rows, text=" ".join(text.split()), comparisons=tuple(found))


_derived = lru_cache(maxsize=16)(parse_requirement)


def _parts(text: str, start: int) -> Iterator[tuple[int, int]]:
    """Where each part starts and ends. Commas and semicolons part them, outside brackets."""
    depth = 0
    for place in range(start, len(text)):
        depth += {"(": 1, ")": -1}.get(text[place], 0)
        if text[place] in ",;" and depth <= 0:
            yield start, place
            start = place + 1
    yield start, len(text)


def _scope(scope: str, text: str) -> Requirement:
    """A requirement that names its rows, and asks nothing yet."""
    unread = pointing_at(
        text, 0, "before the colon write z=3, z>=7, z<=6, z=4..6, z=4,6,8 or z=4,6,..."
    )
    if not (match := _SCOPE.fullmatch(scope)):
        raise unread
    sign, column = SIGNS.get(match[1], match[1]), match.start(2)
    items = [item.strip() for item in match[2].split(",")]
    if sign[0] == "=" and len(items) > 1:
        rows = _several(items, text, column, unread)
    elif not (sizes := _SIZES.fullmatch(match[2])) or (sizes[2] and sign[0] != "="):
        raise unread
    else:
        z = int(sizes[1])
        ends = {">=": (z, None), "<=": (1, z), ">": (z + 1, None), "<": (1, z - 1)}
        low, high = ends.get(sign, (z, int(sizes[2] or z)))
        rows = Requirement("", max(low, 1), high, ())
    if rows.low < 1 or (rows.high is not None and rows.high < rows.low):
        raise pointing_at(text, column, "this names no row: sizes start at 1 and rise")
    if max(rows.low, rows.high or 0) > MAX_STONES:
        raise pointing_at(text, column, "sizes go up to {limit:,}", limit=MAX_STONES)
    return rows


def _several(items: list[str], text: str, column: int, unread: InputError) -> Requirement:
    """The rows of `4,6,8`, `4..6,9`, `4,6,...` or `4,6,...,20`."""
    dots = next((k for k, item in enumerate(items) if item in _DOTS), None)
    ranges = []
    for item in items if dots is None else items[:dots] + items[dots + 1 :]:
        if not (sizes := _SIZES.fullmatch(item)) or (sizes[2] and dots is not None):
            raise unread
        if len(item) > 1 and item[0] == "0":
            raise pointing_at(text, column, "write a large number with no comma")
        ranges.append(range(int(sizes[1]), int(sizes[2] or sizes[1]) + 1))
    if not all(ranges):
        raise pointing_at(text, column, "this names no row: sizes start at 1 and rise")
    if dots is None:
        if sum(map(len, ranges)) > MAX_LISTED:
            raise pointing_at(text, column, "a list has at most {most:,} sizes", most=MAX_LISTED)
        listed = tuple(sorted({z for each in ranges for z in each}))
        return Requirement("", listed[0], listed[-1], (), listed=listed)
    first, ends = [each[0] for each in ranges[:dots]], [each[0] for each in ranges[dots:]]
    steps = {b - a for a, b in pairwise(first)}
    if len(steps) != 1 or min(steps) < 1 or len(ends) > 1:
        raise pointing_at(text, column, "before ... give two sizes or more, in equal steps upwards")
    (step,) = steps
    if ends and (ends[0] <= first[-1] or (ends[0] - first[0]) % step):
        raise pointing_at(text, column, "these steps do not reach {size}", size=ends[0])
    return Requirement("", first[0], ends[0] if ends else None, (), step)
