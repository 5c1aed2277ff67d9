"""The page's own Russian for the words of a game file, in its text and in messages about it."""

import re
from collections.abc import Sequence

from stonefield.models.errors import Message
from stonefield.models.exam.files import RUSSIAN_KEYS
from stonefield.models.exam.parsing.settings import FileLine, Sample

# Each is read as its English is.
_WORDS = {
    "sum": "сумма",
    "product": "произведение",
    "heap": "куча",
    "other": "другая",
    "new": "стало",
    "even": "чётно",
    "odd": "нечётно",
    "and": "и",
    "or": "или",
    "not": "не",
    "if": "если",
    "for": "для",
    "in": "из",
    "all": "все",
    "pass": "пропуск",
    "once": "однажды",
    "twice": "дважды",
    "times": "раз",
    "each": "каждому",
    "yes": "да",
    "no": "нет",
    "opponent": "соперник",
    "own": "свой",
    "window": "окно",
    "real": "сделанные",
    "loses": "проигрывает",
    "wins": "выигрывает",
    "rising": "возрастание",
    "falling": "убывание",
    "space": "пробел",
    "none": "нет",
    "comma": "запятая",
    "bare comma": "запятая без пробела",
    "semicolon": "точка с запятой",
    "winner": "победитель",
    "class": "класс",
    "move": "ход",
    "plays": "партии",
    "nodes": "вершины",
}
_KEYS = RUSSIAN_KEYS | {"title": "название", "format": "формат"}
_WORD = re.compile(rf"\b(?:{'|'.join(_WORDS)})\b")
# The values of messages that list words of a game file, with the Russian for those words.
_LISTS = dict.fromkeys(("key", "keys", "close"), _KEYS)
_CHOICES = ("one", "other", "facts")  # their words stand in a sentence, so they get quotes
_LISTS |= dict.fromkeys((*_CHOICES, "names"), _WORDS)


def _setting(key: str, text: str) -> str:
    """A question stays in Latin letters, since В and П can be taken for the players' initials."""
    return text if key in ("ask", "players") else _WORD.sub(lambda word: _WORDS[word[0]], text)


def in_russian(game: str) -> str:
    """A game file that the statement reader wrote, in the words that «Запись» teaches."""
    lines = []
    for line in game.split("\n"):
        hidden = "# " if line.startswith("# ") else ""
        key, colon, text = line.removeprefix(hidden).partition(":")
        lines.append(f"{hidden}{_KEYS[key]}{colon}{_setting(key, text)}" if key in _KEYS else line)
    return "\n".join(lines)


def for_the_page(message: Message, labels: Sequence[str] = ()) -> Message:
    """With no flags or English. If the form wrote the game, `labels` name each line's field."""
    if isinstance(message, Sample):
        text = "мин:В2" if message.key == "ask" else _setting(message.key, message.text)
        return Message(text if labels else f"{_KEYS[message.key]}: {text}")
    if isinstance(message, FileLine) and labels:
        return Message("поле «{label}»", label=labels[message.number - 1])
    if isinstance(message, FileLine):
        return Message("строка {number}", number=message.number)
    values = dict(message.values)
    example, cause = values.get("example"), values.get("cause")
    is_typed_otherwise = isinstance(example, Sample) and example.key not in ("start", "moves")
    if labels and is_typed_otherwise and isinstance(cause, Message):
        return for_the_page(cause, labels)
    for name, value in values.items():
        if isinstance(value, Message):
            values[name] = for_the_page(value, labels)
        elif name in _LISTS:
            words = [_LISTS[name].get(x, x) for x in str(value).split(", ")]
            values[name] = ", ".join(f"«{x}»" if name in _CHOICES else x for x in words)
    return Message(message.id, **values)
