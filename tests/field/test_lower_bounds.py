"""Lower bounds for all large fields, in formats 4 and 7, and the formula that they are part of."""

import itertools
import lzma
import random
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

from stonefield.models import InputError
from stonefield.models.field import Instance
from stonefield.results import load_table
from stonefield.results.formula import REFUTATIONS, RULES, formula_bounds
from stonefield.results.records import records
from stonefield.results.shipped import FOLDER
from stonefield.search.field import Status, refute_fields, refute_squares, search
from stonefield.verify.field import check_certificate, claim_of_win, plain, plain_squares, verify

SQUARES, MIDDLE = (
    lzma.decompress((Path(__file__).parents[1] / "data/certificates" / name).read_bytes()).decode()
    for name in ("format-4.cert.xz", "format-7.cert.xz")
)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (SQUARES, "for every n >= 4, on fields up to n x n, S = 4 to 7, H = 2n-1"),
        (
            MIDDLE,
            "for every n >= 5 and m >= 5, on fields up to n x m, every S >= 4, "
            "H = min(2n-3,n+2m-2)",
        ),
    ],
    ids=["format 4", "format 7"],
)
def test_the_checker_runs_alone_on_the_stored_samples(text, words, tmp_path):
    (tmp_path / "claim").write_text(text, "utf-8-sig", newline="\r\n")
    command = [sys.executable, "-I", "-S", shutil.copy(plain_squares.__file__, tmp_path), "claim"]
    said = subprocess.check_output(command, cwd=tmp_path, text=True)
    assert said == f"Valid: {words}: no table wins\n"


@pytest.mark.parametrize(
    ("true", "forged", "cause"),
    [
        ("2*n-1", "2*n+0", "which is not set"),
        ("2*n-1", "2*n-m", "has no m"),
        ("n >= 4", "n >= 3", "no such game"),
        ("n >= 4", "n >= 1", "no instance"),
        ("n >= 4", "n >= 4000000", "up to 999"),
        ("n >= 4", "n >= 4 and m >= 4", "only with that"),
        ("max-m n", "max-m m", "only with that"),
        ("max-s 7", "max-s 6", "cannot be split"),
        ("min-s 4", "min-s 5", "no such game"),
        ("lost n n 4", "lost 1 1 4", "not seen to lose"),
        ("lost n n 4", "lost n m 4", "not `m`"),
        ("lost n n 4", "lost n n 7", "reads row 7"),
        ("    0 0 0 0  lost 1 2 4\n", "", "lacks the case (0, 0, 0, 0)"),
        ("\nend\n", "\n", "cut short"),
        ("\nend\n", "\nend\nend\n", "is over before"),
    ],
)
def test_a_forged_refutation_of_squares_is_refused(true, forged, cause):
    assert true in SQUARES
    checked = check_certificate(SQUARES.replace(true, forged, 1))
    assert not checked.valid and cause in checked.message


@pytest.mark.parametrize(
    ("true", "forged", "cause"),
    [
        ("n+2*m-2", "n+2*m-1", "not seen to lose"),
        ("n+2*m-2", "m+2*n-2", "not seen to lose"),
        ("2*n-3", "2*n-1", "not seen to lose"),
        ("2*n-3", "(4*n-2)/2", "not seen to lose"),
        ("min(2*n-3,n+2*m-2)", "n+2*m-2", "not seen to lose"),
        ("min(", "max(", "is not like"),
        ("2*n-3", "2n-3", "is not like"),
        ("2*n-3", "2*n--3", "is not like"),
        ("2*n-3", "2*n*2-3", "is not like"),
        ("2*n-3", "(2*n-3)/0", "is not like"),
        ("2*n-3", "(n)/1+(n-3)/1", "is not like"),
        ("2*n-3", "", "is not like"),
        ("max-s all", "max-s 100", "not seen to lose"),
        ("min-s 4", "min-s 5", "not seen to lose"),
        ("min-s 4", "min-s ٤", "line 2: expected"),
        ("m >= 5", "m >= 2", "no such game"),
        ("m >= 5", "m >= 1", "no instance"),
        (" and m >= 5", "", "only with that"),
        ("m >= 5", "m >= 5 and m >= 2", "line 2: expected"),
        ("claim impossible", "row 1 0 0 1 0\nclaim impossible", "expected `claim impossible`"),
        ("slower down", "slower right", "not seen to lose"),
        ("slower down", "slower up", "expected `split Z`"),
        ("slower down", "end", "is due"),
        ("lost n m 7", "lost n m 4", "not seen to lose"),
        ("lost n m 7", "lost n 5 7", "not seen to lose"),
        ("lost n m 7", "lost 5 m 7", "not seen to lose"),
        ("lost n m 7", "lost n 6 7", "no such game"),
        ("lost n m 7", "lost n 0 7", "no such game"),
        ("lost n m 7", "lost n m 3", "no such game"),
        ("lost n m 7", "lost n n 7", "not `n`"),
        ("lost n m 7", "lost m n 7", "not `m`"),
        ("lost n m 7", "slower down", "not seen to lose"),
        ("0 0 0 1 slower", "0 0 0 0 slower", "is due"),
        ("0 0 0 1 slower", "0 0 -0 1 slower", "not `-0`"),
        ("split 2", "split 3", "cannot be split"),
        ("split 2", "split 0", "cannot be split"),
        ("split 2", "split 21", "cannot be split"),
    ],
)
def test_a_forged_lower_bound_is_refused(true, forged, cause):
    assert true in MIDDLE
    checked = check_certificate(MIDDLE.replace(true, forged, 1))
    assert not checked.valid and cause in checked.message


@pytest.mark.slow
def test_no_certificate_is_made_for_a_horizon_that_a_rule_meets():
    assert refute_squares(extra=0) is None
    assert refute_fields("min(2*n-3,n+2*m-1)", 50, 20) is None
    assert refute_fields("3*n/2", 50, 2) is None


def test_a_certificate_is_made_from_a_horizon_as_people_type_it():
    checked = check_certificate(refute_fields("(3N - 2) // 2", 9, 3))
    assert checked and "n >= 9 and m >= 3" in checked.message and "(3n-2)/2" in checked.message
    assert refute_fields("(3*n-2)/2", 9, 3, last_row=4) is None
    with pytest.raises(InputError, match="or the min of several"):
        refute_fields("max(n, m)", 9, 3)


@pytest.mark.parametrize(
    "bad", [{"min_s": 0}, {"max_s": 3}, {"max_s": None}, {"extra": -21}, {"least": 1}], ids=str
)
def test_no_certificate_is_made_for_a_claim_that_the_checker_would_refuse(bad):
    with pytest.raises(InputError, match=f"{next(iter(bad))} must be a whole number"):
        refute_squares(**bad)


def random_claim(rng, min_s):
    a, b, c = rng.randint(-5, 2), rng.randint(-5, 2), rng.randint(-4, 6)
    if rng.random() < 0.3:
        games = f"max-m n min-s {min_s} max-s all horizon 2*n{a:+} for n >= {rng.randint(2, 6)}"
    else:
        horizon = rng.choice((f"min(2*n{a:+},n+2*m{b:+})", f"n+2*m{b:+}", f"(3*n+2*m{c:+})/2"))
        least = f"n >= {rng.randint(3, 9)} and m >= {rng.randint(3, 6)}"
        games = f"max-m m min-s {min_s} max-s all horizon {horizon} for {least}"
    return plain_squares.read_claim(f"max-n n {games}")


def horizon_of(claim, n, m):
    return min((a * n + b * m + c) // q for a, b, c, q in claim.terms)


@pytest.mark.parametrize("cases", [700, pytest.param(5_000, marks=pytest.mark.slow)])
def test_a_leaf_is_lost_in_direct_play_whatever_the_rows_that_are_not_set(cases):
    rng, seen = random.Random(1), Counter()
    rules = [load_table(name) for name in ("every-s-100", "middle", "middle", "published")]
    rules += [rule.transposed() for rule in rules]
    rows = {z: sorted(plain_squares.possible_rows(4, z)) for z in range(1, 9)}
    for _ in range(cases):
        claim, rule, s, table = random_claim(rng, 4), rng.choice(rules), rng.randint(4, 8), {}
        wide = "n" if claim.square else "m"
        field = rng.choice((("n", wide), ("n", wide), ("n", "1"), ("n", "2"), ("2", wide)))
        while True:
            try:
                lost = plain_squares.refutes(claim, table, ["lost", *field, str(s)])
                break
            except KeyError as unset:
                z = unset.args[0]
                table[z] = rule[z] if rng.random() < 0.85 else rng.choice(rows[z])
        seen[field, lost] += 1
        for spread in (0, 3, 40) if lost else ():
            n = claim.least_n + rng.randint(0, spread)
            m = n if claim.square else claim.least_m + rng.randint(0, spread)
            whole = {z: table.get(z) or rng.choice(rows[z]) for z in rows}
            sides = ({"n": n, "m": m}.get(side) or int(side) for side in field)
            end = plain.play(whole.get, *sides, s, horizon_of(claim, n, m), hasty=True)
            assert isinstance(end, str), (table, whole, claim, field, s, n, m)
    assert len(seen) == 12 and min(seen.values()) > 5, seen


@pytest.mark.parametrize("row", [(0, 1, 4, 0), (1, 1, 4, 0), None])
def test_a_leader_is_left_out_only_if_the_goal_cannot_send_it_back(row):
    """Seven stones part into 3 and 4 along the last row. Row 6 is not read on the way."""
    games = "min-s 7 max-s all horizon n+2*m-2 for n >= 9 and m >= 9"
    claim = plain_squares.read_claim(f"max-n n max-m m {games}")
    table = {z: load_table("middle")[z] for z in (1, 2, 3, 4, 5, 7)} | ({6: row} if row else {})
    assert plain_squares.is_lost(claim, table, "n", "m", 7) == (row == (0, 1, 4, 0))


def test_the_envelope_is_late_exactly_below_its_formula():
    for c, extra in itertools.product((1, 2, 3), (-1, 0)):
        # n + ceil((n - 1) / c) moves, and one less
        horizon = f"({c + 1}*n{c - 2 + extra * c:+})/{c}"
        claim = plain_squares.read_claim(
            f"max-n n max-m m min-s 4 max-s all horizon {horizon} for n >= 2 and m >= 2"
        )
        table = {z: (0, 0, z - (z != c), 0) for z in (1, 2, 3)}
        assert plain_squares.refutes(claim, table, ["slower", "down"]) == (extra < 0)


def test_the_formula_is_as_the_results_state_it():
    for n in (*range(50, 90), 201, 300, 999, 1000):
        for m in range(2, n + 1):
            narrow, middle = 3 * n // 2, n + 2 * m - 1
            if m <= 11:
                expected = narrow, (3 * n + 1) // 2
            elif 2 * m < n // 2 + 4:
                expected = max(narrow, middle), narrow + 3
            elif 2 * m < n:
                expected = middle, middle
            elif 2 * m == n:
                expected = 2 * n - 2, 2 * n - 2 if n == 50 else 2 * n - 1
            else:
                expected = (2 * n - (m < n),) * 2
            assert formula_bounds(n, m) == formula_bounds(m, n) == expected


def test_the_formula_agrees_with_the_atlases_and_is_the_record_beyond_them():
    known = records(4, None)
    for field, (lower, upper) in known.listed.items():
        low, high = formula_bounds(*field)
        assert low <= upper and lower <= high
    assert known.get((31, 64)) == (125, 125) and records(5, None).get((31, 64)) is None


def test_the_shipped_certificates_are_the_formulas():
    shipped = {path.read_text() for path in FOLDER.glob("*.cert")}
    for name, instance in RULES.items():
        assert instance.max_n or claim_of_win(load_table(name), instance) in shipped
    for name, (horizon, n, m) in REFUTATIONS.items():
        head = f"max-s all horizon {horizon.replace(' ', '')} for n >= {n} and m >= {m}\n"
        assert head in (FOLDER / f"{name}.cert").read_text()


@pytest.mark.slow
@pytest.mark.parametrize("field", [(52, 7), (64, 31), (71, 20), (57, 29), (50, 25)], ids=str)
def test_a_search_and_direct_play_confirm_the_formula(field):
    moves, upper = formula_bounds(*field)
    assert moves == upper
    assert any(verify(load_table(name), Instance(*field, 4, None, moves)) for name in RULES)
    assert search(Instance(*field, 4, None, moves - 1), jobs=1).status == Status.IMPOSSIBLE
