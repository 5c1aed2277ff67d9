"""Answers, explanations, errors and help, in English or in Russian.

The English stands where it is used, and is the id of its Russian in ru.po. After a change there:

    pybabel compile -i models/exam/words/ru.po -o models/exam/words/ru.mo -l ru
"""

from functools import cache
from gettext import GNUTranslations
from pathlib import Path
from string import Formatter
from typing import Literal

from stonefield.models.errors import InputError, Message
from stonefield.models.exam.game import Outcome
from stonefield.models.exam.players import PETYA_AND_VANYA, Players
from stonefield.models.exam.words.russian import agreeing, ordinal

Language = Literal["en", "ru"]

_ENGLISH_NAMES = {"Петя": "Petya", "Ваня": "Vanya"}
_SCHOOL_NAMES = str.maketrans("WLD", "ВПН")


@cache
def _catalogue() -> GNUTranslations:
    with Path(__file__).with_name("ru.mo").open("rb") as file:
        return GNUTranslations(file)


class _Translator(Formatter):
    def translated(self, message: Message) -> str:
        template = _catalogue().gettext(message.id) if message.id else ""
        if not message.values:
            return template
        values = {name: self._value(name, value) for name, value in message.values.items()}
        return self.format(template, **values)

    def _value(self, name: str, value: object) -> object:
        """A text is kept, unless ru.po has it under the value's name, as a system's `cause` is."""
        if isinstance(value, Message):
            return self.translated(value)
        if isinstance(value, str):
            return _catalogue().pgettext(name, value)
        return value

    def convert_field(self, value: object, conversion: str | None) -> object:
        """A quoted text stands in Russian quotes."""
        if conversion == "r" and isinstance(value, str):
            return f"«{repr(value)[1:-1]}»"
        return super().convert_field(value, conversion)

    def format_field(self, value: object, format_spec: str) -> str:
        """`{n:ходов}` adds that noun. Spaces part thousands: a comma would mark a fraction."""
        if format_spec == "ходов" and isinstance(value, int):
            return f"{value} {agreeing(value, 'ход', 'хода', 'ходов')}"
        text = format(value, format_spec)
        return text.replace(",", " ") if format_spec == "," else text


class Voice:
    """Call it with a phrase in English and the values for its gaps.

    Any phrase may name the `players` as `{first}` and `{second}`, and in Russian as `{first:gen}`.
    """

    def __init__(self, lang: Language, players: Players = PETYA_AND_VANYA) -> None:
        if lang not in ("en", "ru"):
            raise InputError("the language is en or ru, not {given!r}", given=lang)
        self.russian = lang == "ru"
        names = [x if self.russian else _ENGLISH_NAMES.get(x, x) for x in players]
        self._names = dict(zip(players._fields, names, strict=True))

    def __call__(self, id: str, /, **values: object) -> str:
        return self.text(Message(id, **self._names | values))

    def text(self, message: Message) -> str:
        return _Translator().translated(message) if self.russian else str(message)

    def player(self, moves_made: int) -> str:
        return self._names["second" if moves_made % 2 else "first"]

    def winner(self, outcome: Outcome, moves_made: int = 0) -> str:
        """Who wins a position of this class."""
        return self.player(moves_made + 1 if outcome.result == "L" else moves_made)

    def ordinal(self, number: int) -> str:
        """The number of a move, as in "by his move 2" or «своим вторым ходом»."""
        return ordinal(number, "ым") if self.russian else str(number)

    def move(self, text: str) -> str:
        """A move as the user wrote it, but a pass as a verb that can follow a player's name."""
        if text.lower() in ("pass", "пропуск"):
            return self("passes")
        return text

    def label(self, name: object) -> str:
        """A class such as W1, under its school name in Russian."""
        return str(name).translate(_SCHOOL_NAMES) if self.russian and name != "BAD" else str(name)


RUSSIAN = Voice("ru")


def error_text(error: Exception | str, lang: Language = "en") -> str:
    """The message of an error about an exam game. Quoted input and unknown messages are kept."""
    return Voice(lang).text(error if isinstance(error, Message) else Message(str(error)))
