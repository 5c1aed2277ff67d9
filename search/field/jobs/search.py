"""The jobs behind `search`: find a table, or find the fastest."""

from dataclasses import replace

from msgspec import field

from stonefield.search.field.engines.hinted import hinted
from stonefield.search.field.engines.portfolio import Portfolio, team
from stonefield.search.field.jobs.base import SearchJob
from stonefield.search.field.jobs.bounds import Bounds
from stonefield.search.field.proofs.certificate import Refutation
from stonefield.search.field.question import Question
from stonefield.search.field.results import SearchResult
from stonefield.search.runs.job import Snapshot, Status, WorkerTask


class Find(SearchJob, tag="search"):
    portfolio: Portfolio = field(name="attempt")

    @classmethod
    def begin(cls, question: Question, engine: str | None) -> "Find":
        return cls(question, engine, Portfolio(team(engine, question.instance) + hinted(question)))

    def request(self) -> str:
        return f"search {self.arguments()}"

    def plan(self, slots: int, budget: int) -> list[WorkerTask]:
        return self.portfolio.plan(self.question, slots, budget)

    def review(self) -> Snapshot:
        portfolio, instance = self.portfolio, self.question.instance
        portfolio.review()
        if found := portfolio.solution:
            result = SearchResult(
                instance, Status.FOUND, found.table, found.worst_moves, finished=True
            )
        elif portfolio.refuted:
            reason = portfolio.obstacle.reason if portfolio.obstacle else ""
            result = self.refuted(instance, reason, Refutation(self.question, portfolio.obstacle))
        else:
            done = portfolio.finished
            reason = "no rule has any of the shapes that the periodic engine tries" if done else ""
            result = SearchResult(instance, Status.UNDECIDED, reason=reason, finished=done)
        return self.snapshot(result)


class Minimize(SearchJob, tag="minimize"):
    bounds: Bounds = field(name="squeeze")

    @classmethod
    def begin(cls, question: Question, engine: str | None) -> "Minimize":
        team(engine, question.instance)  # refuses a wrong engine now, not in the first round
        return cls(question, engine, Bounds(question.instance.distance))

    def request(self) -> str:
        return f"search --minimize {self.arguments()}"

    def plan(self, slots: int, budget: int) -> list[WorkerTask]:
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
        targets = () if result.finished else tuple(sorted(bounds.ladder(self.question)))
        return replace(self.snapshot(result), bounds=(lower, bounds.upper), targets=targets)
