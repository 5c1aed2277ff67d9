"""Measure how soon `search --minimize` closes large fields, with the kernels cached.

    python benchmarks/narrow.py [PART ...]

tight      50 x 10, 10 x 50 and 50 x 5 to `optimal`, five seeds each, and a certificate's check
ladder     MINS = 5 to 16, with MAXS = 100 and with every S, to 100 moves or less
middle     50 x 20, 20 x 50 and 50 x 11 to `optimal`, five seeds each; only when it is named
others     other fields where the formula is exact, one seed each; only when it is named
yardstick  50 x 10 to 75 on one core, against the command in STONEFIELD_YARDSTICK, in which
           {seed} stands for the seed; only when it is named

Exit code 1 means that a target was missed.
"""

import json
import math
import os
import signal
import statistics
import subprocess
import time
from contextlib import suppress
from pathlib import Path

from measuring import COMMAND, main, whole_process

from stonefield.results.formula import formula_bounds
from stonefield.search.runs import status

SEEDS = range(1, 6)
MINIMIZE = ["search", "--minimize", "--max-s", "all"]


def reported(name: str, times: list[float], median: float, worst: float) -> bool:
    met = statistics.median(times) <= median and max(times) <= worst
    each = " ".join(f"{seconds:.1f}" for seconds in times)
    text = f"{name}: worst {max(times):.1f} s, median {statistics.median(times):.1f} s ({each})"
    print(text if met else f"{text}  MISSED", flush=True)
    return met


def seconds_to(moves: int, folder: Path, limit: int, *flags: str) -> float:
    """The whole command's time until it has saved a table that fast, or infinity."""
    run = folder / f"run-{time.monotonic_ns()}"
    command = [*COMMAND, *MINIMIZE, *flags, "--run", str(run), "--time-limit", f"{limit}s"]
    started, quiet = time.monotonic(), subprocess.DEVNULL
    with subprocess.Popen(command, stdout=quiet, stderr=quiet) as process:
        while True:
            ended = process.poll() is not None
            with suppress(ValueError, IndexError):  # nothing is saved yet
                if (status(run).history[-1].upper or math.inf) <= moves:
                    seconds = time.monotonic() - started
                    process.send_signal(signal.SIGINT)
                    return seconds
            if ended:
                return math.inf
            time.sleep(0.2)


def seconds_to_optimal(folder: Path, n: int, m: int, seed: int, limit: int) -> float:
    """The whole command's time, if it ends by itself at the formula's value, or infinity."""
    flags = f"--max-n {n} --max-m {m} --seed {seed} --time-limit {limit}s --json".split()
    seconds, _ = whole_process(folder, *MINIMIZE, *flags, "--certificate", f"{folder}/bound.cert")
    result = json.loads((folder / "output").read_text())
    is_closed = result["status"] == "optimal"
    return seconds if is_closed and formula_bounds(n, m) == (result["value"],) * 2 else math.inf


def tight(folder: Path) -> bool:
    met = True
    for n, m in ((50, 10), (10, 50), (50, 5)):
        times = [seconds_to_optimal(folder, n, m, seed, 300) for seed in SEEDS]
        met &= reported(f"{n} x {m} to optimal", times, 60, 300)
        checking, _ = whole_process(folder, "check", f"{folder}/bound.cert")
        met &= reported("  its certificate", [checking], 60, 60)
    return met


def ladder(folder: Path) -> bool:
    met = True
    for max_s in ("100", "all"):
        flags = ([f"--min-s={min_s}", f"--max-s={max_s}"] for min_s in range(5, 17))
        times = [seconds_to(100, folder, 20, *each) for each in flags]
        met &= reported(f"MINS = 5 to 16, --max-s {max_s}, to 100", times, 5, 5)
    return met


def middle(folder: Path) -> bool:
    met = True
    for n, m in ((50, 20), (20, 50), (50, 11)):
        times = [seconds_to_optimal(folder, n, m, seed, 480) for seed in SEEDS]
        met &= reported(f"{n} x {m} to optimal", times, 120, 480)
    return met


def others(folder: Path) -> bool:
    met = True
    for n, m in ((50, 16), (50, 24), (50, 35), (22, 60), (60, 8), (81, 30)):
        seconds = seconds_to_optimal(folder, n, m, 1, 480)
        met &= reported(f"{n} x {m} to optimal", [seconds], 480, 480)
    return met


def yardstick(folder: Path, limit: int = 40) -> bool:
    """A run that passes the limit counts as infinite. The other program must end at 75."""
    ours, theirs = [], []
    for seed in SEEDS:
        ours.append(seconds_to(75, folder, limit, "--max-m", "10", "--jobs", "1", f"--seed={seed}"))
        command, started = os.environ["STONEFIELD_YARDSTICK"].format(seed=seed), time.monotonic()
        try:
            subprocess.run(command.split(), timeout=limit, stdout=subprocess.DEVNULL, check=True)
            theirs.append(time.monotonic() - started)
        except subprocess.TimeoutExpired:
            theirs.append(math.inf)
    reported("the yardstick", theirs, math.inf, math.inf)
    return reported("Stonefield", ours, 3 * statistics.median(theirs), math.inf)


if __name__ == "__main__":
    main(__doc__, (tight, ladder, middle, others, yardstick), "middle", "others", "yardstick")
