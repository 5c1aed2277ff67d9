"""The sweep in vector lanes, held to the simulator and to the plain checker."""

import os
import random
import subprocess
import sys
from dataclasses import replace

import near_winners
import numpy as np
import pytest
from near_winners import difference, near_winner

from stonefield.models.field import Instance, Table
from stonefield.results import load_table
from stonefield.verify.field import plain, playing, verify, winning_rows
from stonefield.verify.field.kernels import lanes, screen

PUBLISHED = load_table("published")


def cases(seed, count):
    rng = random.Random(seed)
    return [near_winner(rng, bases=12) for _ in range(count)]


def test_near_winners_agree_with_the_simulator():
    seen = set()
    for rows, instance, lengths in cases(0, 1500):
        assert difference(rows, instance, lengths) is None
        wins = lengths.min() >= 0
        seen.add(("backwards", wins) if rows[:, ::3].any() else ("forwards", wins))
        seen.add(("both sweeps", wins and instance.min_s <= 127 < instance.max_s))
        seen.add(("two groups", wins and len(lengths) > lanes.LANES))
        seen.add(("over 127 moves", wins and lengths.max() > 127))
    assert len(seen) == 10, seen


def test_near_winners_agree_with_the_plain_checker():
    for rows, instance, lengths in cases(1, 120):
        if lengths.size < 150:
            row = rows.tolist().__getitem__
            for k, i, j in np.ndindex(lengths.shape):
                result = plain.play(row, i + 1, j + 1, instance.min_s + k, instance.horizon)
                lengths[k, i, j] = -1 if isinstance(result, str) else result
            assert difference(rows, instance, lengths) is None


@pytest.mark.parametrize("name", ["published", "every-s-100"])
def test_streams_that_settle_or_glide_on_larger_fields(name, tables=60):
    rng, table, wins = random.Random(name), load_table(name), 0
    for _ in range(tables):
        first, count = rng.randint(4, 95), rng.choice((1, 5, 33))
        n, m = rng.randint(1, 14), rng.randint(1, 14)
        rows = rng.choice((table, table.transposed())).array(first + count - 1)
        for z in rng.choices(range(4, len(rows)), k=rng.randrange(4)):
            few = rng.randint(1, 3)
            rows[z, 1:3] = rng.sample((few, max(z - few - rng.randrange(2), 1)), 2)
        lengths = np.empty((count, n, m), np.int64)
        near_winners._play_each(rows, playing.new_board(Instance(n, m), 127), first, 200, lengths)
        horizon = max(int(lengths.max()) - (rng.random() < 0.2), 0)
        lengths[lengths > horizon] = -1
        assert difference(rows, Instance(n, m, first, len(rows) - 1, horizon), lengths) is None
        wins += lengths.min() >= 0
    assert tables // 4 < wins < tables


def test_the_comparison_notices_a_wrong_length():
    rows, instance, lengths = next(case for case in cases(0, 50) if case[2].min() >= 0)
    lengths[-1, -1, -1] += 1
    assert difference(rows, instance, lengths)


@pytest.mark.parametrize("delays", [1, 3, 12])
def test_streams_that_outgrow_their_room_change_no_answer(monkeypatch, delays):
    monkeypatch.setattr(lanes, "MOST_DELAYS", delays)
    for case in cases(delays, 150):
        assert difference(*case) is None


def test_work_inside_one_size_is_divided_and_changes_no_answer(monkeypatch):
    monkeypatch.setattr(playing, "BATCH_STEPS", 0)
    paused = set()
    for rows, instance, lengths in cases(2, 600):
        assert difference(rows, instance, lengths) is None
        done = playing.batches(rows, instance, instance.min_s, instance.max_s, 1)
        paused |= {batch.first > 127 for batch in done if batch.begun}
    assert paused == {False, True}


@pytest.mark.parametrize("horizon", [127, 128, 255, 256, 32_767, 32_768, 100_000])
def test_lengths_and_horizons_on_both_sides_of_a_byte_and_of_two(horizon):
    rows, instance = PUBLISHED.array(129), Instance(2, 210, 125, 129, horizon)
    lengths = np.empty((5, 2, 210), np.int64)
    near_winners._play_each(rows, playing.new_board(instance, 129), 125, horizon, lengths)
    assert difference(rows, instance, lengths) is None
    assert lengths.max() == horizon or horizon > lengths.max() > 256


def test_rival_rows_are_judged_as_each_is_alone(monkeypatch):
    rng, verdicts = random.Random(3), []
    for rows, instance, _ in cases(3, 300):
        z, table = instance.min_s, Table(rows[1 : instance.min_s])
        menu = [(0, *rng.sample((few, z - few - rng.randint(0, z - few) // 4), 2), 0) for few in
                rng.choices(range(min(z, 4) + 1), k=rng.choice((12, 40, 100)))]  # fmt: skip
        menu[rng.randrange(len(menu))] = rng.choice(((1, 0, 0, 0), tuple(rows[z].tolist())))
        together = winning_rows(table, menu, instance)
        with monkeypatch.context() as patch:
            patch.setattr(screen, "TUNING", screen.TUNING._replace(worth_lanes=1000))
            assert together == winning_rows(table, menu, instance)
        verdicts += together
    assert min(verdicts.count(True), verdicts.count(False)) > 2000


def test_two_workers_share_the_groups(monkeypatch):
    instance = Instance(9, 9, 4, 200, 150)
    expected = verify(PUBLISHED, instance, jobs=1)
    monkeypatch.setattr(playing, "BATCH_STEPS", 1)
    assert verify(PUBLISHED, instance, jobs=2) == expected
    assert verify(PUBLISHED, replace(instance, horizon=50), jobs=2) == verify(
        PUBLISHED, replace(instance, horizon=50), jobs=1
    )


_FIGURES = """
from stonefield.models.field import Instance
from stonefield.results import load_table
from stonefield.verify.field.verifier import settle
for name in ("published", "every-s-100"):
    print(*settle(load_table(name).first(127), Instance(max_s=127)))
"""


@pytest.mark.slow  # it compiles the kernels for a second CPU
def test_a_cpu_without_avx2_gives_the_same_answers_and_steps():
    """The portable shuffle is the one that Arm runs."""
    generic = {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": ""}
    native, portable = (
        subprocess.check_output([sys.executable, "-P", "-c", _FIGURES], env=os.environ | cpu)
        for cpu in ({}, generic)
    )
    assert native == portable and native.count(b"Wins all 310,000 games") == 2
