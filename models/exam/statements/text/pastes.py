"""Parts a statement from what was copied with it: markup, buttons, headers and page numbers."""

import html
import re
import unicodedata

from stonefield.models.exam.statements.text.vocabulary import folded, vocabulary
from stonefield.models.signs import DASHES, INVISIBLE

_TASK_WORD = r"\b(?:задани|задач|вопрос|тип)[а-я]{0,2}"
# «Задание 19», «задаче №19.1», «Задания 19–21». Its first number is the task's.
TASK = rf"{_TASK_WORD}\s*[№#]?\s*\d{{1,2}}\b(?:(?:\s*[-{DASHES}]|, 20(?:,| и))\s*21)?(?:\.\d\b)?"

_SPELLINGS = {
    r"\x1b\[[0-9;]*m": "",  # a terminal's colours
    r"[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f]": "\ufffd",  # a quote must not steer the terminal
    r"\\(?:leqslant|leq|le)(?![a-z])|=<|\uf0a3": "≤",  # U+F0A3 is ≤ in Word's Symbol font
    r"\\(?:geqslant|geq|ge)(?![a-z])|=>|\uf0b3": "≥",
    r"\\lt\b": "<",
    r"\\gt\b": ">",
    r"(?:∈|(?<=диапазоне))\s*\[\s*(\d+)\s*(?:[;,]|\.\.+)\s*(\d+)\s*\]": r" от \1 до \2",
    r"∈\s*N\b": " натуральное",
    r"(?<=[\dA-Za-z]) ?•(?= ?\d+\b(?! кам))|(?<=[A-Z]) ?•(?= ?[\dA-Z])": "*",
    r"(?<=[\s:])\(([1-4]\))(?= [а-яё])": r"\1",
    r"(?m)\([абвгabc]\)|[•●▪◦■◆➢➤►○✓\uf0a7\uf0b7]": " • ",
    r"\uf02d|\u00ad(?=\s*\d)": "-",  # the Symbol font's minus, and a hyphen in a PDF
    r"(?m)^ *\* (?=\d)": "⁎",  # a comment's star, or a product?
    r"(?m)(?:^|(?<=[:;])) *(?:[∙·]|[*o]\s)(?=\s*[А-яё])": "• ",
    r"(?m)^ *[абвгabcd]\.(?=\s+[а-яё]+ть\b)": "•",  # «а. добавить»
    r"(?<!\d )(?<!\d, )\b([K-Z]) \1\b(?! ?\))": r"\1",  # a formula is often copied twice
    r"\b(\d+) ([≤<]) ([K-Z]) ([≤<]) (\d+) ?\1\2\3\4\5\b": r"\1\2\3\4\5",
    r"\b(в|на|из|за|при|или|либо|что) \1 ": r"\1 ",
    r"(?<=\d)(?=[А-ЯЁ][а-яё]{2})": " ",  # «Задание 21Найдите»
    r"(?<=[ая][ею])ться\b": "тся",
    r"\bне(?=крат[не])": "не ",
    r"(?<=куче)в\b": " в",  # the stemmer would take it for an ending
    rf"\u00ad\s*|[{INVISIBLE}\u0301]": "",  # U+0301 marks stress
    r"(?m)^[ \t]*(?:#+(?!\d)|//(?! *\d+ *(?:$|[,;.]|или))|/\*|\*/|'{3})|\*/\s*$": " ",  # a comment
    r"(?<![\w*])(\*{1,3})([^*\s,][^*\n,]*?)(?<!\s)\1(?![\w*])": r"\2",  # Markdown's emphasis
    r"\\(?:times|cdot)\b": "*",
    r"\\neq?\b|!=|<>": "≠",
    r"\\(?:text|mathrm|mathit|textbf)\{([^{}]*)\}": r"\1",
    r"\\[(),; ]|[$«»“”„\"]|(?<![A-Z])[‘’]|_{2,}": " ",
    r"(?<=\d)_(?=\d{3})": " №",
}
_BARE_NUMBER = r"(?:^|(?<=[.?!] ))(?:№ ?)?(?:19|20|21)(?=[.):]?(?: *$| +[(А-ЯЁ]))"
_HEADING = re.compile(rf"(?:(?=[ЗВТ])|(?<=, )(?=задания 19))(?i:{TASK})|{_BARE_NUMBER}", re.M)
_FILLING = re.compile(
    rf"\d+(?: ?/ ?\d+)?|(?:и|к|на|г)\b|\*+(?= ?[()])"
    r"|(?<![Оо]твет )(?<![Оо]твет: )(?:по|в|из|за|от(?! \d{1,3}\b(?![./]\d| [а-я])))\b"  # no bound
    rf"|(?<!\n)[-•{DASHES}]|[\s.,:;·|()№#…]"
)
_CAPITALIZED = re.compile(r"[А-ЯЁ][А-ЯЁа-яё]+")
_BEFORE_A_LEVEL = re.compile(r"(?:[^\W\d]+\b|/)(?=[^\n(]{0,40}\(Уровень:)")
_OF_AN_ANSWER = re.compile(r"ответ[^.\n]*$", re.IGNORECASE)  # where a word is no credit
_OF_A_TITLE = re.compile(r"(?i)\b(?:вариант|версия|тема|тип|урок|глава|игр)[\W\d]*$")
_OF_A_CREDIT = re.compile(
    r"(?i)(?:автор|источник|©|имя|фамили|школ|волн|егэ|\b[а-я]\.|\d{4}|\d\.\d\d).*$"
)
_OF_OPTIONS = re.compile(r"(?i)варианты? ответ|варианты ?:|номер варианта|\A\W*1\)[\s\S]*\b2\)")
_A_RANGE = re.compile(rf"(?m)(?:^|\()(?!19)\d{{1,3}}(?: ?[-,…{DASHES}] ?\d{{1,3}})+(?:$|\))")
_OF_A_VARIANT = re.compile(
    r"(?i)(?:вариант|версия|уровень|часть)\W+\d+|\w+ (?:вариант|класс|уровень)\b"
)
_SURNAME = re.compile(r"(?:[А-ЯЁ]\w+ )?[А-ЯЁ]\w+(?:[оеё]в|ин|ск)(?:а|ой|ий|ого|ая)?\b")
_OPENING = re.compile(rf"^|(?<=[.?!])(?<!\.\.)(?!\d| ?\.)|{_HEADING.pattern}", re.M)


def clean(text: str) -> str:
    """The text without markup, and with one spelling for each sign."""
    text = unicodedata.normalize("NFC", html.unescape(text))
    cased = ("Ll", "Lu")  # the letters of formulas and ligatures, but no power
    text = "".join(
        unicodedata.normalize("NFKC", c) if unicodedata.category(c) in cased else c for c in text
    )
    for spelling, plain in _SPELLINGS.items():
        text = re.sub(spelling, plain, text)
    return "\n".join(" ".join(line.split()) for line in text.splitlines())


def without_page(text: str) -> tuple[str, list[str]]:
    """The text with the page's own stretches blanked, and those stretches.

    Such a stretch is made wholly of the pieces that vocabulary.toml lists, and stands alone: it
    fills its lines, or the room between two sentences.
    """
    dropped: list[str] = []
    at = 0
    while opening := _OPENING.search(text, at):
        start = (_HEADING.match(text, opening.start()) or opening).end()
        end, worded, stop = _stretch(text, start)
        if _stands_alone(text[:start], text[start:end], text[end:], worded):
            dropped.append(" ".join(text[start:end].split()).strip(" .,:"))
            text = text[:start] + re.sub(".", " ", text[start:end]) + text[end:]
        if stop == len(text):
            break
        at = stop if _HEADING.match(text, stop) else max(stop, end + 1)
    return text, dropped


def has_variants(dropped: list[str]) -> bool:
    """Whether these stretches label several variants of a task. A running head repeats one."""
    labels = {label.lower() for x in dropped for label in _OF_A_VARIANT.findall(x)}
    kinds = [re.search("вариант|версия|класс|уровень|часть", label) for label in labels]
    return len({kind[0] for kind in kinds if kind}) < len(labels)


def _stretch(text: str, start: int) -> tuple[int, bool, int]:
    """Where the page's pieces can last end, whether they have words, and where they stop."""
    found, at, worded = (start, False), start, False
    credits = False  # whether a name may stand here: in brackets, or after a piece on its line
    while not _HEADING.match(text, at):
        piece = vocabulary().page_piece.match(text, at) or _source(text, at)
        step = piece or (credits and _proper_name(text, at)) or _FILLING.match(text, at)
        if not step:
            break
        at, worded = step.end(), worded or bool(piece)
        credits = (credits or bool(piece) or step[0] == "(") and step[0] not in ("\n", ")")
        opens = text[at : at + 1].isupper() and not text[at].isascii() and text[at - 1] != "("
        if text[at : at + 1] in "\n" or opens or _HEADING.match(text, at):
            found = at, worded
    return *found, at


def _source(text: str, at: int) -> re.Match[str] | None:
    """In «№ 17 Летний марафон (Уровень: Средний)», any word that is not of the vocabulary."""
    word = _BEFORE_A_LEVEL.match(text, at)
    return word if word and not vocabulary().senses(folded(word[0])) else None


def _proper_name(text: str, at: int) -> re.Match[str] | None:
    """An author or a town. A player is named again, and a word of the vocabulary is no name."""
    word = _CAPITALIZED.match(text, at)
    if not word or vocabulary().senses(folded(word[0])) or _OF_AN_ANSWER.search(text, 0, at):
        return None
    credited = _OF_A_CREDIT.search(text, 0, at) and not _OF_A_TITLE.search(text, 0, at)
    if not (credited or _SURNAME.match(text, at)):  # a title may tell a rule
        return None
    return word if text.count(word[0][:-1]) == 1 or len(word[0]) < 3 else None


def _stands_alone(before: str, stretch: str, after: str, worded: bool) -> bool:
    """Whether a stretch cannot be a part of a sentence that goes on around it."""
    if not re.search(r"\w", stretch) or re.match(r"[^\w(]*(?!г\.)[а-яё]", stretch):
        return False
    if _OF_OPTIONS.search(stretch) or (_A_RANGE.search(stretch) and "ответ" not in stretch.lower()):
        return False
    goes_on = bool(re.match(r"\s*(?!задания 19)[а-яё]", after))
    if not worded and not before.strip():  # the «62)» before everything
        return not (goes_on or _CAPITALIZED.search(stretch))
    if not worded:  # «9/14» on its own line between two sentences, or the «2.» of «2. Тип 20»
        ends_a_line = "\n" in stretch[-1] + (after or "\n")[0]
        labels_a_task = re.fullmatch(r"\s*\d+\. ", stretch) and after.startswith("Тип ")
        numbers_a_page = ends_a_line and not re.fullmatch(r"\s*\d[.)]\s*", stretch)
        between = before.rstrip()[-1] in ".?!" and bool(numbers_a_page or labels_a_task)
        return between and not goes_on and bool(re.fullmatch(r"([\d/)\s]|\.(?!\.))+", stretch))
    if goes_on and not re.search(r"[\d©/]", stretch):  # only a running head breaks a sentence
        return False
    # A sentence that has not ended may go on in a line of numbers, unless that is one bare number.
    in_a_list = re.search(rf"([-+*,{DASHES}]|\d;|\bили|\bи)\s*$", before[-50:])
    in_a_list = in_a_list or re.match(r"\s*(,|или\b|либо\b|и\b)", after)
    numbers = re.findall(r"(?m)^\W*(?:[а-я]{1,2} )*\d[\W\d]*?$", stretch) if before.strip() else []
    ended = before.rstrip()[-1:] in ".?!" or _HEADING.search(before[-15:])
    return bool(ended) or all(re.fullmatch(r"\s*[\d/]+", x) and not in_a_list for x in numbers)
