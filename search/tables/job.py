"""A search for a table as a job. Its rounds explore subtrees, or replay a solution."""

import json
import logging
import time
from collections.abc import Callable
from functools import cached_property, partial
from typing import Any

from stonefield.models.tables import LOST
from stonefield.search.backtrack import deal, hand_back
from stonefield.search.runs.job import Snapshot, WorkerTask
from stonefield.search.tables.explorer import Explored, Explorer
from stonefield.search.tables.question import Goal, TableQuestion
from stonefield.search.tables.replaying import Replay
from stonefield.search.tables.results import FoundTable
from stonefield.search.tables.samples import Sample, keep
from stonefield.search.tables.saved import TABLE_FILE, Candidate, SavedTableJob
from stonefield.search.tables.stopping import Stop
from stonefield.search.tables.subtrees import Long, Subtree, settle
from stonefield.search.tables.tuning import TUNING
from stonefield.verify.runtime.shipping import Shipped, can_travel
from stonefield.verify.tables.playing import WON
from stonefield.verify.tables.replay import Replayed

logger = logging.getLogger("stonefield")


class TableJob:
    def __init__(
        self, question: TableQuestion, saved: SavedTableJob, stop: Stop, replay_time: float
    ) -> None:
        self.question, self.saved, self.stop = question, saved, stop
        self.replay_time = replay_time
        self.mostly_plain = not question.program  # in the last round that explored
        self.warned = not question.program
        self.credit = 0.0  # seconds of exploring, less those of replaying
        self.planned_at = time.monotonic()

    def request(self) -> str:
        return f"{self.question.goal} {self.question.problem!r}"

    def warm_up(self) -> None:
        pass

    @cached_property
    def travels(self) -> bool:
        if not (travels := can_travel(self.question.problem)):
            logger.warning("The function cannot be sent to workers, so it runs on one core.")
        return travels

    def plan(self, slots: int, budget: int) -> list[WorkerTask]:
        """A solution that may yet be beaten waits, if replays would take most of the time."""
        saved, candidate = self.saved, self.saved.candidate
        self.planned_at = time.monotonic()
        if candidate and (candidate.unplayed or not saved.subtrees or self.credit >= 0):
            stays = slots > 1 and not self.travels
            replay = Replay(self.question, candidate, self.replay_time)
            return [
                self._task(work, partial(self._take_replayed, replay, share), stays)
                for share, work in replay.plan(1 if stays else slots)
            ]
        return self._plan_exploring(slots, budget)

    def _task(
        self, work: partial[tuple[int, Any]], then: Callable[[Any], None], stays: bool
    ) -> WorkerTask:
        return WorkerTask(Shipped(partial(work, self.stop), work, stays), then)

    def _plan_exploring(self, slots: int, budget: int) -> list[WorkerTask]:
        """Machine code lets go of the GIL, so threads serve it. The first rounds are short."""
        saved = self.saved
        opening = not saved.steps and TUNING.opening_steps > 0
        first = TUNING.opening_steps * TUNING.plain_weight
        budget = min(budget, first if opening else max(saved.steps, TUNING.first_steps))
        stays = not self.mostly_plain
        if slots > 1 and self.mostly_plain and not self.travels:
            slots, stays = 1, True
        wanted = 1 if slots == 1 else slots * TUNING.subtrees_per_task
        deal(saved.subtrees, slots, wanted)
        saved.subtrees.sort(key=lambda subtree: subtree.path)
        tasks = []
        for share in deal(saved.subtrees, slots, 0):
            work = partial(
                _explore, self.question, share, saved.bound, budget, saved.samples[:], opening
            )
            tasks.append(self._task(work, partial(self._take_explored, share, opening), stays))
        return tasks

    def _take_explored(self, dealt: list[Subtree], opening: bool, made: Explored) -> None:
        saved = self.saved
        hand_back(saved.subtrees, dealt, made.subtrees)
        saved.steps += made.steps
        saved.count = Long(saved.count + made.tables)
        saved.partial_count += made.solutions
        for sample in made.samples:
            keep(saved.samples, sample)
        is_better = made.bound < saved.bound or not (saved.candidate or saved.best)
        if made.solution is not None and is_better:
            saved.candidate = Candidate(made.solution, made.bound if self.question.costs else WON)
        self.credit += self._seconds_passed()
        if not opening:
            self.mostly_plain = 2 * made.plain_steps * TUNING.plain_weight > made.steps
            if made.plain_steps and not self.warned:
                self.warned = True
                logger.warning(
                    "Some plays go beyond machine code: a number outgrows its type, say, or more "
                    "than %s choices are open. Plain Python takes those, which is often 1,000 "
                    "times slower.",
                    f"{TUNING.levels[-1]:,}",
                )

    def _take_replayed(self, replay: Replay, share: range, replayed: Replayed) -> None:
        self.credit -= (seconds := self._seconds_passed())
        replay.take(share, replayed, seconds)
        if winner := replay.winner():
            self.saved.best, self.saved.candidate = winner, None

    def _seconds_passed(self) -> float:
        """Since the round was planned, or this was last asked."""
        before, self.planned_at = self.planned_at, time.monotonic()
        return self.planned_at - before

    def review(self) -> Snapshot:
        saved = self.saved
        settle(saved.subtrees)
        if saved.goal is Goal.FIND and (saved.candidate or saved.best):
            saved.subtrees.clear()
        saved.share_left = sum(each.share(self.question.sizes) for each in saved.subtrees)
        result = saved.result()
        summary, bounds, files = str(result), None, {}
        if saved.candidate and not saved.best:
            left = saved.candidate.cases_left(saved.cases)
            summary = f"Undecided: a table was found. Its replay has {left:,} cases to go."
        if isinstance(result, FoundTable) and (solution := result.solution) is not None:
            files[TABLE_FILE] = json.dumps(solution.tolist()) + "\n"
            if result.cost is not None:
                bounds = (result.cost if result.finished else -LOST, result.cost)
        return Snapshot(result, summary, bounds, files)


def _explore(
    question: TableQuestion,
    subtrees: list[Subtree],
    bound: int,
    budget: int,
    samples: list[Sample],
    opening: bool,
    stop: Stop | None = None,
) -> tuple[int, Explored]:
    made = Explorer(question, bound, stop or Stop()).explore(subtrees, budget, samples, opening)
    return made.steps, made
