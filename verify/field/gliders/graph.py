"""All the games with one S, as a finite graph of clusters that forget where they are."""

import itertools
from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import NamedTuple

from stonefield.models.field import GeneralInstance, Table
from stonefield.verify.field.gliders.families import NOTHING, Family, Span

MAX_WIDTH = 200  # cells

Cell = tuple[int, int]

_STEPS = ((-1, 0), (0, 1), (1, 0), (0, -1), (0, 0))
_STAY = 4


class Outside(Exception):
    """The argument does not cover these games, and why."""


class Cluster(NamedTuple):
    """The state of a game: its stones, moved so that their top row and left column are 0.

    `last_row` and `last_column` are those of the field, or None while no stone has reached them.
    `heavy` is the cell of the heavy pile, or None once the game is not steady.
    """

    piles: frozenset[tuple[Cell, int]]
    heavy: Cell | None
    last_row: int | None
    last_column: int | None

    @property
    def extent(self) -> Cell:
        return max(i for (i, _), _ in self.piles), max(j for (_, j), _ in self.piles)


class Move(NamedTuple):
    """What one move makes of a state: how far its corner and its front advance, and the next."""

    shift: Span
    front: Cell  # the lowest row and the rightmost column, in the next state
    new_row: bool
    new_column: bool
    state: Cluster


class End(NamedTuple):
    """Games that come home, or else one that is stuck after `family.first.moves` moves."""

    family: Family
    home: bool


class ClusterGraph:
    """The states of a table's games. It notes what they have in common as they are explored."""

    def __init__(self, table: Table, instance: GeneralInstance, spend: Callable[[int], None]):
        self.table, self.instance, self.spend = table, instance, spend
        self.moves: dict[Cluster, Move] = {}
        self.parts = cache(partial(_parts, table))
        self.steady = True
        self.outside = ""  # why some games with the present S were given up on
        self.width = 1
        self.cycles: set[tuple[str, Span]] = set()

    def starts(self, s: int) -> Iterator[Cluster]:
        """The start, with each choice of whether the first row and column are also the last."""
        self.moves.clear()
        self.steady, self.outside = True, ""
        start = Cluster(frozenset({((0, 0), s)}), (0, 0), None, None)
        return self._choices(Move(NOTHING, (0, 0), True, True, start), Span(1, 1, 0))

    def ends(self, state: Cluster, at: Span, turns: tuple[Span, ...] = ()) -> Iterator[End]:
        """How every game ends that is in `state` after `at.moves` moves with its corner `at`, or
        there plus any number of `turns`.

        It follows the games that meet no further edge until they recur, and then each branch.
        If it must give up on the former, it notes that in `outside`: a branch may still be lost.
        """
        seen: dict[Cluster, Span] = {}
        branches: list[tuple[Cluster, Span]] = []
        ahead: Cluster | None = state
        while ahead and ahead not in seen:
            state, seen[ahead], ahead = ahead, at, None
            self.spend(len(state.piles))
            try:
                move = self._move(state, at)
            except Outside as cause:
                self.outside = self.outside or str(cause)
                break
            if move.shift[:2] == (0, 0) and move.state.piles == state.piles:
                yield self._end(state, at, turns)
                break
            at = at.plus(move.shift)
            for choice in self._choices(move, at):
                if choice is move.state:
                    ahead = choice
                else:
                    branches.append((choice, at))
        recurs_after, cycle = at.moves, NOTHING
        if ahead:
            recurs_after, cycle = seen[ahead].moves, at.plus(seen[ahead], -1)
            self.cycles.add((_regime(ahead), cycle))
        for choice, place in branches:
            again = (cycle,) if place.moves > recurs_after else ()
            yield from self.ends(choice, place, turns + again)

    def _end(self, state: Cluster, at: Span, turns: tuple[Span, ...]) -> End:
        """The games of a state in which no stone moves. An edge not yet met comes next."""
        bottom, right = state.extent
        n = bottom + 1 if state.last_row is None else bottom
        m = right + 1 if state.last_column is None else right
        return End(Family(at.plus(Span(n, m, 0)), *turns), n == m == 0)

    def _choices(self, move: Move, at: Span) -> Iterator[Cluster]:
        """A row or column that stones have just reached may be the last. At the bound it is."""
        state, (bottom, right) = move.state, move.front
        rows, columns = [state.last_row], [state.last_column]
        if move.new_row:
            rows = [bottom] if at.down + bottom == self.instance.max_n else [bottom, None]
        if move.new_column:
            columns = [right] if at.right + right == self.instance.max_m else [right, None]
        for edges in itertools.product(rows, columns):
            yield state if edges == state[2:] else Cluster(state.piles, state.heavy, *edges)

    def _move(self, state: Cluster, at: Span) -> Move:
        if state not in self.moves:
            # A way back is shut for good only in a field of one row or one column.
            one_row = state.last_row == 0 and at.down == 1
            one_column = state.last_column == 0 and at.right == 1
            move, backward = self._play(state, one_row, one_column)
            if backward:  # this move is not the same elsewhere
                return move
            self.moves[state] = move
        return self.moves[state]

    def _play(self, state: Cluster, one_row: bool, one_column: bool) -> tuple[Move, bool]:
        after: dict[Cell, int] = {}
        heavy, backward = None, False
        for (i, j), z in state.piles:
            parts, heavy_way = self.parts(z)
            if (parts[0] and not one_row) or (parts[3] and not one_column):
                raise Outside(f"a pile of {z} reads a row that sends stones up or left")
            backward = backward or bool(parts[0] or parts[3])
            is_open = (False, j != state.last_column, i != state.last_row, False, False)
            for way, part in enumerate(parts):
                if part:
                    cell = (i + _STEPS[way][0], j + _STEPS[way][1]) if is_open[way] else (i, j)
                    after[cell] = after.get(cell, 0) + part
                    if way == heavy_way and (i, j) == state.heavy:
                        heavy = cell
        self.steady = self.steady and heavy is not None
        rows, columns = zip(*after, strict=True)
        top, left, (bottom, right) = min(rows), min(columns), state.extent
        front = max(rows) - top, max(columns) - left
        if max(front) >= MAX_WIDTH:
            raise Outside(f"the stones spread over more than {MAX_WIDTH} cells, which is the limit")
        self.width = max(self.width, max(front) + 1)
        moved = Cluster(
            frozenset(((i - top, j - left), z) for (i, j), z in after.items()),
            heavy and (heavy[0] - top, heavy[1] - left),
            None if state.last_row is None else state.last_row - top,
            None if state.last_column is None else state.last_column - left,
        )
        new = max(rows) > bottom, max(columns) > right
        return Move(Span(top, left, 1), front, *new, moved), backward


def _parts(table: Table, z: int) -> tuple[tuple[int, ...], int | None]:
    """The five parts of a pile, and which is heavy if it reads a tail that has such parts."""
    heavy = None
    if z > table.plain and table.heavy_loss is not None:
        entries = table.tail[(z - table.plain - 1) % table.period]
        slopes = [entry.slope for entry in entries]
        heavy = slopes.index(1) if 1 in slopes else _STAY
    row = table.row(z)
    return (*row, z - sum(row)), heavy


def _regime(state: Cluster) -> str:
    if state.last_row is None:
        return "inside" if state.last_column is None else "last_column"
    return "last_row"
