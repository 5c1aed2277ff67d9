"""The solver, the proofs about ranges, and the limits."""

from functools import reduce
from operator import xor
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stonefield.models.exam import Game, Range, Task, TooLarge, heap_task
from stonefield.models.exam.arithmetic import OPERATIONS, evaluator
from stonefield.models.exam.intervals import INFINITY, Scope
from stonefield.models.exam.questions import parse_question
from stonefield.models.expressions import Name, Number, Operation
from stonefield.search.exam import Solver, ask, crosscheck
from stonefield.search.exam.cpsat import values as second_opinion
from stonefield.search.exam.ranges.prover import BoxProver
from stonefield.search.exam.solve import retrograde
from stonefield.search.exam.solve.lookahead import Lookahead
from stonefield.verify.exam.compare import compare
from stonefield.verify.exam.samples import random_sample


def wanted_by(sample, task):
    return parse_question(sample.question, task).wanted


@pytest.mark.parametrize("cases", [25, pytest.param(60, marks=pytest.mark.slow)])
def test_engines_agree_with_the_naive_recursion(cases):
    result = crosscheck(cases, seed=5)
    assert result.agree, result.counterexample
    assert result.cases == cases


def test_the_tabulated_model_agrees_on_bounded_questions_too():
    def tabulated(task, wanted):
        box = tuple(range(span.low, span.high + 1) for span in task.unknowns.values())
        return second_opinion.tabulated_values(task, wanted, box)

    assert compare({"tabulated": tabulated}, 40, seed=6).counterexample is None


def test_a_wrong_solver_is_caught():
    found = compare({"lazy": lambda task, wanted: []}, 50, seed=0).counterexample
    assert found.solver == "lazy" and found.expected and found.got == []
    assert found.command.startswith("stonefield exam --start=")


def test_cpsat_is_not_believed_alone(monkeypatch):
    monkeypatch.setattr(second_opinion, "cpsat_values", lambda *_: [])
    with pytest.raises(RuntimeError, match="disagree"):
        ask(heap_task("S", "+1,*2", "a>=29"), "all:L1", engine="cpsat")


def test_a_ban_on_repeats_knows_an_amount_within_a_range():
    moves = "+1..2 if even(a), *2 if even(a), +1 if odd(a), +2 if odd(a), +3..4 if odd(a)"
    task = heap_task(start="S", moves=moves, end="a>=30", no_repeat="opponent")
    assert ask(task, "all:W2").text == "13 21 23"


def test_nim_follows_bouton():
    answer = ask(heap_task("K,M,S", "-1..heap", range="0..6"), "all:L")
    lost = [(k, m, s) for k in range(7) for m in range(7) for s in range(7)]
    assert list(answer.starts) == [heaps for heaps in lost if reduce(xor, heaps) == 0]


def test_wythoff_follows_the_golden_ratio():
    task = heap_task("K,S", "-1..heap, both-1..min", range="0..20")
    lost = [pair for pair in ask(task, "all:L").starts if pair[0] <= pair[1]]
    assert lost == [(0, 0), (1, 2), (3, 5), (4, 7), (6, 10), (8, 13), (9, 15), (11, 18), (12, 20)]


def test_tens_of_thousands_of_moves_deep():
    task = heap_task("S", "+1,+2", "a>=60000", range="1..9")
    assert ask(task, "all:L").text == "3 6 9"
    assert ask(task, "all:W20000").text == "1 2"


def test_cycles_are_draws():
    task = heap_task("S", "+1,-1", "a==0", range="1..5", allowed="a<=9")
    assert [ask(task, f"all:{name}").text for name in "WLD"] == ["1", "", "2 3 4 5"]


def test_infinitely_many_positions():
    task = heap_task("S", "+1,+3,+11", "a%10==0", range="11..19")
    assert ask(task, "all:L").text == "12 14 16 18"  # every move changes the parity
    assert ask(heap_task("S", "+1,-1", "a==0", range="1..50"), "all:W1|L9|W20").text == "1"


@pytest.mark.parametrize("seed", range(3))
def test_ranks_from_a_partly_explored_graph_are_exact(seed):
    random = Random(seed)
    for _ in range(25):
        task = random_sample(random).task()
        start = task.position(tuple(span.high - 1 for span in task.unknowns.values()))
        start = start or task.position(tuple(span.low for span in task.unknowns.values()))
        whole = Lookahead(task.game)
        for bound in range(6) if start else ():
            ranks = {}
            retrograde.solve(task.game, [start], ranks, retrograde.Budget(10**6), bound)
            assert ranks == {position: whole.rank(position) for position in ranks}
            assert start in ranks or whole.rank(start) is None or whole.rank(start) > bound


def test_proofs_about_open_ranges_hold():
    random, proofs = Random(1), 0
    for _ in range(120):
        sample = random_sample(random)
        if "allowed" in sample.flags or sample.question[4:] in ("W", "L", "D", "W&BAD", "one(L)"):
            continue
        wide = "..heap" in sample.flags["moves"]  # too many moves to look ahead from large heaps
        task, low = sample.task(), random.choice((8, 16) if wide else (8, 40, 150))
        wanted, lookahead = wanted_by(sample, task), Lookahead(task.game)
        verdict = BoxProver(task.machine, task.game).verdict(
            [Range(low)] * len(task.unknowns), wanted
        )
        for value in () if verdict is None else (low, low + 1, low + 2, low + 7, 2 * low + 1):
            start = task.position((value,) * len(task.unknowns))
            assert (start is not None and lookahead.holds(start, wanted)) == verdict, sample.command
        proofs += verdict is not None
    assert proofs > 40


UNARY, BINARY = ("abs", "isqrt", "digitsum"), ("+", "-", "*", "/", "/^", "%", "min", "max", "gcd")
EXPRESSIONS = st.recursive(
    st.builds(Number, st.integers(-4, 6)) | st.sampled_from([Name("a"), Name("b")]),
    lambda inner: (
        st.builds(Operation, st.sampled_from(UNARY), st.tuples(inner))
        | st.builds(Operation, st.sampled_from(BINARY), st.tuples(inner, inner))
        | st.builds(Operation, st.just("^"), st.tuples(inner, st.builds(Number, st.integers(0, 3))))
    ),
    max_leaves=5,
)


@settings(max_examples=300)
@given(EXPRESSIONS, st.integers(0, 9), st.integers(0, 9), st.sampled_from([0, 3, INFINITY]))
def test_intervals_cover_the_exact_values(expression, a, b, width):
    scope = Scope({"a": (a, a + width), "b": (b, b + 2)})
    try:
        low, high = scope.interval(scope.value(expression))
    except ArithmeticError:  # no claim is made
        return
    exact = evaluator(expression, "ab")
    for x in range(a, a + min(width, 12) + 1):
        assert all(low <= exact((x, y)) <= high for y in range(b, b + 3))


def test_primes():
    by_trial = [n for n in range(2, 3000) if all(n % d for d in range(2, min(n, 55)))]
    assert list(filter(OPERATIONS["prime"], range(-5, 3000))) == by_trial
    assert OPERATIONS["prime"](2**61 - 1) and not OPERATIONS["prime"](3_215_031_751)


def test_a_far_maximum_is_found_and_proved():
    rules = ("S", "-3,-7,/^5", "a<=100")
    answer = ask(heap_task(*rules, range="101.."), "max:L3")
    by_testing = ask(heap_task(*rules, range="12000..13000"), "max:L3")
    assert (answer.text, answer.status) == (by_testing.text, "complete") == ("12593", "complete")


def test_a_move_for_each_parity_is_enough_for_a_proof():
    task = heap_task("S", "/2 if even(heap), -3 if odd(heap)", "a<=10")
    answer = ask(task, "max:W1")
    assert (answer.text, answer.status) == ("20", "complete")


def test_an_unproved_answer_says_how_far_it_looked():
    task = heap_task("S", "-1,-2", "a==0")
    answer = ask(task, "max:L")
    assert (answer.status, answer.searched) == ("undecided", {"S": Range(1, 10000)})
    assert "S = 1..10000" in answer.warnings[0]
    assert ask(task, "min2:L").status == "complete"
    assert ask(task, "min:D").status == "undecided"


def test_a_game_of_python_functions_never_claims_an_open_range():
    task = Task(Game(lambda n: [n // 2], lambda n: n == 0), {"N": Range(1)})
    assert (ask(task, "max:L1").text, ask(task, "max:L1").status) == ("3", "undecided")


def test_infinite_answers():
    task = heap_task("S", "+1, =0 if heap>=7", "a==0 or a==4")
    texts = [ask(task, f"{pick}:W1").text for pick in ("all", "min3", "max", "minmax", "count")]
    assert texts == ["3 7..", "3 7 8", "infinite", "3 infinite", "infinite"]


def test_huge_ranges_are_halved_and_not_listed():
    task = heap_task("S", "+1,*2", "a>=10^9")
    assert ask(task, "count:W1").text == "500000000"
    assert ask(task, "sum:W1").numbers == ((500_000_000 + 999_999_999) * 250_000_000,)
    assert ask(task, "all:L1").text == "499999999"
    with pytest.raises(TooLarge, match="values qualify"):
        ask(task, "all:W1")


@pytest.mark.parametrize(
    ("rules", "question"),
    [
        (("S", "+1,-1", "a==0", "2..3"), "all:D"),
        (("S", "+1,+2", "a%7==0", "1..10^9"), "count:L1"),
        (("S", "*heap", "a==0", "2..3"), "all:W"),
        (("S", "+1..10^9", "a==10^10", "1..2"), "all:W1"),
    ],
)
def test_too_large_is_refused(rules, question):
    with pytest.raises(TooLarge, match="past the limit"):
        ask(heap_task(*rules[:3], range=rules[3]), question, max_positions=5000)


def test_work_is_linear_in_the_positions():
    calls = []
    solver = Solver(Game(lambda n: calls.append(n) or [n - 1, n - 2], lambda n: n <= 0))
    assert solver.outcome(9000).result == "L"
    assert len(calls) == solver.positions == 9000


@pytest.mark.parametrize(
    ("rules", "question", "answer", "other"),
    [
        ({"moves": "+10,*2", "end": "a>=82", "misere": True}, "min:W1", "36", "none"),
        ({"moves": "+1,*2", "end": "a>=20", "win_if": "a<=19"}, "all:L1", "19", "17"),
        ({"moves": "+1,*2", "end": "a>=29"}, "min2:П1", "14", "15 16"),
    ],
)
def test_two_readings_are_pointed_out(rules, question, answer, other):
    found = ask(heap_task("S", **rules), question)
    assert found.text == answer
    assert [warning.rpartition(": ")[2] for warning in found.warnings[-1:]] == [other]


def test_no_warning_where_the_reading_is_stated_or_makes_no_difference():
    assert not ask(
        heap_task("S", "+10,*2", "a>=82", misere=True, counting="real"), "min:W1"
    ).warnings
    assert not ask(heap_task("S", "+1,+4,*2", "a>=57"), "min:BAD").warnings


@pytest.mark.parametrize("pick", ["min2", "max2", "minmax"])
def test_too_few_values(pick):
    answer = ask(heap_task("S", "+1,*2", "a>=29"), f"{pick}:L1")
    assert (answer.text, answer.warnings) == ("14", ("2 values were asked for, but only 1 found",))
