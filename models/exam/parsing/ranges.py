"""The values that an unknown may take."""

import re
from dataclasses import dataclass

from stonefield.models.errors import InputError
from stonefield.models.exam.parsing.syntax import UNKNOWN_LETTERS, Fragment, canonical
from stonefield.models.signs import AT_LEAST, AT_MOST, DASHES

DOTS = r"\.{2,3}|…"
_AT_MOST = f"<=|=<|[{AT_MOST}<]"
_AT_LEAST = f">=|=>|[{AT_LEAST}>]"
_SEGMENT = re.compile(r"\[\s*([0-9]{1,99})\s*(?:[;,]|\.\.)\s*([0-9]{1,99})\s*\]")
_FROM_TO = re.compile(
    r"(?i)(?:(\w)\s*[\s=]\s*)?(?:от|from)\s*([0-9]{1,99})(?:\s*(?:до|to)\s*([0-9]{1,99}))?"
)


@dataclass(frozen=True)
class Range:
    """The integers from `low` to `high`, both included. An open range has no `high`."""

    low: int
    high: int | None = None

    def __post_init__(self) -> None:
        if self.high is not None and self.high < self.low:
            raise InputError(
                "the range {high}..{low} is backwards: write {low}..{high}",
                low=self.high,
                high=self.low,
            )

    def __contains__(self, value: int) -> bool:
        return self.low <= value and (self.high is None or value <= self.high)

    def __str__(self) -> str:
        return f"{self.low}..{'' if self.high is None else self.high}"


def parse_ranges(whole: Fragment) -> dict[str, Range]:
    """Ranges by the letter of their unknown. One that names no letter stands under ``""``."""
    ranges: dict[str, Range] = {}
    items = [whole] if _SEGMENT.fullmatch(whole.text) else whole.items()
    for item in items:
        name, low, high = _parse_range(item)
        if name in ranges:
            raise item.error("a second range for the same unknown: name them, as in K=1..5, S=1..9")
        if low < 0:
            raise item.error("a range starts at 0 or above")
        try:
            ranges[name] = Range(low, high)
        except InputError as error:
            raise item.error(error.id, **error.values) from None
    return ranges


def _parse_range(item: Fragment) -> tuple[str, int, int | None]:
    if segment := _SEGMENT.fullmatch(item.text):
        return "", int(segment[1]), int(segment[2])
    if words := _FROM_TO.fullmatch(item.text):
        name = _letter(item.cut(0, 1)) if words[1] else ""
        return name, int(words[2]), int(words[3]) if words[3] else None
    if re.search(f"{_AT_MOST}|{_AT_LEAST}", item.text):
        return _parse_inequality(item)
    head, tail = item.partition(r"=|\bin\b")
    name, span = ("", head) if tail is None else (_letter(head), tail)
    dashed = re.fullmatch(rf"\d+\s*[-{DASHES}]\s*\d+", span.text)
    low, high = span.partition(f"[-{DASHES}]" if dashed else DOTS)
    if high is None:
        return name, low.constant(), low.constant()
    return name, low.constant(), None if high.text in ("", "∞", "inf") else high.constant()


def _parse_inequality(item: Fragment) -> tuple[str, int, int | None]:
    """`1 <= S < 40` or `S > 19`."""
    rising = bool(re.search(_AT_MOST, item.text))
    sign = _AT_MOST if rising else _AT_LEAST
    parts = item.split(sign)
    margins = [1 if found in "<>" else 0 for found in re.findall(sign, item.text)]
    if not rising:
        parts, margins = parts[::-1], margins[::-1]
    if len(parts) not in (2, 3) or parts[0].text.isalpha():
        raise item.error("a range needs one lower bound, and at most one upper bound")
    high = parts[2].constant() - margins[1] if len(parts) == 3 else None
    name = _letter(parts[1]) if parts[1].text or rising else ""  # `>= 20` names no letter
    return name, parts[0].constant() + margins[0], high


def _letter(fragment: Fragment) -> str:
    letter = canonical(fragment.text)
    if len(letter) != 1 or letter not in UNKNOWN_LETTERS:
        raise fragment.error("expected the letter of an unknown, from K to Z")
    return letter
