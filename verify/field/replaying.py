"""The positions of one game, for showing it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from stonefield.models.field import Instance, Table
from stonefield.models.field.arguments import expect_table
from stonefield.models.field.instance import MAX_HORIZON, MAX_SIDE, MAX_STONES
from stonefield.models.field.table import Rows
from stonefield.models.io.notebook import grid, paragraphs, side_by_side
from stonefield.models.limits import within
from stonefield.verify.field.kernels.simulator import GAME, Board, move, new_board, position
from stonefield.verify.field.verdict import Reason
from stonefield.verify.runtime.compiler import kernel
from stonefield.verify.runtime.workers import interruptibly

_MOST_PILES = 2_000_000  # in all the frames together
_SHOWN_FRAMES, _SHOWN_LINES = 12, 8  # in a notebook


class Frame(NamedTuple):
    """The position after `move` moves: a line (row, column, stones) for each pile, in reading
    order. Rows and columns count from 1."""

    move: int
    piles: NDArray[np.int32]


@dataclass(frozen=True, eq=False)
class Replay:
    """A game that was played to its end. `reason` says why it is lost, or is None.

    `frames` holds the start, the position after every `stride` moves, and the last position.
    """

    n: int
    m: int
    s: int
    horizon: int
    reason: Reason | None
    stride: int
    frames: tuple[Frame, ...] = field(repr=False)

    @property
    def wins(self) -> bool:
        return self.reason is None

    @property
    def moves(self) -> int:
        """The length of a won game, or the moves after which the loss was plain."""
        return self.frames[-1].move

    def __str__(self) -> str:
        moves = "1 move" if self.moves == 1 else f"{self.moves:,} moves"
        return f"Won in {moves}." if self.wins else f"Lost: {self.reason} after {moves}."

    def _repr_html_(self) -> str:
        """Some positions, evenly spread from the first to the last."""
        places = np.unique(np.linspace(0, len(self.frames) - 1, _SHOWN_FRAMES).round().astype(int))
        head = paragraphs(f"N = {self.n}, M = {self.m}, S = {self.s}. {self}")
        return head + side_by_side(self._position(self.frames[k]) for k in places)

    def _position(self, frame: Frame) -> str:
        """Along a long side, only the lines that hold the largest piles."""
        piles = {(i, j): stones for i, j, stones in frame.piles.tolist()}
        largest = sorted(piles, key=piles.__getitem__, reverse=True)[:_SHOWN_LINES]
        rows, columns = (
            range(1, side + 1) if side <= _SHOWN_LINES else sorted({cell[k] for cell in largest})
            for k, side in enumerate((self.n, self.m))
        )
        lines = [(i, *(piles.get((i, j), "·") for j in columns)) for i in rows]
        hidden = sum(
            stones for (i, j), stones in piles.items() if i not in rows or j not in columns
        )
        note = f", without {hidden:,} of the stones" if hidden else ""
        return grid(("", *columns), lines, f"Move {frame.move:,}{note}")


def replay(
    table: Table,
    n: int,
    m: int,
    s: int,
    horizon: int = 300,
    *,
    frames: int = 400,
    progress: Callable[[int], None] | None = None,
) -> Replay:
    """Play game (n, m, s), keeping at most `frames` positions, and fewer if they are very full.

    `progress` is given the moves made so far.
    """
    expect_table(table)
    n, m = within("N", n, 1, MAX_SIDE), within("M", m, 1, MAX_SIDE)
    s, horizon = within("S", s, 1, MAX_STONES), within("--horizon", horizon, 0, MAX_HORIZON)
    within("--frames", frames, 2, MAX_HORIZON + 1)
    rows, board = table.array(s), new_board(Instance(n, m), s)
    board.piles[0], board.tally[GAME] = (0, s), 1
    kept = [Frame(0, np.array([[1, 1, s]], np.int32))]
    stride = count = held = 1

    def advance(moves: int) -> tuple[int, int]:
        return interruptibly(_advance, rows, board, n, m, count, moves)

    def is_home(frame: Frame) -> bool:
        return frame.piles[0].tolist() == [n, m, s]

    while (done := kept[-1].move) < horizon and not is_home(kept[-1]):
        count, made = advance(min(stride - done % stride, horizon - done))
        if not made:
            break
        if done % stride:  # that frame stayed only for being the last
            held -= len(kept.pop().piles)
        kept.append(Frame(done + made, position(board, count)))
        held += count
        while len(kept) > frames or (held > _MOST_PILES and len(kept) > 2):
            stride *= 2
            kept = [frame for frame in kept[:-1] if frame.move % stride == 0] + kept[-1:]
            held = sum(len(frame.piles) for frame in kept)
        if progress:
            progress(done + made)
    restless = advance(1)[1]
    if is_home(kept[-1]):
        reason = Reason.LEAVES if restless else None
    else:
        reason = Reason.HORIZON if restless else Reason.STUCK
    return Replay(n, m, s, horizon, reason, stride, tuple(kept))


@kernel
def _advance(rows: Rows, board: Board, n: int, m: int, count: int, moves: int) -> tuple[int, int]:
    """Make up to `moves` moves with the first `count` piles: (the piles now, the moves made).

    It stops when nothing moves, or when all the stones have met in the goal.
    """
    for made in range(moves):
        count, distance, moved, _ = move(rows, board, n, m, count)
        if not (moved and distance):
            return count, made + 1 if moved else made
    return count, moves
