"""Making a counterexample small, by delta debugging: drop ever shorter chunks of its points."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace

from stonefield.models.rectangles import Point
from stonefield.models.rectangles.points import CONTEST_COORDINATE
from stonefield.verify.rectangles.compare import Counterexample

Attempt = Callable[[list[Point]], Counterexample | None]


def shrink(
    example: Counterexample, attempt: Attempt, give_up: Callable[[int], bool] = lambda size: False
) -> Counterexample:
    """A part of `example` on which `attempt` finds the same fault, and loses it without any point.

    `give_up` is asked before each attempt, with the size reached. If it says so, the result is
    the smallest so far and is not marked minimal.
    """
    shrinker = _Shrinker(example, attempt, give_up)
    with suppress(_GaveUp):
        shrinker.run()
    return replace(shrinker.best, case=example.case)


class _GaveUp(Exception):
    pass


class _Shrinker:
    """Points keep their input order throughout, since a fault may depend on it."""

    def __init__(
        self, example: Counterexample, attempt: Attempt, give_up: Callable[[int], bool]
    ) -> None:
        self.best, self.attempt, self.give_up = example, attempt, give_up

    def run(self) -> None:
        # Trimming comes first: a fault that needs a long line survives no cut in the middle.
        for axis in (0, 1):
            for backwards in (False, True):
                self._trim(sorted(self.best.points, key=lambda p: p[axis], reverse=backwards))
        chunk = len(self.best.points) // 2
        while chunk > 1:
            self._sweep(chunk)
            chunk = min(chunk, len(self.best.points)) // 2
        while self._move_to_origin() | self._sweep(1):
            pass
        self.best = replace(self.best, minimal=True)

    def _trim(self, points: list[Point]) -> None:
        """Drop as many points from the end of this order as a binary search can."""
        chunk = 1 << len(points).bit_length()
        while chunk := chunk // 2:
            if self._drop(points[-chunk:]):
                del points[-chunk:]

    def _sweep(self, chunk: int) -> bool:
        """Try to drop each chunk of neighbouring points. Say whether any went."""
        points = sorted(self.best.points)
        starts = range(0, len(points), chunk)
        return sum(self._drop(points[start : start + chunk]) for start in starts) > 0

    def _drop(self, points: Iterable[Point]) -> bool:
        dropped = set(points)
        return self._accept([point for point in self.best.points if point not in dropped])

    def _move_to_origin(self) -> bool:
        """Try coordinates that start at 1, which are easier to read."""
        left, bottom = map(min, zip(*self.best.points, strict=True))
        moved = [(x - left + 1, y - bottom + 1) for x, y in self.best.points]
        fits = max(map(max, moved)) <= CONTEST_COORDINATE
        return fits and moved != self.best.points and self._accept(moved)

    def _accept(self, points: list[Point]) -> bool:
        if not points:
            return False
        if self.give_up(len(self.best.points)):
            raise _GaveUp
        found = self.attempt(points)
        if found is None or found.fault != self.best.fault:
            return False
        self.best = found
        return True
