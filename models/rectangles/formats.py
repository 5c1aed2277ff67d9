"""The contest's input: the count n, then n lines `x y`.

As in a contest program, the order of the numbers matters and not the lines they stand on. But a
file of short lines, one of which holds 3 numbers, has a third column or a decimal comma, and is
refused even if the total happens to match the count.
"""

import re
from collections.abc import Iterable
from functools import cached_property
from os import PathLike

import numpy as np
from numpy.typing import NDArray

from stonefield.models.errors import InputError
from stonefield.models.io.text import decode, read_bytes, source_name
from stonefield.models.rectangles.points import (
    MAX_COORDINATE,
    MAX_POINTS,
    Integers,
    Point,
    PointSet,
    RepeatedPoint,
)
from stonefield.models.signs import DASHES

_CONTEST_BYTES = b"0123456789- \n"
_SEPARATORS = ',;|()[]"\ufeff'
_SPACES = "".join(filter(str.isspace, map(chr, range(0x3001)))).replace("\n", "")
_WORD, _LINE_END = 1, 2
_MOST_WORDS = 1 + 2 * MAX_POINTS
_PLAIN = str.maketrans(dict.fromkeys(_SEPARATORS + _SPACES, " ") | dict.fromkeys(DASHES, "-"))
_COMMENT = re.compile(r"(?<!\S)#(?![A-ZА-Я/]{3}).*")  # but not a spreadsheet's #REF! or #N/A
_WHOLE = re.compile(r"[+-]?[0-9]+(\.0*|(\.[0-9]*)?[eE]\+?[0-9]+)")


def read_points(path: str | PathLike[str]) -> PointSet:
    """The points in a file, or in standard input for `-`."""
    source = source_name(path)
    return _points(_Words(_cleaned_file(read_bytes(path), source), source))


def parse_points(text: str, source: str = "the input") -> PointSet:
    """The points in `text`. Messages call it `source`."""
    return _points(_Words(_cleaned(text), source))


def _cleaned_file(data: bytes, source: str) -> str | bytes:
    in_contest_format = not data.translate(None, _CONTEST_BYTES)
    return data if in_contest_format else _cleaned(decode(data, source))


def _cleaned(text: str) -> str:
    """The text with separators and comments dropped, and minus signs made plain."""
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    text = text.translate(_PLAIN)
    return _COMMENT.sub("", text) if "#" in text else text


def _points(words: "_Words") -> PointSet:
    numbers = words.integers()
    if not len(numbers):
        raise InputError(
            "{source} is empty: expected the count n, then n lines `x y`", source=words.source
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
    """The words of a cleaned text. Its `outline` has a byte for each word and each line's end."""

    def __init__(self, text: str | bytes, source: str) -> None:
        self.text, self.source = text, source
        # One byte for each character, and one at either end.
        self._bytes = b" %b\n" % (
            text if isinstance(text, bytes) else text.encode("ascii", "replace")
        )
        self._codes = np.frombuffer(self._bytes, np.uint8)
        marks = self._starts_word().view(np.uint8)
        marks |= (self._codes == ord("\n")) * np.uint8(_LINE_END)
        self.outline = marks.tobytes().translate(None, b"\0")
        self._count = self.outline.count(_WORD)
        if self._count > _MOST_WORDS:
            raise InputError(
                "{source} holds more than {most:,} points, the limit",
                source=source,
                most=MAX_POINTS,
            )

    @cached_property
    def widths(self) -> Integers:
        """The number of words on each line, so line k has the index k - 1."""
        ends = np.flatnonzero(np.frombuffer(self.outline, np.uint8) == _LINE_END)
        return np.diff(ends, prepend=-1) - 1

    def integers(self) -> Integers:
        """Every word as a number. NumPy reads one that is too long as the largest there is."""
        self._require_integers()
        numbers = np.fromstring(self._bytes, np.int64, self._count, sep=" ")
        outside = (numbers < -MAX_COORDINATE) | (numbers > MAX_COORDINATE)
        if outside.any():
            message = "{word!r} is outside the limits, -10^18 to 10^18"
            index = int(outside.argmax())
            raise self.error(self.line_of(index), message, word=_shown(self._word(index)))
        return numbers

    def line_of(self, index: int) -> int:
        """The line of the word with this index."""
        return int(self.widths.cumsum().searchsorted(index, "right")) + 1

    def error(self, line: int, id: str, /, **values: object) -> InputError:
        cause = InputError(id, **values)
        return InputError(
            "{source}, line {line}: {cause}", source=self.source, line=line, cause=cause
        )

    def _blank(self) -> NDArray[np.bool_]:
        return (self._codes == ord(" ")) | (self._codes == ord("\n"))

    def _starts_word(self) -> NDArray[np.bool_]:
        starts = self._blank()
        starts[1:] = starts[:-1] > starts[1:]
        starts[0] = False
        return starts

    def _require_integers(self) -> None:
        """A word is digits, with perhaps a sign before them."""
        codes, allowed = self._codes, self._blank()
        digit = codes - ord("0") < 10  # the bytes wrap round
        sign = codes == ord("-")
        sign |= codes == ord("+")
        sign[1:] &= allowed[:-1]
        sign[:-1] &= digit[1:]
        allowed |= digit
        allowed |= sign
        if allowed.all():
            return
        index = int(np.count_nonzero(self._starts_word()[: allowed.argmin() + 1])) - 1
        word = self._word(index)
        message = "{word!r} is not an integer"
        if _WHOLE.fullmatch(word):
            message += ": write it in digits, with no point or exponent"
        raise self.error(self.line_of(index), message, word=_shown(word))

    def _word(self, index: int) -> str:
        start = np.flatnonzero(self._starts_word())[index]
        length = self._blank()[start:].argmax()
        word = self.text[start - 1 : start - 1 + length]
        return word.decode() if isinstance(word, bytes) else word


def _shown(word: str) -> str:
    return word if len(word) <= 30 else word[:27] + "..."


def _reject_triples(words: _Words) -> None:
    if bytes([_WORD] * 3) not in words.outline:
        return
    widths = words.widths
    if widths.max() == 3 and widths[words.line_of(0) - 1] == 1:
        raise words.error(int(widths.argmax()) + 1, "expected 2 numbers, x and y, but found 3")


def _wrong_count(words: _Words, count: int, coordinates: int) -> InputError:
    """Blame the line that most likely made the count and the coordinates disagree."""
    start = words.line_of(0)
    header, rest = words.widths[start - 1], words.widths[start:]
    lines, odd = np.count_nonzero(rest), np.flatnonzero((rest != 0) & (rest != 2))
    if header == 2 and not len(odd):
        return words.error(start, "expected the count n alone, before the points; found 2 numbers")
    if not 1 <= count <= MAX_POINTS:
        message = "the count must be from 1 to {most:,}, not {count}"
        return words.error(start, message, most=MAX_POINTS, count=count)
    if len(odd) and header == 1 and (lines == count or 2 * len(odd) <= lines):
        line, found = start + 1 + int(odd[0]), int(rest[odd[0]])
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
