"""The checker of a table problem's certificate. It imports nothing of Stonefield's.

A proof is a tree in pre-order, with one integer for each node. A node -1 - e splits on entry e, and
has a child for each of its values, from the last down to 0. A node c >= 0 is a leaf: case c must
lose with every table that has the values on the way to it. So no table wins.

At a leaf the user's own function plays the case. Any other entry reads as an `Unknown`. Arithmetic
on that is unknown too, a test of it is tried both ways, and every way must lose. A function that
could tell an `Unknown` from a number gets none: it may read only the entries that have values.
"""

import operator
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NoReturn

import numpy as np

LOST = 1 << 62

_NO_VALUE = "a case needs an entry that it gives no value"


class Invalid(BaseException):
    """The certificate proves nothing. The function's own `except Exception` must not hide that."""


class Unknown:
    """Any number at all. Its first test takes the next of `answers`, and later tests repeat it."""

    __slots__ = ("answers", "truth")
    __array_ufunc__ = None  # NumPy's numbers then leave arithmetic to this class

    def __init__(self, answers: Iterator[bool]) -> None:
        self.answers = answers
        self.truth: bool | None = None

    def __bool__(self) -> bool:
        if self.truth is None:
            self.truth = next(self.answers)
        return self.truth

    def another(self, *_: Any) -> "Unknown":
        return Unknown(self.answers)

    def two_others(self, _: Any) -> tuple["Unknown", "Unknown"]:
        return self.another(), self.another()

    def refuse(self, *_: Any) -> NoReturn:
        raise Invalid(_NO_VALUE)

    __divmod__ = __rdivmod__ = two_others
    __index__ = __hash__ = __repr__ = __format__ = __reduce_ex__ = refuse
    __class__ = property(refuse)  # `isinstance` asks for it


_BINARY = ("add", "sub", "mul", "floordiv", "mod", "pow", "and", "or", "xor", "lshift", "rshift")
_OTHERS = ("eq", "ne", "lt", "le", "gt", "ge", "neg", "pos", "abs", "invert")
for _name in (*_BINARY, *(f"r{name}" for name in _BINARY), *_OTHERS):
    setattr(Unknown, f"__{_name}__", Unknown.another)


class Table:
    """The `values` by index, or the part of them that starts with the indices `before`."""

    def __init__(self, checker: "Checker", before: tuple[Any, ...] = ()) -> None:
        self.checker, self.before = checker, before
        self.shape = checker.sizes.shape[len(before) :]

    def __getitem__(self, index: Any) -> Any:
        index = self.before + (index if type(index) is tuple else (index,))
        checker = self.checker
        if len(index) < checker.sizes.ndim:
            return Table(checker, index)
        if Unknown not in map(type, index):
            try:
                if (value := checker.values[index]) is not None:
                    return value
            except (KeyError, TypeError):
                checker.fail("a case reads outside the table")
        return Unknown(checker.answers) if checker.guessing else checker.fail(_NO_VALUE)

    def misuse(self, *_: Any) -> NoReturn:
        self.checker.fail("a case uses the table as no table can be used")

    __bool__ = __eq__ = __ne__ = __hash__ = __setitem__ = misuse

    def __len__(self) -> int:
        return self.shape[0]

    def __iter__(self) -> Iterator[Any]:
        return (self[index] for index in range(len(self)))


class Checker:
    """`play(table, case)` is the user's function with fresh memory. Without `costs` it returns a
    truth value. `only_computes` says that it cannot tell an `Unknown` from a number."""

    def __init__(
        self,
        play: Callable[[Table, Any], Any],
        sizes: Any,
        cases: Sequence[Any],
        fixed: dict[tuple[int, ...], int],
        costs: bool,
        only_computes: bool,
    ) -> None:
        self.play, self.sizes, self.cases, self.costs = play, sizes, cases, costs
        self.indices = list(np.ndindex(sizes.shape))
        self.given = {index: 0 if sizes[index] == 1 else None for index in self.indices} | fixed
        self.values = dict(self.given)
        self.answers: Iterator[bool] = iter(())
        self.only_computes = only_computes
        self.guessing = False  # whether an entry with no value reads as an `Unknown`
        self.fault = ""

    def fail(self, fault: str) -> NoReturn:
        """The fault is kept, since the function may catch what is raised."""
        self.fault = fault
        raise Invalid(fault)

    def check_table(self, table: Any, cost: int) -> None:
        """No case costs more than `cost` with `table`, which has -1 where no case reads."""
        self.values, self.guessing = dict(self.given), False
        for index in self.indices:
            if (value := int(table[index])) != -1:
                if not 0 <= value < self.sizes[index] or self.given[index] not in (None, value):
                    raise Invalid(f"its table may not have {value} at {list(index)}")
                self.values[index] = value
        for case in self.cases:
            if any(each > cost for each in self.costs_of(case)):
                raise Invalid(f"with its table the case {case} costs more than {cost}")

    def check_proof(self, nodes: Iterable[int], bound: int, share: range) -> None:
        """With every table some case costs `bound` or more.

        Several processes may divide the work: this one plays the leaves whose places are in
        `share`, and reads no further than its end.
        """
        values = self.values = dict(self.given)
        self.guessing = self.only_computes
        path: list[tuple[int, ...]] = []
        ended = False
        for place, node in enumerate(nodes):
            if place == share.stop:
                return
            if ended or not -len(self.indices) <= node < len(self.cases):
                raise Invalid(f"node {place} of its proof is out of place")
            if node < 0:
                path.append(index := self.indices[-1 - node])
                if values[index] is not None:
                    raise Invalid(f"node {place} splits on {list(index)}, which has a value")
                values[index] = int(self.sizes[index]) - 1
                continue
            if place in share and any(each < bound for each in self.costs_of(self.cases[node])):
                raise Invalid(f"at node {place} the case {self.cases[node]} is not lost")
            while path and values[path[-1]] == 0:
                values[path.pop()] = None
            if path:
                values[path[-1]] -= 1  # type: ignore[operator]
            ended = not path
        if not ended:
            raise Invalid("its proof is cut short")

    def costs_of(self, case: Any) -> Iterator[int]:
        """The cost of `case` for each way that the tests of unknown numbers can go."""
        scripts: list[list[bool]] = [[]]
        while scripts:
            self.answers = self.answering(scripts.pop(), scripts)
            try:
                cost = self.cost_of(self.play(Table(self), case))
            except Exception as error:
                raise Invalid(f"the case {case} raises {type(error).__name__}") from error
            if self.fault:
                raise Invalid(self.fault)
            yield cost

    @staticmethod
    def answering(script: list[bool], scripts: list[list[bool]]) -> Iterator[bool]:
        """The answers in `script`, and then False. Each True in its place is left for later."""
        yield from script
        while True:
            scripts.append([*script, True])
            script.append(False)
            yield False

    def cost_of(self, result: Any) -> int:
        truth = type(result) in (bool, np.bool_)
        if self.costs and not truth:
            return operator.index(result)
        if not self.costs and (truth or type(result) is Unknown):
            return 0 if result else LOST
        raise Invalid("the function's results are of another kind than its claim")
