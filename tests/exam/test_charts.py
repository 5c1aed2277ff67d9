"""`--table` and `--picture` keep the answer in sight."""

import pytest

from stonefield.cli.exam.pictures import draw
from stonefield.models.exam import heap_task
from stonefield.search.exam import ask, table

TWO_HEAPS = heap_task("5,S", "+1,*2", "sum>=45", range="1..39")


def lines(task, question):
    return [" ".join(x.split()) for x in table(task, answers=[ask(task, question)]).split("\n")]


def texts(figure):
    return [text.get_text() for text in figure.axes[0].texts]


def test_a_table_of_two_heaps_gives_positions_since_the_heap_differs():
    assert "17 W2 (10, 17) (5, 34) ← all:W2" in lines(TWO_HEAPS, "all:W2")


def test_a_long_table_folds_the_starts_that_no_question_is_about():
    shown = lines(heap_task("S", "+1,*2", "a>=129"), "all:W2")
    assert [line for line in shown if "←" in line] == ["32 W2 *2 ← all:W2", "63 W2 +1 *2 ← all:W2"]
    assert shown[1] == "1..31 ·" and len(shown) < 12


def test_an_answer_past_the_rows_of_a_table_is_in_it():
    assert "500000 L1 +1 ← all:L1" in lines(heap_task("S", "+1,*2", "a>=1000001"), "all:L1")


def test_a_long_table_that_cannot_be_folded_keeps_the_neighbours_of_the_answer():
    shown = lines(heap_task("S", "-1,-2", "a==0", range="1..1000"), "max:L")
    assert "999 L333 ← max:L" in shown and shown[-1] == "Only S = 989..1000 is shown."


def test_a_large_table_of_pairs_is_cut_to_the_answer():
    shown = lines(heap_task("K,S", "+1,*2", "sum>=200", range="1..199"), "min:L1")
    assert len(shown) < 16 and sum(line.count("[L1]") for line in shown) == 1


def test_the_picture_of_a_bad_move_shows_vanya_winning():
    said = texts(draw(TWO_HEAPS, answers=[ask(TWO_HEAPS, "min:BAD")]))
    assert said[0] == "min:BAD = 10" and "How Vanya wins from (5, 10) after a bad move" in said
    assert [x for x in said if x.startswith("×2")] == [
        "×2 → (5, 40)  Vanya wins",
        "×2 → (5, 20)  W1",
    ]


@pytest.mark.parametrize(
    ("task", "values", "cell"),
    [
        (heap_task("S", "+1,*2", "a>=9"), (3,), "L2"),
        (heap_task("S", "+1,*2", "a>=9"), None, "L2"),
        (heap_task("3,6", "+2,*2", "sum>=14"), (), "W1"),
        (heap_task("K,S", "+1,*2", "sum>=6", range="1..4"), (1, 1), "W2"),
        (heap_task("S,5", "+1,*2", "sum>=45"), None, "L1"),
        (heap_task("K,S,T", "-1", range="1..2"), (1, 1, 1), "Start"),
    ],
)
def test_pictures_of_every_shape_of_game(task, values, cell):
    assert cell in texts(draw(task, values))
