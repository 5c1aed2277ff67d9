"""A known table, in any mix of forms, reads back as itself or is refused. Never as another."""

import random

import pytest

from stonefield.models import InputError
from stonefield.models.field import Table, parse_table
from stonefield.results import load_table

RULE = load_table("published")
PARTS = ("up", "right", "down", "left")
WORDS = {
    "z": ["z", "Pile_size", "Количество", "n"],
    "up": ["up", "U", "↑", "Вверх"],
    "right": ["right", "R", "→", "Вправо"],
    "down": ["down", "D", "↓", "Вниз"],
    "left": ["left", "L", "←", "Влево"],
    "stay": ["stay", "keep", "Остаток", "stay"],
    "note": ["note", "remarks", "Примечание", "comment"],
}
FOREIGN = {"z": "Steine", "up": "oben", "right": "rechts", "down": "unten", "left": "links"}
COMPASS = {"z": "k", "up": "N", "right": "E", "down": "S", "left": "W"}
STYLES = [(" ", ""), (",", ""), (";", ""), ("\t", ""), (", ", ""), (" | ", "|"), ("   ", "")]
ABOVE = ["My table", "# saved 2024-01-05", "", "-----", "# it goes right, then down", "Best so far"]
NOTES = ["", "", "ok", "0", "1", "2 or 3", "1 0", "see 1.5"]


def known_table(rng, parts):
    """Tables that send everything one way are the ones most easily taken for a column of sizes."""
    favourite, rows = rng.choice([None, None, *parts]), []
    for z in range(1, rng.choice([1, 2, 4, 6, 25]) + 1):
        ways = [favourite or rng.choice([*parts, "stay"]) for _ in range(z)]
        rows.append([ways.count(part) for part in PARTS])
    return Table(rows)


def written(rng):
    """A table, its text, and whether the manual promises to read that text."""
    parts = rng.choice([PARTS, PARTS, ("right", "down"), ("right", "down", "left")])
    table = known_table(rng, parts)
    kind = rng.choice(["header", "header", "comment", "comment", "prose", "unknown", "none"])
    if kind == "none":
        columns = rng.choice([PARTS, ("z", *PARTS)] + [("z", *parts)] * (len(parts) == 2))
    else:
        extras = ["stay"] * (kind != "unknown" and rng.random() < 0.2)
        columns = ["z"] * (rng.random() < 0.6) + rng.sample(
            [*parts, *extras], len(parts) + len(extras)
        )
        columns += ["note"] * (kind in ("header", "comment") and rng.random() < 0.5)
    separator, edge = rng.choice(STYLES)
    language, foreign = rng.randrange(4), rng.choice([FOREIGN, COMPASS])
    names = [foreign[c] if kind == "unknown" else WORDS[c][language] for c in columns]
    unnamed_index = columns[0] == "z" and kind in ("header", "comment") and rng.random() < 0.2
    header = edge + separator.join(names[unnamed_index:]) + edge
    lines = rng.sample(ABOVE, rng.choice([0, 0, 1, 2]))
    lines += {"comment": [f"# {header}"], "prose": [f"# columns are {header}"], "none": []}.get(
        kind, [header]
    )
    gaps = rng.random() < 0.1  # a spreadsheet may leave its zeros out
    for z, row in enumerate(table, 1):
        cells = {"z": z, "stay": z - sum(row), "note": rng.choice(NOTES), **row._asdict()}
        texts = [
            str(cells[c] or "" if gaps and separator.strip(" ") else cells[c]) for c in columns
        ]
        lines.append(edge + separator.join(texts) + edge + rng.choice(["", "", "", "  # fine"]))
    promised = kind in ("header", "comment") and "z" in columns and not (gaps or unnamed_index)
    return table, "\n".join(lines), promised


def test_a_table_reads_back_as_itself_or_not_at_all():
    rng, read = random.Random(15), 0
    for _ in range(4000):
        table, text, promised = written(rng)
        try:
            found = parse_table(text)
        except InputError as error:
            assert not promised, f"{error}\n{text}"
        else:
            assert found == table, text
            read += 1
    assert read > 2000


def test_a_row_that_is_one_cell_short_lacks_its_note(stonefield):
    text = "# z right down note\n1 0 1\n2 0 2\n3 0 3\n4 0 4\n"
    assert parse_table(text) == Table([(0, 0, z, 0) for z in range(1, 5)])
    assert stonefield("verify", "-", "--max-n", 1, "--max-s", 4, stdin=text).returncode == 1
    assert parse_table(str(RULE).replace("down left", "down left note")) == RULE


SIZES, RIGHT, DOWN = "1 2 3 4 5 6 z ⩾ 7", "1 2 0 2 1 2 2", "0 0 3 1 2 2 z−3"
HEADER = "| Количество | Вправо | Вниз |\n"


@pytest.mark.parametrize(
    "text",
    [
        f"{HEADER}| {SIZES} |\n{RIGHT} |\n{DOWN} |\n",
        f"{HEADER}|---|---|---|\n| {SIZES} | {RIGHT} | {DOWN} |\n",
        f"| Количество |\nВправо |\nВниз |\n\n| {SIZES} |\n{RIGHT} |\n{DOWN} |\n",
        f"z down right\n{SIZES}\n{DOWN}\n{RIGHT}",
    ],
)
def test_a_column_to_a_line_as_a_web_page_gives_it(text):
    assert parse_table(text).shortest() == RULE


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"{HEADER}{SIZES}\n{RIGHT}", "line 3: a column is missing"),
        (f"{HEADER}{SIZES}\n{RIGHT} 2\n{DOWN}", "line 3: .* 3 of 7 values each"),
        (f"{HEADER}{SIZES}\n{RIGHT}\n{DOWN}\n{DOWN}", "line 5: .* 3 of 7 values each"),
        ("N S E W\n0 1 0 0", "line 2: .* its names are unknown"),
        ("Steine unten rechts\n1 1 0", "line 2: .* its names are unknown"),
        ("# columns: z d r\n1 1 0", "line 2: the text above says down, right"),
        ("# columns: right down left stay\n0 1 0 0", "line 2: the text above says right"),
        ("1 1 0  # down, right", "line 1: the text above says down, right"),
        ("# z down right\n# z right down\n1 1 0", "line 3: .* in two ways"),
        ("z down right\nz right down\n1 1 0", "line 2: this header differs"),
        ("1 1 0\n# z down right\n2 2 0", "line 2: this comment names the columns in another"),
        ("right down note\n1 0 1\n2 0 2", "line 2: the first column may be z"),
        ("right,down,note\n1,0,a\n,1,0", "line 3: a cell is empty"),
        ("z right down\n" + "0 0 0\n" * 99, "line 3: .* row 0 is already above"),
    ],
)
def test_what_could_be_read_in_two_ways_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        parse_table(text)


def test_a_sample_of_points_may_be_pasted_with_its_bars(stonefield):
    done = stonefield("rectangles", stdin="| 4 -1 -1 -1 -2 -2 -1 -2 -2 |")
    assert done.stdout.split() == ["4"] * 4
