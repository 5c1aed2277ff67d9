"""Python's functions and operators that have a loop, written in what the translator knows.

To raise an error is to leave the case to Python, which then raises its own or does better.
"""

import operator
from collections.abc import Iterator
from typing import Any


def items(sequence: Any) -> Iterator[Any]:
    at = 0
    while at < len(sequence):
        yield sequence[at]
        at += 1


def stepping(at: int, stop: int, step: int) -> Iterator[int]:
    while at < stop if step > 0 else at > stop:
        yield at
        at += step


def range_length(numbers: range) -> int:
    return max(0, -((numbers.start - numbers.stop) // numbers.step))


def reversed_range(start: int, stop: int, step: int) -> Iterator[int]:
    last = start - ((start - stop) // step + 1) * step
    return iter(range(last, start - step, -step))


def reversed_(sequence: Any) -> Iterator[Any]:
    return (sequence[at] for at in range(len(sequence) - 1, -1, -1))


def enumerate_(iterable: Any, start: int = 0) -> Iterator[tuple[int, Any]]:
    at = operator.index(start)
    for item in iterable:
        yield at, item
        at += 1


def zip_(first: Any, second: Any, strict: bool = False) -> Iterator[tuple[Any, Any]]:
    others = iter(second)
    for item in first:
        for other in others:
            yield item, other
            break
        else:
            if strict:
                raise ValueError
            return
    if strict:
        for _ in others:
            raise ValueError


def all_(iterable: Any, /) -> bool:
    for item in iterable:  # noqa: SIM110 - this is `all`
        if not item:
            return False
    return True


def any_(iterable: Any, /) -> bool:
    for item in iterable:  # noqa: SIM110 - this is `any`
        if item:
            return True
    return False


def sum_(iterable: Any, /, start: Any = 0) -> Any:
    for item in iterable:
        start = start + item
    return start


def array_sum(array: Any, /) -> int:
    return sum(int(item) for item in array)


def min_(iterable: Any, /) -> Any:
    least = None
    for item in iterable:
        least = item if least is None else min(least, item)
    if least is None:
        raise ValueError
    return least


def max_(iterable: Any, /) -> Any:
    most = None
    for item in iterable:
        most = item if most is None else max(most, item)
    if most is None:
        raise ValueError
    return most


def divmod_(a: int, b: int, /) -> tuple[int, int]:
    return a // b, a % b


def power(base: int, exponent: int) -> int:
    if exponent < 0:
        raise ValueError
    result = 1 + 0 * base + 0 * exponent  # as narrow as NumPy would make it
    while exponent:
        if exponent & 1:
            result *= base
        exponent >>= 1
        if exponent:
            base = (base + 0) * base
    return result


def bit_length(number: int, /) -> int:
    rest, length = abs(int(number)), 0
    while rest:
        rest >>= 1
        length += 1
    return length


def bit_count(number: int, /) -> int:
    rest, count = abs(int(number)), 0
    while rest:
        rest &= rest - 1
        count += 1
    return count


def contains(iterable: Any, wanted: Any, inverted: bool) -> bool:
    for item in iterable:
        if item == wanted:
            return not inverted
    return inverted


def equal(first: Any, second: Any, inverted: bool) -> bool:
    if len(first) != len(second):
        return inverted
    for at in range(len(first)):
        if first[at] != second[at]:
            return inverted
    return not inverted


def count(sequence: Any, wanted: Any, /) -> int:
    found = 0
    for item in sequence:
        if item == wanted:
            found += 1
    return found


def index(sequence: Any, wanted: Any, /) -> int:
    for at in range(len(sequence)):
        if sequence[at] == wanted:
            return at
    raise ValueError


def list_(iterable: Any = (), /) -> list[Any]:
    return extend([], iterable)


def tuple_(iterable: Any = (), /) -> tuple[Any, ...]:
    return frozen(list(iterable))


def tuple_slice(parts: tuple[Any, ...], part: slice) -> tuple[Any, ...]:
    return frozen(list(parts)[part])


def frozen(fresh: list[Any]) -> tuple[Any, ...]:
    """The translator knows this one: it changes the type of a list that nothing else holds."""
    return tuple(fresh)


def extend(target: list[Any], iterable: Any) -> list[Any]:
    for item in iterable:
        target.append(item)
    return target


def extend_by_copy(target: list[Any], iterable: Any, /) -> None:
    extend(target, list(iterable))  # it may be `target` itself


def extended(target: list[Any], iterable: Any) -> list[Any]:
    target.extend(iterable)
    return target


def joined(first: list[Any], second: list[Any]) -> list[Any]:
    return extend(list(first), second)


def repeated(pattern: list[Any], times: int) -> list[Any]:
    result: list[Any] = []
    for _ in range(times):
        extend(result, pattern)
    return result


def fill(array: Any, value: int, /) -> None:
    for at in range(len(array)):
        array[at] = value


def filled(array: Any, cells: Any, value: int) -> Any:
    fill(cells, value)
    return array


def assign(target: Any, source: Any) -> None:
    copied = list(source)  # the two may overlap
    if len(copied) != len(target):
        raise ValueError
    for at in range(len(copied)):
        target[at] = copied[at]


def assigned(target: Any, source: Any) -> Any:
    assign(target, source)
    return target
