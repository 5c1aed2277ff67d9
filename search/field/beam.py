"""The beam engine: keep the most promising tables row by row. It is incomplete.

A table is promising when it spends few pile-moves on the largest field, blended with how it did
for smaller S. When a beam dies out it starts again, twice as wide.
"""

import itertools
import random
from dataclasses import dataclass, field

import msgspec
import numpy as np

from ...verify.field.playing import play_game
from ...verify.field.referee import Integers
from ...verify.field.simulator import WORK
from ..backtrack import Backtracker, Cursor
from ..runs.tasks import Task
from .engine import Engine, Report
from .problem import CALL_STEPS, RowProblem
from .question import Question, Solution, confirmed

_FIRST_WIDTH = 4
_MOST_ROWS = 400_000  # in all the members of a beam, which bounds its memory
_MENU = 96
_MEMORY = 0.8  # the share of a parent's rank that its child inherits
_NOISE = 0.02


@dataclass(order=True)
class Member:
    rank: float
    rows: bytes  # little-endian int32; some below MINS may still be open


@dataclass
class Front:
    """One beam. `members` win up to `s` - 1 and wait to be extended; `children` win up to `s`."""

    seed: int
    width: int = _FIRST_WIDTH
    s: int = 0
    members: list[Member] = field(default_factory=list)
    children: list[Member] = field(default_factory=list)


class Beam(Engine, tag="beam"):
    beams: list[Front] = msgspec.field(default_factory=list)

    def plan(self, question: Question, slots: int, budget: int) -> list[Task]:
        if not self.beams:
            self.beams.append(Front(question.seed))
        self.beams += [
            Front(question.seed + (k << 32), _FIRST_WIDTH << k)
            for k in range(len(self.beams), min(slots, 8))
        ]
        due, self.beams = self.beams[:slots], self.beams[slots:]
        return [self.task(self.beams, _search, question, beam, budget) for beam in due]


class _Extension(RowProblem):
    """The ways to win one more S from a given member, from a short menu."""

    def page(self, z: int, cursor: Cursor) -> tuple[Integers, Integers]:
        batch, cursors = self.candidates.page(z, (0,) * 5, _MENU)
        cursors[:] = -1
        return batch, cursors


def _search(question: Question, beam: Front, budget: int) -> tuple[int, Report[Front]]:
    instance, steps = question.instance, 0
    problem = _Extension(question, np.array([instance.last_s]), eager=True)
    referee, empty = problem.referee, problem.referee.rows.copy()
    while steps < budget:
        if not beam.members:
            _next_generation(beam, question)
        problem.follow(())
        member = beam.members.pop()
        referee.rows[: beam.s + 1] = empty[: beam.s + 1]
        known = np.frombuffer(member.rows, "<i4").reshape(-1, 4)
        referee.rows[: len(known)] = known
        referee.notes.depths[: beam.s] = -1
        referee.notes.schedule[0], problem.root = beam.s, (beam.s, 0)
        referee.notes.killers[:, 2] = 0
        rng = random.Random(f"{beam.seed} {beam.width} {beam.s} {len(beam.members)}")
        tree: Backtracker[tuple[int, ...]] = Backtracker()
        # The first S chooses the rows below MINS too, so it has far more ways to be won.
        effort = 1 if member.rows else beam.width
        for choices in itertools.islice(tree.advance(problem, effort * 2e7), effort * _MENU):
            if beam.s == instance.last_s and (found := _finish(problem, choices, question)):
                return steps + tree.steps + found[0], Report([], found[1])
            problem.follow(choices)
            board = referee.space.board
            before = int(board.tally[WORK])
            play_game(
                referee.rows, board, instance.max_n, instance.max_m, beam.s, instance.horizon, True
            )
            cost = int(board.tally[WORK]) - before
            rank = _MEMORY * member.rank + cost * rng.uniform(1, 1 + _NOISE)
            beam.children.append(Member(rank, referee.rows[: beam.s + 1].astype("<i4").tobytes()))
            steps += cost + CALL_STEPS
        steps += tree.steps + CALL_STEPS
        problem.follow(())
        referee.rows[: beam.s + 1] = empty[: beam.s + 1]
        if len(beam.children) > 2 * beam.width:
            beam.children = sorted(beam.children)[: beam.width]
    return steps, Report([beam])


def _finish(
    problem: RowProblem, choices: tuple[tuple[int, ...], ...], question: Question
) -> tuple[int, Solution] | None:
    table = problem.table(choices, question.instance.last_s)
    return confirmed(table, question.instance) if table else None


def _next_generation(beam: Front, question: Question) -> None:
    beam.members, beam.children = sorted(beam.children)[: beam.width], []
    beam.s += 1
    if not beam.members or beam.s > question.instance.last_s:
        beam.seed += 1
        beam.width = min(2 * beam.width, max(_MOST_ROWS // question.instance.last_s, 2))
        beam.s, beam.members = question.first_s, [Member(0.0, b"")]
