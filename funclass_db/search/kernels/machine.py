"""Pointers, prefetching and vectors for the kernels, as LLVM IR that suits any processor.

A vector of bytes has BLOCK lanes, and a vector of wider integers has LANES.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_jitable, register_model

from ..layout import BLOCK, LANES, PLANES

Function = TypeVar("Function", bound=Callable[..., Any])
OPTIONS: dict[str, Any] = {"error_model": "numpy", "_nrt": False}
_I32, _I64 = ir.IntType(32), ir.IntType(64)


def kernel(function: Function) -> Function:
    """Compile once for each set of argument types, and not again for each literal value."""
    compiler = register_jitable(no_cpython_wrapper=True, no_cfunc_wrapper=True, **OPTIONS)
    return compiler(function)


class Vector(types.Type):
    def __init__(self, element: Any) -> None:
        bits = element.bitwidth
        self.ir = ir.VectorType(ir.IntType(bits), BLOCK if bits == 8 else LANES)
        super().__init__(f"Vector{bits}")


register_model(Vector)(lambda manager, vector: models.PrimitiveModel(manager, vector, vector.ir))


def _operation(result: Callable[..., Any]) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Make an intrinsic of `emit(builder, *values)`; `result` maps argument types to its type."""

    def define(emit: Callable[..., Any]) -> Callable[..., Any]:
        def typed(*given: Any) -> Any:
            def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
                value = emit(builder, *values)
                return context.get_dummy_value() if value is None else value

            wide = [types.int64 if isinstance(kind, types.Integer) else kind for kind in given]
            return result(*wide)(*wide), generate

        # Numba binds arguments by the signature, so it has to be spelled out.
        by_count = {
            1: lambda context, a: typed(a),
            2: lambda context, a, b: typed(a, b),
            3: lambda context, a, b, c: typed(a, b, c),
        }
        return cast(Callable[..., Any], intrinsic(by_count[emit.__code__.co_argcount - 1]))

    return define


_like_first = _operation(lambda first, *_: first)
_integer = _operation(lambda *_: types.int64)
_effect = _operation(lambda *_: types.none)
_pointed_vector = _operation(lambda pointer, *_: Vector(pointer.dtype))


def _llvm(builder: Any, name: str, result: Any, *values: Any) -> Any:
    kind = values[0].type
    suffix = f"v{kind.count}{kind.element}" if isinstance(kind, ir.VectorType) else str(kind)
    signature = ir.FunctionType(result, [value.type for value in values])
    function = cgutils.get_or_insert_function(builder.module, signature, f"llvm.{name}.{suffix}")
    return builder.call(function, values)


def _vector_at(builder: Any, pointer: Any, offset: Any, lanes: int = 0) -> Any:
    element = pointer.type.pointee
    vector = ir.VectorType(element, lanes or (BLOCK if element.width == 8 else LANES))
    return builder.bitcast(builder.gep(pointer, [offset]), vector.as_pointer())


def _shuffle(builder: Any, first: Any, second: Any, source: Callable[[int], int]) -> Any:
    lanes = first.type.count
    order = ir.Constant(ir.VectorType(_I32, lanes), [source(lane) for lane in range(lanes)])
    return builder.shuffle_vector(first, second, order)


def _splat(builder: Any, vector: Any, number: Any) -> Any:
    value = builder.trunc(number, vector.element)
    first = builder.insert_element(ir.Constant(vector, None), value, _I32(0))
    return _shuffle(builder, first, first, lambda _: 0)


def _larger(builder: Any, first: Any, second: Any) -> Any:
    return builder.select(builder.icmp_signed(">", first, second), first, second)


@_like_first
def larger(builder: Any, first: Any, second: Any) -> Any:
    """Of two integers or vectors. Unlike `max`, it costs Numba no function to compile."""
    return _larger(builder, first, second)


@_like_first
def smaller(builder: Any, first: Any, second: Any) -> Any:
    return builder.select(builder.icmp_signed("<", first, second), first, second)


@_integer
def at(builder: Any, pointer: Any, offset: Any) -> Any:
    """An unsigned element as int64, which keeps Numba from mixing signs into floats."""
    return builder.zext(builder.load(builder.gep(pointer, [offset])), _I64)


@_like_first
def advance(builder: Any, pointer: Any, offset: Any) -> Any:
    return builder.gep(pointer, [offset])


@_operation(lambda _: types.CPointer(types.int64))
def stack_words(builder: Any, count: Any) -> Any:
    """Uninitialised words that last until the calling kernel returns."""
    return builder.alloca(_I64, count)


@_operation(lambda _: types.CPointer(types.int8))
def stack_bytes(builder: Any, count: Any) -> Any:
    return builder.alloca(ir.IntType(8), count)


@_effect
def prefetch(builder: Any, pointer: Any, offset: Any) -> None:
    address = builder.bitcast(builder.gep(pointer, [offset]), cgutils.voidptr_t)
    signature = ir.FunctionType(ir.VoidType(), [address.type, _I32, _I32, _I32])
    function = cgutils.get_or_insert_function(builder.module, signature, "llvm.prefetch.p0")
    builder.call(function, [address, _I32(0), _I32(3), _I32(1)])


@_integer
def lowest_bit(builder: Any, bits: Any) -> Any:
    return builder.cttz(bits, cgutils.true_bit)


@_pointed_vector
def load(builder: Any, pointer: Any, offset: Any) -> Any:
    return builder.load(_vector_at(builder, pointer, offset), align=1)


@_effect
def store(builder: Any, pointer: Any, offset: Any, vector: Any) -> None:
    builder.store(vector, _vector_at(builder, pointer, offset), align=1)


@_pointed_vector
def splat(builder: Any, pointer: Any, number: Any) -> Any:
    """A vector of the pointer's element type with the number in every lane."""
    return _splat(builder, _vector_at(builder, pointer, _I64(0)).type.pointee, number)


@_like_first
def lane_numbers(builder: Any, like: Any) -> Any:
    return ir.Constant(like.type, list(range(like.type.count)))


@_like_first
def plus(builder: Any, first: Any, second: Any) -> Any:
    return builder.add(first, second)


@_like_first
def minus(builder: Any, first: Any, second: Any) -> Any:
    return builder.sub(first, second)


@_like_first
def plus_bytes(builder: Any, vector: Any, pointer: Any, offset: Any) -> Any:
    """Add a signed byte from memory to each lane."""
    loaded = builder.load(_vector_at(builder, pointer, offset, vector.type.count), align=1)
    return builder.add(vector, builder.sext(loaded, vector.type))


@_like_first
def shift_down(builder: Any, vector: Any, following: Any) -> Any:
    return _shuffle(builder, vector, following, lambda lane: lane + 1)


@_like_first
def last_everywhere(builder: Any, vector: Any) -> Any:
    return _shuffle(builder, vector, vector, lambda _: LANES - 1)


@_like_first
def running_maximum(builder: Any, vector: Any) -> Any:
    """Sklansky's scan: at each size, the upper half of a group takes the lower half's last."""
    for level in range(LANES.bit_length() - 1):

        def source(lane: int, half: int = 1 << level) -> int:
            return lane // half * half - 1 if lane & half else lane

        vector = _larger(builder, vector, _shuffle(builder, vector, vector, source))
    return vector


@_integer
def largest_lane(builder: Any, vector: Any) -> Any:
    return builder.sext(_llvm(builder, "vector.reduce.smax", vector.type.element, vector), _I64)


@_integer
def lanes_reaching(builder: Any, vector: Any, least: Any) -> Any:
    """One bit for each lane that holds at least this number."""
    reached = builder.icmp_signed(">=", vector, _splat(builder, vector.type, least))
    return builder.zext(builder.bitcast(reached, ir.IntType(vector.type.count)), _I64)


@_pointed_vector
def sum_nibble_scores(builder: Any, planes: Any, tables: Any) -> Any:
    """In each lane, the saturating sum of a score for both halves of each plane's byte.

    Each half has its own table of 16 scores, and LLVM makes each look-up one byte shuffle.
    """
    total = None
    for half in range(2 * PLANES):
        packed = builder.load(_vector_at(builder, planes, _I64(half // 2 * BLOCK)), align=1)
        table = builder.load(_vector_at(builder, tables, _I64(half * 16)), align=1)
        shifted = builder.lshr(packed, _splat(builder, packed.type, _I64(half % 2 * 4)))
        nibbles = builder.and_(shifted, _splat(builder, packed.type, _I64(15)))
        scores = ir.Constant(table.type, None)
        for lane in map(_I32, range(BLOCK)):
            score = builder.extract_element(table, builder.extract_element(nibbles, lane))
            scores = builder.insert_element(scores, score, lane)
        total = _llvm(builder, "sadd.sat", scores.type, total, scores) if half else scores
    return total
