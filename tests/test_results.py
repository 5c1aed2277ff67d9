"""The shipped results hold, and `recheck` notices when stored evidence does not."""

import json
import re
import shutil
import tomllib

import pytest

from stonefield.results import recheck
from stonefield.results.shipped import FOLDER

ATLAS = json.loads((FOLDER / "atlas/atlas.json").read_text())


@pytest.mark.slow
def test_the_quick_shipped_results_hold():
    claims = recheck(quick=True, jobs=1)
    assert [claim for claim in claims if not claim.holds] == []
    assert {"contest-100.txt", "H*(12, 12) >= 24", "H*(12, 12) <= 24"} <= {c.name for c in claims}
    assert {"H*(10, 50) >= 75", "H*(10, 50) <= 75"} <= {c.name for c in claims}


def test_every_file_is_indexed():
    indexed = set(tomllib.loads((FOLDER / "index.toml").read_text()))
    for name in ("atlas", "narrow"):
        cells = json.loads((FOLDER / name / "atlas.json").read_text())["cells"]
        indexed |= {f"{name}/{c[key]}" for c in cells for key in ("rule", "certificate") if c[key]}
    files = [path for place in ("", "atlas", "narrow") for path in (FOLDER / place).iterdir()]
    kept = [path for path in files if path.suffix in (".rule", ".txt", ".cert", ".xz")]
    assert {path.relative_to(FOLDER).as_posix() for path in kept} == indexed


def test_the_page_shows_the_atlas_that_ships():
    lines = re.findall(r"^ +\d+ +(.*)", (FOLDER / "README.md").read_text(), re.M)
    for cell in ATLAS["cells"]:
        bounds = dict.fromkeys(map(str, (cell["lower_bound"], cell["upper_bound"])))
        assert lines[cell["max_n"] - 1].split()[cell["max_m"] - 1] == "..".join(bounds)


@pytest.mark.parametrize(
    ("change", "holds"),
    [
        ({}, [True, True]),
        ({"upper_bound": 5}, [True, False, False]),
        ({"lower_bound": 99}, [True, True, False]),
        ({"certified_lower_bound": 7}, [False, True]),
        ({"certificate": None}, [False, True]),
        ({"max_n": 2}, [False, True]),
    ],
)
def test_a_bound_that_its_file_does_not_prove_fails(change, holds, tmp_path):
    cell = next(cell for cell in ATLAS["cells"] if cell["max_n"] == cell["max_m"] == 3)
    for key in ("rule", "certificate"):
        shutil.copy(FOLDER / "atlas" / cell[key], tmp_path)
    (tmp_path / "atlas.json").write_text(json.dumps(ATLAS | {"cells": [cell | change]}))
    assert [claim.holds for claim in recheck(tmp_path, jobs=1)] == holds
