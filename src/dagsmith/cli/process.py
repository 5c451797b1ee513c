"""Settings that suit a process which runs one command and exits."""

import gc
import math
import signal
import sys
import time
from typing import NoReturn

from dagsmith.cli.main import main

_GRACE_SECONDS = 2.0


def launch() -> NoReturn:
    # Imports make many objects and no garbage, so frequent collections only slow the start.
    gc.set_threshold(500_000)
    _merge_repeated_interrupts()
    code = main()
    gc.freeze()  # Spares the interpreter a last collection over all of Numba.
    sys.exit(code)


def _merge_repeated_interrupts() -> None:
    """Fingers and `timeout` send Ctrl-C twice, and the second must not lose the best network."""
    last = -math.inf

    def interrupt(*_: object) -> None:
        nonlocal last
        if time.monotonic() - last > _GRACE_SECONDS:
            last = time.monotonic()
            raise KeyboardInterrupt

    signal.signal(signal.SIGINT, interrupt)
