"""A CP-SAT model with a variable for each position, for what cannot be unrolled.

It serves play of any length, rules outside CP-SAT's arithmetic, and games of Python functions. A
position scores `top - rank` if it is won, the negative of that if it is lost, and 0 if it is drawn.
Its score is then the best of its successors' negated scores, moved one step towards 0. These
equations have exactly one solution, cycles or not. The unknowns select a start.
"""

from itertools import product
from typing import Any

from stonefield.models.exam.classes import After, Class, Junction, Play, Rank, atoms, is_deep
from stonefield.models.exam.game import Position, TooLarge
from stonefield.models.exam.task import Task
from stonefield.search.cpsat import cp_model
from stonefield.search.exam.cpsat.circuit import Circuit, Literal
from stonefield.search.exam.ranges.scan import Box, size
from stonefield.search.exam.solve.walk import walk
from stonefield.search.exam.tuning import CPSAT


class Tabulated:
    """`choice` numbers the chosen entry of `values`."""

    def __init__(self, task: Task, wanted: Class, box: Box) -> None:
        self.game, self.circuit = task.game, Circuit()
        self._check(size(box), 0)
        starts = task.positions(product(*box))
        self.values = list(starts)
        self._leaves: dict[Position, int] = {}
        self._children: dict[Position, list[Position]] = {}
        self._plays: dict[tuple[Position, int], Literal] = {}
        positions = self._explore(list(starts.values()), _depth(wanted))
        self._top = len(positions) + 2
        self._scores = {position: self._new_score(position) for position in positions}
        for position in self._children:
            self._back_up(position)
        model = self.circuit.model
        self.choice = model.new_int_var(0, max(len(starts) - 1, 0), "start")
        self.circuit.require(bool(starts))
        for index, start in enumerate(starts.values()):
            outside = self.circuit.negated(self._holds(start, wanted))
            model.add(self.choice != index).only_enforce_if(outside)

    def _check(self, positions: int, moves: int) -> None:
        if positions > CPSAT.tabulated_positions or moves > CPSAT.tabulated_moves:
            raise TooLarge(
                "this question is past the CP-SAT engine's limit of {positions:,} positions and "
                "{moves:,} moves: narrow the range, or use the default engine",
                positions=CPSAT.tabulated_positions,
                moves=CPSAT.tabulated_moves,
            )

    def _explore(self, starts: list[Position], depth: int | None) -> list[Position]:
        positions, moves = list(dict.fromkeys(starts)), 0
        for position, children, new in walk(self.game, starts, depth):
            if children:
                self._children[position] = children
            positions += new
            moves += len(children)
            self._check(len(positions), moves)
        for position in positions:
            if (
                position not in self._children
                and (rank := self.game.leaf_rank(position)) is not None
            ):
                self._leaves[position] = rank
        return positions

    def _score_of(self, rank: int) -> int:
        return self._top - rank if rank % 2 else rank - self._top

    def _new_score(self, position: Position) -> Any:
        if position in self._children:
            return self.circuit.model.new_int_var(-self._top, self._top, "")
        # What lies beyond the question's depth cannot matter, and is called a draw.
        return self._score_of(self._leaves[position]) if position in self._leaves else 0

    def _back_up(self, position: Position) -> None:
        model = self.circuit.model
        best = model.new_int_var(-self._top - 1, self._top + 1, "")
        model.add_max_equality(best, [-self._scores[child] for child in self._children[position]])
        won, lost = self._test(best, 1, None), self._test(best, None, -1)
        model.add(self._scores[position] == best - won + lost)

    def _test(self, score: Any, low: int | None, high: int | None) -> Literal:
        """The literal for `low <= score <= high`."""
        inside = cp_model.Domain(
            -2 * self._top if low is None else low, 2 * self._top if high is None else high
        )
        if isinstance(score, int):
            return inside.contains(score)
        model = self.circuit.model
        literal = model.new_bool_var("")
        model.add_linear_expression_in_domain(score, inside).only_enforce_if(literal)
        model.add_linear_expression_in_domain(score, inside.complement()).only_enforce_if(~literal)
        return literal

    def _holds(self, start: Position, wanted: Class) -> Literal:
        if isinstance(wanted, Junction):
            return self.circuit.join(wanted.operator, [self._holds(start, p) for p in wanted.parts])
        if isinstance(wanted, Play):
            return self._has_play(start, wanted.length)
        if isinstance(wanted, After):
            children = [c for c in self._children.get(start, ()) if not self._leaves.get(c)]
            moves = [self._holds(child, wanted.then) for child in children]
            return self.circuit.one(moves) if wanted.only else self.circuit.some(moves)
        if isinstance(wanted, Rank):
            score = self._score_of(wanted.rank)
            return wanted.rank < self._top and self._test(self._scores[start], score, score)
        low, high = {"W": (1, None), "L": (None, -1), "D": (0, 0)}[wanted.letter]
        return self._test(self._scores[start], low, high)

    def _has_play(self, position: Position, length: int) -> Literal:
        if length == 0 and position in self._children:
            return self._holds(position, Rank(0))
        if length == 0:
            return self._leaves.get(position) == 0 and self.circuit.fresh(True)
        if (position, length) not in self._plays:
            children = self._children.get(position, ())
            after = [self._has_play(child, length - 1) for child in children]
            self._plays[position, length] = self.circuit.some(after)
        return self._plays[position, length]


def _depth(wanted: Class) -> int | None:
    """How many moves ahead the class looks."""
    if is_deep(wanted):
        return None
    ranks = [atom.rank + 1 for atom in atoms(wanted) if isinstance(atom, Rank)]
    ranks += [(_depth(atom.then) or 0) + 1 for atom in atoms(wanted) if isinstance(atom, After)]
    return max(ranks + [atom.length + 1 for atom in atoms(wanted) if isinstance(atom, Play)])
