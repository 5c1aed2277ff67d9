"""The fast verifier, held to published values and to the plain checker."""

import itertools
import random
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from stonefield.models import InputError
from stonefield.models.field import GeneralInstance, Instance, Table, parse_table
from stonefield.results import load_table
from stonefield.verify.field import (
    Failure,
    Reason,
    crosscheck,
    crosscheck_field,
    game_lengths,
    plain,
    playing,
    verify,
    winning_rows,
)
from stonefield.verify.field.kernels import streams, sweep
from stonefield.verify.field.verifier import settle

PUBLISHED, EVERY_S = load_table("published"), load_table("every-s-100")


def plain_length(table, n, m, s, horizon):
    result = plain.play(table.array(s).tolist().__getitem__, n, m, s, horizon)
    return -1 if isinstance(result, str) else result


def flowing_table(rng, size):
    """Rows that split at random, so that streams are long and all different. From 4 on they send
    stones both ways, and the smaller ones walk right or down."""
    rows = [rng.choice([(0, z, 0, 0), (0, 0, z, 0)]) for z in (1, 2, 3)]
    if rng.random() < 0.7:
        rows = [(0, 1, 0, 0), (0, 1, 1, 0), (0, 1, 1, 0)]
    for z in range(4, size + 1):
        sent = rng.randint(2, z)
        right = rng.randint(1, sent - 1)
        rows.append((0, right, sent - right, 0))
    return Table(rows)


def test_the_published_table_gives_the_published_numbers():
    verdict = verify(PUBLISHED, Instance(), jobs=1)
    assert verdict and verdict.instance.games == 242_500
    assert (verdict.worst_moves, verdict.total_moves) == (195, 21_454_983)


@pytest.mark.parametrize("jobs", [1, 2])
def test_the_published_rule_first_loses_at_505(jobs):
    verdict = verify(PUBLISHED, Instance(max_s=510), jobs=jobs)
    assert verdict.wins is False and not verdict and verdict.played_to == 504
    assert verdict.failure == Failure(1, 50, 505, Reason.HORIZON, 300)


@pytest.mark.parametrize(
    ("row", "horizon", "failure"),
    [
        ((0, 2, 0, 0), 9, Failure(2, 1, 2, Reason.STUCK, 0)),
        ((0, 0, 0, 0), 9, Failure(1, 2, 2, Reason.STUCK, 0)),
        ((0, 1, 1, 0), 1, Failure(1, 2, 2, Reason.HORIZON, 1)),
        ((0, 1, 0, 1), 9, Failure(1, 2, 2, Reason.LEAVES, 2)),
    ],
)
def test_a_loss_names_the_first_game_and_why(row, horizon, failure):
    assert verify(Table([(0, 1, 0, 0), row]), Instance(2, 2, 2, 2, horizon)).failure == failure


def test_a_long_table_gets_the_figures_and_the_loss_that_playing_it_gives():
    rng, seen = random.Random(4), Counter()
    for _ in range(120):
        period, lines = rng.randint(1, 4), [f"0 {z} 0 0" for z in range(1, 8)]
        for z in range(8, 8 + period):
            lines.append(f"{z}, {z + period}, ...: 0 z-{rng.randint(1, 6)} {rng.randint(0, 1)} 0")
        rule = rng.choice((PUBLISHED, EVERY_S, *[parse_table("\n".join(lines))] * 3))
        max_n, max_s = 3 if rule in (PUBLISHED, EVERY_S) else 1, rng.randint(256, 500)
        rows = rule.array(max_s)
        if changed := rng.random() < 0.3:
            rows[rng.randint(8, max_s), 1:3] = rng.choice(((1, 1), (0, 0), (4, 3)))
        table = Table(rows[1:])
        instance = Instance(max_n, 3, rng.choice((4, 250)), max_s, rng.choice((9, 40)))
        played, proved = settle(table, instance)[0], verify(table, instance, jobs=1)
        assert replace(proved, played_to=played.played_to, argument="") == played
        assert changed or verify(rule, instance, jobs=1).total_moves == played.total_moves
        seen[proved.wins, bool(proved.argument)] += 1
    assert min(seen[True, True], seen[False, False]) > 20 and seen[True, False], seen


def test_a_million_rows_are_proved_by_their_rule():
    verdict = verify(EVERY_S.first(10**6), Instance(2, 2, 4, 10**6, 4), jobs=1)
    period = sum(game_lengths(EVERY_S, Instance(2, 2), s).sum() for s in range(100, 104))
    before = verify(EVERY_S, Instance(2, 2, 4, 100), jobs=1).total_moves
    assert verdict.total_moves == before + period * (10**6 - 100) // 4
    assert verdict.played_to < 100 and "Rows 4 on are a tail of period 4." in str(verdict)
    general = verify(EVERY_S, GeneralInstance(2, 2, 4, 10**6, "2*max(N,M)"), jobs=1)
    assert general and general.total_moves == verdict.total_moves


def test_the_one_cell_field_is_won_in_no_moves_by_any_table():
    verdict = verify(Table([(1, 0, 0, 0), (0, 0, 1, 1)]), Instance(1, 1, 1, 2, 0))
    assert verdict and verdict.worst_moves == verdict.total_moves == 0


def test_a_game_may_take_exactly_the_horizon():
    assert verify(PUBLISHED, Instance(horizon=195), jobs=1)
    assert verify(PUBLISHED, Instance(horizon=194), jobs=1).failure.reason == Reason.HORIZON


def test_random_tables_agree_with_the_plain_checker():
    assert crosscheck_field(400, seed=0) is None


def test_the_random_cases_hold_every_ending_and_wins_that_move_up_or_left():
    seen = set()
    for number in range(300):
        table, instance = crosscheck.random_case(random.Random(f"0 {number}"))
        verdict = verify(table, instance, jobs=1)
        backwards = bool(table.array(table.plain)[:, ::3].any())
        seen.add(verdict.failure.reason if verdict.failure else backwards)
    assert seen == {*Reason, True, False}


def test_the_crosscheck_notices_a_wrong_verifier(monkeypatch):
    monkeypatch.setattr(crosscheck, "game_lengths", lambda *given: game_lengths(*given) + 1)
    assert "fast" in crosscheck_field(20).detail


def test_small_rows_that_move_up_or_left_agree_on_larger_fields():
    rng, won = random.Random(1), 0
    for _ in range(60):
        rows = PUBLISHED.array(9)[1:]
        z = rng.randint(1, 3)
        rows[z - 1] = np.bincount(rng.choices(range(4), (1, 3, 3, 1), k=z), minlength=4)
        table, instance = Table(rows), Instance(8, 9, 8, 9, 40)
        assert crosscheck.compare(table, instance) is None, str(table)
        won += rows[:, ::3].any() and (game_lengths(table, instance, 9)[1:, 1:] > 0).any()
    assert won


@pytest.mark.parametrize("half", [2, 12, 40, 150, 600])
def test_a_tiny_arena_changes_no_answer(monkeypatch, half):
    stores = []

    def cramped(instance):
        store = streams.new_store(instance)._replace(arena=np.zeros(2 * half, np.int32))
        store.tally[streams.CROWDED] = half // 4
        stores.append(store)
        return store

    monkeypatch.setattr(sweep, "new_store", cramped)
    rng = random.Random(half)
    cases = [crosscheck.random_case(rng) for _ in range(30)]
    for table, instance in [*cases, (PUBLISHED, Instance(8, 8, 17, 20, 60))]:
        assert crosscheck.compare(table, instance) is None, (str(table), instance)
    assert any(store.tally[streams.SPACE] for store in stores), "no arena was ever tidied"


def test_long_streams_on_large_fields_survive_tidying(monkeypatch):
    stores = []

    def watched(instance):
        stores.append(streams.new_store(instance))
        return stores[-1]

    monkeypatch.setattr(sweep, "new_store", watched)
    rng, s = random.Random(2), 3000
    rows = PUBLISHED.array(s)[1:]
    rows[6:, 1:3] = [(rng.randint(2, 6), rng.randint(2, 6)) for _ in range(s - 6)]
    rows[6:12] = PUBLISHED.array(12)[7:]
    table, instance = Table(rows), Instance(40, 40, s, s, 5000)
    lengths = game_lengths(table, instance, s)
    assert stores[0].tally[streams.EPOCH] > 1, "the arena was never tidied"
    assert (lengths > 300).sum() > 30
    for n, m in [(1, 40), (40, 1), (2, 39), (39, 3), (6, 6)]:
        assert lengths[n - 1, m - 1] == plain_length(table, n, m, s, 5000), (n, m)
    rows, board = table.array(s), sweep.new_workspace(instance, s).board
    for n, m in itertools.product((13, 27, 40), repeat=2):
        end, moves = playing.play_game(rows, board, n, m, s, 5000, False)
        assert lengths[n - 1, m - 1] == (moves if end == playing.WON else -1), (n, m)


@pytest.mark.parametrize("seed", range(6))
def test_spreading_tables_agree_on_larger_fields(seed):
    rng = random.Random(seed)
    s = rng.randint(30, 200)
    table = flowing_table(rng, s) if seed % 2 else PUBLISHED
    lengths = game_lengths(table, Instance(30, 25, s, s, 150), s)
    for _ in range(25):
        n, m = rng.randint(1, 30), rng.randint(1, 25)
        assert lengths[n - 1, m - 1] == plain_length(table, n, m, s, 150), (n, m)


def test_transposing_a_table_transposes_its_games():
    lengths = game_lengths(PUBLISHED, Instance(20, 31), 77)
    assert (game_lengths(PUBLISHED.transposed(), Instance(31, 20), 77) == lengths.T).all()


def test_a_batch_of_candidates_is_judged_as_each_is_alone():
    for z, instance in itertools.product((4, 6, 7), (Instance(6, 7, horizon=20), Instance(1, 5))):
        rows = [row for row in itertools.product(range(z + 1), repeat=4) if sum(row) <= z]
        before = PUBLISHED.array(z - 1)[1:].tolist()
        alone = replace(instance, min_s=z, max_s=z)
        expected = [bool(verify(Table([*before, row]), alone, jobs=1)) for row in rows]
        assert winning_rows(Table(before), rows, instance) == expected
        assert any(expected) and not all(expected)


def test_a_candidate_that_is_no_row_is_refused():
    with pytest.raises(InputError, match="candidate 2 sends 5 stones from a pile of 4"):
        winning_rows(PUBLISHED.first(3), [(0, 1, 1, 0), (0, 4, 1, 0)], Instance())


def test_progress_rises_to_the_number_of_games():
    seen = []
    verify(PUBLISHED, Instance(), jobs=1, progress=lambda done, total: seen.append((done, total)))
    assert seen == sorted(seen) and seen[-1] == (242_500, 242_500)


def test_the_longest_sides():
    instance = Instance(1000, 1000, 4, 4, 100_000)
    lengths = game_lengths(PUBLISHED, instance, 4)
    for n, m in [(1000, 1000), (1, 1000), (1000, 1), (999, 2)]:
        assert lengths[n - 1, m - 1] == plain_length(PUBLISHED, n, m, 4, 100_000) > 0
    total = int(lengths.sum(dtype=np.int64))
    verdict = verify(PUBLISHED, replace(instance, max_s=6), jobs=1)
    total += sum(int(game_lengths(PUBLISHED, instance, s).sum(dtype=np.int64)) for s in (5, 6))
    assert verdict.total_moves == total > 2**31


def test_the_most_stones():
    all_right = parse_table("z>=1: 0 z 0 0")
    verdict = verify(all_right, Instance(1, 3, 999_000, 1_000_000, 2), jobs=1)
    assert (verdict.worst_moves, verdict.total_moves) == (2, 1001 * (0 + 1 + 2))


def test_the_longest_horizon():
    one_by_one = parse_table("z>=1: 0 1 0 0")  # on 1 x 2 the game takes S moves
    verdict = verify(one_by_one, Instance(1, 2, 99_999, 100_001, 100_000), jobs=1)
    assert verdict.failure == Failure(1, 2, 100_001, Reason.HORIZON, 100_000)
    assert (verdict.worst_moves, verdict.total_moves) == (100_000, 199_999)
