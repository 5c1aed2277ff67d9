"""The Metropolis loop. A rule is a periodic pattern, and exceptions to it among the first rows.

A move picks a lost S, changes a row or a class of the pattern that it read, and replays only the S
that read it. The acceptance threshold is drawn first, so most moves are dropped after one or two.
"""

from typing import NamedTuple

import numpy as np

from stonefield.search.field.annealing.cost import Evaluator, cost, set_row
from stonefield.search.field.annealing.tuning import NO_CAP, TUNING
from stonefield.search.field.rows.allowing import Constraints, allows
from stonefield.verify.field.kernels.codes import DOWN, LEFT, RIGHT, UP, Integers, signed
from stonefield.verify.field.kernels.simulator import WORK
from stonefield.verify.runtime.compiler import ZERO, inline, kernel, part

# A variable is (right, down, mark). For a plain row the mark says whether it is an exception. For
# a class it is the entry, 0 or 1, to which z is added.
MARK = 2
# A line of the sample is (S, its weight, its cost, what it read), and the last two again for the
# move on trial.
S, WEIGHT, COST, READ, NEW_COST, NEW_READ = range(6)
RANDOM, SPENT = range(2)  # places in Walk.tally

BITS = 63  # in READ. Further variables share them, which costs only needless replays
COLDEST = 63
_COOLING = np.geomspace(1024, 77, COLDEST + 1).round().astype(np.int64)  # in 1/1024 of the heat
_EXPONENTIAL = (-1024 * np.log((np.arange(1024) + 0.5) / 1024)).round().astype(np.int64)


class Walk(NamedTuple):
    first: int  # the first free row
    plain: int  # how many rows from there on may be exceptions
    frozen: int  # how many of those stay as they are
    loose: int  # how many variables after those may change
    period: int
    min_s: int
    last: int  # the largest S
    most: int  # the most that a class sends down when its heavy part goes right
    heat: int  # the first temperature
    length: int  # of the cooling schedule, in work
    coldest: int  # the place in `_COOLING` where it ends, and then stays
    exception_cost: int  # of a row that leaves the pattern
    constraints: Constraints
    variables: Integers  # the plain rows, then the classes by z modulo the period
    sample: Integers
    tally: Integers


@kernel
def anneal(walk: Walk, at: Evaluator, start: int, stop: int, until: int) -> int:
    """Move until the sample is won, or the schedule has reached `until`. Gives the cost.

    The variables from `start` to `stop` are first given random values.
    """
    sample, tally, variables = walk.sample, walk.tally, walk.variables
    for v in range(start, stop):
        _propose(walk, at, v)
        if v < walk.plain:
            variables[v, MARK] = 0
    for z in range(len(at.rows)):
        _write_row(walk, at, z)
    for line in sample:
        line[COST], line[READ] = cost(at, line[S], NO_CAP)
    total = _total(sample)
    while total and tally[SPENT] < until:
        before = at.board.tally[WORK]
        place = min(walk.coldest, (walk.coldest + 1) * tally[SPENT] // walk.length)
        temperature = walk.heat * _COOLING[place] >> 10
        threshold = temperature * _EXPONENTIAL[_random(tally) % 1024] >> 10
        v = _pick(walk, total)
        right, down, mark = variables[v, 0], variables[v, 1], variables[v, MARK]
        if _propose(walk, at, v):
            if v < walk.plain:
                threshold -= walk.exception_cost * (variables[v, MARK] - mark)
            if _accepts(walk, at, _write(walk, at, v), threshold):
                total = _total(sample)
            else:
                variables[v, 0], variables[v, 1], variables[v, MARK] = right, down, mark
                _write(walk, at, v)
        tally[SPENT] += TUNING.move_work + at.board.tally[WORK] - before
        at.board.tally[WORK] += 100 + len(sample)
    return total


@part
def _accepts(walk: Walk, at: Evaluator, changed: int, threshold: int) -> bool:
    """Replay the S that read `changed`, the lost ones first. One that rejects moves forward."""
    sample, room = walk.sample, threshold
    for line in sample:
        if line[READ] & changed:
            room += line[COST] * line[WEIGHT]
    if room < 0:
        return False
    for won in range(2):
        for k in range(len(sample)):
            line = sample[k]
            if line[READ] & changed and (line[COST] == 0) == won:
                line[NEW_COST], line[NEW_READ] = cost(at, line[S], room // line[WEIGHT])
                room -= line[NEW_COST] * line[WEIGHT]
                if room < 0:
                    for c in range(NEW_COST):
                        line[c], sample[k // 2, c] = sample[k // 2, c], line[c]
                    return False
    for line in sample:
        if line[READ] & changed:
            line[COST], line[READ] = line[NEW_COST], line[NEW_READ]
    return True


@part
def _total(sample: Integers) -> int:
    total = 0
    for line in sample:
        total += line[COST] * line[WEIGHT]
    return total


@inline
def _pick(walk: Walk, total: int) -> int:
    """A variable that some S read. An S is chosen by its share of the cost."""
    sample, tally = walk.sample, walk.tally
    left = _random(tally) % total
    for k in range(len(sample)):
        left -= sample[k, COST] * sample[k, WEIGHT]
        if left < 0:
            break
    read = sample[k if _random(tally) % 10 else _random(tally) % len(sample), READ]
    for _ in range(200):
        v = walk.frozen + _random(tally) % walk.loose
        if read & _bit(v):
            break
    return v


@part
def _propose(walk: Walk, at: Evaluator, v: int) -> bool:
    """Give variable `v` another value that the constraints allow, or say that none was drawn."""
    variable, tally = walk.variables[v], walk.tally
    stay = _few(tally)
    if v >= walk.plain:
        mark = _random(tally) % 2
        light = 1 + (_few(tally) if mark else _random(tally) % walk.most)
        if not _random(tally) % 4:
            mark, light, stay = 1, 1, 0
        if at.m == 1:
            light -= 1
        right, down = (light, -light - stay) if mark else (-light - stay, light)
        z = walk.first + walk.plain
        z += (v - walk.plain - z) % walk.period
        for size in (z, z + walk.period, z + (walk.last - z) // walk.period * walk.period):
            sent = (right, size + down) if mark else (size + right, down)
            if z <= size <= walk.last and not allows(
                walk.constraints, size, ZERO, sent[0], sent[1], ZERO
            ):
                return False
    else:
        z, mark = walk.first + v, 1
        up, left = signed(at.rows[z, UP]), signed(at.rows[z, LEFT])
        if variable[MARK] and not _random(tally) % 6:
            variable[MARK] = 0
            return True
        kind, kept, spare = _random(tally) % 4, _random(tally) % 4, z - up - left
        choices: int = max(spare - 1, 1)
        least = 1 if z >= walk.min_s and at.m > 1 else _random(tally) % 2
        down = least + (_few(tally) if kind == 1 else _random(tally) % choices)
        if kind == 0:
            down = spare - stay - least - _few(tally)
        right = spare - down - stay if _random(tally) % 5 else least + _few(tally)
        if kept == 0 and at.rows[z, DOWN] + right <= spare:
            down = at.rows[z, DOWN]
        if kept == 1 and at.rows[z, RIGHT] + down <= spare:
            right = at.rows[z, RIGHT]
        same = right == at.rows[z, RIGHT] and down == at.rows[z, DOWN]
        if same or not allows(walk.constraints, z, up, right, down, left):
            return False
    variable[0], variable[1], variable[MARK] = right, down, mark
    return True


@part
def _write(walk: Walk, at: Evaluator, v: int) -> int:
    """Bring the rows up to date with variable `v`, and give the bit of those that it sets."""
    if v < walk.plain:
        _write_row(walk, at, walk.first + v)
    else:
        start = walk.first + (v - walk.plain - walk.first) % walk.period
        for z in range(start, len(at.rows), walk.period):
            _write_row(walk, at, z)
    return _bit(v)


@part
def _write_row(walk: Walk, at: Evaluator, z: int) -> None:
    """A row follows the pattern, unless it is given, is an exception, or may not."""
    if z < walk.first:
        return set_row(at, z, at.rows[z, RIGHT], at.rows[z, DOWN], ZERO)
    v, c = z - walk.first, walk.plain + z % walk.period
    heavy = walk.variables[c, MARK]
    right, down = walk.variables[c, 0] + z * (1 - heavy), walk.variables[c, 1] + z * heavy
    bits = _bit(c)
    if v < walk.plain:
        bits = _bit(v) if walk.variables[v, MARK] else bits | _bit(v)
        up, left = signed(at.rows[z, UP]), signed(at.rows[z, LEFT])
        if walk.variables[v, MARK] or not allows(walk.constraints, z, up, right, down, left):
            right, down = walk.variables[v, 0], walk.variables[v, 1]
    return set_row(at, z, right, down, bits)


@inline
def _bit(v: int) -> int:
    return 1 << v % BITS


@part
def _random(tally: Integers) -> int:
    """53 random bits, by Marsaglia's xorshift."""
    x = np.uint64(tally[RANDOM])
    x ^= x << np.uint64(13)
    x ^= x >> np.uint64(7)
    x ^= x << np.uint64(17)
    tally[RANDOM] = x
    return signed(x >> np.uint64(11))


@part
def _few(tally: Integers) -> int:
    """0 with probability 1/2, 1 with 1/4, and so on up to 6."""
    coins, count = _random(tally) % 64, 0
    while coins & 1:
        coins, count = coins >> 1, count + 1
    return count
