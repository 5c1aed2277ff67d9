"""Claims to win on fields of any size, in formats 3 and 6: true ones hold, forged ones do not."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from stonefield.models.field import Instance
from stonefield.verify.field import check_certificate, plain_gliders
from stonefield.verify.field.certificates import refutes

DATA = Path(__file__).parent.parent / "data"
GLIDER = (DATA / "format-3.cert").read_text()
DRIFTING = (DATA / "certificates/format-6.cert").read_text()


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (GLIDER, "on every field, every S >= 4, H = 2*max(N,M): the table wins"),
        (DRIFTING, "on every field with M <= 11, every S >= 4, H = max((3*N+1)/2,75): the table"),
    ],
    ids=["format 3", "format 6"],
)
def test_the_checker_runs_alone_on_the_stored_samples(text, words, tmp_path):
    (tmp_path / "claim").write_text(text, "utf-8-sig", newline="\r\n")
    command = [sys.executable, "-I", "-S", shutil.copy(plain_gliders.__file__, tmp_path), "claim"]
    assert subprocess.check_output(command, cwd=tmp_path, text=True).startswith(f"Valid: {words}")


def test_a_claim_to_win_refutes_nothing():
    assert check_certificate(GLIDER) and not refutes(GLIDER, Instance(horizon=99))


@pytest.mark.parametrize(
    ("true", "forged", "cause"),
    [
        ("2*max(N,M)", "2*max(N,M)-1", "is late"),
        ("2*max(N,M)", "2*min(N,M)", "is late"),
        ("2*max(N,M)", "0-2*min(0-N,0-M)-1", "is late"),
        ("2*max(N,M)", "min(2*max(N,M),1000000000000)", "N = 500000000002, M = 1, S = 4"),
        ("2*max(N,M)", "N*M*9", "not linear"),
        ("2*max(N,M)", "2**N", "a horizon is made of"),
        ("2*max(N,M)", "max(N,M", "line 2"),
        ("2*max(N,M)", "exit()", "this is no horizon"),
        ("2*max(N,M)", "+".join(f"min({3**k}*N,M)" for k in range(14)), "too many terms"),
        ("2*max(N,M)", "4*max(N,M)/2", "format 3 has no `/`"),
        ("2*max(N,M)", "0x2*max(N,M)", "this is no horizon"),
        ("min-s 4", "min-s 0_4", "expected a whole number"),
        ("min-s 4", "min-s ٤", "expected a whole number"),
        ("min-s 4", "min-s 3", "S = 3 is stuck"),
        ("min-s 4", "min-s 0", "min-s and max-s"),
        ("max-s all", "max-s 3", "min-s and max-s"),
        ("max-n all", "max-n 0", "a side is"),
        ("max-n all", "max-n 1000000000", "a side is"),
        ("row 1 0 0 1 0", "row 1 0 0 0 0", "S = 4"),
        ("row 2 0 1 1 0", "row 2 1 1 0 0", "row 2 sends stones up or left"),
        ("row 2 0 1 1 0", "row 2 0 2 1 0", "line 4: this is no row"),
        ("row 2 0 1 1 0", "row 2 0 3 -1 0", "line 4: expected a whole number"),
        ("row 2 0 1 1 0\n", "", "expected `row 2`"),
        # These first lose past the rows that are written out.
        ("tail 4 0 1 3 0 right", "tail 4 0 1 3 0 stay", "S = 10 is stuck"),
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
        ("certificate 6", "certificate 3", "format 3 has no `/`"),
        ("certificate 6", "certificate 7", "line 2"),
        ("max-m 11", "max-m 12", "M = 12"),
        ("max-m 11", "max-m all", "is late"),
        ("max-n all max-m 11", "max-n 11 max-m all", "is late"),
        ("max-m 11", "max-m +11", "expected a whole number"),
        ("max-m 11", "max-m 11 max-m 1", "expected `max-n"),
        ("(3*N+1)/2", "3*N/2", "is late"),
        ("(3*N+1)/2", "3*(N/2)+1", "is late"),
        ("(3*N+1)/2", "3/2*N+1", "is late"),
        ("(3*N+1)/2", "2*N-(N+1)/2", "is late"),
        ("(3*N+1)/2", "min((3*N+1)/2,1499*N/1000+9)", "is late"),
        ("(3*N+1)/2", "(3*N+1)/0", "a divisor must be positive"),
        ("(3*N+1)/2", "(0-3*N)/(0-2)", "a divisor must be positive"),
        ("(3*N+1)/2", "N+4/0", "a divisor must be positive"),
        ("(3*N+1)/2", "9*N/M", "not linear"),
        ("(3*N+1)/2", "(3*N+1)//2", "a horizon is made of"),
        ("(3*N+1)/2", "1.5*N+1", "this is no horizon"),
        (",75)", ",60)", "is late"),
        (",75)", ",)", "a horizon is made of"),
        ("row 3 0 3 0 0", "row 3 0 2 0 0", "S = 4"),
        ("row 2 0 0 2 0", "row 2 0 0 1 1", "row 2 sends stones up or left"),
        ("row 30 0 3 3 0", "row 30 1 3 3 0", "row 30 sends stones up"),
        ("row 30 0 3 3 0", "row 30 0 3 28 0", "this is no row"),
        ("row 30 0 3 3 0", "row 30 0 3 3 0 0", "expected `row 30`"),
        ("row 30 0 3 3 0", "row 30 0 3 3 0\nrow 30 0 3 3 0", "expected `row 31`"),
        ("tail 35 0 1 34 0 down", "tail 35 0 1 34 0 right", "S = 39 is stuck"),
        ("tail 35 0 1 34 0 down", "tail 35 0 1 34 0 up", "spreads over 200 cells"),
        ("tail 35 0 1 34 0 down", "tail 35 0 1 34 0", "expected `row 35`"),
        ("tail 36 0 21 15 0 right\n", "", "expected `row 36`"),
        ("tail 38 0 35 3 0 right\n", "", "is late"),
        ("claim wins", "row 39 0 1 38 0\nclaim wins", "expected `row 39`"),
    ],
)
def test_a_forged_proof_for_stones_that_drift_apart_is_refused(true, forged, cause):
    assert true in DRIFTING
    checked = check_certificate(DRIFTING.replace(true, forged))
    assert not checked.valid and cause in checked.message


@pytest.mark.parametrize("same", ["2*N-N/2", "N+(N+1)/2", "3*(N/2)+2*(N-2*(N/2))", "(6*N+3)/2/2"])
def test_a_horizon_may_be_written_in_any_way(same):
    claim = DRIFTING.replace("(3*N+1)/2", same).replace("max-s all", "max-s 40")
    assert check_certificate(claim)
