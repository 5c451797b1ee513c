"""What a search needs of a score: settings that bind to a table, and per-thread scorers."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

from dagsmith.runtime.run import PerThread

Scorer = Any  # One of the NamedTuples that `criteria.scorer` dispatches on.


class Criterion(ABC):
    """A decomposable score bound to data. Nodes are numbered as the columns it was given."""

    def __init__(self, size: int, notes: Sequence[str] = ()) -> None:
        self.size = size
        self.notes = tuple(notes)
        self.parent_limit = size - 1  # No larger family has a finite score.
        self.failure: Exception | None = None  # Once set, no score from this criterion counts.
        self.scorers = PerThread(self.new_scorer)

    @abstractmethod
    def new_scorer(self) -> Scorer:
        """Fresh scratch space around the shared data, for one thread's kernels."""

    @property
    @abstractmethod
    def family_cost(self) -> float:
        """Rough nanoseconds per family in a pass over extensions, from the data's shape alone.

        Work budgets are set in this unit, so that they do not depend on the machine.
        """

    @property
    def sweep_cost(self) -> float:
        """Of one pass from each node over all the others."""
        return self.family_cost * self.size**2

    def listing_cost(self, limit: int) -> float:
        """The same in one node's complete enumeration, whose passes are short."""
        return 60 + 2 * self.family_cost + 10 * min(limit, self.size // 2)

    @property
    def unpruned_parents(self) -> int:
        """Up to about so many parents, a complete enumeration has to score nearly every set."""
        return 3

    def tighten_ceilings(self, child: int) -> None:  # noqa: B027
        """Spend what it takes to make `superset_ceiling` tight, ahead of an enumeration."""

    def check(self) -> None:
        """Raise what went wrong inside a kernel, if anything did."""
        if self.failure is not None:
            raise self.failure
