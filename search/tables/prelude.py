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


def zip_(first: Any, /, *others: Any, strict: bool = False) -> Iterator[tuple[Any, ...]]:
    if not others:
        return ((item,) for item in first)
    return _zipped(iter(first), zip_(*others) if not strict else _strictly(*others), strict)


def _strictly(first: Any, /, *others: Any) -> Iterator[tuple[Any, ...]]:
    return _zipped(iter(first), _strictly(*others), True) if others else zip_(first)


def _zipped(first: Any, others: Any, strict: bool) -> Iterator[tuple[Any, ...]]:
    for item in first:
        rest = next(others, None)
        if rest is None:
            if strict:
                raise ValueError
            return
        yield (item,) + rest  # noqa: RUF005 - `*` would make a list
    if strict and next(others, None) is not None:
        raise ValueError


def next_(iterator: Any, /, *default: Any) -> Any:
    for item in iterator:
        return item
    return default[0]


def map_(function: Any, iterable: Any, /) -> Iterator[Any]:
    return (function(item) for item in iterable)


def product_(*iterables: Any) -> Iterator[tuple[Any, ...]]:
    return _product(*_gathered(*iterables))


def _gathered(*iterables: Any) -> tuple[Any, ...]:
    return (tuple(iterables[0]),) + _gathered(*iterables[1:]) if iterables else ()  # noqa: RUF005


def _product(*pools: Any) -> Iterator[tuple[Any, ...]]:
    if not pools:
        yield ()
        return
    for item in pools[0]:
        for rest in _product(*pools[1:]):
            yield (item,) + rest  # noqa: RUF005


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


def array_sum(cells: Any, /) -> int:
    return sum(int(item) for item in cells)


def count_nonzero(cells: Any, /) -> int:
    return sum(1 for item in cells if item)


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


def pow_(base: int, exponent: int, /) -> Any:
    return base**exponent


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


def gcd(first: int, second: int, /) -> int:
    a, b = abs(operator.index(first)), abs(operator.index(second))
    while b:
        a, b = b, a % b
    return a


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


def short_tuple(iterable: Any) -> tuple[Any, ...]:
    parts: tuple[Any, ...] = ()
    for item in iterable:
        parts += (item,)
    return parts


def tuple_slice(parts: tuple[Any, ...], part: slice) -> tuple[Any, ...]:
    return frozen(list(parts)[part])


def frozen(fresh: list[Any]) -> tuple[Any, ...]:
    """The translator knows this one: it changes the type of a list that nothing else holds."""
    return tuple(fresh)


def extend(target: list[Any], iterable: Any) -> list[Any]:
    for item in iterable:
        target.append(item)
    return target


def extend_by_sequence(target: list[Any], sequence: Any) -> None:
    for at in range(len(sequence)):  # it may be `target` itself
        target.append(sequence[at])


def extend_by_others(target: list[Any], iterable: Any) -> None:
    extend(target, iterable)


def extended(target: list[Any], iterable: Any) -> list[Any]:
    target.extend(iterable)
    return target


def pop_at(target: list[Any], index: int, /) -> Any:
    item = target[index]
    for at in range(int(index) % len(target) + 1, len(target)):
        target[at - 1] = target[at]
    target.pop()
    return item


def clear(target: list[Any], /) -> None:
    while target:
        target.pop()


def sort(target: Any, /) -> None:
    for end in range(1, len(target)):
        at = end
        while at and target[at] < target[at - 1]:
            target[at - 1], target[at] = target[at], target[at - 1]
            at -= 1


def sorted_(iterable: Any, /) -> list[Any]:
    result = list(iterable)
    sort(result)
    return result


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


def assigned(array: Any, cells: Any, source: Any) -> Any:
    assign(cells, source)
    return array
