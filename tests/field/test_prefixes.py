"""Which first rows extend to a winner, against brute force."""

import random
from dataclasses import replace

import pytest

from stonefield.cli.views.findings import findings
from stonefield.models import InputError
from stonefield.models.field import GeneralInstance, Instance, parse_requirement, parse_table
from stonefield.search.field import count, prefixes, resume, saved_result
from stonefield.search.field.jobs import prefixes as job
from stonefield.search.runs import status
from tests.field.brute import random_question

SLOW = pytest.mark.slow


def assert_listed(result, winners):
    assert result.complete and result.finished
    assert sorted(map(str, result.prefixes)) == sorted({str(w.first(result.rows)) for w in winners})
    for shared in map(parse_requirement, result.shared):
        assert all(shared.allows(table[shared.low], shared.low) for table in winners)


@pytest.mark.parametrize(
    ("engine", "seeds"),
    [
        ("backtrack", range(20)),
        ("cpsat", range(8)),
        pytest.param(None, range(20, 120), marks=SLOW),
    ],
)
def test_prefixes_agree_with_brute_force(engine, seeds):
    for seed in seeds:
        instance, keywords, winners = random_question(seed)
        rows = random.Random(seed).randint(1, instance.max_s)
        if engine != "cpsat" or len(winners) < 100:  # it solves a model for each
            assert_listed(prefixes(instance, rows, engine=engine, **keywords), winners)


def test_trials_settle_what_the_short_search_leaves(monkeypatch):
    monkeypatch.setattr(job, "TUNING", job.PrefixTuning(ahead=0, first_allowance=1))
    instance = Instance(4, 4, 4, 9, 8)
    winners = count(instance, list_tables=True, jobs=1).tables
    assert_listed(prefixes(instance, 5, jobs=1), winners)


@pytest.mark.parametrize(("rows", "number"), [(3, 6), (4, 8), (5, 14), (6, 20)])
def test_known_values(rows, number):
    assert len(prefixes(Instance(max_s=9), rows, jobs=1).prefixes) == number


@SLOW
@pytest.mark.parametrize(
    "instance",
    [Instance(max_s=None, horizon=100), GeneralInstance(None, None, 4, None, "2*max(N,M)")],
)
def test_the_fastest_rules_start_in_one_way_or_its_mirror_image(instance):
    first, second = prefixes(instance, 3, jobs=2).prefixes
    assert first == second.transposed() == parse_table("0 0 1 0\n0 1 1 0\n0 3 0 0")


def test_a_stopped_list_covers_every_winner(stop_after, tmp_path, monkeypatch):
    monkeypatch.setattr("stonefield.search.runs.runner._BUDGET", 2_000_000)
    asked = {"instance": Instance(4, 4, 4, 9, 9), "rows": 5, "jobs": 1}
    whole = prefixes(**asked)
    result, stops = stop_after(1, prefixes, **asked, run=tmp_path), 0
    while not result.finished:
        assert set(result.prefixes) <= set(whole.prefixes) and not result.complete
        for table in set(whole.prefixes) - set(result.prefixes):
            assert any(table.first(start.plain) == start for start in result.undecided)
        assert str(saved_result(tmp_path)) == str(result)
        result, stops = stop_after(1, resume, tmp_path), stops + 1
    assert stops > 2 and result == replace(whole, folder=tmp_path)
    assert findings(result, status(tmp_path), tmp_path).verdict == "Listed"


def test_a_list_at_its_limit_leaves_the_rest_undecided(monkeypatch):
    monkeypatch.setattr(job, "MOST_LISTED_ROWS", 30)
    result = prefixes(Instance(max_s=9), 6, jobs=1)
    assert (len(result.prefixes), result.finished, result.complete) == (5, True, False)


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"rows": 0}, "--rows"),
        ({"rows": 101}, "--rows"),
        ({"rows": 3, "engine": "beam"}, "backtrack or cpsat, not beam"),
    ],
)
def test_bad_requests_are_refused(keywords, message):
    with pytest.raises(InputError, match=message):
        prefixes(Instance(), **keywords)


@SLOW
def test_the_command_lists_tables_and_what_they_share(stonefield):
    done = stonefield("prefixes", "--rows", 3, "--max-s", 9, "--json")
    assert (len(done.json["prefixes"]), done.json["undecided"], done.returncode) == (6, [], 0)
    assert "Every winner meets these:\n  z=1: up=0" in done.stderr
    assert stonefield("prefixes", "--rows", 3, "--min-s", 3).returncode == 1
