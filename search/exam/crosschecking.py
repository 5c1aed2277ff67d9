"""Every engine against the naive recursion."""

from collections.abc import Callable
from itertools import product
from typing import TYPE_CHECKING

from stonefield.models import InputError
from stonefield.models.exam.classes import Class
from stonefield.models.exam.task import Task, Values
from stonefield.search.exam.ranges.prover import BoxProver
from stonefield.search.exam.ranges.reach import reach
from stonefield.search.exam.ranges.scan import Box, qualifying, values_in
from stonefield.search.exam.solve.lookahead import Lookahead

if TYPE_CHECKING:
    from stonefield.verify.exam import Crosscheck


def crosscheck(
    cases: int = 100, seed: int = 0, progress: Callable[[int, int], None] | None = None
) -> "Crosscheck":
    """Compare the engines and a naive recursion on `cases` random games."""
    from stonefield.search.exam.cpsat.values import cpsat_values
    from stonefield.verify.exam.compare import compare

    if cases < 1:
        raise InputError("--cases must be at least 1, not {given}", given=cases)
    engines = {
        "backtrack": _backtrack,
        "retrograde": _retrograde,
        "intervals": _intervals,
        "cpsat": lambda task, wanted: cpsat_values(task, wanted, _box(task, wanted)),
    }
    return compare(engines, cases, seed, progress)


def _box(task: Task, wanted: Class) -> Box:
    return reach(task, None, wanted).box


def _backtrack(task: Task, wanted: Class) -> list[Values]:
    return list(values_in(qualifying(task, Lookahead(task.game), None, wanted, _box(task, wanted))))


def _intervals(task: Task, wanted: Class) -> list[Values]:
    """Try a proof on every box, as only large and open ranges otherwise do."""
    assert task.machine is not None
    prover, box = BoxProver(task.machine, task.game), _box(task, wanted)
    return list(values_in(qualifying(task, Lookahead(task.game), prover, wanted, box, small=1)))


def _retrograde(task: Task, wanted: Class) -> list[Values]:
    """Solve to the end first, so that shallow classes too are read off the ranks."""
    lookahead, box = Lookahead(task.game), _box(task, wanted)
    lookahead.solve(task.positions(product(*box)).values())
    return list(values_in(qualifying(task, lookahead, None, wanted, box)))
