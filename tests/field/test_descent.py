"""The periodic engine's kernels, held to the simulator and to brute force."""

import itertools
import random

import numpy as np
import pytest
from near_winners import near_winner

from stonefield.models.field import Instance
from stonefield.search.field.question import Question
from stonefield.search.field.rows.candidates import START, Candidates
from stonefield.search.field.rows.descent import Descent, Path
from stonefield.search.field.rows.quick import new_quick, play_by_streams, take_row
from stonefield.verify.field.kernels.codes import UNSETTLED, WON
from stonefield.verify.field.kernels.simulator import new_board
from stonefield.verify.field.playing import play_game
from stonefield.verify.runtime.compiler import kernel


@kernel
def by_streams(rows, quick, n, m, s):
    for z in range(len(rows)):
        take_row(quick, rows, z, 0)
    return play_by_streams(quick, n, m, s)[0]


def test_skipping_rounds_keeps_the_exact_length():
    rng, won = random.Random(0), 0
    for _ in range(400):
        rows, small, _ = near_winner(rng, bases=12)
        (n, m), s = rng.sample((rng.randint(1, 6), rng.randint(1, 60)), 2), small.min_s
        instance = Instance(n, m, s, s, 900)
        end, length = play_game(rows, new_board(instance, s), n, m, s, 900, True)
        ends = []
        for horizon in (900, length, max(length - 1, 0)):
            quick = new_quick(Instance(n, m, s, s, horizon), len(rows))
            ends.append(by_streams(rows, quick, n, m, s))
            assert not quick.streams.any()
        if ends[0] != UNSETTLED and not rows[:, ::3].any():
            assert (ends[0] == WON) == (end == WON)
        if ends[0] == WON and length:
            assert ends[1] == WON != ends[2]
            won += 1
    assert won > 50


@pytest.mark.parametrize("budget", [1, 10**9])
def test_a_descent_proposes_just_the_rules_that_win_its_fields(budget):
    instance = Instance(4, 3, 4, 12, 14)
    candidates, fields = Candidates(Question(instance)), [(1, 3), (4, 1), (4, 3)]
    menus = {z: candidates.page(z, START, 2 if z == 1 else 4)[0] for z in range(1, 6)}
    board, expected = new_board(instance, 12), set()
    for choices in itertools.product(*(menus[z].tolist() for z in menus)):
        rows = np.zeros((13, 4), np.int32)
        for z in range(1, 13):
            start, *row, heavy = choices[z - 1 if z < 4 else 3 + z % 2][:6]
            rows[z] = row
            rows[z, heavy] += z - start
        games = itertools.product(range(4, 13), fields)
        if all(play_game(rows, board, *field, s, 14, True)[0] == WON for s, field in games):
            expected.add(rows.tobytes())
    path, found = Path(), []
    while not path.exhausted:  # afresh each time, as after a checkpoint
        descent = Descent(Question(instance), np.arange(4, 13), 4, 2, menus.__getitem__)
        if descent.advance(path, budget):
            found.append(descent.rows.tobytes())
    assert expected and sorted(found) == sorted(expected)
