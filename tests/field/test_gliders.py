"""The proof for fields of any size, held to direct play and to its plain checker."""

import itertools
import random
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from stonefield.models import InputError
from stonefield.models.field import GeneralInstance, Instance, Table, parse_table
from stonefield.models.field.horizon import parse_horizon
from stonefield.results import load_table
from stonefield.verify.field import (
    Reason,
    check_certificate,
    claim_of_win,
    game_lengths,
    plain,
    plain_gliders,
    verify,
)
from stonefield.verify.field.gliders.families import Span, least_point
from stonefield.verify.field.gliders.graph import Outside
from stonefield.verify.field.gliders.prover import Prover

GLIDER = load_table("every-s-100")
ENDS = {Reason.STUCK: "stuck", Reason.HORIZON: "late", Reason.LEAVES: "leaves"}


def random_rule(rng):
    """The shipped glider's first rows, or others, then random rows and a random heavy tail."""
    lines = str(GLIDER.first(3)).splitlines()
    if rng.random() < 0.2:
        lines = ["0 1 0 0", rng.choice(("0 2 0 0", "0 1 1 0", "1 1 0 0")), "0 0 3 0"]
    plain_rows, period = rng.randint(3, 8), rng.choice((1, 2, 4, 4))
    for z in range(4, plain_rows + period + 1):
        right, down = (
            (rng.randint(1, 3), None) if z % 4 in (1, 2) else (None, rng.choice((1, 3, 3)))
        )
        if rng.random() < 0.7:
            right, down = (1, None) if z % 4 in (1, 2) else (None, 3)
        parted = min((right or down) + (rng.random() < 0.1), z - 1)
        heavy, size = (
            (z - parted, z) if z <= plain_rows else (f"z-{parted}", f"{z}, {z + period}, ...")
        )
        lines.append(f"{size}: 0 {right or heavy} {down or heavy} 0")
    return parse_table(
        "\n".join([*(f"{z}: {row}" for z, row in enumerate(lines[:3], 1)), *lines[3:]])
    )


def random_horizon(rng, depth=2):
    if not depth or rng.random() < 0.2:
        return f"({rng.randint(0, 5)}*N+M*{rng.randint(0, 5)}+{rng.choice((-3, 0, 4, 30, 200))})"
    a, b = random_horizon(rng, depth - 1), random_horizon(rng, depth - 1)
    forms = ("max({},{})", "min({},{})", "({}+{})", "(3*{}-{})", "(-min(-1*{},0-{}))")
    return rng.choice(forms).format(a, b)


def value(horizon, n, m):
    return eval(horizon, {"N": n, "M": m})  # noqa: S307


def played(table, n, m, s, horizon):
    return plain.play(table.array(s).tolist().__getitem__, n, m, s, horizon)


def test_a_horizon_has_the_value_of_its_text_in_both_readers():
    rng = random.Random(0)
    for _ in range(300):
        text, n, m = random_horizon(rng), rng.randint(1, 40), rng.randint(1, 40)
        instance = GeneralInstance(horizon=text)
        claim = plain_gliders.CertificateClaim(
            iter(filter(None, map(plain.split_line, claim_of_win(GLIDER, instance).split("\n"))))
        )
        assert (
            value(text, n, m)
            == value(instance.horizon, n, m)
            == instance.horizon_at(n, m)
            == instance.horizons(n, m)[-1, -1]
            == plain_gliders.value(claim.horizon, n, m)
        )


def test_both_solvers_of_inequalities_find_the_least_whole_point():
    rng, seen = random.Random(0), Counter()
    i, j = np.mgrid[:150, :400]
    claim = type("Unlimited", (), {"spend": staticmethod(bool)})
    for _ in range(1500):
        lines = [(rng.randint(-6, 6), rng.randint(-6, 6), rng.randint(-12, 12)) for _ in range(2)]
        a, b, c = lines[0]  # a thin strip or wedge, which real points fill and whole ones may miss
        lines.append((rng.choice((0, 0, 1)) - a, -b, rng.randint(0, 2) - c))
        inside = np.argwhere(np.all([a * i + b * j + c >= 0 for a, b, c in lines], axis=0))
        expected = tuple(inside[0]) if len(inside) else None
        assert least_point(lines, bool) == expected, lines
        assert next(plain_gliders.whole_points(claim, lines), None) == expected, lines
        seen[expected is None] += 1
    assert min(seen.values()) > 300


def test_the_families_give_each_field_once_with_its_true_length():
    rng, side, compared = random.Random(1), 45, 0
    for _ in range(120):
        rule, s = random_rule(rng), rng.randint(4, 24)
        instance = GeneralInstance(rng.choice((None, None, 7)), rng.choice((None, 45)), s, s, "0")
        graph = Prover(rule, instance, limit=5_000).graph
        try:
            ends = [end for start in graph.starts(s) for end in graph.ends(start, Span(1, 1, 0))]
        except Outside:
            continue
        if graph.outside:
            continue
        lengths = game_lengths(rule, Instance(instance.max_n or side, side, s, s, 2_000), s)
        expected = [(i + 1, j + 1, lengths[i, j]) for i, j in np.argwhere(lengths >= 0)]
        games = [
            first.plus(one, i).plus(other, j)
            for (first, one, other), home in ends
            for i in range(side if one.moves else 1)
            for j in range(side if other.moves else 1)
            if home
        ]
        assert sorted(g for g in games if g[0] <= len(lengths) and g[1] <= side) == expected
        compared += 1
    assert compared > 40


def test_verdicts_agree_with_direct_play_and_with_the_plain_checker():
    rng, seen = random.Random(2), Counter()
    for _ in range(150):
        rule = random_rule(rng) if rng.random() < 0.6 else GLIDER
        bounds = rng.choice(((None, None), (None, None), (None, 3), (6, None), (1, None)))
        instance = GeneralInstance(*bounds, 4, rng.choice((None, None, 5, 9)), random_horizon(rng))
        verdict = Prover(rule, instance, limit=10_000).verdict()
        if verdict.wins is None:
            continue
        assert check_certificate(claim_of_win(rule, instance)).valid == verdict.wins
        if lost := verdict.failure:
            assert lost.n <= (instance.max_n or lost.n) and lost.m <= (instance.max_m or lost.m)
            horizon = value(instance.horizon, lost.n, lost.m)
            assert played(rule, lost.n, lost.m, lost.s, horizon) == ENDS[lost.reason]
            seen["far" if max(lost.n, lost.m) > 20 else lost.reason] += 1
            continue
        seen["wins", instance.max_s is None] += 1
        for _ in range(6):
            n, m = (rng.randint(1, bound or rng.choice((9, 400))) for bound in bounds)
            s = rng.randint(4, instance.max_s or 3_000)
            assert isinstance(played(rule, n, m, s, value(instance.horizon, n, m)), int)
    assert len(seen) == 5 and min(seen.values()) >= 3, seen


def test_with_both_sides_bounded_the_first_lost_game_is_named():
    rng, seen = random.Random(3), Counter()
    for _ in range(120):
        rule, text = random_rule(rng), f"max(0,{random_horizon(rng, 1)})"
        instance = GeneralInstance(rng.randint(1, 6), rng.randint(1, 6), 4, 9, text)
        games = itertools.product(
            range(4, 10), range(1, instance.max_n + 1), range(1, instance.max_m + 1)
        )
        ends = {(n, m, s): played(rule, n, m, s, value(text, n, m)) for s, n, m in games}
        first = next(((*game, end) for game, end in ends.items() if isinstance(end, str)), None)
        verdict = verify(rule, instance, jobs=1)
        lost = verdict.failure
        assert (lost and (lost.n, lost.m, lost.s, ENDS[lost.reason])) == first
        won = [length for (_, _, s), length in ends.items() if s <= verdict.played_to]
        assert (verdict.worst_moves, verdict.total_moves) == (max(won, default=0), sum(won))
        assert check_certificate(claim_of_win(rule, instance)).valid == verdict.wins
        seen[verdict.wins] += 1
    assert min(seen[True], seen[False]) > 20


def test_the_shipped_rule_is_a_glider():
    verdict = verify(GLIDER, GeneralInstance())
    assert (verdict.wins, verdict.played_to, verdict.glider.width) == (True, 11, 4)
    assert (verdict.glider.last_row, verdict.glider.last_column) == (((0, 1, 2),), ((1, 0, 2),))
    assert played(GLIDER, 3_000, 3_000, 1_001, 6_000) in (5_999, 6_000)


@pytest.mark.parametrize(
    ("horizon", "least_side"),
    [
        ("2*max(N,M)-1", 2),
        ("300", 151),
        ("min(2*max(N,M), 5000)", 2_501),
        ("min(2*max(N,M), N+M+900)", 902),
        # This is too short only on squares, and only from 700 x 700 on.
        ("max(3*N-M-1, 3*M-N-1, min(N+M, 1398))", 700),
    ],
)
def test_a_horizon_that_fails_only_far_out_is_caught(horizon, least_side):
    instance = GeneralInstance(horizon=horizon)
    lost = verify(GLIDER, instance).failure
    assert max(lost.n, lost.m) >= least_side
    assert played(GLIDER, lost.n, lost.m, lost.s, value(horizon, lost.n, lost.m)) == "late"
    assert "is late" in check_certificate(claim_of_win(GLIDER, instance)).message


@pytest.mark.parametrize("fuse", [60, 130])
def test_a_rule_that_first_loses_on_a_large_field_is_caught(fuse):
    """The front pile drops a stone in each move. The pile behind gathers them, and stops for good
    when it has `fuse` stones."""
    s = 3 * fuse
    table = Table((0, 0 if z == fuse else z - (z > fuse + 1), 0, 0) for z in range(1, s + 1))
    instance = GeneralInstance(1, None, s, s, "1000*M")
    lost = verify(table, instance).failure
    assert lost.m > fuse and lost.reason == Reason.STUCK
    assert played(table, 1, lost.m, s, 1_000 * lost.m) == "stuck"
    assert verify(table, Instance(1, lost.m - 1, s, s, 1_000))
    assert not check_certificate(claim_of_win(table, instance))


def test_a_rule_that_is_outside_the_argument_is_undecided_unless_it_is_seen_to_lose():
    published, roomy = load_table("published"), GeneralInstance(max_s=20, horizon="100*(N+M)")
    verdict = verify(published, roomy)
    assert (verdict.wins, verdict.played_to) == (None, 6) and "200 cells" in verdict.argument
    assert not check_certificate(claim_of_win(published, roomy))
    lost = verify(published, replace(roomy, max_s=None)).failure
    assert played(published, lost.n, lost.m, lost.s, 100 * (lost.n + lost.m)) == "late"


def test_stones_that_go_up_or_left_are_covered_only_where_that_way_is_shut():
    rule = parse_table("1: 0 1 0 0\nz>=2: 1 z-1 0 0")
    one_row = GeneralInstance(1, None, 2, 9, "10*M")
    assert verify(rule, one_row) and check_certificate(claim_of_win(rule, one_row))
    two_rows = replace(one_row, max_n=2)
    assert verify(rule, two_rows).failure.n == 2
    assert "up or left" in check_certificate(claim_of_win(rule, two_rows)).message


def test_a_number_is_too_short_for_any_rule_even_if_it_is_outside_the_argument():
    rule = parse_table("1: 0 1 0 0\n2: 0 1 0 1\nz>=3: 0 z-1 0 0")
    instance = GeneralInstance(1, None, 3, 3, "5000")
    assert Prover(rule, instance).verdict().wins is None
    lost = verify(rule, instance).failure
    assert played(rule, lost.n, lost.m, lost.s, 5_000) == ENDS[lost.reason]


def test_a_rule_whose_games_never_get_steady_is_not_said_to_win():
    halving = parse_table("1: 0 1 0 0\nz>=2: 0 z-1 0 0")
    instance = GeneralInstance(1, None, 4, None, "1000000*M")
    assert Prover(halving, instance, limit=50_000).verdict().wins is None
    assert verify(halving, replace(instance, max_s=12))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("2*max(N,M", "expected ')'"),
        ("N*M", "by a number"),
        ("N/2", "use only"),
        ("2*S", "unknown name 's'"),
        ("max(N)", "two values"),
        ("10000000000*N", "numbers go up to"),
        ("+".join(f"min({k}*N,{k * k}*M)" for k in range(1, 9)), "64 linear terms"),
    ],
)
def test_a_bad_horizon_gets_its_place_and_an_example(text, cause):
    with pytest.raises(InputError) as error:
        parse_horizon(text)
    assert all(part in str(error.value) for part in (cause, "^", '"2*max(N,M)"'))
