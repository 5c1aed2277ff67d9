"""The sweep in vector lanes, held to the simulator and to the plain checker."""

import os
import random
import subprocess
import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from llvmlite.binding import get_host_cpu_features
from near_winners import SMALL_EDGES, difference, near_winner, plain_difference, play_each, within

from stonefield.models.field import Instance, Table, parse_table
from stonefield.results import load_table
from stonefield.verify.field import playing, verify, winning_rows
from stonefield.verify.field.kernels import lanes, screen
from stonefield.verify.field.kernels.lookup import BYTE, WORD

PUBLISHED = load_table("published")
GOES_UP = parse_table("0 0 1 0\n0 1 1 0\n1 0 2 0\n0 4 0 0\nz>=5: 0 1 z-1 0")


@pytest.fixture(autouse=True)
def lanes_for_two_sizes(monkeypatch):
    monkeypatch.setattr(playing, "FEW_SIZES", 1)


def cases(seed, count, edges=SMALL_EDGES):
    rng = random.Random(seed)
    return [near_winner(rng, 12, edges) for _ in range(count)]


def test_near_winners_agree_with_the_simulator():
    seen = set()
    for rows, instance, lengths in cases(0, 700):
        assert difference(rows, instance, lengths) is None
        wins = lengths.min() >= 0
        seen.add(("backwards", wins) if rows[:, ::3].any() else ("forwards", wins))
        seen.add(("two widths", wins and instance.min_s <= BYTE < instance.max_s - 1))
        seen.add(("a large row goes back", wins and rows[BYTE + 1 :, ::3].any()))
        seen.add(("two groups", wins and len(lengths) > lanes.LANES))
        seen.add(("over 127 moves", wins and lengths.max() > 127))
    assert len(seen) == 12, seen


@pytest.mark.slow  # it compiles lanes of 32 bits
def test_near_winners_on_both_sides_of_a_word_agree_with_the_simulator():
    seen = set()
    for rows, instance, lengths in cases(0, 400, (WORD,)):
        assert difference(rows, instance, lengths) is None
        if instance.min_s <= WORD < instance.max_s:
            seen.add((rows[:, ::3].any(), lengths.min() >= 0))
    assert len(seen) == 4


def test_near_winners_agree_with_the_plain_checker():
    for rows, instance, lengths in cases(1, 80):
        if lengths.size < 60:
            assert plain_difference(rows, instance, lengths) is None


@pytest.mark.parametrize("name", ["published", "every-s-100"])
def test_streams_that_settle_or_glide_on_larger_fields(name, tables=60):
    rng, table, wins = random.Random(name), load_table(name), 0
    for _ in range(tables):
        first, count = rng.randint(4, 190), rng.choice((1, 5, 5, 65))
        n, m = rng.randint(1, 14), rng.randint(1, 14)
        rows = rng.choice((table, table.transposed())).array(first + count - 1)
        for z in rng.choices(range(4, len(rows)), k=rng.randrange(4)):
            few = rng.randint(1, 3)
            rows[z, 1:3] = rng.sample((few, max(z - few - rng.randrange(2), 1)), 2)
        lengths = np.empty((count, n, m), np.int64)
        play_each(rows, playing.new_board(Instance(n, m), 255), first, 200, lengths)
        horizon = max(int(lengths.max()) - (rng.random() < 0.2), 0)
        lengths = within(lengths, horizon)
        assert difference(rows, Instance(n, m, first, len(rows) - 1, horizon), lengths) is None
        wins += lengths.min() >= 0
    assert tables // 4 < wins < tables


def test_the_comparison_notices_a_wrong_length():
    rows, instance, lengths = next(case for case in cases(0, 50) if case[2].min() >= 0)
    lengths[-1, -1, -1] += 1
    assert difference(rows, instance, lengths) and plain_difference(rows, instance, lengths)


@pytest.mark.parametrize("delays", [1, 3, 12])
def test_streams_that_outgrow_their_room_change_no_answer(monkeypatch, delays):
    monkeypatch.setattr(lanes, "MOST_DELAYS", delays)
    for case in cases(delays, 150):
        assert difference(*case) is None


@pytest.mark.parametrize(("first", "last"), [(60, 62), (126, 130), (130, 130)])
def test_work_inside_one_size_is_divided_and_changes_no_answer(monkeypatch, first, last):
    monkeypatch.setattr(playing, "BATCH_STEPS", 0)
    rows, lengths = GOES_UP.array(last), np.empty((last - first + 1, 16, 16), np.int64)
    play_each(rows, playing.new_board(Instance(16, 16), last), first, 300, lengths)
    for horizon in (int(lengths.max()), int(lengths.max()) - 1):
        instance = Instance(16, 16, first, last, horizon)
        assert difference(rows, instance, within(lengths, horizon)) is None
    done = playing.batches(rows, replace(instance, horizon=300), first, last, 1)
    assert {batch.first > BYTE for batch in done if batch.begun} == {first > BYTE, last > BYTE}


@pytest.mark.parametrize("horizon", [127, 128, 255, 256, 32_767, 32_768, 100_000])
def test_lengths_and_horizons_on_both_sides_of_a_byte_and_of_two(horizon):
    rows, instance = PUBLISHED.array(129), Instance(2, 210, 125, 129, horizon)
    lengths = np.empty((5, 2, 210), np.int64)
    play_each(rows, playing.new_board(instance, 129), 125, horizon, lengths)
    assert difference(rows, instance, lengths) is None
    assert lengths.max() == horizon or horizon > lengths.max() > 256


@pytest.mark.parametrize(
    "edges",
    [
        (8, 8, 16, 64, BYTE - 12),
        pytest.param((BYTE, 160), marks=pytest.mark.slow),  # these compile wider lanes
        pytest.param((WORD,), marks=pytest.mark.slow),
    ],
)
def test_rival_rows_are_judged_as_each_is_alone(monkeypatch, edges):
    rng, verdicts = random.Random(3), Counter()
    for rows, instance, _ in cases(3, 150, edges):
        z, table = instance.min_s, Table(rows[1 : instance.min_s])
        menu = [(0, *rng.sample((few, z - few - rng.randint(0, z - few) // 4), 2), 0) for few in
                rng.choices(range(min(z, 4) + 1), k=rng.choice((25, 40, 150)))]  # fmt: skip
        menu[rng.randrange(len(menu))] = rng.choice(((1, 0, 0, 0), tuple(rows[z].tolist())))
        together = winning_rows(table, menu, instance)
        with monkeypatch.context() as patch:
            patch.setattr(screen, "TUNING", screen.TUNING._replace(lanes_area=0))
            assert together == winning_rows(table, menu, instance)
        verdicts.update((rows[:z, ::3].any(), wins) for wins in together)
    assert len(verdicts) == 4 and min(verdicts.values()) > 100, verdicts


def test_two_workers_share_the_groups(monkeypatch):
    instance = Instance(9, 9, 4, 200, 150)
    expected = verify(PUBLISHED, instance, jobs=1)
    monkeypatch.setattr(playing, "BATCH_STEPS", 1)
    assert verify(PUBLISHED, instance, jobs=2) == expected
    assert verify(PUBLISHED, replace(instance, horizon=50), jobs=2) == verify(
        PUBLISHED, replace(instance, horizon=50), jobs=1
    )


_FIGURES = """
import random
from near_winners import near_winner
from stonefield.models.field import Instance
from stonefield.results import load_table
from stonefield.verify.field.playing import batches
from stonefield.verify.field.verifier import settle
for name in ("published", "every-s-100"):
    print(*settle(load_table(name).first(303), Instance(max_s=303)))
rng = random.Random(0)
for _ in range(600):
    rows, instance, _ = near_winner(rng, 6)
    print(*batches(rows, instance, instance.min_s, instance.max_s, 1))
"""


@pytest.mark.slow  # it compiles the kernels for other CPUs
@pytest.mark.parametrize("features", ["", "+avx2"])
def test_every_cpu_gives_the_same_answers_and_steps(features):
    """With no features the code is the portable one, which Arm runs."""
    if features and features not in get_host_cpu_features().flatten().split(","):
        pytest.skip("this CPU has no AVX2")
    here = os.environ | {"PYTHONPATH": str(Path(__file__).parents[2] / "benchmarks")}
    other = here | {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": features}
    native, emulated = (
        subprocess.check_output([sys.executable, "-P", "-c", _FIGURES], env=environment)
        for environment in (here, other)
    )
    assert native == emulated and native.count(b"Wins all 750,000 games") == 2
