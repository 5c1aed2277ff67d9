"""The size of a game's tree, without walking it."""

from collections import Counter
from dataclasses import dataclass

from stonefield.models.exam.game import MAX_POSITIONS, Game, Position
from stonefield.search.exam.solve.retrograde import Budget
from stonefield.search.exam.solve.walk import walk


@dataclass(frozen=True)
class TreeSize:
    """Exact counts, or None for infinitely many. Two moves to one position count as two.

    `plays` reach the game's end, and `dead_ends` run out of moves before it. In a game with no
    `end`, running out of moves is the end.
    """

    plays: int | None
    nodes: int | None
    dead_ends: int | None


def count_plays(game: Game, start: Position, max_positions: int = MAX_POSITIONS) -> TreeSize:
    """Count the plays and the nodes of the game tree below `start`."""
    budget = Budget(max_positions)
    arrivals = Counter({start: 0})
    ends: list[Position] = []
    dead_ends: list[Position] = []
    for position, children, new in walk(game, [start]):
        if not children and (game.end is None or game.end(position)):
            ends.append(position)
        elif not children:
            dead_ends.append(position)
        arrivals.update(children)
        budget.spend(len(new), len(children))

    # Push the number of ways forward in topological order, holding few large numbers at a time.
    ways, nodes, leaves = Counter({start: 1}), 0, {*ends, *dead_ends}
    ready = [] if arrivals[start] else [start]
    for position in ready:
        nodes += ways[position]
        if position not in leaves:
            here = ways.pop(position)
            for child in game.moves(position):
                ways[child] += here
                arrivals[child] -= 1
                if not arrivals[child]:
                    ready.append(child)

    def total(group: list[Position]) -> int | None:
        """A position that is still waiting lies on a cycle or after one."""
        return None if any(arrivals[p] for p in group) else sum(ways[p] for p in group)

    return TreeSize(total(ends), nodes if len(ready) == len(arrivals) else None, total(dead_ends))
