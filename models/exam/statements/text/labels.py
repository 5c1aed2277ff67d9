"""Tells the labels of a list, the numbers of tasks and those of pages from a statement's own."""

import re
from itertools import takewhile

from stonefield.models.exam.statements.text.vocabulary import Token
from stonefield.models.signs import DASHES

ITEM = ["-", "MARK", "ITEM"]  # the senses of a label
_FOLIO = re.compile(rf"\n(?:[-{DASHES}] ?(?=\d+ ?[-{DASHES}]))?(\d+)(?: ?[-{DASHES}])?\n")
_SECOND_LABEL = re.compile(r"\b2 ?\)|(?<![а-я] )\b2 ?\.")
_AFTER_A_NUMBER = {"камень", "раз", "ход", "SIGN", ".", ",", ";", ")"}
_TASKS = {"19", "20", "21"}
_GOES_ON = {",", "и", "или"}


def without_folios(text: str, tokens: list[Token]) -> list[Token]:
    """With no sense for a number that fills a line inside a sentence, and may number a page.

    It stays a number where what follows needs one: «камней», a sign or punctuation.
    """
    kept = [*tokens]
    for at, token in enumerate(tokens[1:-1], 1):
        line = _FOLIO.search(text, max(0, token.start - 3), token.end + 3)
        if not line or line.span(1) != token[1:] or "." in tokens[at - 1].senses:
            continue
        before, after = tokens[at - 1].senses.keys(), tokens[at + 1].senses.keys()
        opens_a_list = after & {"и", "или"} and not before & {";", *_GOES_ON}
        needed = opens_a_list or (after & _AFTER_A_NUMBER and "камешек" not in after)
        if line[0].strip() != line[1] or not (needed or ("SIGN" in before and not after & _TASKS)):
            kept[at] = token._replace(senses={})
    return kept


def with_labels(text: str, tokens: list[Token]) -> list[Token]:
    """With `а)`, `1.` and the dashes of a list as ITEMs. A `19.` may be a heading."""
    kept: list[Token] = []
    depth, last, style = 0, 0, ""  # of brackets; the last label's number, and the sign after it
    for token, following in zip(tokens, [*tokens[1:], Token({}, 0, 0)], strict=False):
        if kept and token.end <= kept[-1].end:  # the sign of a label
            continue
        word, rest = text[token.start : token.end], text[token.end :]
        before = {*kept[-1].senses} if kept else {"."}
        opens = "." in before or "\n" in text[kept[-1].end : token.start]
        if word == "1":  # inside a sentence, it is a label only if a second one follows
            counts_on = (opens and before.isdisjoint(",;")) or bool(_SECOND_LABEL.search(rest))
        else:
            counts_on = word == str(last + 1)
        bracket = ")" in following.senses and not depth
        dot = counts_on and "." in following.senses and (word == "1" or style != ")")
        lettered = bracket and word.isalpha() and not word[1:]
        misplaced = bracket and word.isdigit() and (opens or "MARK" in before)
        before_a_verb = word.isdigit() and re.match(r"\W+\w+ть\b", rest)
        heads = (
            opens and not before & {";", *_GOES_ON} and re.match(r"[.):]|\s*([А-ЯЁ]|задание)", rest)
        )
        if word in _TASKS and heads:
            token = token._replace(senses=token.senses | {"HEADING": int(word)})
        elif lettered or (bracket and counts_on) or (dot and _is_dotted(before, opens, last, rest)):
            token = Token(dict.fromkeys(ITEM), token.start, following.end)
            last, style = int(word) if counts_on else last, "" if lettered else rest.lstrip()[0]
        elif {"-", "MARK"} <= token.senses.keys() and _opens_an_item(kept, opens):
            token = token._replace(senses=token.senses | {"ITEM": None})
        elif "-" in token.senses and "NUMBER" in following.senses and before & _GOES_ON:
            token = token._replace(senses={"-": None})  # it may be a minus
        elif misplaced or (last and before & {",", "или"} and (dot or before_a_verb)):
            token = Token({}, token.start, following.end)
        depth = max(0, depth + ("(" in token.senses) - (")" in token.senses))
        kept.append(token)
    return kept


def _is_dotted(before: set[str], opens: bool, last: int, rest: str) -> bool:
    """Whether the number before the `rest` labels an item, and does not end a sentence."""
    if "." in before or (opens and not before & _GOES_ON and re.match(r"\.\s+\S", rest)):
        return True
    if (opens and last) or before & {":", ";"}:
        return bool(re.match(r"\. +\S", rest))
    return "," in before and bool(re.match(r"\. +[а-я]", rest))


def _opens_an_item(before: list[Token], on_a_line: bool) -> bool:
    """A dash does after punctuation. At the start of a line, it does if a list is under way."""
    sentence = takewhile(lambda x: "." not in x.senses, reversed(before))
    in_a_list = on_a_line and any("ITEM" in x.senses or ":" in x.senses for x in sentence)
    marks = {".", ":", ";", ",", "может"} if on_a_line else {":", ";", "ITEM"}
    return in_a_list or not before or bool(before[-1].senses.keys() & marks)
