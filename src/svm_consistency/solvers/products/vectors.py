"""Short vectors of floats for numba, which LLVM keeps in the registers of any processor.

numba vectorises innermost loops only, and so cannot keep sums in registers across a loop. The
functions here exist in compiled code alone. In + − * / and `if_above`, a number fills all lanes.
"""

import operator
import zlib
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.core.registry import cpu_target
from numba.extending import lower_builtin, models, register_model, type_callable

#: In a vector: two registers, so that four vectors keep both multiply-add units busy.
BYTES = 128 if "+avx512f" in cpu_target.target_context.codegen().magic_tuple()[-1] else 64

Lanes = Any  # a vector, in annotations
intrinsic: Any = numba.extending.intrinsic  # its own annotation counts the typing argument
_INT = ir.IntType(32)
_OPTIONS: dict[str, Any] = {"nogil": True, "fastmath": {"contract"}, "error_model": "numpy"}


def aligned_rows(count: int, length: int, dtype: Any) -> np.ndarray:
    """An empty matrix whose rows are whole vectors, none of which straddles two cache lines."""
    size = np.dtype(dtype).itemsize
    length += -length % (BYTES // size)
    space = np.empty(count * length + BYTES // size, dtype)
    start = -space.ctypes.data % BYTES // size
    return space[start : start + count * length].reshape(count, length)


def compile_loop(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile with fused multiply-adds only: reordering sums would void the rounding bounds."""
    return cached(numba.njit, function, **_OPTIONS)


def inline(function: Callable[..., Any]) -> Callable[..., Any]:
    """For a helper that allocates nothing. Counting its references would outlast its work."""
    options: dict[str, Any] = _OPTIONS | {
        "forceinline": True,
        "no_cpython_wrapper": True,
        "_nrt": False,
    }
    return numba.njit(**options)(function)


def cached(compiler: Callable[..., Any], function: Callable[..., Any], **options: Any) -> Any:
    """Compile with one of numba's decorators, and keep the result on disk where possible."""
    # The cache is named after the function, and would miss an edit to a file that it draws on.
    files = sorted(_files_of(function) | {__file__})
    function.__qualname__ += f"_{zlib.crc32(b''.join(Path(f).read_bytes() for f in files)):x}"
    try:
        return compiler(cache=True, **options)(function)
    except RuntimeError:  # no folder is writable
        return compiler(**options)(function)


def _files_of(function: Any) -> set[str]:
    """Its own file, and those of the compiled functions that it calls."""
    callees = (function.__globals__.get(name) for name in function.__code__.co_names)
    others = (_files_of(callee.py_func) for callee in callees if hasattr(callee, "py_func"))
    return {function.__code__.co_filename}.union(*others)


@intrinsic
def fused_multiply_add(_typing: Any, a: Any, b: Any, c: Any) -> Any:
    """a·b + c for three numbers, with a single rounding on any processor."""
    return a(a, b, c), lambda _context, builder, _signature, values: builder.fma(*values)


class Vector(types.Type):
    def __init__(self, dtype: types.Float) -> None:
        self.dtype, self.lanes = dtype, 8 * BYTES // dtype.bitwidth
        super().__init__(f"Vector({dtype})")


@register_model(Vector)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, vector: Vector) -> None:
        element = manager.lookup(vector.dtype).get_value_type()
        super().__init__(manager, vector, ir.VectorType(element, vector.lanes))


def _shuffle(builder: Any, a: Any, lanes: Sequence[int]) -> Any:
    return builder.shuffle_vector(a, a, ir.VectorType(_INT, len(lanes))(list(lanes)))


def _repeat(builder: Any, number: Any, count: int) -> Any:
    single = builder.insert_element(ir.VectorType(number.type, 1)(None), number, _INT(0))
    return _shuffle(builder, single, [0] * count)


def _lanewise(emit: Callable[..., Any]) -> Callable[..., Any]:
    """Code that turns the arguments into vectors and hands them to `emit`."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        vector = signature.return_type

        def as_vector(kind: Any, value: Any) -> Any:
            if not isinstance(kind, types.Number):
                return value
            return _repeat(builder, context.cast(builder, value, kind, vector.dtype), vector.lanes)

        return emit(builder, *map(as_vector, signature.args, values, strict=True))

    return generate


def _vector_among(a: Any, b: Any) -> Vector | None:
    return a if isinstance(a, Vector) else b if isinstance(b, Vector) else None


for _operator, _emit in [
    (operator.add, ir.IRBuilder.fadd),
    (operator.sub, ir.IRBuilder.fsub),
    (operator.mul, ir.IRBuilder.fmul),
    (operator.truediv, ir.IRBuilder.fdiv),
]:
    type_callable(_operator)(lambda _context: _vector_among)
    for _operands in [(Vector, Vector), (Vector, types.Number), (types.Number, Vector)]:
        lower_builtin(_operator, *_operands)(_lanewise(_emit))


@intrinsic
def width(_typing: Any, array: Any) -> Any:
    """The number of lanes at the array's precision, as a constant."""
    lanes = Vector(array.dtype).lanes
    return types.intp(array), lambda context, *_: context.get_constant(types.intp, lanes)


@intrinsic
def filled(_typing: Any, array: Any, number: Any) -> Lanes:
    """A vector of the array's precision, with this number in every lane."""
    return Vector(array.dtype)(array, number), _lanewise(lambda _builder, _array, lanes: lanes)


@intrinsic
def if_above(_typing: Any, a: Lanes, b: Lanes, then: Lanes, otherwise: Lanes) -> Lanes:
    """`then` in the lanes where a > b, and `otherwise` in the rest."""

    def emit(builder: Any, a: Any, b: Any, *choices: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", a, b), *choices)

    return (a if isinstance(a, Vector) else b)(a, b, then, otherwise), _lanewise(emit)


@intrinsic
def square_root(_typing: Any, a: Lanes) -> Lanes:
    """Correctly rounded, in each lane."""
    name = f"llvm.sqrt.v{a.lanes}f{a.dtype.bitwidth}"

    def emit(builder: Any, a: Any) -> Any:
        kind = ir.FunctionType(a.type, [a.type])
        return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), [a])

    return a(a), _lanewise(emit)


@intrinsic
def as_exponent(_typing: Any, a: Lanes) -> Lanes:
    """The powers of two whose biased exponents are the last bits of a."""
    integers = ir.VectorType(ir.IntType(a.dtype.bitwidth), a.lanes)
    places = integers([{32: 23, 64: 52}[a.dtype.bitwidth]] * a.lanes)

    def emit(builder: Any, a: Any) -> Any:
        return builder.bitcast(builder.shl(builder.bitcast(a, integers), places), a.type)

    return a(a), _lanewise(emit)


def _by_halving(emit: Callable[..., Any]) -> Callable[..., Any]:
    """Code that combines the halves of a vector by `emit`, until one number is left."""

    def generate(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        (a,) = values
        while half := a.type.count // 2:
            a = emit(builder, *(_shuffle(builder, a, range(k, k + half)) for k in (0, half)))
        return builder.extract_element(a, _INT(0))

    return generate


@intrinsic
def lane_sum(_typing: Any, a: Lanes) -> Any:
    """The sum of the lanes."""
    return a.dtype(a), _by_halving(ir.IRBuilder.fadd)


@intrinsic
def lane_max(_typing: Any, a: Lanes) -> Any:
    """The largest of the lanes, none of which is NaN."""

    def emit(builder: Any, a: Any, b: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", a, b), a, b)

    return a.dtype(a), _by_halving(emit)


def _locate(context: Any, builder: Any, signature: Any, values: Any) -> tuple[Any, Any]:
    """A pointer to the vector at an index, and the number of entries from there to the end."""
    kind = signature.args[0]
    if kind.layout != "C":
        raise TypeError(f"vectors need a contiguous array, not {kind}")
    array = context.make_array(kind)(context, builder, values[0])
    index = cgutils.unpack_tuple(builder, values[1])
    first = cgutils.get_item_pointer(context, builder, kind, array, index)
    pointer = builder.bitcast(first, context.get_value_type(Vector(kind.dtype)).as_pointer())
    return pointer, builder.sub(cgutils.unpack_tuple(builder, array.shape)[-1], index[-1])


@intrinsic
def load(_typing: Any, array: Any, index: Any) -> Lanes:
    """The entries from a tuple of indices on, along the last axis. They must all exist."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_locate(context, builder, signature, values)[0], align=1)

    return Vector(array.dtype)(array, index), generate


@intrinsic
def store(_typing: Any, array: Any, index: Any, a: Lanes) -> Any:
    """Write the entries that `load` reads."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[2], _locate(context, builder, signature, values)[0], align=1)

    return types.none(array, index, Vector(array.dtype)), generate


@intrinsic
def prefetch(_typing: Any, array: Any, index: Any) -> Any:
    """Begin to bring an entry into the cache. It need not exist."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        pointer = _locate(context, builder, signature, values)[0]
        kind = ir.FunctionType(ir.VoidType(), [pointer.type, _INT, _INT, _INT])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [pointer, _INT(0), _INT(3), _INT(1)])  # data, to read and keep

    return types.none(array, index), generate


def _within(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    """Load, or store if there is a third argument. The end of a row goes by way of the stack."""
    vector, is_load = Vector(signature.args[0].dtype), len(values) == 2
    pointer, count = _locate(context, builder, signature, values)
    kind = context.get_value_type(vector)
    spare, result = cgutils.alloca_once(builder, kind), cgutils.alloca_once(builder, kind)
    is_whole = builder.icmp_signed(">=", count, count.type(vector.lanes))
    with builder.if_else(is_whole, likely=True) as (whole, ragged):
        with whole:
            if is_load:
                builder.store(builder.load(pointer, align=1), result)
            else:
                builder.store(values[2], pointer, align=1)
        with ragged:
            builder.store(kind(None) if is_load else values[2], spare)
            count = builder.select(cgutils.is_neg_int(builder, count), count.type(0), count)
            ends = (spare, pointer) if is_load else (pointer, spare)
            cgutils.raw_memcpy(builder, *ends, count, BYTES // vector.lanes)
            builder.store(builder.load(spare), result)
    return builder.load(result) if is_load else None


@intrinsic
def load_within(_typing: Any, array: Any, index: Any) -> Lanes:
    """As `load`, with zeros for the entries past the end of the axis."""
    return Vector(array.dtype)(array, index), _within


@intrinsic
def store_within(_typing: Any, array: Any, index: Any, a: Lanes) -> Any:
    """Write the entries from a tuple of indices on, as far as the last axis goes."""
    return types.none(array, index, Vector(array.dtype)), _within
