"""Machine code does what Python does, or leaves the case to Python."""

import enum
import functools
import itertools
from collections import namedtuple
from dataclasses import dataclass

import numpy as np
import pytest
from random_tables import tuned

from stonefield.search import LOST, TableProblem, best_solution, count_solutions, find_solution
from stonefield.search.tables import intervals
from stonefield.search.tables.program import ARITHMETIC, LEAST, MOST, Untranslatable
from stonefield.search.tables.programs import program_of

pytestmark = pytest.mark.usefixtures("machine_code")

BYTES = np.array([100, 200, 7], np.uint8)
NEIGHBOURS = [[1, 2], [], [0]]
Point = namedtuple("Point", "x y")


class Colour(enum.IntEnum):
    RED = 2


@dataclass
class Rules:
    corner: Point

    def __call__(self, table, case, memory, extra):
        return self.score(table) + extra != Colour.RED + case

    def score(self, table):
        return table[0] * self.corner.y - table[1]


def grows_past_64_bits(table, case, memory):
    memory[0] = (table[0] + 1) << 62
    return memory[0] * 4 > table[1] << 64 and -(2**62) * table[2] // -1 < 2**62 + case


def wraps_as_numpy_does(table, case, memory):
    return BYTES[table[0]] + BYTES[table[1]] > 100 + case


def rounds_down(table, case, memory):
    memory[-1 - table[2]] = 5
    a, b = table[0] - 4 - case, table[1] * 2 - 3
    return (a // b + a % b + (a >> 1) + a % 4 + memory[1]) % 3 != 0


def keeps_lists(table, case, memory):
    path = [(case, 0)]
    for depth in range(300 * table[2]):
        path.append((table[path[-1][0]], depth))
    last, _ = path.pop()
    return any(table[other] == last for other in NEIGHBOURS[last])


@pytest.mark.filterwarnings("ignore:overflow")
@pytest.mark.parametrize(
    "play",
    [
        grows_past_64_bits,
        wraps_as_numpy_does,
        rounds_down,
        keeps_lists,
        functools.partial(Rules(Point(1, 2)), extra=1),
    ],
)
def test_a_count_is_that_of_python(play, results_of):
    problem = TableProblem(play, [3, 3, 3], [0, 1], memory=3)
    counted, winners = count_solutions(problem), sum(map(all, results_of(problem)))
    assert counted.compiled and counted.count == winners and 0 < winners < 27


class Seven(enum.IntEnum):
    ONE = 1

    def __add__(self, other):
        return 7


@pytest.mark.filterwarnings("ignore:overflow")
@pytest.mark.parametrize(
    "play",
    [
        lambda t, c, m: sum(map(sum, zip([t[0]], [t[1]], [t[2]], strict=False))) > 4,
        lambda t, c, m: sum(max(each) for each in zip([t[0]], [1], [t[2]])) > 1,  # noqa: B905
        lambda t, c, m: BYTES[2:].sum() - 4 * t[0] > 100,  # an unsigned sum wraps round
        lambda t, c, m: Seven.ONE + t[0] == 7 * t[1],
        lambda t, c, m: (x := [1]).extend(k for k in x if len(x) <= t[0]) or len(x) == 3,
    ],
)
def test_a_likeness_of_a_builtin_is_not_taken_for_it(play, results_of):
    problem = TableProblem(play, [3, 3, 3], [0])
    assert 0 < count_solutions(problem).count == sum(map(all, results_of(problem))) < 27


def test_a_function_with_no_source_sees_its_globals_as_they_are_now():
    names = {"LIMIT": np.array([1])}
    exec("def play(table, case, memory): return table[0] < LIMIT[0]", names)  # noqa: S102
    problem = TableProblem(names["play"], [9], [0])
    assert count_solutions(problem).count == 1
    names["LIMIT"][0] = 4
    assert (counted := count_solutions(problem)).count == 4 and counted.compiled


@pytest.mark.slow
def test_a_helper_may_have_numbas_decorator():
    import numba

    @numba.njit
    def doubled(table, entry):
        return table[entry] << 64

    counted = count_solutions(TableProblem(lambda t, c, m: doubled(t, c) > 0, [3, 3], [0, 1]))
    assert counted.compiled and counted.count == 4


def test_a_cone_leaves_out_what_the_lost_test_did_not_use():
    def play(table, case, memory):
        for k in range(40):
            memory[k] = table[k]
            if memory[k] == 0:
                return False
        return memory[0] + memory[39] > 4

    found = find_solution(TableProblem(play, [3] * 40, [0], memory=40))
    assert found.status == "impossible" and found.steps < 1_000


def test_many_open_choices_get_wider_blames():
    def play(table, case, memory):
        return table[case] < 2 if case < 90 else table[3] + table[80] == 2

    with tuned(levels=(64, 128)):
        found = find_solution(TableProblem(play, [3] * 90, range(91)))
    assert np.flatnonzero(found.solution).tolist() == [3, 80]


def test_guessing_and_playing_without_snapshots_change_no_answer(example):
    problem = example("busy_beaver").beaver(2, 2)
    with tuned(guess_after_steps=0, slice_steps=50):
        assert best_solution(problem).cost == -6
    with tuned(most_snapshot_bytes=0, levels=(128,)):
        assert best_solution(problem).cost == -6


SCRATCH, CALLS = [0], 0


def with_a_dict(table, case, memory):
    return {0: table[0]}[0] == 1


def with_scratch(table, case, memory):
    SCRATCH[0] = table[0]
    return SCRATCH[0] == 1


def with_a_counter(table, case, memory):
    global CALLS
    CALLS += 1
    return table[0] == 1


def with_a_handler(table, case, memory):
    try:
        return 1 // (table[0] - 1) > 5
    except ZeroDivisionError:
        return True


def with_recursion(table, case, memory, depth=2):
    return with_recursion(table, case, memory, depth - 1) if depth else table[0] == 1


@pytest.mark.parametrize(
    ("play", "cause"),
    [
        (with_a_dict, "a dict"),
        (with_scratch, "a change to something that outlives the call"),
        (with_a_counter, "a change to a global"),
        (with_a_handler, "`try` or `with`"),
        (with_recursion, "`with_recursion`, which calls itself"),
        (lambda table, case, memory: len({table[0], 1}) == 1, "a set"),
        (lambda table, case, memory: table[0] / 2 == 0.5, "`/`"),
        (lambda table, case, memory: table[0] * 2**64 == 2**64, "a number of more than 64 bits"),
        (
            lambda table, case, memory: (BYTES[0] > 0) + (BYTES[1] > 0) == table[0],
            "`+` of two truth values",
        ),
    ],
)
def test_what_cannot_be_compiled_is_named_once_and_still_answered(play, cause, caplog):
    found = find_solution(TableProblem(play, [3], [0]))
    assert not found.compiled and found.solution.tolist() == [1]
    [message] = caplog.messages
    assert f"test_compiling.py has {cause}" in message and "times slower" in message


def test_the_line_is_that_of_the_helper():
    problem = TableProblem(lambda table, case, memory: with_a_dict(table, 0, memory), [3], [0])
    with pytest.raises(Untranslatable, match=f"line {with_a_dict.__code__.co_firstlineno + 1} of"):
        program_of(problem, False)


def test_an_assertion_or_an_error_with_a_text_is_no_obstacle():
    def play(table, case, memory):
        if table[0] > 5:
            raise ValueError(f"{table[0]} in {case}")
        return LOST if table[0] < 2 else table[0]

    assert program_of(TableProblem(play, [9], [0]), True).reads()


@pytest.mark.parametrize("name", [name for name in ARITHMETIC if name != "not"])
def test_an_interval_holds_every_result(name):
    numbers = [LEAST, -5, -1, 0, 1, 2, 64, MOST]
    spans = list(itertools.combinations_with_replacement(numbers, 2))
    for a, b in itertools.product(spans[::2], spans):
        (low, high), checked = intervals.in_64_bits(name, a, b)
        inside = ([n for n in numbers if span[0] <= n <= span[1]] for span in (a, b))
        for x, y in itertools.product(*inside):
            if (name in ("//", "%") and y == 0) or (name in ("<<", ">>") and y < 0):
                continue
            result = ARITHMETIC[name](x, y)
            assert low <= result <= high if LEAST <= result <= MOST else checked, (a, b, x, y)
