"""Pasted text as tokens, each with the senses that the vocabulary gives it."""

import html
import re
import tomllib
import unicodedata
from collections.abc import Iterator
from fractions import Fraction
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from snowballstemmer.russian_stemmer import RussianStemmer

from ...signs import INVISIBLE, SIGNS

_SPELLINGS = {
    r"\\(?:leqslant|leq|le)(?![a-z])|=<|\uf0a3": "≤",  # U+F0A3 is ≤ in Word's Symbol font
    r"\\(?:geqslant|geq|ge)(?![a-z])|=>|\uf0b3": "≥",
    r"\\lt\b": "<",
    r"\\gt\b": ">",
    r"∈\s*\[\s*(\d+)\s*(?:[;,]|\.\.+)\s*(\d+)\s*\]": r" от \1 до \2",
    r"\([абвгabc]\)|[•●▪◦\uf0b7\uf02d]": "-",
    rf"\u00ad\s*|[{INVISIBLE}]": "",
    r"\\[(),; ]|[$«»“”„\"]|(?<![\dA-Z])\*|\*(?![\dA-Z])": " ",
}
_TOKEN = re.compile(
    r"""(?P<short>\bт\.\s*[ек]\b\.?|\bто\s+есть\b|\b(?:иными|другими)\s+словами|\bтак\s+как\b)
    |(?P<also>\bа\s+также\b)
    |(?P<besides>\bпри\s+этом\b)
    |(?P<same>\b(?:один\s+и\s+)?(?:тот|та|ту|той|том|так(?:ой|ое|ую))\s+же\b(?:\s+сам\w+)?)
    |(?P<onwards>\bи\s+(?:так\s+далее|т\.\s*д\b))
    |(?P<heading>\b(?:задание|задача|вопрос|тип|задания(?=\s*№?\s*19\s*[-–—]))\s*№?\s*\d+(?:\s*[-–—]\s*21)?(?:[._]\d+)?)
    |(?P<ordinal>\d-(?:[ыои]?[мй]|[ое]?го)\b)
    |(?P<number>\d+[.,]\d+(?=\s*раз)|\d+)(?:(?<=19)\.\d\b|-(?:ти|ми|х|ех|ух)\b)?
    |(?P<word>кол-во|[^\W\d_]+)
    |(?P<sign>[<>]=?|[=≤≥⩽⩾])
    |(?P<stop>[.?!…]+)
    |(?P<other>[^\s№])""",
    re.VERBOSE | re.IGNORECASE,
)
_PHRASES = {"besides": "причем", "also": "или", "same": "SAME", "onwards": "т.д."}
_GAME_WORDS = re.compile(r"\b(ход|кам[не]|куч|выигр|добав|убра|увелич|уменьш|раза?\b|S\b)")
_PLAYERS = re.compile(r"([А-ЯЁ][а-яё]+)\s+и\s+([А-ЯЁ][а-яё]+)")
_AS_CYRILLIC = str.maketrans("aceopxykmthbё", "асеорхукмтнве")
_AS_LATIN = {"Х": "X", "х": "X", "К": "K", "М": "M", "Ѕ": "S"}
_NAME_ENDINGS = ("", "а", "я", "и", "ы", "е", "у", "ю", "ей", "ой", "ом", "ем")
_LONGEST_WORD = 60  # of several words glued together
_SHORTEST_STEM, _SHORTEST_TYPO = 3, 7


class Token(NamedTuple):
    """`senses` maps each to its value, if it has one. An unknown word has none."""

    senses: dict[str, Any]
    start: int
    end: int


def clean(text: str) -> str:
    """The text without markup, and with what the page holds beside the statement blanked."""
    text = unicodedata.normalize("NFC", html.unescape(text))
    text = "".join(unicodedata.normalize("NFKC", c) if c.isalpha() else c for c in text)
    for spelling, plain in _SPELLINGS.items():
        text = re.sub(spelling, plain, text)
    text = "\n".join(" ".join(line.split()) for line in text.splitlines())
    for pattern in vocabulary().furniture:
        text = pattern.sub(lambda x: x[0] if _GAME_WORDS.search(x[0]) else " ", text)
    return text


class Vocabulary:
    def __init__(self, data: dict[str, Any]) -> None:
        self._stem = lru_cache(maxsize=10_000)(RussianStemmer().stemWord)
        self._forms: dict[str, dict[str, Any]] = {}
        self._inflected: dict[str, list[tuple[str, dict[str, Any]]]] = {}  # by their first letters
        self.light = {line.removeprefix("= ").split()[0] for line in data["light"].splitlines()}
        self.furniture = [re.compile(x, re.IGNORECASE | re.MULTILINE) for x in data["furniture"]]
        for line in filter(None, (data["light"] + data["words"]).splitlines()):
            forms = line.removeprefix("= ")
            self._learn(forms, {forms.split()[0]: None}, by_stem=forms == line)
        for index, colour in enumerate(data["colours"].split()):
            self._learn(colour, {"COLOUR": index})
        for digits, forms in data["numbers"].items():
            self._learn(forms, _number(digits), by_stem=False)
        for digits, forms in data["ordinals"].items():
            self._learn(forms, self.ordinal(int(digits), forms.split()[0]), " " not in forms)

    @staticmethod
    def ordinal(value: int, name: str = "") -> dict[str, Any]:
        return {"ORDINAL": value, name or {1: "первый", 2: "второй"}.get(value, "третий"): None}

    def _learn(self, forms: str, senses: dict[str, Any], by_stem: bool = True) -> None:
        for form in forms.split():
            self._forms.setdefault(form, {}).update(senses)
            if by_stem:
                self._inflected.setdefault(form[:_SHORTEST_STEM], []).append((form, senses))

    def senses(self, word: str) -> dict[str, Any]:
        if word in self._forms:
            return self._forms[word]
        alike = self._inflected.get(self._stem(word)[:_SHORTEST_STEM], [])
        if len(self._stem(word)) < _SHORTEST_STEM:
            return {}
        found = [senses for form, senses in alike if self._stem(form) == self._stem(word)]
        return {sense: value for senses in found for sense, value in senses.items()}

    def is_listed(self, word: str) -> bool:
        return word in self._forms

    def corrected(self, word: str) -> dict[str, Any]:
        """The senses of a long word with one wrong letter, unless it could be a number."""
        near = [
            senses
            for form, senses in self._forms.items()
            if len(word) >= _SHORTEST_TYPO and _one_slip_apart(word, form)
        ]
        agreed = near and all(senses == near[0] for senses in near)
        return near[0] if agreed and not any(near[0].values()) else {}


@cache
def vocabulary() -> Vocabulary:
    text = (Path(__file__).parent / "vocabulary.toml").read_text(encoding="utf-8")
    return Vocabulary(tomllib.loads(text))


def _one_slip_apart(word: str, form: str) -> bool:
    """Whether a letter was changed, lost, added or swapped, other than in a prefix."""
    if word[:2] != form[:2] or abs(len(word) - len(form)) > 1:
        return False
    at = next((i for i, pair in enumerate(zip(word, form, strict=False)) if len({*pair}) > 1), 0)
    a, b = word[at:], form[at:]
    return a[1:] in (b[1:], b) or a == b[1:] or a == b[1::-1] + b[2:]


def _number(digits: str) -> dict[str, Any]:
    value = Fraction(digits.replace(",", "."))
    return {"NUMBER": int(value) if value.denominator == 1 else value, digits: None}


def _folded(word: str) -> str:
    return word.lower().translate(_AS_CYRILLIC)


class Lexer:
    """Reads the `tokens` of a clean text. `names` are the players, as first mentioned."""

    def __init__(self, text: str) -> None:
        self.text, self._known = text, vocabulary()
        pairs = (match.groups() for match in _PLAYERS.finditer(text))
        self.names = next((x for x in pairs if not any(map(self._is_common, x))), ("Петя", "Ваня"))
        self._players: dict[str, dict[str, Any]] = {}
        for index, name in enumerate(map(_folded, self.names)):
            stem = re.sub("[аяйь]$|(?<=ав)е(?=л$)", "", name)
            self._players |= {stem + ending: {"WHOM": index} for ending in _NAME_ENDINGS}
            self._players[name] = {"WHO": index}
        self.tokens = self._compound(self._mended(self._unlabelled(list(self._scan()))))
        self.tokens.append(Token({".": None}, len(text), len(text)))

    def _is_common(self, word: str) -> bool:
        return self._known.is_listed(_folded(word))

    def _senses(self, word: str) -> dict[str, Any]:
        if re.fullmatch("[A-Zsknxy]", letter := _AS_LATIN.get(word, word)) and word not in "ABCI":
            return {"LETTER": letter.upper()} | ({"к": None} if word == "К" else {})
        if word in ("min", "max"):
            return self._known.senses(word)
        return self._players.get(_folded(word)) or self._known.senses(_folded(word))

    def _scan(self) -> Iterator[Token]:
        for match in _TOKEN.finditer(self.text):
            kind = match.lastgroup or ""
            text = match[kind]
            senses: dict[str, Any] = {}
            if kind == "word":
                senses = self._senses(text)
            elif kind == "number" and len(text) < 19:
                senses = _number(text)
            elif kind == "ordinal":
                senses = self._known.ordinal(int(text[0]))
            elif kind == "heading":
                senses = {"HEADING": re.findall(r"\d+", text)[0]}
            elif kind == "short":
                senses = {"т.к." if text.lower().rstrip(".").endswith("к") else "т.е.": None}
            elif kind in _PHRASES:
                senses = {_PHRASES[kind]: None}
            elif kind == "sign":
                senses = {"SIGN": "==" if text == "=" else SIGNS.get(text, text)}
            elif kind == "stop" or SIGNS.get(text, text) in ",;:-()+":
                senses = {"." if kind == "stop" else SIGNS.get(text, text): None}
            yield Token(senses, *match.span())

    def _unlabelled(self, tokens: list[Token]) -> list[Token]:
        """With `а)` and `1.` of a list as dashes, and the `19.` before a task as a heading."""
        kept: list[Token] = []
        depth, skip = 0, False
        for token, following in zip(tokens, [*tokens[1:], Token({}, 0, 0)], strict=False):
            if skip:
                skip = False
                continue
            text = self.text[token.start : token.end]
            before = kept[-1].senses.keys() if kept else {"."}
            bracket = ")" in following.senses and not depth and (text.isdigit() or len(text) == 1)
            dotted = text.isdigit() and "." in following.senses and before & {".", ":", ";"}
            alone = text.isdigit() and "." in before and self.text[token.end :][:1] in "\n"
            task = (
                text in ("19", "20", "21")
                and "." in before
                and self.text[following.start :][:1].isupper()
            )
            if bracket or dotted or alone or task:
                skip = bool(bracket or dotted)
                senses = {"HEADING": text} if text in ("19", "20", "21") else {"-": None}
                token = token._replace(senses=senses)
            depth = max(0, depth + ("(" in token.senses) - (")" in token.senses))
            kept.append(token)
        return kept

    def _mended(self, tokens: list[Token]) -> list[Token]:
        """With broken words joined, glued words parted, and slips of one letter corrected."""
        mended: list[Token] = []
        at = 0
        while at < len(tokens):
            joined = self._joined(tokens[at : at + 2]) or self._joined(tokens[at : at + 3])
            token = joined or tokens[at]
            while at < len(tokens) and tokens[at].end <= token.end:
                at += 1
            word = self.text[token.start : token.end]
            if token.senses or not word.isalpha() or len(word) > _LONGEST_WORD:
                mended.append(token)
            elif senses := self._known.corrected(_folded(word)):
                mended.append(token._replace(senses=senses))
            else:
                mended += self._parted(token) or [token]
        return mended

    def _joined(self, tokens: list[Token]) -> Token | None:
        """One word from halves with a line break, a hyphen or a space between them."""
        first, last = tokens[0], tokens[-1]
        halves = re.fullmatch(
            r"([^\W\d]+)(\s?-\s?|\s)([^\W\d]+)", self.text[first.start : last.end]
        )
        if halves is None or (first.senses and last.senses and halves[2] != "-\n"):
            return None
        senses = self._senses(halves[1] + halves[3])
        return Token(senses, first.start, last.end) if senses else None

    def _parted(self, token: Token) -> list[Token]:
        """The fewest known words that make up an unknown one, and of those the most listed."""
        best: dict[int, tuple[float, list[Token]]] = {token.start: (0, [])}
        for end in range(token.start + 1, token.end + 1):
            for start in [x for x in best if end - x <= 20]:
                word = self.text[start:end]
                senses = self._senses(word)
                if senses and (len(word) > 3 or self._is_common(word) or "LETTER" in senses):
                    price = best[start][0] + (1 if self._is_common(word) else 1.2)
                    if end not in best or price < best[end][0]:
                        best[end] = price, [*best[start][1], Token(senses, start, end)]
        parts = best.get(token.end, (0, []))[1]
        # A prefix is no preposition: «почему» is not «по чему».
        short = [x for x in parts if x.end - x.start < 3 and "LETTER" not in x.senses]
        prefixed = (
            len(parts) == 2
            and parts[0].end - token.start < 4
            and parts[0].senses.keys().isdisjoint(("в", "LETTER", "NUMBER"))
        )
        return parts if len(short) * 2 <= len(parts) and not prefixed else []

    def _compound(self, tokens: list[Token]) -> list[Token]:
        """With «сто тридцать» as one number."""
        joined: list[Token] = []
        for token in tokens:
            large = joined[-1].senses.get("NUMBER", 0) if joined else 0
            small = token.senses.get("NUMBER", 0)
            if large >= 20 and small and large % 10 ** len(str(small)) == 0:
                start = joined[-1].start
                if not re.search(r"\d", self.text[start : token.end]):
                    joined[-1] = Token(_number(str(large + small)), start, token.end)
                    continue
            joined.append(token)
        return joined
