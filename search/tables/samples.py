"""Some plays that were seen, to be asked again.

No look at a function can show that it does the same each time: it may read a file, or the clock.
"""

import msgspec

from stonefield.models.tables import TableProblem
from stonefield.search.tables.tuning import TUNING
from stonefield.verify.tables.playing import Player


class Sample(msgspec.Struct, frozen=True, array_like=True):
    case: int
    values: list[tuple[int, int]]  # of the entries that it read
    cost: int


class _OtherEntry(BaseException):
    pass


class SamplePlayer:
    def __init__(self, problem: TableProblem, costs: bool) -> None:
        self.player = Player(problem, costs, self.read)
        self.values: dict[int, int] = {}
        self.seen: set[int] = set()  # the entries that the latest play read

    def read(self, entry: int) -> int:
        if entry not in self.values:
            raise _OtherEntry
        self.seen.add(entry)
        return self.values[entry]

    def cost(self, sample: Sample) -> int | None:
        """None if the function now reads another entry."""
        self.values, self.seen = dict(sample.values), set()
        try:
            return self.player.cost(sample.case)
        except _OtherEntry:
            return None

    def first_changed(self, samples: list[Sample]) -> Sample | None:
        """Reading another entry is no change: each process goes through a set in its own order."""
        return next((each for each in samples if self.cost(each) not in (None, each.cost)), None)


def keep(samples: list[Sample], sample: Sample) -> None:
    """The first half of the places go to the earliest, and the others to the latest."""
    samples.append(sample)
    if len(samples) > TUNING.samples:
        del samples[TUNING.samples // 2]
