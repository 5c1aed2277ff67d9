"""A function as blocks of operations on 64-bit integers, with its helpers written out in it.

A block sees only its own parameters, so they are all that must be saved to go on from there.
Whatever Python would do otherwise than a processor ends in `GiveUp`, and Python plays that case.
"""

import operator
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

LEAST, MOST = -(1 << 63), (1 << 63) - 1


class Untranslatable(Exception):
    """Names what a program cannot do, such as `a dict`."""


class Raises(Exception):
    """Python would raise an error on the path that is being translated, so that path gives up."""


@dataclass(frozen=True, eq=False)
class Register:
    is_blame: bool = False  # then it has a bit for each level


Operand = int | Register


@dataclass(frozen=True, eq=False)
class Region:
    """Integers in a row: `constants`, a `field` of the search's state, the `memory`, or a list."""

    constants: NDArray[np.int64] | None = None
    field: str = ""
    is_memory: bool = False


# With their meaning in Python. The first six give up if the result needs more than 64 bits.
ARITHMETIC: dict[str, Callable[..., Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "//": operator.floordiv,
    "%": operator.mod,
    "<<": lambda number, shift: number << min(shift, 64),
    ">>": operator.rshift,
    "&": operator.and_,
    "|": operator.or_,
    "^": operator.xor,
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    "not": operator.not_,
}
COMPARISONS = ("==", "!=", "<", "<=")

# The other operations, and their operands:
#   select    test, a, b        a if test else b
#   index     i, length         i, counted from the end if it is negative. Outside, it gives up
#   axis      i, length         the same for the table, which has no negative indices
#   require   test              gives up unless it holds
#   need      number            Python looks at it in a way that no other operation shows
#   load      i                 of its region
#   store     i, number
#   reserve   length            of its region, which is a list's
#   turn                        a loop goes round
#   only, above, deepest, play  in the search alone: see blame.py and state.py


@dataclass(frozen=True)
class Operation:
    name: str
    operands: tuple[Operand, ...]
    result: Register
    region: Region | None = None
    checked: bool = True  # False if it cannot give up, and no index or division is negative


@dataclass(frozen=True)
class Goto:
    block: int
    operands: tuple[Operand, ...]


@dataclass(frozen=True)
class Branch:
    test: Operand
    yes: "Path"
    no: "Path"
    losing: bool | None = None  # in a guard, the outcome of the test that loses at once


@dataclass(frozen=True)
class Read:
    """Put an entry's value in `result`. `regions` are the lists and the memory still in use."""

    entry: Operand
    result: Register
    then: Goto
    regions: tuple[Region, ...]
    followed: bool = False  # whether its value carries a cone, or else is blamed at once
    size: int = 0  # the largest of the entries that it may read


@dataclass(frozen=True)
class Return:
    value: Operand
    is_truth: bool
    place: str = ""  # of the line, if the function itself shows which kind of value that returns


@dataclass(frozen=True)
class GiveUp:
    pass


Exit = Goto | Branch | Read | Return | GiveUp


@dataclass
class Path:
    operations: list[Operation] = field(default_factory=list)
    exit: Exit = field(default_factory=GiveUp)

    def tree(self) -> list["Path"]:
        """This path, and all those that it branches into."""
        paths = [self]
        for path in paths:
            if isinstance(path.exit, Branch):
                paths += path.exit.yes, path.exit.no
        return paths


@dataclass
class Block:
    parameters: tuple[Register, ...]
    path: Path


@dataclass
class Program:
    """It starts at block 0. ranges.py fills in `carriers` and `bits`."""

    blocks: dict[int, Block] = field(default_factory=dict)
    carriers: list[Register | Region] = field(default_factory=list)  # those that have cones
    bits: dict[Region, int] = field(default_factory=dict)  # for a cell of each that is written
    packages: list[str] = field(default_factory=list)  # whose code or data it was made from

    def paths(self) -> list[Path]:
        return [path for block in self.blocks.values() for path in block.path.tree()]

    def reads(self) -> list[Read]:
        return [path.exit for path in self.paths() if isinstance(path.exit, Read)]
