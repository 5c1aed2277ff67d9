"""Replaying a table with the uncompiled function, before anyone is shown it."""

import math
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import count

from stonefield.models.tables import LOST, UNSET, TableProblem
from stonefield.verify.tables.playing import Player, inconsistent

_GOLDEN = 0.618_034


@dataclass
class Replayed:
    left: range  # the turns that there was no time for
    worst: int = -LOST  # the highest cost
    read: set[int] = field(default_factory=set)  # the entries that were read


class _UnsetRead(BaseException):
    pass


def replay(
    problem: TableProblem,
    costs: bool,
    values: Sequence[int],
    cost: int,
    turns: range,
    deadline: float,
) -> Replayed:
    """Play the cases whose `turns` these are, at least one, until the clock passes `deadline`.

    The turns stride through the cases by the golden ratio, so any stretch is an even sample.
    A search has seen each of them end at no more than `cost` with these `values`, so anything else
    is an error.
    """
    replayed = Replayed(turns)
    note = replayed.read.add

    def read(entry: int) -> int:
        note(entry)
        if (value := values[entry]) == UNSET:
            raise _UnsetRead
        return value

    player = Player(problem, costs, read)
    cases = len(problem.cases)
    stride = next(each for each in count(int(cases * _GOLDEN)) if math.gcd(each, cases) == 1)
    for turn in turns:
        number = turn * stride % cases
        try:
            replayed.worst = max(replayed.worst, player.cost(number))
        except _UnsetRead:
            raise inconsistent(problem, number) from None
        if replayed.worst > cost:
            raise inconsistent(problem, number)
        replayed.left = replayed.left[1:]
        if time.monotonic() > deadline:
            break
    return replayed
