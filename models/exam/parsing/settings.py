"""What a flag or a line of a game file says, with its place."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TypeVar

from stonefield.models.errors import Message
from stonefield.models.exam.parsing.syntax import Fragment, explained, with_signs

Meaning = TypeVar("Meaning")

EXAMPLES = {
    "start": "5,S",
    "range": "1..39",
    "start-if": "K+S<=43",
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
    "players": "Оля, Марк",
    "order": "falling",
    "separator": "comma",
    "if-none": "0",
}
LISTS = ("moves", "opening", "ask")  # the settings that may be given more than once
CONDITION_KEYS = ("end", "win-if", "allowed")


class FileLine(Message):
    """A place in a game file."""

    def __init__(self, source: str, number: int) -> None:
        super().__init__("{source}, line {number}", source=source, number=number)
        self.number = number


class Sample(Message):
    """A correct setting, as a line of a file or else as a flag."""

    def __init__(self, key: str, in_file: bool, text: str = "") -> None:
        self.key, self.text = key, text or EXAMPLES[key]
        quoted = self.text if self.text.isalpha() else f'"{self.text}"'
        super().__init__(f"{key}: {self.text}" if in_file else f"--{key} {quoted}")


@dataclass(frozen=True)
class Setting:
    """What the user wrote for one rule. `place` is its file and line, and None for a flag."""

    text: str
    place: Message | None = None

    @contextmanager
    def reading(self, key: str) -> Iterator[Fragment]:
        """The text, with the place and a correct example added to any error in it."""
        with explained(self.place or f"--{key}", Sample(key, in_file=bool(self.place))):
            yield Fragment(with_signs(self.text)).cut(0)


Settings = Mapping[str, Sequence[Setting]]


def parse_choice(key: str, settings: Settings, choices: Mapping[str, Meaning]) -> Meaning | None:
    """What the chosen word means, or None if the key is not set."""
    for setting in settings.get(key, ()):
        with setting.reading(key) as text:
            if text.text.lower() not in choices:
                firsts = {meaning: word for word, meaning in reversed([*choices.items()])}
                *others, last = (word for word in choices if word in firsts.values())
                raise text.error("expected {one} or {other}", one=", ".join(others), other=last)
            return choices[text.text.lower()]
    return None
