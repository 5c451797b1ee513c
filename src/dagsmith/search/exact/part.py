"""A piece of the problem that can be solved alone, and what is known of it."""

import math
from collections.abc import Callable, Iterator
from functools import cached_property

import numpy as np

from dagsmith.knowledge.couplings import Coupling, first_breach
from dagsmith.runtime.arrays import Longs
from dagsmith.runtime.run import Run
from dagsmith.search.exact.choices import Choices, fit_order
from dagsmith.search.problem import TIE, Parents


class Part:
    """The cheapest network found costs `cost`, and none costs less than `bound`.

    Solvers report here, and `on_progress` passes it on.
    """

    earlier: Parents = ()  # By node: those that the couplings put before it.
    wants_all = False  # Whether every network below the cutoff is to be reported.

    def __init__(
        self,
        choices: Choices,
        on_progress: Callable[[], None] = lambda: None,
        couplings: tuple[Coupling, ...] = (),
    ) -> None:
        self.choices, self.size, self.couplings = choices, choices.size, couplings
        self.cost, self.bound = math.inf, 0.0
        self.columns: Longs | None = None
        self._on_progress = on_progress

    @property
    def cutoff(self) -> float:
        """A network must cost less than this to count as better. It is always finite."""
        return self.cost * (1 - 1e-12) - TIE if self.cost < math.inf else self._dearest + 1

    @property
    def is_solved(self) -> bool:
        return self.bound >= self.cutoff

    def try_order(self, order: Longs) -> None:
        columns, later = np.empty(self.size, np.int64), np.zeros_like(self.choices.parents[:, 0])
        if fit_order(self.choices, order, later, columns) < self.cutoff:
            self.try_columns(columns)

    def try_parents(self, parents: Longs) -> None:
        """Take the DAG that has these bit sets, if its families are listed."""
        choices = self.choices
        is_same = (parents[choices.owner] == choices.parents.T).all(axis=1) & choices.real
        owners, places = np.unique(choices.owner[is_same], return_index=True)
        if len(owners) == self.size:
            self.try_columns(np.flatnonzero(is_same)[places])

    def try_columns(self, columns: Longs) -> None:
        """Take a DAG, given as a column for each node, if it is better and obeys the rules."""
        cost = float(self.choices.cost[columns].sum())
        if cost < self.cutoff and self._obeys(columns):
            self.cost, self.columns = cost, columns
            self._on_progress()

    def raise_bound(self, bound: float) -> None:
        """Record that no network is both cheaper than `bound` and below the cutoff."""
        if bound > self.bound:
            self.bound = float(bound)
            self._on_progress()

    def _obeys(self, columns: Longs) -> bool:
        if not self.couplings:
            return True
        parents = [np.flatnonzero(row).tolist() for row in self.choices.members(columns)]
        return first_breach(self.couplings, parents) is None

    @cached_property
    def _dearest(self) -> float:
        costs = np.where(self.choices.real, self.choices.cost, 0)
        return float(np.maximum.reduceat(costs, self.choices.first[:-1]).sum())


# A solver yields the work of each step, in rough nanoseconds. If it ends and the part is not
# solved, it has met a limit.
Solver = Callable[[Part, Run], Iterator[float]]
