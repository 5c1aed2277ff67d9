"""Measure the rectangle solvers. Run it with the project's Python, on an idle machine.

    python benchmarks/rectangles.py [contest] [growth] [largest] [cpp] [crosscheck]

contest     the whole `stonefield rectangles` process on every hard shape at n = 10^5
growth      the three fast methods side by side, without reading and printing
largest     the whole process at n = 10^6 and at the limit
cpp         the whole process against the package's C++ at n = 10^6, shuffled and sorted; needs g++
crosscheck  `stonefield crosscheck rectangles` with its defaults

Without arguments it runs them all. Exit code 1 means that a promised limit was broken.
"""

import subprocess
import time
from collections.abc import Iterator
from math import isqrt, log
from pathlib import Path

import numpy as np
from measuring import main, measure, whole_process

from stonefield.cli.contest import package_rectangles
from stonefield.models.rectangles import MAX_POINTS, PointSet, format_points
from stonefield.verify.rectangles import count_rectangles
from stonefield.verify.rectangles.shapes import SHAPES, hard_shape

SECONDS, MEGABYTES = 3, 256
TIMES_CPP, TURNS = 1.5, 5
GROWTH_SIZES = (1000, 3000, 10_000, 30_000, 100_000, 300_000, 1_000_000)
GROWTH_PATIENCE = 3  # a method that took this many seconds sits out the larger sizes


def write_shape(folder: Path, shape: str, n: int) -> tuple[PointSet, str]:
    points, path = PointSet(hard_shape(shape, n)), folder / "input"
    path.write_text(format_points(points))
    return points, str(path)


def contest(folder: Path) -> bool:
    print(f"The default method as a whole process (limits: {SECONDS} s, {MEGABYTES} MB)")
    print(f"{'shape':<18}{'n':>8}{'first run, s':>14}{'later, s':>10}{'MB':>6}")
    kept = True
    for shape in SHAPES:
        points, path = write_shape(folder, shape, 10**5)
        first, first_peak = whole_process(folder, "rectangles", path, first_run=True)
        later, later_peak = whole_process(folder, "rectangles", path)
        peak = max(first_peak, later_peak)
        answers = list(map(int, (folder / "output").read_text().split()))
        verdict = "  OVER THE LIMIT" if max(first, later) > SECONDS or peak > MEGABYTES else ""
        if answers != count_rectangles(points, "sqrt"):
            verdict += "  WRONG"
        kept &= not verdict
        print(f"{shape:<18}{len(points):>8}{first:>14.2f}{later:>10.2f}{peak:>6.0f}{verdict}")
    return kept


def growth(folder: Path) -> bool:
    methods = ("quadratic", "sqrt", "corners")
    for shape in ("row", "square"):
        print(f"Seconds to solve the shape '{shape}'")
        print(f"{'n':>9}", *(f"{method:>10}" for method in methods))
        times: dict[str, list[float]] = {method: [] for method in methods}
        for n in GROWTH_SIZES:
            points, cells = PointSet(hard_shape(shape, n)), []
            for method, taken in times.items():
                if method != "corners" and taken and taken[-1] > GROWTH_PATIENCE:
                    cells.append("-")
                    continue
                start = time.perf_counter()
                count_rectangles(points, method)
                taken.append(time.perf_counter() - start)
                cells.append(f"{taken[-1]:.4f}")
            print(f"{n:>9}", *(f"{cell:>10}" for cell in cells))
        print(f"{'exponent':>9}", *(f"{exponent(taken):>10.2f}" for taken in times.values()))
    return True


def exponent(times: list[float]) -> float:
    """The k of time ~ n^k, over the last tenfold growth of n that was measured."""
    last = len(times) - 1
    first = max(0, last - 2)
    return log(times[last] / times[first]) / log(GROWTH_SIZES[last] / GROWTH_SIZES[first])


def largest(folder: Path) -> bool:
    print("The default method as a whole process, beyond the contest's limits")
    print(f"{'shape':<18}{'n':>8}{'s':>8}{'MB':>6}")
    for shape, n in (("row", 10**6), ("square", 10**6), ("holes", 10**6), ("square", MAX_POINTS)):
        points, path = write_shape(folder, shape, n)
        seconds, peak = whole_process(folder, "rectangles", path)
        print(f"{shape:<18}{len(points):>8}{seconds:>8.2f}{peak:>6.0f}")
    return True


def large_sets(n: int) -> Iterator[tuple[str, np.ndarray]]:
    """Random sets and the hard shapes, shuffled, with coordinates that the C++ can read."""
    rng, side = np.random.default_rng(1), isqrt(2 * n)
    grids = {
        "half of a square": rng.random((side, side)) < 0.5,
        "99 in 100": rng.random((isqrt(n), isqrt(n))) < 0.99,
        "skyline": np.arange(side) < rng.integers(side, size=(side, 1)),
    }
    for name, grid in grids.items():
        yield name, rng.permutation(np.argwhere(grid))
    yield "scattered", rng.integers(-(10**9), 10**9, (n, 2))
    yield from ((name, hard_shape(name, n)) for name in SHAPES if name != "far coordinates")


def cpp(folder: Path) -> bool:
    package_rectangles(folder / "package", max_points=8)
    source, program = folder / "package/submissions/accepted/corners.cpp", folder / "corners"
    subprocess.run(["g++", "-O2", "-o", program, source], check=True)
    path, output = folder / "input", folder / "output"
    theirs = ["sh", "-c", 'exec "$0" < "$1"', str(program), str(path)]
    print(f"Seconds by the clock, the best of {TURNS} turns")
    print(f"{'shape':<18}{'order':<10}{'C++':>6}{'ours':>6}{'ratio':>7}")
    worst, right = {"shuffled": 0.0, "sorted": 0.0}, True
    for shape, points in large_sets(10**6):
        for order, listed in ("shuffled", points), ("sorted", points[np.lexsort(points.T[::-1])]):
            path.write_text(format_points(PointSet(listed)))
            references, times = [], []
            for _ in range(TURNS):
                references.append(measure(folder, theirs)[0])
                expected = output.read_bytes()
                times.append(whole_process(folder, "rectangles", str(path))[0])
            reference, ours = min(references), min(times)
            verdict = "" if output.read_bytes() == expected else "  WRONG"
            right &= not verdict
            worst[order] = max(worst[order], ratio := ours / reference)
            print(f"{shape:<18}{order:<10}{reference:>6.2f}{ours:>6.2f}{ratio:>7.2f}{verdict}")
    for order, ratio in worst.items():
        print(f"At worst {ratio:.2f} times the C++ on {order} points (target: {TIMES_CPP})")
    return right and max(worst.values()) <= TIMES_CPP


def crosscheck(folder: Path) -> bool:
    seconds, _ = whole_process(folder, "crosscheck", "rectangles")
    print(f"The default cross-check took {seconds:.1f} s (limit: 60 s)")
    return seconds <= 60


if __name__ == "__main__":
    main(__doc__, (contest, growth, largest, cpp, crosscheck))
