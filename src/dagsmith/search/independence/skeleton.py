"""The pairs that no test has separated yet, and the sets that separated the others."""

from collections.abc import Callable, Iterable
from functools import cached_property, partial

import numpy as np

from dagsmith.criteria.independence.bound import BoundTest
from dagsmith.criteria.independence.tester import Tester, is_dependent, strength
from dagsmith.knowledge.rules import ParentRules
from dagsmith.runtime.arrays import Flags, Ints, Longs
from dagsmith.runtime.bits import is_raised, widen
from dagsmith.runtime.compile import kernel
from dagsmith.runtime.run import PerThread, Run
from dagsmith.search.independence.sieve import (
    CALLS,
    MOST_GIVEN,
    SEPARATED,
    Question,
    Sieve,
    new_sieve,
    sift,
    strongest_first,
)
from dagsmith.search.problem import Incumbent, require_room

_BYTES_A_PAIR = 12
_STRONGEST = 1e30
NOTHING_ASKED = np.zeros((0, 0), np.bool_)


class Skeleton:
    """Algorithms only ever take pairs out of `joined`, so a stop leaves a superset of the answer.

    Each node's job sees the state at the start of its round, so threads cannot change the result.
    """

    def __init__(
        self, test: BoundTest, rules: ParentRules, most_given: int | None, run: Run, best: Incumbent
    ) -> None:
        self.size, self.test, self.run, self._best = rules.size, test, run, best
        require_room(run, _BYTES_A_PAIR, self.size)
        self.most_given = min(test.most_given, self.size if most_given is None else most_given)
        self.marginal = np.zeros((self.size, self.size), np.float32)
        self.joined = np.zeros((self.size, self.size), np.bool_)
        self.separations: list[Ints] = []
        for child, parents in enumerate(rules.required):
            for parent in parents:
                self.marginal[child, parent] = self.marginal[parent, child] = np.inf
                self.joined[child, parent] = self.joined[parent, child] = True
        self._sieves = PerThread(partial(new_sieve, self.marginal, self.most_given, run.stop_flag))

    @property
    def depths(self) -> range:
        """The sizes that a non-empty separating set may have."""
        return range(1, min(self.most_given, MOST_GIVEN) + 1)

    @cached_property
    def rank(self) -> Longs:
        """Each node's place by its total marginal strength. Ties go by this, and not by names."""
        is_counted = (self.marginal > 0) & (self.marginal < np.inf)
        totals = self.marginal.sum(axis=1, dtype=float, where=is_counted).astype(np.float32)
        return np.argsort(np.argsort(totals, kind="stable"))

    def smaller_side(self, pairs: Flags) -> Flags:
        """Each of the pairs in one row only: that of the node which is in fewer."""
        place = np.argsort(np.lexsort((self.rank, pairs.sum(axis=1)))).astype(np.int32)
        return pairs & (place[:, None] < place)

    def test_pairs(self, weighs_all: bool) -> None:
        """Join the pairs that are dependent given nothing. The strength of the others takes time
        and is left at zero, unless it is asked for."""
        self.each(range(self.size), _test_later_nodes, self.joined, weighs_all)

    def separate(self, due: Flags, pools: Flags, size: int, asked: Flags = NOTHING_ASKED) -> bool:
        """Test each node against its `due` partners, given the subsets of its pool.

        Returns whether any pool was large enough.
        """
        nodes = np.flatnonzero(due.any(axis=1) & (pools.sum(axis=1) > size)).tolist()
        self.each(nodes, _separate, due, pools, asked, size)
        return bool(nodes)

    def each(self, nodes: Iterable[int], job: Callable[..., None], *shared: object) -> None:
        """Run `job(tester, sieve, node, *shared)` across the threads, and part the pairs that
        the jobs separate."""

        def attend(node: int) -> tuple[int, Ints | None]:
            sieve = self._sieves.get()
            sieve.counts.fill(0)
            if not self.run.stopped:
                job(self.test.testers.get(), sieve, node, *shared)
            calls, count = sieve.counts.tolist()[CALLS], sieve.counts[SEPARATED]
            return calls, sieve.separated[:count].copy() if count else None

        found, calls = [], 0
        for more, rows in self.run.stream(attend, nodes):
            calls += more
            if rows is not None:
                found.append(rows)
        self._best.count(calls)
        self.test.check()
        if found:
            rows = np.concatenate(found)
            self.separations.append(rows[:, : 3 + rows[:, 2].max()].copy())
            self.joined[rows[:, 0], rows[:, 1]] = self.joined[rows[:, 1], rows[:, 0]] = False
        self.run.check()


@kernel
def _test_later_nodes(
    tester: Tester, sieve: Sieve, node: int, joined: Flags, weighs_all: bool
) -> None:
    for other in range(node + 1, len(joined)):
        if sieve.marginal[node, other] < np.inf and not is_raised(sieve.stop_flag):
            sieve.counts[CALLS] += 1
            is_joined = is_dependent(tester, node, other, sieve.given[:0])
            if is_joined or weighs_all:
                joined[node, other] = joined[other, node] = is_joined
                found = min(strength(tester), _STRONGEST)
                sieve.marginal[node, other] = sieve.marginal[other, node] = found


@kernel
def _separate(
    tester: Tester, sieve: Sieve, node: int, due: Flags, pools: Flags, asked: Flags, size: int
) -> None:
    partners = strongest_first(sieve, node, due[node], sieve.partners)
    for partner in partners:
        sieve.tried[partner] = 0
    pool = strongest_first(sieve, node, pools[node], sieve.pool)
    sift(tester, sieve, Question(widen(node), pool, asked, np.bool_(False)), partners, size)
