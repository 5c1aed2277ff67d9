"""Turning `impossible` into a certificate: a case split whose leaves are lost games.

The searches keep no record, so a refutation is run again here: over whole rows if that is short,
and otherwise over single entries. Rows go first since they may use any game, while entries use a
fixed few, which on the largest fields do not suffice. A split that turns out not to matter to one
of its cases is replaced by that case, which keeps certificates short.
"""

import math
from dataclasses import dataclass, replace
from itertools import takewhile
from pathlib import Path

import numpy as np

from stonefield.search.field.proofs.entries import LOSSES, Ending, EntrySearch, Subtree
from stonefield.search.field.proofs.precheck import Obstacle
from stonefield.search.field.question import Question
from stonefield.search.field.rows.problem import RowProblem, rising
from stonefield.verify.field.heads import certificate_head
from stonefield.verify.field.kernels.screen import NEXT, ROW, STAGE
from stonefield.verify.field.plain import MAX_REQUIREMENTS, TITLE, split_line
from stonefield.verify.field.playing import play_game

MOST_CASES = 1_500_000

_FEW_CASES = 2_500  # a split over rows is tried this far first
_MOST_ROW_CASES = 300_000
_MOST_STEPS = 2_000_000_000
_MOST_DEPTH = 500
_MOST_ROWS_TO_COVER = 5_000_000  # that the checker must run through to list one row's cases


class TooLargeToCertify(Exception):
    """The answer stands on the search, but its proof is too long to write down."""


@dataclass
class _Proof:
    lines: list[str]
    rows: set[int]  # the rows that it relies on
    top: int | None  # the largest size that it needs; None if it needs every S


@dataclass(frozen=True)
class Refutation:
    """A question with no table, and why if that took no search."""

    question: Question
    obstacle: Obstacle | None = None


def certificate(refutation: Refutation) -> str:
    question, obstacle = refutation.question, refutation.obstacle
    instance = question.instance
    if instance.distance > instance.horizon:
        proof = _RowWriter(question).lost(instance.max_n, instance.max_m, instance.min_s)
    elif obstacle and obstacle.game:
        proof = _RowWriter(question).lost(*obstacle.game)
    elif obstacle:
        _RowWriter(question).check_size(obstacle.row, 0)
        proof = _Proof([f"split {obstacle.row}", "end"], set(), obstacle.row)
    else:
        try:
            proof = _by_rows(question, _FEW_CASES)
        except TooLargeToCertify:
            proof = _by_entries(question) or _by_rows(question, _MOST_ROW_CASES)
    top = proof.top and max(proof.top, instance.min_s)
    head = _head(question, top)
    if sum(line.startswith(("require", "condition")) for line in head) > MAX_REQUIREMENTS:
        raise TooLargeToCertify(f"its requirements take more than {MAX_REQUIREMENTS:,} lines")
    return "\n".join([*head, *proof.lines, ""])


def states(path: Path, refutation: Refutation) -> bool:
    """Whether the head of the certificate at `path` claims just what `refutation` does."""
    try:
        with path.open(encoding="utf-8") as file:
            lines = filter(None, map(split_line, file))
            title, *head = takewhile(lambda words: words != ["claim", "impossible"], lines)
        word = head[0][head[0].index("max-s") + 1]
        top = None if word == "all" else int(word[:20])
        if (top or math.inf) > (refutation.question.instance.max_s or math.inf):
            return False
        _, *due, _ = filter(None, map(split_line, _head(refutation.question, top)))
    except (OSError, ValueError, IndexError):
        return False
    return title[:-1] == TITLE.split() and head == due


def _head(question: Question, top: int | None) -> list[str]:
    """The lines before a proof that needs no S above `top`."""
    instance = question.instance
    last = top or instance.last_s
    kept = question.kept and question.kept.first(min(question.kept.plain, last))
    relevant = [requirement for requirement in question.requirements if requirement.low <= last]
    head = certificate_head(replace(instance, max_s=top), kept, relevant)
    if top != instance.max_s:
        head.append(f"# No table for MAXS = {top} means none for a larger MAXS.")
    return [*head, "claim impossible"]


def _by_rows(question: Question, most: int) -> _Proof:
    return _RowWriter(question, min(most, MOST_CASES)).split(question.first_s, 0, 0)


def _by_entries(question: Question) -> _Proof | None:
    """None if the games that the entry search plays do not suffice."""
    search = EntrySearch(question, MOST_CASES)
    outcome = search.advance(Subtree(), _MOST_STEPS)
    if outcome == Ending.UNFINISHED:
        raise TooLargeToCertify(f"no proof of up to {MOST_CASES:,} cases was found")
    if outcome == Ending.SURVIVED:
        return None
    lines, top = search.proof()
    return _Proof(lines, set(), top)


class _RowWriter:
    def __init__(self, question: Question, most: int = 0) -> None:
        self.question, self.most = question, most
        self.schedule = rising(question, question.last_row)
        self.problem = RowProblem(question, self.schedule)
        self.screener = self.problem.screener
        self.cases = 0

    def lost(self, n: int, m: int, s: int) -> _Proof:
        screener, horizon = self.screener, self.question.instance.horizon
        end, _ = play_game(screener.rows, screener.space.board, n, m, s, horizon, True)
        return _Proof([f"{LOSSES[end]} {n} {m} {s}"], set(screener.last_loss()[2]), s)

    def split(self, z: int, stage: int, depth: int) -> _Proof:
        self.check_size(z, depth)
        screener, proof = self.screener, _Proof([f"split {z}"], set(), z)
        for page in self.problem.candidates.pages(z):
            for candidate in page.tolist():
                self.count_case()
                survivors = screener.screen(np.array([candidate]), stage, depth, 1, 0).survivors
                screener.choose(candidate, depth)
                if not survivors:
                    n, m, s = screener.notes.killers[0].tolist()
                    case = self.lost(n, m, s or int(self.schedule[stage]))
                elif survivors[0][NEXT]:
                    case = self.split(survivors[0][NEXT], survivors[0][STAGE], depth + 1)
                else:
                    raise RuntimeError("a table wins an instance that was found impossible")
                screener.reopen(z)
                if z not in case.rows:
                    return case
                proof.lines.append("  {} {} {} {}  {}".format(*candidate[ROW], case.lines[0]))
                proof.lines += ("  " + line for line in case.lines[1:])
                proof.rows |= case.rows - {z}
                proof.top = max(proof.top or 0, case.top or 0)
        proof.lines.append("end")
        return proof

    def check_size(self, z: int, depth: int) -> None:
        instance = self.question.instance
        ways_back = sum(side > 1 for side in (instance.max_n, instance.max_m))
        barred = ways_back if z >= instance.min_s else 0
        if depth > _MOST_DEPTH:
            raise TooLargeToCertify(f"its case split is more than {_MOST_DEPTH} rows deep")
        if z >= self.question.first_free and z ** (4 - barred) > _MOST_ROWS_TO_COVER:
            raise TooLargeToCertify(f"row {z} has too many cases for the plain checker to cover")

    def count_case(self) -> None:
        self.cases += 1
        if self.cases > self.most:
            raise TooLargeToCertify(f"it has more than {self.most:,} cases")
