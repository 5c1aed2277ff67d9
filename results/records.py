"""The shipped bounds on the least horizon, to show beside a user's own. No engine reads them."""

import tomllib
from dataclasses import dataclass

from stonefield.models.field import Instance
from stonefield.models.io.text import read_text
from stonefield.results.formula import MIN_S, formula_bounds
from stonefield.results.shipped import ATLASES, FOLDER
from stonefield.search.field.evidence import INDEX, read_index

Field = tuple[int, int]  # the rows and the columns of the largest
Record = tuple[int, int | None]  # the lower and the upper bound


@dataclass(frozen=True)
class Records:
    """The bounds for one range of S: those `listed`, and for other fields perhaps the formula's."""

    listed: dict[Field, Record]
    has_formula: bool

    def get(self, field: Field) -> Record | None:
        listed = self.listed.get(field) or self.listed.get((field[1], field[0]))
        if listed or not self.has_formula:
            return listed
        return formula_bounds(*field)


def records(min_s: int, max_s: int | None) -> Records:
    """The bounds for these S."""
    found: dict[Field, Record] = {}
    atlases = ATLASES if max_s is None else ()  # they are about every S
    for index in (read_index(folder / INDEX) for folder in atlases):
        if index.min_s == min_s:
            found |= {(c.max_n, c.max_m): (c.lower_bound, c.upper_bound) for c in index.cells}
    for entry in tomllib.loads(read_text(FOLDER / "index.toml")).values():
        if entry.get("optimal"):
            games = Instance(**entry["instance"])
            if (games.min_s, games.max_s) == (min_s, max_s):
                found[games.max_n, games.max_m] = games.horizon, games.horizon
    return Records(found, (min_s, max_s) == (MIN_S, None))
