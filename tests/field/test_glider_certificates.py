"""Certificates of formats 3 and 4: the true ones hold, and forged ones do not."""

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
from stonefield.search.field.proofs.squares import refute_squares
from stonefield.verify.field import check_certificate, plain, plain_gliders, plain_squares
from stonefield.verify.field.certificates import refutes

GLIDER = (Path(__file__).parent.parent / "data/format-3.cert").read_text()


@pytest.fixture(scope="module")
def squares():
    return refute_squares()


def test_each_checker_runs_alone(squares, tmp_path):
    for checker, text, words in (
        (plain_gliders, GLIDER, "on every field, every S >= 4, H = 2*max(N,M): the table wins"),
        (plain_squares, squares, "for every n >= 4, on fields up to n x n, S = 4 to 7, H = 2n-1"),
    ):
        (tmp_path / "claim").write_text(text, "utf-8-sig", newline="\r\n")
        command = [sys.executable, "-I", "-S", shutil.copy(checker.__file__, tmp_path), "claim"]
        assert subprocess.check_output(command, cwd=tmp_path, text=True).startswith(
            f"Valid: {words}"
        )


def test_a_claim_to_win_refutes_nothing():
    assert check_certificate(GLIDER) and not refutes(GLIDER, Instance(horizon=99))


@pytest.mark.parametrize(
    ("true", "forged", "cause"),
    [
        ("2*max(N,M)", "2*max(N,M)-1", "is late"),
        ("2*max(N,M)", "2*min(N,M)", "is late"),
        ("2*max(N,M)", "0-2*min(0-N,0-M)-1", "is late"),
        ("2*max(N,M)", "min(2*max(N,M),1000000000000)", "M = 500000000002, S = 4 is late"),
        ("2*max(N,M)", "N*M*9", "not linear"),
        ("2*max(N,M)", "2**N", "a horizon is made of"),
        ("2*max(N,M)", "max(N,M", "line 2"),
        ("2*max(N,M)", "exit()", "this is no horizon"),
        ("2*max(N,M)", "+".join(f"min({3**k}*N,M)" for k in range(14)), "too many terms"),
        ("min-s 4", "min-s 3", "S = 3 is stuck"),
        ("min-s 4", "min-s 0", "min-s and max-s"),
        ("max-s all", "max-s 3", "min-s and max-s"),
        ("max-n all", "max-n 0", "a side is"),
        ("max-n all", "max-n 1000000000", "a side is"),
        ("row 1 0 0 1 0", "row 1 0 0 0 0", "S = 4"),
        ("row 2 0 1 1 0", "row 2 1 1 0 0", "row 2 sends stones up or left"),
        ("row 2 0 1 1 0", "row 2 0 2 1 0", "line 4: this is no row"),
        ("row 2 0 1 1 0", "row 2 0 3 -1 0", "line 4: this is no row"),
        ("row 2 0 1 1 0\n", "", "expected `row 2`"),
        # These first lose past the rows that are written out.
        ("tail 4 0 1 3 0 right", "tail 4 0 1 3 0 stay", "S = 10 is late"),
        ("tail 7 0 4 3 0 right\n", "", "S = 10 is late"),
        ("claim wins", "", "`claim wins`"),
        ("claim wins", "claim impossible", "`claim wins`"),
        ("claim wins", "claim wins\nclaim wins", "is over before"),
    ],
)
def test_a_forged_glider_is_refused(true, forged, cause):
    assert true in GLIDER
    checked = check_certificate(GLIDER.replace(true, forged))
    assert not checked.valid and cause in checked.message


def test_a_table_is_not_taken_for_a_rule():
    rows = "\n".join(line for line in GLIDER.split("\n") if not line.startswith("tail"))
    assert "rows are missing" in check_certificate(rows).message


@pytest.mark.parametrize(
    ("true", "forged", "cause"),
    [
        ("2*n-1", "2*n+0", "not seen to lose"),
        ("n >= 4", "n >= 3", "not seen to lose"),
        ("n >= 4", "n >= 1", "no instance"),
        ("n >= 4", "n >= 4000000", "go up to 20"),
        ("max-s 7", "max-s 6", "cannot be split"),
        ("min-s 4", "min-s 5", "not seen to lose"),
        ("lost n n 4", "lost 1 1 4", "not seen to lose"),
        ("lost n n 4", "lost n 2 4", "not seen to lose"),
        ("lost n n 4", "lost n n 7", "reads row 7"),
        ("    0 0 0 0  lost 1 2 4\n", "", "lacks the case (0, 0, 0, 0)"),
        ("\nend\n", "\n", "cut short"),
        ("\nend\n", "\nend\nend\n", "is over before"),
    ],
)
def test_a_forged_refutation_of_squares_is_refused(squares, true, forged, cause):
    assert true in squares
    checked = check_certificate(squares.replace(true, forged, 1))
    assert not checked.valid and cause in checked.message


def test_no_certificate_is_made_for_a_horizon_that_can_be_met():
    assert refute_squares(extra=0) is None


@pytest.mark.parametrize(
    "bad", [{"min_s": 0}, {"max_s": 3}, {"max_s": None}, {"extra": -21}, {"least": 1}], ids=str
)
def test_no_certificate_is_made_for_a_claim_that_the_checker_would_refuse(bad):
    with pytest.raises(InputError, match=f"{next(iter(bad))} must be a whole number"):
        refute_squares(**bad)


def test_a_game_that_is_lost_for_every_n_is_lost_in_direct_play():
    rng, seen = random.Random(0), Counter()
    for _ in range(400):
        table = dict(enumerate(load_table("every-s-100").first(6), 1))
        for z in rng.sample(range(1, 7), rng.randint(0, 3)):
            sent = z - (rng.random() < 0.1)
            right = rng.choice((0, sent, rng.randint(0, sent)))
            table[z] = (0, right, sent - right, 0) if rng.random() < 0.97 else (1, z - 1, 0, 0)
        claim, s = plain_squares.CertificateClaim(1, 6, rng.randint(-4, 1), 4), rng.randint(3, 6)
        for rows, columns in (("n", "n"), ("1", "n"), ("n", "1")):
            lost = plain_squares.refutes(claim, table, rows, columns, s)
            seen[rows, columns, lost] += 1
            for n in (4, 5, rng.randint(6, 40)) if lost else ():
                field = (n if side == "n" else 1 for side in (rows, columns))
                end = plain.play(table.get, *field, s, 2 * n + claim.extra, hasty=True)
                assert isinstance(end, str), (table, claim, rows, columns, s, n)
    assert len(seen) == 6 and min(seen.values()) > 10, seen


def test_a_recurring_loss_holds_whatever_the_rows_that_are_not_set():
    """Those rows may send stones up or left, which the rows that are set may not."""
    rng, seen = random.Random(1), Counter()
    rule = dict(enumerate(load_table("every-s-100").first(7), 1))
    rows = {
        z: sorted(plain_squares.possible_rows(plain_squares.CertificateClaim(8, 8, 0, 2), z))
        for z in rule
    }
    for _ in range(1200):
        s, table = rng.randint(2, 7), {}
        claim = plain_squares.CertificateClaim(1, 7, rng.randint(-4, 2), rng.randint(2, 6))
        sides = rng.choice(("nn", "n1", "1n"))
        while True:
            try:
                lost = plain_squares.refutes(claim, table, *sides, s)
                break
            except KeyError as unset:
                z = unset.args[0]
                right = rng.randint(0, z)
                table[z] = rule[z] if rng.random() < 0.7 else (0, right, z - right, 0)
        seen[sides] += lost and len(table) < s
        for n in (claim.least, rng.randint(claim.least, 25)) if lost else ():
            whole = {z: table.get(z) or rng.choice(rows[z]) for z in rule}
            field = (n if side == "n" else 1 for side in sides)
            end = plain.play(whole.get, *field, s, 2 * n + claim.extra, hasty=True)
            assert isinstance(end, str), (table, whole, claim, sides, s, n)
    assert min(seen.values()) > 3, seen
