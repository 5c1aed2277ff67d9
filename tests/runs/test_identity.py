"""A run knows its problem again: it goes on with the same one, and with no other."""

import os
import random
import subprocess
import sys
import time

import pytest

from stonefield.models import InputError
from stonefield.search import Batch, count_solutions, find_solution
from stonefield.search.problems import format2, job, resuming
from stonefield.verify.runtime.digest import digest

QUEENS = """
import argparse, fractions, functools, pathlib, numpy
from stonefield.search import Batch
class Board:
    def __init__(self, n):
        self.n, self.attacks = n, lambda x, y: x == y
    def __call__(self):
        pass
class Queens:
    def is_solution(self, prefix):
        return len(prefix) == {size}
    def expand(self, prefix, cursor):
        gaps = list(enumerate(reversed(prefix), 1))
        return Batch([x for x in range({size}) if all(abs(x - y) not in (0, d) for d, y in gaps)])
problem = Queens()
{setting}
"""
# Where the size of the board is kept, and how it is read. @ is that size.
FORMS = [
    ("", "@"),
    ("N = @", "N"),
    ("problem.n = @", "self.n"),
    ("args = argparse.Namespace(n=@)", "args.n"),
    ("class Config: N = @", "Config.N"),
    ("N = numpy.int64(@)", "N"),
    ("N = fractions.Fraction(@)", "int(N)"),
    ("B = numpy.zeros((@, @))", "len(B)"),
    ("B = range(@)", "len(B)"),
    ("B = bytes(@)", "len(B)"),
    ("B = [0] * @", "len(B)"),
    ("B = dict(n=@)", "B['n']"),
    ("def size(): return @", "size()"),
    ("problem.size = functools.partial(int, @)", "self.size()"),
    ("problem.kind = type('Kind', (), dict(n=@))", "self.kind.n"),
    ("Queens.size = functools.cache(lambda self: @)", "self.size()"),
    ("Queens.size = lambda self, n=@: n", "self.size()"),
    ("Queens.__len__ = lambda self: @", "len(self)"),
    ("problem.board = Board(@)", "self.board.n"),
    ("board = Board(@)", "board.n"),
    ("(file := pathlib.Path('size')).write_text('@')", "int(file.read_text())"),
]


def queens(form, n):
    names = {"__name__": "queens"}
    exec(QUEENS.format(setting=form[0], size=form[1]).replace("@", str(n)), names)  # noqa: S102
    return names["problem"]


@pytest.fixture
def as_if_long(monkeypatch):
    """No second search, so that only what a run has kept can tell."""
    monkeypatch.setattr(resuming, "_SHORT_SECONDS", -1)


@pytest.mark.parametrize("form", FORMS, ids=lambda form: form[0])
@pytest.mark.parametrize(("search", "n"), [(find_solution, 3), (count_solutions, 6)])
def test_another_board_is_refused(form, search, n, tmp_path, monkeypatch, as_if_long):
    monkeypatch.chdir(tmp_path)
    first = search(queens(form, n), run="run", jobs=1)
    with pytest.raises(InputError, match="holds another run"):
        search(queens(form, 8), run="run", jobs=1)
    again = search(queens(form, n), run="run", jobs=1)
    assert again == first and "Read back" in str(again) and "Read back" not in str(first)


SETTINGS = {}
LIMIT = CALLS = 0
STARTED = 0.0


class Words:
    """All words of 12 bits, but for those that SETTINGS bans."""

    def is_solution(self, prefix):
        return len(prefix) == 12 + SETTINGS.get("longer", 0)

    def expand(self, prefix, cursor):
        global CALLS
        CALLS += 1
        assert time.time() >= STARTED and len(prefix) <= 20 + LIMIT
        bits = [bit for bit in (0, 1) if (*prefix, bit) not in SETTINGS.get("banned", ())]
        return Batch(random.sample(bits, len(bits)))


@pytest.fixture
def stopped(folder, monkeypatch, stop_after):
    monkeypatch.setattr(job, "_TASK_SECONDS", 0.0005)
    assert not stop_after(3, count_solutions, Words(), run=folder, jobs=1).complete
    monkeypatch.setattr(job, "_TASK_SECONDS", 0.5)


def test_counters_clocks_and_shuffled_children_change_nothing(stopped, folder, monkeypatch):
    monkeypatch.setitem(globals(), "STARTED", time.time())
    assert count_solutions(Words(), run=folder, jobs=1).count == 4096


def test_a_stopped_run_refuses_a_change_at_its_deepest_level(stopped, folder, monkeypatch):
    monkeypatch.setitem(SETTINGS, "longer", 1)
    with pytest.raises(InputError, match="another answer for the prefix"):
        count_solutions(Words(), run=folder, jobs=1)


def test_a_changed_number_is_named_though_no_prefix_shows_it(stopped, folder, monkeypatch):
    monkeypatch.setitem(globals(), "LIMIT", 1)
    with pytest.raises(InputError, match="`LIMIT` is 0, not 1"):
        count_solutions(Words(), run=folder, jobs=1)


def test_a_short_count_notices_one_solution_fewer(folder, monkeypatch):
    assert count_solutions(Words(), run=folder, jobs=1).count == 4096
    monkeypatch.setitem(SETTINGS, "banned", [(0, 1, 1) * 4])
    with pytest.raises(InputError, match="holds another run"):
        count_solutions(Words(), run=folder, jobs=1)


def test_a_solution_is_replayed_before_it_is_read_back(folder, monkeypatch, as_if_long):
    found = find_solution(Words(), run=folder, jobs=1)
    monkeypatch.setitem(SETTINGS, "banned", [found.solution[:7]])
    with pytest.raises(InputError, match="holds another run"):
        find_solution(Words(), run=folder, jobs=1)


class Sums:
    """It remembers where it has been, so a prefix's children depend on the search so far."""

    def __init__(self):
        self.seen = set()

    def is_solution(self, prefix):
        return sum(prefix) == 101

    def expand(self, prefix, cursor):
        steps = [step for step in (4, 6) if sum(prefix) + step not in self.seen]
        self.seen.update(sum(prefix) + step for step in steps)
        return Batch(steps if sum(prefix) < 101 else [])


def test_a_problem_that_remembers_is_still_the_same(folder):
    assert [find_solution(Sums(), run=folder, jobs=1).status for _ in "12"] == ["impossible"] * 2


def test_a_digest_is_the_same_in_every_process():
    code = """
import argparse
from stonefield.verify.runtime.digest import digest
ring = [argparse.Namespace(name=name, closed=frozenset("abcde"), test=lambda: 0) for name in "xyz"]
for node in ring:
    node.others = {other.name: other for other in ring}
print(digest(ring))
"""
    outputs = {
        subprocess.check_output(
            [sys.executable, "-Pc", code], env=os.environ | {"PYTHONHASHSEED": k}
        )
        for k in "12"
    }
    assert len(outputs) == 1


def test_a_digest_tells_unequal_data_apart():
    values = [1, "1", 1.0, True, b"1", [1], (1,), {1}, {1: 1}, [[1]], [1, 1], range(1), 10**5000]
    assert len(set(map(digest, values))) == len(values)


def test_format_2_is_known_without_its_counters():
    """The name is the one that a release of that format gave."""
    assert "Words <data 8e1cb788d2f9>" in format2.names_of(Words())


def test_local_workers_get_a_module_as_the_caller_has_set_it(launch, tmp_path):
    (tmp_path / "board.py").write_text(QUEENS.format(setting="N = 6", size="N"))
    (tmp_path / "count.py").write_text(
        "import board\n"
        "from stonefield.search import count_solutions\n"
        "from stonefield.search.runs import local\n"
        "board.N, local._SOLO_SECONDS = 8, 0\n"
        "print(count_solutions(board.Queens(), jobs=2).count)\n"
    )
    run = launch("count.py", program=[sys.executable])
    assert (run.end(), run.out.read_text()) == (0, "92\n")
