"""How promptly runs stop. The promise is 2 s, after a signal and after --time-limit.

    python benchmarks/stopping.py [--trials N] [--seed N] [WORD ...]

Each case runs the real command with two workers and stops it at random moments: by Ctrl-C to its
group, by SIGTERM, and by a time limit. Each stop after the first ends a resumed run, except with a
cold cache. The delay lasts until the command and all its workers are gone. WORDs choose cases.
"""

import argparse
import os
import random
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

COMMAND = [sys.executable, "-P", "-m", "stonefield.cli"]
PROMISE = 2.0
WAYS = ("Ctrl-C", "SIGTERM", "time limit")
HUGE = "--max-n 1000 --max-m 1000 --horizon 6000"


class Case(NamedTuple):
    name: str
    arguments: str
    latest: float = 6.0  # the last moment at which it is stopped
    cold: bool = False


CASES = [
    Case("importing", "count --max-s 13", latest=1.0),
    Case("cold cache", "count --max-s 13", latest=10.0, cold=True),
    Case("count", "count --max-s 13"),
    Case("count --list", "count --max-s 13 --list"),
    Case("cpsat", "count --engine cpsat --max-s 13"),
    Case("minimize", "search --minimize --max-m 5 --max-s all"),
    Case("atlas 100 x 100", "atlas --max-n 100 --max-m 100"),
    Case("sides 1000", f"search {HUGE} --engine backtrack --max-s 1000"),
    Case("MAXS 10^6", "search --minimize --max-m 5 --max-s 1000000"),
    Case("MAXS 10^6, beam", "search --engine beam --max-s 1000000"),
    Case("sides 1000, MAXS 10^6", f"search {HUGE} --minimize --max-s 1000000"),
]


def delay(case: Case, way: str, moment: float, scratch: Path) -> float | None:
    """Seconds from the request to stop until the end, or None if the run ended before it."""
    arguments = [*case.arguments.split(), "--jobs", "2", "--run", str(scratch / "run")]
    arguments += ["--time-limit", f"{moment:.3f}s"] if way == "time limit" else []
    cache = {"NUMBA_CACHE_DIR": tempfile.mkdtemp(dir=scratch)} if case.cold else {}
    asked = time.monotonic() + moment
    process = subprocess.Popen(
        [*COMMAND, *arguments],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,  # workers hold it too, so it closes when the last one is gone
        text=True,
        env=os.environ | cache,
        start_new_session=True,
    )
    try:
        process.communicate(timeout=moment)
        return None
    except subprocess.TimeoutExpired:
        if way == "Ctrl-C":
            os.killpg(process.pid, signal.SIGINT)
        elif way == "SIGTERM":
            process.terminate()
    messages = process.communicate()[1]
    expected = (0, 3) if way == "time limit" else (130,)
    if process.returncode not in expected or "Traceback" in messages:
        sys.exit(f"{case.name}, {way} at {moment:.2f} s: exit {process.returncode}\n{messages}")
    return time.monotonic() - asked


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure how promptly runs stop.")
    parser.add_argument("words", nargs="*", metavar="WORD")
    parser.add_argument("--trials", type=int, default=3, help="for each case and way of stopping")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    rng = random.Random(options.seed)
    subprocess.run([*COMMAND, "search"], capture_output=True, check=True)  # fills the kernel cache
    print(f"Longest delay in seconds, of {options.trials} each; ! marks a broken promise.")
    print(f"{'':24}" + "".join(f"{way:>12}" for way in WAYS))
    for case in CASES:
        if options.words and not any(word in case.name for word in options.words):
            continue
        print(f"{case.name:24}", end="")
        with tempfile.TemporaryDirectory() as scratch:
            for way in WAYS:
                moments = [rng.uniform(0.2, case.latest) for _ in range(options.trials)]
                delays = [delay(case, way, moment, Path(scratch)) for moment in moments]
                worst = max(filter(None, delays), default=None)
                shown = "ended first"
                if worst is not None:
                    shown = f"!{worst:.2f}" if worst > PROMISE else f"{worst:.2f}"
                print(f"{shown:>12}", end="", flush=True)
        print()


if __name__ == "__main__":
    main()
