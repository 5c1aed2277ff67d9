"""The one check that a user's number is in its range."""

import operator
from contextlib import suppress
from typing import Literal, overload

from stonefield.models.errors import InputError


@overload
def within(name: str, value: int, low: int, high: int) -> int: ...
@overload
def within(name: str, value: float, low: float, high: float, *, whole: Literal[False]) -> float: ...
def within(name: str, value: float, low: float, high: float, *, whole: bool = True) -> float:
    """`value`, or an error that gives the limits of `name`. A `whole` one comes back as `int`."""
    with suppress(TypeError):
        number = operator.index(value) if whole else value  # type: ignore[arg-type]
        if low <= number <= high:
            return int(number) if whole else number
    if whole:
        message = "{name} must be a whole number from {low:,} to {high:,}, not {value!r}"
    else:
        message = "{name} must be from {low:,} to {high:,}, not {value!r}"
    raise InputError(message, name=name, low=low, high=high, value=value)
