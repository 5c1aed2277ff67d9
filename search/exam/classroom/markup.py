"""HTML in which every plain string is text: only what `tag` made is taken as markup."""

import re
from collections.abc import Iterable
from html import escape
from pathlib import Path


class Html(str):
    """Markup. Joining or formatting it gives a plain string, which is text again."""


Content = str | int | Iterable["Content"] | None


def join(*content: Content) -> Html:
    """The pieces one after another, with text escaped and None left out."""
    pieces: list[str] = []
    for piece in content:
        if isinstance(piece, str | int):
            pieces.append(piece if isinstance(piece, Html) else escape(str(piece)))
        elif piece is not None:
            pieces.append(join(*piece))
    return Html("".join(pieces))


def tag(selector: str, *content: Content, **attributes: str | int) -> Html:
    """An element. `selector` is its name and classes, as in `td.won.answer`."""
    name, *classes = selector.split(".")
    if any(classes):
        attributes["class"] = " ".join(filter(None, classes))
    written = (f' {key.replace("_", "-")}="{escape(str(x))}"' for key, x in attributes.items())
    return Html(f"<{name}{''.join(written)}>{join(*content)}</{name}>")


def unbroken(text: str) -> Html:
    """Text in which an inequality such as `1 ≤ S ≤ 56` stays on one line."""
    pieces = re.split(r"(\w{1,20}(?: [≤≥] \w{1,20}){1,2})", text)
    return join(tag("span.whole", piece) if i % 2 else piece for i, piece in enumerate(pieces))


def scrolling(label: str, *content: Content) -> Html:
    """Something wide, which a phone scrolls sideways and a keyboard can reach."""
    return tag("div.wide", *content, tabindex=0, role="group", aria_label=label)


def stylesheet() -> str:
    """The CSS of every fragment. It styles nothing outside an element of the class `sheet`."""
    return Path(__file__).with_name("sheet.css").read_text("utf-8")


def document(title: str, fragment: str) -> str:
    """A whole page around a fragment of this package. It loads nothing and has no script."""
    return (
        '<!doctype html>\n<html lang="ru">\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"{tag('title', title)}\n<style>\n@page {{ size: A4; margin: 15mm }}\n"
        "@media screen { body { max-width: 180mm; margin: 1.5rem auto; padding: 0 1rem } }\n"
        f"@media print {{ body {{ margin: 0 }} }}\n{stylesheet()}</style>\n{fragment}\n</html>\n"
    )
