"""The decorators through which all compiled code goes.

Compiled code releases the GIL and keeps no reference counts, so it cannot allocate or return
arrays: Python allocates, and kernels fill.
"""

import functools
import hashlib
import os
import re
import sys
import tempfile
from collections.abc import Callable, Mapping
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar, cast

import numba
import platformdirs
from numba.core.cpu_options import FastMathOptions
from numba.extending import overload

from dagsmith.runtime.linking import LinkOnlyCompiler

Function = TypeVar("Function", bound=Callable[..., Any])

# `_nrt` is private to Numba. Reference counts make a call that takes a tuple of arrays 25 times
# slower, so it is worth the test that guards it.
_OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
_OWN_IMPORT = re.compile(r"^from (dagsmith[\w.]*) import ([\w, ]*)", re.MULTILINE)


def kernel(function: Function) -> Function:
    """Compile `function` on its first call from Python, and keep the machine code on disk."""
    compiled = numba.njit(**_OPTIONS)(function)
    root = _cache_root()
    if root is not None:
        # Numba reads the folder here, once. Other libraries keep their own setting.
        theirs = numba.config.CACHE_DIR
        numba.config.CACHE_DIR = str(root / _fingerprint(function.__module__))
        try:
            compiled.enable_caching()
        finally:
            numba.config.CACHE_DIR = theirs
    return cast(Function, compiled)


def routine(function: Function) -> Function:
    """Make `function` callable from compiled code. It has no Python entry to compile."""
    return _register(function, lambda *_: function)


def inlined(function: Function) -> Function:
    """A routine so short and so hot that passing its arguments would cost more than its body."""
    return _register(function, lambda *_: function, forceinline=True)


def summing(function: Function) -> Function:
    """A routine whose sums may be added up in any order, which lets them be vectorised."""
    return _register(function, lambda *_: function, fastmath=FastMathOptions({"reassoc"}))


def slicing(function: Function) -> Function:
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


def _register(function: Function, choose: Callable[..., Any], **options: Any) -> Function:
    linking = {"pipeline_class": LinkOnlyCompiler}
    overload(function, jit_options=_OPTIONS | options | linking, strict=False)(choose)
    return function


@functools.cache
def _cache_root() -> Path | None:
    """The folder for machine code, or None where nothing can be written."""
    root = Path(os.environ.get("DAGSMITH_CACHE_DIR") or platformdirs.user_cache_dir("dagsmith"))
    try:
        root.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=root).close()
    except OSError:
        return None
    return root


@functools.cache
def _fingerprint(module: str) -> str:
    """A hash of a module's source and of all that it imports from this package.

    Numba notices a change to a kernel's own file only, and would run a stale copy of a routine
    from another.
    """
    source = Path(str(sys.modules[module].__file__)).read_bytes()
    digest = hashlib.sha256(source)
    for package, names in _OWN_IMPORT.findall(source.decode()):
        for imported in (package, *(f"{package}.{name}" for name in names.split(", "))):
            if imported in sys.modules:
                digest.update(_fingerprint(imported).encode())
    return digest.hexdigest()[:16]
