"""The rules of a heap game, read from the settings that flags and game files share."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Literal

from stonefield.models.errors import InputError
from stonefield.models.exam.arithmetic import names_in, substitute
from stonefield.models.exam.game import Counting, Stuck
from stonefield.models.exam.parsing.letters import letter_meanings, spare_letters, words_in
from stonefield.models.exam.parsing.moves import Changes, MoveRule, parse_moves
from stonefield.models.exam.parsing.ranges import Range, parse_ranges
from stonefield.models.exam.parsing.settings import (
    CONDITION_KEYS,
    EXAMPLES,
    LISTS,
    Setting,
    Settings,
    parse_choice,
)
from stonefield.models.exam.parsing.syntax import (
    MAX_HEAPS,
    UNKNOWN_LETTERS,
    Fragment,
    canonical,
    heap_names,
    heap_words,
    plain_words,
)
from stonefield.models.exam.players import PETYA_AND_VANYA, Player, Players
from stonefield.models.expressions import Expression
from stonefield.models.signs import AT_LEAST, AT_MOST

_NAME = re.compile(r"[^\W\d_][\w -]{0,39}")
_WHOSE: Mapping[str, Any] = {
    "opponent": "opponent",
    "own": "own",
    "no": None,
    "соперник": "opponent",
    "свой": "own",
    "нет": None,
}
_CHOICES: Mapping[str, Mapping[str, Any]] = {
    "misere": {"yes": True, "no": False, "true": True, "false": False, "да": True, "нет": False},
    "counting": {"window": "window", "real": "real", "окно": "window", "сделанные": "real"},
    "stuck": {"loses": "loses", "wins": "wins", "проигрывает": "loses", "выигрывает": "wins"},
}


@dataclass(frozen=True)
class Rules:
    """A heap game. Expressions name heaps (`a`, `b`) and unknowns (`s`, `n`)."""

    start: tuple[Expression, ...]
    unknowns: Mapping[str, Range]
    moves: tuple[MoveRule, ...]
    end: Expression | None = None
    win_if: Expression | None = None
    allowed: Expression | None = None
    opening: tuple[MoveRule, ...] = ()
    no_repeat: Literal["opponent", "own"] | None = None
    misere: bool = False
    counting: Counting | None = None
    stuck: Stuck | None = None
    # The setting that chose the starts, for errors. It is no part of the game.
    origin: tuple[str, Setting] = field(default=("start", Setting("")), compare=False, repr=False)
    start_if: Expression | None = None  # names unknowns only
    not_repeated: tuple[Changes, ...] = ()  # the moves that `no_repeat` is about, if not all
    players: Players = field(default=PETYA_AND_VANYA, compare=False, repr=False)

    @property
    def heaps(self) -> list[str]:
        return heap_names(len(self.start))


def parse_rules(settings: Settings) -> Rules:
    if not settings.get("start"):
        raise InputError(
            'the game needs its start, as in --start "{example}"', example=EXAMPLES["start"]
        )
    if not settings.get("moves"):
        raise InputError(
            'the game needs its moves, as in --moves "{example}"', example=EXAMPLES["moves"]
        )
    for key in settings.keys() - set(LISTS):
        for again in settings[key][1:]:
            with again.reading(key) as text:
                raise text.error("{key} is given twice", key=key)
    with settings["start"][0].reading("start") as text:
        start = _parse_start(text)
    ranges: dict[str, Range] = {}
    for setting in settings.get("range", ()):
        with setting.reading("range") as text:
            ranges = parse_ranges(text)
    heaps = heap_names(len(start))
    words = heap_words(heaps) | letter_meanings(start, ranges, settings)
    end, win_if, allowed = (_parse_condition(key, settings, heaps, words) for key in CONDITION_KEYS)
    read = partial(parse_moves, heaps=heaps, words=words, spare=spare_letters(start, ranges, words))
    moves, opening = (_parse_all_moves(key, settings, read) for key in ("moves", "opening"))
    used = [*names_in(*start, end, win_if, allowed)]
    used += [name for move in moves + opening for name in sorted(move.names)]
    letters = [name for name in dict.fromkeys(used) if name in set(UNKNOWN_LETTERS)]
    for setting in settings.get("range", ()):
        with setting.reading("range") as text:
            if not letters:
                raise text.error("there is a range but no unknown: put S in the start")
            if unused := sorted(ranges.keys() - {"", *letters}):
                raise text.error("the game has no unknown {letter}", letter=unused[0].upper())
    unknowns = {letter: ranges.get(letter, ranges.get("", Range(1))) for letter in letters}
    misere, counting, stuck = (parse_choice(x, settings, _CHOICES[x]) for x in _CHOICES)
    no_repeat, not_repeated = _parse_ban(settings, read, moves + opening)
    chooser = next(key for key in ("start-if", "range", "start") if settings.get(key))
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
        start_if=_parse_start_if(settings, start, letters),
        not_repeated=not_repeated,
        players=_parse_players(settings),
    )


def _parse_players(settings: Settings) -> Players:
    for setting in settings.get("players", ()):
        with setting.reading("players") as text:
            names = [Player(name.text) for name in text.split(r",|\s(?:and|и)\s")]
            if len(names) != 2 or names[0] == names[1] or not all(map(_NAME.fullmatch, names)):
                raise text.error("expected two names, with the first to move first")
            return Players(*names)
    return PETYA_AND_VANYA


def _parse_start(text: Fragment) -> tuple[Expression, ...]:
    if re.fullmatch(r"\([^()]*\)|\[[^][]*\]", text.text):
        text = text.cut(1, -1)
    items = text.items()
    if len(items) > MAX_HEAPS:
        raise text.error("a game has at most {limit} heaps", limit=MAX_HEAPS)
    heaps = []
    for item in items:
        letters = [x for x in map(canonical, item.text) if x in set(UNKNOWN_LETTERS)]
        lone = letters if not re.search(r"[^\W\d]{2}", item.text) else list(UNKNOWN_LETTERS)
        heaps.append(item.number(plain_words(*dict.fromkeys(["s", *lone]))))
        if not any(names_in(heaps[-1])) and item.constant() < 0:
            raise item.error("a heap cannot be negative")
    return tuple(heaps)


def _parse_condition(
    key: str, settings: Settings, heaps: Sequence[str], words: Mapping[str, Expression]
) -> Expression | None:
    for setting in settings.get(key, ()):
        with setting.reading(key) as text:
            for letter in sorted(words_in(settings, key) - words.keys()):
                if f"{letter}0" in words:
                    raise text.error(
                        "{letter} is unclear here: write sum, {heaps} for the heaps as they are "
                        "now, or {letter}0 for its value at the start",
                        letter=letter.upper(),
                        heaps=", ".join(heaps),
                    )
            bare = len(heaps) == 1 and re.match(f"[<>={AT_LEAST}{AT_MOST}]", text.text)
            condition = text.condition(words, prefix=["a"] if bare else [])
            if not set(names_in(condition)) & set(heaps):
                raise text.error("this condition names no heap: use sum, product, min, max or a")
            return condition
    return None


def _parse_start_if(
    settings: Settings, start: Sequence[Expression], letters: Sequence[str]
) -> Expression | None:
    """Here a letter is always its unknown, and a heap is that of the start."""
    heaps = heap_names(len(start))
    for setting in settings.get("start-if", ()):
        with setting.reading("start-if") as text:
            condition = text.condition(plain_words(*letters) | heap_words(heaps))
            return substitute(condition, dict(zip(heaps, start, strict=True)))
    return None


def _parse_ban(
    settings: Settings, read: Callable[[Fragment], list[MoveRule]], moves: Sequence[MoveRule]
) -> tuple[Literal["opponent", "own"] | None, tuple[Changes, ...]]:
    """Whose last move may not be repeated, and which moves that is about: `opponent *2`."""
    for setting in settings.get("no-repeat", ()):
        with setting.reading("no-repeat") as text:
            whose = re.match(r"(\w+)[\s:,]*", text.text)
            if whose is None or whose[1].lower() not in _WHOSE:
                raise text.error("expected {one} or {other}", one="opponent", other="own")
            rest = text.cut(whose.end())
            listed = read(rest) if rest.text else []
            for move in listed:
                if all(move.changes != other.changes for other in moves):
                    raise rest.error("{move!r} is not one of the moves of the game", move=move.text)
            return _WHOSE[whose[1].lower()], tuple(move.changes for move in listed)
    return None, ()


def _parse_all_moves(
    key: str, settings: Settings, read: Callable[[Fragment], list[MoveRule]]
) -> tuple[MoveRule, ...]:
    moves = []
    for setting in settings.get(key, ()):
        with setting.reading(key) as text:
            moves += read(text)
    return tuple(dict.fromkeys(moves))
