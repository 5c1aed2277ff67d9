"""The heaps at the start, and the values that their unknowns may take."""

from dataclasses import dataclass, field
from itertools import product

from stonefield.models.exam.parsing.syntax import UNKNOWN_LETTERS
from stonefield.models.exam.statements.meaning.conditions import Test, comparison, read_tests
from stonefield.models.exam.statements.syntax.facts import Fact, Unclear

_MIRRORED = str.maketrans("<>", "><")


@dataclass
class Start:
    """`heaps` are numbers or formulas such as `2S`. `tests` limit each letter, or `K+S`."""

    heaps: list[str] = field(default_factory=list)
    tests: dict[str, list[Test]] = field(default_factory=dict)
    coloured: bool = False  # whether the heaps are kinds of stones that lie together

    @property
    def letters(self) -> list[str]:
        return list(dict.fromkeys(filter(str.isalpha, "".join(self.heaps))))

    @property
    def has_formula(self) -> bool:
        return any(heap[1:] and not heap.isdigit() for heap in self.heaps)

    def read(self, fact: Fact) -> None:
        bounds = [*fact.within("only"), *fact.within("range")]
        if fact.has("provided") and bounds[1:]:  # «при S > 10 оно нечётно»
            raise Unclear("непонятно, к чему относится условие")
        heaps = [_size(x) for position in fact.all("position") for x in position.all("size")]
        told = sorted(fact.all("heap"), key=lambda x: x.get("ORDINAL") or len(fact.parts))
        for index, heap in enumerate(told):
            if heap.get("ORDINAL") not in (None, index + 1):
                raise Unclear("кучи перечислены не все или не по порядку")
            size, span = heap.one("size"), heap.one("range")
            more = heap.get("more")  # «а во второй на 3 больше»
            heaps.append(f"{heaps[0]}+{more}" if more else _size(size or span or heap, bool(span)))
            if span:
                self._bound(span, heaps[-1])
            for only in heap.all("only"):
                self.restrict(heaps[-1], only)
        if twin := fact.one("twin"):
            heaps = [_size(size) for size in twin.all("size")] * 2
        if span := fact.one("each"):
            heaps = ["K", "S"]
            self.tests |= {letter: read_tests(span) for letter in heaps}
        if heaps and self.heaps not in ([], heaps):
            raise Unclear("начальная позиция уже названа, и она другая")
        self.heaps = heaps or self.heaps
        for span in fact.all("range"):
            self._bound(span)
        for only in fact.all("only"):
            for letter in only.values("LETTER"):
                self.restrict(letter, only)
        for part in fact.parts:  # «S — неотрицательное»
            for least, name in product(part.values("least"), part.within("LETTER")):
                self.tests.setdefault(name.value, []).append(Test(">=", least))

    def restrict(self, letter: str, only: Fact) -> None:
        self.tests.setdefault(letter, []).extend(x for y in only.all("test") for x in read_tests(y))

    def _bound(self, span: Fact, letter: str = "") -> None:
        letters = span.values("LETTER") or [letter]
        names = ["+".join(letters)] if span.has("total") else letters
        for name in names:
            self.tests.setdefault(name, []).extend(span_tests(span))

    def fixed(self) -> "Start":
        """The start with `K = 6` put in."""
        equal = {(x, str(t.value)) for x in self.tests for t in self.tests[x] if t.kind == "=="}
        if len(values := dict(equal)) < len(equal):
            raise Unclear("в одном вопросе названы разные начальные позиции")
        in_formulas = "".join(heap for heap in self.heaps if heap[1:])  # as in 2K
        values = {x: values[x] for x in values if x in self.heaps and x not in in_formulas}
        return Start([values.get(heap, heap) for heap in self.heaps], self.tests_for(values))

    def tested_by(self, kind: str) -> set[str]:
        """The letters and sums that have a test of this kind."""
        return {name for name, tests in self.tests.items() if any(x.kind == kind for x in tests)}

    def tests_for(self, values: dict[str, str]) -> dict[str, list[Test]]:
        """The tests that are left with these values put in for their letters."""
        left: dict[str, list[Test]] = {}
        for name, tests in self.tests.items():
            if not (name := "+".join(values.get(x, x) for x in name.split("+"))).isdigit():
                left.setdefault(name, []).extend(tests)
        return left

    def settings(self, unknowns: list[str], least: list[int], usual_least: int) -> dict[str, str]:
        """The settings `start`, `range` and `start-if`. No unknown is under any of `least`."""
        if stray := [x for x in unknowns if x.lower() not in UNKNOWN_LETTERS]:
            raise Unclear("неизвестное {name} нужно назвать буквой от K до Z", name=stray[0])
        if stray := [x for x in self.tests if {*filter(str.isalpha, x)} - {*unknowns}]:
            raise Unclear("непонятно, что такое {name}", name=stray[0])
        ranges, others = [], []
        for name in dict.fromkeys([*unknowns, *self.tests]):
            tests = self.tests.get(name, [])
            if name in unknowns:
                low = max(
                    [int(x.value) for x in tests if x.kind == ">="] + least, default=usual_least
                )
                high = min((int(x.value) for x in tests if x.kind == "<="), default="")
                if high != "" and int(high) < low:
                    raise Unclear("у {name} нижняя граница больше верхней", name=name)
                ranges.append(f"{name}={low}..{high}")
                tests = [test for test in tests if test.kind not in ("<=", ">=")]
            others += [test.formula(name) for test in tests]
        start, span, only = ", ".join(self.heaps), ", ".join(ranges), " and ".join(others)
        return {"start": start, "range": span, "start-if": only}


def span_tests(span: Fact) -> list[Test]:
    """The tests in `1 ≤ S < 40`, `S > 4` or «от 1 до 9»."""
    signs, tests = span.values("SIGN") or ["<=", "<="], []
    if span.has("low"):
        tests.append(comparison(signs[0].translate(_MIRRORED), span.get("low")))
    if span.has("high"):
        tests.append(comparison(signs[-1], span.get("high")))
    if len(tests) == 2 and {test.kind for test in tests} != {"<=", ">="}:
        raise Unclear("знаки в этом неравенстве смотрят в разные стороны")
    return tests


def _size(fact: Fact, letter_only: bool = False) -> str:
    number = None if letter_only else fact.get("NUMBER")
    shift = f"{fact.get('shift')}{fact.get('by')}" if fact.has("shift") else ""
    return f"{'' if number is None else number}{fact.get('LETTER') or ''}{shift}"
