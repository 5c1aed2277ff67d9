"""What one action, such as «удвоить меньшую кучу», does to a heap."""

from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import pairwise
from math import gcd

from stonefield.models.exam.statements.syntax.facts import Fact, Unclear

Place = str | int  # the index of a heap, or "any", "each", "other", "max" or "min"

_CHOSEN = ("any", "max", "min")  # said twice, these may be two heaps


@dataclass(frozen=True)
class Change:
    """What happens to one heap. A `formula` that divides by `divisor` still needs its rounding.

    `amount` is "number" if plain numbers tell it all, "cap" for «не более пяти», "any" for «любое
    количество», "other" for the other heap, "divisor" if it needs a k, and otherwise "formula".
    """

    verb: str
    formula: str
    amount: str = "formula"
    place: Place | None = None
    divisor: int = 1

    def covers(self, other: "Change") -> bool:
        """Whether it may do what the other does, to the same heap."""
        places = {self.place, other.place}
        if places == {"max", "min"} or (len(places) > 1 and places <= {0, 1, 2}):
            return False
        own, others = (x.formula.replace("+heap", "*2") for x in (self, other))
        return own == others or (own[0] == others[0] and (".." in own or ".." in others))


def place_of(action: Fact, heaps: int, colours: list[int]) -> Place | None:
    coloured = [x.get("COLOUR") for x in action.all("amount")]
    fits = coloured and {*coloured} <= {*colours} and not action.has("target")
    if (colours or {*coloured} - {None}) and not fits:
        raise Unclear("непонятно, камни какого цвета имеются в виду")
    if len({*coloured}) > 1 and len(action.all("or")) < len(coloured) - 1:  # «1 белый, 2 чёрных»
        raise Unclear("непонятно, один это ход или два разных")
    places = {x.get("heap") or x.get("ORDINAL") - 1 for x in action.all("target")}
    if len(places) > 1 or (not places and action.has("apiece") and heaps > 1):  # «по два»
        raise Unclear("непонятно, какую кучу меняет этот ход")
    return places.pop() if places else None


def changes_of(action: Fact, verb: str, heaps: int, colours: list[int]) -> list[Change]:
    """One for each amount that the action offers."""
    place = place_of(action, heaps, colours)
    if verb == "pass":
        return [Change(verb, "pass")]
    if verb == "level":
        return [Change(verb, "=other", "other")]
    if verb == "square":
        return [Change(verb, "*heap", place=place)]
    if multiples := action.one("multiples"):
        by, most = multiples.has("by"), multiples.inner
        return [Change(verb, f"*2..1+{most}/heap" if by else f"*2..{most}", place=place)]
    adding = verb in ("add", "grow")
    contrary = action.has("out_of" if adding else "into")  # «добавить в первую или из второй»
    if not verb or contrary or (action.has("factor") and verb not in ("grow", "shrink")):
        raise Unclear("непонятно, что делает этот ход")
    amounts = action.all("amount")
    shared = any(action.within("both")) and (action.has("into") or action.has("out_of"))
    free = shared or amounts[1:] or any(x.has("high") for x in amounts)
    if place == "each" and free and not action.has("apiece"):  # the same for all heaps, or not?
        raise Unclear("непонятно, поровну ли меняются кучи")
    if any(x.has("bare") and any(y.within("top")) for x, y in pairwise(amounts)):
        raise Unclear("непонятно, это камни или доли кучи")  # «одну или две трети»
    if place not in (None, "any") and any(x.has("its_own") for x in amounts):  # «сколько в ней»
        raise Unclear("непонятно, о какой куче речь")
    factors = action.values("factor")
    if any(x > 2 and x % 1 and y > 5 for x, y in pairwise(factors)):  # «в 2,5 или 7 раз»
        raise Unclear("непонятно, это дробь или два числа")
    changes = []
    for part in action.parts:  # in the order of the text
        if part.label == "amount":
            where = colours.index(part.get("COLOUR")) if part.has("COLOUR") else place
            changes.append(replace(_shifted(adding, part), place=where))
        elif part.label == "factor":
            changes.append(replace(_scaled(verb, part.inner), place=place))
    return changes


def _scaled(verb: str, factor: Fraction | int) -> Change:
    if factor <= 1:
        raise Unclear("во столько раз кучу изменить нельзя")
    top, bottom = factor.as_integer_ratio()
    if verb == "shrink":
        top, bottom = bottom, top
    return _times(verb, top, bottom)


def along(axis: Fact, heap: int) -> Change:
    formula = f"*{axis.get('factor')}" if axis.has("factor") else ""
    shift = f"+{axis.get('by')}" if axis.has("by") else ""
    return Change("add", formula + shift, "number", heap)


def _times(verb: str, top: int, bottom: int) -> Change:
    if top > 1 and bottom > 1:
        return Change(verb, f"=heap*{top}/{bottom}", divisor=bottom)
    return Change(verb, f"*{top}" if bottom == 1 else f"/{bottom}", "number", divisor=bottom)


def _shifted(adding: bool, amount: Fact) -> Change:
    verb, sign = ("add", "+") if adding else ("take", "-")
    if adding and amount.has("unbounded"):
        raise Unclear("не сказано, сколько камней можно добавить")
    if share := amount.one("share"):
        top, bottom = share.get("top") or 1, share.get("of")
        if top >= bottom or gcd(top, bottom) > 1:
            raise Unclear("такую долю кучи взять нельзя")
        return _times(verb, bottom + top if adding else bottom - top, bottom)
    if amount.has("LETTER"):  # a divisor, which the move's condition names
        return Change(verb, f"{sign}heap/k" if amount.has("heap") else f"{sign}k", "divisor")
    if amount.has("other"):
        return Change(verb, f"{sign}other", "other")
    if amount.has("low") or amount.has("high"):
        most = amount.get("high") if amount.has("high") else "heap"
        if not amount.has("low"):
            return Change(verb, f"{sign}1..{most}", "cap")
        kind = "any" if most == "heap" else "formula"
        return Change(verb, f"{sign}{amount.get('low')}..{most}", kind)
    if amount.has("heap"):
        return Change(verb, f"{sign}heap")
    return Change(verb, f"{sign}{amount.get('NUMBER')}", "number")


def in_turn(changes: list[Change]) -> Change:
    """One change that makes these on the same heap, one after another."""
    first, *rest = changes
    for change in rest:
        same_heap = change.place is None or change.place == first.place not in _CHOSEN
        overdraws = (first.verb, change.verb) == ("take", "add")  # may pass under 0 on the way
        if overdraws or not same_heap or {first.amount, change.amount} != {"number"}:
            raise Unclear("такой составной ход не читается")
        first = replace(first, formula=f"=(heap{first.formula}){change.formula}", amount="formula")
    return first
