"""Exported programs and packages, compiled and run. `.ci/packages` has Kattis's tool check more."""

import random
import subprocess
import sys
from collections import Counter

import pytest

from stonefield.cli.contest import Unsolved, package_field, package_rectangles
from stonefield.models import InputError
from stonefield.models.field import Instance, Table, parse_table
from stonefield.models.field.programs import table_program
from stonefield.results import load_table
from stonefield.search.rectangles import judge_rectangles
from stonefield.verify.field import Reason, verify
from stonefield.verify.field.judging import judge_field
from stonefield.verify.programs import Limits

pytestmark = pytest.mark.slow

SMALL = Instance(4, 6, 4, 8, 14)
HALVES = "stonefield rule 1\n1: 0 1 0 0\n2, 4, ...: 1 z/2 (z-1)/3 0\n3, 5, ...: 0 2z/5 z-z/2 0\n"


def run(*command, text=""):
    return subprocess.run(command, input=text.encode(), capture_output=True)


@pytest.mark.parametrize("max_s", [1, 5, 100])
@pytest.mark.parametrize("name", ["published", "every-s-100", "contest-100", "halves"])
def test_a_python_program_prints_its_table(name, max_s):
    table = parse_table(HALVES) if name == "halves" else load_table(name)
    source = table_program(table, max_s, "python")
    assert run(sys.executable, "-S", "-c", source).stdout.decode() == str(table.first(max_s))
    if table.period:
        assert source.count("\n") < 20


def test_a_cpp_program_prints_its_rule(tmp_path, compiled):
    rule, source = parse_table(HALVES), tmp_path / "rule.cpp"
    source.write_text(table_program(rule, 1000, "cpp"))
    assert run(compiled(source)).stdout.decode() == str(rule.first(1000))
    assert source.read_text().count("\n") < 20


@pytest.fixture(scope="module")
def field(tmp_path_factory):
    package_field(folder := tmp_path_factory.mktemp("field"), SMALL)
    return folder


@pytest.fixture(scope="module")
def checker(field, compiled):
    return compiled(field / "output_validators/checker/checker.cpp")


def by_testlib(checker, folder, text, *more):
    (folder / "out").write_bytes(text.encode())
    return run(checker, "/dev/null", folder / "out", "/dev/null", *more)


def test_the_checker_agrees_with_the_verifier(checker, tmp_path):
    rng, seen = random.Random(1), Counter()
    winner = list(load_table("every-s-100").first(SMALL.max_s))
    for _ in range(200):
        rows = list(winner)
        for z in rng.sample(range(1, SMALL.max_s + 1), rng.choice((1, 1, 2))):
            ways = rng.choice(([1, 2], [1, 2], [1, 2, 4], range(5)))
            sent = Counter(rng.choices(ways, k=z))
            rows[z - 1] = [sent[way] for way in range(4)]
        table = Table(rows)
        lost = verify(table, SMALL, jobs=1).failure
        done = by_testlib(checker, tmp_path, str(table))
        assert done.returncode == bool(lost), table
        message = "the table wins every game"
        if lost:
            message = f"N = {lost.n}, M = {lost.m}, S = {lost.s}: {lost.reason}"
        assert done.stderr.decode() == message + "\n", str(table)
        seen[lost and lost.reason] += 1
        winner = winner if lost else rows
    assert seen[None] > 15 and all(seen[reason] for reason in Reason)


@pytest.mark.parametrize(
    ("old", "new", "code"),
    [
        ("\n", " \r\n", 0),
        ("\n", " ", 2),
        ("\n", "\n\n", 2),
        ("\n", "\n0 1 1 0\n", 2),
        *(("0 ", f"{word} ", 2) for word in ("0.0", "+0", "-0", "00", "-", "\0", "9" * 41, "")),
        *(("0 ", f"{word} ", 1) for word in (-1, 9, 2**32, 2**64)),
    ],
)
def test_the_checker_reads_as_the_judge_does(field, checker, tmp_path, old, new, code):
    text = (field / "data/secret/1.ans").read_text().replace(old, new)
    assert by_testlib(checker, tmp_path, text).returncode == code
    judged = judge_field(["cat", tmp_path / "out"], SMALL, limits=Limits(20, 64))
    assert judged.verdict == ("accepted", "wrong answer", "presentation error")[code]


@pytest.mark.parametrize(
    ("arguments", "code", "report"),
    [
        ("--testset tests in out ans", 0, None),
        ("in --group 1 out ans --testset tests", 0, None),
        ("--group 1 in out ans report", 0, "the table wins every game\n"),
        (
            "--group 1 in out ans report -APPES",
            0,
            '<?xml version="1.0"?><result outcome="accepted">',
        ),
        ("in out ans report other", 3, None),
        ("in out ans report -appes more", 3, None),
        ("in out ans --group", 3, None),
        ("in out ans missing/report", 3, None),
        ("--testset=tests in out ans", 3, None),
        ("--other flag in out ans", 3, None),
    ],
)
def test_the_checker_takes_testlibs_arguments(field, checker, tmp_path, arguments, code, report):
    """The table follows a byte-order mark, which testlib skips."""
    table = b"\xef\xbb\xbf" + (field / "data/secret/1.ans").read_bytes()
    given = {"in": b"input", "out": table, "ans": b"answer"}
    for name, content in given.items():
        (tmp_path / name).write_bytes(content)
    assert subprocess.run([checker, *arguments.split()], cwd=tmp_path).returncode == code
    after = {path.name: path.read_bytes() for path in tmp_path.iterdir()}
    if report:
        assert after.pop("report").decode().startswith(report)
    assert after == given


def test_the_checker_follows_each_convention(field, checker, compiled, tmp_path):
    right, wrong = (field / "data/secret/1.ans").read_text(), "0 0 0 0\n" * SMALL.max_s
    kattis = [checker, field / "data/secret/1.in", field / "data/secret/1.ans", f"{tmp_path}/"]
    assert [run(*kattis, text=text).returncode for text in (right, "", wrong)] == [42, 43, 43]
    assert (tmp_path / "judgemessage.txt").read_text() == "N = 1, M = 2, S = 4: stuck\n"
    assert by_testlib(checker, tmp_path, wrong, tmp_path / "report", "-appes").returncode == 1
    assert 'outcome="wrong-answer"' in (tmp_path / "report").read_text()
    assert run(checker).returncode == 3
    ejudge = compiled(field / "output_validators/checker/checker.cpp", "-DEJUDGE")
    assert [by_testlib(ejudge, tmp_path, t).returncode for t in (right, "", wrong)] == [0, 4, 5]


def test_the_rectangle_package(tmp_path, compiled):
    package_rectangles(tmp_path, max_points=30)
    answers = [path.read_text().split() for path in sorted(tmp_path.glob("data/sample/*.ans"))]
    assert answers == [list("4444"), list("54544545")]
    validator = compiled(tmp_path / "input_validators/validator.cpp")
    tests = list(tmp_path.glob("data/*/*.in"))
    assert {run(validator, text=path.read_text()).returncode for path in tests} == {42}
    bad = ["", "0\n", "1\n1 1", "1\n1  1\n", "1\n01 1\n", "1\n1 100001\n", "2\n1 1\n1 1\n"]
    assert {run(validator, text=text).returncode for text in [*bad, "1\n1 1\n\n"]} == {43}
    solver = compiled(tmp_path / "submissions/accepted/corners.cpp")
    judged = judge_rectangles([solver], max_points=30, limits=Limits(20, 256))
    assert (judged.verdict, judged.passed) == ("accepted", len(tests))


def test_only_an_untouched_package_is_overwritten(tmp_path):
    loser = "submissions/wrong_answer/published.cpp"
    assert loser in package_field(tmp_path, Instance(4, 6, 4, 8, 10))
    files = package_field(tmp_path, Instance(4, 6, 4, 8, 300))
    assert loser not in files and not (tmp_path / loser).exists()
    for name, cause in ("data/mine.in", "not from `stonefield"), ("problem.yaml", "been edited"):
        (tmp_path / name).write_text("mine")
        with pytest.raises(InputError, match=cause):
            package_field(tmp_path, SMALL)
        assert (tmp_path / name).read_text() == "mine"
        assert all((tmp_path / file).exists() for file in files)
        (tmp_path / name).unlink()


def test_no_package_is_written_without_a_winning_table(tmp_path):
    with pytest.raises(InputError, match="must win"):
        package_field(tmp_path / "a", SMALL, table=Table([(0, 0, 0, 0)] * 8))
    assert not (tmp_path / "a").exists()


@pytest.mark.slow  # compiles the search
def test_no_package_is_written_for_an_impossible_instance(tmp_path):
    with pytest.raises(Unsolved) as unsolved:
        package_field(tmp_path / "a", Instance(4, 6, 4, 8, 7))
    assert unsolved.value.impossible and not (tmp_path / "a").exists()


def test_the_command_searches_when_no_shipped_rule_wins(stonefield, tmp_path):
    done = stonefield("package", "field", "a", "--max-n=2", "--max-m=2", "--max-s=4", "--horizon=2")
    assert done.returncode == 0
    jury = load_table(tmp_path / "a/data/secret/1.ans")
    assert verify(jury, Instance(2, 2, 4, 4, 2))
