"""Two exercises of the school course: Bachet's game, and minimax on a given tree."""

from dataclasses import dataclass
from decimal import Decimal

from stonefield.models import InputError
from stonefield.models.exam.trees import Tree, parse_tree


@dataclass(frozen=True)
class Bachet:
    """The `lost` heaps up to the given one, and how many stones to `take` to win, if that helps."""

    lost: range
    take: int | None

    @property
    def winner(self) -> str:
        return "second" if self.take is None else "first"


def bachet(stones: int, most: int, misere: bool = False) -> Bachet:
    """Players take 1 to `most` of the `stones`. The last stone wins, or in `misere` loses."""
    if stones < 1:
        raise InputError("the heap must be at least 1, not {given}", given=stones)
    if most < 1:
        raise InputError("the largest move must be at least 1, not {given}", given=most)
    least_lost, period = 1 if misere else 0, most + 1
    surplus = (stones - least_lost) % period
    return Bachet(range(least_lost, stones + 1, period), surplus or None)


@dataclass(frozen=True)
class Minimax:
    """A node's value under best play, and its solved children."""

    value: Decimal
    maximizing: bool
    children: tuple["Minimax", ...] = ()

    @property
    def best_moves(self) -> list[int]:
        """The children that keep the value, counted from 1."""
        return [i for i, child in enumerate(self.children, 1) if child.value == self.value]

    @property
    def line(self) -> list[int]:
        """The first best move at each level, down to a leaf."""
        if not self.children:
            return []
        best = self.best_moves[0]
        return [best, *self.children[best - 1].line]


def minimax(tree: str, maximizing: bool = True) -> Minimax:
    """Solve a tree such as `((3, 5), (2, 9))`. The players alternate from the root."""
    return _solved(parse_tree(tree), maximizing)


def _solved(tree: Tree, maximizing: bool) -> Minimax:
    if isinstance(tree, Decimal):
        return Minimax(tree, maximizing)
    children = tuple([_solved(child, not maximizing) for child in tree])
    values = [child.value for child in children]
    return Minimax(max(values) if maximizing else min(values), maximizing, children)
