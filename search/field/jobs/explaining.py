"""Why not: which of a search's conditions make it impossible.

Each requirement is left out in turn. It stays out if the rest are still refuted, and it is needed
if they have a table. A table for some requirements also serves every part of them, so at the end
none of those that are left can be left out.
"""

from dataclasses import dataclass, replace

from msgspec import Struct, field

from stonefield.search.field.jobs.general import GeneralFind
from stonefield.search.field.jobs.search import AnySearch, Find, finding
from stonefield.search.field.question import Question
from stonefield.search.field.results import SearchResult
from stonefield.search.runs.job import Job, Snapshot, Status, WorkerTask

_MODEL = -1  # among the numbers of the requirements, a user's model


@dataclass(frozen=True)
class ExplainingTuning:
    """A question with fewer conditions may be an open one, so each trial gives up in the end."""

    least_rounds: int = 60
    rounds: int = 4  # for each that the search itself took


TUNING = ExplainingTuning()


class Explained(Struct, tag_field="job", tag="explained"):
    """A search, and after an `impossible` the trials without one condition each.

    A user's model is left out first. If it is not needed, the answer does not rest on CP-SAT.
    """

    search: AnySearch
    left: list[int]  # the conditions that suffice
    rounds: int = 0  # of the search
    needed: list[int] = field(default_factory=list)
    in_doubt: list[int] = field(default_factory=list)
    trial: Find | GeneralFind | None = None
    trial_rounds: int = 0
    without_model: Find | GeneralFind | None = None  # that trial, if it ended in a refutation

    def request(self) -> str:
        return self.search.request()

    def warm_up(self) -> None:
        self.search.warm_up()

    def plan(self, slots: int, budget: int) -> list[WorkerTask]:
        if self.trial:
            self.trial_rounds += 1
            return self.trial.plan(slots, budget)
        self.rounds += 1
        return self.search.plan(slots, budget)

    @property
    def on_trial(self) -> int | None:
        settled = (*self.needed, *self.in_doubt)
        return next((number for number in self.left if number not in settled), None)

    def without(self, number: int) -> Question:
        question, numbers = self.search.question, set(self.left) - {number}
        requirements = (each for k, each in enumerate(question.requirements) if k in numbers)
        model = question.model if _MODEL in numbers else None
        return replace(question, requirements=tuple(requirements), model=model)

    def review(self) -> Snapshot:
        snapshot = self.search.review()
        result = snapshot.result
        assert isinstance(result, SearchResult)
        if result.status != Status.IMPOSSIBLE:
            return snapshot
        self.judge_trial()
        if not self.trial and (number := self.on_trial) is not None:
            question = self.without(number)
            general = self.search.instance if isinstance(self.search, GeneralFind) else None
            self.trial = finding(question, "cpsat" if question.model else None, general)
        result = replace(self.told(result), finished=self.trial is None)
        return replace(snapshot, result=result, summary=str(result))

    def judge_trial(self) -> None:
        if not self.trial or (number := self.on_trial) is None:
            return
        result = _result(self.trial)
        if result.status == Status.IMPOSSIBLE:
            self.left.remove(number)
            self.in_doubt = []  # with less asked, their trials may end
            if number == _MODEL:
                self.without_model = self.trial
        elif result.table:
            self.needed.append(number)
        elif (
            result.finished
            or self.trial_rounds >= TUNING.least_rounds + TUNING.rounds * self.rounds
        ):
            self.in_doubt.append(number)
        else:
            return
        self.trial, self.trial_rounds = None, 0

    def told(self, result: SearchResult) -> SearchResult:
        if self.without_model:
            proof = _result(self.without_model)
            result = replace(
                result, rests_on_cpsat=False, reason=proof.reason, _refutation=proof._refutation
            )
        if not (requirements := self.search.question.requirements):
            return result
        numbers = [number for number in self.left if number != _MODEL]
        texts = tuple(requirements[number].text for number in numbers)
        is_minimal = set(numbers) <= set(self.needed)
        return replace(result, sufficient=texts, conflict=texts if is_minimal else None)


def explained(search: AnySearch) -> Job:
    """The search, with its conditions put on trial afterwards if it has any."""
    question = search.question
    numbers = [*([_MODEL] if question.model else []), *range(len(question.requirements))]
    return Explained(search, numbers) if numbers else search


def _result(trial: Find | GeneralFind) -> SearchResult:
    result = trial.review().result
    assert isinstance(result, SearchResult)
    return result
