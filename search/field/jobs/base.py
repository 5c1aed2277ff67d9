"""What the field game's jobs share."""

import hashlib
import shlex
from dataclasses import replace

from msgspec import Struct, field

from stonefield.models.field import GeneralInstance, Instance, Table
from stonefield.search.field.engines import engine_class
from stonefield.search.field.engines.backtrack import Backtracking
from stonefield.search.field.engines.base import Engine
from stonefield.search.field.proofs.certificate import Refutation
from stonefield.search.field.proofs.conditions import require_no_breach
from stonefield.search.field.proofs.deepest import Deepest, further
from stonefield.search.field.question import Question
from stonefield.search.field.results import BEST, PARTIAL, RULE, SearchResult
from stonefield.search.runs.job import Snapshot, Status


class FieldJob(Struct, tag_field="job"):
    question: Question
    engine: str | None

    def instance_flags(self) -> str:
        return self.question.instance.flags

    def arguments(self) -> str:
        question = self.question
        words = [self.instance_flags(), f"--seed {question.seed}"]
        words += [f"--engine {self.engine}"] if self.engine else []
        words += [f"--require {shlex.quote(r.text)}" for r in question.requirements]
        return " ".join(words + self.table_arguments())

    def table_arguments(self) -> list[str]:
        kept = [f"--from {_described(self.question.kept)}"] if self.question.kept else []
        model = (
            [f"<constraints, sha256 {self.question.model.digest}>"] if self.question.model else []
        )
        return kept + [f"--hint {_described(hint)}" for hint in self.question.hints] + model

    def warm_up(self) -> None:
        for task in Backtracking().plan(Question(Instance(2, 2, 4, 4)), 1, 10**6):
            task.work()


class SearchJob(FieldJob, dict=True, kw_only=True):
    """A job that ends in a `SearchResult`."""

    deepest: Deepest = field(default_factory=Deepest)
    _search_steps = 0  # of the engines at work
    _checked = None  # the table that was last held to the conditions; it is not saved

    @property
    def may_refute(self) -> bool:
        return not self.engine or engine_class(self.engine).complete

    def refuted(
        self, instance: Instance | GeneralInstance, reason: str, proof: Refutation | None
    ) -> SearchResult:
        """The result when no table exists, as far as the chosen engine may say so."""
        if self.may_refute:
            return SearchResult(
                instance, Status.IMPOSSIBLE, reason=reason, _refutation=proof, finished=True
            )
        reason += ". This engine never says `impossible`: leave --engine out"
        return SearchResult(instance, Status.UNDECIDED, reason=reason, finished=True)

    def collect(self, engines: list[Engine]) -> None:
        """Take the deepest table of this round, before a review retires any of the engines."""
        for engine in engines:
            self.deepest.waiting = further(self.deepest.waiting, engine.furthest)
            engine.furthest = None
        self._search_steps = sum(engine.steps for engine in engines)

    def snapshot(self, result: SearchResult) -> Snapshot:
        if result.table and result.table is not self._checked:
            require_no_breach(result.table, self.question)
            self._checked = result.table
        result = replace(result, question=self.question)
        if self.question.model and (result.status == Status.IMPOSSIBLE or result.objective):
            result = replace(result, rests_on_cpsat=True, _refutation=None)
        if result.table:
            self.deepest = Deepest()
            return Snapshot(result, str(result), files={RULE: result.rule, BEST: result.table})
        self.deepest.review(self.question, None if result.finished else self._search_steps)
        result = replace(result, partial=self.deepest.table)
        files = {PARTIAL: result.partial} if result.partial else {}
        return Snapshot(result, str(result), files=files)


def _described(table: Table) -> str:
    return f"<{len(table)} rows, sha256 {hashlib.sha256(str(table).encode()).hexdigest()[:12]}>"
