"""Bad problems and bad functions get an error that names the cause, and never a verdict."""

import itertools
import random
from contextlib import nullcontext

import numpy as np
import pytest
from random_tables import tier

from stonefield.models import InputError
from stonefield.search import LOST, TableProblem, best_solution, count_solutions, find_solution


def always(table, case, memory):
    return True


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"play": lambda table, case: True}, r"function of \(table, case, memory\)"),
        ({"play": 3}, "not 3"),
        ({"sizes": 4}, "an array with a whole number"),
        ({"sizes": [2.5, 2]}, "an array with a whole number"),
        ({"sizes": [[2, 2], [2]]}, "differ in length"),
        ({"sizes": [[2, 2], [0, 2]]}, r"sizes\[1, 0\] must be .* not 0"),
        ({"sizes": np.broadcast_to(2, (10**6, 10**6))}, "at most 1,000,000 entries"),
        ({"sizes": range(10**30)}, "at most 1,000,000 entries"),
        ({"cases": range(10**12)}, "at most 2,000,000 cases"),
        ({"cases": itertools.repeat(0)}, "at most 2,000,000 cases"),
        ({"cases": 5}, "a list or a range"),
        ({"cases": [1, 2.5]}, "not 2.5"),
        ({"cases": [(1, (2, 3))]}, r"not \(1, \(2, 3\)\)"),
        ({"fixed": {2: 0}}, "index 1 of the fixed entry 2 must be .* 0 to 1"),
        ({"fixed": {-1: 0}}, "index 1 of the fixed entry -1"),
        ({"fixed": {1: 3}}, "the fixed entry 1 must be .* 0 to 2, not 3"),
        ({"fixed": {1: -1}}, "not -1"),
        ({"fixed": {(0, 0): 0}}, r"shape \(2,\)"),
        ({"fixed": {1: 0, (1,): 1}}, "fixed twice"),
        ({"fixed": [0]}, "a dict"),
        ({"memory": -1}, "memory must be"),
        ({"memory": 10**12}, "memory must be"),
    ],
)
def test_a_bad_problem_is_refused(change, message):
    with pytest.raises(InputError, match=message):
        TableProblem(**{"play": always, "sizes": [2, 3], "cases": [0]} | change)


def test_cases_may_come_as_numpy_has_them():
    assert TableProblem(always, [2], np.arange(2, dtype=np.uint8)).cases == (0, 1)
    cases = TableProblem(always, [2], np.array([[1, 2], [3, 4]])).cases
    assert cases == ((1, 2), (3, 4)) and type(cases[0][0]) is int


def hides_its_error(table, case, memory):
    try:
        return table[0, case] > 5
    except:  # noqa: E722
        return False


def writes(table, case, memory):
    table[0, 0] = 1
    return False


@pytest.mark.parametrize(
    ("play", "message"),
    [
        (hides_its_error, r"table\[0, 7\] is outside"),
        (writes, "writes to the table"),
        (lambda table, case, memory: table[0, -1] > 5, r"table\[0, -1\] is outside"),
        (lambda table, case, memory: table[0] == 1, r"table\[0\] is used as one value"),
        (lambda table, case, memory: table[0, 0, 0] == 1, "too many indices"),
        (lambda table, case, memory: table[0, :] == 1, "must be an integer"),
        (lambda table, case, memory: memory[-4] > 5, "IndexError"),
    ],
)
def test_a_misuse_names_the_case_and_the_line(play, message):
    with pytest.raises(InputError, match=rf"case 7, at line \d+ of .*test_input.py: .*{message}"):
        count_solutions(TableProblem(play, [[2, 2]], [7], memory=3))


@pytest.mark.parametrize(
    ("play", "message"),
    [
        (lambda table, case, memory: table[table[0]] > 5, "outside the table"),
        (lambda table, case, memory: memory[table[0] + 1] > 5, "IndexError"),
        (lambda table, case, memory: (6 // (2 - table[0]), False)[1], "ZeroDivisionError"),
    ],
)
def test_machine_code_gives_the_same_errors(play, message, machine_code):
    with pytest.raises(InputError, match=f"case 7, .*{message}"):
        find_solution(TableProblem(play, [3, 3], [7], memory=3))


def mixes_where_no_search_comes(table, case, memory):
    if table[0] == 0:
        return True
    return LOST


@pytest.mark.parametrize("plain", [False, True])
@pytest.mark.parametrize(
    ("search", "play", "message"),
    [
        (count_solutions, mixes_where_no_search_comes, "returns LOST. find_solution"),
        (best_solution, mixes_where_no_search_comes, "never True or False"),
        (find_solution, lambda table, case, memory: table[0], "need True or False"),
        (find_solution, lambda table, case, memory: None, "returns None"),
        (best_solution, lambda table, case, memory: LOST + table[0], "between -2"),
        (best_solution, lambda table, case, memory: table[0] / 2, "returns 0.0"),
    ],
)
def test_truth_values_and_costs_do_not_mix(search, play, message, plain):
    with tier(False, 10**6) if plain else nullcontext(), pytest.raises(InputError, match=message):
        search(TableProblem(play, [2], [0]))


def test_mixing_is_refused_even_if_the_first_table_wins():
    with pytest.raises(InputError, match=r"line \d+ of .*test_input.py returns LOST"):
        find_solution(TableProblem(mixes_where_no_search_comes, [2], [0]))


def test_a_function_that_answers_differently_is_refused():
    chance, calls, kept = random.Random(1), itertools.count(), {}

    def remembers(table, case, memory):
        if case not in kept:
            kept[case] = table[0]
        return kept[case] == 1

    for play in (
        lambda table, case, memory: table[case] < 5 and chance.random() < 0.5,
        lambda table, case, memory: table[case] < 5 and next(calls) < 6,
        lambda table, case, memory: table[chance.randrange(3)] > 5,
    ):
        with pytest.raises(InputError, match=r"in the case \d the function did not do the same"):
            count_solutions(TableProblem(play, [3] * 3, range(3)))
    with pytest.raises(InputError, match="did not do the same"):
        find_solution(TableProblem(remembers, [2], [0]))
