"""Runs that were stopped under each format must resume in every later release.

Never regenerate these checkpoints: they stand for the ones that users have.
"""

import shutil
from pathlib import Path

import pytest

from stonefield.models import InputError
from stonefield.search import Batch, count_solutions
from stonefield.search.field import resume
from stonefield.search.runs import status
from stonefield.verify.field import verify

STORED = Path(__file__).parent.parent / "data" / "runs"


def resumed(name, folder, version=1, go_on=resume):
    for copy in ("checkpoint.json", "checkpoint-copy.json"):
        shutil.copy(STORED / f"format-{version}/{name}.json", folder / copy)
    before = status(folder)
    result = go_on(folder)
    assert before.state == "stopped" and 0 < before.steps < result.steps
    return result


@pytest.mark.parametrize("name", ["backtrack", "cpsat", "periodic", "beam"])
def test_a_search_goes_on_to_a_winning_table(name, tmp_path):
    found = resumed(name, tmp_path)
    assert found.status == "found" and verify(found.table, found.instance)


def test_minimizing_goes_on_to_the_optimum(tmp_path):
    found = resumed("minimize", tmp_path)
    assert (found.status, found.worst_moves) == ("optimal", 12)


def test_a_count_goes_on_to_the_known_number(tmp_path):
    counted = resumed("count", tmp_path)
    assert counted.complete and counted.count == len(set(counted.tables)) == 58


def test_an_atlas_goes_on_until_it_is_settled(tmp_path):
    assert [str(cell) for cell in resumed("atlas", tmp_path).cells] == list("012135")


def test_format_2_goes_on_annealing_from_its_hint(tmp_path, stop_after):
    found = resumed("minimize", tmp_path, 2, lambda run: stop_after(2, resume, run))
    assert found.question.hints and verify(found.table, found.instance).worst_moves <= 24


def test_format_2_finishes_a_row_of_an_atlas(tmp_path):
    assert [str(cell) for cell in resumed("atlas", tmp_path, 2).cells] == list("377")


def test_format_2_finds_a_rule_for_every_field(tmp_path):
    found = resumed("general", tmp_path, 2)
    assert found.status == "found" and verify(found.table, found.instance)


class Bits:
    def is_solution(self, prefix):
        return len(prefix) == 10

    def expand(self, prefix, cursor):
        return Batch([(0,), "1"])


def test_format_2_counts_a_users_problem_to_its_end(tmp_path):
    assert (
        resumed("problem", tmp_path, 2, lambda run: count_solutions(Bits(), run=run)).count == 1024
    )


class FewerBits(Bits):
    def expand(self, prefix, cursor):
        return Batch([(0,)])


FewerBits.__name__ = "Bits"


@pytest.mark.parametrize("version", [2, 3])
def test_a_stored_run_refuses_a_problem_that_only_looks_the_same(tmp_path, version):
    with pytest.raises(InputError, match="holds another run"):
        resumed("problem", tmp_path, version, lambda run: count_solutions(FewerBits(), run=run))


def test_format_3_counts_a_users_problem_to_its_end(tmp_path):
    counted = resumed("problem", tmp_path, 3, lambda run: count_solutions(Bits(), run=run))
    assert counted.count == 1024
