import gc
import json
import multiprocessing
import os
import runpy
import signal
import subprocess
import sys
from pathlib import Path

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
gc.set_threshold(50_000)  # as the command does: with Numba loaded, each full collection is slow

# None of our own modules, so that each command still has to import what it needs of them.
LIBRARIES = """
    chardet filelock jinja2 joblib matplotlib.backends.backend_agg matplotlib.figure msgspec
    numba.np.arraymath numba.np.linalg numba.np.random.generator_methods numba.typed orjson psutil
    pydantic.main pydantic.type_adapter pydantic.types typer
"""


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


@pytest.fixture(scope="session")
def warm_start(tmp_path_factory):
    """Run the command in a fork of a process that has imported the libraries.

    Those imports are most of a short command's time.
    """
    forks = multiprocessing.get_context("forkserver")
    forks.set_forkserver_preload(LIBRARIES.split())
    script = str(Path(__file__).with_name("forked.py"))
    streams = [tmp_path_factory.mktemp("stream") / "file" for _ in range(3)]

    def run(arguments, folder, stdin=""):
        for path, text in zip(streams, (stdin, "", ""), strict=True):
            path.write_text(text, "utf-8")
        request = {"request": (arguments, folder, dict(os.environ), streams)}
        process = forks.Process(target=runpy.run_path, args=(script, request))
        process.start()
        try:
            process.join(300)
            assert process.exitcode is not None, f"{arguments} did not end"
        finally:
            process.kill()
        return Finished(arguments, process.exitcode, *(x.read_text("utf-8") for x in streams[1:]))

    return run


@pytest.fixture
def stonefield(command, warm_start, tmp_path):
    """Run the real command in a scratch folder, after the Python in `prelude` if there is any.

    With a prelude or any `options` of `subprocess.run`, it starts in a new interpreter. No run may
    end in a traceback, unless its prelude has planted a fault.
    """

    def run(*arguments, stdin="", prelude="", **options):
        words = list(map(str, arguments))
        if prelude or options:
            code = f"import os, sys\n{prelude}\nfrom stonefield.cli import main\nmain()"
            program = [sys.executable, "-P", "-c", code] if prelude else command
            options |= {"capture_output": True, "encoding": "utf-8", "cwd": tmp_path}
            done = subprocess.run([*program, *words], input=stdin, timeout=300, **options)
        else:
            done = warm_start(words, tmp_path, stdin)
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
