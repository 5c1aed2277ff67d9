"""Turning `impossible` into a certificate: a case split over rows whose leaves are lost games.

The search keeps no record, so the refutation is run again here. A split whose row turns out not
to matter to one of its cases is replaced by that case, which keeps certificates short.
"""

from dataclasses import dataclass, replace

import numpy as np

from ....verify.field.certificates import certificate_head
from ....verify.field.kernels.screen import NEXT, ROW, STAGE
from ....verify.field.kernels.simulator import LATE, LEAVES, STUCK
from ....verify.field.playing import play_game
from ..question import Question
from ..rows.problem import RowProblem, rising
from .precheck import Obstacle

MOST_CASES = 300_000

_MOST_DEPTH = 500
_MOST_ROWS_TO_COVER = 5_000_000  # that the checker must run through to list one row's cases
_WORDS = {STUCK: "stuck", LATE: "late", LEAVES: "leaves"}


class TooLargeToCertify(Exception):
    """The answer stands on the search, but its proof is too long to write down."""


@dataclass
class _Proof:
    lines: list[str]
    rows: set[int]  # the rows that it relies on
    top: int  # the largest size that it names


@dataclass(frozen=True)
class Refutation:
    """A question with no table, and why if that took no search."""

    question: Question
    obstacle: Obstacle | None = None


def certificate(refutation: Refutation) -> str:
    question, obstacle = refutation.question, refutation.obstacle
    writer = _Writer(refutation)
    instance = question.instance
    if instance.distance > instance.horizon:
        proof = writer.lost(instance.max_n, instance.max_m, instance.min_s)
    elif obstacle and obstacle.game:
        proof = writer.lost(*obstacle.game)
    elif obstacle:
        writer.check_size(obstacle.row, 0)
        proof = _Proof([f"split {obstacle.row}", "end"], set(), obstacle.row)
    else:
        proof = writer.split(question.first_s, 0, 0)
    top = max(proof.top, instance.min_s)
    kept = question.kept and question.kept.first(min(question.kept.plain, top))
    relevant = [requirement for requirement in question.requirements if requirement.low <= top]
    head = certificate_head(replace(instance, max_s=top), kept, relevant)
    note = [f"# No table for MAXS = {top} means none for a larger MAXS."] * (top != instance.max_s)
    return "\n".join([*head, *note, "claim impossible", *proof.lines, ""])


class _Writer:
    def __init__(self, refutation: Refutation) -> None:
        self.question = question = refutation.question
        self.schedule = rising(question, question.last_row)
        self.problem = RowProblem(question, self.schedule)
        self.screener = self.problem.screener
        self.cases = 0

    def lost(self, n: int, m: int, s: int) -> _Proof:
        screener, horizon = self.screener, self.question.instance.horizon
        end, _ = play_game(screener.rows, screener.space.board, n, m, s, horizon, True)
        return _Proof([f"{_WORDS[end]} {n} {m} {s}"], set(screener.last_loss()[2]), s)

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
                proof.top = max(proof.top, case.top)
        proof.lines.append("end")
        return proof

    def check_size(self, z: int, depth: int) -> None:
        instance = self.question.instance
        barred = (instance.max_n > 1) + (instance.max_m > 1) if z >= instance.min_s else 0
        if depth > _MOST_DEPTH:
            raise TooLargeToCertify(f"its case split is more than {_MOST_DEPTH} rows deep")
        if z >= self.question.first_free and z ** (4 - barred) > _MOST_ROWS_TO_COVER:
            raise TooLargeToCertify(f"row {z} has too many cases for the plain checker to cover")

    def count_case(self) -> None:
        self.cases += 1
        if self.cases > MOST_CASES:
            raise TooLargeToCertify(f"it has more than {MOST_CASES:,} cases")
