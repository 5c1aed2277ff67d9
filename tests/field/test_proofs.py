"""The proof for every S, held to direct play far beyond its bound and to the plain checker."""

import random
from collections import Counter
from dataclasses import replace

import pytest

from stonefield.models import InputError
from stonefield.models.field import Instance, parse_table
from stonefield.results import load_table
from stonefield.verify.field import check_certificate, claim_of_win, game_lengths, plain, verify

PUBLISHED = load_table("published")
FAR = 1200


def random_rule(rng):
    """A rule with a heavy pile, and an instance for every S. The heavy part mostly moves on. Now
    and then it stays, and small piles go up or left."""
    plain_rows, period = rng.randint(3, 7), rng.choice((1, 2, 2, 2, 3, 4))
    lines = str(PUBLISHED.first(plain_rows)).splitlines()
    if rng.random() < 0.3:
        lines[0] = rng.choice(["0 1 0 0", "0 0 1 0"])
        lines[1] = rng.choice(["0 1 1 0", "0 2 0 0", "1 1 0 0", "0 0 1 1"])
    for z in range(plain_rows + 1, plain_rows + period + 1):
        light = rng.randint(1, 3)
        heavy = f"z-{min(light + rng.choice((0, 0, 1, 2)), z - 1)}"
        if rng.random() < 0.08:
            heavy = 1
        right, down = (light, heavy) if (z % 2) ^ (rng.random() < 0.2) else (heavy, light)
        lines.append(f"{z}, {z + period}, ...: 0 {right} {down} 0")
    n, m = rng.randint(1, 4), rng.randint(2, 4)
    horizon = rng.choice((n + m + 2, 20, 60, 150))
    return parse_table("\n".join(lines)), Instance(
        n, m, rng.choice((4, 4, 5, 9, 40)), None, horizon
    )


def test_the_proof_agrees_with_playing_far_beyond_its_bound():
    rng, seen = random.Random(0), Counter()
    for _ in range(700):
        rule, instance = random_rule(rng)
        proof = verify(rule, instance, jobs=1)
        played = verify(rule, replace(instance, max_s=FAR), jobs=1)
        assert (proof.wins, proof.failure) == (played.wins, played.failure), (str(rule), instance)
        if proof:
            assert proof.worst_moves == played.worst_moves and proof.played_to < FAR / 2
            s = proof.played_to + rule.period * 5_000
            same = game_lengths(rule, instance, s) == game_lengths(rule, instance, proof.played_to)
            assert same.all(), (str(rule), instance)
        seen["wins" if proof else "late" if proof.failure.s > 100 else "early"] += 1
    assert min(seen[kind] for kind in ("wins", "late", "early")) >= 12, seen


def test_the_plain_checker_reaches_the_same_verdict_by_its_own_argument():
    rng, seen = random.Random(1), Counter()
    for _ in range(200):
        rule, instance = random_rule(rng)
        instance = replace(instance, horizon=min(instance.horizon, 30))
        proof, checked = (
            verify(rule, instance, jobs=1),
            check_certificate(claim_of_win(rule, instance)),
        )
        assert checked.valid == proof.wins, (str(rule), instance)
        if lost := proof.failure:
            assert f"N = {lost.n}, M = {lost.m}, S = {lost.s} is lost" in checked.message
        else:
            assert f"at most {proof.worst_moves} moves" in checked.message
            s = 10**12 + rng.randrange(12)
            length = plain.play(rule.row, instance.max_n, instance.max_m, s, instance.horizon)
            assert length <= proof.worst_moves
        seen[proof.wins] += 1
    assert min(seen[True], seen[False]) >= 12, seen


def test_the_published_rule_loses_at_505():
    lost = verify(PUBLISHED, Instance(max_s=None), jobs=1).failure
    assert (lost.n, lost.m, lost.s) == (1, 50, 505)


def test_a_proof_says_which_bound_it_used():
    verdict = verify(parse_table("z>=1: 0 z 0 0"), Instance(1, 9, 4, None), jobs=1)
    assert verdict and verdict.worst_moves == 8
    assert f"S = 4 to {verdict.played_to} was played" in str(verdict)


@pytest.mark.parametrize("bad", range(5))
def test_one_bad_row_in_a_period_is_not_overlooked(bad):
    rows = (f"{z + 1}, {z + 6}, ...: 0 {0 if z == bad else 'z'} 0 0" for z in range(5))
    rule, instance = parse_table("\n".join(rows)), Instance(1, 2, 101, None)
    assert verify(rule, instance, jobs=1).failure.s == 101 + bad
    assert not check_certificate(claim_of_win(rule, instance))


def test_a_bad_plain_row_just_before_the_tail_is_not_overlooked():
    rows = [f"0 {z} 0 0" for z in range(1, 300)]
    rule = parse_table("\n".join([*rows, "0 0 0 0", "z>=301: 0 z 0 0"]))
    instance = Instance(1, 2, 1, None)
    assert verify(rule, instance, jobs=1).failure.s == 300
    assert "S = 300 is lost" in check_certificate(claim_of_win(rule, instance)).message


def test_a_heavy_part_that_is_empty_at_first_proves_nothing():
    rule, instance = parse_table("0 1 0 0\nz>=2: 0 2 0 z-2"), Instance(1, 2, 2, None)
    assert verify(rule, instance, jobs=1).failure.s == 3
    assert "S = 3 is lost" in check_certificate(claim_of_win(rule, instance)).message


def test_a_rule_that_halves_its_pile_is_never_said_to_win():
    rule = parse_table("z>=1: 0 (z+1)/2 0 0")
    verdict = verify(rule, Instance(1, 2, 1, None, 15), jobs=1)
    assert verdict.wins is None and not verdict and "outside what the argument" in str(verdict)
    assert verify(rule, Instance(1, 2, 1, 40_000, 15), jobs=1).failure.s == 2**15
    assert verify(rule, Instance(1, 2, 1, None, 8), jobs=1).failure.s == 2**8
    with pytest.raises(InputError, match="heavy pile"):
        claim_of_win(rule, Instance(1, 2, 1, None))


def test_a_bound_past_the_limit_on_stones_is_undecided():
    rule = parse_table("1, 3, ...: 0 z 0 0\n2, 4, ...: 0 0 0 0")
    assert verify(rule.transposed(), Instance(1, 1, 10**6, None), jobs=1).wins is None


def test_a_finite_table_cannot_be_verified_for_every_s():
    with pytest.raises(InputError, match=r"Use --max-s 100, or extend it"):
        verify(PUBLISHED.first(100), Instance(max_s=None))
