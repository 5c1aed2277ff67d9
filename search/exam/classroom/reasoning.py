"""The reasoning of a solution: class by class from the end of the game, with its inequalities.

Every set of values comes from the solver. A formula is written beside a set only after it has been
evaluated for every start and found to describe exactly that set.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from operator import gt, lt

import htpy as h

from stonefield.models.exam.arithmetic import apply, evaluator, fold, substitute
from stonefield.models.exam.classes import ANY, BAD, Class, Rank, atoms
from stonefield.models.exam.game import Outcome, Position
from stonefield.models.exam.machine import Machine
from stonefield.models.exam.parsing.moves import AMOUNT
from stonefield.models.exam.words.algebra import among, negated, simplified, written
from stonefield.models.exam.words.rules import no_start_text
from stonefield.models.exam.words.russian import listed, ordinal
from stonefield.models.exam.words.voice import RUSSIAN
from stonefield.models.expressions import Expression, Name, Number, Operation
from stonefield.search.exam.classroom.figures import ban_texts, class_name
from stonefield.search.exam.classroom.markup import scrolling, unbroken
from stonefield.search.exam.explaining.labels import EXAM_CLASSES, EXAM_DEPTH, last_value, window
from stonefield.search.exam.explaining.legend import move_name
from stonefield.search.exam.solve.strategies import Analyst

Numbers = frozenset[int]
Columns = dict[str, Sequence[Numbers | str]]  # under each title, a cell for each move

_MOST_MOVES, _DEEPEST = 8, 8
_MOST_INEQUALITIES = 4  # in one cell; the strategy is easier to follow than a longer formula
_TRUE, _FALSE = Number(1), Number(0)
_ROUNDING = {"⌊": "⌊x⌋ — это x, округлённое вниз.", "⌈": "⌈x⌉ — это x, округлённое вверх."}
_NOTES = {
    1: "Неравенства в таблице означают: ход {0:gen} не заканчивает игру, а {1} может выиграть "
    "следующим ходом.",
    2: "Неравенства в таблице означают: ни один ход {1:gen} не выигрывает, а после любого хода "
    "{1:gen} {0} может сразу выиграть.",
}


@dataclass(frozen=True)
class _SymbolicMove:
    """A move with its result as formulas in the unknown. It can be made where `guard` holds."""

    name: str
    guard: Expression
    slots: Mapping[str, Expression]


def _moves(machine: Machine, slots: Mapping[str, Expression]) -> list[_SymbolicMove]:
    """Nothing if the moves are too many, or if their number depends on the unknown."""
    moves = []
    for step in machine.steps:
        bounds = [simplified(substitute(x, slots)) for x in step.amounts or (_FALSE, _FALSE)]
        low, high = bounds
        if not isinstance(low, Number) or not isinstance(high, Number):
            return []
        for amount in range(low.value, high.value + 1)[: _MOST_MOVES + 1]:
            known = {**slots, AMOUNT: Number(amount)}
            guard = simplified(substitute(step.guard or _TRUE, known))
            new = {x: simplified(substitute(to, known)) for x, to in step.changes + step.notes}
            if guard != _FALSE:
                name = move_name(RUSSIAN.move(step.text.replace("{}", str(amount))))
                if len(machine.heaps) > 1 and len(step.changes) == 1:
                    place = machine.heaps.index(step.changes[0][0]) + 1
                    name += f" {'во' if place == 2 else 'в'} {place}-й куче"
                moves.append(_SymbolicMove(name, guard, {**slots, **new}))
    return moves if len(moves) <= _MOST_MOVES else []


class Reasoning:
    """The steps for the questions about one task. Each step is given once."""

    def __init__(self, analyst: Analyst) -> None:
        self.task, self.near = analyst.task, analyst.near
        self.name = next(iter(self.task.unknowns), "")
        self.starts: dict[int, Position] = {}
        self.moves: dict[int, tuple[_SymbolicMove, dict[int, Position]]] = {}
        self.done: set[Class] = set()
        self.deepest = 0
        if self.task.machine and len(self.task.unknowns) == 1:
            self.machine = self.task.machine
            self._look()

    def _look(self) -> None:
        """Find the starts that matter, if they are few enough, and where each move leads."""
        if not (moves := _moves(self.machine, self.machine.start)):
            return
        task, (span,) = self.task, window(self.task)
        if span[-1] in (task.unknowns[self.name].high, last_value(task, ANY)):
            self.deepest = _DEEPEST
        elif (last := last_value(task, EXAM_CLASSES)) is not None and last in span:
            self.deepest = EXAM_DEPTH
        else:
            return
        self.starts = {x: start for (x,), start in task.positions(zip(span)).items()}
        legal = {x: set(task.game.moves(start)) for x, start in self.starts.items()}
        for index, move in enumerate(moves):
            slots = [self._values(move.slots[slot]) for slot in self.machine.slots]
            after = {x: tuple(s.get(x) for s in slots) for x in sorted(self._where(move.guard))}
            if children := {x: child for x, child in after.items() if child in legal[x]}:
                self.moves[index] = move, children

    def covers(self, wanted: Class) -> bool:
        return bool(self.moves) and all(
            atom == BAD or (isinstance(atom, Rank) and 0 <= atom.rank <= self.deepest)
            for atom in atoms(wanted)
        )

    def members(self, wanted: Class) -> Numbers:
        return frozenset(x for x, start in self.starts.items() if self.near.holds(start, wanted))

    def steps(self, wanted: Class) -> Iterator[h.Renderable]:
        """The steps that `wanted` needs and that were not given before."""
        ranks = [atom.rank for atom in atoms(wanted) if isinstance(atom, Rank)]
        first = 0 if self.members(Rank(0)) else 1
        needed: list[Class] = [*map(Rank, range(first, max([1, *ranks]) + 1))]
        if BAD in atoms(wanted):
            needed.insert(2 - first, BAD)
        if not self.done and self.deepest == EXAM_DEPTH:
            last = max(self.starts)
            rest = f"при бо́льших {self.name} нет ни позиций В1, П1, В2 и П2, ни неудачного хода"
            yield h.p[f"Рассматриваем только {self.name} ≤ {last}: {rest}."]
        elif not self.done and self.task.unknowns[self.name].high != max(self.starts):
            last, over = max(self.starts), no_start_text(self.task)
            yield h.p[f"Рассматриваем только {self.name} ≤ {last}: при бо́льших {self.name} {over}."]
        for step in needed:
            if step not in self.done:
                content = self._rank(step.rank) if isinstance(step, Rank) else self._bad_move()
                yield h.div(".step")[list(content)]  # now, since it reads `done`
                self.done.add(step)

    def _rank(self, rank: int) -> Iterator[h.Node]:
        name, found, won = _name(rank), self.members(Rank(rank)), rank % 2 == 1
        yield h.p[h.b[f"Позиции {name}. "], self._rule(rank)]
        if rank == 0 and not self.task.game.has_gifts:
            yield h.p["Ходов нет вовсе: ", h.b[f"П0 при {among(self.name, found)}"], "."]
            return
        columns: Columns = {}
        if won or (rank == 2 and BAD not in self.done):
            columns |= self._with_reasons(rank - 1)
        else:
            columns |= {f"Это {_name(r)} при": self._sets(r) for r in range(1, rank, 2)}
        if not won and self.task.game.has_gifts:
            columns["Ход проигрывает при"] = self._each(self._loses)
        yield self._table(columns)
        yield self._note(rank - 1, columns)
        yield self._conclusion(rank, several_columns=sum(x.endswith("при") for x in columns) > 1)

    def _conclusion(self, rank: int, several_columns: bool) -> h.Renderable:
        name, found, won = _name(rank), self.members(Rank(rank)), rank % 2 == 1
        how = f"Берём значения {self.name} из всех строк"
        if not won:
            notes = ["в любом из столбцов"] if several_columns else []
            if any(len(to) < len(self.starts) for _, to in self.moves.values()):
                notes.append("невозможный ход не в счёт")
            how = f"Оставляем значения {self.name}, которые есть в каждой строке"
            how += f" ({'; '.join(notes)})" if notes else ""
        if sooner := [_name(r) for r in range(rank % 2, rank, 2) if self.members(Rank(r))]:
            winner, comma = self.task.players[not won], "" if won else ","
            how += (
                f"{comma} и убираем те, при которых {winner} выигрывает раньше ({listed(sooner)})"
            )
        if found:
            return h.p[f"{how}: ", h.b[unbroken(f"{name} при {among(self.name, found)}")], "."]
        later = f" Но позиция {name} может получиться после хода." if any(self._sets(rank)) else ""
        return h.p[f"{how}. Таких нет: ", h.b[f"среди начальных позиций нет {name}"], ".", later]

    def _rule(self, rank: int) -> str:
        game, (first, second) = self.task.game, self.task.players
        if rank == 0:
            return (
                f"{first} проигрывает сразу, если ходов нет или любой ход заканчивает игру "
                f"поражением {first:gen}."
            )
        if rank == 1 and game.lowest_rank >= 0:
            ends = "заканчивает игру победой" if game.has_gifts else "заканчивает игру"
            return (
                "Тот, кто ходит, выигрывает первым ходом. Начальная позиция такая, если хотя бы "
                f"один ход {first:gen} {ends}."
            )
        move = f"{ordinal((rank + 1) // 2, 'ым')} ходом"
        if rank % 2:
            return (
                f"{first} выигрывает {move}, если есть ход в позицию {_name(rank - 1)}: в ней "
                f"ходит и проигрывает {second}."
            )
        if rank > 2:
            move = f"не позже чем {move}"
        won = listed([_name(r) for r in range(1, rank, 2)], "или")
        gift = "сразу проигрывает или " if game.has_gifts else ""
        return (
            f"{second} выигрывает {move}, если любой ход {first:gen} {gift}ведёт в позицию {won}: "
            f"в ней ходит уже {second}."
        )

    def _bad_move(self) -> Iterator[h.Node]:
        first, second = self.task.players
        rule = f"Нужен хотя бы один ход {first:gen} в позицию В1: игра не окончена, и {second}"
        yield h.p[h.b["Неудачный ход. "], rule, " выигрывает сразу."]
        yield self._table(columns := self._with_reasons(1))
        yield self._note(1, columns)
        if found := self.members(BAD):
            result = h.b[unbroken(f"неудачный ход есть при {among(self.name, found)}")]
            yield h.p[f"Берём значения {self.name} из всех строк: ", result, "."]
        else:
            yield h.p[h.b["Неудачного хода нет"], " ни при каком значении."]

    def _with_reasons(self, rank: int) -> Columns:
        """For each move, when it leads to a position of this rank."""
        sets, what = self._sets(rank), f"Это {_name(rank)}" if rank else "Ход выигрывает"
        reasons = [self._reason(index, rank, found) for index, found in enumerate(sets)]
        if not any(reasons) or any(x and not y for x, y in zip(sets, reasons, strict=True)):
            return {f"{what} при": sets}
        return {f"{what}, если": [x or "так не бывает" for x in reasons], "То есть при": sets}

    def _note(self, rank: int, columns: Columns) -> h.Renderable | None:
        """How to read the inequalities about the position after a move, where there are some."""
        written_out = rank in _NOTES and "То есть при" in columns and not self._is_the_heap()
        return h.p(".aside")[_NOTES[rank].format(*self.task.players)] if written_out else None

    def _is_the_heap(self) -> bool:
        """Whether the unknown is the whole position, so that a move leads to another start."""
        return self.machine.start == {"a": Name(self.name.lower())}

    def _sets(self, rank: int) -> list[Numbers]:
        return self._each(lambda p: self.near.holds(p, Rank(rank)) and not self._loses(p))

    def _loses(self, child: Position) -> bool:
        """Whether the move to `child` loses on the spot."""
        return self.task.game.leaf_rank(child) not in (None, 0)

    def _each(self, holds: Callable[[Position], bool]) -> list[Numbers]:
        return [frozenset(x for x in to if holds(to[x])) for _, to in self.moves.values()]

    def _table(self, columns: Columns) -> h.Renderable:
        titles = (f"Ход {self.task.players.first:gen}", "Позиция", *columns)
        rows = [h.tr[[h.th[title] for title in titles]]]
        for (move, children), *cells in zip(self.moves.values(), *columns.values(), strict=True):
            heaps = ", ".join(written(move.slots[heap]) for heap in self.machine.heaps)
            name = move.name if move.guard == _TRUE else f"{move.name}, если {written(move.guard)}"
            texts = [x if isinstance(x, str) else among(self.name, x) or "нет таких" for x in cells]
            position = f"({heaps})" if len(self.machine.heaps) > 1 else heaps
            bans = next(filter(None, (ban_texts(self.task, x, 1) for x in children.values())), ())
            cells = [h.td[_in_pieces(text)] for text in (name, position, *texts)]
            cells[1] = h.td[_in_pieces(position), [h.small(".ban")[ban] for ban in bans]]
            rows.append(h.tr[cells])
        table = scrolling("Разбор ходов", h.table(".cases")[rows])
        new = [sign for sign in _ROUNDING if not self.done and sign in str(table)]
        return h.fragment[table, [h.p(".aside")[_ROUNDING[sign]] for sign in new]]

    def _reason(self, index: int, rank: int, found: Numbers) -> str:
        """The arithmetic that says when a move leads to this rank, or nothing."""
        move, _ = list(self.moves.values())[index]
        if rank > 0 or self.task.game.misere:
            known = self.members(Rank(rank))
            if known and self._is_the_heap():
                heaps = self._values(move.slots["a"])
                if found == {x for x in self._where(move.guard) if heaps.get(x) in known}:
                    return among(written(move.slots["a"]), known)
        if self.machine.rules.end is None or rank > 2:
            return ""
        end, replies = self._end(move), _moves(self.machine, move.slots)
        if rank == 0:
            parts = [self._win(move)]
        elif not replies:
            return ""
        elif rank == 1:
            parts = [negated(end), self._can_win(replies)]
        else:
            then = [_moves(self.machine, reply.slots) for reply in replies]
            wins = [
                simplified(apply("or", negated(reply.guard), self._can_win(answers)))
                for reply, answers in zip(replies, then, strict=True)
            ]
            parts = [negated(self._can_win(replies)), fold("and", self._needed(wins, "and"))]
        if found != self._where(fold("and", [move.guard, *parts])):
            return ""
        condition = simplified(fold("and", parts))
        is_readable = 0 < _inequalities(condition) <= _MOST_INEQUALITIES
        return written(condition) if is_readable else ""

    def _end(self, move: _SymbolicMove) -> Expression:
        return simplified(substitute(self.machine.rules.end or _FALSE, move.slots))

    def _win(self, move: _SymbolicMove) -> Expression:
        fair = substitute(self.machine.rules.win_if or _TRUE, move.slots)
        return simplified(apply("and", self._end(move), fair))

    def _can_win(self, moves: Sequence[_SymbolicMove]) -> Expression:
        wins = [simplified(apply("and", move.guard, self._win(move))) for move in moves]
        return fold("or", self._needed(wins, "or") or [_FALSE])

    def _needed(self, conditions: Sequence[Expression], word: str) -> list[Expression]:
        """The conditions that no other one makes needless: the strongest or the weakest move."""
        sets = {self._where(condition): condition for condition in reversed(conditions)}
        beats = gt if word == "or" else lt
        return [x for own, x in reversed(sets.items()) if not any(beats(s, own) for s in sets)]

    def _values(self, expression: Expression) -> dict[int, int]:
        """Its value for each start at which it has one."""
        value, values = evaluator(expression, [self.name.lower()]), {}
        for x in self.starts:
            try:
                values[x] = value((x,))
            except ArithmeticError:
                continue
        return values

    def _where(self, condition: Expression) -> Numbers:
        return frozenset(x for x, holds in self._values(condition).items() if holds)


def _inequalities(condition: Expression) -> int:
    if not isinstance(condition, Operation):
        return 0
    is_compound = condition.operator in ("and", "or", "not")
    return sum(map(_inequalities, condition.operands)) if is_compound else 1


def _in_pieces(text: str) -> h.Node:
    """A narrow screen breaks a line between inequalities, and not inside one."""
    pieces = re.split(r"( и | или |, если | во? )", text)
    content: list[h.Node] = []
    for index, piece in enumerate(pieces):
        is_short_inequality = index % 2 == 0 and len(piece) < 30
        content.append(h.span(".whole")[piece] if is_short_inequality else piece)
    return content


def _name(rank: int) -> str:
    return class_name(Outcome.of_rank(rank))
