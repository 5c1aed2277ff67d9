"""Instances, tables and the formulas of tails."""

import random

import numpy as np
import pytest

from stonefield.models import InputError
from stonefield.models.field import Instance, Table, parse_table
from stonefield.models.field.formula import Formula, parse_formula
from stonefield.models.field.table import tail_fault
from stonefield.results import load_table

PUBLISHED = load_table("published")


def test_the_defaults_are_the_contest_instance():
    assert Instance() == Instance(50, 50, 4, 100, 300)
    assert (Instance().games, Instance().distance) == (242_500, 98)
    assert Instance(max_s=None).games is None


@pytest.mark.parametrize(
    ("name", "low", "high"),
    [("max_n", 1, 1000), ("max_m", 1, 1000), ("max_s", 1, 10**6), ("horizon", 0, 10**5)],
)
def test_limits(name, low, high):
    for value in (low, np.int64(high)):
        assert getattr(Instance(min_s=1, **{name: value}), name) == value
    for value in (low - 1, high + 1, 2.5, "3"):
        with pytest.raises(InputError, match=f"--{name.replace('_', '-')} .* {low} to {high:,}"):
            Instance(min_s=1, **{name: value})


def test_an_instance_has_games():
    with pytest.raises(InputError, match="--max-s 3 is below --min-s 4"):
        Instance(max_s=3)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([(0, 1, 0)], "four whole numbers"),
        ([(0, 1, 0, 0), (0, 1)], "four whole numbers"),
        ([(0, 0.5, 0, 0)], "four whole numbers"),
        ([(0, 1, 0, 0), (0, 3, -1, 0)], "row 2 has a negative entry, down = -1"),
        ([(0, 1, 1, 0)], "row 1 sends 2 stones from a pile of 1"),
        ([(2**32, 0, 0, 0)], "row 1 sends"),
        ([(2**62,) * 4], "row 1 sends"),
    ],
)
def test_no_table_holds_a_bad_row(rows, message):
    with pytest.raises(InputError, match=message):
        Table(rows)


@pytest.mark.parametrize("row", [(Formula(1, 0),), (0, 1, 0, 0), (Formula(0, 0, 0),) * 4])
def test_a_tail_row_is_four_formulas(row):
    with pytest.raises(InputError, match="four formulas"):
        Table([], [row])


def test_a_rule_has_every_row_and_a_table_only_its_own():
    assert PUBLISHED.row(10**9) == (0, 2, 10**9 - 3, 0)
    assert PUBLISHED.array(10**6)[-1].tolist() == [0, 2, 999_997, 0]
    with pytest.raises(InputError, match="no row 8"):
        PUBLISHED.first(7).row(8)
    with pytest.raises(InputError, match="row 8 is missing"):
        PUBLISHED.first(7).array(8)


def test_a_table_cannot_be_changed_from_outside():
    rows = np.array([[0, 1, 0, 0]], np.int32)
    table = Table(rows)
    rows[0, 1] = table.array(1)[1, 1] = 9
    assert table.row(1) == (0, 1, 0, 0)


def test_the_contest_format():
    assert str(PUBLISHED.first(4)) == "0 1 0 0\n0 2 0 0\n0 0 3 0\n0 2 1 0\n"


def test_transposing_swaps_right_with_down_and_up_with_left():
    assert Table([(0, 0, 0, 0)] * 9 + [(1, 2, 3, 4)]).transposed().row(10) == (4, 3, 2, 1)
    assert PUBLISHED.transposed().row(50) == (0, 47, 2, 0)


def test_the_shortest_form_has_the_same_rows():
    menu = ["0 1 z-1 0", "0 z-1 0 0", "0 z/2 (z+1)/2 0", "0 1 0 0"]
    rng, shortened = random.Random(0), 0
    for _ in range(200):
        plain, cycle = rng.randint(0, 5), rng.choices(menu, k=rng.randint(1, 3))
        period = len(cycle) * rng.randint(1, 3)
        lines = [f"{z}: 0 1 {rng.choice((0, z - 1))} 0" for z in range(1, plain + 1)]
        for z in range(plain + 1, plain + period + 1):
            lines.append(f"{z}, {z + period}, ...: {cycle[z % len(cycle)]}")
        rule = parse_table("\n".join(lines))
        short = rule.shortest()
        assert short.array(60)[1:].tolist() == [list(rule.row(z)) for z in range(1, 61)]
        assert short.period <= len(cycle) and parse_table(str(short)) == short
        shortened += short.plain < rule.plain
    assert shortened > 20


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("z-3", lambda z: z - 3),
        ("2z/3", lambda z: 2 * z // 3),
        ("z-z/2", lambda z: z - z // 2),
        ("z/^3", lambda z: -(-z // 3)),
        ("(z/2+1)/^3", lambda z: -(-(z // 2 + 1) // 3)),
        ("5-(z+1)/4", lambda z: 5 - (z + 1) // 4),
        ("z/2/2", lambda z: z // 4),
        ("3*(z-1)-2z", lambda z: z - 3),
        ("(4z+3)/2", lambda z: 2 * z + 1),
    ],
)
def test_formulas_mean_what_they_say(text, meaning):
    formula = parse_formula(text)
    assert [formula(z) for z in range(50)] == [meaning(z) for z in range(50)]
    assert parse_formula(str(formula)) == formula


def test_the_first_bad_size_of_a_tail_is_the_one_found_by_trial():
    rng, firsts = random.Random(0), set()
    for _ in range(1500):
        start, period = rng.randint(1, 30), rng.randint(1, 4)
        row = tuple(
            Formula(rng.choice((0, 0, 0, 1, 1, -1)), rng.randint(-3, 12), rng.randint(1, 4))
            for _ in range(4)
        )
        sent = ((z, [entry(z) for entry in row]) for z in range(start, 400, period))
        first = next((z for z, parts in sent if min(parts) < 0 or sum(parts) > z), None)
        fault = tail_fault(row, start, period)
        assert fault is None if first is None else f"at z = {first}:" in fault
        firsts.add(first and first > start)
    assert firsts == {None, True, False}


@pytest.mark.parametrize(
    ("tail", "loss"),
    [
        ("z>=5: 0 2 z-3 0", 3),
        ("z>=5: 0 z 0 0", 0),
        ("z>=5: 1 2 1 0", 4),
        ("5, 7, ...: 0 1 z-1 0\n6, 8, ...: 0 z-5 1 0", 5),
        ("z>=5: 0 z/2 1 0", None),
    ],
)
def test_the_heavy_piles_loss(tail, loss):
    assert parse_table("0 1 0 0\n" * 4 + tail).heavy_loss == loss


def test_a_table_is_indexed_by_the_size_of_a_pile():
    rule = Table([(0, 1, 0, 0)], [(Formula(0, 0), Formula(0, 1), Formula(1, -1), Formula(0, 0))])
    table = rule.first(3)
    assert (len(table), len(rule), table[2], rule[50]) == (3, 2, (0, 1, 1, 0), (0, 1, 49, 0))
    assert list(table) == table[:] == rule[1:4] == list(reversed(table))[::-1]
    assert Table(table) == table and Table([])
    assert "<th>2, 3, …</th><td>0</td><td>1</td><td>z-1</td>" in rule._repr_html_()
    assert rule.first(10_000)._repr_html_().count("<tr>") < 40
    for z in (0, -1, 4):
        with pytest.raises(IndexError, match="size of a pile"):
            table[z]
