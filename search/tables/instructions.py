"""The instructions of bytecode.py that go straight on, done on values whose numbers are unknown."""

from typing import Any

from stonefield.search.tables import calls, operators, prelude, sequences
from stonefield.search.tables.builder import Builder
from stonefield.search.tables.constants import Constants
from stonefield.search.tables.program import (
    Raises,
    Untranslatable,
)
from stonefield.search.tables.values import (
    NONE,
    Cell,
    Frame,
    Function,
    Inline,
    Known,
    Number,
    Range,
    Sequence,
    Slice,
    Table,
    Unrolled,
)

_LONGEST_ROW = 16  # of the table, that is unpacked into registers


class Instructions(Builder):
    """The instruction `name` is the method `do_name`."""

    def __init__(self, constants: Constants, most_unrolled: int) -> None:
        super().__init__(constants, most_unrolled)
        self.caller = calls.Caller(self)

    # The stack

    @property
    def stack(self) -> list[Any]:
        return self.frames[-1].stack

    def pop(self) -> Any:
        return self.stack.pop()

    def pop_many(self, count: int) -> list[Any]:
        return [self.pop() for _ in range(count)][::-1]

    def push(self, result: Any) -> None:
        """Take a result, which may first need a call."""
        if isinstance(result, Inline):
            result = self.caller.call(Known(result.function), list(result.arguments), {})
        if isinstance(result, calls.Entered):
            self.frames.append(result.frame)
        else:
            self.stack.append(result)

    def do_null(self, _: None) -> None:
        self.stack.append(None)

    def do_pop(self, _: None) -> None:
        self.pop()

    def do_copy(self, depth: int) -> None:
        self.stack.append(self.stack[-depth])

    def do_swap(self, depth: int) -> None:
        self.stack[-1], self.stack[-depth] = self.stack[-depth], self.stack[-1]

    # Variables

    def do_constant(self, value: Any) -> None:
        self.stack.append(self.constants.value(value))

    def do_global(self, name: str) -> None:
        function = self.frames[-1].home.value
        names = function.__globals__ if name in function.__globals__ else function.__builtins__
        if name not in names:
            raise Untranslatable(f"`{name}`, which is not defined")
        self.do_constant(names[name])

    def do_load(self, variable: int) -> None:
        self.stack.append(_bound(self.frames[-1].variables[variable]))

    def do_take(self, variable: int) -> None:
        variables = self.frames[-1].variables
        self.stack.append(variables[variable])
        variables[variable] = None

    def do_store(self, variable: int) -> None:
        self.frames[-1].variables[variable] = self.pop()

    def do_make_cell(self, variable: int) -> None:
        variables = self.frames[-1].variables
        variables[variable] = Cell(variables[variable])

    def do_load_cell(self, variable: int) -> None:
        cell = self.frames[-1].variables[variable]
        if isinstance(cell, Cell):
            self.stack.append(_bound(cell.value))
            return
        try:
            value = cell.value.cell_contents
        except ValueError:
            raise Raises from None
        self.do_constant(value)

    def do_store_cell(self, variable: int) -> None:
        if not isinstance(cell := self.frames[-1].variables[variable], Cell):
            raise Untranslatable("a change to something that outlives the call")
        cell.value = self.pop()

    def do_attribute(self, name: str) -> None:
        self.stack.append(operators.attribute(self, self.pop(), name))

    def do_store_attribute(self, name: str) -> None:
        raise Untranslatable("a change to something that outlives the call")

    # Operators and sequences

    def do_binary(self, sign: str) -> None:
        self.push(operators.binary(self, sign, *self.pop_many(2)))

    def do_unary(self, sign: str) -> None:
        self.push(operators.unary(self, sign, self.pop()))

    def do_is(self, inverted: int) -> None:
        left, right = self.pop_many(2)
        self.push(operators.identical(left, right, bool(inverted)))

    def do_in(self, inverted: int) -> None:
        wanted, container = self.pop_many(2)
        self.push(operators.contains(self, wanted, container, bool(inverted)))

    def do_store_item(self, _: None) -> None:
        value, target, index = self.pop_many(3)
        if inline := sequences.store_item(self, target, index, value):
            self.run_statement(inline)

    def run_statement(self, inline: Inline) -> None:
        self.push(inline)
        self.frames[-1].is_statement = True

    def do_tuple(self, count: int) -> None:
        self.stack.append(tuple(self.pop_many(count)))

    def do_list(self, count: int) -> None:
        parts = self.pop_many(count)
        self.stack.append(made := Sequence(None, Number(0), Number(0), list))
        for part in parts:
            sequences.append(self, made, part)

    def do_append(self, depth: int) -> None:
        value = self.pop()
        sequences.append(self, self.stack[-depth], value)

    def do_extend(self, depth: int) -> None:
        values = self.pop()
        self.run_statement(Inline(prelude.extend, (self.stack[-depth], values)))

    def do_freeze(self, _: None) -> None:
        self.stack[-1].type = tuple

    def do_slice(self, count: int) -> None:
        start, stop, *step = self.pop_many(count)
        if step not in ([], [NONE]):
            raise Untranslatable("a slice with a step")
        self.stack.append(Slice(start, stop))

    def do_gather(self, _: None) -> None:
        """Have the items of what is about to be unpacked in a sequence."""
        if isinstance(row := self.stack[-1], Table) and row.shape[0] <= _LONGEST_ROW:
            self.push(Inline(prelude.short_tuple, (Unrolled(self.pop(), range(row.shape[0])),)))
        elif isinstance(self.stack[-1], Table | Frame | Range):
            self.push(Inline(prelude.list_, (self.pop(),)))

    def do_unpack(self, count: int) -> None:
        self.stack.extend(reversed(sequences.unpacked(self, self.pop(), count)))

    # Functions

    def do_function(self, _: None) -> None:
        self.stack.append(Function(self.pop(), self.frames[-1].home))

    def do_function_attribute(self, flag: int) -> None:
        value, function = self.pop_many(2)
        if flag == 1:
            if not isinstance(value, tuple):
                raise Untranslatable("these default arguments")
            function.defaults = value
        elif flag == 8:
            function.cells = value
        self.stack.append(function)  # its annotations do nothing, and a dict was refused before

    def do_call(self, count: int, names: tuple[Known, ...] = ()) -> None:
        function, *arguments = (each for each in self.pop_many(count + 2) if each is not None)
        keywords = {name.value: arguments.pop() for name in reversed(names)}
        self.push(self.caller.call(function, arguments, keywords))

    def do_call_with_names(self, count: int) -> None:
        self.do_call(count, self.pop())

    def do_call_with_star(self, _: None) -> None:
        arguments, keywords = self.pop_many(2)
        if keywords or not isinstance(arguments, tuple):
            raise Untranslatable("`*` before an argument that is no tuple of known length")
        self.stack.extend(arguments)
        self.do_call(len(arguments))


def _bound(value: Any) -> Any:
    if value is None:
        raise Raises
    return value
