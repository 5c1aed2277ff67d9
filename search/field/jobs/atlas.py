"""The job behind `atlas`: bounds on H* for every pair of field bounds.

Only cells with n <= m are searched, since transposing a rule swaps them. H* never falls as the
bounds grow, so lower bounds spread to larger cells and rules to smaller ones. Every rule found is
also tried in every open cell, and is a start for the local search in the cells next to it. Open
cells take turns, and one whose bounds have just moved goes first.
"""

from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import product

import msgspec
from msgspec import Struct

from stonefield.models import InputError
from stonefield.models.field import Table
from stonefield.models.limits import within
from stonefield.search.field.jobs.base import FieldJob
from stonefield.search.field.objectives.longest import Bounds
from stonefield.search.field.proofs.confirm import verified
from stonefield.search.field.question import Question
from stonefield.search.field.results import ATLAS, AtlasResult, Cell
from stonefield.search.runs.job import Snapshot, WorkerTask

MOST_CELLS = 10_000


@dataclass(frozen=True)
class AtlasTuning:
    """How the cells share the time."""

    tasks_per_worker: int = 3
    short_turns: int = 3  # a cell's first turns, each half as long as the next
    oblong_wait: int = 4  # an oblong waits this many times as long as a square of its longer side
    wide_gap: int = 2  # a cell gets turns in proportion to its gap, up to this
    slowest: int = 6  # a rule is sought up to this many moves for each cell of the longer side


TUNING = AtlasTuning()


class CellSearch(Struct):
    """The work on one cell."""

    n: int
    m: int
    bounds: Bounds = msgspec.field(name="squeeze")
    turns: int = 0
    rules_tried: int = 0
    moved_at: int = 0  # the turn on which its own work last moved a bound

    @property
    def place(self) -> float:
        """The lowest goes next. Small squares settle soonest, and their rules serve other cells."""
        if self.n == 1:
            size = 1
        elif self.n == self.m:
            size = self.m
        else:
            size = TUNING.oblong_wait * self.m
        gap = (self.bounds.upper or TUNING.slowest * self.m) - self.bounds.lower
        return (self.turns - self.moved_at + 1) * size / min(max(gap, 1), TUNING.wide_gap)


class Atlas(FieldJob, tag="atlas"):
    cells: list[CellSearch] = msgspec.field(name="sites")
    rules: list[Table] = msgspec.field(default_factory=list)
    min_n: int = 1

    @classmethod
    def begin(cls, question: Question, min_n: int) -> "Atlas":
        max_n, max_m = question.instance.max_n, question.instance.max_m
        within("--min-n", min_n, 1, max_n)
        if (max_n - min_n + 1) * max_m > MOST_CELLS:
            raise InputError(
                "an atlas has at most {most:,} cells: lower --max-n or --max-m", most=MOST_CELLS
            )
        sides = product(range(min_n, max_n + 1), range(1, max_m + 1))
        upright = sorted({(min(n, m), max(n, m)) for n, m in sides})
        cells = [CellSearch(n, m, Bounds(n + m - 2)) for n, m in upright]
        return cls(question, None, cells, [h for h in question.hints if h.period], min_n)

    def request(self) -> str:
        instance = self.question.instance
        words = [f"atlas --max-n {instance.max_n} --max-m {instance.max_m}"]
        words += [f"--min-s {instance.min_s} --seed {self.question.seed}"]
        if self.min_n > 1:
            words.append(f"--min-n {self.min_n}")
        return " ".join(words + self.table_arguments())

    def question_at(self, cell: CellSearch, hints: tuple[Table, ...] = ()) -> Question:
        question = self.question.changed(
            max_n=cell.n, max_m=cell.m, horizon=TUNING.slowest * cell.m
        )
        return replace(question, hints=hints)

    def rules_next_to(self, cell: CellSearch) -> tuple[Table, ...]:
        near = (c for c in self.cells if abs(c.n - cell.n) + abs(c.m - cell.m) == 1)
        return tuple(dict.fromkeys(c.bounds.best.table for c in near if c.bounds.best))

    def open_cells(self) -> list[CellSearch]:
        return [cell for cell in self.cells if not cell.bounds.finished(self.question_at(cell))]

    def plan(self, slots: int, budget: int) -> list[WorkerTask]:
        cells = sorted(self.open_cells(), key=lambda cell: cell.place)
        tasks = []
        for cell in cells[: 1 if slots == 1 else slots * TUNING.tasks_per_worker]:
            untried, cell.rules_tried = self.rules[cell.rules_tried :], len(self.rules)
            share = budget >> max(TUNING.short_turns - cell.turns, 0)
            cell.turns += 1
            question = self.question_at(cell, self.rules_next_to(cell))
            work = partial(_work_on, question, cell.bounds, untried, share)
            before = cell.bounds.lower, cell.bounds.upper
            tasks.append(WorkerTask(work, partial(self._take, cell, before)))
        return tasks

    def _take(self, cell: CellSearch, before: tuple[int, int | None], bounds: Bounds) -> None:
        cell.bounds = bounds
        if (bounds.lower, bounds.upper) != before:
            cell.moved_at = cell.turns
        rule = bounds.best.table if bounds.best else None
        if rule and rule not in self.rules and rule.transposed() not in self.rules:
            self.rules.append(rule)

    def review(self) -> Snapshot:
        at = {(cell.n, cell.m): cell.bounds for cell in self.cells}
        for (n, m), bounds in reversed(at.items()):
            for larger in (at.get((n + 1, m)), at.get((n, m + 1))):
                bounds.offer(larger.best if larger else None)
        for (n, m), bounds in at.items():
            smaller = (at.get((n - 1, m)), at.get((n, m - 1)))
            bounds.narrow(max((each.lower for each in smaller if each), default=0))
        return self._snapshot(at)

    def _snapshot(self, at: dict[tuple[int, int], Bounds]) -> Snapshot:
        instance, cells = self.question.instance, []
        transposed = cache(Table.transposed)
        for n in range(self.min_n, instance.max_n + 1):
            for m in range(1, instance.max_m + 1):
                bounds = at[min(n, m), max(n, m)]
                rule = bounds.best.table if bounds.best else None
                rule = transposed(rule) if rule and n > m else rule
                cells.append(Cell(n, m, bounds.lower, bounds.upper, rule))
        still_open = {(cell.n, cell.m) for cell in self.open_cells()}
        ends = {(c.max_n, c.max_m): sorted((c.max_n, c.max_m)) for c in cells if not c.settled}
        given_up = tuple(
            (*at, TUNING.slowest * m) for at, (n, m) in ends.items() if (n, m) not in still_open
        )
        result = AtlasResult(instance.min_s, tuple(cells), given_up, finished=not still_open)
        settled = sum(cell.settled for cell in cells)
        uppers = [cell.upper_bound for cell in cells if cell.upper_bound is not None]
        lower = sum(cell.lower_bound for cell in cells)
        upper = sum(uppers) if len(uppers) == len(cells) else None
        gap = "" if upper is None else f", and the gaps add up to {upper - lower} moves"
        summary = f"{settled} of {len(cells)} cells are settled{gap}. {result.note}".strip()
        return Snapshot(result, summary, (lower, upper), {ATLAS: result})


def _work_on(
    question: Question, bounds: Bounds, rules: list[Table], budget: int
) -> tuple[int, Bounds]:
    """Try other cells' rules here, either way round, and then search for the rest of the budget."""
    spent = 0
    for rule in (each for given in reversed(rules) for each in (given, given.transposed())):
        if (horizon := bounds.ceiling(question)) >= bounds.lower:
            steps, solution = verified(rule, question.changed(horizon=horizon).instance, sure=False)
            bounds.offer(solution)
            spent += steps
    bounds.review()
    while spent < budget and not bounds.finished(question):
        for task in bounds.plan(question, None, 1, budget // 2):
            steps, result = task.work()
            task.then(result)
            spent += steps
        bounds.review()
    return spent, bounds
