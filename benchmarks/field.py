"""Measure the field game. Run it with the project's Python and gcc, on an idle machine.

    python benchmarks/field.py [PART ...]

verifier  the verifier against the C baselines and plain NumPy, on one core
vectors   which loops of the compiled sweep use vector instructions
engines   time to solve the contest instance, and candidates rejected a second, against C
growth    time and peak memory at ten times the MAXS, the area and the horizon
cores     1 core against 2
commands  whole processes, cold and warm
jobs      the searches that have a promised time
memory    a 30-minute run, to show flat memory; only when it is named

Exit code 1 means that a target was missed.
"""

import json
import re
import statistics
import subprocess
import sys
import time
import timeit
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numba
import numpy as np
import psutil
from dense import play_all_fields
from measuring import COMMAND, main, measure, whole_process

from stonefield.models.field import Instance, Table
from stonefield.results import load_table
from stonefield.search.field import search
from stonefield.verify.field import verify
from stonefield.verify.field.kernels.screen import Screener
from stonefield.verify.field.kernels.sweep import judge, new_workspace

CONTEST = Instance()
HARD = Instance(max_m=5, horizon=66)  # no engine finishes this, so they all reject at full speed
ENGINES = ("backtrack", "cpsat", "periodic", "beam")
TRIVIAL = "import numba\n@numba.njit(cache=True)\ndef f(x):\n    return x + 1\nf(1)\n"


def best(call: Callable[[], object], times: int) -> float:
    return min(timeit.repeat(call, number=1, repeat=times))


def target(text: str, met: bool) -> bool:
    print(text + "  MISSED" * (not met), flush=True)
    return met


def in_c(folder: Path, mode: str, instance: Instance, table: Table | None = None) -> list[str]:
    """The lines that the C baseline prints."""
    program = folder / "baseline"
    if not program.exists():
        source = Path(__file__).with_name("baseline.c")
        subprocess.run(["gcc", "-O3", "-o", program, source], check=True)
    command = [str(program), mode, *map(str, vars(instance).values())]
    return subprocess.check_output(command, input=str(table or ""), text=True).splitlines()


def verifier(folder: Path) -> bool:
    tables = {name: load_table(name).first(100) for name in ("published", "contest-100")}
    tables["first by backtracking"] = search(CONTEST, engine="backtrack", jobs=1).table
    met = True
    for name, table in tables.items():
        verdict = verify(table, CONTEST, jobs=1)
        ours = best(partial(verify, table, CONTEST, jobs=1), 100)
        print(f"{name}: {ours * 1e3:.2f} ms")
        for mode, times in (("list", 3), ("dense", 1)):
            runs = [in_c(folder, mode, CONTEST, table)[0].split() for _ in range(times)]
            assert runs[0][:2] == [str(verdict.worst_moves), str(verdict.total_moves)]
            seconds = min(float(run[2]) for run in runs)
            needed = 100 if mode == "list" and "backtracking" not in name else 30
            text = f"  C, {mode}: {seconds:.2f} s, {seconds / ours:,.0f} times as long"
            met &= target(text, seconds / ours >= needed)
    # NumPy takes many minutes over every S, so both play just the last.
    one_s, table = Instance(min_s=100), tables["published"]
    started = time.perf_counter()
    assert play_all_fields(table, one_s, 100).sum() == verify(table, one_s).total_moves
    seconds, ours = time.perf_counter() - started, best(partial(verify, table, one_s, jobs=1), 100)
    print(f"published, S = 100 only: {ours * 1e3:.2f} ms")
    print(f"  NumPy, 2,500 grids at once: {seconds:.1f} s, {seconds / ours:,.0f} times as long")
    return met


def vectors(folder: Path) -> bool:
    """Count the innermost loops of each function, and those with packed integer arithmetic."""
    caller = numba.njit(lambda rows, space, s: judge(rows, space, s, s < 0, s < 0))
    caller(load_table("published").array(4), new_workspace(CONTEST, 4), 4)
    assembly = caller.inspect_asm(caller.signatures[0])
    found = False
    for function in re.split(r"^(?=_ZN\w+:$)", assembly, flags=re.M):
        if name := re.match(r"_ZN10stonefield\w*?\d+(\D+)B\d", function):
            blocks = re.findall(r"^(\.LBB\w+):$((?:(?!^\.LBB).)*)", function, re.M | re.S)
            loops = [body for label, body in blocks if f"\t{label}\n" in body]
            operations = [set(re.findall(r"\tv?p(add|mul|max|xor|or|srl)", loop)) for loop in loops]
            packed, kinds = sum(map(bool, operations)), sorted(set().union(*operations))
            print(f"{name[1]}: {packed} of {len(loops)} one-block loops use vectors", *kinds)
            found |= bool(packed)
    return found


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
        text += f"; {rejection_rate(engine, folder):,.0f} rejected a second"
        met &= target(text, c_time / seconds >= 3 if engine == "backtrack" else seconds < 20)
    return met


def rejection_rate(engine: Any, folder: Path, seconds: float = 5) -> float:
    rejected, screen = 0, Screener.screen

    def counting(*arguments: Any) -> Any:
        nonlocal rejected
        result = screen(*arguments)
        rejected += result.seen - len(result.survivors)
        return result

    with patch.object(Screener, "screen", counting):
        search(HARD, engine=engine, jobs=1, time_limit=seconds, run=folder / engine)
    time.sleep(1)  # lets the abandoned round end
    return rejected / seconds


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


def memory(folder: Path, minutes: int = 30) -> bool:
    words = f"search --minimize --max-m 5 --time-limit {minutes}m --run {folder / 'run'}"
    process = psutil.Popen([*COMMAND, *words.split()], stdout=subprocess.DEVNULL)
    peaks = []
    for minute in range(minutes):
        samples = []
        for _ in range(12):
            family = [process, *process.children(recursive=True)]
            samples.append(sum(each.memory_info().rss for each in family) / 10**6)
            time.sleep(4.95)
        peaks.append(max(samples))
        print(f"minute {minute + 1}: {peaks[-1]:.0f} MB in all processes", flush=True)
    process.wait()
    early, late = max(peaks[: minutes // 3]), max(peaks[-minutes // 3 :])
    return target(f"first third {early:.0f} MB, last third {late:.0f} MB", late <= 1.1 * early)


if __name__ == "__main__":
    main(__doc__, (verifier, vectors, engines, growth, cores, commands, jobs, memory), "memory")
