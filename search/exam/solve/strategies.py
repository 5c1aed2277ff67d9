"""What is known about positions, and the winning strategy as a tree."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from stonefield.models.exam.game import MAX_POSITIONS, Outcome, Position, TooLarge
from stonefield.models.exam.questions import After, Class, Junction, Play, Rank
from stonefield.models.exam.task import Task
from stonefield.search.exam.solve.lookahead import Lookahead

LOOK_AHEAD = 3  # moves of each player that are tried where a game is too large to solve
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
        return (moves % 2 == 0) == (branch.outcome.result == "W")


class Analyst:
    """Labels positions exactly where it can, and by looking a few moves ahead where it cannot."""

    def __init__(self, task: Task, max_positions: int = POSITIONS_FOR_LABELS) -> None:
        self.task, self.game = task, task.game
        self.near = Lookahead(task.game, max(max_positions, MAX_POSITIONS))
        self._far = Lookahead(task.game, max_positions)
        self._far_works = True

    def prepare(self, positions: Iterable[Position]) -> None:
        """Solve many positions in one pass."""
        try:
            self._far.solve(positions)
        except TooLarge:
            self._far_works = False

    def outcome(self, position: Position) -> Outcome | None:
        """None if the game is too large to solve and no win is near."""
        if not self._far.knows(position):
            for bound in range(self.game.lowest_rank, 2 * LOOK_AHEAD + 1):
                if self.near.within(position, bound):
                    return Outcome.of_rank(bound)
            if self._far_works:
                self.prepare([position])
        return Outcome.of_rank(self._far.rank(position)) if self._far.knows(position) else None

    def best_moves(self, position: Position, outcome: Outcome) -> list[Position]:
        """The winner's quickest move, or every move of the loser."""
        if outcome.rank is None or self.game.final_rank(position) is not None:
            return []
        children = self.game.children(position)
        if outcome.result == "L" or not children:
            return children
        lookahead = self._far if outcome.rank > 2 * LOOK_AHEAD else self.near
        # A deep win was found through a child that is solved too.
        solved = (c for c in children if lookahead is self.near or lookahead.knows(c))
        return [next(child for child in solved if lookahead.within(child, outcome.rank - 1))]

    def play(self, position: Position, length: int) -> list[Position]:
        """The positions of a play that its move number `length` wins, if there is one."""
        line = [position]
        if self.near.has_play(position, length):
            for left in reversed(range(length)):
                line.append(
                    next(c for c in self.game.moves(line[-1]) if self.near.has_play(c, left))
                )
        return line[1:]

    def lead(self, position: Position, wanted: Class) -> list[Position]:
        """The positions after the moves, good or bad, that put `position` in the class.

        There are none for a class that is about best play.
        """
        if isinstance(wanted, Play):
            return self.play(position, wanted.length)
        if isinstance(wanted, After):
            for child in self.near.moves_to(position, wanted.then):
                return [child, *self.lead(child, wanted.then)]
        if isinstance(wanted, Junction) and wanted.operator != "not":
            leads = [
                (part, self.lead(position, part))
                for part in wanted.parts
                if self.near.holds(position, part)
            ]
            if not any(isinstance(part, Rank) for part, _ in leads):
                return next((line for _, line in leads if line), [])
        return []

    def witness(
        self, position: Position, wanted: Class | None, max_nodes: int = MAX_NODES
    ) -> Branch | None:
        """The tree that shows the class: its `lead`, such as the bad move, and then best play."""
        line = [position, *(self.lead(position, wanted) if wanted else ())]
        branch = self.tree(line[-1], max_nodes - len(line) + 1)
        for parent in reversed(line[:-1]):
            if branch is not None:
                branch.move = self.task.name_move(parent, branch.position)
                branch = Branch(parent, self.outcome(parent) or Outcome("?"), children=[branch])
        return branch

    def tree(self, position: Position, max_nodes: int = MAX_NODES) -> Branch | None:
        """None if no win is known for either player."""
        outcome = self.outcome(position)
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
                    known = self.outcome(child)
                    assert known is not None
                    move = self.task.name_move(branch.position, child)
                    branch.children.append(Branch(child, known, move))
                branches += branch.children
        return root


def strategy(task: Task, *values: int, max_nodes: int = MAX_NODES) -> Branch | None:
    """The winner's strategy from the start that `values` give, or None if it is drawn."""
    start = task.position(values)
    if start is None:
        raise task.no_starts()
    analyst = Analyst(task, MAX_POSITIONS)
    if analyst.outcome(start) is None:
        raise TooLarge("this game is past the limit of {limit:,} positions", limit=MAX_POSITIONS)
    return analyst.tree(start, max_nodes)
