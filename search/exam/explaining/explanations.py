"""Answers and strategies in words."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice, pairwise
from typing import TypeVar

from stonefield.models.exam.classes import (
    BAD,
    After,
    Class,
    EventualResult,
    Junction,
    Play,
    Rank,
    atoms,
)
from stonefield.models.exam.game import MAX_POSITIONS, Outcome, Position
from stonefield.models.exam.questions import parse_question
from stonefield.models.exam.task import Task, Values
from stonefield.models.exam.words.voice import Language, Voice
from stonefield.search.exam.answers import Answer, other_answers
from stonefield.search.exam.explaining.labels import class_of
from stonefield.search.exam.explaining.legend import branch_note, position_text
from stonefield.search.exam.ranges.scan import size, values_in
from stonefield.search.exam.solve.lookahead import Lookahead, is_shallow
from stonefield.search.exam.solve.solver import LOOK_AHEAD
from stonefield.search.exam.solve.strategies import POSITIONS_FOR_LABELS, Analyst, Branch

Node = TypeVar("Node")

_MOST_VALUES, _MOST_MOVES = 4, 12


def explain(task: Task, answer: Answer, lang: Language = "en") -> str:
    """Why the values of `answer` qualify, and why the values next to them do not."""
    wanted = class_of(task, answer)
    deep = wanted is None or not is_shallow(wanted)
    say = Voice(lang, task.players)
    writer = _Writer(task, say, MAX_POSITIONS if deep else POSITIONS_FOR_LABELS)
    if wanted is None:
        return "\n".join(writer.best_play(task.position(answer.starts[0])))
    starts = list(answer.starts)
    shown = starts if len(starts) <= _MOST_VALUES else [starts[0], starts[-1]]
    lookahead = Lookahead(task.game, MAX_POSITIONS)
    lines = [] if starts else [say("no value qualifies").capitalize() + "."]
    neighbours = ((*chosen[:-1], chosen[-1] + step) for chosen in shown for step in (-1, 0, 1))
    nearby = set(filter(task.in_range, neighbours))
    for values in sorted(nearby or _few_values(answer)):
        start = task.position(values)
        if values not in shown and start is not None and lookahead.holds(start, wanted):
            continue
        if values in shown:
            lines.append(say("{values} qualifies.", values=task.name(values)))
        else:
            lines.append(say("{values} does not qualify.", values=task.name(values)))
        if start is not None:
            reasons = writer.reasons(start, wanted)
        elif task.start(*values) is None:
            reasons = [say("The rules give no such start.")]
        else:
            reasons = [say("The game is over before it starts.")]
        lines += [f"  {reason}" for reason in reasons]
    if len(shown) < len(starts):
        lines.append(say("Values not shown: {count}.", count=len(starts) - len(shown)))
    lines += [note[0].upper() + note[1:] for note in other_answers(task, answer, lang)]
    return "\n".join(lines)


def strategy_text(
    task: Task, *values: int, lang: Language = "en", question: str | None = None
) -> str:
    """The winner's strategy from the start that `values` give, drawn as a tree.

    For a `question` about a bad move, such as `min:BAD`, the tree begins with that move.
    """
    wanted = parse_question(question, task).wanted if question else None
    writer, start = _Writer(task, Voice(lang, task.players), MAX_POSITIONS), task.position(values)
    if start is None:
        raise task.no_starts()
    root = writer.analyst.witness(start, wanted)
    if root is None:
        return next(writer.best_play(start))
    return "\n".join(outline(root, lambda branch: branch.children, writer.branch))


def outline(
    root: Node, children: Callable[[Node], Sequence[Node]], text: Callable[[Node, int], str]
) -> Iterator[str]:
    """A tree in box-drawing characters. `text` gets a node and its depth."""
    stack = [(root, 0, "", "")]
    while stack:
        node, depth, own, below = stack.pop()
        yield own + text(node, depth)
        for back, child in enumerate(reversed(children(node))):
            arm, stem = ("├─ ", "│  ") if back else ("└─ ", "   ")
            stack.append((child, depth + 1, below + arm, below + stem))


def _few_values(answer: Answer) -> list[Values]:
    """Where nothing qualifies, the values to give reasons for: all of a few, or else the first."""
    box = tuple(range(span.low, (span.high or span.low) + 1) for span in answer.searched.values())
    if size(box) <= _MOST_VALUES:
        return list(values_in([box]))
    return [tuple(span.start for span in box)]


class _Writer:
    def __init__(self, task: Task, say: Voice, max_positions: int) -> None:
        self.task, self.say, self.analyst = task, say, Analyst(task, max_positions)

    def reasons(self, start: Position, wanted: Class) -> list[str]:
        parts = list(dict.fromkeys(atoms(wanted)))
        plays = [self._play(start, part) for part in parts if isinstance(part, Play)]
        plays += [self._after(start, part) for part in parts if isinstance(part, After)]
        return [*(self.best_play(start) if len(plays) < len(parts) else ()), *plays]

    def _after(self, start: Position, after: After) -> str:
        children = list(islice(self.analyst.near.moves_to(start, after.then), _MOST_MOVES + 1))
        machine = self.task.machine
        names = {c: machine.name_moves(start, c) if machine else iter(()) for c in children}
        moves = [self._step(next(names[child], ""), child, 0) for child in children[:_MOST_MOVES]]
        if len(children) > len(moves):
            moves.append("…")
        listed = ", ".join(moves) or self.say("none")
        label = self._class(after.then)
        return self.say(
            "From {position}, the moves to a position of class {label}: {moves}.",
            position=self.task.show(start),
            label=label,
            moves=listed,
        )

    def _class(self, wanted: Class) -> str:
        match wanted:
            case Rank(rank):
                return self.say.label(Outcome.of_rank(rank))
            case EventualResult(letter):
                return self.say.label(letter)
            case Play(length):
                return "BAD" if wanted == BAD else f"PLAY{length}"
            case After(then, only):
                quantifier = self.say("one") if only else self.say("some")
                return f"{quantifier}({self._class(then)})"
        parts = [
            f"({self._class(part)})" if isinstance(part, Junction) else self._class(part)
            for part in wanted.parts
        ]
        if wanted.operator == "not":
            return f"{self.say('not')} {parts[0]}"
        word = self.say("and") if wanted.operator == "and" else self.say("or")
        return f" {word} ".join(parts)

    def best_play(self, start: Position) -> Iterator[str]:
        say, outcome, position = self.say, self.analyst.known_outcome(start), self.task.show(start)
        if outcome is None:
            yield say(
                "From {position}, neither player can force a win in {moves} moves.",
                position=position,
                moves=LOOK_AHEAD,
            )
            return
        meaning = self._meaning(outcome)
        yield say(
            "{position} is {label}: {meaning}.",
            position=position,
            label=say.label(outcome),
            meaning=meaning,
        )
        children = self.analyst.best_moves(start, outcome)
        for child in children[:_MOST_MOVES]:
            verdict = self._verdict(child, self.analyst.known_outcome(child), 1)
            yield f"{self._move(start, child, 0)}  {verdict}"
        if len(children) > _MOST_MOVES:
            yield "…"
        elif not children and outcome.result != "D":
            yield say("There is no move.")

    def _meaning(self, outcome: Outcome) -> str:
        say = self.say
        match outcome.result, outcome.moves:
            case _, None:
                return say("neither player can force a win")
            case _, 0:
                return say("{winner} wins without making a move", winner=say.winner(outcome))
            case "W", 1:
                return say("{first} wins with his first move")
            case "L", 1:
                return say("{second} wins with his first move, whatever {first} does")
        number = say.ordinal(outcome.moves or 0)
        if outcome.result == "W":
            return say(
                "{first} wins by his move {number} and cannot force it sooner", number=number
            )
        return say("{second} wins by his move {number} and cannot force it sooner", number=number)

    def branch(self, branch: Branch, depth: int) -> str:
        text = self.task.show_start(branch.position)
        if depth:
            text = self._step(branch.move, branch.position, depth - 1)
        text += f"  {self._verdict(branch.position, branch.outcome, depth)}"
        return text + branch_note(branch, self.say)

    def _verdict(self, position: Position, outcome: Outcome | None, moves_made: int) -> str:
        assert outcome is not None
        if self.task.game.leaf_rank(position) is None:
            return self.say.label(outcome)
        return self.say("{player} wins", player=self.say.winner(outcome, moves_made))

    def _play(self, start: Position, play: Play) -> str:
        line = [start, *self.analyst.play(start, play.length)]
        say, position = self.say, self.task.show(start)
        if len(line) == 1 and play == BAD:
            return say(
                "From {position}, no move of {first} lets {second} win at once.", position=position
            )
        if len(line) == 1:
            return say(
                "From {position}, no play is won by move number {length}.",
                position=position,
                length=play.length,
            )
        moves = ", ".join(self._move(*pair, made) for made, pair in enumerate(pairwise(line)))
        values = {"position": position, "winner": say.player(play.length - 1), "moves": moves}
        if self.task.game.leaf_rank(line[-1]) is not None:
            return say("From {position}, {winner} wins after {moves}.", **values)
        return say(
            "From {position}, {winner} wins after {moves}, since every reply loses.", **values
        )

    def _move(self, position: Position, child: Position, moves_made: int) -> str:
        return self._step(self.task.name_move(position, child), child, moves_made)

    def _step(self, move: str, child: Position, moves_made: int) -> str:
        reached = position_text(self.task, child, moves_made + 1, self.say)
        parts = self.say.player(moves_made), self.say.move(move), "→", reached
        return " ".join(filter(None, parts))
