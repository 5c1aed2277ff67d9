"""The exercises around tasks 19 to 21, against their formulas."""

from decimal import Decimal

import pytest

from stonefield.models import InputError
from stonefield.models.exam import Game, heap_task
from stonefield.search.exam import Solver, TreeSize, ask, bachet, count_plays, minimax


@pytest.mark.parametrize("misere", [False, True])
@pytest.mark.parametrize("most", [1, 3, 6])
def test_bachet_equals_the_solver(most, misere):
    solver = Solver(Game(lambda n: range(max(n - most, 0), n), misere=misere))
    for stones in range(1, 30):
        solved = bachet(stones, most, misere)
        assert [*solved.lost] == [n for n in range(stones + 1) if solver.outcome(n).result == "L"]
        assert solver.winning_moves(stones) == ([stones - solved.take] if solved.take else [])


def test_bachet_needs_stones_and_moves():
    with pytest.raises(InputError, match="largest move"):
        bachet(5, 0)


@pytest.mark.parametrize("moves", [(1, 2), (2, 3), (1, 3, 4)])
def test_plays_and_nodes_follow_their_recurrences(moves):
    plays, nodes = [1], [1]
    for n in range(1, 301):
        plays.append(sum(plays[n - m] for m in moves if m <= n))
        nodes.append(1 + sum(nodes[n - m] for m in moves if m <= n))
    task = heap_task("300", ",".join(f"-{m}" for m in moves), "a==0")
    assert ask(task, "plays").text == str(plays[300])
    assert ask(task, "nodes").numbers == (nodes[300],)
    assert bool(ask(task, "plays").warnings) == (1 not in moves)


def test_counts_longer_than_python_prints_by_default():
    assert len(ask(heap_task("21000", "-1,-2", "a==0"), "plays").text) == 4389


def test_cycles_make_counts_infinite():
    graph = {"start": ["end", "loop"], "loop": ["loop"], "end": []}
    assert count_plays(Game(graph.get), "start") == TreeSize(1, None, 0)
    assert ask(heap_task("3", "+1,-1", "a==0", allowed="a<=5"), "plays").text == "infinite"


@pytest.mark.parametrize(("a", "b"), [(0, 0), (1, 1), (5, 9), (40, 3)])
def test_thresholds_that_the_first_move_wins(a, b):
    answer = ask(heap_task(f"{a},{b}", "+1,*2", "sum>=N"), "max:W1")
    assert (answer.numbers, answer.status) == ((max(a + b + 1, 2 * a + b, a + 2 * b),), "complete")


def test_minimax():
    root = minimax("((3, 12, 8), (2, 4, 6), (14, 5, 2))")
    assert (root.value, root.best_moves, root.line) == (3, [1], [1, 1])
    assert minimax("[3 12 8]; [2 4 6]; [14 5 2]", maximizing=False).value == 6
    assert minimax("(−1.5, (-2, 7), (-1.5))").best_moves == [1, 3]
    assert minimax("(" * 200 + "0.1" + ")" * 200).value == Decimal("0.1")


@pytest.mark.parametrize(
    ("tree", "cause"),
    [
        ("((3,5),(2,9)", "never closed"),
        ("(3,5))", "unexpected '\\)'"),
        ("(3,())", "empty"),
        ("(3,x)", "unexpected 'x'"),
        ("(3-5)", "unexpected '3'"),
        ("(1.2.3)", "unexpected"),
        (" ", "empty"),
        ("(" * 999, "nest"),
    ],
)
def test_bad_trees(tree, cause):
    with pytest.raises(InputError, match=cause):
        minimax(tree)


def test_a_leaf_of_a_million_digits_is_refused_at_once(stonefield):
    done = stonefield("minimax", "-", stdin=f"({'9' * 10**6} 1)")
    assert done.returncode == 2 and "too large" in done.stderr
