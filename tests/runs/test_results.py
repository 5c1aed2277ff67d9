"""What the commands hand over: JSON keys, exit codes, --out and --certificate."""

import os

import pytest

from stonefield.models import InputError
from stonefield.models.field import Instance, parse_table, read_table
from stonefield.models.io.files import write_atomically
from stonefield.results import load_table
from stonefield.search import runs
from stonefield.search.field import search
from stonefield.search.field.engines import hinted
from stonefield.verify.field import check_certificate, verify

pytestmark = pytest.mark.slow


def test_minimize_ends_optimal_and_resume_repeats_it(stonefield, folder, tmp_path):
    flags = ["--json", "--out", "run/table.txt", "--certificate", "bound.cert"]
    done = stonefield("search", "--minimize", "--max-s", 9, "--jobs", 1, "--run", "run", *flags)
    data = done.json
    assert (done.returncode, data["status"]) == (0, "optimal")
    assert data["worst_moves"] == data["lower_bound"] == 100
    assert verify(parse_table(data["table"]), Instance(max_s=9)).worst_moves == 100
    assert (folder / "table.txt").read_text() == (folder / "best.txt").read_text() == data["table"]
    proof = (tmp_path / "bound.cert").read_text()
    assert proof == (folder / "proof.cert").read_text()
    assert check_certificate(proof)
    seen = runs.status(folder)
    assert (seen.state, seen.history[-1].lower, seen.history[-1].upper) == ("finished", 100, 100)
    again = stonefield("resume", "run", "--json")
    assert (again.returncode, again.json) == (0, data | {"read_back": True})


def test_resume_repeats_impossible_and_can_write_its_proof(stonefield, tmp_path):
    done = stonefield("search", "--min-s", 3, "--run", "run", "--out", "table.txt", "--json")
    assert (done.returncode, done.json["status"]) == (1, "impossible")
    assert not (tmp_path / "table.txt").exists()
    again = stonefield("resume", "run", "--certificate", "no.cert", "--json")
    assert (again.returncode, again.json) == (1, done.json | {"read_back": True})
    assert check_certificate((tmp_path / "no.cert").read_text())


def test_a_small_atlas_is_resumed_to_its_end(stonefield, folder):
    first = stonefield("atlas", "--max-n=2", "--max-m=2", "--run=run", "--time-limit=0", "--json")
    assert first.returncode == 0
    assert [cell["upper_bound"] for cell in first.json["cells"]] == [None] * 4
    done = stonefield("resume", "run", "--jobs", 1, "--json", "--evidence", "evidence")
    cells = {(cell["max_n"], cell["max_m"]): cell for cell in done.json["cells"]}
    assert (done.returncode, set(cells)) == (0, {(n, m) for n in (1, 2) for m in (1, 2)})
    assert all(cell["lower_bound"] == cell["upper_bound"] for cell in cells.values())
    assert (folder / "atlas.txt").read_text().split()[-1] == str(cells[2, 2]["upper_bound"])
    assert (folder.parent / "evidence/atlas.json").exists()


def test_an_interrupted_minimize_hands_over_its_best_table(launch, folder, tmp_path):
    run = launch("search --minimize --max-m 5 --max-s all --jobs 1 --run run --out rule --json")
    run.until((folder / "best.txt").exists)
    run.process.terminate()
    assert (run.end(), run.json["status"]) == (130, "found")
    rule = read_table(tmp_path / "rule")
    assert rule == read_table(folder / "best.txt")
    assert verify(rule, Instance(50, 5, 4, None)).worst_moves == run.json["worst_moves"]
    assert "To go on: stonefield resume run --out rule" in run.stderr


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="it needs the device that is full")
def test_a_table_that_cannot_be_written_is_printed(stonefield):
    done = stonefield("search", "--max-s", 6, "--out", "/dev/full")
    assert done.returncode == 2
    assert "Error: cannot write /dev/full: No space left on device" in done.stderr
    assert verify(parse_table(done.stdout), Instance(max_s=6)).wins


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("search --out nowhere/table", "there is no folder"),
        ("search --out a --certificate run/../a", "--out and --certificate are both a"),
        ("search --out run/checkpoint.json", "the run keeps its own checkpoint.json"),
        ("atlas --evidence /dev/null", "--evidence needs a folder"),
        ("count --time-limit soon", "--time-limit must be like 90s"),
        ("count --time-limit -5", "--time-limit must be like 90s"),
        ("count --time-limit 8:00", "--time-limit must be like 90s"),
        ("count --jobs 0", "--jobs must be a whole number from 1"),
    ],
)
def test_bad_flags_are_refused_before_any_work(stonefield, folder, arguments, message):
    done = stonefield(*arguments.split(), "--run", "run")
    assert done.returncode == 2
    assert message in done.stderr
    assert not folder.exists()


def test_replacing_a_file_keeps_its_mode_and_the_links_to_it(tmp_path):
    file, link = tmp_path / ("x" * 250), tmp_path / "link"
    file.write_text("old")
    file.chmod(0o600)
    link.symlink_to(file)
    write_atomically(link, "new")
    assert (file.read_text(), file.stat().st_mode & 0o777) == ("new", 0o600)
    assert set(tmp_path.iterdir()) == {file, link}
    with pytest.raises(InputError, match="Is a directory"):
        write_atomically(tmp_path, "new")


def test_a_redirected_stream_is_added_to_and_not_replaced(tmp_path):
    (tmp_path / "log").write_text("earlier\n")
    with (tmp_path / "log").open("a") as log:
        write_atomically(f"/dev/fd/{log.fileno()}", "table\n")
    assert (tmp_path / "log").read_text() == "earlier\ntable\n"


@pytest.mark.parametrize(
    ("arguments", "ending", "conditions"),
    [
        (
            ["search", "--minimize", "--from", "published"],
            "195 moves, the least possible, with rows 1 to 100 as given.",
            {"require": [], "kept_rows": 100},
        ),
        (
            ["search", "--require", "z>=1: stay>=1"],
            'H = 300, with rows that meet "z>=1: stay>=1"',
            {"require": ["z>=1: stay>=1"], "kept_rows": 0},
        ),
        (
            ["search", "--engine", "beam", "--require", "z=4: up=1"],
            'Undecided, with rows that meet "z=4: up=1": no row for z = 4',
            {"require": ["z=4: up=1"], "kept_rows": 0},
        ),
        (
            ["count", "--max-s", 4, "--require", "z=4: up=1"],
            'Exactly 0 tables win, with rows that meet "z=4: up=1".',
            {"require": ["z=4: up=1"], "kept_rows": 0},
        ),
    ],
)
def test_a_claim_about_all_tables_names_its_conditions(stonefield, arguments, ending, conditions):
    done = stonefield(*arguments, "--json", "--jobs", 1)
    assert ending in done.stderr and done.json["conditions"] == conditions


def test_a_table_that_breaks_a_condition_is_never_handed_over(monkeypatch):
    monkeypatch.setattr(hinted, "breach", lambda *_: None)
    with pytest.raises(RuntimeError, match='no answer, since it breaks "z=6: right=3"'):
        search(Instance(), hint=load_table("published"), require="z=6: right=3", jobs=1)
