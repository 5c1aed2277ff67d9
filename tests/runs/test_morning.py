"""What `status` tells of a night's work, and what a stopped run hands over."""

import os
import shutil

from stonefield.models.field import Instance
from stonefield.results import load_table
from stonefield.search import field, runs
from stonefield.search.runs import folder as folders

NARROW = Instance(50, 20, 4, None)


def test_status_tells_what_the_latest_start_gained(stonefield, folder, stop_after):
    hint = load_table("every-s-100")
    first = stop_after(8, field.search, NARROW, minimize=True, hint=hint, run=folder, jobs=1)
    said = stonefield("status", "run").stdout
    assert f"the lower bound rose from 68 to {first.lower_bound}" in said
    assert (
        f"the upper bound was set at {first.worst_moves}" in said and "A bound last moved" in said
    )
    assert f"Horizons under attack: {first.lower_bound}, " in said
    assert "This falls short of the shipped record, which is 89 moves." in said
    field.resume(folder, time_limit=0)  # a look is no night
    assert runs.status(folder).latest_start == 0
    stop_after(1, field.resume, folder)
    seen = runs.status(folder)
    assert seen.bounds_at_latest_start.lower == first.lower_bound
    idle = stonefield("status", "run", "--json").json["seconds_since_improvement"]
    assert idle == seen.seconds - seen.history[-1].seconds
    done = stonefield("resume", "run", "--time-limit", "0s", "--certificate", "bound.cert")
    assert done.returncode == 0 and runs.status(folder).steps == seen.steps
    checked = stonefield("check", "bound.cert")
    assert checked.returncode == 0 and f"H = {seen.history[-1].lower - 1}" in checked.stdout


def test_an_optimum_matches_the_record(stonefield, folder):
    field.search(Instance(), minimize=True, hint=load_table("contest-100"), run=folder, jobs=1)
    assert (
        "This matches the shipped record, which is 100 moves." in stonefield("status", "run").stdout
    )


def test_status_lists_runs(stonefield, tmp_path):
    for name in ("a", "b", "c"):
        field.count(
            Instance(max_s=5), run=tmp_path / "nights" / name, time_limit=99 * (name == "a")
        )
    for path in (tmp_path / "nights/c").glob("checkpoint*"):
        path.write_text("{")
    lines = stonefield("status", "nights").stdout.splitlines()
    assert [line.split()[1] for line in lines] == ["finished", "stopped", "unreadable"]
    unnamed = os.environ | {"STONEFIELD_RUNS": str(tmp_path / "nights")}
    listed = stonefield("status", "--json", env=unnamed).json["runs"]
    assert {"run": str(tmp_path / "nights/a"), "state": "finished"}.items() <= next(
        each for each in listed if each["run"].endswith("nights/a")
    ).items()


def test_a_folder_that_cannot_be_locked_is_running_only_while_it_is(folder, monkeypatch):
    def read_only(*_, **__):
        raise PermissionError

    field.count(Instance(max_s=5), run=folder, time_limit=0)
    with folders.RunFolder(folder).locked():
        copy = shutil.copytree(folder, folder.with_name("copy"))
        monkeypatch.setattr(folders, "FileLock", read_only)
        assert (runs.status(folder).state, runs.status(copy).state) == ("running", "stopped")


def test_the_printed_command_works_for_a_name_with_a_dash(stonefield):
    stopped = stonefield("count", "--max-s", 5, "--run=-night", "--time-limit", "0s")
    assert (
        stonefield(*stopped.stderr.partition("To go on: stonefield ")[2].split()).stdout == "18\n"
    )


def test_an_atlas_says_where_it_gave_up(stonefield):
    done = stonefield("atlas", "--max-n", 2, "--max-m", 2, "--min-s", 2, "--jobs", 1)
    assert "13..?" in done.stdout and "gave up" in done.stderr and "2 x 2 at H = 12" in done.stderr


def test_an_atlas_may_be_one_row():
    row = field.atlas(3, 2, min_n=3, hints=[load_table("every-s-100")], jobs=1)
    assert str(row).split()[3:] == ["3", "2", "5"]


def test_a_shipped_prefix_is_cut_to_max_s(stonefield):
    assert stonefield("count", "--from", "published", "--max-s", 5).stdout == "1\n"


def test_a_count_of_many_cheap_tables_saves_its_progress(folder, stop_after):
    stopped = stop_after(1, field.count, Instance(1, 1, 50, 50), run=folder, jobs=1)
    assert stopped.count > 0 and not stopped.complete
