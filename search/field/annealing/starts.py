"""Where a restart begins: at first rows that win the smallest S exactly, or at a known table."""

import itertools
from dataclasses import replace
from functools import lru_cache
from random import Random

from stonefield.models.field import Row, Table, parse_requirement
from stonefield.models.field.table import row_fault
from stonefield.search.backtrack import Backtracker
from stonefield.search.field.annealing.cooling import Cooling, Pattern, sampled
from stonefield.search.field.annealing.moves import MARK
from stonefield.search.field.annealing.tuning import ONE, TUNING, UNIT
from stonefield.search.field.question import Question
from stonefield.search.field.rows.candidates import Candidates
from stonefield.search.field.rows.problem import RowProblem, rising

Prefix = tuple[Row, ...]  # from the first free row on


def from_nothing(question: Question, rng: Random, pattern: Pattern | None) -> Cooling:
    """Random rows after a prefix that wins the smallest S. The classes may start as `pattern`."""
    prefix = rng.choice(prefixes(question, rng.choice((4, 5, 5))) or [()])
    period = len(pattern) if pattern else rng.choice(TUNING.periods)
    cooling = _cooling(question, rng, prefix, period, rng.randint(5, 6), _end(question, rng))
    if pattern or (period % 2 == 0 and rng.random() < 0.9):
        _set_classes(cooling, question, pattern or zigzag(question, rng, prefix, period))
        cooling.scramble = cooling.scramble[0], cooling.plain
    return cooling


def from_tail(
    question: Question, rng: Random, prefix: Prefix, pattern: Pattern, end: int
) -> Cooling:
    """After `prefix` every row follows `pattern`. Those below `end` may come to leave it."""
    cooling = _cooling(question, rng, prefix, len(pattern), 1, end)
    _set_classes(cooling, question, pattern)
    cooling.scramble = (0, 0)
    return cooling


def zigzag(question: Question, rng: Random, prefix: Prefix, period: int) -> Pattern:
    """The heavy pile goes down and right in turn. Going down it sheds a pile that falls whole, and
    going right often one that slides whole, so that the stones stay together."""
    small = [*(question.kept or ()), *prefix][: question.instance.min_s]
    falling = next((z for z, row in enumerate(small, 1) if row.down == z), 1)
    sliding = [z for z, row in enumerate(small, 1) if row.right == z] or [2]
    most = max(TUNING.zigzag_shed, *sliding, falling)
    sheds = [rng.randrange(2 + falling % 2, most + 1, 2) for _ in range((period + 1) // 2)]
    if period > 2 and rng.random() < TUNING.sliding_shed:
        sheds[rng.randrange(len(sheds))] = rng.choice(sliding)
    beside = falling if question.instance.max_m > 1 else 0
    turns = [([-shed, shed, 0], [beside, -beside, 1]) for shed in sheds]
    phase = rng.randrange(2)
    return [list(turns[c // 2][(c + phase) % 2]) for c in range(period)]


def pattern_of(table: Table) -> Pattern:
    """The classes of a rule whose heavy parts all go right or down. Otherwise none."""
    rows = [table.tail[(c - table.plain - 1) % table.period] for c in range(table.period)]
    fits = table.heavy_loss is not None and all(r.slope + d.slope == 1 for _, r, d, _ in rows)
    if not fits:
        return []
    return [[right.offset, down.offset, down.slope] for _, right, down, _ in rows]


def from_table(question: Question, rng: Random, table: Table) -> Cooling:
    """The rows of `table` that the question allows. Its tail is the pattern, where that can be."""
    first, last = question.first_free, question.instance.last_s
    tail = pattern_of(table)
    known = min(table.plain if tail else len(table), last, question.first_s + TUNING.most_plain)
    rows = tuple(table[first : known + 1])
    near = max(TUNING.exceptional)
    cooling = _cooling(question, rng, rows, len(tail) or 2, near, _end(question, rng))
    cooling.scramble = (0, 0)
    _set_classes(cooling, question, tail)
    for z in range(question.first_s, known + 1):
        if table[z] == _class_row(z, *cooling.variables[cooling.plain + z % cooling.period]):
            cooling.variables[z - first][MARK] = 0
    if rng.random() < 0.5:
        cooling.double_period(question)
    return cooling


def _end(question: Question, rng: Random) -> int:
    """The first row that follows the pattern for certain. A small table may have none."""
    last = question.instance.last_s
    if last <= TUNING.most_plain and rng.random() < 0.5:
        return last + 1
    return question.first_s + rng.randint(*TUNING.exceptional)


def _cooling(
    question: Question, rng: Random, prefix: Prefix, period: int, near: int, end: int
) -> Cooling:
    """A start with the rows of `prefix`, and otherwise the first that the constraints allow.

    It samples the `near` smallest S, and one period of large ones.
    """
    instance, first, low = question.instance, question.first_free, question.first_s
    n, m, last = instance.max_n, instance.max_m, instance.last_s
    end = max(end, first + len(prefix), *question.breakpoints)
    if last < end + 3 * period:
        end = last + 1
    candidates = Candidates(question)
    variables, sideways = [], []
    for z, given in itertools.zip_longest(range(first, end), prefix):
        chosen = given is not None and _allowed(question, given, z)
        up, right, down, left = given if chosen else _first(candidates, z)
        variables.append([right, down, int(chosen)])
        if up or left:
            sideways.append((z, up, left))
    for z in (end + (c - end) % period for c in range(period)):
        _, right, down, _ = _first(candidates, z)
        variables.append([right, down - z, 1] if down >= right else [right - z, down, 0])
    small, far = range(low, min(low + near, last + 1)), min(end + TUNING.far, last - period + 1)
    sample = [sampled(s, UNIT * (5 if s < low + 5 else 1)) for s in small]
    sample += [sampled(s, 5 * UNIT // 2) for s in range(max(far, small.stop), far + period)]
    fields = [(n, j) for j in range(1, m + 1) if j <= TUNING.watched or j >= m - 1]
    fields += [(i, m) for i in range(1, min(n, 2 * TUNING.watched + 1))]
    return Cooling(
        horizon=instance.horizon,
        plain=end - first,
        frozen=min(low - first, len(prefix)),
        period=period,
        most=rng.choice(TUNING.sheds),
        heat=rng.choice(TUNING.heats) * ONE * UNIT // 10,
        length=TUNING.length * (1 + n * m // TUNING.length_cells),
        variables=variables,
        sideways=sideways,
        sample=sample,
        fields=fields,
        tally=[rng.getrandbits(62) | 1, 0],
        scramble=(len(prefix), len(variables)),
    )


def _set_classes(cooling: Cooling, question: Question, pattern: Pattern) -> None:
    """Give each class its value in `pattern`, if the constraints allow it."""
    end, period = question.first_free + cooling.plain, cooling.period
    for c, value in enumerate(pattern):
        sizes = (end + (c - end) % period + turns * period for turns in (0, 1, 1_000))
        if all(_allowed(question, _class_row(z, *value), z) for z in sizes):
            cooling.variables[cooling.plain + c] = list(value)


def _class_row(z: int, right: int, down: int, heavy: int) -> Row:
    return Row(0, right + z * (1 - heavy), down + z * heavy, 0)


def _allowed(question: Question, row: Row, z: int) -> bool:
    return not row_fault(row, z) and all(each.allows(row, z) for each in question.constraints)


def _first(candidates: Candidates, z: int) -> tuple[int, ...]:
    """An allowed row. If there is none, the confirmation will refuse every table."""
    return candidates.first(z) or (0, 0, z, 0)


@lru_cache(maxsize=64)
def prefixes(question: Question, sizes: int) -> list[Prefix]:
    """Some ways to win the first `sizes` S."""
    first, last = question.first_free, min(question.first_s + sizes - 1, question.instance.last_s)
    forwards = parse_requirement(f"z>={first}: up=0, left=0")
    strict = replace(question, requirements=(*question.requirements, forwards))
    problem = RowProblem(strict, rising(strict, last), eager=True)
    found = Backtracker[tuple[int, ...]]().advance(problem, TUNING.listing_steps)
    tables = (
        problem.table(choices, last) for choices in itertools.islice(found, TUNING.most_listed)
    )
    return [tuple(table[first:]) for table in tables if table]
