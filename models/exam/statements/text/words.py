"""Pasted text as tokens, each with the senses that the vocabulary gives it."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from stonefield.models.exam.players import PETYA_AND_VANYA, Player, Players
from stonefield.models.exam.statements.text.labels import ITEM, with_labels, without_folios
from stonefield.models.exam.statements.text.pastes import TASK, clean, without_page
from stonefield.models.exam.statements.text.vocabulary import (
    MOVE_VERBS,
    Token,
    folded,
    number,
    vocabulary,
)
from stonefield.models.signs import AT_LEAST, AT_MOST, DASHES, SIGNS

_PHRASES = {  # that are one token, by their senses
    "т.е.": r"т\.\s*е\b\.?|то[\s-]*есть|(?:иными|другими)\s+словами|иначе\s+говоря",
    "т.к.": r"т\.\s*к\b\.?|так\s+как",
    "т.д.": r"и\s+(?:так\s+далее|т\.\s*д)",
    "или": r"(?:или|либо)\s+же",
    "всего": r"взяты[ех]\s+вместе|вместе\s+взяты[ех]",
    "сразу": r"тут\s+же",
    "также": r"кроме\s+того",
    "причем": r"при\s+(?:этом|ч[её]м)",
    "ALSO": r"а\s+также",
    "SAME": r"(?:один\s+и\s+)?(?:т(?:о[тйм]?|[ау]|е(?:х|ми)?)|так(?:ой|ое|ую))\s+же(?:\s+сам\w+)?",
}
_TOKEN = re.compile(
    rf"""(?P<phrase>\b(?:{"|".join(_PHRASES.values())})(?:(?<=\.)|\b))
    |(?P<task>{TASK.replace(" ", "[ ]")})
    |(?P<tag>\((?:действие|ход)\ (?-i:[А-ГA-D])\))
    |(?P<ordinal>\b\d-(?:[ыои]?[мй]|[ое]?го)\b)
    |(?P<bullet>•)
    |(?P<span>(?<=\d)[-{DASHES}](?=\d)|(?<=\d\ )[-{DASHES}](?=\ \d))
    |(?P<minus>(?<=[\s(,;<>={AT_LEAST}{AT_MOST}а-я])[-{DASHES}](?=\d)
        |(?:(?<=[(<>={AT_LEAST}{AT_MOST}])|(?<=[(<>={AT_LEAST}{AT_MOST}]\s))[-{DASHES}]
        |[-{DASHES}](?=\s\d+\s?[<{AT_MOST}])
        |(?:(?<=[\d,;])|(?<=[\d,;и]\ )|(?<=числ[оа]\ ))[-{DASHES}](?=[A-Z])
        |(?:(?<=\d[,;]\ )|(?<=\ и\ )|(?<=\d\ ))[-{DASHES}](?=\ (?-i:[A-Z])))
    |(?P<dash>(?<=[\w,]\ )[-{DASHES}](?=\ \d)|(?<=[\w,]\s)[-{DASHES}](?=\n\d))
    |(?P<ellipsis>(?:(?<=\d)|(?<=\d,)|(?<=\d,\ ))(?:…|\.\.+))
    |(?P<number>\d+[.,]\d+(?=\s*раз|\s(?:или|либо)\s\d[.,]\d)|(?<!,)\d+[.,]\d+(?=\s*кам)
        |(?:(?<=\bна\ )|(?<=\bв\ ))(?:1[.,]\d+|\d[.,][27]?5)(?!,?\d)
        |(?<![,(])\d+,\d+(?![\d)]|,\d|\s?[<{AT_MOST}]|\s(?:и|или|либо)\s\d)
        |\d+)(?:-(?:ти|ми|х|ех|ух|о?м(?=\ зад))\b)?
    |(?P<word>кол-в[оае]|(?-i:[А-ЯЁ][а-яё]+-[А-ЯЁ][а-яё]+)|(?:кто|что|как|котор)\w{{0,3}}-(?:то|либо|нибудь)\b|(?:мин|макс|наим|наиб)\.|[^\W\d_]+)
    |(?P<sign>[<>]=?|[=≠{AT_LEAST}{AT_MOST}])
    |(?P<stop>(?:[.?…]|(?<![\dA-Z])!)+)
    |(?P<other>(?!№\ ?(?:19|2[01])\b)\S)""",
    re.VERBOSE | re.IGNORECASE,
)
_SENSES = {  # of the other kinds of token. A dash before a number may be a minus, so it is no MARK
    "minus": ["MINUS"],
    "dash": ["-"],
    "tag": ["TAG"],
    "bullet": ITEM,
    "span": ["-", "SPAN"],
    "stop": ["."],
}
_NAME = r"[А-ЯЁ][А-ЯЁа-яё]+(?:-[А-ЯЁ][а-яё]+)?"
_PAIR = re.compile(
    rf"(?:({_NAME}) )?({_NAME})\s+(?:и|(?:играет\s[^.]{{0,40}}?)?со?)\s+({_NAME})(?: ({_NAME}))?"
)
_BY_TURN = Players(Player("Первый"), Player("Второй"))
_AS_LATIN = {"Х": "X", "х": "X", "К": "K", "М": "M", "Ѕ": "S"}
_CASES = {"": "WHO", "gen": "WHOSE", "dat": "WHOM", "ins": "WHOM", "acc": "BEATEN"}
_NO_END = {".", ",", ";", ":", "-", "(", "или", "в", "из", "к", "для"}  # of a sentence
_NAMED = {"LETTER", *_CASES.values()}
_SHAPES = {
    "LETTER": "S",
    "WHO": "N",
    "2": "2",
    "NUMBER": "9",
    "быть": "b",
    "в": "v",
    "на": "v",
    "из": "v",
    ",": ",",
    "и": "&",
    "добавить": "+",
    "убрать": "+",
}
# Where an unknown word, `?`, shows what it means. The first place gives it, and all must have it.
_OWN_NOUNS = {
    "камень": (r"S(\?\??)", r"\+[^.]*?[29](\?\??)"),  # «S шоколадных лягушек», «добавить 2 …»
    "куча": (r"v_?(\?)b[S29]", r"\+[^.]*?v_?(\?)"),  # «на складе было S», «положить на склад»
    "игрок": (r"2(\?),?N&N",),  # «два пирата, Джек и Гектор»
}
_FORMS = {  # which words may have each, and by what ending
    "кучи": ({"куча"}, "(?<!м)[иы]$"),
    "кучах": ({"куча"}, "([ая](х|ми?)|[ое]в|груд|корзин|ваз)$"),
    "COUNTED": ({"камень"}, "[аяиы]$"),
    "PLURAL": ({"любой", "нибудь", "больший", "меньший", "ORDINAL"}, "[ыи](е|х|ми)$"),
    "OBLIQUE": ({"противник", "игрок"}, "([ио]к[ау]|т[ау]|[оа]м|ов|ами)$"),
    "FINITE": ({*MOVE_VERBS, "выиграть", "одержать", "завершается"}, "[еиюяу]т(ся)?$"),
    "PAST": ({"делать", "ходить"}, "(л[аи]?|н)$"),
    "PARTICIPLE": ({"иметь", "быть"}, "([юая]щ|вш)...?(ся)?$"),
}
_LONGEST_WORD = 60  # of several words glued together


class Lexer:
    """Reads the `tokens` of a paste, whose places are in the clean `text`.

    The `players` are as first mentioned. `dropped` is what was taken for the page's own.
    """

    def __init__(self, paste: str) -> None:
        self.text, self.dropped = without_page(clean(paste))
        self._known = vocabulary()
        self.players = self._players()
        self._names: dict[str, dict[str, Any]] = {}
        for index, player in enumerate(self.players):
            for case, sense in _CASES.items():
                for word in folded(format(player, case)).split():
                    for form in (word, re.sub("о(?=[йм]$)", "е", word)):  # «Крошем»
                        self._names.setdefault(form, {})[sense] = index
        tokens = with_labels(self.text, without_folios(self.text, list(self._scan())))
        tokens = self._with_own_nouns(self._mended(tokens))
        tokens = [self._with_capital(self._with_form(x)) for x in self._compound(tokens)]
        self.tokens = list(self._with_stops(tokens))
        self.tokens.append(Token({".": None}, len(self.text), len(self.text)))

    def _players(self) -> Players:
        """Those of «Оля и Марк» or «у Оли и Марка». «Дед Мороз» must be named so twice."""
        words = [*PETYA_AND_VANYA, *map(Player, dict.fromkeys(re.findall(_NAME, self.text)))]

        def player(*parts: str | None) -> Player:
            name = " ".join(x for x in parts if x and not self._is_common(x))
            return next(
                (x for x in words if x != name and name in (f"{x:ins}", f"{x:gen}")), Player(name)
            )

        if " и ".join(_BY_TURN) in self.text:
            return _BY_TURN
        for before, first, second, after in _PAIR.findall(self.text):
            names = [x for x in (before, first, second, after) if x]
            distinct = len({*names}) == len(names)
            if distinct and not (self._is_common(first) or self._is_common(second)):
                before, after = (
                    x if self.text.count(x[:-1]) > 1 and x[:3] not in first[:3] + second[:3] else ""
                    for x in (before, after)
                )
                return Players(player(before, first), player(second, after))
        return PETYA_AND_VANYA

    def _with_form(self, token: Token) -> Token:
        """With the senses that its ending gives it."""
        word = folded(self.text[token.start : token.end])
        forms = [
            form
            for form, (senses, ending) in _FORMS.items()
            if token.senses.keys() & senses and re.search(ending, word)
        ]
        return token._replace(senses=token.senses | dict.fromkeys(forms))

    def _with_capital(self, token: Token) -> Token:
        """A capital letter opens a sentence, unless a name or an unknown has it within a line."""
        named = token.senses.keys() & _NAMED
        on_a_line = self.text[token.start - 1] == "\n"
        capital = self.text[token.start].isupper() and (on_a_line or not named)
        found = [x for x, is_so in (("CAPITAL", capital), ("LINE", on_a_line)) if is_so]
        return token._replace(senses=token.senses | dict.fromkeys(found)) if token.senses else token

    def _with_stops(self, tokens: list[Token]) -> Iterator[Token]:
        """With the full stop that is missing before a capital letter."""
        for before, token in pairwise([Token({".": None}, 0, 0), *tokens]):
            opens = "CAPITAL" in token.senses and token.senses.keys().isdisjoint(_NAMED)
            shouts = re.match("[А-ЯЁ] ?[А-ЯЁ]{2}|НЕ", self.text[token.start :])
            if opens and not shouts and before.senses.keys().isdisjoint(_NO_END):
                yield Token({".": None}, before.end, before.end)
            yield token

    def _is_common(self, word: str) -> bool:
        return self._known.is_listed(folded(word))

    def _senses(self, word: str) -> dict[str, Any]:
        if re.fullmatch("[A-Zsknxyab]", letter := _AS_LATIN.get(word, word)) and word not in "ABCI":
            senses = {"LETTER": letter.upper(), letter.upper(): None}
            return senses | self._known.senses(folded(word)) if word in "Кa" else senses
        if word in ("min", "max"):
            return self._known.senses(word)
        if re.search("-(то|либо|нибудь)$", word):
            return {"нибудь": None}
        named, known = self._names.get(folded(word), {}), self._known.senses(folded(word))
        if "ORDINAL" in known:  # «Первый» may be a name too
            return known | named if word[0].isupper() else known
        return named or known

    def _scan(self) -> Iterator[Token]:
        for match in _TOKEN.finditer(self.text):
            kind = match.lastgroup or ""
            text = match[kind]
            senses: dict[str, Any] = {}
            if kind == "word":
                senses = self._senses(text)
            elif kind == "number" and len(text) < 19 and not re.match(r"0\d|\d+[.,]000", text):
                senses = number(text) | {"DIGITS": None}
            elif kind == "ordinal":
                senses = self._known.ordinal(int(text[0])) | (
                    {"вторым": None} if "м" in text else {}
                )
            elif kind == "task":
                senses = {"TASK": int(re.findall(r"\d+", text)[0])}
                if re.match(r"(?i)(задани[ея]|задача|вопрос|тип)(?![а-я])", text):
                    senses["HEADING"] = senses["TASK"]
            elif kind == "phrase":
                senses = {x: None for x, y in _PHRASES.items() if re.fullmatch(y, text, re.I)}
            elif kind in _SENSES:
                senses = dict.fromkeys([*_SENSES[kind], "?"] if "?" in text else _SENSES[kind])
            elif kind == "sign":
                senses = {"SIGN": "==" if text == "=" else SIGNS.get(text, text)}
            elif (sign := SIGNS.get(text, text)) in ",;:-()+*/":
                senses = {sign: None} if sign in "+*/" else {sign: None, "MARK": None}
            if "LETTER" in senses and self.text[match.start() - 1].isdigit():
                senses = senses | {"GLUED": None}
            yield Token(senses, *match.span())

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
        if halves is None:
            return None
        parted = halves[2] == "-\n" or folded(halves[1] + halves[3]) in ("независимо", "чтобы")
        mistyped = halves[2].isspace() and len(halves[3]) < 3  # it may be «не»
        if first.senses and (last.senses or mistyped) and not parted:
            return None
        if self.text.startswith("-\n", last.end):  # «у каж-дого»: the rest is still to come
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
        shape, stems = "".join(map(_shape, tokens)), [self._stem(token) for token in tokens]
        for sense, patterns in _OWN_NOUNS.items():
            if sense == "камень" and any(sense in token.senses for token in tokens):
                continue  # «S десятков» beside «камней» is another unit
            places = [
                [stems[slice(*found.span(1))] for found in re.finditer(pattern, shape)]
                for pattern in patterns
            ]
            nouns = next((x for x in places[0] if all(x in place for place in places)), [])
            tokens = [
                x._replace(senses={sense: None, "OWN": None})
                if not x.senses and stem[2:] and stem in nouns
                else x
                for x, stem in zip(tokens, stems, strict=True)
            ]
        return tokens

    def _stem(self, token: Token) -> str:
        """What all forms of a word share, even with a fleeting vowel: «подарок», «подарков»."""
        word = folded(self.text[token.start : token.end])
        stem = re.sub("(ов|ев|[аеиоуыюя]+([йхм]и?)?|ь)$", "", word)
        return re.sub("[еоь]?[кц]$", "", stem) if len(stem) > 4 else stem

    def _compound(self, tokens: list[Token]) -> list[Token]:
        """With «сто тридцать», «Дед Мороз» and «шоколадных лягушек» each as one token."""
        joined: list[Token] = []
        for token in tokens:
            last = joined[-1] if joined else Token({}, 0, 0)
            large, small = last.senses.get("NUMBER", 0), token.senses.get("NUMBER", 0)
            words = self.text[last.start : token.end].split()
            numeral = large >= 20 and small and large % 10 ** len(str(small)) == 0
            cases = dict(last.senses.items() & token.senses.items())
            named = [index for case, index in cases.items() if case in _CASES.values()]
            own = cases.keys() >= {"камень", "OWN"} and re.search("[ыиуо][хйюе]$", words[0])
            if numeral and "".join(words).isalpha():
                joined[-1] = Token(number(str(large + small)), last.start, token.end)
            elif own or (named and " " in self.players[named[0]]):
                joined[-1] = Token(cases, last.start, token.end)
            else:
                joined.append(token)
        return joined


def _shape(token: Token) -> str:
    """The letter by which `_OWN_NOUNS` knows a token."""
    if "." in token.senses or not token.senses:
        return "." if token.senses else "?"
    return next((letter for sense, letter in _SHAPES.items() if sense in token.senses), "_")
