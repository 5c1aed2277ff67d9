"""Conditions on heaps: «в сумме не менее 45», «если оно чётно»."""

from dataclasses import dataclass, replace

from stonefield.models.exam.parsing.syntax import heap_names
from stonefield.models.exam.statements.syntax.facts import Fact, Unclear

_OPPOSITE = {">": "<=", ">=": "<", "<": ">=", "<=": ">", "==": "!=", "!=": "=="}


@dataclass(frozen=True)
class Test:
    """`kind` is a comparison, "multiple", "digit" or "prime", or says less than a
    comparison does: "reach" for «достигает 40», and "bare" for «будет 40»."""

    kind: str
    value: int | str = 0
    negated: bool = False

    def opposite(self) -> "Test":
        if self.kind in _OPPOSITE:
            return comparison(_OPPOSITE[self.kind], self.value)
        return replace(self, negated=not self.negated)

    def formula(self, subject: str) -> str:
        if self.kind in _OPPOSITE:
            return f"{subject}{self.kind}{self.value}"
        sign = "!=" if self.negated else "=="
        if (self.kind, self.value) == ("multiple", 2):
            return f"{'odd' if self.negated else 'even'}({subject})"
        if self.kind == "multiple" and self.value:
            return f"{subject}%{self.value}{sign}0"
        if self.kind == "digit" and self.value in range(10):
            return f"{subject}%10{sign}{self.value}"
        if self.kind == "prime":
            return f"{'not ' if self.negated else ''}{self.kind}({subject})"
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
    """All of the `tests` hold for the `gauge`: a word of game files, such as "sum" or "max"; "any"
    or "each" heap; "difference"; "distance"; "both" for «в обеих кучах»; or None where the text
    does not say what is counted."""

    gauge: str | None
    tests: tuple[Test, ...]

    def opposite(self) -> "Condition":
        if len(self.tests) > 1 or self.gauge in ("distance", "both"):
            raise Unclear("такое условие здесь не читается")
        swapped: dict[str | None, str] = {"any": "each", "each": "any"}
        return Condition(swapped.get(self.gauge, self.gauge), (self.tests[0].opposite(),))

    def formula(self, heaps: int) -> str:
        names, gauge, test = heap_names(heaps), self.gauge, self.tests[0]
        if gauge == "distance":
            plain = test.kind in _OPPOSITE and not self.tests[1:]
            if heaps != 2 or not plain or isinstance(test.value, str):
                raise Unclear("расстояние нужно сравнить с числом")
            return f"a*a+b*b{test.kind}{test.value**2}"
        if gauge == "heap":
            subjects = [gauge]
        elif heaps == 1:
            if gauge is not None:
                raise Unclear("здесь говорится о нескольких кучах, а куча одна")
            subjects = names
        elif gauge == "difference":
            subjects = ["max-min"]
        elif gauge is None or gauge == "both":
            raise Unclear("не сказано, в какой куче считаются камни")
        else:
            subjects = names if gauge in ("any", "each") else [gauge]
        if len(subjects) > 1 and not self.tests[1:] and test.kind in (">=", "<="):
            subjects = ["max" if (gauge == "any") == (test.kind == ">=") else "min"]
        formulas = [" and ".join(x.formula(name) for x in self.tests) for name in subjects]
        return (" or " if gauge == "any" else " and ").join(formulas)


def read_condition(fact: Fact, heaps: int) -> Condition:
    gauges = {*fact.values("gauge")}
    if heaps > 1 and "heaps" in gauges and fact.has("here"):  # «в кучах найдётся куча»
        gauges.add("any")
    if any(fact.within("apiece")):  # «по 45 камней»
        gauges.add("each")
    of_each = any(fact.within("is")) or any(fact.within("empty")) or fact.has("a_number")
    vague = "both" if of_each else "sum"  # «в кучах чётное число», «в кучах есть число …»
    gauges = gauges - {"heaps", "both"} or gauges - {"heaps"} or {vague for _ in gauges}
    if heaps == 1:
        gauges -= {"sum", "both"}
    if len(gauges) > 1:
        raise Unclear("непонятно, в каких кучах считаются камни")
    tests = tuple(read_tests(fact.all("test")[0], "distance" not in gauges))
    return Condition(gauges.pop() if gauges else None, tests)
