"""Every verdict, from a real program. No test depends on how busy the machine is."""

import shlex
import sys

import psutil
import pytest

from stonefield.models import InputError
from stonefield.models.field import Instance
from stonefield.search.rectangles import judge_rectangles
from stonefield.verify.field.judging import judge_field
from stonefield.verify.programs import Limits

SMALL = Instance(5, 5, 4, 6, 30)
TABLE = "0 1 0 0\n0 2 0 0\n0 0 3 0\n0 2 1 0\n0 1 2 0\n0 2 2 0\n"
ANSWER = f"\nprint({TABLE!r})"
ROOMY = Limits(20, 64)
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells this much")


def python(code):
    return [sys.executable, "-S", "-c", code]


def printing(text):
    return python(f"import os; os.write(1, {text.encode()!r})")


@pytest.mark.parametrize(
    ("text", "verdict", "detail"),
    [
        (TABLE, "accepted", "Wins all 75 games"),
        (TABLE.rstrip(), "accepted", ""),
        (TABLE.replace("\n", " \t\r\n") + "\n \n", "accepted", ""),
        ("", "presentation error", "6 lines, not 0"),
        (TABLE + "0 2 4 0\n", "presentation error", "6 lines, not 7"),
        (TABLE.replace("\n", " "), "presentation error", "Line 1 should have 4 numbers, not 24"),
        (TABLE.replace("0 0 3", "0.0 0 3"), "presentation error", "Word 1 of line 3 is '0.0'"),
        (TABLE.replace("3", "+3"), "presentation error", "'+3'"),
        ("\ufeff" + TABLE, "presentation error", r"'\ufeff0'"),
        (TABLE.replace("3", "4"), "wrong answer", "Row 3 sends 4 stones from a pile of 3"),
        (TABLE.replace("3", "-3"), "wrong answer", "negative"),
        (TABLE.replace("3", str(2**64 + 3)), "wrong answer", "Row 3 sends"),
        (TABLE.replace("0 2 1 0", "0 4 0 0"), "wrong answer", "N = 2, M = 1, S = 4: stuck"),
    ],
)
def test_the_output_must_be_exact(text, verdict, detail):
    judged = judge_field(printing(text), SMALL, limits=ROOMY)
    assert (judged.verdict, bool(judged)) == (verdict, verdict == "accepted")
    assert detail in judged.detail


HOG = "data = b'x' * (80 << 20)\n"


@pytest.mark.parametrize(
    ("code", "verdict"),
    [
        ("assert input() == '5 5 4 6 30'" + ANSWER, "accepted"),
        ("data = b'x' * (30 << 20)" + ANSWER, "accepted"),
        (ANSWER + "; exit(3)", "runtime error"),
        ("import os; os.kill(os.getpid(), 9)", "runtime error"),
        ("while True: print(0)", "presentation error"),
        (HOG + "while True: pass", "memory limit"),
        ("bytearray(1 << 60)", "memory limit"),
        pytest.param(HOG + ANSWER, "memory limit", marks=linux_only),
        pytest.param(HOG + "1 / 0", "memory limit", marks=linux_only),
    ],
)
def test_how_a_program_ends(code, verdict):
    assert judge_field(python(code), SMALL, limits=ROOMY).verdict == verdict


@pytest.mark.parametrize(
    ("code", "detail"),
    [
        ("while True: pass", "more than 0.3 s of CPU time"),
        ("import time\nwhile time.process_time() < 0.35: pass" + ANSWER, "CPU time"),
        ("import time; time.sleep(600)", "slept"),
    ],
)
def test_the_time_limit(code, detail):
    judged = judge_field(python(code), SMALL, limits=Limits(0.3, 64))
    assert judged.verdict == "time limit" and detail in judged.detail


@linux_only
def test_waiting_for_a_core_costs_nothing():
    """The program gives way to rivals on its core, and so lasts far longer than its limit."""
    core = f"import os, time; os.sched_setaffinity(0, [{psutil.Process().cpu_affinity()[0]}])\n"
    code = "end = time.monotonic() + 1.6\n"
    code += "while time.monotonic() < end and time.process_time() < 0.6: os.sched_yield()"
    # Linux may share a core equally among sessions, whatever their niceness.
    busy = python(core + "while True: pass")
    rivals = [psutil.Popen(busy, start_new_session=True) for _ in range(3)]
    try:
        judged = judge_field(python(core + code + ANSWER), SMALL, limits=Limits(1, 64))
    finally:
        for rival in rivals:
            rival.kill()
            rival.wait()
    assert judged.verdict == "accepted"


@linux_only
@pytest.mark.parametrize(
    ("work", "limits", "verdict"),
    [
        ("while True: pass", Limits(0.3, 64), "time limit"),
        ("data = b'x' * (30 << 20); time.sleep(600)", ROOMY, "memory limit"),
    ],
)
def test_forked_processes_share_the_limits_and_are_ended(tmp_path, work, limits, verdict):
    ids = tmp_path / "ids"
    code = f"""
import os, time
if not os.fork(): os.setsid()
os.fork()
open({str(ids)!r}, "a", 1).write(f"{{os.getpid()}}\\n")
{work}
"""
    assert judge_field(python(code), SMALL, limits=limits).verdict == verdict
    started = list(map(int, ids.read_text().split()))
    assert started and not any(map(psutil.pid_exists, started))


@linux_only
def test_memory_that_forks_share_counts_once():
    code = "import os, time; data = b'x' * (30 << 20)\nchild = not os.fork(); time.sleep(0.4)\n"
    code += "if child: os._exit(0)" + ANSWER
    assert judge_field(python(code), SMALL, limits=ROOMY)


def test_an_instance_must_be_finite():
    with pytest.raises(InputError, match="--max-s must be a number"):
        judge_field(printing(TABLE), Instance(max_s=None))


@pytest.mark.parametrize(
    ("code", "verdict", "points"),
    [
        ("print('4 ' * int(input()))", "wrong answer", 1),
        ("print('04 ' * int(input()))", "presentation error", 1),
        ("assert int(input()) < 3", "runtime error", 3),
        ("while True: pass", "time limit", 4),
        (HOG + "while True: pass", "memory limit", 4),
    ],
)
def test_a_rectangle_verdict_comes_with_its_input(code, verdict, points):
    limits = Limits(0.3, 64) if verdict == "time limit" else ROOMY
    judged = judge_rectangles(python(code), limits=limits, max_points=8)
    assert (judged.verdict, len(judged.counterexample.points)) == (verdict, points)


def test_the_command_for_the_field_game(stonefield, tmp_path):
    (tmp_path / "table.txt").write_text(TABLE)
    solver = shlex.join(python("print(open('table.txt').read())"))
    judge = ["judge", "field", "--solver", solver, "--max-s=6", "--time-limit=20s", "--json"]
    done = stonefield(*judge)
    assert (done.returncode, done.json["verdict"]) == (0, "accepted")
    done = stonefield(*judge, "--horizon=5")
    assert (done.returncode, done.json["verdict"]) == (1, "wrong answer")
    assert done.json["failure"]["s"] == 4


def test_the_command_for_rectangles(stonefield, tmp_path):
    solver = shlex.join(python("print('4 ' * int(input()))"))
    done = stonefield("judge", "rectangles", "--solver", solver, "--max-points=8", "--out=in.txt")
    assert done.returncode == 1
    assert done.stdout.startswith("Wrong answer from your program, on test 2, sample 2.")
    assert (tmp_path / "in.txt").read_text() == "1\n1 1\n"


@pytest.mark.parametrize(
    ("flag", "message"),
    [
        ("--json", "cannot run --solver './missing'"),
        ("--time-limit=0", "--time-limit must be from"),
        ("--memory-limit=1GB", "--memory-limit must be megabytes"),
    ],
)
def test_bad_input(stonefield, flag, message):
    done = stonefield("judge", "field", "--solver=./missing", flag)
    assert done.returncode == 2 and message in done.stderr
