"""Why a start is of a class or is not, and who wins a position, each in one Russian sentence."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, pairwise
from typing import Any

from stonefield.models.exam.classes import (
    BAD,
    After,
    Atom,
    Class,
    EventualResult,
    Junction,
    Play,
    Rank,
)
from stonefield.models.exam.game import Outcome, Position, TooLarge
from stonefield.models.exam.players import Player
from stonefield.models.exam.task import Task, Values, task_of
from stonefield.models.exam.words.questions import sequel_text
from stonefield.models.exam.words.rules import no_start_text, special_rules
from stonefield.models.exam.words.russian import ordinal
from stonefield.search.exam.classroom.figures import step_text
from stonefield.search.exam.explaining.labels import Label, depth_for, label
from stonefield.search.exam.solve.solver import LOOK_AHEAD
from stonefield.search.exam.solve.strategies import Analyst

NEAR = 2 * LOOK_AHEAD  # the highest rank that is found without solving the whole game


def without(task: Task, rule: str) -> Task:
    """The same game with none of one of its `special_rules`."""
    rules = task.rules
    if rule == "uses":
        moves, opening = (
            tuple(replace(move, uses=None) for move in listed)
            for listed in (rules.moves, rules.opening)
        )
        return task_of(replace(rules, moves=moves, opening=opening))
    unset: dict[str, Any] = {rule: {"opening": (), "misere": False}.get(rule)}
    return task_of(replace(rules, **unset))


class Reasons:
    """The sentences about one task. Each names any special rule without which it would be false."""

    def __init__(self, analyst: Analyst) -> None:
        self.analyst, self.task, self.game = analyst, analyst.task, analyst.game
        self._rules = special_rules(self.task)
        self._plainer = {rule: Analyst(without(self.task, rule)) for rule in self._rules}

    def verdict(self, wanted: Class | None, values: Values) -> tuple[str, str]:
        """The verdict on a start, such as «S = 7 подходит», and the rest of its sentence."""
        name, start = self.task.name(values), self.task.position(values)
        if not self.task.in_range(values):
            return f"{name} не подходит", ": это выходит за границы, заданные в условии."
        if start is None:
            return f"{name} не подходит", f": {no_start_text(self.task)}."
        if wanted is None:
            return (
                f"Из позиции {self.task.show_start(start)}",
                f" {self.outlook(start, exact=True)}.",
            )
        fits, deciding = self.analyst.near.holds(start, wanted), [*self._deciding(start, wanted)]
        facts, claims = [], []
        for atom in deciding:
            if isinstance(atom, Play):
                facts.append(self._play(start, atom))
            elif isinstance(atom, After):
                facts.append(self._after(start, atom))
            else:
                found = self.outcome(start, wanted)
                is_all_it_needs = [atom] == deciding and not fits
                facts.append(self._best_play(start, found, 0, atom if is_all_it_needs else None))
                claims.append(_claim(found))
                continue
            claims.append(atom)
        reason = "; ".join(dict.fromkeys(facts)) + self._rules_behind(start, claims)
        return f"{name} подходит" if fits else f"{name} не подходит", f": {reason}."

    def outlook(self, position: Position, made: int = 0, exact: bool = False) -> str:
        """Who wins and how, as a clause. Moves are numbered on from the `made` ones.

        An `exact` one also says that no sooner win can be forced.
        """
        found = self.outcome(position, None)
        if exact or not isinstance(found, Outcome) or found.moves is None:
            best_play = self._best_play(position, found, made)
        else:
            best_play = self._win(position, found, made)
        return best_play + self._rules_behind(position, [_claim(found)])

    def outcome(self, position: Position, wanted: Class | None) -> Label:
        """The whole game is solved only if the class looks further than `NEAR`."""
        found, depth = label(self.analyst, position, NEAR), depth_for([wanted])
        if found == "later" and (depth is None or depth > NEAR):
            return label(self.analyst, position, None)
        return found

    def _deciding(self, start: Position, wanted: Class) -> Iterator[Atom]:
        """The parts of a class that are enough to show that it holds, or that it does not."""
        if not isinstance(wanted, Junction):
            yield wanted
            return
        holds, parts = self.analyst.near.holds(start, wanted), list(wanted.parts)
        if wanted.operator == ("or" if holds else "and"):
            parts = [next(x for x in parts if self.analyst.near.holds(start, x) == holds)]
        for part in parts:
            yield from self._deciding(start, part)

    def _best_play(
        self, position: Position, found: Label, made: int, wanted: Atom | None = None
    ) -> str:
        """Who wins and how soon, and how that differs from what is `wanted`."""
        if not isinstance(found, Outcome):
            first, second = self.task.players
            nobody = f"ни {first}, ни {second} не может обеспечить победу даже за три своих хода"
            if found == "?":
                return f"{nobody}, а считать дальше программа не может: слишком много вариантов"
            if isinstance(wanted, Rank) and wanted.rank > 0:
                move = ordinal((wanted.rank + 1) // 2, "ым")
                winner = self._player(Outcome.of_rank(wanted.rank), made)
                return f"{nobody}, а по условию нужна победа {winner:gen} {move} ходом"
            return nobody
        if found.moves is None:
            return "выигрышной стратегии нет ни у кого, и при правильной игре партия не кончается"
        win = self._win(position, found, made)
        needed = Outcome.of_rank(wanted.rank) if isinstance(wanted, Rank) else found
        if isinstance(wanted, EventualResult) and wanted.letter not in (found.result, "D"):
            needed = Outcome("W" if wanted.letter == "W" else "L")
        if needed.result != found.result:
            return f"{win}, а по условию нужна победа {self._player(needed, made):gen}"
        if needed == found:
            return f"{win}, а обеспечить победу раньше не может" if found.moves > 1 else win
        if found.moves < (needed.moves or 0):
            return f"{win}, а по условию победа должна наступить позже"
        winner, loser = self._player(found, made), self._player(found, made + 1)
        sooner = "по условию победа нужна без единого хода"
        if needed.moves:
            sooner = f"не {ordinal(needed.moves, 'ым')}"
        move = f"только своим {ordinal(found.moves, 'ым')} ходом"
        return f"при правильной игре {loser:gen} {winner} выигрывает {move}, а {sooner}"

    def _player(self, outcome: Outcome, made: int) -> Player:
        """Who wins a position of this class, after so many moves."""
        return self.task.players[(made + (outcome.result == "L")) % 2]

    def _win(self, position: Position, outcome: Outcome, made: int) -> str:
        winner, loser = self._player(outcome, made), self._player(outcome, made + 1)
        moves, moves_first = outcome.moves or 0, outcome.result == "W"
        number = ordinal(moves + (made if moves_first else made + 1) // 2, "ым")
        if self.game.leaf_rank(position) is not None or (
            not moves_first and self._is_lost(position)
        ):
            mover = winner if moves_first else loser
            counted = f" (это считается выигрышем {number} ходом)" if moves else ""
            return f"{self._no_way(position, mover)}, поэтому выигрывает {winner}{counted}"
        is_exact = moves == 1 or outcome.rank == 3
        when = f"своим {number} ходом"
        if not is_exact or self.game.lowest_rank < 0:
            when = f"не позже чем {when}"
        if not moves_first and self.game.lowest_rank < 0 and number == "первым":
            return f"при любой игре {loser:gen} {winner} выигрывает, сделав не больше одного хода"
        if not moves_first:
            return f"при любой игре {loser:gen} {winner} выигрывает {when}"
        (child,) = self.analyst.best_moves(position, outcome)
        if moves == 1:
            return (
                f"{winner} выигрывает {number} ходом, {self._winning_move(position, child, loser)}"
            )
        step = step_text(self.task, position, child, made)
        return f"{winner}, сыграв {step}, выигрывает {when} при любой игре {loser:gen}"

    def _is_lost(self, position: Position) -> bool:
        """Whether every move loses on the spot."""
        return all(self.game.leaf_rank(child) for child in self.game.moves(position))

    def _no_way(self, position: Position, mover: Player) -> str:
        if self.game.leaf_rank(position) is None:
            return f"любой ход {mover:gen} сразу проигрывает"
        return f"у {mover:gen} нет хода"

    def _winning_move(self, position: Position, child: Position, loser: Player) -> str:
        move = f"сыграв {step_text(self.task, position, child)}"
        if self.game.final_rank(child) is not None:
            return move
        return f"{move}, после чего {self._no_way(child, loser)}"

    def _play(self, start: Position, play: Play) -> str:
        line, (first, second) = [start, *self.analyst.play(start, play.length)], self.task.players
        winner = first if play.length % 2 else second
        wins = f"{winner} выигрывает своим {ordinal((play.length + 1) // 2, 'ым')} ходом"
        steps = [step_text(self.task, *pair, made) for made, pair in enumerate(pairwise(line))]
        if play != BAD:
            moves = ", ".join(f"{self.task.players[i % 2]} {step}" for i, step in enumerate(steps))
            return f"{wins} в такой партии: {moves}" if steps else f"нет партии, где {wins}"
        if not steps:
            none = f"ни один ход {first:gen} не даёт {second:dat} выиграть своим первым ходом"
            if any(self.game.leaf_rank(child) for child in self.game.moves(start)):
                return f"{none} (ход, который сам заканчивает игру, не в счёт)"
            return none
        reply = self._winning_move(line[1], line[2], first)
        return f"{first} делает неудачный ход {steps[0]}, и {second} выигрывает, {reply}"

    def _after(self, start: Position, after: After) -> str:
        children = islice(self.analyst.near.moves_to(start, after.then), 2 if after.only else 1)
        steps = [step_text(self.task, start, child, 0) for child in children]
        first, sequel = self.task.players.first, sequel_text(after.then, self.task.players)
        if not steps:
            return f"у {first:gen} нет хода, после которого {sequel}"
        if len(steps) > 1:
            return f"у {first:gen} есть не меньше двух ходов, после которых {sequel}"
        which = "только после хода" if after.only else "после хода"
        return f"{which} {first:gen} {steps[0]} {sequel}"

    def _rules_behind(self, position: Position, claims: list[Class | None]) -> str:
        rules = [
            text for rule, text in self._rules.items() if self._decides(rule, position, claims)
        ]
        return f"; по правилам {', а '.join(rules)}" if rules else ""

    def _decides(self, rule: str, position: Position, claims: list[Class | None]) -> bool:
        """Whether any claim is otherwise without the rule. One too deep to test, None, may be."""
        plainer, machine = self._plainer[rule], self.task.machine
        assert machine is not None and plainer.task.machine is not None
        slots = dict(zip(machine.slots, position, strict=True))
        same = tuple(slots[slot] for slot in plainer.task.machine.slots)
        try:
            return rule == "misere" or any(
                claim is None
                or depth_for([claim]) is None
                or plainer.near.holds(same, claim) != self.analyst.near.holds(position, claim)
                for claim in claims
            )
        except TooLarge:
            return True


def _claim(found: Label) -> Class | None:
    """What a sentence says of best play, as a class, if looking ahead can test it."""
    if not isinstance(found, Outcome):
        return Junction("or", tuple(map(Rank, range(-1, NEAR + 1))))
    return None if found.rank is None else Rank(found.rank)
