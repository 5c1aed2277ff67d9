"""Table problems against hand-written C, and against brute force.

    python benchmarks/tables.py [PART ...]

against_c   the firing squad and the busy beaver, on one core and on two (needs gcc)
rocks       the field game with a rock, and its counts with none
plain       what it costs when a function cannot be compiled
functions   2,000 random functions in plain Python, and 2,000 in machine code (only if named: about
            15 minutes; FUNCTIONS=N in the environment changes the number)
proof       the firing squad's certificate, written and checked (only if named: about 10 minutes)
"""

import os
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any
from unittest.mock import patch

import random_tables
from measuring import main

from stonefield.models.field import Instance
from stonefield.search import best_solution, check_proof, count_solutions, field, find_solution
from stonefield.search.tables import api, machine
from stonefield.verify.runtime.workers import parallel_map

HERE = Path(__file__).parent
sys.path.insert(0, str(HERE.parent / "examples"))

import rocks as rock_game  # noqa: E402
from busy_beaver import beaver  # noqa: E402
from firing_squad import squad  # noqa: E402

TURNS = 5  # each rival's best counts
FUNCTIONS = int(os.environ.get("FUNCTIONS", 2_000))


def timed(call: Callable[[], Any]) -> tuple[Any, float, float, float]:
    """Its result, its seconds by the clock and of CPU without compiling, and those of compiling."""
    compiling = []

    def watched(step: Callable[..., Any], *arguments: Any) -> Any:
        started = time.perf_counter(), time.thread_time()
        made = step(*arguments)
        compiling.append((time.perf_counter() - started[0], time.thread_time() - started[1]))
        return made

    with (
        patch.object(api, "program_of", partial(watched, api.program_of)),
        patch.object(machine, "_compile", partial(watched, machine._compile)),
    ):
        clock, cpu = time.perf_counter(), time.process_time()
        result = call()
        clock, cpu = time.perf_counter() - clock, time.process_time() - cpu
    waited, used = (sum(each[k] for each in compiling) for k in (0, 1))
    return result, clock - waited, cpu - used, used


def against_c(folder: Path) -> bool:
    met = True
    for name, words, answer, ask, target in (
        ("squad", ["9"], 0, partial(find_solution, squad(9)), 1.5),
        ("beaver", [], 107, partial(best_solution, beaver(4, 2)), 1.25),
    ):
        program = folder / name
        subprocess.run(
            ["gcc", "-O3", "-march=native", HERE / f"{name}.c", "-o", program], check=True
        )
        result, _, _, compiling = timed(partial(ask, jobs=1))
        assert result.finished and -(result.cost or 0) == answer
        turns = []
        for _ in range(TURNS):
            found, seconds = subprocess.check_output([program, *words]).split()
            assert int(found) == answer
            one, two = timed(partial(ask, jobs=1))[2], timed(partial(ask, jobs=2))[1]
            turns.append((float(seconds), one, two))
        c, one, two = map(min, zip(*turns, strict=True))
        print(
            f"{name}: C {c:.3f} s; one core {one:.3f} s, {one / c:.2f} of C's time (target "
            f"{target}, aim 0.5); two cores {two:.3f} s, {two / c:.2f} (target 1); compiling "
            f"{compiling:.2f} s"
        )
        met &= one / c <= target and two < c
    return met


def rocks(folder: Path) -> bool:
    problem = rock_game.game(50, 100, [(2, 3)])
    times = []
    for jobs in 2, 1:
        run = folder / f"rock-{jobs}"
        ask = partial(find_solution, problem, run=run, jobs=jobs, replay_time=0.2)
        found, seconds, _, compiling = timed(ask)
        assert found.status == "found"
        print(f"a rock at (2, 3), jobs={jobs}: {seconds:.1f} s; compiling {compiling:.2f} s")
        times.append(seconds)
    replayed = len(problem.cases) - found.unreplayed
    print(f"  {replayed:,} of its {len(problem.cases):,} cases were replayed in 0.2 s", end="; ")
    print(f"all would take {0.2 * len(problem.cases) / replayed:,.0f} s of one core")
    met = min(times) <= 5
    for max_s in 8, 9:
        ask = partial(count_solutions, rock_game.game(50, max_s), run=folder / str(max_s))
        counted, seconds, _, _ = timed(ask)
        expected = field.count(Instance(max_s=max_s)).count
        print(f"MAXS = {max_s}: {counted.count:,} in {seconds:.1f} s ({expected:,} is right)")
        met &= counted.count == expected
    return met


def plain(folder: Path) -> bool:
    for name, ask in (
        ("the squad's lengths 2 and 3", partial(count_solutions, squad(3), jobs=1)),
        ("S(3)", partial(best_solution, beaver(3, 2), jobs=1)),
    ):
        seconds = {}
        for compiled in False, True:
            with random_tables.tier(compiled, budget=60_000_000):
                seconds[compiled] = timed(ask)[2]
        print(f"{name}: plain {seconds[False]:.2f} s, compiled {seconds[True]:.3f} s")
    return True


def _check(folder: Path, compiled: bool, seed: int) -> Counter[str]:
    (own := folder / str(os.getpid())).mkdir(exist_ok=True)
    return random_tables.check(seed, compiled, own)


def functions(folder: Path) -> bool:
    """A difference from brute force raises, with the seed and the source."""
    for compiled, first in (False, 0), (True, 10**6):
        seeds = range(first, first + FUNCTIONS)
        seen = sum(parallel_map(partial(_check, folder, compiled), seeds), Counter())
        print("machine code:" if compiled else "plain Python:", dict(sorted(seen.items())))
    return True


def proof(folder: Path) -> bool:
    path = folder / "squad.npz"
    _, seconds, _, _ = timed(partial(find_solution, squad(9), certificate=path))
    print(f"found and written in {seconds:.1f} s: {path.stat().st_size / 10**6:.1f} MB", flush=True)
    checked, seconds, _, _ = timed(partial(check_proof, squad(9), path))
    print(f"{checked} Checked in {seconds:,.0f} s")
    return checked.valid


if __name__ == "__main__":
    main(__doc__, [against_c, rocks, plain, functions, proof], "functions", "proof")
