"""Verification in slices must agree with verification at once, and must be saved between them."""

import pytest

from stonefield.models.field import Instance, parse_table
from stonefield.results import load_table
from stonefield.search.field import count, resume, search
from stonefield.search.field.proofs import confirm
from stonefield.verify.field import Failure, playing, verify


@pytest.fixture(autouse=True)
def one_size_a_slice(monkeypatch):
    batch = playing._play_batch
    monkeypatch.setattr(
        playing, "_play_batch", lambda rows, at, s, _, begun: batch(rows, at, s, s, begun)
    )
    monkeypatch.setattr(confirm, "SLICE", 1)


@pytest.mark.parametrize("name", ["published", "every-s-100"])
@pytest.mark.parametrize("max_s", [30, None])
def test_slices_reach_the_same_verdict(name, max_s):
    table, instance = load_table(name), Instance(6, 6, 4, max_s, 40)
    outcome, slices = confirm.Confirmation(table), 0
    while isinstance(outcome, confirm.Confirmation):
        outcome, slices = outcome.advance(instance)[1], slices + 1
    verdict = verify(table, instance, jobs=1)
    assert slices > 20
    if isinstance(outcome, Failure):
        assert outcome == verdict.failure
    else:
        assert verdict.wins and outcome.worst_moves == verdict.worst_moves


@pytest.mark.parametrize("engine", [None, "backtrack", "cpsat", "periodic", "beam"])
def test_a_search_stopped_during_a_trial_is_undecided_and_resumes(engine, tmp_path):
    def stop_in_trial(steps, summary):
        rounds.append(steps)
        if len(rounds) == 8:
            raise KeyboardInterrupt

    instance, rounds = Instance(4, 4, 4, 16, 30), []
    with pytest.raises(KeyboardInterrupt):
        search(instance, engine=engine, jobs=1, run=tmp_path, progress=stop_in_trial)
    assert '"played_to"' in (tmp_path / "checkpoint.json").read_text()
    assert not (tmp_path / "best.txt").exists()
    found = resume(tmp_path)
    assert found.worst_moves == verify(found.table, instance, jobs=1).worst_moves


def test_kept_rows_are_judged_in_slices():
    kept = load_table("published").first(40)
    assert count(Instance(5, 5, 4, 40, 40), keep=kept, jobs=1).count == 1
    refuted = search(Instance(5, 5, 4, 50, 16), keep=kept, jobs=1)
    assert refuted.status == "impossible"
    assert str(verify(kept, Instance(5, 5, 4, 40, 16)).failure) in refuted.reason


@pytest.mark.parametrize("s", [60, 130], ids=["in lanes", "by streams"])
def test_a_run_saves_and_resumes_inside_one_s(s, monkeypatch, tmp_path, stop_after):
    """The table moves stones up, so its games are played one by one."""
    kept = parse_table("1: 0 0 1 0\n2: 0 1 1 0\n3: 1 0 2 0\n4: 0 4 0 0\nz>=5: 0 1 z-1 0").first(s)
    instance, batch, starts = Instance(20, 20, s, s), playing._play_batch, []
    longest = verify(kept, instance, jobs=1).worst_moves

    def noting(rows, at, first, last, begun):
        starts.append(begun.fields if begun else 0)
        return batch(rows, at, first, last, begun)

    monkeypatch.setattr(playing, "_play_batch", noting)
    monkeypatch.setattr(playing, "BATCH_STEPS", 0)
    assert search(instance, keep=kept, jobs=1).worst_moves == longest
    unbroken = starts[:]
    starts.clear()
    assert stop_after(2, search, instance, keep=kept, jobs=1, run=tmp_path).status == "undecided"
    stopped = len(starts)
    assert resume(tmp_path, jobs=1).worst_moves == longest
    assert starts == unbroken and 0 < starts[stopped] < 400
