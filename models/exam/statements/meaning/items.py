"""The wording of a list of moves must show that it is a choice, and where each item ends."""

from itertools import pairwise

from stonefield.models.exam.statements.syntax.facts import Contradiction, Fact, Unclear

_ONE_MOVE = "непонятно, какие действия делаются за один ход"


def check_list(fact: Fact, items: list[Fact], later: bool) -> None:
    """A `later` list follows other moves."""
    _check_choice(fact, items, later)
    _check_partings(items, fact.has("either_or"))
    grouped = any(item.has("apart") for item in items[1:])
    for previous, item in pairwise([Fact(""), *items]):
        _check_steps(previous, item, later)
        _check_condition(previous, item, grouped or later)
    _check_verbless(items)


def _check_choice(fact: Fact, items: list[Fact], later: bool) -> None:
    if fact.has("picks") and any(fact.within("target")):  # «выбрать кучу и добавить в первую»
        raise Unclear("непонятно, какую кучу меняет этот ход")
    numbered = [x for x in fact.within("target") if x.has("ORDINAL")]
    if any(x.get("ORDINAL") > 1 for x in numbered[:1]):  # «в одну … во вторую»
        raise Unclear("непонятно, какую кучу меняет этот ход")
    if fact.has("further"):
        optional = items[0].has("led")
    else:  # «при этом можно добавить 3» after other moves may be a part of each
        added = fact.has("besides") or all(x.has("if") or passes(x) for x in items)
        optional = not later or (added and not fact.has("obliged"))
    does = obliges(fact)
    rulings = [x for x in items if x.has("leading") and not x.has("else")]  # «если чётно, делит»
    forced = any(x.has("obliged") or (does and not x.has("choose")) for x in rulings)
    on_top = does and any(x.has("besides") for x in items)  # «добавляет 1, а также может удвоить»
    if not optional or on_top or (forced and not all(x.has("if") for x in items)):
        raise Unclear("непонятно, можно так ходить или нужно")
    if items[1:] and does and not any(x.has("choose") or x.has("if") for x in items):
        raise Unclear(_ONE_MOVE)  # «игрок добавляет 1, удваивает»
    if fact.get("kinds") not in (None, len(items)):
        raise Contradiction("ходов перечислено не столько, сколько обещано")


def _check_partings(items: list[Fact], opens_with_or: bool) -> None:
    """Where items are parted in two ways, the weaker one may join the steps of one move."""
    labelled = any(item.has("label") for item in items)
    grouped = opens_with_or or any(item.has("apart") for item in items[1:])
    or_parts = opens_with_or  # whether «или» stands between items that are set apart
    for previous, item in pairwise(items):
        grouped |= previous.has("choose")
        or_parts |= previous.has("choose") and previous.has("apart")
        if item.has("choose"):
            weaker = False
        elif item.has("apart"):  # «а) добавить 1; удвоить; б) …»
            weaker = or_parts or (labelled and not item.has("label"))
        else:  # «а) добавить 1; б) удвоить, добавить 3»
            weaker = grouped and item.has("action") and not item.has("if")
        if weaker or item.all("label")[1:]:
            raise Unclear(_ONE_MOVE)


def _check_steps(previous: Fact, item: Fact, later: bool) -> None:
    """An item must not be a possible step of the move before it."""
    actions, chosen = item.all("action"), item.has("choose")
    joined = bool(previous.parts) and not item.has("apart")
    if (later or previous.parts) and actions and actions[0].has("tail") and not chosen:
        raise Unclear(_ONE_MOVE)  # «удвоить, добавить ещё 1»
    elsewhere = previous.has("together") and chosen and any(item.within("target"))
    after_steps = previous.all("action")[1:] and not elsewhere
    if joined and (after_steps or (item.has("together") and not chosen)):
        raise Unclear(_ONE_MOVE)  # «добавить 1, затем удвоить или утроить»
    shares_object = any(previous.within("no_object")) and chosen  # «удвоить или утроить первую»
    if shares_object and (item.has("if") or actions[1:] or any(item.within("target"))):
        raise Unclear("непонятно, это сказано об одном ходе или о двух")


def _check_condition(previous: Fact, item: Fact, grouped: bool) -> None:
    """It must be plain which moves a condition is about."""
    joined = bool(previous.parts) and not (item.has("apart") or previous.has("if"))
    besides = item.has("choose") or item.has("also") or (item.has("led") and item.has("but"))
    if joined and item.has("leading") and not besides:  # «1, а если …, 2»
        raise Unclear("непонятно, запрещены ли при этом остальные ходы")
    loose = item.has("aside") or (item.has("else") and item.has("besides"))
    if _may_be_in_the_case(previous, item) or (loose and not item.has("choose")):
        raise Unclear("непонятно, к чему относится условие")
    if (test := item.one("if")) and not item.has("leading"):
        of_both = grouped and joined  # «а) А или Б, если …; б) …», «также можно А или Б, если …»
        if of_both or item.all("action")[1:] or _may_limit_the_amount(item, test):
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


def obliges(fact: Fact) -> bool:
    """Whether a list tells what a player does, with no word that he may."""
    return fact.has("does") and not fact.has("may")


def passes(item: Fact) -> bool:
    return any(verb.value == "pass" for verb in item.within("verb"))
