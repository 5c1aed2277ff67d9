"""The rules of a heap game, read from the settings that flags and game files share."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Literal

from ..errors import InputError
from ..expressions import Expression, Name
from .arithmetic import names_in
from .game import Counting, Stuck
from .moves import Move, parse_moves
from .ranges import Range, parse_ranges
from .syntax import (
    MAX_HEAPS,
    UNKNOWN_LETTERS,
    Fragment,
    canonical,
    explained,
    heap_names,
    heap_words,
    plain_words,
)

EXAMPLES = {
    "start": "5,S",
    "range": "1..39",
    "moves": "+1,*2",
    "end": "sum>=45",
    "win-if": "sum<=60",
    "allowed": "sum<=80",
    "opening": "+1,+2",
    "no-repeat": "opponent",
    "misere": "yes",
    "counting": "real",
    "stuck": "loses",
    "ask": "min:BAD",
}
LISTS = ("moves", "opening", "ask")  # the settings that may be given more than once
_CHOICES: Mapping[str, Mapping[str, Any]] = {
    "no-repeat": {"opponent": "opponent", "own": "own", "no": None}
    | {"соперник": "opponent", "свой": "own", "нет": None},
    "misere": {"yes": True, "no": False, "true": True, "false": False, "да": True, "нет": False},
    "counting": {"window": "window", "real": "real"},
    "stuck": {"loses": "loses", "wins": "wins"},
}


@dataclass(frozen=True)
class Setting:
    """What the user wrote for one rule. `place` is its file and line, and empty for a flag."""

    text: str
    place: str = ""

    @contextmanager
    def reading(self, key: str) -> Iterator[Fragment]:
        """The text, with the place and a correct example added to any error in it."""
        example = f"{key}: {EXAMPLES[key]}" if self.place else f'--{key} "{EXAMPLES[key]}"'
        with explained(self.place or f"--{key}", example):
            yield Fragment(self.text).cut(0)


Settings = Mapping[str, Sequence[Setting]]


@dataclass(frozen=True)
class Rules:
    """A heap game. Expressions name heaps (`a`, `b`) and unknowns (`s`, `n`)."""

    start: tuple[Expression, ...]
    unknowns: Mapping[str, Range]
    moves: tuple[Move, ...]
    end: Expression | None = None
    win_if: Expression | None = None
    allowed: Expression | None = None
    opening: tuple[Move, ...] = ()
    no_repeat: Literal["opponent", "own"] | None = None
    misere: bool = False
    counting: Counting | None = None
    stuck: Stuck | None = None
    origin: tuple[str, Setting] = ("start", Setting(""))  # the setting that chose the starts

    @property
    def heaps(self) -> list[str]:
        return heap_names(len(self.start))


def parse_rules(settings: Settings) -> Rules:
    for key in ("start", "moves"):
        if not settings.get(key):
            raise InputError(f'the game needs its {key}, as in --{key} "{EXAMPLES[key]}"')
    for key in settings.keys() - set(LISTS):
        for again in settings[key][1:]:
            with again.reading(key) as text:
                raise text.error(f"{key} is given twice")
    with settings["start"][0].reading("start") as text:
        start = _parse_start(text)
    ranges: dict[str, Range] = {}
    for setting in settings.get("range", ()):
        with setting.reading("range"):
            ranges = parse_ranges(setting.text)
    heaps = heap_names(len(start))
    words = heap_words(heaps) | _letters(start, ranges, settings)
    end, win_if, allowed = (
        _parse_condition(key, settings, heaps, words) for key in ("end", "win-if", "allowed")
    )
    moves, opening = (_parse_all_moves(key, settings, heaps, words) for key in ("moves", "opening"))
    used = [*names_in(*start, end, win_if, allowed)]
    used += [name for move in moves + opening for name in sorted(move.names)]
    letters = [name for name in dict.fromkeys(used) if name in set(UNKNOWN_LETTERS)]
    for setting in settings.get("range", ()):
        with setting.reading("range") as text:
            if not letters:
                raise text.error("there is a range but no unknown: put S in the start")
            if unused := sorted(ranges.keys() - {"", *letters}):
                raise text.error(f"the game has no unknown {unused[0].upper()}")
    unknowns = {letter: ranges.get(letter, ranges.get("", Range(1))) for letter in letters}
    no_repeat, misere, counting, stuck = (_parse_choice(key, settings) for key in _CHOICES)
    chooser = "range" if ranges else "start"
    return Rules(
        start=start,
        unknowns=unknowns,
        moves=moves,
        end=end,
        win_if=win_if,
        allowed=allowed,
        opening=opening,
        no_repeat=no_repeat,
        misere=bool(misere),
        counting=counting,
        stuck=stuck,
        origin=(chooser, settings[chooser][0]),
    )


def _parse_start(text: Fragment) -> tuple[Expression, ...]:
    if re.fullmatch(r"\([^()]*\)|\[[^][]*\]", text.text):
        text = text.cut(1, -1)
    items = text.items()
    if len(items) > MAX_HEAPS:
        raise text.error(f"a game has at most {MAX_HEAPS} heaps")
    heaps = []
    for item in items:
        letters = [x for x in map(canonical, item.text) if x in set(UNKNOWN_LETTERS)]
        lone = letters if not re.search(r"[^\W\d]{2}", item.text) else list(UNKNOWN_LETTERS)
        heaps.append(item.number(plain_words(*dict.fromkeys(["s", *lone]))))
        if not any(names_in(heaps[-1])) and item.constant() < 0:
            raise item.error("a heap cannot be negative")
    return tuple(heaps)


def _letters(
    start: Sequence[Expression], ranges: Mapping[str, Range], settings: Settings
) -> dict[str, Expression]:
    """What single letters mean in the rules: an unknown threshold, or the only heap.

    A letter of the start is not offered as a threshold, since `sum>=2S` could mean the heap as it
    was or as it is. Its first value is `S0`.
    """
    in_start = list(dict.fromkeys(names_in(*start)))
    written = " ".join(s.text for key in EXAMPLES for s in settings.get(key, ()) if key != "range")
    typed = {canonical(word) for word in re.findall(r"[^\W\d]\w*", written)}
    free = ranges.keys() if in_start else typed
    words = plain_words(*(x for x in UNKNOWN_LETTERS if x in free and x not in in_start))
    words |= {f"{letter}0": Name(letter) for letter in in_start}
    if len(start) == 1:
        words["heap"] = Name("a")
        end = " ".join(setting.text for setting in settings.get("end", ()))
        in_end = {canonical(word) for word in re.findall(r"[^\W\d]\w*\b(?!\()", end)}
        if not in_end & {"heap", *heap_words("a")}:
            if isinstance(start[0], Name):
                words[start[0].name] = Name("a")
            elif not in_start and "s" in in_end:
                words["s"] = Name("a")
    return words


def _parse_condition(
    key: str, settings: Settings, heaps: Sequence[str], words: Mapping[str, Expression]
) -> Expression | None:
    for setting in settings.get(key, ()):
        with setting.reading(key) as text:
            bare = len(heaps) == 1 and re.match("[<>=≤≥⩽⩾]", text.text)
            condition = text.condition(words, prefix=["a"] if bare else [])
            if not set(names_in(condition)) & set(heaps):
                raise text.error("this condition names no heap: use sum, product, min, max or a")
            return condition
    return None


def _parse_all_moves(
    key: str, settings: Settings, heaps: Sequence[str], words: Mapping[str, Expression]
) -> tuple[Move, ...]:
    moves = []
    for setting in settings.get(key, ()):
        with setting.reading(key):
            moves += parse_moves(setting.text, heaps, words)
    return tuple(dict.fromkeys(moves))


def _parse_choice(key: str, settings: Settings) -> Any:
    for setting in settings.get(key, ()):
        with setting.reading(key) as text:
            if text.text.lower() not in _CHOICES[key]:
                raise text.error("expected " + " or ".join(list(_CHOICES[key])[:2]))
            return _CHOICES[key][text.text.lower()]
    return None
