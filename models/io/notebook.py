"""Plain HTML for a notebook: no script and no colours, so it suits every viewer and theme."""

from collections.abc import Iterable, Sequence
from html import escape


def paragraphs(text: object) -> str:
    return "".join(f"<p>{escape(line)}</p>" for line in str(text).splitlines())


def grid(head: Sequence[object], lines: Iterable[Sequence[object]], caption: str = "") -> str:
    """A table. The first cell of each line names it."""
    rows = [_cells("th", head), *(_cells("th", x[:1]) + _cells("td", x[1:]) for x in lines)]
    title = f"<caption>{escape(caption)}</caption>" if caption else ""
    return f"<table>{title}<tr>{'</tr><tr>'.join(rows)}</tr></table>"


def side_by_side(pieces: Iterable[str]) -> str:
    """Pieces of HTML in a line that wraps."""
    style = "display:inline-block;vertical-align:top;margin:0 1.5em 1em 0"
    return "".join(f'<div style="{style}">{piece}</div>' for piece in pieces)


def _cells(tag: str, values: Sequence[object]) -> str:
    return "".join(f"<{tag}>{escape(str(value))}</{tag}>" for value in values)
