"""The two commands as users run them, and how a counterexample is shown."""

import sys

import pytest

from stonefield.cli.rectangles.describe import describe_failure
from stonefield.cli.rectangles.picture import picture
from stonefield.models.rectangles import read_points
from stonefield.verify.rectangles import Counterexample, Fault

RING = "8\n1 1\n1 2\n1 3\n2 1\n2 3\n3 1\n3 2\n3 3\n"
QUICK = ["crosscheck", "rectangles", "--grid=2", "--cases=5", "--max-points=12", "--jobs=2"]
ONES = f"'{sys.executable}' -S -c 'print(*[1] * int(input()))'"


def test_standard_input_to_one_answer_a_line(stonefield):
    done = stonefield("rectangles", stdin=RING)
    assert (done.returncode, done.stdout, done.stderr) == (0, "5\n4\n5\n4\n4\n5\n4\n5\n", "")


def test_a_long_answer_is_written_alike(stonefield):
    n = 10**5 + 1
    done = stonefield("rectangles", stdin=f"{n}\n" + "".join(f"{x} 0\n" for x in range(n)))
    assert done.stdout.split("\n") == [*(str((x + 1) * (n - x)) for x in range(n)), ""]


def test_a_file_to_json_by_another_method(stonefield, tmp_path):
    (tmp_path / "ring").write_text(RING)
    done = stonefield("rectangles", "ring", "--method", "sqrt", "--json")
    assert done.json == {"answers": [5, 4, 5, 4, 4, 5, 4, 5]}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["rectangles"], "standard input, line 3: the point (1, 1) repeats line 2"),
        (["rectangles", "--method=fast"], "choose from literal, quadratic, sqrt, corners"),
        ([*QUICK, "--solver=./missing"], "cannot run --solver './missing'"),
        ([*QUICK, "--out=missing/file"], "there is no folder"),
    ],
)
def test_bad_input_is_exit_code_2(stonefield, arguments, message):
    done = stonefield(*arguments, stdin="2\n1 1\n1 1\n")
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr


def test_agreement_in_two_workers(stonefield):
    done = stonefield(*QUICK, "--json")
    assert (done.returncode, done.json["agree"], done.stderr) == (0, True, "")
    assert done.json["passed"]["random sets"]["cpsat"] == 5
    assert "counterexample" not in done.json


def test_a_wrong_answer_as_json_and_as_a_file(stonefield, tmp_path):
    done = stonefield(*QUICK, "--solver", ONES, "--json", "--out=case.txt")
    example = done.json["counterexample"]
    assert (done.returncode, done.json["agree"]) == (1, False)
    assert (example["expected"], example["got"]) == ([2, 2], [1, 1])
    assert (example["fault"], example["minimal"]) == ("wrong answer", True)
    assert [list(point) for point in read_points(tmp_path / "case.txt")] == example["points"]


def test_a_wrong_answer_in_words(stonefield):
    assert stonefield(*QUICK, "--solver", ONES).stdout.splitlines() == [
        "Wrong answer from your program, on a subset of the 2 x 2 grid.",
        "Shrunk to 2 points, and no point can be removed.",
        "",
        "Input:",
        "2",
        "1 1",
        "1 2",
        "",
        "point   expected  got",
        "(1, 1)         2    1",
        "(1, 2)         2    1",
        "",
        "y = 2  X",
        "y = 1  X",
        "       x = 1",
        "(# a point, X a point with a wrong answer)",
    ]


def test_a_time_out_is_a_definite_no(stonefield):
    sleeper = f"'{sys.executable}' -S -c 'import time; time.sleep(120)'"
    done = stonefield(*QUICK, "--solver", sleeper, "--timeout=0.1", "--json")
    example = done.json["counterexample"]
    assert (done.returncode, example["fault"], example["got"]) == (1, "time-out", None)


def test_a_large_counterexample_is_summed_up(tmp_path):
    points = [(x, 0) for x in range(1000)]
    expected, got = [2**31] * 1000, [2**31] * 900 + [-(2**31)] * 100
    example = Counterexample(points, expected, got, Fault.WRONG_ANSWER, "yours", "corners")
    text = describe_failure(example, tmp_path / "case.txt")
    assert len(text.splitlines()) < 30
    for part in ("stopped at 1,000 points", "case.txt", "and 90 more", "32-bit", "x = 882 to 917"):
        assert part in text


def test_a_picture_narrows_long_gaps():
    assert picture([(-(10**18), 0), (5, 0), (7, 1), (10**18, 9)], [(7, 1)]).splitlines() == [
        "y = 9  . ~ . . . ~ #",
        "       ~ ~ ~ ~ ~ ~ ~",
        "y = 1  . ~ . . X ~ .",
        "y = 0  # ~ # . . ~ .",
        f"       x = {-(10**18)} to {10**18}",
        "(# a point, X a point with a wrong answer, ~ a long gap)",
    ]
