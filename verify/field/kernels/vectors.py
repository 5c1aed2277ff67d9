"""A vector of 32 integers for kernels, which Numba's own vectorizer would not produce.

A vector is one line of a C-ordered array of shape (k, LANES), and as wide as that array's entries.
Operators work lane by lane and wrap round. An integer on their right stands for all lanes. A
comparison gives a *mask*: -1 where it holds and 0 elsewhere.

All of it is LLVM's portable vector code, which each CPU runs on the registers that it has. Only
`shuffle` and `any_lane` name an instruction, where the CPU has AVX2. All CPUs give the same lanes.
"""

import operator
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Protocol, TypeVar, cast

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable
from numpy.typing import DTypeLike, NDArray

from stonefield.verify.runtime.internals import cpu_features

LANES = 32
BLOCK = 16  # the entries that one `shuffle` chooses from

Function = TypeVar("Function", bound=Callable[..., Any])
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
    room = np.zeros(size + 64, np.uint8)
    start = -room.__array_interface__["data"][0] % 64
    return room[start : start + size].view(dtype).reshape(count, LANES)


class _VectorType(types.Type):
    def __init__(self, bits: int) -> None:
        self.bits = bits
        super().__init__(f"Vector{bits}")


@register_model(_VectorType)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: _VectorType) -> None:
        super().__init__(manager, kind, _llvm(kind.bits))


def _llvm(bits: int) -> Any:
    return ir.VectorType(ir.IntType(bits), LANES)


def _constant(bits: int, value: int) -> Any:
    return ir.Constant(_llvm(bits), [value] * LANES if value else None)


def _lowered(result: Callable[..., Any], emit: Callable[..., Any], *kinds: Any) -> Any:
    """Teach Numba a function of arguments of these `kinds`. `result` gives its type from theirs,
    and `emit` writes its code in place, so that no call is left and nothing is compiled apart."""

    def teach(function: Function) -> Function:
        def typer(*given: Any) -> Any:
            fits = len(given) == len(kinds) and all(map(isinstance, given, kinds))
            return result(*given) if fits else None

        by_count = (lambda a: typer(a), lambda a, b: typer(a, b), lambda a, b, c: typer(a, b, c))
        type_callable(function)(lambda context: by_count[len(kinds) - 1])
        lower_builtin(function, *kinds)(
            lambda context, builder, signature, values: emit(context, builder, signature, *values)
        )
        return function

    return teach


def _compiled_only() -> Any:
    raise TypeError("vectors exist only inside kernels")


def _first(kind: Any, *_: Any) -> Any:
    return kind


def _line_of(lines: Any, *_: Any) -> Any:
    return _VectorType(lines.dtype.bitwidth) if (lines.ndim, lines.layout) == (2, "C") else None


def _address(context: Any, builder: Any, signature: Any, lines: Any, k: Any) -> Any:
    kind = signature.args[0]
    array = context.make_array(kind)(context, builder, lines)
    k = context.cast(builder, k, signature.args[1], types.intp)
    if context.enable_boundscheck:
        height, width = cgutils.unpack_tuple(builder, array.shape)
        cgutils.do_boundscheck(context, builder, k, height)
        cgutils.do_boundscheck(context, builder, width.type(LANES - 1), width)
    return builder.gep(builder.bitcast(array.data, _llvm(kind.dtype.bitwidth).as_pointer()), [k])


def _emit_load(context: Any, builder: Any, signature: Any, lines: Any, k: Any) -> Any:
    return builder.load(_address(context, builder, signature, lines, k), align=1)


@_lowered(_line_of, _emit_load, types.Array, types.Integer)
def load(lines: Lines, k: int) -> Vector:
    """`lines[k]`, for k >= 0."""
    return cast(Vector, _compiled_only())


def _emit_store(context: Any, builder: Any, signature: Any, lines: Any, k: Any, value: Any) -> Any:
    builder.store(value, _address(context, builder, signature, lines, k), align=1)
    return context.get_dummy_value()


@_lowered(
    lambda lines, _, value: types.none if _line_of(lines) == value else None,
    _emit_store,
    types.Array,
    types.Integer,
    _VectorType,
)
def store(lines: Lines, k: int, value: Vector) -> None:
    """`lines[k] = value`, for k >= 0."""
    _compiled_only()


def _spread(context: Any, builder: Any, value: Any, kind: Any, bits: int) -> Any:
    """`value` as a vector: itself if it is one, or else that integer in every lane."""
    if isinstance(kind, _VectorType):
        return value
    value = context.cast(builder, value, kind, types.Integer.from_bitwidth(bits))
    first = builder.insert_element(_constant(bits, 0), value, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, _constant(32, 0))


def _emit_filled(context: Any, builder: Any, signature: Any, value: Any) -> Any:
    return _spread(context, builder, value, signature.args[0], signature.return_type.bits)


def _emit_resized(context: Any, builder: Any, signature: Any, value: Any) -> Any:
    bits = signature.return_type.bits
    return (builder.sext if signature.args[0].bits < bits else builder.trunc)(value, _llvm(bits))


def _conversion(bits: int) -> Callable[[Vector | int], Vector]:
    def convert(value: Vector | int) -> Vector:
        return cast(Vector, _compiled_only())

    for kind, emit in ((types.Integer, _emit_filled), (_VectorType, _emit_resized)):
        _lowered(lambda _: _VectorType(bits), emit, kind)(convert)
    return convert


# An integer in every lane, or a vector widened with its signs or cut down.
int8s, int16s, int32s, int64s = map(_conversion, (8, 16, 32, 64))


def _lanewise(function: Function, operation: Callable[..., Any]) -> Function:
    def emit(context: Any, builder: Any, signature: Any, a: Any, b: Any) -> Any:
        b = _spread(context, builder, b, signature.args[1], signature.args[0].bits)
        return operation(builder, a, b)

    _lowered(lambda a, b: a if a == b else None, emit, _VectorType, _VectorType)(function)
    _lowered(_first, emit, _VectorType, types.Integer)(function)
    return function


def _comparison(relation: str) -> Callable[..., Any]:
    return lambda builder, a, b: builder.sext(builder.icmp_signed(relation, a, b), a.type)


for _name in ("add", "sub", "and_", "or_", "xor"):
    _lanewise(getattr(operator, _name), getattr(ir.IRBuilder, _name))
    _lanewise(getattr(operator, f"i{_name.rstrip('_')}"), getattr(ir.IRBuilder, _name))
_lanewise(operator.lt, _comparison("<"))
_lanewise(operator.gt, _comparison(">"))
_lowered(_first, lambda context, builder, signature, a: builder.not_(a), _VectorType)(
    operator.invert
)


def is_zero(a: Vector) -> Vector:
    """The mask of the lanes that hold 0."""
    return cast(Vector, _compiled_only())


def larger(a: Vector, b: Vector | int) -> Vector:
    """The larger of the two in each lane."""
    return cast(Vector, _compiled_only())


_lowered(
    _first,
    lambda context, builder, signature, a: _comparison("==")(builder, a, a.type(None)),
    _VectorType,
)(is_zero)
_lanewise(larger, lambda builder, a, b: builder.select(builder.icmp_signed(">", a, b), a, b))


def _emit_where(context: Any, builder: Any, signature: Any, mask: Any, a: Any, b: Any) -> Any:
    return builder.select(builder.icmp_signed("<", mask, mask.type(None)), a, b)


@_lowered(lambda _, a, b: a if a == b else None, _emit_where, *[_VectorType] * 3)
def where(mask: Vector, a: Vector, b: Vector) -> Vector:
    """`a` in the lanes where `mask` is negative, and `b` in the others."""
    return cast(Vector, _compiled_only())


def _has_avx2(context: Any) -> bool:
    return "+avx2" in cpu_features(context)


def _emit_any(context: Any, builder: Any, signature: Any, a: Any) -> Any:
    if signature.args[0].bits == 8 and _has_avx2(context):  # or LLVM may take the vector apart
        a = builder.bitcast(a, ir.VectorType(ir.IntType(64), 4))
        kind = ir.FunctionType(ir.IntType(32), [a.type] * 2)
        test = cgutils.get_or_insert_function(builder.module, kind, "llvm.x86.avx.ptestz.256")
        return builder.icmp_unsigned("==", builder.call(test, [a, a]), ir.IntType(32)(0))
    whole = ir.IntType(LANES * signature.args[0].bits)
    return builder.icmp_unsigned("!=", builder.bitcast(a, whole), whole(0))


@_lowered(lambda _: types.boolean, _emit_any, _VectorType)
def any_lane(a: Vector) -> bool:
    """Whether some lane is not 0."""
    return cast(bool, _compiled_only())


def _emit_first_lanes(context: Any, builder: Any, signature: Any, count: Any) -> Any:
    count = _spread(context, builder, count, signature.args[0], 8)
    return _comparison("<")(builder, _llvm(8)(list(range(LANES))), count)


@_lowered(lambda _: _VectorType(8), _emit_first_lanes, types.Integer)
def first_lanes(count: int) -> Vector:
    """The mask, in bytes, of the first `count` lanes. `count` is from 0 to LANES."""
    return cast(Vector, _compiled_only())


def _emit_shuffle(context: Any, builder: Any, signature: Any, table: Any, places: Any) -> Any:
    if _has_avx2(context):
        kind = ir.FunctionType(_llvm(8), [_llvm(8)] * 2)
        instruction = cgutils.get_or_insert_function(builder.module, kind, "llvm.x86.avx2.pshuf.b")
        return builder.call(instruction, [table, places])
    # With SSSE3, LLVM turns this pattern on 16 lanes into `pshufb`. On Arm it stays scalar code.
    index, halves = ir.IntType(32), []
    for start in (0, BLOCK):
        lanes = ir.VectorType(index, BLOCK)(list(range(start, start + BLOCK)))
        entries, wanted = (builder.shuffle_vector(v, v, lanes) for v in (table, places))
        wanted, half = builder.and_(wanted, wanted.type([BLOCK - 1] * BLOCK)), entries
        for k in map(index, range(BLOCK)):
            entry = builder.extract_element(entries, builder.extract_element(wanted, k))
            half = builder.insert_element(half, entry, k)
        halves.append(half)
    found = builder.shuffle_vector(*halves, _llvm(32)(list(range(LANES))))
    return _emit_where(context, builder, signature, places, _constant(8, 0), found)


@_lowered(lambda a, b: a if a.bits == b.bits == 8 else None, _emit_shuffle, *[_VectorType] * 2)
def shuffle(table: Vector, places: Vector) -> Vector:
    """`table[place % BLOCK]` for each of the bytes in `places`, or 0 where that is negative.
    `table` holds its BLOCK entries twice over."""
    return cast(Vector, _compiled_only())
