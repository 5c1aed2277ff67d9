"""The words and shades of a chart or a tree, shared by tables, pictures and handouts."""

import re
from collections.abc import Iterable

from stonefield.models.exam.game import Outcome, Position
from stonefield.models.exam.task import Task
from stonefield.models.exam.words.voice import Voice
from stonefield.search.exam.explaining.labels import Label
from stonefield.search.exam.solve.strategies import Branch

_SLOW = 3  # classes of this many moves and more share a line in a legend


def shade(label: Label) -> str:
    """The name of a cell's look. Lost positions are dark, so that they show on any printer."""
    if not isinstance(label, Outcome):
        return "end" if label == "end" else "later"
    if label.moves is None:
        return "later"
    look = "won" if label.result == "W" else "lost"
    return f"{look}-soon" if label.moves <= 1 else look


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
        meaning = _meaning(first, say)
        lines.append((first, say("{meaning}, and so on", meaning=meaning) if slower else meaning))
    if "later" in present:
        moves = ((depth or 0) + 1) // 2
        lines.append(("later", say("no forced win in {moves} moves", moves=moves)))
    if "?" in present:
        lines.append(("?", say("too large to solve")))
    if "end" in present:
        lines.append(("end", say("the game is over")))
    return lines


def _meaning(outcome: Outcome, say: Voice) -> str:
    match outcome.result, outcome.moves:
        case "W", 0:
            return say("the mover has won")
        case "W", 1:
            return say("the mover wins at once")
        case "W", number:
            return say("the mover wins by his move {number}", number=number)
        case "L", 0:
            return say("the mover loses at once")
        case "L", 1:
            return say("the opponent wins with his first move")
        case "L", number:
            return say("the opponent wins by his move {number}", number=number)
        case "D", _:
            return say("nobody can force a win")
    return say("too large to solve")


def axis_title(name: str, say: Voice) -> str:
    return {"a": say("First heap"), "b": say("Second heap")}.get(name, name)


def turn_title(ply: int, say: Voice) -> str:
    """The heading of the positions after this many moves."""
    if not ply:
        return say("Start")
    return say("{player}, move {number}", player=say.player(ply - 1), number=(ply + 1) // 2)


def branch_note(branch: Branch, say: Voice) -> str:
    """What follows the class of a position whose branch stops before the end of the game."""
    if branch.note == "repeat":
        return ", " + say("as in another branch")
    if branch.note == "cut":
        return ", " + say("not shown further")
    return ""


def bans(task: Task, position: Position, made: int, say: Voice) -> list[str]:
    """What earlier play has barred to each player, in a position after `made` moves."""
    if task.machine is None or task.game.final_rank(position) is not None:
        return []
    return [
        say("{player} may not play {moves}", player=say.player(ply), moves=", ".join(moves))
        for ply, moves in enumerate(task.machine.barred(position), made)
        if moves
    ]


def position_text(task: Task, position: Position, made: int, say: Voice) -> str:
    """A position with its bans, since the same heaps may be won with one and lost with another."""
    barred = "; ".join(bans(task, position, made, say))
    return f"{task.show(position)} [{barred}]" if barred else task.show(position)


def move_name(move: str) -> str:
    """A move in the signs of a textbook: `×2` for `*2`."""
    return re.sub(r"/\^?|[-*]", lambda sign: {"-": "−", "*": "×"}.get(sign[0], "÷"), move)
