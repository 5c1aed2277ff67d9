"""The jobs behind `search`: find a table, or find the best."""

from dataclasses import replace

from msgspec import field

from stonefield.models import InputError
from stonefield.models.field import GeneralInstance
from stonefield.search.field.engines.backtrack import Refuting
from stonefield.search.field.engines.drawing import Drawing
from stonefield.search.field.engines.hinted import hinted
from stonefield.search.field.engines.portfolio import Portfolio, team
from stonefield.search.field.jobs.base import SearchJob
from stonefield.search.field.jobs.general import GeneralFind
from stonefield.search.field.objectives.gap import Gap
from stonefield.search.field.objectives.lines import Lines
from stonefield.search.field.objectives.longest import Bounds
from stonefield.search.field.objectives.total import Total
from stonefield.search.field.proofs.certificate import Refutation
from stonefield.search.field.question import Question
from stonefield.search.field.results import SearchResult
from stonefield.search.runs.job import Snapshot, Status, WorkerTask


class Find(SearchJob, tag="search"):
    portfolio: Portfolio = field(name="attempt")
    random: bool = False

    @classmethod
    def begin(cls, question: Question, engine: str | None) -> "Find":
        return cls(question, engine, Portfolio(team(engine, question.instance) + hinted(question)))

    @classmethod
    def at_random(cls, question: Question, engine: str | None) -> "Find":
        return cls(question, engine, Portfolio([Drawing(), Refuting()]), random=True)

    def request(self) -> str:
        return f"search {'--random ' if self.random else ''}{self.arguments()}"

    def plan(self, slots: int, budget: int) -> list[WorkerTask]:
        return self.portfolio.plan(self.question, slots, budget)

    def review(self) -> Snapshot:
        portfolio, instance = self.portfolio, self.question.instance
        self.collect(portfolio.engines)
        portfolio.review()
        if found := portfolio.solution:
            result = SearchResult(
                instance,
                Status.FOUND,
                found.table,
                found.worst_moves,
                random=self.random,
                rule=found.rule,
                finished=True,
            )
        elif portfolio.refuted:
            reason = portfolio.obstacle.reason if portfolio.obstacle else ""
            result = self.refuted(instance, reason, Refutation(self.question, portfolio.obstacle))
        else:
            done = portfolio.finished
            reason = "no rule has any of the shapes that the periodic engine tries" if done else ""
            result = SearchResult(instance, Status.UNDECIDED, reason=reason, finished=done)
        return self.snapshot(result)


def finding(
    question: Question, engine: str | None, general: GeneralInstance | None
) -> Find | GeneralFind:
    """The search for any table. A `general` instance stands in for the question's own."""
    return GeneralFind.begin(question, engine, general) if general else Find.begin(question, engine)


class Minimize(SearchJob):
    """Closes in on an objective from both sides. Each objective is saved under a tag of its own."""

    gap: Gap

    def request(self) -> str:
        objective = self.gap.objective
        flag = "--minimize" if objective == "longest" else f"--objective {objective}"
        return f"search {flag} {self.arguments()}"

    def plan(self, slots: int, budget: int) -> list[WorkerTask]:
        return self.gap.plan(self.question, self.engine, slots, budget)

    def review(self) -> Snapshot:
        gap, question = self.gap, self.question
        self.collect(gap.engines())
        gap.review()
        best, finished = gap.best, gap.finished(question)
        if best:
            status = Status.OPTIMAL if gap.is_closed else Status.FOUND
        else:
            status = Status.IMPOSSIBLE if gap.is_impossible(question) else Status.UNDECIDED
        result = SearchResult(
            question.instance,
            status,
            best.table if best else None,
            best.worst_moves if best else None,
            gap.lower if gap.objective == "longest" else None,
            gap.obstacle.reason if gap.obstacle and status == Status.IMPOSSIBLE else "",
            gap.refutation(question),
            objective=gap.objective,
            rule=best.rule if best else None,
            value=gap.upper,
            bound=None if status == Status.IMPOSSIBLE else gap.lower,
            finished=finished,
        )
        targets = () if finished else tuple(sorted(gap.ladder(question)))
        return replace(self.snapshot(result), bounds=(gap.lower, gap.upper), targets=targets)


class MinimizeLongest(Minimize, tag="minimize"):
    gap: Bounds = field(name="squeeze")


class MinimizeLines(Minimize, tag="minimize-lines"):
    gap: Lines


class MinimizeTotal(Minimize, tag="minimize-total"):
    gap: Total


AnySearch = Find | GeneralFind | MinimizeLongest | MinimizeLines | MinimizeTotal


def minimizing(question: Question, engine: str | None, objective: str) -> AnySearch:
    match objective:
        case "longest":
            return MinimizeLongest(question, engine, Bounds.begin(question, engine))
        case "lines":
            return MinimizeLines(question, engine, Lines.begin(question, engine))
        case "total":
            return MinimizeTotal(question, engine, Total.begin(question, engine))
    raise InputError("--objective must be lines, total or longest, not {name!r}", name=objective)
