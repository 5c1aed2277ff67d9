"""Points from text and from Python values."""

import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from stonefield.models import InputError
from stonefield.models.rectangles import (
    MAX_COORDINATE,
    PointSet,
    format_points,
    parse_points,
    read_points,
)
from stonefield.models.rectangles.sorting import stable_order

POINTS = [(1, -2), (3, 4), (-5, 0)]
CLEAN = "3\n1 -2\n3 4\n-5 0\n"


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        "\ufeff" + CLEAN,
        "\n\n" + CLEAN.replace("\n", "\n \n"),
        CLEAN.replace(" ", ","),
        CLEAN.replace(" ", "\t"),
        CLEAN.replace(" ", "\xa0"),
        CLEAN.replace("\n", " "),
        CLEAN.replace(" ", "\n"),
        CLEAN.replace("-", "−"),
        CLEAN.replace("-", "–"),
        '"3";\n"1";"-2"\n;\n"3";"4"\n"-5";"0"',
        "3 (1,-2) (3,4) (-5,0)",
        "3\n[[1, -2], [3, 4], [-5, 0]]",
        "# три точки\n3\n+1 -02 # the first\n3 4\n-5 -0",
    ],
)
def test_untidy_input_reads_as_clean_input(text):
    assert list(parse_points(text)) == POINTS


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_files_in_any_usual_encoding(tmp_path, encoding):
    path = tmp_path / "points.txt"
    path.write_text(CLEAN.replace("-", "−"), encoding=encoding)
    assert list(read_points(path)) == POINTS


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (" \n", "the input is empty"),
        ("0\n", "line 1: the count must be from 1 to 5,000,000, not 0"),
        ("\n-1\n1 1\n", "line 2: the count must be from 1 to 5,000,000, not -1"),
        ("5000001\n1 1\n", "line 1: the count must be from 1 to 5,000,000"),
        ("1 1\n2 2\n", "line 1: expected the count n alone"),
        ("2\n", "line 1: the count on line 1 is 2, but the input holds 0 points"),
        ("3\n1 1\n2 2\n", "line 3: the count on line 1 is 3, but the input holds 2 points"),
        ("1\n1 1\n\n2 2\n3 3\n", "line 4: the count on line 1 is 1, but the input holds 3 points"),
        ("2 1 1 2", "line 1: the count on line 1 is 2, but the input holds 1 point and an x with"),
        ("3\n1 1\n2\n3 3\n", "line 3: expected 2 numbers, x and y, but found 1"),
        ("2\n1 1\n2,5 2\n", "line 3: expected 2 numbers, x and y, but found 3"),
        ("2\n1,5 2\n3\n", "line 2: expected 2 numbers, x and y, but found 3"),
        ("3\n1 2 3\n4 5 6\n", "line 2: expected 2 numbers, x and y, but found 3"),
        ("4\n5 5\n1 1\n\n5 5\n1 1\n", "line 5: the point (5, 5) repeats line 2"),
        ("2\n0 0\n-0 +00\n", "line 3: the point (0, 0) repeats line 2"),
        ("3 1 1 2 2 1 1", "line 1: point 3 repeats point 1, (1, 1)"),
        ("2\r\n1 1\r\n1.5 2\r\n", "line 3: '1.5' is not an integer"),
        ("1\n1e3 2\n", "line 2: '1e3' is not an integer: write it in digits"),
        ("1\n1.0 2\n", "line 2: '1.0' is not an integer: write it in digits"),
        ("2\n#DIV/0!,2\n1,1\n", "line 2: '#DIV/0!' is not an integer"),
        ("1\n1_000 2\n", "line 2: '1_000' is not an integer"),
        ("1\n١ 2\n", "line 2: '١' is not an integer"),
        ("1\n- 1 2\n", "line 2: '-' is not an integer"),
        ("1\n1 \x1b[2J\n", r"line 2: '\x1b' is not an integer"),
        (f"1\n{10**18 + 1} 0\n", "line 2: '1000000000000000001' is outside the limits"),
        (f"1\n0 {-(2**63)}\n", "line 2: '-9223372036854775808' is outside the limits"),
        (f"1\n0 {2**64 + 5}\n", "line 2: '18446744073709551621' is outside the limits"),
        ("1\n1-2\n", "line 2: '1-2' is not an integer"),
        ("1\n1 +-2\n", "line 2: '+-2' is not an integer"),
        ("1\n1 2\n-", "line 3: '-' is not an integer"),
    ],
)
def test_bad_input_names_the_cause_and_the_line(text, message):
    with pytest.raises(InputError) as error:
        parse_points(text)
    assert message in str(error.value)


@pytest.mark.parametrize("sign", ["", "-"])
def test_two_million_digits_are_not_converted(stonefield, sign):
    """The command lifts Python's limit on digits, so `int` would take minutes."""
    done = stonefield("rectangles", stdin=f"1\n0 {sign}{'9' * 2_000_000}\n")
    assert done.returncode == 2 and "9...' is outside the limits" in done.stderr
    assert list(parse_points(f"1\n0 {sign}{'0' * 2_000_000}7")) == [(0, int(f"{sign}7"))]


@pytest.mark.parametrize("span", [1, 10, 2**51, 2**53, MAX_COORDINATE])
def test_the_quick_sort_is_the_stable_one(span):
    rng = np.random.default_rng(0)
    values = rng.choice(rng.integers(-span, span + 1, 300), 2000)
    assert (stable_order(values) == values.argsort(kind="stable")).all()


coordinates = st.integers(-MAX_COORDINATE, MAX_COORDINATE)


@given(st.lists(st.tuples(coordinates, coordinates), min_size=1, unique=True))
def test_what_is_written_reads_back(points):
    assert list(parse_points(format_points(points))) == points


@pytest.mark.parametrize(
    "points",
    [POINTS, iter(POINTS), [list(p) for p in POINTS], np.array(POINTS), np.array(POINTS, np.int8)],
)
def test_a_set_from_python_values(points):
    assert list(PointSet(points)) == POINTS


@pytest.mark.parametrize(
    ("points", "message"),
    [
        ([], "from 1 to 5,000,000 points, not 0"),
        ([(1, 1), (1.5, 2)], "point 2 is not a pair of integers"),
        (np.array([[1.5, 2]]), "point 1 is not a pair of integers"),
        ([(1, 2, 3)], "point 1 is not a pair of integers"),
        ([1, 2], "point 1 is not a pair of integers"),
        ([(2**64, 0)], "point 1 has a coordinate outside"),
        (np.array([[0, 2**64 - 1]], np.uint64), "point 1 has a coordinate outside"),
        (np.array([[0, -(2**63)]], np.int64), "point 1 has a coordinate outside"),
        ([(1, 1), (2, 2), (1, 1)], "point 3 repeats point 1"),
    ],
)
def test_bad_python_values_are_refused(points, message):
    with pytest.raises(InputError, match=message):
        PointSet(points)


def test_a_set_does_not_change_with_the_array_it_came_from():
    array = np.array(POINTS)
    points = PointSet(array)
    array[0] = array[1]
    assert points == PointSet(POINTS) == pickle.loads(pickle.dumps(points)) != PointSet(array[1:])
    with pytest.raises(ValueError, match="read-only"):
        points.x[0] = 3
