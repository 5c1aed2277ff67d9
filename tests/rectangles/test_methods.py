"""The four methods against published answers, closed forms and each other."""

import logging
from math import comb

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from stonefield.models import InputError
from stonefield.models.rectangles import MAX_COORDINATE, PointSet
from stonefield.search.rectangles import Rectangle, good_rectangles, grid_subsets
from stonefield.search.rectangles.cpsat import count_with_cpsat
from stonefield.verify.rectangles import METHODS, count_rectangles
from stonefield.verify.rectangles.methods import corners
from stonefield.verify.rectangles.methods.literal import count_literally
from stonefield.verify.rectangles.methods.published import _pair_counter
from stonefield.verify.rectangles.shapes import SHAPES, hard_shape

FAST = ["quadratic", "sqrt", "corners"]
small_sets = st.lists(
    st.tuples(st.integers(-3, 3), st.integers(-2, 3)), min_size=1, max_size=36, unique=True
)

# The examples of «Нечто с точками и прямоугольниками», MosCode Festival contest (MIPT).
EXAMPLES = [
    ([(-1, -1), (-1, -2), (-2, -1), (-2, -2)], [4, 4, 4, 4]),
    ([(1, 1), (1, 2), (1, 3), (2, 1), (2, 3), (3, 1), (3, 2), (3, 3)], [5, 4, 5, 4, 4, 5, 4, 5]),
]


def block(width, height):
    return np.argwhere(np.ones((width, height))).astype(np.int64) + 1


@pytest.fixture(params=[*METHODS, "cpsat"])
def solve(request):
    if request.param == "cpsat":
        return lambda points: count_with_cpsat(PointSet(points))
    return lambda points: count_rectangles(points, request.param)


@pytest.mark.parametrize(("points", "answers"), EXAMPLES)
def test_published_examples(solve, points, answers):
    assert solve(points) == answers


def test_squares_sum_to_oeis_a001249(solve):
    assert [sum(solve(block(k, k))) for k in range(1, 7)] == [1, 16, 100, 400, 1225, 3136]


def test_lines_give_oeis_a003991(solve):
    assert solve(block(6, 1)) == solve(block(1, 6)) == [6, 10, 12, 12, 10, 6]


def test_the_farthest_coordinates_are_exact(solve):
    far = MAX_COORDINATE
    points = [(far, 0), (far - 1, 0), (-far, 1), (-far, 0), (-far, 2), (far - 3, 0), (far, -far)]
    assert solve(points) == [2, 2, 4, 3, 3, 1, 1]


@pytest.mark.parametrize("method", FAST)
def test_a_full_size_square(method):
    k, points = 316, block(316, 316)
    answers = count_rectangles(points, method)
    assert sum(answers) == comb(k + 2, 3) ** 2
    assert answers == (points * (k + 1 - points)).prod(axis=1).tolist()


@pytest.mark.parametrize(
    ("method", "width", "height"),
    [("quadratic", 1, 10**5), ("sqrt", 10**5, 1), ("corners", 1, 10**5), ("corners", 10**6, 1)],
)
def test_answers_past_32_bits_on_a_line(method, width, height):
    n = width * height
    answers = count_rectangles(block(width, height), method)
    assert answers == [i * (n + 1 - i) for i in range(1, n + 1)]
    assert max(answers) > 2**31


@given(small_sets)
def test_the_fast_methods_equal_the_definition(points):
    expected = count_rectangles(points, "literal")
    assert {m: count_rectangles(points, m) for m in FAST} == dict.fromkeys(FAST, expected)


@pytest.mark.parametrize("size", [1, 7, 300])
def test_corners_does_not_depend_on_its_blocks(monkeypatch, size):
    monkeypatch.setattr(corners, "_BLOCK", size)
    for name in SHAPES:
        points = hard_shape(name, 60 if size == 1 else 700)
        assert count_rectangles(points) == count_rectangles(points, "sqrt"), name


@given(small_sets)
def test_answers_sum_to_the_area_of_the_rectangles_that_cpsat_lists(points):
    rectangles = good_rectangles(points)
    assert len(set(rectangles)) == len(rectangles)
    areas = ((r.right - r.left + 1) * (r.top - r.bottom + 1) for r in rectangles)
    assert sum(count_rectangles(points)) == sum(areas)


@pytest.mark.slow
def test_every_subset_of_4_by_4_side_by_side():
    """One set of all 65,535, a gap apart. The cross-check solves each alone, which is slower."""
    subsets = list(grid_subsets(4, 4))
    assert len({frozenset(subset) for subset in subsets} - {frozenset()}) == len(subsets) == 65_535
    assert set().union(*subsets) == {(x, y) for x in range(1, 5) for y in range(1, 5)}
    points = np.array([point for subset in subsets for point in subset], np.int64)
    points[:, 0] += 5 * np.arange(len(subsets)).repeat(list(map(len, subsets)))
    expected = [answer for subset in subsets for answer in count_literally(subset)]
    for method in FAST:
        assert count_rectangles(points, method) == expected


def test_the_closed_form_counts_the_pairs_above_the_cut():
    up, down = block(8, 8).T
    for cut in range(1, 19):
        expected = [
            sum(i + j > cut for i in range(1, u + 1) for j in range(1, d + 1))
            for u, d in zip(up, down, strict=True)
        ]
        assert _pair_counter(cut)(cut, up, down).tolist() == expected


def test_cpsat_lists_rectangles_in_the_users_coordinates():
    assert good_rectangles([(7, -5), (8, -5), (90, -5)]) == [
        Rectangle(7, 7, -5, -5),
        Rectangle(7, 8, -5, -5),
        Rectangle(8, 8, -5, -5),
        Rectangle(90, 90, -5, -5),
    ]
    with pytest.raises(InputError, match="up to 200 points, not 201"):
        good_rectangles(block(201, 1))


def test_a_slow_choice_of_method_is_announced(caplog):
    with caplog.at_level(logging.INFO, "stonefield"):
        count_rectangles(block(3, 3), "literal")
        assert not caplog.messages
        assert count_rectangles([(i, -i) for i in range(1001)], "literal") == [1] * 1001
    assert "may take very long" in caplog.text
