"""Calling a Python function from a kernel, through a function pointer."""

import ctypes
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types

from dagsmith.runtime.bits import instruction

_SIGNATURE = ctypes.CFUNCTYPE(ctypes.c_double, ctypes.c_int64)


class Callbacks:
    """Kernels hold only addresses, so this keeps the functions alive. They must not raise."""

    def __init__(self) -> None:
        self._alive: list[Any] = []

    def address_of(self, function: Callable[[int], float]) -> int:
        self._alive.append(pointer := _SIGNATURE(function))
        return ctypes.cast(pointer, ctypes.c_void_p).value or 0


@instruction
def call_back(_context: Any, address: Any, argument: Any) -> Any:
    def generate(_: Any, builder: Any, __: Any, values: Any) -> Any:
        pointer = ir.FunctionType(ir.DoubleType(), [ir.IntType(64)]).as_pointer()
        return builder.call(builder.inttoptr(values[0], pointer), [values[1]])

    return types.float64(types.int64, types.int64), generate
