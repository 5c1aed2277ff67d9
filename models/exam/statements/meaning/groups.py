"""The clauses of a statement, grouped by the question that they belong to."""

from dataclasses import dataclass, field

from stonefield.models.exam.statements.meaning.starts import Start
from stonefield.models.exam.statements.syntax.facts import Clause, Doubts, Fact, Unclear

MOVES = ("moves", "jumps")
_TRAILING = ("format", "filler", "chatter", "blunder", "prefer")  # may follow their question
# What may stand in a question or in its format.
_EITHER = {
    "extreme",
    "take",
    "pick",
    "LETTER",
    "plural",
    "every",
    "earlier",
    "order",
    "ends",
    "glue",
}


@dataclass
class Group:
    """The clauses of one question, with any rules that stand before it."""

    heading: str = ""
    clauses: list[Clause] = field(default_factory=list)
    own: int | None = None  # where a heading parts the question from the rules before it

    def labelled(self, *labels: str) -> list[Clause]:
        return [clause for clause in self.clauses if clause.fact.label in labels]

    def is_whole_game(self) -> bool:
        """Whether it tells a game anew, and does not amend the one before it."""
        return all(
            [self.labelled("players", "heaps"), self.labelled("winner"), not self.labelled("refer")]
        )


def grouped(clauses: list[Clause]) -> list[Group]:
    groups = [Group()]
    for clause in clauses:
        label, group = clause.fact.label, groups[-1]
        follows = group.clauses and group.clauses[-1].fact.label == "example"
        if label == "example" and not (clause.fact.has("marked") or clause.opens or follows):
            raise Unclear("не удалось понять это место", clause.text)
        if clause.fact.has("owned"):
            raise Unclear("игры, где у каждого своя куча, не читаются", clause.text)
        if clause.fact.has("later"):
            raise Unclear("непонятно, спрашивают о начале игры или о её конце", clause.text)
        if clause.fact.has("more"):  # «игрок делает ещё ход» is no chatter
            raise Unclear("не удалось понять это место", clause.text)
        in_rules = label == "heaps" and not group.labelled(*MOVES)
        if (label == "chatter" or clause.fact.has("bare")) and not (clause.opens or in_rules):
            raise Unclear("не удалось понять это место", clause.text)
        if label in ("ask", "format") and not (clause.fact.has("claim") or clause.fact.has("that")):
            # «Укажите наименьшее» asks about what is known, or else adds to the question before.
            label = "format" if group.labelled("ask") or not group.labelled("known") else "ask"
            if label != clause.fact.label and {x.label for x in clause.fact.parts} - _EITHER:
                raise Unclear("непонятно, к какому вопросу это относится", clause.text)
            if label == "format" and clause.item:  # «б) Найдите их количество»
                raise Unclear("повторите в этом вопросе его условия", clause.text)
            parts = clause.fact.parts
            if (clause.fact.label, label) == ("format", "ask"):  # it keeps its way of writing
                parts = (*parts, clause.fact)
            clause = clause._replace(fact=Fact(label, None, parts))
        if group.labelled("ask") and label not in _TRAILING:
            if not clause.opens and label not in ("heading", "refer", "ask"):
                raise Unclear("непонятно, к какому вопросу это относится", clause.text)
            groups.append(group := Group())
        unasked = group.labelled("known", "format", "" if group.labelled(*MOVES) else "start")
        if label == "heading" and unasked and (len(groups) > 1 or group.labelled(*MOVES)):
            raise Unclear("здесь нет вопроса", unasked[0].text)
        if label == "refer" and unasked and len(groups) > 1 and not group.heading:
            raise Unclear("непонятно, к какому вопросу это относится", unasked[0].text)
        if label == "heading":
            group.heading = clause.fact.inner
            group.own = len(group.clauses) if group.labelled(*MOVES) else None
        else:
            group.clauses.append(clause)
    return groups if groups[-1].clauses or len(groups) == 1 else groups[:-1]


def starts_of(group: Group, doubts: Doubts) -> tuple[Start, Start]:
    """What the group says of the start of the whole game, and of its own question alone."""
    common, own = Start(), Start()
    has_rules = bool(group.labelled(*MOVES))
    for at, clause in enumerate(group.clauses):
        with clause.reading() as fact:
            if fact.label == "start":
                if _may_have_lost_signs(fact) and doubts.either(clause.text, False, True):
                    fact = _inclusive(fact)
                fixes = any("==" in span.values("SIGN") for span in fact.all("range"))
                local = (group.own is not None and at >= group.own) or (
                    fixes and not fact.has("heap")
                )
                (own if not has_rules or (local and common.heaps) else common).read(fact)
            elif fact.label in ("known", "ask") and not common.heaps + own.heaps:
                for inner in fact.within("start"):
                    if inner.has("position") or inner.has("heap"):
                        (common if has_rules else own).read(inner)
    return common, own


def _may_have_lost_signs(start: Fact) -> bool:
    """Copying from a PDF turns `1 ≤ S ≤ 49` into `1 < S < 49`."""
    return any(x.get("low") == 1 and x.values("SIGN") == ["<", "<"] for x in start.within("range"))


def _inclusive(fact: Fact) -> Fact:
    value = "<=" if fact.value == "<" else fact.value
    return Fact(fact.label, value, tuple(map(_inclusive, fact.parts)))
