"""The jobs behind `search`: find a table, or find the fastest."""

import hashlib
import shlex

from msgspec import Struct

from ...models.field import Instance
from ..runs.tasks import Standing, Task
from .attempt import Attempt, EngineName, team
from .backtracking import Backtracking
from .outcomes import Refutation, SearchResult, Status
from .question import Question
from .squeeze import Squeeze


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
    attempt: Attempt

    @classmethod
    def begin(cls, question: Question, engine: EngineName | None) -> "Find":
        return cls(question, engine, Attempt(team(engine, question.instance)))

    def request(self) -> str:
        return f"search {self.arguments()}"

    def plan(self, slots: int, budget: int) -> list[Task]:
        return self.attempt.plan(self.question, slots, budget)

    def review(self) -> Standing:
        attempt, instance = self.attempt, self.question.instance
        attempt.review()
        done, reason = attempt.finished, attempt.obstacle.reason if attempt.obstacle else ""
        if found := attempt.solution:
            result = SearchResult(
                instance, Status.FOUND, found.table, found.worst_moves, finished=True
            )
        elif attempt.refuted and self.engine not in ("periodic", "beam"):
            proof = Refutation(self.question, attempt.obstacle)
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
        return _standing(result)


class Minimize(FieldJob, tag="minimize"):
    squeeze: Squeeze

    @classmethod
    def begin(cls, question: Question, engine: EngineName | None) -> "Minimize":
        team(engine, question.instance)  # refuses a wrong engine now, not in the first round
        return cls(question, engine, Squeeze(question.instance.distance))

    def request(self) -> str:
        return f"search --minimize {self.arguments()}"

    def plan(self, slots: int, budget: int) -> list[Task]:
        return self.squeeze.plan(self.question, self.engine, slots, budget)

    def review(self) -> Standing:
        squeeze, instance = self.squeeze, self.question.instance
        squeeze.review()
        best, lower = squeeze.best, squeeze.lower
        closed = lower > squeeze.ceiling(self.question)
        if best:
            status = Status.OPTIMAL if closed else Status.FOUND
        else:
            status = Status.IMPOSSIBLE if closed else Status.UNDECIDED
        below = self.question.changed(horizon=min(lower - 1, instance.horizon)) if lower else None
        result = SearchResult(
            instance,
            status,
            best.table if best else None,
            squeeze.upper,
            lower,
            squeeze.obstacle.reason if squeeze.obstacle and status == Status.IMPOSSIBLE else "",
            Refutation(below, squeeze.obstacle) if below else None,
            finished=squeeze.finished(self.question),
        )
        return _standing(result, (lower, squeeze.upper))


def _standing(result: SearchResult, bounds: tuple[int, int | None] | None = None) -> Standing:
    files = {"best.txt": result.table} if result.table else {}
    return Standing(result.finished, result, str(result), bounds, files)
