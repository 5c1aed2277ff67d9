"""The jobs behind `search`: find a table, or find the fastest."""

import hashlib
import shlex

from msgspec import Struct, field

from ....models.field import Instance
from ...runs.job import Snapshot, Task
from ..engines.backtrack import Backtracking
from ..engines.portfolio import EngineName, Portfolio, team
from ..question import Question
from ..results import Refutation, SearchResult, Status
from .bounds import Bounds


class FieldJob(Struct, tag_field="job"):
    question: Question
    engine: EngineName | None

    def arguments(self) -> str:
        question = self.question
        words = [question.instance.flags, f"--seed {question.seed}"]
        words += [f"--engine {self.engine}"] if self.engine else []
        words += [f"--require {shlex.quote(r.text)}" for r in question.requirements]
        if kept := question.kept:
            digest = hashlib.sha256(str(kept).encode()).hexdigest()[:12]
            words.append(f"--from <{kept.plain} rows, sha256 {digest}>")
        return " ".join(words)

    def warm_up(self) -> None:
        for task in Backtracking().plan(Question(Instance(2, 2, 4, 4)), 1, 10**6):
            task.work()


class Find(FieldJob, tag="search"):
    portfolio: Portfolio = field(name="attempt")

    @classmethod
    def begin(cls, question: Question, engine: EngineName | None) -> "Find":
        return cls(question, engine, Portfolio(team(engine, question.instance)))

    def request(self) -> str:
        return f"search {self.arguments()}"

    def plan(self, slots: int, budget: int) -> list[Task]:
        return self.portfolio.plan(self.question, slots, budget)

    def review(self) -> Snapshot:
        portfolio, instance = self.portfolio, self.question.instance
        portfolio.review()
        done, reason = portfolio.finished, portfolio.obstacle.reason if portfolio.obstacle else ""
        if found := portfolio.solution:
            result = SearchResult(
                instance, Status.FOUND, found.table, found.worst_moves, finished=True
            )
        elif portfolio.refuted and self.engine not in ("periodic", "beam"):
            proof = Refutation(self.question, portfolio.obstacle)
            result = SearchResult(
                instance, Status.IMPOSSIBLE, reason=reason, _refutation=proof, finished=True
            )
        else:
            if done:
                reason = (
                    f"{reason}. This engine never says `impossible`: leave --engine out"
                    if reason
                    else "no rule has any of the shapes that the periodic engine tries"
                )
            result = SearchResult(instance, Status.UNDECIDED, reason=reason, finished=done)
        return _snapshot(result)


class Minimize(FieldJob, tag="minimize"):
    bounds: Bounds = field(name="squeeze")

    @classmethod
    def begin(cls, question: Question, engine: EngineName | None) -> "Minimize":
        team(engine, question.instance)  # refuses a wrong engine now, not in the first round
        return cls(question, engine, Bounds(question.instance.distance))

    def request(self) -> str:
        return f"search --minimize {self.arguments()}"

    def plan(self, slots: int, budget: int) -> list[Task]:
        return self.bounds.plan(self.question, self.engine, slots, budget)

    def review(self) -> Snapshot:
        bounds, instance = self.bounds, self.question.instance
        bounds.review()
        best, lower = bounds.best, bounds.lower
        closed = lower > bounds.ceiling(self.question)
        if best:
            status = Status.OPTIMAL if closed else Status.FOUND
        else:
            status = Status.IMPOSSIBLE if closed else Status.UNDECIDED
        below = self.question.changed(horizon=min(lower - 1, instance.horizon)) if lower else None
        result = SearchResult(
            instance,
            status,
            best.table if best else None,
            bounds.upper,
            lower,
            bounds.obstacle.reason if bounds.obstacle and status == Status.IMPOSSIBLE else "",
            Refutation(below, bounds.obstacle) if below else None,
            finished=bounds.finished(self.question),
        )
        return _snapshot(result, (lower, bounds.upper))


def _snapshot(result: SearchResult, bounds: tuple[int, int | None] | None = None) -> Snapshot:
    files = {"best.txt": result.table} if result.table else {}
    return Snapshot(result.finished, result, str(result), bounds, files)
