"""The contest's tests for the rectangle problem, and its verdict on a program."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from stonefield.models.limits import within
from stonefield.models.rectangles.points import CONTEST_POINTS, PointSet, within_contest_limits
from stonefield.search.rectangles.cases import Case, families
from stonefield.search.rectangles.crosschecking import USER, Progress, shrink_against
from stonefield.verify.programs.judgement import (
    MAX_SECONDS,
    RECTANGLE_LIMITS,
    Judgement,
    Limits,
)
from stonefield.verify.rectangles.compare import Counterexample, RectangleSolver, compare
from stonefield.verify.rectangles.methods.corners import count_by_corners
from stonefield.verify.rectangles.program import Program

SAMPLES = (
    Case("sample 1", "sample-1", [(-1, -1), (-1, -2), (-2, -1), (-2, -2)]),
    Case("sample 2", "sample-2", [(1, 1), (1, 2), (1, 3), (2, 1), (2, 3), (3, 1), (3, 2), (3, 3)]),
)


@dataclass(frozen=True)
class RectanglesJudgement(Judgement):
    """`passed` tests were passed. `counterexample` is the next one, shrunk."""

    passed: int
    counterexample: Counterexample | None = None


def contest_tests(max_points: int, seed: int) -> list[tuple[Case, PointSet]]:
    """The samples, then a short cross-check's cases that keep the contest's limits, each once."""
    within("--max-points", max_points, 8, CONTEST_POINTS)  # the samples must fit
    within("--seed", seed, 0, 2**63)
    cases = (case for family in families(30, seed, 2, max_points) for case in family.cases())
    tests: dict[tuple[bytes, bytes], tuple[Case, PointSet]] = {}
    for case in (*SAMPLES, *cases):
        if within_contest_limits(points := PointSet(case.points)):
            tests.setdefault((points.x.tobytes(), points.y.tobytes()), (case, points))
    return list(tests.values())


def judge_rectangles(
    solver: str | Sequence[str],
    *,
    limits: Limits = RECTANGLE_LIMITS,
    max_points: int = CONTEST_POINTS,
    seed: int = 0,
    shrink_time: float = 10,
    progress: Progress = lambda done, total, note: None,
) -> RectanglesJudgement:
    """Run the command `solver` on one test after another, and shrink the first that it fails.

    An input of over 100 points is shrunk for at most `shrink_time` seconds.
    """
    within("--shrink-time", shrink_time, 0, MAX_SECONDS, whole=False)
    with Program(solver, limits) as program:
        tests = contest_tests(max_points, seed)
        solvers = [
            RectangleSolver("corners", count_by_corners),
            RectangleSolver(USER, program.exactly),
        ]
        for passed, (case, points) in enumerate(tests):
            progress(passed, len(tests), case.name)
            found = compare(points, solvers)
            used = program.used
            if found:
                found = replace(found, case=f"test {passed + 1}, {case.name}")
                found = shrink_against(found, solvers, shrink_time, progress)
                detail = f"It fails {found.case}. {found.detail}".strip()
                return RectanglesJudgement(found.fault, detail, *used, passed, found)
    return RectanglesJudgement(None, f"It passes all {len(tests)} tests.", *used, len(tests))
