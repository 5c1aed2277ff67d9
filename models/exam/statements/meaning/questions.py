"""A question of a statement: which values it asks for, and how the answer is written."""

from stonefield.models.exam.statements.meaning.claims import Claims
from stonefield.models.exam.statements.meaning.starts import Start
from stonefield.models.exam.statements.statement import Asked
from stonefield.models.exam.statements.syntax.facts import Clause, Contradiction, Fact, Unclear

_GLUES = {"none": "", "space": " ", "comma": ", ", "semicolon": "; ", "tight": ","}
_VALUE_OR_COUNT = "непонятно, нужно само значение или количество значений"
_AT_ODDS = "вопрос и указание к ответу просят разного"
_TOTALS = ("count", "sum", "product")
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
    if formats[1:] and (form.has("pick") or form.has("extreme")):
        raise Unclear(_AT_ODDS)  # «Запишите их через пробел. Найдите наибольшее из них»
    pick, count = _pick(fact, form)
    if fact.has("pair") or keys:
        of_heaps = len(unknowns) == 2 and start.heaps == unknowns and form.get("take") != 1
        if not (of_heaps and fact.has("pair")) or pick != "all" or count not in (1, 2):
            raise Unclear("непонятно, какую пару нужно найти")
        if form.get("order") == "falling":
            raise Unclear("непонятно, в каком порядке записать пару")
        pick, count = "min" if keys else "all", 2
        if keys:  # the answer must not rest on how a tie is broken
            keys = claims.doubts.either(ask.text, keys, [*keys, f"0-{unknowns[0]}"])
    else:
        pick += _measure(fact, form, start, unknowns, pick)
    larger_first = (form.values("extreme") or fact.values("extreme")) == ["max", "min"]
    falling = {None: larger_first, "rising": False, "falling": True}[form.get("order")]
    if count == 1 and (falling or form.get("glue") in ("comma", "semicolon", "tight")):
        raise Unclear("спрашивается одно число, а записать велено несколько по порядку")
    if form.get("none") and pick.startswith(_TOTALS):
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


def _pick(ask: Fact, form: Fact) -> tuple[str, int | None]:
    """The pick, and the number of values that it promises, as the question and its format tell."""
    pick, count = asked = _wanted(ask)
    by_ends = all(map(form.has, ("in_turn", "least_one", "most_one")))  # «сначала наименьшее, …»
    if form.has("pick") or form.has("extreme"):
        pick, count = _narrowed(ask, form, asked)
    elif by_ends and pick == "all" and not (ask.has("take") or form.has("every")):
        listed = ask.has("every") and (ask.has("to_answer") or ask.has("writes"))
        of_all = listed or form.precedes("values", "in_turn") or form.all("order")[1:]  # then two
        pick, count = "all" if of_all else "minmax", 2
    elif count is None:
        count = form.get("take")
    arranged = form.has("order") or form.has("glue")
    if pick in _TOTALS and arranged:
        raise Unclear("спрашивается одно число, а записать велено несколько по порядку")
    of_one = form.has("numeral") and not (form.has("glue") or form.has("take"))  # «запишите число»
    of_a_value = form.has("values") and form.has("one_value")  # «запишите значение»
    if (of_one and count != 1) or (of_a_value and pick == "count"):
        raise Unclear(_VALUE_OR_COUNT)
    all_or_ends = ask.has("extreme") and form.has("every") and not form.has("found")
    if form.get("take") not in (None, count) or (by_ends and count != 2):
        raise Unclear(_AT_ODDS)
    if all_or_ends or (_lists_values(form) and count == 1):
        raise Unclear(_AT_ODDS)
    return pick, count


def _lists_values(form: Fact) -> bool:
    """Whether it says «запишите найденные значения»."""
    return form.has("values") and form.has("plural")


def _wanted(ask: Fact) -> tuple[str, int | None]:
    """What the question alone asks for."""
    ends, take = ask.values("extreme"), ask.get("take")
    several = ask.has("plural") or ask.has("every")
    if ask.has("pick") and not take:
        return ask.get("pick"), 1
    if sorted(ends) == ["max", "min"] and take in (None, 2) and not ask.has("several"):
        return "minmax", 2
    if len(ends) == 1 and take != 0 and ask.has("several") == ((take or 1) > 1):
        return f"{ends[0]}{take if ask.has('several') else ''}", take or 1
    if not (ends or ask.has("pick")):
        if take == 1 or (take and (several or ask.has("pair") or ask.has("such"))):
            return "all", take
        if ask.has("numeral") and not (several or ask.has("singular")):  # «число S, когда»
            raise Unclear(_VALUE_OR_COUNT)
        if take is None and not (several and ask.has("which_one")):  # «при каком из значений»
            return "all", None if several else 1
    raise Unclear("непонятно, сколько значений нужно найти")


def _narrowed(ask: Fact, form: Fact, asked: tuple[str, int | None]) -> tuple[str, int]:
    """«В ответе запишите их сумму» repeats the question, or picks among all that it finds."""
    ends = form.values("extreme")
    if form.has("several") or (ends and form.has("pick")) or (ends[1:] and ends[0] == ends[1]):
        raise Unclear("непонятно, сколько значений нужно найти")
    told = ("minmax", 2) if ends[1:] else (form.get("pick") or ends[0], 1)
    if told[0] == "count" and form.has("if_several"):
        raise Unclear("непонятно, что записать, если значение одно")
    of_all = asked == ("all", None) and not ask.has("writes")
    if asked == ("all", 1) and not ends:
        raise Unclear("непонятно, о каких значениях это сказано")
    of_one = asked == ("all", 1) and len(ends) == 1
    instead = any(map(form.has, ("in_answer", "writes", "if_several")))  # and not a second question
    picks = (of_all or of_one) and not _lists_values(form)
    apart = any(map(ask.has, ("only", "start", "every"))) or (told != asked and not ends)
    if (apart and not instead) or not (told == asked or picks):
        raise Unclear(_AT_ODDS)
    return told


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
    elif not letters and (pick != "count" or ask.has("only")) and start.has_formula:
        raise Unclear("непонятно, о каком из неизвестных спрашивают")  # S, or the heap of S + 3?
    if len(unknowns) == 1 or (pick == "count" and len(letters) != 1):
        return ""
    free = {*unknowns} - start.tested_by("==")
    if len(letters) != 1 or letters != free:  # for some value of the other, or for all?
        raise Unclear("непонятно, о каком из неизвестных спрашивают")
    return f"({min(letters)})"
