"""The objectives and the estimate, through the command on 2 workers, against their targets.

    python benchmarks/questions.py [PART ...]

`contest` estimates the contest's own count. It has only an aim, and runs only if named.
"""

import json
import subprocess
from pathlib import Path
from typing import Any

from measuring import ANY_VERDICT, COMMAND, main, measure

KNOWN_TOTAL = 16_163_483  # the least that is known for the contest's games at H = 100


def ask(folder: Path, arguments: str) -> tuple[float, dict[str, Any]]:
    """The seconds that a command takes, and its JSON."""
    command = [*COMMAND, *arguments.split(), "--jobs", "2", "--json"]
    seconds, _ = measure(folder, command, ANY_VERDICT)
    return seconds, json.loads((folder / "output").read_text())


def compiling(folder: Path) -> bool:
    """So that no other part pays for it."""
    for objective in ("lines --max-s all", "total --max-s 9"):
        ask(folder, f"search --objective {objective}")
    ask(folder, "count --estimate --max-s 10")
    return True


def lines(folder: Path) -> bool:
    """Each must end `optimal` within 30 s."""
    met = True
    for flags, value in (("--max-s 100", 4), ("--max-s all", 6), ("--horizon 100", 7)):
        seconds, answer = ask(folder, f"search --objective lines {flags} --time-limit 30s")
        print(f"{flags}: {answer['status']}, {answer['value']} lines, {seconds:.1f} s")
        met &= (answer["status"], answer["value"]) == ("optimal", value)
    return met


def total(folder: Path) -> bool:
    """At H = 100 it must reach the least known total within 60 s."""
    _, answer = ask(folder, "search --objective total --horizon 100 --time-limit 60s")
    history = json.loads(subprocess.check_output([*COMMAND, "status", answer["run"], "--json"]))
    first = next(each for each in history["history"] if each["upper"] == answer["value"])
    print(f"H = 100: {answer['value']:,} after {first['seconds']:.1f} s; bound {answer['bound']:,}")
    print(f"That is {KNOWN_TOTAL - answer['value']:,} below the known total.")
    return bool(answer["value"] <= KNOWN_TOTAL)


def estimate(folder: Path) -> bool:
    """For MAXS = 11, each of five seeds must be within 10% in 5 s."""
    met = True
    for seed in range(5):
        seconds, answer = ask(folder, f"count --estimate --max-s 11 --seed {seed}")
        miss, error = 10 ** answer["log10_count"] / 646_266 - 1, 10 ** answer["log10_error"] - 1
        print(f"seed {seed}: off by {miss:+.1%}, with an error of {error:.1%}, {seconds:.1f} s")
        met &= abs(miss) <= 0.1 and seconds <= 5
    return met


def contest(folder: Path) -> bool:
    """The aim is that three seeds agree within a factor of 10."""
    sizes = []
    for seed in range(3):
        seconds, answer = ask(folder, f"count --estimate --seed {seed} --time-limit 50s")
        size, least = answer["log10_count"], answer["log10_at_least"]
        print(f"seed {seed}: 10^{size:.1f}, at least 10^{least:.1f}, {seconds:.0f} s")
        sizes.append(size)
    return bool(max(sizes) - min(sizes) <= 1)


if __name__ == "__main__":
    main(__doc__, [compiling, lines, total, estimate, contest], "contest")
