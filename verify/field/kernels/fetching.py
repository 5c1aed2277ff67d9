"""The vector operations that fetch each lane's entry of a table.

These name x86's instructions where the CPU has them, since LLVM would not find them. On any other
CPU they give the same lanes by a loop.
"""

from collections.abc import Callable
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
    lowered,
    pieces,
    rearranged,
    resized,
)
from stonefield.verify.field.kernels.vectors import Lines, Vector

BLOCK = 16  # the entries that one `shuffle` chooses from
PERMUTED = 128  # and one `permute`

_BYTE, _INT = ir.IntType(8), ir.IntType(32)

# The order in which AVX2 packs 16-bit lanes into bytes: within each half of a register.
_PACKING = [
    pair + start + k for pair in range(0, LANES, 32) for start in (0, 16, 8, 24) for k in range(8)
]


def _lane_by_lane(builder: Any, vector: Any, change: Callable[[Any], Any]) -> Any:
    """A loop that calls `change` on each lane."""
    memory = cgutils.alloca_once_value(builder, vector)
    lanes = builder.bitcast(memory, vector.type.element.as_pointer())
    with cgutils.for_range(builder, cgutils.intp_t(LANES)) as loop:
        lane = builder.gep(lanes, [loop.index])
        builder.store(change(builder.load(lane)), lane)
    return builder.load(memory)


def _permutes_at_once(context: Any, places: VectorType) -> bool:
    return places.bits > 8 and has_feature(context, "avx512vbmi")


def _emit_can_shuffle(context: Any, builder: Any, signature: Any, places: Any) -> Any:
    quicker = has_feature(context, "avx2") and not _permutes_at_once(context, signature.args[0])
    return ir.IntType(1)(quicker)


@lowered(lambda _: types.boolean, _emit_can_shuffle, VectorType)
def can_shuffle(places: Vector) -> bool:
    """Whether the CPU has `shuffle`, and no `permute` that is quicker for lanes of this width."""
    return cast(bool, compiled_only())


def _emit_shuffle(context: Any, builder: Any, signature: Any, table: Any, places: Any) -> Any:
    if has_feature(context, "avx512bw"):
        return call(builder, "llvm.x86.avx512.pshuf.b.512", table.type, table, places)
    if not has_feature(context, "avx2"):
        return places.type(ir.Undefined)
    entries = pieces(builder, table, 32)[0]
    found = [
        call(builder, "llvm.x86.avx2.pshuf.b", part.type, entries, part)
        for part in pieces(builder, places, 32)
    ]
    return joined(builder, found)


@lowered(lambda a, b: a if a.bits == b.bits == 8 else None, _emit_shuffle, VectorType, VectorType)
def shuffle(table: Vector, places: Vector) -> Vector:
    """`table[place % BLOCK]` for each of the bytes in `places`, or 0 where that is negative.
    `table` holds its BLOCK entries over and over. Use it only where `can_shuffle`."""
    return cast(Vector, compiled_only())


def _emit_packed(context: Any, builder: Any, signature: Any, places: Any) -> Any:
    if signature.args[0].bits != 16 or not has_feature(context, "avx2"):
        return resized(builder, places, 8)
    found = [
        call(
            builder, "llvm.x86.avx2.packuswb", ir.VectorType(_BYTE, 32), *pieces(builder, pair, 16)
        )
        for pair in pieces(builder, places, 32)
    ]
    return joined(builder, found)


@lowered(lambda _: VectorType(8), _emit_packed, VectorType)
def packed(places: Vector) -> Vector:
    """Bytes, or wide lanes from 0 to 127 as bytes, in an order that only `unpacked` undoes."""
    return cast(Vector, compiled_only())


def _emit_unpacked(context: Any, builder: Any, signature: Any, found: Any, model: Any) -> Any:
    if signature.args[1].bits != 16 or not has_feature(context, "avx2"):
        return builder.zext(found, model.type)
    order = [place for k in range(LANES) for place in (_PACKING.index(k), LANES)]
    return builder.bitcast(rearranged(builder, found, order, found.type(None)), model.type)


@lowered(lambda _, model: model, _emit_unpacked, VectorType, VectorType)
def unpacked(found: Vector, model: Vector) -> Vector:
    """Packed bytes back in the lanes of `model`, without their signs if those are wider."""
    return cast(Vector, compiled_only())


def _emit_permute(
    context: Any, builder: Any, signature: Any, lines: Any, k: Any, places: Any
) -> Any:
    address = line_address(context, builder, signature, lines, k)
    if not _permutes_at_once(context, signature.args[2]):
        entries, zeros = builder.bitcast(address, _BYTE.as_pointer()), places.type(None)
        places = builder.select(builder.icmp_signed("<", places, zeros), zeros, places)
        found = _lane_by_lane(
            builder,
            resized(builder, places, 8),
            lambda place: builder.load(builder.gep(entries, [builder.zext(place, _INT)])),
        )
        return builder.zext(found, places.type)
    # The upper bytes of a wide lane are taken for places too. They are 0, and so find 0.
    low, high = (builder.load(builder.gep(address, [_INT(line)]), align=1) for line in range(2))
    as_bytes = builder.bitcast(places, ir.VectorType(_BYTE, LANES * signature.args[2].bits // 8))
    parts = [
        call(builder, "llvm.x86.avx512.vpermi2var.qi.512", part.type, low, part, high)
        for part in pieces(builder, as_bytes, 64)
    ]
    return builder.bitcast(joined(builder, parts), places.type)


@lowered(lambda _, __, places: places, _emit_permute, types.Array, types.Integer, VectorType)
def permute(lines: Lines, k: int, places: Vector) -> Vector:
    """The byte at each place, counted from line `k`, without its sign if the lanes are wider.

    Places are below PERMUTED, and the first byte is 0. A place that is a negative byte finds 0.
    """
    return cast(Vector, compiled_only())


def _emit_gather(
    context: Any, builder: Any, signature: Any, rows: Any, way: Any, sizes: Any
) -> Any:
    array = context.make_array(signature.args[0])(context, builder, rows)
    start = builder.gep(array.data, [way])

    def entry(size: Any) -> Any:
        z = builder.zext(size, cgutils.intp_t)
        if context.enable_boundscheck:
            cgutils.do_boundscheck(context, builder, z, builder.extract_value(array.shape, 0))
        return builder.trunc(
            builder.load(builder.gep(start, [builder.mul(z, z.type(4))])), size.type
        )

    def entries(doubled: Any) -> Any:
        """Those that lie 8 bytes times `doubled` from the start."""
        address, kind = builder.bitcast(start, _BYTE.as_pointer()), ir.VectorType(_INT, 8)
        name, every = "llvm.x86.avx2.gather.d.d.256", kind([-1] * 8)
        parts = [
            call(builder, name, kind, kind(None), address, part, every, _BYTE(8))
            for part in pieces(builder, doubled, 8)
        ]
        return joined(builder, parts)

    if context.enable_boundscheck or not has_feature(context, "avx2"):
        return _lane_by_lane(builder, sizes, entry)
    if signature.args[2].bits == 32:
        return entries(builder.add(sizes, sizes))
    pairs = builder.bitcast(builder.add(sizes, sizes), ir.VectorType(_INT, LANES // 2))
    lower, shift = (pairs.type([value] * pairs.type.count) for value in (0xFFFF, 16))
    even, odd = entries(builder.and_(pairs, lower)), entries(builder.lshr(pairs, shift))
    return builder.bitcast(builder.or_(even, builder.shl(odd, shift)), sizes.type)


def _gathered_type(rows: Any, way: Any, sizes: Any) -> Any:
    fits = (rows.dtype, rows.ndim, rows.layout) == (types.int32, 2, "C") and sizes.bits in (16, 32)
    return sizes if fits else None


@lowered(_gathered_type, _emit_gather, types.Array, types.Integer, VectorType)
def gather(rows: Rows, way: int, sizes: Vector) -> Vector:
    """`rows[size, way]` for each of the wide `sizes`. None of those rows is open."""
    return cast(Vector, compiled_only())
