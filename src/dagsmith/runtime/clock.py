"""A stopwatch that stands still while Numba compiles or loads machine code."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from numba.core import event


class _CompilerTime(event.Listener):  # type: ignore[misc]
    """Wall time during which any thread has held, or waited for, Numba's compiler lock."""

    def __init__(self) -> None:
        # Replaced whole, so that a reader on another thread never sees half an update.
        self._state = (0, 0.0, 0.0)  # Holders, when the first arrived, seconds before that.

    def on_start(self, _: Any) -> None:
        now = time.perf_counter()
        holders, since, earlier = self._state
        self._state = (holders + 1, since if holders else now, earlier)

    def on_end(self, _: Any) -> None:
        now = time.perf_counter()
        holders, since, earlier = self._state
        self._state = (holders - 1, now, earlier + now - since)

    def working_time(self) -> float:
        holders, since, earlier = self._state
        return (since if holders else time.perf_counter()) - earlier


_compiler_time = _CompilerTime()
event.register("numba:compiler_lock", _compiler_time)


class Clock:
    """Seconds since its creation, without those spent in the compiler."""

    def __init__(self) -> None:
        self._start = _compiler_time.working_time()

    @property
    def seconds(self) -> float:
        return _compiler_time.working_time() - self._start


@contextmanager
def on_compiling(notify: Callable[[], None]) -> Iterator[None]:
    """Call `notify` whenever a kernel has to be compiled because it is not in the cache."""

    class Notifier(event.Listener):  # type: ignore[misc]
        def on_start(self, _: Any) -> None:
            notify()

        def on_end(self, _: Any) -> None:
            pass

    with event.install_listener("numba:compile", Notifier()):
        yield
