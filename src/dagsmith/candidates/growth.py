"""A table that grows where it is asked to: for the predecessors that a search gives each node."""

from collections.abc import Iterable, Sequence

import numpy as np

from dagsmith.candidates.pool import add_set, mark_beaten, new_pool, unbeaten, with_room
from dagsmith.candidates.pricing import ROWS_A_PASS, new_pricing, price
from dagsmith.candidates.table import Families
from dagsmith.criteria.criterion import Criterion, Scorer
from dagsmith.criteria.scorer import extension_pass, focus_on, local_score
from dagsmith.knowledge.rules import ParentRules
from dagsmith.runtime.arrays import Flags, Ints, Longs
from dagsmith.runtime.run import PerThread, Run
import os
# With over twice this many columns, passes cover only a shortlist of them.
_SHORTLIST = int(os.environ.get("SHORT",128))

# A pool has room for this many optional parents at first, and widens when its best set fills it.
_FIRST_WIDTH = 4
_RANDOM_ORDERS = 4


class GrowingTable:
    def __init__(self, criterion: Criterion, rules: ParentRules) -> None:
        self.size = rules.size
        self.pass_width = self.size if self.size <= 2 * _SHORTLIST else _SHORTLIST
        self._criterion = criterion
        self._rules = rules
        self._pools = [new_pool(1) for _ in range(self.size)]
        self._families: list[Families | None] = [None] * self.size
        self._calls = np.zeros(self.size, np.int64)
        self._wide_scorers = PerThread(self._new_wide_scorer)
        for child in range(self.size):
            self.include(child, rules.required[child])

    @property
    def calls(self) -> int:
        return int(self._calls.sum())

    def families(self, child: int) -> Families:
        found = self._families[child]
        if found is None:
            mark_beaten(self._pools[child])
            found = self._families[child] = unbeaten(self._pools[child], self._rules.required[child])
        return found

    def include(self, child: int, parents: Sequence[int]) -> None:
        """Put one set that obeys the rules into the table."""
        optional = np.array(sorted({*parents} - {*self._rules.required[child]}), np.int32)
        self._pools[child] = with_room(self._pools[child], 1, len(optional))
        add_set(self._pools[child], optional, local_score(self._criterion, child, parents))
        self._families[child] = None
        self._calls[child] += 1

    def random_positions(self, generator: np.random.Generator) -> Ints:
        """Positions for `grow` before any search: all nodes level, then some random orders."""
        orders = [generator.permutation(self.size) for _ in range(_RANDOM_ORDERS - 1)]
        return np.array([np.zeros(self.size), *orders], np.int32)

    def grow(self, children: Iterable[int], positions: Ints, passes: int, run: Run) -> None:
        """For each row of `positions`, give each child up to `passes` passes to find better
        parents among the nodes that are no later than it."""

        def grow_one(child: int) -> None:
            if not run.stopped:
                self._grow(child, positions <= positions[:, child, None], passes, run.stop_flag)

        run.map(grow_one, children)

    def _grow(self, child: int, predecessors: Flags, passes: int, stop_flag: Longs) -> None:
        required = self._rules.required[child]
        room = min(self._rules.parent_limit, self._criterion.parent_limit) - len(required)
        if room <= 0:
            return
        columns = self._columns(child, predecessors[0])
        scorer = self._criterion.scorers.get()
        focus_on(scorer, columns)
        rows = len(predecessors) * passes * ROWS_A_PASS
        pool = with_room(self._pools[child], rows, min(room, _FIRST_WIDTH))
        work = new_pricing(child, required, columns, self.size, len(pool.score))
        for earlier in predecessors:
            if price(pool, scorer, work, earlier, passes, stop_flag):
                pool = with_room(pool, 0, min(room, pool.members.shape[1] + 2))
        self._criterion.check()
        self._pools[child], self._families[child] = pool, None
        self._calls[child] += work.calls[0]
        self.families(child)

    def _columns(self, child: int, earlier: Flags) -> Ints:
        """The columns worth a pass: the node's commonest parents so far, and those that would
        add most to its best set among the `earlier` nodes."""
        free = self._rules.optional_parents(child)
        if self.pass_width == self.size:
            return np.flatnonzero(free).astype(np.int32)
        families = self.families(child)
        fits = np.append(earlier | ~free, True)[families.parents].all(axis=1)
        best = families.members(int(np.argmax(np.where(fits, families.scores, -np.inf))))
        merit = np.empty(self.size)
        extension_pass(self._wide_scorers.get(), child, np.array(best, np.int32), merit)
        self._calls[child] += self.size
        holders = np.bincount(families.parents.ravel() + 1, minlength=1)[1:]
        known = np.flatnonzero(holders)
        merit[known[np.argsort(-holders[known], kind="stable")[: self.pass_width // 2]]] = np.inf
        merit[list(best)] = np.inf
        merit[~free] = -np.inf
        bar = np.partition(merit, -self.pass_width)[-self.pass_width]
        tied = np.flatnonzero((merit == bar) & free)
        above = np.flatnonzero(merit > bar)
        return np.sort(np.append(above, tied)[: self.pass_width]).astype(np.int32)

    def _new_wide_scorer(self) -> Scorer:
        scorer = self._criterion.new_scorer()
        focus_on(scorer, np.arange(self.size, dtype=np.int32))
        return scorer
