"""Measure the field game. Run it with the project's Python and gcc, on an idle machine.

    python benchmarks/field.py [PART ...]

verifier  the verifier against the C baselines and plain NumPy, on one core, the worst table first
backwards the verifier against C on two tables that move stones up or left
engines   time to solve the contest instance, and candidates rejected a second, against C
agreement the sweeps against the simulator on a million tables; only when it is named
growth    time and peak memory at ten times the MAXS, the area and the horizon
cores     1 core against 2
check     the plain checker on 1 core and on 2
commands  whole processes, cold and warm
jobs      the searches that have a promised time

Exit code 1 means that a target was missed.
"""

import json
import random
import statistics
import subprocess
import sys
import time
import timeit
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path
from unittest.mock import patch

import numpy as np
from dense import play_all_fields
from measuring import main, measure, whole_process
from near_winners import difference, near_winner
from probes import HARD, rejection_rate

from stonefield.models.field import Instance, Table, parse_table
from stonefield.results import load_table
from stonefield.search.field import search
from stonefield.verify.field import playing, verify
from stonefield.verify.field.kernels import lanes

CONTEST = Instance()
ENGINES = ("backtrack", "cpsat", "periodic", "beam")
TRIVIAL = "import numba\n@numba.njit(cache=True)\ndef f(x):\n    return x + 1\nf(1)\n"

# The periodic engine found these with `--require`. Most of their games read the row that goes back.
FROM_FIVE = Instance(min_s=5)
BACKWARDS = {
    "up": "1: 0 0 1 0\n2: 0 1 1 0\n3: 1 0 2 0\n4: 0 4 0 0\nz>=5: 0 1 z-1 0",
    "left": "1: 0 1 0 0\n2: 0 1 0 1\n3: 0 3 0 0\n4: 0 0 4 0\n5: 0 4 1 0\n"
    "6, 9, ...: 0 1 z-4 0\n7, 10, ...: 0 z-1 1 0\n8, 11, ...: 0 z-1 1 0",
}


def best(call: Callable[[], object], times: int) -> float:
    return min(timeit.repeat(call, number=1, repeat=times))


def target(text: str, met: bool) -> bool:
    print(text if met else f"{text}  MISSED", flush=True)
    return met


def in_c(folder: Path, mode: str, instance: Instance, table: Table | None = None) -> list[str]:
    """The lines that the C baseline prints."""
    program = folder / "baseline"
    if not program.exists():
        source = Path(__file__).with_name("baseline.c")
        subprocess.run(["gcc", "-O3", "-o", program, source], check=True)
    command = [str(program), mode, *map(str, vars(instance).values())]
    return subprocess.check_output(command, input=str(table or ""), text=True).splitlines()


def against_c(
    folder: Path, name: str, table: Table, instance: Instance, times: int
) -> tuple[float, str, float]:
    """How many times as long C takes, that in words, and the verifier's seconds. They take turns,
    so that both meet the machine at its best."""
    verdict, ours, theirs = verify(table, instance, jobs=1), np.inf, np.inf
    for _ in range(3):
        ours = min(ours, best(partial(verify, table, instance, jobs=1), times))
        worst, total, seconds = in_c(folder, "list", instance, table)[0].split()
        assert (int(worst), int(total)) == (verdict.worst_moves, verdict.total_moves)
        theirs = min(theirs, float(seconds))
    text = f"{name}: {ours * 1e3:.2f} ms; C, a list of piles: {theirs:.2f} s"
    return theirs / ours, f"{text}, {theirs / ours:,.0f} times as long", ours


def verifier(folder: Path) -> bool:
    tables = {name: (load_table(name).first(100), CONTEST) for name in ("published", "contest-100")}
    tables["the default search's"] = search(CONTEST, jobs=1).table, CONTEST
    for seed, horizon in enumerate((250, 180, 150, 120, 105), 1):
        instance = Instance(horizon=horizon)
        tables[f"seed {seed}, H = {horizon}"] = search(instance, seed=seed, jobs=1).table, instance
    lines = sorted((*against_c(folder, name, *case, 200), name) for name, case in tables.items())
    met = True
    for ratio, text, *_ in lines:
        met &= target(text, ratio >= 400)
    *_, ours, name = lines[0]
    seconds = float(in_c(folder, "dense", *tables[name][::-1])[0].split()[2])
    print(f"{name}; C, a dense grid: {seconds:.1f} s, {seconds / ours:,.0f} times as long")
    # NumPy takes many minutes over every S, so both play just the last.
    one_s, table = Instance(min_s=100), tables["published"][0]
    started = time.perf_counter()
    assert play_all_fields(table, one_s, 100).sum() == verify(table, one_s).total_moves
    seconds, ours = time.perf_counter() - started, best(partial(verify, table, one_s, jobs=1), 100)
    print(f"published, S = 100 only: {ours * 1e3:.2f} ms")
    print(f"  NumPy, 2,500 grids at once: {seconds:.1f} s, {seconds / ours:,.0f} times as long")
    return met


def backwards(folder: Path) -> bool:
    for name, text in BACKWARDS.items():
        print(against_c(folder, name, parse_table(text).first(100), FROM_FIVE, 3)[1], flush=True)
    return True


def agreement(folder: Path, tables: int = 10**6) -> bool:
    """Of each ten thousand tables, a thousand have room for only 16 delays in a stream, and a
    thousand are paused as often as they can be."""
    rng, seen = random.Random(0), Counter[str]()
    limits = {8: (lanes, "MOST_DELAYS", 16), 9: (playing, "BATCH_STEPS", 0)}
    for thousand in range(tables // 1000):
        with patch.object(*limits.get(thousand % 10, (playing, "BATCH_STEPS", 10**7))):
            for _ in range(1000):
                rows, instance, lengths = near_winner(rng)
                while (lengths < 0).mean() > 0.25 and rng.random() < 0.8:  # few may lose widely
                    rows, instance, lengths = near_winner(rng)
                if text := difference(rows, instance, lengths):
                    return target(text, False)
                lost, longest = np.count_nonzero(lengths < 0), lengths.max()
                seen["win"] += not lost
                seen["lose at most a quarter of their games"] += 0 < 4 * lost <= lengths.size
                seen["move up or left"] += rows[:4, ::3].any()
                seen["have S on both sides of 127"] += instance.min_s <= 127 < instance.last_s
                seen["have a game of over 127 moves"] += longest > 127
                seen["have one of over 255"] += longest > 255
        if thousand % 50 == 49:
            print(f"{thousand + 1},000 so far", flush=True)
    print(f"{tables:,} tables, and no difference")
    for kind, count in seen.items():
        print(f"  {count:,} {kind}")
    return True


def engines(folder: Path) -> bool:
    c_time = min(float(in_c(folder, "search", CONTEST)[0].split()[1]) for _ in range(3))
    rejected, seconds = map(float, in_c(folder, "search", HARD)[0].split())
    print(f"C search: {c_time:.2f} s; {rejected / seconds:,.0f} rejected a second")
    met = True
    for engine in ENGINES:
        solve = partial(search, CONTEST, engine=engine, jobs=1)
        assert solve().status == "found"
        seconds = best(solve, 3 if engine == "beam" else 10)
        text = f"{engine}: {seconds:.3f} s, {c_time / seconds:.1f} times as fast as C"
        text += f"; {rejection_rate(engine):,.0f} rejected a second"
        met &= target(text, c_time / seconds >= 3 if engine == "backtrack" else seconds < 20)
    return met


def growth(folder: Path) -> bool:
    rule = load_table("every-s-100")
    print(f"{'':44}{'in process, s':>14}{'whole, s':>10}{'MB':>6}")
    for instance in (
        Instance(max_s=1_000, horizon=400),
        Instance(max_s=10_000, horizon=400),
        Instance(158, 158, 4, 1_000, 400),
        Instance(max_s=1_000, horizon=4_000),
    ):
        print(instance)
        for words, call in (
            (["verify", "every-s-100"], partial(verify, rule, instance, jobs=1)),
            (["search"], partial(search, instance, jobs=1)),
        ):
            whole, peak = whole_process(folder, *words, *instance.flags.split(), "--jobs", "1")
            print(f"  {' '.join(words):42}{best(call, 3):14.3f}{whole:10.2f}{peak:6.0f}")
    return True


def cores(folder: Path) -> bool:
    met = True
    for words in ("count --max-s 11", "verify every-s-100 --max-s 1000000"):
        one, two = (whole_process(folder, *words.split(), "--jobs", j)[0] for j in "12")
        text = f"{words}: {one:.1f} s and {two:.1f} s, {one / two:.2f} times as fast"
        met &= target(text, one / two >= 1.6)
    steps = []
    for jobs in "12":  # the atlas has open cells and never ends, so compare the work done
        whole_process(folder, "atlas", "--time-limit", "60s", "--jobs", jobs, "--json")
        steps.append(json.loads((folder / "output").read_text())["steps"])
    ratio = steps[1] / steps[0]
    return target(f"atlas for 60 s: {ratio:.2f} times the steps", ratio >= 1.6) and met


def check(folder: Path) -> bool:
    words = "check contest-100"
    one, two = (whole_process(folder, *words.split(), "--jobs", j)[0] for j in "12")
    text = f"{words}: {one:.1f} s and {two:.1f} s, {one / two:.2f} times as fast"
    return target(text, one / two >= 1.6)


def commands(folder: Path) -> bool:
    (folder / "trivial.py").write_text(TRIVIAL)
    trivial = statistics.median(
        measure(folder, [sys.executable, str(folder / "trivial.py")])[0] for _ in range(11)
    )
    print(f"a trivial cached Numba program: {trivial:.2f} s")
    limits = {"--help": 0.3, "verify published": 1.5 * trivial}
    met = True
    for words in (
        "--help",
        "export published",
        "verify published",
        "search",
        "count --max-s 8",
        "reproduce",
    ):
        cold = whole_process(folder, *words.split(), first_run=True)[0]
        warm = statistics.median(whole_process(folder, *words.split())[0] for _ in range(11))
        text = (
            f"{words}: cold {cold:.2f} s, warm {warm:.2f} s, {warm / trivial:.2f} times the trivial"
        )
        met &= target(text, warm <= limits.get(words, np.inf))
    return met


def jobs(folder: Path) -> bool:
    met = True
    for words, limit in (
        ("--engine backtrack", 20),
        ("--engine cpsat", 20),
        ("--max-s all --horizon 100", 60),
        ("--max-s 10000", 60),
        ("--max-s 100000", 600),
        ("--from published --max-s 1000", 120),
        ("--minimize", 120),
        ("--engine backtrack --max-s 2000", np.inf),
    ):
        seconds, peak = whole_process(folder, "search", *words.split())
        met &= target(f"search {words}: {seconds:.1f} s, {peak:.0f} MB", seconds <= limit)
    started = time.monotonic()
    while time.monotonic() - started < 600:
        whole_process(
            folder, "atlas", "--run", str(folder / "atlas"), "--time-limit", "10s", "--json"
        )
        cells = json.loads((folder / "output").read_text())["cells"]
        if all(c["lower_bound"] == c["upper_bound"] for c in cells if c["max_n"] == c["max_m"]):
            break
    seconds = time.monotonic() - started
    return (
        target(f"atlas, looked at every 10 s: all squares by {seconds:.0f} s", seconds < 600)
        and met
    )


if __name__ == "__main__":
    speeds = verifier, backwards, engines, agreement
    parts = *speeds, growth, cores, check, commands, jobs
    main(__doc__, parts, "agreement")
