"""How long `judge` takes over correct programs in C++. Needs g++.

python benchmarks/contest.py [field] [rectangles]
"""

import subprocess
from pathlib import Path

from measuring import main, whole_process


def judged(folder: Path, problem: str, target: float) -> bool:
    """Time the whole command on the package's accepted solution. Packaging warms the kernels."""
    packaging, _ = whole_process(folder, "package", problem, str(folder / problem))
    (source,) = (folder / problem).glob("submissions/accepted/*.cpp")
    subprocess.run(["g++", "-O2", "-o", folder / "solution", source], check=True)
    seconds, _ = whole_process(folder, "judge", problem, "--solver", str(folder / "solution"))
    print((folder / "output").read_text(), end="")
    print(f"judge {problem}: {seconds:.1f} s (target {target} s); package: {packaging:.1f} s")
    return seconds <= target


def field(folder: Path) -> bool:
    return judged(folder, "field", 3)


def rectangles(folder: Path) -> bool:
    return judged(folder, "rectangles", 30)


if __name__ == "__main__":
    main(__doc__, [field, rectangles])
