"""Having a solution replayed by the uncompiled function, in tasks that a run can stop and share."""

import logging
import time
from dataclasses import dataclass
from functools import partial

from stonefield.models import InputError
from stonefield.models.tables import UNSET
from stonefield.search.tables.question import TableQuestion
from stonefield.search.tables.saved import Candidate, Winner
from stonefield.search.tables.stopping import Stop
from stonefield.search.tables.tuning import TUNING
from stonefield.verify.tables.replay import Replayed, replay

_LONG_SECONDS = 30.0

logger = logging.getLogger("stonefield")


@dataclass
class Replay:
    """It ends when every case is played, or after `time_limit` seconds."""

    question: TableQuestion
    candidate: Candidate
    time_limit: float

    def plan(self, slots: int) -> list[tuple[range, partial[tuple[int, Replayed]]]]:
        candidate, cases = self.candidate, len(self.question.problem.cases)
        shares = [range(*each) for each in candidate.unplayed] or [range(cases)]
        while len(shares) < slots and len(longest := max(shares, key=len)) > 1:
            shares.remove(longest)
            shares += longest[::2], longest[1::2]
        candidate.unplayed = [(each.start, each.stop, each.step) for each in shares]
        # A short run does its tasks one after another.
        seconds = min(TUNING.replay_seconds, (self.time_limit - candidate.seconds) / slots)
        work = partial(_replay, self.question, candidate.values, candidate.cost, seconds)
        return [(share, partial(work, share)) for share in shares[:slots]]

    def take(self, share: range, replayed: Replayed, seconds: float) -> None:
        candidate, is_first = self.candidate, not self.candidate.seconds
        candidate.unplayed.remove((share.start, share.stop, share.step))
        if left := replayed.left:
            candidate.unplayed.append((left.start, left.stop, left.step))
        candidate.read |= replayed.read
        candidate.worst = max(candidate.worst, replayed.worst)
        candidate.seconds += seconds
        cases = len(self.question.problem.cases)
        expected = seconds * cases / max(len(share) - len(left), 1)
        if is_first and left and min(expected, self.time_limit) > _LONG_SECONDS:
            logger.warning(
                "A table was found. Replaying its %s cases uncompiled will take about %.0f s of "
                "one core. `replay_time=SECONDS` would end that sooner.",
                f"{cases:,}",
                expected,
            )

    def winner(self) -> Winner | None:
        """Once it has ended."""
        candidate = self.candidate
        table = _table(self.question, candidate.values)
        if candidate.unplayed and candidate.seconds < self.time_limit:
            return None
        if candidate.unplayed:
            values = [(entry, value) for entry, value in enumerate(table) if value != UNSET]
            return Winner(values, candidate.cost, candidate.cases_left(0))
        if self.question.costs and candidate.worst != candidate.cost:
            raise InputError(
                "the function gave a table the worst cost {first}, and then {second}. It must "
                "depend on nothing but the table and the case, and keep nothing between calls",
                first=candidate.cost,
                second=candidate.worst,
            )
        return Winner([(entry, table[entry]) for entry in sorted(candidate.read)], candidate.cost)


def _replay(
    question: TableQuestion,
    chosen: list[tuple[int, int]],
    cost: int,
    seconds: float,
    share: range,
    stop: Stop | None = None,
) -> tuple[int, Replayed]:
    table, deadline = _table(question, chosen), time.monotonic() + seconds
    with (stop or Stop()).interruptible():
        replayed = replay(question.problem, question.costs, table, cost, share, deadline)
    return len(share) - len(replayed.left), replayed


def _table(question: TableQuestion, chosen: list[tuple[int, int]]) -> list[int]:
    table: list[int] = question.given.tolist()
    for entry, value in chosen:
        table[entry] = value
    return table
