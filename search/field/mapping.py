"""The job behind `atlas`: bounds on H* for every pair of field bounds.

Only cells with n <= m are searched, since transposing a rule swaps them. H* never falls as the
bounds grow, so lower bounds spread to larger cells and rules to smaller ones. Every rule found is
also tried in every open cell. Open cells take turns, and settled ones take no more time.
"""

from dataclasses import replace
from functools import cache, partial

import msgspec
from msgspec import Struct

from ...models import InputError
from ...models.field import Instance, Table
from ..runs.tasks import Standing, Task
from .jobs import FieldJob
from .outcomes import AtlasResult, Cell
from .question import Question
from .squeeze import Squeeze
from .trials import verified

MOST_CELLS = 10_000

_TASKS_PER_WORKER = 3
_SHORT_TURNS = 3
_SLOWEST = 6  # a rule is sought up to this many moves for each cell of the longer side


class Site(Struct):
    """The work on one cell."""

    n: int
    m: int
    squeeze: Squeeze
    turns: int = 0
    rules_tried: int = 0

    @property
    def place(self) -> int:
        """The lowest goes next. Small squares settle soonest, and their rules serve other cells."""
        return (self.turns + 1) * (1 if self.n == 1 else self.m if self.n == self.m else 4 * self.m)


class Atlas(FieldJob, tag="atlas"):
    sites: list[Site]
    rules: list[Table] = msgspec.field(default_factory=list)

    @classmethod
    def begin(cls, instance: Instance, seed: int) -> "Atlas":
        if instance.max_n * instance.max_m > MOST_CELLS:
            raise InputError(f"an atlas has at most {MOST_CELLS:,} cells: lower --max-n or --max-m")
        short, long = sorted((instance.max_n, instance.max_m))
        sites = [
            Site(n, m, Squeeze(n + m - 2)) for n in range(1, short + 1) for m in range(n, long + 1)
        ]
        return cls(Question(instance, seed=seed), None, sites)

    def request(self) -> str:
        instance = self.question.instance
        return (
            f"atlas --max-n {instance.max_n} --max-m {instance.max_m} --min-s {instance.min_s} "
            f"--seed {self.question.seed}"
        )

    def question_at(self, site: Site) -> Question:
        return self.question.changed(max_n=site.n, max_m=site.m, horizon=_SLOWEST * site.m)

    def open_sites(self) -> list[Site]:
        return [site for site in self.sites if not site.squeeze.finished(self.question_at(site))]

    def plan(self, slots: int, budget: int) -> list[Task]:
        sites = sorted(self.open_sites(), key=lambda site: site.place)
        tasks = []
        for site in sites[: 1 if slots == 1 else slots * _TASKS_PER_WORKER]:
            untried, site.rules_tried = self.rules[site.rules_tried :], len(self.rules)
            share = budget >> max(_SHORT_TURNS - site.turns, 0)
            site.turns += 1
            work = partial(_work_on, self.question_at(site), site.squeeze, untried, share)
            tasks.append(Task(work, partial(self._take, site)))
        return tasks

    def _take(self, site: Site, squeeze: Squeeze) -> None:
        site.squeeze = squeeze
        rule = squeeze.best.table if squeeze.best else None
        if rule and rule not in self.rules and rule.transposed() not in self.rules:
            self.rules.append(rule)

    def review(self) -> Standing:
        at = {(site.n, site.m): site.squeeze for site in self.sites}
        for (n, m), squeeze in reversed(at.items()):
            for larger in (at.get((n + 1, m)), at.get((n, m + 1))):
                squeeze.offer(larger.best if larger else None)
        for (n, m), squeeze in at.items():
            smaller = (at.get((n - 1, m)), at.get((n, m - 1)))
            squeeze.narrow(max((each.lower for each in smaller if each), default=0))
        return self._standing(at)

    def _standing(self, at: dict[tuple[int, int], Squeeze]) -> Standing:
        instance, cells = self.question.instance, []
        transposed = cache(Table.transposed)
        for n in range(1, instance.max_n + 1):
            for m in range(1, instance.max_m + 1):
                squeeze = at[min(n, m), max(n, m)]
                rule = squeeze.best.table if squeeze.best else None
                rule = transposed(rule) if rule and n > m else rule
                cells.append(Cell(n, m, squeeze.lower, squeeze.upper, rule))
        result = AtlasResult(instance.min_s, tuple(cells), finished=not self.open_sites())
        settled = sum(cell.settled for cell in cells)
        uppers = [cell.upper_bound for cell in cells if cell.upper_bound is not None]
        lower = sum(cell.lower_bound for cell in cells)
        upper = sum(uppers) if len(uppers) == len(cells) else None
        gap = "" if upper is None else f", and the gaps add up to {upper - lower} moves"
        summary = f"{settled} of {len(cells)} cells are settled{gap}."
        return Standing(result.finished, result, summary, (lower, upper), {"atlas.txt": result})


def _work_on(
    question: Question, squeeze: Squeeze, rules: list[Table], budget: int
) -> tuple[int, Squeeze]:
    """Try other cells' rules here, either way round, and then search for the rest of the budget."""
    spent = 0
    for rule in (each for given in reversed(rules) for each in (given, given.transposed())):
        if (horizon := squeeze.ceiling(question)) >= squeeze.lower:
            steps, solution = verified(
                rule, replace(question.instance, horizon=horizon), sure=False
            )
            squeeze.offer(solution)
            spent += steps
    squeeze.review()
    while spent < budget and not squeeze.finished(question):
        for task in squeeze.plan(question, None, 1, budget // 2):
            steps, result = task.work()
            task.then(result)
            spent += steps
        squeeze.review()
    return spent, squeeze
