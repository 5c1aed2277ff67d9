"""A list of moves, and which of them each condition governs."""

from stonefield.models.exam.statements.meaning.changes import along
from stonefield.models.exam.statements.meaning.conditions import Condition
from stonefield.models.exam.statements.meaning.items import obliges, passes, spelled
from stonefield.models.exam.statements.meaning.moves import TIE, ListedMove, Moves
from stonefield.models.exam.statements.meaning.starts import span_tests
from stonefield.models.exam.statements.syntax.facts import (
    Clause,
    Contradiction,
    Fact,
    Unclear,
)


def add_list(moves: Moves, clause: Clause) -> None:
    items, before = clause.fact.all("move"), len(moves.moves)
    moves.spelling = spelled(clause.fact, moves.spelling)
    limited = moves.obliged or any(x.conditions or x.uses for x in moves.moves)
    unconditional = not (items[0].has("if") or passes(items[0]) or clause.fact.has("always"))
    if before and limited and unconditional:
        raise Unclear("непонятно, когда можно так ходить")  # «Вместо этого можно удвоить кучу»
    moves.obliged = clause.fact.has("obliged") or obliges(clause.fact)
    verb, run = "", before  # where the items that only «или» parts begin
    case: list[Condition | str] = []  # in «если чётно, можно А или Б», that of Б too
    for item in items:
        test, first = item.one("if"), len(moves.moves)
        if test and test.has("divisor") and item is items[-1]:
            _add_by_divisor(moves, clause.text, item, test.all("divisor")[0])
            continue
        conditions = [moves.condition(test)] if test else case
        if test:
            _check_case(moves, conditions[0], item)
            case = conditions if item.has("leading") else []
            moves.ends_with_tie = conditions == [TIE]
        unequal = all(x.changes[0].place in ("max", "min") for x in moves.moves)
        if item.has("only") and not (TIE in conditions and unequal and not item.has("besides")):
            raise Unclear("непонятно, запрещены ли при этом остальные ходы")
        if TIE in conditions:
            moves.ties = moves.ties if item.has("besides") else bool(moves.ties)
        verb = moves.add(clause.text, item, conditions, verb)
        if item.has("below") and item is items[-1]:  # «а затем …» on a line under the list
            run = before
        elif item.has("apart"):
            run = first
        _check_scope(moves, clause.text, item, moves.moves[run:first], moves.moves[first:])
        if otherwise := item.one("else"):
            verb = moves.add(clause.text, otherwise, [_opposite(moves, conditions)], verb)
    changes = [move.changes[0] for move in moves.moves]
    for cap in (x for x in changes[before:] if x.amount == "cap"):
        if before or any(x is not cap and (x.verb, x.divisor) == (cap.verb, 1) for x in changes):
            raise Contradiction("непонятно, это ещё один ход или ограничение для других")
    moves.place_the_loose(clause.text)


def _opposite(moves: Moves, conditions: list[Condition | str]) -> Condition:
    """The case of «иначе», which must follow the only condition that is still unanswered."""
    told = {x for move in moves.moves for x in move.conditions}
    unanswered = [x for x in told if isinstance(x, str) or x.opposite() not in told]
    last = unanswered[0] if unanswered and unanswered == conditions else ""
    if isinstance(last, str) or moves.heaps > 1:
        raise Unclear("непонятно, к чему относится «иначе»")
    return last.opposite()


def _check_case(moves: Moves, condition: Condition | str, item: Fact) -> None:
    """A condition must not depend on those before it."""
    if isinstance(condition, str):
        return
    if moves.heaps > 1 and item.has("leading"):  # «в ней» may be the heap named before
        raise Unclear("непонятно, о какой куче речь")
    told = [x for move in moves.moves for x in move.conditions if isinstance(x, Condition)]
    contrasts = any(item.within("contrast"))
    if not told:
        instead = contrasts or (item.has("but") and not item.has("besides"))
        if instead:  # «если же …» and «но если …» may put their moves in place of the others
            raise Unclear("непонятно, запрещены ли при этом остальные ходы")
        return
    test, last = condition.tests[0], told[-1].tests[0]
    divisors = all(x.kind == "multiple" and not x.negated for x in (test, last))
    # «Если же», or a case with no «можно» of its own, may be a part of the case before it.
    own_case = any(map(item.has, ("led", "label", "else"))) and not item.has("but")
    leans = contrasts or (item.has("leading") and not (own_case or divisors))
    nested = leans and last != test.opposite() and not any(item.within("neither"))
    # «Если меньше 10, …; если меньше 20, …» may mean from 10.
    ladder = test.kind in {"<=", ">="} & {x.tests[0].kind for x in told if x != condition}
    on_top = all(x.conditions for x in moves.moves) and any(item.within("besides"))
    if nested or ladder or on_top:
        raise Unclear("непонятно, к чему относится условие")


def _check_scope(
    moves: Moves, clause: str, item: Fact, earlier: list[ListedMove], added: list[ListedMove]
) -> None:
    """What follows «А или Б» may be said of both, or of Б alone. The item's moves are `added`."""
    if item.has("leading") and item.has("choose") and added[1:]:  # «или, если чётно, 2, или 5»
        raise Unclear("непонятно, к чему относится условие")
    trailing = item.has("if") and not item.has("leading") and len(added) > 1
    of_a_share = added[0].changes[0].divisor == 1 < added[-1].changes[0].divisor
    if trailing and moves.doubts.either(clause, of_a_share, not of_a_share):
        for move in added[:-1]:
            move.conditions = []
    steps = [] if added[0].together else added[0].changes[1:]  # «…, а затем убрать 1»
    if steps and earlier and moves.doubts.either(clause, False, True):
        for move in earlier:
            move.changes += steps


def _add_by_divisor(moves: Moves, clause: str, fact: Fact, divisor: Fact) -> None:
    letter, size = divisor.get("LETTER"), divisor.get("heap")
    amounts = [(x.get("LETTER"), x.get("heap") or size) for x in fact.within("amount")]
    spans = divisor.all("range")
    tests = [test for span in spans for test in span_tests(span)]
    if (
        amounts != [(letter, size)]
        or any(any(fact.within(x)) for x in ("else", "only", "contrast", "but"))
        or any(span.values("LETTER") != [letter] for span in spans)
        or {test.kind for test in tests} - {"<=", ">="}
    ):
        raise Unclear("непонятно, как ход зависит от делителя")
    moves.add(clause, fact, ["heap%k==0"], "")
    low = max((x.value for x in tests if x.kind == ">="), default=1)
    high = min((x.value for x in tests if x.kind == "<="), default=None)
    moves.moves[-1].divisors = f"k in {low}..{high or 'heap'}"


def add_jumps(moves: Moves, clause: Clause) -> None:
    """Add the moves of a counter: «из (x, y) в (2x, y) или (x, y + 3)»."""
    origin, *points = (point.all("axis") for point in clause.fact.all("point"))
    letters = [axis.get("LETTER") for axis in origin]
    for point in points:
        changes = [along(axis, heap) for heap, axis in enumerate(point) if axis.parts[1:]]
        in_order = [x.get("LETTER") for x in point] == letters
        if not changes or not in_order or any(x.parts[1:] for x in origin):
            raise Unclear("непонятно, как меняются координаты")
        moves.moves.append(ListedMove(clause.text, changes, together=True))
    if clause.fact.get("kinds") not in (None, len(points)):
        raise Contradiction("ходов перечислено не столько, сколько обещано")
