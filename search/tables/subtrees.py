"""A search in progress as plain data: to be saved, sent to a worker, or split in two."""

import msgspec
import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from stonefield.models.tables import LOST
from stonefield.search.tables.blame import deepest, only


class Long(int):
    """A number of any length. It is stored in hexadecimal."""


class Chosen(msgspec.Struct, frozen=True, array_like=True):
    entry: int
    value: int
    reason: Long  # or nothing, while it has a level


class Level(msgspec.Struct, frozen=True, array_like=True):
    place: int
    last: int
    conflict: Long
    position: int
    worst: int
    proof_at: int = 0


class Subtree(msgspec.Struct):
    """Its fields are those of `State`. With none given, it is the whole tree."""

    killers: list[int] = []
    trail: list[Chosen] = []
    levels: list[Level] = []
    shared: int = 0
    position: int = 0
    worst: int = -LOST
    front: int = 0
    probe: int | None = None
    written: int = 0
    ending: Long | None = None  # once it is exhausted, its last blame

    @property
    def path(self) -> tuple[int, ...]:
        """The values of its shared levels. Subtrees sort by it as one search would meet them."""
        return tuple(self.trail[level.place].value for level in self.levels[: self.shared])

    def split(self) -> "Subtree | None":
        """Give away half the untried values nearest the root, or None if there are none."""
        for depth, level in enumerate(self.levels):
            chosen = self.trail[level.place]
            if chosen.value < level.last:
                kept = (chosen.value + level.last) // 2
                given = Subtree(
                    self.killers,
                    [*self.trail[: level.place], replace(chosen, value=kept + 1)],
                    self.levels[: depth + 1],
                    shared=depth + 1,
                    position=level.position,
                    worst=level.worst,
                    front=level.position,
                )
                self.levels[depth], self.shared = replace(level, last=kept), depth + 1
                return given
        return None

    def under(self, bound: int) -> "Subtree":
        """With those cases to be played again that were won, but may now cost too much."""
        if self.worst < bound:
            return self
        levels = [level for level in self.levels if level.worst < bound]
        position, worst = (levels[-1].position, levels[-1].worst) if levels else (0, -LOST)
        levels += (replace(k, position=position, worst=worst) for k in self.levels[len(levels) :])
        again = {"position": position, "worst": worst, "front": position, "probe": None}
        return replace(self, levels=levels, **again)

    def share(self, sizes: NDArray[np.int64]) -> float:
        """Of all tables, those that it has yet to rule on."""
        lasts = {level.place: level.last for level in self.levels}
        below, left = 1.0, 0.0
        for place, chosen in enumerate(self.trail):
            below /= int(sizes[chosen.entry])
            left += below * (lasts.get(place, chosen.value) - chosen.value)
        return left + below


def settle(subtrees: list[Subtree]) -> None:
    """Take out those that are exhausted, and all that their blames rule out.

    This is the jump back, carried on over the shared levels. Without it, workers would refute one
    and the same thing under each value of a choice that has no bearing on it.
    """
    while ended := next((each for each in subtrees if each.ending is not None), None):
        path, blame = ended.path, ended.ending or 0
        while True:
            depth = deepest(blame)
            subtrees[:] = [each for each in subtrees if each.path[: depth + 1] != path[: depth + 1]]
            if not subtrees:
                return
            blame = ended.levels[depth].conflict | (blame ^ only(depth))
            if siblings := [each for each in subtrees if each.path[:depth] == path[:depth]]:
                break
        for sibling in siblings:
            level = sibling.levels[depth]
            sibling.levels[depth] = replace(level, conflict=Long(level.conflict | blame))
