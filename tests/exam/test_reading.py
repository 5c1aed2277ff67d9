"""Rules as people type them, and clear errors for the rest."""

import pytest

from stonefield.models import InputError
from stonefield.models.exam import heap_task, parse_game, read_game
from stonefield.models.exam.files import example_games
from stonefield.search.exam import ask

USUAL = {"start": "S", "range": "1..56", "moves": "+1,+4,*2", "end": "sum>=57"}
FILE = "start: S\nrange: 1..56\nmoves: +1, +4, *2\nend: S >= 57\nask: all:W2\n"


def usual(question="all:W2", **changes):
    return ask(heap_task(**USUAL | changes), question).text


def after(start, moves, **rules):
    task = heap_task(start, moves, **rules)
    return sorted({task.show(child) for child in task.game.moves(task.position(()))})


@pytest.mark.parametrize(
    ("key", "text"),
    [
        *(("moves", x) for x in (" + 1 , + 4 , * 2, ", "+1;+4;x2", "+1,+4,×2", "+1,+4,Х2")),
        *(("moves", x) for x in ("S+1, S+4, S*2", "+1, +4, +heap", "+1,+1,+4,=2a")),
        *(("end", x) for x in ("s ≥ 57", ">=57", "SUM => 57", "a>56", "сумма ⩾ 57", "not a<57")),
        *(("range", x) for x in ("1-56", "1 … 56", "1 ≤ S ≤ 56", "0<s<57", "[1; 56]", "S=1..")),
        *(("range", x) for x in ("S>0", "56>=S>=1", "1..500")),
        *(("start", x) for x in ("s", " (S) ", "K")),
        *(("question", x) for x in ("ALL : w2", "all:В2", "all:в2", "all:W2 & not L")),
    ],
)
def test_spellings(key, text):
    assert usual(**{key: text}) == "14 24 27"


@pytest.mark.parametrize(
    ("start", "moves", "expected"),
    [
        ("7", "−2, /2, /^2, /1.5, *1.5", ["10", "3", "4", "5"]),
        ("1", "-2, *1, +0, /^2", []),
        ("3", "=-heap+9, 3x+1", ["10", "6"]),
        ("3", "*2+1, =heap^2", ["7", "9"]),
        ("9", "-1..-3 if odd(new)", ["7"]),
        ("9", "-k^2 for k in 1..isqrt(heap)", ["0", "5", "8"]),
        ("2, 5", "+other", ["(2, 7)", "(7, 5)"]),
        ("2, 5", "both-3, all+1", ["(3, 6)"]),
        ("2, 5", "a=b and b=a", ["(5, 2)"]),
        ("2, 5", "a-k and b+k for k in 1..3", ["(0, 7)", "(1, 6)"]),
        ("2, 5", "b*2 if heap>other", ["(2, 10)"]),
        ("0, 6", "/other", []),
        ("1, 0, 0", "-1 and other+1", ["(0, 0, 1)", "(0, 1, 0)"]),
        ("0,0,0,0,0,0,0,0,0,0,1", "h11+1", ["(0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 2)"]),
        ("19", "+digitsum(heap), -gcd(heap+1, 8), pass", ["15", "19", "29"]),
    ],
)
def test_moves(start, moves, expected):
    assert after(start, moves) == expected


def test_letters_name_heaps_only_where_that_is_plain():
    pairs = heap_task("K,S", "+1,*2", "K+S>=30", range="1..29")
    assert ask(pairs, "count:L1").text == "10"
    assert usual("all:W1", moves="+5", end="a>=2S0") == "1 2 3 4 5"


@pytest.mark.parametrize(
    ("changes", "cause", "pointed_at"),
    [
        ({"moves": "+1,%2"}, "unknown move '%2'", "%2"),
        ({"moves": "+1,^2"}, "unknown move", "^2"),
        ({"moves": "+1,**2"}, "unknown move", "**2"),
        ({"moves": "+1,b+2"}, "unknown move", "b+2"),
        ({"moves": "+1,,*2"}, "a move is missing", ",*2"),
        ({"moves": "+1 +4 *2"}, "put commas", "1 +4 *2"),
        ({"moves": "+1*2"}, "put commas", "1*2"),
        ({"moves": "*2 +1"}, "put commas", "2 +1"),
        ({"moves": "+1,/0"}, "divides by zero", "0"),
        ({"moves": "+3..1"}, "write 1..3", "3..1"),
        ({"moves": "+1 and +2"}, "the same heap twice", "+2"),
        ({"moves": "+1 if heap"}, "expected a condition", "heap"),
        ({"moves": "+__import__('os')"}, "unknown name", "__import__('os')"),
        ({"range": "39..1"}, "write 1..39", "39..1"),
        ({"range": "57..60"}, "every start is already final", "57..60"),
        ({"range": "57.."}, "every start is already final", "57.."),
        ({"range": "S<=56"}, "lower bound", "S<=56"),
        ({"range": "K=1..4"}, "no unknown K", "K=1..4"),
        ({"start": "5"}, "no unknown", "1..56"),
        ({"start": "5,-1,S"}, "negative", "-1,S"),
        ({"end": "57"}, "expected a condition", "57"),
        ({"end": "1>0"}, "names no heap", "1>0"),
        ({"end": "b>=57"}, "unknown name 'b'", "b>=57"),
        ({"end": "sum>=2S"}, "S is unclear", "sum>=2S"),
        ({"start": "5,S", "end": "S>=45"}, "S is unclear", "S>=45"),
        ({"no_repeat": "mine"}, "opponent or own", "mine"),
        ({"question": "avg:L1"}, "unknown pick", "avg:L1"),
        ({"question": "min:L1&X2"}, "unknown class", "X2"),
        ({"question": "winner"}, "one start", "winner"),
        ({"start": "K,S", "question": "sum:L1"}, "sum(K+S)", "sum:L1"),
    ],
)
def test_errors_show_the_place_and_an_example(changes, cause, pointed_at):
    with pytest.raises(InputError) as error:
        usual(**changes)
    message, shown, caret, example = str(error.value).split("\n")
    assert message.startswith("--") and cause in message
    assert shown[caret.index("^") :] == pointed_at
    assert example.startswith("For example: --")


def test_an_end_without_a_value_names_the_position():
    with pytest.raises(InputError, match="end has no value at 9"):
        usual(end="60/(a-9)>70")


@pytest.mark.parametrize(
    "data",
    [
        FILE.replace("\n", "\r\n").encode("utf-8-sig"),
        FILE.encode("utf-16"),
        ("# Игра\n" + FILE.replace("start", "Начало").replace("moves", "ходы")).encode("cp1251"),
        FILE.replace(": ", " = ").upper().encode(),
        FILE.replace("+1, +4, *2", "“+1, +4”  # adding\n\n  move:\t*2").encode(),
        ("format: 1\ntitle: A game: the first\n[only part]\n" + FILE).encode(),
    ],
)
def test_files_however_saved(tmp_path, data):
    (tmp_path / "my.game").write_bytes(data)
    (part,) = read_game(tmp_path / "my.game")
    assert [ask(part.task, question).text for question in part.questions] == ["14 24 27"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (FILE + "movs: +2", "line 6: unknown key 'movs': did you mean 'moves'"),
        (FILE + "end: a>9", "line 6: end is given twice"),
        (FILE + "+2", "line 6: expected 'key: value'"),
        (FILE + "ask: min:Z", "line 6: unknown class"),
        (FILE.replace("+4", "4"), "line 3: unknown move '4'"),
        ("format: 2\n" + FILE, "line 1: this release reads game files of format 1"),
        ("", "no start"),
    ],
)
def test_file_errors_name_the_line(text, message):
    with pytest.raises(InputError, match=message):
        parse_game(text)


def test_parts_and_flags_replace_settings():
    main, other, single = parse_game(FILE + "[b]\nend: S>=29\nask: all:W1\n[c]\nstart: 28\n")
    assert (main.questions, other.questions, single.questions) == (("all:W2",), ("all:W1",), ())
    assert ask(other.task, "min:W1").text == "15"
    assert ask(single.task, "class").text == "L1"
    (part,) = parse_game(FILE + "[b]\nask: all:W1", overrides={"ask": ["min:L1"]})
    assert part.questions == ("min:L1",)


@pytest.mark.parametrize("name", example_games())
def test_examples_have_complete_answers_and_no_warnings(name):
    answers = [ask(part.task, question) for part in read_game(name) for question in part.questions]
    assert answers
    assert all(a.text and a.status == "complete" and not a.warnings for a in answers)
