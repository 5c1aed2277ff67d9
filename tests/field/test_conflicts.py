"""An `impossible` names requirements that suffice for it, none of which can be left out."""

import random
from dataclasses import replace

import pytest

from stonefield.cli.views.findings import findings
from stonefield.models.field import GeneralInstance, Instance
from stonefield.search.field import certify, resume, saved_result, search
from stonefield.search.field.jobs import explaining
from stonefield.search.runs import status
from stonefield.verify.field import check_certificate
from tests.field.brute import open_questions, random_requirement

SLOW = pytest.mark.slow
CLASH = ["z=4: right=1", "z>=6: stay<=2", "z=4: down=1"]


def is_met(rules, table):
    return all(allows(row, z) for _, allows in rules for z, row in enumerate(table, 1))


def clashing(seed):
    """Requirements that each leave some winner, until together they leave none; and one more."""
    rng = random.Random(seed)
    instance, kept, winners = rng.choice(open_questions())
    rules, left = [], winners
    while left:
        rule = random_requirement(rng, instance.max_s)
        rest = [table for table in left if is_met([rule], table)]
        if len(rest) < len(left) and any(is_met([rule], table) for table in winners):
            rules, left = [*rules, rule], rest
    rules.insert(rng.randrange(len(rules)), random_requirement(rng, instance.max_s))
    return instance, kept, winners, rules


@pytest.mark.parametrize(
    ("keywords", "seeds"),
    [
        ({"engine": "backtrack"}, range(8)),
        ({"engine": "cpsat"}, range(8, 12)),
        ({"objective": "lines"}, range(12, 14)),
        ({"objective": "total"}, range(14, 16)),
        ({"random": True}, range(16, 18)),
        pytest.param({}, range(18, 80), marks=SLOW),
    ],
)
def test_a_conflict_is_minimal_by_brute_force(keywords, seeds):
    for instance, kept, winners, rules in map(clashing, seeds):
        result = search(instance, require=list(dict(rules)), keep=kept, jobs=1, **keywords)
        conflict = [(text, dict(rules)[text]) for text in result.conflict]
        assert result.status == "impossible" and check_certificate(certify(result))
        assert not any(is_met(conflict, table) for table in winners)
        for rule in conflict:
            rest = [other for other in conflict if other is not rule]
            assert any(is_met(rest, table) for table in winners), (instance, result.conflict)


@pytest.mark.parametrize(
    "instance",
    [Instance(), Instance(max_s=None), GeneralInstance(None, None, 4, None, "2*max(N,M)")],
)
def test_the_conflict_of_a_large_instance(instance):
    assert search(instance, require=CLASH, jobs=1).conflict == (CLASH[0], CLASH[2])


def test_no_requirement_is_blamed_for_what_is_impossible_anyway():
    result = search(Instance(min_s=3), require=CLASH, jobs=1)
    assert result.conflict == () and "not the cause" in str(result)


def test_a_trial_that_gives_up_leaves_the_conflict_unnamed(monkeypatch):
    monkeypatch.setattr(explaining, "TUNING", explaining.ExplainingTuning(1, 0))
    result = search(Instance(), require=CLASH, jobs=1)
    assert (result.status, result.conflict, result.finished) == ("impossible", None, True)
    assert {CLASH[0], CLASH[2]} <= set(result.sufficient) and "undecided whether" in str(result)


def test_a_run_that_is_stopped_after_every_round_names_the_same(stop_after, tmp_path):
    asked = {"instance": Instance(5, 5, 4, 9, 11), "require": CLASH, "jobs": 1}
    result = stop_after(1, search, **asked, run=tmp_path)
    while not result.finished:
        assert result.conflict is None and str(saved_result(tmp_path)) == str(result)
        result = stop_after(1, resume, tmp_path)
    assert result == replace(search(**asked), folder=tmp_path)
    assert result.why_not in findings(result, status(tmp_path), tmp_path).proved


@SLOW
def test_the_command_gives_the_conflict(stonefield):
    done = stonefield("search", "--json", *(word for text in CLASH for word in ("--require", text)))
    assert (done.returncode, done.json["conflict"]) == (1, [CLASH[0], CLASH[2]])
    assert 'The conflict is "z=4: right=1" and "z=4: down=1"' in done.stderr
