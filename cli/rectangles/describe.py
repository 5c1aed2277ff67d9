"""The outcome of a cross-check, in words."""

from collections.abc import Sequence
from pathlib import Path

from stonefield.cli.rectangles.picture import picture
from stonefield.models.io.columns import aligned
from stonefield.models.rectangles import Point, format_points
from stonefield.search.rectangles import Report
from stonefield.search.rectangles.crosschecking import USER
from stonefield.verify.rectangles import METHODS, Counterexample, Fault

SHOWN_POINTS = 500  # a longer input goes to a file
_SHOWN_ANSWERS = 10


def describe_agreement(report: Report) -> str:
    """A table of how many sets of each family each solver was given."""
    tallies = report.passed
    names = [n for n in (*METHODS, "cpsat", USER) if any(n in tally for tally in tallies.values())]
    rows = [
        [family, *(f"{tally[name]:,}" if tally[name] else "-" for name in names)]
        for family, tally in tallies.items()
    ]
    sets = sum(max(tally.values()) for tally in tallies.values())
    lines = aligned([["", *names], *rows], flush_left=1)
    return "\n".join([f"All solvers agree on {sets:,} sets.", "", *lines])


def describe_failure(example: Counterexample, saved: Path | None, verdict: str = "") -> str:
    """What went wrong, the input to paste, the answers that differ, and a picture.

    A contest's `verdict` takes the place of the fault's own name.
    """
    wrong: list[tuple[Point, int, int]] = []
    if example.got is not None:
        answers = zip(example.points, example.expected, example.got, strict=True)
        wrong = [(point, expected, got) for point, expected, got in answers if expected != got]
    parts = [
        _headline(example, verdict),
        _input(example, saved),
        _differences(example, wrong) if wrong else "",
        picture(example.points, [point for point, _, _ in wrong]),
    ]
    return "\n\n".join(filter(None, parts))


def _headline(example: Counterexample, verdict: str) -> str:
    fault = (verdict or example.fault).capitalize()
    lines = [f"{fault} from your program, on {example.case}.", example.detail]
    if example.solver != USER:
        pair = f"{example.reference} and {example.solver}"
        lines = [f"A fault in Stonefield: {pair} disagree on {example.case}."]
    size = "1 point" if len(example.points) == 1 else f"{len(example.points):,} points"
    if example.minimal:
        lines.append(f"Shrunk to {size}, and no point can be removed.")
    elif example.fault is Fault.TIME_OUT and not verdict:
        lines.append("Allow more time with --timeout, or keep the cases smaller with --max-points.")
    elif example.fault not in (Fault.TIME_OUT, Fault.OUT_OF_MEMORY):
        lines.append(f"Shrinking stopped at {size}; more --shrink-time may remove some.")
    return "\n".join(filter(None, lines))


def _input(example: Counterexample, saved: Path | None) -> str:
    parts = [f"The input is saved in {saved}"] if saved else []
    if len(example.points) <= SHOWN_POINTS or not saved:
        parts.insert(0, f"Input:\n{format_points(example.points).rstrip()}")
    return "\n\n".join(parts)


def _differences(example: Counterexample, wrong: Sequence[tuple[Point, int, int]]) -> str:
    names = ["expected", "got"] if example.solver == USER else [example.reference, example.solver]
    rows = [list(map(str, row)) for row in wrong[:_SHOWN_ANSWERS]]
    lines = aligned([["point", *names], *rows], flush_left=1)
    if len(wrong) > _SHOWN_ANSWERS:
        lines.append(f"and {len(wrong) - _SHOWN_ANSWERS:,} more")
    if all((expected - got) % 2**32 == 0 for _, expected, got in wrong):
        lines.append("The answers agree modulo 2^32, which looks like a 32-bit overflow.")
    return "\n".join(lines)
