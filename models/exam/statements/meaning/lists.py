"""A list of moves: which of them a condition governs, and which heap each one changes."""

from itertools import pairwise

from stonefield.models.exam.statements.meaning.changes import along
from stonefield.models.exam.statements.meaning.conditions import Condition
from stonefield.models.exam.statements.meaning.moves import TIE, ListedMove, Moves
from stonefield.models.exam.statements.meaning.starts import span_tests
from stonefield.models.exam.statements.syntax.facts import (
    Clause,
    Contradiction,
    Fact,
    Unclear,
)

_ONE_MOVE = "непонятно, какие действия делаются за один ход"


def add_list(moves: Moves, clause: Clause) -> None:
    items, before = _in_cases(clause.fact.all("move")), len(moves.moves)
    _check_list(clause, items, bool(before))
    unconditional = not (items[0].has("if") or _passes(items[0]) or clause.fact.has("always"))
    limited = moves.obliged or any(x.conditions or x.uses for x in moves.moves)
    if before and unconditional and limited:
        raise Unclear("непонятно, когда можно так ходить")  # «Вместо этого можно удвоить кучу»
    moves.obliged = clause.fact.has("obliged") or _does(clause.fact)
    _check_items(items, bool(before), clause.fact.has("either_or"))
    _check_verbless(items)
    verb, run = "", before  # where the items that only «или» parts begin
    for previous, item in pairwise([Fact(""), *items]):
        test, first = item.one("if"), len(moves.moves)
        if test and test.has("divisor"):
            _add_by_divisor(moves, clause.text, item, test.all("divisor")[0])
            continue
        conditions = [moves.condition(test)] if test else []
        if conditions:
            moves.ends_with_tie = conditions == [TIE]
            in_a_case = previous.has("leading") and (
                previous.has("led") or not previous.has("choose")
            )
            parallel = item.has("apart") or (item.has("but") and not item.has("besides"))
            nested = in_a_case and item.has("leading") and not parallel
            if moves.moves and (nested or (test and test.has("contrast"))):
                _check_unnested(conditions[0], moves.moves[-1].conditions)
            _check_cases(moves, conditions[0], item, previous)
        if TIE in conditions:
            moves.ties = moves.ties if item.has("besides") else bool(moves.ties)
        elif moves.heaps > 1 and item.has("leading"):  # «в ней» may be the heap named before
            raise Unclear("непонятно, о какой куче речь")
        verb = moves.add(clause.text, item, conditions, verb)
        if item.has("below") and item is items[-1]:  # «а затем …» on a line under the list
            run = before
        elif item.has("apart"):
            run = first
        _check_scope(moves, clause.text, item, moves.moves[run:first], moves.moves[first:])
        if otherwise := item.one("else"):
            verb = moves.add(clause.text, otherwise, [_opposite(moves, conditions)], verb)
    if any(x.has("listing") for x in items) and not all(x.conditions for x in moves.moves):
        raise Unclear("непонятно, запрещены ли при этом остальные ходы")
    changes = [move.changes[0] for move in moves.moves]
    for cap in (x for x in changes[before:] if x.amount == "cap"):
        if before or any(x is not cap and (x.verb, x.divisor) == (cap.verb, 1) for x in changes):
            raise Contradiction("непонятно, это ещё один ход или ограничение для других")
    moves.place_the_loose(clause.text)


def _in_cases(items: list[Fact]) -> list[Fact]:
    """«Если чётно, можно А или Б» lists all the moves of that case, and each gets its condition."""
    parted = any(x.has("apart") or x.has("besides") for x in items[1:] if not x.has("if"))
    trailing = any(x.has("else") or (x.has("if") and not x.has("leading")) for x in items)
    if parted or trailing or not items[0].has("led") or not items[1:] or items[1].has("if"):
        return items
    case: list[Fact] = []
    marks = Fact("leading"), Fact("led"), Fact("listing")
    return [x._replace(parts=(*x.parts, *(case := x.all("if") or case), *marks)) for x in items]


def _opposite(moves: Moves, conditions: list[Condition | str]) -> Condition:
    """The case of «иначе», which must follow the only condition that is still unanswered."""
    told = {x for move in moves.moves for x in move.conditions}
    unanswered = [x for x in told if isinstance(x, str) or x.opposite() not in told]
    last = unanswered[0] if unanswered and unanswered == conditions else ""
    if isinstance(last, str) or moves.heaps > 1 or last.opposite().tests[0] in moves.other_cases:
        raise Unclear("непонятно, к чему относится «иначе»")
    return last.opposite()


def _check_unnested(condition: Condition | str, before: list[Condition | str]) -> None:
    """In «если меньше 12, можно А или, если чётно, Б», the first case may cover Б too.

    «Если же» may hold only where the case before it does not.
    """
    opposite = condition if isinstance(condition, str) else condition.opposite()
    if before not in ([], [condition], [opposite]):
        raise Unclear("непонятно, к чему относится условие")


def _check_cases(moves: Moves, condition: Condition | str, item: Fact, previous: Fact) -> None:
    """In «А или Б, если чётно. Если нечётно, В», the first case may cover А too."""
    if isinstance(condition, str):
        return
    if item.has("choose") and not (item.has("leading") or previous.has("if")):
        moves.other_cases.append(condition.tests[0].opposite())
    told = [x for move in moves.moves for x in move.conditions if isinstance(x, Condition)]
    test = condition.tests[0]  # «если меньше 10, …; если меньше 20, …» may mean from 10
    ladder = test.kind in ("<=", ">=") and any(
        x.tests[0].kind == test.kind for x in {*told} - {condition}
    )
    on_top = told and all(x.conditions for x in moves.moves) and any(item.within("besides"))
    if ladder or on_top or any(x.tests[0] in moves.other_cases for x in (*told, condition)):
        raise Unclear("непонятно, к чему относится условие")


def _check_list(clause: Clause, items: list[Fact], later: bool) -> None:
    """The list must offer a choice. A `later` one follows other moves."""
    fact = clause.fact
    if fact.has("picks") and any(fact.within("target")):  # «выбрать кучу и добавить в первую»
        raise Unclear("непонятно, какую кучу меняет этот ход")
    numbered = [x for x in fact.within("target") if x.has("ORDINAL")]
    if any(x.get("ORDINAL") > 1 for x in numbered[:1]):  # «в одну … во вторую»
        raise Unclear("непонятно, какую кучу меняет этот ход")
    if fact.has("further"):
        optional = items[0].has("led")
    else:  # «при этом можно добавить 3» after other moves may be a part of each
        added = fact.has("besides") or all(x.has("if") or _passes(x) for x in items)
        optional = not later or (added and not fact.has("obliged"))
    does = _does(fact)
    rulings = [x for x in items if x.has("leading") and not x.has("else")]  # «если чётно, делит»
    forced = any(x.has("obliged") or (does and not x.has("choose")) for x in rulings)
    on_top = does and any(x.has("besides") for x in items)  # «добавляет 1, а также может удвоить»
    if not optional or on_top or (forced and not all(x.has("if") for x in items)):
        raise Unclear("непонятно, можно так ходить или нужно")
    if items[1:] and does and not any(x.has("choose") or x.has("if") for x in items):
        raise Unclear(_ONE_MOVE)  # «игрок добавляет 1, удваивает»
    if fact.get("kinds") not in (None, len(items)):
        raise Contradiction("ходов перечислено не столько, сколько обещано")


def _check_items(items: list[Fact], later: bool, after_or: bool) -> None:
    """It must be plain where each item ends, and what its condition is about."""
    or_parts = after_or  # whether «или» stands between the list's items
    labelled = any(item.has("label") for item in items)
    grouped = any(item.has("apart") for item in items[1:])
    for previous, item in pairwise([Fact(""), *items]):
        actions, test = item.all("action"), item.one("if")
        follows = later or bool(previous.parts)
        joined = bool(previous.parts) and not item.has("apart")
        if follows and actions[:1] and actions[0].has("tail") and not item.has("choose"):
            raise Unclear(_ONE_MOVE)  # «удвоить, добавить ещё 1»
        runs_on = joined and not item.has("choose")
        after_or |= previous.has("choose")
        if (grouped or after_or) and runs_on and actions and not test:
            raise Unclear(_ONE_MOVE)  # «а) добавить 1; б) удвоить, добавить 3»
        or_parts |= previous.has("choose") and previous.has("apart")
        unlike = or_parts or (labelled and not item.has("label"))
        if (unlike and item.has("apart") and not item.has("choose")) or item.all("label")[1:]:
            raise Unclear(_ONE_MOVE)  # «а) добавить 1; удвоить; б) …»
        besides = item.has("also") or (item.has("led") and item.has("but"))
        if runs_on and item.has("leading") and not (besides or previous.has("if")):
            raise Unclear("непонятно, запрещены ли при этом остальные ходы")  # «1, а если …, 2»
        elsewhere = previous.has("together") and item.has("choose") and any(item.within("target"))
        after_steps = joined and previous.all("action")[1:] and not elsewhere
        if after_steps or (runs_on and item.has("together")):
            raise Unclear(_ONE_MOVE)  # «добавить 1, затем удвоить или утроить»
        # «удвоить или утроить первую кучу»
        shares_object = any(previous.within("no_object")) and item.has("choose")
        if shares_object and (test or actions[1:] or any(item.within("target"))):
            raise Unclear("непонятно, это сказано об одном ходе или о двух")
        on_top = item.has("else") and item.has("besides") and not item.has("choose")
        if (
            on_top
            or _may_be_in_the_case(previous, item)
            or (item.has("aside") and not item.has("choose"))
        ):
            raise Unclear("непонятно, к чему относится условие")
        if test and not item.has("leading"):
            # «а) А или Б, если …; б) …», «также можно А или Б, если …»
            of_both = (grouped or later) and joined and not previous.has("if")
            if of_both or actions[1:] or _may_limit_the_amount(item, test):
                raise Unclear("непонятно, к чему относится условие")


def _may_be_in_the_case(previous: Fact, item: Fact) -> bool:
    """«Если чётно, можно А» and «иначе А» may go on, unless the next item opens its own case."""
    if previous.has("led") and not item.has("led") and (item.has("choose") or item.has("apart")):
        return True
    own_case = item.has("leading") or (
        previous.has("else") and item.has("if") and item.has("apart")
    )
    return (previous.has("leading") or previous.has("else")) and not own_case


def _check_verbless(items: list[Fact]) -> None:
    """An amount with no verb takes the last one. In «умножить на 2, иначе на 3» it is no amount."""
    branches = [branch for item in items for branch in (item, *item.all("else"))]
    for previous, branch in pairwise(branches):
        actions = previous.all("action")
        multiplies = any(x.has("factor") and not x.has("resizes") for x in actions)
        ends_bare = [x.has("bare") for x in previous.within("amount")][-1:] == [True]
        # «В первую 1 или 3 камня, 2 во вторую» must not be cut after the 1.
        cut_short = ends_bare and not all(x.has("bare") for x in branch.all("amount"))
        unparted = branch.label == "move" and not branch.has("choose")
        if branch.has("amount") and (unparted or multiplies or actions[1:] or cut_short):
            raise Unclear("непонятно, что делает этот ход")


def _may_limit_the_amount(item: Fact, test: Fact) -> bool:
    """After «добавить от 1 до 5», «их количество» may be that of the stones that are added."""
    amounts = [*item.within("amount")]
    of_a_share = test.has("she") or any(test.within("op"))  # «половину, если она меньше 12»
    last = amounts[-1] if amounts else Fact("")
    varies = last.has("high") or last.has("unbounded") or (last.has("share") and of_a_share)
    of_a_span = varies and not test.has("here")
    return of_a_span or any(x.has("other") for x in amounts)  # «как в другой, если в ней …»


def _does(fact: Fact) -> bool:
    """Whether a list tells what a player does, with no word that he may."""
    return fact.has("does") and not fact.has("may")


def _passes(item: Fact) -> bool:
    return any(verb.value == "pass" for verb in item.within("verb"))


def _check_scope(
    moves: Moves, clause: str, item: Fact, earlier: list[ListedMove], added: list[ListedMove]
) -> None:
    """What follows «А или Б» may be said of both, or of Б alone. The item's moves are `added`."""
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
        or fact.has("else")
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
