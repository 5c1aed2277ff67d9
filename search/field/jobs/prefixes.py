"""The job behind `prefixes`: which choices of the first rows extend to a winner.

The rows are chosen in order. A short exhaustive search a few S ahead rules out most beginnings, and
settles them all where MAXS is small. Each prefix that is left gets a whole search, its *trial*.
"""

import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

import msgspec
import numpy as np

from stonefield.models.field import GeneralInstance, Table
from stonefield.models.limits import within
from stonefield.search.backtrack import Backtracker, Batch, Cursor, Subtrees, deal, hand_back
from stonefield.search.field.engines import require_complete
from stonefield.search.field.engines.backtrack import Tree
from stonefield.search.field.engines.portfolio import team
from stonefield.search.field.jobs.base import FieldJob
from stonefield.search.field.jobs.count import MOST_LISTED_ROWS
from stonefield.search.field.jobs.general import GeneralFind
from stonefield.search.field.jobs.search import Find, finding
from stonefield.search.field.proofs.conditions import require_no_breach
from stonefield.search.field.proofs.confirm import verified
from stonefield.search.field.proofs.precheck import Precheck
from stonefield.search.field.question import Question
from stonefield.search.field.results import PrefixResult, SearchResult
from stonefield.search.field.rows.candidates import START, Candidates
from stonefield.search.field.rows.problem import Choice, RowProblem, all_survivors, rising
from stonefield.search.runs.job import Snapshot, Status, WorkerTask
from stonefield.verify.field.kernels.screen import ROW, Screener


@dataclass(frozen=True)
class PrefixTuning:
    """How far the short search looks, and how the trials share the time."""

    ahead: int = 6  # values of S past the prefix
    look_steps: int = 3_000_000
    set_up_steps: int = 50_000  # what Python's share of one look is worth
    corner: int = 8  # the side of the fields that it plays, of a general instance
    page: int = 128  # candidates
    first_allowance: int = 100_000_000  # steps. A trial that has spent them starts again later
    growth: int = 4  # with this many times more, so only a few hold any state
    trials_per_task: int = 16


TUNING = PrefixTuning()


class Trial(msgspec.Struct):
    prefix: Table
    allowance: int = TUNING.first_allowance
    steps: int = 0
    search: Find | GeneralFind | None = None


@dataclass
class Sorted:
    """What one task has made of some prefixes. Those that it refuted are gone."""

    won: list[Table] = field(default_factory=list)
    trials: list[Trial] = field(default_factory=list)
    given_up: list[Table] = field(default_factory=list)


class Prefixes(FieldJob, tag="prefixes"):
    """With a `general` instance, `question` holds only the conditions and the stones."""

    general: GeneralInstance | None
    rows: int
    precheck: Precheck = msgspec.field(default_factory=Precheck)
    trees: list[Tree] = msgspec.field(default_factory=lambda: [Backtracker()])
    trials: list[Trial] = msgspec.field(default_factory=list)
    won: list[Table] = msgspec.field(default_factory=list)
    given_up: list[Table] = msgspec.field(default_factory=list)

    @classmethod
    def begin(
        cls, question: Question, engine: str | None, general: GeneralInstance | None, rows: int
    ) -> "Prefixes":
        require_complete(engine, "a list of prefixes")
        team(engine, question.instance)  # refuses a wrong engine now, not in the first trial
        last = question.instance.max_s or question.instance.last_s - 1
        return cls(question, engine, general, within("--rows", rows, 1, last))

    def request(self) -> str:
        return f"prefixes --rows {self.rows} {self.arguments()}"

    def instance_flags(self) -> str:
        return shlex.join((self.general or self.question.instance).flags.split())

    @property
    def played(self) -> Question:
        """The question that the short search asks. What wins the whole instance wins this one."""
        corner = self.general and self.general.corner(TUNING.corner, TUNING.corner)
        return replace(self.question, instance=corner) if corner else self.question

    @property
    def room(self) -> int:
        """How many more prefixes can be listed."""
        listed = len(self.won) + len(self.trials) + len(self.given_up)
        return max(MOST_LISTED_ROWS // self.rows, 1) - listed

    def plan(self, slots: int, budget: int) -> list[WorkerTask]:
        if self.precheck.is_due(self.played):
            return [self.precheck.task(self.played)]
        if self.trees and self.room > 0:
            may_win = not self.general and self.engine != "cpsat"
            work = partial(_list, self.played, self.rows, may_win, self.room, budget // 2)
            return [
                WorkerTask(partial(work, group), partial(self._take_listed, group))
                for group in deal(self.trees, slots, slots)
            ]
        self.trials.sort(key=lambda trial: (trial.search is None, trial.allowance))
        due = self.trials[: slots * TUNING.trials_per_task]
        shares = (due[k::slots] for k in range(min(slots, len(due))))
        tries = partial(_try, self.question, self.engine, self.general, budget)
        return [
            WorkerTask(partial(tries, each), partial(self._take_tried, each)) for each in shares
        ]

    def _take_listed(self, dealt: list[Tree], report: tuple[list[Tree], Sorted]) -> None:
        hand_back(self.trees, dealt, report[0])
        self._take_tried([], report[1])

    def _take_tried(self, dealt: list[Trial], made: Sorted) -> None:
        hand_back(self.trials, dealt, made.trials)
        self.won += made.won
        self.given_up += made.given_up

    def review(self) -> Snapshot:
        if self.precheck.obstacle:
            self.trees = []
        undecided = [*self.given_up, *(trial.prefix for trial in self.trials)]
        undecided += (_table(self.question, rows) for tree in self.trees for rows in _untried(tree))
        result = PrefixResult(
            self.general or self.question.instance,
            self.rows,
            self._listed(self.won),
            self._listed(undecided),
            finished=not self.trials and (not self.trees or self.room <= 0),
            question=self.question,
        )
        return Snapshot(result, str(result))

    def _listed(self, tables: list[Table]) -> tuple[Table, ...]:
        if self.question.first_free > self.rows:  # the given rows go on past the prefix
            return tuple(table.first(self.rows) for table in tables)
        return tuple(sorted(tables, key=str))


def _table(question: Question, rows: Sequence[Choice]) -> Table:
    return Table([*(question.kept or ()), *rows])


def _untried(tree: Tree) -> Iterator[Sequence[Choice]]:
    """Beginnings that cover all that is left of a tree."""
    for depth, level in enumerate(tree.levels):
        if level.cursor is not None:
            yield tree.path[:depth]
            return
        yield from ([*tree.path[:depth], row] for row in level.waiting)


class _FirstRows:
    """The free rows up to `rows`, in order, as a problem. A choice is a row."""

    def __init__(self, question: Question, rows: int) -> None:
        self.question, self.rows, self.candidates = question, rows, Candidates(question)

    def is_solution(self, prefix: Sequence[Choice]) -> bool:
        return self.question.first_free + len(prefix) > self.rows

    def expand(self, prefix: Sequence[Choice], cursor: Cursor) -> Batch[Choice]:
        table, steps = _table(self.question, prefix), TUNING.set_up_steps
        if not cursor:
            steps, refuted, _ = self.look_ahead(table)
            if refuted:
                return Batch([], steps=steps)
        z, instance = table.plain + 1, self.question.instance
        batch, cursors = self.candidates.page(z, cursor or START, TUNING.page)
        rows, screening = batch.tolist(), 0
        if z >= instance.min_s:
            rows, screening = all_survivors(Screener(instance, np.array([z]), table), batch, 0)
        after = tuple(cursors[-1].tolist()) if cursors[-1, 0] >= 0 else None
        return Batch([tuple(row[ROW]) for row in rows], after, None, steps + screening)

    def look_ahead(self, table: Table) -> tuple[int, bool, Table | None]:
        """The steps, whether no winner starts with these rows, and a whole one if it met one."""
        question = replace(self.question, kept=table if table.plain else None)
        last = min(max(self.rows, question.first_s) + TUNING.ahead, question.instance.last_s)
        problem, tree = RowProblem(question, rising(question, last)), Backtracker[Choice]()
        found = next(tree.advance(problem, TUNING.look_steps), None)
        is_whole = found is not None and last == question.instance.max_s
        winner = problem.table(found or (), last) if is_whole else None
        return tree.steps + TUNING.set_up_steps, tree.exhausted, winner


def _list(
    question: Question, rows: int, may_win: bool, room: int, budget: int, trees: list[Tree]
) -> tuple[int, tuple[list[Tree], Sorted]]:
    """Unless it `may_win`, every prefix that is not refuted goes to trial."""
    problem, share, made, steps = _FirstRows(question, rows), Subtrees(trees, budget), Sorted(), 0
    for choices in share.solutions(problem):
        prefix = _table(question, choices)
        spent, refuted, winner = problem.look_ahead(prefix)
        steps += spent
        if winner and may_win:
            require_no_breach(winner, question)
            steps += verified(winner, question.instance, sure=True)[0]
            made.won.append(prefix)
        elif not refuted:
            made.trials.append(Trial(prefix))
        if share.steps + steps > budget or len(made.won) + len(made.trials) >= room:
            break
    return share.steps + steps, (share.trees, made)


def _try(
    question: Question,
    engine: str | None,
    general: GeneralInstance | None,
    budget: int,
    trials: list[Trial],
) -> tuple[int, Sorted]:
    made, steps = Sorted(), 0
    for trial in trials:
        if steps >= budget:
            made.trials.append(trial)
            continue
        search = trial.search or finding(replace(question, kept=trial.prefix), engine, general)
        spent, result = _advance(search, budget - steps)
        steps, trial = (
            steps + spent,
            Trial(trial.prefix, trial.allowance, trial.steps + spent, search),
        )
        if result.table:
            made.won.append(trial.prefix)
        elif result.finished and result.status == Status.UNDECIDED:
            made.given_up.append(trial.prefix)
        elif not result.finished:
            is_over = trial.steps >= trial.allowance
            made.trials.append(
                Trial(trial.prefix, TUNING.growth * trial.allowance) if is_over else trial
            )
    return steps, made


def _advance(search: Find | GeneralFind, budget: int) -> tuple[int, SearchResult]:
    """Play rounds of a search in this process."""
    steps, result = TUNING.set_up_steps, search.review().result
    while not result.finished:
        for task in search.plan(1, max(budget // 2, TUNING.look_steps)):
            spent, outcome = task.work()
            task.then(outcome)
            steps += spent
        result = search.review().result
        if steps >= budget:
            break
    assert isinstance(result, SearchResult)
    return steps, result
