"""The commands, as whole processes."""

import os

import pytest

GAME = ("exam", "--start", "5,S", "--range", "1..39", "--moves", "+1,*2", "--end", "sum>=45")


def test_bare_answers_one_line_each_and_no_heavy_imports(stonefield):
    asks = ("--ask", "min:BAD", "--ask", "all:D", "--ask", "minmax:W1")
    done = stonefield(*GAME, *asks, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    assert (done.returncode, done.stdout) == (0, "10\n\n20 39\n")
    assert "stonefield.search.exam" in done.stderr
    heavy = ("numba", "ortools", "numpy", "matplotlib", "htpy", "snowballstemmer")
    assert [name for name in heavy if name in done.stderr] == []


def test_the_three_tasks_by_default(stonefield):
    done = stonefield("exam", "--start", "s", "--moves", "+1, +4, ×2", "--end", "s ≥ 57")
    sets = [line.partition(": ")[2] for line in done.stdout.splitlines()]
    assert (sets, done.stderr) == (["15..55", "28", "14 24 27", "23 26"], "")


def test_json_with_cpsat(stonefield):
    done = stonefield(*GAME, "--ask", "min:BAD", "--engine", "cpsat", "--explain", "--json")
    (answer,) = done.json["answers"]
    assert (answer["numbers"], answer["status"], done.json["complete"]) == ([10], "complete", True)
    assert "(5, 20)" in answer["explanation"]


def test_an_unproved_answer_exits_with_3(stonefield):
    done = stonefield("exam", "-", stdin="start: S\nmoves: -1, -2\nend: S=0\nask: max:L")
    assert (done.returncode, done.stdout) == (3, "9999\n")
    assert "not proved complete" in done.stderr


def test_flags_replace_a_file_and_a_picture_is_written(stonefield, tmp_path):
    done = stonefield("exam", "two-heaps", "--start", "6,19", "--lang", "ru", "--picture", "a.png")
    assert done.stdout.startswith("(6, 19) — это П1")
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((*GAME, "--moves", "%2"), "--moves: unknown move '%2'"),
        ((*GAME, "--end", "a>9"), "end is given twice"),
        ((*GAME, "--picture", "a.doc"), "must end in .png"),
        ((*GAME, "--ask", "all:L", "--max-positions", "50"), "past the limit of 50 positions"),
        (("exam", "--start", "5,S"), "needs its moves"),
        (("exam", "missing.game"), "cannot read missing.game"),
        (("minimax", "((1,2)"), "never closed"),
    ],
)
def test_bad_input(stonefield, arguments, message):
    done = stonefield(*arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr


def test_course_commands(stonefield):
    lost = {"first": 1, "last": 21, "step": 4}
    assert stonefield("bachet", 23, 3, "--misere", "--json").json == {
        "winner": "first",
        "take": 2,
        "lost": lost,
    }
    assert stonefield("minimax", "-1, (3,5), (2,9)").stdout == "3\n"


def test_crosscheck(stonefield):
    done = stonefield("crosscheck", "exam", "--cases", 5, "--seed", 2, "--json")
    assert (done.returncode, done.json["agree"], done.json["cases"]) == (0, True, 5)
