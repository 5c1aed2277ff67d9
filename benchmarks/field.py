"""Measure the field game. Run it with the project's Python and gcc, on an idle machine.

    python benchmarks/field.py [PART ...]

verifier  the verifier against C and plain NumPy on the contest's tables, on one core, worst first
untuned   the same on tables with no pattern, up to large S, and on ones that move up or left
many      `winning_tables` and `winning_rows`, for each table or row
counts    `count` against C, with and without rows that go up or left, and then 11 and 12 rows
million   a million rows from `search`: that command, `verify` and `check`
engines   time to solve the contest instance, and candidates rejected a second, against C
agreement the sweeps against the simulator and the plain checker, on all cores; only when it is
          named. TABLES in the environment says on how many tables, if not a million
growth    time and peak memory at ten times the MAXS, the area and the horizon
cores     1 core against 2
check     the plain checker on 100 rows, and `recheck`, on one core
commands  whole processes, cold and warm
jobs      the searches that have a promised time

Exit code 1 means that a target was missed.
"""

import json
import os
import random
import statistics
import subprocess
import sys
import time
import timeit
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from unittest.mock import patch

import numpy as np
from dense import play_all_fields
from measuring import main, measure, whole_process
from near_winners import difference, near_winner, plain_difference
from probes import HARD, rejection_rate
from untuned import BACKWARDS, FORWARDS, grown

from stonefield.models.field import Instance, Table
from stonefield.results import load_table
from stonefield.search.field import count, search
from stonefield.verify.field import playing, verify, winning_rows, winning_tables
from stonefield.verify.field.kernels import lanes
from stonefield.verify.field.kernels.lookup import BYTE, WORD
from stonefield.verify.field.verifier import settle
from stonefield.verify.runtime.workers import parallel_map

CONTEST = Instance()
ENGINES = ("backtrack", "cpsat", "periodic", "beam")
TRIVIAL = "import numba\n@numba.njit(cache=True)\ndef f(x):\n    return x + 1\nf(1)\n"
WINDOW, SAMPLES = 128, 8  # the values of S that `untuned` times, and how many of them C plays


def best(call: Callable[[], object], times: int) -> float:
    """The least processor time, which is also what the C baseline measures."""
    return min(timeit.repeat(call, timer=time.process_time, number=1, repeat=times))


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
    folder: Path, name: str, table: Table, instance: Instance, samples: int | None = None
) -> tuple[float, str, float]:
    """How many times as long C takes, that in words, and the verifier's seconds. They take turns,
    so that both meet the machine at its best. C may play just some evenly spaced `samples` of S."""
    sizes = range(instance.min_s, instance.last_s + 1)
    played = sizes[len(sizes) // samples // 2 :: len(sizes) // samples] if samples else sizes
    parts = [replace(instance, min_s=s, max_s=s) for s in played] if samples else [instance]
    run, ours, theirs = partial(settle, table, instance), np.inf, np.full(len(parts), np.inf)
    assert run()[0]
    for _ in range(3):
        ours = min(ours, best(run, min(200, 1 + int(0.1 / best(run, 1)))))
        for k, part in enumerate(parts):
            worst, total, seconds = in_c(folder, "list", part, table)[0].split()
            verdict = verify(table, part, jobs=1)
            assert (int(worst), int(total)) == (verdict.worst_moves, verdict.total_moves)
            theirs[k] = min(theirs[k], float(seconds))
    in_all = float(theirs.sum()) * len(sizes) / len(played)
    text = f"{name}: {ours * 1e3:.2f} ms; C, a list of piles: {in_all:.2f} s"
    return in_all / ours, f"{text}, {in_all / ours:,.0f} times as long", ours


def verifier(folder: Path) -> bool:
    tables = {name: (load_table(name).first(100), CONTEST) for name in ("published", "contest-100")}
    tables["the default search's"] = search(CONTEST, jobs=1).table, CONTEST
    for seed, horizon in enumerate((250, 180, 150, 120, 105), 1):
        instance = Instance(horizon=horizon)
        tables[f"seed {seed}, H = {horizon}"] = search(instance, seed=seed, jobs=1).table, instance
    lines = sorted((*against_c(folder, name, *case), name) for name, case in tables.items())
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


def untuned(folder: Path) -> bool:
    """Each table is timed on the last values of S up to each of its sizes."""
    met = True
    for kinds, least in ((FORWARDS, 200), (BACKWARDS, 7)):
        lines = []
        for name, kind in kinds.items():
            table = grown(kind, max(kind.sizes))
            for last in kind.sizes:
                instance = replace(kind.instance(last), min_s=max(last - WINDOW + 1, kind.min_s))
                words = f"{name}, S = {instance.min_s:,} to {last:,}"
                lines.append(against_c(folder, words, table.first(last), instance, SAMPLES))
        for ratio, text, _ in sorted(lines):
            met &= target(text, ratio >= least)
    return met


def many(folder: Path) -> bool:
    rng, offered, sizes = np.random.default_rng(0), 20_000, np.arange(1, 101)
    anywhere = rng.multinomial(sizes, rng.dirichlet([1] * 5, (offered, 100)))[..., :4]
    sent = rng.integers(np.minimum(sizes, 2), sizes, (offered, 100), endpoint=True)
    right = rng.integers(1, np.maximum(sent, 2))
    forwards = np.stack([0 * sent, right, sent - right, 0 * sent], axis=2)
    forwards[:, :3] = load_table("published").array(3)[1:]
    changed = np.tile(load_table("contest-100").array(100)[1:], (offered, 1, 1))
    places = np.arange(offered), rng.integers(3, 100, offered)
    changed[places] = forwards[places]
    met = True
    for name, tables, horizon, most in (
        ("random tables", anywhere, 300, 3),
        ("random tables with sound first rows, going right and down", forwards, 300, 3),
        ("contest-100 with one row changed, H = 100", changed, 100, np.inf),
        ("the same, H = 300", changed, 300, np.inf),
    ):
        judge = partial(winning_tables, tables, Instance(horizon=horizon))
        wins, each = judge().sum(), best(judge, 3) / offered * 1e6
        met &= target(f"{name}: {each:.2f} microseconds each; {wins:,} win", each <= most)
    kind = FORWARDS["few stones stay"]
    table = grown(kind, 999)
    for z in (100, 1_000):
        assert kind.draw
        rows = [(0, *row, 0) for _ in range(8) for row in np.column_stack(kind.draw(rng, z))]
        judge_rows = partial(winning_rows, table.first(z - 1), rows, CONTEST)
        wins, each = sum(judge_rows()), best(judge_rows, 3) / len(rows) * 1e6
        print(f"{len(rows)} rows for z = {z:,}: {each:.1f} microseconds each; {wins} win")
    return met


def counts(folder: Path) -> bool:
    lines = []
    for instance in Instance(max_s=9), Instance(min_s=5, max_s=5):
        winners, theirs = map(float, in_c(folder, "count", instance)[0].split())
        run = partial(count, instance, jobs=1)
        assert run().count == winners
        ours = best(run, 3)
        lines.append((theirs / ours, f"{instance}: {ours:.3f} s; C: {theirs:.1f} s"))
    for ratio, text in sorted(lines):
        print(f"{text}, {ratio:,.0f} times as long")
    met = True
    for max_s, expected in (11, 646_266), (12, 11_388_392):
        seconds, peak = whole_process(folder, "count", "--max-s", str(max_s), "--jobs", "1")
        found = int((folder / "output").read_text())
        text = f"count --max-s {max_s}: {found:,} in {seconds:.1f} s, {peak:.0f} MB"
        met &= target(text, found == expected)
    return met


def million(folder: Path) -> bool:
    table, met = str(folder / "million.txt"), True
    for words, most in (
        (["search", "--max-s", "1000000", "--out", table], np.inf),
        (["verify", table], 5),
        (["check", table], np.inf),
    ):
        seconds = min(whole_process(folder, *words, "--jobs", "1")[0] for _ in range(2))
        met &= target(f"{words[0]}: {seconds:.1f} s", seconds <= most)
    return met


def agreement(folder: Path) -> bool:
    thousands, seen = int(os.environ.get("TABLES", 10**6)) // 1000, Counter[str]()
    for done, outcome in enumerate(parallel_map(_a_thousand, range(thousands)), 1):
        if isinstance(outcome, str):
            return target(outcome, False)
        seen += outcome
        if done % 50 == 0:
            print(f"{done},000 so far", flush=True)
    print(f"{thousands * 1000:,} tables, and no difference")
    for kind, tables in seen.most_common():
        print(f"  {tables:,} {kind}")
    return True


def _a_thousand(seed: int) -> Counter[str] | str:
    """What kinds of tables agreed, or the first difference.

    Of ten thousands, one has room for only 16 delays in a stream, one is paused as often as it can
    be, and one is swept without lanes past a byte. The others use lanes even for a single S.
    """
    rng, seen = random.Random(seed), Counter[str]()
    limits = {7: (lanes, "MOST_DELAYS", 16), 8: (playing, "BATCH_STEPS", 0)}
    few = patch.object(playing, "FEW_SIZES", 100 if seed % 10 == 9 else 0)
    with few, patch.object(*limits.get(seed % 10, (playing, "BATCH_STEPS", 10**7))):
        for number in range(1000):
            rows, instance, lengths = near_winner(rng)
            plainly = number % 100 == 0 and lengths.size <= 200
            text = difference(rows, instance, lengths)
            if text := text or (plain_difference(rows, instance, lengths) if plainly else None):
                return text
            longest, back = lengths.max(), rows[:, ::3].any(axis=1)
            kinds = {
                "win": lengths[-1, -1, -1] >= 0,
                "first lose after their first S": lengths[0, -1, -1] >= 0 > lengths[-1, -1, -1],
                "move up or left": back.any(),
                f"do so in a row past {BYTE}": back[BYTE + 1 :].any(),
                f"have S on both sides of {BYTE}": instance.min_s <= BYTE < instance.last_s,
                f"have S on both sides of {WORD:,}": instance.min_s <= WORD < instance.last_s,
                "have more values of S than there are lanes": len(lengths) > lanes.LANES,
                "have a game of over 127 moves": longest > 127,
                "have one of over 255": longest > 255,
                "went to both plain checkers too": plainly,
            }
            seen.update(kind for kind, holds in kinds.items() if holds)
    return seen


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
    met, rule = True, folder / "halves.rule"
    rule.write_text(FORWARDS["the rule z/2"].start)
    for words in ("count --max-s 12", f"verify {rule} --max-s 200000"):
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
    tables = {name: load_table(name).first(100) for name in ("published", "contest-100")}
    tables |= {name: grown(kind, 100) for name, kind in FORWARDS.items()}
    times = {}
    for name, table in tables.items():
        (folder / "table").write_text(str(table))
        times[name] = whole_process(folder, "check", str(folder / "table"), "--jobs", "1")[0]
    met = True
    for name in sorted(times, key=times.__getitem__, reverse=True):
        met &= target(f"check, {name}: {times[name]:.2f} s", times[name] <= 2)
    seconds = whole_process(folder, "recheck", "--jobs", "1")[0]
    return target(f"recheck: {seconds:.0f} s", seconds <= 150) and met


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
    speeds = verifier, untuned, many, counts, million, engines, agreement
    parts = *speeds, growth, cores, check, commands, jobs
    main(__doc__, parts, "agreement")
