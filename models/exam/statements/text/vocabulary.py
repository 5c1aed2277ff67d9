"""The senses that vocabulary.toml gives a word, in any of its forms."""

import re
import tomllib
from fractions import Fraction
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from snowballstemmer.russian_stemmer import RussianStemmer

_AS_CYRILLIC = str.maketrans("aceopxykmthbё", "асеорхукмтнве")
MOVE_VERBS = {"добавить", "убрать", "увеличить", "уменьшить", "умножить", "разделить"}
MOVE_VERBS |= {"удвоить", "утроить", "учетверить", "возвести", "заменить"}
_PLAIN_FORM = re.compile(r"(т[ьие]?|ся|л[аи]?|[^н][еи]м|ни[еяию]|нием)$")  # no gerund or participle
_DERIVED = re.compile(r"ост(ь|и|ью)$|щ\w+ся$")  # «совокупность» is no sum, «делящее» no multiple
_REFLEXIVE = re.compile(r"с[яь]$")
_SHORTEST_STEM, _SHORTEST_TYPO = 3, 7


class Token(NamedTuple):
    """`senses` maps each to its value, if it has one. An unknown word has none."""

    senses: dict[str, Any]
    start: int
    end: int


class Vocabulary:
    def __init__(self, data: dict[str, Any]) -> None:
        self._stem = lru_cache(maxsize=10_000)(RussianStemmer().stemWord)
        self.forms: dict[str, dict[str, Any]] = {}
        self._inflected: dict[str, list[tuple[str, dict[str, Any]]]] = {}  # by their first letters
        words = "|".join(data["page_words"].split())
        pieces = [*data["page_phrases"], rf"(?:{words})(?:[аеийоуыьюя]{{1,2}}[вгмх]?[оиу]?)?\b"]
        self.page_piece = re.compile("|".join(pieces), re.IGNORECASE | re.MULTILINE)
        for line in _entries(data["words"]):
            forms = line.removeprefix("= ")
            self._learn(forms, {forms.split()[0]: None}, by_stem=forms == line)
        for index, colour in enumerate(data["colours"].split()):
            self._learn(colour, {"COLOUR": index})
        for digits, forms in (x.split(" ", 1) for x in _entries(data["numbers"])):
            self._learn(forms, number(digits), by_stem=False)
        for digits, forms in (x.split(" ", 1) for x in _entries(data["ordinals"])):
            self._learn(forms, self.ordinal(int(digits), forms.split()[0]), by_stem=False)

    @staticmethod
    def ordinal(value: int, name: str = "") -> dict[str, Any]:
        return {"ORDINAL": value, name or {1: "первый", 2: "второй"}.get(value, "третий"): None}

    def _learn(self, forms: str, senses: dict[str, Any], by_stem: bool = True) -> None:
        for form in forms.split():
            self.forms.setdefault(form, {}).update(senses)
            if by_stem:
                self._inflected.setdefault(form[:_SHORTEST_STEM], []).append((form, senses))

    def senses(self, word: str) -> dict[str, Any]:
        if word in self.forms:
            return self.forms[word]
        if len(stem := self._stem(word)) < _SHORTEST_STEM:
            return {}
        alike = self._inflected.get(stem[:_SHORTEST_STEM], [])
        derived = bool(_DERIVED.search(word))
        kin = [(x, y) for x, y in alike if bool(_DERIVED.search(x)) == derived]
        if not _REFLEXIVE.search(word):  # «сложив» is no form of «сложиться»
            kin = [(x, y) for x, y in kin if not _REFLEXIVE.search(x)]
        found = [senses for form, senses in kin if stem in (form, self._stem(form))]
        senses = {sense: value for senses in found for sense, value in senses.items()}
        if _PLAIN_FORM.search(word) or not senses:
            return senses
        # «Умножив на 2, прибавить 3» is one move, and not two.
        return {x: senses[x] for x in senses if x not in MOVE_VERBS} or {"иное": None}

    def is_listed(self, word: str) -> bool:
        return word in self.forms

    def corrected(self, word: str) -> dict[str, Any]:
        """The senses of a long word with one wrong letter, unless it could be a number."""
        if len(word) < _SHORTEST_TYPO:
            return {}
        near = [senses for form, senses in self.forms.items() if _one_slip_apart(word, form)]
        agreed = near and all(senses == near[0] for senses in near)
        return near[0] if agreed and not any(near[0].values()) else {}


@cache
def vocabulary() -> Vocabulary:
    text = (Path(__file__).parent / "vocabulary.toml").read_text(encoding="utf-8")
    return Vocabulary(tomllib.loads(text))


def _entries(text: str) -> list[str]:
    return re.split(r"\n+| \| ", text.strip())


def _one_slip_apart(word: str, form: str) -> bool:
    """Whether a letter was changed, lost, added or swapped, other than in a prefix."""
    if word[:2] != form[:2] or abs(len(word) - len(form)) > 1:
        return False
    at = next((i for i, pair in enumerate(zip(word, form, strict=False)) if len({*pair}) > 1), 0)
    a, b = word[at:], form[at:]
    return a[1:] in (b[1:], b) or a == b[1:] or a == b[1::-1] + b[2:]


def number(digits: str) -> dict[str, Any]:
    """The senses of a number."""
    value = Fraction(digits.replace(",", "."))
    return {"NUMBER": int(value), digits: None} if value.denominator == 1 else {"FRACTION": value}


def folded(word: str) -> str:
    """In small letters, with Cyrillic ones for the Latin that look like them."""
    return word.lower().translate(_AS_CYRILLIC)
