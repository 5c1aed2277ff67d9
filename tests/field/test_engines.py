"""The engines against known counts, and against trying every table with the plain checker."""

import functools
import gc
import operator
from dataclasses import replace

import pytest

from stonefield.models import InputError
from stonefield.models.field import Instance, Table, parse_requirement
from stonefield.results import load_table
from stonefield.search.field import certify, count, engines, search
from stonefield.search.field.question import Question
from stonefield.verify.field import check_certificate, claim_of_win, verify
from tests.field.brute import every_row, random_question

COMPLETE = [name for name in engines.ENGINES if engines.engine_class(name).complete]
INCOMPLETE = [name for name in engines.ENGINES if name not in COMPLETE]
ENGINES = (*COMPLETE, *INCOMPLETE, None)
PUBLISHED = load_table("published")

# From the project's reference data, field-counts.json: an unpruned brute force that was written
# apart from these engines. MAXN, MAXM, MINS, MAXS and H give the number of winning tables.
COUNTS = {
    (50, 50, 4, 4, 300): 40,
    (50, 50, 4, 5, 300): 18,
    (50, 50, 4, 6, 300): 22,
    (50, 50, 4, 7, 300): 58,
    (50, 50, 4, 8, 300): 392,
    (50, 50, 4, 5, 98): 2,
    (50, 50, 4, 6, 98): 0,
    (50, 50, 4, 6, 99): 4,
    (50, 50, 4, 7, 99): 0,
    (50, 50, 4, 9, 100): 34,
    (50, 50, 3, 3, 300): 2,
    (50, 50, 3, 4, 300): 0,
    (50, 50, 2, 2, 300): 0,
    (2, 2, 4, 5, 6): 54,
    (3, 3, 4, 6, 12): 30,
    (4, 6, 4, 7, 12): 21,
    (1, 6, 4, 4, 6): 3879,
}


@pytest.mark.parametrize(
    "engine", [pytest.param(x, marks=pytest.mark.slow) if x == "cpsat" else x for x in COMPLETE]
)
@pytest.mark.parametrize("bounds", COUNTS, ids=str)
def test_known_counts(engine, bounds):
    result = count(Instance(*bounds), engine=engine, jobs=1)
    assert (result.count, result.complete) == (COUNTS[bounds], True)


def test_the_random_questions_are_varied():
    sizes = [len(random_question(seed)[2]) for seed in range(150)]
    assert sizes.count(0) > 30 and sum(size > 0 for size in sizes) > 30 and max(sizes) > 100


@pytest.mark.parametrize(("engine", "cases"), [("backtrack", 150), ("cpsat", 40)])
def test_counts_agree_with_brute_force(engine, cases):
    for seed in range(cases):
        instance, keywords, winners = random_question(seed)
        result = count(instance, engine=engine, **keywords)
        assert (result.count, result.complete) == (len(winners), True), (instance, keywords)


def test_lists_agree_with_brute_force():
    for seed in range(40):
        instance, keywords, winners = random_question(seed)
        tables = count(instance, list_tables=True, **keywords).tables
        assert sorted(map(str, tables)) == sorted(map(str, winners)), (instance, keywords)


@pytest.mark.parametrize(("engine", "cases"), [("backtrack", 150), ("cpsat", 50), (None, 50)])
def test_found_and_impossible_agree_with_brute_force(engine, cases):
    for seed in range(cases):
        instance, keywords, winners = random_question(seed)
        result = search(instance, engine=engine, **keywords)
        assert result.status == ("found" if winners else "impossible"), (instance, keywords)
        if winners:
            assert winners[result.table] == result.worst_moves
        else:
            checked = check_certificate(certify(result))
            assert checked and "no table wins" in checked.message, (instance, keywords, checked)


@pytest.mark.parametrize("engine", INCOMPLETE)
def test_incomplete_engines_find_only_true_winners(engine, stop_after):
    solvable = [q for q in map(random_question, range(60)) if q[2]]
    found = 0
    for instance, keywords, winners in solvable:
        result = stop_after(5, search, instance, engine=engine, **keywords)
        assert result.status in ("found", "undecided"), (instance, keywords)
        if result.table:
            assert winners[result.table] == result.worst_moves
            found += 1
    assert found > len(solvable) // 2


@pytest.mark.parametrize("engine", ENGINES)
class TestEveryEngine:
    def test_it_solves_the_contest_instance(self, engine):
        instance = Instance(max_s=30) if engine in ("beam", "anneal", "tailfirst") else Instance()
        result = search(instance, engine=engine, jobs=1)
        assert result.status == "found" and result.table.plain == instance.max_s
        assert not result.table.period
        assert verify(result.table, instance, jobs=1).worst_moves == result.worst_moves

    @pytest.mark.parametrize("seed", [0, 7])
    def test_the_plain_checker_confirms_its_table(self, engine, seed):
        instance = Instance(5, 7, 4, 16, 30)
        table = search(instance, engine=engine, seed=seed, jobs=1).table
        assert check_certificate(claim_of_win(table, instance))

    def test_it_meets_requirements_and_keeps_rows(self, engine):
        require = ["z>=9: stay<=1, right!=1", "z=7: down=z-3"]
        instance, keep = Instance(6, 6, 4, 20, 60), PUBLISHED.first(5)
        table = search(instance, engine=engine, require=require, keep=keep, jobs=1).table
        assert table.first(5) == keep and table.row(7).down == 4 and verify(table, instance)
        assert all(sum(table.row(z)) >= z - 1 and table.row(z).right != 1 for z in range(9, 21))

    @pytest.mark.parametrize(
        "question",
        [
            {"instance": Instance(5, 5, 3, 4)},
            {"instance": Instance(5, 5, 4, 9, 7)},
            {"instance": Instance(5, 5, 4, 9), "require": "z=8: up=1"},
            {"instance": Instance(5, 5, 4, 9), "keep": Table([(0, z, 0, 0) for z in range(1, 5)])},
        ],
        ids=["by search", "too far", "barred row", "kept rows lose"],
    )
    def test_only_a_complete_engine_says_impossible(self, engine, question, stop_after):
        if engine in INCOMPLETE:
            result = stop_after(4, search, **question, engine=engine, jobs=1)
            assert result.status == "undecided" and (result.steps or result.finished)
        else:
            result = search(**question, engine=engine, jobs=1)
            assert result.status == "impossible" and check_certificate(certify(result))
        assert result.table is None

    def test_a_search_that_is_stopped_is_undecided(self, engine, stop_after):
        result = stop_after(1, search, Instance(50, 20, 4, 100, 89), engine=engine, jobs=1)
        assert result.status == "undecided" and result.table is None and result.steps


def test_a_count_without_time_is_not_complete():
    assert not count(Instance(), time_limit=0.2, jobs=1).complete


def test_rows_that_no_game_reads_are_counted_in_every_way():
    expected = functools.reduce(operator.mul, (len(every_row(z)) for z in range(1, 8)))
    assert count(Instance(1, 1, 7, 7, 0), jobs=1).count == expected > 2**32


def test_seven_ways_complete_the_published_rows():
    require = "z>=7: right=2, down=z-3"
    tables = count(
        Instance(), keep=PUBLISHED.first(3), require=require, list_tables=True, jobs=1
    ).tables
    assert len(set(tables)) == 7 and PUBLISHED.first(100) in tables
    assert min(verify(table, Instance(), jobs=1).worst_moves for table in tables) == 163


def test_one_rule_wins_every_s_in_100_moves():
    instance = Instance(max_s=None, horizon=100)
    result = search(instance, jobs=1)
    assert result.worst_moves == 100 and result.table == result.table.shortest()
    assert verify(result.table, replace(instance, max_s=1500), jobs=1).worst_moves == 100
    assert check_certificate(claim_of_win(result.table, Instance(7, 7, 4, None, 100)))


@pytest.mark.parametrize(
    "require",
    [
        "z>=9: stay<=1",
        "z>=7: right!=2",
        "z=20..40: down<=5",
        "z=30..31: right>down",
        "z=12: stay=2",
    ],
)
def test_a_rule_meets_its_requirement_far_into_the_tail(require):
    rule = search(Instance(3, 3, 4, None, 60), require=require, jobs=1, time_limit=120).table
    assert all(parse_requirement(require).allows(rule.row(z), z) for z in range(1, 3000))
    assert verify(rule, Instance(3, 3, 4, 3000, 60), jobs=1)


def test_no_table_for_a_small_max_s_means_no_rule():
    result = search(Instance(max_s=None, horizon=99), jobs=1)
    assert result.status == "impossible" and check_certificate(certify(result))


def test_ten_thousand_rows():
    instance = Instance(max_s=10_000)
    table = search(instance, jobs=1).table
    assert table.plain == 10_000 and verify(table, replace(instance, min_s=9_900), jobs=1)


def test_the_published_rows_are_extended_past_their_loss():
    instance = Instance(max_s=1000)
    table = search(instance, keep=PUBLISHED.first(100), jobs=1).table
    assert table.first(100) == PUBLISHED.first(100) and verify(table, instance, jobs=1)


def test_given_rows_that_already_lose_are_named():
    result = search(Instance(max_s=600), keep=PUBLISHED.first(510), jobs=1)
    assert result.status == "impossible" and "N = 1, M = 50, S = 505" in result.reason


def test_given_rows_that_win_but_have_no_extension():
    instance = Instance(max_s=6, horizon=99)
    result = search(replace(instance, max_s=7), keep=search(instance, jobs=1).table, jobs=1)
    assert result.status == "impossible" and check_certificate(certify(result))


def test_a_requirement_that_is_slow_to_judge_on_the_last_row_does_not_hold_the_search_up():
    instance = Instance(1, 2, 4, None, 20)
    result = search(instance, require=["z>=4: up-down>=z-5", "z=4: stay=4"], jobs=1)
    assert result.status == "impossible"
    barred = search(instance, require=["z>=4: up-down>=z-5", "z=300: stay=z"], jobs=1)
    assert barred.status == "impossible" and "z = 300" in barred.reason


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: count(Instance(max_s=None)), "finite --max-s"),
        (lambda: count(Instance(), engine="beam"), "complete engine"),
        (lambda: search(Instance(), engine="magic"), "--engine must be one of"),
        (lambda: search(Instance(max_s=None), engine="cpsat"), "finite tables only"),
        (lambda: search(Instance(max_s=None), keep=PUBLISHED), "is a rule"),
        (lambda: search(Instance(), seed=-1), "--seed"),
    ],
)
def test_questions_that_make_no_sense_are_refused(call, message):
    with pytest.raises(InputError, match=message):
        call()


@pytest.mark.parametrize("engine", [name for name in engines.ENGINES if name != "cpsat"])
@pytest.mark.slow
def test_no_task_leaves_its_arrays_in_a_cycle(engine):
    """Such a cycle waits for a full collection, while each round makes another."""
    question = Question(Instance(6, 6, 4, 30, 11))
    state = engines.engine_class(engine)()
    gc.collect()
    gc.set_debug(gc.DEBUG_SAVEALL)
    try:
        for _ in range(2):
            for task in state.plan(question, 1, 100_000):
                task.then(task.work()[1])
        gc.collect()
        kinds = {type(each) for each in gc.garbage}
    finally:
        gc.set_debug(0)
        gc.garbage.clear()
    assert [kind for kind in kinds if kind.__module__.startswith("stonefield")] == []
