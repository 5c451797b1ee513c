"""The decorators through which all compiled code goes.

Compiled code releases the GIL and keeps no reference counts, so it cannot allocate or return
arrays: Python allocates, and kernels fill.
"""

import functools
from collections.abc import Callable, Mapping
from types import ModuleType
from typing import Any, cast

import numba
from numba.core.cpu_options import FastMathOptions
from numba.extending import overload

from dagsmith.runtime.cache import KernelCache
from dagsmith.runtime.linking import LinkOnlyCompiler

# `_nrt` is private to Numba. Reference counts make a call that takes a tuple of arrays 25 times
# slower, so it is worth the test that guards it.
_OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


def kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile `function` on its first call from Python, and keep the machine code on disk."""
    compiled = numba.njit(**_OPTIONS)(function)
    compiled._cache = KernelCache(function)
    return cast(Function, compiled)


def routine[Function: Callable[..., Any]](function: Function) -> Function:
    """Make `function` callable from compiled code. It has no Python entry to compile."""
    return _register(function, lambda *_: function)


def inlined[Function: Callable[..., Any]](function: Function) -> Function:
    """A routine so short and so hot that passing its arguments would cost more than its body."""
    return _register(function, lambda *_: function, forceinline=True)


def summing[Function: Callable[..., Any]](function: Function) -> Function:
    """A routine whose sums may be added up in any order, which lets them be vectorised."""
    return _register(function, lambda *_: function, fastmath=FastMathOptions({"reassoc"}))


def slicing[Function: Callable[..., Any]](function: Function) -> Function:
    """A one-line routine that returns part of an array, which Numba allows only if it is checked
    as if it kept reference counts. It is then pasted into its caller, which keeps none."""
    choose = functools.wraps(function)(lambda *_: function)
    overload(function, jit_options={"_nrt": True}, inline="always")(choose)
    return function


def by_class(homes: Mapping[Any, ModuleType], name: str, *, is_inlined: bool = False) -> Any:
    """The routine `name`, from the module that is home to its first argument's NamedTuple class."""
    implementations = {kind: getattr(home, name) for kind, home in homes.items()}

    def method(*arguments: Any) -> Any:
        return implementations[type(arguments[0])](*arguments)

    def choose(receiver: Any, *_: Any) -> Any:
        return implementations[receiver.instance_class]

    return _register(method, choose, forceinline=is_inlined)


def _register[Function: Callable[..., Any]](
    function: Function, choose: Callable[..., Any], **options: Any
) -> Function:
    linking = {"pipeline_class": LinkOnlyCompiler}
    overload(function, jit_options=_OPTIONS | options | linking, strict=False)(choose)
    return function
