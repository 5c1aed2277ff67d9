"""The slow-column bound and the search over entries, held to literal play and to exact counts."""

import itertools
import random
from pathlib import Path

import msgspec
import pytest

from stonefield.models.field import Instance, Table, parse_requirement
from stonefield.search.field import certify, count, search
from stonefield.search.field.engines.backtrack import Backtracking
from stonefield.search.field.proofs import certificate
from stonefield.search.field.proofs.entries import Ending, EntrySearch, Subtree
from stonefield.search.field.proofs.slow import envelope_moves
from stonefield.search.field.question import Question
from stonefield.verify.field import check_certificate, plain
from stonefield.verify.field.certificates import refutes

SAMPLE = Path(__file__).parent.parent / "data/certificates/format-2.cert"


def random_row(rng, z, claim, backward):
    """A row that meets the derived constraints. It often sends nearly everything one way."""
    ranges = plain.Cases(claim).ranges(z)
    row = [values.start for values in ranges]
    ways = [way for way in range(4) if len(ranges[way]) > 1 and (backward or way in (1, 2))]
    for way in rng.sample(ways, len(ways)):
        spare = z - sum(row)
        row[way] += rng.choice((0, spare, spare, rng.randint(0, spare)))
    return tuple(row)


def length(rows, n, m, s):
    return plain.play(rows.__getitem__, n, m, s, 30, hasty=True)


@pytest.mark.parametrize(("c", "s", "n"), [(1, 3, 4), (1, 4, 3), (2, 4, 4), (3, 4, 3), (2, 3, 5)])
def test_on_a_column_the_fastest_of_all_tables_takes_as_long_as_the_envelope(c, s, n):
    choices = [
        [(up, 0, down, 0) for down in range(z + (z <= c)) for up in range(z - down + 1)]
        for z in range(1, s + 1)
    ]
    lengths = {length((None, *rows), n, 1, s) for rows in itertools.product(*choices)}
    assert min(lengths - {"stuck", "late", "leaves"}) == envelope_moves(n, s, c)


def test_the_formula_is_what_the_checker_plays():
    for n, s, c in itertools.product(range(1, 12), range(1, 16), range(1, 5)):
        stream = [s, *[0] * 12]
        for _ in range(n - 1):
            stream = plain.envelope(stream, c)
        assert n - 1 + max(d for d, stones in enumerate(stream) if stones) == envelope_moves(
            n, s, c
        )


def test_a_slow_leaf_never_holds_for_a_game_that_some_table_wins(seed=0):
    rng, won, tight = random.Random(seed), 0, 0
    while won < 500:
        n, m, min_s = rng.randint(1, 7), rng.randint(1, 3), rng.randint(2, 5)
        n, m = rng.sample((n, m), 2)
        s = min_s + rng.randint(0, 6)
        claim = plain.CertificateClaim(n + rng.randint(0, 1), m + rng.randint(0, 1), min_s, s, 0)
        backward = rng.random() < 0.4
        rows = {z: random_row(rng, z, claim, backward) for z in range(1, s + 1)}
        moves = length(rows, n, m, s)
        if isinstance(moves, str) or not moves:
            continue
        won += 1
        cases, hidden = plain.Cases(claim), rng.choice((0.1, 0.3, 0.8))
        for z, row in rows.items():
            cases.chosen[z] = tuple(None if rng.random() < hidden else part for part in row)
        for way in (plain.DOWN, plain.RIGHT):
            claim.horizon = moves
            assert not plain.is_slow(cases, way, n, m, s), (cases.chosen, rows, claim, n, m, way)
            claim.horizon = moves - 1
            tight += moves > n + m - 2 and plain.is_slow(cases, way, n, m, s)
    assert tight > 100


def test_a_pile_that_leaves_k_stones_behind_takes_a_move_more_than_the_envelope(seed=0):
    rng, tight = random.Random(seed), 0
    for _ in range(3000):
        n, z = rng.randint(2, 6), rng.randint(5, 11)
        claim = plain.CertificateClaim(n, 2, rng.randint(2, 4), None, 0)
        rows = {y: random_row(rng, y, claim, rng.random() < 0.2) for y in range(1, claim.min_s)}
        rows |= {y: (0, 1, y - 1, 0) for y in range(claim.min_s, z)}
        k = rng.randint(claim.min_s, z - 1)
        rows[z] = (0, k, z - k, 0)
        if isinstance(moves := length(rows, n, 1, z), int):
            cases = plain.Cases(claim)
            cases.chosen |= {y: rows[y] for y in range(1, claim.min_s)}
            claim.horizon = moves
            assert not plain.is_slower(cases, plain.DOWN, k)
            claim.horizon = moves - 1
            tight += plain.is_slower(cases, plain.DOWN, k)
    assert tight > 300


def random_question(rng):
    n, m = rng.sample((rng.randint(2, 5), rng.randint(1, 3)), 2)
    min_s = rng.randint(2, 4)
    instance = Instance(n, m, min_s, min_s + rng.randint(0, 1), n + m - 2 + rng.randint(0, 4))
    texts = ("z=3: down<=2", "z=2: left=1", "z<=3: up+left>=1", "z>=3: stay>=1", "z>=1: right!=2")
    requirements = tuple(map(parse_requirement, rng.sample(texts, rng.choice((0, 0, 1, 2)))))
    claim = plain.CertificateClaim(n, m, min_s, None, 0)
    rows = [random_row(rng, z, claim, False) for z in range(1, rng.choice((1, 1, min_s)))]
    return Question(instance, requirements, Table(rows) if rows else None)


def in_pieces(question):
    """The outcome when the search is stopped after every node, saved, and divided."""
    searcher, trees = EntrySearch(question), [Subtree()]
    while trees:
        tree = msgspec.json.decode(msgspec.json.encode(trees.pop()), type=Subtree)
        outcome = searcher.advance(tree, 1)
        if outcome == Ending.SURVIVED:
            return outcome
        if outcome == Ending.UNFINISHED:
            trees += filter(None, (tree, tree.split() if searcher.steps < 20_000 else None))
    return Ending.REFUTED


def test_the_entry_search_refutes_only_what_no_table_wins_and_proves_it(monkeypatch, seed=0):
    monkeypatch.setattr(certificate, "_FEW_CASES", 0)
    rng, refuted, words = random.Random(seed), 0, set()
    for _ in range(50):
        question = random_question(rng)
        require = [each.text for each in question.requirements]
        tables = count(question.instance, require=require, keep=question.kept, jobs=1).count
        outcome = EntrySearch(question).advance(Subtree(), 10**9)
        assert in_pieces(question) == outcome, question
        if outcome == Ending.REFUTED:
            text = certificate.certificate(certificate.Refutation(question))
            assert not tables and check_certificate(text), question
            refuted, words = refuted + 1, words | set(text.split())
    assert 10 < refuted < 45 and {"slow", "barred", "stuck", "late"} <= words


@pytest.mark.parametrize(
    "instance",
    [
        Instance(50, 10, 4, None, 74),
        Instance(10, 50, 4, None, 74),
        Instance(50, 2, 4, 4000, 74),
        Instance(50, 5, 4, 50, 72),
        Instance(50, 20, 4, None, 88),
        Instance(301, 3, 4, None, 450),
        Instance(2, 6, 4, None, 8),
    ],
    ids=str,
)
def test_narrow_fields_are_refuted_and_certified(instance):
    result = search(instance, jobs=1)
    assert result.status == "impossible" and refutes(certify(result), instance)


def test_the_bound_uses_requirements_and_given_rows(monkeypatch):
    """With no pile of two or three going wholly down, 50 x 10 needs 98 moves."""
    monkeypatch.setattr(certificate, "_FEW_CASES", 0)
    instance, keep = Instance(50, 10, 4, 60, 97), Table([(0, 0, 1, 0), (0, 1, 1, 0)])
    result = search(instance, keep=keep, require="z=3: down<=2", engine="backtrack", jobs=1)
    text = certify(result)
    assert text.endswith("claim impossible\nslow down 50 1 50\n") and check_certificate(text)


def test_the_stored_certificate_of_format_2_refutes_every_s_and_no_finite_max_s():
    text = SAMPLE.read_text("utf-8")
    assert text.startswith("stonefield certificate 2\n") and "slower down" in text
    assert refutes(text, Instance(2, 50, 4, None, 74))
    assert not refutes(text, Instance(50, 2, 4, 1_000_000, 74))
    assert not check_certificate(text.replace("horizon 74", "horizon 75"))
    assert not check_certificate(text.replace("certificate 2", "certificate 1"))
    assert check_certificate(text.replace("max-s all", "max-s 3701"))
    assert not check_certificate(text.replace("max-s all", "max-s 3700"))


def test_a_certificate_of_format_2_with_any_line_removed_or_doubled_is_refused():
    lines = SAMPLE.read_text("utf-8").splitlines()
    for k in range(0, len(lines), 11):
        assert not check_certificate("\n".join(lines[:k] + lines[k + 1 :])), lines[k]
        assert not check_certificate("\n".join(lines[: k + 1] + lines[k:])), lines[k]


@pytest.mark.parametrize(
    ("bounds", "proof", "fault"),
    [
        ((7, 2, 3, 9, 8), "slow down 7 1 9", None),
        ((2, 7, 3, 9, 8), "slow right 1 7 9", None),
        ((7, 2, 3, 9, 9), "slow down 7 1 9", "not late"),
        ((7, 2, 4, 9, 8), "slow down 7 1 9", "not late"),  # row 3 may go wholly down
        ((7, 1, 3, 9, 8), "slow down 7 1 9", "not late"),  # and here every row may
        ((7, 2, 3, 9, 8), "slow down 7 2 9", "not late"),
        ((7, 2, 3, 9, 8), "slow right 7 1 9", "not late"),
        ((7, 2, 3, 9, 8), "slow up 7 1 9", "expected"),
        ((7, 2, 3, 9, 8), "slow down 8 1 9", "no such game"),
        ((7, 2, 3, 9, 8), "slow down 7 1 10", "no such game"),
        ((7, 2, 3, "all", 9), "slower down 8", None),
        ((7, 2, 3, "all", 10), "slower down 800", "not late"),
        ((7, 2, 3, "all", 9), "slower right 8", "not late"),
        ((7, 2, 3, 9, 9), "slower down 8", "no such pile"),
        ((7, 1, 3, "all", 6), "slower down 8", "no such pile"),
        ((7, 2, 3, "all", 6), "slower down 2", "no such pile"),
        ((7, 2, 3, 9, 9), "barred 3", "breaks no requirement"),
        ((7, 2, 3, 9, 8), "split 3 stay", "expected"),
        ((7, 2, 3, 9, 8), "split 3 down\n1 slow down 7 1 9\nend", "lacks the case (2,)"),
        ((7, 2, 3, 9, 8), "split 3 down\n3 slow down 7 1 9", "no such case"),
        ((7, 2, 3, 9, 8), "split 3 down\n1 split 3 down", "already split"),
        ((7, 2, 3, 9, 8), "split 3 down\n1 late 7 2 3", "reads row 3, which is not set"),
    ],
)
def test_forged_leaves_are_refused(bounds, proof, fault):
    head = "max-n {} max-m {} min-s {} max-s {} horizon {}".format(*bounds)
    checked = check_certificate(f"stonefield certificate 2\n{head}\nclaim impossible\n{proof}")
    assert checked.valid if fault is None else not checked and fault in checked.message


def test_a_lost_task_never_reads_as_a_refutation():
    question, engine = Question(Instance(7, 3, 4, None, 11)), Backtracking()
    turns = 0
    while not engine.refuted:
        for task in engine.plan(question, 2, 600_000):
            task.work()
        assert not engine.refuted
        for task in engine.plan(question, 2, 600_000):
            task.then(task.work()[1])
        turns += 1
    assert turns > 2 and engine.entry_trees == [] and engine.trees
