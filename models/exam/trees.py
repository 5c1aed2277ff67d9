"""Game trees as users type them: `((3, 5), (2, 9))`, with numbers in the leaves."""

import re
from decimal import Decimal

from stonefield.models.errors import Message, pointing_at
from stonefield.models.exam.parsing.syntax import explained
from stonefield.models.expressions import MAX_DIGITS
from stonefield.models.signs import DASHES

Tree = Decimal | tuple["Tree", ...]

MAX_DEPTH = 200

_TOKEN = re.compile(rf"[-{DASHES}+]?[0-9]+(?:\.[0-9]+)?|[^\s,;]")
_CLOSERS = {"(": ")", "[": "]", "{": "}"}


def parse_tree(text: str) -> Tree:
    """Brackets of any kind group a node's children. The outermost pair may be left out."""
    nodes: list[list[Tree]] = [[]]
    opened: list[re.Match[str]] = []
    with explained(Message("the tree"), "((3, 5), (2, 9))"):
        for match in _TOKEN.finditer(text):
            token, at = match[0], match.start()
            if token in _CLOSERS:
                if len(opened) == MAX_DEPTH:
                    raise pointing_at(
                        text, at, "brackets nest more than {limit} deep", limit=MAX_DEPTH
                    )
                opened.append(match)
                nodes.append([])
            elif opened and token == _CLOSERS[opened[-1][0]]:
                if not nodes[-1]:
                    raise pointing_at(text, at, "these brackets are empty")
                opened.pop()
                children = tuple(nodes.pop())
                nodes[-1].append(children)
            elif token[-1] in "0123456789" and not re.match(
                f"[0-9.{DASHES}+-]", text[match.end() : match.end() + 1]
            ):
                if len(token) > MAX_DIGITS:
                    raise pointing_at(text, at, "this number is too large")
                nodes[-1].append(Decimal(re.sub(f"[{DASHES}]", "-", token)))
            else:
                raise pointing_at(text, at, "unexpected {token!r}", token=token)
        if opened:
            raise pointing_at(text, opened[-1].start(), "this bracket is never closed")
        if not nodes[0]:
            raise pointing_at(text, 0, "it is empty")
    return nodes[0][0] if len(nodes[0]) == 1 else tuple(nodes[0])
