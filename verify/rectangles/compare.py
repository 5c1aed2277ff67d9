"""Putting one point set to several solvers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from stonefield.models.rectangles import Point, PointSet
from stonefield.verify.programs.judgement import Fault, NoAnswer
from stonefield.verify.rectangles.methods.registry import SOLVERS, segment_count

LITERAL_POINTS = 100


@dataclass(frozen=True)
class RectangleSolver:
    """One side of a comparison. It sits out the sets that `takes` refuses."""

    name: str
    solve: Callable[[PointSet], list[int]]
    takes: Callable[[PointSet], bool] = lambda points: True


@dataclass(frozen=True)
class Counterexample:
    """`solver` failed on `points`, where `reference` gave `expected`.

    `got` is None unless the fault is a wrong answer; `detail` then says what happened, in text
    that is safe to print. `minimal` means that the fault went away without any one of the points.
    """

    points: list[Point]
    expected: list[int]
    got: list[int] | None
    fault: Fault
    solver: str
    reference: str
    detail: str = ""
    case: str = ""  # the case in which it was found, before shrinking
    minimal: bool = False


def method_solvers() -> list[RectangleSolver]:
    """The four methods from the plainest on, each on the sets that it does in about a second."""
    return [
        RectangleSolver(
            "literal", SOLVERS["literal"], lambda points: len(points) <= LITERAL_POINTS
        ),
        RectangleSolver("quadratic", SOLVERS["quadratic"], _has_short_rows),
        RectangleSolver("sqrt", SOLVERS["sqrt"]),
        RectangleSolver("corners", SOLVERS["corners"]),
    ]


def compare(points: PointSet, solvers: Sequence[RectangleSolver]) -> Counterexample | None:
    """How the first solver that differs from `solvers[0]` fails, if one does."""
    reference, *others = solvers
    expected = reference.solve(points)
    for solver in others:
        try:
            got = solver.solve(points)
        except NoAnswer as failure:
            fault, answers, detail = failure.fault, None, failure.detail
        else:
            if got == expected:
                continue
            fault, answers, detail = Fault.WRONG_ANSWER, got, ""
        return Counterexample(
            list(points), expected, answers, fault, solver.name, reference.name, detail
        )
    return None


def _has_short_rows(points: PointSet) -> bool:
    return len(points) <= 5000 or segment_count(points) <= 5 * 10**7
