"""Telling the caller of a search's progress, and handing over its best network on the way."""

from collections.abc import Callable
from typing import NamedTuple

from dagsmith.learning.result import Result
from dagsmith.runtime.run import Run
from dagsmith.search.problem import Improvement, Incumbent, Parents

Callback = Callable[[Improvement], bool | None]

_SECONDS_BETWEEN_KEEPS = 1.0


class Watch(NamedTuple):
    """`callback` hears of each improvement; `keep` gets the best network, at most every second."""

    callback: Callback | None = None
    keep: Callable[[Result], None] | None = None


UNWATCHED = Watch()


class Watcher:
    def __init__(
        self, watch: Watch, best: Incumbent, run: Run, result_of: Callable[[Parents], Result]
    ) -> None:
        self._watch, self._best, self._run, self._result_of = watch, best, run, result_of
        self._delivered, self._due = 0, _SECONDS_BETWEEN_KEEPS
        self._kept: Parents | None = None

    def look(self) -> None:
        (callback, keep), best, run = self._watch, self._best, self._run
        while callback is not None and self._delivered < len(best.trace):
            self._delivered += 1
            if callback(best.trace[self._delivered - 1]):
                run.stop("interrupted")
        parents, now = best.parents, best.clock.seconds
        if keep and parents and parents is not self._kept and now > self._due and not run.stopped:
            keep(self._result_of(parents))
            # Saving a very wide network must not take much from the search.
            took = best.clock.seconds - now
            self._kept, self._due = parents, now + max(_SECONDS_BETWEEN_KEEPS, 20 * took)
