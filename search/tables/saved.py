"""What a checkpoint keeps of a search for a table. It can be read without the user's function."""

from os import PathLike

import msgspec

from stonefield.models.tables import LOST
from stonefield.search.runs.folder import RunFolder, tag_of
from stonefield.search.runs.job import Status
from stonefield.search.tables.question import Goal
from stonefield.search.tables.results import CountedTables, FoundTable
from stonefield.search.tables.samples import Sample
from stonefield.search.tables.subtrees import Long, Subtree

TAG = "table"
TABLE_FILE = "table.json"


class Winner(msgspec.Struct):
    values: list[tuple[int, int]]  # by entry
    cost: int
    unreplayed: int = 0  # cases


class Candidate(msgspec.Struct):
    """A solution that is yet to be replayed, and how far that has got."""

    values: list[tuple[int, int]]  # of the entries that were chosen
    cost: int
    unplayed: list[tuple[int, int, int]] = []  # ranges of turns, once the replay has begun
    read: set[int] = set()
    worst: int = -LOST
    seconds: float = 0.0

    def cases_left(self, cases: int) -> int:
        return sum(len(range(*each)) for each in self.unplayed) if self.unplayed else cases


class SavedTableJob(msgspec.Struct, tag_field="job", tag=TAG):
    goal: Goal
    identity: dict[str, str]
    shape: tuple[int, ...]
    cases: int
    compiled: bool
    subtrees: list[Subtree]
    share_left: float = 1.0  # of all tables, those that are still to be ruled on
    steps: int = 0  # of the search alone
    count: Long = Long(0)
    partial_count: int = 0
    best: Winner | None = None
    candidate: Candidate | None = None
    samples: list[Sample] = []

    @property
    def bound(self) -> int:
        """The cost that a solution must now beat."""
        latest = self.candidate or self.best
        return latest.cost if latest and self.goal is Goal.BEST else LOST

    def result(self) -> FoundTable | CountedTables:
        done = not self.subtrees and not self.candidate
        if self.goal is Goal.COUNT:
            counts = int(self.count), self.partial_count
            return CountedTables(*counts, done, self.compiled, finished=done)
        if not self.best:
            status = Status.IMPOSSIBLE if done else Status.UNDECIDED
            return FoundTable(status, self.compiled, self.shape, None, finished=done)
        cost = self.best.cost if self.goal is Goal.BEST else None
        status = Status.OPTIMAL if done and cost is not None else Status.FOUND
        values = tuple(self.best.values)
        return FoundTable(
            status, self.compiled, self.shape, values, cost, self.best.unreplayed, finished=done
        )

    def encode(self) -> bytes:
        return msgspec.json.encode(self, enc_hook=hex)

    @classmethod
    def decode(cls, data: bytes) -> "SavedTableJob":
        return msgspec.json.decode(data, type=cls, dec_hook=lambda _, text: Long(text, 16))


def saved_job(folder: str | PathLike[str]) -> SavedTableJob | None:
    """How far the run in `folder` had got when it was last saved, if it is of a table problem."""
    checkpoint = RunFolder(folder).load(quietly=True)
    return SavedTableJob.decode(bytes(checkpoint.job)) if tag_of(checkpoint) == TAG else None
