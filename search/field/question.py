"""What a search is asked."""

from dataclasses import dataclass, replace
from functools import cached_property

from stonefield.models.field import Instance, Requirement, Table, derived_requirements

_REACH = 1_000  # for every S: how many rows past the last breakpoint a refutation is sought


@dataclass(frozen=True)
class Conditions:
    """What limits a claim about all tables. `str` gives it as the end of a sentence."""

    require: tuple[str, ...] = ()
    kept_rows: int = 0
    model: str = ""  # the digest of a user's constraints between rows

    def __bool__(self) -> bool:
        return bool(self.require or self.kept_rows or self.model)

    def __str__(self) -> str:
        kept = "row 1" if self.kept_rows == 1 else f"rows 1 to {self.kept_rows}"
        clauses = [f"{kept} as given"] if self.kept_rows else []
        clauses += [f'rows that meet "{text}"' for text in self.require]
        clauses += [f"the constraints of model {self.model}"] if self.model else []
        return f", with {' and '.join(clauses)}" if clauses else ""


@dataclass(frozen=True)
class UserModel:
    """A user's constraints between rows, as plain data. `rows/modelling.py` makes and reads it."""

    packed: bytes  # the CP-SAT model's text, compressed
    rows: tuple[tuple[int, int], ...]  # each z that it names, and the index of that row's `up`
    digest: str


@dataclass(frozen=True)
class Question:
    """Is there a table that starts with the `kept` rows, meets `requirements` and wins?"""

    instance: Instance
    requirements: tuple[Requirement, ...] = ()
    kept: Table | None = None
    seed: int = 0
    hints: tuple[Table, ...] = ()  # where a local search may start
    floor: int | None = None  # when minimizing: the proved bound, down to which faster is welcome
    model: UserModel | None = None

    @property
    def first_free(self) -> int:
        """The first row that the search chooses."""
        return self.kept.plain + 1 if self.kept else 1

    @property
    def first_s(self) -> int:
        """The first S whose games depend on the search."""
        return max(self.instance.min_s, self.first_free)

    @property
    def conditions(self) -> Conditions:
        digest = self.model.digest if self.model else ""
        return Conditions(tuple(map(str, self.requirements)), self.first_free - 1, digest)

    @property
    def arguments(self) -> list[str]:
        """The flags that ask this question, but for its tables: a run keeps no file's name."""
        require = (word for each in self.requirements for word in ("--require", each.text))
        return [*self.instance.flags.split(), "--seed", str(self.seed), *require]

    @property
    def last_row(self) -> int:
        """The MAXS that an exhaustive search works to."""
        reach = max(self.breakpoints, default=0) + _REACH
        return self.instance.max_s or min(reach, self.instance.last_s)

    @cached_property
    def constraints(self) -> tuple[Requirement, ...]:
        return (*derived_requirements(self.instance), *self.requirements)

    @property
    def breakpoints(self) -> list[int]:
        """The rows at which what is asked of a row changes."""
        edges = {z for r in self.requirements for z in (r.low, (r.high or 0) + 1)}
        edges |= {self.first_free, self.first_s}
        return sorted(z for z in edges if self.first_free <= z <= self.instance.last_s)

    def transposed(self) -> "Question":
        """The question about the mirrored fields, whose answers are the transposed tables."""
        instance = self.instance
        return replace(
            self.changed(max_n=instance.max_m, max_m=instance.max_n),
            requirements=tuple(each.transposed() for each in self.requirements),
            kept=self.kept and self.kept.transposed(),
            hints=tuple(hint.transposed() for hint in self.hints),
        )

    def changed(self, **instance: int | None) -> "Question":
        """The same question about another instance."""
        return replace(self, instance=replace(self.instance, **instance))  # type: ignore[arg-type]
