"""A second process that compiles a first run's later stages, since Numba uses one core."""

import functools
import os
import subprocess
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from dagsmith.runtime.clock import on_compiling

_PROGRAM = "from dagsmith.api.precompile import compile_auto; compile_auto()"


@contextmanager
def head_start(options: Namespace) -> Iterator[None]:
    """The process starts at the first kernel that the cache lacks, and ends with the block."""

    @functools.cache
    def start() -> None:
        threads = getattr(options, "threads", None) or os.process_cpu_count() or 1
        if threads > 1 and options.algorithm.lower() in ("auto", "anneal"):
            silence = subprocess.DEVNULL
            # -P keeps the modules of the user's folder from being imported.
            command = [sys.executable, "-P", "-c", _PROGRAM]
            helper = subprocess.Popen(command, stdin=silence, stdout=silence, stderr=silence)
            stack.enter_context(helper)
            stack.callback(helper.kill)

    with ExitStack() as stack, on_compiling(start):
        yield
