"""The examples give their published values."""

import runpy
from pathlib import Path

import pytest

from stonefield.models.field import Instance
from stonefield.search import count_solutions, field

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.mark.parametrize(
    ("name", "said"),
    [
        pytest.param(
            "firing_squad",
            ["779,157,504 tables, or 27 by", "2 to 9: Impossible"],
            marks=pytest.mark.slow,
        ),
        ("busy_beaver", [f" {steps} steps (optimal)" for steps in (6, 21, 38, 107)]),
        ("synchronous_counting", ["Impossible", "Valid"]),
        ("rocks", ["Found a table that wins every case.", "12: 0"]),
    ],
)
@pytest.mark.slow
def test_an_example_prints_its_answer(name, said, tmp_path, monkeypatch, capsys, caplog):
    monkeypatch.chdir(tmp_path)
    runpy.run_path(str(EXAMPLES / f"{name}.py"), run_name="__main__")
    printed = capsys.readouterr().out
    assert [each for each in said if each not in printed] == []
    assert "compiled" not in caplog.text


@pytest.mark.slow
def test_with_no_rock_the_count_is_the_field_engines(example):
    counted = count_solutions(example("rocks").game(50, 8))
    assert counted.count == field.count(Instance(max_s=8), jobs=1).count == 392
