"""Run each engine, the atlas and a count for 10 minutes: memory must stay flat.

    python benchmarks/memory.py [PART ...]

Memory is that of all the run's processes. It is flat if its peak in the last third of the time is
within a tenth, or 20 MB, of that before. A checkpoint may take 20 MB. MINUTES sets another length,
and JOBS the workers.
"""

import os
import subprocess
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import psutil
from measuring import COMMAND, main

SECONDS = 60 * float(os.environ.get("MINUTES", 10))
MOST_CHECKPOINT = 20  # MB
OPEN = "--max-n 12 --max-m 4 --horizon 19"  # no engine is known to settle these fields
RUNS = {
    "backtrack": f"search --engine backtrack {OPEN} --max-s 1000",
    "cpsat": f"search --engine cpsat {OPEN} --max-s 1000",
    "periodic": f"search --engine periodic {OPEN} --max-s all",
    "anneal": f"search --engine anneal {OPEN} --max-s all",
    "tailfirst": f"search --engine tailfirst {OPEN} --max-s all",
    "beam": "search --engine beam --max-n 300 --max-m 300 --horizon 599",
    "minimize": "search --minimize --max-n 12 --max-m 4 --max-s all",
    "atlas": "atlas",
    "count": "count",
}


def watched(name: str) -> Callable[[Path], bool]:
    def part(folder: Path) -> bool:
        flags = f"--time-limit {SECONDS}s --jobs {os.environ.get('JOBS', 1)} --run {folder}/run"
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        process = psutil.Popen([*COMMAND, *RUNS[name].split(), *flags.split()], **quiet)
        started, memory, checkpoint = time.monotonic(), [], []
        while process.poll() is None:
            with suppress(psutil.Error, FileNotFoundError):
                family = [process, *process.children(recursive=True)]
                checkpoint.append((folder / "run/checkpoint.json").stat().st_size / 10**6)
                memory.append(sum(each.memory_info().rss for each in family) / 10**6)
            time.sleep(1)
        seconds = time.monotonic() - started
        (early, late), (small, large) = peaks(memory), peaks(checkpoint)
        print(f"{RUNS[name]}: {seconds:.0f} s, exit code {process.returncode}")
        print(f"memory {early:.0f} then {late:.0f} MB; checkpoint {small:.3f} then {large:.3f} MB")
        flat = late <= max(1.1 * early, early + 20)
        return seconds >= SECONDS and flat and max(small, large) <= MOST_CHECKPOINT

    part.__name__ = name
    return part


def peaks(samples: list[float]) -> tuple[float, float]:
    """The largest in the first two thirds, and in the last."""
    split = 2 * len(samples) // 3
    return max(samples[:split], default=0), max(samples[split:], default=0)


if __name__ == "__main__":
    main(__doc__, map(watched, RUNS))
