"""A later question must not lean unseen on the premises or the answers of those before it."""

from stonefield.models.exam.statements.meaning.groups import Group
from stonefield.models.exam.statements.meaning.writing import START, Section
from stonefield.models.exam.statements.statement import Asked
from stonefield.models.exam.statements.syntax.facts import Unclear


def check_sequel(
    earlier: list[tuple[Group, Section]], group: Group, settings: dict[str, str], asked: Asked
) -> None:
    """`settings` and `asked` are the game and the question of the `group`."""
    before, (_, _, last) = earlier[0 if group.refers_to_first else -1]
    if _leans(earlier, group, settings) or (last and _picks_among(group, before, last)):
        raise Unclear("повторите в этом вопросе его условия")
    if before.has("total") and not group.has("LETTER", "total", "stones", "pair"):
        raise Unclear("непонятно, о каком из неизвестных спрашивают")
    if any(y.asked and _may_write_both(x, group, y.asked, asked) for x, y in earlier):
        raise Unclear("непонятно, это сказано об одном вопросе или о всех")


def _leans(earlier: list[tuple[Group, Section]], group: Group, settings: dict[str, str]) -> bool:
    """Whether the start or the premise of an earlier question may still hold."""
    narrowed = [x for x, y in earlier if any(y.settings.get(k) != settings.get(k) for k in START)]
    premised = [x for x, _ in earlier if x.labelled("known") and not x.has("that")]
    before, _ = earlier[0 if group.refers_to_first else -1]
    fixes = any(x.value == "==" for x in group.within("SIGN", "known", "ask"))
    own_start = group.labelled("start") or group.has("position", "heap", "pair", "total") or fixes
    if group.within("terms", "refer"):  # «при тех же условиях»
        return bool(narrowed) or any(x.labelled("known") or x.has("without") for x, _ in earlier)
    # A story may stand over «а)» and «б)», or be what «была стратегия» or «мог выиграть» tells of.
    goes_on = any(x.item for x in before.labelled("ask")) or group.has("past", "chance")
    goes_on = (goes_on and not group.heading) or group.has("was")
    recalls = group.has("chance") and not group.has("bad") if group.labelled("known") else goes_on
    if recalls and (before.labelled("known") or before.has("past")):
        return True
    if group.labelled("refer"):
        return before in narrowed and before.has("start") and not own_start
    return not group.heading and (before in premised or (before in narrowed and not own_start))


def _picks_among(group: Group, before: Group, last: Asked) -> bool:
    """Whether «из таких значений» may be those that the `last` question found."""
    of_all = last.count is None or before.has("every", "pick")
    several = of_all or last.count != 1
    if not group.within("claim", "ask"):
        own = any(x.fact.has("relative") for x in group.labelled("known"))  # «есть такие S, что»
        return several and group.has("found", "earlier") and not own
    if (group.has("such") or group.has("singular")) and not group.has("relative"):
        return True
    anew = group.heading and group.has("extreme") and not (group.has("singular") or of_all)
    of_such = group.has("of_such") or (group.has("such") and of_all and not group.heading)
    return of_such and several and not anew


def _may_write_both(before: Group, group: Group, last: Asked, asked: Asked) -> bool:
    """Whether the way to write this answer may be said of the `last` one too."""
    said = {x.label for clause in group.labelled("format") for x in clause.fact.parts}
    if before.within("note", "format") or ({"every", "found"} <= said and not group.heading):
        return True
    unlike = (last.falling, last.glue) != (asked.falling, asked.glue)
    shared = bool(said & {"every", "note"}) or not (group.heading or before.labelled("format"))
    shared |= "if_several" in said and last.count is None and not before.labelled("format")
    shared |= unlike and "if_several" in said and asked.count not in (None, 1)
    if said and (unlike or said & {"extreme", "pick"}) and last.count != 1 and shared:
        return True
    of_one = group.has("extreme") or not group.has("plural", "every")
    picks_again = "extreme" in said and of_one and "if_several" not in said
    arranges_one = asked.count == 1 and bool(said & {"order", "glue"})
    return arranges_one or picks_again or (not group.heading and "pick" in said)
