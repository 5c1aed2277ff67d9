"""The lines above a table's rows: telling titles from headers, and both from the first row.

A row taken for a title would shift every row, and a header taken for one could swap columns.
So a line that might be either is refused.
"""

import re
from dataclasses import dataclass

from ...errors import InputError
from ..table import RULE_TITLE, RULE_VERSION, Row

Columns = tuple[str, ...]

NOTE = "note"  # a last column that is not read

_NAMES = {
    "z": "z s n count size pile stones количество кол размер камней куча",
    "up": "up u north ↑ вверх наверх",
    "right": "right r east → вправо направо",
    "down": "down d south ↓ вниз",
    "left": "left l west ← влево налево",
    "stay": "stay stays keep kept остаётся остается остаток",
    NOTE: "note notes remark remarks comment comments примечание комментарий",
}
_COLUMNS = {word: name for name, words in _NAMES.items() for word in words.split()}
_FILLERS = {"to", "the", "of", "number", "num", "send", "sent", "move", "moved", "во", "кучи"}
_UNNAMED = {3: ("z", "right", "down"), 5: ("z", *Row._fields)}

_WORD = re.compile(r"[^\W_]+|[←↑→↓]")
_NAMELESS = re.compile(r"\W*(?:\w|\D*\d+)\W*")  # such as `a` or `Column 1`
_FIELD_SEPARATORS = (r"\s*[,;|\t]\s*", r'\s{2,}|"', r"[\s,;|:]+")
_DATES_AND_SIZES = re.compile(r"\d+([-./])\d+\1\d+|\d\d?:\d\d(?::\d\d)?|\d+\s*[xх×]\s*\d\d+")
_THREE_NUMBERS = re.compile(r"""(?<![\w.])\d+(?:\.\d*)?(?:[\s,;|"']+-?\d+(?:\.\d*)?){2}""")


@dataclass
class Heading:
    """What the lines so far say about the columns."""

    header: Columns = ()
    remarked: Columns = ()  # a header in a comment, as NumPy writes it
    mentioned: Columns = ()  # the directions in the order of a title or a comment
    title: str = ""  # the last one

    def read_comment(self, comment: str) -> None:
        names, _ = _named_fields(comment)
        if {"right", "down"} <= set(names) and "" not in names and len(set(names)) == len(names):
            self.remarked = names
        self._note_directions(comment)

    def takes(self, line: str) -> bool:
        """Whether `line` is a title or a header, and so no row."""
        if header := header_in(line):
            self.header = header
            return True
        version = re.match(rf"\W*{RULE_TITLE}\W+(\d+)", line)
        if version and version[1] != str(RULE_VERSION):
            raise InputError(f"rule format {version[1][:18]} needs a newer Stonefield")
        rest = _DATES_AND_SIZES.sub("date", line)
        words = _WORD.findall(rest)
        wordy = any(re.search(r"[^\W\d]{3}", word) for word in words)
        numbers = sum(word[0].isdigit() for word in words)
        if self.header and (numbers or not wordy):
            return False
        if wordy and (3 * numbers >= 2 * len(words) or _THREE_NUMBERS.search(rest)):
            raise InputError(
                "this could be a title or the first row. Start a title with #, and give a row a "
                "line of its own"
            )
        if numbers and not wordy and ("=" not in line or _THREE_NUMBERS.search(rest)):
            return False
        self._note_directions(line)
        self.title = line
        return True

    def columns(self, width: int) -> Columns:
        """The names of the columns, given how many cells the first row has."""
        remarked = self.remarked
        if remarked[:1] == ("z",) and width == len(remarked) - 1:
            remarked = remarked[1:]
        for names in filter(None, (self.header, remarked)):
            if not {"z", NOTE} & set(names) and width == len(names) + 1:
                return ("z", *names)
            if self.header or width == len(names):
                return names
        if width == 2:
            raise InputError(
                "two columns without a header could be right and down in either order, or z "
                "and one direction: add the header `right down`"
            )
        names = _UNNAMED.get(width, Row._fields)
        assumed = tuple(name for name in names if name != "z")
        if len(self.mentioned) == len(assumed) and self.mentioned != assumed:
            raise InputError(
                f"the text above says {', '.join(self.mentioned)}, but columns without a header "
                f"are read as {', '.join(names)}: add a header that names them"
            )
        fields = [field for field in re.split("[,;|\t]", self.title) if _WORD.search(field)]
        if len(fields) == width and not all(map(_NAMELESS.fullmatch, fields)):
            raise InputError(
                "the line above looks like a header, but its names are unknown: use z, up, right, "
                "down and left, or start it with # if it is a title"
            )
        return names

    def _note_directions(self, text: str) -> None:
        names = (_COLUMNS.get(w) for w in _WORD.findall(text) if len(w) > 1)
        if len(found := tuple(dict.fromkeys(n for n in names if n and n in Row._fields))) > 1:
            self.mentioned = found


def header_in(line: str) -> Columns:
    """The columns that `line` names, or none if it is not a header. An unknown first one is z."""
    names, fields = _named_fields(line)
    directions = set(names) & set(Row._fields)
    if names.count("") > 1 or not directions or len(names) - names.count("") < 2:
        return ()
    if "" in names[1:]:
        raise InputError(
            f"unknown column {fields[names.index('')]!r}: use z, up, right, down, left or stay, "
            "or start the line with # if it is a title"
        )
    if not {"right", "down"} <= directions or NOTE in names[:-1]:
        raise InputError("a header must name right and down, and notes must come last")
    names = (names[0] or "z", *names[1:])
    if len(set(names)) < len(names):
        raise InputError("the header names a column twice")
    return names


def _named_fields(line: str) -> tuple[Columns, list[str]]:
    """The line cut at the firmest separator that parts right from down, and each field's column."""
    for separator in _FIELD_SEPARATORS:
        fields = [field for field in re.split(separator, line) if _WORD.search(field)]
        names = tuple(map(_column, fields))
        if set(Row._fields) <= set(names) and not names[-1]:
            names = (*names[:-1], NOTE)
        if {"right", "down"} <= set(names) and "" not in names[1:]:
            break
    return names, fields


def _column(field: str) -> str:
    """The column that a field such as `Right`, `pile size` or `stones_down` names, or ""."""
    words = _WORD.findall(re.sub(r"(?<=\w)\s*\(.*\)", "", field))
    names = {_COLUMNS.get(word, "") for word in words if word not in _FILLERS}
    if len(names) > 1 and "z" not in words:
        names.discard("z")
    return names.pop() if len(names) == 1 else ""
