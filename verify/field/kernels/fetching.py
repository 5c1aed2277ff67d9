"""The vector operations that fetch each lane's entry of a table.

These name x86's instructions where the CPU has them, since LLVM would not find them. On any other
CPU they give the same lanes by portable code.
"""

from typing import Any, cast

from llvmlite import ir
from numba import types
from numba.core import cgutils

from stonefield.models.field.table import Rows
from stonefield.verify.field.kernels.lowering import (
    LANES,
    VectorType,
    call,
    compiled_only,
    has_feature,
    joined,
    line_address,
    llvm_vector,
    lowered,
    pieces,
    rearranged,
    resized,
)
from stonefield.verify.field.kernels.vectors import Lines, Vector

BLOCK = 16  # the entries that one `shuffle` chooses from
PERMUTED = 128  # and one `permute`

_BYTE, _INDEX = ir.IntType(8), ir.IntType(32)


def _picked(builder: Any, entries: Any, places: Any) -> Any:
    """`entries[place]` for each of the places, lane by lane."""
    found = places.type(None)
    for k in map(_INDEX, range(places.type.count)):
        entry = builder.extract_element(entries, builder.extract_element(places, k))
        found = builder.insert_element(found, entry, k)
    return found


def _emit_shuffle(context: Any, builder: Any, signature: Any, table: Any, places: Any) -> Any:
    if has_feature(context, "avx512bw"):
        return call(builder, "llvm.x86.avx512.pshuf.b.512", table.type, table, places)
    if has_feature(context, "avx2"):
        half = pieces(builder, table, 32)[0]
        name = "llvm.x86.avx2.pshuf.b"
        return joined(
            builder, [call(builder, name, p.type, half, p) for p in pieces(builder, places, 32)]
        )
    # With SSSE3, LLVM turns this pattern on 16 lanes into `pshufb`. On Arm it stays scalar code.
    wanted = builder.and_(places, places.type([BLOCK - 1] * LANES))
    halves = zip(pieces(builder, table, BLOCK), pieces(builder, wanted, BLOCK), strict=True)
    found = joined(builder, [_picked(builder, *half) for half in halves])
    zeros = places.type(None)
    return builder.select(builder.icmp_signed("<", places, zeros), zeros, found)


@lowered(lambda a, b: a if a.bits == b.bits == 8 else None, _emit_shuffle, VectorType, VectorType)
def shuffle(table: Vector, places: Vector) -> Vector:
    """`table[place % BLOCK]` for each of the bytes in `places`, or 0 where that is negative.
    `table` holds its BLOCK entries over and over."""
    return cast(Vector, compiled_only())


def _can_permute(context: Any, places: VectorType) -> bool:
    return places.bits > 8 and has_feature(context, "avx512vbmi")


def _emit_can_permute(context: Any, builder: Any, signature: Any, places: Any) -> Any:
    return ir.IntType(1)(_can_permute(context, signature.args[0]))


@lowered(lambda _: types.boolean, _emit_can_permute, VectorType)
def can_permute(places: Vector) -> bool:
    """Whether the lanes are wide and the CPU has `permute`. Bytes are quicker by `shuffle`."""
    return cast(bool, compiled_only())


def _emit_permute(
    context: Any, builder: Any, signature: Any, lines: Any, k: Any, places: Any
) -> Any:
    """The upper bytes of a wide lane are places too. They are 0, and so find entry 0."""
    if not _can_permute(context, signature.args[2]):
        return places.type(ir.Undefined)
    register = ir.VectorType(_BYTE, 64)
    table = builder.bitcast(
        line_address(context, builder, signature, lines, k), register.as_pointer()
    )
    low, high = (builder.load(builder.gep(table, [_INDEX(half)]), align=1) for half in range(2))
    as_bytes = builder.bitcast(places, ir.VectorType(_BYTE, LANES * signature.args[2].bits // 8))
    parts = [
        call(builder, "llvm.x86.avx512.vpermi2var.qi.512", register, low, part, high)
        for part in pieces(builder, as_bytes, register.count)
    ]
    return builder.bitcast(joined(builder, parts), places.type)


@lowered(lambda _, __, places: places, _emit_permute, types.Array, types.Integer, VectorType)
def permute(lines: Lines, k: int, places: Vector) -> Vector:
    """The byte at each place, counted from line `k` and without its sign, if `can_permute`.

    Places are below PERMUTED, and the first byte is 0.
    """
    return cast(Vector, compiled_only())


# The order in which AVX2 packs 16-bit lanes into bytes: within each half of its registers.
_PACKING = [
    start + k
    for pair in (0, 32)
    for start in (pair, pair + 16, pair + 8, pair + 24)
    for k in range(8)
]


def _emit_packed(context: Any, builder: Any, signature: Any, places: Any) -> Any:
    if signature.args[0].bits == 16 and has_feature(context, "avx2"):
        a, b, c, d = pieces(builder, places, 16)
        kind = ir.VectorType(_BYTE, 32)
        return joined(
            builder, [call(builder, "llvm.x86.avx2.packuswb", kind, *p) for p in ((a, b), (c, d))]
        )
    return resized(builder, places, 8)


@lowered(lambda _: VectorType(8), _emit_packed, VectorType)
def packed(places: Vector) -> Vector:
    """Bytes, or wide lanes from 0 to 127 as bytes, in an order that only `unpacked` undoes."""
    return cast(Vector, compiled_only())


def _emit_unpacked(context: Any, builder: Any, signature: Any, found: Any, model: Any) -> Any:
    if signature.args[1].bits == 16 and has_feature(context, "avx2"):
        order = [place for k in range(LANES) for place in (_PACKING.index(k), LANES)]
        return builder.bitcast(rearranged(builder, found, order, found.type(None)), model.type)
    return builder.zext(found, model.type)


@lowered(lambda _, model: model, _emit_unpacked, VectorType, VectorType)
def unpacked(found: Vector, model: Vector) -> Vector:
    """Packed bytes back in the lanes of `model`, without their signs if those are wider."""
    return cast(Vector, compiled_only())


def _emit_gather(
    context: Any, builder: Any, signature: Any, rows: Any, way: Any, sizes: Any
) -> Any:
    array = context.make_array(signature.args[0])(context, builder, rows)
    start = builder.gep(array.data, [way])
    words = ir.VectorType(_INDEX, LANES * signature.args[2].bits // 32)
    if context.enable_boundscheck:
        for k in map(_INDEX, range(LANES)):
            size = builder.zext(builder.extract_element(sizes, k), ir.IntType(64))
            cgutils.do_boundscheck(context, builder, size, builder.extract_value(array.shape, 0))

    def all_of(value: int) -> Any:
        return words([value] * words.count)

    def fetched(doubled: Any) -> Any:
        """The entries that lie 8 bytes times `doubled` from the start."""
        address, parts = builder.bitcast(start, _BYTE.as_pointer()), []
        for part in pieces(builder, doubled, 8):
            every, zeros = part.type([-1] * 8), part.type(None)
            name = "llvm.x86.avx2.gather.d.d.256"
            parts.append(call(builder, name, part.type, zeros, address, part, every, _BYTE(8)))
        return joined(builder, parts)

    if not has_feature(context, "avx2"):
        found = llvm_vector(32)(None)
        for k in map(_INDEX, range(LANES)):
            size = builder.zext(builder.extract_element(sizes, k), ir.IntType(64))
            entry = builder.load(builder.gep(start, [builder.mul(size, size.type(4))]))
            found = builder.insert_element(found, entry, k)
        return resized(builder, found, signature.args[2].bits)
    doubled = builder.bitcast(builder.add(sizes, sizes), words)
    if signature.args[2].bits == 32:
        return fetched(doubled)
    even = fetched(builder.and_(doubled, all_of(0xFFFF)))
    odd = fetched(builder.lshr(doubled, all_of(16)))
    return builder.bitcast(builder.or_(even, builder.shl(odd, all_of(16))), sizes.type)


def _gathered_type(rows: Any, way: Any, sizes: Any) -> Any:
    fits = (rows.dtype, rows.ndim, rows.layout) == (types.int32, 2, "C") and sizes.bits in (16, 32)
    return sizes if fits else None


@lowered(_gathered_type, _emit_gather, types.Array, types.Integer, VectorType)
def gather(rows: Rows, way: int, sizes: Vector) -> Vector:
    """`rows[size, way]` for each of the wide `sizes`. None of those rows is open."""
    return cast(Vector, compiled_only())
