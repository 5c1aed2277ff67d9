"""Measure the rectangle solvers. Run it with the project's Python, on an idle machine.

    python benchmarks/rectangles.py [contest] [growth] [largest] [crosscheck]

contest     the whole `stonefield rectangles` process on every hard shape at n = 10^5
growth      the three fast methods side by side, without reading and printing
largest     the whole process at n = 10^6 and at the limit
crosscheck  `stonefield crosscheck rectangles` with its defaults

Without arguments it runs all four. Exit code 1 means that a promised limit was broken.
"""

import time
from math import log
from pathlib import Path

from measuring import main, whole_process

from stonefield.models.rectangles import MAX_POINTS, PointSet, format_points
from stonefield.verify.rectangles import count_rectangles
from stonefield.verify.rectangles.shapes import SHAPES, hard_shape

SECONDS, MEGABYTES = 3, 256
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


def crosscheck(folder: Path) -> bool:
    seconds, _ = whole_process(folder, "crosscheck", "rectangles")
    print(f"The default cross-check took {seconds:.1f} s (limit: 60 s)")
    return seconds <= 60


if __name__ == "__main__":
    main(__doc__, (contest, growth, largest, crosscheck))
