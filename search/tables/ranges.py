"""Working out what each number of a program can be, and whether it carries a cone.

That shows which checks can never fail, and they are taken out.
"""

from collections import defaultdict
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from stonefield.search.tables import intervals
from stonefield.search.tables.guards import DECIDING
from stonefield.search.tables.intervals import Interval
from stonefield.search.tables.program import (
    ARITHMETIC,
    COMPARISONS,
    Block,
    Branch,
    Exit,
    Goto,
    Operand,
    Operation,
    Path,
    Program,
    Read,
    Region,
    Register,
    Return,
)


class Fact(NamedTuple):
    interval: Interval
    carries: bool = False  # whether it may depend on entries that are not yet blamed


Facts = dict[Register, Fact]
_NOTHING = Fact((0, 0))


def simplified(program: Program, sizes: NDArray[np.int64], cases: int) -> Program:
    """`program`, whose parameter is the number of a case, with only the checks that it needs."""
    return _Analysis(program, sizes).run(Fact((0, max(cases - 1, 0))))


class _Analysis:
    """Goes over each block again whenever a fact that it rests on has grown."""

    def __init__(self, program: Program, sizes: NDArray[np.int64]) -> None:
        self.program, self.sizes = program, sizes
        self.parameters: dict[int, list[Fact]] = {}  # of each block that is reached
        self.cells: dict[Region, Fact] = defaultdict(lambda: _NOTHING)
        self.loaders: dict[Region, set[int]] = defaultdict(set)
        self.definitions: dict[Operand, Operation] = {}
        self.carriers: dict[Register | Region, None] = {}  # in order
        self.due: set[int] = set()
        self.block = 0

    def run(self, case: Fact) -> Program:
        blocks = {}
        self.parameters[0], self.due = [case], {0}
        while self.due:
            self.due.remove(number := min(self.due))
            self.block, block = number, self.program.blocks[number]
            facts: Facts = {}
            for parameter, fact in zip(block.parameters, self.parameters[number], strict=True):
                self.define(facts, parameter, fact)
            blocks[number] = Block(block.parameters, self.path(block.path, facts, False))
        bits = {region: _bits(fact.interval) for region, fact in self.cells.items()}
        return Program(blocks, list(self.carriers), bits)

    def define(self, facts: Facts, register: Register, fact: Fact) -> None:
        facts[register] = fact
        if fact.carries:
            self.carriers[register] = None

    def path(self, path: Path, facts: Facts, turned: bool) -> Path:
        """`turned` says that a loop has gone round in this block."""
        operations = [kept for each in path.operations if (kept := self.operation(each, facts))]
        turned = turned or any(each.name == "turn" for each in operations)
        if isinstance(branch := path.exit, Branch):
            test = _fact(branch.test, facts)
            # The checker tries an unknown test both ways, even where one way cannot be.
            if (holds := intervals.truth(test.interval)) is not None and not test.carries:
                rest = self.path(branch.yes if holds else branch.no, facts, turned)
                return Path(operations + rest.operations, rest.exit)
        return Path(operations, self.exit(path.exit, facts, turned))

    def exit(self, ending: Exit, facts: Facts, turned: bool) -> Exit:
        match ending:
            case Goto():
                return self.goto(ending, facts, turned)
            case Branch(test, yes, no):
                yes = self.path(yes, facts | self.given(test, True, facts), turned)
                no = self.path(no, facts | self.given(test, False, facts), turned)
                return replace(ending, yes=yes, no=no)
            case Read(entry, result, then, regions, followed):
                size = _span(self.sizes, _fact(entry, facts).interval)[1]
                self.define(facts, result, Fact((0, max(size - 1, 0)), followed))
                self.cells.update({region: self.cells[region] for region in regions})
                then = self.goto(then, facts, turned)
                return replace(ending, entry=_settled(entry, facts), then=then, size=size)
            case Return(value):
                return replace(ending, value=_settled(value, facts))
        return ending

    def goto(self, goto: Goto, facts: Facts, turned: bool) -> Goto:
        arriving = [_fact(operand, facts) for operand in goto.operands]
        if (before := self.parameters.get(goto.block)) is not None:
            arriving = [_merged(*pair, turned) for pair in zip(before, arriving, strict=True)]
        if arriving != before:
            self.parameters[goto.block] = arriving
            self.due.add(goto.block)
        return Goto(goto.block, tuple(_settled(operand, facts) for operand in goto.operands))

    def operation(self, operation: Operation, facts: Facts) -> Operation | None:
        """Learn its result, and give what is left of it."""
        name, operands, region = operation.name, operation.operands, operation.region
        given = [_fact(operand, facts) for operand in operands]
        if name == "require" and intervals.truth(given[0].interval):
            return None
        if name == "need" and not given[0].carries:
            return None
        settled = tuple(_settled(operand, facts) for operand in operands)
        self.definitions[operation.result] = operation
        if name in ARITHMETIC and name != "not":
            interval, checked = intervals.in_64_bits(name, given[0].interval, given[1].interval)
            fact = Fact(interval, given[0].carries or given[1].carries)
        elif name in ("index", "axis"):
            fact, checked = _inside(name, operands[0], given[1].interval, facts)
        else:
            fact = self.touch(name, region, given) if region else self.decide(name, operands, facts)
            checked = True
        self.define(facts, operation.result, fact)
        return replace(operation, operands=settled, checked=checked)

    def decide(self, name: str, operands: tuple[Operand, ...], facts: Facts) -> Fact:
        """Of one that blames its first operand, which then needs no cone any more."""
        if name not in DECIDING:
            return _NOTHING
        test, *arms = operands
        holds = intervals.truth(_fact(test, facts).interval)
        if isinstance(test, Register):
            facts[test] = Fact(facts[test].interval)
        if name == "require":
            facts |= self.given(test, True, facts)
        if name == "not":
            return Fact((0, 1) if holds is None else (int(not holds), int(not holds)))
        if name != "select":
            return _NOTHING
        yes = _fact(arms[0], facts | self.given(test, True, facts))
        no = _fact(arms[1], facts | self.given(test, False, facts))
        if holds is None:
            return _merged(yes, no, False)
        return yes if holds else no

    def touch(self, name: str, region: Region, given: list[Fact]) -> Fact:
        """One fact covers all the cells of a region that is written."""
        if region.constants is not None:
            return Fact(_span(region.constants, given[0].interval))
        cells = self.cells[region]
        if name == "load":
            self.loaders[region].add(self.block)
            return cells
        if name == "store" and (grown := _merged(cells, given[1], True)) != cells:
            self.cells[region] = grown
            self.due |= self.loaders[region]
            if grown.carries:
                self.carriers[region] = None
        return _NOTHING

    def given(self, test: Operand, holds: bool, facts: Facts) -> Facts:
        """The facts that change once `test` is known."""
        learnt: Facts = {}
        comparison = self.definitions.get(test)
        if comparison and comparison.name in COMPARISONS:
            name, operands = comparison.name, comparison.operands
        else:
            name, operands = "!=", (test, 0)
        left = intervals.given(name, holds, *(_fact(each, facts).interval for each in operands))
        for operand, interval in zip(operands, left, strict=True):
            learnt |= _narrowed(operand, interval, facts)
        return learnt


def _inside(name: str, index: Operand, lengths: Interval, facts: Facts) -> tuple[Fact, bool]:
    """The place that an index stands for, and whether it must be checked."""
    (low, high), carries = _fact(index, facts)
    shortest, last = lengths[0], max(lengths[1] - 1, 0)
    wraps = name == "index" and low < 0
    facts |= _narrowed(index, (max(low, -last - 1 if wraps else 0), min(high, last)), facts)
    places = (0, last) if wraps else (min(max(low, 0), last), max(min(high, last), 0))
    return Fact(places, carries), low < 0 or high >= shortest


def _fact(operand: Operand, facts: Facts) -> Fact:
    return Fact((operand, operand)) if isinstance(operand, int) else facts[operand]


def _settled(operand: Operand, facts: Facts) -> Operand:
    """A constant in its place, if it can be nothing else."""
    (low, high), carries = _fact(operand, facts)
    return low if low == high and not carries else operand


def _narrowed(operand: Operand, interval: Interval, facts: Facts) -> Facts:
    """An empty interval shows a way that no play takes. There any fact will do."""
    if isinstance(operand, int) or interval[0] > interval[1]:
        return {}
    return {operand: Fact(interval, facts[operand].carries)}


def _merged(old: Fact, new: Fact, widen: bool) -> Fact:
    merge = intervals.widened if widen else intervals.hull
    return Fact(merge(old.interval, new.interval), old.carries or new.carries)


def _span(numbers: NDArray[np.int64], places: Interval) -> Interval:
    reached = numbers[max(places[0], 0) : max(places[1] + 1, 0)]
    return (int(reached.min()), int(reached.max())) if reached.size else (0, 0)


def _bits(interval: Interval) -> int:
    needed = max(~interval[0], interval[1]).bit_length() + 1
    return next(bits for bits in (8, 16, 32, 64) if bits >= needed)
