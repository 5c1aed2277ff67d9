"""Tables and rules as people save them: the right rows, or an error that says where and why."""

import json
import random

import pytest

from stonefield.models import InputError
from stonefield.models.field import Table, parse_table, read_table
from stonefield.results import load_table

RULE = load_table("published")
TABLE = RULE.first(40)  # long enough to be read in runs of lines
LARGE = RULE.first(1010)

PUBLISHED_PAGE = """\
| Количество | Вправо | Вниз |
|---|---|---|
| 1 | 1 | 0 |
| 2 | 2 | 0 |
| 3 | 0 | 3 |
| 4 | 2 | 1 |
| 5 | 1 | 2 |
| 6 | 2 | 2 |
| z ⩾ 7 | 2 | z−3 |
"""


def saved(form, above="", below="", table=TABLE):
    rows = ((z, table.row(z)) for z in range(1, table.plain + 1))
    lines = (form.format(*row, z=z, i=z - 1, stay=z - sum(row)) + "\n" for z, row in rows)
    return above + "".join(lines) + below


def changed(text, number, line):
    lines = text.split("\n")
    lines[number - 1 : number] = [] if line is None else [line]
    return "\n".join(lines)


CLEAN = saved("{} {} {} {}")
NUMBERED = saved("{z} {} {} {} {}")


@pytest.mark.parametrize(
    "form",
    [
        "{} {} {} {}",
        "  {:3} {:3} {:3} {:3}  ",
        "{}\t{}\t{}\t{}",
        "{},{},{},{}",
        "{}, {}, {}, {}",
        "{};{};{};{};;",
        ";{};{};{};{}",
        "{}\u00a0{}\u00a0{}\u200b {}",
        '"{}","{}","{}","{}"',
        '"{} {} {} {}"',
        "| {} | {} | {} | {} |",
        "│ {} │ {} │ {} │ {} │",
        "[{}, {}, {}, {}],",
        "({}, {}, {}, {}),",
        "{{{}, {}, {}, {}}},",
        "{} {} {} {}\n",
        "{} {} {} {}\r",
        "{} {} {} {}\n;;;",
        "{} {} {} {}  # row {z}",
        "{} {} {} {}  // a row",
        "# 9 9 9 9\n{} {} {} {}",
        "{:.1f} {:.1f} {:.1f} {:.1f}",
        "{:.3f} {:.3f} {:.3f} {:.3f}",
        "{:.18e} {:.18e} {:.18e} {:.18e}",
        "{},00;{},00;{},00;{},00",
        "{:03} {:03} {:03} {:03}",
        "{z} {} {} {} {}",
        "{z}: {} {} {} {}",
        "{z}. {} {} {} {}",
        "z={z}: {} {} {} {}",
        "{z} {1} {2}",
    ],
)
def test_rows_in_any_dress(form):
    assert parse_table(saved(form)) == TABLE
    assert parse_table(saved(form), max_s=25) == TABLE.first(25)


@pytest.mark.parametrize(
    ("header", "form"),
    [
        ("up right down left", "{} {} {} {}"),
        ("up right down left", "{z} {} {} {} {}"),
        ("Z,Up,Right,Down,Left", "{z},{},{},{},{}"),
        (",up,right,down,left", "{z},{},{},{},{}"),
        ("#,up,right,down,left", "{z},{},{},{},{}"),
        ("№;Вверх;Вправо;Вниз;Влево", "{z};{};{};{};{}"),
        ("left,down,right,up", "{3},{2},{1},{0}"),
        ("U D L R", "{0} {2} {3} {1}"),
        ("↑ ↓ ← →", "{0} {2} {3} {1}"),
        ("north south east west", "{0} {2} {1} {3}"),
        ("right down", "{1} {2}"),
        ("down right", "{2} {1}"),
        ("down;right", "{2},0;{1},0"),
        ("down right z", "{2} {1} {z}"),
        ("Количество\tВправо\tВниз", "{z}\t{1}\t{2}"),
        ("Кол-во камней;Вниз;Вправо", "{z};{2};{1}"),
        ("Number of stones, Down, Right", "{z}, {2}, {1}"),
        ("Pile size  Stones down  Stones right", "{z}  {2}  {1}"),
        ("pile_size,to_down,to_right", "{z},{2},{1}"),
        ("z,down (stones),right (stones)", "{z},{2},{1}"),
        ("# z down right", "{z} {2} {1}"),
        ("# down right up left", "{2} {1} {0} {3}"),
        ("# z: up right down left", "{} {} {} {}"),
        ("z right down stay", "{z} {1} {2} {stay}"),
        ("z,up,right,down,left,remarks", "{z},{},{},{},{},as in 2 or 3 others"),
        ("z,up,right,down,left,checked", "{z},{},{},{},{},"),
        ("z,up,right,down,left,total", "{z},{},{},{},{},{z}"),
        ("right;down;примечание", "{1};{2};да"),
        ("a,b,c,d", "{},{},{},{}"),
        ("Column1;Column2;Column3;Column4", "{};{};{};{}"),
    ],
)
def test_a_header_names_the_columns(header, form):
    assert parse_table(saved(form, header + "\n")) == TABLE


@pytest.mark.parametrize(
    "title",
    [
        "My table",
        "Таблица для поля 50 x 50",
        "50 x 50",
        "2024-01-05 12:30:45",
        "Table 2, saved on 05.01.2024",
        "N=50 M=50 H=300",
        "The pile walks down and its ones walk right",
        "# the pile walks down, then right",
        "Columns are up, right, down and left in that order",
        "sep=;",
        "=========",
    ],
)
def test_a_title_is_skipped(title):
    assert parse_table(f"{title}\n\n{CLEAN}") == TABLE
    assert parse_table(f"{title}\nup right down left\n{CLEAN}") == TABLE


def test_other_ways_to_wrap_a_table():
    rows = TABLE.array(40)[1:].tolist()
    assert parse_table(json.dumps(rows)) == TABLE
    assert parse_table(json.dumps(LARGE.array(1010)[1:].tolist())) == LARGE
    assert parse_table(f"```text\n{CLEAN}```") == TABLE
    assert parse_table(saved("  [{}, {}, {}, {}],", "table = [\n", "]")) == TABLE
    assert parse_table("\n".join(reversed(NUMBERED.splitlines()))) == TABLE
    assert parse_table("z up right down left\n0 0 0 0 0\n" + NUMBERED) == TABLE
    assert parse_table(CLEAN.replace("1", "１")) == TABLE
    header = "up right down left\n"
    assert parse_table(header + CLEAN.replace("0 2 27 0\n", "0 2 27 0\n" + header)) == TABLE


@pytest.mark.parametrize("mark", [",", ".", " ", "\u00a0", "\u202f", "'"])
@pytest.mark.parametrize("form", ["{z:_};{:_};{:_};{:_};{:_}", '"{:_}","{:_}","{:_}","{:_}"'])
def test_thousands_are_not_taken_for_fractions(mark, form):
    assert parse_table(saved(form, table=LARGE).replace("_", mark)) == LARGE


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1251"]
)
def test_encodings_and_line_ends(tmp_path, encoding, ending):
    text = saved("{z};{2};{1}", "Количество;Вниз;Вправо\n").replace("\n", ending)
    (tmp_path / "t.csv").write_bytes(text.encode(encoding))
    assert read_table(tmp_path / "t.csv") == TABLE


@pytest.mark.parametrize(
    "data",
    [
        "0 1 0 0\r\n".encode("utf-16-le"),
        "0\t1\t0\t0\n".encode("utf-16-be"),
        "0 1 0 0  # я\r\n\x1a".encode("cp1251"),
        b"BMSTU table\n0 1 0 0",
        ("# 456789" * 40_000 + "\nz Вниз Вправо\n1 0 1").encode("cp1251"),
    ],
    ids=["digits in UTF-16-LE", "in UTF-16-BE", "Ctrl-Z", "starts as a bitmap", "late Cyrillic"],
)
def test_files_that_give_little_sign_of_their_encoding(tmp_path, data):
    (tmp_path / "t.txt").write_bytes(data)
    assert read_table(tmp_path / "t.txt") == RULE.first(1)


@pytest.mark.parametrize("data", [b"PK\3\4\0\0\0\0\x08\0", CLEAN.encode() + b"\0\n"])
def test_a_binary_file_is_named(tmp_path, data):
    (tmp_path / "t.xlsx").write_bytes(data)
    with pytest.raises(InputError, match=r"t\.xlsx is not a text file"):
        read_table(tmp_path / "t.xlsx")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "has no rows"),
        ("up right down left\n", "has no rows"),
        (changed(CLEAN, 30, "0 -2 1 0"), "line 30: row 30 has a negative entry, right = -2"),
        (changed(CLEAN, 30, "0 −2 1 0"), "line 30: row 30 has a negative entry"),
        (changed(CLEAN, 30, "0 2 29 0"), "line 30: row 30 sends 31 stones from a pile of 30"),
        (changed(CLEAN, 2, "0 2 1 0"), "line 2: row 2 sends 3 stones"),
        (changed(CLEAN, 30, f"0 2 {2**32 + 1} 0"), "line 30: row 30 sends 4294967299"),
        (changed(CLEAN, 30, f"0 2 {2**64 + 1} 0"), "line 30: .* not a whole number"),
        (changed(CLEAN, 30, "0 2 1.5 0"), "line 30: '1.5' is not a whole number"),
        (changed(CLEAN, 30, "0 2 27"), "line 30: expected 4 values"),
        (changed(CLEAN, 30, "0,,27,0"), "line 30: a cell is empty"),
        (changed(CLEAN, 30, "..."), "line 30: expected 4 values"),
        (changed(CLEAN, 30, "#REF! 2 27 0"), "line 30: '#ref!' is not a whole number"),
        (changed(CLEAN, 30, "0 2 z-3 0"), "line 30: .* needs a label"),
        (changed(CLEAN, 30, "down right up left"), "line 30: this header differs"),
        (changed(NUMBERED, 30, None), "line 30: row 30 is missing before row 31"),
        (changed(NUMBERED, 30, "29 0 2 26 0"), "line 30: .* row 29 is already on line 29"),
        (saved("{i},{},{},{},{}", ",up,right,down,left\n"), "line 2: .* no pile of 0"),
        (saved("{1} {2}"), "line 1: two columns without a header"),
        (saved("{1},0;{2},0"), "line 1: two columns without a header"),
        (saved("{z} {1} {2} {stay}"), "line 1: .* If the first column is z, add a header"),
        (changed(saved("{1} {2} {stay}", "right down stay\n"), 31, "2 27 0"), "line 31: .*keeps 1"),
        (saved("{z} {2} {1}", "z dwon right\n"), "line 1: unknown column 'dwon'"),
        (saved("{z} {1} {1}", "z right down right\n"), "line 1: .* a column twice"),
        (saved("{z};{2};{1}", "Steine;unten;rechts\n"), "line 2: .* its names are unknown"),
        (saved("{z} {2} {1}", "Each line has a size, then down, and then right\n"), "says down"),
        pytest.param("1" * 100_000, "line 1: this is too long for a row", id="a long line"),
        ("right,down,note\n1,0,a\n2,,0\n", "line 3: a cell is empty"),
    ],
)
def test_bad_tables_are_refused_with_the_line(text, message):
    with pytest.raises(InputError, match=message):
        parse_table(text)


@pytest.mark.parametrize(
    "start",
    [
        "O 1 0 0",
        "O l 0 O",
        "0100",
        "0 1",
        "- 1 - -",
        "0 one 0 0",
        "#N/A 1 0 0",
        "Table: 0 1 0 0",
        "table = [[0, 1, 0, 0],",
        "d = [[0, 1, 0, 0],",
        "up right down left\nO l O O",
    ],
)
def test_a_damaged_first_row_is_never_taken_for_a_title(start):
    with pytest.raises(InputError, match=r"line [12]: "):
        parse_table(start + "\n" + "0 1 0 0\n" * 9, max_s=5)


def test_too_few_rows_say_what_to_do():
    with pytest.raises(InputError, match=r"line 40: .*row 41 is missing.*--max-s 40.*--from"):
        parse_table(CLEAN, max_s=100)
    assert parse_table(CLEAN, max_s=100, partial=True) == TABLE


@pytest.mark.parametrize(
    "text", [CLEAN + "0 99 0 0\nthe end", NUMBERED + "41 0 -1 0 0\n77 0 99 0 0\n"]
)
def test_rows_past_max_s_are_ignored(text):
    assert parse_table(text, max_s=40) == TABLE


def test_runs_of_lines_are_read_as_single_lines_are():
    """Blank lines keep the reader from taking lines in runs, and double every line's number."""

    def outcome(lines, gap, max_s):
        try:
            return parse_table("".join(gap + line + "\n" for line in lines), "", max_s)
        except InputError as error:
            place, cause = str(error).split(": ", 1)
            return int(place.split()[-1]) // (1 + len(gap)), cause.split("line")[0]

    rng, kinds = random.Random(0), set()
    for _ in range(200):
        form = rng.choice(["{} {} {} {}", "{z}: {} {} {} {}", "{z};{1};{2}", "| {z} | {1} | {2} |"])
        lines, k = saved(form).splitlines(), rng.randrange(40)
        numbers = rng.choices(range(30), (9, 9, *[1] * 28), k=4)
        lines[k] = form.format(*numbers, z=rng.choice((k + 1, k + 1, k, 0, 50)))
        max_s = rng.choice((None, 20, 40))
        result = outcome(lines, "", max_s)
        assert result == outcome(lines, "\n", max_s), lines
        kinds.add(type(result))
    assert kinds == {Table, tuple}


@pytest.mark.slow
def test_a_million_rows_are_read_and_no_more():
    table = RULE.first(1_000_000)
    assert parse_table(str(table)) == table
    with pytest.raises(InputError, match=r"^the table has more than 1,000,000 rows"):
        parse_table("0 0 0 0\n" * 1_000_001)


@pytest.mark.parametrize(
    "text",
    [
        str(RULE),
        PUBLISHED_PAGE,
        PUBLISHED_PAGE.replace("|", "\t").replace("z−3", "z - 3"),
        str(RULE.first(6)) + "z>=7: 0 2 z-3 0",
        str(RULE.first(6)) + "7+: 0, 2, z-3, 0",
        str(RULE).replace("...", "…").upper(),
        str(RULE.first(30)) + "31, 33, ...: 0 2 z-3 0\n32, 34, ...: 0 1+1 (2z-6)/2 0",
    ],
)
def test_the_published_rule_in_several_forms(text):
    assert parse_table(text).shortest() == RULE


@pytest.mark.parametrize(
    ("tail", "message"),
    [
        ("z>=2: 0 1 z-3 0", "line 2: .* first fails at z = 2: it has a negative entry, down = -1"),
        ("z>=2: 0 9-z 0 0", "line 2: .* first fails at z = 2: it sends 7 stones"),
        ("z>=2: 0 2-z/16 0 0", "line 2: .* first fails at z = 48: it has a negative entry"),
        ("z>=2: 0 z/2 2z/3-1 0", "line 2: .* first fails at z = 12: it sends 13 stones"),
        ("2, 4, ...: 0 1 1 0", "line 2: a tail of period 2 needs that many rows"),
        ("2, 4, ...: 0 1 1 0\n3, 6, ...: 0 1 1 0", "line 3: a tail of period 3"),
        ("2, 2, ...: 0 1 1 0", "line 2: a tail row starts with rising sizes"),
        ("z>=3: 0 1 1 0", "line 2: row 2 is missing"),
        ("z>=2: 0 1 1 0\n3: 0 1 1 0", "line 3: row 3 is already given by the tail"),
        ("z>=2: 0 1 1 0\nz>=2: 0 2 0 0", "line 3: .* row 2 is already on line 2"),
        ("z>=2: 0 1 z*z 0", "line 2: an entry must be like"),
        ("z>=2: 0 1 z/0 0", "line 2: an entry must be like"),
        ("z>=2: 0 1 z/17 0", "line 2: divisors in a rule go up to 16"),
        ("z>=2: 0 1 n-1 0", "line 2: unknown name 'n'"),
    ],
)
def test_bad_rules_are_refused_with_the_line(tail, message):
    with pytest.raises(InputError, match=message):
        parse_table("1: 0 1 0 0\n" + tail)


def test_what_a_tail_is_said_to_keep_is_checked():
    text = "z right down stay\n1 1 0 0\nz>=2 1 1 {}\n"
    assert parse_table(text.format("z-2")).row(9) == (0, 1, 1, 0)
    with pytest.raises(InputError, match=r"line 3: .* z = 3: it keeps 1 stones, not 0"):
        parse_table(text.format("0"))


def test_a_later_rule_format_is_refused():
    with pytest.raises(InputError, match="line 1: rule format 2 needs a newer Stonefield"):
        parse_table(str(RULE).replace("rule 1", "rule 2"))


@pytest.mark.parametrize("header", ["", "up right down left\n", "0,1,2,3\n"])
def test_a_saved_array_is_not_shifted_by_its_row_0(header):
    lines = "".join("{} {} {} {}\n".format(*row) for row in RULE.array(100).tolist())
    with pytest.raises(InputError, match="looks like a row for z = 0"):
        parse_table(header + lines)


def test_a_pile_of_1_may_still_wait():
    assert parse_table("0 0 0 0\n0 1 1 0\n")[2] == (0, 1, 1, 0)
    assert parse_table("1 0 0 0 0\n2 0 1 0 0\n")[2] == (0, 1, 0, 0)


@pytest.mark.parametrize(
    "text",
    [
        "0,1,2,3\n0,1,0,0\n0,2,0,0\n0,0,3,0\n",
        ",0,1,2,3\n1,0,1,0,0\n2,0,2,0,0\n3,0,0,3,0\n",
        "   up  right  down  left\nz\n1   0   1   0   0\n2   0   2   0   0\n3   0   0   3   0",
    ],
)
def test_what_pandas_writes_and_prints(text):
    assert list(parse_table(text)) == [(0, 1, 0, 0), (0, 2, 0, 0), (0, 0, 3, 0)]
