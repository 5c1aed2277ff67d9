"""The rules played literally, by plain recursion. It shares no solving code with the engines.

A state is the heaps, the values of the unknowns, and the history of moves. Bans and limits are
read off that history, and every class is tested in the words of its definition.
"""

from collections.abc import Iterable, Iterator, Mapping
from itertools import permutations, product
from typing import Any

from stonefield.models.exam.arithmetic import OPERATIONS, names_in, substitute
from stonefield.models.exam.classes import After, Class, Junction, Play, Rank
from stonefield.models.exam.parsing.moves import AMOUNT, MoveRule
from stonefield.models.exam.parsing.rules import Rules
from stonefield.models.expressions import Expression, Name, Number

History = tuple[tuple[MoveRule, int], ...]  # each move with its amount
State = tuple[tuple[int, ...], History]


def naive_values(rules: Rules, wanted: Class) -> list[tuple[int, ...]]:
    """The values of the unknowns whose start is of the class. Ranges must be closed and small."""
    found, games = [], dict[object, _LiteralGame]()
    read = {*names_in(rules.end, rules.win_if, rules.allowed)}
    read = read.union(*(move.names for move in rules.moves + rules.opening))
    spans = [range(span.low, (span.high or 0) + 1) for span in rules.unknowns.values()]
    for values in product(*spans):
        unknowns = dict(zip(rules.unknowns, values, strict=True))
        if rules.start_if and not value(rules.start_if, unknowns):
            continue
        heaps = tuple(value(heap, unknowns) for heap in rules.start)
        thresholds = tuple((name, x) for name, x in unknowns.items() if name in read)
        if thresholds not in games:  # starts of one game share what is known of it
            games[thresholds] = _LiteralGame(rules, dict(thresholds))
        game, start = games[thresholds], (heaps, ())
        if min(heaps) >= 0 and not game.holds(rules.end, heaps) and game.is_in(start, wanted):
            found.append(values)
    return found


def value(expression: Expression, names: Mapping[str, int]) -> Any:
    if isinstance(expression, Number):
        return expression.value
    if isinstance(expression, Name):
        return names[expression.name]
    operands = (value(operand, names) for operand in expression.operands)
    if expression.operator in ("and", "or"):
        return all(operands) if expression.operator == "and" else any(operands)
    return OPERATIONS[expression.operator](*operands)


class _LiteralGame:
    def __init__(self, rules: Rules, unknowns: dict[str, int]) -> None:
        self.solved: dict[object, int | None] = {}
        self.rules, self.unknowns, self.heaps = rules, unknowns, rules.heaps
        self.known: dict[object, bool] = {}
        self.real = (rules.counting or ("real" if rules.misere else "window")) == "real"
        self.stuck_wins = rules.stuck == "wins" or (rules.misere and rules.stuck is None)

    def names(self, heaps: tuple[int, ...]) -> dict[str, int]:
        return self.unknowns | dict(zip(self.heaps, heaps, strict=True))

    def holds(self, condition: Expression | None, heaps: tuple[int, ...]) -> bool:
        return condition is not None and bool(value(condition, self.names(heaps)))

    def moves(self, state: State) -> Iterator[State]:
        heaps, history = state
        rules, places = self.rules, list(self.heaps)
        offered = rules.opening if rules.opening and not history else rules.moves
        for move in offered:
            for heap, other in list(permutations(places, 2)) or [("a", "a")]:
                names = self.names(heaps)
                names |= {"heap": names[heap], "other": names[other]}
                for amount, after in self.results(move, names, {"heap": heap, "other": other}):
                    if self.history_allows(history, move, amount):
                        yield after, (*history, (move, amount))

    def results(
        self, move: MoveRule, names: dict[str, int], chosen: dict[str, str]
    ) -> Iterator[tuple[int, tuple[int, ...]]]:
        before = tuple(names[heap] for heap in self.heaps)
        try:
            low, high = (value(bound, names) for bound in move.amounts or (Number(0), Number(0)))
        except ArithmeticError:
            return
        for amount in range(low, high + 1):
            names[AMOUNT] = amount
            try:
                if move.condition and not value(move.condition, names):
                    continue
                new = {chosen.get(heap, heap): value(to, names) for heap, to in move.changes}
                after = tuple(new.get(heap, names[heap]) for heap in self.heaps)
                allowed = self.rules.allowed is None or self.holds(self.rules.allowed, after)
            except ArithmeticError:
                continue
            if allowed and min(after) >= 0 and (after != before or not move.changes):
                yield amount, after

    def history_allows(self, history: History, move: MoveRule, amount: int) -> bool:
        back = {None: 0, "opponent": 1, "own": 2}[self.rules.no_repeat]
        named = self.rules.not_repeated
        if 0 < back <= len(history):
            earlier = history[-back]
            is_named = not named or (move.changes in named and earlier[0].changes == move.changes)
            if is_named and _written_out(*earlier) == _written_out(move, amount):
                return False
        counted = history[len(history) % 2 :: 2] if move.each else history
        return move.uses is None or sum(made == move for made, _ in counted) < move.uses

    def winner(self, state: State) -> int | None:
        """Who has won, if the game is over."""
        heaps, history = state
        mover, last = len(history) % 2, 1 - len(history) % 2
        if self.holds(self.rules.end, heaps):
            in_window = self.rules.win_if is None or self.holds(self.rules.win_if, heaps)
            return last if in_window and not self.rules.misere else mover
        if next(self.moves(state), None) is None:
            return mover if self.stuck_wins else last
        return None

    def wins_by(self, state: State, player: int, moves: int) -> bool:
        """Whether `player` can force a win with at most `moves` more moves of his own."""
        question = self.key(state), player, moves
        if question not in self.known:
            self.known[question] = self.play_out(state, player, moves)
        return self.known[question]

    def play_out(self, state: State, player: int, moves: int) -> bool:
        winner, to_move = self.winner(state), len(state[1]) % 2 == player
        if moves < 0:
            return False
        if winner is not None:  # a win that was handed over may count as one more move
            needed = 1 if to_move and not self.real else 0
            return winner == player and moves >= needed
        if to_move:
            return moves > 0 and any(self.wins_by(s, player, moves - 1) for s in self.moves(state))
        return all(self.wins_by(s, player, moves) for s in self.moves(state))

    def has_play(self, state: State, length: int) -> bool:
        """Whether after some `length` moves, the last mover wins with no further move."""
        if length == 0:
            return self.wins_by(state, 1 - len(state[1]) % 2, 0)
        return any(self.has_play(s, length - 1) for s in self.options(state))

    def options(self, state: State) -> Iterable[State]:
        """The moves, of which there are none once the game is over."""
        return self.moves(state) if self.winner(state) is None else ()

    def result(self, start: State) -> str:
        """W, L or D for the mover."""
        if self.key(start) not in self.solved:
            self.solved |= self.winners(start)
        mover = len(start[1]) % 2
        return {mover: "W", 1 - mover: "L", None: "D"}[self.solved[self.key(start)]]

    def winners(self, start: State) -> dict[object, int | None]:
        """Mark won states over and over, until nothing changes."""
        states, waiting = {self.key(start): start}, [start]
        successors: dict[object, list[object]] = {}
        winners: dict[object, int] = {}
        while waiting:
            state = waiting.pop()
            if (winner := self.winner(state)) is not None:
                winners[self.key(state)] = winner
                continue
            after = {self.key(s): s for s in self.moves(state)}
            successors[self.key(state)] = list(after)
            waiting += [s for key, s in after.items() if key not in states]
            states |= after
        known = -1
        while known < len(winners):
            known = len(winners)
            for key, keys in reversed(successors.items()):
                mover, options = len(states[key][1]) % 2, {winners.get(k) for k in keys}
                if mover in options or options == {1 - mover}:
                    winners[key] = mover if mover in options else 1 - mover
        return {key: winners.get(key) for key in states}

    def key(self, state: State) -> object:
        """The heaps, and all of the history that can still matter."""
        heaps, history = state
        recent = [(id(m), amount) for m, amount in history[-2:] if self.rules.no_repeat]
        limited = [(id(m), i % 2) for i, (m, _) in enumerate(history) if m.uses is not None]
        return heaps, bool(history), len(history) % 2, tuple(recent), tuple(sorted(limited))

    def is_in(self, start: State, wanted: Class) -> bool:
        if isinstance(wanted, Junction):
            parts = [self.is_in(start, part) for part in wanted.parts]
            return {"and": all(parts), "or": any(parts), "not": not parts[0]}[wanted.operator]
        mover = len(start[1]) % 2
        if isinstance(wanted, After):
            fair = {s for s in self.options(start) if self.winner(s) != 1 - mover}
            count = sum(self.is_in(s, wanted.then) for s in fair)
            return count == 1 if wanted.only else count > 0
        if isinstance(wanted, Rank):
            player = mover if wanted.rank % 2 else 1 - mover
            moves = (wanted.rank + 1) // 2
            return self.wins_by(start, player, moves) and not self.wins_by(start, player, moves - 1)
        if isinstance(wanted, Play):
            return self.has_play(start, wanted.length)
        return self.result(start) == wanted.letter


def _written_out(move: MoveRule, amount: int) -> list[tuple[str, Expression]]:
    return [(heap, substitute(to, {AMOUNT: Number(amount)})) for heap, to in move.changes]
