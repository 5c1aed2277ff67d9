"""The plain checker's sweep, held to its literal play, and tables that are checked as rules."""

import itertools
import random
from collections import Counter
from dataclasses import replace

import pytest

from stonefield.models.field import Instance, Table, parse_table
from stonefield.results import load_table
from stonefield.verify.field import (
    certificates,
    check_certificate,
    check_table,
    claim_of_win,
    plain,
)
from stonefield.verify.field.tails import folded

EVERY_S = load_table("every-s-100")


def random_claim(rng):
    """A rule that moves right and down. Its heavy part may stay, and may be empty at first."""
    rows = dict(enumerate(rng.choice((EVERY_S, load_table("published"))).first(3), 1))
    claim = plain.CertificateClaim(rng.randint(1, 4), rng.randint(1, 4), 1, None, 0, rows=rows)
    claim.horizon = rng.choice((3, 6, 12, 40))
    for z in range(4, rng.randint(5, 7)):
        right = rng.randint(1, z - 1)
        down = rng.choice((z - right, rng.randint(0, z - right)))
        claim.tail.append((rng.choice((1, 1, 2, 2, 4)), (0, right, down, 0)))
    return claim


def test_the_sweep_gives_each_game_its_length_and_says_which_are_steady():
    rng, seen = random.Random(0), Counter()
    for _ in range(150):
        claim = random_claim(rng)
        sweep = plain.Sweep(claim)
        for s in sorted(rng.sample(range(1, 40), 3)):
            outcomes = list(plain.play_each(claim, s))
            assert list(sweep.play_all(s)) == outcomes, (claim, s)
            length, steady = outcomes[-1]
            seen[steady if isinstance(length, int) else length] += 1
    assert min(seen[kind] for kind in (True, False, "late", "stuck")) >= 20, seen


def test_a_table_that_moves_up_or_left_is_played_literally_from_that_row_on(monkeypatch):
    played, play_each = [], plain.play_each
    monkeypatch.setattr(plain, "play_each", lambda c, s: played.append(s) or play_each(c, s))
    rule = parse_table("0 1 0 0\n0 2 0 0\nz>=3: z-3 3 0 0")  # row 4 is the first to go up
    assert check_table(rule, Instance(1, 3, 1, 5, 20)) and played == [4, 5]


def test_a_literal_check_uses_no_sweep_and_no_rule(monkeypatch):
    table, instance = EVERY_S.first(300), Instance(2, 2, 4, 300)
    assert "(played S = 4 to 11)" in check_table(table, instance).message
    monkeypatch.setattr(plain.Sweep, "play_all", None)
    assert "(played S = 4 to 300)" in check_table(table, instance, literal=True).message
    assert check_certificate(claim_of_win(EVERY_S, instance), literal=True)


def test_each_s_is_in_one_share():
    rows = [(0, z, 0, 0) for z in range(1, 8)]
    for bad in range(7):
        table = Table([*rows[:bad], (0, 0, 0, 0), *rows[bad + 1 :]])
        text, faults = claim_of_win(table, Instance(1, 2, 1, 7)), 0
        for k in range(3):
            try:
                plain.check(text, share=slice(k, None, 3))
            except plain.Invalid:
                faults += 1
        assert faults == 1


@pytest.mark.parametrize("period", [1, 2, 3, 7, 60])
def test_a_table_is_folded_into_the_shortest_rule_with_its_rows(period):
    rng = random.Random(period)
    for plain_rows, max_s in itertools.product((9, 100), (256, 257, 5000)):
        lines = [f"0 {rng.randint(0, z)} 0 0" for z in range(1, plain_rows + 1)]
        for z in range(plain_rows + 1, plain_rows + period + 1):
            row = rng.choice(("0 z-9 {} 0", "1 {} z-9 0", "0 {} 1 2", "z-8 0 0 {}"))
            lines.append(f"{z}, {z + period}, ...: {row.format(rng.randint(0, 6))}")
        rule = parse_table("\n".join(lines), exact=True)
        assert folded(rule.first(max_s), max_s) == rule.shortest()


@pytest.mark.parametrize("z", [4, 150, 1500, 2990, 3000])
def test_no_row_that_differs_from_the_tail_is_overlooked(z):
    rows = EVERY_S.array(3000)
    rows[z] = 0
    table, instance = Table(rows[1:]), Instance(1, 2, 4, 3000)
    assert folded(table, 3000).first(3000) == table
    assert f"S = {z} is lost" in check_table(table, instance).message
    assert not check_certificate(claim_of_win(table, instance))
    assert z == 4 or check_table(table, replace(instance, max_s=z - 1))


def test_the_checker_compares_the_rows_itself(monkeypatch):
    monkeypatch.setattr(certificates, "folded", lambda table, max_s: EVERY_S)
    with pytest.raises(RuntimeError, match="differs"):
        check_table(Table([*EVERY_S.first(299), (0, 0, 0, 0)]), Instance(2, 2, 4, 300))


def test_the_command_takes_literal(stonefield):
    flags = ("check", "contest-100", "--max-n", 3, "--max-m", 4, "--max-s", 20, "--jobs", 1)
    quick, literal = stonefield(*flags), stonefield(*flags, "--literal")
    assert quick.returncode == 0 and quick.stdout == literal.stdout
