"""Stable sorting of integers. NumPy sorts values several times as fast as it sorts indexes."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Integers: TypeAlias = NDArray[np.int64]

_FEW = 500  # below this, the number of calls matters more


def stable_order(values: Integers) -> Integers:
    """`argsort(values, kind="stable")`, for values that differ by less than 2^63."""
    if len(values) < _FEW or (values[1:] >= values[:-1]).all():
        return values.argsort(kind="stable")
    keys = values - values.min()
    index_bits = len(values).bit_length()
    key_bits = 63 - index_bits
    if keys.max() >> key_bits:
        return stable_order_of_pairs(keys >> key_bits, keys & (2**key_bits - 1))
    keys <<= index_bits  # each key carries its index in its lowest bits
    keys |= np.arange(len(keys), dtype=np.int32)
    keys.sort()
    keys &= 2**index_bits - 1
    return keys


def stable_order_of_pairs(first: Integers, second: Integers) -> Integers:
    """`lexsort((second, first))`."""
    if (second[1:] >= second[:-1]).all():
        return stable_order(first)
    order = stable_order(second)
    return order[stable_order(first[order])]
