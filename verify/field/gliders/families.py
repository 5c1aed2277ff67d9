"""Infinitely many games whose sides and lengths are linear in two counts, held to a horizon."""

import itertools
import math
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from stonefield.models.field import GeneralInstance
from stonefield.models.field.horizon import SHORT_PERIOD, Groups, Term, exact_terms, parse_horizon


class Span(NamedTuple):
    """Rows, columns and moves: of a whole game, or of one turn of a cycle."""

    down: int
    right: int
    moves: int

    def plus(self, other: "Span", times: int = 1) -> "Span":
        return Span(*(mine + times * its for mine, its in zip(self, other, strict=True)))

    def mirrored(self) -> "Span":
        return Span(self.right, self.down, self.moves)


NOTHING = Span(0, 0, 0)


class Family(NamedTuple):
    """The games `first` + i * `one` + j * `other`, for all i, j >= 0."""

    first: Span
    one: Span = NOTHING
    other: Span = NOTHING

    def mirrored(self) -> "Family":
        return Family(self.first.mirrored(), self.one.mirrored(), self.other.mirrored())

    def late_game(self, instance: GeneralInstance, spend: Callable[[int], None]) -> Span | None:
        """One of its games that is in the instance and takes longer than its horizon, if any.

        It first takes each rounding in the horizon at its worst, which nearly always settles it.
        """
        horizon = parse_horizon(instance.horizon)
        game = self._above(horizon.at_least, horizon.period, instance, spend)
        if game is None or game.moves > horizon(game.down, game.right):
            return game
        for part in self._by_remainders(horizon.period):
            if horizon.period > SHORT_PERIOD:
                spend(len(horizon.text))  # about what writing out its terms is worth
            exact = exact_terms(horizon.text, *(side % horizon.period for side in part.first[:2]))
            if game := part._above(exact, horizon.period, instance, spend):
                return game
        return None

    def _above(
        self, groups: Groups, scale: int, instance: GeneralInstance, spend: Callable[[int], None]
    ) -> Span | None:
        """A game in the instance whose length less 1, times `scale`, is at least `groups`."""

        def positive(a: int, b: int, c: int, moves: int) -> Term:
            """a*N + b*M + c + moves * length >= 0, as the same about i and j."""
            rest, i, j = (a * s.down + b * s.right + moves * s.moves for s in self)
            return i, j, rest + c

        bounds = [positive(-1, 0, instance.max_n, 0)] if instance.max_n else []
        bounds += [positive(0, -1, instance.max_m, 0)] if instance.max_m else []
        systems = (
            [*bounds, *(positive(-a, -b, -c - scale, scale) for a, b, c in group)]
            for group in groups
        )
        points = filter(None, (least_point(system, spend) for system in systems))
        games = [self.first.plus(self.one, i).plus(self.other, j) for i, j in points]
        return min(games, key=size, default=None)

    def _by_remainders(self, period: int) -> Iterator["Family"]:
        """Its games as families, in each of which the sides differ by multiples of `period`."""
        first, one, other = self
        ones, others = (period // math.gcd(period, s.down, s.right) for s in (one, other))
        steps = NOTHING.plus(one, ones), NOTHING.plus(other, others)
        for i in range(ones):
            for j in range(others):
                yield Family(first.plus(one, i).plus(other, j), *steps)


def size(game: Span) -> tuple[int, int]:
    """The order in which lost games are named: the nearest goal first."""
    return game.down + game.right, game.down


def least_point(
    inequalities: Iterable[Term], spend: Callable[[int], None]
) -> tuple[int, int] | None:
    """The least whole (i, j) >= 0 with a*i + b*j + c >= 0 for each (a, b, c), if there is one.

    It tries each i for which a real j exists. That ends: once each inequality is divided by
    gcd(a, b), a region that is unbounded in i holds a whole point.
    """
    divided = [(a, b, c, math.gcd(a, b) or 1) for a, b, c in inequalities]
    lines = [(0, 1, 0), *((a // g, b // g, c // g) for a, b, c, g in divided)]
    floors, ceilings = [line for line in lines if line[1] > 0], [x for x in lines if x[1] < 0]
    shadow = [(a, c) for a, b, c in lines if not b]
    shadow += [(d * b - a * e, f * b - c * e) for a, b, c in floors for d, e, f in ceilings]
    spend(len(lines) + len(shadow))
    if any(not a and c < 0 for a, c in shadow):
        return None
    low = max([0, *(-(c // a) for a, c in shadow if a > 0)])
    high = min((c // -a for a, c in shadow if a < 0), default=math.inf)
    for i in itertools.takewhile(lambda i: i <= high, itertools.count(low)):
        spend(len(lines))
        j = max(-((a * i + c) // b) for a, b, c in floors)
        if all(a * i + b * j + c >= 0 for a, b, c in ceilings):
            return i, j
    return None
