"""A table problem as a run: stopped, killed, resumed, changed and looked at."""

import functools
import os
import shutil
import sys
import threading
import types
from importlib.util import find_spec
from pathlib import Path
from signal import SIGINT, SIGKILL

import numpy as np
import pytest
from random_tables import tier

from stonefield.models import InputError
from stonefield.search import (
    LOST,
    Batch,
    TableProblem,
    best_solution,
    count_solutions,
    find_solution,
    runs,
)
from stonefield.verify.runtime.internals import BACKGROUND

ROOT = Path(__file__).parents[2]

SOURCE = """
LIMIT, WEIGHTS = 3, np.array([1, 2, 3])
class Rules:
    bonus = 0
    def add(self, x):
        return x + self.bonus
RULES = Rules()
@functools.cache
def last(x):
    return x + 0
def chain(x, shift=0):
    return [last(x + shift + settings.extra) for _ in range(1)][0]
def make(step):
    def play(table, case, memory):
        return RULES.add(chain(table[case] * WEIGHTS[case])) + step < LIMIT
    return play
play = make(0)
"""


def problem_of(source=SOURCE, extra=0, **changes):
    settings = types.ModuleType("settings")
    settings.extra = extra
    names = {"np": np, "functools": functools, "settings": settings, "__name__": "mine"}
    exec(source, names)  # noqa: S102
    return TableProblem(names["play"], **{"sizes": [4, 4, 4], "cases": [0, 1]} | changes)


@pytest.mark.parametrize(
    ("changed", "part"),
    [
        *(
            (problem_of(SOURCE.replace(old, new)), "its function, or a value")
            for old, new in [
                ("LIMIT, WEIGHTS = 3", "LIMIT, WEIGHTS = 4"),
                ("2, 3]", "2, 4]"),
                ("bonus = 0", "bonus = 1"),
                ("x + self", "x - self"),
                ("x + 0", "x * 1"),
                ("shift=0", "shift=1"),
                ("make(0)", "make(1)"),
                ("< LIMIT", "<= LIMIT"),
            ]
        ),
        (problem_of(extra=1), "its function, or a value"),
        (problem_of(sizes=[4, 4, 5]), "its list of sizes"),
        (problem_of(cases=[0, 2]), "its list of cases"),
        (problem_of(cases=[0]), "count_solutions play <table 3, 2 cases>"),
        (problem_of(fixed={2: 0}), "its set of fixed entries"),
        (problem_of(memory=1), "its memory"),
    ],
)
def test_a_changed_problem_never_goes_on_with_an_old_run(folder, changed, part):
    assert count_solutions(problem_of(), run=folder).count == 24
    assert count_solutions(problem_of(f"# A comment\n{SOURCE}"), run=folder).read_back
    with pytest.raises(InputError, match=f"holds another run: {part}"):
        count_solutions(changed, run=folder)


def test_a_change_deep_in_an_object_is_seen(folder):
    def problem(limit):
        for _ in range(7):
            limit = types.SimpleNamespace(a=limit)
        return TableProblem(lambda t, c, m: t[0] < limit.a.a.a.a.a.a.a, [4], [0])

    assert count_solutions(problem(2), run=folder).count == 2
    with pytest.raises(InputError, match="its function, or a value"):
        count_solutions(problem(3), run=folder)


def test_a_change_in_an_installed_helper_is_seen(folder, monkeypatch):
    def problem(source):
        monkeypatch.setitem(sys.modules, "helpers", helpers := types.ModuleType("helpers"))
        helpers.__file__ = "site-packages/helpers.py"
        exec(source, vars(helpers))  # noqa: S102
        return TableProblem(lambda t, c, m: helpers.wins(t[0]), [4], [0])

    assert count_solutions(problem("def wins(x): return x < 2"), run=folder).count == 2
    with pytest.raises(InputError, match="its function, or a value"):
        count_solutions(problem("def wins(x): return x < 3"), run=folder)


def test_a_function_that_reads_something_else_now_is_refused(folder, monkeypatch):
    problem = TableProblem(lambda t, c, m: t[0] < int(os.environ["MOST"]), [4], [7])
    monkeypatch.setenv("MOST", "2")
    assert count_solutions(problem, run=folder).count == 2
    monkeypatch.setenv("MOST", "3")
    with pytest.raises(InputError, match="another answer in the case 7"):
        count_solutions(problem, run=folder)


def test_a_cache_that_the_search_fills_is_no_change(folder):
    squares = {}
    problem = TableProblem(lambda t, c, m: squares.setdefault(t[0], t[0] ** 2) < 5, [4], [0])
    assert count_solutions(problem, run=folder) == count_solutions(problem, run=folder)


def spins(table, case, memory):
    while table[0] == 0:
        pass
    return True


def spins_in_python(table, case, memory):
    while True:
        try:
            memory.sum()
        except Exception:
            continue


@pytest.mark.parametrize("play", [spins, spins_in_python])
def test_a_function_that_never_returns_is_stopped_and_leaves_no_thread(folder, play):
    before = set(threading.enumerate())
    assert (
        find_solution(TableProblem(play, [2], [0]), run=folder, time_limit=0.5).status
        == "undecided"
    )
    assert runs.status(folder).state == "stopped"
    for thread in set(threading.enumerate()) - before:
        assert thread.name == BACKGROUND
        thread.join(180)
        assert not thread.is_alive()


def test_a_function_that_cannot_travel_runs_on_one_core(caplog):
    lock = threading.Lock()

    def play(table, case, memory):
        with lock:
            return table[case] > 0

    with tier(compiled=False, budget=500):
        assert count_solutions(TableProblem(play, [3] * 4, range(4)), jobs=2).count == 16
    assert "cannot be sent to workers" in caplog.text


def total(table, case, memory):
    cost = sum((5 - table[k]) * (k + 1) for k in range(4))
    return LOST if table[0] == table[1] else cost + case


def test_a_stored_run_goes_on_to_the_optimum(folder):
    """Never regenerate this checkpoint. Python 3.11 made it."""
    folder.mkdir()
    shutil.copy(ROOT / "tests/data/runs/format-3/table.json", folder / "checkpoint.json")
    assert runs.status(folder).state == "stopped"
    problem = TableProblem(total, [6] * 5, [0, 1])
    if sys.version_info[:2] != (3, 11):
        with pytest.raises(InputError, match="its version of Python"):
            best_solution(problem, run=folder)
        return
    best = best_solution(problem, run=folder)
    assert (best.status, best.cost, best.solution.tolist()) == ("optimal", 2, [4, 5, 5, 5, -1])


def test_status_and_report_show_the_bound_and_the_best_table(folder, stonefield, stop_after):
    with tier(compiled=False, budget=5_000):
        best = stop_after(
            14, best_solution, TableProblem(total, [6] * 5, [0, 1]), run=folder, jobs=1
        )
    row = f"table[:] = {' '.join(map(str, best.solution[:4]))} ."
    assert best.status == "found" and (folder / "table.json").exists()
    assert stonefield("report", "run").returncode == 0
    for text in stonefield("status", "run").stdout, (folder / "report.html").read_text():
        assert f"at most {best.cost}," in text and row in text and "are still open" in text
    seen = stonefield("status", "run", "--json").json
    assert (seen["cost"], seen["table"]) == (best.cost, best.solution.tolist())


def test_the_report_of_an_expand_problem_has_its_solution(folder, stonefield):
    class Tags:
        def is_solution(self, prefix):
            return len(prefix) == 1

        def expand(self, prefix, cursor):
            return Batch(["<b>"])

    find_solution(Tags(), run=folder)
    assert stonefield("report", "run").returncode == 0
    page = (folder / "report.html").read_text()
    assert ">Found<" in page and "&lt;b&gt;" in page


SCRIPT = """
import os, sys, time
sys.path.insert(0, {examples!r})
from firing_squad import play, squad
from stonefield.search import TableProblem, count_solutions
from stonefield.search.runs import local, recorder, runner
local._SOLO_SECONDS = recorder._SAVE_SECONDS = recorder._SLOWEST_SAVE_SECONDS = 0
runner._BUDGET = 500_000
problem = squad(5)
if sys.argv[1] == "plain":
    def slowed(*arguments):
        time.sleep(0.002 * os.path.exists("slowly"))
        return play(*arguments)
    problem = TableProblem(slowed, problem.sizes, [2, 3], problem.fixed, 4)
counted = count_solutions(problem, run=sys.argv[2], jobs=2, scheduler=(sys.argv + [None])[3])
print(counted.compiled, counted.complete, counted.partial_count, counted.count)
"""


@pytest.fixture
def count(launch, tmp_path):
    (tmp_path / "count.py").write_text(SCRIPT.format(examples=str(ROOT / "examples")))
    return lambda arguments: launch(f"count.py {arguments}", program=[sys.executable])


EXACT = "True True 828670 47378628095123968\n"


@pytest.mark.slow
def test_a_count_on_two_workers_survives_ctrl_c_and_a_kill(count, folder):
    for number in SIGINT, SIGKILL:
        run = count("compiled run")
        run.progresses(6)
        run.send(number)
        run.end()
        assert runs.status(folder).state == "stopped"
    run = count("compiled run")
    assert (run.end(), run.out.read_text()) == (0, EXACT)


@pytest.mark.slow
def test_a_plain_count_on_worker_processes_survives_a_kill(count, folder):
    (slowly := folder.with_name("slowly")).touch()
    run = count("plain run")
    run.gets_busy()
    run.send(SIGKILL)
    run.end()
    assert runs.status(folder).state == "stopped"
    slowly.unlink()
    run = count("plain run")
    assert (run.end(), run.out.read_text()) == (0, "False True 664 146393360968959001624576\n")


@pytest.mark.slow
@pytest.mark.skipif(not find_spec("distributed"), reason="Dask is not installed")
def test_a_count_on_dask_survives_a_kill(count, scheduler, dask_workers, folder):
    dask_workers(2)
    run = count(f"compiled run {scheduler}")
    run.progresses(8)
    run.send(SIGKILL)
    run.end()
    assert runs.status(folder).state == "stopped"
    run = count(f"compiled run {scheduler}")
    assert (run.end(), run.out.read_text()) == (0, EXACT)
