"""The checker accepts what the search writes, and no forgery."""

from pathlib import Path

import numpy as np
import pytest
from random_tables import tuned

from stonefield.models import InputError
from stonefield.search import LOST, TableProblem, best_solution, check_proof, find_solution
from stonefield.verify.tables import certificates
from stonefield.verify.tables.certificates import Certificate

STORED = Path(__file__).parent.parent / "data" / "table-certificate-1.npz"


def differ(table, case, memory):
    return table[case[0]] != table[case[1]]


def triangle(colours):
    return TableProblem(differ, [colours] * 3, [(0, 1), (1, 2), (0, 2)])


def distance(table, case, memory):
    return LOST if table[0] == 2 else abs(table[0] - case)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "proof"


def checked(path, problem, proof, bound=LOST, table=None):
    table = np.full(problem.sizes.shape, -1) if table is None else np.array(table)
    Certificate(bound != LOST, bound, table, np.array(proof)).write(path)
    return check_proof(problem, path)


def test_a_certificate_is_of_its_own_problem_alone(path):
    assert find_solution(triangle(2), certificate=path).certificate == path
    assert str(check_proof(triangle(2), path)) == "Valid: no table wins every case."
    assert not check_proof(triangle(3), path).valid
    assert not check_proof(TableProblem(differ, [2] * 3, [(0, 1), (1, 2)]), path).valid
    assert "shape (3,)" in check_proof(TableProblem(differ, [2] * 4, []), path).message


def test_the_stored_sample_is_valid():
    problem = TableProblem(distance, [5], [0, 4])
    assert str(check_proof(problem, STORED)) == "Valid: the least worst cost is 3."


def test_only_a_verdict_of_none_better_gets_a_certificate(path):
    assert find_solution(triangle(3), certificate=path).certificate is None and not path.exists()
    with pytest.raises(InputError, match="there is no folder"):
        find_solution(triangle(2), certificate=path / "proof")


def test_a_proof_that_is_too_long_leaves_the_verdict(path, caplog):
    with tuned(most_proof_nodes=1, opening_steps=2, first_steps=2, task_seconds=1e-9):
        found = find_solution(
            TableProblem(lambda t, c, m: {t[0]} == {9}, [5], [0]), certificate=path
        )
    assert (found.status, found.certificate) == ("impossible", None)
    assert "No certificate is written" in caplog.text


def test_no_node_of_a_proof_can_be_cut_or_added(path):
    find_solution(triangle(2), certificate=path)
    proof = np.load(path)["proof"].tolist()
    assert checked(path, triangle(2), proof)
    for place in range(len(proof)):
        assert not checked(path, triangle(2), proof[:place] + proof[place + 1 :])
        for node in -4, 3:
            assert not checked(path, triangle(2), [*proof[:place], node, *proof[place + 1 :]])
    assert not checked(path, triangle(2), [*proof, 0])


def catches(table, case, memory):
    try:
        return table[0] / 2 == 0.5
    except:  # noqa: E722
        return False


@pytest.mark.parametrize(
    "play",
    [
        catches,
        lambda table, case, memory: (table[0] == 1) is True,
        lambda table, case, memory: type(table[0]) is int,
        lambda table, case, memory: table[0] == 1,
        lambda table, case, memory: not (table[0] != 1 or table[1] != 0),
        lambda table, case, memory: (table[0], 1) != (table[1], 1),
        lambda table, case, memory: isinstance(table[0], int),
        lambda table, case, memory: f"{table[0]}" == "1",
        lambda table, case, memory: table[0] in {1},
        lambda table, case, memory: [False, True][table[0]],
        lambda table, case, memory: table[table[0]] == 1,
        lambda table, case, memory: np.int64(1) == table[0],
    ],
)
def test_an_entry_with_no_value_does_not_make_a_case_lose(path, play):
    problem = TableProblem(play, [2, 2], [0])
    assert find_solution(problem).status == "found" and not checked(path, problem, [0])


def test_a_function_that_has_is_gets_a_proof_without_cones(path, machine_code):
    def play(table, case, memory):
        memory[0] = table[0]
        return memory[0] > 0 and table[1] == 5 and differ is not triangle

    problem = TableProblem(play, [3, 3], [0], memory=1)
    assert find_solution(problem, certificate=path).compiled and check_proof(problem, path)


def test_the_table_of_an_optimum_must_have_all_that_is_read(path):
    problem = TableProblem(lambda table, case, memory: (table[table[0] + 9], 5)[1], [2], [0])
    assert not checked(path, problem, [0], 5, [-1])


def test_a_split_on_an_entry_that_has_a_value_is_refused(path):
    problem = TableProblem(lambda table, case, memory: table[0] == 2, [3], [0], {0: 1})
    assert checked(path, problem, [0]) and not checked(path, problem, [-1, 0, 0, 0])


def test_an_optimum_needs_both_its_table_and_its_proof(path):
    problem = TableProblem(distance, [5], [0, 4])
    assert best_solution(problem, certificate=path).cost == 3 and check_proof(problem, path)
    proof = np.load(path)["proof"].tolist()
    assert checked(path, problem, proof, 3, [3])
    for bound, table in (2, [1]), (4, [0]), (3, [2]), (3, [-1]), (3, [7]), (LOST, None):
        assert not checked(path, problem, proof, bound, table)


def test_a_damaged_file_is_invalid_and_a_missing_one_an_error(path):
    find_solution(triangle(2), certificate=path)
    data = path.read_bytes()
    for damaged in b"", b"text", data[:-30], data[:70] + bytes(20) + data[90:]:
        path.write_bytes(damaged)
        assert "damaged" in check_proof(triangle(2), path).message
    with pytest.raises(InputError, match="cannot read"):
        check_proof(triangle(2), path.with_name("other"))


@pytest.mark.parametrize("jobs", [1, pytest.param(2, marks=pytest.mark.slow)])
def test_a_check_in_shares_leaves_out_no_leaf(path, monkeypatch, jobs):
    monkeypatch.setattr(certificates, "_TRIAL_NODES", 2)
    monkeypatch.setattr(certificates, "_SOLO_SECONDS", 0)
    for winner in range(6):
        problem = TableProblem(lambda table, case, memory: table[0] == case, [5], [winner])
        Certificate(False, LOST, np.array([-1]), np.array([-1, 0, 0, 0, 0, 0])).write(path)
        assert check_proof(problem, path, jobs=jobs).valid == (winner == 5)
