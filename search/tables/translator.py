"""Turning a function into a program, by running its bytecode on values whose numbers are unknown.

A call is followed into its function, and a test is followed both ways. Where ways join, a block
starts: one for each outline that the variables can have there. So a variable that is None at first
and a number later, or a generator that stands at another line, costs nothing in the program.

What is not understood raises `Untranslatable`. Nothing is ever guessed.
"""

from collections.abc import Callable, Hashable
from typing import Any

from stonefield.search.tables import calls, operators, prelude, sequences
from stonefield.search.tables.builder import operand_of
from stonefield.search.tables.constants import Constants
from stonefield.search.tables.instructions import Instructions
from stonefield.search.tables.program import (
    Block,
    Branch,
    Exit,
    GiveUp,
    Goto,
    Operand,
    Path,
    Program,
    Raises,
    Read,
    Register,
    Return,
    Untranslatable,
)
from stonefield.search.tables.values import (
    BLAME,
    NONE,
    TRUTH,
    Copier,
    Counter,
    Entry,
    Frame,
    Number,
    Unrolled,
)
from stonefield.verify.runtime.shipping import is_installed

_MOST_BRANCHES = 24  # nested in one block
_LONGEST_OUTLINE = 2_000


class Translator(Instructions):
    """The instructions that change the flow. One that ends the path returns its exit."""

    def __init__(self, constants: Constants, most_unrolled: int, most_blocks: int) -> None:
        super().__init__(constants, most_unrolled)
        self.most_blocks = most_blocks
        self.program = Program()
        self.blocks: dict[tuple[Hashable, ...], int] = {}  # by outline
        self.waiting: list[tuple[Path, list[Frame], int]] = []  # with the branches above each
        self.branches = 0
        self.place = ""  # of the user's line that is being translated

    def translate(self, function: Any, parameters: list[Number], arguments: list[Any]) -> Program:
        """Go on from `path`, which has computed the `arguments` from the `parameters`."""
        registers = tuple(p.operand for p in parameters if isinstance(p.operand, Register))
        self.program.blocks[0] = Block(registers, self.path)
        frame = self.caller.call(self.constants.value(function), arguments, {})
        if not isinstance(frame, calls.Entered):
            raise Untranslatable("a function that is not written in Python")
        self.waiting.append((self.path, [frame.frame], 0))
        while self.waiting:
            self.path, self.frames, self.branches = self.waiting.pop()
            self.path.exit = self.follow()
        return self.program

    def follow(self) -> Exit:
        """Run instructions until the path ends."""
        starts_block = not self.branches
        while True:
            frame = self.frames[-1]
            too_deep = self.branches > _MOST_BRANCHES
            if (frame.place in frame.code.joins or too_deep) and not starts_block:
                return self.join()
            starts_block = False
            name, argument, line = frame.code.instructions[place := frame.place]
            frame.place += 1
            if self.is_users(frame):
                self.place = f"line {line} of {frame.code.source.co_filename}"
            try:
                ending = getattr(self, f"do_{name}")(argument)
                self.check_doubt()
            except Raises:
                return GiveUp()
            except Untranslatable:
                if frame.code.only_raises_from(place):
                    return GiveUp()
                raise
            if ending:
                return ending

    def is_users(self, frame: Frame) -> bool:
        """A message names the user's line, and none in a library that it calls."""
        file, own = frame.code.source.co_filename, self.frames[0].code.source.co_filename
        is_ours = frame.home.value.__globals__ is vars(prelude)
        return file == own or not (is_ours or is_installed(file))

    # Blocks and branches

    def join(self) -> Goto:
        """Go to the block for the present outline, and make it if there is none."""
        operands: list[Operand] = []
        parameters: list[Register] = []

        def renumber(number: Number) -> Register:
            operands.append(number.operand)
            parameters.append(Register(number.kind is BLAME))
            return parameters[-1]

        copier = Copier(renumber)
        frames, blocks = copier.copy(self.frames), self.program.blocks
        if (outline := tuple(copier.outline)) not in self.blocks:
            if len(blocks) > self.most_blocks or len(outline) > _LONGEST_OUTLINE:
                raise Untranslatable("too many ways through it, with its helpers written out")
            self.blocks[outline] = len(blocks)
            blocks[len(blocks)] = block = Block(tuple(parameters), Path())
            self.waiting.append((block.path, frames, 0))
        return Goto(self.blocks[outline], tuple(operands))

    def fork(self, test: Number, yes: Callable[[], None], no: Callable[[], None]) -> Branch | None:
        """Go both ways, each after its own change to a copy of the frames."""
        if isinstance(test.operand, int):
            return (yes if test.operand else no)()
        branch, frames = Branch(test.operand, Path(), Path()), self.frames
        before = self.path
        for path, change in (branch.no, no), (branch.yes, yes):
            self.path, self.frames = path, Copier(operand_of).copy(frames)
            change()
            self.waiting.append((path, self.frames, self.branches + 1))
        self.path = before
        return branch

    def do_jump(self, place: int) -> None:
        frame = self.frames[-1]
        is_back, frame.place = place < frame.place, place
        if self.checked and is_back:
            is_for = frame.code.instructions[place].name == "next"
            if not (is_for and isinstance(self.iterator(), Unrolled)):
                self.compute("turn")

    def do_jump_if_true(self, place: int) -> Branch | None:
        return self.fork(self.test(), lambda: self.do_jump(place), self.go_on)

    def do_jump_if_false(self, place: int) -> Branch | None:
        return self.fork(self.test(), self.go_on, lambda: self.do_jump(place))

    def test(self) -> Number:
        self.frames[-1].place -= 1  # so that the copies keep what either way needs
        return operators.test(self.pop())

    def go_on(self) -> None:
        self.frames[-1].place += 1

    def do_item(self, _: None) -> Read | None:
        return self.push_item(*self.pop_many(2))

    def push_item(self, sequence: Any, index: Any) -> Read | None:
        result = sequences.item(self, sequence, index)
        if not isinstance(result, Entry):
            self.push(result)
            return None
        self.stack.append(Number(value := Register()))
        return Read(result.place.operand, value, self.join(), tuple(self.regions_in_use()))

    def do_raise(self, _: int) -> None:
        raise Raises

    def do_refuse(self, what: str) -> None:
        raise Untranslatable(what)

    # Loops and generators

    def do_iter(self, _: None) -> None:
        self.push(sequences.iterator(self, self.pop()))

    def do_next(self, _: int) -> Exit | None:
        """While a generator runs, its caller stays at this instruction."""
        self.frames[-1].place -= 1
        iterator = self.iterator()
        if isinstance(iterator, Counter):
            ends = (iterator.next, iterator.stop)
            test = self.compute("<", *(ends if iterator.step > 0 else reversed(ends)))
            return self.fork(test, self.count_on, self.leave_loop)
        if isinstance(iterator, Unrolled):
            return self.unroll(iterator)
        if iterator in self.frames or iterator.spent:  # a spent `zip` would still take items
            raise Raises
        iterator.stack.append(NONE)  # the value of its `yield`
        self.frames.append(iterator)
        return None

    def iterator(self) -> Any:
        return self.stack[-1] or self.stack[-2]

    def unroll(self, iterator: Unrolled) -> Read | None:
        if not iterator.places:
            self.leave_loop()
            return None
        place, iterator.places = iterator.places[0], iterator.places[1:]
        self.go_on()
        return self.push_item(iterator.sequence, Number(place))

    def count_on(self) -> None:
        counter = self.iterator()
        self.stack.append(counter.next)
        counter.next = self.compute("+", counter.next, counter.step)
        self.go_on()

    def leave_loop(self) -> None:
        frame = self.frames[-1]
        if self.pop() is None:
            self.pop()
        frame.place = frame.code.instructions[frame.place].argument

    def do_generator(self, _: int) -> None:
        generator = self.frames.pop()
        if not self.frames:
            raise Untranslatable("`yield` in the function itself")
        generator.is_generator = True
        self.stack.append(generator)

    def do_yield(self, _: int) -> None:
        value = self.frames.pop().stack.pop()
        self.stack.append(value)
        self.go_on()

    # Returns

    def do_return(self, _: None) -> Exit:
        frame = self.frames.pop()
        result = frame.stack.pop()
        if not self.frames:
            return self.final(result)
        if frame.is_generator:
            frame.spent, frame.place, frame.stack, frame.variables = True, 0, [], []
            self.leave_loop()
        elif not frame.is_statement:
            self.stack.append(result)
        return self.join()

    def final(self, result: Any) -> Exit:
        if not isinstance(result, Number):
            return GiveUp() if self.checked else Return(0, False)
        passed_on = any(result.operand in b.parameters for b in self.program.blocks.values())
        return Return(result.operand, result.kind is TRUTH, "" if passed_on else self.place)
