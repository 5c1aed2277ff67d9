"""The fast verifier against the plain checker, on seeded random tables and instances."""

import itertools
import random
from collections.abc import Callable
from dataclasses import dataclass

from stonefield.models.field import Instance, Table
from stonefield.verify.crosscheck import first_disagreement
from stonefield.verify.field import plain
from stonefield.verify.field.playing import game_lengths
from stonefield.verify.field.verdict import Reason
from stonefield.verify.field.verifier import verify

_REASONS = {"stuck": Reason.STUCK, "late": Reason.HORIZON, "leaves": Reason.LEAVES}


@dataclass(frozen=True)
class Disagreement:
    table: Table
    instance: Instance
    detail: str


def crosscheck_field(
    cases: int = 2_000, seed: int = 0, progress: Callable[[int, int], None] | None = None
) -> Disagreement | None:
    """The first random case on which the two differ, or None if they agree on all."""

    def case(number: int) -> Disagreement | None:
        table, instance = random_case(random.Random(f"{seed} {number}"))
        detail = compare(table, instance)
        return Disagreement(table, instance, detail) if detail else None

    found = first_disagreement(case, range(cases), lambda n, _: progress and progress(n, cases))
    return found and found[1]


def compare(table: Table, instance: Instance) -> str | None:
    """How the two differ on the length of any game, or on the verdict, if they do."""
    rows = table.array(instance.last_s).tolist()
    fields = list(itertools.product(range(1, instance.max_n + 1), range(1, instance.max_m + 1)))
    won, losses = [], []
    for s in range(instance.min_s, instance.last_s + 1):
        lengths = game_lengths(table, instance, s)
        for n, m in fields:
            result = plain.play(rows.__getitem__, n, m, s, instance.horizon)
            if isinstance(result, str):
                losses.append((n, m, s, _REASONS[result]))
            else:
                won.append(result)
            if lengths[n - 1, m - 1] != (-1 if isinstance(result, str) else result):
                return f"game {n} {m} {s}: fast {lengths[n - 1, m - 1]}, plain {result}"
    verdict = verify(table, instance, jobs=1)
    lost = verdict.failure
    totals = verdict.worst_moves, verdict.total_moves
    fast = (lost.n, lost.m, lost.s, lost.reason) if lost else totals
    slow = losses[0] if losses else (max(won), sum(won))
    return None if fast == slow else f"verdict: fast {fast}, plain {slow}"


def random_case(rng: random.Random) -> tuple[Table, Instance]:
    """Most rows hurry right and down, so that many games are won. A few go anywhere."""
    max_n, max_m, max_s = rng.randint(1, 7), rng.randint(1, 7), rng.randint(1, 12)
    horizon = max(0, max_n + max_m - 3 + rng.choice((0, 1, 2, 4, 8, 16, 40)))
    wild = rng.choice((0, 0, 0.1, 0.3, 1))
    rows = []
    for z in range(1, max_s + 1):
        if rng.random() < wild:
            cuts = [0, *sorted(rng.randint(0, z) for _ in range(4))]
            rows.append(rng.sample([b - a for a, b in itertools.pairwise(cuts)], 4))
        else:
            sent = max(z - rng.choice((0, 0, 1, 2)), 1)
            right = rng.randint(1, sent - 1) if sent > 3 else rng.choice((0, sent, sent // 2))
            rows.append([0, right, sent - right, 0])
    return Table(rows), Instance(max_n, max_m, rng.randint(1, max_s), max_s, horizon)
