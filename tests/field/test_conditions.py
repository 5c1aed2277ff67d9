"""Certificates of format 5, whose requirements are more than sums."""

from pathlib import Path

import pytest

from stonefield.models.field import Instance
from stonefield.search.field import TooLargeToCertify, certify, count, search
from stonefield.verify.field import check_certificate
from stonefield.verify.field.certificates import refutes

STORED = (Path(__file__).parents[1] / "data/certificates/format-5.cert").read_text()
EITHER = "right == 1 or down == 1"


def test_the_stored_certificate_is_valid_and_says_what_it_assumes():
    checked = check_certificate(STORED)
    assert checked and f"with {EITHER} for z = 4 to 5, " in checked.message
    assert "with right % 2 == 0 for z = 4 to 4 in steps of 2" in checked.message


def test_a_claim_under_a_condition_refutes_no_whole_instance():
    head = "stonefield certificate 5\nmax-n 5 max-m 5 min-s 4 max-s 4 horizon 12\n"
    text = head + "condition 4 4 1  z < 0\nclaim impossible\nsplit 4\nend\n"
    assert check_certificate(text) and not refutes(text, Instance(5, 5, 4, 4, 12))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("certificate 5", "certificate 2", "expected `row 1`"),
        ("claim impossible", "row 1 0 1 0 0\ntail 2 0 1 1 0 down\nclaim wins", "takes no"),
        (f"condition 4 5 1  {EITHER}", "", "lacks the case"),
        (f"4 5 1  {EITHER}", f"4 5 2  {EITHER}", "lacks the case"),
        (f"4 5 1  {EITHER}", f"4 4 1  {EITHER}", "lacks the case"),
        (f"4 5 1  {EITHER}", f"4 5 0  {EITHER}", "no sizes"),
        (f"4 5 1  {EITHER}", f"5 4 -1  {EITHER}", "no sizes"),
        (EITHER, "right == 1 or down <= 2", "lacks the case"),
        (EITHER, "right == 1 and down == 1", "no such case"),
        (EITHER, "", "invalid syntax"),
        (EITHER, "right = 1", "invalid syntax"),
        (EITHER, "right", "expected comparisons"),
        (EITHER, f"{EITHER} or False", "expected comparisons"),
        (EITHER, "0 < right < 2 or down == 1", "expected comparisons"),
        (EITHER, "right is 1 or down == 1", "expected comparisons"),
        (EITHER, "right == True or down == 1", "expected numbers"),
        (EITHER, "right == 1.0 or down == 1", "expected numbers"),
        (EITHER, "right / 1 == 1 or down == 1", "expected numbers"),
        (EITHER, "right ** 9 == 1 or down == 1", "expected numbers"),
        (EITHER, "z == 0 or rigth == 1", "expected numbers"),
        (EITHER, "min(right) == 1", "expected numbers"),
        (EITHER, "min(right, down, key=z) == 1", "expected numbers"),
        (EITHER, "abs(right, down) == 1", "expected numbers"),
        (EITHER, "ｒight == 1 or down == 1", "ASCII"),
        (EITHER, "right // (z - 4) == 1", "by zero"),
        pytest.param(EITHER, "- " * 2000 + "z == 1", "line 7", id="deep"),
        pytest.param(EITHER, "- " * 4900 + "z == 1", "line 7", id="deeper"),
        pytest.param(EITHER, "z + " * 3000 + "z == 1", "up to 10,000 characters", id="long"),
    ],
)
def test_a_forged_certificate_is_invalid(old, new, message):
    assert old in STORED
    checked = check_certificate(STORED.replace(old, new))
    assert not checked and message in checked.message


@pytest.mark.parametrize(
    ("condition", "valid"),
    [("down == 9 or z == 0", True), ("down == 9 or right == 9", False), ("stay == 9", False)],
)
def test_a_row_is_barred_only_by_entries_that_are_set(condition, valid):
    head = "stonefield certificate 5\nmax-n 2 max-m 2 min-s 4 max-s 4 horizon 9\n"
    proof = "split 4 down\n1 barred 4\n2 barred 4\n3 barred 4\nend\n"
    text = f"{head}condition 4 4 1  {condition}\nclaim impossible\n{proof}"
    assert check_certificate(text).valid == valid


@pytest.mark.parametrize(
    ("require", "version"),
    [
        ("z=4,6: not (right < 9/2 or down < 2)", 2),
        ("z=4,6,...: right > 3", 5),
        ("z=4: right > 3 or down > 3", 5),
    ],
)
def test_only_a_requirement_that_needs_it_takes_format_5(require, version):
    text = certify(search(Instance(3, 3, 4, 6), require=require, jobs=1))
    assert text.startswith(f"stonefield certificate {version}\n") and check_certificate(text)


def test_no_certificate_is_written_that_the_checker_would_find_too_long():
    require = ["z=1..999,1000: up<=z, left<=z", "z=1000: stay=z"]
    with pytest.raises(TooLargeToCertify, match="more than 1,000 lines"):
        certify(search(Instance(2, 2, 4, 1000), require=require, jobs=1))


def test_a_known_count():
    assert count(Instance(max_s=9), require="z>=5: right=1 or down=1", jobs=1).count == 82
