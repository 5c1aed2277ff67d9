"""Users' programs: every way to fail is told apart, and nothing is left running."""

import signal
import subprocess
import sys
import time

import psutil
import pytest

from stonefield.models import InputError
from stonefield.models.rectangles import PointSet
from stonefield.verify.rectangles.compare import Fault, NoAnswer
from stonefield.verify.rectangles.program import Program

PAIR = PointSet([(1, 1), (2, 1)])

# Starts a child and a daemon that leaves the session, notes all three ids, and goes on.
SPAWNER = """
import os, subprocess, sys, time
sleeper = [sys.executable, "-c", "import time; time.sleep(120)"]
children = [subprocess.Popen(sleeper, start_new_session=new) for new in (False, True)]
with open(sys.argv[1], "a") as file:
    print(os.getpid(), *(child.pid for child in children), file=file)
"""
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="only Linux hands over orphans")


def python(code, *arguments):
    return [sys.executable, "-S", "-c", code, *map(str, arguments)]


def run(command, seconds=60, points=PAIR):
    with Program(command, seconds) as program:
        return program(points)


def running(ids_file):
    ids = list(map(int, ids_file.read_text().split()))
    assert ids
    return [pid for pid in ids if psutil.pid_exists(pid)]


def wait_until(condition):
    for _ in range(3000):
        if condition():
            return
        time.sleep(0.02)
    pytest.fail("it never happened")


def test_the_program_gets_the_contest_format_and_may_lay_out_its_answer_freely():
    code = r"""
import sys
assert sys.stdin.read() == "2\n1 1\n2 1\n"
sys.stderr.write("debug " * 100_000)
sys.stdout.buffer.write(b"\xef\xbb\xbf 2\r\n\r\n-7 ")
"""
    assert run(python(code)) == [2, -7]


@pytest.mark.parametrize(
    ("code", "fault", "detail"),
    [
        ("print(2, 2); raise SystemExit(3)", Fault.CRASH, "exit code 3"),
        ("import os; os.kill(os.getpid(), 15)", Fault.CRASH, "SIGTERM"),
        ("1 / 0", Fault.CRASH, "| ZeroDivisionError"),
        (r"raise SystemExit('\x1b[2J\x07')", Fault.CRASH, r"| \x1b[2J\x07"),
        ("", Fault.MALFORMED_OUTPUT, "each point: 2, not 0"),
        ("print(2, 2, 2)", Fault.MALFORMED_OUTPUT, "each point: 2, not 3"),
        ("print(2, 2.0)", Fault.MALFORMED_OUTPUT, "Word 2 of its output is '2.0'"),
        (r"print('\x1b[2J', 2)", Fault.MALFORMED_OUTPUT, r"'\x1b[2J'"),
        (r"import os; os.write(1, b'\xff 2')", Fault.MALFORMED_OUTPUT, "Word 1"),
        ("print(2, '9' * 5000)", Fault.MALFORMED_OUTPUT, "Word 2"),
        ("while True: print(2)", Fault.MALFORMED_OUTPUT, "more than 65,664 bytes"),
    ],
)
def test_failures_are_told_apart(code, fault, detail):
    with pytest.raises(NoAnswer) as failure:
        run(python(code))
    assert failure.value.fault == fault
    assert detail in failure.value.detail
    assert failure.value.detail.replace("\n", "").isprintable()


@pytest.mark.parametrize(
    "code",
    [
        "import os, time; os.close(1); os.close(2); time.sleep(120)",
        "import os\nwhile True: os.write(2, b'x' * 1000)",
    ],
)
def test_a_program_that_neither_reads_nor_ends_times_out(code):
    with pytest.raises(NoAnswer) as failure:
        run(python(code), seconds=0.2, points=PointSet((x, 0) for x in range(20_000)))
    assert failure.value.fault == Fault.TIME_OUT


def test_no_shell_reads_the_command():
    code = "import sys; print(len(sys.argv), len(sys.argv[1]))"
    assert run(f"'{sys.executable}' -c '{code}' $HOME ; * | x") == [6, len("$HOME")]


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("", "needs a command"),
        ("python 'oops", "no closing quotation"),
        ("./no-such-program", "cannot run --solver './no-such-program': No such file"),
        ("solution.py", "name its interpreter"),
        ("a.out", "write './a.out'"),
    ],
)
def test_a_command_that_cannot_start_is_bad_input(tmp_path, monkeypatch, command, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "solution.py").touch()
    (tmp_path / "a.out").touch(0o755)
    with pytest.raises(InputError, match=message):
        run(command)


@linux_only
def test_what_a_run_started_is_gone_when_its_answer_comes(tmp_path):
    with Program(python(SPAWNER + "print(2, 2)", tmp_path / "ids"), 60) as program:
        assert program(PAIR) == [2, 2]
        assert running(tmp_path / "ids") == []


@linux_only
@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_nothing_outlives_a_stopped_crosscheck(command, tmp_path, how):
    ids, script = tmp_path / "ids", tmp_path / "hang.py"
    script.write_text(SPAWNER + "time.sleep(120)")
    solver = f"'{sys.executable}' -S '{script}' '{ids}'"
    arguments = ["crosscheck", "rectangles", "--solver", solver, "--timeout=100", "--jobs=2"]
    with subprocess.Popen([*command, *arguments], stderr=subprocess.PIPE) as check:
        wait_until(lambda: ids.exists() and len(ids.read_text().split()) == 6)
        assert len(running(ids)) == 6
        check.send_signal(how)
        assert check.communicate()[1] == b""  # its standard error closes when the supervisors end
    assert check.returncode == (-how if how == signal.SIGKILL else 130)
    assert running(ids) == []
