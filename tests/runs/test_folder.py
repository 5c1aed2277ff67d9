"""The run folder: its lock, its damage, a full disk, and runs that were not given one."""

import errno
import fcntl
import json
import os
import re
from signal import SIGKILL, SIGTERM
from subprocess import PIPE

import pytest

from stonefield.models import InputError
from stonefield.models.field import Instance, parse_table
from stonefield.search import field, runs
from stonefield.verify.field import verify

LONG = Instance(max_s=14)
COPIES = ("checkpoint.json", "checkpoint-copy.json")
DAMAGE = {
    "emptied": lambda data: b"",
    "cut short": lambda data: data[: len(data) // 2],
    "zeroed": lambda data: bytes(len(data)),
    "not text": lambda data: data.replace(b"count", b"\xff\xfe"),
    "another value": lambda data: b"[]",
    "one digit": lambda data: data.replace(b'"steps":', b'"steps":1'),
    "its format": lambda data: data.replace(b'"format":3', b'"format":9'),
}


def full_disk(size):
    """Files may grow no larger from the second round on. Output goes to pipes, which can."""
    return f"""
import resource
note = recorder.Recorder.note
def filling(self, snapshot, job):
    if self.checkpoint.rounds > 1:
        resource.setrlimit(resource.RLIMIT_FSIZE, ({size}, {size}))
    note(self, snapshot, job)
recorder.Recorder.note = filling
"""


@pytest.fixture
def stopped(folder, stop_after, short_rounds):
    return stop_after(2, field.count, LONG, run=folder, jobs=1)


def test_a_second_process_is_refused(launch, folder):
    run = launch("count --max-s 14 --jobs 1 --run run")
    run.progresses()
    second = launch("resume run")
    assert second.end() == 2
    assert second.stderr == "Error: run is in use by another Stonefield process\n"
    look = launch("status run --json")
    assert (look.end(), look.json["state"]) == (0, "running")
    run.progresses()


@pytest.mark.parametrize("damage", DAMAGE)
@pytest.mark.slow
def test_one_damaged_checkpoint_loses_nothing(stopped, folder, stop_after, caplog, damage):
    path = folder / COPIES[0]
    path.write_bytes(DAMAGE[damage](path.read_bytes()))
    assert stop_after(1, field.resume, folder).steps > stopped.steps > 0
    [message] = caplog.messages
    assert message.startswith(f"Error: {path} ")
    assert message.endswith("Using the good copy, checkpoint-copy.json.")
    assert path.read_bytes() == (folder / COPIES[1]).read_bytes()


def test_two_damaged_checkpoints_are_an_error_that_spares_best_txt(stonefield, folder):
    field.search(Instance(3, 3, 4, 6), run=folder)
    for name in COPIES:
        (folder / name).write_text("{")
    before = {path: path.read_bytes() for path in folder.iterdir()}
    done = stonefield("resume", "run")
    assert done.returncode == 2
    assert "run/checkpoint.json is damaged" in done.stderr
    assert "still in run/best.rule, run/best.txt" in done.stderr
    with pytest.raises(InputError, match="is damaged"):
        field.search(Instance(3, 3, 4, 6), run=folder)
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


def test_a_newer_format_is_refused(stopped, folder):
    for name in COPIES:
        (folder / name).write_text('{"format": 4}')
    with pytest.raises(InputError, match="needs a newer Stonefield"):
        runs.status(folder)


def test_a_full_disk_keeps_the_last_good_state_and_prints_the_best_table(
    launch, folder, stop_after
):
    arguments = "search --minimize --max-m 5 --max-s 8 --jobs 1 --run run --json --out table"
    run = launch(arguments, full_disk(20), stdout=PIPE, stderr=PIPE, text=True)
    output, messages = run.process.communicate()
    assert run.end() == 2
    assert "Error: cannot write run/checkpoint.json: File too large" in messages
    assert "What was saved before is intact. To go on: stonefield resume run" in messages
    assert verify(parse_table(json.loads(output)["table"]), Instance(50, 5, 4, 8)).wins
    assert not list(folder.glob("*.tmp"))
    saved = runs.status(folder)
    assert saved.state == "stopped"
    assert stop_after(1, field.resume, folder).steps > saved.steps > 0


@pytest.mark.parametrize("stuck", [False, True])
def test_a_long_run_without_a_folder_is_kept_and_says_where(launch, runs_home, stuck):
    prelude = "runner._LONG_SECONDS = runner._COMPILING_SECONDS = 0.1\n"
    prelude += "import time; local.LocalWorkers.run = lambda *_: time.sleep(999)" * stuck
    run = launch("count --max-s 14 --jobs 1", prelude)
    kept = run.until(lambda: re.search("This run is kept in (.*)\n", run.stderr))[1]
    run.send(SIGKILL)
    run.end()
    assert os.path.dirname(kept) == str(runs_home)
    assert runs.status(kept).state == "stopped"
    assert runs.status(kept).request.startswith("count")


def test_a_run_without_a_folder_is_kept_when_it_is_stopped(stop_after, runs_home, short_rounds):
    result = stop_after(2, field.count, LONG, jobs=1)
    assert result.folder.parent == runs_home
    assert runs.status(result.folder).steps == result.steps > 0


def test_a_run_that_can_get_no_folder_says_so_and_still_answers(
    stop_after, short_rounds, monkeypatch, tmp_path, caplog
):
    (tmp_path / "file").touch()
    monkeypatch.setenv("STONEFIELD_RUNS", str(tmp_path / "file" / "runs"))
    result = stop_after(2, field.count, LONG, jobs=1)
    assert result.folder is None and result.steps > 0
    assert "--run DIR" in caplog.text


def test_a_short_run_leaves_no_folder(compiled, monkeypatch, tmp_path):
    monkeypatch.setenv("STONEFIELD_RUNS", str(tmp_path))
    monkeypatch.setattr("stonefield.search.runs.runner._LONG_SECONDS", 1e9)
    assert field.count(Instance(3, 3, 4, 6, 12)).folder is None
    assert not list(tmp_path.iterdir())


def test_the_same_command_continues_a_run_and_another_is_refused(stopped, folder, stop_after):
    with pytest.raises(InputError, match=r"holds another run: count .* --max-s 14 "):
        field.count(LONG, seed=1, run=folder)
    assert stop_after(1, field.count, LONG, run=folder).steps > stopped.steps


@pytest.mark.parametrize("name", ["best.txt", "log.txt", "atlas.txt", "proof.cert"])
def test_a_folder_with_somebody_elses_files_is_refused(tmp_path, name):
    (tmp_path / name).write_text("mine")
    with pytest.raises(InputError, match=f"is not a run but has a {name}"):
        field.count(LONG, run=tmp_path)


@pytest.mark.parametrize("look", [runs.status, field.resume, field.saved_result])
def test_a_folder_without_a_run_is_refused_and_left_alone(tmp_path, look):
    with pytest.raises(InputError, match="is not a run folder"):
        look(tmp_path)
    assert not list(tmp_path.iterdir())


def test_the_folder_records_the_request_the_versions_and_a_log(launch, folder):
    run = launch("count --max-s 14 --seed 7 --jobs 1 --run run")
    run.progresses()
    run.send(SIGTERM)
    run.end()
    sealed = json.loads((folder / "checkpoint.json").read_text())
    assert sealed["format"] == 3
    assert "--max-s 14 --horizon 300 --seed 7" in sealed["run"]["request"]
    assert {"stonefield", "python", "ortools"} <= set(sealed["run"]["versions"])
    events = re.findall(r"^\S+ \S+  ([a-z ]+):", (folder / "log.txt").read_text(), re.M)
    assert (events[0], events[-1]) == ("started", "interrupted")


def test_a_cut_result_is_written_again_and_the_answer_says_that_it_was_read_back(folder):
    found = field.search(Instance(3, 3, 4, 6), run=folder, jobs=1)
    (folder / "best.txt").write_text("0 1")
    again = field.resume(folder)
    assert (found.read_back, again.read_back) == (False, True)
    assert (folder / "best.txt").read_text() == str(found.table)


def test_a_file_system_without_flock_is_refused_at_the_start(folder, monkeypatch):
    def flock(*_):
        raise OSError(errno.ENOSYS, "Function not implemented")

    monkeypatch.setattr(fcntl, "flock", flock)
    with pytest.raises(InputError, match="has no `flock`"):
        field.count(LONG, run=folder)
    assert not (folder / "checkpoint.json").exists()


def test_runs_are_listed_in_natural_order(tmp_path):
    for name in ("m12", "m2", "m3"):
        field.count(LONG, run=tmp_path / name, time_limit=0)
    assert [path.name for path in runs.find_runs(tmp_path)] == ["m2", "m3", "m12"]
