"""Pasted text as tokens, each with the senses that the vocabulary gives it."""

import re
from collections.abc import Iterator
from itertools import dropwhile
from typing import Any

from stonefield.models.exam.statements.text.pastes import clean, without_page
from stonefield.models.exam.statements.text.vocabulary import Token, folded, number, vocabulary
from stonefield.models.signs import AT_LEAST, AT_MOST, DASHES, SIGNS

_TOKEN = re.compile(
    rf"""(?P<short>\bт\.\s*[ек]\b\.?|\bто\s+есть\b|\b(?:иными|другими)\s+словами|\bтак\s+как\b)
    |(?P<moreover>\bкроме\s+того\b)
    |(?P<also>\bа\s+также\b)
    |(?P<besides>\bпри\s+этом\b)
    |(?P<same>\b(?:один\s+и\s+)?(?:тот|та|ту|той|том|так(?:ой|ое|ую))\s+же\b(?:\s+сам\w+)?)
    |(?P<onwards>\bи\s+(?:так\s+далее|т\.\s*д\b))
    |(?P<heading>\b(?:задание|задача|вопрос|тип|задания(?=\s*№?\s*19\s*[-{DASHES}]))\s*№?\s*\d+(?:\s*[-{DASHES}]\s*21)?(?:[._]\d+)?)
    |(?P<ordinal>\d-(?:[ыои]?[мй]|[ое]?го)\b)
    |(?P<span>(?<=\d)[-{DASHES}](?=\d)|(?<=\d\ )[-{DASHES}](?=\ \d))
    |(?P<minus>(?<=[ (])[-{DASHES}](?=\d))
    |(?P<ellipsis>(?:(?<=\d)|(?<=\d,)|(?<=\d,\ ))(?:…|\.\.+))
    |(?P<number>\d+[.,]\d+(?=\s*раз)
        |(?:(?<=\bна\ )|(?<=\bв\ ))\d[.,]\d+(?!,?\d)
        |\d+)(?:(?:(?<=19)|(?<=2[01]))\.\d\b|-(?:ти|ми|х|ех|ух)\b)?
    |(?P<word>кол-в[оае]|(?-i:[А-ЯЁ][а-яё]+-[А-ЯЁ][а-яё]+)|(?:кто|как|котор)\w{{0,3}}-(?:то|либо|нибудь)\b|(?:мин|макс|наим|наиб)\.|[^\W\d_]+)
    |(?P<sign>[<>]=?|[=≠{AT_LEAST}{AT_MOST}])
    |(?P<stop>[.?!…]+)
    |(?P<other>[^\s№])""",
    re.VERBOSE | re.IGNORECASE,
)
_PHRASES = {
    "minus": "MINUS",
    "besides": "причем",
    "moreover": "также",
    "also": "или",
    "same": "SAME",
    "onwards": "т.д.",
}
_NAME = r"[А-ЯЁ][А-ЯЁа-яё]+(?:-[А-ЯЁ][а-яё]+)?"
_PAIR = re.compile(rf"({_NAME})(?:\s*\([^()]{{1,20}}\))?\s+(?:и|(?:играет\s+)?со?)\s+({_NAME})")
_AS_LATIN = {"Х": "X", "х": "X", "К": "K", "М": "M", "Ѕ": "S"}
_NAME_ENDINGS = ("", "ь", "й", "я", "а", "и", "ы", "е", "у", "ю", "ей", "ой", "ом", "ем")
_SHAPES = {
    "LETTER": "S",
    "WHO": "N",
    "2": "2",
    "быть": "b",
    "в": "v",
    "на": "v",
    ",": ",",
    "и": "&",
    "камень": "k",
    "ORDINAL": "1",
}
_OWN_NOUNS = {  # where an unknown word, `?` or with a capital `C`, shows what it means
    "камень": r"S(?P<noun>\?\??)(?![k?])",  # «S шоколадных лягушек»
    "куча": r"v1?(?P<noun>\?)b[S2_]",  # «на складе было S»
    # «два пирата, Джек и Гектор», and the second word of «Дед Мороз»
    "игрок": r"(?P<noun>(?<=2)\?(?=,?N&N)|C(?=N&N)|(?<=N&N)C)",
}
_KINDS = {"все", "возможно", "различный", "такой", "целый", "найденный", "получить", "начальный"}
_NEAR = 80  # characters
_LONGEST_WORD = 60  # of several words glued together


class Lexer:
    """Reads the `tokens` of a paste, whose places are in the clean `text`.

    `names` are the players, as first mentioned. `dropped` is what was taken for the page's own.
    """

    def __init__(self, paste: str) -> None:
        self.text, self._known = clean(paste), vocabulary()
        self.names = self._names()
        self._players: dict[str, dict[str, Any]] = {}
        for index, name in enumerate(map(folded, self.names)):
            stem = re.sub("[аяйь]$|(?<=ав)е(?=л$)|(?<=[чшн])[ое](?=к$)", "", name)
            self._players |= {stem + ending: {"WHOM": index} for ending in _NAME_ENDINGS}
            # A name such as «Ро» or «АР» has one form for every case.
            fixed = stem == name and (name[-1] in "еиоуэю" or self.names[index].isupper())
            self._players[name] = {"WHO": index} | ({"WHOM": index} if fixed else {})
        tokens = self._compound(self._mended(self._unlabelled(list(self._scan()))))
        tokens = _with_counts(self._with_own_nouns(tokens))
        tokens.append(Token({".": None}, len(self.text), len(self.text)))
        self.tokens, self.dropped = without_page(self.text, tokens)

    def _names(self) -> tuple[str, ...]:
        """Those of «Оля и Марк» or «перед Олей и Марком», in the nominative."""
        words = set(re.findall(_NAME, self.text))

        def nominative(name: str) -> str:
            stem = re.sub("[ео][йм]$|[иы]$", "", name)
            forms = (stem + ending for ending in _NAME_ENDINGS[:5])
            return next((x for x in forms if x in words and stem != name), name)

        pairs = (match.groups() for match in _PAIR.finditer(self.text))
        pair = next((x for x in pairs if not any(map(self._is_common, x))), ("Петя", "Ваня"))
        return tuple(map(nominative, pair))

    def _is_common(self, word: str) -> bool:
        return self._known.is_listed(folded(word))

    def _senses(self, word: str) -> dict[str, Any]:
        if re.fullmatch("[A-Zsknxyab]", letter := _AS_LATIN.get(word, word)) and word not in "ABCI":
            return {"LETTER": letter.upper()} | (
                self._known.senses(folded(word)) if word in "Кa" else {}
            )
        if word in ("min", "max"):
            return self._known.senses(word)
        if re.search("-(то|либо|нибудь)$", word):
            return {"нибудь": None}
        return self._players.get(folded(word)) or self._known.senses(folded(word))

    def _scan(self) -> Iterator[Token]:
        for match in _TOKEN.finditer(self.text):
            kind = match.lastgroup or ""
            text = match[kind]
            senses: dict[str, Any] = {}
            if kind == "word":
                senses = self._senses(text)
            elif kind == "number" and len(text) < 19:
                senses = number(text)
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
            elif kind == "span":
                senses = {"-": None, "SPAN": None}
            elif kind == "stop" or SIGNS.get(text, text) in ",;:-()+*/":
                senses = {"." if kind == "stop" else SIGNS.get(text, text): None}
            yield Token(senses, *match.span())

    def _unlabelled(self, tokens: list[Token]) -> list[Token]:
        """With `а)` and `1.` of a list as dashes, and the `19.` before a task as a heading."""
        kept: list[Token] = []
        depth, skip, label = 0, False, 0
        for token, following in zip(tokens, [*tokens[1:], Token({}, 0, 0)], strict=False):
            if skip:
                skip = False
                continue
            text = self.text[token.start : token.end].partition(".")[0]
            before = kept[-1].senses.keys() if kept else {"."}
            opens = "." in before or "\n" in self.text[kept[-1].end : token.start]
            task = text in ("19", "20", "21") and opens
            rest = self.text[token.end : token.end + _NEAR]
            longest = 5 if text.isdigit() else 1
            bracket = ")" in following.senses and not depth and len(text) <= longest
            goes_on = before & {":", ";"} and text == str(label + 1)
            on_a_line = opens and "," not in before and len(text) == 1 and re.match(r"\. +\S", rest)
            item = (
                "." in before
                or goes_on
                or on_a_line
                or ("," in before and re.match(r"\. +[а-я]", rest))
            )
            dotted = text.isdigit() and len(text) < 4 and "." in following.senses and item
            skip = bool(bracket or dotted or (task and re.match(r":|\. +[А-ЯЁ]", rest)))
            alone = text.isdigit() and "." in before and rest.lstrip(" ")[:1] in "\n"
            if skip or alone or (task and re.match(r"\s*([А-ЯЁ]|задание)", rest)):
                token = token._replace(senses={"HEADING": text} if task else {"-": None})
            elif text.isdigit() and self._is_line(token):
                token = token._replace(senses=token.senses | {"FOLIO": None})
            if skip and text.isdecimal() and not task:
                label = int(text)
            elif ":" in token.senses:
                label = 0
            if "(" in token.senses:
                depth += 1
            elif ")" in token.senses:
                depth = max(0, depth - 1)
            kept.append(token)
        return kept

    def _is_line(self, token: Token) -> bool:
        """Whether it stands alone beside a line of several words, as a page number does."""
        before = re.search(r"(.*\S) *\n\s*$", self.text[: token.start][-_NEAR:])
        after = re.match(r" *\n\s*(.+)", self.text[token.end :])
        return bool(before and after and " " in before[1].strip() + after[1].strip())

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
            elif senses := self._known.corrected(folded(word)):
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

    def _with_own_nouns(self, tokens: list[Token]) -> list[Token]:
        """With the statement's own words for stones, heaps and players, in all their forms."""
        shape = "".join(map(self._shape, tokens))
        for sense, pattern in _OWN_NOUNS.items():
            match = re.search(pattern, shape)
            if match is None:
                continue
            for noun in tokens[match.start("noun") : match.end("noun")]:
                stem = re.sub("(ов|ев|[аеиыя][йх]?)$", "", folded(self.text[noun.start : noun.end]))
                stem = re.sub("[еоь]?[кц]$", "", stem) if len(stem) > 4 else stem
                is_form = re.compile(rf"{re.escape(stem)}[а-я]{{0,4}}").fullmatch
                tokens = [
                    x._replace(senses={sense: None})
                    if not x.senses and stem[2:] and is_form(folded(self.text[x.start : x.end]))
                    else x
                    for x in tokens
                ]
        return tokens

    def _shape(self, token: Token) -> str:
        """The letter by which `_OWN_NOUNS` knows a token."""
        if not token.senses:
            letter = self.text[token.start]
            if letter.isupper():
                return "C"
            return "?" if letter.isalpha() else "_"
        return next((letter for sense, letter in _SHAPES.items() if sense in token.senses), "_")

    def _compound(self, tokens: list[Token]) -> list[Token]:
        """With «сто тридцать» as one number."""
        joined: list[Token] = []
        for token in tokens:
            large = joined[-1].senses.get("NUMBER", 0) if joined else 0
            small = token.senses.get("NUMBER", 0)
            if large >= 20 and small and large % 10 ** len(str(small)) == 0:
                start = joined[-1].start
                if not re.search(r"\d", self.text[start : token.end]):
                    joined[-1] = Token(number(str(large + small)), start, token.end)
                    continue
            joined.append(token)
        return joined


def _with_counts(tokens: list[Token]) -> list[Token]:
    """With «количество» no longer light in «количество разных значений»: it asks for a count."""
    for at, token in enumerate(tokens):
        if "количество" in token.senses or token.senses.keys() == {"число"}:
            counted = next(dropwhile(lambda x: x.senses.keys() & _KINDS, tokens[at + 1 :]), token)
            listed = counted.senses.keys() & {"LETTER", "числа"}  # «число всех S»
            letters = listed and tokens[at + 1].senses.keys() & {"все", "найденный"}
            if "значения" in counted.senses or letters:
                tokens[at] = token._replace(senses=token.senses | {"COUNT": None})
    return tokens
