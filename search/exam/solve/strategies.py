"""The winning strategy as a tree."""

from dataclasses import dataclass, field
from numbers import Integral

from stonefield.models.errors import InputError
from stonefield.models.exam.classes import Class
from stonefield.models.exam.game import MAX_POSITIONS, Outcome, Position, TooLarge
from stonefield.models.exam.task import Task
from stonefield.search.exam.solve.solver import Solver

MAX_NODES = 300
POSITIONS_FOR_LABELS = 200_000


@dataclass
class Branch:
    """A position in a strategy, with the `move` that led there.

    The winner has one quickest move below each of his positions, and the loser has every move.
    `note` says why a branch stops: "end", "repeat" of an earlier position, or "cut" for size.
    """

    position: Position
    outcome: Outcome
    move: str = ""
    children: list["Branch"] = field(default_factory=list)
    note: str = ""

    @property
    def mover_wins(self) -> bool:
        """Whether the plays below end in a win for the player who moves here."""
        branch, moves = self, 0
        while branch.children:
            branch, moves = branch.children[0], moves + 1
        last_is_won = branch.outcome.result == "W"
        return last_is_won if moves % 2 == 0 else not last_is_won


class Analyst(Solver):
    """A solver that knows the task, and so can name the moves of a strategy."""

    def __init__(self, task: Task, max_positions: int = POSITIONS_FOR_LABELS) -> None:
        super().__init__(task.game, max_positions)
        self.task = task

    def witness(
        self, position: Position, wanted: Class | None, max_nodes: int = MAX_NODES
    ) -> Branch | None:
        """The tree that shows the class: its `lead`, such as the bad move, and then best play."""
        line = [position, *(self.lead(position, wanted) if wanted else ())]
        branch = self.tree(line[-1], max_nodes - len(line) + 1)
        for parent in reversed(line[:-1]):
            if branch is not None:
                branch.move = self.task.name_move(parent, branch.position)
                branch = Branch(
                    parent, self.known_outcome(parent) or Outcome("?"), children=[branch]
                )
        return branch

    def tree(self, position: Position, max_nodes: int = MAX_NODES) -> Branch | None:
        """None if no win is known for either player."""
        outcome = self.known_outcome(position)
        if outcome is None or outcome.rank is None:
            return None
        root = Branch(position, outcome)
        branches, opened = [root], set()
        for branch in branches:
            children = self.best_moves(branch.position, branch.outcome)
            if not children:
                branch.note = "end"
            elif branch.position in opened and branch.outcome.rank not in (0, 1):
                branch.note = "repeat"
            elif len(branches) + len(children) > max_nodes:
                branch.note = "cut"
            else:
                opened.add(branch.position)
                for child in children:
                    known = self.known_outcome(child)
                    assert known is not None
                    move = self.task.name_move(branch.position, child)
                    branch.children.append(Branch(child, known, move))
                branches += branch.children
        return root


def strategy(task: Task, *values: int, max_nodes: int = MAX_NODES) -> Branch | None:
    """The winner's strategy from the start that `values` give, or None if it is drawn."""
    if not all(isinstance(x, Integral) for x in values):
        raise InputError("expected one value for each unknown: {names}", names=list(task.unknowns))
    start = task.position(values)
    if start is None:
        raise task.no_starts()
    analyst = Analyst(task, MAX_POSITIONS)
    if analyst.known_outcome(start) is None:
        raise TooLarge("this game is past the limit of {limit:,} positions", limit=MAX_POSITIONS)
    return analyst.tree(start, max_nodes)
