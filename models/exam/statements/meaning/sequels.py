"""A later question must not lean unseen on the premises or the answers of those before it."""

from stonefield.models.exam.statements.meaning.groups import Group
from stonefield.models.exam.statements.meaning.writing import START, Section
from stonefield.models.exam.statements.statement import Asked
from stonefield.models.exam.statements.syntax.facts import Unclear


def check_sequel(
    earlier: list[tuple[Group, Section]], group: Group, settings: dict[str, str], asked: Asked
) -> None:
    """`settings` and `asked` are the game and the question of the `group`."""
    narrowed = [x for x, y in earlier if any(y.settings.get(k) != settings.get(k) for k in START)]
    premised = [x for x, _ in earlier if x.labelled("known") and not x.has("that")]
    before, last = earlier[0 if group.refers_to_first else -1]
    fixes = any(x.value == "==" for x in group.within("SIGN", "known", "ask"))
    own_start = group.labelled("start") or group.has("position", "heap", "pair", "total") or fixes
    if group.within("terms", "refer"):  # «при тех же условиях»
        leans = bool(narrowed or premised)
    elif group.labelled("refer"):
        leans = before in narrowed and before.has("start") and not own_start
    else:
        leans = not group.heading and (before in premised or (before in narrowed and not own_start))
    # A premise may stand over «а)» and «б)», or be what «была стратегия» tells of.
    story_goes_on = any(x.item for x in before.labelled("ask")) or group.has(
        "was", "past", "chance"
    )
    if (
        before.labelled("known")
        and story_goes_on
        and not (group.heading or group.labelled("known"))
    ):
        leans = True
    if leans or (last.asked and _picks_among(group, last.asked)):
        raise Unclear("повторите в этом вопросе его условия")
    lists = last.asked and last.asked.count != 1 and group.within("every", "format")
    differs = last.asked and (last.asked.falling, last.asked.glue) != (asked.falling, asked.glue)
    of_all = group.within("pick", "format") or (asked.count == 1 and _writes_several(group))
    if (lists and differs) or (of_all and not group.heading):  # «все значения», «общее количество»
        raise Unclear("непонятно, это сказано об одном вопросе или о всех")


def _picks_among(group: Group, last: Asked) -> bool:
    """Whether «из таких значений» may be those that the `last` question found."""
    if not group.within("claim", "ask"):
        return False
    if (group.has("such") or group.has("singular")) and not group.has("relative"):
        return True
    of_all = last.count is None or last.ask.startswith(("count", "sum", "product"))
    of_several = last.count != 1 and (group.has("singular") or not group.heading)
    return group.has("of_such") and (of_all or of_several)


def _writes_several(group: Group) -> bool:
    """Whether the way to write the answer speaks of more values than the question finds."""
    said = {x.label for clause in group.labelled("format") for x in clause.fact.parts}
    picks_again = "extreme" in said and group.has("extreme")
    return (picks_again and "if_several" not in said) or bool(said & {"order", "glue"})
