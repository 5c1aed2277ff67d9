"""Runs that were stopped under each format must resume in every later release.

Never regenerate these checkpoints: they stand for the ones that users have.
"""

import shutil
from pathlib import Path

import pytest

from stonefield.search.field import resume
from stonefield.search.runs import status
from stonefield.verify.field import verify

STORED = Path(__file__).parent.parent / "data" / "runs" / "format-1"


def resumed(name, folder):
    for copy in ("checkpoint.json", "checkpoint-copy.json"):
        shutil.copy(STORED / f"{name}.json", folder / copy)
    before = status(folder)
    result = resume(folder)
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
