"""Whole jobs on the workers of a Dask cluster."""

import math
import time
import uuid
import warnings
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from typing import Any

from dagsmith.runtime.errors import InputError
from dagsmith.runtime.extras import optional_module
from dagsmith.runtime.workers import Loan, Status, Stop

_CONNECTING_SECONDS = 10
_POLL_SECONDS = 0.25


class Cluster:
    def __init__(self, client: Any) -> None:
        self._client = client

    @property
    def threads(self) -> int:
        return max(sum(self._client.nthreads().values()), 1)

    @contextmanager
    def lend(self, shared: Any, stop: Stop) -> Iterator[Loan]:
        """`shared` is the result of a task, so that it goes to each worker once, and the scheduler
        can make it again if the workers that held it die."""
        distributed, client = _distributed(), self._client
        remote = _RemoteStop(f"dagsmith-{uuid.uuid4().hex}")
        event, executor = distributed.Event(remote.name, client), client.get_executor(pure=False)
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            held = client.submit(_Parcel(shared), pure=False)

        def halt() -> bool:
            event.set()
            return bool(client.nthreads())

        try:
            yield Loan(executor, held, remote, halt)
        except (distributed.KilledWorker, distributed.CancelledError, CancelledError) as error:
            raise InputError(f"the cluster could not finish a job: {error}") from error
        finally:
            if client.status == "running":
                event.set()
                executor.shutdown(wait=False)


@contextmanager
def connected(cluster: Any) -> Iterator[Cluster | None]:
    """From a Dask client, or from a cluster or a scheduler's address for as long as it is used."""
    if cluster is None:
        yield None
    elif hasattr(cluster, "submit"):
        yield Cluster(cluster)
    elif isinstance(cluster, str) or hasattr(cluster, "scheduler_address"):
        connect = _distributed().Client
        try:
            if not cluster:  # Dask would start a cluster of its own.
                raise ValueError("the address is empty")
            client = connect(cluster, timeout=_CONNECTING_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(f"cannot reach a Dask scheduler at {cluster!r}: {error}") from error
        with client:
            yield Cluster(client)
    else:
        raise InputError(f"a cluster is a Dask client or a scheduler's address, not {cluster!r}")


class _Parcel:
    """Dask looks inside the arguments of a task, but not inside its function."""

    def __init__(self, content: Any) -> None:
        self._content = content

    def __call__(self) -> Any:
        return self._content


class _RemoteStop:
    """What a job on a worker knows of the run that sent it."""

    status: Status = "interrupted"

    def __init__(self, name: str) -> None:
        self.name, self._is_set, self._asked = name, False, -math.inf

    @property
    def stopped(self) -> bool:
        now = time.monotonic()
        if not self._is_set and now - self._asked > _POLL_SECONDS:
            self._is_set, self._asked = _distributed().Event(self.name).is_set(), now
        return self._is_set


def _distributed() -> Any:
    return optional_module("distributed", '"dask[distributed]"')
