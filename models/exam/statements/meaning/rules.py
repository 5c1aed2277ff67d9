"""The clauses that tell the rules, as the settings of a game file."""

from dataclasses import replace

from stonefield.models.exam.statements.meaning.conditions import Condition, Test, read_condition
from stonefield.models.exam.statements.meaning.lists import add_jumps, add_list
from stonefield.models.exam.statements.meaning.moves import Moves
from stonefield.models.exam.statements.syntax.facts import Clause, Doubts, Fact, Said, Unclear

LABELS = (
    "moves",
    "jumps",
    "rounding",
    "limit",
    "repeat",
    "supply",
    "ban",
    "end",
    "winner",
    "otherwise",
    "moved",
)

_REPEATS = {
    "opponent": "ход, который только что сделал противник",
    "own": "свой предыдущий ход",
}


class RulesReader:
    """Reads clauses into `settings`, which hold what was understood even after a refusal."""

    def __init__(self, heaps: int, colours: list[int], doubts: Doubts) -> None:
        self.heaps, self.doubts = heaps, doubts
        self.moves = Moves(heaps, colours, doubts)
        self.settings: dict[str, list[Said]] = {}
        self.end: Condition | None = None
        self._endings: list[tuple[Clause, Condition]] = []
        self._last_wins: bool | None = None
        self._win_if: tuple[Clause, Condition, bool] | None = (
            None  # and whether it was said of a win
        )
        self._stuck: bool | None = None
        self._moved = self._runs_out = False

    @property
    def thresholds(self) -> list[str]:
        """The unknowns that stand in the end of the game."""
        return [x.value for x in self.end.tests if isinstance(x.value, str)] if self.end else []

    @property
    def has_gifts(self) -> bool:
        """Whether a move can lose on the spot."""
        return bool({"win-if", "misere"} & self.settings.keys())

    @property
    def counts_real_moves(self) -> bool:
        told = [formula for formula, _ in self.settings.get("counting", [])]
        return told == ["real"] or (not told and "misere" in self.settings)

    def read(self, clauses: list[Clause]) -> None:
        for before, clause in zip([clauses[0], *clauses], clauses, strict=False):
            if (
                before.fact.label == "start"
                and clause.fact.has("must")
                and not clause.fact.has("new")
            ):
                raise Unclear("непонятно, это сказано о начале игры или о каждом ходе", clause.text)
            if clause.fact.label in LABELS:
                with clause.reading():
                    getattr(self, f"_read_{clause.fact.label}")(clause)
        if not self.moves.moves:
            raise Unclear("не сказано, какие ходы можно делать")
        self.settings["moves"] = self.moves.said()
        for clause in clauses:
            if verb := clause.fact.get("drift"):
                with clause.reading():
                    self.moves.require_verb(verb)
            if clause.fact.has("misere"):
                if self._last_wins:
                    raise Unclear("о победителе уже сказано иначе", clause.text)
                self._last_wins = False
        self._settle_end()
        self._settle_winner()

    def _set(self, key: str, said: Said) -> None:
        if self.settings.setdefault(key, [said]) != [said]:
            raise Unclear("об этом уже сказано иначе")

    def _read_moves(self, clause: Clause) -> None:
        add_list(self.moves, clause)

    def _read_jumps(self, clause: Clause) -> None:
        add_jumps(self.moves, clause)

    def _read_rounding(self, clause: Clause) -> None:
        self.moves.round(clause.fact)

    def _read_limit(self, clause: Clause) -> None:
        self.moves.limit(clause)

    def _read_repeat(self, clause: Clause) -> None:
        whose = clause.fact.get("whose")
        if clause.fact.has("vague"):  # «один ход нельзя сделать дважды подряд»
            whose = self.doubts.either(clause.text, "opponent", "own")
        if clause.fact.has("action") or clause.fact.has("verb"):
            whose = whose or self.doubts.either(clause.text, "opponent", "own")
            if any(
                self.moves.named(x) != self.moves.named(clause.fact)
                for x in clause.fact.all("again")
            ):
                raise Unclear("запрет одного хода после другого не читается")
            named = [self.moves.say(move) for move in self.moves.named(clause.fact)]
            formulas, words = (", ".join(x) for x in zip(*named, strict=True))
            self._set(
                "no-repeat", Said(f"{whose} {formulas}", f"{_REPEATS[whose]}, если это: {words}")
            )
        elif not clause.fact.has("allows"):
            self._set("no-repeat", Said(whose, _REPEATS[whose]))
        elif [x for x, _ in self.settings.get("no-repeat", [])] in (
            [],
            [whose or "opponent"],
            [whose or "own"],
        ):
            raise Unclear("непонятно, какие ходы повторять нельзя")

    def _read_supply(self, clause: Clause) -> None:
        test = Test("<=", clause.fact.get("NUMBER"))
        self._allow(Condition("sum", (test,)))

    def _read_ban(self, clause: Clause) -> None:
        fact, condition = clause.fact, read_condition(clause.fact)
        if fact.has("LETTER"):
            raise Unclear("непонятно, это сказано о начале игры или о каждом ходе")
        of_all = fact.has("must") if fact.has("not") else fact.has("whichever")
        if of_all and condition.gauge == "any":  # «в любой куче должно быть», «в одной не может»
            condition = replace(condition, gauge="each")
        if fact.has("not"):  # in «в каждой не должно быть», it denies the test alone
            opposite = condition.opposite()
            condition = replace(opposite, gauge=condition.gauge) if fact.has("must") else opposite
        self._allow(condition)

    def _allow(self, condition: Condition) -> None:
        self._set("allowed", condition.said(self.heaps))

    def _read_end(self, clause: Clause) -> None:
        if clause.fact.has("stuck"):
            self._runs_out = True
            return
        condition = read_condition(clause.fact)
        goes_on = clause.fact.has("until")
        if goes_on and clause.fact.has("whichever"):
            condition = replace(condition, gauge=self.doubts.either(clause.text, "each", "any"))
        self._endings.append((clause, condition.opposite() if goes_on else condition))

    def _read_moved(self, clause: Clause) -> None:
        self._moved = True

    def _read_winner(self, clause: Clause) -> None:
        fact, wins = clause.fact, _last_wins(clause.fact)
        self._endings += [(clause, read_condition(state)) for state in fact.all("state")]
        if fact.has("again") and not self._runs_out:
            raise Unclear("непонятно, о какой ситуации речь")
        if "rival" in fact.values("who") and self._runs_out:
            raise Unclear("непонятно, чей это противник")
        if test := fact.one("if"):
            condition = read_condition(test)
            condition = condition if wins else condition.opposite()
            if fact.get("who") == "stuck" or (
                self._win_if and self._win_if[1].tests != condition.tests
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
        fact = clause.fact
        if test := fact.one("if"):  # «…, а если нечётно, то его противник»
            _, wins, of_a_win = self._win_if
            if read_condition(test).tests != (wins.opposite() if of_a_win else wins).tests:
                raise Unclear("о победителе уже сказано иначе")
        if not fact.has("fate"):  # «…, иначе его противник»
            fact = fact._replace(parts=(*fact.parts, *self._win_if[0].fact.all("fate")))
        if _last_wins(fact) == self._win_if[2] or fact.has("state") or fact.get("who") == "stuck":
            raise Unclear("в обоих случаях победитель получается один и тот же")

    def _settle_end(self) -> None:
        """The end, which every clause that restates it must tell in the same way."""
        if not self._endings:
            return
        first, end = self._endings[0]
        for clause, again in self._endings[1:]:
            with clause.reading():
                end = _merged(end, again)
        if end.gauge in (None, "both") and self.heaps > 1:
            other = "any" if end.gauge is None else "each"
            gauge = "sum" if self.moves.colours else self.doubts.either(first.text, "sum", other)
            end = replace(end, gauge=gauge)
        test, sign = end.tests[0], {1: ">=", -1: "<=", 0: "=="}[self.moves.direction]
        if test.kind in ("bare", "reach") and not test.negated:
            sure = (test.kind, sign) == ("reach", ">=")
            test = Test(sign if sure else self.doubts.either(first.text, sign, "=="), test.value)
        self.end = replace(end, tests=(test, *end.tests[1:]))
        with first.reading():
            away = {1: "<=", -1: ">="}.get(self.moves.direction)
            if test.kind == away and end.gauge != "difference":
                raise Unclear("ходы уводят от такого конца игры")
            self._set("end", self.end.said(self.heaps))

    def _settle_winner(self) -> None:
        if self._runs_out and self.end is None and self._stuck is None:
            self._stuck, self._last_wins = self._last_wins is False, None
        if self._stuck is not None:
            fate = Said("wins", "выигрывает") if self._stuck else Said("loses", "проигрывает")
            self._set("stuck", fate)
        if self.end is None and (self._stuck is None or self._win_if or self._last_wins is False):
            raise Unclear("не сказано, когда игра заканчивается")
        if self._win_if:
            clause, condition, _ = self._win_if
            with clause.reading():
                if self._last_wins is False:
                    raise Unclear("о победителе уже сказано иначе")
                if condition.gauge in (None, "both") and self.end and self.end.gauge == "sum":
                    condition = replace(condition, gauge="sum")
                if self.end and _is_outside(condition, self.end):
                    raise Unclear("такого не может быть в конце игры")
                self._set("win-if", condition.said(self.heaps))
            # Publishers count a move past an upper limit as the opponent's move, but not one
            # that leaves the wrong parity.
            if condition.tests[0].kind == "multiple" and not self._moved:
                self._set("counting", Said("real", "считаются только сделанные ходы"))
        elif self._last_wins is False:
            self._set("misere", Said("yes", "проигрывает"))
        elif self._last_wins is None and self.end:
            if self._stuck is not None or self._moved:
                raise Unclear("не сказано, кто побеждает")
            # A statement that departs from the exam's rule says so, and some leave the rule out.
            formula, words = self.settings["end"][0]
            words += ". Кто побеждает, не сказано, поэтому принято обычное правило"
            self.settings["end"] = [Said(formula, words)]
        if self._moved and self.has_gifts:
            self._set("counting", Said("window", "проигрышный ход считается и за ход противника"))


def _last_wins(fact: Fact) -> bool:
    """Whether the clause gives the win to the player that it describes, and not to his rival."""
    return (fact.get("fate") == "wins") != (fact.get("who") == "rival")


def _is_outside(condition: Condition, end: Condition) -> bool:
    """Whether the condition compares the heaps with a number at which the game goes on."""
    test, bound = condition.tests[0], end.tests[0]
    if condition.gauge != end.gauge or test.kind not in ("<=", ">=", "==", "!="):
        return False
    if isinstance(test.value, str) or isinstance(bound.value, str):
        return False
    return {">=": test.value < bound.value, "<=": test.value > bound.value}.get(bound.kind, False)


def _merged(end: Condition, again: Condition) -> Condition:
    """The end as two clauses tell it. One may say less than the other, but nothing else."""
    gauges = {end.gauge, again.gauge} - {None}
    gauges = gauges - {"both"} or gauges
    if gauges in ({"any", "max"}, {"any", "min"}):
        gauges -= {"any"}
    vague, exact = sorted((end, again), key=lambda x: x.tests[0].kind not in ("bare", "reach"))
    same_number = (
        vague.tests[0].kind in ("bare", "reach") and vague.tests[0].value == exact.tests[0].value
    )
    if len(gauges) > 1 or not (end.tests == again.tests or same_number):
        raise Unclear("это расходится с тем, когда заканчивается игра")
    return Condition(gauges.pop() if gauges else None, exact.tests)
