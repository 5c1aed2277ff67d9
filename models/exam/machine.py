"""Heap rules lowered to guarded assignments on a tuple of integers.

A position holds the heaps, then the unknowns that the rules read, then what the game remembers:
whether it has begun, the last kinds of move, and the uses that are left. Bans and limits become
plain guards on those slots, so no solver needs to know about them.
"""

from collections.abc import Callable, Iterator
from itertools import permutations, product

from stonefield.models.errors import InputError
from stonefield.models.exam.arithmetic import (
    apply,
    evaluator,
    fold,
    names_in,
    substitute,
    why_no_value,
)
from stonefield.models.exam.game import Game
from stonefield.models.exam.parsing.moves import AMOUNT, Changes, MoveRule
from stonefield.models.exam.parsing.rules import Rules
from stonefield.models.exam.steps import Slots, Step, runner
from stonefield.models.expressions import Expression, Name, Number, Operation


class Machine:
    """The slots of a position, their first values in terms of the unknowns, and the steps."""

    def __init__(self, rules: Rules) -> None:
        self.rules, self.heaps = rules, rules.heaps
        self._kinds = list(dict.fromkeys(move.changes for move in rules.moves + rules.opening))
        self._limited = [
            m for m in dict.fromkeys(rules.moves + rules.opening) if m.uses is not None
        ]
        self.start = dict(zip(self.heaps, rules.start, strict=True)) | self._memory()
        self.slots = list(self.start)
        self.steps = [step for move in rules.opening for step in self._lower(move, opening=True)]
        self.steps += [step for move in rules.moves for step in self._lower(move, opening=False)]
        self._runners = [runner(step, self.slots) for step in self.steps]
        self._first = [evaluator(value, list(rules.unknowns)) for value in self.start.values()]
        self._admits = rules.start_if and evaluator(rules.start_if, list(rules.unknowns))

    def game(self) -> Game:
        rules = self.rules
        end, win_if = self._test("end", rules.end), self._test("win-if", rules.win_if)
        return Game(self.moves, end, win_if, rules.misere, rules.counting, rules.stuck)

    def position(self, *values: int) -> Slots | None:
        """The start for these values of the unknowns, or None if the rules give none."""
        try:
            if self._admits and not self._admits(values):
                return None
            position = tuple([first(values) for first in self._first])
        except ArithmeticError:
            return None
        return position if min(position) >= 0 else None

    def moves(self, position: Slots) -> Iterator[Slots]:
        for run, amounts in self._runners:
            if amounts is None:
                if child := run(position):
                    yield child
            else:
                for amount in amounts(position):
                    if child := run((*position, amount)):
                        yield child

    def width(self, position: Slots) -> int:
        """How many moves `moves` tries, legal or not."""
        return sum(len(amounts(position)) if amounts else 1 for _, amounts in self._runners)

    def allows(self, position: Slots, step: int, amount: int) -> bool:
        """Whether the step of that number is legal with this amount."""
        run, amounts = self._runners[step]
        return (not amounts or amount in amounts(position)) and bool(run((*position, amount)))

    def name_move(self, position: Slots, child: Slots) -> str:
        for name in self.name_moves(position, child):
            return name
        raise ValueError(f"no move leads from {position} to {child}")

    def name_moves(self, position: Slots, child: Slots) -> Iterator[str]:
        """How the user wrote each move from `position` to `child`."""
        for step, (run, amounts) in zip(self.steps, self._runners, strict=True):
            offered = amounts(position) if amounts else [0]
            for amount in offered:
                if run((*position, amount)) == child:
                    yield step.text.replace("{}", str(amount))

    def show(self, position: Slots) -> str:
        heaps = ", ".join(map(str, position[: len(self.heaps)]))
        return heaps if len(self.heaps) == 1 else f"({heaps})"

    def barred(self, position: Slots) -> tuple[list[str], list[str]]:
        """The moves that earlier play has barred to the mover, and to his opponent alone."""
        slots = dict(zip(self.slots, position, strict=True))
        own = self._kind_names(slots.get("own kind", slots.get("last kind", 0)))
        theirs = self._kind_names(slots["last kind"]) if "own kind" in slots else []
        for index, move in enumerate(self._limited):
            for names, left in ((own, f"own uses {index}"), (theirs, f"next uses {index}")):
                if slots.get(left) == 0:
                    names.append(move.text.replace("{}", "k"))
        return [*dict.fromkeys(own)], [*dict.fromkeys(theirs)]

    def _kind_names(self, kind: int) -> list[str]:
        """The move that `_bookkeeping` remembers by this number, or none for 0."""
        if not kind:
            return []
        amount, number = divmod(kind, len(self._kinds) + 1)
        moves = self.rules.moves + self.rules.opening
        text = next(move.text for move in moves if move.changes == self._kinds[number - 1])
        return [text.replace("{}", str(amount))]

    def _memory(self) -> dict[str, Expression]:
        rules = self.rules
        read = set(names_in(rules.end, rules.win_if, rules.allowed))
        read = read.union(*(move.names for move in rules.moves + rules.opening))
        memory: dict[str, Expression] = {x: Name(x) for x in rules.unknowns if x in read}
        if rules.opening:
            memory["begun"] = Number(0)
        if rules.no_repeat:
            memory["last kind"] = Number(0)
        if rules.no_repeat == "own":
            memory["own kind"] = Number(0)
        for index, move in enumerate(self._limited):
            memory[f"own uses {index}"] = Number(move.uses or 0)
            if move.each:
                memory[f"next uses {index}"] = Number(move.uses or 0)
        return memory

    def _lower(self, move: MoveRule, opening: bool) -> Iterator[Step]:
        guards, notes = self._bookkeeping(move, opening)
        choices = [("", "")]
        if "other" in move.names:
            choices = list(permutations(self.heaps, 2))
        elif "heap" in move.names:
            choices = [(heap, "") for heap in self.heaps]
        steps = []
        for choice in choices:
            chosen = move.on_heaps(*choice)
            tests = [*guards, chosen.condition] if chosen.condition else [*guards]
            if self.rules.allowed:
                tests.append(substitute(self.rules.allowed, dict(chosen.changes)))
            changes = tuple(sorted(chosen.changes, key=lambda change: change[0]))
            guard = fold("and", tests) if tests else None
            steps.append(Step(move.text, chosen.amounts, guard, changes, tuple(notes.items())))
        yield from dict.fromkeys(steps)

    def _kind(self, move: MoveRule) -> Expression:
        """Never 0, which stands for no ban, and different for every change and amount."""
        changes, amount = (move.changes, Name(AMOUNT)) if move.amounts else self._in_a_range(move)
        kind = Number(self._kinds.index(changes) + 1)
        return apply("+", kind, apply("*", amount, len(self._kinds) + 1)) if amount else kind

    def _in_a_range(self, move: MoveRule) -> tuple[Changes, Expression | None]:
        """A plain +1 is of the same kind as the +1 of +1..3, unless the ban names its moves."""
        amounts = [x.operands[-1] for _, x in move.changes if isinstance(x, Operation)]
        moves = () if self.rules.not_repeated else self.rules.moves + self.rules.opening
        ranges = [x.changes for x in moves if x.amounts]
        for changes, amount in product(ranges, amounts):
            plain = tuple((heap, substitute(x, {AMOUNT: amount})) for heap, x in changes)
            if isinstance(amount, Number) and plain == move.changes:
                return changes, amount
        return move.changes, None

    def _bookkeeping(
        self, move: MoveRule, opening: bool
    ) -> tuple[list[Expression], dict[str, Expression]]:
        """The guards and the updates that the game's memory adds to `move`."""
        guards: list[Expression] = []
        notes: dict[str, Expression] = {}
        if self.rules.opening:
            guards.append(apply("==", Name("begun"), 0 if opening else 1))
            notes["begun"] = Number(1)
        if self.rules.no_repeat:
            kind = self._kind(move)
            free = self.rules.not_repeated and move.changes not in self.rules.not_repeated
            notes["last kind"] = Number(0) if free else kind
            if self.rules.no_repeat == "own":
                notes["own kind"] = Name("last kind")
            banned = "own kind" if self.rules.no_repeat == "own" else "last kind"
            guards.append(apply("!=", Name(banned), kind))
        for index, limited in enumerate(self._limited):
            own, following = f"own uses {index}", f"next uses {index}"
            left: Expression = Name(own)
            if limited == move:
                guards.append(apply(">", left, 0))
                left = apply("-", left, 1)
            if limited.each:  # the players change places
                notes |= {own: Name(following), following: left}
            else:
                notes[own] = left
        return guards, notes

    def _test(self, key: str, condition: Expression | None) -> Callable[[Slots], bool] | None:
        if condition is None:
            return None
        holds = evaluator(condition, self.slots)

        def test(position: Slots) -> bool:
            try:
                return holds(position)
            except ArithmeticError as error:
                raise InputError(
                    "{key} has no value at {position}: {cause}",
                    key=key,
                    position=self.show(position),
                    cause=why_no_value(error),
                ) from None

        return test


def machine_of(game: Game) -> Machine | None:
    """The formulas behind a game's moves, and None for a game of Python functions."""
    owner = getattr(game.moves, "__self__", None)
    return owner if isinstance(owner, Machine) else None
