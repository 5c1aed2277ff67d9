"""The clauses of a statement, grouped by the question that they belong to."""

from dataclasses import dataclass, field
from itertools import takewhile

from stonefield.models.exam.statements.meaning.rules import LIMITS, MOVES
from stonefield.models.exam.statements.meaning.starts import Start
from stonefield.models.exam.statements.syntax.facts import (
    Clause,
    Contradiction,
    Doubts,
    Fact,
    Unclear,
)

_TRAILING = ("format", "filler", "blunder", "prefer")  # may follow their question
# What may follow each kind of clause in its sentence. Any other pair may be one rule, cut in two.
_GOES_ON = {
    "players": ("players", "heaps", "moves"),
    "heaps": ("players", "start"),
    "moves": ("ban", "limit", "repeat", "rounding", "example"),
    "rounding": ("example",),
    "limit": ("limit",),
    "repeat": ("repeat",),
    "example": ("example",),
    "end": ("winner",),
    "winner": ("winner", "otherwise", "moved", "ban"),
    "otherwise": ("moved",),
    "refer": ("start", "known", "ask"),
    "known": ("ask", "format"),
    "ask": ("format", "prefer"),
    "format": ("format",),
}
# What a format may hold, if it is to be read as the question.
_EITHER = {"extreme", "take", "pick", "LETTER", "plural", "every", "found", "one_value", "whole"}
_EITHER |= {"in_answer", "writes", "order", "in_turn", "least_one", "most_one", "glue"}


@dataclass
class Group:
    """The clauses of one question, with any rules that stand before it."""

    heading: int | None = None
    clauses: list[Clause] = field(default_factory=list)
    own: int | None = None  # where a heading parts the question from the rules before it

    def labelled(self, *labels: str) -> list[Clause]:
        return [clause for clause in self.clauses if clause.fact.label in labels]

    def within(self, label: str, *clauses: str) -> list[Fact]:
        """The facts with this label, at any depth in the clauses with those."""
        return [fact for clause in self.labelled(*clauses) for fact in clause.fact.within(label)]

    @property
    def before_ask(self) -> "Group":
        """Without what follows its question, and so may open the next."""
        return Group(None, [*takewhile(lambda x: x.fact.label != "ask", self.clauses)])

    @property
    def referred_to(self) -> list[int]:
        """The tasks of «для игры, описанной в задании 19»."""
        return [x.value for y in ("TASK", "NUMBER", "ORDINAL") for x in self.within(y, "refer")]

    @property
    def refers_to_first(self) -> bool:
        return bool({1, 19} & {*self.referred_to})

    def has(self, *labels: str) -> bool:
        """Whether its question, or what is known for it, has a fact with one of these labels."""
        return any(self.within(label, "known", "ask") for label in labels)

    def is_whole_game(self) -> bool:
        """Whether it tells a game anew, and does not amend the one before it."""
        told = (MOVES, ("players", "heaps"), ("winner",))
        return all(self.labelled(*labels) for labels in told) and not self.labelled("refer")


def grouped(clauses: list[Clause], doubts: Doubts) -> list[Group]:
    groups = [Group()]
    before = None  # in the same sentence
    for clause in clauses:
        label = clause.fact.label
        listed = clause.item and label == "ask" and not (before and before.has("provided"))
        if clause.opens or listed or (clause.after_a_stop and label in LIMITS):
            before = None
        with doubts.reading(clause.text):
            if before and not _goes_on(before, clause.fact):
                raise Unclear("не удалось понять это место")
            _add(groups, _as_meant(clause, groups[-1]))
        before = before if label in ("filler", "heading") else clause.fact
    return groups if groups[-1].clauses or len(groups) == 1 else groups[:-1]


def _goes_on(before: Fact, fact: Fact) -> bool:
    if fact.label == "example" and not fact.has("marked"):
        return before.label == "example"
    if before.label == "moves" and fact.has("no_pass"):  # «…, утроить, пропустить ход нельзя»
        return False
    if before.label == fact.label == "start":
        return not (before.has("provided") or fact.has("provided"))
    if before.label == "start" and fact.label == "known":  # «при S > 10 Петя ошибся»
        return before.has("heap") or before.has("position")
    bounds_it = before.label in ("end", "winner") and any(before.within("LETTER"))
    if bounds_it and fact.has("range") and not fact.has("heap"):  # «K камней (K > 11)»
        return True
    return fact.label in ("filler", "heading", *_GOES_ON.get(before.label, ()))


def _as_meant(clause: Clause, group: Group) -> Clause:
    """«Укажите наименьшее» asks about what is known, or else adds to the question before."""
    fact = clause.fact
    if fact.label not in ("ask", "format") or any(map(fact.has, ("claim", "that", "gap"))):
        return clause
    label = "format" if group.labelled("ask") else "ask"
    if not group.labelled("ask", "known"):  # it may be said of all questions
        raise Unclear("непонятно, к какому вопросу это относится")
    if label != fact.label and (label == "format" or {x.label for x in fact.parts} - _EITHER):
        raise Contradiction("непонятно, к какому вопросу это относится")
    if label == "format" and clause.item:  # «б) Найдите их количество»
        raise Unclear("повторите в этом вопросе его условия")
    parts = (*fact.parts, fact) if (fact.label, label) == ("format", "ask") else fact.parts
    return clause._replace(fact=Fact(label, None, parts))


def _add(groups: list[Group], clause: Clause) -> None:
    label, group = clause.fact.label, groups[-1]
    if group.labelled("ask") and label not in _TRAILING:
        bounds = label == "start" and {x.label for x in clause.fact.parts} <= {"range", "only"}
        if bounds or clause.fact.has("to_answer"):
            raise Unclear("непонятно, к какому вопросу это относится")
        groups.append(group := Group())
    has_rules = bool(group.labelled(*MOVES))
    unasked = group.labelled("known", "format", "" if has_rules else "start")
    if label != "heading":
        group.clauses.append(clause)
        # With no heading, what is said between two questions may be said of the first.
        unheaded = len(groups) > 1 and not group.heading
        opened = group.labelled("refer", "players", "heaps")
        if unheaded and label in ("known", "start") and not opened:
            raise Unclear("непонятно, к какому вопросу это относится")
        if unheaded and label == "refer" and unasked:
            raise Unclear("непонятно, к какому вопросу это относится", unasked[0].text)
        return
    group.heading, group.own = clause.fact.inner, len(group.clauses) if has_rules else None
    if unasked and (len(groups) > 1 or has_rules):
        group.clauses = [x for x in group.clauses if x not in unasked]
        raise Unclear("здесь нет вопроса", unasked[0].text)


def numbers_of(groups: list[Group]) -> list[int]:
    """The statement's own numbers for its questions. One that has none counts on from the last."""
    firsts = [x.heading - at for at, x in enumerate(groups) if x.heading and x.heading > at]
    firsts += [x for group in groups[1:2] for x in group.referred_to]
    numbers = [next(iter(firsts), 19 if len(groups) == 3 else 1) - 1]
    for group in groups:
        numbers.append(group.heading or numbers[-1] + 1)
    return numbers[1:]


def starts_of(group: Group, doubts: Doubts, alone: bool) -> tuple[Start, Start]:
    """What the group says of the start of the whole game, and of its own question.

    Unless that is `alone`, a bound such as «Пусть S чётно» must have its start or fix a value.
    """
    common, own = Start(), Start()
    has_rules = bool(group.labelled(*MOVES))
    for at, clause in enumerate(group.clauses):
        fact = clause.fact
        with doubts.reading(clause.text):
            if fact.label == "start":
                if _may_have_lost_signs(fact) and doubts.either(clause.text, False, True):
                    fact = _inclusive(fact)
                told = any(x.fact.label == "known" for x in group.clauses[:at])
                local = told or not has_rules or (group.own is not None and at >= group.own)
                start = own if local and (common.heaps or not has_rules) else common
                provided = fact.has("provided") and not (fact.has("heap") or fact.has("position"))
                led = clause.item or provided or group.clauses[at - 1].fact.label == "refer"
                again = bool(start.heaps and (led or (fact.has("marked") and start.tests)))
                apart = not alone and (again or (local and not start.heaps))
                if apart and all(x.values("SIGN") == ["=="] for x in fact.parts if x.parts):
                    own.read(fact)  # «Пусть K = 5»
                    continue
                start.read(fact)
                if apart and (again or not start.heaps):
                    raise Unclear("непонятно, это сказано об одном вопросе или о всех")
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
