"""A question of a statement: which values it asks for, and how the answer is written."""

from stonefield.models.exam.statements.meaning.claims import Claims
from stonefield.models.exam.statements.meaning.starts import Start
from stonefield.models.exam.statements.statement import Asked
from stonefield.models.exam.statements.syntax.facts import Clause, Contradiction, Fact, Unclear

_GLUES = {"none": "", "space": " ", "comma": ", ", "semicolon": "; ", "tight": ","}
_VALUE_OR_COUNT = "непонятно, нужно само значение или количество значений"
_AT_ODDS = "вопрос и указание к ответу просят разного"
_OF_MANY = ("pair", "such")
_PAIR_KEYS = {"sum": "{}+{}", "difference": "abs({}-{})"}


def read_question(
    heading: str, clauses: list[Clause], start: Start, unknowns: list[str], claims: Claims
) -> tuple[Asked, str]:
    """The question, and the class that it asks about."""
    (ask,) = (clause for clause in clauses if clause.fact.label == "ask")
    fact, known = ask.fact, [clause.fact for clause in clauses if clause.fact.label == "known"]
    formats = [clause.fact for clause in clauses if clause.fact.label == "format"]
    form = Fact("format", parts=sum((x.parts for x in [*fact.all("format"), *formats]), ()))
    keys = [_key(x.fact, unknowns) for x in clauses if x.fact.label == "prefer"]
    if fact.has("who_wins"):
        if unknowns or known or formats or keys:
            raise Unclear("спросить, кто выигрывает, можно только об одном начале игры")
        return Asked(heading, ask.text, "winner"), ""
    if stray := {*fact.values("LETTER"), *form.values("LETTER")} - {*unknowns}:
        raise Unclear("непонятно, что такое {name}", name=min(stray))
    if unknowns[1:] and form.has("LETTER") and {*form.values("LETTER")} != {*fact.values("LETTER")}:
        raise Unclear(_AT_ODDS)
    spans = [x for x in fact.within("range") if "==" not in x.values("SIGN")]
    other = any({*x.values("LETTER")} - {*fact.values("LETTER")} for x in spans)  # some, or all?
    if unknowns[1:] and (other or any(x.has("LETTER") for x in known)):
        raise Unclear("непонятно, о каком из неизвестных спрашивают")
    of_earlier = fact.has("earlier") and (fact.has("claim") or fact.has("that"))
    if of_earlier or any(x.has("earlier") for x in known):
        raise Unclear("повторите в этом вопросе условия предыдущего")
    if _lists_questions(fact, ask.item):
        raise Unclear("непонятно, это один вопрос или несколько")
    stray_pair = any(x.values("LETTER") != unknowns for x in fact.all("unknowns"))
    if stray_pair or (fact.has("pairs") and (len(unknowns) != 2 or fact.has("take"))):
        raise Unclear("непонятно, какую пару нужно найти")
    wanted = claims.formula(_claims(known, fact), fact.has("possible"))
    narrowing = [x for x in formats if x.has("pick") or x.has("extreme")]
    if formats[1:] and not fact.has("extreme") and not all(x.has("if_several") for x in narrowing):
        raise Unclear(_AT_ODDS)  # «Запишите их через пробел. Найдите наибольшее из них»
    pick, count, larger_first = _pick(fact, form)
    if fact.has("pair") or keys:
        if len(unknowns) != 2 or not fact.has("pair") or pick != "all" or count not in (1, 2):
            raise Unclear("непонятно, какую пару нужно найти")
        if form.get("order") == "falling":
            raise Unclear("непонятно, в каком порядке записать пару")
        pick, count = "min" if keys else "all", 2
        if keys:  # the answer must not rest on how a tie is broken
            keys = claims.doubts.either(ask.text, keys, [*keys, f"0-{unknowns[0]}"])
    else:
        pick += _measure(fact, form, start, unknowns, pick)
    falling = {None: larger_first, "rising": False, "falling": True}[form.get("order")]
    if count == 1 and (falling or form.get("glue") in ("comma", "semicolon", "tight")):
        raise Unclear("спрашивается одно число, а записать велено несколько по порядку")
    if form.get("none") and pick.startswith(("count", "sum", "product")):
        raise Unclear(_AT_ODDS)
    asked = f"{pick}:{wanted} by {', '.join(keys)}" if keys else f"{pick}:{wanted}"
    glue = _GLUES[form.get("glue") or "space"]
    if_none = str(form.get("none")) if form.has("none") else None
    rising = fact.has("pair") and form.has("order")
    return Asked(heading, ask.text, asked, count, falling, glue, if_none, rising), wanted


def _lists_questions(ask: Fact, is_item: bool) -> bool:
    """Whether two items of its list tell of a win, and are not said to hold at once."""
    wins = [False]
    for part in ask.parts:
        if part.label == "item":
            wins.append(False)
        wins[-1] |= part.label == "claim" and not part.has("not")
    return sum(wins if is_item else wins[1:]) > 1 and not ask.has("jointly")


def _key(preference: Fact, unknowns: list[str]) -> str:
    """What makes one pair better than another, as a key that is least for the best."""
    formula = _PAIR_KEYS[preference.get("gauge")].format(*unknowns, "", "")
    return formula if preference.get("extreme") == "min" else f"0-({formula})"


def _claims(known: list[Fact], ask: Fact) -> list[Fact]:
    """The claims of a question, with those that «это возможно» refers back to."""
    for fact in (*known, ask):
        promised = [at for at, part in enumerate(fact.parts) if part.label == "conditions"]
        for at in promised:
            if sum(x.label == "claim" for x in fact.parts[at:]) != fact.parts[at].inner:
                raise Contradiction("условий перечислено не столько, сколько обещано")
    if ask.has("stop") and not ask.has("conditions"):  # the next sentence may open a new question
        raise Unclear("непонятно, где кончается этот вопрос")
    earlier = [claim for fact in known for claim in fact.all("claim")]
    if not earlier and (ask.has("that") or not ask.has("claim")):
        raise Contradiction("непонятно, о какой ситуации спрашивают")
    aside = any(not x.has("marked") or x.has("relative") or any(x.within("range")) for x in known)
    of_a_range = any(any(x.within("range")) and not any(x.within("past")) for x in known)
    if of_a_range or (not ask.has("that") and ask.has("claim") and aside):
        raise Unclear("непонятно, к какому вопросу относится сказанное перед этим")
    if ask.has("sure"):  # «это возможно при любой игре Пети»
        if earlier[1:] or earlier[0].has("not") or ask.has("he"):
            raise Unclear("непонятно, о какой ситуации спрашивают")
        added = tuple(x for x in ask.parts if x.label in ("sure", "against", "next", "whoever"))
        earlier[0] = earlier[0]._replace(parts=earlier[0].parts + added)
    first, *later = claims = earlier + ask.all("claim")
    spans = [x for claim in claims for x in claim.within("range")]  # «при S > 14 он выигрывает»
    moved = any(any(x.within("position")) for x in later) and not any(first.within("position"))
    if moved or (spans and later):
        raise Unclear("в одном вопросе названы разные начальные позиции")
    return claims


def _pick(ask: Fact, form: Fact) -> tuple[str, int | None, bool]:
    """The pick, the number of values that it promises, and whether the larger is named first."""
    ends, take, pick = ask.values("extreme"), ask.get("take"), ask.get("pick")
    listing = form.has("values") and form.has("plural")  # «запишите найденные значения»
    narrows = form.has("pick") or (form.has("extreme") and not ends)
    several = ask.has("plural") or ask.has("every")
    instead = any(map(form.has, ("in_answer", "writes", "if_several")))
    # «Найдите наименьшее чётное S. Найдите наименьшее S»
    repeats = ask.has("only") or ask.has("start")
    besides = (ask.has("every") or (several and form.has("pick")) or repeats) and not instead
    if besides and (form.has("pick") or form.has("extreme")):
        raise Unclear(_AT_ODDS)
    if narrows and (listing or (several and ask.has("writes"))):
        raise Unclear(_AT_ODDS)
    if form.has("pick"):  # «найдите все значения; в ответе запишите их сумму»
        if ends or take or pick not in (None, form.get("pick")):
            raise Unclear(_AT_ODDS)
        if not (pick or several):
            raise Unclear("непонятно, о каких значениях это сказано")
        pick = form.get("pick")
        if pick == "count" and form.has("if_several"):
            raise Unclear("непонятно, что записать, если значение одно")
    if again := form.values("extreme"):  # «если их несколько, запишите наименьшее»
        if pick or ends not in ([], again) or (take and len(again) != take):
            raise Unclear(_AT_ODDS)
        ends = again
    # «сначала наименьшее, затем наибольшее»
    by_ends = form.has("in_turn") and form.has("least_one") and form.has("most_one")
    if by_ends and not (ends or pick or take or form.has("every")):
        of_all = form.precedes("values", "in_turn") or form.all("order")[1:]  # so they must be two
        ends, take = ([], 2) if of_all else (["min", "max"], None)
    if pick == "count" and form.has("values") and form.has("one_value"):
        raise Unclear(_VALUE_OR_COUNT)
    if pick and (take or form.has("order") or form.has("glue")):
        raise Unclear("спрашивается одно число, а записать велено несколько по порядку")
    plural = ask.has("several") if ask.has("extreme") else several or any(map(ask.has, _OF_MANY))
    mismatched = (take or 1) > 1 and not (plural or ends[1:])
    one_of_them = ask.has("which_one") and several and not (take or ends)  # «при каком из значений»
    uncounted = (ask.has("several") or form.has("several")) and (ends[1:] or not take)
    if mismatched or one_of_them or uncounted:
        raise Unclear("непонятно, сколько значений нужно найти")
    count: int | None
    if pick:
        count = 1
    elif len(ends) == 2 and ends[0] != ends[1] and take in (None, 2):
        pick, count = "minmax", 2
    elif len(ends) == 1 and take != 0:
        pick, count = f"{ends[0]}{take if take and take > 1 else ''}", take or 1
    elif not ends:
        if ask.has("numeral") and not (several or take or ask.has("singular")):  # «число S, когда»
            raise Unclear(_VALUE_OR_COUNT)
        pick, count = "all", take
        if take is None:
            count = form.get("take") or (None if several else 1)
    else:
        raise Unclear("непонятно, какие значения нужно найти")
    if form.get("take") not in (None, count) or (by_ends and count != 2):
        raise Unclear(_AT_ODDS)
    if form.has("numeral") and count != 1 and not (form.has("glue") or form.has("take")):
        raise Unclear(_VALUE_OR_COUNT)  # «найдите все значения; запишите число»
    all_or_ends = ends and form.has("every") and not (again or form.has("found"))
    if all_or_ends or (listing and count == 1):
        raise Unclear(_AT_ODDS)
    return pick, count, ends == ["max", "min"]


def _measure(ask: Fact, form: Fact, start: Start, unknowns: list[str], pick: str) -> str:
    """What is picked, in brackets. Nothing for the one unknown, or for pairs to be counted."""
    letters = {*ask.values("LETTER"), *form.values("LETTER")}
    if not unknowns:
        raise Unclear("в условии нет неизвестного")
    several = start.heaps[1:] and start.letters
    if ask.has("total") and (ask.has("ORDINAL") or len(letters) == 1 or not several):
        raise Unclear("непонятно, в какой куче считаются камни")
    if pick in ("sum", "product") and (unknowns[1:] or (start.heaps[1:] and not letters)):
        raise Unclear("непонятно, о каком из неизвестных спрашивают")
    if ask.has("total") or (ask.has("stones") and not letters and not ask.has("ORDINAL")):
        if start.heaps[1:] and (ask.has("total") or start.coloured) and not form.has("LETTER"):
            return f"({'+'.join(sorted(letters) if len(letters) > 1 else start.heaps)})"
        if start.heaps[1:] or start.letters not in ([], start.heaps):
            raise Unclear("непонятно, в какой куче считаются камни")
        letters = {*start.letters}
    elif ask.has("ORDINAL"):
        letters = {*start.heaps[ask.get("ORDINAL") - 1 :][:1]}
        if not letters or not letters <= {*unknowns}:
            raise Unclear("число камней в этой куче известно")
    if len(unknowns) == 1 or (pick == "count" and len(letters) != 1):
        return ""
    free = {*unknowns} - start.tested_by("==")
    if len(letters) != 1 or letters != free:  # for some value of the other, or for all?
        raise Unclear("непонятно, о каком из неизвестных спрашивают")
    return f"({min(letters)})"
