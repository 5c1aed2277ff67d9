"""Errors, help and explanations under `--lang ru`."""

import ast
import re
from pathlib import Path

import pytest

import stonefield.models.exam
from stonefield.models import InputError
from stonefield.models.exam import heap_task, parse_game
from stonefield.search.exam import ask, error_text, explain

GAME = ("exam", "--start", "21", "--moves", "-1,-2,-3", "--end", "a==0", "--lang", "ru")


def fixed_messages():
    """The messages without gaps that the parsers of rules and questions raise."""
    folder = Path(stonefield.models.exam.__file__).parent
    for path in [*folder.glob("parsing/*.py"), folder / "questions.py", folder / "game.py"]:
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            arguments = getattr(node.exc, "args", ()) if isinstance(node, ast.Raise) else ()
            yield from (x.value for x in arguments if isinstance(x, ast.Constant))


def test_every_fixed_message_has_a_translation():
    messages = list(fixed_messages())
    assert len(messages) > 25
    assert [x for x in messages if not re.search("[а-я]", error_text(x, "ru"))] == []


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("ходы: %2", "игра, строка 3: непонятный ход '%2': ход записывают как"),
        ("хады: +2", "игра, строка 3: неизвестный ключ 'хады': может быть, 'ходы'?"),
        ("диапазон: 9..1", "игра, строка 3: в диапазоне 9..1 перепутаны границы: напишите 1..9"),
        ("начало: 5", "игра, строка 3: правило start задано дважды"),
        ("конец: S>0", "игра, строка 1: во всех начальных позициях игра уже окончена: сверьте"),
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
        (("--explian",), "нет флага --explian"),
        (("--picture", "a.doc"), "не удаётся записать a.doc: имя должно оканчиваться на .png или"),
    ],
)
def test_errors_of_the_command(stonefield, flags, message):
    done = stonefield(*GAME, *flags)
    assert done.returncode == 2 and done.stderr.startswith(f"Ошибка: {message}")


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
