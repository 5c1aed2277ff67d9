"""Does a table win on fields of any size? Each S is settled by its graph, or given up on."""

import math
from collections.abc import Callable

from stonefield.models.field import GeneralInstance, Table
from stonefield.verify.field.gliders.families import Family, Span, size
from stonefield.verify.field.gliders.graph import ClusterGraph, End, Outside
from stonefield.verify.field.gliders.verdict import Glider, GliderVerdict
from stonefield.verify.field.verdict import Failure, Reason

MAX_STEPS = 1_000_000  # for one S, and for all of a tail that must prove every S


class Prover:
    """A proof in progress. `steps` counts the piles moved and the inequalities solved."""

    def __init__(self, table: Table, instance: GeneralInstance, limit: int = MAX_STEPS) -> None:
        self.table, self.instance, self.limit = table, instance, limit
        self.steps = self.counted_from = 0
        self.graph = ClusterGraph(table, instance, self.spend)
        self.late_games: dict[Family, tuple[Span | None, int]] = {}

    def spend(self, steps: int) -> None:
        self.steps += steps
        if self.steps - self.counted_from > self.limit:
            raise Outside(f"the proof passes its limit of {self.limit:,} steps")

    def verdict(self, progress: Callable[[int], None] = lambda done: None) -> GliderVerdict:
        table, instance, streak = self.table, self.instance, 0
        for s in range(instance.min_s, instance.last_s + 1):
            if instance.max_s or s <= table.plain + 1:
                self.counted_from = self.steps
            try:
                if failure := self.lost_game(s):
                    return GliderVerdict(instance, False, s - 1, failure)
            except Outside as cause:
                return self.undecided(s - 1, f"with S = {s:,} {cause}")
            progress(s - instance.min_s + 1)
            streak = streak + 1 if self.graph.steady else 0
            if s == instance.max_s or streak == table.period > 0:
                return GliderVerdict(instance, True, s, None, self.proof(s), self.glider())
        return self.undecided(instance.last_s, "its games are not steady by the largest S")

    def lost_game(self, s: int) -> Failure | None:
        """A loss stands even if other games with that S are outside the argument."""
        lost: list[tuple[Span, bool]] = []
        graph = self.graph
        try:
            for start in graph.starts(s):
                for end in graph.ends(start, Span(1, 1, 0)):
                    if loss := self.loss(end):
                        lost.append(loss)
        except Outside as cause:
            graph.outside = graph.outside or str(cause)
        if not lost:
            if graph.outside:
                raise Outside(graph.outside)
            return None
        (n, m, moves), home = min(lost, key=lambda loss: size(loss[0]))
        horizon = self.instance.horizon_at(n, m)
        if not home and moves <= horizon:
            return Failure(n, m, s, Reason.STUCK, moves)
        return Failure(n, m, s, Reason.HORIZON, max(horizon, 0))

    def loss(self, end: End) -> tuple[Span, bool] | None:
        family = end.family
        if not end.home:
            return family.first, False
        if family in self.late_games:  # the plain checker works it out again, so it counts again
            game, steps = self.late_games[family]
            self.spend(steps)
        else:
            before, game = self.steps, family.late_game(self.instance, self.spend)
            self.late_games[family] = game, self.steps - before
        return game and (game, True)

    def undecided(self, played_to: int, cause: str) -> GliderVerdict:
        table, instance = self.table, self.instance
        if instance.max_s is None and table.heavy_loss is None:
            cause = f"a tail row divides z, so no pile takes all but a few stones, and {cause}"
        text = f"The rule is outside the argument for fields of any size: {cause}."
        if played_to >= instance.min_s:
            text += f" It wins on every field up to S = {played_to:,}."
        return GliderVerdict(instance, None, played_to, None, text)

    def proof(self, s: int) -> str:
        text = (
            f"Proof: for S = {self.instance.min_s} to {s} the stones travel as a cluster that "
            "recurs, so the lengths are linear in N and M, and none passes the horizon."
        )
        if s == self.instance.max_s:
            return text
        period = self.table.period
        return f"{text} From there on the heavy pile stays in the tail, so S + {period} plays as S."

    def glider(self) -> Glider:
        def speeds(regime: str) -> tuple[Span, ...]:
            cycles = (cycle for where, cycle in self.graph.cycles if where == regime)
            return tuple(sorted({Span(*(k // math.gcd(*c) for k in c)) for c in cycles}))

        return Glider(self.graph.width, speeds("inside"), speeds("last_row"), speeds("last_column"))


def too_far(instance: GeneralInstance) -> tuple[int, int] | None:
    """A field whose goal is more moves away than its horizon allows, if one is soon found."""
    every_field = Family(Span(1, 1, 0), Span(1, 0, 1), Span(0, 1, 1))
    try:
        game = every_field.late_game(instance, Prover(Table([]), instance).spend)
    except Outside:
        return None
    return game and game[:2]
