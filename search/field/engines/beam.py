"""The beam engine: keep the most promising tables row by row. It is incomplete.

A table is promising when it spends few pile-moves on the largest field, blended with how it did
for smaller S. When a beam dies out it starts again, twice as wide.
"""

import itertools
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from operator import attrgetter

import msgspec
import numpy as np

from stonefield.models.field.table import Rows
from stonefield.search.backtrack import Backtracker, Cursor
from stonefield.search.field.engines.backtrack import Tree
from stonefield.search.field.engines.base import Engine, TaskResult, pack, unpack
from stonefield.search.field.proofs.confirm import offer
from stonefield.search.field.proofs.deepest import Reach
from stonefield.search.field.question import Question
from stonefield.search.field.rows.candidates import START
from stonefield.search.field.rows.problem import TUNING as ROW_TUNING
from stonefield.search.field.rows.problem import Choice, RowProblem, rising
from stonefield.search.field.rows.quick import Quick, new_quick, play_by_streams, take_row
from stonefield.search.runs.job import WorkerTask
from stonefield.verify.field.kernels.codes import WON, Integers
from stonefield.verify.field.kernels.screen import ROW
from stonefield.verify.field.kernels.simulator import OPEN, WORK, Board, play
from stonefield.verify.runtime.compiler import YES, ZERO, kernel, opaque

_ONE = opaque(1)


@dataclass(frozen=True)
class BeamTuning:
    """How wide a beam is, and how it ranks its members."""

    most_beams: int = 8  # one for each worker, each twice as wide as the last
    first_width: int = 4
    most_rows: int = 200_000  # in all the members of a beam, which bounds its memory
    menu: int = 96  # candidates for each row
    children: int = 96  # of one member
    member_steps: int = 20_000_000  # for finding them
    first_member_steps: int = 200_000_000  # the first S chooses the rows below MINS too
    memory: float = 0.8  # the share of a parent's rank that its child inherits
    noise: float = 0.02  # a cost is raised by up to this share, at random


TUNING = BeamTuning()


@dataclass
class Member:
    rank: float
    rows: bytes  # little-endian int32; some below MINS may still be open


@dataclass
class Front:
    """One beam. `members` win up to `s` - 1 and wait to be extended; `children` win up to `s`."""

    seed: int
    width: int = TUNING.first_width
    s: int = 0
    members: list[Member] = field(default_factory=list)
    children: list[Member] = field(default_factory=list)


class Beam(Engine, tag="beam"):
    beams: list[bytes] = msgspec.field(default_factory=list)  # each a packed `Front`

    def plan(self, question: Question, slots: int, budget: int) -> list[WorkerTask]:
        def new_beam(number: int) -> bytes:
            return pack(Front(question.seed + (number << 32), TUNING.first_width << number))

        work = partial(_search, question, budget=budget)
        return self.take_turns(self.beams, new_beam, min(slots, TUNING.most_beams), work, slots)


class _Extension(RowProblem):
    """The ways to win one more S from a given member, from a short menu."""

    def __init__(self, question: Question) -> None:
        super().__init__(question, rising(question, question.instance.last_s), eager=True)
        self.question = question
        self.given = self.screener.rows[: question.first_s].copy()
        self.menus: dict[int, Integers] = {}  # only that of the latest S
        self.quick = new_quick(question.instance, len(self.screener.rows))
        self.steps = 0

    def start_from(self, member: Member, s: int) -> None:
        self.chosen.clear()
        self.screener.restart(_unpacked(member.rows) if member.rows else self.given)
        self.root = s, s - self.question.first_s

    def is_solution(self, prefix: Sequence[Choice]) -> bool:
        return self.needs(prefix)[1] > self.root[1]

    def page(self, z: int, cursor: Cursor) -> tuple[Integers, Integers]:
        batch, cursors = self.candidates.page(z, START, TUNING.menu)
        cursors[:] = -1
        return batch, cursors

    def ways(self, member: Member, s: int) -> Iterator[tuple[bytes, int]]:
        """The rows of each child of `member` that wins S = `s`, and what that S costs."""
        self.start_from(member, s)
        rows = self.screener.rows
        if member.rows and rows[:s, 0].min() != OPEN:
            if s not in self.menus:
                self.menus = {s: self.page(s, START)[0]}
            menu = self.menus[s].copy()
            result = self.screener.screen(menu, self.root[1], 0, len(menu), TUNING.member_steps)
            self.steps += result.steps
            winners = menu[: len(result.survivors), ROW].astype(np.int32)
            for row, cost in zip(winners.astype("<i4"), self.pile_moves(s, winners), strict=True):
                yield member.rows + row.tobytes(), cost
            return
        tree: Tree = Backtracker()
        found = tree.advance(
            self, TUNING.member_steps if member.rows else TUNING.first_member_steps
        )
        for choices in itertools.islice(found, TUNING.children if member.rows else None):
            self.follow(choices)
            self.steps += ROW_TUNING.call_steps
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
    deepest = b""
    while problem.steps < budget:
        if not beam.members:
            _next_generation(beam, question)
        member = beam.members.pop()
        rng = random.Random(f"{beam.seed} {beam.s} {len(beam.members)}")
        for rows, cost in problem.ways(member, beam.s):
            is_whole = beam.s == question.instance.last_s
            if is_whole and (table := problem.candidates.completed(_unpacked(rows))):
                steps, solution = offer(table, question.instance, sure=True)
                return problem.steps + steps, TaskResult([], solution)
            rank = TUNING.memory * member.rank + cost * rng.uniform(1, 1 + TUNING.noise)
            beam.children.append(Member(rank, rows))
            deepest = max(deepest, rows, key=len)
        problem.steps += 2 * ROW_TUNING.call_steps
        if len(beam.children) > 2 * beam.width:
            beam.children = _best(beam)
    table = problem.candidates.completed(_unpacked(deepest)) if deepest else None
    reach = Reach(table.plain, table) if table else None
    return problem.steps, TaskResult([pack(beam)], None, reach)


def _unpacked(rows: bytes) -> Rows:
    return np.frombuffer(rows, "<i4").reshape(-1, 4)


def _best(beam: Front) -> list[Member]:
    return sorted(beam.children, key=attrgetter("rank"))[: beam.width]


def _next_generation(beam: Front, question: Question) -> None:
    beam.members, beam.children = _best(beam), []
    beam.s += 1
    if not beam.members or beam.s > question.instance.last_s:
        beam.seed += 1
        beam.width = min(2 * beam.width, max(TUNING.most_rows // question.instance.last_s, 2))
        beam.s, beam.members = question.first_s, [Member(0.0, b"")]
