"""Proofs that a whole box of starts, even an endless one, is inside or outside a class.

The game is played on boxes of positions in three-valued logic. A box keeps an interval for each
slot. A move leads to a box that covers all its results, and is legal everywhere in the old box or
perhaps only in a part. True and False then hold for every position of a box; None claims nothing.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

from stonefield.models.exam.classes import After, Class, Junction, Play, Rank
from stonefield.models.exam.game import Game, TooLarge, reaches
from stonefield.models.exam.intervals import (
    INFINITY,
    Interval,
    Scope,
    Truth,
    every,
    exactly,
    negated,
    slot_form,
    some,
)
from stonefield.models.exam.machine import Machine
from stonefield.models.exam.parsing.ranges import Range
from stonefield.models.exam.steps import Step
from stonefield.models.expressions import Expression
from stonefield.models.linear import Linear
from stonefield.search.exam.tuning import BACKTRACK

PositionBox = tuple[Interval, ...]


class _GiveUp(ArithmeticError):
    """The proof has grown too long to be worth it."""


def _agreed(truths: Sequence[Truth]) -> Truth:
    """The verdict when any one of several cases may apply."""
    return truths[0] if len(set(truths)) == 1 else None


class BoxProver:
    def __init__(self, machine: Machine, game: Game) -> None:
        self.machine, self.game = machine, game
        self._verdicts: dict[tuple[PositionBox, str, int], Truth] = {}
        self._limit = 0

    def verdict(self, ranges: Sequence[Range], wanted: Class) -> Truth:
        """Whether the values in `ranges` give starts of the class: all of them, or none."""
        self._limit = min(len(self._verdicts) + BACKTRACK.boxes_per_proof, BACKTRACK.boxes_in_all)
        try:
            scope, start = self._start(ranges)
            if any(high < 0 for _, high in start):
                return False
            box = tuple((max(low, 0), high) for low, high in start)
            condition = self.machine.rules.start_if
            admitted = condition is None or scope.truth(condition)
            exists = every([box == tuple(start) or None, admitted, negated(self._final(box))])
            if exists is False:
                return False
            return every([exists, self._holds(box, wanted)])
        except (ArithmeticError, TooLarge):
            return None

    def never_ends(self, ranges: Sequence[Range]) -> bool:
        """Whether the game has no end, and there is surely a move wherever play can get to."""
        if self.game.end is not None:
            return False
        count = len(self.machine.heaps)

        def widened(box: Sequence[Interval]) -> PositionBox:
            heaps = [(min(max(low, 0), 2), INFINITY) for low, _ in box[:count]]
            return (*heaps, *box[count:])

        with suppress(ArithmeticError, TooLarge):
            boxes = [widened(self._start(ranges)[1])]
            for box in boxes:
                if len(boxes) > BACKTRACK.few_cases or not self._always_moves(self._scope(box), 1):
                    return False
                after = {widened(child) for child, _ in self._all_steps(self._scope(box))}
                boxes += after.difference(boxes)
            return True
        return False

    def _start(self, ranges: Sequence[Range]) -> tuple[Scope, list[Interval]]:
        """The scope of the unknowns, and the slots that they give."""
        spans = [(span.low, INFINITY if span.high is None else span.high) for span in ranges]
        scope = Scope(dict(zip(self.machine.rules.unknowns, spans, strict=True)))
        return scope, [scope.interval(scope.value(value)) for value in self.machine.start.values()]

    def _holds(self, box: PositionBox, wanted: Class) -> Truth:
        if isinstance(wanted, Junction):
            parts = (self._holds(box, part) for part in wanted.parts)
            if wanted.operator == "not":
                return negated(next(parts))
            return every(parts) if wanted.operator == "and" else some(parts)
        if isinstance(wanted, Rank):
            reached = self._within(box, wanted.rank)
            if reached is False:
                return False
            return every([reached, negated(self._within(box, wanted.rank - 2))])
        if isinstance(wanted, Play):
            return self._has_play(box, wanted.length)
        if isinstance(wanted, After):
            return self._after(box, wanted)
        for letter, bound in (("W", 3), ("L", 4)):
            if self._within(box, bound):
                return wanted.letter == letter
        return None

    def _within(self, box: PositionBox, bound: int) -> Truth:
        if bound < self.game.lowest_rank:
            return False
        return self._judge(
            (box, "within", bound),
            lambda rank: reaches(rank, bound),
            None if bound == self.game.lowest_rank else lambda c: self._within(c, bound - 1),
            decisive=bound % 2 == 1,
        )

    def _has_play(self, box: PositionBox, length: int) -> Truth:
        if length == 0:
            return self._within(box, 0)
        return self._judge(
            (box, "play", length),
            lambda rank: False,
            lambda child: self._has_play(child, length - 1),
            decisive=True,
        )

    def _after(self, box: PositionBox, wanted: After) -> Truth:
        """Boxes may overlap, so only moves of different steps are known to be different."""
        if (final := self._final(box)) is True:
            return False
        scope, sure, possible = self._scope(box), 0, 0
        for step in self.machine.steps:
            truths = []
            for amounts, offered in _amounts(step, scope):
                scope.amounts = amounts
                for child, legal in self._step(step, scope, offered):
                    counts = not self.game.has_gifts or self._goes_on(child) or None
                    truths.append(every([legal, counts, self._holds(child, wanted.then)]))
            leads_there = some(truths)
            if leads_there is True:
                sure += 1
            if leads_there is not False:
                possible += 2 if step.amounts else 1
        if not possible or (wanted.only and sure > 1):
            return False
        if final is False and sure > 0 and (possible == 1 or not wanted.only):
            return True
        return None

    def _goes_on(self, box: PositionBox) -> bool:
        """Whether every position of the box surely has a move to make."""
        return self._final(box) is False and self._always_moves(self._scope(box), 1)

    def _judge(
        self,
        key: tuple[PositionBox, str, int],
        at_leaf: Callable[[int], bool],
        after_move: Callable[[PositionBox], Truth] | None,
        decisive: bool,
    ) -> Truth:
        """A claim that is `decisive` if it is so after some move, and otherwise the opposite.

        With no `after_move`, it is false wherever play goes on.
        """
        if key in self._verdicts:
            return self._verdicts[key]
        box, _, depth = key
        if len(self._verdicts) >= self._limit or depth > BACKTRACK.proof_depth:
            raise _GiveUp
        final = self._final(box)
        cases: list[Truth] = [] if final is False else [*map(at_leaf, self._final_ranks(box))]
        if final is not True:
            truths, movable = [], False
            for child, legal in self._all_steps(self._scope(box)):
                truths.append(after_move is not None and after_move(child))
                movable = movable or bool(legal)
                if legal and (truths[-1] is decisive or after_move is None):
                    truths = truths[-1:]
                    break
                if truths[-1] is None and (not decisive) in cases:  # no verdict can follow
                    break
            cases += truths
            if not movable and not self._always_moves(self._scope(box), 1):
                cases.append(at_leaf(self.game.stuck_rank))
        self._verdicts[key] = _agreed(cases)
        return self._verdicts[key]

    def _scope(self, box: PositionBox) -> Scope:
        return Scope(dict(zip(self.machine.slots, box, strict=True)))

    def _final(self, box: PositionBox) -> Truth:
        end = self.machine.rules.end
        return end is not None and self._scope(box).truth(end)

    def _final_ranks(self, box: PositionBox) -> list[int]:
        window = self.machine.rules.win_if
        wins = not self.game.misere and (window is None or self._scope(box).truth(window))
        if wins is None:
            return [0, self.game.gift_rank]
        return [0] if wins else [self.game.gift_rank]

    def _always_moves(self, scope: Scope, cases: int) -> bool:
        """Split on remainders: `/2 if even` or `-1 if odd` is legal, though neither surely is."""
        scope.undecided = None
        if any(legal for _, legal in self._all_steps(scope)):
            return True
        split: tuple[Expression, int] | None = scope.undecided
        if split is None or cases * split[1] > BACKTRACK.few_cases:
            return False
        remainder, divisor = split
        try:
            for value in range(divisor):
                scope.remainders[remainder] = value
                if not self._always_moves(scope, cases * divisor):
                    return False
            return True
        finally:
            del scope.remainders[remainder]

    def _all_steps(self, scope: Scope) -> Iterator[tuple[PositionBox, Truth]]:
        """The boxes after one move, each with whether that move is legal."""
        for step in self.machine.steps:
            for amounts, offered in _amounts(step, scope):
                scope.amounts = amounts
                yield from self._step(step, scope, offered)

    def _step(
        self, step: Step, scope: Scope, offered: Truth
    ) -> Iterator[tuple[PositionBox, Truth]]:
        legal = every([offered, step.guard is None or scope.truth(step.guard)])
        if legal is False:
            return
        changes = {heap: scope.value(value) for heap, value in step.changes}
        fits = every(scope.compare(">=", new) for new in changes.values())
        alters = not changes or some(
            scope.compare("!=", new - slot_form(heap)) for heap, new in changes.items()
        )
        legal = every([legal, fits, alters])
        if legal is False:
            return
        box = dict(scope.box)
        for heap, new in changes.items():
            low, high = scope.interval(new)
            box[heap] = max(low, 0), high
        box.update((slot, scope.interval(scope.value(value))) for slot, value in step.notes)
        yield tuple(box.values()), legal


def _amounts(step: Step, scope: Scope) -> Iterator[tuple[tuple[Linear, Linear], Truth]]:
    """Bounds that cover a step's amounts, with whether the step surely offers them."""
    if step.amounts is None:
        yield scope.amounts, True
        return
    low, high = map(scope.value, step.amounts)
    (least, surely_from), (surely_to, most) = scope.interval(low), scope.interval(high)
    if most - least < BACKTRACK.few_amounts:
        for amount in range(least, most + 1):
            exact = exactly(amount)
            yield (exact, exact), surely_from <= amount <= surely_to or None
    elif (nonempty := scope.compare("<=", low - high)) is not False:
        yield (low, low), nonempty
        yield (high, high), nonempty
        yield (low, high), None
