"""One supervised piece of work: its threads, its deadline and its way of being stopped."""

import math
import os
import threading
import weakref
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from functools import partial
from types import MethodType
from typing import Any

import numpy as np

from dagsmith.runtime.clock import Clock
from dagsmith.runtime.errors import InputError, check_amount, check_count
from dagsmith.runtime.memory import LEAST_ALLOWANCE, allowance, parse_size
from dagsmith.runtime.workers import Status, Stop, Threads, Workers, as_finished

_POLL_SECONDS = 0.01
_LEAST_SECONDS = 0.05


class StoppedError(Exception):
    """Unwinds work that has been told to stop."""


class Run:
    """Runs work off the calling thread, which stays free to watch the clock and Ctrl-C.

    The time limit counts from the creation of the run. Kernels poll `stop_flag` and return
    early with what they have; the next `map` or `check` then unwinds the Python around them.
    """

    def __init__(
        self,
        time_limit: float | None = None,
        threads: int | None = None,
        memory_limit: float | str | None = None,
        *,
        outer: Stop | None = None,
        cluster: Workers | None = None,
    ) -> None:
        if time_limit is not None:
            check_amount("the time limit", time_limit)
        if threads is not None:
            check_count("the number of threads", threads, least=1)
        self.time_limit = time_limit
        self.cap = math.inf  # Seconds. Unlike a time limit, no search tries to use them all.
        self.cluster = cluster
        self.threads = threads or os.process_cpu_count() or 1
        self.memory_limit = None if memory_limit is None else parse_size(memory_limit)
        self.was_short_of_memory = False
        self.clock = Clock()
        self.stop_flag = np.zeros(1, np.int64)
        self.status: Status = "finished"
        self._outer = outer  # Whose stop is this one's too.
        self._pool = ThreadPoolExecutor(self.threads, "dagsmith")

    @property
    def stopped(self) -> bool:
        return bool(self.stop_flag[0])

    @property
    def slots(self) -> int:
        """How many jobs `spread` runs at once."""
        return self.threads if self.cluster is None else self.cluster.threads

    def stop(self, status: Status) -> None:
        """Ask the work to stop. The first reason given stands."""
        if not self.stopped:
            self.status = status
            self.stop_flag[0] = 1

    def part(self, share: float) -> Run:
        """A run for one stage of this work, which ends when a share of the time limit is spent."""
        left = self.time_limit and max(share * self.time_limit - self.clock.seconds, _LEAST_SECONDS)
        stage = Run(left, self.threads, outer=self._outer, cluster=self.cluster)
        stage.memory_limit, stage.cap = self.memory_limit, self.cap - self.clock.seconds
        return stage

    def has_room(self, size: float) -> bool:
        """Whether so many more bytes may be taken. A refusal is remembered."""
        fits = size <= LEAST_ALLOWANCE or size <= allowance(self.memory_limit)
        self.was_short_of_memory |= not fits
        return fits

    def check(self) -> None:
        if self.stopped:
            raise StoppedError

    def map[Item, Value](self, task: Callable[[Item], Value], items: Iterable[Item]) -> list[Value]:
        """Apply `task` to the items across the threads. Results keep the order of the items."""
        return list(self.stream(task, items))

    def stream[Item, Value](
        self, task: Callable[[Item], Value], items: Iterable[Item]
    ) -> Iterator[Value]:
        """As `map`, but each result is given soon after those before it are ready."""
        self.check()
        # Threads draw from one iterator: a future per item would cost more than many tasks do.
        pending = enumerate(list(items))
        results: dict[int, Value] = {}

        def drain() -> None:
            for place, item in pending:
                results[place] = task(item)

        helpers = [self._pool.submit(drain) for _ in range(self.threads - 1)]
        given = 0
        for place, item in pending:
            results[place] = task(item)
            while given in results:
                yield results.pop(given)
                given += 1
        for helper in helpers:
            helper.result()
        yield from (results[place] for place in sorted(results))

    def spread[Shared, Item, Value](
        self, task: Callable[[Shared, Item, Run], Value], shared: Shared, items: Iterable[Item]
    ) -> Iterator[tuple[Item, Value]]:
        """Whole jobs, on the cluster if there is one, in the order that they finish.

        Each job gets a run of its own on one thread, which a stop of this one stops. A job that
        has nothing by then gives no result.
        """
        workers = self.cluster or Threads(self.threads)
        return filter(None, as_finished(workers, partial(_attempt, task), shared, items, self))

    def supervise(self, work: Callable[[], None], tick: Callable[[], None] = lambda: None) -> None:
        """Do `work` until it ends or is stopped, calling `tick` on this thread meanwhile."""
        with self._pool, ThreadPoolExecutor(1, "dagsmith") as lead:
            future = lead.submit(work)
            try:
                while not future.done():
                    if self.clock.seconds >= (self.time_limit or self.cap):
                        self.stop("time_limit")
                    if self._outer and self._outer.stopped:
                        self.stop(self._outer.status)
                    tick()
                    wait([future], _POLL_SECONDS)
            except KeyboardInterrupt:
                self.stop("interrupted")
            finally:
                self.stop_flag[0] = 1
        with suppress(StoppedError):
            future.result()
        tick()


def _attempt[Shared, Item, Value](
    task: Callable[[Shared, Item, Run], Value], shared: Shared, item: Item, outer: Stop
) -> tuple[Item, Value] | None:
    try:
        return None if outer.stopped else (item, task(shared, item, Run(threads=1, outer=outer)))
    except InputError, KeyboardInterrupt, StoppedError:
        if outer.stopped:
            return None
        raise


def weakly[Value](method: Callable[[], Value]) -> Callable[[], Value]:
    """A method for a part of its own object to hold. A cycle would keep their large arrays until
    the collector came by, which counts objects and not bytes."""
    reference: Any = weakref.WeakMethod(method)
    return lambda: reference()()


class PerThread[Value]:
    """A scratch value that each thread makes for itself on first use."""

    def __init__(self, make: Callable[[], Value]) -> None:
        self._make = weakly(make) if isinstance(make, MethodType) else make
        self._made: dict[int, Value] = {}

    def get(self) -> Value:
        thread = threading.get_ident()
        if thread not in self._made:
            self._made[thread] = self._make()
        return self._made[thread]

    def all(self) -> list[Value]:
        return list(self._made.values())
