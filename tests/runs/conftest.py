"""Real processes to signal and kill. Tests wait for events, and never judge by the clock."""

import json
import os
import random
import signal
import subprocess
import sys
import time
from contextlib import suppress

import psutil
import pytest

from stonefield.models.field import Instance
from stonefield.search import field, runs
from stonefield.search.runs import local, runner

PATIENCE = 180  # seconds; only a hang uses it up
BUDGET = 1_000_000
DASK = [sys.executable, "-P", "-m", "dask"]
LOOPBACK = "--host 127.0.0.1 --no-dashboard --dashboard-address 127.0.0.1:0"

# Short rounds, each one saved, and workers from the start: an hour's events in a few seconds.
HURRY = f"""
from stonefield.search.runs import runner
from stonefield.search.runs import local
from stonefield.search.runs import recorder
local._SOLO_SECONDS = recorder._SAVE_SECONDS = recorder._SLOWEST_SAVE_SECONDS = 0
runner._BUDGET = {BUDGET}
"""

# A timer that starts with one round and must have rung two rounds later, however slow we are.
MISHAP = """
import multiprocessing, threading
play, played = runner._Run.play_round, []
timer = threading.Timer({delay}, lambda: {action})
def play_round(run, workers):
    played.append(run)
    if len(played) == {round}:
        timer.start()
    if len(played) == {round} + 2:
        timer.join()
    play(run, workers)
runner._Run.play_round = play_round
"""

OUR_MESSAGES = (
    *("Compiling kernels", "This run is kept in", "Stopped", "To check the proof"),
    "This result was read back",
    *("So far", "Exactly", "Undecided", "Found", "Optimal", "Impossible"),
)


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return value


class Launched:
    """The command in a session of its own, which holds everything that it starts."""

    def __init__(self, program, scratch, **options):
        scratch.mkdir()
        self.out, self.err = scratch / "stdout", scratch / "stderr"
        with self.out.open("w") as out, self.err.open("w") as err:
            options = {"stdout": out, "stderr": err, "cwd": scratch.parent, **options}
            self.process = subprocess.Popen(
                program, stdin=subprocess.DEVNULL, start_new_session=True, **options
            )
        self.pid, self.folder = self.process.pid, scratch.parent / "run"

    @property
    def stderr(self):
        return self.err.read_text()

    @property
    def json(self):
        return json.loads(self.out.read_text())

    @property
    def noise(self):
        """What standard error holds besides the messages of an untroubled run."""
        return [line for line in self.stderr.splitlines() if not line.startswith(OUR_MESSAGES)]

    def family(self):
        members = []
        for pid in psutil.pids():
            with suppress(OSError, psutil.Error):
                if os.getsid(pid) == self.pid and psutil.Process(pid).status() != "zombie":
                    members.append(psutil.Process(pid))
        return members

    def workers(self):
        with suppress(psutil.Error):
            return [each for each in self.family() if "--process-name" in each.cmdline()]

    def listening(self):
        sockets = []
        for process in self.family():
            with suppress(psutil.NoSuchProcess):
                sockets += process.net_connections()
        return {each.laddr.ip for each in sockets if each.status == "LISTEN"}

    def until(self, condition):
        """Wait for something that must happen while the command runs."""

        def happened():
            alive = self.process.poll() is None
            value = condition()
            assert value or alive, self.stderr
            return value

        return wait_until(happened)

    def steps(self):
        return runs.status(self.folder).steps if (self.folder / "checkpoint.json").exists() else 0

    def progresses(self, times=1):
        for _ in range(times):
            before = self.steps()
            self.until(lambda: self.steps() > before)  # noqa: B023

    def gets_busy(self):
        """Wait until workers have played a round."""
        self.until(self.workers)
        self.progresses(2)

    def send(self, number, group=False):
        (os.killpg if group else os.kill)(self.pid, number)

    def end(self):
        """The exit code, once nothing of it is left."""
        code = self.process.wait(PATIENCE)
        wait_until(lambda: not self.family())
        return code


@pytest.fixture(scope="session")
def compiled():
    """Fill the kernel cache, so that the commands need not."""
    field.search(Instance(3, 3, 4, 6), engine="beam", jobs=1)


@pytest.fixture
def launch(tmp_path, compiled):
    """Start `stonefield ARGUMENTS`, with the Python in `prelude` run first in its process.

    A `mishap` is (a round, Python that runs at a seeded moment soon after that round begins).
    """
    launched = []

    def start(arguments, prelude="", hurry=True, mishap=None, program=None, **options):
        if mishap:
            delay = random.Random(f"{arguments} {mishap[0]}").uniform(0, 0.05)
            prelude += MISHAP.format(round=mishap[0], action=mishap[1], delay=delay)
        code = f"import os, signal, sys\n{HURRY * hurry}\n{prelude}\n"
        code += "from stonefield.cli import main\nmain()"
        program = program or [sys.executable, "-P", "-c", code]
        scratch = tmp_path / f"process-{len(launched)}"
        launched.append(Launched([*program, *arguments.split()], scratch, **options))
        return launched[-1]

    yield start
    for each in launched:
        if each.family():
            with suppress(ProcessLookupError):
                each.send(signal.SIGKILL, group=True)
        each.process.wait()


@pytest.fixture
def short_rounds(monkeypatch):
    """Give runs in this process the rounds of a launched command, and no workers."""
    monkeypatch.setattr(runner, "_BUDGET", BUDGET)
    monkeypatch.setattr(local, "_SOLO_SECONDS", 1e9)
    monkeypatch.setattr(local, "_SOLO_TASKS", 1e9)


@pytest.fixture
def folder(tmp_path):
    """What `--run run` means to a launched command."""
    return tmp_path / "run"


@pytest.fixture
def scheduler(launch, tmp_path):
    """The address of a Dask scheduler with no workers yet."""
    card = tmp_path / "scheduler.json"
    process = launch(f"scheduler {LOOPBACK} --port 0 --scheduler-file {card.name}", program=DASK)
    process.until(lambda: card.exists() and card.read_text().rstrip().endswith("\n}"))
    assert process.listening() == {"127.0.0.1"}
    return json.loads(card.read_text())["address"]


@pytest.fixture
def dask_workers(launch, scheduler):
    """Start so many, and wait until they have joined."""

    def start(count, **options):
        arguments = f"worker {scheduler} {LOOPBACK} --no-nanny --nthreads 1 --local-directory ."
        workers = [launch(arguments, program=DASK, **options) for _ in range(count)]
        for worker in workers:
            worker.until(lambda: "Registered to" in worker.stderr)  # noqa: B023
            assert worker.listening() == {"127.0.0.1"}
        return workers

    return start
