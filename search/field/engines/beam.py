"""The beam engine: keep the most promising tables row by row. It is incomplete.

A table is promising when it spends few pile-moves on the largest field, blended with how it did
for smaller S. When a beam dies out it starts again, twice as wide.
"""

import itertools
import random
from collections.abc import Sequence
from dataclasses import dataclass, field

import msgspec
import numpy as np

from ....verify.field.kernels.screen import Integers
from ....verify.field.kernels.simulator import WORK
from ....verify.field.playing import play_game
from ...backtrack import Backtracker, Cursor
from ...runs.job import Task
from ..proofs.confirm import offer
from ..question import Question
from ..rows.candidates import START
from ..rows.problem import CALL_STEPS, Choice, RowProblem, rising
from .backtrack import Tree
from .base import Engine, TaskResult, pack, unpack

_FIRST_WIDTH = 4
_MOST_ROWS = 200_000  # in all the members of a beam, which bounds its memory
_MENU = 96
_CHILDREN = 96
_MEMBER_STEPS = 20_000_000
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
    beams: list[bytes] = msgspec.field(default_factory=list)  # each a packed `Front`

    def plan(self, question: Question, slots: int, budget: int) -> list[Task]:
        self.beams += [
            pack(Front(question.seed + (k << 32), _FIRST_WIDTH << k))
            for k in range(len(self.beams), min(slots, 8))
        ]
        due, self.beams = self.beams[:slots], self.beams[slots:]
        return [self.task(self.beams, _search, question, beam, budget) for beam in due]


class _Extension(RowProblem):
    """The ways to win one more S from a given member, from a short menu."""

    def __init__(self, question: Question) -> None:
        super().__init__(question, rising(question, question.instance.last_s), eager=True)
        self.question = question
        self.given = self.screener.rows[: question.first_s].copy()

    def start_from(self, member: Member, s: int) -> None:
        self.chosen.clear()
        known = np.frombuffer(member.rows, "<i4").reshape(-1, 4)
        self.screener.restart(known if member.rows else self.given)
        self.root = s, s - self.question.first_s

    def is_solution(self, prefix: Sequence[Choice]) -> bool:
        return self.needs(prefix)[1] > self.root[1]

    def page(self, z: int, cursor: Cursor) -> tuple[Integers, Integers]:
        batch, cursors = self.candidates.page(z, START, _MENU)
        cursors[:] = -1
        return batch, cursors

    def pile_moves(self, solution: Sequence[Choice]) -> int:
        """What the new S costs on the largest field, and on the longest row and column."""
        self.follow(solution)
        instance, rows, board = (
            self.question.instance,
            self.screener.rows,
            self.screener.space.board,
        )
        before = board.tally[WORK]
        for n, m in ((instance.max_n, instance.max_m), (1, instance.max_m), (instance.max_n, 1)):
            play_game(rows, board, n, m, self.root[0], instance.horizon, True)
        return int(board.tally[WORK] - before)


def _search(question: Question, packed: bytes, budget: int) -> tuple[int, TaskResult[bytes]]:
    beam = unpack(packed, Front)
    problem, last, steps = _Extension(question), question.instance.last_s, 0
    while steps < budget:
        if not beam.members:
            _next_generation(beam, question)
        member = beam.members.pop()
        problem.start_from(member, beam.s)
        rng = random.Random(f"{beam.seed} {beam.s} {len(beam.members)}")
        tree: Tree = Backtracker()
        # The first S chooses the rows below MINS too, so it has far more ways to be won.
        ways = tree.advance(problem, _MEMBER_STEPS * (1 if member.rows else 10))
        for choices in itertools.islice(ways, _CHILDREN if member.rows else None):
            if beam.s == last and (table := problem.table(choices, last)):
                cost, solution = offer(table, question.instance, sure=True)
                return steps + tree.steps + cost, TaskResult([], solution)
            cost = problem.pile_moves(choices)
            rank = _MEMORY * member.rank + cost * rng.uniform(1, 1 + _NOISE)
            rows = problem.screener.rows[: beam.s + 1].astype("<i4")
            beam.children.append(Member(rank, rows.tobytes()))
            steps += cost + CALL_STEPS
        steps += tree.steps + CALL_STEPS
        if len(beam.children) > 2 * beam.width:
            beam.children = sorted(beam.children)[: beam.width]
    return steps, TaskResult([pack(beam)])


def _next_generation(beam: Front, question: Question) -> None:
    beam.members, beam.children = sorted(beam.children)[: beam.width], []
    beam.s += 1
    if not beam.members or beam.s > question.instance.last_s:
        beam.seed += 1
        beam.width = min(2 * beam.width, max(_MOST_ROWS // question.instance.last_s, 2))
        beam.s, beam.members = question.first_s, [Member(0.0, b"")]
