"""What searches give back."""

import math
from dataclasses import dataclass, field, replace
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import numpy as np

from stonefield.models.field import GeneralInstance, Instance, Row, Table
from stonefield.models.io.columns import aligned
from stonefield.models.io.notebook import grid, paragraphs, side_by_side
from stonefield.search.field.proofs.certificate import Refutation, states
from stonefield.search.field.question import Conditions, Question
from stonefield.search.runs.job import RunResult, Status

BEST, ATLAS, PROOF, PARTIAL = "best.txt", "atlas.txt", "proof.cert", "partial.txt"
RULE = "best.rule"
FILES = BEST, RULE, ATLAS, PROOF, PARTIAL  # in a run's folder

_SHOWN_PREFIXES = 24  # in a notebook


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
        "Every rule whose tail rows have a heavy part has {:,} or more lines",
        " for a rule whose tail rows have a heavy part",
    ),
}


@dataclass(frozen=True, kw_only=True)
class _Conditional(RunResult):
    """A result that holds under the `--require` and `--from` of its question.

    It `rests_on_cpsat` if only CP-SAT says that a user's constraints rule the other tables out.
    """

    question: Question | None = field(default=None, repr=False)
    rests_on_cpsat: bool = False

    @property
    def caveat(self) -> str:
        return (
            " This rests on CP-SAT, and backtracking cannot confirm it."
            if self.rests_on_cpsat
            else ""
        )

    @property
    def conditions(self) -> Conditions:
        return self.question.conditions if self.question else Conditions()

    def _repr_html_(self) -> str:
        return paragraphs(self)


@dataclass(frozen=True)
class SearchResult(_Conditional):
    """`table` has been verified. On fields of any size there is no `worst_moves`.
    A finite table may be the first rows of a `rule`, of which nothing is claimed past MAXS.

    With an `objective`, `value` is the table's, and it is proved that none has less than `bound`.
    For the longest game, `lower_bound` is that bound too.

    If it is impossible under requirements, those in `sufficient` suffice for that. They are the
    `conflict` too, once a table has been found without each one of them.

    With no `table`, `partial` is the deepest winner that was seen. It too has been verified.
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
    random: bool = False
    sufficient: tuple[str, ...] | None = None
    conflict: tuple[str, ...] | None = None
    rule: Table | None = None
    partial: Table | None = field(default=None, repr=False)

    @property
    def wins_up_to(self) -> int | None:
        """The MAXS for which `partial` wins."""
        return self.partial.plain if self.partial else None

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

    @property
    def why_not(self) -> str:
        """Which requirements make it impossible, in a sentence, if any were given."""
        if self.sufficient is None:
            return ""
        if not self.sufficient:
            return "The requirements are not the cause: it is impossible without them too."
        named = " and ".join(f'"{text}"' for text in self.sufficient)
        if self.conflict is None:
            return f"It is undecided whether that takes all of {named}."
        if len(self.conflict) == 1:
            return f"The cause is {named}: it suffices, and with no requirement a table wins."
        return f"The conflict is {named}: these suffice, and none of them can be left out."

    def __str__(self) -> str:
        drawn = "Its rows were drawn one by one, so it is no uniform sample." if self.random else ""
        partial = f"One table wins up to S = {self.wins_up_to:,}." if self.partial else ""
        return " ".join(filter(None, [self._answer + self.caveat, self.why_not, partial, drawn]))

    def _repr_html_(self) -> str:
        return paragraphs(self) + (self.table._repr_html_() if self.table else "")

    @property
    def _answer(self) -> str:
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


class Figures(NamedTuple):
    """What sampling says of a count. Each is a logarithm to base 10, or None if it says nothing."""

    size: float | None = None
    at_least: float | None = None
    error: float | None = None


@dataclass(frozen=True)
class CountResult(_Conditional):
    """`count` tables win. Unless it is `complete`, there may be more.

    `log10_count` estimates how many there are, with the standard error `log10_error`, which is None
    where independent runs disagree too much for one. `log10_at_least` is a lower bound with 99%
    confidence. `log10_seconds` is the time that a stopped count would need in all, roughly.
    """

    instance: Instance
    count: int
    complete: bool
    tables: tuple[Table, ...] | None = None  # if they were asked for
    estimate: bool = False  # only that was asked for, so `count` is 0 unless it is complete
    log10_count: float | None = None
    log10_at_least: float | None = None
    log10_error: float | None = None
    log10_seconds: float | None = field(default=None, compare=False)

    def with_estimate(self, figures: Figures) -> "CountResult":
        """What has been counted is certain, so no figure is below it."""
        known = math.log10(self.count) if self.count else None
        if self.complete:
            figures = Figures(known, known, 0.0)
        at_least = max((x for x in (known, figures.at_least) if x is not None), default=None)
        size = None if figures.size is None else max(figures.size, at_least or 0.0)
        return replace(self, log10_count=size, log10_at_least=at_least, log10_error=figures.error)

    @property
    def roughly(self) -> str:
        """The estimate in sentences, unless there is none or the count is exact."""
        if self.complete or self.log10_count is None or self.log10_at_least is None:
            return ""
        size, least = scientific(self.log10_count), scientific(self.log10_at_least)
        if self.log10_error is None:
            text = f"The estimate is {size}. It may be far too low: its runs support no error."
        else:
            text = (
                f"The estimate is {size}, with a standard error of {10**self.log10_error - 1:.1%}."
            )
        text += f" With 99% confidence there are at least {least}."
        if self.log10_seconds is not None:
            text += f" An exact count would take roughly {_duration(self.log10_seconds)}."
        return text

    def __str__(self) -> str:
        if self.estimate and not self.complete:
            return f"Winning tables{self.conditions}: {self.roughly or 'No estimate so far.'}"
        digits = self.count.bit_length() * 0.30103
        number = f"{self.count:,}" if digits < 4000 else f"about 10^{digits:.0f}"
        text = f"{'Exactly' if self.complete else 'So far'} {number} tables win{self.conditions}."
        return f"{text}{self.caveat} {self.roughly}".strip()


def scientific(log10: float) -> str:
    """A number of any size, to three digits: 3.61e3."""
    digits, _, carry = f"{10 ** (log10 % 1):.2e}".partition("e")
    return f"{digits}e{math.floor(log10) + int(carry)}"


def _duration(log10_seconds: float) -> str:
    units = {"years": 31_557_600, "days": 86_400, "hours": 3_600, "minutes": 60, "seconds": 1}
    for unit, seconds in units.items():
        if (size := log10_seconds - math.log10(seconds)) >= math.log10(2):
            return f"{10**size:.0f} {unit}" if size < 3 else f"10^{size:.0f} {unit}"
    return "a second"


@dataclass(frozen=True)
class PrefixResult(_Conditional):
    """Each of `prefixes` is rows 1 to `rows` of a verified winner. Any other such rows start with
    one of `undecided`, which may be shorter."""

    instance: Instance | GeneralInstance
    rows: int
    prefixes: tuple[Table, ...]
    undecided: tuple[Table, ...]

    @property
    def complete(self) -> bool:
        return not self.undecided

    @property
    def shared(self) -> tuple[str, ...]:
        """Requirements that every winner meets: the range of each part, in each of these rows."""
        tables, texts = (*self.prefixes, *self.undecided), []
        last = min((table.plain for table in tables), default=0)
        if not last:
            return ()
        entries = np.array([table.array(last) for table in tables])
        parts = np.dstack([entries, np.arange(last + 1) - entries.sum(axis=2)])
        lows, highs = parts.min(axis=0).tolist(), parts.max(axis=0).tolist()
        for z in range(self.conditions.kept_rows + 1, last + 1):
            ranges = zip((*Row._fields, "stay"), lows[z], highs[z], strict=True)
            if said := [_between(*each) for each in ranges if each[1:] != (0, z)]:
                texts.append(f"z={z}: {', '.join(said)}")
        return tuple(texts)

    def __str__(self) -> str:
        rows = "row 1" if self.rows == 1 else f"rows 1 to {self.rows}"
        number = len(self.prefixes)
        choices, extend = ("choice", "extends") if number == 1 else ("choices", "extend")
        found = f"{number:,} {choices} of {rows} {extend} to a winner{self.conditions}"
        if self.complete:
            return f"Exactly {found}."
        return f"So far {found}, with {len(self.undecided):,} undecided."

    def _repr_html_(self) -> str:
        shown, rest = self.prefixes[:_SHOWN_PREFIXES], len(self.prefixes) - _SHOWN_PREFIXES
        more = paragraphs(f"And {rest:,} more." if rest > 0 else "")
        return paragraphs(self) + side_by_side(table._repr_html_() for table in shown) + more


def _between(name: str, low: int, high: int) -> str:
    if low == high:
        return f"{name}={low}"
    return f"{low}<={name}<={high}" if low else f"{name}<={high}"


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

    @property
    def _lines(self) -> list[list[str]]:
        lines = [["N\\M", *map(str, range(1, self.cells[-1].max_m + 1))]]
        lines += ([str(n), *map(str, row)] for n, row in groupby(self.cells, lambda c: c.max_n))
        return lines

    def __str__(self) -> str:
        return "\n".join([*aligned(self._lines, 0), ""])

    def _repr_html_(self) -> str:
        head, *lines = self._lines
        caption = f"H*, the least horizon for every S ≥ {self.min_s}. a..b is open."
        return grid(head, lines, caption) + paragraphs(self.note)
