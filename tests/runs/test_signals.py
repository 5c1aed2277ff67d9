"""Ctrl-C, SIGTERM and time limits: saved and stopped, with no noise and nothing left running."""

import os
import random
import subprocess
import time
from signal import SIGHUP, SIGINT, SIGTERM

import pytest

from stonefield.search import runs

pytestmark = pytest.mark.slow

LONG = "count --max-s 14 --jobs 2 --run run --json"
WAYS = {
    "ctrl-c": (SIGINT, False),
    "ctrl-c to the group": (SIGINT, True),
    "sigterm": (SIGTERM, False),
    "sigterm to the group": (SIGTERM, True),
}


def assert_saved_and_stopped(run):
    assert (run.end(), run.noise) == (130, [])
    seen = runs.status(run.folder)
    assert (seen.state, seen.steps) == ("stopped", run.json["steps"])
    assert "To go on: stonefield resume run" in run.stderr


def on_import(module, number):
    return f"""
def hook(event, details):
    if event == "import" and details[0] == {module!r}:
        os.kill(os.getpid(), {number.value})
sys.addaudithook(hook)
"""


@pytest.mark.parametrize("way", ["ctrl-c", "ctrl-c to the group", "sigterm to the group"])
def test_while_workers_are_busy(launch, way):
    run = launch(LONG)
    run.gets_busy()
    saved = run.steps()
    time.sleep(random.Random(way).uniform(0, 0.3))
    run.send(*WAYS[way])
    assert_saved_and_stopped(run)
    assert run.json["steps"] >= saved
    assert run.json["complete"] is False


@pytest.mark.parametrize("way", ["ctrl-c to the group", "sigterm"])
def test_while_workers_start(launch, way):
    run = launch(LONG)
    run.until(run.workers)
    time.sleep(random.Random(way).uniform(0, 0.1))
    run.send(*WAYS[way])
    assert_saved_and_stopped(run)


def test_workers_ignore_ctrl_c_from_their_first_instant(launch):
    run = launch(LONG)

    def pester():
        for worker in run.workers() or ():
            worker.send_signal(SIGINT)
        return run.steps()

    run.until(pester)
    run.send(SIGTERM)
    assert_saved_and_stopped(run)


@pytest.mark.parametrize("number", [SIGINT, SIGTERM])
@pytest.mark.parametrize("module", ["typer", "msgspec"])
def test_before_a_run_can_begin(launch, module, number):
    run = launch(LONG, on_import(module, number), hurry=False)
    assert (run.end(), run.stderr) == (130, "")


@pytest.mark.parametrize(("module", "number"), [("numba", SIGINT), ("llvmlite", SIGTERM)])
def test_while_the_engines_are_imported(launch, module, number):
    assert_saved_and_stopped(launch(LONG, on_import(module, number), hurry=False))


@pytest.mark.parametrize("arguments", [LONG, "verify published"])
def test_while_compiling(launch, tmp_path, arguments):
    run = launch(arguments, env=os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cold")})
    run.until(lambda: "Compiling kernels" in run.stderr)
    time.sleep(random.Random(arguments).uniform(0, 0.5))
    run.send(SIGINT, group=True)
    assert (run.end(), run.noise) == (130, [])
    assert arguments != LONG or runs.status(run.folder).state == "stopped"


def test_inside_cp_sat(launch):
    stuck_solver = """
import time
from stonefield.search.cpsat import _Collector
_Collector.on_solution_callback = lambda self: (os.killpg(0, signal.SIGINT), time.sleep(999))
"""
    run = launch("search --engine cpsat --jobs 1 --run run --json", stuck_solver)
    assert_saved_and_stopped(run)
    assert run.json["status"] == "undecided"


def test_a_second_signal_does_not_cut_off_the_printing(launch):
    interrupted_print = """
import builtins
def print(*texts, plain=builtins.print, **options):
    if "file" not in options:
        signal.raise_signal(signal.SIGINT)
    plain(*texts, **options)
builtins.print = print
"""
    run = launch("count --max-s 14 --jobs 1 --run run --json", interrupted_print)
    run.progresses(2)
    run.send(SIGINT)
    assert_saved_and_stopped(run)


def test_an_impatient_user_still_gets_the_result(launch):
    run = launch("count --max-s 14 --jobs 1 --run run --json")
    run.progresses(2)
    while run.process.poll() is None:
        run.send(SIGINT)
        time.sleep(0.001)
    assert_saved_and_stopped(run)


def test_a_closed_terminal_stops_a_run_unless_it_is_under_nohup(launch):
    run = launch("count --max-s 14 --jobs 1 --run run --json", "signal.signal(1, signal.SIG_IGN)")
    run.progresses()
    run.send(SIGHUP)
    run.progresses(3)
    run.send(SIGTERM)
    assert_saved_and_stopped(run)
    run = launch("resume run --json", "signal.signal(1, signal.SIG_DFL)")
    run.progresses()
    run.send(SIGHUP)
    assert_saved_and_stopped(run)


def test_a_run_outlives_the_reader_of_its_messages(launch):
    arguments = "search --minimize --max-n 4 --max-m 4 --max-s 8 --jobs 1 --json"
    run = launch(arguments, stderr=subprocess.PIPE)
    run.process.stderr.close()
    assert (run.end(), run.json["status"]) == (0, "optimal")


def test_a_signal_during_the_proof_keeps_the_answer(launch, tmp_path):
    endless_proof = """
import time
from stonefield.search import field
field.certify = lambda result: (os.kill(os.getpid(), signal.SIGTERM), time.sleep(999))
"""
    run = launch(
        "search --min-s 3 --engine backtrack --jobs 1 --certificate proof --json", endless_proof
    )
    assert (run.end(), run.json["status"], run.noise) == (130, "impossible", [])
    assert not (tmp_path / "proof").exists()


def test_the_time_limit_ends_even_a_round_that_would_never_end(launch):
    endless_round = "import time; local.LocalWorkers.run = lambda *_: time.sleep(999)"
    run = launch(f"{LONG} --time-limit 1.5s", endless_round)
    assert (run.end(), run.noise, run.json["complete"]) == (3, [], False)
    assert runs.status(run.folder).state == "stopped"
