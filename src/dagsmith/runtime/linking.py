"""A compiler for routines that leaves optimisation to the kernels that link them in.

Numba optimises every function and makes its machine code, and then does both again in each
caller. Routines are never called from Python, and skipping that takes a third off the first
run's wait. It leans on Numba's internals; every test of a kernel exercises it.
"""

from typing import Any

from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler


class _Library(JITCodeLibrary):  # type: ignore[misc]
    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class LinkOnlyCompiler(Compiler):  # type: ignore[misc]
    def compile_extra(self, function: Any) -> Any:
        context = self.state.targetctx
        self.state.flags.no_compile = True
        self.state.library = _Library(context.codegen(), function.__qualname__)
        result = super().compile_extra(function)
        # Callers find the code by its entry point, which must be a unique built-in function.
        entry_point = bytearray().clear
        context.insert_user_function(entry_point, result.fndesc, [result.library])
        return result._replace(entry_point=entry_point)
