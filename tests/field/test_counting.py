"""Counts that share verdicts, held to the simulator and to the count that shares none."""

import random
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from near_winners import near_winner, play_each

from stonefield.models.field import Instance, Table
from stonefield.results import load_table
from stonefield.search.field import count, resume
from stonefield.search.field.rows import counting, decisions
from stonefield.search.runs import runner
from stonefield.verify.field.kernels.simulator import new_board
from stonefield.verify.runtime.compiler import kernel

PUBLISHED = load_table("published")
REQUIREMENTS = (
    *("z>=5: right=1 or down=1", "z>=4: stay<=1", "z=6: right=down", "z=2: up+left>0"),
    *("z=3: up>0 or left>0", "z=1..4: stay<=1", "z=7: right=1, down=1"),
)


@kernel
def _ask(rows, trees, s, regular):
    return decisions.ask(rows, trees, s, regular)


@pytest.mark.slow
def test_shared_verdicts_are_the_simulators():
    """Each table is asked about after others like it, at the least horizon that wins and below."""
    rng, seen = random.Random(0), Counter()
    going_back = count(Instance(4, 4, 5, 6, 30), list_tables=True, jobs=1).tables
    for number in range(2_000):
        if number % 2:
            rows = near_winner(rng, edges=(6, 8, 8, 12, 16, 40))[0][:61]
        else:
            rows = rng.choice(going_back).array(6).copy()
        s, n, m = len(rows) - 1, rng.randint(1, 20), rng.randint(1, 20)
        lengths = np.empty((1, n, m), np.int64)
        board = new_board(Instance(n, m), s)
        horizon = max(play_each(rows, board, s, 200, lengths) - rng.randrange(2), 0)
        trees = decisions.new_decisions(Instance(n, m, s, s, horizon), 1)
        for _ in range(20):
            play_each(rows, board, s, horizon, lengths)
            expected = decisions.WINS if lengths.min() >= 0 else decisions.LOSES
            is_regular = not rows[:, ::3].any()
            for regular in {False, is_regular}:
                assert _ask(rows, trees, s, regular)[0] == expected, (rows.tolist(), n, m, horizon)
            seen[expected, is_regular] += 1
            z = rng.randint(min(3, s), s)
            right = rng.randint(0, z)
            rows[z] = 0, right, z - right - (right < z and rng.random() < 0.3), 0
    assert len(seen) == 4 and min(seen.values()) > 300


def question(seed):
    rng = random.Random(seed)
    n, m = rng.randint(2, 6), rng.randint(2, 6)
    min_s = rng.choice((4, 4, 5))
    instance = Instance(n, m, min_s, rng.randint(6, 12 - min_s), n + m + rng.choice((0, 2, 6, 20)))
    keep = rng.choice((Table([]), PUBLISHED.first(rng.randint(1, 3)), Table([(0, 0, 1, 0)])))
    require = rng.sample(REQUIREMENTS, rng.randint(min_s - 4, 2))
    return instance, {"keep": keep, "require": require, "seed": seed % 3}


@pytest.mark.parametrize("cases", [6, pytest.param(40, marks=pytest.mark.slow)])
def test_sharing_changes_no_count(cases, monkeypatch):
    """Not even with a cache that is always full, and trees that are often paused and split."""
    counts = []
    for seed in range(cases):
        instance, keywords = question(seed)
        counts.append(count(instance, jobs=1, **keywords).count)
        with monkeypatch.context() as patch:
            patch.setattr(decisions, "ROOM", 300)
            patch.setattr(runner, "_BUDGET", 100_000)
            patch.setattr("stonefield.search.runs.local._SOLO_SECONDS", np.inf)
            patch.setattr("stonefield.search.runs.local._SOLO_TASKS", np.inf)
            assert count(instance, jobs=2, **keywords).count == counts[-1], (instance, keywords)
        with monkeypatch.context() as patch:
            patch.setattr(counting, "TUNING", replace(counting.TUNING, candidates=0))
            assert count(instance, jobs=1, **keywords).count == counts[-1], (instance, keywords)
    assert 0 in counts and max(counts) > 100


def test_a_count_that_began_without_sharing_goes_on_with_it(tmp_path, stop_after, monkeypatch):
    monkeypatch.setattr(runner, "_BUDGET", 200_000)
    with monkeypatch.context() as patch:
        patch.setattr(counting, "TUNING", replace(counting.TUNING, candidates=0))
        assert not stop_after(12, count, Instance(max_s=9), run=tmp_path, jobs=1).complete
    assert resume(tmp_path).count == 3_610


def test_a_row_that_always_loses_ends_the_count_at_once():
    """Row 20 leaves 3 stones behind, which never move right. The rows between are not to blame."""
    keywords = {"require": "z=20: right=17", "keep": PUBLISHED.first(3), "time_limit": 100}
    result = count(Instance(max_s=20), jobs=1, **keywords)
    assert (result.count, result.complete) == (0, True)


@pytest.mark.parametrize(
    ("instance", "expected"),
    [
        (Instance(max_s=11), 646_266),
        (Instance(min_s=5, max_s=5), 2_034),
        pytest.param(Instance(max_s=12), 11_388_392, marks=pytest.mark.slow),
    ],
    ids=str,
)
def test_large_counts(instance, expected):
    assert count(instance, jobs=1).count == expected
