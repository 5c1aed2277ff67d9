"""What every sheet shares. All HTML is built with htpy, which escapes every plain string."""

import re
from pathlib import Path

import htpy as h


def rendered(content: h.Node) -> str:
    """A plain string: htpy's own kind would escape any HTML that a caller joins to it."""
    return "".join(h.fragment[content].iter_chunks())


def unbroken(text: str) -> h.Node:
    """Text in which an inequality such as `1 ≤ S ≤ 56` stays on one line."""
    pieces = re.split(r"(\w{1,20}(?: [≤≥] \w{1,20}){1,2})", text)
    return [h.span(".whole")[piece] if i % 2 else piece for i, piece in enumerate(pieces)]


def scrolling(label: str, content: h.Node) -> h.Element:
    """Something wide, which a phone scrolls sideways and a keyboard can reach."""
    return h.div(".wide", tabindex=0, role="group", aria_label=label)[content]


def stylesheet() -> str:
    """The CSS of every fragment. It styles nothing outside an element of the class `sheet`."""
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
