"""Game files: one `key: value` a line, with the keys of the flags of `stonefield exam`.

Lines before the first `[heading]` hold for the whole file. A heading opens a part with questions
of its own, which may replace any rule. Where the top is no whole game, its questions are for the
parts that have none.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from os import PathLike
from pathlib import Path

from stonefield.models.errors import InputError, Message, pointing_at
from stonefield.models.exam.parsing.notation import PLAIN, Notation, parse_notation
from stonefield.models.exam.parsing.settings import EXAMPLES, FileLine, Sample, Setting, Settings
from stonefield.models.exam.parsing.syntax import at_place, explained
from stonefield.models.exam.questions import parse_question
from stonefield.models.exam.task import Task, task_from
from stonefield.models.io.text import read_text, source_name
from stonefield.models.signs import INVISIBLE

FORMAT = 1
GAP_MARK = "# Не понято:"  # begins a line for a clause of a statement that the file lacks
EXAMPLE_FOLDER = Path(__file__).parent / "examples"

_KEYS = (*EXAMPLES, "title", "format")
RUSSIAN_KEYS = {
    "start": "начало",
    "range": "диапазон",
    "start-if": "начало если",
    "moves": "ходы",
    "end": "конец",
    "win-if": "победа если",
    "allowed": "допустимо",
    "opening": "первый ход",
    "no-repeat": "без повтора",
    "misere": "поддавки",
    "counting": "счёт",
    "stuck": "без хода",
    "ask": "вопрос",
    "players": "игроки",
    "order": "порядок",
    "separator": "разделитель",
    "if-none": "если нет",
}
_ALIASES = {
    "move": "moves",
    "heaps": "start",
    "misère": "misere",
    "question": "ask",
    "название": "title",
    "формат": "format",
    "счет": "counting",
    "ход": "moves",
    **{word.replace(" ", "-"): key for key, word in RUSSIAN_KEYS.items()},
}
_LINE = re.compile(r"(?:--)?([^\W\d][\w\s-]*?)\s*[:=：]\s*(.*)")
_QUOTED = re.compile(r"""["'“”„«‘]([^"'“”«»‘’]*)["'“”»’]""")

Section = tuple[str, dict[str, list[Setting]]]  # a heading, and the settings under it


@dataclass(frozen=True)
class Part:
    """A task with the questions that a game file asks about it, and how to write their answers."""

    heading: str
    task: Task
    questions: tuple[str, ...]
    notation: Notation = PLAIN


def example_games() -> dict[str, Path]:
    """The game files that ship with Stonefield, by name."""
    return {path.stem: path for path in sorted(EXAMPLE_FOLDER.glob("*.game"))}


def read_game(
    path: str | PathLike[str], overrides: Mapping[str, Sequence[str]] | None = None
) -> list[Part]:
    """The parts of a game file, or of the shipped example of that name."""
    if not Path(path).is_file():
        path = example_games().get(str(path).removesuffix(".game"), path)
    return parse_game(read_text(path), source_name(path), overrides)


def parse_game(
    text: str, source: str = "the game", overrides: Mapping[str, Sequence[str]] | None = None
) -> list[Part]:
    """The parts of a game file's text. `overrides` replace its settings, as flags do.

    A file that still marks a gap is refused: its answers would be those of another game.
    """
    for number, clause in marked_gaps(text).items():
        with at_place(FileLine(source, number)):
            raise InputError(
                "this part of the statement was not understood: «{clause}»\n"
                "Put what it says into the rules or the questions, and then delete this line.",
                clause=clause,
            )
    (_, common), *sections = read_sections(text, source)
    flags = _as_settings(overrides or {})
    shared = {key: value for key, value in common.items() if key != "ask"}
    parts = [(heading, _layered(shared, own)) for heading, own in sections]
    if _only_a_template(common | flags, [own for _, own in sections]):
        parts = [(heading, _layered(common, own)) for heading, own in sections]
    elif "ask" in common or not parts:
        parts.insert(0, ("", common))
    elif "ask" in flags and {"start", "moves"} <= (common | flags).keys():
        parts = [("", common)]
    if "ask" in flags and not parts[0][0]:
        del parts[1:]  # the user's own questions are about the main game
    return [_part(heading, _layered(own, flags), source) for heading, own in parts]


def marked_gaps(text: str) -> dict[int, str]:
    """What each mark of a gap quotes, by the number of its line."""
    lines = enumerate((line.strip(f" \t\r{INVISIBLE}") for line in text.split("\n")), 1)
    return {n: x.removeprefix(GAP_MARK).strip() for n, x in lines if x.startswith(GAP_MARK)}


def _only_a_template(top: Settings, parts: Sequence[Settings]) -> bool:
    """Whether the top asks questions, but leaves it to every part to complete the game."""
    if "ask" not in top or not parts:
        return False
    if all("ask" in own for own in parts) and {"start", "moves"} <= top.keys():
        return False
    return any(
        key not in top and all(key in own for own in parts) for key in ("start", "moves", "end")
    )


def _layered(
    below: dict[str, list[Setting]], above: dict[str, list[Setting]]
) -> dict[str, list[Setting]]:
    """`above` on top of `below`. A start that removes the unknowns removes what was about them."""
    about_unknowns = ("range", "start-if", "ask")
    plain = {key: value for key, value in below.items() if key not in about_unknowns} | above
    numeric = any(not re.search(r"[^\W\d]", start.text) for start in above.get("start", ()))
    if numeric and "moves" in plain and not task_from(plain).unknowns:
        return plain
    return below | above


def part_from_flags(flags: Mapping[str, Sequence[str]]) -> Part:
    return _part("", _as_settings(flags), "")


def _as_settings(flags: Mapping[str, Sequence[str]]) -> dict[str, list[Setting]]:
    if unknown := sorted(flags.keys() - EXAMPLES.keys()):
        raise InputError(
            "unknown setting {key!r}: use {keys}", key=unknown[0], keys=", ".join(EXAMPLES)
        )
    return {
        key: [Setting(text) for text in ([texts] if isinstance(texts, str) else texts)]
        for key, texts in flags.items()
    }


def _part(heading: str, settings: Settings, source: str) -> Part:
    for key in ("start", "moves"):
        if source and key not in settings:
            place = Message("{source}", source=source)
            if heading:
                place = Message("{source}, [{heading}]", source=source, heading=heading)
            with explained(place, Sample(key, in_file=True)):
                raise InputError("no start") if key == "start" else InputError("no moves")
    task = task_from(settings)
    questions = [parse_question(asked, task) for asked in settings.get("ask", ())]
    notation = parse_notation(settings, any(x.gives_pairs(task) for x in questions))
    return Part(heading, task, tuple(question.text for question in questions), notation)


def read_sections(text: str, source: str = "the game") -> list[Section]:
    """The top of a file and then its parts, as they stand. They need not make a game."""
    sections: list[Section] = [("", {})]
    for number, whole in enumerate(text.split("\n"), 1):
        line = re.sub(f"[{INVISIBLE}]", "", whole.partition("#")[0]).strip()
        place = FileLine(source, number)
        if heading := re.fullmatch(r"\[(.*)\]", line):
            sections.append((heading[1].strip() or str(len(sections)), {}))
        elif line:
            with at_place(place):
                key, value = _read_line(line)
            if key in EXAMPLES:
                sections[-1][1].setdefault(key, []).append(Setting(value, place))
    return sections


def _read_line(line: str) -> tuple[str, str]:
    match = _LINE.fullmatch(line)
    if match is None:
        raise pointing_at(
            line, 0, "expected 'key: value', as in 'moves: +1,*2', or a comment after #"
        )
    key = re.sub(r"[\s_-]+", "-", match[1].lower())
    key, value = _ALIASES.get(key, key), match[2]
    if key not in _KEYS:
        if close := get_close_matches(key, [*_KEYS, *_ALIASES], 1):
            raise pointing_at(
                line,
                0,
                "unknown key {key!r}: did you mean {close!r}?",
                key=match[1],
                close=close[0],
            )
        keys = ", ".join(_KEYS)
        raise pointing_at(line, 0, "unknown key {key!r}: use {keys}", key=match[1], keys=keys)
    if quoted := _QUOTED.fullmatch(value):
        value = quoted[1]
    if key == "format" and value != str(FORMAT):
        raise InputError(
            "this release reads game files of format {known}, not {given!r}",
            known=FORMAT,
            given=value,
        )
    return key, value
