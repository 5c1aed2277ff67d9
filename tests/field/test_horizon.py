"""Horizons in N and M: each reader of one gives the value of its text."""

import random

import pytest

from stonefield.models import InputError
from stonefield.models.field import GeneralInstance, Instance
from stonefield.models.field.horizon import exact_terms, parse_horizon
from stonefield.models.field.instance import make_instance
from stonefield.results import load_table
from stonefield.verify.field import claim_of_win, plain_gliders

FORMS = (
    *("max({},{})", "min({},{})", "({}+{})", "(3*{}-{})", "(-min(-1*{},0-{}))"),
    *("(({}-{})//3)", "({}//2*-3+{}//4)", "({}-{}//2//5)", "({}//(7//2)+9//2-{})"),
)


def random_text(rng, depth=2):
    if not depth or rng.random() < 0.2:
        return f"({rng.randint(0, 5)}*N+M*{rng.randint(-2, 5)}+{rng.randint(-9, 30)})"
    return rng.choice(FORMS).format(random_text(rng, depth - 1), random_text(rng, depth - 1))


def test_a_horizon_has_the_value_of_its_text_in_both_readers():
    rng, rule = random.Random(0), load_table("every-s-100")
    for _ in range(200):
        text, n, m = random_text(rng), rng.randint(1, 40), rng.randint(1, 40)
        instance = GeneralInstance(horizon=text)
        horizon = parse_horizon(instance.horizon)
        lines = filter(None, map(str.split, claim_of_win(rule, instance).split("\n")))
        claim = plain_gliders.CertificateClaim(lines)
        true = eval(text, {"N": n, "M": m})  # noqa: S307
        assert true == instance.horizon_at(n, m) == instance.horizons(n, m)[-1, -1]
        assert true == claim.horizon(n, m)
        exact = exact_terms(horizon.text, n % horizon.period, m % horizon.period)
        assert plain_gliders.value(exact, n, m) == true * horizon.period
        assert plain_gliders.value(horizon.at_least, n, m) <= true * horizon.period
        assert plain_gliders.value(claim.terms(None), n, m) <= true * claim.period


def test_only_a_horizon_that_is_the_same_on_each_field_makes_an_ordinary_instance():
    assert make_instance(horizon="601/2") == Instance(horizon=300)
    instance = make_instance(horizon="N/2*2 - N + 300")
    assert [instance.horizon_at(n, 1) for n in (1, 2)] == [299, 300]


@pytest.mark.parametrize(("typed", "kept"), [("3n // 2", "3*N/2"), ("3 * (n / 2)", "3*(N/2)")])
def test_a_horizon_is_kept_in_one_spelling(typed, kept):
    assert GeneralInstance(horizon=typed).horizon == kept


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("2*max(N,M", "expected ')'"),
        ("N*M", "by a number"),
        ("N%2", "use only"),
        ("N/^2", "use only"),
        ("N/M", "only by a positive number"),
        ("N/0", "only by a positive number"),
        ("N/-2", "only by a positive number"),
        ("N/(1/2)", "only by a positive number"),
        ("N+4/(2-2)", "only by a positive number"),
        ("3/2*N", "divide last"),
        ("N*(1+1/2)", "divide last"),
        ("2*S", "unknown name 's'"),
        ("max(N)", "two values"),
        ("10000000000*N", "numbers go up to"),
        ("N/10000000000", "numbers go up to"),
        ("N+10000000000*0", "numbers go up to"),
        ("+".join(f"min({k}*N,{k * k}*M)" for k in range(1, 9)), "64 linear terms"),
    ],
)
def test_a_bad_horizon_gets_its_place_and_an_example(text, cause):
    with pytest.raises(InputError) as error:
        parse_horizon(text)
    assert all(part in str(error.value) for part in (cause, "^", '"2*max(N,M)"'))
