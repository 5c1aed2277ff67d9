"""The forms of a list of moves that show it to be a choice, and what each condition governs.

The lists of a game are spelled with a letter for each item, and a sign for what stands between:

    A  one action       S  steps in turn     B  two heaps at once    a, t, i  with no verb
    T  «А, если …»      I  «если …, А»       L  «если …, можно А»    e  «иначе Б»
    Y  «всегда можно А»
    ,  a comma          |  «или»             &  «а также»            ~  «а»
    ;  a semicolon, a label or a new line                            .  the next sentence
"""

import re
from itertools import pairwise

from stonefield.models.exam.statements.syntax.facts import Contradiction, Fact, Unclear

_RUN = r"A(,A)*(\|[Aa])*"
_PLAIN = rf"({_RUN}(&A)?|A(\|A)*(;A(\|A)*)+)"
_CASE = r"(,A)*(\|A)*"
_FORMS = (
    rf"{_PLAIN}(\.A(\|A)*)*(\.(Y|Le?|L~[Ii]))*",  # «А или Б. Если чётно, можно также В»
    rf"({_RUN}\|)?[SB]|B(\|[AB])+",  # «А или Б, а затем В»
    r"([ASBT](;|$))*(Te(;|$))*(Ie?(;|$))*",  # «1) А; 2) Б, если чётно; 3) если кратно 3, В»
    rf"{_RUN}[,|]T",  # «А или Б, если чётно»
    r"(A,)*(T,)*T((,A)*(\|A)+|\|[Tt])",  # «А, если чётно, или Б»
    rf"{_RUN}([|&][Ii]([|;~][Ii])?|~L)",  # «А или, если чётно, Б, а если нечётно, В»
    rf"L{_CASE}([,;~.][LIi]{_CASE})*(\.Y|\.Le)?|Le",  # «Если чётно, можно А; если нечётно, Б»
)
_ONE_MOVE = "непонятно, какие действия делаются за один ход"
_WHICH_MOVES = "непонятно, к чему относится условие"


def spelled(fact: Fact, before: str) -> str:
    """The spelling of the lists `before`, with this one. Any but a known form is refused."""
    first, *rest = items = fact.all("move")
    spelling = _letter(first) + "".join(_sign(x) + _letter(x) for x in rest)
    if spelling == "A" and before and fact.has("always"):
        spelling = "Y"
    spelling = f"{before}.{spelling}" if before else spelling
    if not any(re.fullmatch(form, spelling) for form in _FORMS):
        raise Unclear(_WHICH_MOVES if any(fact.within("if")) else _ONE_MOVE)
    _check_choice(fact, items, bool(before))
    _check_partings(rest, fact.has("either_or"))
    for previous, item in pairwise([Fact(""), *items]):
        _check_steps(previous, item, bool(before))
        _check_condition(item)
    _check_verbless(items)
    return spelling


def _letter(item: Fact) -> str:
    if item.all("action")[1:]:
        at_once = item.has("together") and any(item.within("target"))
        return "?" if item.has("if") else "B" if at_once else "S"
    letter = "L" if item.has("led") else "I" if item.has("leading") else "T"
    letter = letter if item.has("if") else "A"
    return (letter if item.has("action") else letter.lower()) + "e" * item.has("else")


def _sign(item: Fact) -> str:
    signs = {"apart": ";", "also": "&", "choose": "|", "but": "~"}
    return next((sign for label, sign in signs.items() if item.has(label)), ",")


def _check_choice(fact: Fact, items: list[Fact], later: bool) -> None:
    """A `later` list follows other moves."""
    numbered = [x.get("ORDINAL") for x in fact.within("target") if x.has("ORDINAL")]
    picked = fact.has("picks") and any(fact.within("target"))  # «выбрать кучу и добавить в первую»
    if picked or numbered[:1] > [1]:  # «в одну … во вторую»
        raise Unclear("непонятно, какую кучу меняет этот ход")
    if fact.has("further"):
        optional = items[0].has("led")
    else:  # «при этом можно добавить 3» after other moves may be a part of each
        added = fact.has("besides") or all(x.has("if") or passes(x) for x in items)
        optional = not later or (added and not fact.has("obliged"))
    if not optional or (obliges(fact) and any(x.has("leading") for x in items)):
        raise Unclear("непонятно, можно так ходить или нужно")
    unchosen = [x for x in items[1:] if not x.has("choose")]
    if obliges(fact) and any(_sign(x) != "," or x is items[-1] for x in unchosen):
        raise Unclear(_ONE_MOVE)  # «игрок добавляет 1, удваивает»
    if fact.get("kinds") not in (None, len(items)):
        raise Contradiction("ходов перечислено не столько, сколько обещано")


def _check_partings(items: list[Fact], opens_with_or: bool) -> None:
    """Where items are parted in two ways, the weaker one may join the steps of one move."""
    parted = [x for x in items if opens_with_or or x.has("apart")]
    chosen = [opens_with_or, *(x.has("choose") for x in parted)]
    labels = {len(x.all("label")) for x in items if x.has("apart")}
    if chosen != sorted(chosen) or labels not in (set(), {0}, {1}):
        raise Unclear(_ONE_MOVE)


def _check_steps(previous: Fact, item: Fact, later: bool) -> None:
    """An item must not be a possible step of the move before it."""
    actions, chosen, placed = item.all("action"), item.has("choose"), any(item.within("target"))
    if (later or previous.parts) and actions and actions[0].has("tail") and not chosen:
        raise Unclear(_ONE_MOVE)  # «удвоить, добавить ещё 1»
    if previous.has("together") and not (item.has("apart") or placed):
        raise Unclear(_ONE_MOVE)  # «в первую 1 и во вторую 2 или удвоить»
    shares_object = any(previous.within("no_object")) and chosen  # «удвоить или утроить первую»
    if shares_object and (item.has("if") or actions[1:] or placed):
        raise Unclear("непонятно, это сказано об одном ходе или о двух")


def _check_condition(item: Fact) -> None:
    """After «добавить от 1 до 5», «их количество» may be that of the stones that are added."""
    if item.has("else") and item.has("besides"):  # «если чётно, можно также А, иначе Б»
        raise Unclear(_WHICH_MOVES)
    if not (test := item.one("if")) or item.has("leading"):
        return
    amounts, action = [*item.within("amount")], item.one("action") or Fact("")
    last = amounts[-1] if amounts else action
    of_a_share = test.has("she") or any(test.within("op"))  # «половину, если она меньше 12»
    varies = last.has("high") or last.has("unbounded") or action.get("verb") == "square"
    varies |= of_a_share and (last.has("share") or last.has("part"))
    if (varies and not test.has("here")) or any(x.has("other") for x in amounts):
        raise Unclear(_WHICH_MOVES)


def _check_verbless(items: list[Fact]) -> None:
    """An amount with no verb takes the last one. In «умножить на 2, иначе на 3» it is no amount."""
    branches = [branch for item in items for branch in (item, *item.all("else"))]
    for previous, branch in pairwise(branches):
        multiplies = any(x.has("factor") and not x.has("resizes") for x in previous.all("action"))
        ends_bare = [x.has("bare") for x in previous.within("amount")][-1:] == [True]
        # «В первую 1 или 3 камня, 2 во вторую» must not be cut after the 1.
        cut_short = ends_bare and not all(x.has("bare") for x in branch.all("amount"))
        unparted = branch.label == "move" and not branch.has("choose")
        if branch.has("amount") and (unparted or multiplies or cut_short):
            raise Unclear("непонятно, что делает этот ход")


def obliges(fact: Fact) -> bool:
    """Whether a list tells what a player does, with no word that he may."""
    return fact.has("does") and not fact.has("may")


def passes(item: Fact) -> bool:
    return any(verb.value == "pass" for verb in item.within("verb"))
