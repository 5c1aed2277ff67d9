"""Reading statements. Every text here was written for these tests."""

import random
import re

import pytest

from stonefield.models.exam import NotUnderstood, parse_game, read_statement
from stonefield.search.exam import answer_statement, ask, explain
from stonefield.search.exam.classroom import solution_html, worksheet, worksheet_html
from stonefield.search.exam.statements import settled
from tests.exam.clauses import CLAUSES, TWO_HEAPS, answers, lines, statement

WHOLE = """\
Петя и Ваня играют в игру с двумя кучами. Первым ходит Петя. За ход можно положить в любую кучу
один камень или увеличить любую кучу в два раза. Например, из позиции (3, 7) можно получить (4, 7),
(6, 7), (3, 8) или (3, 14). Игра кончается, когда в кучах вместе не менее 45 камней. Побеждает тот,
кто первым получил больше 44 камней. Вначале в первой куче 5 камней, а во второй S, 1 ≤ S ≤ 39.
Задание 19. Известно, что Петя ошибся, и Ваня выиграл первым ходом. Найдите наименьшее S, при
котором это возможно.
Задание 20. Найдите два значения S, при которых Петя не может выиграть сразу, но выигрывает вторым
ходом при любой игре Вани. Запишите их по убыванию.
Задание 21. Сколько существует значений S, при которых Ваня выигрывает первым или вторым ходом при
любой игре Пети, но не может гарантированно выиграть первым ходом?
"""


def test_a_whole_statement_gives_its_game_answers_and_account():
    read = read_statement(WHOLE)
    assert read.game == (
        "start: 5, S\nrange: S=1..39\nmoves: +1, *2\nend: sum>=45\n\n"
        "[19]\nask: min:BAD\n\n[20]\nask: all:W2\n\n[21]\nask: count:L2\n"
    )
    assert answers(WHOLE) == ["10", "19 17", "2"]
    assert [ask(x.task, *x.questions).text for x in parse_game(read.game)] == ["10", "17 19", "2"]
    assert "не менее 45" in read.account and "1 ≤ S ≤ 39" in read.account
    assert "в порядке убывания" in read.account


@pytest.mark.parametrize(
    ("moves", "line"),
    [
        ("Игрок может увеличить кучу на два, на сто пять или втрое.", "moves: +2, +105, *3"),
        ("Возможные ходы:\n1. Прибавить 2.\n2. Умножить на 3.", "moves: +2, *3"),
        ("За ход можно доложить от 2 до 4 монет.", "moves: +2..4"),
        ("Можно утроить кучу, а потом убрать камень.", "moves: =(heap*3)-1"),
        ("Можно разделить кучу на 3 с округлением вверх.", "moves: /^3"),
        ("Можно уменьшить кучу в полтора раза. Дробная часть отбрасывается.", "moves: =heap*2/3"),
        ("Можно убрать треть, если число кратно трём.", "moves: =heap*2/3 if heap%3==0"),
        (
            "Можно удвоить кучу, если она нечётна, иначе добавить 3.",
            "moves: *2 if odd(heap), +3 if even(heap)",
        ),
        (
            "Если в куче меньше 9 камней, можно добавить 1 или удвоить её.",
            "moves: +1 if heap<=8, *2 if heap<=8",
        ),
        ("Есть два возможных хода: взять 2, сделать кучу втрое больше.", "moves: -2, *3"),
        ("Можно разделить кучу на 4 (берётся целая часть).", "moves: /4"),
        ("Можно увеличить кучу в целое число раз, но не более чем на 9.", "moves: *2..1+9/heap"),
        ("Можно увеличить кучу в целое число раз, но не более чем в 4 раза.", "moves: *2..4"),
        ("Можно умножить число на 2,5, округлив вниз.", "moves: =heap*5/2"),
        ("Можно добавить 1 или разделить на 2, если это возможно.", "moves: +1, /2 if even(heap)"),
        ("Можно убрать 1, 2 или половину, если число чётно.", "moves: -1, -2, /2 if even(heap)"),
        (
            "Можно увеличить кучу вдвое, если она чётна, иначе на 3.",
            "moves: *2 if even(heap), +3 if odd(heap)",
        ),
        ("Можно утроить кучу, после чего убрать камень.", "moves: =(heap*3)-1"),
        ("Можно:\nа. добавить 4;\nб. удвоить кучу.", "moves: +4, *2"),
        ("Можно изменить число камней одним из способов: добавить 2, удвоить.", "moves: +2, *2"),
        (f"{CLAUSES['moves']} Имея кучу из 5 камней, можно получить 6 или 10.", "moves: +1, *2"),
        ("Можно добавить 2–4 камня.", "moves: +2..4"),
        ("Можно: 1. добавить 4, 2. добавить 7, 3. удвоить кучу.", "moves: +4, +7, *2"),
        ("Можно добавить 1, 2,\n3.", "moves: +1, +2, +3"),
        ("Можно добавить:\n- 1 камень;\n- 4 камня.", "moves: +1, +4"),
        ("Можно добавить 1 камень или * 2.", "moves: +1, *2"),
        ("Можно добавить 1 камень (+1) или удвоить кучу (*2).", "moves: +1, *2"),
        ("Можно добавить\n1/2\nкучи, округляя вниз.", "moves: =heap*3/2"),
        (
            "Можно разделить кучу на 2, если она чётна, иначе добавить 1, а после разделить на 2.",
            "moves: /2 if even(heap), =(heap+1)/2 if odd(heap)",
        ),
        ("Ход состоит в добавлении 2 камней или же в удвоении кучи.", "moves: +2, *2"),
        ("Можно сделать так, чтобы камней стало втрое больше.", "moves: *3"),
        ("Можно убрать 1 или, если это возможно, разделить на 2.", "moves: -1, /2 if even(heap)"),
        ("Ходы: +1, -2, ×3.", "moves: +1, -2, *3"),
        (
            "Игрок стирает число и пишет вместо него число на 3 больше или вдвое больше.",
            "moves: +3, *2",
        ),
        ("Можно взять любое число камней, не превышающее четырёх.", "moves: -1..4"),
        (
            "Если число делится на k (2 ≤ k ≤ 7), можно добавить k камней.",
            "moves: +k for k in 2..7 if heap%k==0",
        ),
        (
            "Если в куче n камней и n кратно k, k > 1, можно добавить n/k камней.",
            "moves: +heap/k for k in 2..heap if heap%k==0",
        ),
        ("Можно уменьшить кучу втрое (если не делится на 3, то округляем вниз).", "moves: /3"),
        ("Можно уменьшить кучу вдвое, если она нечётна, округляя вверх.", "moves: /^2"),
        (
            f"{CLAUSES['moves']} Кроме того, один раз за всю игру можно утроить кучу.",
            "moves: +1, *2, *3 1 times",
        ),
        (
            f"{CLAUSES['moves']} Один раз за игру на двоих можно сделать суперход: утроить кучу.",
            "moves: +1, *2, *3 1 times",
        ),
        (f"{CLAUSES['moves']} Ход, после которого камней больше 50, запрещён.", "allowed: a<=50"),
        (f"{CLAUSES['moves']} Нельзя делать тот же ход, что и соперник.", "no-repeat: opponent"),
        (
            f"{CLAUSES['moves']} Каждый игрок может удвоить лишь однажды.",
            "moves: +1, *2 1 times each",
        ),
        (f"{CLAUSES['moves']} Нельзя повторять свой прошлый ход.", "no-repeat: own"),
        (f"{CLAUSES['moves']} Повторять ход соперника запрещено.", "no-repeat: opponent"),
        (f"{CLAUSES['moves']} Есть всего 40 камней, включая начальные.", "allowed: a<=40"),
    ],
)
def test_moves(moves, line):
    assert line in lines(moves=moves, end="Игра кончается, когда в куче ровно 30 камней.")


@pytest.mark.parametrize(
    ("moves", "line"),
    [
        ("Можно добавить 1 в первую кучу или утроить вторую.", "a+1, b*3"),
        ("Можно заменить любое число на сумму обоих.", "+other"),
        ("Можно добавить по 2 камня в обе кучи.", "all+2"),
        ("Можно добавить в одну кучу 1 камень, а в другую 2.", "+1 and other+2"),
        ("Можно добавить 1 в любую кучу или удвоить число камней первой кучи.", "+1, a*2"),
        ("Можно удвоить меньшую кучу.", "*2 if heap==min"),
        ("Можно передвинуть фишку из (x, y) в (2x, y) или в (x+1, y+3).", "a*2, a+1 and b+3"),
    ],
)
def test_moves_on_two_heaps(moves, line):
    assert f"moves: {line}" in lines(moves=moves, **TWO_HEAPS)


@pytest.mark.parametrize(
    ("changes", "line"),
    [
        ({"end": "Игра идёт, пока число камней не превысит 29."}, "end: a>=30"),
        ({"end": "", "winner": "Выигрывает набравший 30 камней или больше."}, "end: a>=30"),
        ({"end": "Игра идёт, пока в куче меньше 30 камней."}, "end: a>=30"),
        (TWO_HEAPS | {"end": "Игра кончается, когда в кучах по 45 и более."}, "end: min>=45"),
        ({"ask": "Найдите S, когда Петя выигрывает сразу, не используя удвоение."}, "opening: +1"),
        ({"winner": "Сделавший последний ход проигрывает."}, "misere: yes"),
        ({"winner": "Если при этом камней больше 40, выигрывает соперник."}, "win-if: a<=40"),
        ({"end": "", "winner": "Кто не может ходить, проигрывает."}, "stuck: loses"),
        ({"start": "Вначале в куче S камней, где S двузначное."}, "range: S=10..99"),
        ({"start": "Вначале в куче S камней, S > 4, S чётно."}, "start-if: even(S)"),
        (TWO_HEAPS | {"end": "Игра кончается, когда в одной из куч 45 и более."}, "end: max>=45"),
        (TWO_HEAPS | {"end": "Игра кончается, когда кучи сравняются."}, "end: max-min==0"),
        ({"end": "Игра кончается, когда игрок не может сделать ход."}, "stuck: loses"),
        ({"start": "На столе S камней, 1 ≤ S ≤ 29, S ≠ 7."}, "start-if: S!=7"),
        ({"start": "Вначале в куче S камней, S — неотрицательное."}, "range: S=0.."),
        ({"end": "Игра кончается, когда куча достигает именно 30 камней."}, "end: a==30"),
        (TWO_HEAPS | {"start": "Вначале в кучах (S, S+2) камней."}, "start: S, S+2"),
        (TWO_HEAPS | {"start": "Вначале во второй куче S камней, а в первой 4."}, "start: 4, S"),
        (TWO_HEAPS | {"end": "Игра кончается, когда оба числа не менее 25."}, "end: min>=25"),
        ({"start": "Вначале в куче S камней, S не должно превышать 20."}, "range: S=1..20"),
        (TWO_HEAPS | {"start": "Вначале в кучах по S камней."}, "start: S, S"),
    ],
)
def test_ends_and_starts(changes, line):
    assert line in lines(**changes)


@pytest.mark.parametrize(
    ("question", "asked"),
    [
        ("Каково наибольшее S, при котором Ваня побеждает сразу, как ни ходи Петя?", "max:L1"),
        ("Найдите сумму всех S, при которых выигрышную стратегию имеет Ваня.", "sum:L"),
        ("Укажите три наибольших S, когда у Пети есть стратегия в три хода.", "max3:W3"),
        ("При каких S Петя выигрывает не позднее 2-го хода? Запишите их сумму.", "sum:W1|W2"),
        (
            "Петя мог выиграть сразу, но ошибся, и Ваня победил. Найдите наименьшее S.",
            "min:W1 & BAD",
        ),
        ("Найдите наименьшее S, когда Петя выиграл вторым ходом после ошибки Вани.", "min:PLAY3"),
        ("Найдите все S, когда Петя выигрывает сразу. Запишите их число.", "count:W1"),
        ("Найдите все S, когда Петя выигрывает сразу. В ответе укажите количество.", "count:W1"),
        ("Найдите число возможных S, при которых Петя выигрывает сразу.", "count:W1"),
        ("Найдите S, когда Петя побеждает вторым ходом, но не может сделать это сразу.", "all:W2"),
        ("Петя ошибся, после чего Ваня выиграл сразу. Найдите наименьшее S.", "min:BAD"),
        ("Найдите наименьшее S, когда при некотором ходе Пети Ваня выигрывает сразу.", "min:BAD"),
        (
            "Есть несколько S, при которых Петя выигрывает сразу. Найдите наибольшее из них.",
            "max:W1",
        ),
        ("Найдите общее количество значений S, когда Петя выигрывает сразу.", "count:W1"),
        ("Найдите количество значений числа камней, когда Петя выигрывает сразу.", "count:W1"),
        ("Сколько камней было в начальной позиции, если Петя выигрывает сразу?", "all:W1"),
        ("Найдите S, когда после любого хода Вани Петя сразу выигрывает.", "all:W2"),
        ("Петя сразу выиграл после ошибки Вани. Найдите наименьшее S.", "min:PLAY3"),
        ("Найдите S, когда возможна победа Вани первым ходом после ошибки Пети.", "all:BAD"),
        ("Найдите S, когда любой ход Пети позволяет Ване выиграть первым ходом.", "all:L1"),
        ("Найдите S, когда для Пети есть выигрышная стратегия в два хода.", "all:W2"),
        ("Найдите S, когда любой ход Пети ведёт к победе Вани первым ходом.", "all:L1"),
    ],
)
def test_questions(question, asked):
    assert f"ask: {asked}" in lines(ask=question)


def test_an_unnamed_winner_is_the_last_mover_and_the_account_says_so():
    read = read_statement(statement(winner=""))
    assert read.game == read_statement(statement()).game
    assert "не сказано" in read.account and "не сказано" not in read_statement(WHOLE).account


def test_the_first_mover_need_not_be_petya_nor_named_first():
    players = "Оля и Марк играют в игру. Начинает Марк."
    question = "Найдите S, при котором Оля выигрывает первым ходом при любой игре Марка."
    assert answers(statement(players=players, ask=question)) == ["14"]


def test_a_question_changes_the_start_for_itself_alone():
    start = "Вначале в первой куче K камней, во второй S, 1 ≤ K, S ≤ 20."
    questions = f"Задание 19. При K = 9 {CLAUSES['ask']} Задание 20. При K = 1 {CLAUSES['ask']}"
    end = TWO_HEAPS["end"].replace("45", "30")
    assert answers(statement(end=end, start=start, ask=questions)) == ["11", "15"]


@pytest.mark.parametrize(
    ("form", "text"),
    [
        ("", "7 13"),
        ("Запишите их без пробелов.", "713"),
        ("Запишите их через запятую без пробела, от большего к меньшему.", "13,7"),
        ("Перечислите их через точку с запятой.", "7; 13"),
        ("Сначала укажите большее, потом меньшее.", "13 7"),
        ("Запишите их, начиная с большего.", "13 7"),
    ],
)
def test_the_answer_is_written_as_asked(form, text):
    question = f"Найдите два значения S, при которых Петя выигрывает вторым ходом. {form}"
    assert answers(statement(ask=question)) == [text]


@pytest.mark.parametrize(
    ("wanted", "wins", "shown"),
    [
        ("значение S", "Ваня выигрывает первым", "Найдите значение S, при котором"),
        ("два значения S", "Петя выигрывает вторым", "Найдите два значения S, при которых"),
        ("все значения S", "Ваня выигрывает первым", "Найдите все значения S, при которых"),
    ],
)
def test_a_question_is_shown_back_for_as_many_values_as_it_asks(wanted, wins, shown):
    read = read_statement(statement(ask=f"Укажите {wanted}, когда {wins} ходом при любой игре."))
    assert shown in read.account
    solution = solution_html(read.parts, answers=answer_statement(read))
    assert shown in solution.replace("\u00a0", " ")


PASTES = {
    "a word on each line": lambda text: text.replace(" ", "\r\n"),
    "hyphens": lambda text: text.replace("увеличить", "уве-\nличить").replace("кучу", "ку\u00adчу"),
    "glued words": lambda text: text.replace("один камень", "одинкамень").replace(" S", "S"),
    "Latin letters": lambda text: text.replace("о", "o").replace("с", "c"),
    "TeX": lambda text: text.replace("1 ≤ S ≤ 39", r"$1 \leqslant S \le 39$"),
    "a formula twice": lambda text: text.replace("S, 1 ≤ S ≤ 39", "S S, 1 ≤ S ≤ 39 1≤S≤39"),
    "lost line breaks": lambda text: text.replace("21. ", "21"),
    "a label": lambda text: text.replace("Задание 19", "Вопросы:\nЗадание 19"),
    "a doubled word": lambda text: text.replace(" или ", " или или "),
    "the Symbol font": lambda text: text.replace("≤", "\uf0a3").replace(" ", "\u00a0"),
    "a typo": lambda text: text.replace("положить", "полжоить"),
    "capitals": lambda text: text.replace("не менее", "НЕ МЕНЕЕ"),
    "a program's comment": lambda text: "# " + text.replace("\n", "\n# "),
    "a program": lambda text: f"{text}\ndef f(s, m):\n    return s >= 45 and m % 2 == 0\n",
    "a dash that opens a line": lambda text: text.replace("Побеждает тот", "Победитель\n— тот"),
    "a printed list": lambda text: text.replace("Задание 20.", "2. Тип 20 № 4711\n"),
    "Markdown": lambda text: text.replace("один", "**один**").replace("два", "*два*"),
    "a page number": lambda text: text.replace("\nЗад", "\n17\nЗад"),
    "buttons": lambda text: text.replace("\nЗад", "\nПоказать решение\nПроверить\nЗад"),
    "a running head": lambda text: text.replace("кучу\n", "кучу\n3/12\nВариант № 4711\n"),
    "a key": lambda text: f"{text}Ответ: 10; 19 17; 2",
    "a stray quote": lambda text: text.replace("Побеждает", "‘Побеждает"),
    "colours": lambda text: f"\x1b[32m{text}\x1b[0m",
    "a title": lambda text: f"№ 4711 (Уровень: Средний)\n7) (И. Иванов) {text}",
    "a source": lambda text: f"№ 4711 Летний марафон OpenQuiz 3.07 (Уровень: Средний)\n{text}",
    "page breaks": lambda text: text.replace("\nЗад", "\nОтвет: ____.\n3/12\n© 2030 Школа\nЗад"),
}


@pytest.mark.parametrize("paste", PASTES)
def test_a_paste_reads_as_the_clean_text(paste):
    assert read_statement(PASTES[paste](WHOLE)).game == read_statement(WHOLE).game


@pytest.mark.parametrize(
    ("slot", "clause"),
    [
        ("moves", "Игрок убирает из кучи 1 камень"),
        ("moves", "У каждого игрока есть 20 камней"),
        ("moves", "Игроки делают тот же ход"),
        ("moves", "Первым ходом можно добавить только 1 камень"),
        ("moves", "Если камней чётное число, игрок должен добавить 3"),
        ("moves", "Можно утроить кучу, убрав один камень"),
        ("moves", "Можно добавить любое количество камней"),
        ("moves", "Например, из 5 камней можно получить 6 или 11"),
        ("moves", "Например, из 5 камней можно получить 6"),
        ("moves", "Из 5 камней можно получить только 6"),
        ("winner", "Побеждает тот, кто первым получил больше 30"),
        ("winner", "Сделавший последний ход проигрывает"),
        ("ask", "Запишите наибольшее из них"),
        ("moves", "Можно уменьшить кучу вдвое, если она нечётна"),
        ("ask", "Запишите квадрат ответа"),
        ("ask", "Запишите конечное количество камней"),
    ],
)
def test_a_clause_that_does_not_fit_is_refused_and_quoted(slot, clause):
    with pytest.raises(NotUnderstood) as refusal:
        read_statement(statement(**{slot: f"{CLAUSES[slot]} {clause}."}))
    quoted = refusal.value.clause
    assert quoted and (quoted.strip(".") in clause or clause in quoted or slot == "ask")
    assert "start: S" in refusal.value.game or slot != "ask"


@pytest.mark.parametrize(
    ("question", "cause"),
    [
        ("Найдите три значения S, при которых Петя выигрывает вторым ходом.", "подходят 7 13"),
        ("Найдите наименьшее S, при котором Ваня может выиграть первым ходом.", "понять и иначе"),
        ("Найдите наименьшее S, большее 20, когда Петя выигрывает вторым ходом.", "значений нет"),
    ],
)
def test_answers_that_show_a_doubtful_reading_are_withheld(question, cause):
    with pytest.raises(NotUnderstood, match=cause):
        answers(statement(ask=question))


def test_a_reading_with_no_answer_yields_to_one_that_has_some():
    question = "Найдите наименьшее S, при котором Ваня может выиграть первым ходом."
    read = read_statement(statement(ask=question, **TWO_HEAPS))
    meant, (answer,) = settled(read)
    assert "min:L1" in read.game and "min:BAD" in meant.game and answer.text == "10"


def test_a_bare_win_in_task_20_is_a_forced_one_but_in_task_19_is_in_doubt():
    question = "Найдите наименьшее S, при котором Петя может выиграть вторым ходом."
    assert "Принято" in read_statement(statement(ask=f"Задание 20. {question}")).account
    assert answers(statement(ask=f"Задание 20. {question}")) == ["7"]
    question = "Найдите наименьшее S, при котором Ваня может выиграть вторым ходом."
    with pytest.raises(NotUnderstood, match="кто и когда ошибся"):
        answers(statement(ask=f"Задание 19. {question}"))


def test_a_possible_win_in_task_20_is_forced_only_where_the_statement_uses_the_word_so():
    possible = "Задание 20. Петя выиграл вторым ходом. Найдите наименьшее S, когда это возможно"
    with pytest.raises(NotUnderstood, match="понять и иначе"):
        answers(statement(ask=possible))
    forced = "Петя выиграл третьим ходом. Найдите наибольшее S, когда это возможно при любой игре."
    assert answers(statement(ask=f"{possible}. Задание 21. {forced}")) == ["7", "11"]


def test_an_example_decides_whether_two_actions_are_one_move():
    moves = "Можно добавить 1 или утроить кучу и убрать 2. Например, из кучи в 5 можно получить "
    assert "moves: +1, =(heap*3)-2" in lines(moves=f"{moves} 6 или 13.")
    assert "moves: +1, *3, -2" in lines(moves=f"{moves} 6, 15 или 3.")


def test_a_question_may_ask_for_the_best_pair():
    question = """Укажите пару, при которой Петя выигрывает первым ходом. Если таких пар несколько,
    укажите ту, где разница наименьшая. Из них выберите ту, где сумма наименьшая."""
    heaps = "Перед ними две кучи."
    assert answers(statement(end=TWO_HEAPS["end"], start=heaps, ask=question)) == ["15 15"]


def test_task_20_may_follow_the_rules_without_task_19():
    question = f"Задание 20. Для игры из задания 19 {CLAUSES['ask'].replace('Н', 'н')}"
    assert answers(statement(ask=question)) == ["15"]


def test_a_restriction_holds_wherever_it_stands():
    question = "Среди чётных значений S, при которых Петя выигрывает сразу, найдите наименьшее."
    assert answers(statement(ask=question)) == ["16"]


def test_each_question_may_fix_an_unknown():
    start = "Вначале в первой куче K камней, во второй S, 1 ≤ K, S ≤ 20."
    ask = f"Задание 19. Пусть K = 9. {CLAUSES['ask']} Задание 20. Пусть K = 1. {CLAUSES['ask']}"
    end = TWO_HEAPS["end"].replace("45", "30")
    assert answers(statement(end=end, start=start, ask=ask)) == ["11", "15"]


def test_a_later_start_may_have_its_own_bounds():
    question = "Найдите наибольшее S, при котором Петя выигрывает первым ходом."
    start = "Вначале в куче S камней, 1 ≤ S ≤ {}."
    later = f"{question} Задание 20. {start.format(17)} {question}"
    assert answers(statement(start=start.format(20), ask=later)) == ["20", "17"]


@pytest.mark.parametrize(
    "changes",
    [
        {"players": "Петя и Ваня заскучали на даче."},
        {"players": f"№ 17 Летние поддавки (Уровень: Средний)\n{CLAUSES['players']}"},
        {"players": "Петя и Ваня играют в игру (в отличие от ЕГЭ, начинает Ваня)."},
        {"moves": "Можно добавить 1 камень или удвоить кучу (добавить 3 камня)."},
        {"moves": "Можно добавить 1 камень или - 2 камня."},
        {"moves": "Можно добавить 1,5 камня или удвоить кучу."},
        {"moves": "Можно сначала добавить 1 камень или удвоить кучу."},
        {"moves": "Можно добавить 1 камень; если число чётно, игрок удваивает кучу."},
        {"moves": "Можно добавить 1,\n2\n© Школа\nили удвоить кучу\n3\nраза."},
        {"end": "Игра кончается, когда в куче не менее 20.5 камней."},
        {"moves": "Можно добавить от 1 до 5 камней, но не больше, чем есть в куче."},
        {"moves": "Ходы: +1, *2.\n- 2\n"},
        {"ask": f"{CLAUSES['ask']} Ваня выиграл после ошибки Пети. Найдите наименьшее S."},
        {"end": "Игра кончается на том ходу, когда в куче было не менее 30 камней."},
        {"moves": "Можно добавить 1, удвоить кучу за один ход."},
        {"end": "Игра кончается, когда число куч не менее 30."},
        {"winner": "Побеждает второй игрок."},
        {"winner": "Побеждает тот, кто может получить не менее 30 камней."},
        {"start": "Вначале в куче S камней, S составное."},
        {"start": "Вначале в куче S десятков."},
        {"ask": "Найдите наименьшее S, когда у Пети можно выиграть первым ходом."},
        {"ask": "Найдите наименьшее S, когда Петю можно победить первым ходом."},
        {"ask": "Найдите наименьшее S, когда Петя выигрывает сразу при любом ходе."},
        {"ask": f"{CLAUSES['ask']}\nОтвет * 2"},
        TWO_HEAPS | {"moves": "Можно добавить 1 в любую кучу или удвоить кучи."},
        TWO_HEAPS | {"moves": "Можно добавить 1 или удвоить любую кучу, если камней меньше 25."},
        {"moves": "Можно добавить 1, 2, 4, 8, …"},
        {"moves": "Можно прибавить -1 или удвоить число."},
        {"moves": "Можно добавить 1 или удвоенное количество камней."},
        {"moves": "Можно добавить 1 или удвоить кучу и передать ход противнику."},
        {"moves": "Можно удвоить или утроить кучу, а затем добавить 1."},
        {"moves": "Можно добавить 1 или удвоить. При этом можно добавить не более 10."},
        {"moves": "Ходы:\n1. Прибавить 1.\n2. Приписать справа 0\n"},
        {"moves": f"{CLAUSES['moves']} Нельзя добавлять 1, если соперник только что удвоил."},
        {"end": "Игра кончается, когда игрок не может сделать ход.", "winner": "Победит соперник."},
        {"winner": "Если в куче ровно 13 камней, то сделавший этот ход проигрывает."},
        TWO_HEAPS | {"start": "Вначале в первой куче S камней, во второй 20 − S."},
        TWO_HEAPS | {"moves": "Можно добавить в обе кучи по 1 камню или удвоить их."},
        TWO_HEAPS | {"moves": "Можно добавить 1 в свою кучу или удвоить свою кучу."},
        {"ask": "Найдите наименьшее из двух значений S, когда Петя выигрывает вторым ходом."},
        {"ask": "Найдите наименьшее\n3\nзначение S, при котором Петя выигрывает сразу."},
        {"end": "Игра кончается, когда камней станет больше на 10."},
        {"moves": f"{CLAUSES['moves']} Игрок делает ещё ход."},
        {"start": "Вначале у игроков было по S камней, 1 ≤ S ≤ 29."},
        {"ask": "Петя выиграл сразу. Какое наибольшее количество камней могло оказаться в куче?"},
        {"moves": "Можно: а) добавить 1 или удвоить, если число чётно; б) добавить 2."},
        {"moves": "Можно сначала добавить 3, а затем удвоить кучу или утроить её."},
        {"moves": f"{CLAUSES['moves']} За ход игрок должен добавить 3."},
        {"moves": "Можно добавить 1 или удвоить кучу, если при этом в ней не более 20 камней."},
        {"moves": f"{CLAUSES['moves']}\nЛимит 40\n"},
        TWO_HEAPS | {"moves": f"{CLAUSES['moves']} Игроки чередуют кучи."},
        {"ask": f"{CLAUSES['ask']}\nОтвет переведите в двоичную систему"},
        {"ask": f"{CLAUSES['ask']} В ответе запишите сумму цифр."},
        {"ask": "Найдите все S, когда Петя выигрывает сразу. Запишите их и их количество."},
        {"ask": "а) Найдите все S, когда Петя выигрывает сразу. б) Найдите их количество."},
        {"ask": "Найдите наименьшее S, когда Петя выигрывает сразу, как бы он ни сходил."},
        {"ask": "Петя выиграл третьим ходом. Найдите наименьшее S, когда это возможно."},
        {"ask": f"{CLAUSES['ask']} Задание 20. Теперь первым ходит Ваня. {CLAUSES['ask']}"},
        {
            "ask": f"{CLAUSES['ask']} Задание 20. Можно также утроить кучу. "
            f"{CLAUSES['end']} {CLAUSES['ask']}"
        },
    ],
)
def test_a_text_that_is_easy_to_misread_gets_no_answer(changes):
    with pytest.raises(NotUnderstood):
        answers(statement(**changes))


def test_a_refusal_quotes_no_control_character():
    with pytest.raises(NotUnderstood, match="\ufffd") as refusal:
        read_statement(WHOLE.replace("положить", "\x1b]0;положить\x07"))
    assert str(refusal.value).isprintable()


def test_text_that_was_taken_for_the_pages_is_shown():
    assert "«Показать решение»" in read_statement(f"{WHOLE}Показать решение").account


def test_a_printed_variant_is_read_back_with_its_boxes():
    (variant,) = worksheet(1, seed=3)
    sheet = worksheet_html([variant])
    printed = re.sub("<.*?>", "", re.sub("</(p|h1|h2|tr)>", "\n", re.sub("</t[hd]>", "\t", sheet)))
    assert "Ответ 19:Ответ 20:" in printed and "для учителя" in printed
    assert tuple(answers(printed)) == variant.answers


def test_a_game_may_have_its_own_word_for_stones():
    text = re.sub(r"камень|камней", "сушёных груш", statement())
    assert read_statement(text).game == read_statement(statement()).game


def test_a_fixed_start_may_be_asked_who_wins():
    question = "Кто победит, если оба играют без ошибок?"
    assert answers(statement(start="В куче 14 камней.", ask=question)) == ["second"]


@pytest.mark.parametrize(
    ("first", "second", "of_second"),
    [("Ваня", "Петя", "Пети"), ("Пётр", "Лев", "Льва"), ("Лиса", "Дед Мороз", "Деда Мороза")],
)
def test_the_account_and_the_solution_use_the_statements_names(first, second, of_second):
    players = f"{first} и {second} играют в игру. {first} ходит первым, вторым {second}."
    question = f"Найдите S, при котором {first} выигрывает вторым ходом при любой игре {of_second}."
    read = read_statement(statement(players=players, ask=question.replace(" S", " все S")))
    said = f"{first} не может выиграть за один ход, но может выиграть своим вторым ходом"
    assert f"{said} при любой игре {of_second}" in read.account
    assert f"{first} выигрывает вторым ходом" in solution_html(read.parts)
    (answer,) = answer_statement(read)
    assert f"при любой игре {of_second}" in explain(read.parts[0].task, answer, "ru")


@pytest.mark.parametrize(
    ("before", "numbers"),
    [
        (["", ""], ["1", "2"]),
        (["", "Для игры из задания 19 "], ["19", "20"]),
        (["", "Задание 21. "], ["20", "21"]),
        (["Вопрос 1. ", "", ""], ["1", "2", "3"]),
        (["", "", ""], ["19", "20", "21"]),
    ],
)
def test_questions_have_the_statements_numbers(before, numbers):
    read = read_statement(statement(ask=" ".join(x + CLAUSES["ask"] for x in before)))
    assert [x.heading for x in read.questions] == [x.heading for x in read.parts] == numbers


@pytest.mark.parametrize(
    ("old", "new", "lost"),
    [
        ("Задание 19.", "Удваивать можно лишь по вторникам. Задание 19.", ""),
        ("один камень или", "один камень, возвести её в куб или", ""),
        ("(6, 7)", "(6, 8)", ""),
        ("Игра кончается", "Неважно, какой ход ведёт к победе. Игра кончается", ""),
        ("в кучах вместе не менее 45", "стемнеет и в кучах 45", "end: sum>=45\n"),
        ("Вначале в первой", "Вначале в левой", "start: 5, S\nrange: S=1..39\n"),
        ("Найдите два", "Нарисуйте два", "[20]\nask: all:W2\n"),
    ],
)
def test_the_game_so_far_has_all_but_the_gap_and_marks_that(old, new, lost):
    with pytest.raises(NotUnderstood) as refusal:
        read_statement(WHOLE.replace(old, new))
    gaps, lines = refusal.value.gaps, refusal.value.game.splitlines()
    assert new.split(".")[0] in gaps[0].clause and f"# Не понято: {gaps[0].clause}" in lines
    kept = read_statement(WHOLE).game.replace(lost, "")
    assert [x for x in lines if x[:1] not in "#"] == [x for x in kept.splitlines() if x]
    assert gaps[0].heading == ("20" if "[20]" in lost else "")
    assert len(refusal.value.questions) == kept.count("ask:")


def test_names_are_found_in_any_case():
    players = "Перед Олей и Марком лежит куча. Начинает Марк."
    question = "Найдите S, при котором Оля выигрывает первым ходом при любой игре Марка."
    assert answers(statement(players=players, ask=question)) == ["14"]


def test_two_readings_with_one_answer_are_no_obstacle():
    question = "Найдите наибольшее S, при котором Ваня может выиграть первым ходом,"
    question += " а Петя не может выиграть сразу."
    assert read_statement(statement(ask=question)).rivals
    assert answers(statement(ask=question)) == ["14"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (WHOLE[WHOLE.index("Задание 20") :], "задание 19"),
        (statement(ask=""), "нет вопроса"),
        (statement(end="Игра кончается, когда у игрока не менее 30 камней."), "у игрока"),
        (statement(ask="Найдите S, когда Петя выигрывает вторым ходом без удвоения."), "запрет"),
        (
            statement(ask="Найдите S, когда Петя выигрывает сразу. Укажите количество."),
            "о каких значениях",
        ),
        (statement(moves="Можно разделить кучу на 3 (убирается целая часть)."), "не удалось"),
        (statement(start="Перед первым ходом Вани в куче S камней."), "не начало"),
        (
            statement(moves="Можно удвоить обе кучи. Можно менять только одну кучу.", **TWO_HEAPS),
            "противоречит",
        ),
        ("", "не похоже"),
        ("Мама мыла раму.", "не похоже"),
        (". " * 4000, "не похоже"),
        (WHOLE * 20, "длиннее"),
        ("За ход можно добавить " + "1, " * 3000, "длинные перечисления"),
        (statement(start="Вначале в куче S камней, 9 ≤ S ≤ 2."), "граница"),
    ],
    ids=lambda value: value[:12],
)
def test_what_is_missing_is_named(text, cause):
    with pytest.raises(NotUnderstood, match=cause):
        read_statement(text)


OPPOSITES = "положить убрать увеличить уменьшить менее более больше меньше Побеждает Проигрывает"
OPPOSITES += " Петя Ваня Пети Вани первым третьим вторым пятым один семь два три выиграл проиграл"


def test_a_changed_number_verb_or_negation_changes_the_game_or_is_refused():
    def meaning(text):
        read = read_statement(text)
        return read.game, [(x.count, x.falling) for x in read.questions]

    rng, words, original = random.Random(16), OPPOSITES.split(), meaning(WHOLE)
    swaps = dict(zip(words[::2], words[1::2], strict=True)) | {"не": ""}
    swaps |= {new: old for old, new in swaps.items() if new}
    rules = WHOLE.index("Первым")
    changed = 0
    for word in re.finditer(r"(?<!Задание )\b\w+", WHOLE):
        new = str(int(word[0]) + rng.randint(1, 5)) if word[0].isdigit() else swaps.get(word[0])
        if new is not None and word.start() > rules:
            text = WHOLE[: word.start()] + new + WHOLE[word.end() :]
            try:
                assert meaning(text) != original, text[word.start() - 30 : word.end() + 30]
                changed += 1
            except NotUnderstood:
                pass
    assert changed >= 5


def test_shuffled_words_are_read_or_refused_and_never_crash():
    rng, refused = random.Random(1), 0
    for _ in range(20):
        words = WHOLE.split()
        words.insert(rng.randrange(len(words)), words.pop(rng.randrange(len(words))))
        try:
            parse_game(read_statement(" ".join(words)).game)
        except NotUnderstood:
            refused += 1
    assert refused > 10


def test_the_command_prints_answers_and_tells_what_it_understood(stonefield, tmp_path):
    (tmp_path / "task.txt").write_text(WHOLE, "cp1251", "xmlcharrefreplace")
    done = stonefield("exam", "--statement", "task.txt")
    assert (done.returncode, done.stdout) == (0, "10\n19 17\n2\n")
    assert "За один ход игрок может" in done.stderr


def test_the_other_flags_work_on_a_statement(stonefield, tmp_path):
    flags = ("--explain", "--tree", "--table", "--handout", "a.html", "--json")
    done = stonefield("exam", "--statement", "-", *flags, stdin=WHOLE)
    assert [answer["text"] for answer in done.json["answers"]] == ["10", "19 17", "2"]
    assert all(
        answer["trees"] and "S = " in answer["explanation"] for answer in done.json["answers"]
    )
    assert len(done.json["tables"]) == 1 and len(parse_game(done.json["game"])) == 3
    assert "19 17" in (tmp_path / "a.html").read_text("utf-8")


def test_a_refusal_exits_with_2_and_gives_the_game_so_far(stonefield):
    done = stonefield("exam", "--statement", "-", stdin=WHOLE.replace("Сколько", "Почему"))
    assert (done.returncode, done.stdout) == (2, "")
    assert "«Почему»" in done.stderr and "moves: +1, *2" in done.stderr
    assert "уберите" in stonefield("exam", "--statement", "-", "--moves", "+1").stderr
