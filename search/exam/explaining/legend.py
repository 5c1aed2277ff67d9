"""The words and shades of a chart or a tree, shared by tables, pictures and handouts."""

import re
from collections.abc import Iterable

from stonefield.models.exam.game import Outcome
from stonefield.models.exam.words.voice import Voice
from stonefield.search.exam.explaining.charts import Label

_MEANINGS = {
    "W": ("the mover wins by his move {}", "ходящий выигрывает своим {}-м ходом"),
    "L": ("the opponent wins by his move {}", "соперник выигрывает не позже своего {}-го хода"),
    "W1": ("the mover wins at once", "ходящий выигрывает первым ходом"),
    "L1": ("the opponent wins with his first move", "соперник выигрывает первым ходом"),
    "W0": ("the mover has won", "ходящий уже выиграл"),
    "L0": ("the mover loses at once", "ходящий сразу проигрывает"),
    "D": ("nobody can force a win", "выигрышной стратегии нет ни у кого"),
    "end": ("the game is over", "игра окончена"),
    "later": ("no forced win in {} moves", "за {} хода победу не обеспечить никому"),
    "?": ("too large to solve", "исход не определён"),
}
_SLOW = 3  # classes of this many moves and more share a line in a legend


def shade(label: Label) -> str:
    """The name of a cell's look. Lost positions are dark, so that they show on any printer."""
    if not isinstance(label, Outcome):
        return "end" if label == "end" else "later"
    if label.moves is None:
        return "later"
    return {"W": "won", "L": "lost"}[label.result] + ("-soon" if label.moves <= 1 else "")


def cell_text(label: Label, say: Voice) -> str:
    if isinstance(label, Outcome):
        return say.label(label)
    return {"end": "×", "later": "", "?": "?"}[label]


def legend(labels: Iterable[Label], depth: int | None, say: Voice) -> list[tuple[Label, str]]:
    """What the cells mean. One class stands for all the slower ones of its kind."""
    present = set(labels)
    outcomes = [label for label in present if isinstance(label, Outcome)]
    kinds: dict[tuple[str, int], list[Outcome]] = {}
    for outcome in sorted(outcomes, key=lambda o: (o.rank is None, o.rank)):
        kinds.setdefault((outcome.result, min(outcome.moves or 0, _SLOW)), []).append(outcome)
    lines: list[tuple[Label, str]] = []
    for first, *slower in kinds.values():
        meaning = _MEANINGS.get(str(first), _MEANINGS[first.result])[say.russian]
        more = (", and so on", " и т. д.")[say.russian] if slower else ""
        lines.append((first, meaning.format(first.moves) + more))
    for label in ("later", "?", "end"):
        if label in present:
            lines.append((label, _MEANINGS[label][say.russian].format(((depth or 0) + 1) // 2)))
    return lines


def axis_title(name: str, say: Voice) -> str:
    heaps = {"a": ("First heap", "1-я куча"), "b": ("Second heap", "2-я куча")}
    return heaps[name][say.russian] if name in heaps else name


def turn_title(ply: int, say: Voice) -> str:
    """The heading of the positions after this many moves."""
    if not ply:
        return ("Start", "Начало")[say.russian]
    number = (ply + 1) // 2
    return f"{say.player(ply - 1)}, " + (f"move {number}", f"{number}-й ход")[say.russian]


def move_name(move: str) -> str:
    """A move in the signs of a textbook: `×2` for `*2`."""
    return re.sub(r"/\^?|[-*]", lambda sign: {"-": "−", "*": "×"}.get(sign[0], "÷"), move)
