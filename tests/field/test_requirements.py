"""Users' constraints on rows, and those derived from the instance."""

import itertools
import random

import pytest

from stonefield.models import InputError
from stonefield.models.field import (
    Instance,
    Row,
    derived_requirements,
    parse_requirement,
    parse_table,
)
from stonefield.search.field.proofs.conditions import meets
from stonefield.search.field.question import Question
from stonefield.search.field.rows.candidates import Candidates
from stonefield.verify.field import plain
from stonefield.verify.field.heads import certificate_head
from tests.field.brute import every_row, random_condition, random_scope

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
        ("z=8, 4,6", [4, 6, 8]),
        ("z=1..3,9", [1, 2, 3, 9]),
        ("z=4,6,...", [4, 6, 8]),
        ("z = 1, 4, 7, …", [1, 4, 7]),
        ("z=1,3,...,7", [1, 3, 5, 7]),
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
        ("up=1 or down=1 and left=1", lambda r: r.up == 1 or (r.down == 1 and r.left == 1)),
        ("up=1 or down=1, left=1", lambda r: (r.up == 1 or r.down == 1) and r.left == 1),
        ("not up=1 and down=1", lambda r: r.up != 1 and r.down == 1),
        ("min(right, down) <= z/4", lambda r: min(r.right, r.down) <= 1),
        ("(up - 3)/2 = -1", lambda r: r.up in (1, 2)),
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
        ("z=3: right=1 or down", "expected a comparison"),
        ("z=3: not right", "expected a comparison"),
        ("z=3: (right=1, down=1)", "more than one value"),
        ("z=3: (right=1 or down=1", "expected '\\)'"),
        ("z=3: min(right)=1", "two values or more"),
        ("z=3: right=z/0", "divides by zero"),
        ("z=3: right=z%(z-z)", "divides by zero"),
        ("z=3: right=z/down", "not by a variable"),
        ("z=3: right=7%z", "not by a variable"),
        ("z=3: z/1001/1001=0", "divisors may multiply"),
        ("z=3: max(z*999999999,1)*999999999>0", "numbers go up to"),
        ("z=4,...: right=1", "two sizes or more"),
        ("z=4,6,9,...: right=1", "equal steps"),
        ("z=6,4,...: right=1", "equal steps"),
        ("z=4,6,...,9: right=1", "do not reach 9"),
        ("z=4,,6: right=1", "before the colon"),
        ("z>=4,6: right=1", "before the colon"),
        ("z=1,000: right=1", "with no comma"),
        ("z=0,3: right=1", "names no row"),
        ("z=1..2000,3000: right=1", "at most 1,000 sizes"),
        ("z=3: rigth=2", "unknown name 'rigth'"),
        ("z=3: right*down=2", "not linear"),
        ("z=3: right=(down=1)", "not a condition"),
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
    _, shown, caret, example = str(error.value).split("\n")
    assert "z>=7: right=2, down=z-3" in example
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


def random_wish(rng, depth):
    (scope, covers), (text, holds) = random_scope(rng, 9), random_condition(rng, depth)
    return parse_requirement(f"{scope}: {text}"), lambda row, z: not covers(z) or holds(row, z)


def test_the_evaluator_the_candidates_and_the_plain_checker_agree_with_python():
    rng, barred = random.Random(0), 0
    for _ in range(150):
        wish, meaning = random_wish(rng, 3)
        z = rng.randint(wish.low, wish.low + 1) if wish.low < 7 else rng.randint(1, 7)
        due = [row for row in every_row(z) if meaning(row, z)]
        barred += len(due) < len(every_row(z))
        assert [row for row in every_row(z) if wish.allows(row, z)] == due, wish
        assert all(wish.transposed().allows(row[::-1], z) for row in due), wish
        instance = Instance(1, 1, 9, 9)
        listed = Candidates(Question(instance, (wish,), seed=rng.randrange(2))).rows(z)
        assert sorted(listed) == due, wish
        head = [*certificate_head(instance, None, [wish]), "claim impossible"]
        claim, _ = plain.read_claim(filter(None, map(plain.split_line, head)))
        assert list(plain.Cases(claim).due(z, None)) == due, wish
    assert barred > 50


def test_candidates_skip_no_allowed_row_of_a_large_pile():
    rng, rows = random.Random(1), [(0, r, d, 0) for r in range(1, 45) for d in range(1, 46 - r)]
    for _ in range(60):
        text, holds = random_condition(rng, 2)
        candidates = Candidates(Question(Instance(), (parse_requirement(f"z>=4: {text}"),)))
        assert sorted(candidates.rows(45)) == [row for row in rows if holds(row, 45)], text


@pytest.mark.parametrize("tail", ["2, 4, ...: 0 z/2 1 0\n3, 5, ...: 0 1 z-2 0", "z>=2: 0 z-2 1 0"])
def test_a_tail_is_judged_for_every_size(tail):
    rule, rng, verdicts = parse_table(f"1: 0 1 0 0\n{tail}"), random.Random(2), []
    rows = rule.array(400).tolist()
    for _ in range(150):
        wish, meaning = random_wish(rng, 2)
        broken = next((z for z in range(1, 401) if not meaning(rows[z], z)), None)
        verdicts.append(meets(rule, wish, None))
        assert verdicts[-1] == (not broken), wish
        assert meets(rule, wish, 12) == (not broken or broken > 12), wish
    assert 30 < sum(verdicts) < 120


@pytest.mark.parametrize(
    ("text", "last"),
    [
        ("z>=4: right < 999999 or down > 1", 1_000_000),
        ("z>=4: min(right/7, 100000000) != 100000000", 700_000_001),
        ("z=5,12,...: z % 1000 != 999", 998),
    ],
)
def test_a_tail_that_breaks_a_requirement_only_far_out(text, last):
    rule, wish = parse_table("1: 0 1 0 0\nz>=2: 0 z-2 1 0"), parse_requirement(text)
    verdicts = [wish.allows_tail(rule, max_s) for max_s in (last, last + 1000, None)]
    assert verdicts == [True, False, False]
