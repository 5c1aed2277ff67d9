"""Where a run of a user's own problem stands, for `status` and the report. Neither has its code."""

from dataclasses import dataclass, field
from os import PathLike
from typing import TYPE_CHECKING, Any

from stonefield.cli.views.progress import duration
from stonefield.search.runs import RunStatus
from stonefield.search.runs.folder import RunFolder, tag_of

if TYPE_CHECKING:
    from stonefield.search.tables.results import FoundTable
    from stonefield.search.tables.saved import SavedTableJob

_MOST_ROWS = 60  # of a table
_MOST_COLUMNS = 40
_MOST_JSON_BITS = 14_000  # Python refuses to write or read a longer number


@dataclass
class OwnProgress:
    sentences: list[str] = field(default_factory=list)
    rows: list[str] = field(default_factory=list)  # of the best table
    data: dict[str, Any] = field(default_factory=dict)  # for `--json`


def own_progress(run: RunStatus, folder: str | PathLike[str]) -> OwnProgress | None:
    """None for a run of the field game."""
    checkpoint = RunFolder(folder).load(quietly=True)
    if tag_of(checkpoint) == "problem":
        return OwnProgress()
    if tag_of(checkpoint) != "table":
        return None
    from stonefield.search.tables.saved import SavedTableJob

    return of_table(run, SavedTableJob.decode(bytes(checkpoint.job)))


def of_table(run: RunStatus, saved: "SavedTableJob") -> OwnProgress:
    from stonefield.search.tables.results import FoundTable

    result = saved.result()
    said = OwnProgress(data={"compiled": saved.compiled, "share_left": saved.share_left})
    if not saved.compiled:
        said.sentences.append("The function runs as plain Python, since it cannot be compiled.")
    if saved.subtrees:
        said.sentences.append(
            f"Of all tables, {100 * saved.share_left:.3g}% are still open. The share of the time "
            "that they take may be far larger."
        )
    if not isinstance(result, FoundTable):
        count = result.count if result.count.bit_length() < _MOST_JSON_BITS else hex(result.count)
        said.data |= {"count": count, "partial_count": result.partial_count}
        return said
    solution = result.solution
    table = None if solution is None else solution.tolist()
    said.data |= {"status": result.status, "cost": result.cost, "table": table}
    said.rows = _rows(result)
    if result.cost is not None and not result.finished:
        idle = duration(run.seconds_since_improvement or 0)
        said.sentences.append(
            f"The least worst cost is at most {result.cost:,}, which was found {idle} of work ago. "
            "No lower bound is proved before the end."
        )
    return said


def _rows(result: "FoundTable") -> list[str]:
    """A line for each value of all indices but the last."""
    import numpy as np

    from stonefield.search.tables.saved import TABLE_FILE

    if (table := result.solution) is None or not table.size:
        return []
    width, rows = len(str(table.max())), ["# A dot is an entry that no case reads."]
    for _, index in zip(range(_MOST_ROWS), np.ndindex(table.shape[:-1]), strict=False):
        shown = (str(value) if value >= 0 else "." for value in table[index][:_MOST_COLUMNS])
        name = ", ".join([*map(str, index), ":"])
        rows.append(f"table[{name}] = {' '.join(each.rjust(width) for each in shown)}")
    if table.shape[-1] > _MOST_COLUMNS or table.size // table.shape[-1] > _MOST_ROWS:
        rows.append(f"# ... {TABLE_FILE} has every entry")
    return rows
