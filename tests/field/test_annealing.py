"""The annealer's cost against the verifier, and the engine where the others do not get far."""

import random
from dataclasses import replace
from pathlib import Path

import pytest

from stonefield.models.field import Instance, Table, parse_requirement, parse_table
from stonefield.results import load_table
from stonefield.search.field import certify, count, search
from stonefield.search.field.annealing import tuning
from stonefield.search.field.annealing.cost import cost, new_evaluator, set_row
from stonefield.search.field.annealing.tuning import REJECTED
from stonefield.search.field.jobs.count import Count
from stonefield.search.field.objectives.longest import Bounds
from stonefield.search.field.proofs.conditions import meets
from stonefield.search.field.question import Question
from stonefield.verify.field import check_certificate, game_lengths, verify
from stonefield.verify.field.crosscheck import random_case
from stonefield.verify.runtime import cache
from stonefield.verify.runtime.compiler import kernel


@kernel
def cost_of(at, s, cap):
    for z in range(len(at.rows)):
        set_row(at, z, at.rows[z, 1], at.rows[z, 2], 1 << z)
    return cost(at, s, cap)


def test_the_cost_is_zero_exactly_when_every_game_is_won_and_rests_on_the_rows_read():
    outcomes = []
    for seed in range(900):
        rng = random.Random(seed)
        table, case = random_case(rng)
        n, m = sorted((case.max_n, case.max_m), reverse=True)
        instance, s = replace(case, max_n=n, max_m=m), min(table.plain, 60)
        if instance.distance > instance.horizon:
            continue
        fields = [(i, j) for i in range(1, n + 1) for j in range(1, m + 1)]
        at = new_evaluator(instance, table.array(s), fields)
        total, read = cost_of(at, s, REJECTED - 1)
        assert (total == 0) == (game_lengths(table, instance, s) >= 0).all(), seed
        for z in range(1, s + 1):
            if not read >> z & 1:
                at.rows[z, 1:3] = 0
        assert cost_of(at, s, total)[0] == total, seed
        assert not total or cost_of(at, s, total - 1)[0] >= total
        outcomes.append(total == 0)
    assert min(outcomes.count(True), outcomes.count(False)) > 50


@pytest.mark.parametrize("sides", [(20, 3), (3, 20)])
def test_it_beats_two_moves_a_cell_either_way_round(sides):
    instance = Instance(*sides, 4, None, 36)
    found = search(instance, engine="anneal", jobs=1)
    assert verify(found.table, instance, jobs=1).worst_moves == found.worst_moves <= 36


def test_the_same_seed_gives_the_same_rule():
    instance = Instance(6, 3, 4, None, 14)
    first, again, other = (search(instance, engine="anneal", seed=s, jobs=1) for s in (1, 1, 2))
    assert (first.table, first.steps) == (again.table, again.steps) and first.table != other.table


def test_requirements_are_mirrored_with_the_field():
    require = "z>=9: down!=1, right!=2"
    rule = search(
        Instance(2, 5, 4, None, 30), engine="anneal", require=require, jobs=1, time_limit=60
    ).table
    assert all(parse_requirement(require).allows(rule[z], z) for z in range(1, 500))


def test_given_rows_may_move_up_or_left():
    instance = Instance(1, 4, 4, 9, 40)
    found = search(
        instance, engine="anneal", keep=Table([(0, 1, 0, 0), (0, 1, 0, 1)]), jobs=1, time_limit=60
    )
    assert found.table[2].left == 1 and verify(found.table, instance, jobs=1)


def test_a_hint_that_wins_is_the_answer_or_the_first_bound():
    rule = load_table("every-s-100")
    found = search(Instance(), hint=rule, jobs=1)
    assert (found.table, found.worst_moves) == (rule.first(100), 100)
    summaries = []
    best = search(
        Instance(),
        hint=rule,
        minimize=True,
        jobs=1,
        progress=lambda _, said: summaries.append(said),
    )
    assert "takes 100 moves" in summaries[0] and check_certificate(certify(best))


@pytest.mark.parametrize(
    "keywords",
    [
        {"hint": load_table("published")},
        {"hint": load_table("every-s-100").first(5)},
        {"hint": load_table("every-s-100"), "require": "z=20: right=2"},
        {
            "hint": load_table("every-s-100"),
            "keep": load_table("every-s-100").transposed().first(3),
        },
        {"hint": parse_table("1: 0 1 0 0\nz>=2: 0 z/2 z/2 0")},
    ],
    ids=["too slow", "too short", "against --require", "against --from", "no heavy pile"],
)
@pytest.mark.parametrize("engine", [None, "anneal"])
def test_any_other_hint_is_only_a_start(keywords, engine):
    instance = Instance(5, 5, 4, 22, 16)
    found = search(instance, engine=engine, jobs=1, time_limit=60, **keywords)
    assert verify(found.table, instance, jobs=1)
    assert "require" not in keywords or found.table[20].right == 2
    assert "keep" not in keywords or found.table.first(3) == keywords["keep"]


def test_a_requirement_is_held_in_every_row_of_a_tail():
    rule = parse_table("1: 0 1 0 0\n2, 4, ...: 0 z/2 1 0\n3, 5, ...: 0 1 z-2 0")
    rng = random.Random(0)
    verdicts = []
    for _ in range(300):
        scope = rng.choice(("z>=2", "z>=9", "z=3..40", "z<=5"))
        sign, bound = rng.choice(("=", "!=", "<=", ">=")), rng.randint(0, 60)
        wish = parse_requirement(f"{scope}: {rng.choice(('right', 'down', 'stay'))} {sign} {bound}")
        for max_s in (30, None):
            verdicts.append(meets(rule, wish, max_s))
            sizes = range(1, (max_s or 300) + 1)
            assert verdicts[-1] == all(wish.allows(rule[z], z) for z in sizes), (wish, max_s)
    assert 100 < sum(verdicts) < 500


def test_the_ladder_keeps_its_rungs_while_the_bound_creeps():
    question = Question(Instance())
    assert Bounds(98).ladder(question) == [300, 98, 100, 104, 112, 128, 256]
    assert Bounds(99).ladder(question) == [300, 99, 100, 104, 112, 128, 256]


def test_a_lost_task_never_completes_a_count():
    job = Count.begin(Question(Instance(max_s=6)), None, False)
    for task in job.plan(1, 10**9):
        task.work()
    assert not job.review().finished
    for task in job.plan(1, 10**9):
        task.then(task.work()[1])
    assert job.review().result.count == count(Instance(max_s=6), jobs=1).count == 22


def test_a_change_of_the_tuning_compiles_the_kernels_again():
    assert Path(tuning.__file__) in cache.sources()
