"""What was understood, as a game file with a comment for each gap."""

from collections.abc import Sequence
from typing import NamedTuple

from stonefield.models.exam.statements.statement import Asked, Gap

START = ("players", "start", "range", "start-if")
_MOVES = ("moves", "opening", "no-repeat", "allowed")
_KEYS = (*START, *_MOVES, "end", "win-if", "misere", "stuck", "counting")


class Section(NamedTuple):
    """The whole game of one question, which is None if it was not understood."""

    heading: str
    settings: dict[str, str]
    asked: Asked | None


def game_file(sections: list[Section], gaps: Sequence[Gap]) -> str:
    """The settings on which all questions agree come first. A range goes with its start."""
    shared = {key for key in _KEYS if len({x.settings.get(key) for x in sections}) == 1}
    if "start" not in shared:
        shared -= {"range", "start-if"}

    def lines(section: Section, keys: set[str]) -> list[str]:
        return [
            f"{x}: {section.settings[x]}" for x in _KEYS if x in keys and section.settings.get(x)
        ]

    text = [gap.comment for gap in gaps if not gap.heading] + lines(sections[0], shared)
    for section in sections:
        part = [f"[{section.heading}]", *lines(section, {*_KEYS} - shared)]
        if section.asked:
            text += ["", *part, f"ask: {section.asked.ask}"]
        elif own := [gap.comment for gap in gaps if gap.heading == section.heading]:
            text += ["", *own, *(f"# {line}" for line in [*part, "ask:"])]
    return "".join(f"{line}\n" for line in text)
