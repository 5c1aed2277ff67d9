"""Users' constraints on rows, and those derived from the instance."""

import itertools

import pytest

from stonefield.models import InputError
from stonefield.models.field import Instance, Row, derived_requirements, parse_requirement
from stonefield.verify.field import plain

ROWS = [Row(*row) for row in itertools.product(range(7), repeat=4) if sum(row) <= 6]


@pytest.mark.parametrize(
    ("scope", "sizes"),
    [
        ("z=3", [3]),
        ("z>=7", [7, 8, 9]),
        ("z > 7", [8, 9]),
        ("Z ⩾ 8", [8, 9]),
        ("z<=2", [1, 2]),
        ("z<3", [1, 2]),
        ("z = 4..6", [4, 5, 6]),
    ],
)
def test_the_rows_that_a_requirement_covers(scope, sizes):
    requirement = parse_requirement(f"{scope}: up=1")
    assert [z for z in range(1, 10) if not requirement.allows((0, 0, 0, 0), z)] == sizes


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("right=2, down=z-3", lambda r: r.right == 2 and r.down == 3),
        ("right != down", lambda r: r.right != r.down),
        ("right<down", lambda r: r.right < r.down),
        ("right>down", lambda r: r.right > r.down),
        ("up+left<=1; stay>=2", lambda r: r.up + r.left <= 1 and sum(r) <= 4),
        ("1 <= right < 3", lambda r: r.right in (1, 2)),
        ("2*(right - 1) ≥ z − 3down", lambda r: 2 * r.right - 2 >= 6 - 3 * r.down),
        ("-stay = -1 and LEFT = 0", lambda r: sum(r) == 5 and not r.left),
        ("z = 5", lambda r: False),
    ],
)
def test_comparisons_mean_what_they_say(text, meaning):
    requirement = parse_requirement(f"z=6: {text}")
    assert [row for row in ROWS if requirement.allows(row, 6)] == list(filter(meaning, ROWS))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "add a colon"),
        ("right=2", "add a colon"),
        ("s=3: right=2", "before the colon"),
        ("z>=3..5: right=2", "before the colon"),
        ("z=6..4: right=2", "names no row"),
        ("z=0: right=2", "names no row"),
        ("z=1000001: right=2", "sizes go up to 1,000,000"),
        ("z=3:", "expected a number or a name"),
        ("z=3: right", "expected a comparison"),
        ("z=3: right=1 or down=1", "expected a comparison"),
        ("z=3: rigth=2", "unknown name 'rigth'"),
        ("z=3: right*down=2", "not linear"),
        ("z=3: right=z/2", "not linear"),
        ("z=3: right=(down=1)", "not linear"),
        ("z=3: right=1.5", "unexpected"),
        ("z=3: right=99999999999999999999", "numbers go up to"),
        ("z=3: right=len('ab')", "unknown name 'len'"),
    ],
)
def test_what_cannot_be_parsed_is_refused(text, message):
    with pytest.raises(InputError, match=f"--require: .*{message}"):
        parse_requirement(text)


def test_an_error_points_at_its_place():
    with pytest.raises(InputError) as error:
        parse_requirement("z>=7: right=2, dwon=z-3")
    _, shown, caret = str(error.value).split("\n")
    assert shown[caret.index("^") :] == "dwon=z-3"


@pytest.mark.parametrize(("max_n", "max_m"), [(1, 1), (1, 2), (2, 1), (2, 2)])
def test_derived_constraints_bar_just_the_rows_that_lose_on_two_cells(max_n, max_m):
    derived = derived_requirements(Instance(max_n, max_m, 6, 6))
    fields = [(n, m) for n, m in ((1, 2), (2, 1)) if n <= max_n and m <= max_m]
    for row in ROWS:
        table = {z: (0, z // 2, z - z // 2, 0) for z in range(2, 6)} | {6: row}
        wins = all(
            isinstance(plain.play({**table, 1: (0, m - 1, n - 1, 0)}.get, n, m, 6, 50), int)
            for n, m in fields
        )
        assert all(each.allows(row, 6) for each in derived) == wins, row
        assert all(each.allows((5, 0, 0, 0), 5) for each in derived), "rows below MINS are free"
