"""Parts a statement from what was copied with it: markup, buttons, headers and page numbers."""

import html
import re
import unicodedata
from collections.abc import Iterator

from stonefield.models.exam.statements.text.vocabulary import Token, vocabulary
from stonefield.models.signs import INVISIBLE

_SPELLINGS = {
    r"\x1b\[[0-9;]*m": "",  # a terminal's colours
    r"[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f]": "\ufffd",  # a quote must not steer the terminal
    r"\\(?:leqslant|leq|le)(?![a-z])|=<|\uf0a3": "≤",  # U+F0A3 is ≤ in Word's Symbol font
    r"\\(?:geqslant|geq|ge)(?![a-z])|=>|\uf0b3": "≥",
    r"\\lt\b": "<",
    r"\\gt\b": ">",
    r"∈\s*\[\s*(\d+)\s*(?:[;,]|\.\.+)\s*(\d+)\s*\]": r" от \1 до \2",
    r"\([абвгabc]\)|[•●▪◦■◆➢\uf0b7\uf02d]|[∙·](?=\s*[^\W\dA-Z])": "-",
    r"\bне(?=крат[не])": "не ",
    r"(?<=куче)в\b": " в",  # the stemmer would take it for an ending
    rf"\u00ad\s*|[{INVISIBLE}\u0301]": "",  # U+0301 marks stress
    r"(?m)^[ \t]*(?:#+(?!\d{3})|//|/\*|\*/|''')|\*/\s*$": " ",  # a comment in a program
    r"\*+([^*\s,][^*\n,]*?)(?<!\s)\*+(?!\d)": r"\1",  # Markdown's emphasis
    r"\\(?:times|cdot)\b": "*",
    r"\\neq?\b|!=|<>": "≠",
    r"\\(?:text|mathrm|mathit|textbf)\{([^{}]*)\}": r"\1",
    r"\\[(),; ]|[$«»“”„\"]|\*(?!\d(?!\d*\))|[A-Z]\b)": " ",
}
_GAME_WORDS = re.compile(r"\b(ход|кам[не]|куч|выигр|добав(?!ить в)|убра|увелич|уменьш|раза?\b|S\b)")
_BOUNDS = {".", "(", ")", "HEADING"}
_IN_STORY = {"WHO", "WHOM", "игрок", "куча", "камень", "число", "стратегия", "выигрышный"}
_LONGEST_STRETCH = 16  # tokens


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


def without_page(text: str, tokens: list[Token]) -> tuple[list[Token], list[str]]:
    """The tokens of the statement, and the stretches of text that belong to the page around it.

    Such a stretch has no word that could tell a rule or ask a question. Either it has a word of
    pages, or it is a line of its own between sentences, with an unknown word and no full stop.
    A title or a story before the first rule goes too: «Крош и Ёжик нашли на поляне морковь».
    """
    kept: list[Token] = []
    dropped, begun = [], False
    for stretch in _stretches(text, tokens):
        senses = {sense for token in stretch for sense in token.senses}
        before, after = text[: stretch[0].start], text[stretch[-1].end :]
        between_sentences = (
            (not kept or bool(kept[-1].senses.keys() & {".", "HEADING"}))
            and re.search(r"(^|\n|[Зз]адание \d+\.) *$", before)
            and re.match(r" *(\n\s*[^а-яё\s]|\s*$)", after)
        )
        unknown = any(not x.senses and text[x.start].isalpha() for x in stretch)
        telling = senses & vocabulary().telling
        begun = begun or (bool(telling - _IN_STORY) and not (unknown and between_sentences))
        stray = (
            unknown
            and between_sentences
            and "ответ" not in senses
            and not (begun and "NUMBER" in senses)
        )
        in_list = bool(kept and "," in kept[-1].senses) or ("-" in stretch[0].senses and begun)
        page = ("PAGE" in senses or stray) and not (telling or in_list)
        title = not begun and between_sentences and _is_title(stretch, senses)
        story = (
            not begun and unknown and telling <= _IN_STORY and _is_story(text, stretch, kept, after)
        )
        if (page or title or story) and len(stretch) <= _LONGEST_STRETCH:
            dropped.append(" ".join(text[stretch[0].start : stretch[-1].end].split()))
        else:
            kept += stretch
    return kept, dropped


def _is_title(stretch: list[Token], senses: set[str]) -> bool:
    return senses & vocabulary().telling <= {"стратегия", "выигрышный"} and "стратегия" in senses


def _is_story(text: str, stretch: list[Token], before: list[Token], after: str) -> bool:
    """A whole sentence that names both players or neither, and has no number."""
    names = sum(bool(x.senses.keys() & {"WHO", "WHOM"}) for x in stretch)
    opens = not before or "." in before[-1].senses or text[stretch[0].start].isupper()
    counts = any(x.senses.keys() & {"NUMBER", "ORDINAL"} for x in stretch)
    return opens and after[:1] in ".!" and names in (0, 2) and not counts


def _stretches(text: str, tokens: list[Token]) -> Iterator[list[Token]]:
    """The tokens between line ends, full stops, brackets and headings, and each of those."""
    start = 0
    for at, token in enumerate(tokens):
        following = tokens[min(at + 1, len(tokens) - 1)]
        if (
            _BOUNDS & {*token.senses, *following.senses}
            or "\n" in text[token.end : following.start]
        ):
            yield tokens[start : at + 1]
            start = at + 1
