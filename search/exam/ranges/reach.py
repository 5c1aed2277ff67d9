"""How far an open range has to be searched."""

from dataclasses import dataclass
from typing import Literal

from stonefield.models.exam.classes import Class
from stonefield.models.exam.parsing.ranges import Range
from stonefield.models.exam.task import Task
from stonefield.search.exam.ranges.prover import BoxProver
from stonefield.search.exam.ranges.scan import Box
from stonefield.search.exam.tuning import BACKTRACK


@dataclass(frozen=True)
class Reach:
    """The values to test one by one, and how many of those beyond them qualify."""

    box: Box
    beyond: Literal["none", "all", "unknown"]


def reach(task: Task, prover: BoxProver | None, wanted: Class) -> Reach:
    ranges = list(task.unknowns.values())
    open_axes = [axis for axis, span in enumerate(ranges) if span.high is None]
    if not open_axes:
        return Reach(_cut(ranges, 0), "none")
    unproved = Reach(_cut(ranges, round(BACKTRACK.unproved_starts ** (1 / len(ranges)))), "unknown")
    if prover is None:
        return unproved
    for distance in BACKTRACK.tail_distances:
        verdicts = set()
        for axis in open_axes:
            tail = [*ranges[:axis], Range(ranges[axis].low + distance), *ranges[axis + 1 :]]
            verdicts.add(prover.verdict(tail, wanted))
        if verdicts == {False}:
            return Reach(_cut(ranges, distance), "none")
        if verdicts == {True} and len(ranges) == 1:
            return Reach(_cut(ranges, distance), "all")
    return unproved


def _cut(ranges: list[Range], distance: int) -> Box:
    return tuple(range(r.low, r.low + distance if r.high is None else r.high + 1) for r in ranges)
