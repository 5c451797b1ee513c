"""Sixteen 64-bit numbers as one value, which LLVM maps to whatever vectors the processor has.

The hot loops here are too short, or leave too early, for automatic vectorisation. Lanes take
`+`, `-`, `*`, `&` and `<<`, with other lanes or with a scalar on the right. Arrays are flat and
contiguous, and nothing checks their bounds.
"""

import operator
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import models, overload, register_model

from dagsmith.runtime.arrays import Longs
from dagsmith.runtime.bits import instruction

LANES = 16

Lanes = Any


def aligned_words(count: int) -> Longs:
    """Zeros that start on a cache line. A load that straddles two lines costs double."""
    room = np.zeros(count + 8, np.int64)
    return room[-room.ctypes.data % 64 // 8 :][:count]


class _LanesType(types.Type):  # type: ignore[misc]
    def __init__(self, element: Any) -> None:
        self.element = element
        super().__init__(f"Lanes({element})")


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, lanes: _LanesType) -> None:
        element = manager.lookup(lanes.element).get_value_type()
        super().__init__(manager, lanes, ir.VectorType(element, LANES))


def _broadcast(builder: Any, scalar: Any) -> Any:
    vector = ir.Constant(ir.VectorType(scalar.type, LANES), None)
    first = builder.insert_element(vector, scalar, ir.IntType(32)(0))
    zeros = ir.Constant(ir.VectorType(ir.IntType(32), LANES), None)
    return builder.shuffle_vector(first, vector, zeros)


def _element_at(context: Any, builder: Any, array_type: Any, array: Any, start: Any) -> Any:
    return builder.gep(context.make_array(array_type)(context, builder, array).data, [start])


@instruction
def splat(_context: Any, scalar: Any) -> Any:
    """The same number in every lane."""
    element = types.float64 if isinstance(scalar, types.Float) else types.int64
    return _LanesType(element)(element), lambda _, builder, __, values: _broadcast(builder, *values)


@instruction
def load(_context: Any, array: Any, start: Any) -> Any:
    """`array[start : start + LANES]`."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        vector = context.get_value_type(signature.return_type)
        first = _element_at(context, builder, array, *values)
        return builder.load(builder.bitcast(first, vector.as_pointer()), align=8)

    return _LanesType(array.dtype)(array, types.int64), generate


@instruction
def store(_context: Any, array: Any, start: Any, lanes: Any) -> Any:
    """`array[start : start + LANES] = lanes`."""

    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        first = _element_at(context, builder, array, values[0], values[1])
        builder.store(values[2], builder.bitcast(first, values[2].type.as_pointer()), align=8)
        return context.get_dummy_value()

    return types.none(array, types.int64, lanes), generate


@instruction
def gather(_context: Any, array: Any, start: Any, offsets: Any) -> Any:
    """`array[start + offsets]`."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        first = _element_at(context, builder, array, values[0], values[1])
        gathered = ir.Constant(context.get_value_type(signature.return_type), None)
        for lane in map(ir.IntType(32), range(LANES)):
            offset = builder.extract_element(values[2], lane)
            found = builder.load(builder.gep(first, [offset]))
            gathered = builder.insert_element(gathered, found, lane)
        return gathered

    return _LanesType(array.dtype)(array, types.int64, offsets), generate


@instruction
def popcounts(_context: Any, lanes: Any) -> Any:
    """The number of set bits in each lane."""

    def generate(_: Any, builder: Any, __: Any, values: Any) -> Any:
        signature = ir.FunctionType(values[0].type, [values[0].type])
        name = f"llvm.ctpop.v{LANES}i64"
        return builder.call(cgutils.get_or_insert_function(builder.module, signature, name), values)

    return lanes(lanes), generate


@instruction
def lane_sum(_context: Any, lanes: Any) -> Any:
    """The sum of the floats, added in the same order on every processor."""

    def generate(_: Any, builder: Any, __: Any, values: Any) -> Any:
        total, distance = values[0], LANES // 2
        while distance:
            partners = [lane ^ distance for lane in range(LANES)]
            partners = ir.Constant(ir.VectorType(ir.IntType(32), LANES), partners)
            total = builder.fadd(total, builder.shuffle_vector(total, total, partners))
            distance //= 2
        return builder.extract_element(total, ir.IntType(32)(0))

    return types.float64(lanes), generate


def _as_word(builder: Any, flags: Any) -> Any:
    return builder.zext(builder.bitcast(flags, ir.IntType(LANES)), ir.IntType(64))


@instruction
def zero_lanes(_context: Any, lanes: Any) -> Any:
    """A word whose bit i says that lane i is zero."""

    def generate(_: Any, builder: Any, __: Any, values: Any) -> Any:
        zeros = ir.Constant(values[0].type, None)
        return _as_word(builder, builder.icmp_signed("==", values[0], zeros))

    return types.int64(lanes), generate


@instruction
def lesser_lanes(_context: Any, left: Any, right: Any) -> Any:
    """A word whose bit i says that the float on the left is the lesser in lane i."""

    def generate(_: Any, builder: Any, __: Any, values: Any) -> Any:
        return _as_word(builder, builder.fcmp_ordered("<", *values))

    return types.int64(left, right), generate


@instruction
def minimum(_context: Any, left: Any, right: Any) -> Any:
    """The lesser float in each lane."""

    def generate(_: Any, builder: Any, __: Any, values: Any) -> Any:
        return builder.select(builder.fcmp_ordered("<", *values), *values)

    return left(left, right), generate


@instruction
def where_at_least(_context: Any, counts: Any, least: Any, then: Any, otherwise: Any) -> Any:
    """`np.where(counts >= least, then, otherwise)`, for a scalar `least`."""

    def generate(_: Any, builder: Any, __: Any, values: Any) -> Any:
        enough = builder.icmp_signed(">=", values[0], _broadcast(builder, values[1]))
        return builder.select(enough, values[2], values[3])

    return then(counts, types.int64, then, otherwise), generate


def _define_operator(symbols: list[Any], for_integers: str, for_floats: str = "") -> None:
    @instruction
    def apply(_context: Any, left: Any, right: Any) -> Any:
        scalar = not isinstance(right, _LanesType)

        def generate(_: Any, builder: Any, __: Any, values: Any) -> Any:
            emit = getattr(builder, for_floats if left.element == types.float64 else for_integers)
            return emit(values[0], _broadcast(builder, values[1]) if scalar else values[1])

        return left(left, left.element if scalar else right), generate

    def choose(left: Any, right: Any) -> Any:
        return (lambda left, right: apply(left, right)) if isinstance(left, _LanesType) else None

    for symbol in symbols:
        overload(symbol, strict=False, jit_options={"forceinline": True})(choose)


_define_operator([operator.add, operator.iadd], "add", "fadd")
_define_operator([operator.sub, operator.isub], "sub", "fsub")
_define_operator([operator.mul], "mul", "fmul")
_define_operator([operator.and_], "and_")
_define_operator([operator.lshift], "shl")
