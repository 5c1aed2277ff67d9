"""Writing a user's program out so that a lost play blames little.

A number's cone is the blame of the entries that it was computed from, through indices of the table
too. A lost play blames

- the cone of every test that it met, but for the guards that it passed;
- the cone of every index into a list or the memory, and of every check that might have raised;
- the cone of its result.

Take any other table with the blamed entries unchanged. Its play meets the same blamed tests with
the same numbers, so it takes the same way, and writes the same cells. It can leave that way only at
a guard, and then it loses there. It can also be an error, at an index outside the table. Otherwise
it comes to the same result. So it does no better, and the blame keeps its promise.

A value that is not followed is blamed as it is read, and needs no cone. That only blames more.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from stonefield.models.tables import LOST
from stonefield.search.tables.emitter import Emitter
from stonefield.search.tables.guards import DECIDING
from stonefield.search.tables.program import (
    Branch,
    Exit,
    Goto,
    Operand,
    Operation,
    Program,
    Register,
    Return,
)
from stonefield.search.tables.search import NEEDS_PYTHON
from stonefield.search.tables.storage import Storage
from stonefield.search.tables.workshop import I8, I64, Workshop
from stonefield.verify.tables.playing import WON


class ConeEmitter(Emitter):
    """All of a play but its reads, which are in choices.py."""

    def __init__(self, shop: Workshop, program: Program) -> None:
        super().__init__(shop, program)
        self.carriers = set(program.carriers)
        self.storage = Storage(shop, program)
        self.cone_phis: dict[Operand, Any] = {}
        for number, block in program.blocks.items():
            with self.b.goto_block(self.starts[number]):
                carrying = (each for each in block.parameters if each in self.carriers)
                self.cone_phis |= {each: self.b.phi(shop.blame) for each in carrying}
        self.cones = dict(self.cone_phis)

    def cone(self, *operands: Operand) -> Any:
        """Of all these together."""
        union = self.shop.no_blame
        for operand in operands:
            if operand in self.cones:
                union = self.b.or_(union, self.cones[operand])
        return union

    def blame(self, cone: Any) -> None:
        self.shop.put("blame", self.b.or_(self.shop.get("blame"), cone))

    def blame_for(self, operand: Operand) -> None:
        if operand in self.cones:
            self.blame(self.cones[operand])

    def operation(self, operation: Operation) -> None:
        if operation.name in DECIDING:
            self.blame_for(operation.operands[0])
        super().operation(operation)
        if operation.result not in self.carriers:
            return
        if operation.region:
            place = self.value(operation.operands[0])
            self.cones[operation.result] = self.storage.cone(operation.region, place)
        else:
            self.cones[operation.result] = self.cone(*operation.operands)

    def special(self, operation: Operation, *given: Any) -> Any:
        if operation.region is None:  # a loop turns. If the steps are spent, it may never end
            with self.b.if_then(self.b.icmp_signed("<", self.spend(1), I64(0)), likely=False):
                stop = self.b.load_atomic(self.shop.stop, "monotonic", 1)
                self.give_up_if(self.b.icmp_signed("!=", stop, I8(0)))
        elif operation.name == "load":
            return self.storage.load(operation.region, *given)
        elif operation.name == "store":
            self.storage.store(
                operation.region, given[0], given[1], self.cone(operation.operands[1])
            )
        else:
            self.storage.reserve(operation.region, given[0], self.outcome)
        return None

    def spend(self, steps: int) -> Any:
        self.shop.put("steps", left := self.b.sub(self.shop.get("steps"), I64(steps)))
        return left

    def exit(self, ending: Exit) -> None:
        match ending:
            case Goto(number, operands):
                parameters = self.program.blocks[number].parameters
                for parameter, operand in zip(parameters, operands, strict=True):
                    if parameter in self.cone_phis:
                        self.cone_phis[parameter].add_incoming(self.cone(operand), self.b.block)
                super().exit(ending)
            case Branch(test, yes, no, losing):
                blocks = self.shop.new_block(), self.shop.new_block()
                self.b.cbranch(self.holds(test), *blocks)
                for block, arm, outcome in zip(blocks, (yes, no), (True, False), strict=True):
                    self.b.position_at_end(block)
                    if losing in (None, outcome):
                        self.blame_for(test)
                    self.path(arm)
            case Return(value, is_truth) if is_truth != self.shop.build.costs:
                self.blame_for(value)
                self.give(self.cost(value, is_truth))
            case _:
                self.give(I64(NEEDS_PYTHON))

    def cost(self, result: Operand, is_truth: bool) -> Any:
        b, value = self.b, self.value(result)
        if is_truth:
            return b.select(self.holds(result), I64(WON), I64(LOST))
        self.give_up_if(b.icmp_signed("<=", value, I64(-LOST)))
        self.give_up_if(b.icmp_signed(">", value, I64(LOST)))
        return value

    @contextmanager
    def copying(self, values: dict[Register, Any]) -> Iterator[None]:
        """For writing some operations out once more, with these values in place of the usual."""
        usual = self.values, self.cones
        self.values, self.cones = self.values | values, dict(self.cones)
        yield
        self.values, self.cones = usual

    def bind(self, goto: Goto) -> None:
        """Give its block's parameters their values, with no jump."""
        pairs = list(zip(self.program.blocks[goto.block].parameters, goto.operands, strict=True))
        self.values |= {parameter: self.value(operand) for parameter, operand in pairs}
        self.cones |= {parameter: self.cone(operand) for parameter, operand in pairs}
