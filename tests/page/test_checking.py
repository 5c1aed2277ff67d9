"""Marking answers. With +1 and *2 up to 29, W2 is 7 and 13, L2 is 12, and BAD is 8 to 27."""

from itertools import combinations

import pytest

from stonefield.cli.exam.page.app.actions import EXAMPLE
from stonefield.cli.exam.page.app.checking import check, read_numbers
from stonefield.cli.exam.page.app.exercises import solved
from stonefield.models import InputError

GAME = "start: S\nmoves: +1, *2\nend: a>=29\n"


def item(question, game=GAME):
    return solved(f"{game}ask: {question}", False).items[0]


@pytest.mark.parametrize(
    "typed",
    ["7 8", "7,8", " 7;\u00a08. ", "S = 7 и S=8", "(7, 8)", "7..8", "7–8", "7 … 8", "7\u200b 8"],
)
def test_numbers_are_read_as_people_type_them(typed):
    assert read_numbers(typed) == [7, 8]


@pytest.mark.parametrize(
    "typed", ["", "семь", "7.5", "9..3", "1..999999999", "9" * 5000, "²"], ids=len
)
def test_what_is_no_list_of_numbers_is_refused(typed):
    with pytest.raises(InputError, match="Напишите"):
        read_numbers(typed)


@pytest.mark.parametrize(
    ("question", "typed", "mark", "reason", "shown"),
    [
        ("all:W2", "7, 13", "right", "", [7, 13]),
        ("all:W2", "13 7", "miswritten", "в порядке возрастания", []),
        ("all:W2", "713", "miswritten", "отделить", []),
        ("all:W2", "7", "wrong", "найти ещё 1 значение", []),
        ("all:W2", "7 12", "wrong", "", [12]),
        ("all:W2", "7 13 99", "wrong", "", [99]),
        ("all:W2", "нет", "wrong", "значения есть", []),
        ("all:BAD", "8..27", "right", "", [8, 9]),
        ("min:W2", "13", "wrong", "S = 13 подходит, но есть меньшее подходящее значение", [13]),
        ("max:W2", "7", "wrong", "большее подходящее", [7]),
        ("minmax:BAD", "8 20", "wrong", "не наименьшее и не наибольшее", [20]),
        ("minmax:L2", "12 12", "right", "", [12]),
        ("min:W2", "-7", "wrong", "", [-7]),
        ("count:W2", "2", "right", "", []),
        ("count:W2", "3", "wrong", "Подходящих значений меньше", []),
        ("sum:W2", "7 13", "wrong", "должно быть 1", []),
        ("min(2*S):W2", "7", "wrong", "Верный ответ больше", []),
        ("all:D", "Нет", "right", "", []),
        ("all:D", "5", "wrong", "", [5]),
    ],
)
def test_an_answer_gets_its_mark_and_its_reason(question, typed, mark, reason, shown):
    marked = check(item(question), typed)
    assert (marked.mark, [value for (value,) in marked.starts]) == (mark, shown)
    assert reason in marked.reason


@pytest.mark.parametrize(
    ("question", "right"),
    [("min:W2", (7,)), ("all:W2", (7, 13)), ("max:L2", (12,)), ("min2:BAD", (8, 9))],
)
def test_only_the_right_answer_is_right(question, right):
    asked = item(question)
    tries = [values for count in (1, 2) for values in combinations(range(5, 15), count)]
    assert [x for x in tries if check(asked, " ".join(map(str, x))).mark == "right"] == [right]


def test_the_statement_says_how_the_answer_is_written():
    text = EXAMPLE.replace("возрастания", "убывания без пробелов и знаков препинания")
    asked = solved(text, True).items[1]
    marks = [check(asked, typed).mark for typed in ("1917", "19 17", "17 19", "1719", "1918")]
    assert marks == ["right", "right", "miswritten", "miswritten", "wrong"]
    assert check(asked, "1918").starts == ((18,),)


def test_pairs_winners_and_classes():
    pair = item("min:W1", "start: K, S\nrange: K=1..3, S=1..9\nmoves: +1, *2\nend: sum>=12\n")
    assert [check(pair, typed).mark for typed in ("(1, 6)", "6 1")] == ["right", "wrong"]
    with pytest.raises(InputError, match="по 2"):
        check(pair, "1")
    game = GAME.replace("S", "13")
    assert [check(item("winner", game), x).mark for x in ("Петя", "ваня")] == ["right", "wrong"]
    assert [check(item("class", game), x).mark for x in ("в2", "B2", "П2")] == [
        "right",
        "right",
        "wrong",
    ]
    assert [check(item("move", game), x).mark for x in ("14", "26")] == ["right", "wrong"]


def test_an_answer_that_is_not_proved_marks_nothing():
    asked = item("count:L", "start: S\nmoves: -1, -2\nend: a==0\n")
    assert asked.answer.status == "undecided"
    assert check(asked, asked.answer.text).mark == check(asked, "1").mark == "undecided"


def test_an_endless_answer():
    asked = item("count:W1", "start: S\nmoves: =0\nend: a==0\n")
    assert [check(asked, x).mark for x in ("Бесконечно много", "5")] == ["right", "wrong"]


def test_the_page_shows_the_play_behind_a_mark_and_the_answer_only_on_request(pupil):
    pupil.solve(f"{GAME}ask: min:W2", "check")
    text = pupil("check", question=0, answer=12)
    assert text.startswith("Неверно. S = 12 не подходит") and "П2" in text and " 7 " not in text
    assert "Ответ: 7" in pupil("reveal", question=0)
