"""Machine instructions that Numba does not expose. Words are signed 64-bit integers."""

from collections.abc import Callable
from typing import Any, cast

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from dagsmith.runtime.arrays import Longs

# A routine is compiled afresh for each mix of integer types that it is called with.
widen: Callable[[Any], int] = cast(Any, np.int64)


def instruction(definition: Callable[..., Any]) -> Callable[..., Any]:
    """Register a function that returns a signature and a generator of LLVM code."""
    return intrinsic(definition)


@instruction
def popcount(_context: Any, word: Any) -> Any:
    """The number of set bits."""
    return types.int64(types.int64), lambda _, builder, __, values: builder.ctpop(values[0])


@instruction
def lowest_bit(_context: Any, word: Any) -> Any:
    """The index of the lowest set bit; 64 when there is none."""

    def generate(_: Any, builder: Any, __: Any, values: Any) -> Any:
        return builder.cttz(values[0], ir.Constant(ir.IntType(1), 0))

    return types.int64(types.int64), generate


@instruction
def _atomic_first(_context: Any, array: Any) -> Any:
    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        data = context.make_array(array)(context, builder, values[0]).data
        return builder.load_atomic(data, "monotonic", 8)

    return types.int64(array), generate


# A plain read of the flag would be hoisted out of the loop that polls it.
is_raised: Callable[[Longs], int] = _atomic_first
