"""What a statement's game file carries besides the game: how answers are written, and its gaps."""

import pytest

from stonefield.models import InputError
from stonefield.models.exam import parse_game

GAME = "start: S\nmoves: +1,*2\nend: S>=29\n"
STATEMENT = (
    "Петя и Ваня играют в игру с кучей камней. Первым ходит Петя. За ход можно добавить в кучу "
    "один камень или удвоить её. Игра кончается, когда в куче не менее 29 камней. Вначале в куче S "
    "камней, 1 ≤ S ≤ 28.\nЗадание 20. Найдите два значения S, при которых Петя не может выиграть "
    "первым ходом, но выигрывает вторым при любой игре Вани. Запишите их в порядке убывания через "
    "запятую."
)


@pytest.mark.parametrize(
    ("lines", "answer"),
    [
        ("ask: all:W2\norder: falling", "13 7"),
        ("вопрос: все:В2\nпорядок: убывание\nразделитель: нет", "137"),
        ("ask: all:W2\nseparator: semicolon", "7; 13"),
        ("ask: all:D\nif-none: 0", "0"),
    ],
)
def test_a_file_says_how_its_answer_is_written(stonefield, lines, answer):
    assert stonefield("exam", "-", stdin=GAME + lines).stdout == f"{answer}\n"


def test_a_statements_file_writes_its_answer_as_the_statement_asks(stonefield):
    read = stonefield("exam", "--statement", "-", "--json", stdin=STATEMENT).json
    assert read["answers"][0]["text"] == "13, 7"
    assert stonefield("exam", "-", stdin=read["game"]).stdout == "13, 7\n"


def test_pairs_are_not_written_falling():
    with pytest.raises(InputError, match="only single numbers"):
        parse_game("start: K,S\nmoves: +1\nend: sum>=9\nask: all:W1\norder: falling")


def test_a_file_that_still_marks_a_gap_is_refused():
    with pytest.raises(InputError, match=r"line 4.*«Ходить можно по средам»"):
        parse_game(f"{GAME}# Не понято: Ходить можно по средам\nask: all:W2")
