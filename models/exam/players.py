"""The two players, with their names in the cases that Russian needs."""

import re
from typing import NamedTuple

_CASES = ("gen", "dat", "acc", "ins")  # «у Пети», «Пете», «за Петю», «с Петей»
_ENDINGS = {
    "(?<=Перв|Втор)[ыо]й$": ("ого", "ому", "ого", "ым"),
    "ия$": ("ии", "ии", "ию", "ией"),
    "я$": ("и", "е", "ю", "ей"),
    "(?<=[жчшщ])а$": ("и", "е", "у", "ей"),
    "(?<=[гкх])а$": ("и", "е", "у", "ой"),
    "а$": ("ы", "е", "у", "ой"),
    "[йь]$": ("я", "ю", "я", "ем"),
    "(?<=[бвгджзклмнпрстфхцчшщ])$": ("а", "у", "а", "ом"),
}
_STEMS = {
    "^Лев$": "Льв",
    "^Пётр$": "Петр",
    "^Павел$": "Павл",
    "яц$": "йц",
    "(?<=[чшн])[оёе]к$": "к",
}
_BOYS = {"Петя", "Ваня", "Паша", "Вася", "Витя", "Коля", "Миша", "Дима", "Гоша", "Толя", "Федя"}


class Player(str):
    """A name in the nominative. `f"{player:gen}"` gives it in another of the `_CASES`."""

    def __format__(self, case: str) -> str:
        return " ".join(_declined(word, case) for word in self.split()) if case else str(self)


def _declined(word: str, case: str) -> str:
    """A name that fits no pattern, such as «Отто», has one form."""
    for whole, stem in _STEMS.items():
        word = re.sub(whole, stem, word)
    for ending, forms in _ENDINGS.items():
        if found := re.search(ending, word):
            return word[: found.start()] + forms[_CASES.index(case)]
    return word


class Players(NamedTuple):
    """`first` makes the first move."""

    first: Player
    second: Player

    @property
    def may_differ_in_gender(self) -> bool:
        """Whether one name is surely a boy's, and the other is not."""
        return len({name in _BOYS or not name.endswith(("а", "я")) for name in self}) > 1

    def swapped(self) -> "Players":
        return Players(self.second, self.first)


PETYA_AND_VANYA = Players(Player("Петя"), Player("Ваня"))
