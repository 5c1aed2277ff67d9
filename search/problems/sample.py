"""What a problem does: a sample of the prefixes that a run has met, with what it said of each.

No look at a problem's data can be complete, since it may read a file or have a changed line. So a
run asks the same questions again at each start.
"""

import copy
import random
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from stonefield.search.backtrack import Batch, Cursor, Problem
from stonefield.verify.runtime.digest import digest

Probe = tuple[tuple[Any, ...], Cursor]  # a prefix, and which of its batches

_MOST_PROBES = 256  # in a group
_MOST_CHOICES = 20_000  # in a group's prefixes together, which bounds a checkpoint
_MOST_GROUPS = 24
_SHARE = 8  # a task's group has at most one in so many of its prefixes
_MOST_SECONDS = 2.0  # for asking all the groups again, if there are several


@dataclass
class Watched:
    """A problem that keeps, for each depth, an even draw of the prefixes that it is asked about."""

    problem: Problem[Any]
    drawn: dict[int, list[Probe]] = field(default_factory=dict)
    met: int = 0
    gaps: dict[int, int] = field(default_factory=dict)  # by depth: about how many to pass over
    passing: dict[int, int] = field(default_factory=dict)  # and how many more are passed over now
    chance: random.Random = field(default_factory=lambda: random.Random(0))

    def is_solution(self, prefix: Sequence[Any]) -> bool:
        if solved := self.problem.is_solution(prefix):
            self._meet(prefix, ())
        return solved

    def expand(self, prefix: Sequence[Any], cursor: Cursor) -> Batch[Any]:
        self._meet(prefix, cursor)
        return self.problem.expand(prefix, cursor)

    def _meet(self, prefix: Sequence[Any], cursor: Cursor) -> None:
        """Whenever a depth has drawn its share, it drops every second and draws half as often."""
        depth = len(prefix)
        self.met += 1
        if self.passing.get(depth):
            self.passing[depth] -= 1
            return
        drawn, gap = self.drawn.setdefault(depth, []), self.gaps.get(depth, 1)
        drawn.append((tuple(prefix), cursor))
        if len(drawn) > max(2 * _MOST_PROBES // len(self.drawn), 1):
            del drawn[::2]
            self.gaps[depth] = 2 * gap
        self.passing[depth] = self.chance.randrange(2 * gap - 1)

    def probes(self) -> list[Probe]:
        """One of each depth, the deepest first, then a second of each, and so on."""
        depths = sorted(self.drawn, reverse=True)
        self.chance.shuffle(shallower := depths[1:])
        for drawn in self.drawn.values():
            self.chance.shuffle(drawn)
        turns = [
            self.drawn[depth][turn]
            for turn in range(max(map(len, self.drawn.values()), default=0))
            for depth in depths[:1] + shallower
            if turn < len(self.drawn[depth])
        ]
        most = min(_MOST_PROBES, _MOST_CHOICES // (max(depths, default=0) + 1))
        return turns[: max(min(most, self.met // _SHARE), 1)]


@dataclass
class ProbeGroup:
    """One task's probes, with a digest of each answer and the seconds that they took."""

    probes: list[Probe]
    answers: list[str]
    seconds: float

    @property
    def depth(self) -> int:
        return max((len(prefix) for prefix, _ in self.probes), default=0)

    def first_difference(self, problem: Problem[Any]) -> tuple[Any, ...] | None:
        """A prefix of which `problem` now says something else."""
        fresh = copy.deepcopy(problem)
        for probe, answer in zip(self.probes, self.answers, strict=True):
            if _answer(fresh, *probe) != answer:
                return probe[0]
        return None


@dataclass
class PrefixSample:
    """The first task's group, the deepest, and an even draw of the others."""

    groups: list[ProbeGroup] = field(default_factory=list)
    offered: int = 0

    def offer(self, problem: Problem[Any], probes: list[Probe]) -> None:
        """Perhaps keep a task's probes. `problem` is one that no search has touched."""
        self.offered += 1
        chance, groups = random.Random(self.offered), self.groups
        deepest = max(groups, key=lambda group: group.depth, default=None)
        deeper = deepest is None or any(len(prefix) > deepest.depth for prefix, _ in probes)
        full = len(groups) >= _MOST_GROUPS or sum(g.seconds for g in groups) > _MOST_SECONDS
        if full and not deeper and chance.randrange(self.offered) >= len(groups):
            return
        if group := _repeatable(problem, probes):
            spare = [each for each in groups[1:] if deeper or each is not deepest]
            if full and spare:
                dropped = chance.choice(spare)
                groups[:] = [each for each in groups if each is not dropped]
            groups.append(group)


def _repeatable(problem: Problem[Any], probes: list[Probe]) -> ProbeGroup | None:
    """Their group, unless the answers are left to chance: those would tell nothing later."""
    started, fresh = time.monotonic(), copy.deepcopy(problem)
    answers = [_answer(fresh, *probe) for probe in probes]
    group = ProbeGroup(probes, answers, time.monotonic() - started)
    return group if group.first_difference(problem) is None else None


def _answer(problem: Problem[Any], prefix: tuple[Any, ...], cursor: Cursor) -> str:
    """The children count in any order. A changed problem may fail on a prefix, which tells too."""
    try:
        if cursor == () and problem.is_solution(list(prefix)):
            return "solution"
        batch = problem.expand(list(prefix), cursor)
    except Exception as error:
        return type(error).__name__
    blame = None if batch.blame is None else sorted(batch.blame)
    return digest((sorted(map(digest, batch.children)), batch.cursor, blame))[:12]
