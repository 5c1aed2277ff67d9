"""Does a table win an instance? For every S the answer is a proof: see docs/proofs.md."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import overload

from stonefield.models.field import GeneralInstance, Instance, Table
from stonefield.models.field.arguments import expect_instance, expect_rule, expect_table
from stonefield.models.field.instance import MAX_SIDE, MAX_STONES
from stonefield.verify.field.general import first_loss, lost_game
from stonefield.verify.field.gliders.prover import Prover, too_far
from stonefield.verify.field.gliders.verdict import GliderVerdict
from stonefield.verify.field.playing import Begun, batches
from stonefield.verify.field.tails import are_steady, folded
from stonefield.verify.field.verdict import Failure, Verdict
from stonefield.verify.runtime.workers import worker_count

Progress = Callable[[int, int | None], None]

_SAMPLE = 2_000  # values of S tried for a loss when the argument does not apply
_SAMPLE_SIDES = (4, 50)  # and the fields, where they may be of any size
_SAMPLE_STEPS = 100_000_000


@overload
def verify(
    table: Table, instance: Instance, *, jobs: int | None = None, progress: Progress | None = None
) -> Verdict: ...
@overload
def verify(
    table: Table,
    instance: Instance | GeneralInstance,
    *,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> Verdict | GliderVerdict: ...
def verify(
    table: Table,
    instance: Instance | GeneralInstance,
    *,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> Verdict | GliderVerdict:
    """Play every game of `instance`, or else those that prove the rest: for a rule, for a long
    table that ends in a periodic tail, and on fields of any size.

    `progress` is given the games played so far and, if it is known, how many there are. On fields
    of any size it is given the values of S instead, and the result is a `GliderVerdict`.
    """
    expect_table(table)
    expect_instance(instance, general=True)
    if jobs is not None:
        worker_count(jobs)
    if instance.max_s is None:
        expect_rule(table)
    if isinstance(instance, Instance):
        return _whole(table, instance, jobs, progress)
    if instance.max_n and instance.max_m:
        return _bounded(table, instance, jobs, progress)
    if instance.max_s is not None:
        table.array(instance.max_s)  # refuses a table that is too short
    report = progress or (lambda done, total: None)
    verdict = Prover(table, instance).verdict(lambda done: report(done, None))
    if verdict.wins is None and (lost := _any_loss(table, instance, verdict.played_to + 1)):
        return GliderVerdict(instance, False, verdict.played_to, lost)
    return verdict


def _whole(
    table: Table, instance: Instance, jobs: int | None, progress: Progress | None = None
) -> Verdict:
    """`settle`, by the rule behind the table if it has one, with figures for all the games."""
    if instance.max_s is None:
        return settle(table, instance, jobs, progress)[0]
    rule = folded(table, instance.max_s)
    verdict = settle(rule, instance, jobs, progress)[0]
    if not verdict.argument:
        return verdict
    last, total = verdict.played_to, verdict.total_moves
    for batch in batches(rule.array(last), instance, last - rule.period + 1, last, jobs):
        for s, lengths in enumerate(batch.total.tolist(), batch.first):
            total += lengths * ((instance.max_s - s) // rule.period)
    if progress and instance.games:
        progress(instance.games, instance.games)
    argument = verdict.argument
    if not table.period:
        argument = f"Rows {rule.plain + 1} on are a tail of period {rule.period}. {argument}"
    return replace(verdict, total_moves=total, argument=argument)


def _bounded(
    table: Table, instance: GeneralInstance, jobs: int | None, progress: Progress | None
) -> Verdict:
    """The verdict under the longest of the horizons, and then under each field's own."""
    corner = instance.corner(MAX_SIDE, MAX_SIDE)
    assert corner
    verdict = _whole(table, corner, jobs, progress)
    if not (lost := first_loss(table, instance, verdict)):
        return replace(verdict, instance=instance)
    if lost.s <= verdict.played_to:  # its figures must cover only the games before the loss
        verdict = Verdict(corner, True, lost.s - 1, 0, 0)
        if lost.s > corner.min_s:
            verdict = _whole(table, replace(corner, max_s=lost.s - 1), jobs)
    return replace(verdict, instance=instance, wins=False, failure=lost, argument="")


def _any_loss(table: Table, instance: GeneralInstance, first_s: int) -> Failure | None:
    """A loss of a table that is outside the argument: on a small field, or for want of time."""
    rest = replace(instance, min_s=min(first_s, instance.last_s))
    rest = replace(rest, max_s=min(rest.min_s + _SAMPLE, instance.last_s))
    corners = (rest.corner(side, side) for side in _SAMPLE_SIDES)
    for corner in filter(None, corners):
        verdict = settle(table, corner, pause=(_SAMPLE_STEPS, 0))[0]
        if lost := first_loss(table, instance, verdict):
            return lost
    field = too_far(instance)
    return field and lost_game(table, instance, *field, instance.min_s)


@dataclass(frozen=True)
class Paused(Verdict):
    """An undecided verdict, with what `settle` needs to go on from it."""

    streak: int = 0  # the last values of S in a row that met the bound on the heavy pile
    begun: Begun | None = None


def settle(
    table: Table,
    instance: Instance,
    jobs: int | None = 1,
    progress: Progress | None = None,
    pause: tuple[int, int] | None = None,
    resume: Paused | None = None,
) -> tuple[Verdict, int]:
    """The verdict and the steps that it took. A rule is played only until its tail repeats.

    With `pause` = (steps, S), once both are reached it stops with a verdict to `resume` from.
    """
    loss = table.heavy_loss
    last_s = instance.last_s
    if loss is None and instance.max_s is None:
        last_s = min(max(instance.min_s, table.plain) + _SAMPLE, MAX_STONES)
    at = Paused(instance, None, instance.min_s - 1, 0, 0) if resume is None else resume
    verdict = Verdict(instance, True, at.played_to, at.worst_moves, at.total_moves)
    area, steps, streak, begun = instance.max_n * instance.max_m, 0, at.streak, at.begun
    while verdict.played_to < last_s:
        first, last = verdict.played_to + 1, last_s
        if loss is not None:
            longest = max(verdict.worst_moves, instance.distance)
            last = min(max(first, table.plain + 1 + loss * (longest + 1)) + table.period, last_s)
        for batch in batches(table.array(last), instance, first, last, jobs, begun):
            steps += batch.steps
            count, begun = len(batch.worst), batch.begun
            if loss is not None:
                for k, steady in enumerate(are_steady(table, batch.first, batch.worst)):
                    streak = streak + 1 if steady else 0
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
                inside = begun.fields * len(begun.worst) if begun else 0
                progress(area * (verdict.played_to - instance.min_s + 1) + inside, instance.games)
            if loss is not None and streak == table.period:
                return replace(verdict, argument=_proof(verdict, table, loss)), steps
            if batch.failure:
                return replace(verdict, wins=False, failure=batch.failure), steps
            if pause and steps >= pause[0] and pause[1] <= verdict.played_to < last_s:
                so_far = verdict.played_to, verdict.worst_moves, verdict.total_moves
                return Paused(instance, None, *so_far, streak=streak, begun=begun), steps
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
