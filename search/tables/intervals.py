"""The least and the greatest that the result of an operation can be."""

from itertools import product

from stonefield.search.tables.program import ARITHMETIC, LEAST, MOST

Interval = tuple[int, int]

_RUNGS = (0, 1, 3, 7, 15, 31, 127, 255, 32_767, (1 << 31) - 1, (1 << 62) - 1, MOST)


def hull(first: Interval, second: Interval) -> Interval:
    return min(first[0], second[0]), max(first[1], second[1])


def widened(old: Interval, new: Interval) -> Interval:
    """Their hull, with an end that moves rounded outwards. So it can move only a few times."""
    low = old[0] if new[0] >= old[0] else _rung_below(new[0])
    high = old[1] if new[1] <= old[1] else next(rung for rung in _RUNGS if rung >= new[1])
    return low, high


def _rung_below(number: int) -> int:
    return 0 if number >= 0 else next(~rung for rung in _RUNGS if ~rung <= number)


def truth(interval: Interval) -> bool | None:
    """Of every number in it, if they agree."""
    if interval == (0, 0):
        return False
    return None if interval[0] <= 0 <= interval[1] else True


def in_64_bits(name: str, a: Interval, b: Interval) -> tuple[Interval, bool]:
    """Of `a name b` where it does not give up, and whether it needs `Operation.checked`."""
    low, high = _result(name, a, b)
    checked = low < LEAST or high > MOST
    if name in ("//", "%"):
        checked = a[0] < 0 or b[0] <= 0
    if name in ("<<", ">>"):
        checked = checked or b[1] > 63
    return (min(max(low, LEAST), MOST), max(min(high, MOST), LEAST)), checked


def _result(name: str, a: Interval, b: Interval) -> Interval:
    """Of `a name b`, in Python's integers. A divisor is not 0, and a shift not negative."""
    if name in ("<<", ">>"):
        b = max(b[0], 0), max(b[1], 0)
    if name in ("+", "-", "*", "<<", ">>", "<", "<=") or (name == "//" and b[0] > 0):
        corners = [int(ARITHMETIC[name](x, y)) for x, y in product(a, b)]
        return min(corners), max(corners)
    if name in ("==", "!="):
        apart, same = a[1] < b[0] or b[1] < a[0], len({*a, *b}) == 1
        return (int(same == (name == "==")),) * 2 if apart or same else (0, 1)
    if name == "//":
        return -max(map(abs, a)), max(map(abs, a))
    if name == "%":
        return min(b[0] + 1, 0), max(b[1] - 1, 0)
    if name == "&" and (a[0] >= 0 or b[0] >= 0):
        return 0, min(high for low, high in (a, b) if low >= 0)
    ones = (1 << max(max(end, ~end) for end in (*a, *b)).bit_length()) - 1
    return (0 if a[0] >= 0 and b[0] >= 0 else ~ones), ones


def given(name: str, holds: bool, a: Interval, b: Interval) -> tuple[Interval, Interval]:
    """What is left of both, once it is known whether the comparison `a name b` holds."""
    if name in ("<", "<=") and not holds:
        b, a = given("<=" if name == "<" else "<", True, b, a)
        return a, b
    if name in ("<", "<="):
        gap = int(name == "<")
        return (a[0], min(a[1], b[1] - gap)), (max(b[0], a[0] + gap), b[1])
    if holds == (name == "=="):
        common = max(a[0], b[0]), min(a[1], b[1])
        return common, common
    return _without(a, b), _without(b, a)


def _without(interval: Interval, other: Interval) -> Interval:
    low, high = interval
    if other[0] != other[1]:
        return interval
    return low + (low == other[0]), high - (high == other[0])
