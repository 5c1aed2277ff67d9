"""The shipped bounds on the least horizon, to show beside a user's own. No engine reads them."""

import tomllib

from stonefield.models.field import Instance
from stonefield.models.io.text import read_text
from stonefield.results.shipped import ATLASES, FOLDER
from stonefield.search.field.evidence import INDEX, read_index

Record = tuple[int, int | None]  # the lower and the upper bound


def records(min_s: int, max_s: int | None) -> dict[tuple[int, int], Record]:
    """The bounds for these S, by the rows and the columns of the largest field."""
    found: dict[tuple[int, int], Record] = {}
    atlases = ATLASES if max_s is None else ()  # they are about every S
    for index in (read_index(folder / INDEX) for folder in atlases):
        if index.min_s == min_s:
            found |= {(c.max_n, c.max_m): (c.lower_bound, c.upper_bound) for c in index.cells}
    for entry in tomllib.loads(read_text(FOLDER / "index.toml")).values():
        if entry.get("optimal"):
            games = Instance(**entry["instance"])
            if (games.min_s, games.max_s) == (min_s, max_s):
                found[games.max_n, games.max_m] = games.horizon, games.horizon
    return {(m, n): record for (n, m), record in found.items()} | found
