"""What one action, such as «удвоить меньшую кучу», does to a heap."""

from dataclasses import dataclass, replace
from fractions import Fraction

from stonefield.models.exam.statements.syntax.facts import Fact, Said, Unclear

Place = str | int  # the index of a heap, or "any", "each", "other", "max" or "min"

_OF_HEAP = {
    "digitsum": Said("digitsum(heap)", "сумму цифр числа камней"),
    "square": Said("heap*heap", "квадрат числа камней"),
}


@dataclass(frozen=True)
class Change:
    """What happens to one heap. A `formula` that divides by `divisor` still needs its rounding.

    One that `is_cap` was told by its upper bound alone: «убрать не более пяти».
    """

    verb: str
    formula: str
    words: str
    place: Place | None = None
    divisor: int = 1
    is_cap: bool = False


def place_of(action: Fact, heaps: int, colours: list[int]) -> Place | None:
    coloured = [
        x for part in action.all("amount") + action.all("target") for x in part.values("COLOUR")
    ]
    if {*coloured} - {*colours} or (colours and not coloured and action.get("verb") != "pass"):
        raise Unclear("непонятно, камни какого цвета имеются в виду")
    places = {
        colours.index(x.get("COLOUR")) if x.has("COLOUR") else x.get("heap") or x.get("ORDINAL") - 1
        for x in action.all("target")
    }
    if len(places) > 1 or (not places and action.has("apiece") and heaps > 1):
        raise Unclear("непонятно, какую кучу меняет этот ход")
    return places.pop() if places else None


def changes_of(action: Fact, verb: str, heaps: int, colours: list[int]) -> list[Change]:
    """One for each amount that the action offers."""
    place = place_of(action, heaps, colours)
    if verb == "pass":
        return [Change(verb, "pass", "пропустить ход")]
    if verb == "level":
        return [Change(verb, "=other", "дополнить меньшую кучу до большей")]
    if verb == "formula":
        (axis,) = action.all("axis")
        return [replace(along(axis, 0), place=place)]
    if verb == "square":
        return [Change(verb, "*heap", "возвести в квадрат", place)]
    if multiples := action.one("multiples"):
        by, most = multiples.has("by"), multiples.inner
        words = f"увеличить в целое число раз, но не более чем {'на' if by else 'в'} {most}"
        return [Change(verb, f"*2..1+{most}/heap" if by else f"*2..{most}", words, place)]
    if not verb or (action.has("factor") and verb not in ("grow", "shrink")):
        raise Unclear("непонятно, что делает этот ход")
    if colours and place is None and not all(x.has("COLOUR") for x in action.all("amount")):
        raise Unclear("непонятно, камни какого цвета имеются в виду")
    changes = []
    for amount in action.all("amount"):
        where = colours.index(amount.get("COLOUR")) if amount.has("COLOUR") else place
        changes.append(replace(_shifted(verb in ("add", "grow"), amount), place=where))
    return changes + [replace(_scaled(verb, x), place=place) for x in action.values("factor")]


def _scaled(verb: str, factor: Fraction | int) -> Change:
    if factor <= 1:
        raise Unclear("во столько раз кучу изменить нельзя")
    top, bottom = factor.as_integer_ratio()
    shown = top if bottom == 1 else top / bottom
    if verb == "grow":
        words = f"умножить на {shown}"
    else:
        words = f"разделить на {shown}"
        top, bottom = bottom, top
    return Change(verb, _times(top, bottom), words.replace(".", ","), divisor=bottom)


def along(axis: Fact, heap: int) -> Change:
    formula = f"*{axis.get('factor')}" if axis.has("factor") else ""
    if axis.has("by"):
        formula += f"{axis.get('shift')}{axis.get('by')}"
    return Change("take" if formula.startswith("-") else "add", formula, formula, heap)


def _times(top: int, bottom: int) -> str:
    if bottom == 1:
        return f"*{top}"
    return f"/{bottom}" if top == 1 else f"=heap*{top}/{bottom}"


def _shifted(adding: bool, amount: Fact) -> Change:
    verb, sign, words = ("add", "+", "добавить") if adding else ("take", "-", "убрать")
    if adding and amount.has("unbounded"):
        raise Unclear("не сказано, сколько камней можно добавить")
    if share := amount.one("share"):
        top, bottom = share.get("top") or 1, share.get("of")
        if top >= bottom:
            raise Unclear("такую долю кучи взять нельзя")
        formula = _times(bottom + top if adding else bottom - top, bottom)
        return Change(verb, formula, f"{words} {top}/{bottom} кучи", divisor=bottom)
    if kind := amount.get("of_heap"):
        return Change(verb, sign + _OF_HEAP[kind].formula, f"{words} {_OF_HEAP[kind].words}")
    if amount.has("LETTER"):  # a divisor, which the move's condition names
        formula, what = ("heap/k", "1/k кучи") if amount.has("heap") else ("k", "k")
        return Change(verb, sign + formula, f"{words} {what}")
    if amount.has("other"):
        return Change(verb, f"{sign}other", f"{words} столько, сколько в другой куче")
    if amount.has("low") or amount.has("high") or amount.has("half"):
        low, high = amount.get("low") if amount.has("low") else 1, amount.get("high")
        top = Said("heap", "размера кучи") if high is None else Said(str(high), str(high))
        top = Said("heap/2", "половины кучи") if amount.has("half") else top
        formula, words = f"{sign}{low}..{top.formula}", f"{words} от {low} до {top.words}"
        return Change(verb, formula, words, is_cap=not amount.has("low"))
    if amount.has("heap"):
        return Change(verb, f"{sign}heap", f"{words} столько, сколько в куче")
    return Change(verb, f"{sign}{amount.get('NUMBER')}", f"{words} {amount.get('NUMBER')}")


def in_turn(changes: list[Change]) -> Change:
    """One change that makes these on the same heap, one after another."""
    first, *rest = changes
    for change in rest:
        if change.place not in (None, first.place) or {*first.formula, *change.formula} & {*"=.ph"}:
            raise Unclear("такой составной ход не читается")
        formula = f"=(heap{first.formula}){change.formula}"
        first = replace(first, formula=formula, words=f"{first.words}, затем {change.words}")
    return first
