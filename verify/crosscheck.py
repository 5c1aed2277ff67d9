"""The loop of every cross-check: compare solvers case by case, until they differ."""

from collections.abc import Callable, Iterable
from contextlib import closing
from typing import TypeVar

from stonefield.verify.runtime.workers import parallel_map

Case = TypeVar("Case")
Finding = TypeVar("Finding")


def first_disagreement(
    compare: Callable[[Case], Finding],
    cases: Iterable[Case],
    seen: Callable[[int, Finding], object],
    jobs: int = 1,
    *,
    threads: bool = False,
) -> tuple[int, Finding] | None:
    """The number of the first case, from 1, on which `compare` gives something true, and that.

    `seen` is told of each case up to it, in order, so the workers do not affect the result.
    """
    with closing(parallel_map(compare, cases, jobs, threads=threads)) as findings:
        for number, finding in enumerate(findings, 1):
            seen(number, finding)
            if finding:
                return number, finding
    return None
