"""Teaching Numba a type of vectors, and functions whose code is written in LLVM's own terms."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

from stonefield.verify.runtime.internals import cpu_features

LANES = 64

Function = TypeVar("Function", bound=Callable[..., Any])


class VectorType(types.Type):
    """LANES integers of so many bits."""

    def __init__(self, bits: int) -> None:
        self.bits = bits
        super().__init__(f"Vector{bits}")


@register_model(VectorType)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: VectorType) -> None:
        super().__init__(manager, kind, llvm_vector(kind.bits))


def llvm_vector(bits: int) -> Any:
    return ir.VectorType(ir.IntType(bits), LANES)


def lowered(result: Callable[..., Any], emit: Callable[..., Any], *kinds: Any) -> Any:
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


def compiled_only() -> Any:
    raise TypeError("vectors exist only inside kernels")


def has_feature(context: Any, name: str) -> bool:
    return f"+{name}" in cpu_features(context)


def call(builder: Any, intrinsic: str, result: Any, *arguments: Any) -> Any:
    kind = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, intrinsic), arguments)


def line_address(context: Any, builder: Any, signature: Any, lines: Any, k: Any) -> Any:
    """Where `lines[k]` is, for a function whose first two arguments those are."""
    kind = signature.args[0]
    array = context.make_array(kind)(context, builder, lines)
    k = context.cast(builder, k, signature.args[1], types.intp)
    if context.enable_boundscheck:
        height, width = cgutils.unpack_tuple(builder, array.shape)
        cgutils.do_boundscheck(context, builder, k, height)
        cgutils.do_boundscheck(context, builder, width.type(LANES - 1), width)
    vectors = llvm_vector(kind.dtype.bitwidth).as_pointer()
    return builder.gep(builder.bitcast(array.data, vectors), [k])


def resized(builder: Any, vector: Any, bits: int) -> Any:
    """A vector widened with its signs, or cut down."""
    change = builder.sext if vector.type.element.width < bits else builder.trunc
    return change(vector, llvm_vector(bits))


def rearranged(builder: Any, vector: Any, lanes: Iterable[int], more: Any = None) -> Any:
    """These `lanes` of a vector. Their numbers run on through `more`."""
    order = list(lanes)
    mask = ir.VectorType(ir.IntType(32), len(order))(order)
    return builder.shuffle_vector(vector, vector if more is None else more, mask)


def pieces(builder: Any, vector: Any, count: int) -> list[Any]:
    """A vector cut into ones of `count` lanes."""
    starts = range(0, vector.type.count, count)
    return [rearranged(builder, vector, range(start, start + count)) for start in starts]


def joined(builder: Any, parts: list[Any]) -> Any:
    """The vector that `pieces` cut up."""
    if len(parts) == 1:
        return parts[0]
    low, high = joined(builder, parts[: len(parts) // 2]), joined(builder, parts[len(parts) // 2 :])
    return rearranged(builder, low, range(2 * low.type.count), high)
