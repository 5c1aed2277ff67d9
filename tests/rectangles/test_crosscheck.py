"""The cross-check catches planted faults, and shrinks them."""

import sys

import numpy as np
import pytest

from stonefield.models import InputError
from stonefield.models.rectangles.points import PointSet, within_contest_limits
from stonefield.search.rectangles import cpsat, crosscheck, crosschecking
from stonefield.verify.rectangles import Fault, compare, count_rectangles
from stonefield.verify.rectangles.methods import published
from stonefield.verify.rectangles.program import Program
from stonefield.verify.rectangles.shapes import SHAPES, hard_shape, random_set

pytestmark = pytest.mark.slow

QUICK = {"grid": 2, "cases": 10, "max_points": 40, "jobs": 1}


def with_cuts(points, across, upright):
    """The O(n sqrt n) method with its two cuts at length + these. (0, 1) is right."""
    rows, columns = published.rows_and_columns(PointSet(points))
    pairs_above = published._pair_counter(len(points) + 2)

    def one_way(first, second, extra):
        return published._by_segments(
            first, second, len(points), lambda length, *ends: pairs_above(length + extra, *ends)
        )

    return (one_way(rows, columns, across) + one_way(columns, rows, upright)).tolist()


def wrapped(dtype):
    return lambda points: np.array(count_rectangles(points)).astype(dtype).tolist()


def assert_minimal(example, faulty):
    points = example.points
    assert example.minimal
    assert example.got == faulty(points) != example.expected == count_rectangles(points, "literal")
    for dropped in points if len(points) > 1 else []:
        rest = [point for point in points if point != dropped]
        assert faulty(rest) == count_rectangles(rest, "literal")


def test_a_right_solver_passes_and_every_case_is_counted():
    steps = []
    report = crosscheck(
        lambda points: with_cuts(points, 0, 1),
        **QUICK | {"grid": 3},
        progress=lambda done, total, note: steps.append((note, done, total)),
    )
    assert report.agree
    everyone = ["literal", "quadratic", "sqrt", "corners", "cpsat", "yours"]
    assert report.passed["subsets of 3 x 3"] == dict.fromkeys(everyone, 511)
    assert report.passed["random sets"]["yours"] == 10
    assert report.passed["full-size shapes"]["corners"] == len(SHAPES)
    assert report.passed["full-size shapes"]["yours"] == len(SHAPES) - 1  # not "far coordinates"
    assert steps[0] == ("yours: subsets of 3 x 3", 1, 511)
    assert steps[-1] == ("full-size shapes", len(SHAPES), len(SHAPES))


@pytest.mark.parametrize("as_method", [False, True], ids=["as the user's", "as our own"])
@pytest.mark.parametrize(
    ("faulty", "size"),
    [
        pytest.param(lambda points: with_cuts(points, 0, 0), 1, id="squares counted twice"),
        pytest.param(lambda points: with_cuts(points, 0, 2), 2, id="the cut one too high"),
        pytest.param(wrapped(np.int8), None, id="8-bit overflow"),
    ],
)
def test_planted_faults_are_caught_and_shrunk(monkeypatch, faulty, size, as_method):
    if as_method:
        monkeypatch.setattr(compare, "SOLVERS", {**compare.SOLVERS, "sqrt": faulty})
    report = crosscheck(None if as_method else faulty, **QUICK)
    example = report.counterexample
    assert not report.agree
    assert (example.fault, example.reference) == (Fault.WRONG_ANSWER, "literal")
    assert example.solver == ("sqrt" if as_method else "yours")
    assert size in (None, len(example.points))
    assert_minimal(example, faulty)


def test_a_32_bit_overflow_is_caught_at_full_size():
    example = crosscheck(wrapped(np.int32), grid=1, cases=0, shrink_time=0).counterexample
    assert (example.fault, len(example.points)) == (Fault.WRONG_ANSWER, 10**5)
    assert max(example.expected) == 50_000 * 50_001 and min(example.got) < 0
    assert not example.minimal


def test_a_long_line_is_shrunk_to_the_first_that_overflows():
    example = crosscheck(
        wrapped(np.int16), grid=1, cases=0, max_points=500, shrink_time=3600
    ).counterexample
    assert sorted(example.points) == [(x, 1) for x in range(1, 363)]  # 181 * 182 >= 2^15 > 181^2
    assert example.minimal


def test_a_fault_that_needs_its_coordinates_keeps_them():
    def faulty(points):
        answers = count_rectangles(points)
        return [answer * (x < 10**5) for (x, _), answer in zip(points, answers, strict=True)]

    example = crosscheck(faulty, **QUICK).counterexample
    assert [x for x, _ in example.points] == [10**5]


def test_a_fault_that_needs_unsorted_input_is_caught():
    def faulty(points):
        return count_rectangles(sorted(points))

    example = crosscheck(faulty, **QUICK).counterexample
    assert len(example.points) == 3
    assert_minimal(example, faulty)


def test_the_user_is_not_blamed_for_our_fault(monkeypatch):
    def corners(points):
        return [answer + (len(points) > 100) for answer in count_rectangles(points)]

    monkeypatch.setattr(compare, "SOLVERS", {**compare.SOLVERS, "corners": corners})
    example = crosscheck(
        count_rectangles, **QUICK | {"max_points": 120}, shrink_time=0
    ).counterexample
    assert example.solver == "corners"


def test_a_program_that_uses_a_fixed_file_is_not_failed_by_its_other_runs(tmp_path, caplog):
    """It is right on the single points of this plan. Its first run waits until a second fails."""
    code = """
import os, sys, time
os.chdir(sys.argv[1])
if os.path.exists("clashed"):
    print(1)
    sys.exit()
try:
    os.mkdir("scratch")
except FileExistsError:
    os.mkdir("clashed")
while not os.path.exists("clashed"):
    time.sleep(0.01)
sys.exit(1)
"""
    command = [sys.executable, "-S", "-c", code, tmp_path]
    run = crosschecking._Comparer(crosschecking.families(1, 0, 1, 1)[:2], lambda *_: None, 0)
    assert run.check_program(lambda: Program(command, 60), jobs=2) is None
    assert run.passed["subsets of 1 x 1"] == {"yours": 1} and "but not alone" in caplog.text


def test_cpsat_takes_part(monkeypatch):
    real = cpsat.good_rectangles
    monkeypatch.setattr(cpsat, "good_rectangles", lambda points: real(points)[:5])
    assert crosscheck(**QUICK).counterexample.solver == "cpsat"


def test_the_default_plan_has_every_family():
    plan = crosschecking.families(cases=7, seed=0, grid=4, max_points=10**5)
    assert [(family.name, family.size, family.methods_only) for family in plan] == [
        ("subsets of 3 x 3", 511, False),
        ("small shapes", 4 * len(SHAPES), False),
        ("random sets", 7, False),
        ("full-size shapes", len(SHAPES), False),
        ("subsets of 4 x 4", 65_535, True),
    ]
    assert next(iter(plan[-1].cases())).points == [(4, 4)]


@pytest.mark.parametrize(
    ("function", "fault", "detail"),
    [
        (lambda points: 1 // 0, Fault.CRASH, "ZeroDivisionError"),
        (lambda points: exit(3), Fault.CRASH, "SystemExit"),
        (lambda points: None, Fault.MALFORMED_OUTPUT, "returned None"),
        (lambda points: [1.0], Fault.MALFORMED_OUTPUT, "not a list of integers"),
        (lambda points: [1], Fault.MALFORMED_OUTPUT, "each point: 2, not 1"),
    ],
)
def test_a_function_that_gives_no_answer(function, fault, detail):
    example = crosscheck(function, **QUICK).counterexample
    assert (example.fault, example.got) == (fault, None)
    assert detail in example.detail


@pytest.mark.parametrize("name", SHAPES)
def test_shapes_are_valid_input_of_the_asked_size(name):
    for n in range(1, 40):
        assert 1 <= len(PointSet(hard_shape(name, n))) <= n
    points = PointSet(hard_shape(name, 10**5))
    assert 99_000 <= len(points) <= 10**5
    assert within_contest_limits(points) == (name != "far coordinates")


def test_random_sets_are_valid_and_follow_their_seed():
    sets = [random_set(5, number, 300) for number in range(100)]
    assert all(within_contest_limits(PointSet(points)) and len(points) <= 300 for points in sets)
    assert sets == [random_set(5, number, 300) for number in range(100)]
    assert sets != [random_set(6, number, 300) for number in range(100)]


@pytest.mark.parametrize(
    "option",
    [{"cases": -1}, {"grid": 5}, {"max_points": 0}, {"timeout": 0}, {"timeout": float("nan")}],
    ids=str,
)
def test_options_out_of_range_are_refused(option):
    with pytest.raises(InputError, match=f"--{next(iter(option)).replace('_', '-')} must be"):
        crosscheck(**option)
