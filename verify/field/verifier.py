"""Does a table win an instance? For every S the answer is a proof: see docs/proofs.md."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ...models import InputError
from ...models.field import Instance, Table
from ...models.field.instance import MAX_STONES
from ..workers import worker_count
from .playing import batches
from .verdict import Verdict

Progress = Callable[[int, int | None], None]

_SAMPLE = 2_000  # values of S tried for a loss when the argument does not apply


def verify(
    table: Table, instance: Instance, *, jobs: int | None = None, progress: Progress | None = None
) -> Verdict:
    """Play every game of `instance`. For every S, play those that prove the rest.

    `progress` is given the games played so far and, if it is known, how many there are.
    """
    if jobs is not None:
        worker_count(jobs)
    if instance.max_s is not None:
        table = table.first(instance.max_s)
    elif not table.period:
        raise InputError(
            f"a table of {table.plain} rows cannot be verified for every S. Use --max-s "
            f"{table.plain}, or extend it to a rule with `search --from TABLE --max-s all`"
        )
    return settle(table, instance, jobs, progress)[0]


def settle(
    table: Table,
    instance: Instance,
    jobs: int | None = 1,
    progress: Progress | None = None,
    pause: tuple[int, int] | None = None,
) -> tuple[Verdict, int]:
    """The verdict and the steps that it took. A rule is played only until its tail repeats.

    With `pause` = (steps, S), once both are reached it stops undecided, and gives no argument.
    """
    loss = table.heavy_loss
    last_s = instance.last_s
    if loss is None and instance.max_s is None:
        last_s = min(max(instance.min_s, table.plain) + _SAMPLE, MAX_STONES)
    verdict = Verdict(instance, True, instance.min_s - 1, 0, 0)
    area, steps, streak = instance.max_n * instance.max_m, 0, 0
    while verdict.played_to < last_s:
        first, last = verdict.played_to + 1, last_s
        if loss is not None:
            longest = max(verdict.worst_moves, instance.distance)
            last = min(max(first, table.plain + 1 + loss * (longest + 1)) + table.period, last_s)
        for batch in batches(table.array(last), instance, first, last, jobs):
            steps += batch.steps
            count = len(batch.worst)
            if loss is not None:
                sizes = np.arange(batch.first, batch.last + 1)
                for k, heavy in enumerate(sizes - loss * (batch.worst + 1) > table.plain):
                    streak = streak + 1 if heavy else 0
                    if streak == table.period:
                        count = k + 1
                        break
            verdict = replace(
                verdict,
                played_to=batch.first + count - 1,
                worst_moves=int(batch.worst[:count].max(initial=verdict.worst_moves)),
                total_moves=verdict.total_moves + int(batch.total[:count].sum()),
            )
            if progress:
                progress(area * (verdict.played_to - instance.min_s + 1), instance.games)
            if loss is not None and streak == table.period:
                return replace(verdict, argument=_proof(verdict, table, loss)), steps
            if batch.failure:
                return replace(verdict, wins=False, failure=batch.failure), steps
            if pause and steps >= pause[0] and pause[1] <= verdict.played_to < last_s:
                return replace(verdict, wins=None), steps
    if instance.max_s is None:
        verdict = replace(verdict, wins=None, argument=_no_proof(verdict, loss))
    return verdict, steps


def _proof(verdict: Verdict, table: Table, loss: int) -> str:
    return (
        f"Proof: every game with S = {verdict.instance.min_s} to {verdict.played_to} was played. "
        f"From there on the heavy pile, which each move shrinks by at most {loss}, never falls "
        f"below the tail's first row, {table.plain + 1}. So S + {table.period} plays as S does."
    )


def _no_proof(verdict: Verdict, loss: int | None) -> str:
    cause = (
        "a tail row divides z, so no pile takes all but a few stones"
        if loss is None
        else f"its bound lies past the limit of {MAX_STONES:,} stones"
    )
    return (
        f"The rule is outside what the argument for every S covers: {cause}. "
        f"It wins every game up to S = {verdict.played_to:,}."
    )
