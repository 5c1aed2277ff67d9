"""The field game's commands as scripts see them: JSON keys, output and exit codes."""

import os

import pytest

from stonefield.models.field import Instance, Table, parse_table
from stonefield.results import load_table
from stonefield.verify.field import verify

PUBLISHED = load_table("published")
SMALL = ("--max-n", 3, "--max-m", 3, "--max-s", 6, "--horizon", 12, "--jobs", 1)


def test_verify_the_published_table(stonefield):
    done = stonefield("verify", "published", "--json", "--jobs", 1)
    expected = {"wins": True, "games": 242_500, "worst_moves": 195, "total_moves": 21_454_983}
    assert done.returncode == 0 and done.json.items() >= expected.items()


@pytest.mark.parametrize("max_s", [510, "all"])
def test_verify_names_the_first_loss(stonefield, max_s):
    done = stonefield("verify", "published", "--max-s", max_s, "--json", "--jobs", 1)
    expected = {"n": 1, "m": 50, "s": 505, "reason": "still moving at the horizon"}
    assert done.returncode == 1 and done.json["wins"] is False
    assert done.json["failure"].items() >= expected.items()


def test_a_rule_outside_the_argument_is_undecided(stonefield):
    for command in ("verify", "check"):
        flags = ("--max-n", 1, "--max-m", 2, "--max-s", "all", "--json")
        done = stonefield(command, "-", *flags, stdin="z>=1: 0 (z+1)/2 0 0")
        assert done.returncode == 3 and done.json.get("wins", done.json.get("valid")) is None


def test_a_rule_is_found_proved_checked_and_exported(stonefield, tmp_path):
    instance = ("--max-n", 4, "--max-m", 4, "--max-s", "all", "--horizon", 20)
    assert stonefield("search", *instance, "--jobs", 1, "--out", "r.rule").stdout == ""
    proved = stonefield("verify", "r.rule", *instance, "--certificate", "r.cert", "--json")
    assert proved.returncode == 0 and proved.json["wins"] and proved.json["worst_moves"] <= 20
    assert "games" not in proved.json and str(proved.json["played_to"]) in proved.json["argument"]
    checked = stonefield("check", "r.cert")
    assert checked.returncode == 0 and "every S >= 4" in checked.stdout
    table = parse_table(stonefield("export", "r.rule", "--max-s", 300).stdout)
    assert table.plain == 300 and verify(table, Instance(4, 4, 4, 300, 20))


def test_search_prints_the_rows_and_nothing_else(stonefield):
    done = stonefield("search", "--jobs", 1)
    table = parse_table(done.stdout)
    assert done.returncode == 0 and done.stdout == str(table) and table.plain == 100
    assert verify(table, Instance(), jobs=1)


def test_search_keeps_the_published_rows(stonefield):
    done = stonefield("search", "--from", "published", "--max-s", 120, "--jobs", 1, "--json")
    table = parse_table(done.json["table"])
    assert done.returncode == 0 and done.json["status"] == "found"
    assert table.first(100) == PUBLISHED.first(100)
    assert verify(table, Instance(max_s=120), jobs=1).worst_moves == done.json["worst_moves"]


def test_impossible_comes_with_a_certificate_that_check_judges(stonefield, tmp_path):
    done = stonefield("search", *SMALL, "--min-s", 3, "--certificate", "no.cert", "--json")
    assert done.returncode == 1 and done.json["status"] == "impossible" and "table" not in done.json
    lines = (tmp_path / "no.cert").read_text().splitlines()
    (tmp_path / "windows.cert").write_bytes("\r\n".join(lines).encode("utf-16"))
    checked = stonefield("check", "windows.cert", "--json")
    assert checked.returncode == 0 and checked.json["valid"] is True
    del lines[max(k for k, line in enumerate(lines) if "stuck" in line)]
    refused = stonefield("check", "-", "--json", stdin="\n".join(lines))
    assert refused.returncode == 1 and refused.json["valid"] is False


def test_a_requirement_that_cannot_be_met_is_impossible(stonefield):
    done = stonefield("search", *SMALL, "--require", "z=5: right=9")
    assert (done.returncode, done.stdout) == (1, "") and "z = 5" in done.stderr


def test_running_out_of_time_is_undecided(stonefield):
    done = stonefield("search", "--horizon", 100, "--time-limit", "0s", "--jobs", 1, "--json")
    assert done.returncode == 3 and done.json["status"] == "undecided"
    done = stonefield("count", "--time-limit", "0s", "--jobs", 1, "--json")
    assert done.returncode == 3 and done.json["complete"] is False


@pytest.mark.parametrize(("min_s", "count"), [(4, 30), (3, 0)])
def test_count(stonefield, min_s, count):
    done = stonefield("count", *SMALL, "--min-s", min_s, "--json")
    assert done.returncode == 0 and (done.json["count"], done.json["complete"]) == (count, True)


def test_count_lists_tables(stonefield):
    tables = set(map(parse_table, stonefield("count", *SMALL, "--list").stdout.split("\n\n")))
    assert len(tables) == 30 and all(verify(table, Instance(3, 3, 4, 6, 12)) for table in tables)


def test_check_plays_a_table_with_the_plain_checker(stonefield):
    flags = ("check", "published", "--max-n", 3, "--max-m", 3, "--max-s", 9)
    assert stonefield(*flags).returncode == 0
    assert stonefield(*flags, "--horizon", 4).returncode == 1


def test_export(stonefield):
    assert stonefield("export", "published", "--max-s", 120).stdout == str(PUBLISHED.first(120))
    assert stonefield("export", "-", stdin="down;right\n0;1\n").stdout == "0 1 0 0\n"


def test_crosscheck_field(stonefield):
    done = stonefield("crosscheck", "field", "--cases", 20, "--seed", 5, "--json")
    assert done.returncode == 0 and done.json["agree"] is True


@pytest.mark.slow
def test_reproduce(stonefield):
    done = stonefield("reproduce", "--json")
    holds = {claim["name"]: claim["holds"] for claim in done.json["claims"]}
    names = "table-wins all-right no-up-or-left both-directions row-6 rediscovered"
    assert done.returncode == 0 and set(names.split()) <= set(holds) and all(holds.values())


@pytest.mark.parametrize(
    ("arguments", "stdin", "message"),
    [
        (("verify", "-"), "0 1 0 0\n0 -1 0 0\n", "standard input, line 2: row 2 has a negative"),
        (("verify", "-"), "0 1 0 0\n0 2 1 0\n", "line 2: row 2 sends 3 stones"),
        (("verify", "-"), "0 1 0 0\n", "ends at row 1, below --min-s 4"),
        (("verify", "-", "--max-s", "all"), "0 1 0 0\n", "search --from TABLE --max-s all"),
        (("export", "-"), "z>=1: 0 2-z 0 0\n", "first fails at z = 3"),
        (("verify", "nowhere.txt"), "", "nowhere.txt"),
        (("verify", "published", "--max-n", 1001), "", "--max-n"),
        (("search", "--max-s", 1_000_001), "", "1,000,000"),
        (("count", "--horizon", 100_001), "", "100,000"),
        (("search", "--require", "z>=7 right=2"), "", "--require"),
        (("check", "-"), "stonefield certificate 99\n", "needs a newer Stonefield"),
        (("check", "-"), "hello\n", "neither a certificate nor a table"),
    ],
)
def test_bad_input_gets_exit_code_2_and_a_message(stonefield, arguments, stdin, message):
    done = stonefield(*arguments, stdin=stdin)
    assert (done.returncode, done.stdout) == (2, "") and message in done.stderr


def test_a_shipped_name_never_stands_in_for_a_users_file(stonefield, tmp_path):
    (tmp_path / "published").write_text("0 0 0 0\n")
    done = stonefield("export", "published")
    assert done.returncode == 2 and "./published" in done.stderr
    assert stonefield("export", "./published").stdout == "0 0 0 0\n"


def test_check_confirms_a_late_loss_without_playing_up_to_it(stonefield):
    done = stonefield("check", "published", "--json")
    assert (done.returncode, done.json["valid"]) == (1, False)
    assert "N = 1, M = 50, S = 505" in done.json["message"]


@pytest.fixture
def broken(tmp_path):
    """A file of 600 rows that would win, but for row 500."""
    rows = [list(row) for row in load_table("every-s-100").first(600)]
    rows[499] = [0, 0, 0, 0]
    (tmp_path / "broken.txt").write_text(str(Table(rows)))
    return "broken.txt"


@pytest.mark.slow
def test_a_finite_table_is_covered_to_its_last_row(stonefield, broken):
    done = stonefield("verify", broken, "--json")
    assert (done.returncode, done.json["failure"]["s"], done.json["max_s"]) == (1, 500, 600)
    assert "S = 4 to 499" in stonefield("verify", broken, "--max-s", 499).stdout
    assert stonefield("search", "--from", broken).returncode == 1
    assert stonefield("count", "--from", broken).stdout == "0\n"


@pytest.mark.slow
def test_a_certificate_that_is_not_written_is_named(stonefield, broken, tmp_path):
    for command in (("search", "--max-s", 6), ("verify", broken)):
        assert "f.cert is not written" in stonefield(*command, "--certificate", "f.cert").stderr
    assert not (tmp_path / "f.cert").exists()
    done = stonefield("verify", broken, "--max-s", 9, "--certificate", broken)
    assert done.returncode == 2 and "would replace the table" in done.stderr


@pytest.mark.parametrize("horizon", ["min(2*max(N,M),N+M+1,000)", "min(2*max(N,M), N+M+1,500)"])
def test_a_comma_that_may_part_thousands_is_refused(stonefield, horizon):
    done = stonefield("search", "--horizon", horizon)
    assert done.returncode == 2 and "with no comma" in done.stderr


@pytest.mark.parametrize("version", [1, 2, 3, 4])
@pytest.mark.slow
def test_a_number_of_a_million_digits_is_refused_at_once(stonefield, version):
    head = f"max-n {'9' * 10**6} max-m 2 min-s 4 max-s 5 horizon 10"
    done = stonefield("check", "-", stdin=f"stonefield certificate {version}\n{head}\nclaim wins\n")
    assert done.returncode == 1 and "line 2: a word has more than 250" in done.stdout


def test_with_the_compiler_turned_off_the_refusal_is_plain(stonefield):
    done = stonefield("verify", "published", env=os.environ | {"NUMBA_DISABLE_JIT": "1"})
    assert done.returncode == 2 and "NUMBA_DISABLE_JIT" in done.stderr
