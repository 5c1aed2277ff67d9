"""Measure worksheets and handouts. Run it with the project's Python, on an idle machine.

    python benchmarks/classroom.py [worksheets] [handouts] [large]

worksheets  the whole process on 30 variants of each kind, which should take at most 5 s
handouts    the whole process on the worked solution of a usual task
large       30 variants of each kind with the largest numbers; run only when named

Exit code 1 means that a promised limit was broken.
"""

import json
from pathlib import Path

from measuring import main, whole_process

WORKSHEET_SECONDS = 5
KINDS = ("one-heap", "two-heaps", "shrinking", "mixed")


def thirty_variants(folder: Path, size: str) -> bool:
    slowest = 0.0
    for kind in KINDS:
        flags = ("--kind", kind, "--size", size, "--out", str(folder / "test.html"), "--json")
        seconds = []
        for seed in "123":
            seconds.append(
                whole_process(folder, "worksheet", "--count", "30", "--seed", seed, *flags)[0]
            )
            variants = json.loads((folder / "output").read_text("utf-8"))["variants"]
            assert len({tuple(variant["answers"]) for variant in variants}) == 30
        print(f"{kind:10} {max(seconds):.2f} s for 30 {size} variants, the slowest of 3 seeds")
        slowest = max(slowest, *seconds)
    return slowest <= WORKSHEET_SECONDS


def worksheets(folder: Path) -> bool:
    return thirty_variants(folder, "medium")


def large(folder: Path) -> bool:
    return thirty_variants(folder, "large")


def handouts(folder: Path) -> bool:
    for example in ("one-heap", "two-heaps", "shrinking"):
        arguments = ("exam", example, "--handout", str(folder / "game.html"))
        seconds = max(whole_process(folder, *arguments)[0] for _ in range(3))
        print(f"{example:10} {seconds:.2f} s, the slowest of 3")
    return True


if __name__ == "__main__":
    main(__doc__, (worksheets, handouts, large), "large")
