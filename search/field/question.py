"""What a search is asked."""

from dataclasses import dataclass, replace
from functools import cached_property

from ...models.field import Instance, Requirement, Table, derived_requirements


@dataclass(frozen=True)
class Question:
    """Is there a table that starts with the `kept` rows, meets `requirements` and wins?"""

    instance: Instance
    requirements: tuple[Requirement, ...] = ()
    kept: Table | None = None
    seed: int = 0

    @property
    def first_free(self) -> int:
        """The first row that the search chooses."""
        return self.kept.plain + 1 if self.kept else 1

    @property
    def first_s(self) -> int:
        """The first S whose games depend on the search."""
        return max(self.instance.min_s, self.first_free)

    @cached_property
    def constraints(self) -> tuple[Requirement, ...]:
        return (*derived_requirements(self.instance), *self.requirements)

    @property
    def breakpoints(self) -> list[int]:
        """The rows at which what is asked of a row changes."""
        edges = {z for r in self.requirements for z in (r.low, (r.high or 0) + 1)}
        edges |= {self.first_free, self.first_s}
        return sorted(z for z in edges if self.first_free <= z <= self.instance.last_s)

    def changed(self, **instance: int | None) -> "Question":
        """The same question about another instance."""
        return replace(self, instance=replace(self.instance, **instance))  # type: ignore[arg-type]
