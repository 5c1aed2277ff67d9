"""Conditions on heaps: «в сумме не менее 45», «если оно чётно»."""

from dataclasses import dataclass, replace

from stonefield.models.exam.parsing.syntax import heap_names
from stonefield.models.exam.statements.syntax.facts import Fact, Said, Unclear

ORDINALS = ("первой", "второй", "третьей", "четвёртой", "пятой", "шестой")

_OPPOSITE = {">": "<=", ">=": "<", "<": ">=", "<=": ">", "==": "!=", "!=": "=="}
_COMPARISONS = {
    ">": "больше",
    ">=": "не меньше",
    "<": "меньше",
    "<=": "не больше",
    "==": "равно",
    "!=": "не равно",
}
_GAUGES = {
    "sum": "число камней во всех кучах вместе",
    "product": "произведение размеров куч",
    "difference": "разница между кучами",
    "max": "число камней в большей куче",
    "min": "число камней в меньшей куче",
    "any": "число камней хотя бы в одной куче",
    "each": "число камней в каждой куче",
    "heap": "число камней в куче",
    "new": "после хода число камней в куче",
    "distance": "расстояние до начала координат",
}


@dataclass(frozen=True)
class Test:
    """`kind` is a comparison, "multiple", "digit", "prime" or "square", or says less than a
    comparison does: "reach" for «достигает 40», and "bare" for «будет 40»."""

    kind: str
    value: int | str = 0
    negated: bool = False

    def opposite(self) -> "Test":
        if self.kind in _OPPOSITE:
            return comparison(_OPPOSITE[self.kind], self.value)
        return replace(self, negated=not self.negated)

    def said(self, subject: str) -> Said:
        if self.kind in _COMPARISONS:
            return Said(
                f"{subject}{self.kind}{self.value}", f"{_COMPARISONS[self.kind]} {self.value}"
            )
        sign, no = ("!=", "не ") if self.negated else ("==", "")
        if (self.kind, self.value) == ("multiple", 2):
            return Said(f"{'odd' if no else 'even'}({subject})", f"{no.strip()}чётно")
        if self.kind == "multiple" and self.value:
            return Said(f"{subject}%{self.value}{sign}0", f"{no}делится на {self.value}")
        if self.kind == "digit" and self.value in range(10):
            return Said(f"{subject}%10{sign}{self.value}", f"{no}оканчивается на {self.value}")
        if words := {"prime": "простое", "square": "точный квадрат"}.get(self.kind):
            return Said(f"{'not ' if no else ''}{self.kind}({subject})", no + words)
        raise Unclear("не сказано, должно ли число камней быть больше, меньше или равно")


def comparison(sign: str, value: int | str) -> Test:
    if isinstance(value, int) and sign in ("<", ">"):
        return Test(f"{sign}=", value + (1 if sign == ">" else -1))
    return Test(sign, value)


def read_tests(fact: Fact, whole: bool = True) -> list[Test]:
    """The tests in a comparison, of a quantity that is `whole` or need not be."""
    if fact.has("low"):
        return [Test(">=", fact.get("low")), Test("<=", fact.get("high"))]
    if fact.has("neither"):
        return [Test("multiple", value, True) for value in fact.values("neither")]
    if digits := fact.get("digits"):
        return [Test(">=", 10 ** (digits - 1)), Test("<=", 10**digits - 1)]
    value = fact.get("LETTER") or fact.get("NUMBER") or 0
    if kind := fact.get("is"):
        test = Test("multiple", 2, kind == "odd") if kind in ("even", "odd") else Test(kind, value)
    elif not whole:
        sign = fact.get("op") or fact.get("SIGN")
        return [Test(_OPPOSITE.get(sign, "") if fact.has("not") else sign, value)]
    else:
        test = comparison(fact.get("op") or fact.get("SIGN"), value)
    return [test.opposite() if fact.has("not") else test]


@dataclass(frozen=True)
class Condition:
    """All of the `tests` hold for the `gauge`: a key of `_GAUGES`, the index of a heap, "both" for
    «в обеих кучах», or None where the text does not say what is counted."""

    gauge: str | int | None
    tests: tuple[Test, ...]

    def opposite(self) -> "Condition":
        if len(self.tests) > 1 or self.gauge in ("distance", "both"):
            raise Unclear("такое условие здесь не читается")
        swapped: dict[str | int | None, str] = {"any": "each", "each": "any"}
        return Condition(swapped.get(self.gauge, self.gauge), (self.tests[0].opposite(),))

    def said(self, heaps: int) -> Said:
        names, gauge = heap_names(heaps), self.gauge
        if gauge == "distance":
            (test,) = self.tests if len(self.tests) == 1 else [Test("")]
            if heaps != 2 or test.kind not in _COMPARISONS or isinstance(test.value, str):
                raise Unclear("расстояние нужно сравнить с числом")
            words = f"{_GAUGES[gauge]} {test.said('').words}"
            return Said(f"a*a+b*b{test.kind}{test.value**2}", words)
        if isinstance(gauge, int):
            if gauge >= heaps:
                raise Unclear("такой кучи в игре нет")
            subjects, words = [names[gauge]], f"число камней в {ORDINALS[gauge]} куче"
        elif gauge == "new":
            subjects, words = [gauge], _GAUGES[gauge]
        elif heaps == 1 and gauge not in (None, "sum", "heap"):
            raise Unclear("здесь говорится о нескольких кучах, а куча одна")
        elif heaps == 1:
            subjects, words = ["heap" if gauge == "heap" else "a"], _GAUGES["heap"]
        elif gauge == "difference":
            subjects, words = ["max-min"], _GAUGES[gauge]
        elif gauge in _GAUGES:
            subjects, words = names if gauge in ("any", "each") else [gauge], _GAUGES[gauge]
        else:
            raise Unclear("не сказано, в какой куче считаются камни")
        if gauge == "difference" and (heaps != 2 or self.tests[0].kind in ("multiple", "digit")):
            raise Unclear("такое условие на разницу между кучами не читается")
        if len(subjects) > 1 and [test.kind for test in self.tests] in ([">="], ["<="]):
            subjects = ["max" if (gauge == "any") == (self.tests[0].kind == ">=") else "min"]
        formulas = [" and ".join(x.said(name).formula for x in self.tests) for name in subjects]
        tests = " и ".join(test.said("").words for test in self.tests)
        return Said((" or " if gauge == "any" else " and ").join(formulas), f"{words} {tests}")


def read_condition(fact: Fact) -> Condition:
    gauges = {*fact.values("gauge"), *(index - 1 for index in fact.values("ORDINAL"))}
    if "player" in gauges:
        raise Unclear("камни считаются у игрока, а не в куче")
    if any(fact.within("apiece")):  # «по 45 камней»
        gauges.add("each")
    gauges = gauges - {"heaps", "both"} or gauges - {"heaps"} or {"sum" for _ in gauges}
    if len(gauges) > 1:
        raise Unclear("непонятно, в каких кучах считаются камни")
    tests = tuple(
        test for part in fact.all("test") for test in read_tests(part, "distance" not in gauges)
    )
    return Condition(gauges.pop() if gauges else None, tests)
