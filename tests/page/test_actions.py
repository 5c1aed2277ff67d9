"""What the page answers, tested as Python."""

import base64
import json
import re
import zlib
from dataclasses import asdict
from html import unescape

import pytest

from stonefield.cli.exam.page.app import actions, form
from stonefield.cli.exam.page.app.actions import EXAMPLE
from stonefield.cli.exam.page.app.links import VIEWS, PageState, read_link, write_link
from stonefield.cli.exam.page.app.wording import in_russian
from stonefield.models.exam import parse_game
from stonefield.models.exam.files import example_games

ANSWERS = "Задание 19 10 Задание 20 17 19 Задание 21 16"
ONE_HEAP = "начало: S\nходы: +1, *2\nконец: сумма>=29\n"
MARKUP = '<img src=x onerror="alert(1)">'
FORM = {"start": "5, S", "low": "1", "high": "39", "moves": "+1, *2", "end": "sum>="}
FORM |= {"threshold": "45", "source": "form", "view": "answers"}
FORM |= {"pick19": "min", "class19": "BAD", "pick20": "min2", "class20": "W2"}
FORM |= {"pick21": "min", "class21": "L2"}


def packed(data):
    return "1-" + base64.urlsafe_b64encode(zlib.compress(data.encode())).decode()


def test_a_statement_is_read_answered_and_corrected_in_the_form(pupil):
    text = pupil("solve", source="statement", statement=EXAMPLE, view="answers")
    assert "в первой куче 5 камней, во второй куче S камней" in text and ANSWERS in text
    pupil("correct")
    values = pupil.reply["values"]
    assert FORM.items() - values.items() == {("view", "answers")}
    assert "Задание 19 11 " in pupil("solve", **values | {"threshold": 47, "view": "answers"})


def test_the_check_hides_the_answers(pupil):
    assert not re.search(r"\b(10|16|17)\b", pupil("solve", **FORM | {"view": "check"}))


@pytest.mark.parametrize(
    "typed",
    [{}, {"start": " 5,с "}, {"start": "5; s"}, {"moves": "+1; ×2"}, {"low": "", "high": ""}],
)
def test_the_form_takes_what_people_type(pupil, typed):
    assert ANSWERS in pupil("solve", **FORM | typed)


def test_a_form_without_an_unknown_asks_who_wins(pupil):
    assert "поставьте S вместо числа" in pupil("solve", **FORM | {"start": "5, 17"})
    blank = dict.fromkeys(("low", "high", "pick19", "pick20", "pick21"), "")
    shown = pupil("solve", **FORM | blank | {"start": "5, 17"})
    assert "Петя выигрывает не позже чем вторым" in shown


@pytest.mark.parametrize(
    ("typed", "label"),
    [
        ({"start": ""}, "Камней в начале"),
        ({"start": "5 S"}, "Камней в начале"),
        ({"moves": "+1 # , *2"}, "Ходы"),
        ({"moves": "+1\nподдавки: да"}, "Ходы"),
        ({"threshold": "4,5"}, "Конец игры"),
        ({"low": "40", "high": "3"}, "S от … до"),
    ],
)
def test_an_error_names_the_field_and_takes_the_old_answers_away(pupil, typed, label):
    pupil("solve", **FORM)
    assert pupil("solve", **FORM | typed).startswith(f"Поле «{label}»: ")
    assert pupil.reply["html"]["result"] == pupil.link == ""


@pytest.mark.parametrize(
    "extra",
    [
        "поддавки: да",
        "ходы: +2",
        "\n[19]\nвопрос: min:W2&BAD",
        "\n[19]\nконец: sum>=50\nвопрос: min:W2",
        "\n[19]\nвопрос: min:W2\n\n[19]\nвопрос: min:L2",
    ],
)
def test_the_form_never_drops_a_rule_or_a_question(extra):
    game = "начало: S\nходы: +1\nконец: a>=29\n"
    assert form.editor_values(f"{game}\n[1]\nвопрос: max:W2")["pick20"] == "max"
    assert form.editor_values(f"{game}{extra}\n")["source"] == "game"
    assert form.editor_values(game.replace("S", "3, S"))["source"] == "game"  # a is not the sum


@pytest.mark.parametrize("name", example_games())
def test_every_view_of_every_example_opens_from_its_link(pupil, name):
    game = example_games()[name].read_text("utf-8")
    russian = in_russian(game)
    assert not re.search("(?m)^(start|moves|end|ask):", russian)
    assert [x.questions for x in parse_game(russian)] == [x.questions for x in parse_game(game)]
    pupil.solve(russian)
    for view in VIEWS:
        shown = pupil("view", view=view)
        assert pupil("open").startswith(shown) and not pupil.refused
    assert pupil.reply["values"]["game"] == russian


def test_a_refusal_quotes_the_clause_and_offers_the_game_so_far(pupil):
    statement = EXAMPLE.replace("Задание 21. Найдите", "Задание 21. Нарисуйте")
    assert "Нарисуйте" in pupil("solve", source="statement", statement=statement, view="answers")
    pupil(
        "draft", game=re.search(r'name="game" value="([^"]*)"', pupil.html)[1].replace("&gt;", ">")
    )
    assert {"source": "form", "moves": "+1, *2", "pick21": ""}.items() <= pupil.reply[
        "values"
    ].items()


def test_the_statements_own_names_are_in_every_view(pupil):
    statement = EXAMPLE.replace("Петя", "Оля").replace("Пети", "Оли")
    statement = statement.replace("Ваня", "Лев").replace("Вани", "Льва")
    shown = [pupil("solve", source="statement", statement=statement, view="answers")]
    shown += [pupil("view", view=view) for view in VIEWS]
    assert "Играть за Олю" in shown[-1] and "Играть за Льва" in shown[-1]
    shown.append(pupil("begin", question=0, S=17, side=1))
    assert "Ваш ход, Лев" in shown[-1] and not re.search("Пет|Ван", "".join(shown))


@pytest.mark.parametrize(
    ("source", "text", "words"),
    [
        ("statement", " \n", "Вставьте условие"),
        ("statement", "ход " * 3000, "длиннее 10000 знаков"),
        ("statement", "Купите хлеба\ud800", "Не похоже|не похоже"),
        ("game", "привет", "Строка 1: нужна строка вида"),
        ("game", "начало: S\nходы: +1", "конец: "),
        ("game", "начало: S\nходы: +1..10^9\nконец: a>=10^12\nвопрос: min:L", "слишком велика"),
        ("game", ONE_HEAP + "вопрос: min:W2\n" * 13, "Вопросов больше 12"),
    ],
    ids=range(7),
)
def test_bad_input_gets_advice_in_russian(pupil, source, text, words):
    shown = pupil("solve", source=source, view="answers", **{source: text})
    assert pupil.refused and re.search(words, shown) and not re.search("--|[a-z]{4}", shown)


def test_a_fault_of_the_program_is_told_in_russian(monkeypatch, capsys):
    monkeypatch.setattr(actions, "solved", lambda *_: 1 / 0)
    reply = json.loads(actions.respond('{"action": "example", "link": ""}'))
    assert "произошёл сбой" in reply["html"]["task-error"]
    assert "ZeroDivisionError" in capsys.readouterr().err


def test_text_stays_text_in_every_view(pupil):
    shown = [pupil.solve(f"{ONE_HEAP}[{MARKUP}]\nвопрос: min:W2\n[2]\nконец: a>30\nвопрос: min:W2")]
    for action, fields in [
        *(("view", {"view": view}) for view in VIEWS),
        ("check", {"question": 0, "answer": "<img"}),
        ("reveal", {"question": 0}),
        ("solve", {"source": "game", "game": MARKUP, "view": "answers"}),
        ("solve", {"source": "statement", "statement": f"{MARKUP} {EXAMPLE}", "view": "solution"}),
    ]:
        shown.append(pupil(action, **fields))
        assert "<img" not in pupil.html
    assert all("<img" in text for text in shown)


def test_a_stored_link_opens(pupil, stored_link):
    assert read_link(stored_link) == PageState(ONE_HEAP, False, "play", 0, (13,), 0, ((26,), (52,)))
    pupil.link = stored_link
    assert "Решающую ошибку вы сделали первым ходом: ×2 → 26." in pupil("open")


def test_a_link_fits_in_a_message_and_is_refused_wherever_it_is_cut(pupil):
    link = write_link(PageState(EXAMPLE, True))
    assert len(link) < 1200 and read_link(link.rstrip("=")) == read_link(link)
    for end in range(1, len(link.rstrip("=")), 37):
        pupil.link = link[:end]
        assert "Ссылка повреждена" in pupil("open")


@pytest.mark.parametrize(
    "change",
    [
        {"text": 5},
        {"text": "#" * 2**21},
        {"view": MARKUP},
        {"view": []},
        {"side": 2},
        {"question": 4},
        {"start": [MARKUP]},
        {"start": [1, 2]},
        {"moves": [[15]]},
        {"moves": 3},
        {"more": 1},
    ],
    ids=range(11),
)
def test_a_link_that_was_tampered_with_is_refused(pupil, change):
    state = asdict(PageState(ONE_HEAP, False, "play", 0, (13,), 0))
    for data, refused in ((state, False), (state | change, True)):
        pupil.link = packed(json.dumps(data))
        pupil("open")
        assert pupil.refused == refused


def test_a_link_of_another_format_says_so(pupil, stored_link):
    pupil.link = "2" + stored_link[1:]
    assert "в другой версии" in pupil("open")


def test_the_worksheet_is_of_a_kind_or_like_the_task(pupil):
    fields = {"count": 2, "seed": 1, "size": "small"}
    assert "Сначала решите её" in pupil("worksheet", kind="own", **fields)
    assert "целые числа" in pupil("worksheet", kind="mixed", **fields | {"count": "два"})
    assert "от 1 до" in pupil("worksheet", kind="mixed", **fields | {"count": 0})
    text = pupil("worksheet", kind="shrinking", **fields)
    assert "Вариант 2" in text and "убрать" in text and "Ответы (для учителя)" in text
    pupil("example")
    assert pupil("worksheet", kind="own", **fields).count("с двумя кучами") == 2


def test_readings_that_differ_are_offered_to_choose_from(pupil):
    statement = EXAMPLE.partition("Задание 19")[0].replace("5 камней", "6 камней")
    statement += "Задание 19. Найдите наименьшее S, при котором Ваня может выиграть первым ходом."
    shown = pupil("solve", source="statement", statement=statement, view="answers")
    assert shown.count("Понимать так") == 2 and "(" not in shown
    games = map(unescape, re.findall(r'name="game" value="([^"]*)"', pupil.html))
    chosen = [pupil("choose", game=game, view="answers") for game in games]
    assert {re.search(r"Задание 19 (\d+)", text)[1] for text in chosen} == {"10", "19"}


def test_a_way_of_counting_that_leaves_a_question_no_values_gets_no_warning(pupil):
    misere = "начало: S\nходы: +10, *2\nконец: a>=82\nподдавки: да\n"
    shown = pupil.solve(f"{misere}вопрос: мин:В1\nвопрос: минмакс:П1\nвопрос: мин:В2")
    assert "52 61" in shown and "будут другими" not in shown
    assert pupil.solve(f"{misere}вопрос: мин:П1\nвопрос: мин:В2").count("будут другими") == 1


@pytest.mark.parametrize(
    "line", ["поддавки: может", "без повтора: чужой", "дипазон: 1..5", "ходы: +1 если кучка > 3"]
)
def test_an_error_uses_the_pages_own_words(pupil, line):
    shown = pupil.solve(ONE_HEAP + line)
    assert shown.startswith("Строка 4: ") and not re.search("[a-z]{4}", shown)
