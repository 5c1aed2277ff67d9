"""Searching, and the commands, with `all` for a side or a horizon in N and M."""

import itertools

import pytest

from stonefield.cli.views import write_report
from stonefield.models import InputError
from stonefield.models.field import GeneralInstance, Instance, Table
from stonefield.results import load_table
from stonefield.search.field import Status, certify, count, resume, search
from stonefield.verify.field import check_certificate, claim_of_win, plain, verify

EVERY_FIELD = ("--max-n", "all", "--max-m", "all")


def test_a_glider_is_found_from_nothing_across_a_stop(tmp_path):
    def stop(steps, summary):
        if steps > 1_000_000:
            raise TimeoutError

    instance, run = GeneralInstance(), tmp_path / "run"
    with pytest.raises(TimeoutError):
        search(instance, run=run, jobs=1, progress=stop)
    assert resume(run, time_limit=0).status == Status.UNDECIDED
    found = resume(run)
    assert found.status == Status.FOUND and found.steps == search(instance, jobs=1).steps
    assert check_certificate(claim_of_win(found.table, instance))
    assert "wins on every field, every S &gt;= 4" in write_report(run).read_text("utf-8")


@pytest.mark.parametrize(
    ("horizon", "corner"), [("2*max(N,M)-1", "8 x 8, S = 4 to 7, H = 15"), ("300", "1 x 302")]
)
def test_a_refuted_corner_gives_the_certificate(horizon, corner):
    result = search(GeneralInstance(horizon=horizon), jobs=1)
    checked = check_certificate(certify(result))
    assert result.status == Status.IMPOSSIBLE and checked.valid and corner in checked.message


def test_a_table_is_found_whose_stones_drift_apart_under_a_horizon_that_divides():
    instance = GeneralInstance(None, 3, 4, 8, "3*N/2+8")
    found = search(instance, keep=load_table("middle").first(6), jobs=1)
    assert verify(found.table, instance) and check_certificate(claim_of_win(found.table, instance))


def test_conditions_are_kept():
    instance = GeneralInstance(max_s=8)
    found = search(instance, require="z=1: right=1", jobs=1)
    assert found.table[1].right == 1 and verify(found.table, instance)
    slow = search(instance, keep=load_table("published").first(6), jobs=1)
    assert slow.status == Status.IMPOSSIBLE and "the given rows already lose" in slow.reason


def test_with_both_sides_bounded_the_search_agrees_with_trying_every_table():
    rows = [
        [row for row in itertools.product(range(z + 1), repeat=4) if sum(row) <= z]
        for z in (1, 2, 3)
    ]
    rows.append([(0, right, down, 0) for right in (1, 2, 3) for down in range(1, 5 - right)])
    fields = list(itertools.product((1, 2, 3), repeat=2))
    lengths = {
        tuple(plain.play((None, *table).__getitem__, n, m, 4, 8) for n, m in fields)
        for table in itertools.product(*rows)
        if isinstance(plain.play((None, *table).__getitem__, 2, 2, 4, 8), int)
    }
    statuses = set()
    for a, b, c in itertools.product((1, 2), (1, 2, 3), (-3, -2, -1)):
        instance = GeneralInstance(3, 3, 4, 4, f"max(0,min(8,({2 * a + 1}*N)/2+{b}*M{c - 1}))")
        horizons = [instance.horizon_at(*field) for field in fields]
        possible = any(
            all(isinstance(x, int) and x <= h for x, h in zip(each, horizons, strict=True))
            for each in lengths
        )
        result = search(instance, jobs=1)
        assert result.status == (Status.FOUND if possible else Status.IMPOSSIBLE), instance
        assert not possible or verify(result.table, instance)
        statuses.add((result.status, "exhaustive" in result.reason))
    assert len(statuses) == 3


def test_what_needs_numbers_says_so():
    for call in (count, lambda instance: search(instance, minimize=True)):
        with pytest.raises(InputError, match="needs a number"):
            call(GeneralInstance(max_s=5))


def test_a_name_or_a_list_is_not_taken_for_a_table():
    for call in (verify, claim_of_win, lambda table, instance: search(instance, keep=table)):
        with pytest.raises(InputError, match="load_table"):
            call("published", Instance())
        with pytest.raises(InputError, match="not list"):
            call([(0, 1, 0, 0)], Instance())
    with pytest.raises(InputError, match="expected an Instance"):
        verify(Table([]), None)


def test_the_commands_prove_name_a_loss_or_give_up(stonefield):
    flags = (*EVERY_FIELD, "--max-s", "all", "--json", "--horizon")
    won = stonefield("verify", "every-s-100", *flags, "2 * Max(n, m)", "--certificate", "c")
    assert won.returncode == 0 and won.json["glider"]["last_row"] == [[0, 1, 2]]
    assert "H = 2*max(N,M): the table wins" in stonefield("check", "c").stdout
    lost = stonefield("verify", "every-s-100", *flags, "300")
    assert lost.returncode == 1 and (lost.json["failure"]["n"], lost.json["failure"]["m"]) == (
        1,
        152,
    )
    horizon = "max((3*n+6)//2, n+2*m-1, 78, 2*m+49, 4*m)"
    drifting = stonefield("verify", "middle", *flags, horizon)
    assert drifting.returncode == 0 and drifting.json["glider"]["width"] is None
    wide = "1: 0 1 0 0\n2: 0 1 0 1\nz>=3: 0 z-1 0 0"
    flags = ("--max-n", 1, "--max-m", "all", "--min-s", 3, "--max-s", 3, "--horizon", "100000*M")
    assert stonefield("check", "-", *flags, stdin=wide).returncode == 3


def test_check_says_that_it_took_a_rule_for_every_s(stonefield):
    done = stonefield("check", "published")
    assert done.returncode == 1 and "S = 505" in done.stdout and "line" not in done.stdout
    assert "every S" in done.stderr and "--max-s 100" in done.stderr
