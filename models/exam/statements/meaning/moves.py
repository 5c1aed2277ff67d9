"""The moves of a statement, with their rounding, conditions and limits."""

from dataclasses import dataclass, field, replace

from stonefield.models.exam.parsing.syntax import heap_names
from stonefield.models.exam.statements.meaning.changes import (
    Change,
    Place,
    changes_of,
    in_turn,
    place_of,
)
from stonefield.models.exam.statements.meaning.conditions import Condition, Test, read_condition
from stonefield.models.exam.statements.syntax.facts import (
    Clause,
    Contradiction,
    Doubts,
    Fact,
    Unclear,
)

TIE, _NO_TIE = "a==b", "a!=b"
_SIGNS = {"add": 1, "grow": 1, "level": 1, "square": 1, "take": -1, "shrink": -1}


@dataclass
class ListedMove:
    """`changes` follow one another on one heap, or happen `together` on several."""

    clause: str
    changes: list[Change]
    together: bool = False
    conditions: list[Condition | str] = field(default_factory=list)
    rounding: Fact | None = None
    uses: tuple[int, bool] | None = None  # in a game, and whether each player has as many
    divisors: str = ""  # the values of k in «если делится на k, добавить k»


class Moves:
    """Collects moves clause by clause. `colours` are the kinds of stones, one for each heap."""

    def __init__(self, heaps: int, colours: list[int], doubts: Doubts) -> None:
        self.heaps, self.colours, self.doubts = heaps, colours, doubts
        self.moves: list[ListedMove] = []
        self.ends_with_tie = False  # whether the last condition told is that the heaps are equal
        self.obliged = False  # whether a player must make one of the moves of the last list
        self.spelling = ""  # of the lists so far, as items.py writes it
        self._rounding: Fact | None = None
        self._exact = False  # whether some division is «ровно в 2 раза»
        self.ties: bool | None = None  # whether equal heaps are both the larger and the smaller

    @property
    def direction(self) -> int:
        """1 if every move adds stones, -1 if every move takes some, and otherwise 0."""
        found = {_SIGNS.get(move.changes[0].verb) for move in self.moves} - {None}
        if found == {1}:
            return 1
        return -1 if found == {-1} else 0

    def add(self, clause: str, fact: Fact, conditions: list[Condition | str], verb: str) -> str:
        """Add the moves of one item of a list. One with no verb has the last one's, `verb`."""
        actions = fact.all("action") or [fact]
        verb = actions[0].get("verb") or verb
        if verb == "towards":
            self._add_towards(clause, actions[0], conditions)
            return verb
        options = [self._changes(action, action.get("verb") or verb) for action in actions]
        for again in fact.all("again"):  # «добавить три камня (ход +3)»
            (action,) = again.all("action")
            if [x.formula for x in self._changes(action, action.get("verb"))] != [
                x.formula for x in options[0]
            ]:
                raise Unclear("обозначение хода расходится с самим ходом")
        if fact.has("first_step") and not actions[1:]:
            raise Unclear("непонятно, что делают после этого")
        passes = any(x.verb == "pass" for changes in options for x in changes)
        if len(options) > 1 and (passes or max(map(len, options)) > 1):
            raise Unclear("непонятно, какие из этих действий делаются за один ход")
        rounding = fact.one("rounding") or actions[0].one("floor")
        if sum(x.divisor > 1 for x, *_ in options) > 1:
            raise Unclear("такой составной ход не читается")
        if rounding and rounding.has("for") and options[0][0].place in (None, "any"):
            options[0] = [replace(x, place=heap) for x in options[0] for heap in range(self.heaps)]
        # «Удвоить и убрать камень» names no heaps, so it may be two steps, or two moves.
        every = [change for changes in options for change in changes]
        if any(fact.within("chosen")) and (actions[1:] or any(x.place == "each" for x in every)):
            raise Unclear("непонятно, какую кучу меняет этот ход")
        together = fact.has("together") and any(x.place is not None for x in every)
        loose = fact.has("together") and not (together and fact.has("at_once"))
        if loose and self.doubts.either(clause, False, True):
            options, together = [every], False
        by_move = [every] if len(options) > 1 else [[x] for x in every]
        for changes in by_move:
            self.moves.append(ListedMove(clause, changes, together, [*conditions], rounding))
        divides = any(change.divisor > 1 for change in every)
        self._exact |= divides and any(fact.within("exactly"))
        if rounding and rounding.has("bars") and not (divides and len(every) == 1):
            raise Unclear("непонятно, к чему относится условие")
        if rounding and not divides and rounding.get("way") != "exact" and not conditions:
            self.round(rounding)  # a note at the end of the list
        elif rounding and not divides and (rounding.has("by") or conditions):
            raise Unclear("непонятно, это условие хода или округления")
        return verb

    def _add_towards(self, clause: str, action: Fact, conditions: list[Condition | str]) -> None:
        goal = action.get("goal")
        for verb, test in (("add", Test("<=", goal - 1)), ("take", Test(">=", goal + 1))):
            for change in self._changes(action, verb):
                self.moves.append(
                    ListedMove(clause, [change], False, [*conditions, Condition("heap", (test,))])
                )

    def place_the_loose(self, clause: str) -> None:
        """In «добавить в первую кучу или удвоить её», the move with no heap may mean that one."""
        changing = [x for x in self.moves if x.changes[0].verb not in ("level", "pass")]
        named = [x.changes[0].place for x in changing if x.changes[0].place is not None]
        loose = [x for x in changing if x.changes[0].place is None and self.heaps > 1]
        if loose and len({*named}) > 1 and (loose[1:] or "any" not in named):
            raise Unclear("непонятно, какую кучу меняет этот ход")
        for move in loose:
            place = self.doubts.either(clause, "any", *named)
            move.changes[0] = replace(move.changes[0], place=place)

    def round(self, fact: Fact) -> None:
        """Take in a rounding for every division that has none of its own."""
        dividing = [x for x in self.moves if any(change.divisor > 1 for change in x.changes)]
        _require(bool(dividing))
        if any(x.conditions for x in dividing):
            raise Unclear("непонятно, это условие хода или округления")
        own = [x.rounding for x in dividing]
        others = [x for x in own if x and (all(own) or x.label == "floor")]
        if any(_way(x, 0) != _way(fact, 0) for x in (self._rounding, *others) if x):
            raise Unclear("об округлении уже сказано иначе")
        self._rounding = fact

    def bear_out(self, fact: Fact) -> None:
        """Hold «пропускать ход нельзя» or «других ходов нет» to the list of moves."""
        passes = any(move.changes[0].verb == "pass" for move in self.moves)
        _require(not (fact.has("no_pass") and passes))
        if fact.has("no_other") and any(move.conditions for move in self.moves):
            raise Unclear("непонятно, запрещены ли при этом остальные ходы")
        _require(self.direction != {"add": -1, "take": 1}.get(fact.get("drift")))

    def limit(self, clause: Clause) -> None:
        fact = clause.fact
        if fact.has("either"):
            self._allow_ties(fact)
        elif fact.has("frozen"):
            other = {"max": "min", "min": "max"}.get(str(self._place(fact)), "")
            _require(all(y.place == other for x in self.moves for y in x.changes))
        elif fact.has("single"):
            _require(not any(x.together or x.changes[0].place == "each" for x in self.moves))
        elif fact.has("spent"):
            _require(any(x.uses == (1, False) for x in self.moves))
        elif fact.has("idle"):  # a move must change a heap, so equal heaps have no such move
            _require(any(move.changes[0].verb == "level" for move in self.moves))
        else:
            action = fact.one("action")
            if (fact.get("uses") or 0) > 1 and not fact.has("capped"):
                raise Unclear("непонятно, столько раз за ход или за всю игру")
            if action and action.has("tail"):  # «ещё 1 камень», on top of a move
                raise Unclear("непонятно, какие из этих действий делаются за один ход")
            if action and fact.has("uses") and self._is_new(action, fact.has("new")):
                self.add(clause.text, action, [], "")  # the limit is all that tells of this move
                self.place_the_loose(clause.text)
            elif fact.has("new"):
                raise Unclear("один и тот же ход разрешён и с условием, и без него")
            placed = self.colours or (action and action.has("target"))
            if placed or (fact.has("uses") and self.named(fact)[1:]):
                raise Unclear("непонятно, это ограничение для каждого хода или для всех вместе")
            for move in self.named(fact):
                self._restrict(move, fact)

    def _allow_ties(self, fact: Fact) -> None:
        """«Если кучи равны, можно выбрать любую», or «можно только добавить камни в любую»."""
        changes = [x.changes[0] for x in self.moves if x.changes[0].place in ("max", "min")]
        named = [x.changes[0] for x in self.named(fact)] if fact.has("action") else []
        _require(bool(changes) and all(x in changes for x in named))
        if fact.has("only"):
            for move in (x for x in self.moves if not x.changes[0].formula.startswith("+")):
                move.conditions.append(_NO_TIE)
        elif (named or fact.has("drift")) and len({x.place for x in changes}) > 1:
            raise Unclear("непонятно, запрещены ли при этом остальные ходы")
        self.ties, self.ends_with_tie = True, fact.has("only")

    def _is_new(self, action: Fact, said_to_be: bool) -> bool:
        listed = {move.changes[0].formula for move in self.moves}
        unlisted = listed.isdisjoint(x.formula for x in self._changes(action, action.get("verb")))
        return unlisted and (said_to_be or action.get("verb") == "pass")

    def _restrict(self, move: ListedMove, fact: Fact) -> None:
        if uses := fact.get("uses"):
            if move.uses:
                raise Unclear("об этом уже сказано иначе")
            each = fact.has("each") or self.doubts.either(
                move.clause, False, not fact.has("shared")
            )
            move.uses = uses, each
        elif test := fact.one("if"):
            change = move.changes[0]
            vague = test.has("she") or ".." in change.formula or change.verb == "square"
            if (vague and not test.has("here")) or change.amount == "other":
                raise Unclear("непонятно, к чему относится условие")  # the heap, or the amount?
            move.conditions.append(self.condition(test))
        elif self.ends_with_tie:  # «удвоение в этой ситуации запрещено»
            move.conditions.append(_NO_TIE)
        else:
            raise Unclear("непонятно, о какой ситуации речь")

    def named(self, fact: Fact) -> list[ListedMove]:
        """The moves that a later clause means by «удвоение» or «добавить 2 камня»."""
        action = fact.one("action")
        changes = self._changes(action, action.get("verb")) if action else []
        formulas = {x.formula for x in changes}

        def is_named(change: Change) -> bool:
            return change.formula in formulas or change.verb == fact.get("verb")

        found = [move for move in self.moves if is_named(move.changes[0])]
        unlisted = formulas - {move.changes[0].formula for move in found}
        if not found or unlisted or (action and self._place(action) not in (None, "any")):
            raise Contradiction("такого хода в правилах нет")
        in_steps = any(is_named(x) for y in self.moves if y not in found for x in y.changes)
        if in_steps or len({x.changes[0].place == "each" for x in found}) > 1:
            raise Unclear("непонятно, относится ли это к составному ходу")
        return found

    def condition(self, fact: Fact) -> Condition | str:
        if fact.has("tie"):
            return TIE
        if self.colours or fact.has("divisor") or (self.heaps > 1 and not fact.has("here")):
            raise Unclear("такое условие здесь не читается")
        return replace(read_condition(fact, self.heaps), gauge="heap")

    def _place(self, action: Fact) -> Place | None:
        return place_of(action, self.heaps, self.colours)

    def _changes(self, action: Fact, verb: str) -> list[Change]:
        return changes_of(action, verb, self.heaps, self.colours)

    def formulas(self, moves: list[ListedMove]) -> str:
        """Some of the moves, as a game file lists them."""
        formulas = []
        plain = [x.changes for x in moves if not (x.conditions or x.uses)]
        takes = {x[0] for x in plain if x[0].verb == "take" and x[0].divisor == 1}
        for move in moves:
            with self.doubts.reading(move.clause):
                if move.changes[0].amount == "any" and len(takes) > 1:
                    raise Unclear("непонятно, сколько камней можно убрать")
                covered = move.changes in plain
                if TIE not in move.conditions:
                    covered |= any(x[0].covers(move.changes[0]) for x in plain)
                if (move.conditions or move.uses) and covered:
                    raise Unclear("один и тот же ход разрешён и с условием, и без него")
                # «от 1 до 4: либо 1, либо 3»
                if not move.conditions and any(_narrows(move.changes, x) for x in plain):
                    raise Unclear("непонятно, это ещё один ход или ограничение для других")
                formulas.append(self._formula(move))
        return ", ".join(dict.fromkeys(formulas))

    def _formula(self, move: ListedMove) -> str:
        conditions = [*move.conditions]
        changes = [self._rounded(move, change, conditions) for change in move.changes]
        if not move.together and changes[0].place == "other":
            raise Contradiction("непонятно, какая куча здесь «другая»")
        if not move.together:
            changes = [in_turn(changes)]
        elif None in (places := [x.place for x in changes]) or len({*places}) < len(places):
            raise Unclear("непонятно, один это ход или два разных")
        formula = " and ".join(self._on_heap(move, change, conditions) for change in changes)
        if move.divisors:
            formula += f" for {move.divisors}"
        elif any(change.amount == "divisor" for change in changes):
            raise Unclear("не сказано, сколько камней добавляют или убирают")
        if tests := [x.formula(self.heaps) if isinstance(x, Condition) else x for x in conditions]:
            tests = [*dict.fromkeys(tests)]
            formula += " if " + " and ".join(f"({x})" if " or " in x else x for x in tests)
        if move.uses:
            times, each = move.uses
            formula += f" {times} times each" if each else f" {times} times"
        return formula

    def _on_heap(self, move: ListedMove, change: Change, conditions: list[Condition | str]) -> str:
        place = "any" if change.place is None else change.place
        if self.heaps == 1 and change.place in (None, 0) and change.amount != "other":
            return change.formula
        if self.heaps == 1 or (isinstance(place, int) and place >= self.heaps):
            raise Unclear("этому ходу нужно больше куч, чем есть в начале игры")
        if change.verb == "level":
            if self.direction != 1:
                raise Unclear("непонятно, какую кучу меняет этот ход")
            conditions.append("heap<other")
        if isinstance(place, int):
            return heap_names(self.heaps)[place] + change.formula
        if place in ("max", "min"):
            ties = self.doubts.either(move.clause, True, False) if self.ties is None else self.ties
            conditions.append(f"heap=={place}")
            if not ties and _NO_TIE not in conditions:
                conditions.append("min!=max")
        return {"each": "all", "other": "other"}.get(place, "") + change.formula

    def _rounded(
        self, move: ListedMove, change: Change, conditions: list[Condition | str]
    ) -> Change:
        later = change is not move.changes[0] and not move.together  # the heap is another by then
        of_heap = [x for x in conditions if isinstance(x, Condition)]
        tests = [] if later else [test for x in of_heap for test in x.tests]
        multiples = [int(x.value) for x in tests if x.kind == "multiple" and not x.negated]
        noted = move.rounding and _way(move.rounding, 0) != "exact"  # «если чётно, … округляя»
        if tests == [Test("multiple", change.divisor, negated=True)] or (noted and multiples):
            raise Unclear("непонятно, это условие хода или округления")
        if change.divisor == 1 or any(x % change.divisor == 0 for x in multiples):
            return change
        rounding = move.rounding or self._rounding
        if rounding and rounding.has("for") and change.place not in (0, 1):
            raise Unclear("округление зависит от кучи: запишите ход для каждой отдельно")
        way = rounding and _way(rounding, change.place)
        if rounding and (
            rounding.get("by") not in (None, change.divisor)
            or max(rounding.values("NUMBER"), default=1) > change.divisor
        ):
            raise Unclear("это округление для другого хода")
        if rounding and self._exact and way != "exact":
            raise Unclear("непонятно, это условие хода или округления")  # «ровно вдвое, нацело»
        if rounding and rounding.label == "floor":
            if any(x.rounding and _way(x.rounding, 0) != "down" for x in self.moves):
                raise Unclear("об округлении уже сказано иначе")
            self.doubts.customs.append("деление нацело — это деление с округлением вниз")
        if rounding and rounding.has("keeps") and not change.formula.startswith("/2"):
            raise Unclear("такое округление возможно только при делении пополам")
        if not way or (
            change.verb == "take" and way != "exact" and not (rounding and rounding.has("keeps"))
        ):
            ways = ("down", "up", "up" if later or way else "exact")
            _, way = self.doubts.either(move.clause, *((change.formula, x) for x in ways))
        if way == "exact":
            if change is not move.changes[0]:
                raise Unclear("такой составной ход не читается")
            conditions.append(Condition("heap", (Test("multiple", change.divisor),)))
            return change
        return replace(change, formula=change.formula.replace("/", "/^")) if way == "up" else change


def _narrows(changes: list[Change], others: list[Change]) -> bool:
    """Whether a move of one step may be a special case of another."""
    (change, *steps), (other, *more) = changes, others
    wider = other.place == "any" or change.place == other.place
    return (
        not (steps or more)
        and change != other
        and change.place != "each"
        and wider
        and other.covers(change)
    )


def _require(holds: bool) -> None:
    if not holds:
        raise Contradiction("это противоречит списку ходов")


def _way(rounding: Fact, place: Place | None) -> str | None:
    own = [x.get("way") for x in rounding.all("for") if x.get("ORDINAL") - 1 == place]
    if rounding.label == "floor":
        return "down"
    return own[0] if own else rounding.get("way")
