"""A user's own constraints on the CP-SAT model, and the bound on that engine's cuts."""

import random
import traceback
from dataclasses import replace

import pytest

from stonefield.models import InputError
from stonefield.models.field import Instance
from stonefield.search.field import certify, count, resume, search
from stonefield.search.field.engines import cpsat, cpsat_model
from stonefield.verify.field import check_certificate, verify
from tests.field.brute import open_questions, random_question, random_requirement
from tests.field.test_objectives import fewest_lines

SLOW = pytest.mark.slow


def rising(model, d):
    for z in range(4, 9):
        model.add(d[z].right <= d[z + 1].right)


def random_link(rng, max_s):
    """A constraint between two rows, and whether a table meets it."""
    (y, z), (j, k) = rng.choices(range(1, max_s + 1), k=2), rng.choices((0, 1, 1, 2, 2, 4), k=2)
    gap, kind = rng.randint(-1, 2), rng.randrange(3)

    def add(model, d):
        if kind == 0:
            model.add(d[y][j] + gap <= d[z][k])
        elif kind == 1:
            model.add(d[y][j] + gap != d[z][k])
        else:  # with a variable of its own, which a table does not decide
            spare = model.new_int_var(0, 2, "spare")
            model.add(d[y][j] + gap + spare >= 2 * d[z][k])

    def holds(table):
        a, b = (*table[y], y - sum(table[y]))[j] + gap, (*table[z], z - sum(table[z]))[k]
        return (a <= b, a != b, a + 2 >= 2 * b)[kind]

    return add, holds


def linked_question(seed):
    rng = random.Random(seed)
    instance, kept, winners = rng.choice(open_questions())
    links = [random_link(rng, instance.max_s) for _ in range(rng.randint(1, 3))]
    rules = [random_requirement(rng, instance.max_s) for _ in range(rng.randint(0, 1))]
    winners = [
        table
        for table in winners
        if all(holds(table) for _, holds in links)
        and all(allows(row, z) for _, allows in rules for z, row in enumerate(table, 1))
    ]

    def constraints(model, d):
        for add, _ in links:
            add(model, d)

    keywords = {"constraints": constraints, "require": list(dict(rules)), "keep": kept}
    return instance, {**keywords, "seed": seed, "jobs": 1}, winners


@pytest.mark.parametrize("seeds", [range(6), pytest.param(range(6, 40), marks=SLOW)])
def test_constraints_agree_with_brute_force(seeds):
    for instance, keywords, winners in map(linked_question, seeds):
        counted, found = count(instance, **keywords), search(instance, **keywords)
        assert (counted.count, counted.complete) == (len(winners), True), keywords
        assert found.table in winners if winners else found.status == "impossible", keywords
        drawn = search(instance, random=True, **keywords)
        assert drawn.table in winners if winners else drawn.status == "impossible", keywords
        assert winners or found.rests_on_cpsat or check_certificate(certify(found))


@pytest.mark.parametrize("seeds", [range(2), pytest.param(range(2, 20), marks=SLOW)])
def test_objectives_under_constraints_agree_with_brute_force(seeds):
    for instance, keywords, winners in map(linked_question, seeds):
        verdicts = [verify(table, instance, jobs=1) for table in winners]
        for objective, values in {
            "lines": map(fewest_lines, winners),
            "total": (verdict.total_moves for verdict in verdicts),
            "longest": (verdict.worst_moves for verdict in verdicts),
        }.items():
            result, least = (
                search(instance, objective=objective, **keywords),
                min(values, default=None),
            )
            assert result.status == ("optimal" if winners else "impossible"), keywords
            assert result.value == least and (not winners or "rests on CP-SAT" in str(result))


def test_the_known_count_says_what_it_rests_on():
    result = count(Instance(max_s=9), constraints=rising, jobs=1)
    assert result.count == 285 and "This rests on CP-SAT" in str(result)


def test_an_impossible_rests_on_cpsat_only_if_it_needs_the_constraints():
    def equal(model, d):
        model.add(d[4].right == d[4].down)

    needed = search(Instance(max_s=9), constraints=equal, jobs=1)
    assert needed.status == "impossible" and "This rests on CP-SAT" in str(needed)
    with pytest.raises(InputError, match="rests on CP-SAT"):
        certify(needed)
    anyway = search(Instance(min_s=3, max_s=9), constraints=equal, jobs=1)
    assert not anyway.rests_on_cpsat and check_certificate(certify(anyway))


def test_a_run_is_tied_to_its_model_and_keeps_it(tmp_path):
    def at_most(most):
        return lambda model, d: model.add(d[5].right <= most)

    asked = {"instance": Instance(max_s=7), "jobs": 1}
    assert not count(**asked, constraints=at_most(2), run=tmp_path, time_limit=0).complete
    for other in (at_most(3), None):
        with pytest.raises(InputError, match="holds another run"):
            count(**asked, engine="cpsat", constraints=other, run=tmp_path)
    whole = count(**asked, constraints=at_most(2))
    assert resume(tmp_path) == replace(whole, folder=tmp_path)
    assert count(**asked, constraints=at_most(2), run=tmp_path).read_back


@pytest.mark.parametrize("job", [search, count])
def test_an_error_in_the_function_keeps_its_traceback(job):
    def faulty(model, d):
        model.add(d[4].right <= 1 // 0)

    with pytest.raises(ZeroDivisionError) as caught:
        job(Instance(), constraints=faulty)
    assert traceback.extract_tb(caught.tb)[-1].name == "faulty"
    with pytest.raises(KeyError, match="rows 1 to 8, and no row 9"):
        job(Instance(max_s=8), constraints=rising)


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"engine": "backtrack"}, "only the cpsat engine"),
        ({"instance": Instance(max_s=None)}, "periodic.* engines take `require`"),
        ({"constraints": "z=4: right=1"}, "Texts go to `require`"),
        ({"constraints": lambda model, d: d[4].right == 1}, "use `model.add`"),
        ({"constraints": lambda model, d: [d[z].right == 1 for z in d]}, "use `model.add`"),
        ({"constraints": lambda model, d: (model.add(d[z].up == 0) for z in d)}, "never run"),
        ({"constraints": lambda model, d: model.add(d[4] == d[5])}, "compare their parts"),
        ({"constraints": lambda model, d: model.add(d[4] != d[5])}, "compare their parts"),
        ({"constraints": lambda model, d: model.add(d[4] < d[5])}, "compare their parts"),
        ({"constraints": lambda model, d: model.add(d[4][:2] == d[5][:2])}, "no truth value"),
        ({"constraints": lambda m, d: m.add(d[4].up == d[5].up or d[4].up == 1)}, "no truth value"),
        ({"constraints": lambda m, d: m.add(d[4].up in (d[5].up, d[6].up))}, "no truth value"),
        ({"constraints": None, "require": rising}, "goes to `constraints`"),
        ({"constraints": None, "require": ["z=4: up=0", rising]}, "goes to `constraints`"),
        ({"constraints": lambda model, d: model.minimize(d[4].right)}, "no objective"),
    ],
)
def test_what_the_model_cannot_serve_is_refused(keywords, message):
    with pytest.raises(InputError, match=message):
        search(**{"instance": Instance(), "constraints": rising, **keywords})


@pytest.mark.parametrize("seeds", [range(8), pytest.param(range(8, 40), marks=SLOW)])
def test_with_room_for_few_cuts_the_engine_is_still_complete(seeds, monkeypatch):
    tuning = cpsat_model.CpSatTuning(most_entries=150, most_winners=20)
    monkeypatch.setattr(cpsat, "TUNING", tuning)
    monkeypatch.setattr(cpsat_model, "TUNING", tuning)
    for instance, keywords, winners in map(random_question, seeds):
        found = search(instance, engine="cpsat", **keywords)
        assert found.table in winners if winners else found.status == "impossible"
        assert count(instance, engine="cpsat", **keywords).count == len(winners)
