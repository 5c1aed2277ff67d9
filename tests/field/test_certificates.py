"""Certificates: sound ones are accepted, and no change that breaks the proof goes unseen."""

import functools
import itertools
import lzma
import re
import subprocess
import sys
from pathlib import Path

import pytest

from stonefield.models import InputError
from stonefield.models.field import Instance
from stonefield.results import load_table
from stonefield.search.field import TooLargeToCertify, certify, count, search
from stonefield.search.field.proofs import certificate
from stonefield.verify.field import check_certificate, check_table, claim_of_win, plain, sharing
from stonefield.verify.field.certificates import is_certificate, refutes

PUBLISHED = load_table("published")
SMALL = Instance(2, 2, 2, 2, 4)
TITLE = "stonefield certificate 2\n"
GAME = re.compile(r"(stuck|late|leaves) (\d+) (\d+) (\d+)")


@functools.cache
def proof(instance, require=()):
    return certify(search(instance, engine="backtrack", require=require, jobs=1))


def forged(head, body):
    return check_certificate(f"{TITLE}{head}\n{body}")


@pytest.mark.parametrize("instance", [Instance(horizon=99), Instance(min_s=3), Instance(min_s=2)])
def test_the_headline_impossibilities_are_certified(instance):
    assert refutes(proof(instance), instance)


def test_the_stored_certificates_of_format_1_prove_what_they_did():
    folder = Path(__file__).parents[1] / "data/certificates"
    refutation = (folder / "format-1.cert").read_text("utf-8")
    win = (folder / "format-1-wins.cert").read_text("utf-8")
    assert all(text.startswith("stonefield certificate 1\n") for text in (refutation, win))
    assert refutes(refutation, Instance(2, 3, 3, 3, 3))
    assert not check_certificate(refutation.replace("horizon 3", "horizon 9"))
    assert check_certificate(win).message == (
        "on fields up to 3 x 3, every S >= 4, H = 30: "
        "the table wins, in at most 6 moves (played S = 4 to 11)"
    )


def test_a_certificate_with_any_line_removed_or_doubled_is_refused():
    lines = [line for line in proof(SMALL).splitlines() if not line.startswith("#")]
    assert check_certificate("\n".join(lines)) and len(lines) > 10
    for k in range(len(lines)):
        assert not check_certificate("\n".join(lines[:k] + lines[k + 1 :])), lines[k]
        assert not check_certificate("\n".join(lines[: k + 1] + lines[k:])), lines[k]
        assert not check_certificate("\n".join(lines[:k])), "cut short"


def test_a_certificate_with_any_whole_case_removed_is_refused():
    lines = proof(Instance(2, 3, 3, 3, 3)).splitlines()
    depth = [len(line) - len(line.lstrip()) for line in lines]
    cases = [k for k, line in enumerate(lines) if line.split()[0].isdigit()]
    assert sum("split" in lines[k] for k in cases) > 3
    for k in cases:
        end = depth.index(depth[k], k + 1) if "split" in lines[k] else k
        checked = check_certificate("\n".join(lines[:k] + lines[end + 1 :]))
        assert not checked and "lacks the case" in checked.message


def test_a_certificate_with_any_game_altered_is_refused():
    text = proof(SMALL)
    games = list(GAME.finditer(text))
    assert len(games) == 5
    for game in games:
        reason, n, m, s = game.groups()
        others = [f"{other} {n} {m} {s}" for other in {"stuck", "late", "leaves"} - {reason}]
        others += [f"{reason} {rest}" for rest in (f"1 1 {s}", f"3 {m} {s}", f"{n} 3 {s}")]
        others += [f"{reason} {rest}" for rest in (f"0 {m} {s}", f"{n} {m} 1", f"{n} {m} 3", n)]
        for other in others:
            assert not check_certificate(text[: game.start()] + other + text[game.end() :]), other


def test_a_proof_moved_to_another_instance_holds_only_if_no_table_wins_there():
    accepted = refused = 0
    for source in (SMALL, Instance(2, 3, 3, 3, 3), Instance(2, 3, 4, 4, 2)):
        body = "claim" + proof(source).partition("claim")[2]
        for bounds in itertools.product((1, 2), (1, 2, 3), (2, 3, 4), (3, 4), (1, 2, 3, 4)):
            if bounds[2] <= bounds[3]:
                instance = Instance(*bounds)
                valid = forged(instance.flags.replace("--", ""), body).valid
                assert not valid or count(instance, jobs=1).count == 0, instance
                accepted, refused = accepted + valid, refused + (not valid)
    assert accepted > 3 and refused > 100


def test_the_cases_due_hold_every_row_of_every_winning_table():
    for bounds in [(1, 1, 1, 2, 0), (1, 2, 2, 3, 3), (2, 1, 2, 3, 3), (2, 2, 3, 3, 5)]:
        claim, (max_n, max_m, min_s, max_s, horizon) = plain.CertificateClaim(*bounds), bounds
        sizes = range(1, max_s + 1)
        rows = [[r for r in itertools.product(range(4), repeat=4) if sum(r) <= z] for z in sizes]
        games = [*itertools.product(range(1, max_n + 1), range(1, max_m + 1), sizes[min_s - 1 :])]
        due, winners = [set(plain.Cases(claim).due(z, None)) for z in sizes], 0
        for table in itertools.product(*rows):
            row = (None, *table).__getitem__
            if all(isinstance(plain.play(row, *game, horizon), int) for game in games):
                assert all(each in cases for each, cases in zip(table, due, strict=True))
                winners += 1
        assert winners


HEAD = "max-n 1 max-m 2 min-s 2 max-s 2 horizon 9"
IMPOSSIBLE = "claim impossible\n"


@pytest.mark.parametrize(
    ("head", "body", "message"),
    [
        (HEAD, IMPOSSIBLE, "cut short"),
        (HEAD, IMPOSSIBLE + "end", "expected `split Z`"),
        (HEAD, IMPOSSIBLE + "split 2\nend", "lacks the case"),
        (HEAD, IMPOSSIBLE + "split 3\nend", "no row 3"),
        (HEAD, IMPOSSIBLE + "split 0\nend", "no row 0"),
        (HEAD, IMPOSSIBLE + "split 2\n0 1 0 0 end", "no such case"),
        (HEAD, IMPOSSIBLE + "split 2\n0 1 0 0", "expected `split Z`"),
        (HEAD, IMPOSSIBLE + "split 2\n0 0 0 0 stuck 1 2 2", "no such case"),
        (HEAD, IMPOSSIBLE + "split 2\n0 1 0 0 split 2", "already split"),
        (HEAD, IMPOSSIBLE + "stuck 1 2 2", "reads row 2, which is not set"),
        (HEAD, IMPOSSIBLE + "split 2\n0 1 0 0 stuck 1 2 2", "reads row 1, which is not set"),
        (HEAD, IMPOSSIBLE + "late 1 99 2", "no such game"),
        (HEAD, "row 1 0 0 0 0\n" + IMPOSSIBLE + "stuck 1 2 1", "no such game"),
        (HEAD, "tail 1 0 0 0 0 stay\n" + IMPOSSIBLE + "stuck 1 2 2", "no tail"),
        (HEAD, "row 1 0 1 0 0\nclaim wins", "rows are missing"),
        (HEAD, "row 1 0 1 0 0\nrow 2 0 3 0 0\nclaim wins", "no row for 2 stones"),
        (HEAD, "row 1 0 1 0 0\nrow 2 0 2 1 -1\nclaim wins", "no row for 2 stones"),
        (HEAD, "row 2 0 2 0 0\nclaim wins", "expected `row 1`"),
        (HEAD, "tail 1 0 1 0 0 right\nrow 2 0 2 0 0\nclaim wins", "expected `row 2`"),
        (HEAD, "tail 1 0 1 0 0 sideways\nclaim wins", "line 3"),
        (HEAD, "tail 1 0 1 0 0 right\nrequire 1 1 1 0 0 0 0 -1 = 0\nclaim wins", "no `require`"),
        (HEAD, "tail 1 0 1 0 0 right\nclaim wins\nrow 1 0 0 0 0", "is over before this line"),
        (HEAD, "tail 1 0 0 0 0 stay\nclaim wins", "S = 2 is lost: stuck"),
        (HEAD, "tail 1 0 1 0 0 right", "the claim is missing"),
        (HEAD.replace("max-s 2", "max-s all"), "row 1 0 1 0 0\nclaim wins", "rows are missing"),
        (HEAD.replace("max-s 2", "max-s 1"), "row 1 0 0 0 0\nclaim wins", "no instance"),
        (HEAD.replace("max-n 1", "max-n 0"), "tail 1 0 0 0 0 stay\nclaim wins", "no instance"),
        (HEAD.replace("horizon 9", "horizon -1"), IMPOSSIBLE + "late 1 2 2", "no instance"),
        (HEAD.replace("9", "nine"), IMPOSSIBLE, "line 2"),
    ],
)
def test_false_proofs_are_refused(head, body, message):
    checked = forged(head, body)
    assert not checked and message in checked.message


@pytest.mark.parametrize(
    ("bounds", "body", "message"),
    [
        ((50, 50, 4, 100_000, 300), "split 100000\nend", "past the limit of 6,000,000 values"),
        ((50, 50, 4, 100_000, 300), "split 2000\nend", "lacks the case"),
        ((50, 50, 4, 10**6, 300), "split 1000000 down\nend", "lacks the case"),
        ((50, 50, 4, 10**20, 300), "split 4\nend", "S goes up to 1,000,000"),
        ((50, 50, 10**20, "all", 300), "split 4\nend", "S goes up to 1,000,000"),
        ((50, 50, 4, 9, 10**12), "late 2 2 4", "horizons go up to 100,000"),
        ((10**9, 50, 4, 9, 300), "late 2 2 4", "sides go up to 1,000"),
        ((50, 10**20, 4, 9, 300), "late 2 2 4", "sides go up to 1,000"),
        ((1000, 1000, 4, 9, 100_000), "slow down 1000 1000 4", "past the limit of 20,000,000"),
        ((1000, 2, 4, "all", 100_000), "slower down 9", "past the limit of 20,000,000"),
    ],
)
def test_what_is_past_a_limit_is_refused_at_once(bounds, body, message):
    head = "max-n {} max-m {} min-s {} max-s {} horizon {}".format(*bounds)
    checked = check_certificate(f"{TITLE}{head}\n{IMPOSSIBLE}{body}")
    assert not checked and message in checked.message


def test_blank_lines_cost_no_more_than_their_length():
    assert not is_certificate("0 1 0 0\n" + " \n" * 400_000, "a table")
    assert check_certificate("\n" * 400_000 + proof(SMALL))


def test_the_verdict_on_a_table_names_no_line():
    assert check_table(PUBLISHED, Instance(3, 3, 4, 9, 4)).message.startswith("game N = ")


def test_each_leaf_and_each_field_is_in_one_share():
    def faults(text):
        found = 0
        for k in range(3):
            try:
                plain.check(text, share=slice(k, None, 3))
            except plain.Invalid:
                found += 1
        return found

    text = proof(SMALL)
    assert faults(text) == 0
    for game in GAME.finditer(text):
        assert faults(text[: game.start()] + "stuck 1 1 2" + text[game.end() :]) == 1
    rightward = "tail 1 0 1 0 0 right\nclaim wins"
    for m in (2, 3, 4):
        assert faults(f"{TITLE}max-n 1 max-m {m} min-s 1 max-s 2 horizon {m - 2}\n{rightward}") == 1


def test_workers_say_what_one_process_says(monkeypatch):
    monkeypatch.setattr(sharing, "PATIENCE", 0)
    won = claim_of_win(load_table("every-s-100"), Instance(4, 5, 4, None, 30))
    late = f"{TITLE}max-n 1 max-m 2 min-s 1 max-s 2 horizon 0\ntail 1 0 1 0 0 right\nclaim wins"
    refuted = proof(SMALL)
    for text in (won, late, refuted, refuted.replace("late", "stuck")):
        done = []
        checked = check_certificate(text, done.append, jobs=2)
        assert checked == check_certificate(text)
        assert checked.valid == (text in (won, refuted))
        assert not checked or done[-1] > 0


def test_a_row_is_forgotten_when_its_split_ends():
    """Every row 1 is barred but the one that stays, so the first case is lost as it says."""
    only_staying = "require 1 1  1 1 1 1 0 0 = 0\n"
    first = "split 2\n0 1 0 0 split 1\n0 0 0 0 stuck 1 2 2\nend\n"
    checked = forged(HEAD, only_staying + IMPOSSIBLE + first + "0 1 1 0 stuck 1 2 2")
    assert checked.message == "line 9: the game reads row 1, which is not set"


def test_the_message_spells_out_all_that_is_assumed():
    instance = Instance(3, 3, 4, 9)
    result = search(instance, keep=PUBLISHED.first(2), require="z>=3: right=z-1, right=0", jobs=1)
    message = check_certificate(certify(result)).message
    assert "rows 1 to 2 as given" in message and "1*right-1*z+1 = 0 for z = 3 to 4" in message


def test_a_proof_refutes_only_instances_that_are_at_least_as_hard():
    text = proof(Instance(2, 3, 3, 3, 3))
    for harder in [(2, 3, 3, 3, 3), (3, 2, 3, 4, 3), (9, 9, 1, None, 2)]:
        assert refutes(text, Instance(*harder))
    for easier in [
        (2, 2, 3, 3, 3),
        (1, 9, 3, 3, 3),
        (2, 3, 4, 4, 3),
        (2, 3, 2, 2, 3),
        (2, 3, 3, 3, 4),
    ]:
        assert not refutes(text, Instance(*easier))
    instance = Instance(2, 2, 4, 4)
    assert not refutes(proof(instance, ("z=4: up=1",)), instance)
    assert not refutes(claim_of_win(PUBLISHED, instance), instance)


def test_a_proof_that_is_too_large_is_said_to_be(monkeypatch):
    with pytest.raises(TooLargeToCertify, match="row 5000 has too many cases"):
        certify(search(Instance(3, 3, 4, 5000), require="z=5000: up=1", jobs=1))
    monkeypatch.setattr(certificate, "MOST_CASES", 5)
    with pytest.raises(TooLargeToCertify, match="up to 5 cases"):
        certify(search(SMALL, jobs=1))


def test_a_found_table_has_no_certificate_of_impossibility():
    with pytest.raises(InputError, match="refutes nothing"):
        certify(search(Instance(2, 2, 4, 4), jobs=1))


def test_the_plain_checker_runs_alone_on_the_standard_library(tmp_path):
    source = Path(plain.__file__).read_text(encoding="utf-8")
    (tmp_path / "plain.py").write_text(source, encoding="utf-8")

    def run(text):
        (tmp_path / "c").write_text(text)
        command = [sys.executable, "-I", "-S", "plain.py", "c"]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    assert run(proof(SMALL)).stdout.endswith("no table wins\n")
    refused = run(proof(SMALL).removesuffix("end\n"))
    assert refused.returncode == 1 and "cut short" in refused.stderr


def test_a_compressed_certificate_is_checked_and_a_cut_one_is_bad_input(stonefield, tmp_path):
    packed = lzma.compress(certify(search(Instance(min_s=3), jobs=1)).encode())
    (tmp_path / "whole.xz").write_bytes(packed)
    (tmp_path / "cut.xz").write_bytes(packed[:-20])
    assert stonefield("check", "whole.xz", "--json").json["valid"] is True
    cut = stonefield("check", "cut.xz")
    assert cut.returncode == 2 and "cut.xz is damaged" in cut.stderr
