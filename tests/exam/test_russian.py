"""Errors, help and explanations under `--lang ru`."""

import pickle
import re

import pytest

from stonefield.models import InputError
from stonefield.models.exam import heap_task, parse_game
from stonefield.search.exam import ask, error_text, explain

GAME = ("exam", "--start", "21", "--moves", "-1,-2,-3", "--end", "a==0", "--lang", "ru")


def test_a_cause_keeps_its_id_and_values_under_its_place():
    with pytest.raises(InputError) as caught:
        parse_game("start: S\nmoves: +1\nend: a>={b}", "my {game}")
    error = pickle.loads(pickle.dumps(caught.value))
    placed = error.values["cause"]
    assert placed.values["place"].values == {"source": "my {game}", "number": 3}
    assert placed.values["cause"].values["cause"].values == {"token": "{"}
    assert error_text(error, "ru").split("\n") == [
        "my {game}, строка 3: здесь нужно число или имя, а не «{»",
        "    a>={b}",
        "       ^",
        "Например: end: sum>=45",
    ]


def test_a_limit_has_no_commas_and_quoted_english_is_kept():
    with pytest.raises(InputError) as error:
        ask(heap_task("S", "+1,*2", "a>=9999"), "all:L", max_positions=1000)
    assert error_text(error.value, "ru").startswith("для ответа мало 1 000 позиций и 10 000 ходов")
    with pytest.raises(InputError) as error:
        heap_task("S", "none")
    assert "непонятный ход «none»" in error_text(error.value, "ru")


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("ходы: %2", "игра, строка 3: непонятный ход «%2»: ход записывают знаком"),
        ("хады: +2", "игра, строка 3: неизвестное правило «хады»: может быть, «ходы»?"),
        ("диапазон: 9..1", "игра, строка 3: в диапазоне 9..1 перепутаны границы: напишите 1..9"),
        ("начало: 5", "игра, строка 3: правило «start» задано дважды"),
        ("конец: S>0", "игра, строка 1: во всех начальных позициях игра уже окончена: сверьте"),
        ("конец: 9/(a-1)>9", "условие «end» нельзя вычислить в позиции 1: деление на ноль"),
        ("", "эта игра никогда не кончается"),
    ],
)
def test_errors_from_python(line, expected):
    with pytest.raises(InputError) as error:
        ask(parse_game(f"начало: S\nходы: +1\n{line}")[0].task, "мин:В2")
    assert error_text(error.value, "ru").startswith(expected)
    assert "example" not in error_text(error.value, "ru")
    assert error_text(error.value) == str(error.value)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (("--moves", "%2"), "--moves: непонятный ход"),
        (("--explian",), "нет флага --explian: может быть, --examples, --explain"),
        (("--zzzzzz",), "нет флага --zzzzzz\n"),
        (("--ask",), "после «--ask» нужно значение"),
        (("--tree=1",), "флаг «--tree» пишут без значения"),
        (("--engine", "x"), "недопустимое значение для '--engine'"),
        (("file", "+1,", "*2"), "лишние слова: +1, *2."),
        (("--picture", "a.doc"), "не удаётся записать a.doc: имя должно оканчиваться на .png или"),
        (("--picture", "no/a.png"), "не удаётся записать no/a.png: нет папки"),
    ],
)
def test_errors_of_the_command(stonefield, flags, message):
    done = stonefield(*GAME, *flags)
    assert done.returncode == 2 and done.stderr.startswith(f"Ошибка: {message}")


def test_json_stays_english(stonefield):
    done = stonefield("exam", "lost.game", "--lang", "ru", "--json")
    assert done.stderr == "Ошибка: не удаётся прочитать lost.game: такого файла нет\n"
    assert done.json == {"error": "cannot read lost.game: No such file or directory"}


def test_help(stonefield):
    text = stonefield("exam", "--help", "--lang", "ru").stdout
    assert "--moves" in text and "Поддавки" in text
    assert not re.search(r"\b(the|of|default|Usage|Show)\b", text)


def test_a_bare_answer_stays_and_is_glossed(stonefield):
    done = stonefield(*GAME, "--ask", "победитель", "--explain")
    assert done.stdout.startswith("first\n") and "Обозначения: В1" in done.stdout
    assert done.stderr == "first — выигрывает Петя\n"


def test_a_pass_and_the_number_of_a_move_are_words():
    task = heap_task("2", "-1, пропуск однажды", "a==0")
    text = explain(task, ask(task, "класс"), "ru")
    assert "вторым ходом" in text and "Петя пропускает ход → 2" in text
