"""Time `python3 run.py search` in a fresh clone with empty caches.

    python benchmarks/first_run.py

It clones what is committed, and downloads every package, so it takes a minute or two.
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


def first_run() -> tuple[float, float]:
    """Seconds by the clock, and of CPU."""
    with tempfile.TemporaryDirectory() as name:
        folder, clone = Path(name), Path(name, "clone")
        subprocess.run(["git", "clone", "-q", ROOT, clone], check=True)
        caches = ("PIP_CACHE_DIR", "NUMBA_CACHE_DIR", "XDG_CACHE_HOME")
        empty = {cache: os.path.join(name, cache) for cache in caches}
        before = cpu_seconds()
        seconds, _ = measure(folder, [str(PYTHON), str(clone / "run.py"), "search"], **empty)
        cpu = cpu_seconds() - before
        assert len((folder / "output").read_text().splitlines()) == 100
    return seconds, cpu


def cpu_seconds() -> float:
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


if __name__ == "__main__":
    print(hardware())
    seconds, cpu = first_run()
    print(f"{seconds:.1f} s, and {cpu:.1f} s of CPU")
