"""Depth-first search for any problem, advanced by a budget of steps.

A problem supplies `expand`, which gives the children of a prefix that survive its pruning. The
core owns the stack, and the stack is the whole checkpoint: plain data that can be saved, sent to
a worker, or split in two.

A problem that says which choices caused its rejections gets conflict-directed backjumping
(Prosser, 1993): when a subtree fails for reasons that do not involve the choice above it, that
choice's siblings would fail too and are skipped. A subtree that held a solution blames
everything, so no solution is ever skipped and counts stay exact.
"""

import copy
import itertools
import math
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, Protocol, TypeVar

Choice = TypeVar("Choice")
Part = TypeVar("Part", bound=Any)  # a subtree: anything with `split`
Cursor = tuple[int, ...]


@dataclass(frozen=True)
class Batch(Generic[Choice]):
    """Some surviving children of a prefix.

    `cursor` is handed back to get the next batch, and is None after the last one. `blame` holds
    the positions in the prefix that suffice to reject what this batch rejected; None means all.
    """

    children: Sequence[Choice]
    cursor: Cursor | None = None
    blame: Collection[int] | None = None
    steps: int = 1


class Problem(Protocol[Choice]):
    def is_solution(self, prefix: Sequence[Choice]) -> bool:
        """Whether `prefix` is complete. A solution is not expanded further."""

    def expand(self, prefix: Sequence[Choice], cursor: Cursor) -> Batch[Choice]:
        """The batch of children that starts at `cursor`, which is `()` for the first."""


@dataclass
class Level(Generic[Choice]):
    """What is left to try below one prefix, and what the failures so far blame."""

    waiting: list[Choice] = field(default_factory=list)  # the next child is last
    cursor: Cursor | None = ()
    blame: set[int] | None = field(default_factory=set)

    @property
    def open(self) -> bool:
        return bool(self.waiting) or self.cursor is not None

    def add_blame(self, blame: Collection[int] | None) -> None:
        if blame is None:
            self.blame = None
        elif self.blame is not None:
            self.blame.update(blame)


@dataclass
class Backtracker(Generic[Choice]):
    """A search in progress. `levels[k]` belongs to `path[:k]`."""

    path: list[Choice] = field(default_factory=list)
    levels: list[Level[Choice]] = field(default_factory=lambda: [Level()])
    steps: int = 0

    @property
    def exhausted(self) -> bool:
        return not self.levels

    def advance(
        self, problem: Problem[Choice], budget: float = math.inf, stop: Callable[[], bool] = bool
    ) -> Iterator[tuple[Choice, ...]]:
        """Yield solutions until `budget` more steps are spent, `stop()` holds, or none is left.

        The search can be saved or dropped at any yield; it goes on after that solution.
        """
        limit = self.steps + budget
        while self.levels and self.steps < limit and not stop():
            level = self.levels[-1]
            if not level.open:
                self._retreat()
            elif level.cursor == () and problem.is_solution(self.path):
                level.cursor = level.blame = None
                self.steps += 1
                yield tuple(self.path)
            elif level.waiting:
                self.path.append(level.waiting.pop())
                self.levels.append(Level())
            elif level.cursor is not None:
                batch = problem.expand(self.path, level.cursor)
                level.waiting, level.cursor = list(reversed(batch.children)), batch.cursor
                level.add_blame(batch.blame)
                self.steps += batch.steps

    def split(self) -> "Backtracker[Choice] | None":
        """Give away half the untried siblings nearest the root, or None if there are none."""
        for depth, level in enumerate(self.levels):
            if level.open if depth < len(self.path) else len(level.waiting) > 1:
                # Neither half sees every case at this level, so neither may jump from it.
                half = (len(level.waiting) + 1) // 2
                self.levels[depth] = Level(level.waiting[half:], None, None)
                closed: list[Level[Choice]] = [Level([], None, None) for _ in range(depth)]
                given = Level(level.waiting[:half], level.cursor, None)
                return Backtracker(self.path[:depth], [*closed, given])
        return None

    def graft(self, below: "Backtracker[Choice]") -> None:
        """Go on below the solution just yielded, with what another search has left of its subtree.
        That one's blame counts depths from this one's root."""
        self.path += below.path
        self.levels[-1:] = below.levels

    def copy(self) -> "Backtracker[Choice]":
        levels = (Level(k.waiting[:], k.cursor, copy.copy(k.blame)) for k in self.levels)
        return Backtracker(self.path[:], list(levels), self.steps)

    def _retreat(self) -> None:
        """Leave a finished level for the deepest choice that it blames."""
        blame = self.levels.pop().blame
        depth = len(self.path) - 1 if blame is None else max(blame, default=-1)
        del self.levels[depth + 1 :], self.path[max(depth, 0) :]
        if self.levels:
            self.levels[-1].add_blame(None if blame is None else blame - {depth})


def deal(trees: list[Part], groups: int, wanted: int) -> list[list[Part]]:
    """Split `trees` into `wanted` if they will split, and list them in groups, one for a task.

    They stay in `trees` until `hand_back`, so a lost task never makes a search look exhausted.
    """
    while len(trees) < wanted:
        splits = filter(None, (tree.split() for tree in trees))
        if not (given := list(itertools.islice(splits, wanted - len(trees)))):
            break
        trees += given
    return [trees[k::groups] for k in range(min(groups, len(trees)))]


def hand_back(trees: list[Part], dealt: list[Part], left: list[Part]) -> None:
    """Replace a group that was `dealt` by what its task has `left` of it."""
    done = set(map(id, dealt))
    trees[:] = [tree for tree in trees if id(tree) not in done] + left


@dataclass
class Subtrees(Generic[Choice]):
    """One task's share of a search. It works on copies, since it may run in the job's process."""

    trees: list[Backtracker[Choice]]
    budget: float = math.inf
    steps: int = 0

    def __post_init__(self) -> None:
        self.trees = [tree.copy() for tree in self.trees]

    def solutions(
        self, problem: Problem[Choice], stop: Callable[[], bool] = bool
    ) -> Iterator[tuple[Choice, ...]]:
        """Search the trees in turn, dropping each that is exhausted."""
        while self.trees and self.steps < self.budget and not stop():
            tree = self.trees[0]
            before = tree.steps - self.steps
            for solution in tree.advance(problem, self.budget - self.steps, stop):
                self.steps = tree.steps - before
                yield solution
            self.steps = tree.steps - before
            if tree.exhausted:
                del self.trees[0]


def solutions(problem: Problem[Choice]) -> Iterator[tuple[Choice, ...]]:
    """Every solution of `problem`, depth first."""
    return Backtracker[Choice]().advance(problem)
