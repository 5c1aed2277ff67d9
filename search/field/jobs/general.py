"""The job behind `search` when fields are of any size, or the horizon depends on the field.

The engines know one horizon and bounded fields, so they work on *corners* of the instance. A corner
that has no table refutes the instance. A corner's table is put to the verifier, and if it fails a
faster one is sought, since the fastest rules keep their stones together.
"""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from msgspec import Struct, field

from stonefield.models.field import GeneralInstance, Instance, Table
from stonefield.models.field.instance import MAX_HORIZON, MAX_SIDE
from stonefield.search.backtrack import Backtracker, Batch, Cursor
from stonefield.search.field.engines.backtrack import Tree
from stonefield.search.field.engines.portfolio import Portfolio, team
from stonefield.search.field.jobs.base import SearchJob
from stonefield.search.field.proofs.certificate import Refutation
from stonefield.search.field.proofs.precheck import Obstacle
from stonefield.search.field.question import Question
from stonefield.search.field.results import SearchResult
from stonefield.search.field.rows.problem import Choice, RowProblem, rising
from stonefield.search.runs.job import Snapshot, Status, WorkerTask
from stonefield.verify.field import GliderVerdict, verify
from stonefield.verify.field.gliders.prover import Prover, too_far


@dataclass(frozen=True)
class GeneralTuning:
    """Which corners are probed, and when."""

    # Squares give rules. Strips refute a horizon that is too short along an edge.
    corners: tuple[tuple[int, int], ...] = (
        (8, 8), (2, 2), (4, 4), (2, 50), (50, 2), (16, 16), (2, 12), (12, 2), (50, 50),
    )  # fmt: skip
    patience: int = 200_000_000  # steps for each probe, times their number, before another begins
    slowest: int = 10  # a probe's first horizon is at most this times the sum of its sides
    prover_step: int = 300  # what a step of the prover is worth
    verify_steps: int = 200_000  # and a call of the verifier


TUNING = GeneralTuning()


@dataclass(frozen=True)
class Conclusion:
    status: Status
    reason: str = ""
    table: Table | None = None
    worst_moves: int | None = None
    refuted: Instance | None = None  # the corner that a certificate can refute
    obstacle: Obstacle | None = None


class Probe(Struct):
    """The engines at work on one corner. Horizons from `low` to `high` are still worth trying."""

    corner: Instance
    seed: int
    portfolio: Portfolio
    low: int
    high: int

    @property
    def steps(self) -> int:
        return sum(engine.steps for engine in self.portfolio.engines)


class GeneralFind(SearchJob, tag="general-search"):
    """`question` holds the conditions and the seed, and `instance` the games."""

    instance: GeneralInstance
    probes: list[Probe] = field(default_factory=list)
    begun: int = 0  # how many probes there have been
    looked: bool = False  # for an obstacle
    tree: Tree | None = None  # the exhaustive search, where both sides are bounded
    tree_begun: bool = False
    answer: Conclusion | None = None

    @classmethod
    def begin(
        cls, question: Question, engine: str | None, instance: GeneralInstance
    ) -> "GeneralFind":
        team(engine, question.instance)  # refuses a wrong engine now, not in the first round
        return cls(question, engine, instance)

    def request(self) -> str:
        return f"search {self.arguments()}"

    def instance_flags(self) -> str:
        return shlex.join(self.instance.flags.split())

    def plan(self, slots: int, budget: int) -> list[WorkerTask]:
        if not self.looked:
            return [
                WorkerTask(
                    partial(_obstacle, self.instance, self.question.kept), self.take_obstacle
                )
            ]
        for probe in self.probes:
            if solution := probe.portfolio.solution:
                work = partial(_judge, solution.table, self.instance)
                return [WorkerTask(work, partial(self.take_verdict, probe, solution.worst_moves))]
        if all(probe.steps > TUNING.patience * len(self.probes) for probe in self.probes):
            self.add_probe()
        probe = min(self.probes, key=lambda probe: probe.steps)
        question = replace(self.question, instance=probe.corner, seed=probe.seed)
        tasks = probe.portfolio.plan(question, slots, budget)
        if self.tree and (whole := self.instance.corner(MAX_SIDE, MAX_SIDE)):
            question = replace(self.question, instance=whole)
            exhaust = partial(_exhaust, question, self.instance, self.tree, budget)
            tasks.append(WorkerTask(exhaust, self.take_tree))
        return tasks

    def add_probe(self) -> None:
        """The corners in turn, and then all of them again with the next seed."""
        instance = self.instance
        sides = [(instance.max_n, instance.max_m)] if instance.max_n and instance.max_m else []
        for n, m in TUNING.corners:
            sides.append((min(n, instance.max_n or n), min(m, instance.max_m or m)))
        sides = list(dict.fromkeys(sides))
        turn, place = divmod(self.begun, len(sides))
        self.begun += 1
        n, m = sides[place]
        exact = instance.corner(n, m)
        high = exact.horizon if exact else MAX_HORIZON
        # Under a very long horizon a slow rule would pass, only to lose at some enormous S.
        corner = Instance(n, m, instance.min_s, instance.max_s, min(high, TUNING.slowest * (n + m)))
        portfolio = Portfolio(team(self.engine, corner))
        seed = (self.question.seed + turn) % 2**31
        self.probes.append(Probe(corner, seed, portfolio, corner.distance, high))

    def move_on(self, probe: Probe, horizon: int) -> None:
        if probe.low <= horizon <= probe.high:
            probe.corner = replace(probe.corner, horizon=horizon)
            probe.portfolio = Portfolio(team(self.engine, probe.corner))
        else:
            self.probes.remove(probe)

    def take_obstacle(self, answer: Conclusion | None) -> None:
        self.looked, self.answer = True, answer

    def take_verdict(self, probe: Probe, worst_moves: int, answer: Conclusion | None) -> None:
        self.answer, corner, instance = answer, probe.corner, self.instance
        is_whole = (corner.max_n, corner.max_m) == (instance.max_n, instance.max_m)
        if is_whole and self.may_refute and not self.tree_begun:
            self.tree, self.tree_begun = Backtracker(), True
        # A strip is tried only to be refuted, unless it is as wide as the instance.
        longest = max(corner.max_n, corner.max_m)
        sides = (corner.max_n, instance.max_n), (corner.max_m, instance.max_m)
        probe.high = worst_moves - 1 if all(k in (longest, bound) for k, bound in sides) else -1
        self.move_on(probe, (probe.low + probe.high) // 2)

    def take_tree(self, outcome: tuple[Tree | None, Conclusion | None]) -> None:
        self.tree, self.answer = outcome[0], self.answer or outcome[1]

    def review(self) -> Snapshot:
        for probe in list(self.probes):
            portfolio, corner = probe.portfolio, probe.corner
            portfolio.review()
            if portfolio.solution or not portfolio.finished:
                continue
            exact = self.instance.corner(corner.max_n, corner.max_m)
            if portfolio.refuted and corner == exact:
                obstacle = portfolio.obstacle
                reason = obstacle.reason if obstacle else f"no table wins even on {corner}"
                self.answer = Conclusion(
                    Status.IMPOSSIBLE, reason, refuted=corner, obstacle=obstacle
                )
            probe.low = corner.horizon + 1
            untouched = exact and probe.high == exact.horizon
            self.move_on(probe, probe.high if untouched else (probe.low + probe.high) // 2)
        return self.snapshot(self.result(self.answer or Conclusion(Status.UNDECIDED)))

    def result(self, answer: Conclusion) -> SearchResult:
        if answer.status != Status.IMPOSSIBLE:
            said = answer.status, answer.table, answer.worst_moves, None, answer.reason
            return SearchResult(self.instance, *said, finished=self.answer is not None)
        if answer.refuted:
            proof = Refutation(replace(self.question, instance=answer.refuted), answer.obstacle)
            return self.refuted(self.instance, answer.reason, proof)
        note = ". This has no certificate" if self.may_refute else ""
        return self.refuted(self.instance, answer.reason + note, None)


def _obstacle(instance: GeneralInstance, kept: Table | None) -> tuple[int, Conclusion | None]:
    """A goal that is out of reach, or given rows that lose or that no proof covers."""
    if far := too_far(instance):
        corner = instance.corner(*far) if max(far) <= MAX_SIDE else None
        reason = "the goal of the {} x {} field is further than its horizon".format(*far)
        certifiable = corner if corner and corner.distance > corner.horizon else None
        return TUNING.verify_steps, Conclusion(Status.IMPOSSIBLE, reason, refuted=certifiable)
    if kept and kept.plain >= instance.min_s:
        verdict = verify(kept, replace(instance, max_s=kept.plain), jobs=1)
        if verdict.failure:
            reason = f"the given rows already lose {verdict.failure}"
            return TUNING.verify_steps, Conclusion(Status.IMPOSSIBLE, reason)
        if verdict.wins is None:
            reason = "the given rows are outside the argument for fields of any size"
            return TUNING.verify_steps, Conclusion(Status.UNDECIDED, reason)
    return TUNING.verify_steps, None


def _judge(table: Table, instance: GeneralInstance) -> tuple[int, Conclusion | None]:
    if instance.max_n and instance.max_m:
        verdict, steps = verify(table, instance, jobs=1), 0
    else:
        prover = Prover(table, instance)
        verdict, steps = prover.verdict(), prover.steps * TUNING.prover_step
    worst = None if isinstance(verdict, GliderVerdict) else verdict.worst_moves
    return steps + TUNING.verify_steps, Conclusion(
        Status.FOUND, "", table, worst
    ) if verdict else None


def _exhaust(
    question: Question, instance: GeneralInstance, tree: Tree, budget: int
) -> tuple[int, tuple[Tree | None, Conclusion | None]]:
    """For every S it can only refute: no table for a finite MAXS means no rule."""
    problem, before = _OwnHorizons(question, instance), tree.steps
    for choices in tree.advance(problem, budget):
        if instance.max_s is None:
            return tree.steps - before, (None, None)
        if table := problem.rows.table(choices, instance.max_s):
            steps, answer = _judge(table, instance)
            if answer is None:
                raise RuntimeError(f"the exhaustive search's table loses:\n{table}")
            return tree.steps - before + steps, (None, answer)
    answer = Conclusion(Status.IMPOSSIBLE, "an exhaustive search finds no table")
    return tree.steps - before, (None, answer) if tree.exhausted else (tree, None)


class _OwnHorizons:
    """The choice of rows under the longest horizon, less those that miss a field's own."""

    def __init__(self, question: Question, instance: GeneralInstance) -> None:
        self.question, self.instance = question, instance
        self.rows = RowProblem(question, rising(question, question.last_row))

    def is_solution(self, prefix: Sequence[Choice]) -> bool:
        return self.rows.is_solution(prefix) and self.is_in_time(prefix)

    def expand(self, prefix: Sequence[Choice], cursor: Cursor) -> Batch[Choice]:
        if self.rows.is_solution(prefix) or not (cursor or self.is_in_time(prefix)):
            return Batch([], steps=TUNING.verify_steps)
        batch = self.rows.expand(prefix, cursor)
        return batch if cursor else replace(batch, steps=batch.steps + TUNING.verify_steps)

    def is_in_time(self, prefix: Sequence[Choice]) -> bool:
        """Whether the games that the last choice completed are. They read only chosen rows."""
        question = self.question
        first = question.first_s + self.rows.needs(prefix[:-1])[1]
        last = question.first_s + self.rows.needs(prefix)[1] - 1
        if self.rows.is_solution(prefix):
            last = question.last_row
        if first > last or not (table := self.rows.table(prefix, question.last_row)):
            return True
        return not verify(table, replace(self.instance, min_s=first, max_s=last), jobs=1).failure
