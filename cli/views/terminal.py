"""A game as plain text."""

import textwrap

from stonefield.cli.views.frames import BlockGrid, heading
from stonefield.verify.field.replaying import Frame, Replay

_OTHER_LINES = 8  # heading, two notes, a gap, the move, the piles, the result and the prompt


def trace_text(game: Replay, width: int = 120, height: int = 60) -> str:
    """Every frame of `game`, each fitted to a window of that many characters, and its result."""
    grid = _fitted(game, width, height)
    positions = ("\n".join(_position(grid, frame, width)) for frame in game.frames)
    return "\n\n".join(["\n".join(_head(grid, width)), *positions, str(game)])


def pages(game: Replay, width: int, height: int) -> list[str]:
    """One screen for each frame. All have the same number of lines."""
    grid = _fitted(game, width, height)
    head = [*_head(grid, width), ""]
    return ["\n".join(head + _position(grid, frame, width)) for frame in game.frames]


def _fitted(game: Replay, width: int, height: int) -> BlockGrid:
    columns = (width + 1) // (len(str(game.s)) + 1)
    grid = BlockGrid.fitting(game, height - _OTHER_LINES, columns)
    wrapped = max(len(_head(grid, width)) - 3, 0)
    return BlockGrid.fitting(game, height - _OTHER_LINES - wrapped, columns)


def _head(grid: BlockGrid, width: int) -> list[str]:
    sentences = [heading(grid.game), *grid.notes]
    return [line for sentence in sentences for line in textwrap.wrap(sentence, max(width, 1))]


def _position(grid: BlockGrid, frame: Frame, width: int) -> list[str]:
    digits = len(str(grid.game.s))
    lines = [f"Move {frame.move}"]
    for row in grid.stones(frame).tolist():
        lines.append(" ".join(f"{stones or '.':>{digits}}" for stones in row))
    if not grid.is_exact:
        largest = frame.piles[(-frame.piles[:, 2]).argsort(kind="stable")[: max(width, 1)]]
        piles = ", ".join(f"{z}@({i},{j})" for i, j, z in largest.tolist())
        lines.append(textwrap.shorten(f"Piles: {piles}", max(width, 4), placeholder=" ..."))
    return lines
