"""A plain breadth-first walk over the positions of a game."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from stonefield.models.exam.game import Game, Position


class Visit(NamedTuple):
    """A position with one of its `children` for each move, and those of them that are `new`."""

    position: Position
    children: list[Position]
    new: list[Position]


def walk(game: Game, starts: Iterable[Position], depth: int | None = None) -> Iterator[Visit]:
    """Visit once each position that fewer than `depth` moves reach. A final one has no children."""
    distances = dict.fromkeys(starts, 0)
    queue = list(distances)
    for position in queue:
        if distances[position] == depth:
            return
        children = list(game.moves(position)) if game.final_rank(position) is None else []
        new = [child for child in dict.fromkeys(children) if child not in distances]
        distances.update(dict.fromkeys(new, distances[position] + 1))
        queue += new
        yield Visit(position, children, new)
