"""Fields of any size, as whole processes with the kernels compiled.

proving    the shipped glider and the formula, by the verifier and by the plain checkers
searching  a glider from nothing, for three seeds
giving_up  rules that are outside the argument
"""

import subprocess
import time
from pathlib import Path

from measuring import COMMAND, main, whole_process

EVERY_GAME = ("--max-n", "all", "--max-m", "all", "--max-s", "all")
EVERYTHING = (*EVERY_GAME, "--horizon", "2*max(N,M)")
MIDDLE = "max((3*n+6)//2, n+2*m-1, 78, 2*m+49, 4*m)"


def within(limit: float, name: str, seconds: float) -> bool:
    missed = "  MISSED" if seconds > limit else ""
    print(f"{name}: {seconds:.2f} s{missed}", flush=True)
    return seconds <= limit


def proving(folder: Path) -> bool:
    claim = str(folder / "glider.cert")
    commands: dict[str, tuple[str, ...]] = {
        "verify": ("verify", "every-s-100", *EVERYTHING, "--certificate", claim),
        "check its certificate": ("check", claim),
        "verify middle": ("verify", "middle", *EVERY_GAME, "--horizon", MIDDLE),
    }
    for name in ("upper-middle", "upper-narrow", "lower-middle", "lower-wide", "not-2n-1"):
        commands[f"check {name}"] = ("check", name)
    met = [within(3, name, whole_process(folder, *words)[0]) for name, words in commands.items()]
    return all(met)


def searching(folder: Path) -> bool:
    seconds, _ = whole_process(folder, "search", *EVERYTHING, first_run=True)
    met = [within(60, "with nothing compiled", seconds)]
    whole_process(folder, "search", *EVERYTHING)
    for seed in "012":
        seconds, _ = whole_process(folder, "search", *EVERYTHING, "--seed", seed)
        met.append(within(60, f"seed {seed}", seconds))
    return all(met)


def giving_up(folder: Path) -> bool:
    met = []
    for rule in ("50x11-in-75", "50x25-in-98"):  # two gliders; a heavy pile that sheds for ever
        command = [*COMMAND, "verify", rule, *EVERY_GAME, "--horizon", "100*(N+M)"]
        subprocess.run(command, capture_output=True)  # compiles
        started = time.perf_counter()
        code = subprocess.run(command, capture_output=True).returncode
        met.append(within(10, f"{rule}, exit code {code}", time.perf_counter() - started))
    return all(met)


if __name__ == "__main__":
    main(__doc__, (proving, searching, giving_up))
