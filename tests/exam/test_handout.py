"""Worked solutions: what they say is read back from the HTML and held against the naive solver."""

import re
import subprocess
import sys
from random import Random
from xml.etree import ElementTree

import pytest

from stonefield.models import InputError
from stonefield.models.exam import Game, Part, Range, Task, heap_task, parse_game, read_game
from stonefield.models.exam.arithmetic import evaluator
from stonefield.models.exam.classes import BAD, Rank
from stonefield.models.exam.parsing.syntax import Fragment, plain_words
from stonefield.models.exam.words.algebra import simplified, written
from stonefield.search.exam.classroom import handout, solution_html, value_html
from stonefield.verify.exam.naive import naive_values
from stonefield.verify.exam.samples import random_sample

TASKS = "ask: min:BAD\nask: min2:W2\nask: min:L2"
ONE_HEAP = "start: S\nmoves: +1,*2\nend: S>=9"


def solve(game, **options):
    return ElementTree.fromstring(solution_html(parse_game(game), **options))


def text(element):
    return "".join(element.itertext()).replace("\N{NO-BREAK SPACE}", " ")


def styled(root, name):
    return [x for x in root.iter() if name in x.get("class", "").split()]


def rows(table):
    return [[text(cell) for cell in row] for row in table.iter("tr")]


def numbers(said):
    """The values in `15 ≤ S ≤ 28` or `S = 7, 13..16`."""
    if between := re.search(r"(\d+) ≤ \w ≤ (\d+)", said):
        return set(range(int(between[1]), int(between[2]) + 1))
    runs = re.findall(r"(\d+)(?:\.\.(\d+))?", said.partition("=")[2])
    return {x for low, high in runs for x in range(int(low), int(high or low) + 1)}


def holds(formula, name, value):
    """A written condition, read again by the parser of rules."""
    formula = re.sub(r"(\d)(?=[⌊(])", r"\1*", formula)
    for sign, word in {"⌊": "(", "⌋": ")", "·": "*", "≠": "!="}.items():
        formula = formula.replace(sign, word)
    return evaluator(Fragment(formula).condition(plain_words(name)), [name])((value,))


def test_one_heap_has_the_arithmetic_of_a_school_solution():
    page = solve(f"start: S\nmoves: +1,*2\nend: S>=29\n{TASKS}")
    assert [text(x) for x in page.iter("dd")] == ["8", "7 13", "12"]
    first, bad, _, second, _ = map(rows, styled(page, "cases"))
    assert first[2] == ["×2", "2S", "2S ≥ 29", "15 ≤ S ≤ 28"]
    assert bad[2] == ["×2", "2S", "15 ≤ 2S ≤ 28", "8 ≤ S ≤ 14"]
    assert [row[2:] for row in second[1:]] == [["S + 1 = 14", "S = 13"], ["2S = 14", "S = 7"]]
    assert rows(styled(page, "moves")[0])[1:] == [
        ["7", "7 × 2 = 14", "14 + 1 = 15", "15 × 2 = 30победа Пети"],
        ["14 × 2 = 28", "28 + 1 = 29победа Пети"],
    ]


def test_a_bad_move_is_followed_by_vanyas_win():
    page = ElementTree.fromstring(solution_html(read_game("two-heaps", {"ask": ["min:BAD"]})))
    (tree,) = styled(page, "tree")
    assert [text(node[0]) for node in styled(tree, "node")] == ["(5, 10)", "(5, 20)", "(5, 40)"]
    assert text(tree).endswith("победа Вани")


def test_a_grid_of_exam_size_is_small_and_holds_every_answer():
    page = solve(f"start: 17,S\nrange: 1..241\nmoves: +1,*2\nend: sum>=259\n{TASKS}")
    _, columns, *lines = rows(styled(page, "grid")[0])
    cells = {(y, x): cell for y, *line in lines for x, cell in zip(columns, line, strict=True)}
    assert len([x for x in columns if x != "…"]) <= 24 and len(lines) <= 20
    assert [cells["17", s] for s in ("61", "112", "120", "111")] == [
        "№19",
        "В2№20",
        "В2№20",
        "П2№21",
    ]
    assert cells["34", "112"] == cells["18", "120"] == "П1"


@pytest.mark.parametrize("end", [129, 1_000_001])
def test_a_strip_is_short_and_frames_the_answers(end):
    page = solve(f"start: S\nmoves: +1,*2\nend: S>={end}\nask: all:L1\nask: all:W2")
    cells = list(styled(page, "strip")[0])
    framed = [int(cell[0].text) for cell in cells if styled(cell, "marked")]
    assert framed == [end // 4, end // 2 - 1, end // 2] and len(cells) < 50


def test_an_open_range_says_how_far_its_tables_go():
    page = solve("start: 10,S\nrange: 11..\nmoves: -1,/^2\nend: sum<=20\nask: max:L2")
    assert "Рассматриваем только S ≤ 42" in text(page)


def test_an_unproved_answer_says_so():
    (answer,) = solve("start: S\nmoves: -1,-2\nend: S=0\nask: max:L").iter("dd")
    assert text(answer) == "9999 (не доказано)"


def test_only_a_small_game_gets_its_whole_tree():
    *_, whole = styled(solve("start: 7\nmoves: -1,-2,-3\nend: a==0"), "tree")
    assert len(styled(whole, "over")) == 44  # the ways to write 7 as a sum of 1, 2 and 3
    assert "Полное дерево" not in text(solve("start: 21\nmoves: -1,-2,-3\nend: a==0"))


def test_a_part_with_other_rules_says_what_changed():
    page = ElementTree.fromstring(solution_html(read_game("pairs")))
    said = [text(x) for x in page.findall("p")]
    assert "В начале игры в первой куче 6 камней, во второй куче S камней, 1 ≤ S ≤ 33." in said


@pytest.mark.parametrize("rule", [{"end": "sum<=3"}, {"end": "sum<=0", "start_if": "K>2"}])
def test_with_no_answer_a_grid_is_drawn_around_the_first_real_start(rule):
    task = heap_task("K,S", "-1", range="1..4", **rule)
    assert 'class="grid"' in solution_html([Part("", task, ("all:D",))])


def test_a_fragment_is_a_plain_string_that_can_be_joined_to_other_html():
    task = heap_task("S", "+1,*2", "a>=9")
    assert ("<div>" + value_html(task, "all:L1", (4,))).startswith("<div><article")


def test_users_text_stays_text():
    attack = '<img src=x onerror="alert(1)"> & </style><script>'
    game = f"start: S\nmoves: +1,*2\nend: S>=9\n[{attack}]\nask: all:L1"
    shown = Task(Game(lambda x: [x[1:]] if x else []), {"N": Range(3, 4)}, lambda n: attack[:n])
    for parts in (parse_game(game), [Part(attack, shown, ("all:L",))]):
        page = handout(parts, statement=attack)
        assert "<im" not in page and "<script" not in page and page.count("</style>") == 1
        assert (
            text(ElementTree.fromstring(solution_html(parts, statement=attack))).count(attack) > 1
        )


@pytest.mark.parametrize(
    ("value", "said"),
    [
        (13, "S = 13 подходит"),
        (12, "S = 12 не подходит: при любой игре Пети Ваня выигрывает"),
        (2, "×2 → 4за три своих хода никто не может"),
        (40, "игра окончена ещё до первого хода"),
    ],
)
def test_one_value(value, said):
    task = heap_task("S", "+1,*2", "a>=29")
    assert said in text(ElementTree.fromstring(value_html(task, "all:W2", (value,))))


@pytest.mark.parametrize(
    ("formula", "shown"),
    [
        ("(s+1)*2+5", "2S + 7"),
        ("10-(s-3)", "13 − S"),
        ("(s-3)/4*2", "2⌊(S − 3)/4⌋"),
        ("(s+1)*(s-1)", "(S + 1) · (S − 1)"),
        ("2*(s%3)+s^2", "2(S mod 3) + S²"),
    ],
)
def test_formulas(formula, shown):
    assert written(simplified(Fragment(formula).number(plain_words("s")))) == shown


@pytest.mark.slow
def test_every_step_is_true_in_random_games():
    random, conclusions, formulas = Random(5), 0, 0
    for _ in range(50):
        sample = random_sample(random)
        task = sample.task()
        spans = [range(span.low, span.high + 1) for span in task.unknowns.values()]
        starts = {x for x in spans[0] if task.position((x,) * len(spans)) is not None}
        if not starts:
            continue
        part = Part("", task, ("all:BAD", "all:L2", sample.question))
        try:
            page = ElementTree.fromstring(solution_html([part]))
        except InputError as error:
            assert "never reach the end" in str(error)
            continue
        name = next(iter(task.unknowns)).lower()
        for step in styled(page, "step"):
            title, *_, result = map(text, step.iter("b"))
            named = re.search(r"([ВП])(\d)", title)
            wanted = Rank(2 * int(named[2]) - (named[1] == "В")) if named else BAD
            assert numbers(result) == {x for (x,) in naive_values(task.machine.rules, wanted)}
            if (table := step.find(".//table")) is None:
                continue
            heads, *lines = rows(table)
            sets = [i for i, head in enumerate(heads) if head.endswith("при")]
            by_row = [set().union(*(numbers(line[i]) for i in sets)) for line in lines]
            if wanted == BAD:
                assert set().union(*by_row) == numbers(result), sample.command
            elif wanted.rank % 2:
                assert set().union(*by_row) >= numbers(result), sample.command
            conclusions += 1
            for line in lines if "если" in heads[2] else ():
                if re.fullmatch(r"[^,.⌈—а-зй-я]+", line[2]):
                    true = {x for x in starts if holds(line[2], name, x)}
                    assert true == numbers(line[3]) or "если" in line[0], sample.command
                    formulas += 1
    assert conclusions > 70 and formulas > 70


def test_it_is_pure_python():
    heavy = ("numpy", "numba", "matplotlib", "typer", "msgspec", "jinja2", "ortools")
    script = (
        f"import sys; sys.modules.update(dict.fromkeys({heavy}))\n"
        "from stonefield.models.exam import read_game\n"
        "from stonefield.search.exam.classroom import *\n"
        "handout(read_game('two-heaps'))"
    )
    subprocess.run([sys.executable, "-P", "-c", script], check=True)


def test_the_flag(stonefield, tmp_path):
    done = stonefield("exam", "two-heaps", "--handout", "a.html")
    assert (done.returncode, done.stdout) == (0, "10\n17 19\n16\n")
    assert ">2S + 5 ≥ 45<" in (tmp_path / "a.html").read_text("utf-8")


def test_the_lines_of_a_pdf_are_joined_into_paragraphs():
    pasted = (
        "Игра идёт, пока в куче не станет\n60. Ход таков:\n1) добавить\nкамень;\n2) удвоить.\n"
        "Задание 21\nНайдите S."
    )
    assert [text(x) for x in styled(solve(ONE_HEAP, statement=pasted), "statement")[0]] == [
        "Игра идёт, пока в куче не станет 60. Ход таков:",
        "1) добавить камень;",
        "2) удвоить.",
        "Задание 21",
        "Найдите S.",
    ]


def test_a_row_has_a_short_reason_or_the_table_has_none():
    page = solve(f"start: 8,S\nmoves: +1,*3\nend: sum>=60\nwin-if: sum<=79\n{TASKS}")
    cells = [cell for table in styled(page, "cases") for row in rows(table) for cell in row]
    assert "—" not in cells and max(len(re.findall("[<>≤≥]", cell)) for cell in cells) <= 4


def test_a_start_with_no_bad_move_shows_every_reply():
    task = heap_task("S", "+1,*2", "a>=29")
    page = ElementTree.fromstring(value_html(task, "min:BAD", (7,)))
    assert rows(page.find(".//table")) == [
        ["Ход Пети", "Может ли Ваня сразу выиграть?"],
        ["+1 → 8", "нет, может получить только 9, 16"],
        ["×2 → 14", "нет, может получить только 15, 28"],
    ]
