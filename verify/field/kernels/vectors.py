"""A vector of 64 integers for kernels, which Numba's own vectorizer would not produce.

A vector is one line of a C-ordered array of shape (k, LANES), and as wide as that array's entries.
Operators work lane by lane and wrap round. An integer on their right stands for all lanes. A
comparison gives a *mask*: -1 where it holds and 0 elsewhere.

All of it is LLVM's portable vector code, which each CPU runs on the registers that it has. Only
`any_lane` and those of `fetching.py` name an instruction. All CPUs give the same lanes.
"""

import operator
from collections.abc import Callable
from functools import reduce
from mmap import ACCESS_COPY, mmap
from typing import TYPE_CHECKING, Any, Protocol, cast

import numpy as np
from llvmlite import ir
from numba import types
from numpy.typing import DTypeLike, NDArray

from stonefield.verify.field.kernels import lowering
from stonefield.verify.field.kernels.lowering import (
    Function,
    VectorType,
    call,
    compiled_only,
    has_feature,
    line_address,
    llvm_vector,
    lowered,
    pieces,
    resized,
)

LANES = lowering.LANES

_HUGE = 4_000_000  # bytes. NumPy would ask for huge pages, and a few lines would then fill them all

Lines = NDArray[np.signedinteger[Any]]


class Vector(Protocol):
    """What a kernel can do with a vector, besides the functions below."""

    if TYPE_CHECKING:

        def __add__(self, other: "Vector | int") -> "Vector": ...
        def __sub__(self, other: "Vector | int") -> "Vector": ...
        def __and__(self, other: "Vector | int") -> "Vector": ...
        def __or__(self, other: "Vector | int") -> "Vector": ...
        def __xor__(self, other: "Vector | int") -> "Vector": ...
        def __lt__(self, other: "Vector | int") -> "Vector": ...
        def __gt__(self, other: "Vector | int") -> "Vector": ...
        def __invert__(self) -> "Vector": ...


def new_lines(count: int, dtype: DTypeLike) -> Lines:
    """Room for `count` vectors of zeros, none of which straddles two cache lines needlessly."""
    size = count * LANES * np.dtype(dtype).itemsize
    if size >= _HUGE:
        return np.frombuffer(mmap(-1, size, access=ACCESS_COPY), dtype).reshape(count, LANES)
    room = np.zeros(size + 64, np.uint8)
    start = -room.__array_interface__["data"][0] % 64
    return room[start : start + size].view(dtype).reshape(count, LANES)


def _constant(bits: int, value: int) -> Any:
    return ir.Constant(llvm_vector(bits), [value] * LANES if value else None)


def _first(kind: Any, *_: Any) -> Any:
    return kind


def _line_of(lines: Any, *_: Any) -> Any:
    return VectorType(lines.dtype.bitwidth) if (lines.ndim, lines.layout) == (2, "C") else None


def _emit_load(context: Any, builder: Any, signature: Any, lines: Any, k: Any) -> Any:
    return builder.load(line_address(context, builder, signature, lines, k), align=1)


@lowered(_line_of, _emit_load, types.Array, types.Integer)
def load(lines: Lines, k: int) -> Vector:
    """`lines[k]`, for k >= 0."""
    return cast(Vector, compiled_only())


def _emit_store(context: Any, builder: Any, signature: Any, lines: Any, k: Any, value: Any) -> Any:
    builder.store(value, line_address(context, builder, signature, lines, k), align=1)
    return context.get_dummy_value()


@lowered(
    lambda lines, _, value: types.none if _line_of(lines) == value else None,
    _emit_store,
    types.Array,
    types.Integer,
    VectorType,
)
def store(lines: Lines, k: int, value: Vector) -> None:
    """`lines[k] = value`, for k >= 0."""
    compiled_only()


def _spread(context: Any, builder: Any, value: Any, kind: Any, bits: int) -> Any:
    """`value` as a vector: itself if it is one, or else that integer in every lane."""
    if isinstance(kind, VectorType):
        return value
    value = context.cast(builder, value, kind, types.Integer.from_bitwidth(bits))
    first = builder.insert_element(_constant(bits, 0), value, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, _constant(32, 0))


def _emit_converted(context: Any, builder: Any, signature: Any, *arguments: Any) -> Any:
    bits = signature.return_type.bits
    vector = _spread(context, builder, arguments[-1], signature.args[-1], bits)
    return resized(builder, vector, bits)


def _conversion(bits: int) -> Callable[[Vector | int], Vector]:
    def convert(value: Vector | int) -> Vector:
        return cast(Vector, compiled_only())

    for kind in (types.Integer, VectorType):
        lowered(lambda _: VectorType(bits), _emit_converted, kind)(convert)
    return convert


# An integer in every lane, or a vector widened with its signs or cut down.
int16s, int32s, int64s = map(_conversion, (16, 32, 64))


@lowered(_line_of, _emit_converted, types.Array, types.Integer)
@lowered(_line_of, _emit_converted, types.Array, VectorType)
def like(lines: Lines, value: Vector | int) -> Vector:
    """The same, as wide as the entries of `lines`."""
    return cast(Vector, compiled_only())


def _lanewise(function: Function, operation: Callable[..., Any]) -> Function:
    def emit(context: Any, builder: Any, signature: Any, a: Any, b: Any) -> Any:
        b = _spread(context, builder, b, signature.args[1], signature.args[0].bits)
        return operation(builder, a, b)

    lowered(lambda a, b: a if a == b else None, emit, VectorType, VectorType)(function)
    lowered(_first, emit, VectorType, types.Integer)(function)
    return function


def _comparison(relation: str) -> Callable[..., Any]:
    return lambda builder, a, b: builder.sext(builder.icmp_signed(relation, a, b), a.type)


for _name in ("add", "sub", "and_", "or_", "xor"):
    _lanewise(getattr(operator, _name), getattr(ir.IRBuilder, _name))
    _lanewise(getattr(operator, f"i{_name.rstrip('_')}"), getattr(ir.IRBuilder, _name))
_lanewise(operator.lt, _comparison("<"))
_lanewise(operator.gt, _comparison(">"))
lowered(_first, lambda context, builder, signature, a: builder.not_(a), VectorType)(operator.invert)


def is_zero(a: Vector) -> Vector:
    """The mask of the lanes that hold 0."""
    return cast(Vector, compiled_only())


def larger(a: Vector, b: Vector | int) -> Vector:
    """The larger of the two in each lane."""
    return cast(Vector, compiled_only())


lowered(
    _first,
    lambda context, builder, signature, a: _comparison("==")(builder, a, a.type(None)),
    VectorType,
)(is_zero)
_lanewise(larger, lambda builder, a, b: builder.select(builder.icmp_signed(">", a, b), a, b))


def _emit_where(context: Any, builder: Any, signature: Any, mask: Any, a: Any, b: Any) -> Any:
    return builder.select(builder.icmp_signed("<", mask, mask.type(None)), a, b)


@lowered(lambda _, a, b: a if a == b else None, _emit_where, *[VectorType] * 3)
def where(mask: Vector, a: Vector, b: Vector) -> Vector:
    """`a` in the lanes where `mask` is negative, and `b` in the others."""
    return cast(Vector, compiled_only())


def _emit_any(context: Any, builder: Any, signature: Any, a: Any) -> Any:
    """On x86 it says how, or LLVM may take the vector apart."""
    bits = signature.args[0].bits
    if has_feature(context, "avx512bw"):
        marks = builder.bitcast(builder.icmp_unsigned("!=", a, a.type(None)), ir.IntType(LANES))
        return builder.icmp_unsigned("!=", marks, marks.type(0))
    if has_feature(context, "avx2"):
        words = builder.bitcast(a, ir.VectorType(ir.IntType(64), LANES * bits // 64))
        a = reduce(builder.or_, pieces(builder, words, 4))
        all_zero = call(builder, "llvm.x86.avx.ptestz.256", ir.IntType(32), a, a)
        return builder.icmp_unsigned("==", all_zero, all_zero.type(0))
    whole = ir.IntType(LANES * bits)
    return builder.icmp_unsigned("!=", builder.bitcast(a, whole), whole(0))


@lowered(lambda _: types.boolean, _emit_any, VectorType)
def any_lane(a: Vector) -> bool:
    """Whether some lane is not 0."""
    return cast(bool, compiled_only())


def _emit_first_lanes(context: Any, builder: Any, signature: Any, lines: Any, count: Any) -> Any:
    count = _spread(context, builder, count, signature.args[1], signature.return_type.bits)
    return _comparison("<")(builder, count.type(list(range(LANES))), count)


@lowered(_line_of, _emit_first_lanes, types.Array, types.Integer)
def first_lanes(lines: Lines, count: int) -> Vector:
    """The mask of the first `count` lanes, as wide as `lines`. `count` is from 0 to LANES."""
    return cast(Vector, compiled_only())


def _emit_sign_bits(context: Any, builder: Any, signature: Any, a: Any) -> Any:
    return _constant(signature.args[0].bits, -1 << signature.args[0].bits - 1)


@lowered(_first, _emit_sign_bits, VectorType)
def sign_bits(a: Vector) -> Vector:
    """The lowest number that a lane of `a` holds, in every lane."""
    return cast(Vector, compiled_only())
