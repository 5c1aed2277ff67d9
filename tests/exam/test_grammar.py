"""No word is passed over unless a rule names it there. The texts were written for these tests."""

import ast
import random
import re
from functools import cache
from pathlib import Path

import pytest

from stonefield.models.exam import NotUnderstood, read_statement
from stonefield.models.exam.statements.syntax.grammar import grammar
from stonefield.models.exam.statements.syntax.parser import parse
from stonefield.models.exam.statements.text.vocabulary import vocabulary
from stonefield.models.exam.statements.text.words import Lexer

READER = Path(__file__).parents[2] / "models/exam/statements"
GROWING = (
    "Петя и Ваня ходят по очереди, первым ходит Петя",
    "за ход можно добавить в любую кучу 1 камень или утроить любую кучу",
    "игра кончается, когда в кучах вместе не менее 47 камней",
    "побеждает тот, кто сделал последний ход",
    "вначале в первой куче 6 камней, во второй S, S ≤ 40",
    "найдите два значения S, при которых Петя выигрывает вторым ходом при любой игре Вани",
)
SHRINKING = (
    "можно убрать 2 камня или, если число чётно, уменьшить его в 2 раза",
    "нельзя повторять ход соперника",
    "выигрывает оставивший меньше 5 камней",
    "в куче S камней",
    "Ваня выиграл первым ходом после неудачного хода Пети",
    "укажите все S, когда это возможно",
    "запишите их по убыванию",
)
OUTSIDE = "дополнительно почти кроме лишь-бы около наоборот иногда обратно вдруг якобы примерно"
NAMED = "Петя Ваня Пети Вани Пете Петю S"

# Where a word may be added with no change, by its sense. Each is a synonym of what stands there,
# says again what is said, or is a wrong form of such a word. ^ is the start of a sentence.
COUNTED = "камень куча количество число размер значение сумма всего он их LETTER"
IS = "быть станет остаться уже теперь впервые"
KINDS = "такой целый натуральный неотрицательный искомый оба все начальный возможно различный"
KINDS += " единственный соответствовать найденный из число значение LETTER всего сумма какой ответ"
KINDS += " параметр"
SURE = "обязательно гарантированно"
DOUBLED = ("в", "на", "из", "за", "при", "или", "либо", "что", "S")  # typed twice by a slip
HARMLESS = {
    "^": "и но причем напомним примечание затем тогда теперь пусть известно считается говорить "
    "вариант тип часть сложности ошибка модуль ответы",
    "^ Петя и": "игрок 2 играть начало первый",
    "Ваня ходят по очереди, первым ходит Петя": "и но причем напомним примечание должен строго "
    "будет всегда начало игрок ровно",
    "добавить в любую кучу": "только выбор",
    "или утроить любую кучу": "только выбор может",
    "^ за ход можно добавить": "еще также он игрок каждый оба всегда свой любой очередной 1 или",
    "^ можно убрать 2 камня или, если": "еще также он игрок каждый оба всегда или по число ровно "
    "новый же но в может нацело сразу",
    "в любую кучу 1 камень или утроить любую кучу $": "1 по еще камень число или ровно новый же в "
    "размер добавить добавление утроить сразу",
    "если число чётно, уменьшить его в 2 раза $": f"{COUNTED} {IS} же то тогда может или ровно "
    "нацело",
    "^ игра кончается, когда": "это будет сразу считается же тогда только момент",
    "когда в кучах вместе не менее 47 камней $": f"{COUNTED} {IS} это оба все 2 оставить получить "
    "достигать строго из чем отметка равно причем",
    "побеждает тот, кто сделал последний ход $": "игра игрок свой же причем это его",
    "^ нельзя повторять ход соперника $": "игрок тот предыдущий последний который свой его делать",
    "^ выигрывает оставивший": "чтобы тот который кто он игрок игра достигать оставить делать "
    "записать смог получить первый же причем его",
    "оставивший меньше 5 камней $": f"{COUNTED} {IS} в строго оставить получить первый из "
    "чем отметка дойти",
    "вначале в первой куче 6 камней, во второй S, S ≤ 40 $": f"{COUNTED} из записано также быть "
    "будет сначала равно начальный и но причем при где теперь напомним примечание пусть известно "
    "считается говорить ровно же",
    "^ в куче S камней $": f"{COUNTED} табличка это игра начало первый в из записано также быть "
    "будет сначала равно начальный ровно запас",
    "^ найдите два значения S, при": f"{KINDS} должен найти тот",
    "^ укажите все S, когда": f"{KINDS} должен тот нацело",
    "которых Петя выигрывает вторым ходом при любой игре Вани $": f"{SURE} может мог победа "
    "стратегия возможность шанс гарантия выиграть выиграл в с на за после уже свой игра или ни "
    "только ровно же и причем возможно ответ вариант первый второй сам строго как из",
    "^ Ваня выиграл первым ходом после неудачного хода Пети $": "сразу может мог в с на за после "
    "уже свой игра или ни только ровно же нибудь неудачный первый сам причем строго как делать",
    "когда это возможно $": "может мог быть станет ситуация сразу первый ошибка бы вообще вариант "
    "игра развитие",
    "^ запишите их по убыванию $": "должен найти ответ оба и но причем записано",
}
RULES = """
    Партию открывает Ваня. Первым ходит Ваня. Действия чередуются. Игроки ходят в кучи по очереди.
    Игроки по очереди выполняют действия. Игрок делает ещё ход. Игрок делает два хода подряд.
    Каждый ход делается дважды. Играют три игрока. Петя ходит дважды. Петя пропускает первый ход.
    Первым ходом можно только добавлять. Ваня может только добавлять. Утраивать можно один раз.
    Следующим ходом можно добавить 5 камней. При этом можно добавить 5 камней.
    На этом игра кончается. Количество камней, которое можно добавить, не ограничено.
    Нельзя убирать больше камней, чем останется. Нельзя повторять ходы. Нельзя повторять кучу.
    Кучи должны быть разными. Кучи не должны совпасть. У каждого игрока своя куча.
    У каждого игрока есть только 9 камней. Камни берут из другой кучи. В куче не более 30 камней.
    Игра длится не более трёх ходов. Побеждает противник. Побеждает второй игрок. Это поддавки.
    Во всех заданиях S двузначное. S нечётно. S составное. Все ответы пишите через запятую.
    Результат переведите в двоичную систему. Ответ умножьте на 2. Запишите их число. Лимит 40.
    Игрок имеет выигрышную стратегию, если он может выиграть.
    Игрок имеет выигрышную стратегию, если он может выиграть при любых своих ходах.
    Игрок имеет выигрышную стратегию, если он может выиграть при некоторых ходах противника.
    Игрок имеет выигрышную стратегию, если противник может выиграть при любых ходах.
    Стратегия выигрышная, если она позволяет выиграть при любой игре противника за один ход.
    Ходы считаются с начала игры. Ваня всегда ошибается. Петя играет наоборот.
"""


def sentence(words):
    return f"{words[0].upper()}{words[1:]}."


def meaning(sentences, joint="\n"):
    """The game and its rivals, with how the answers are written. None for a refusal."""
    try:
        read = read_statement(joint.join(sentences))
    except NotUnderstood:
        return None
    readings = [read, *(rival for _, rival in read.rivals)]
    return [(x.game, [(y.count, y.falling, y.glue) for y in x.questions]) for x in readings]


@cache
def original(statement):
    found = meaning(map(sentence, statement))
    assert found is not None
    return found


@cache
def words():
    """One for each set of senses, since the reader tells words apart by nothing else."""
    forms = vocabulary().forms.items()
    small = {str(sorted(senses)): x for x, senses in forms if senses.get("NUMBER", 0) < 4}
    return [*small.values(), *NAMED.split(), *OUTSIDE.split()]


def gaps(statement):
    return [
        (statement, at, gap) for at, x in enumerate(statement) for gap in range(x.count(" ") + 2)
    ]


def is_harmless(word, before, after):
    senses = Lexer(word).tokens[0].senses.keys()
    if word in DOUBLED and word in (before, after):
        return True
    places = [f" {before} {after} ", " ^ " if before == "^" else None]
    return any(
        senses & set(allowed.split()) and (places[0] in f" {phrase} " or places[1] == f" {phrase} ")
        for phrase, allowed in HARMLESS.items()
    )


def skipped(statement, at, gap, word):
    """The sentence with the word in it, if that is read as if the word were not there."""
    old = statement[at].split()
    new = sentence(" ".join([*old[:gap], word, *old[gap:]]))
    lexer = Lexer(new)
    if any(clause.fact.has("gap") for clause in parse(lexer.text, lexer.tokens).clauses):
        return None  # as the whole would be, and sooner
    if is_harmless(word, *["^", *old, "$"][gap : gap + 2]):
        return None
    sentences = [new if index == at else sentence(x) for index, x in enumerate(statement)]
    return new if meaning(sentences) == original(statement) else None


def test_an_added_word_is_refused_or_changes_the_game_or_is_known_to_be_harmless():
    rng, places = random.Random(28), gaps(GROWING) + gaps(SHRINKING)
    tried = [skipped(*rng.choice(places), rng.choice(words())) for _ in range(800)]
    assert [x for x in tried if x] == []


@pytest.mark.slow
@pytest.mark.parametrize("statement", [GROWING, SHRINKING], ids=["growing", "shrinking"])
def test_so_is_each_word_in_each_gap(statement):
    tried = [skipped(*place, word) for place in gaps(statement) for word in words()]
    assert [x for x in tried if x] == []


def test_a_word_that_is_skipped_would_be_noticed(monkeypatch):
    monkeypatch.setitem(HARMLESS, "побеждает тот, кто сделал последний ход $", "")
    assert skipped(GROWING, 3, 4, "свой") == "Побеждает тот, кто сделал свой последний ход."


@pytest.mark.parametrize("rule", [x.strip() for x in RULES.split(".")[:-1]])
def test_an_added_sentence_with_a_rule_is_refused_or_changes_the_game(rule):
    rng = random.Random(rule)
    for at in (0, rng.randrange(1, len(GROWING)), len(GROWING)):
        sentences = [*map(sentence, GROWING)]
        sentences.insert(at, rng.choice(["{}.", "{}", "({})"]).format(rule))
        assert meaning(sentences, rng.choice(" \n")) != original(GROWING), sentences


@cache
def compiled():
    for name in ("clause", "between", "some_moves"):
        grammar().rule(name)
    return grammar()


def test_every_word_of_the_grammar_is_a_sense_of_the_vocabulary():
    named = {word for word in compiled().words if re.fullmatch("[а-я]+", word)}
    assert len(named) > 150
    assert [word for word in named if word not in vocabulary().senses(word)] == []


def test_every_label_that_is_read_is_one_that_the_grammar_makes():
    readers = {"has", "get", "all", "one", "values", "within", "precedes", "labelled"}
    read = set()
    for path in READER.glob("meaning/*.py"):
        for call in ast.walk(ast.parse(path.read_text("utf-8"))):
            if not isinstance(call, ast.Call):
                continue
            function, arguments = call.func, call.args
            if getattr(function, "id", "") == "map" and isinstance(arguments[1], ast.Tuple):
                function, arguments = arguments[0], arguments[1].elts
            owner = ast.unparse(getattr(function, "value", function))
            if getattr(function, "attr", "") in readers and "settings" not in owner:
                read |= {x.value for x in arguments if isinstance(x, ast.Constant) and x.value}
    assert len(read) > 100
    assert read - compiled().labels - compiled().words == {"gap"}  # which the parser makes
