"""Does a table win on fields of any size? Each S is settled by its streams, or given up on."""

import math
from collections.abc import Callable
from functools import lru_cache

from stonefield.models.field import GeneralInstance, Table
from stonefield.verify.field.general import lost_game
from stonefield.verify.field.gliders.cluster import follow_cluster
from stonefield.verify.field.gliders.columns import DOWN_FREELY, RIGHT_FREELY, Sweep
from stonefield.verify.field.gliders.families import NOTHING, Family, Span, size
from stonefield.verify.field.gliders.streams import LEFT, UP, Cells, Outside, Parts, Stuck
from stonefield.verify.field.gliders.verdict import Glider, GliderVerdict
from stonefield.verify.field.verdict import Failure, Reason

MAX_STEPS = 3_000_000  # for one S, and for all of a tail that must prove every S

_HORIZON_STEPS = 8  # what working out one field's horizon is worth
_HORIZONS_KEPT = 20_000
_ONE_CELL = Span(1, 1, 0)


class _Allowance:
    """`steps` counts the cells and piles played and the inequalities solved."""

    def __init__(self, limit: int) -> None:
        self.limit, self.steps, self.last_step = limit, 0, limit

    def renew(self) -> None:
        self.last_step = self.steps + self.limit

    def spend(self, steps: int) -> None:
        self.steps += steps
        if self.steps > self.last_step:
            raise Outside(f"the proof passes its limit of {self.limit:,} steps")


class Prover(_Allowance):
    """A proof in progress. `steady` says whether every game with the latest S is."""

    def __init__(self, table: Table, instance: GeneralInstance, limit: int = MAX_STEPS) -> None:
        super().__init__(limit)
        self.table, self.instance = table, instance
        self.steady = True
        self.parts = Parts(table)
        self.goes_back = _goes_back(table, instance)
        self.horizon_at = lru_cache(_HORIZONS_KEPT)(self._horizon_at)
        self.in_time: dict[object, int] = {}  # by a family's fields, moves that are in time
        self.inside: set[Span] = set()
        self.last_row: set[Span] = set()
        self.last_column: set[Span] = set()

    def verdict(self, progress: Callable[[int], None] = lambda done: None) -> GliderVerdict:
        table, instance, streak = self.table, self.instance, 0
        for s in range(instance.min_s, instance.last_s + 1):
            if instance.max_s or s <= table.plain + 1:
                self.renew()
            try:
                if failure := self.lost_game(s):
                    return GliderVerdict(instance, False, s - 1, failure)
            except Outside as cause:
                return self.undecided(s - 1, f"with S = {s:,} {cause}")
            progress(s - instance.min_s + 1)
            streak = streak + 1 if self.steady else 0
            if s == instance.max_s or streak == table.period > 0:
                glider = self.glider(s)
                return GliderVerdict(instance, True, s, None, self.proof(s, glider), glider)
        return self.undecided(instance.last_s, "its games are not steady by the largest S")

    def sweep(self, mirrored: bool) -> Sweep:
        """The sweep that follows the last column, or if `mirrored` the last row."""
        max_n, max_m = self.instance.max_n, self.instance.max_m
        if mirrored:
            max_n, max_m = max_m, max_n
        return Sweep(Cells(self.parts, mirrored, max_n, self.spend), max_m)

    def lost_game(self, s: int) -> Failure | None:
        """A loss stands even if other games with that S are outside the argument."""
        self.steady = not self.goes_back or self.is_blocked(s)
        late = [_ONE_CELL] if self.instance.horizon_at(1, 1) < 0 else []
        stuck: list[Span] = []
        outside = None
        for mirrored in (False, True):
            sweep = self.sweep(mirrored)
            try:
                self.find_late(sweep, mirrored, s, late)
            except Stuck as pile:
                game = Span(pile.row + 1, sweep.m if sweep.is_last else sweep.m + 1, 0)
                stuck.append(game.mirrored() if mirrored else game)
            except Outside as cause:
                outside = cause
        if not (late or stuck):
            if outside:
                raise outside
            return None
        n, m, _ = game = min(late + stuck, key=size)
        if game in late:
            return Failure(n, m, s, Reason.HORIZON, max(self.instance.horizon_at(n, m), 0))
        return lost_game(self.table, self.instance, n, m, s)

    def is_blocked(self, s: int) -> bool:
        """Make sure that no stone goes up or left, and say whether the games are steady."""
        try:
            return follow_cluster(self.parts, self.instance, s, self.spend).steady
        except Outside as cause:
            raise Outside(f"{cause}, and a row of the table goes up or left") from None

    def find_late(self, sweep: Sweep, mirrored: bool, s: int, late: list[Span]) -> None:
        """Add late games to `late`, for as long as a nearer one may come."""
        nearest = min((size(game)[0] for game in late), default=math.inf)
        for family in sweep.families(s):
            if sweep.m > nearest:
                return
            if game := self.late_game(family.mirrored() if mirrored else family):
                late.append(game)
                nearest = min(nearest, size(game)[0])
        self.steady = self.steady and sweep.cells.steady
        self.inside.update(map(Span.mirrored, sweep.inside) if mirrored else sweep.inside)
        if mirrored:
            self.last_row.update(map(Span.mirrored, sweep.on_edge))
        else:
            self.last_column.update(sweep.on_edge)

    def late_game(self, family: Family) -> Span | None:
        (n, m, moves), one, other = family
        if one == other == NOTHING:
            return family.first if moves > self.horizon_at(n, m) else None
        if moves <= self.in_time.get((n, m, one, other), -1):
            return None
        if not (game := family.late_game(self.instance, self.spend)):
            self.in_time[n, m, one, other] = moves
        return game

    def _horizon_at(self, n: int, m: int) -> int:
        self.spend(_HORIZON_STEPS)
        return self.instance.horizon_at(n, m)

    def undecided(self, played_to: int, cause: str) -> GliderVerdict:
        table, instance = self.table, self.instance
        if instance.max_s is None and table.heavy_loss is None:
            cause = f"a tail row divides z, so no pile takes all but a few stones, and {cause}"
        text = f"The rule is outside the argument for fields of any size: {cause}."
        if played_to >= instance.min_s:
            text += f" It wins on every field up to S = {played_to:,}."
        return GliderVerdict(instance, None, played_to, None, text)

    def proof(self, s: int, glider: Glider) -> str:
        form = "a cluster that recurs" if glider.width else "rays, a glider and trains that recur"
        text = (
            f"Proof: for S = {self.instance.min_s} to {s} the stones travel as {form}, "
            "so the lengths are linear in N and M, and none passes the horizon."
        )
        if s == self.instance.max_s:
            return text
        period = self.table.period
        return f"{text} From there on the heavy pile stays in the tail, so S + {period} plays as S."

    def glider(self, last_s: int) -> Glider:
        def speeds(turns: set[Span]) -> tuple[Span, ...]:
            return tuple(sorted({Span(*(k // math.gcd(*turn) for k in turn)) for turn in turns}))

        places = self.inside, self.last_row, self.last_column
        return Glider(self.width(last_s), *map(speeds, places))

    def width(self, last_s: int) -> int | None:
        """No verdict rests on this. The largest S goes first, as the likeliest to drift apart."""
        width = 1
        for s in range(last_s, self.instance.min_s - 1, -1):
            self.renew()
            try:
                width = max(width, follow_cluster(self.parts, self.instance, s, self.spend).width)
            except Outside:
                return None
        return width


def _goes_back(table: Table, instance: GeneralInstance) -> bool:
    """Whether a row of the instance sends stones up or left, where some field has room for that."""
    ways = [way for way, side in ((UP, instance.max_n), (LEFT, instance.max_m)) if side != 1]
    if instance.max_s:
        return bool(table.array(instance.max_s)[:, ways].any())
    in_tail = (row[way].slope or row[way](0) for row in table.tail for way in ways)
    return bool(table.array(table.plain)[:, ways].any()) or any(in_tail)


def too_far(instance: GeneralInstance) -> tuple[int, int] | None:
    """A field whose goal is more moves away than its horizon allows, if one is soon found."""
    every_field = Family(_ONE_CELL, DOWN_FREELY, RIGHT_FREELY)
    try:
        game = every_field.late_game(instance, _Allowance(MAX_STEPS).spend)
    except Outside:
        return None
    return game and game[:2]
