"""The proof for fields of any size, held to direct play and to its plain checker."""

import itertools
import random
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from stonefield.models.field import GeneralInstance, Instance, Table, parse_table
from stonefield.models.field.horizon import exact_terms
from stonefield.results import load_table
from stonefield.results.formula import RULES
from stonefield.verify.field import (
    Reason,
    check_certificate,
    claim_of_win,
    game_lengths,
    plain,
    plain_gliders,
    verify,
)
from stonefield.verify.field.gliders.families import Family, Span, least_point
from stonefield.verify.field.gliders.prover import Prover
from stonefield.verify.field.gliders.streams import Outside, Stuck, trains

GLIDER, MIDDLE = load_table("every-s-100"), load_table("middle")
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


def drifting_rule(rng):
    """The first rows of a rule whose stones drift apart, either way round, with a few changed."""
    rule = rng.choice((MIDDLE, MIDDLE, load_table("published"), load_table("50x11-in-75")))
    rows = rule.array(max(rule.plain, 4))[1:].tolist()
    for z in rng.sample(range(1, len(rows) + 1), rng.randint(0, 3)):
        right = rng.randint(z > 3, z - (z > 3))
        rows[z - 1] = [0, right, rng.choice((z - right, rng.randint(z > 3, z - right))), 0]
    changed = Table(rows, rule.tail)
    return changed.transposed() if rng.random() < 0.5 else changed


def random_horizon(rng, depth=2):
    if not depth or rng.random() < 0.2:
        return f"({rng.randint(0, 5)}*N+M*{rng.randint(0, 5)}+{rng.choice((-3, 0, 4, 30, 200))})"
    a, b = random_horizon(rng, depth - 1), random_horizon(rng, depth - 1)
    forms = ("max({},{})", "min({},{})", "({}+{})", "(3*{}-{})", "(-min(-1*{},0-{}))")
    forms += ("(({}+{})/2)", "(2*({}/3)+{}/2)", "(2*{}-{}/2)")
    return rng.choice(forms).format(a, b)


def value(horizon, n, m):
    return eval(horizon.replace("/", "//"), {"N": n, "M": m})  # noqa: S307


def played(table, n, m, s, horizon):
    return plain.play(table.array(s).tolist().__getitem__, n, m, s, horizon)


def test_both_solvers_of_inequalities_find_the_least_whole_point():
    rng, seen = random.Random(0), Counter()
    i, j = np.mgrid[:150, :400]
    claim = type("Unlimited", (), {"spend": staticmethod(bool)})
    for _ in range(600):
        lines = [(rng.randint(-6, 6), rng.randint(-6, 6), rng.randint(-12, 12)) for _ in range(2)]
        a, b, c = lines[0]  # a thin strip or wedge, which real points fill and whole ones may miss
        lines.append((rng.choice((0, 0, 1)) - a, -b, rng.randint(0, 2) - c))
        inside = np.argwhere(np.all([a * i + b * j + c >= 0 for a, b, c in lines], axis=0))
        expected = tuple(inside[0]) if len(inside) else None
        assert least_point(lines, bool) == expected, lines
        assert plain_gliders.whole_point(claim, lines) == expected, lines
        seen[expected is None] += 1
    assert min(seen.values()) > 100


def checkers_claim(rule, instance):
    lines = claim_of_win(rule, instance).split("\n")
    return plain_gliders.CertificateClaim(filter(None, map(str.split, lines)))


def longest_members(families, shape):
    """The longest member on each field."""
    lengths = np.zeros(shape, int)
    for first, *turns in families:
        games = np.array([first])
        for turn in filter(any, turns):
            games = (games + np.arange(max(shape))[:, None, None] * np.array(turn)).reshape(-1, 3)
            games = games[(games[:, :2] <= shape).all(axis=1)]
        n, m, moves = games[(games[:, :2] <= shape).all(axis=1)].T
        np.maximum.at(lengths, (n - 1, m - 1), moves)
    return lengths


@pytest.mark.parametrize(
    ("cases", "side"), [(200, 120), pytest.param(500, 300, marks=pytest.mark.slow)]
)
@pytest.mark.slow
def test_on_each_field_the_longest_member_of_a_family_is_the_true_length(cases, side):
    rng, seen = random.Random(1), Counter()
    for _ in range(cases):
        rule, s = rng.choice((random_rule, drifting_rule, drifting_rule))(rng), rng.randint(4, 45)
        max_n, max_m = rng.choice(((None, None), (None, None), (7, None), (None, 30)))
        instance = GeneralInstance(max_n, max_m, s, s, "0")
        prover = Prover(rule, instance, limit=10_000)
        if prover.goes_back:
            continue
        columns, rows = prover.sweep(False), prover.sweep(True)
        try:
            families = [*columns.families(s), *map(Family.mirrored, rows.families(s))]
        except (Outside, Stuck):
            continue
        lengths = game_lengths(rule, Instance(max_n or side, max_m or side, s, s, 20_000), s)
        assert (longest_members(families, lengths.shape) == lengths).all(), (rule, instance)
        checked = plain_gliders.all_families(checkers_claim(rule, instance), s)
        assert (longest_members(checked, lengths.shape) == lengths).all(), (rule, instance)
        rays_and_glider = (0, 1, 1) in columns.inside and any(a and b for a, b, _ in columns.inside)
        seen["rays and a glider"] += rays_and_glider
        seen["trains"] += len(columns.on_edge) > 1
        seen["all"] += 1
    assert seen["all"] > cases / 3 and min(seen.values()) > cases / 100, seen


def test_the_columns_recur_only_once_the_rays_fall_freely_above_the_glider():
    rule = Table((0, right, down, 0) for right, down in ((0, 1), (2, 0), (1, 2), (2, 1), (3, 2)))
    instance = GeneralInstance(None, None, 5, 5, "0")
    prover, lengths = Prover(rule, instance), game_lengths(rule, Instance(60, 60, 5, 5, 999), 5)
    rows = map(Family.mirrored, prover.sweep(True).families(5))
    checked = plain_gliders.all_families(checkers_claim(rule, instance), 5)
    for families in ([*prover.sweep(False).families(5), *rows], checked):
        assert (longest_members(families, lengths.shape) == lengths).all()


@pytest.mark.parametrize(
    ("old", "new", "drifts"),
    [
        ((0, 1), (2, 3), (2, 2)),
        ((0, 5), (1, 8), (1, 3)),
        ((0, 5), (4, 10), (4, 5)),
        ((0, 5), (5, 11), None),  # they may have met on the way
        ((0, 50), (2, 51), None),  # they will meet
    ],
)
def test_trains_recur_only_if_they_never_meet(old, new, drifts):
    old, new = (tuple((delay, 4, False) for delay in stream) for stream in (old, new))
    assert trains(old, new) == drifts
    assert plain_gliders.last_drift(old, new) == (drifts and drifts[-1])


def test_a_family_has_a_late_game_exactly_when_one_of_its_members_is_late():
    """Each horizon is made tight for its family, so that the roundings decide."""
    rng, seen = random.Random(4), Counter()
    for _ in range(200):
        a, b, c, d = (rng.randint(1, 4) for _ in range(4))
        forms = (
            f"{a}*(N/{a})+{b}*(M/{b})",
            f"N+M+(N+M)/{a}-(N+M+{b})/{a}",
            f"N/2+(N+1)/2+M/{a}*{a}",
        )
        instance = GeneralInstance(horizon=f"{rng.choice(forms)}+{rng.randint(0, 4)}")
        n, m = rng.randint(1, 9), rng.randint(1, 9)
        family = Family(Span(n, m, n + m), Span(c, d, c + d), Span(2 * c, 0, 2 * c))
        members = (
            family.first.plus(family.one, i).plus(family.other, j) for i, j in np.ndindex(12, 12)
        )
        late = [game for game in members if game.moves > value(instance.horizon, *game[:2])]
        game = family.late_game(instance, bool)
        assert game in late if late else game is None
        try:
            plain_gliders.check_family(checkers_claim(GLIDER, instance), list(family), 4)
            assert not late
        except plain_gliders.Invalid:
            assert late
        seen[bool(late)] += 1
    assert min(seen.values()) > 40


def test_verdicts_agree_with_direct_play_and_with_the_plain_checker():
    rng, seen = random.Random(2), Counter()
    for _ in range(150):
        rule = rng.choice((random_rule(rng), drifting_rule(rng), GLIDER))
        bounds = rng.choice(((None, None), (None, None), (None, 3), (6, None), (1, None)))
        instance = GeneralInstance(*bounds, 4, rng.choice((None, None, 5, 9)), random_horizon(rng))
        verdict = Prover(rule, instance, limit=30_000).verdict()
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


@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize("name", ["middle", "50x11-in-75"])
def test_a_rule_whose_stones_drift_apart_is_proved_and_loses_with_one_move_less(name, mirrored):
    rule, instance = load_table(name), RULES[name]
    if mirrored:
        horizon = instance.horizon.translate(str.maketrans("NM", "MN"))
        rule, instance = rule.transposed(), GeneralInstance(instance.max_m, None, horizon=horizon)
    verdict, checked = verify(rule, instance), check_certificate(claim_of_win(rule, instance))
    assert verdict and verdict.glider.width is None
    assert checked and checked.message.endswith(f"S = 4 to {verdict.played_to})")
    shorter = replace(instance, horizon=instance.horizon + "-1")
    lost = verify(rule, shorter).failure
    assert played(rule, lost.n, lost.m, lost.s, shorter.horizon_at(lost.n, lost.m)) == "late"
    assert "is late" in check_certificate(claim_of_win(rule, shorter)).message
    rng = random.Random(0)
    for _ in range(5):
        n, m = (rng.randint(1, side or 1_500) for side in (instance.max_n, instance.max_m))
        s = rng.choice((rng.randint(4, 100), rng.randint(100, 100_000)))
        assert isinstance(played(rule, n, m, s, instance.horizon_at(n, m)), int)


@pytest.mark.parametrize("term", ["(3*N+6)/2", "N+2*M-1", "78", "4*M"])
def test_the_middle_rule_loses_without_a_term_of_its_horizon(term):
    terms = RULES["middle"].horizon.removeprefix("max(").removesuffix(")").split(",")
    terms.remove(term)
    instance = GeneralInstance(horizon=f"max({','.join(terms)})")
    lost = verify(MIDDLE, instance).failure
    assert played(MIDDLE, lost.n, lost.m, lost.s, instance.horizon_at(lost.n, lost.m)) == "late"


def test_a_steady_game_has_the_same_lengths_with_more_stones():
    rng, seen = random.Random(5), Counter()
    for _ in range(100):
        rule, s = rng.choice((random_rule, drifting_rule))(rng), rng.randint(4, 70)
        prover = Prover(rule, GeneralInstance(None, 12, s, s, "50*(N+M)"), limit=5_000)
        try:
            if prover.lost_game(s):
                continue
        except Outside:
            continue
        sizes = s, s + rule.period, s + 500 * rule.period
        lengths = [game_lengths(rule, Instance(60, 12, z, z, 4_000), z) for z in sizes]
        is_same = (np.array(lengths) == lengths[0]).all()
        assert is_same or not prover.steady
        seen[prover.steady, is_same] += 1
    assert min(seen[True, True], seen[False, False]) > 10, seen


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


def test_two_gliders_are_outside_the_argument():
    rule, roomy = load_table("50x11-in-75"), GeneralInstance(None, None, 43, 44, "100*(N+M)")
    verdict = Prover(rule, roomy, limit=50_000).verdict()
    assert (verdict.wins, verdict.played_to) == (None, 43) and "50,000 steps" in verdict.argument


def test_rays_with_a_glider_that_falls_behind_are_outside_the_argument(monkeypatch):
    """Of 24 stones, 1 and 2 go right. The other 21 go down and right, and wait in each turn."""
    sent = {1: (1, 0), 2: (2, 0), 6: (6, 0), 11: (5, 0), 21: (10, 11), 24: (1, 21)}
    sent |= {15: (0, 0), 18: (0, 0)}
    rule = Table((0, *sent.get(z, (0, z)), 0) for z in range(1, 25))
    instance = GeneralInstance(None, None, 24, 24, "100*(N+M)")
    with pytest.raises(Outside):
        list(Prover(rule, instance, limit=5_000).sweep(False).families(24))
    monkeypatch.setattr(plain_gliders, "MAX_STEPS", 5_000)
    with pytest.raises(plain_gliders.Invalid, match="passes the limit"):
        list(plain_gliders.all_families(checkers_claim(rule, instance), 24))


def test_an_empty_heavy_part_is_not_steady():
    rule = parse_table("1: 0 1 0 0\nz>=2: 0 2 0 0")
    instance = GeneralInstance(1, None, 2, None, "M-1")
    assert verify(rule, instance).failure.s == 3
    assert "S = 3 is late" in check_certificate(claim_of_win(rule, instance)).message


def test_the_checker_refuses_what_it_cannot_finish(monkeypatch):
    monkeypatch.setattr(plain_gliders, "MAX_STEPS", 50_000)
    claim = claim_of_win(
        load_table("50x11-in-75"), GeneralInstance(None, None, 44, 44, "100*(N+M)")
    )
    assert "passes the limit" in check_certificate(claim).message


def test_writing_out_a_horizon_for_each_remainder_counts_towards_the_limit(monkeypatch):
    """The divisions cancel, but only taking the sides by their remainders would show that."""
    instance = GeneralInstance(horizon="2*max(N,M)+N/997-N/997+M/997-M/997")
    exact_terms.cache_clear()
    assert Prover(GLIDER, instance, limit=50_000).verdict().wins is None
    assert 0 < exact_terms.cache_info().misses < 1_500
    monkeypatch.setattr(plain_gliders, "MAX_STEPS", 50_000)
    claim = checkers_claim(GLIDER, instance)
    with pytest.raises(plain_gliders.Invalid, match="passes the limit"):
        plain_gliders.check_wins(claim, bool)
    assert claim.terms.cache_info().misses < 1_500
    assert check_certificate(claim_of_win(GLIDER, replace(instance, max_n=30, max_m=30, max_s=4)))


def test_a_row_that_goes_back_matters_even_if_only_the_goal_reads_it():
    """Five stones go right as 1, 3 and 1, or as 1, 1 and 3. Only the goal can hold two."""
    instance = GeneralInstance(1, None, 5, 5, "9*M")
    unread, read = (
        Table([(0, 1, 0, 0), (0, 0, 0, 2), (0, 3, 0, 0), (0, second, 0, 0), (0, 1, 0, 0)])
        for second in (3, 1)
    )
    assert verify(unread, instance) and check_certificate(claim_of_win(unread, instance))
    assert Prover(read, instance).verdict().wins is None and not verify(read, instance)
    assert "row 2 sends stones up" in check_certificate(claim_of_win(read, instance)).message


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
