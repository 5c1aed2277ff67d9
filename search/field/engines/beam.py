"""The beam engine: keep the most promising tables row by row. It is incomplete.

A table is promising when it spends few pile-moves on the largest field, blended with how it did
for smaller S. When a beam dies out it starts again, twice as wide.
"""

import itertools
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from operator import attrgetter

import msgspec
import numpy as np

from stonefield.models.field.table import Rows
from stonefield.search.backtrack import Backtracker, Cursor
from stonefield.search.field.engines.backtrack import Tree
from stonefield.search.field.engines.base import Engine, TaskResult, pack, unpack
from stonefield.search.field.proofs.confirm import offer
from stonefield.search.field.question import Question
from stonefield.search.field.rows.candidates import START
from stonefield.search.field.rows.problem import CALL_STEPS, Choice, RowProblem, rising
from stonefield.search.field.rows.quick import Quick, new_quick, play_by_streams, take_row
from stonefield.search.runs.job import Task
from stonefield.verify.field.kernels.screen import ROW, Integers
from stonefield.verify.field.kernels.simulator import OPEN, WON, WORK, Board, play
from stonefield.verify.runtime.compiler import YES, ZERO, kernel, opaque

_FIRST_WIDTH = 4
_MOST_ROWS = 200_000  # in all the members of a beam, which bounds its memory
_MENU = 96
_CHILDREN = 96
_MEMBER_STEPS = 20_000_000
_MEMORY = 0.8  # the share of a parent's rank that its child inherits
_NOISE = 0.02
_ONE = opaque(1)


@dataclass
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
        self.menu = lru_cache(1)(lambda s: self.page(s, START)[0])
        self.quick = new_quick(question.instance, len(self.screener.rows))
        self.steps = 0

    def start_from(self, member: Member, s: int) -> None:
        self.chosen.clear()
        self.screener.restart(_unpacked(member.rows) if member.rows else self.given)
        self.root = s, s - self.question.first_s

    def is_solution(self, prefix: Sequence[Choice]) -> bool:
        return self.needs(prefix)[1] > self.root[1]

    def page(self, z: int, cursor: Cursor) -> tuple[Integers, Integers]:
        batch, cursors = self.candidates.page(z, START, _MENU)
        cursors[:] = -1
        return batch, cursors

    def ways(self, member: Member, s: int) -> Iterator[tuple[bytes, int]]:
        """The rows of each child of `member` that wins S = `s`, and what that S costs."""
        self.start_from(member, s)
        rows = self.screener.rows
        if member.rows and rows[:s, 0].min() != OPEN:
            menu = self.menu(s).copy()
            result = self.screener.screen(menu, self.root[1], 0, len(menu), _MEMBER_STEPS)
            self.steps += result.steps
            winners = menu[: len(result.survivors), ROW].astype(np.int32)
            for row, cost in zip(winners.astype("<i4"), self.pile_moves(s, winners), strict=True):
                yield member.rows + row.tobytes(), cost
            return
        # The first S chooses the rows below MINS too, so it has far more ways to be won.
        tree: Tree = Backtracker()
        found = tree.advance(self, _MEMBER_STEPS * (1 if member.rows else 10))
        for choices in itertools.islice(found, _CHILDREN if member.rows else None):
            self.follow(choices)
            self.steps += CALL_STEPS
            (cost,) = self.pile_moves(s, rows[s : s + 1].copy())
            yield rows[: s + 1].astype("<i4").tobytes(), cost
        self.steps += tree.steps

    def pile_moves(self, s: int, rivals: Rows) -> list[int]:
        instance, costs = self.question.instance, np.empty(len(rivals), np.int64)
        arrays = self.screener.rows, self.screener.space.board, self.quick, rivals, costs
        self.steps += _pile_moves(*arrays, instance.max_n, instance.max_m, s)
        found: list[int] = costs.tolist()
        return found


@kernel
def _pile_moves(
    rows: Rows, board: Board, quick: Quick, rivals: Rows, costs: Integers, n: int, m: int, s: int
) -> int:
    """What S = `s` costs with each rival as its row: on the largest field, and on the longest row
    and column. Gives the steps."""
    start = board.tally[WORK]
    for z in range(s):
        take_row(quick, rows, z, ZERO)
    for k in range(len(rivals)):
        for way in range(4):
            rows[s, way] = rivals[k, way]
        take_row(quick, rows, s, ZERO)
        costs[k] = 0
        for field_n, field_m in ((n, m), (_ONE, m), (n, _ONE)):
            end, cost, steps = play_by_streams(quick, field_n, field_m, s)
            board.tally[WORK] += steps // 2
            if end != WON:
                before = board.tally[WORK]
                play(rows, board, field_n, field_m, s, quick.horizon, YES)
                cost = board.tally[WORK] - before
            costs[k] += cost
    return int(board.tally[WORK] - start)


def _search(question: Question, packed: bytes, budget: int) -> tuple[int, TaskResult[bytes]]:
    beam, problem = unpack(packed, Front), _Extension(question)
    while problem.steps < budget:
        if not beam.members:
            _next_generation(beam, question)
        member = beam.members.pop()
        rng = random.Random(f"{beam.seed} {beam.s} {len(beam.members)}")
        for rows, cost in problem.ways(member, beam.s):
            if beam.s == question.instance.last_s and (
                table := problem.candidates.completed(_unpacked(rows))
            ):
                steps, solution = offer(table, question.instance, sure=True)
                return problem.steps + steps, TaskResult([], solution)
            rank = _MEMORY * member.rank + cost * rng.uniform(1, 1 + _NOISE)
            beam.children.append(Member(rank, rows))
        problem.steps += 2 * CALL_STEPS
        if len(beam.children) > 2 * beam.width:
            beam.children = _best(beam)
    return problem.steps, TaskResult([pack(beam)])


def _unpacked(rows: bytes) -> Rows:
    return np.frombuffer(rows, "<i4").reshape(-1, 4)


def _best(beam: Front) -> list[Member]:
    return sorted(beam.children, key=attrgetter("rank"))[: beam.width]


def _next_generation(beam: Front, question: Question) -> None:
    beam.members, beam.children = _best(beam), []
    beam.s += 1
    if not beam.members or beam.s > question.instance.last_s:
        beam.seed += 1
        beam.width = min(2 * beam.width, max(_MOST_ROWS // question.instance.last_s, 2))
        beam.s, beam.members = question.first_s, [Member(0.0, b"")]
