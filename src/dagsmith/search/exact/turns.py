"""Local search taking turns with other work.

Turns go by work done and never by the clock, so the same input gives the same network.
"""

import math
from collections.abc import Callable, Iterator

from dagsmith.runtime.run import Run
from dagsmith.search.order.anneal import Anneal
from dagsmith.search.order.space import usual_work
from dagsmith.search.problem import Incumbent, Problem

# While the local search still gains, its turns are this many times longer.
_FAVOUR = 10


class LocalSearch:
    def __init__(self, problem: Problem, run: Run, best: Incumbent) -> None:
        self._steps, self._best = Anneal().steps(problem, run, best), best
        self._usual_work = usual_work(problem.size)
        self._work = self._work_at_last_gain = 0.0
        self._is_over = False

    def settle(self) -> None:
        """Search until it has stalled, or done its usual work."""
        self._step_while(lambda: self._work < self._usual_work / (1 if self._is_gaining else 4))

    def finish(self) -> None:
        self._step_while(lambda: True)

    def alternate(
        self, steps: Iterator[float], share: float, budget: float = math.inf, due: float = 0.0
    ) -> Iterator[float]:
        """Pass on the steps, each after the local search has had its turn, up to a budget.

        They get `share` of work for each unit of its own. `due` is what the first will take.
        """
        start, spent = self._work, due
        while spent < budget:
            self._step_while(
                lambda: (self._work - start) * share <= spent * (_FAVOUR if self._is_gaining else 1)  # noqa: B023
            )
            if (work := next(steps, None)) is None:
                return
            spent += work
            yield work

    @property
    def _is_gaining(self) -> bool:
        return self._work <= 1.5 * self._work_at_last_gain

    def _step_while(self, is_due: Callable[[], bool]) -> None:
        while not self._is_over and is_due():
            score, work = self._best.score, next(self._steps, None)
            self._is_over, self._work = work is None, work or self._work
            if self._best.score > score:
                self._work_at_last_gain = self._work
