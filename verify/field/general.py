"""Holding each game of a table to the horizon of its own field."""

import numpy as np

from stonefield.models.field import GeneralInstance, Instance, Table
from stonefield.models.field.instance import MAX_HORIZON, MAX_SIDE
from stonefield.verify.field.playing import game_lengths
from stonefield.verify.field.replaying import replay
from stonefield.verify.field.verdict import Failure, Reason, Verdict


def first_loss(table: Table, instance: GeneralInstance, verdict: Verdict) -> Failure | None:
    """The first game that `instance` loses, given the `verdict` on a corner of it.

    Only games that were won there are played again, since lost ones can take very long. A field
    is in doubt only if its own horizon is shorter than the longest game.
    """
    corner, lost = verdict.instance, verdict.failure
    assert isinstance(corner, Instance)
    horizons = instance.horizons(corner.max_n, corner.max_m)
    doubted = np.argwhere(horizons < verdict.worst_moves) + 1
    rows, columns = doubted.max(axis=0, initial=0).tolist()
    boxes = [(rows, columns, s) for s in range(corner.min_s, verdict.played_to + 1)]
    if lost:
        boxes += [(lost.n - 1, corner.max_m, lost.s), (lost.n, lost.m - 1, lost.s)]
    for n, m, s in filter(all, boxes):
        late = game_lengths(table, Instance(n, m, s, s, corner.horizon), s) > horizons[:n, :m]
        if late.any():
            i, j = np.argwhere(late)[0].tolist()
            return lost_game(table, instance, i + 1, j + 1, s)
    return lost and lost_game(table, instance, lost.n, lost.m, lost.s)


def lost_game(table: Table, instance: GeneralInstance, n: int, m: int, s: int) -> Failure:
    """How a game that is not won in time is lost. One too large to play is just called late."""
    horizon = instance.horizon_at(n, m)
    if max(n, m) <= MAX_SIDE and horizon >= 0:
        game = replay(table, n, m, s, min(horizon, MAX_HORIZON), frames=2)
        if game.reason is None:
            raise RuntimeError(f"game {n} {m} {s} was taken for lost, and is won")
        if game.reason != Reason.HORIZON:
            return Failure(n, m, s, game.reason, game.moves)
    return Failure(n, m, s, Reason.HORIZON, max(horizon, 0))
