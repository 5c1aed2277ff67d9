"""What the benchmarks share."""

import argparse
import os
import platform
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

COMMAND = [sys.executable, "-P", "-m", "stonefield.cli"]
ANY_VERDICT = "0 1 3"  # exit codes

# A child's peak memory starts from its parent's, so a small process has to stand between.
_MEASURE = """
import resource, subprocess, sys, time
start = time.perf_counter()
path, exits, *command = sys.argv[1:]
with open(path, "wb") as output:
    done = subprocess.run(command, stdout=output, stderr=subprocess.PIPE, text=True)
if str(done.returncode) not in exits.split():
    sys.exit(f"exit code {done.returncode} from {command}: {done.stderr}")
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def measure(
    folder: Path, command: list[str], exits: str = "0", **environment: str
) -> tuple[float, float]:
    """Seconds and peak megabytes of a process, which must end with one of these `exits`.

    Its output is left in `folder`/output.
    """
    measuring = [sys.executable, "-c", _MEASURE, str(folder / "output"), exits, *command]
    environment = {**os.environ, "STONEFIELD_RUNS": str(folder), **environment}
    seconds, peak = map(float, subprocess.check_output(measuring, env=environment).split())
    return seconds, peak * (1 if sys.platform == "darwin" else 1024) / 10**6


def whole_process(folder: Path, *arguments: str, first_run: bool = False) -> tuple[float, float]:
    """`measure` for a command. A first run has no compiled kernel, nor even any bytecode."""
    with tempfile.TemporaryDirectory() as empty:
        caches = {"PYTHONPYCACHEPREFIX": empty, "NUMBA_CACHE_DIR": empty} if first_run else {}
        return measure(folder, [*COMMAND, *arguments], **caches)


def hardware() -> str:
    processor = platform.processor() or platform.machine()
    with suppress(OSError, StopIteration):
        lines = Path("/proc/cpuinfo").read_text().splitlines()
        processor = next(line for line in lines if "model name" in line).partition(": ")[2]
    system = f"{platform.system()}, Python {platform.python_version()}"
    return f"{processor}, {os.cpu_count()} cores, {system}"


def main(about: str | None, functions: Iterable[Callable[[Path], bool]], *optional: str) -> None:
    """Run the parts named on the command line, or else all but the `optional` ones.

    Each gets a scratch folder and says whether its targets were met. A miss gives exit code 1.
    """
    parts = {part.__name__: part for part in functions}
    parser = argparse.ArgumentParser(
        description=about, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("names", nargs="*", metavar="PART")
    names = parser.parse_args().names or [name for name in parts if name not in optional]
    if unknown := set(names) - set(parts):
        parser.error(f"no such part: {', '.join(unknown)}")
    print(hardware())
    missed = []
    for name in names:
        print(f"\n== {name}", flush=True)
        with tempfile.TemporaryDirectory() as folder:
            if not parts[name](Path(folder)):
                missed.append(name)
    sys.exit(f"Targets were missed in: {', '.join(missed)}" if missed else 0)
