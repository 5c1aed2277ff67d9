"""One LLVM function in the making, with the place of all that it keeps."""

from dataclasses import dataclass
from typing import Any

from llvmlite import ir

from stonefield.search.tables import state

I1, I8, I32, I64 = (ir.IntType(bits) for bits in (1, 8, 32, 64))
BYTES = I8.as_pointer()

LINE = 64  # bytes in a line of the processor's cache


@dataclass(frozen=True)
class Build:
    """All that machine code depends on, besides the user's program."""

    cases: int
    costs: bool
    tallying: bool
    recording: bool
    entries: int
    tallies: int
    memory: int
    levels: int  # that there is room for, which is also the bits in a blame
    room: int  # in each list
    guessing: bool = False  # see `choices.PlayEmitter.guess`

    @property
    def settings(self) -> dict[str, int]:
        return {name: getattr(self, name) for name in ("cases", "costs", "tallying", "recording")}


class Workshop:
    """The function is `run(block, proof, stop)`. All but a proof lies in that one block of bytes.

    The state's single numbers are copied to the stack while it runs, so they can be in registers.
    """

    def __init__(self, build: Build) -> None:
        self.build, self.module = build, ir.Module()
        self.function = ir.Function(self.module, ir.FunctionType(I64, [BYTES] * 3), "run")
        self.block, self.proof, self.stop = self.function.args
        self.block.add_attribute("noalias")
        self.entry = ir.IRBuilder(self.function.append_basic_block())
        self.b = ir.IRBuilder(self.function.append_basic_block())
        self.blame = I64 if build.levels == 64 else ir.VectorType(I64, build.levels // 64)
        self.no_blame = self.blame(None)
        self.size = 0
        self.places: dict[str, slice] = {}  # of the state's fields, in the block
        lengths = {
            **dict.fromkeys(state.REGISTERS, 1),
            **dict.fromkeys((*state.BY_ENTRY, "size"), build.entries),
            **dict.fromkeys(state.BY_LEVEL, build.levels),
            "killers": state.KILLERS,
            "tally": build.tallies,
        }
        for name, length in lengths.items():
            size = length * size_of(self.type_of(name))
            self.places[name] = slice(start := self.reserve(size), start + size)
        self.registers = {name: self.local(self.type_of(name)) for name in state.REGISTERS}
        for name, local in self.registers.items():
            self.b.store(self.b.load(self.stored(name, I64(0)), align=8), local)

    def finish(self, result: Any) -> str:
        for name, local in self.registers.items():
            self.b.store(self.b.load(local), self.stored(name, I64(0)), align=8)
        self.b.ret(result)
        self.entry.branch(self.function.blocks[1])
        return str(self.module)

    def type_of(self, field: str) -> Any:
        return self.blame if field in state.BLAMES else I64

    def reserve(self, size: int) -> int:
        """Where so many more bytes of the block start."""
        start, self.size = self.size, self.size + whole_lines(size)
        return start

    def local(self, of: Any) -> Any:
        return self.entry.alloca(of)

    def pointer(self, base: Any, offset: int, of: Any, index: Any = None) -> Any:
        start = self.b.bitcast(self.b.gep(base, [I64(offset)]), of.as_pointer())
        return start if index is None else self.b.gep(start, [index])

    def stored(self, field: str, index: Any) -> Any:
        return self.pointer(self.block, self.places[field].start, self.type_of(field), index)

    def get(self, field: str, index: Any = None) -> Any:
        if field in self.registers:
            return self.b.load(self.registers[field])
        if field == "proof":
            return self.b.sext(self.b.load(self.pointer(self.proof, 0, I32, index)), I64)
        return self.b.load(self.stored(field, index), align=8)

    def put(self, field: str, value: Any, index: Any = None) -> None:
        if field in self.registers:
            self.b.store(value, self.registers[field])
        elif field == "proof":
            self.b.store(self.b.trunc(value, I32), self.pointer(self.proof, 0, I32, index))
        else:
            self.b.store(value, self.stored(field, index), align=8)

    def new_block(self) -> Any:
        return self.function.append_basic_block()

    def leave_if(self, test: Any, target: Any) -> None:
        """Go to `target` in the rare event that `test` holds."""
        self.b.cbranch(test, target, onward := self.new_block()).set_weights([1, 2000])
        self.b.position_at_end(onward)

    def copy(self, target: Any, source: Any, size: Any) -> None:
        memcpy = self.module.declare_intrinsic("llvm.memcpy", [BYTES, BYTES, I64])
        self.b.call(memcpy, [target, source, size, I1(0)])

    def clear(self, target: Any, size: int) -> None:
        memset = self.module.declare_intrinsic("llvm.memset", [BYTES, I64])
        self.b.call(memset, [target, I8(0), I64(size), I1(0)])


def size_of(of: Any) -> int:
    """In bytes."""
    return 8 * of.count if isinstance(of, ir.VectorType) else of.width // 8


def whole_lines(size: int) -> int:
    return -(-size // LINE) * LINE
