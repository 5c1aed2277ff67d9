"""Writing a program out as LLVM's instructions."""

from typing import Any

from llvmlite import ir

from stonefield.search.tables.program import (
    COMPARISONS,
    Branch,
    Exit,
    Goto,
    Operand,
    Operation,
    Path,
    Program,
    Register,
    Return,
)
from stonefield.search.tables.search import NEEDS_PYTHON
from stonefield.search.tables.workshop import I1, I64, Workshop

_PLAIN = {
    "+": "add",
    "-": "sub",
    "*": "mul",
    "//": "udiv",
    "%": "urem",
    "<<": "shl",
    ">>": "ashr",
    "&": "and_",
    "|": "or_",
    "^": "xor",
}


class Emitter:
    """Writes a program in where the workshop stands, so a call costs nothing."""

    def __init__(self, shop: Workshop, program: Program) -> None:
        self.shop, self.b, self.program = shop, shop.b, program
        self.values: dict[Register, Any] = {}
        self.starts = {number: shop.new_block() for number in program.blocks}
        self.phis: dict[Register, Any] = {}
        self.end = shop.new_block()
        self.outcomes: dict[int, Any] = {}  # blocks that end with a constant
        with self.b.goto_block(self.end):
            self.result = self.b.phi(I64)
        for number, block in program.blocks.items():
            with self.b.goto_block(self.starts[number]):
                for parameter in block.parameters:
                    self.phis[parameter] = self.b.phi(shop.blame if parameter.is_blame else I64)

    def call(self, *arguments: Any) -> Any:
        """Its result."""
        self.enter(*arguments)
        for number, block in self.program.blocks.items():
            self.b.position_at_end(self.starts[number])
            self.values |= {parameter: self.phis[parameter] for parameter in block.parameters}
            self.path(block.path)
        self.b.position_at_end(self.end)
        return self.result

    def enter(self, *arguments: Any) -> None:
        for parameter, argument in zip(self.program.blocks[0].parameters, arguments, strict=True):
            self.phis[parameter].add_incoming(argument, self.b.block)
        self.b.branch(self.starts[0])

    def value(self, operand: Operand) -> Any:
        return I64(operand) if isinstance(operand, int) else self.values[operand]

    def holds(self, operand: Operand) -> Any:
        return self.b.icmp_signed("!=", self.value(operand), I64(0))

    def path(self, path: Path) -> None:
        for operation in path.operations:
            self.operation(operation)
        self.exit(path.exit)

    def exit(self, ending: Exit) -> None:
        match ending:
            case Goto(number, operands):
                parameters = self.program.blocks[number].parameters
                for parameter, operand in zip(parameters, operands, strict=True):
                    self.phis[parameter].add_incoming(self.value(operand), self.b.block)
                self.b.branch(self.starts[number])
            case Branch(test, yes, no):
                blocks = self.shop.new_block(), self.shop.new_block()
                self.b.cbranch(self.holds(test), *blocks)
                for block, arm in zip(blocks, (yes, no), strict=True):
                    self.b.position_at_end(block)
                    self.path(arm)
            case Return(value):
                self.give(self.value(value))
            case _:
                self.give(I64(NEEDS_PYTHON))

    def give(self, result: Any) -> None:
        self.result.add_incoming(result, self.b.block)
        self.b.branch(self.end)

    def outcome(self, result: int) -> Any:
        if result not in self.outcomes:
            self.outcomes[result] = self.shop.new_block()
            with self.b.goto_block(self.outcomes[result]):
                self.give(I64(result))
        return self.outcomes[result]

    def give_up_if(self, test: Any) -> None:
        self.shop.leave_if(test, self.outcome(NEEDS_PYTHON))

    def operation(self, operation: Operation) -> None:
        self.values[operation.result] = self.compute(
            operation, *map(self.value, operation.operands)
        )

    def compute(self, operation: Operation, *given: Any) -> Any:
        b, name = self.b, operation.name
        if name in COMPARISONS:
            return b.zext(b.icmp_signed(name, *given), I64)
        if name in _PLAIN:
            checked = operation.checked and name not in ("&", "|", "^")
            return self.checked(name, *given) if checked else getattr(b, _PLAIN[name])(*given)
        match name:
            case "not":
                return b.zext(b.not_(self.holds(operation.operands[0])), I64)
            case "select":
                return b.select(self.holds(operation.operands[0]), *given[1:])
            case "index" | "axis":
                index, length = given
                return self.inside(index, length, name == "index") if operation.checked else index
            case "require":
                self.give_up_if(b.not_(self.holds(operation.operands[0])))
                return None
            case "need":
                return None
        return self.special(operation, *given)

    def special(self, operation: Operation, *given: Any) -> Any:
        raise NotImplementedError

    def checked(self, name: str, left: Any, right: Any) -> Any:
        """As Python computes it. Where that takes more than 64 bits, give up."""
        b = self.b
        if name in ("+", "-", "*"):
            pair = getattr(b, f"s{_PLAIN[name]}_with_overflow")(left, right)
            self.give_up_if(b.extract_value(pair, 1))
            return b.extract_value(pair, 0)
        if name in ("<<", ">>"):
            far = b.icmp_unsigned(">", right, I64(63))
            if name == ">>":
                return b.ashr(left, b.select(far, I64(63), right))
            self.give_up_if(far)
            shifted = b.shl(left, right)
            self.give_up_if(b.icmp_signed("!=", b.ashr(shifted, right), left))
            return shifted
        return self.floored(name, left, right)

    def floored(self, name: str, left: Any, right: Any) -> Any:
        """Python rounds a quotient down, and a processor towards zero."""
        b, divisor = self.b, getattr(right, "constant", 0)
        if divisor > 0 and divisor.bit_count() == 1:
            shift = I64(divisor.bit_length() - 1)
            return b.ashr(left, shift) if name == "//" else b.and_(left, I64(divisor - 1))
        least = b.icmp_signed("==", left, I64(-1 << 63))
        self.give_up_if(b.and_(least, b.icmp_signed("==", right, I64(-1))))
        rest = b.srem(left, right)
        opposite = b.icmp_signed("<", b.xor(rest, right), I64(0))
        rounded_up = b.and_(b.icmp_signed("!=", rest, I64(0)), opposite)
        if name == "%":
            return b.select(rounded_up, b.add(rest, right), rest)
        return b.sub(b.sdiv(left, right), b.zext(rounded_up, I64))

    def inside(self, index: Any, length: Any, may_be_negative: bool) -> Any:
        b, outside = self.b, self.b.icmp_unsigned(">=", index, length)
        if not may_be_negative:
            self.give_up_if(outside)
            return index
        before = b.block
        with b.if_then(outside, likely=False):
            from_end = b.add(index, length)
            self.give_up_if(b.icmp_unsigned(">=", from_end, length))
            after = b.block
        place = b.phi(I64)
        place.add_incoming(index, before)
        place.add_incoming(from_end, after)
        return place


class SearchEmitter(Emitter):
    """For a function of search.py. `play` writes the user's function in."""

    def __init__(self, shop: Workshop, program: Program, play: Any = None) -> None:
        super().__init__(shop, program)
        self.play = play

    def special(self, operation: Operation, *given: Any) -> Any:
        b, shop = self.b, self.shop
        field = operation.region.field if operation.region else ""
        bits = ir.IntType(shop.build.levels)  # a blame as one number
        match operation.name:
            case "load":
                return shop.get(field, given[0])
            case "store":
                return shop.put(field, given[1], given[0])
            case "only":
                return b.bitcast(b.shl(bits(1), b.zext(given[0], bits)), shop.blame)
            case "above":
                is_all = b.icmp_signed("==", given[0], I64(bits.width))
                others = b.shl(bits(-1), b.zext(given[0], bits))
                return b.bitcast(b.select(is_all, bits(-1), b.not_(others)), shop.blame)
            case "deepest":
                unused = b.ctlz(b.bitcast(given[0], bits), I1(0))
                return b.sub(I64(bits.width - 1), b.trunc(unused, I64))
        return self.play(*given)
