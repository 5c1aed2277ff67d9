"""Measure the exam solver. Run it with the project's Python, on an idle machine.

    python benchmarks/exam.py [usual] [published] [growth] [wide] [refusal]

usual      the whole process on a usual task, which should take under 0.5 s
published  the whole process on every published game of the tests; none should take over 5 s
growth     time and memory against the number of positions
wide       games with very many moves from each position
refusal    how soon a game past the limit is refused

Without arguments it runs all five. Exit code 1 means that a promised limit was broken.
"""

import statistics
import subprocess
import sys
import time
import tomllib
import tracemalloc
from pathlib import Path

from measuring import COMMAND, main

from stonefield.models.exam import heap_task
from stonefield.search.exam import Solver

USUAL_SECONDS, PUBLISHED_SECONDS = 0.5, 5
PUBLISHED = Path(__file__).parent.parent / "tests" / "exam" / "data" / "published.toml"


def timed(*arguments: str, stdin: str = "", code: int = 0) -> tuple[float, str]:
    """The seconds and the output of one whole `stonefield exam` process."""
    command = [*COMMAND, "exam", *arguments]
    began = time.perf_counter()
    done = subprocess.run(command, input=stdin, capture_output=True, encoding="utf-8")
    if done.returncode != code:
        sys.exit(f"exit code {done.returncode} from {arguments}: {done.stderr}")
    return time.perf_counter() - began, done.stdout


def usual(folder: Path) -> bool:
    medians = []
    for example in ("one-heap", "two-heaps", "shrinking", "window"):
        medians.append(statistics.median(timed(example)[0] for _ in range(7)))
        print(f"{example:12} {medians[-1]:.2f} s for three questions, median of 7")
    return max(medians) < USUAL_SECONDS


def published(folder: Path) -> bool:
    seconds = {}
    for name, game in tomllib.loads(PUBLISHED.read_text("utf-8")).items():
        text, keys = game["rules"], []
        for question in game["questions"]:
            settings = question.get("with", {}) | {"ask": question["ask"]}
            text += "[]\n" + "".join(f"{key}: {value}\n" for key, value in settings.items())
            keys.append(question.get("answer", question["published"]))
        seconds[name], output = timed("-", stdin=text)
        if output.splitlines() != keys:
            sys.exit(f"{name}: expected {keys}, got {output!r}")
    median = statistics.median(seconds.values())
    print(f"{len(seconds)} games, each with all its questions: median {median:.2f} s; the slowest:")
    for name in sorted(seconds, key=seconds.__getitem__, reverse=True)[:3]:
        print(f"{name:16} {seconds[name]:.2f} s")
    return max(seconds.values()) < PUBLISHED_SECONDS


def growth(folder: Path) -> bool:
    games = [("1", "+1,+2", 10**power) for power in (4, 5, 6)]
    games += [("1,1", "+1,*2", goal) for goal in (250, 750, 2250)]
    print("start  moves   end  positions  seconds  µs a position  bytes a position")
    for start, moves, goal in games:
        task = heap_task(start, moves, f"sum>={goal}")
        began = time.perf_counter()
        Solver(task.game, 10**7).outcome(task.position(()))
        seconds = time.perf_counter() - began
        tracemalloc.start()  # a second run, since tracing slows it
        solver = Solver(task.game, 10**7)
        solver.outcome(task.position(()))
        peak, count = tracemalloc.get_traced_memory()[1], solver.positions
        tracemalloc.stop()
        each = f"{1e6 * seconds / count:14.1f} {peak / count:17.0f}"
        print(f"{start:5} {moves} {goal:7} {count:10,} {seconds:8.2f} {each}")
    return True


def wide(folder: Path) -> bool:
    squares, divisors = "-k^2 for k in 1..isqrt(heap)", "-heap/k for k in 2..heap if heap%k==0"
    for moves, span, end, question, code in (
        (divisors, "13..", "S<13", "count:L1", 0),
        (squares, "1..100000", "S==0", "count:L", 0),
        (divisors, "1..100000", "S==0", "count:L", 2),
    ):
        flags = ("--start", "S", "--range", span, "--moves", moves, "--end", end, "--ask", question)
        seconds, output = timed(*flags, code=code)
        print(f"{' '.join(flags)}: {output.strip() or 'refused'} in {seconds:.1f} s")
    return True


def refusal(folder: Path) -> bool:
    for start, span, end in (("S", "1..10^9", "a>=10^9"), ("5,S", "1..10^5", "sum>=10^5")):
        flags = ("--start", start, "--range", span, "--moves", "+1,*2", "--end", end)
        seconds, _ = timed(*flags, "--ask", "count:L", code=2)
        print(f"{' '.join(flags)} --ask count:L: refused in {seconds:.1f} s")
    return True


if __name__ == "__main__":
    main(__doc__, (usual, published, growth, wide, refusal))
