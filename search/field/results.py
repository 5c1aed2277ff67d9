"""What searches give back."""

from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from stonefield.models.field import GeneralInstance, Instance, Table
from stonefield.models.io.columns import aligned
from stonefield.search.field.proofs.certificate import Refutation, states
from stonefield.search.field.question import Conditions, Question
from stonefield.search.runs.job import RunResult, Status

BEST, ATLAS, PROOF = FILES = "best.txt", "atlas.txt", "proof.cert"  # in a run's folder


class ObjectiveWords(NamedTuple):
    """How an objective is spoken of. `value` follows "the" or "whose"."""

    axis: str
    unit: str
    value: str
    bound: str
    among: str = ""


WORDS = {
    "longest": ObjectiveWords(
        "longest game, moves",
        "moves",
        "longest game takes {} moves",
        "Every table needs at least {} moves",
    ),
    "total": ObjectiveWords(
        "sum of all lengths, moves",
        "moves",
        "lengths sum to {:,}",
        "Every table's lengths sum to at least {:,}",
    ),
    "lines": ObjectiveWords(
        "number of lines",
        "lines",
        "number of lines is {:,}",
        "For every rule whose tail rows have a heavy part it is at least {:,}",
        " for a rule whose tail rows have a heavy part",
    ),
}


@dataclass(frozen=True, kw_only=True)
class _Conditional(RunResult):
    """A result that holds under the `--require` and `--from` of its question."""

    question: Question | None = field(default=None, repr=False)

    @property
    def conditions(self) -> Conditions:
        return self.question.conditions if self.question else Conditions()


@dataclass(frozen=True)
class SearchResult(_Conditional):
    """`table` has been verified. On fields of any size there is no `worst_moves`.

    With an `objective`, `value` is the table's, and it is proved that none has less than `bound`.
    For the longest game, `lower_bound` is that bound too.
    """

    instance: Instance | GeneralInstance
    status: Status
    table: Table | None = None
    worst_moves: int | None = None
    lower_bound: int | None = None
    reason: str = ""
    _refutation: Refutation | None = field(default=None, repr=False)
    objective: str | None = None
    value: int | None = None
    bound: int | None = None

    @property
    def table_file(self) -> Path | None:
        """Where its run keeps the best table."""
        return self.folder and self.folder / BEST

    @property
    def certificate_file(self) -> Path | None:
        """Where its run keeps the latest certificate that was written."""
        return self.folder and self.folder / PROOF

    def kept_certificate(self) -> Path | None:
        """A certificate in its run's folder whose head states just what this result refutes."""
        if not (self.folder and self._refutation):
            return None
        paths = [self.folder / PROOF, *sorted(self.folder.glob("*.cert"))]
        return next((path for path in paths if states(path, self._refutation)), None)

    def __str__(self) -> str:
        reason, given = f": {self.reason}" if self.reason else "", self.conditions
        words = WORDS[self.objective or "longest"]
        kind = "rule" if self.table and self.table.period else "table"
        has = words.value.format(self.value or self.worst_moves or 0)
        if self.status == Status.IMPOSSIBLE:
            return f"Impossible for {self.instance}{given}{reason}."
        if self.status == Status.OPTIMAL:
            return f"Optimal: the {has}, the least possible{words.among}{given}."
        if self.status == Status.UNDECIDED:
            text = f"Undecided{given}{reason}." if reason else "Undecided: no table found yet."
        elif self.worst_moves is None:
            text = f"Found a {kind} that wins on {self.instance}."
        else:
            text = f"Found a {kind} whose {has}."
        return text if self.bound is None else f"{text} {words.bound.format(self.bound)}{given}."


@dataclass(frozen=True)
class CountResult(_Conditional):
    """`count` tables win. Unless it is `complete`, there may be more."""

    instance: Instance
    count: int
    complete: bool
    tables: tuple[Table, ...] | None = None  # if they were asked for

    def __str__(self) -> str:
        digits = self.count.bit_length() * 0.30103
        number = f"{self.count:,}" if digits < 4000 else f"about 10^{digits:.0f}"
        return f"{'Exactly' if self.complete else 'So far'} {number} tables win{self.conditions}."


@dataclass(frozen=True)
class Cell:
    """Bounds on H*, the least horizon at which one rule wins every S on these fields.

    `rule` wins within `upper_bound`. Both are None while no rule is known.
    """

    max_n: int
    max_m: int
    lower_bound: int
    upper_bound: int | None
    rule: Table | None

    @property
    def settled(self) -> bool:
        return self.lower_bound == self.upper_bound

    def label(self, between: str = "..") -> str:
        """H* if it is settled, and otherwise both bounds."""
        if self.settled:
            return str(self.lower_bound)
        return f"{self.lower_bound}{between}{self.upper_bound or '?'}"

    def __str__(self) -> str:
        return self.label()


@dataclass(frozen=True)
class AtlasResult(RunResult):
    """One cell for each pair of bounds, by `max_n` and then `max_m`."""

    min_s: int
    cells: tuple[Cell, ...]
    given_up: tuple[tuple[int, int, int], ...] = ()  # (max_n, max_m, the longest horizon tried)

    @property
    def note(self) -> str:
        """Which cells more time would not settle, in a sentence, if there are any."""
        if not self.given_up:
            return ""
        named = "; ".join(f"{n} x {m} at H = {h}" for n, m, h in self.given_up[:6])
        more = "; and more" if len(self.given_up) > 6 else ""
        return f"The search gave up, and tries no longer horizon, on {named}{more}."

    def __str__(self) -> str:
        lines = [["N\\M", *map(str, range(1, self.cells[-1].max_m + 1))]]
        lines += ([str(n), *map(str, row)] for n, row in groupby(self.cells, lambda c: c.max_n))
        return "\n".join([*aligned(lines, 0), ""])
