"""The lines above a table's rows: telling titles from headers, and both from the first row.

A row taken for a title would shift every row, and a header taken for one could swap columns.
So a line that might be either is refused. The columns come from a header, or else from the number
of cells, and then only if nothing above the rows suggests another order.
"""

import re
from dataclasses import dataclass, field

from stonefield.models.errors import InputError
from stonefield.models.field.table import RULE_TITLE, RULE_VERSION, Row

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
_MARGIN = re.compile(r"[\s,;|\"']*")
_FIELD_SEPARATORS = (r"\s*[,;|\t]\s*", r'\s{2,}|"', r"[\s,;|:]+")
_DATES_AND_SIZES = re.compile(
    r"(?<!\d)(?:\d+([-./])\d+\1\d+|\d\d?:\d\d(?::\d\d)?|\d+\s*[xх×]\s*\d\d+)"
)
# What pandas calls columns that have no names. It is no first row: a pile of 1 cannot send 2.
_NUMBERED_COLUMNS = re.compile(r"\W*0\W+1\W+2(?:\W+3(?:\W+4)?)?\W*")
_THREE_NUMBERS = re.compile(r"""(?<![\w.])\d+(?:\.\d*)?(?:[\s,;|"']+-?\d+(?:\.\d*)?){2}""")


@dataclass
class Heading:
    """What the lines so far say about the columns."""

    header: Columns = ()
    remarked: set[Columns] = field(default_factory=set)  # headers in comments, as NumPy's
    mentioned: list[Columns] = field(default_factory=list)  # the columns that any text lists
    stacked: Columns = ()  # the last titles, if each is just the name of a column
    title: str = ""  # the last one
    margin: int = 0  # the empty cells before the header's first

    def read_comment(self, comment: str, alone: bool) -> None:
        """Only a comment that is `alone` on its line can be a header."""
        if alone and (names := header_in_comment(comment)):
            self.remarked.add(names)
            self.margin = margin(comment)
        self._note_parts(comment)

    def takes(self, line: str) -> bool:
        """Whether `line` is a title or a header, and so no row."""
        if header := header_in(line):
            if self.header not in ((), header):
                raise InputError("this header differs from the one above it")
            self.header = header
            return True
        if self.header and "z" not in self.header and _column(line) == "z":
            self.header = ("z", *self.header)  # pandas prints its index's name on the next line
            return True
        if not self.header and _NUMBERED_COLUMNS.fullmatch(line):
            return True
        version = re.match(rf"\W*{RULE_TITLE}\W+(\d+)", line)
        if version and version[1] != str(RULE_VERSION):
            raise InputError(
                "rule format {version} needs a newer Stonefield", version=version[1][:18]
            )
        rest = _DATES_AND_SIZES.sub("date", line)
        words = _WORD.findall(rest)
        wordy = any(re.search(r"[^\W\d]{3}", word) for word in words)
        numbers = sum(word[0].isdigit() for word in words)
        noted = any(NOTE in names for names in self.remarked)
        if (self.header or noted) and (numbers or not wordy):
            return False
        if wordy and (3 * numbers >= 2 * len(words) or _THREE_NUMBERS.search(rest)):
            raise InputError(
                "this could be a title or the first row. Start a title with #, and give a row a "
                "line of its own"
            )
        if numbers and not wordy and ("=" not in line or _THREE_NUMBERS.search(rest)):
            return False
        self._note_parts(line)
        self.title = line
        self.stacked = (*self.stacked[-9:], line) if _column(line) else ()
        return True

    def close(self) -> None:
        """The rows begin. A web page may have given each cell of the header a line."""
        self.header = self.header or header_in("|".join(self.stacked))

    def columns(self, width: int) -> Columns:
        """The names of the columns, given how many cells the first row has."""
        if self.header:
            return _fitted(self.header, width) or self.header
        fitting = {_fitted(names, width) or _unlabelled(names, width) for names in self.remarked}
        if len(fitting := fitting - {()}) > 1:
            raise InputError("the comments above name the columns in two ways: keep one")
        return fitting.pop() if fitting else self._by_width(width)

    def _by_width(self, width: int) -> Columns:
        if width == 2:
            raise InputError(
                "two columns without a header could be right and down in either order, or z "
                "and one direction: add the header `right down`"
            )
        names = _UNNAMED.get(width, Row._fields)
        assumed = tuple(name for name in names if name != "z")
        rivals = [said for said in self.mentioned if _rivals(said, names)]
        rivals += (tuple(n for n in said if n not in ("z", NOTE)) for said in sorted(self.remarked))
        if rival := next((parts for parts in rivals if parts != assumed), None):
            raise InputError(
                "the text above says {said}, but columns without a header "
                "are read as {names}: add a header that names them",
                said=", ".join(rival),
                names=", ".join(names),
            )
        if _may_be_header(self.title, width):
            raise InputError(
                "the line above looks like a header, but its names are unknown: use z, up, right, "
                "down and left, or start it with # if it is a title"
            )
        return names

    def _note_parts(self, text: str) -> None:
        names = dict.fromkeys(_COLUMNS.get(word, "") for word in _WORD.findall(text))
        for parts in (Row._fields, (*Row._fields, "stay"), ("z", *Row._fields, "stay")):
            found = tuple(name for name in names if name in parts)
            if found not in self.mentioned:
                self.mentioned.append(found)


def _fitted(names: Columns, width: int) -> Columns:
    """The columns of a row of `width` cells under `names`, or none if it does not fit.

    A note may be missing or have many words. The index of the rows may have no name.
    """
    if NOTE in names:
        return names if width >= len(names) - 1 else ()
    if "z" not in names and width == len(names) + 1:
        return ("z", *names)
    return names if width == len(names) else ()


def _unlabelled(names: Columns, width: int) -> Columns:
    """`# z: up right down left` also stands over rows that leave their z out."""
    return names[1:] if names[0] == "z" and NOTE not in names and width == len(names) - 1 else ()


def _rivals(said: Columns, names: Columns) -> bool:
    """Whether a text that lists `said` could mean them as the columns, in place of `names`."""
    if "z" in said:
        return said[0] == "z" != names[0] and len(said) == len(names)
    return len(said) in (len(names), sum(name != "z" for name in names))


def _may_be_header(title: str, width: int) -> bool:
    """Whether `title` has a name for each column. `a b c d` and `Column 1` name nothing."""
    for separator in ("[,;|\t]", r"\s"):
        names = [name for part in re.split(separator, title) if (name := part.strip(" \"',;|"))]
        if len(names) == width:
            numbered = all(re.fullmatch(r"\D*\d+\W*|[xх×]", name) for name in names)
            return not numbered and "".join(names) not in "abcde"
    return False


def margin(line: str) -> int:
    """How many separators stand before the first cell."""
    before = _MARGIN.match(line)
    return sum(map(before[0].count, ",;|\t")) if before else 0


def header_in_comment(comment: str) -> Columns:
    """The columns that a comment names, if it holds nothing else."""
    names, _ = _named_fields(comment)
    sound = "" not in names and NOTE not in names[:-1] and len(set(names)) == len(names)
    return names if sound and {"right", "down"} <= set(names) else ()


def header_in(line: str) -> Columns:
    """The columns that `line` names, or none if it is not a header. An unknown first one is z."""
    names, fields = _named_fields(line)
    directions = set(names) & set(Row._fields)
    if names.count("") > 1 or not directions or len(names) - names.count("") < 2:
        return ()
    if "" in names[1:]:
        raise InputError(
            "unknown column {name!r}: use z, up, right, down, left or stay, "
            "or start the line with # if it is a title",
            name=fields[names.index("")],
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
        fields = [part for part in re.split(separator, line) if _WORD.search(part)]
        names = tuple(map(_column, fields))
        if set(Row._fields) <= set(names) and not names[-1]:
            names = (*names[:-1], NOTE)
        if {"right", "down"} <= set(names) and "" not in names[1:]:
            break
    return names, fields


def _column(cell: str) -> str:
    """The column that a cell such as `Right`, `pile size` or `stones_down` names, or ""."""
    words = _WORD.findall(re.sub(r"(?<=\w)\s*\(.*\)", "", cell))
    names = {_COLUMNS.get(word, "") for word in words if word not in _FILLERS}
    if len(names) > 1 and "z" not in words:
        names.discard("z")
    return names.pop() if len(names) == 1 else ""
