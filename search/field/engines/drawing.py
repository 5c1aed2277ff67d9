"""Drawing a table at random: backtracking over shuffled candidates. It is incomplete.

At first each row is drawn evenly among those that win so far. Under a tight horizon most such rows
lead to dead ends far ahead. So a search that is stuck keeps a random share of its rows, and from
there on shuffles only within short blocks of the candidates, which keeps the promising ones first.
"""

from dataclasses import dataclass, field
from functools import partial

import msgspec
import numpy as np

from stonefield.search.backtrack import Backtracker, Cursor, Level
from stonefield.search.field.engines.base import Engine, TaskResult
from stonefield.search.field.proofs.confirm import offer
from stonefield.search.field.question import Question
from stonefield.search.field.rows.candidates import START
from stonefield.search.field.rows.problem import Choice, RowProblem, rising
from stonefield.search.runs.job import WorkerTask
from stonefield.verify.field.kernels.codes import Integers


@dataclass(frozen=True)
class DrawingTuning:
    """An *attempt* is one search, in one order of the candidates."""

    page: int = 8192  # candidates. This is the first block, and no later one is longer
    blocks: tuple[int, ...] = (2, 2, 4, 8, 64)  # one is drawn each time that it is stuck
    first_patience: int = 300  # expansions that reach no new row, until it is first stuck
    patience: int = 60  # and later, with one more for each attempt
    most_rows: int = 128  # that one attempt adds
    shuffle_steps: int = 8  # for each candidate


TUNING = DrawingTuning()


@dataclass
class Draw:
    path: list[Choice] = field(default_factory=list)
    block: int = TUNING.page
    attempts: int = 0


class Drawing(Engine, tag="random"):
    """It has no name for `--engine`. One draw goes on at a time, so the seed alone decides it."""

    draws: list[Draw] = msgspec.field(default_factory=list)

    def plan(self, question: Question, slots: int, budget: int) -> list[WorkerTask]:
        work = partial(_search, question, budget=budget)
        return self.take_turns(self.draws, lambda _: Draw(), 1, work, 1)


class _Shuffled(RowProblem):
    """A cursor is a place in a shuffled page, and then the cursor at which that page starts."""

    def __init__(self, question: Question, draw: Draw) -> None:
        super().__init__(question, rising(question, question.instance.last_s))
        self.seed, self.block, self.steps = (question.seed, draw.attempts), draw.block, 0
        self.due = sorted({*self.due, *range(question.first_free, question.first_s)})

    def page(self, z: int, cursor: Cursor) -> tuple[Integers, Integers]:
        place, *start = cursor or (0, *START)
        batch, after = self.candidates.page(z, tuple(start), TUNING.page)
        rng = np.random.default_rng([*self.seed, z, *start])
        order = np.argsort(np.arange(len(batch)) // self.block + rng.random(len(batch)))
        self.steps += TUNING.shuffle_steps * len(batch)
        cursors = np.array([(0, *start)]).repeat(len(batch) + 1, axis=0)
        cursors[:, 0] = np.arange(len(cursors))
        cursors[-1] = min(after[-1, 0], 0), *after[-1]
        return batch[order[place:]], cursors[place:]


def _search(question: Question, draw: Draw, budget: int) -> tuple[int, TaskResult[Draw]]:
    steps = 0
    while steps < budget:
        problem = _Shuffled(question, draw)
        spent, draw = _attempt(problem, draw)
        steps += spent
        if problem.is_solution(draw.path):
            table = problem.table(draw.path, question.instance.last_s)
            assert table  # no row was left open
            spent, found = offer(table, question.instance, sure=True)
            return steps + spent, TaskResult([], found)
    return steps, TaskResult([draw])


def _attempt(problem: _Shuffled, draw: Draw) -> tuple[int, Draw]:
    """The steps, and where the next attempt starts."""
    closed: list[Level[Choice]] = [Level([], None, None) for _ in draw.path]
    tree, deepest, idle = Backtracker(draw.path[:], [*closed, Level()]), draw.path, 0
    is_first = draw.block == TUNING.page
    patience = TUNING.first_patience if is_first else TUNING.patience + draw.attempts
    while idle < patience and not tree.exhausted:
        solution = next(tree.advance(problem, 1), None)
        if solution is not None or len(tree.path) - len(draw.path) >= TUNING.most_rows:
            return tree.steps + problem.steps, Draw(tree.path, draw.block, draw.attempts + 1)
        deepest, idle = (tree.path[:], 0) if len(tree.path) > len(deepest) else (deepest, idle + 1)
    rng = np.random.default_rng(problem.seed)
    kept = deepest[: int(len(deepest) * rng.random() ** 0.5)]
    return tree.steps + problem.steps, Draw(kept, int(rng.choice(TUNING.blocks)), draw.attempts + 1)
