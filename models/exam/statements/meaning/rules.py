"""The clauses that tell the rules, as the settings of a game file."""

import re
from dataclasses import replace
from itertools import pairwise

from stonefield.models.exam.statements.meaning.conditions import (
    Condition,
    Test,
    read_condition,
    read_tests,
)
from stonefield.models.exam.statements.meaning.lists import add_jumps, add_list
from stonefield.models.exam.statements.meaning.moves import Moves
from stonefield.models.exam.statements.syntax.facts import Clause, Doubts, Fact, Unclear

MOVES = ("moves", "jumps")
LIMITS = ("rounding", "limit", "repeat", "supply", "ban")
LABELS = (*MOVES, *LIMITS, "end", "winner", "otherwise", "moved")
_COLLECTS = re.compile(r"(?i)\b(наб[еи]?р|накоп|соб[еи]?р|добы)")
_COMPARISONS = ("<=", ">=", "==", "!=")


class RulesReader:
    """Reads clauses into the `settings` of a game file. One that it cannot read leaves a gap."""

    def __init__(self, heaps: int, colours: list[int], doubts: Doubts) -> None:
        self.heaps, self.doubts = heaps, doubts
        self.moves = Moves(heaps, colours, doubts)
        self.settings: dict[str, str] = {}
        self.end: Condition | None = None
        self._endings: list[tuple[Clause, Condition]] = []
        self._last_wins: bool | None = None
        self._win_if: tuple[Clause, Condition, bool] | None = None  # True if said of a win
        self._stuck: bool | None = None
        self._moved = self._runs_out = self._otherwise = False

    @property
    def thresholds(self) -> list[str]:
        """The unknowns that stand in the end of the game."""
        return [x.value for x in self.end.tests if isinstance(x.value, str)] if self.end else []

    @property
    def has_gifts(self) -> bool:
        """Whether a move can lose on the spot."""
        return bool({"win-if", "misere"} & self.settings.keys())

    @property
    def wins_unmoved(self) -> bool:
        """Whether the second player can win before he has moved."""
        usual = "real" if "misere" in self.settings else "window"
        return self.settings.get("counting", usual) == "real" or self._stuck is not None

    def read(self, clauses: list[Clause]) -> None:
        told = [x for x in clauses if x.fact.label != "filler"]
        for before, clause in pairwise([Clause(Fact(""), ""), *told]):
            with self.doubts.reading(clause.text):
                self._check_place(before.fact, clause)
                if clause.fact.label in LABELS:
                    getattr(self, f"_read_{clause.fact.label}")(clause)
        with self.doubts.reading():
            if not self.moves.moves:
                raise Unclear("не сказано, какие ходы можно делать")
            self._set("moves", self.moves.formulas(self.moves.moves))
        for clause in clauses:
            with self.doubts.reading(clause.text):
                self.moves.bear_out(clause.fact)
        if self.heaps == 1 and len(frozenset().union(*(x.piles for x in told)) - {"куч"}) > 1:
            self.doubts.gaps.append(Unclear("непонятно, в какой куче считаются камни"))
        if self._endings:
            self._settle_end()
            self._check_negatives(clauses)
        with self.doubts.reading():
            self._settle_winner()
        if self._endings and self._stuck is None and not self._runs_out and self._may_stall():
            other = "loses" if "misere" in self.settings else "wins"
            if self.doubts.either(self._endings[0][0].text, False, True):
                self._set("stuck", other)

    def _may_stall(self) -> bool:
        """Whether a player may be left with no move before the end, as with one stone and `-2`."""
        moves = self.settings.get("moves", "").split(", ")
        always = [x for x in moves if re.fullmatch(r"[a-c]?([+*]\d+|/\^?\d+|-1)(\.\.\w+)?", x)]
        return "allowed" in self.settings or len(always) <= ("no-repeat" in self.settings)

    def _check_place(self, before: Fact, clause: Clause) -> None:
        """Refuse a clause that what stands `before` it may give another meaning."""
        fact = clause.fact
        if any(x.value != self.heaps for x in fact.within("among")):
            raise Unclear("здесь говорится о другом числе куч")
        if fact.label in (*MOVES, *LIMITS) and self.moves.moves and not clause.opens:
            if before.has("first"):  # «Ваня ходит вторым, зато может …»
                raise Unclear("непонятно, о ком из игроков речь")
            own_case = fact.has("never") or any(fact.within("if"))
            in_an_item = before.label == "moves" and {".", ";"} & {*self.moves.spelling}
            of_one = fact.label == "ban" and in_an_item and not clause.after_a_stop
            in_a_case = any(before.within("if")) and not own_case  # «если чётно, …, но нельзя …»
            if of_one or in_a_case:
                raise Unclear("непонятно, к чему относится условие")
        if fact.label in ("start", "moves") and len(clause.stones) > 1:
            raise Unclear("непонятно, что лежит в какой куче")  # «5 конфет и S орехов»
        if fact.label == "moves" and self.heaps > 1 and len(clause.piles) > 1:
            raise Unclear("непонятно, какую кучу меняет этот ход")  # «в корзину … в коробке»
        if self.moves.direction < 0 and _may_be_a_haul(clause, self.heaps):
            raise Unclear("камни считаются у игрока, а не в куче")
        leans = fact.has("such_move") or (fact.label == "winner" and fact.has("if"))
        if leans and before.label not in ("end", "winner"):
            raise Unclear("непонятно, о каком ходе речь")
        if fact.has("pronoun") and "rival" not in before.values("who"):
            raise Unclear("непонятно, о ком из игроков речь")

    def _set(self, key: str, formula: str) -> None:
        if self.settings.setdefault(key, formula) != formula:
            raise Unclear("об этом уже сказано иначе")

    def _read_moves(self, clause: Clause) -> None:
        if clause.fact.has("always") and {"no-repeat", "allowed"} & self.settings.keys():
            raise Unclear("непонятно, на какие ходы распространяется запрет")
        add_list(self.moves, clause)

    def _read_jumps(self, clause: Clause) -> None:
        add_jumps(self.moves, clause)

    def _read_rounding(self, clause: Clause) -> None:
        self.moves.round(clause.fact)

    def _read_limit(self, clause: Clause) -> None:
        self.moves.limit(clause)

    def _read_repeat(self, clause: Clause) -> None:
        whose = clause.fact.get("whose")
        if not clause.fact.has("allows"):
            if any(x.rounding and x.rounding.has("for") for x in self.moves.moves):
                raise Unclear("непонятно, какие ходы повторять нельзя")
            self._set("no-repeat", whose)
        elif self.settings.get("no-repeat") in (None, whose):
            raise Unclear("непонятно, какие ходы повторять нельзя")

    def _read_supply(self, clause: Clause) -> None:
        self._set("allowed", f"{'sum' if self.heaps > 1 else 'a'}<={clause.fact.get('NUMBER')}")

    def _read_ban(self, clause: Clause) -> None:
        fact, condition = clause.fact, read_condition(clause.fact, self.heaps)
        of_the_sum = "sum" in fact.values("gauge") and not (fact.has("here") or fact.has("which"))
        if any(fact.within("LETTER")) or (self.heaps > 1 and not of_the_sum):
            raise Unclear("такое условие здесь не читается")
        allowed = condition.opposite() if fact.has("not") else condition
        self._set("allowed", allowed.formula(self.heaps))

    def _read_end(self, clause: Clause) -> None:
        if clause.fact.has("stuck"):
            self._runs_out = True
            return
        condition = read_condition(clause.fact, self.heaps)
        if condition.gauge == "sum" and clause.fact.has("which") and clause.fact.has("here"):
            raise Unclear("непонятно, в каких кучах считаются камни")  # «куча, в которой всего …»
        goes_on = clause.fact.has("until")
        if (goes_on or clause.fact.has("so_long")) and condition.gauge in ("any", "each"):
            gauge = self.doubts.either(clause.text, condition.gauge, "each", "any")
            condition = replace(condition, gauge=gauge)  # «пока каждая не достигнет»
        self._endings.append((clause, condition.opposite() if goes_on else condition))

    def _read_moved(self, clause: Clause) -> None:
        self._moved = True

    def _read_winner(self, clause: Clause) -> None:
        fact, wins = clause.fact, _last_wins(clause.fact)
        self._endings += [
            (clause, read_condition(state, self.heaps)) for state in fact.all("state")
        ]
        empty = any(x.value == 0 for state in fact.all("state") for x in state.within("NUMBER"))
        if empty and not wins and "получ" in clause.text:  # he may be handed the empty heap
            raise Unclear("непонятно, о ком из игроков речь")
        if fact.has("again") and not self._runs_out:
            raise Unclear("непонятно, о какой ситуации речь")
        alone = fact.has("unnamed") and not fact.has("if") and self._last_wins is None
        if alone or ("rival" in fact.values("who") and self._runs_out):
            raise Unclear("непонятно, чей это противник")
        if test := fact.one("if"):
            condition = read_condition(test, self.heaps)
            if test.has("whichever") and condition.gauge == "any":
                condition = replace(condition, gauge=self.doubts.either(clause.text, "each", "any"))
            condition = condition if wins else condition.opposite()
            if fact.get("who") == "stuck" or (
                self._win_if and not _restates(condition, self._win_if[1])
            ):
                raise Unclear("о победителе уже сказано иначе")
            self._win_if = self._win_if or (clause, condition, wins)
        elif fact.get("who") == "stuck":
            self._stuck = wins
        elif self._last_wins is (not wins):
            raise Unclear("о победителе уже сказано иначе")
        else:
            self._last_wins = wins

    def _read_otherwise(self, clause: Clause) -> None:
        if self._win_if is None:
            raise Unclear("непонятно, к чему относится «иначе»")
        fact, self._otherwise = clause.fact, True
        _, wins, of_a_win = self._win_if
        if fact.has("excess") and not (of_a_win and wins.tests[0].kind == "<="):
            raise Unclear("непонятно, к чему относится «иначе»")
        if test := fact.one("if"):  # «…, а если нечётно, то его противник»
            expected = wins.opposite() if of_a_win else wins
            if not _restates(read_condition(test, self.heaps), expected):
                raise Unclear("о победителе уже сказано иначе")
        if not fact.has("fate"):  # «…, иначе его противник»
            told = self._win_if[0].fact
            fact = fact._replace(parts=(*fact.parts, *told.all("fate"), *told.all("prize")))
        if _last_wins(fact) == self._win_if[2] or fact.has("state") or fact.get("who") == "stuck":
            raise Unclear("в обоих случаях победитель получается один и тот же")

    def _settle_end(self) -> None:
        """The end, which every clause that restates it must tell in the same way."""
        first, end = self._endings[0]
        for clause, again in self._endings[1:]:
            with self.doubts.reading(clause.text):
                end = _merged(end, again)
        test, sign = end.tests[0], {1: ">=", -1: "<=", 0: "=="}[self.moves.direction]
        if test.kind in ("bare", "reach") and not test.negated:
            sure = (test.kind, sign) == ("reach", ">=")
            signs = (sign, "==") if self.moves.direction else ("==", ">=")
            test = Test(sign if sure else self.doubts.either(first.text, *signs), test.value)
        self.end = replace(end, tests=(test, *end.tests[1:]))
        with self.doubts.reading(first.text):
            away = {1: "<=", -1: ">="}.get(self.moves.direction)
            if test.kind == away and end.gauge != "difference":
                raise Unclear("ходы уводят от такого конца игры")
            self._set("end", self.end.formula(self.heaps))

    def _check_negatives(self, clauses: list[Clause]) -> None:
        """A heap of stones never falls below 0, but a bare number may."""
        assert self.end
        test = self.end.tests[0]
        falls, of_stones = test.kind == "<=", any(x.stones for x in clauses)
        if (of_stones and test.value != 0) or (test.value == 0 and not falls):
            return
        taken = re.findall(r"-(?:\d+\.\.)?(\w+)", self.settings.get("moves", ""))
        safe = test.value + 1 if falls and isinstance(test.value, int) and self.heaps == 1 else 1
        if not all(x.isdigit() and int(x) <= safe for x in taken):
            self.doubts.gaps.append(Unclear("непонятно, может ли число стать отрицательным"))

    def _settle_winner(self) -> None:
        if self._runs_out and self.end is None and self._stuck is None:
            self._stuck, self._last_wins = self._last_wins is False, None
        stalls = self._runs_out or self._stuck is not None
        ends_twice = self.end and self.end.tests[0].value != 0 and self._stuck is None
        if self._stuck or (stalls and (ends_twice or self._win_if or self._last_wins is False)):
            raise Unclear("непонятно, чей ход был последним")
        if self._stuck is not None:
            self._set("stuck", "loses")
        if self.end is None and self._stuck is None:
            raise Unclear("не сказано, когда игра заканчивается")
        if self._win_if:
            clause, condition, of_a_win = self._win_if
            with self.doubts.reading(clause.text):
                repeats = self._last_wins and of_a_win and not self._otherwise
                if self._last_wins is False or repeats:
                    raise Unclear("о победителе уже сказано иначе")
                by_sum = self.end and (self.end.gauge, self.end.tests[0].kind) == ("sum", ">=")
                if by_sum and _may_be_the_sum(clause.fact, condition):
                    condition = replace(condition, gauge="sum")
                bounded = self.end and _narrows(condition, self.end)
                either_way = self._otherwise and self.end and condition.gauge == self.end.gauge
                at_the_end = either_way or any(clause.fact.within("at_the_end"))
                if not bounded and (not at_the_end or any(clause.fact.within("any_move"))):
                    raise Unclear("непонятно, это сказано о конце игры или о каждом ходе")
                if self.end and _is_outside(condition, self.end):
                    raise Unclear("такого не может быть в конце игры")
                self._set("win-if", condition.formula(self.heaps))
            # Publishers count a move past an upper limit as the opponent's move, but not one
            # that leaves the wrong parity.
            if condition.tests[0].kind == "multiple" and not self._moved:
                self._set("counting", "real")
        elif self._last_wins is False:
            self._set("misere", "yes")
        elif self._last_wins is None and self.end:
            if self._stuck is not None or self._moved:
                raise Unclear("не сказано, кто побеждает")
            # A statement that departs from the exam's rule says so, and some leave the rule out.
            self.doubts.customs.append("кто побеждает, не сказано, поэтому правило обычное")
        if self._moved and self.has_gifts:
            self._set("counting", "window")


def _may_be_a_haul(clause: Clause, heaps: int) -> bool:
    """Whether the stones that it counts may be those that a player has taken."""
    fact, text = clause.fact, clause.text.replace("- ", "")
    in_all = heaps == 1 and any(x.value == "sum" for x in fact.within("gauge"))
    at_most = any(read_tests(x)[0].kind == "<=" for x in fact.within("test"))
    bare = fact.label in ("end", "winner") and clause.stones and not (clause.piles or at_most)
    return bool(
        in_all or _COLLECTS.search(text) or ("получ" in text and (bare or fact.label == "ban"))
    )


def _last_wins(fact: Fact) -> bool:
    """Whether the clause gives the win to the player that it describes, and not to his rival."""
    if fact.has("object") and not fact.has("prize"):  # «проигрывает сопернику»
        raise Unclear("непонятно, о ком из игроков речь")
    return (fact.get("fate") == "wins") != (fact.get("who") == "rival")


def _restates(again: Condition, first: Condition) -> bool:
    """Whether a later condition is the first one, perhaps with no word of what is counted."""
    of_the_sum = {again.gauge, first.gauge} <= {None, "both", "sum"}
    return again.tests == first.tests and (again.gauge in (None, first.gauge) or of_the_sum)


def _may_be_the_sum(fact: Fact, condition: Condition) -> bool:
    """Where the sum ends the game, publishers bound it «в куче» or «в обеих кучах» too."""
    loosely = condition.gauge == "both" or (condition.gauge is None and any(fact.within("in_heap")))
    return loosely and condition.tests[0].kind in ("<=", ">=") and not any(fact.within("apart"))


def _narrows(condition: Condition, end: Condition) -> bool:
    """Whether it compares what the end's one inequality does, and so can tell only of the end."""
    compares = condition.tests[0].kind in _COMPARISONS
    return (
        compares
        and condition.gauge == end.gauge
        and [x.kind for x in end.tests] in (["<="], [">="])
    )


def _is_outside(condition: Condition, end: Condition) -> bool:
    """Whether the condition compares the heaps with a number at which the game goes on."""
    test, bound = condition.tests[0], end.tests[0]
    if condition.gauge == end.gauge and bound.kind == "==":  # there is nothing left to ask
        return True
    if condition.gauge != end.gauge or test.kind not in _COMPARISONS:
        return False
    if end.gauge == "any" and {test.kind, bound.kind} == {"<=", ">="}:  # of the other heap?
        return True
    if isinstance(test.value, str) or isinstance(bound.value, str):
        return False
    return {">=": test.value < bound.value, "<=": test.value > bound.value}.get(bound.kind, False)


def _merged(end: Condition, again: Condition) -> Condition:
    """The end as two clauses tell it. One may say less than the other, but nothing else."""
    gauges = {end.gauge, again.gauge} - {None}
    if gauges in ({"any", "max"}, {"any", "min"}, {"both", "sum"}, {"both", "each"}):
        gauges -= {"any", "both"}
    vague, exact = sorted((end, again), key=lambda x: x.tests[0].kind not in ("bare", "reach"))
    same_number = (
        vague.tests[0].kind in ("bare", "reach") and vague.tests[0].value == exact.tests[0].value
    )
    if len(gauges) > 1 or not (end.tests == again.tests or same_number):
        raise Unclear("это расходится с тем, когда заканчивается игра")
    return Condition(gauges.pop() if gauges else None, exact.tests)
