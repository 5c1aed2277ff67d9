"""Where a translation stands: the calls in progress, and the path that it is writing."""

from collections import defaultdict
from contextlib import suppress
from typing import Any

from stonefield.search.tables.constants import Constants
from stonefield.search.tables.program import (
    ARITHMETIC,
    LEAST,
    MOST,
    Operand,
    Operation,
    Path,
    Region,
    Register,
    Untranslatable,
)
from stonefield.search.tables.values import BLAME, INTEGER, Copier, Frame, Kind, Number


class Builder:
    def __init__(self, constants: Constants, most_unrolled: int) -> None:
        self.checked = True  # False for the search, whose numbers and indices are ours
        self.most_unrolled = most_unrolled  # turns of loops that are written out one by one
        self.path = Path()
        self.frames: list[Frame] = []  # the innermost is last
        self.constants = constants
        self.lists: dict[tuple[Any, ...], list[Region]] = defaultdict(list)  # by who made them
        self.doubt: str | None = None  # what `doubt_numpy` was first called for

    def compute(
        self, name: str, *numbers: Number | int, kind: Kind = INTEGER, region: Region | None = None
    ) -> Number:
        """Write an operation, unless its result is known already."""
        operands = tuple(map(operand_of, numbers))
        if name in ARITHMETIC and all(isinstance(each, int) for each in operands):
            with suppress(ZeroDivisionError, ValueError):
                if LEAST <= (result := int(ARITHMETIC[name](*operands))) <= MOST:
                    return Number(result, kind)
        register = Register(kind is BLAME)
        self.path.operations.append(Operation(name, operands, register, region, self.checked))
        return Number(register, kind)

    def require(self, a: Number | int, comparison: str, b: Number | int) -> None:
        """Give up unless this holds."""
        if self.checked and (test := self.compute(comparison, a, b)).operand != 1:
            self.compute("require", test)

    def need(self, value: Any) -> None:
        """Mark the numbers in `value` as ones that the checker cannot leave unknown."""
        if isinstance(value, tuple):
            for part in value:
                self.need(part)
        elif isinstance(value, Number) and isinstance(value.operand, Register):
            self.compute("need", value)

    def new_region(self, *taken: Region) -> Region:
        """For a new list. One from the same spot serves again, once nothing holds it."""
        held = [*self.regions_in_use(), *taken]
        made = self.lists[tuple((frame.code, frame.place) for frame in self.frames)]
        if all(region in held for region in made):
            made.append(Region())
        return next(region for region in made if region not in held)

    def regions_in_use(self) -> list[Region]:
        copier = Copier(operand_of)
        copier.copy(self.frames)
        return copier.regions()

    def doubt_numpy(self, what: str) -> None:
        """NumPy's numbers would act otherwise here, and a program does not tell them apart."""
        self.doubt = self.doubt or what
        self.check_doubt()

    def check_doubt(self) -> None:
        if self.doubt and self.constants.has_numpy:
            raise Untranslatable(f"{self.doubt} in a function that also uses NumPy")


def operand_of(number: Number | int) -> Operand:
    return number.operand if isinstance(number, Number) else number
