"""Many whole tables in one call, held to `verify` on each."""

import itertools

import numpy as np
import pytest
from near_winners import play_each

from stonefield.models import InputError
from stonefield.models.field import GeneralInstance, Instance, Table, parse_table
from stonefield.results import load_table
from stonefield.verify.field import verify, winning, winning_rows, winning_tables
from stonefield.verify.field.kernels.simulator import new_board

PUBLISHED = load_table("published")
GOES_UP = parse_table("1: 0 0 1 0\n2: 0 1 1 0\n3: 1 0 2 0\n4: 0 4 0 0\nz>=5: 0 1 z-1 0")
SMALL = Instance(3, 3, 4, 6)


def mutants(table, max_s, count):
    """Each differs in up to two rows from the table, or from the mutant before it."""
    rng = np.random.default_rng(max_s)
    tables = np.tile(table.array(max_s)[1:], (count, 1, 1))
    for k in range(count):
        tables[k] = tables[k - 1 if rng.random() < 0.3 else k]
        for z in rng.integers(1, max_s + 1, rng.integers(3)):
            odds = rng.choice(
                [(0, 0.5, 0.5, 0, 0), (0, 0.1, 0.8, 0, 0.1), [0.2] * 5], p=(0.5, 0.4, 0.1)
            )
            tables[k, z - 1] = rng.multinomial(z, odds)[:4]
    return tables


@pytest.mark.parametrize(
    ("table", "instance"),
    [
        (PUBLISHED, Instance(4, 5, 4, 12, 16)),
        (PUBLISHED, Instance(3, 3, 100, 140, 200)),
        (GOES_UP, Instance(3, 2, 5, 140, 300)),
        (PUBLISHED, Instance(1, 3, 9, 9, 6)),
    ],
)
def test_each_table_is_judged_as_it_is_alone(table, instance, monkeypatch):
    tables = mutants(table, instance.max_s, 120)
    expected = [bool(verify(Table(rows), instance, jobs=1)) for rows in tables]
    assert 5 < sum(expected) < len(expected) - 5
    assert winning_tables(tables, instance).tolist() == expected
    monkeypatch.setattr(winning, "_CHUNK", 300)
    monkeypatch.setattr(winning, "BATCH_STEPS", 0)
    assert winning_tables(tables[::-1], instance).tolist() == expected[::-1]


@pytest.mark.parametrize("sides", [(1, 1), (1, 2), (2, 1), (1, 4), (4, 1), (2, 2), (2, 3)])
def test_going_back_loses_only_from_min_s_on_and_where_the_field_has_room(sides):
    rng, ways = np.random.default_rng(0), np.arange(5)
    odds = rng.dirichlet([1] * 5, (150, 3)) * (rng.random((150, 3, 5)) < 0.5) + (ways % 3 > 0) / 99
    tables = rng.multinomial([1, 2, 3], odds / odds.sum(axis=2, keepdims=True))[..., :4]
    for min_s, horizon in itertools.product((1, 2, 3), (0, 1, 3, 20)):
        instance = Instance(*sides, min_s, 3, horizon)
        board, lengths = new_board(instance, 3), np.empty((4 - min_s, *sides), np.int64)
        for rows, wins in zip(tables, winning_tables(tables, instance), strict=True):
            play_each(Table(rows).array(3), board, min_s, horizon, lengths)
            assert wins == (lengths.min() >= 0), (instance, rows)


def test_any_array_of_whole_numbers_will_do_and_is_left_as_it_is():
    tables = mutants(PUBLISHED, 6, 20)
    expected, before = winning_tables(tables, SMALL), tables.copy()
    assert expected.dtype == bool and expected.any() and (tables == before).all()
    kinds = (np.uint8, np.int8, np.uint64, ">i8")
    for same in (tables.tolist(), np.asfortranarray(tables), *map(tables.astype, kinds)):
        assert (winning_tables(same, SMALL) == expected).all()
    assert winning_tables([], SMALL).shape == winning_tables(tables[:0], SMALL).shape == (0,)
    assert winning_tables([PUBLISHED.first(6)[:]], SMALL).tolist() == [True]


@pytest.mark.parametrize(
    ("tables", "instance", "message"),
    [
        (np.zeros((2, 7, 4), int), SMALL, r"no row for z = 0.*tables\[:, 1:\]"),
        (np.zeros((6, 4), int), SMALL, r"pass \[table\]"),
        (np.zeros((2, 5, 4), int), SMALL, r"\(K, 6, 4\) for max_s = 6, not \(2, 5, 4\)"),
        (np.zeros((2, 6, 5), int), SMALL, "shape"),
        (np.zeros((2, 6, 4)), SMALL, "whole numbers, not float64"),
        (np.zeros((2, 6, 4), bool), SMALL, "whole numbers, not bool"),
        ([[[0] * 4] * 6, [[0] * 4] * 5], SMALL, "must all have 6 rows"),
        ("published", SMALL, "shape"),
        (np.zeros((2, 6, 4), int), Instance(max_s=None), "needs a number for max_s"),
        (np.zeros((2, 6, 4), int), GeneralInstance(max_s=6), "needs a number for each"),
    ],
)
def test_a_wrong_shape_or_type_is_refused(tables, instance, message):
    with pytest.raises(InputError, match=message):
        winning_tables(tables, instance)


@pytest.mark.parametrize(
    ("row", "kind", "fault"),
    [
        ((0, 3, 3, 0), np.int32, "sends 6 stones from a pile of 5"),
        ((0, 3, -1, 0), np.int8, "has a negative entry, down = -1"),
        ((128, 128, 0, 0), np.uint8, "sends 256 stones"),
        ((0, 2**32 + 1, 1, 0), np.int64, "sends 4294967298 stones"),
        ((2**62,) * 4, np.int64, "sends 18446744073709551616 stones"),
    ],
)
def test_an_illegal_row_is_refused_with_its_place_before_any_play(row, kind, fault, monkeypatch):
    monkeypatch.setattr(winning, "_next_survivor", None)
    tables = np.zeros((5000, 6, 4), kind)
    tables[4321, 4] = row
    with pytest.raises(InputError, match=rf"tables\[4321, 4\], the row for z = 5, {fault}"):
        winning_tables(tables, SMALL)


@pytest.mark.parametrize("row", [(0, 1.5, 1, 0), (0, "1", 1, 0), (0, 1, 1), 4])
def test_a_candidate_row_must_be_four_whole_numbers(row):
    with pytest.raises(InputError, match="candidate 2 is not four whole numbers"):
        winning_rows(PUBLISHED.first(3), [(0, 1, 1, 0), row], SMALL)


def test_candidates_must_be_a_list():
    with pytest.raises(InputError, match="expected a list of candidates, not int"):
        winning_rows(PUBLISHED.first(3), 4, SMALL)
