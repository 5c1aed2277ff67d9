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
    own_start = group.labelled("start") or group.has("start", "pair", "total")
    if group.within("terms", "refer"):  # «при тех же условиях»
        leans = bool(narrowed or premised)
    elif group.labelled("refer"):
        leans = before in narrowed and before.has("start") and not own_start
    else:
        leans = not group.heading and (before in premised or (before in narrowed and not own_start))
    of_those = group.has("of_such") and last.asked and last.asked.count is None
    if leans or of_those:
        raise Unclear("повторите в этом вопросе его условия")
    if asked.count == 1 and not group.heading and _writes_several(group):
        raise Unclear("непонятно, это сказано об одном вопросе или о всех")


def _writes_several(group: Group) -> bool:
    """Whether the way to write the answer speaks of more values than the question finds."""
    said = {x.label for clause in group.labelled("format") for x in clause.fact.parts}
    picks_again = "extreme" in said and group.has("extreme")
    sums_one = "pick" in said and not group.has("plural", "every")
    return "if_several" not in said and (picks_again or sums_one or bool(said & {"order", "glue"}))
