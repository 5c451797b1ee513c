"""Where whole jobs run: on this process's threads, or on anything else that lends an executor."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from contextlib import AbstractContextManager, contextmanager
from itertools import islice
from typing import Any, Literal, NamedTuple, Protocol

Status = Literal["optimal", "finished", "time_limit", "memory_limit", "interrupted"]

_POLL_SECONDS = 0.1
# Enough that no worker waits for its next job, and few enough that a stop is quick.
_JOBS_AHEAD_A_THREAD, _LEAST_JOBS_AHEAD = 4, 16


class Stop(Protocol):
    @property
    def status(self) -> Status: ...

    @property
    def stopped(self) -> bool: ...


class Loan(NamedTuple):
    """`shared` and `stop` are as jobs must be given them. `halt` passes a stop on to the jobs, and
    says whether they are worth waiting for."""

    executor: Executor
    shared: Any
    stop: Stop
    halt: Callable[[], bool] = lambda: True


class Workers(Protocol):
    @property
    def threads(self) -> int: ...

    def lend(self, shared: Any, stop: Stop) -> AbstractContextManager[Loan]: ...


class Threads(NamedTuple):
    threads: int

    @contextmanager
    def lend(self, shared: Any, stop: Stop) -> Iterator[Loan]:
        executor = ThreadPoolExecutor(self.threads, "dagsmith")
        try:
            yield Loan(executor, shared, stop)
        finally:
            executor.shutdown(wait=False, cancel_futures=True)


def as_finished(
    workers: Workers, job: Callable[..., Any], shared: Any, items: Iterable[Any], stop: Stop
) -> Iterator[Any]:
    """`job(shared, item, stop)` for each item, in the order that they finish."""
    ahead = max(_JOBS_AHEAD_A_THREAD * workers.threads, _LEAST_JOBS_AHEAD)
    waiting, pending = iter(items), set[Future[Any]]()
    with workers.lend(shared, stop) as loan:
        while True:
            for item in () if stop.stopped else islice(waiting, ahead - len(pending)):
                pending.add(loan.executor.submit(job, loan.shared, item, loan.stop))
            if not pending or (stop.stopped and not loan.halt()):
                return
            done, pending = wait(pending, _POLL_SECONDS, FIRST_COMPLETED)
            yield from (future.result() for future in done)
