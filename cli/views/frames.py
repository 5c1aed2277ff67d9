"""Fitting a game to a screen: its field in blocks of cells, and its moves in a few seconds."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from stonefield.verify.field.replaying import Frame, Replay


@dataclass(frozen=True)
class BlockGrid:
    """The field of `game`, cut into blocks of `tall` x `wide` cells. The last may be smaller."""

    game: Replay
    tall: int
    wide: int

    @classmethod
    def fitting(cls, game: Replay, rows: int, columns: int) -> "BlockGrid":
        return cls(game, -(-game.n // max(rows, 1)), -(-game.m // max(columns, 1)))

    @property
    def shape(self) -> tuple[int, int]:
        return -(-self.game.n // self.tall), -(-self.game.m // self.wide)

    @property
    def is_exact(self) -> bool:
        return self.tall == self.wide == 1

    def stones(self, frame: Frame) -> NDArray[np.int64]:
        """The stones in each block."""
        blocks, (rows, columns, stones) = np.zeros(self.shape, np.int64), frame.piles.T
        np.add.at(blocks, ((rows - 1) // self.tall, (columns - 1) // self.wide), stones)
        return blocks

    @property
    def notes(self) -> list[str]:
        """What the viewer does not get to see."""
        notes = []
        if not self.is_exact:
            notes.append(
                f"To fit, stones are summed over blocks of {self.tall} x {self.wide} cells."
            )
        if self.game.stride > 1:
            notes.append(f"To keep it short, one move in {self.game.stride:,} is shown.")
        return notes


def heading(game: Replay) -> str:
    return f"N = {game.n}, M = {game.m}, S = {game.s}, H = {game.horizon}"


def pause(frames: int) -> float:
    """Seconds between frames: slow enough to follow a short game, brisk for a long one."""
    return min(max(15 / frames, 0.04), 0.6)
