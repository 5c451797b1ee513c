"""Machine code on disk: one file for each kernel, signature and processor.

Numba's own cache will not do. It misses a change to a routine in another file, numbers its files
through an index that two processes can race for, ignores a folder that is read-only, and loads the
whole compiler before the first hit. This leans on Numba's internals, and tests guard each use.
"""

import functools
import hashlib
import os
import pickle
import re
import sys
import uuid
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import llvmlite
import numba
import platformdirs
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.serialize import dumps

_OWN_IMPORT = re.compile(r"^from (dagsmith[\w.]*) import ([\w, ]*)", re.MULTILINE)
_TOOLS = sys.implementation.cache_tag, numba.__version__, llvmlite.__version__


@functools.cache
def cache_folder() -> Path:
    return Path(os.environ.get("DAGSMITH_CACHE_DIR") or platformdirs.user_cache_dir("dagsmith"))


class KernelCache(NullCache):  # type: ignore[misc]
    def __init__(self, function: Callable[..., Any]) -> None:
        self._name = f"{function.__module__}.{function.__name__}"
        # Now, since an upgrade may replace the source while this process runs.
        self._source = _fingerprint(function.__module__), function.__qualname__

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            content = self._path(signature, context.codegen()).read_bytes()
        except OSError:
            return None
        checksum, pickled = content[:32], content[32:]
        if hashlib.sha256(pickled).digest() != checksum:
            return None  # A power cut can leave a file short even after its renaming.
        saved_for, parts = pickle.loads(pickled)
        return CompileResult._rebuild(context, *parts) if saved_for == signature else None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if compiled.library.has_dynamic_globals:
            raise RuntimeError(f"{self._name} holds an address, and so cannot be saved")
        path, pickled = (
            self._path(signature, compiled.codegen),
            dumps((signature, compiled._reduce())),
        )
        draft = path.with_name(uuid.uuid4().hex)
        with suppress(OSError):  # Without a cache everything works, only later.
            path.parent.mkdir(parents=True, exist_ok=True)
            draft.write_bytes(hashlib.sha256(pickled).digest() + pickled)
            draft.replace(path)

    def _path(self, signature: Any, codegen: Any) -> Path:
        key = repr((self._source, signature, codegen.magic_tuple(), _TOOLS))
        return cache_folder() / f"{self._name}-{hashlib.sha256(key.encode()).hexdigest()[:20]}"


@functools.cache
def _fingerprint(module: str) -> str:
    """A hash of a module's source and of all that it imports from this package."""
    source = Path(str(sys.modules[module].__file__)).read_bytes()
    digest = hashlib.sha256(source)
    for package, names in _OWN_IMPORT.findall(source.decode()):
        for imported in (package, *(f"{package}.{name}" for name in names.split(", "))):
            if imported in sys.modules:
                digest.update(_fingerprint(imported).encode())
    return digest.hexdigest()
