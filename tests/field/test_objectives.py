"""The fewest lines, the least total and the shortest longest game, against brute force."""

import itertools
import random
from dataclasses import replace

import pytest

from stonefield.cli.views.findings import findings
from stonefield.models import InputError
from stonefield.models.field import GeneralInstance, Instance, Table, parse_table
from stonefield.search.field import certify, count, resume, saved_result, search
from stonefield.search.field.objectives import rules
from stonefield.search.field.proofs import confirm
from stonefield.search.runs import status
from stonefield.verify.field import check_certificate, verify
from tests.field.brute import PUBLISHED, every_row, random_question, random_requirement

SLOW = pytest.mark.slow


def fewest_lines(table):
    """By the definition: in each class of the tail, one part grows and the others stay."""
    parts = [None, *((*row, z - sum(row)) for z, row in enumerate(table, 1))]

    def is_tail_row(z, period):
        later = range(z + period, len(parts), period)
        return any(
            all(parts[y][k] == parts[z][k] for y in later for k in range(5) if k != heavy)
            for heavy in range(5)
        )

    return next(
        lines
        for lines in itertools.count(1)
        for period in range(1, lines + 1)
        if all(is_tail_row(z, period) for z in range(lines - period + 1, lines + 1))
    )


def assert_best(instance, keywords, winners, objective, engine=None):
    measure = {
        "lines": fewest_lines,
        "total": lambda table: verify(table, instance, jobs=1).total_moves,
        "longest": lambda table: verify(table, instance, jobs=1).worst_moves,
    }[objective]
    result = search(instance, objective=objective, engine=engine, **keywords)
    if not winners:
        assert result.status == "impossible", (instance, keywords)
        assert check_certificate(certify(result))
        return
    least, table = min(map(measure, winners)), result.table.first(instance.max_s)
    assert (result.status, result.value, result.bound) == ("optimal", least, least), keywords
    assert table in winners and measure(table) == least
    assert objective != "lines" or (len(result.table) == least and result.table.period)


@pytest.mark.parametrize("objective", ["lines", "total", "longest"])
@pytest.mark.parametrize(
    ("engine", "seeds"),
    [
        ("backtrack", range(20)),
        ("cpsat", range(6)),
        (None, range(20, 26)),
        pytest.param("backtrack", range(26, 90), marks=SLOW),
    ],
)
def test_the_best_agrees_with_brute_force(objective, engine, seeds):
    for instance, keywords, winners in map(random_question, seeds):
        assert_best(instance, keywords, winners, objective, engine)


def longer_question(seed):
    """With rows enough for a tail to matter, and every winner by the count."""
    rng = random.Random(seed)
    n, m = rng.choice([(3, 3), (4, 4), (2, 4), (5, 3), (6, 6)])
    instance = Instance(n, m, 4, rng.randint(8, 10), 2 * max(n, m) + rng.randint(0, 1))
    require = ["z<=3: up=0, left=0", "z>=6: stay<=1", random_requirement(rng, 9)[0]]
    keywords = {"require": require, "jobs": 1}
    winners = count(instance, list_tables=True, **keywords).tables
    if winners and seed % 2:
        kept = rng.choice(winners).first(rng.randint(2, instance.max_s))
        keywords["keep"], winners = kept, [w for w in winners if w.first(kept.plain) == kept]
    return instance, keywords, winners


@pytest.mark.parametrize("seeds", [range(4), pytest.param(range(4, 16), marks=SLOW)])
def test_the_best_of_longer_tables_agrees_with_their_list(seeds):
    for question in map(longer_question, seeds):
        assert_best(*question, "lines", "backtrack")
        assert_best(*question, "total", "backtrack")


def every_rule(lines):
    for rows in itertools.product(*map(every_row, range(1, lines + 1))):
        for period in range(1, lines + 1):
            for ways in itertools.product(range(5), repeat=period):
                tail = map(
                    rules._tail_row,
                    map(list, rows[-period:]),
                    itertools.count(lines - period + 1),
                    ways,
                )
                yield Table(rows[:-period], tail)


@pytest.mark.parametrize(
    "instance",
    [
        Instance(1, 3, 5, None, 9),
        Instance(2, 1, 3, 30, 30),
        pytest.param(Instance(2, 2, 6, 40, 90), marks=SLOW),
    ],
)
def test_the_search_proposes_every_rule_that_wins(instance):
    from stonefield.search.backtrack import solutions
    from stonefield.search.field.question import Question

    def winners(offered):
        return {rule.first(min(instance.last_s, 50)) for rule in offered if verify(rule, instance)}

    problem = rules.RuleProblem(Question(instance), 2)
    due = winners(every_rule(2))
    assert winners(map(problem.rule, solutions(problem))) == due
    assert due or instance.max_n == instance.max_m


@pytest.mark.parametrize(
    ("instance", "objective", "value"),
    [
        (Instance(), "lines", 4),
        (Instance(horizon=100), "lines", 7),
        pytest.param(Instance(max_s=None), "lines", 6, marks=SLOW),
        pytest.param(Instance(max_s=9), "total", 945_651, marks=SLOW),
    ],
)
def test_known_values(instance, objective, value):
    result = search(instance, objective=objective, jobs=1)
    assert (result.status, result.value, result.bound) == ("optimal", value, value)
    assert verify(result.table, instance).worst_moves == result.worst_moves


def test_a_tail_may_start_among_the_given_rows():
    result = search(Instance(max_s=300), objective="lines", keep=PUBLISHED.first(100), jobs=1)
    assert (result.status, result.table) == ("optimal", PUBLISHED)


def test_a_long_table_with_a_long_period_gets_no_false_bound(monkeypatch):
    monkeypatch.setattr(rules, "TUNING", rules.RuleTuning(folding=0, least_periods=2))
    rule = parse_table("1, 4, ...: 0 z 0 0\n2, 5, ...: 0 z-1 0 0\n3, 6, ...: 0 z-2 0 0")
    found, bound = rules.shortest_rule(rule.first(40))
    assert found.first(40) == rule.first(40) and bound == 3 < len(found)


def test_a_rule_is_not_refuted_while_its_confirmation_waits(monkeypatch):
    monkeypatch.setattr(confirm, "SLICE", 0)
    result = search(Instance(4, 4, 4, 400, 9), objective="lines", jobs=1)
    assert (result.status, result.value) == ("optimal", 7)


def test_the_local_search_improves_a_table_that_no_proof_reaches(stop_after):
    instance = Instance(8, 8, 4, 40, 16)
    start = verify(search(instance, minimize=True, jobs=1).table, instance).total_moves
    result = stop_after(12, search, instance, objective="total", jobs=1)
    assert result.status == "found" and result.bound < result.value < start
    assert verify(result.table, instance).total_moves == result.value


@pytest.mark.parametrize("objective", ["lines", "total"])
def test_a_run_that_is_stopped_after_every_round_ends_alike(objective, stop_after, tmp_path):
    asked = {"instance": Instance(5, 5, 4, 9, 11), "objective": objective, "jobs": 1}
    whole = search(**asked)
    result = stop_after(1, search, **asked, run=tmp_path)
    while not result.finished:
        assert result.bound <= whole.value <= (result.value or whole.value)
        assert str(saved_result(tmp_path)) == str(result) == status(tmp_path).summary
        result = stop_after(1, resume, tmp_path)
    assert result == replace(whole, folder=tmp_path)
    said = findings(result, status(tmp_path), tmp_path)
    assert f"So {whole.value:,} is the least possible" in said.proved[-1]
    assert "has no certificate" in said.proved[-1]


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"objective": "speed"}, "lines, total or longest"),
        ({"objective": "lines", "minimize": True}, "leave one of the two out"),
        ({"objective": "total", "instance": Instance(max_s=None)}, "finite --max-s"),
        ({"objective": "lines", "instance": GeneralInstance()}, "needs a number"),
        ({"objective": "lines", "instance": Instance(max_s=None), "engine": "beam"}, "periodic"),
    ],
)
def test_objectives_that_make_no_sense_are_refused(keywords, message):
    with pytest.raises(InputError, match=message):
        search(**{"instance": Instance(), **keywords})


def test_the_command_prints_the_rule_and_writes_no_certificate(stonefield):
    done = stonefield("search", "--objective", "lines", "--json", "--certificate", "no.cert")
    assert [done.json[key] for key in ("status", "value", "bound")] == ["optimal", 4, 4]
    assert parse_table(done.json["table"]).period == 1 and done.returncode == 0
    assert "no.cert is not written: a bound on the lines rests on the search" in done.stderr
