import json
import signal
import subprocess
import sys

import pytest
from hypothesis import HealthCheck, settings

from stonefield.search.runs import Interrupted

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def runs_home(tmp_path_factory):
    """Where runs without --run are kept, so that no test leaves one in the checkout."""
    with pytest.MonkeyPatch.context() as patch:
        home = tmp_path_factory.mktemp("runs")
        patch.setenv("STONEFIELD_RUNS", str(home))
        yield home


class Finished(subprocess.CompletedProcess):
    @property
    def json(self):
        return json.loads(self.stdout)


@pytest.fixture(scope="session")
def command():
    return [sys.executable, "-P", "-m", "stonefield.cli"]


@pytest.fixture
def stonefield(command, tmp_path):
    """Run the real command in a scratch folder, after the Python in `prelude` if there is any.

    No run may end in a traceback, unless its prelude has planted a fault.
    """

    def run(*arguments, stdin="", prelude="", **options):
        code = f"import os, sys\n{prelude}\nfrom stonefield.cli import main\nmain()"
        program = [sys.executable, "-P", "-c", code] if prelude else command
        done = subprocess.run(
            [*program, *map(str, arguments)],
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            cwd=tmp_path,
            timeout=300,
            **options,
        )
        assert "Traceback" not in done.stderr or (prelude and done.returncode == 70), done.stderr
        return Finished(done.args, done.returncode, done.stdout, done.stderr)

    return run


@pytest.fixture
def stop_after():
    """Call a job in this process, press Ctrl-C after so many rounds, and give its result."""

    def call(rounds, job, *arguments, **options):
        played = []

        def progress(steps, summary):
            played.append(steps)
            if len(played) == rounds:
                signal.raise_signal(signal.SIGINT)

        try:
            return job(*arguments, progress=progress, **options)
        except Interrupted as stop:
            return stop.result

    return call
