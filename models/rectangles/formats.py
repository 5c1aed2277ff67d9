"""The contest's input: the count n, then n lines `x y`.

As in a contest program, the order of the numbers matters and not the lines they stand on. But a
file of short lines, one of which holds 3 numbers, has a third column or a decimal comma, and is
refused even if the total happens to match the count.
"""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from os import PathLike

import numpy as np

from stonefield.models.errors import InputError
from stonefield.models.io.text import read_text, source_name
from stonefield.models.rectangles.points import (
    MAX_COORDINATE,
    MAX_POINTS,
    Integers,
    Point,
    PointSet,
    RepeatedPoint,
)
from stonefield.models.signs import DASHES

_SEPARATORS = ',;|()[]"\ufeff'
_MOST_WORDS = 1 + 2 * MAX_POINTS
_PLAIN = str.maketrans(dict.fromkeys(_SEPARATORS, " ") | dict.fromkeys(DASHES, "-"))
_COMMENT = re.compile(r"(?<!\S)#(?![A-ZА-Я/]{3}).*")  # but not a spreadsheet's #REF! or #N/A
_WHOLE = re.compile(r"[+-]?[0-9]+(\.0*|(\.[0-9]*)?[eE]\+?[0-9]+)")
_INTEGER = re.compile(r"[+-]?([0-9]+)")


def read_points(path: str | PathLike[str]) -> PointSet:
    """The points in a file, or in standard input for `-`."""
    return parse_points(read_text(path), source_name(path))


def parse_points(text: str, source: str = "the input") -> PointSet:
    """The points in `text`. Messages call it `source`."""
    words = _Words(text, source)
    numbers = words.integers()
    if not len(numbers):
        raise InputError(
            "{source} is empty: expected the count n, then n lines `x y`", source=source
        )
    count = int(numbers[0])
    if len(numbers) != 1 + 2 * count or not 1 <= count <= MAX_POINTS:
        raise _wrong_count(words, count, len(numbers) - 1)
    _reject_triples(words)
    try:
        return PointSet(numbers[1:].reshape(count, 2))
    except RepeatedPoint as repeat:
        first, again = (words.line_of(1 + 2 * place) for place in (repeat.first, repeat.again))
        if first == again:
            raise words.error(again, "{repeat}; points must be distinct", repeat=repeat) from None
        message = "the point {point} repeats line {first}; points must be distinct"
        raise words.error(again, message, point=repeat.point, first=first) from None


def format_points(points: Iterable[Point]) -> str:
    """The contest's input for `points`."""
    lines = [f"{x} {y}\n" for x, y in points]
    return f"{len(lines)}\n{''.join(lines)}"


class _Words:
    """The words of a text, with separators and comments dropped and minus signs made plain."""

    def __init__(self, text: str, source: str) -> None:
        text = text.replace("\r\n", "\n").replace("\r", "\n").translate(_PLAIN)
        self.text = _COMMENT.sub("", text) if "#" in text else text
        self.source = source

    def integers(self) -> Integers:
        """Every word as a number. `int` alone would also take 1_000 and other scripts' digits."""
        words = self.text.split(maxsplit=_MOST_WORDS)
        if len(words) > _MOST_WORDS:
            raise InputError(
                "{source} holds more than {most:,} points, the limit",
                source=self.source,
                most=MAX_POINTS,
            )
        if "_" not in self.text and (self.text.isascii() or all(map(str.isascii, words))):
            with suppress(ValueError, OverflowError):
                numbers = np.fromiter(map(int, words), np.int64, len(words))
                if ((numbers >= -MAX_COORDINATE) & (numbers <= MAX_COORDINATE)).all():
                    return numbers
        checked = (self._integer(word, line) for line, row in self.lines() for word in row)
        return np.fromiter(checked, np.int64)

    def lines(self) -> Iterator[tuple[int, list[str]]]:
        """The number and the words of each line that has any."""
        rows = enumerate(map(str.split, self.text.split("\n")), 1)
        return ((line, row) for line, row in rows if row)

    def line_of(self, index: int) -> int:
        """The line of the word with this index."""
        for line, row in self.lines():
            index -= len(row)
            if index < 0:
                return line
        raise IndexError(index)

    def error(self, line: int, id: str, /, **values: object) -> InputError:
        cause = InputError(id, **values)
        return InputError(
            "{source}, line {line}: {cause}", source=self.source, line=line, cause=cause
        )

    def _integer(self, word: str, line: int) -> int:
        shown = word if len(word) <= 30 else word[:27] + "..."
        match = _INTEGER.fullmatch(word)
        if not match:
            message = "{word!r} is not an integer"
            if _WHOLE.fullmatch(word):
                message += ": write it in digits, with no point or exponent"
            raise self.error(line, message, word=shown)
        digits = match[1].lstrip("0") or "0"
        if len(digits) > len(str(MAX_COORDINATE)) or int(digits) > MAX_COORDINATE:
            raise self.error(line, "{word!r} is outside the limits, -10^18 to 10^18", word=shown)
        return -int(digits) if word.startswith("-") else int(digits)


def _reject_triples(words: _Words) -> None:
    widths = list(map(len, filter(None, map(str.split, words.text.split("\n")))))
    if widths[0] == 1 and max(widths) == 3:
        line = next(line for line, row in words.lines() if len(row) == 3)
        raise words.error(line, "expected 2 numbers, x and y, but found 3")


def _wrong_count(words: _Words, count: int, coordinates: int) -> InputError:
    """Blame the line that most likely made the count and the coordinates disagree."""
    (start, header), *rest = words.lines()
    if len(header) == 2 and all(len(row) == 2 for _, row in rest):
        return words.error(start, "expected the count n alone, before the points; found 2 numbers")
    if not 1 <= count <= MAX_POINTS:
        message = "the count must be from 1 to {most:,}, not {count}"
        return words.error(start, message, most=MAX_POINTS, count=count)
    odd = [(line, len(row)) for line, row in rest if len(row) != 2]
    if odd and len(header) == 1 and (len(rest) == count or 2 * len(odd) <= len(rest)):
        line, found = odd[0]
        message = (
            "expected 2 numbers, x and y, but found {found} (the count on line {start} is {count})"
        )
        return words.error(line, message, found=found, start=start, count=count)
    held, lone_x = divmod(coordinates, 2)
    message = "the count on line {start} is {count}, but the input holds "
    message += "1 point" if held == 1 else "{held} points"
    if lone_x:
        message += " and an x with no y"
    line = words.line_of(min(coordinates, 1 + 2 * count))  # the last word, or the first too many
    return words.error(line, message, start=start, count=count, held=held)
