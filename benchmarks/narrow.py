"""Measure how soon `search --minimize` closes the narrow fields, with the kernels cached.

    python benchmarks/narrow.py [PART ...]

tight      50 x 10, 10 x 50 and 50 x 5 to `optimal`, five seeds each, and a certificate's check
ladder     `--min-s 6 --max-s all` to 100 moves or less
wide       50 x 20 to 92 moves or less, for at most 10 minutes; only when it is named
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


def tight(folder: Path) -> bool:
    met, proof = True, str(folder / "bound.cert")
    for n, m in ((50, 10), (10, 50), (50, 5)):
        times = []
        for seed in SEEDS:
            flags = f"--max-n {n} --max-m {m} --seed {seed} --time-limit 300s --json"
            seconds, _ = whole_process(folder, *MINIMIZE, *flags.split(), "--certificate", proof)
            result = json.loads((folder / "output").read_text())
            closed = (result["status"], result["worst_moves"]) == ("optimal", 75)
            times.append(seconds if closed else math.inf)
        met &= reported(f"{n} x {m} to optimal, 75", times, 60, 300)
        met &= reported("  its certificate", [whole_process(folder, "check", proof)[0]], 60, 60)
    return met


def ladder(folder: Path) -> bool:
    times = [seconds_to(100, folder, 40, "--min-s", "6", "--seed", str(seed)) for seed in SEEDS]
    return reported("from 6 stones, to 100", times, 15, 15)


def wide(folder: Path) -> bool:
    times = [seconds_to(92, folder, 600, "--max-m", "20", "--seed", str(seed)) for seed in SEEDS]
    return reported("50 x 20 to 92", times, 600, 600)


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
    main(__doc__, (tight, ladder, wide, yardstick), "wide", "yardstick")
