"""A run that stops after every round, or after any write, loses and repeats nothing."""

import os
import shutil
from dataclasses import replace
from functools import partial

import pytest

from stonefield.models.field import Instance, read_table
from stonefield.results import load_table
from stonefield.search import field, runs
from stonefield.search.runs import runner
from stonefield.verify.field import verify

SMALL = Instance(8, 8, 4, 12, 30)
JOBS = {
    "backtrack": partial(field.search, Instance(max_s=30), engine="backtrack"),
    "cpsat": partial(field.search, SMALL, engine="cpsat"),
    "periodic": partial(field.search, Instance(8, 8, 4, None, 30), engine="periodic"),
    "beam": partial(field.search, SMALL, engine="beam"),
    "anneal": partial(field.search, Instance(8, 8, 4, None, 18), engine="anneal"),
    "tailfirst": partial(field.search, Instance(8, 8, 4, None, 18), engine="tailfirst"),
    "impossible": partial(field.search, Instance(horizon=99), require="z>=7: up=0"),
    "minimize": partial(field.search, Instance(8, 8, 4, 12), minimize=True),
    "count": partial(field.count, Instance(max_s=7), list_tables=True),
    "count by cpsat": partial(field.count, Instance(3, 3, 4, 6, 12), engine="cpsat"),
    "atlas": partial(field.atlas, 4, 3),
}


@pytest.mark.parametrize("name", JOBS)
@pytest.mark.slow
def test_stopping_after_every_round_changes_nothing(
    name, folder, stop_after, short_rounds, monkeypatch
):
    monkeypatch.setattr(runner, "_BUDGET", 200_000)
    alone = stop_after(10, JOBS[name], jobs=2)
    results = [stop_after(1, JOBS[name], jobs=2, run=folder)]
    results += (stop_after(1, field.resume, folder) for _ in range(9))
    assert not results[0].finished
    assert results[-1] == replace(alone, folder=folder) == field.saved_result(folder)
    assert runs.status(folder).steps == alone.steps


def test_a_power_cut_after_any_write_leaves_a_good_folder(folder, short_rounds, monkeypatch):
    instance, cuts, rename = Instance(8, 8, 4, 12), [], os.replace

    slow = load_table("published")

    def cut_and_replace(draft, target):
        if (folder / "checkpoint.json").exists():
            cuts.append(shutil.copytree(folder, folder.with_name(f"cut-{len(cuts)}")))
        return rename(draft, target)

    with monkeypatch.context() as patch:
        patch.setattr(os, "replace", cut_and_replace)
        final = field.search(instance, minimize=True, hint=slow, run=folder, jobs=1)
    steps = [runs.status(cut).steps for cut in cuts]
    assert steps == sorted(steps)
    bests = [cut / "best.txt" for cut in cuts if (cut / "best.txt").exists()]
    verdicts = [verify(read_table(best), instance) for best in bests]
    assert all(verdict.wins for verdict in verdicts)
    lengths = [verdict.worst_moves for verdict in verdicts]
    assert lengths == sorted(lengths, reverse=True)
    assert lengths[0] > lengths[-1]
    for cut in cuts[:2] + cuts[-8:]:
        assert field.resume(cut).table == read_table(cut / "best.txt") == final.table
    assert not list(cuts[0].glob("*.tmp"))


def test_a_finished_checkpoint_is_never_ahead_of_best_txt(folder, monkeypatch):
    rename = os.replace

    def fail_at_best(draft, target):
        if target.name == "best.txt":
            raise OSError(28, "No space left on device")
        return rename(draft, target)

    with monkeypatch.context() as patch:
        patch.setattr(os, "replace", fail_at_best)
        result = field.search(SMALL, run=folder, jobs=1)
    assert result.status == "found"
    assert field.resume(folder).table == read_table(folder / "best.txt") == result.table
