import html
import re
import shlex
import subprocess
import time

import pytest

from stonefield.cli.views import write_report
from stonefield.models import InputError
from stonefield.models.field import Instance, read_table
from stonefield.results import load_table
from stonefield.search.field import atlas, count, resume, search

pytestmark = pytest.mark.slow

SMALL = Instance(3, 3, 4, 6, 20)


class Report:
    """The text of a run's report, by the ids of its parts."""

    def __init__(self, folder):
        self.source = write_report(folder).read_text(encoding="utf-8")
        self.pictures = self.source.count("<img ")
        lines = re.findall("<pre>(stonefield .*?)</pre>", self.source)
        self.commands = [shlex.split(html.unescape(line))[1:] for line in lines]

    def __getitem__(self, part):
        inside = re.search(rf'<(\w+) id="{part}">(.*?)</\1>', self.source, re.DOTALL)[2]
        return " ".join(html.unescape(re.sub("<h2>.*</h2>|<.*?>", "", inside)).split())


def test_an_optimum_comes_with_commands_that_work(stonefield, tmp_path, awkward):
    folder = tmp_path / awkward
    flags = [*SMALL.flags.split(), "--jobs", 1, "--run", folder, "--json"]
    best = stonefield("search", "--minimize", *flags).json["worst_moves"]
    assert stonefield("report", folder, "--json").json == {"report": str(folder / "report.html")}
    report = Report(folder)
    assert (report["verdict"], report["open"], report.pictures) == ("Optimal", "Nothing.", 3)
    assert f"fewer than {best} moves" in report["proved"]
    assert ["check", str(folder / "proof.cert")] in report.commands
    assert [stonefield(*words).returncode for words in report.commands] == [0] * 5


def test_a_rule_for_every_s_is_found_and_drawn_in_part(tmp_path):
    search(Instance(3, 3, 4, None, 20), run=tmp_path, jobs=1)
    report = Report(tmp_path)
    assert report["verdict"] == "Found"
    assert "wins for every S" in report["proved"]
    assert "No table" not in report["proved"]
    assert "Only a part of the instance is drawn" in report["pictures"]
    assert "stonefield rule 1" in report["rows"]


def test_a_large_instance_makes_a_small_page(tmp_path, published):
    search(Instance(300, 2, 4, 2000, 5000), keep=published, run=tmp_path, jobs=1)
    report = Report(tmp_path)
    assert "Rows 1 to 2000 are given" in report["asked"]
    assert "drawn: fields up to 100 x 2" in report["pictures"]
    assert report["rows"].endswith("2000: 0 2 1997 0")
    assert "1000:" not in report["rows"]


def test_impossible_names_its_conditions_and_what_it_rests_on(stonefield, tmp_path):
    search(SMALL, require="z<=5: right<z, down<1", run=tmp_path / "run", jobs=1)
    report = Report(tmp_path / "run")
    assert (report["verdict"], report["found"], report["open"]) == ("Impossible", *["Nothing."] * 2)
    assert "Rows must meet: z<=5: right<z, down<1" in report["asked"]
    assert "No table that meets the conditions above wins" in report["proved"]
    assert "rests on the search alone" in report["proved"]
    assert stonefield(*report.commands[0]).returncode == 1
    assert "proof.cert" in Report(tmp_path / "run")["proved"]


@pytest.mark.parametrize("minimize", [False, True])
def test_undecided_claims_no_more_than_the_distance(tmp_path, minimize):
    search(Instance(), minimize=minimize, run=tmp_path, jobs=1, time_limit=0)
    report = Report(tmp_path)
    assert (report["verdict"], report["found"]) == ("Undecided", "Nothing.")
    assert report["proved"].endswith("the distance to the goal." if minimize else "Nothing.")
    assert "Whether a table exists" in report["open"]
    assert report.commands == [["resume", str(tmp_path)]]


def test_an_engine_that_gives_up_proves_nothing(tmp_path):
    search(SMALL, engine="beam", require="z=4: right=0", run=tmp_path, jobs=1)
    report = Report(tmp_path)
    assert (report["verdict"], report["proved"]) == ("Undecided", "Nothing.")
    assert "More time would not help" in report["open"]


@pytest.mark.parametrize(
    ("horizon", "limit", "verdict"),
    [(20, None, "Counted"), (1, None, "No table wins"), (20, 0, "Partial count")],
)
def test_a_count_is_exact_only_when_complete(tmp_path, horizon, limit, verdict):
    result = count(Instance(2, 2, 4, 4, horizon), run=tmp_path, jobs=1, time_limit=limit)
    report = Report(tmp_path)
    assert report["verdict"] == verdict
    assert ("exact" in report["proved"]) == (report["open"] == "Nothing.") == result.complete
    assert (f"{result.count:,} tables" in report["found"]) == (verdict == "Counted")


def test_an_atlas_tells_settled_cells_from_open_ones(stonefield, tmp_path):
    atlas(1, 2, run=tmp_path / "done", jobs=1)
    report = Report(tmp_path / "done")
    assert (report["verdict"], report["open"], report.pictures) == ("Settled", "Nothing.", 2)
    assert stonefield(*report.commands[0]).returncode == 0
    assert stonefield(*report.commands[1], "--jobs", 1).returncode == 0
    atlas(2, 2, run=tmp_path / "begun", jobs=1, time_limit=0)
    report = Report(tmp_path / "begun")
    assert (report["verdict"], report["found"]) == ("Open cells remain", "Nothing.")
    assert "2 x 2: 2..?" in report["open"]


def test_a_run_is_reported_while_it_runs_and_after_it_is_killed(command, tmp_path):
    flags = ["--max-m", "10", "--max-s", "all", "--jobs", "1", "--time-limit", "5m"]
    with subprocess.Popen([*command, "search", "--minimize", *flags, "--run", tmp_path]) as run:
        try:
            while not (tmp_path / "best.txt").exists():
                assert run.poll() is None
                time.sleep(0.05)
            running = Report(tmp_path)
            assert run.poll() is None
        finally:
            run.kill()
    assert "still running" in running["state"]
    (tmp_path / "best.txt").unlink()
    killed = Report(tmp_path)
    assert "stopped before its end" in killed["state"]
    assert running["verdict"] == killed["verdict"] == "Found"
    assert "The shortest longest game" in killed["open"]
    assert killed.commands[0][:3] == ["resume", str(tmp_path), "--out"]


def test_only_a_run_is_reported_and_only_to_a_page(tmp_path):
    with pytest.raises(InputError, match="not a run folder"):
        write_report(tmp_path)
    search(SMALL, run=tmp_path, jobs=1, time_limit=0)
    with pytest.raises(InputError, match=r"must end in \.html"):
        write_report(tmp_path, tmp_path / "checkpoint.json")
    assert write_report(tmp_path, tmp_path / "other.html").is_file()
    assert not (tmp_path / "report.html").exists()


def test_a_report_cites_only_a_certificate_of_its_own_claim(stonefield, tmp_path):
    flags = [*SMALL.flags.split(), "--jobs", 1, "--run", "run"]
    stonefield("search", "--minimize", *flags, "--time-limit", "0s", "--certificate", "early.cert")
    folder = tmp_path / "run"
    assert "Its certificate is proof.cert" in Report(folder)["proved"]
    best = resume(folder).worst_moves
    assert best > SMALL.distance and "rests on the search alone" in Report(folder)["proved"]
    stonefield("resume", "run")
    assert "Its certificate is proof.cert" in Report(folder)["proved"]
    assert f"H = {best - 1}: no table wins" in stonefield("check", "run/proof.cert").stdout


def test_a_run_keeps_the_rule_behind_its_table(tmp_path):
    result = search(Instance(3, 3, 4, 60, 20), engine="periodic", run=tmp_path, jobs=1)
    rule = read_table(tmp_path / "best.rule")
    assert rule == result.rule and rule.period and rule.first(60) == result.table
    assert " ".join(str(rule).split()) in Report(tmp_path)["rule"]
    (tmp_path / "best.rule").unlink()
    assert resume(tmp_path).rule == read_table(tmp_path / "best.rule") == rule


def test_a_rule_goes_with_the_table_that_it_was_behind(tmp_path, stop_after):
    """The hint is a slow rule, and backtracking beats it with rows that follow none."""
    keywords = {"minimize": True, "hint": load_table("published"), "engine": "backtrack"}
    first = stop_after(1, search, Instance(8, 8, 4, 12), run=tmp_path, jobs=1, **keywords)
    assert first.rule == read_table(tmp_path / "best.rule")
    assert resume(tmp_path).rule is None and not (tmp_path / "best.rule").exists()
    assert 'id="rule"' not in Report(tmp_path).source
