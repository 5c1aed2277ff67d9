"""Time `python3 run.py search` in a fresh clone with empty caches, against an older commit.

    python benchmarks/first_run.py [OLDER_COMMIT]

It clones what is committed, and downloads every package twice, so it takes a few minutes.
"""

import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

from measuring import hardware, measure

ROOT = Path(__file__).resolve().parent.parent
PYTHON = Path(sys.base_prefix, "bin", "python3")  # a user has no virtual environment yet
TARGET = 0.6


def first_run(commit: str) -> tuple[float, float]:
    """Seconds by the clock, and of CPU."""
    with tempfile.TemporaryDirectory() as name:
        folder, clone = Path(name), Path(name, "clone")
        subprocess.run(["git", "clone", "-q", "--no-checkout", ROOT, clone], check=True)
        subprocess.run(["git", "-C", clone, "checkout", "-q", "--detach", commit], check=True)
        caches = ("PIP_CACHE_DIR", "UV_CACHE_DIR", "NUMBA_CACHE_DIR", "XDG_CACHE_HOME")
        empty = {cache: os.path.join(name, cache) for cache in caches}
        before = cpu_seconds()
        seconds, _ = measure(folder, [str(PYTHON), str(clone / "run.py"), "search"], **empty)
        cpu = cpu_seconds() - before
        assert len((folder / "output").read_text().splitlines()) == 100
    print(f"{commit}: {seconds:.1f} s, and {cpu:.1f} s of CPU", flush=True)
    return seconds, cpu


def cpu_seconds() -> float:
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


if __name__ == "__main__":
    print(hardware())
    now, then = first_run("HEAD"), first_run(sys.argv[1] if sys.argv[1:] else "d2a29c3")
    clock, cpu = (new / old for new, old in zip(now, then, strict=True))
    print(f"Ratio: {clock:.2f} by the clock, {cpu:.2f} of CPU. The target is at most {TARGET}.")
    sys.exit(clock > TARGET)
