"""Every verdict, from a real program. No test depends on how busy the machine is."""

import json
import resource
import shlex
import shutil
import signal
import subprocess
import sys

import psutil
import pytest

from stonefield.models import InputError
from stonefield.models.field import Instance
from stonefield.search.rectangles import judge_rectangles
from stonefield.verify.field.judging import judge_field
from stonefield.verify.programs import Limits
from stonefield.verify.programs.judgement import NoAnswer
from stonefield.verify.programs.runner import Runner, integers

pytestmark = pytest.mark.slow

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
        (TABLE.rstrip(), "accepted", "Wins all"),
        (TABLE.replace("\n", " \t\r\n") + "\n \n", "accepted", "Wins all"),
        ("", "presentation error", "6 lines, not 0"),
        (TABLE + "0 2 4 0\n", "presentation error", "6 lines, not 7"),
        (TABLE.replace("\n", " "), "presentation error", "Line 1 should have 4 numbers, not 24"),
        (TABLE.replace("0 0 3", "0.0 0 3"), "presentation error", "Word 1 of line 3 is '0.0'"),
        (TABLE.replace("3", "+3"), "presentation error", "'+3'"),
        ("\ufeff" + TABLE, "accepted", "Wins all"),
        (" \ufeff" + TABLE, "presentation error", r"'\ufeff0'"),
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
        (ANSWER + "; raise SystemExit(3)", "runtime error"),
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
        pytest.param("import time; time.sleep(600)", "slept", marks=pytest.mark.slow),
    ],
)
def test_the_time_limit(code, detail):
    judged = judge_field(python(code), SMALL, limits=Limits(0.3, 64))
    assert judged.verdict == "time limit" and detail in judged.detail


def test_a_sleeper_is_seen_where_every_process_is_called_running(tmp_path, monkeypatch):
    """As on macOS. The supervisor imports this `sitecustomize`, and the program does not."""
    patch = "import psutil; psutil.Process.status = lambda self: psutil.STATUS_RUNNING"
    (tmp_path / "sitecustomize.py").write_text(patch)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    sleeper = python("import time; time.sleep(30)" + ANSWER)
    judged = judge_field(sleeper, SMALL, limits=Limits(0.3, 64))
    assert judged.verdict == "time limit" and "slept" in judged.detail


@linux_only
@pytest.mark.parametrize(("children", "each"), [(10, 0.2), (1000, 0.002)])
def test_the_time_of_children_counts_although_sigchld_is_ignored(children, each):
    code = f"""
import os, signal, time
signal.signal(signal.SIGCHLD, signal.SIG_IGN)
for _ in range({children}):
    if not os.fork():
        while time.process_time() < {each}: pass
        os._exit(0)
    try: os.wait()
    except ChildProcessError: pass
"""
    judged = judge_field(python(code + ANSWER), SMALL, limits=Limits(0.25, 64))
    assert judged.verdict == "time limit" and "CPU time" in judged.detail


def test_a_crash_is_seen_although_our_parent_ignores_sigchld():
    before = signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    try:
        judged = judge_field(python(ANSWER + "; raise SystemExit(3)"), SMALL, limits=ROOMY)
    finally:
        signal.signal(signal.SIGCHLD, before)
    assert (judged.verdict, judged.detail) == ("runtime error", "It ended with exit code 3.")


def test_a_program_inherits_no_blocked_signal():
    code = "import signal; assert not signal.pthread_sigmask(signal.SIG_BLOCK, [])"
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGUSR1])
    try:
        assert judge_field(python(code + ANSWER), SMALL, limits=ROOMY)
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def test_a_limit_too_small_to_measure_is_refused():
    with pytest.raises(InputError, match=r"--memory-limit 4 is too small to measure: give \d+"):
        judge_field(printing(TABLE), SMALL, limits=Limits(20, 4))


@pytest.fixture(scope="module")
def recursive(compiled, tmp_path_factory):
    """Takes as many MB of stack as its argument says, and then prints the table."""
    source = tmp_path_factory.mktemp("source") / "deep.cpp"
    source.write_text(f"""
#include <stdio.h>
#include <stdlib.h>
int dive(int n) {{ volatile char pad[1000]; pad[0] = 0; return n ? dive(n - 1) + pad[0] : 0; }}
int main(int, char** argv) {{ dive(1000 * atoi(argv[1])); printf(R"({TABLE})"); }}
""")
    return compiled(source)


@linux_only
def test_the_stack_may_fill_the_memory_limit(recursive):
    assert judge_field([recursive, "40"], SMALL, limits=ROOMY).verdict == "accepted"
    assert judge_field([recursive, "100"], SMALL, limits=ROOMY).verdict == "memory limit"
    with Runner([recursive, "40"], 60) as crosschecked:
        assert crosschecked.output("", 24) == TABLE.encode()


@linux_only
def test_a_stack_that_the_system_keeps_small_is_no_runtime_error(stonefield, recursive):
    def cap():
        resource.setrlimit(resource.RLIMIT_STACK, (8 << 20, 8 << 20))

    done = stonefield("judge", "rectangles", f"--solver={recursive} 40", preexec_fn=cap)
    assert done.returncode == 2 and "due 256 MB, and this system allows 8 MB" in done.stderr


def test_java_over_the_memory_limit_is_told_its_flags(tmp_path):
    (tmp_path / "java").symlink_to(sys.executable)
    java = [tmp_path / "java", *python(HOG + "while True: pass")[1:]]
    assert judge_field(java, SMALL, limits=ROOMY).detail.endswith("-XX:+UseSerialGC -Xmx16m")


@pytest.mark.skipif(not shutil.which("javac"), reason="needs Java")
def test_real_java_may_recurse_and_passes_with_the_flags_that_it_is_told(tmp_path):
    (tmp_path / "Main.java").write_text(f"""
public class Main {{
    static Object garbage;
    static int dive(int n) {{ return n == 0 ? 0 : dive(n - 1) + 1; }}
    public static void main(String[] arguments) {{
        dive(100000);
        for (int i = 0; i < 3000000; i++) garbage = new int[100];
        System.out.print({json.dumps(TABLE)});
    }}
}}""")
    subprocess.run(["javac", tmp_path / "Main.java"], check=True)
    main = ["-cp", tmp_path, "Main"]
    judged = judge_field(["java", "-Xms200m", *main], SMALL, limits=ROOMY)
    assert judged.verdict == "memory limit"
    assert judge_field([*judged.detail.split()[-3:], *main], SMALL, limits=ROOMY)


def test_a_number_of_two_million_digits_is_refused_unread():
    with pytest.raises(NoAnswer, match="not a plain integer"):
        integers([b"9" * 2_000_000])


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
