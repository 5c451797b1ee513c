"""A table that grows where it is asked to: for the predecessors that a search gives each node."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from dagsmith.candidates.pool import (
    Pool,
    add_set,
    mark_beaten,
    new_pool,
    unbeaten,
    with_room,
    without_beaten,
)
from dagsmith.candidates.pricing import ROWS_A_PASS, new_pricing, price
from dagsmith.candidates.shortlists import Shortlists
from dagsmith.candidates.table import Families
from dagsmith.criteria.criterion import Criterion
from dagsmith.criteria.scorer import local_score
from dagsmith.knowledge.rules import ParentRules
from dagsmith.runtime.arrays import Flags, Ints, Longs
from dagsmith.runtime.run import Run

# Where a pass over every column would take longer than this, it covers a shortlist of them.
_LONGEST_PASS_NANOSECONDS = 60_000
_PASS_OVERHEAD_NANOSECONDS = 1500
_SHORTEST_LIST = 128

# Exploration ends at this many sets, which take under a gigabyte, in all and for one node.
_MOST_ROWS = 8_000_000
_MOST_ROWS_A_NODE = 30_000

# A pool has room for this many optional parents at first, and widens as its best sets grow.
_FIRST_WIDTH = 5
_RANDOM_ORDERS = 3
_CIRCLE_PASSES = 32


class Grown(NamedTuple):
    """A node's best set in the first order that it was grown for, what that gains over the
    required parents alone, and the families scored."""

    gain: float
    parents: tuple[int, ...]
    calls: int


class GrowingTable:
    def __init__(
        self,
        criterion: Criterion,
        rules: ParentRules,
        start: Sequence[Sequence[int]] | None = None,
    ) -> None:
        self.size = rules.size
        shortlist = max(int(_LONGEST_PASS_NANOSECONDS / criterion.family_cost), _SHORTEST_LIST)
        self.pass_width = self.size if self.size <= 2 * shortlist else shortlist
        self.pass_cost = _PASS_OVERHEAD_NANOSECONDS + criterion.family_cost * self.pass_width
        self._criterion, self._rules, self._start = criterion, rules, start or rules.required
        self._most_rows = min(_MOST_ROWS // self.size, _MOST_ROWS_A_NODE)
        self._pools: dict[int, Pool] = {}
        self._families: dict[int, Families] = {}
        self._shortlists = Shortlists(criterion, self.pass_width)

    def families(self, child: int) -> Families:
        if child not in self._families:
            self._keep(child, self._first_pool(child))
        return self._families[child]

    def all_families(self) -> list[Families]:
        return [self.families(child) for child in range(self.size)]

    def random_positions(self, generator: np.random.Generator) -> Ints:
        """Positions for `grow` before any search: all nodes level, then some random orders."""
        orders = [generator.permutation(self.size) for _ in range(_RANDOM_ORDERS)]
        return np.array([np.zeros(self.size), *orders], np.int32)

    def grow(self, children: Iterable[int], positions: Ints, passes: int, run: Run) -> list[Grown]:
        """For each row of `positions`, give each child up to `passes` passes to find better
        parents among the nodes that are no later than it."""

        def grow_one(child: int) -> Grown:
            if run.stopped:
                return Grown(0.0, self._rules.required[child], 0)
            return self._grow(child, positions <= positions[:, child, None], passes, run.stop_flag)

        return run.map(grow_one, children)

    def grow_within(self, circles: Sequence[Sequence[Sequence[int]]], run: Run) -> int:
        """Explore, for each node, the subsets of each of its few small circles of nodes.

        Parents that are useless apart are found this way. Returns the families scored.
        """

        def grow_one(child: int) -> int:
            members = np.zeros((len(circles[child]), self.size), np.bool_)
            for row, circle in zip(members, circles[child], strict=True):
                row[list(circle)] = True
            if run.stopped or not len(members):
                return 0
            return self._grow(child, members, _CIRCLE_PASSES, run.stop_flag).calls

        return sum(run.map(grow_one, range(self.size)))

    def make_room(self) -> None:
        """Let exploration go on where it had ended, by forgetting the sets that are beaten."""
        for child, pool in self._pools.items():
            if pool.used[0] >= self._most_rows:
                self._pools[child] = without_beaten(pool)

    def _grow(self, child: int, predecessors: Flags, passes: int, stop_flag: Longs) -> Grown:
        required = self._rules.required[child]
        room = max(
            min(self._rules.limit_of(child), self._criterion.parent_limit) - len(required), 0
        )
        free, calls = self._rules.optional_parents(child), 0
        if self.pass_width == self.size:
            columns = np.flatnonzero(free).astype(np.int32)
        else:
            columns, calls = self._shortlists.choose(
                child, self.families(child), free, predecessors[0]
            )
        scorer = self._criterion.scorers.get()
        pool = self._pools.get(child) or self._first_pool(child)
        pool = with_room(pool, len(predecessors) * passes * ROWS_A_PASS, min(room, _FIRST_WIDTH))
        work = new_pricing(child, required, columns, self._most_rows, self.size, len(pool.score))
        best, largest = price(pool, scorer, work, predecessors, passes, stop_flag)
        pool = with_room(pool, 0, min(room, largest + 3))
        self._criterion.check()
        self._keep(child, pool)
        parents = tuple(sorted([*required, *pool.members[best, : pool.size[best]].tolist()]))
        calls += int(work.calls[0])
        return Grown(float(pool.score[best] - pool.score[0]), parents, calls)

    def _first_pool(self, child: int) -> Pool:
        required, start = self._rules.required[child], self._start[child]
        pool = new_pool(2, len(start) - len(required))
        for parents in dict.fromkeys([required, tuple(start)]):
            optional = np.array([parent for parent in parents if parent not in required], np.int32)
            add_set(pool, optional, local_score(self._criterion, child, parents))
        return pool

    def _keep(self, child: int, pool: Pool) -> None:
        mark_beaten(pool)
        self._pools[child], self._families[child] = (
            pool,
            unbeaten(pool, self._rules.required[child]),
        )
