"""Questions and notations that published tasks and pupils need, each with its right value."""

import pytest

from stonefield.models import InputError
from stonefield.models.exam import TooLarge, heap_task, parse_game
from stonefield.models.exam.questions import parse_question
from stonefield.search.exam import ask, explain, strategy_text
from stonefield.search.exam.solve import retrograde
from stonefield.search.exam.solve.lookahead import Lookahead
from stonefield.search.exam.solve.sieve import Sieve
from stonefield.verify.exam.naive import naive_values

ONE = heap_task("S", "+1,*2", "S>=29", range="1..28")
TWO = heap_task("5,S", "+1,*2", "sum>=45", range="1..39")
DIVISORS = "-heap/k for k in 2..heap if heap%k==0"
SQUARES = "-k^2 for k in 1..isqrt(heap)"


def checked(task, question):
    """The answer, once the naive recursion and CP-SAT agree with it."""
    answer = ask(task, f"all:{question}", engine="cpsat")
    wanted = parse_question(answer.question, task).wanted
    assert list(answer.starts) == naive_values(task.machine.rules, wanted)
    return answer.text


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("one(L0) & not some(W1)", ""),
        ("W1 & not one(L0)", "28"),
        ("W2 & one(L1)", "7 13"),
        ("some(W2)", "6 12"),
        ("есть(В2) и не НЕУД", "6"),
        ("one(W1) & not W1", "8 9 10 11 12 13"),
    ],
)
def test_classes_after_one_move(question, expected):
    assert checked(ONE, question) == expected


def test_two_moves_to_one_position_are_two():
    task = heap_task("S", "+2,*2", "S>=4", range="1..3")
    assert (checked(task, "W1"), checked(task, "one(L0)")) == ("2 3", "")
    assert "+2 → 4, Petya *2 → 4" in explain(task, ask(task, "all:one(L0)"))


def test_classes_after_one_move_are_proved_in_an_open_range():
    answer = ask(heap_task("S", "-3,/2", "S<=10"), "max:some(W2)")
    assert (answer.text, answer.status) == ("99", "complete")


def test_product():
    assert [ask(ONE, f"product:{name}").text for name in ("W2", "D")] == ["91", ""]
    assert ask(heap_task("K,S", "+1", "sum>=4"), "product(K+S):W1").text == "9"
    with pytest.raises(TooLarge, match="digits"):
        ask(heap_task("S", "*2", "S>=10000"), "product:W1")


def test_a_condition_on_starts():
    rules = ("K,S", "+1,*2", "sum>=12")
    assert checked(heap_task(*rules, range="1..9", start_if="K<S"), "L1") == "1 5; 3 4"
    answer = ask(heap_task("K,S", "-1", "sum<=0", start_if="K+S<=4"), "all:W2")
    assert (answer.text, answer.status) == ("1 2; 2 1", "complete")
    with pytest.raises(InputError, match="every start fails"):
        ask(heap_task(*rules, start_if="K+S<2"), "all:W1")


def test_a_ban_on_repeating_one_move():
    def lost_at_once(ban):
        return checked(heap_task("S", "+1,*2", "S>=30", range="1..29", no_repeat=ban), "L1")

    # After 14 is doubled, Vanya wins only by doubling again.
    assert (lost_at_once("opponent *2"), lost_at_once("opponent +1")) == ("", "14")
    with pytest.raises(InputError, match="not one of the moves"):
        heap_task("S", "+1,*2", "S>=29", no_repeat="own *3")


def test_a_bad_move_in_misere_leads_to_w1():
    task = heap_task("S", "+10,*2", "a>=82", range="1..81", misere=True)
    assert checked(task, "BAD") == checked(task, "some(W1)")
    assert ask(task, "min:BAD").text == "18"
    assert checked(task, "L1 & not BAD") == ""


@pytest.mark.parametrize(
    "moves", ["x+1,x+4,*2", "х+1,х+4,х*2", "s+1, s+4, 2s", "X + 1; X + 4; 2*X", "x+1,4+x,x2"]
)
@pytest.mark.parametrize("end", ["S>=57", "sum>=57", "x>=57", "не меньше 57"])
def test_pupils_name_the_heap(moves, end):
    assert ask(heap_task("S", moves, end, range="от 1 до 56"), "мин:BAD").text == "15"


@pytest.mark.parametrize(
    ("moves", "end"),
    [
        ("(a+1,b),(2a,b),(a,b+1),(a,2b)", "sum>=45"),
        ("(x+1; y), (x*2; y), (x; y+1), (x; y*2)", "sum>=45"),
        ("x+1, 2x", "сумма больше 44"),
        ("x+1, 2x, y+1, 2y", "x+y>=45"),
    ],
)
def test_pupils_name_two_heaps(moves, end):
    assert ask(heap_task("5,S", moves, end), "все:В2").text == "17 19"


@pytest.mark.parametrize("end", ["S==0", "x==0", "a равно 0"])
def test_the_heap_is_no_unknown_threshold(end):
    assert ask(heap_task("21", "x-1,x-2,x-3", end), "победитель").text == "first"


@pytest.mark.parametrize(
    "moves", ["* +1", "×−1", "a x+1", "=+1", "s+1", "x+1,y+1", "(+1,b)", "(a,b)", "(a+1)", "(1,2)"]
)
def test_unclear_moves_are_refused(moves):
    with pytest.raises(InputError, match="--moves"):
        heap_task("5,S", moves, "sum>=45")


def test_the_tree_for_bad_begins_with_the_bad_move():
    assert strategy_text(TWO, 10, question="min:BAD").split("\n")[1:] == [
        "└─ Petya *2 → (5, 20)  W1",
        "   └─ Vanya *2 → (5, 40)  Vanya wins",
    ]
    lines = strategy_text(ONE, 6, question="min:some(W2)").split("\n")
    assert lines[1] == "└─ Petya +1 → 7  W2" and lines[-1].endswith("Vanya wins")
    assert strategy_text(ONE, 12, question="all:L2&BAD") == strategy_text(ONE, 12)


@pytest.mark.parametrize("rules", [{}, {"no_repeat": "opponent"}])
@pytest.mark.parametrize(("start", "moves"), [("S", "+1,*2"), ("3,S", "*2,*3"), ("7", "+1,+2,-1")])
def test_an_endless_game_is_refused(start, moves, rules):
    with pytest.raises(InputError, match="never ends: give --end"):
        ask(heap_task(start, moves, **rules), "all:W1" if "S" in start else "winner")


@pytest.mark.parametrize(("moves", "allowed"), [("-1,-2", None), ("+1,+2", "a<=7")])
def test_a_game_that_runs_out_of_moves_needs_no_end(moves, allowed):
    assert len(ask(heap_task("S", moves, range="1..6", allowed=allowed), "all:L").numbers) == 2


def test_an_empty_answer_is_explained():
    task = heap_task("S", "+1,+4,*2", "S>=57", range="25..25")
    assert "S = 25 does not qualify.\n  25 is W3" in explain(task, ask(task, "all:W2"))


def test_parts_inherit_the_questions_of_an_incomplete_top(stonefield):
    text = "start: S\nmoves: +1,*2\nask: min2:L1\n[a]\nend: S>=29\n[b]\nend: S>=41\n"
    done = stonefield("exam", "-", stdin=text)
    assert done.stdout == "14\n20\n" and "Warning: [b] min2:L1" in done.stderr
    own = parse_game(text + "ask: all:W2")
    assert [part.questions for part in own] == [("min2:L1",), ("all:W2",)]


def test_a_move_that_at_most_halves_the_heap_bounds_the_range():
    answer = ask(heap_task("S", DIVISORS, "S<13", range="13.."), "count:L1", max_positions=20_000)
    assert (answer.text, answer.status) == ("5", "complete")


def test_subtract_a_square():
    assert ask(heap_task("S", SQUARES, "a==0", range="1..100000"), "count:L").text == "2780"


@pytest.mark.parametrize("moves", [SQUARES, "-1..heap/3, -7", "-2k for k in 0..9 if heap%3!=k"])
@pytest.mark.parametrize(
    "rules", [{}, {"misere": True}, {"win_if": "odd(a)"}, {"stuck": "wins", "allowed": "a!=20"}]
)
def test_the_sieve_gives_the_ranks_of_retrograde_analysis(moves, rules):
    task, sieved, expected = heap_task("S", moves, "2<=a<=4", **rules), {}, {}
    sieve = Sieve(task.machine, task.game, retrograde.Budget(10**6))
    for top in (9, 40, 41, 150):
        sieve.extend(top, sieved)
    starts = [(heap,) for heap in range(151) if not 2 <= heap <= 4]
    retrograde.solve(task.game, starts, expected, retrograde.Budget(10**6))
    assert sieved == expected


@pytest.mark.parametrize("moves", [DIVISORS, SQUARES + ", /2"])
def test_a_question_far_past_the_limit_is_refused_before_solving(moves, monkeypatch):
    monkeypatch.setattr(Lookahead, "solve", None)
    with pytest.raises(TooLarge):
        ask(heap_task("S", moves, "a==0", range="1..100000"), "count:L")


@pytest.mark.parametrize(("question", "other"), [("count:BAD", "16"), ("min:П1", "15")])
def test_an_unlikely_reading_is_left_to_the_explanation(question, other):
    answer = ask(ONE, question)
    assert not answer.warnings
    assert explain(ONE, answer).endswith(f"the answer is: {other}")
