"""A problem of the user's own, through public names alone."""

import sys
import threading
from signal import SIGINT, SIGKILL

import pytest

from stonefield.models import InputError
from stonefield.search import Batch, count_solutions, field, find_solution, runs

SCRIPT = """
import os, sys, time
from dataclasses import dataclass
from stonefield.search import Batch, count_solutions

@dataclass(frozen=True)
class Queen:
    x: int

@dataclass
class Queens:
    n: int

    def is_solution(self, prefix):
        return len(prefix) == self.n

    def expand(self, prefix, cursor):
        time.sleep(0.02 * os.path.exists("slowly"))
        gaps = list(enumerate(reversed(prefix), 1))
        free = (x for x in range(self.n) if all(abs(x - q.x) not in (0, d) for d, q in gaps))
        return Batch([Queen(x) for x in free])

counted = count_solutions(Queens(9), run="run", jobs=2)
print(counted.count, counted.complete)
"""


class Queens:
    def __init__(self, n):
        self.n, self.calls = n, 0

    def is_solution(self, prefix):
        return len(prefix) == self.n

    def expand(self, prefix, cursor):
        self.calls += 1
        gaps = list(enumerate(reversed(prefix), 1))
        return Batch([x for x in range(self.n) if all(abs(x - y) not in (0, d) for d, y in gaps)])


@pytest.mark.parametrize("number", [SIGKILL, SIGINT])
@pytest.mark.slow
def test_queens_on_two_workers_survive_a_kill(launch, folder, tmp_path, number):
    (tmp_path / "queens.py").write_text(SCRIPT)
    (tmp_path / "slowly").touch()
    run = launch("queens.py", program=[sys.executable])
    run.gets_busy()
    run.send(number)
    run.end()
    seen = runs.status(folder)
    assert seen.state == "stopped" and seen.steps and seen.request.startswith("count_solutions Q")
    (tmp_path / "slowly").unlink()
    again = launch("queens.py", program=[sys.executable])
    assert (again.end(), again.out.read_text()) == (0, "352 True\n")


def test_found_impossible_and_undecided_are_kept_apart():
    assert find_solution(Queens(4), jobs=1).solution == (1, 3, 0, 2)
    assert find_solution(Queens(0), jobs=1).solution == ()
    assert find_solution(Queens(3), jobs=1).status == "impossible"
    assert find_solution(Queens(3), time_limit=0).status == "undecided"
    assert not count_solutions(Queens(30), time_limit=0.1, jobs=1).complete


def test_a_run_goes_on_only_with_its_own_problem(folder, stonefield):
    problem = Queens(6)
    assert count_solutions(problem, run=folder) == count_solutions(problem, run=folder)
    for other in (
        lambda: count_solutions(Queens(7), run=folder),
        lambda: find_solution(problem, run=folder),
    ):
        with pytest.raises(InputError, match="holds another run: count_solutions Queens"):
            other()
    with pytest.raises(InputError, match="a run of another problem: count_solutions Queens"):
        field.saved_result(folder)
    assert "another problem" in stonefield("resume", "run").stderr
    assert "Exactly 4 solutions." in stonefield("status", "run").stdout


def test_a_setting_outside_the_object_belongs_to_the_problem(folder):
    def bits(length):
        class Bits:
            def is_solution(self, prefix):
                return len(prefix) == length

            def expand(self, prefix, cursor):
                return Batch([0, 1])

        return Bits()

    assert count_solutions(bits(3), run=folder).count == count_solutions(bits(3), run=folder).count
    with pytest.raises(InputError, match="holds another run"):
        count_solutions(bits(4), run=folder)


def test_mistakes_are_named():
    locked = Queens(4)
    locked.lock = threading.Lock()
    for problem, message in ((Queens, "is an object"), (3, "is_solution"), (locked, "copied")):
        with pytest.raises(InputError, match=message):
            find_solution(problem)
    with pytest.raises(TypeError, match="float"):
        find_solution(Queens(2.5))
