"""What the three searches answer, against values that are known and against brute force."""

import math
from collections import Counter

import numpy as np
import pytest
import random_tables

from stonefield.models import InputError
from stonefield.search import LOST, TableProblem, best_solution, count_solutions, find_solution
from stonefield.search.tables import programs
from stonefield.search.tables.interpreted import PlainSearcher


def test_a_solution_has_minus_one_where_no_case_reads():
    problem = TableProblem(
        lambda table, case, memory: table[case, 1] + table[0, 0] == 3,
        [[2, 4], [1, 1], [3, 3]],
        [0, 2],
        fixed={(0, 0): 1, (2, 0): 2},
    )
    assert find_solution(problem).solution.tolist() == [[1, 2], [-1, -1], [-1, 2]]


def test_found_impossible_and_undecided_are_kept_apart():
    problem = TableProblem(lambda table, case, memory: table[0] == case, [3], [1, 2])
    assert (found := find_solution(problem)).status == "impossible" and found.solution is None
    assert find_solution(problem, time_limit=0).status == "undecided"
    assert not count_solutions(problem, time_limit=0).complete
    lost = best_solution(TableProblem(lambda table, case, memory: LOST, [3], [1]))
    assert (lost.status, lost.cost) == ("impossible", None)


def test_with_no_cases_every_table_wins():
    problem = TableProblem(lambda table, case, memory: False, [2, 3, 1], [])
    assert find_solution(problem).solution.tolist() == [-1, -1, -1]
    assert ((counted := count_solutions(problem)).count, counted.partial_count) == (6, 1)
    with pytest.raises(InputError, match="no cases"):
        best_solution(problem)


def test_a_count_is_a_python_integer_of_any_length(tmp_path):
    problem = TableProblem(lambda table, case, memory: table[case] > 0, np.full(20_000, 3), [0, 1])
    for _ in "counted", "read back":
        counted = count_solutions(problem, run=tmp_path)
        assert type(counted.count) is int and counted.count == 4 * 3**19_998
        assert str(counted).startswith("Exactly 10^9542.07 (rounded) tables, or 4 by")


def test_a_count_with_many_sizes_weighs_each_solution(machine_code):
    sizes = range(2, 30)
    problem = TableProblem(lambda table, case, memory: table[table[0] + 5] != 1, sizes, [0])
    counted = count_solutions(problem)
    assert counted.count == math.prod(sizes) // 2 * (6 * 8 + 7 * 7) // 56
    assert counted.partial_count == 6 + 7


@pytest.mark.parametrize("jobs", [1, 3])
def test_choices_that_have_no_bearing_are_jumped_over(jobs):
    """Even when they are shared out, and each round is too short to refute the rest."""

    def play(table, case, memory):
        if case < 100:
            return table[case] >= 0
        return sum(table[100 + k] for k in range(4)) > 8

    with random_tables.tier(compiled=False, budget=3_000):
        found = find_solution(TableProblem(play, [3] * 104, range(101)), jobs=jobs)
    assert found.status == "impossible" and found.steps < 10_000


def test_a_case_that_was_lost_lately_is_played_first():
    def play(table, case, memory):
        return table[0] == 49 or case != 199

    assert find_solution(TableProblem(play, [50], range(200))).steps < 1_500  # not 50 x 400


def test_a_bare_except_does_not_lose_a_case_that_is_played_out_of_turn():
    def play(table, case, memory):
        try:
            return table[0] < 3 if case == 0 else case < 39 or (table[0] > 0 and table[1] == 2)
        except:  # noqa: E722
            return False

    assert count_solutions(TableProblem(play, [3, 3], range(40))).count == 2


def test_a_table_that_the_function_does_not_confirm_is_never_handed_over(monkeypatch):
    monkeypatch.setattr(PlainSearcher, "play", lambda self, case, level: 0)
    with pytest.raises(InputError, match="in the case 4"):
        find_solution(TableProblem(lambda table, case, memory: case != 4, [2], range(9)))


def test_a_replay_may_be_cut_short_and_then_says_so():
    problem = TableProblem(lambda table, case, memory: table[0] == 1, [2, 2], range(9))
    found = find_solution(problem, replay_time=0)
    assert found.solution.tolist() == [1, -1] and found.unreplayed == 8
    assert "Only machine code has played 8 of the cases" in str(found)
    assert find_solution(problem).unreplayed == 0


@pytest.mark.parametrize(
    ("compiled", "seeds"),
    [
        (False, range(6)),
        (True, range(1)),
        pytest.param(False, range(6, 40), marks=pytest.mark.slow),
        pytest.param(True, range(1, 20), marks=pytest.mark.slow),
    ],
)
def test_random_functions_against_brute_force(tmp_path, compiled, seeds):
    checked = sum((random_tables.check(seed, compiled, tmp_path) for seed in seeds), Counter())
    assert checked["counted"] + checked["impossible"] + checked["optimal"] > len(seeds) / 2
    assert (checked["compiled"] > len(seeds) / 2) == compiled


@pytest.mark.slow
def test_the_random_functions_catch_a_test_that_is_taken_for_a_guard(tmp_path, monkeypatch):
    monkeypatch.setattr(programs.guards, "_loses", lambda *_: True)
    with pytest.raises(AssertionError):
        for seed in range(45):
            random_tables.check(seed, True, tmp_path)
