"""Estimates of a count, against exact ones; and winners drawn at random."""

import math
import threading
from dataclasses import replace

import numpy as np
import pytest

from stonefield.models import InputError
from stonefield.models.field import Instance, parse_requirement
from stonefield.search.field import count, resume, saved_result, search
from stonefield.search.field.jobs import estimate
from stonefield.search.field.question import Question
from stonefield.search.field.rows import sampling
from stonefield.verify.field import verify
from tests.field.brute import random_question

SLOW = pytest.mark.slow


def test_a_count_that_is_listed_whole_is_exact():
    assert str(count(Instance(max_s=5), estimate=True, jobs=1)) == "Exactly 18 tables win."
    for instance, keywords, winners in map(random_question, range(20)):
        result = count(instance, estimate=True, **keywords)
        assert result.count == (len(winners) if result.complete else 0)
        if not winners:
            assert result.complete and result.log10_count is None
        elif len(winners) < 50:
            assert round(10**result.log10_count) == len(winners), (instance, keywords)
        else:
            assert abs(result.log10_count - math.log10(len(winners))) < 0.05, (instance, keywords)


@pytest.mark.parametrize(
    ("instance", "number", "seeds"),
    [
        (Instance(3, 3, 4, 10), 196_010, 5),
        pytest.param(Instance(3, 3, 4, 10), 196_010, 100, marks=SLOW),
        pytest.param(Instance(max_s=11), 646_266, 25, marks=SLOW),
    ],
)
def test_the_error_and_the_bound_cover_the_exact_count(instance, number, seeds):
    """68% should be within one error and 95% within two, less two deviations of those shares."""
    exact = math.log10(number)
    results = [count(instance, estimate=True, seed=k, jobs=1) for k in range(seeds)]
    misses = np.array([abs(result.log10_count - exact) / result.log10_error for result in results])
    for errors, share in ((1, 0.68), (2, 0.95)):
        assert (misses <= errors).mean() >= share - 2 * math.sqrt(share * (1 - share) / seeds)
    assert misses.mean() > 0.3, "the errors are far too large"
    assert all(exact - 1 < result.log10_at_least <= exact for result in results)


@pytest.mark.parametrize("z", [12, 30])
def test_rows_that_are_too_many_to_list_are_drawn_without_bias(z, monkeypatch):
    monkeypatch.setattr(sampling, "TUNING", sampling.SamplingTuning(most_listed=10))
    asked = Question(Instance(3, 3, 20, 30), (parse_requirement("z>=1: right<down or stay=0"),))
    sampler = sampling.Sampler(asked)
    batch, stands_for = sampler.draw(z, 100_000, np.random.default_rng(0))
    rows = {tuple(row) for row in batch[:, 1:5].tolist()}
    assert rows == set(sampler.candidates.rows(z))
    assert len(batch) * stands_for == pytest.approx(len(rows), rel=0.02)


@pytest.mark.parametrize("chance", [1, 0.9, 0.5, 0.1, 0.001])
def test_the_bound_holds_however_skewed_the_runs_are(chance):
    """Each run is 1 / chance or 0, so the count is 1. Every generation has a try at passing it."""
    rng, tuning = np.random.default_rng(0), estimate.TUNING
    hits = rng.binomial(tuning.runs, chance, (100_000, tuning.generations)).max(axis=1)
    runs = [
        [-math.log(chance)] * k + [-math.inf] * (tuning.runs - k) for k in range(1, tuning.runs + 1)
    ]
    is_wrong = np.array([False, *(estimate.lower_bound(np.array(logs)) > 0 for logs in runs)])
    assert is_wrong[hits].mean() <= estimate.RISK


@SLOW
def test_runs_that_disagree_give_no_error(stop_after):
    result = stop_after(4, count, Instance(max_s=30), estimate=True, jobs=1)
    assert result.log10_error is None and 10 < result.log10_at_least < result.log10_count


@SLOW
def test_an_estimate_depends_on_no_stop(stop_after, tmp_path, monkeypatch):
    asked = {"instance": Instance(max_s=10), "estimate": True, "jobs": 1}
    whole = count(**asked)
    monkeypatch.setattr("stonefield.search.runs.runner._BUDGET", 3_000_000)
    result = stop_after(1, count, **asked, run=tmp_path)
    while not result.finished:
        result = stop_after(1, resume, tmp_path)
    assert result == replace(whole, folder=tmp_path, steps=result.steps)
    assert 10**whole.log10_count == pytest.approx(44_892, rel=0.1)


@pytest.fixture
def unhurried(monkeypatch):
    monkeypatch.setattr(estimate, "TUNING", estimate.EstimateTuning(quick_seconds=600))


@SLOW
def test_a_stopped_count_says_how_many_there_may_be(stop_after, tmp_path, unhurried):
    result = stop_after(1, count, Instance(max_s=12), jobs=1, run=tmp_path)
    assert 10**result.log10_count == pytest.approx(11_388_392, rel=0.2)
    assert math.log10(result.count) <= result.log10_at_least <= math.log10(11_388_392)
    assert saved_result(tmp_path).log10_count == result.log10_count


@pytest.mark.parametrize("rounds", [1, pytest.param(12, marks=SLOW)])
def test_the_contests_count_has_an_estimate_wherever_it_stops(rounds, stop_after, unhurried):
    result = stop_after(rounds, count, Instance(), jobs=1)
    assert 200 < result.log10_at_least < result.log10_count and result.log10_error is None
    assert "may be far too low" in str(result)
    assert rounds == 1 or "would take roughly 10^2" in str(result)


def test_a_slow_estimate_does_not_hold_up_a_stop(stop_after, monkeypatch):
    release = threading.Event()
    monkeypatch.setattr(estimate, "TUNING", estimate.EstimateTuning(quick_seconds=0))
    monkeypatch.setattr(estimate, "_trunk", lambda question: release.wait() / 0)
    assert stop_after(1, count, Instance(), jobs=1).log10_count is None
    release.set()


@SLOW
def test_the_command_prints_the_estimate(stonefield):
    done = stonefield("count", "--estimate", "--max-s", 9, "--json")
    assert done.json["log10_count"] == pytest.approx(math.log10(3_610), abs=0.05)
    assert done.json["log10_at_least"] <= math.log10(3_610) + 1e-9 and done.returncode == 0


@pytest.mark.parametrize(
    ("job", "keywords", "message"),
    [
        (count, {"estimate": True, "instance": Instance(max_s=None)}, "finite --max-s"),
        (count, {"estimate": True, "engine": "cpsat"}, "only the backtrack engine"),
        (count, {"estimate": True, "list_tables": True}, "lists no tables"),
        (count, {"effort": 2}, "add --estimate"),
        (search, {"random": True, "instance": Instance(max_s=None)}, "--engine anneal"),
        (search, {"random": True, "engine": "beam"}, "only the backtrack engine"),
        (search, {"random": True, "objective": "lines"}, "no objective"),
    ],
)
def test_what_cannot_be_sampled_is_refused(job, keywords, message):
    with pytest.raises(InputError, match=message):
        job(**{"instance": Instance(), **keywords})


def test_a_random_table_is_a_winner_by_brute_force():
    for instance, keywords, winners in map(random_question, range(20)):
        result = search(instance, random=True, **keywords)
        assert result.table in winners if winners else result.status == "impossible"


def test_the_seed_decides_a_random_table():
    instance = Instance(6, 6, 4, 20, 30)
    results = [search(instance, random=True, seed=seed, jobs=1) for seed in (0, 1, 2, 0)]
    assert len({result.table for result in results}) == 3 and results[0].table == results[3].table
    assert all(verify(r.table, instance) and "no uniform sample" in str(r) for r in results)
