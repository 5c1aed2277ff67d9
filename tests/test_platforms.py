"""Windows by imitation, an install without OR-Tools, and the first run of run.py."""

import errno
import os
import runpy
import shlex
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest

from stonefield.models import InputError
from stonefield.models.io import files, shell, text
from stonefield.verify.runtime import workers

WINDOWS = """
import types
from stonefield.models.io import shell
shell.WINDOWS = True
fix = lambda: print("console set", file=sys.stderr)
sys.modules["colorama"] = types.SimpleNamespace(just_fix_windows_console=fix)
"""


@pytest.fixture
def windows(monkeypatch):
    monkeypatch.setattr(shell, "WINDOWS", True)


WORDS = ("resume", Path("-night"), "--require", "z>=7: up=0", "my dir\\", "*2", 'a"b', "")


def test_printed_commands_are_quoted_for_unix():
    assert shlex.split(shell.command_line(*WORDS)) == [
        "stonefield",
        "resume",
        "./-night",
        *WORDS[2:],
    ]


def test_printed_commands_are_quoted_for_windows(windows):
    quoted = r'--require "z>=7: up=0" "my dir\\" "*2" "a""b" "" C:\runs'
    assert shell.command_line(*WORDS[2:], r"C:\runs") == f"stonefield {quoted}"
    assert "Ctrl-Z" in shell.end_of_input()


def test_a_move_is_not_taken_for_a_file_name(stonefield, tmp_path):
    (tmp_path / "table2").touch()
    expanding = """
import types, typer.core
typer.core.os = types.SimpleNamespace(**vars(os) | {"name": "nt"})
"""
    game = ("--start", "S", "--moves", "*2", "--end", "S>=9", "--ask", "min:W1")
    done = stonefield("exam", *game, prelude=WINDOWS + expanding)
    assert done.stdout == "5\n" and "console set" in done.stderr


@pytest.mark.parametrize("page", ["cp1251", "cp866"])
def test_piped_output_is_utf_8(stonefield, page):
    env = os.environ | {"PYTHONIOENCODING": page}
    done = stonefield("exam", "two-heaps", "--ask", "max:W2", "--tree", "--lang", "ru", env=env)
    assert "└─" in done.stdout and "Петя" in done.stdout


def test_a_closed_pipe_of_windows_is_no_error(stonefield):
    closed = f"def write(_): raise OSError({errno.EINVAL}, '')\nsys.stdout.write = write"
    assert stonefield("bachet", 21, 3, prelude=WINDOWS + closed).returncode == 141


@pytest.mark.parametrize(("refusals", "content"), [(3, "new"), (999, "old")])
def test_a_save_waits_for_a_reader(windows, tmp_path, monkeypatch, refusals, content):
    def replace(draft, path):
        if next(tries) < refusals:
            raise PermissionError(errno.EACCES, "Access is denied")
        os.rename(draft, path)

    tries, path = iter(range(999)), tmp_path / "best.txt"
    path.write_text("old")
    monkeypatch.setattr(os, "replace", replace)
    monkeypatch.setattr(time, "sleep", lambda _: None)
    try:
        files.write_atomically(path, "new")
    except InputError as error:
        assert content == "old" and "Access is denied" in str(error)
    assert [each.read_text() for each in tmp_path.iterdir()] == [content]


def test_ctrl_c_ends_a_wait_that_no_signal_wakes():
    """A signal that another thread receives does not wake the main one, just as on Windows."""
    interrupted, outcome = threading.Event(), []

    def kernel():
        time.sleep(0.2)
        signal.pthread_kill(threading.get_ident(), signal.SIGINT)
        interrupted.wait(60)
        outcome.append("ended")

    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        workers.interruptibly(kernel)
    signal.signal(signal.SIGINT, before)
    assert not outcome
    interrupted.set()


def test_a_worker_ends_with_its_parent_though_getppid_never_changes():
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as parent:
        code = f"""
import os, time
from stonefield.verify.runtime import workers
os.getppid = lambda: {parent.pid}
workers._follow_parent({parent.pid})
time.sleep(0.3)
print("working", flush=True)
time.sleep(60)
print("left behind")
"""
        with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE) as worker:
            assert worker.stdout.readline() == b"working\n"
            parent.kill()
            assert worker.stdout.read() == b""


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        ("search --max-s 9", 0, "Found"),
        ("exam two-heaps", 0, ""),
        ("search --max-s 9 --engine cpsat", 2, "needs the package ortools"),
        ("exam two-heaps --engine cpsat", 2, "needs the package ortools"),
        ("crosscheck exam", 2, "needs the package ortools"),
        ("crosscheck rectangles --grid 1 --cases 1 --max-points 9 --jobs 1", 0, "ortools"),
    ],
)
@pytest.mark.slow
def test_without_ortools_only_cpsat_is_missing(stonefield, arguments, code, message):
    done = stonefield(*arguments.split(), prelude="sys.modules['ortools'] = None")
    assert done.returncode == code and message in done.stderr


def test_an_endless_file_is_refused(monkeypatch):
    monkeypatch.setattr(text, "MAX_BYTES", 1 << 21)
    with pytest.raises(InputError, match="/dev/zero is too large: the limit is 2 MiB"):
        text.read_text("/dev/zero")


@pytest.fixture
def run_py(tmp_path):
    """The names of run.py, set to use a scratch folder. `calls` notes what it would run.

    A call fails if one of its words is in `broken`.
    """
    names = runpy.run_path(str(Path(__file__).parents[1] / "run.py"))["main"].__globals__

    def call(*command):
        words = list(map(str, command))
        names["calls"].append(words)
        (tmp_path / "python").touch()
        if set(words) & names["broken"]:
            raise subprocess.CalledProcessError(1, words, "", "no such package\n")

    places = {"VENV": tmp_path, "PYTHON": tmp_path / "python", "STAMP": tmp_path / "stamp"}
    names.update(places, call=call, calls=[], broken=set())
    return names


def installs(run_py):
    return [words for words in run_py["calls"] if "-e" in words]


def test_run_py_installs_once_and_never_for_the_user(run_py, capsys):
    for for_tests in (False, False, True, True, False):
        run_py["install"](for_tests)
    assert [words[-1] for words in installs(run_py)] == [".", ".[test]"]
    assert all("--no-user" in words for words in installs(run_py))  # PIP_USER=1 would fail
    assert capsys.readouterr().err.count("\n") == 2


def test_a_new_source_file_is_linked(run_py):
    run_py["install"](False)
    files = run_py["source_files"]()
    run_py["source_files"] = lambda: [*files, "models/new.py"]
    run_py["install"](False)
    assert len(installs(run_py)) == 2
    assert not any("venv" in words for words in run_py["calls"])


def test_after_an_upgrade_of_python_run_py_installs_again(run_py):
    run_py["install"](False)
    run_py["broken"] = {"import stonefield", "import pip"}
    run_py["install"](False)
    assert len(installs(run_py)) == 2
    assert any("venv" in words for words in run_py["calls"])


def test_a_failed_install_shows_why_and_is_no_verdict(run_py, capsys):
    run_py["broken"] = {"install"}
    assert run_py["main"](["search"]) == 2 and not run_py["STAMP"].exists()
    assert "no such package" in capsys.readouterr().err


def test_on_windows_run_py_waits_for_a_command_that_got_ctrl_c(run_py):
    run_py["install"](False)
    run_py["PYTHON"].write_text("#!/bin/sh\nkill -INT $PPID\nsleep 0.5\nexit 3\n")
    run_py["PYTHON"].chmod(0o700)
    run_py["WINDOWS"], before = True, signal.getsignal(signal.SIGINT)
    try:
        assert run_py["main"](["search"]) == 3
    finally:
        signal.signal(signal.SIGINT, before)
