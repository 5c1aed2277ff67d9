"""Explanations, tables and strategies."""

import re
from random import Random

import pytest

from stonefield.models import InputError
from stonefield.models.exam import Game, Range, Task, heap_task
from stonefield.search.exam import Solver, ask, explain, strategy, strategy_text, table
from stonefield.verify.exam.samples import random_sample

ONE_HEAP = heap_task("S", "+1,*2", "a>=9")
TWO_HEAPS = heap_task("5,S", "+1,*2", "sum>=45", range="1..39")


def test_the_bad_move_and_the_neighbour():
    assert explain(TWO_HEAPS, ask(TWO_HEAPS, "min:BAD")).split("\n") == [
        "S = 9 does not qualify.",
        "  From (5, 9), no move of Petya lets Vanya win at once.",
        "S = 10 qualifies.",
        "  From (5, 10), Vanya wins after Petya *2 → (5, 20), Vanya *2 → (5, 40).",
    ]


def test_russian_uses_the_school_names():
    text = explain(ONE_HEAP, ask(ONE_HEAP, "all:L1"), "ru") + table(ONE_HEAP, "ru")
    assert "4 — это П1" in text and "Петя +1 → 5  В1" in text
    assert set(re.findall("[A-Za-z]+", text)) == {"S"}


def test_table():
    assert [line.split() for line in table(ONE_HEAP).split("\n")[1:6]] == [
        ["1", "L2"],
        ["2", "W2", "*2"],
        ["3", "W2", "+1", "*2"],
        ["4", "L1", "+1"],
        ["5..7", "W1", "*2", "+1"],
    ]


def test_a_table_of_an_open_range_ends_with_the_last_start():
    assert table(ONE_HEAP).split("\n")[-1].split() == ["8", "W1", "+1"]


def test_a_table_admits_what_it_leaves_out():
    endless = Task(Game(lambda n: [n - 1, 2 * n, 2 * n + 1], lambda n: n == 0), {"S": Range(1)})
    *_, unsolved, cut = table(endless).split("\n")
    assert unsolved.startswith("? is not decided") and cut == "Only S = 1..100 is shown."


def test_tree_with_a_move_that_loses_for_its_maker():
    task = heap_task("S", "+1,*2", "a>=20", win_if="a<=30")
    assert strategy_text(task, 18).split("\n") == [
        "18  L1",
        "├─ Petya +1 → 19  W1",
        "│  └─ Vanya +1 → 20  Vanya wins",
        "└─ Petya *2 → 36  Vanya wins",
    ]


def test_a_tree_names_the_threshold_and_the_amount():
    task = heap_task("5", "+2k^2 for k in 1..2", "a>=N")
    assert strategy_text(task, 13) == "5, N = 13  W1\n└─ Petya +2*2^2 → 13  Petya wins"


def test_a_large_tree_says_where_it_is_cut():
    assert "not shown further" in strategy_text(heap_task("3000", "-1,-2", "a==0"))


def check_strategy(game, branch, winner_moves):
    """The winner has one legal move, the loser has all of them, and the winner wins."""
    if branch.note == "end":
        assert game.leaf_rank(branch.position) % 2 == winner_moves
    elif branch.note != "repeat":
        made, legal = {c.position for c in branch.children}, set(game.moves(branch.position))
        assert (len(made) == 1 and made <= legal) if winner_moves else made == legal
        for child in branch.children:
            assert child.outcome.rank < branch.outcome.rank
            check_strategy(game, child, not winner_moves)


def test_strategies_win_random_games():
    random, trees = Random(2), 0
    for _ in range(80):
        sample = random_sample(random)
        task = sample.task()
        values = tuple((span.low + span.high) // 2 for span in task.unknowns.values())
        if task.position(values) is None:
            continue
        try:
            assert table(task) and explain(task, ask(task, sample.question), "ru")
        except InputError as error:
            assert "never reach the end" in str(error)
        outcome = Solver(task.game).outcome(task.position(values))
        root = strategy(task, *values, max_nodes=10**6)
        assert (root is None) == (outcome.result == "D")
        if root:
            assert root.outcome == outcome
            check_strategy(task.game, root, outcome.result == "W")
            trees += 1
    assert trees > 40


def test_a_strategy_takes_its_values_one_by_one():
    with pytest.raises(InputError, match="one value for each unknown"):
        strategy(heap_task("S", "+1, *2", "S >= 30"), (5,))
