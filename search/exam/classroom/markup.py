"""What every sheet shares. All HTML is built with htpy, which escapes every plain string."""

import re
from pathlib import Path

import htpy as h

_LONGEST_SHOWN = 300  # characters of an answer
_OPENING = re.compile(r"[-–—−•●]\s|\(?\w\)|(?:Задание|Задача|Вопрос|Ответ)\b")
_HEADING = re.compile(r"(?:Задание|Задача|Вопрос)[\s№\d.]*")
_NUMBER = re.compile(r"\d{1,2}[.)]\s")  # of an item, or else the last word of a broken sentence


def rendered(content: h.Node) -> str:
    """A plain string: htpy's own kind would escape any HTML that a caller joins to it."""
    return "".join(h.fragment[content].iter_chunks())


def unbroken(text: str) -> h.Node:
    """Text in which an inequality such as `1 ≤ S ≤ 56` stays on one line."""
    pieces = re.split(r"(\w{1,20}(?: [≤≥] \w{1,20}){1,2})", text)
    return [h.span(".whole")[piece] if i % 2 else piece for i, piece in enumerate(pieces)]


def paragraphs(text: str) -> list[str]:
    """Pasted text with the lines of each paragraph joined, since a PDF breaks them anywhere."""
    found: list[str] = []
    last = ""
    for line in map(str.strip, text.splitlines()):
        is_finished = last.endswith((".", "?", "!")) or _HEADING.fullmatch(last)
        is_numbered = _NUMBER.match(line) and (is_finished or last.endswith((":", ";", ",")))
        begins = (is_finished and line[:1].isupper()) or is_numbered or _OPENING.match(line)
        if line and (not last or begins):
            found.append(line)
        elif line:
            found[-1] += line if re.search(r"[^\W\d]-$", last) else f" {line}"
        last = line
    return found


def folded(text: str) -> h.Node:
    """A long answer shows its beginning, and the whole on request."""
    if len(text) <= _LONGEST_SHOWN:
        return text
    beginning = text[:60].rpartition(" ")[0] or text[:60]
    summary = h.summary[f"{beginning} … ", h.small[f"(это начало; всего знаков: {len(text)})"]]
    return h.details(".folded")[summary, h.div(tabindex=0)[text]]


def scrolling(label: str, content: h.Node) -> h.Element:
    """Something wide, which a phone scrolls sideways and a keyboard can reach."""
    return h.div(".wide", tabindex=0, role="group", aria_label=label)[content]


def stylesheet() -> str:
    """The CSS of every fragment. It styles only what is of the class `sheet` or `folded`."""
    return Path(__file__).with_name("sheet.css").read_text("utf-8")


def document(title: str, fragment: str) -> str:
    """A whole page around a fragment of this package. It loads nothing and has no script."""
    return (
        '<!doctype html>\n<html lang="ru">\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"{h.title[title]}\n<style>\n@page {{ size: A4; margin: 15mm }}\n"
        "@media screen { body { max-width: 180mm; margin: 1.5rem auto; padding: 0 1rem } }\n"
        f"@media print {{ body {{ margin: 0 }} }}\n{stylesheet()}</style>\n{fragment}\n</html>\n"
    )
