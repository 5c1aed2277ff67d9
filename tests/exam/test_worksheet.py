"""Variants of tasks 19 to 21."""

import re
from dataclasses import replace
from functools import cache
from xml.etree import ElementTree

import pytest

from stonefield.models import InputError
from stonefield.models.exam import parse_game, read_statement
from stonefield.models.exam.task import task_of
from stonefield.models.exam.words.rules import rules_text
from stonefield.search.exam.classroom import Variant, worksheet, worksheet_html, worksheets
from stonefield.search.exam.statements import answer_statement

ONE_HEAP = "start: S\nmoves: +1,*2\nend: S>=20\n"


def key_from_the_words(statement):
    """The answers by a pupil's own program, from the numbers in a statement of the usual kinds."""
    rules = statement.split("\n")[0]
    steps = [int(n) for n in re.findall(r"(?:добавить|убрать) [^\d]*(\d+)", rules)]
    factor = int(re.search(r"в (\d) раза", rules)[1])
    end = int(re.search(r"не (?:менее|более) (\d+)", rules)[1])
    fixed = tuple(map(int, re.findall(r"в первой куче (\d+)", rules)))
    shrinks = "убрать" in rules

    def moves(heaps):
        for i, x in enumerate(heaps):
            new = [x - d for d in steps if d <= x] + [x // factor]
            for y in new if shrinks else [x + d for d in steps] + [x * factor]:
                yield (*heaps[:i], y, *heaps[i + 1 :])

    @cache
    def wins(heaps, plies):
        """Whether whoever makes move number `plies` can win by then."""
        if (sum(heaps) <= end) if shrinks else (sum(heaps) >= end):
            return plies % 2 == 0
        return plies > 0 and (any if plies % 2 else all)(wins(x, plies - 1) for x in moves(heaps))

    starts = [(*fixed, s) for s in range(1, 20 * end) if not wins((*fixed, s), 0)]
    bad = [x for x in starts if any(wins(y, 1) for y in moves(x))]
    lost, won, lost_later = (
        [x for x in starts if wins(x, n) and not wins(x, n - 2)] for n in (2, 3, 4)
    )
    chosen = (bad if "неудачного" in statement else lost)[:1], won[:2], lost_later[:1]
    return tuple(" ".join(str(heaps[-1]) for heaps in found) for found in chosen)


def test_keys_are_right_whole_and_different():
    variants = worksheet(12, 3, kind="mixed", size="small")
    assert len({variant.answers for variant in variants}) == 12
    for variant in variants:
        assert [len(answer.split()) for answer in variant.answers] == [1, 2, 1]
        assert variant.answers == key_from_the_words(variant.statement)
        answers = answer_statement(read_statement(variant.statement))
        assert tuple(answer.text for answer in answers) == variant.answers


def test_a_seed_fixes_the_variants_and_a_larger_count_adds_to_them():
    first = worksheet(2, 1, size="small")
    assert worksheet(3, 1, size="small")[:2] == first != worksheet(2, 2, size="small")


@pytest.mark.parametrize(
    "game",
    [
        "start: S\nmoves: +1,*2\nend: S>=20\nwin-if: S<=30",
        "start: S\nmoves: +1,+2,*2\nend: S>=20\nno-repeat: opponent",
        "start: S\nrange: 6..\nmoves: -1..3, /2 if even(heap)\nend: S<=5",
        "start: 4,S\nrange: 7..\nmoves: -1,/^2\nend: sum<=10\n"
        "ask: max:BAD\nask: minmax:W2\nask: count:L2",
        "start: S\nmoves: +3,*2\nend: S>=40\nmisere: yes",
        "start: 9,S\nrange: 4..\nmoves: all-1,/2\nend: sum<=12",
        "start: 2,S\nmoves: +1,*2\nend: product>=40",
        "start: 3,S\nmoves: a+1,b+2,*2\nend: sum>=30",
    ],
)
def test_a_teachers_game_keeps_its_moves(game):
    (original,) = parse_game(game)
    for variant in worksheet(2, like=[original]):
        parts = parse_game(variant.game)
        assert len([question for part in parts for question in part.questions]) == 3
        assert {*parts[0].task.machine.rules.moves} == {*original.task.machine.rules.moves}


@pytest.mark.parametrize(
    ("game", "message"),
    [
        ("start: 5,9\nmoves: +1,*2\nend: sum>=N", "с одним неизвестным S"),
        (ONE_HEAP + "ask: all:L1", "нужны три вопроса"),
        (ONE_HEAP + "[19]\nask: all:L1\n[20]\nend: S>=30\nask: all:W2", "одна игра"),
        (ONE_HEAP + "ask: all:D\n" * 3, "нашлось 0 из 2"),
        (ONE_HEAP + "moves: +digitsum(heap)", "условие такой игры"),
    ],
)
def test_a_game_that_cannot_be_varied_is_refused(game, message):
    with pytest.raises(InputError, match=message):
        worksheet(2, like=parse_game(game))


def test_a_wrong_key_is_never_printed(monkeypatch):
    ask = worksheets.ask

    def off_by_one(*arguments, **options):
        answer = ask(*arguments, **options)
        return replace(answer, numbers=tuple(x + 1 for x in answer.numbers))

    monkeypatch.setattr(worksheets, "ask", off_by_one)
    with pytest.raises(RuntimeError, match="naive solver disagrees"):
        worksheet(1, size="small")


def test_a_statement_of_another_game_is_never_printed(monkeypatch):
    def as_misere(task):
        return rules_text(task_of(replace(task.rules, misere=True)))

    monkeypatch.setattr(worksheets, "rules_text", as_misere)
    with pytest.raises(InputError, match="можно понять иначе"):
        worksheet(1, size="small")


def test_the_key_has_its_own_sheet_and_text_stays_text():
    variant = Variant("<b>\nЗадание 19. <i>\nЗадание 20. &\nЗадание 21. ?", "", ("7", "<u>", "9"))
    *sheets, key = ElementTree.fromstring(worksheet_html([variant]))
    assert [cell.text for cell in key.iter("td")] == ["7", "<u>", "9"]
    assert "<b>" in "".join(sheets[0].itertext()) and "7" not in "".join(sheets[0].itertext())


def test_the_command(stonefield, tmp_path):
    done = stonefield("worksheet", "--count", 2, "--size", "small", "--out", "a.html", "--json")
    first, _ = done.json["variants"]
    assert stonefield("exam", "-", stdin=first["game"]).stdout.splitlines() == first["answers"]
    assert "Вариант 2" in (tmp_path / "a.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("--count", 0), "от 1 до 200"),
        (("no.game",), "такого файла нет"),
        (("one-heap", "--size", "small"), "уберите --kind"),
    ],
)
def test_bad_flags(stonefield, arguments, message):
    done = stonefield("worksheet", *arguments)
    assert (done.returncode, done.stdout) == (2, "") and message in done.stderr


def test_no_answer_is_on_the_lower_bound():
    for variant in worksheet(14, 1, kind="mixed"):
        (low,) = {part.task.unknowns["S"].low for part in parse_game(variant.game)}
        assert str(low) not in " ".join(variant.answers).split()


def test_a_varied_window_can_still_be_passed():
    game = "start: S\nmoves: +2,*3\nend: S>=45\nwin-if: S<=112\nask: min:L1\nask: count:W2\n"
    for variant in worksheet(12, 1, like=parse_game(f"{game}ask: minmax:L2")):
        end, top = map(int, re.findall(r"не (?:менее|более) (\d+)", variant.statement))
        assert 3 * (end - 1) > top
