"""Settings that suit a process which runs one command and exits."""

import gc
import sys
from typing import NoReturn

from dagsmith.cli.main import main


def launch() -> NoReturn:
    # Imports make many objects and no garbage, so frequent collections only slow the start.
    gc.set_threshold(500_000)
    # Where SciPy is installed, Numba spends a tenth of a second loading a BLAS that no kernel uses.
    sys.modules["scipy.linalg.cython_blas"] = None  # type: ignore[assignment]
    code = main()
    gc.freeze()  # Spares the interpreter a last collection over all of Numba.
    sys.exit(code)
