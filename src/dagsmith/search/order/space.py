"""What the order searches share: the table, its growth, the threads and the budget of work."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import ArrayLike

from dagsmith.candidates.growth import GrowingTable, Grown
from dagsmith.candidates.listing import Listing, list_sets
from dagsmith.candidates.table import Families, ScoreTable
from dagsmith.criteria.criterion import Criterion
from dagsmith.criteria.scorer import local_score
from dagsmith.knowledge.rules import ParentRules
from dagsmith.runtime.arrays import Ints
from dagsmith.runtime.run import Run
from dagsmith.runtime.steps import SECOND, outcome
from dagsmith.search.mending import Mender
from dagsmith.search.order.index import build_index
from dagsmith.search.order.state import Ranked
from dagsmith.search.order.walker import Walker
from dagsmith.search.problem import Incumbent, Parents, Problem

# Work is counted in nominal nanoseconds, from the size of the problem and never from a clock.
_JOB_COST = 100_000
_GLANCE = 0.1 * SECOND
_LEAST_MENDING = 0.2 * SECOND

_LEAST_PASSES, _MOST_PASSES = 4, 256  # For each node in each order that is priced.
_PRICED_ORDERS = 8
_LEAST_PRICINGS = 3
_SHAKEN_SHARE = 0.3
# After this share of its budget, a search ends at so many times the work of its last gain.
_LEAST_BUDGET, _STALLED = 0.25, 3


def usual_work(size: int) -> float:
    """The budget of a search of so many nodes that has no time limit."""
    return SECOND * max(min(size**2 / 2500, 10), size / 100)


def list_at_a_glance(criterion: Criterion, rules: ParentRules, run: Run) -> Listing | None:
    """The complete table, if it takes little beside a search."""
    budget = _GLANCE + usual_work(rules.size) / 20
    if criterion.sweep_cost > budget:  # Even single parents would take longer.
        return None
    return outcome(list_sets(criterion, rules, budget, run))[0]


class OrderSpace:
    """The orders of a problem's nodes, each scored by the best network that fits it.

    From data, the table is complete if that is cheap. Otherwise it starts small, and `price`
    grows it towards the orders that the search favours.
    """

    def __init__(self, problem: Problem, run: Run, best: Incumbent) -> None:
        self.size = problem.size
        self.generator = np.random.default_rng(problem.seed)
        self._problem, self._run, self._best = problem, run, best
        self._budget = usual_work(self.size)
        self.work = self._work_at_pricing = self._work_at_gain = 0.0
        self._pricings, self._score_at_pricing = 0, -np.inf
        self._growing: GrowingTable | None = None
        self._mender = Mender(problem, run, best) if problem.rules.couplings else None
        self._mended: set[Parents] = set()
        if self._mender is not None:
            self._mender.begin_with_forest()
            self._mender.work = 0.0
        source = problem.source
        self._adopt(source.families if isinstance(source, ScoreTable) else self._score(source))

    @property
    def goes_on(self) -> bool:
        """Whether there is budget left. A time limit stops the search by itself."""
        unpriced = self._growing is not None and self._pricings < _LEAST_PRICINGS
        budget = self._budget
        if self._mender is None:
            budget = min(budget, max(_LEAST_BUDGET * budget, _STALLED * self._work_at_gain))
        return self._run.time_limit is not None or self.work < budget or unpriced

    def random_orders(self, count: int) -> list[Ints]:
        return [self.generator.permutation(self.size).astype(np.int32) for _ in range(count)]

    def first_orders(self, count: int) -> list[Ints]:
        """Random orders, the first of which fits the starting graph if there is one."""
        orders = self.random_orders(count)
        if self._problem.start is not None:
            orders[0] = np.array(self._problem.start_order(), np.int32)
        return orders

    def improve[Job](
        self, task: Callable[[Walker, Job], Ranked], jobs: Sequence[Job]
    ) -> list[Ranked]:
        """Do the jobs across the threads, and offer what they find to the incumbent.

        Each job has a walker with its own seed, so that threads cannot change the outcome.
        """
        seeds = self.generator.integers(2**63, size=len(jobs)).tolist()

        def attend(place: int) -> tuple[Ranked, int]:
            walker = Walker(self._index, seeds[place], self._run.stop_flag)
            return task(walker, jobs[place]), walker.moves

        found = []
        for ranked, moves in self._run.stream(attend, range(len(jobs))):
            self.work += moves * self._move_cost + _JOB_COST
            if self._best.beaten_by(ranked.score):
                self._best.offer(ranked.score, self._index.parents_of(ranked.chosen))
                self._work_at_gain = self.work
            found.append(ranked)
        self._run.check()
        if self._mender is not None:
            hopeful = [ranked for ranked in found if self._best.beaten_by(ranked.score)]
            for ranked in sorted(hopeful, key=lambda ranked: -ranked.score):
                self._mend(self._index.parents_of(ranked.chosen))
        return found

    def _mend(self, parents: Parents) -> None:
        """An order's own network may break a coupling. Mending gets up to half of the work."""
        mender, is_lacking = self._mender, self._best.parents is None
        if mender is None or 2 * mender.work > self.work + _LEAST_MENDING * (1 + 10 * is_lacking):
            return
        if is_lacking or parents not in self._mended:
            self._mended.add(parents)
            self.work -= mender.work
            mender.mend(parents)
            self.work += mender.work

    def price(self, population: Sequence[Ranked]) -> list[Ranked]:
        """Look for better parents in these orders, if that is due, and rescore them.

        Pricing gets about as much work as the search had since the last time. The gaps grow,
        since the index is rebuilt each time.
        """
        earned = self.work - self._work_at_pricing
        due = self._pricings < _LEAST_PRICINGS or earned >= self._work_at_pricing / 8
        if self._growing is None or not due:
            return list(population)
        orders = [ranked.order for ranked in population]
        positions = _positions(orders[:_PRICED_ORDERS])
        if self._best.score == self._score_at_pricing:
            # Good sets may lie just outside every order that the search has settled on.
            positions[1:] = self._shaken(positions[1:])
            self._growing.make_room()
            calls = self._growing.grow_within(self._circles(population[0]), self._run)
            self._charge(self._growing, calls)
        self._score_at_pricing = self._best.score
        passes = int(earned / (self._growing.pass_cost * positions.size))
        self._grow(self._growing, positions, min(max(passes, _LEAST_PASSES), _MOST_PASSES))
        self._run.check()
        self._adopt(self._growing.all_families())
        self._pricings += 1
        return self.improve(Walker.rank, orders)

    def _shaken(self, positions: Ints) -> Ints:
        moved = self.generator.random(positions.shape) < _SHAKEN_SHARE
        return np.where(moved, self.generator.integers(self.size, size=moved.shape), positions)

    def _circles(self, network: Ranked) -> list[list[tuple[int, ...]]]:
        """For each node, some families in which it is a parent: it might be their child instead."""
        parents = self._index.parents_of(network.chosen)
        circles: list[list[tuple[int, ...]]] = [[] for _ in parents]
        for child in self.generator.permutation(self.size).tolist():
            for parent in parents[child]:
                if len(parents[child]) > 1 and len(circles[parent]) < _PRICED_ORDERS:
                    circles[parent].append((child, *parents[child]))
        return circles

    def _score(self, criterion: Criterion) -> Sequence[Families]:
        problem = self._problem
        if (listing := list_at_a_glance(criterion, problem.rules, self._run)) is not None:
            self._best.count(listing.calls)
            return listing.table
        table = self._growing = GrowingTable(criterion, problem.rules, problem.start)
        # One order is priced alone first, so that even a very early stop has a network to give.
        bare = sum(local_score(criterion, *family) for family in enumerate(problem.rules.required))
        grown = self._grow(table, _positions([problem.start_order()]), _LEAST_PASSES)
        first = tuple(node.parents for node in grown)
        self._best.offer(bare + sum(node.gain for node in grown), first)
        if self._best.parents is None:
            self._mend(first)
        self._grow(table, table.random_positions(self.generator), _LEAST_PASSES)
        self._run.check()
        return table.all_families()

    def _grow(self, table: GrowingTable, positions: Ints, passes: int) -> list[Grown]:
        grown = table.grow(range(self.size), positions, passes, self._run)
        self._charge(table, sum(node.calls for node in grown))
        return grown

    def _charge(self, table: GrowingTable, calls: int) -> None:
        self._best.count(calls)
        self.work += calls / table.pass_width * table.pass_cost
        self._work_at_pricing = self.work

    def _adopt(self, table: Sequence[Families]) -> None:
        self._index = index = build_index(table, self._run, self._problem.rules.earlier)
        links, sets = len(index.link_child) / self.size, len(index.score) / self.size
        self._move_cost = 300 + 20 * links + 0.3 * sets + 0.3 * self.size


def _positions(orders: ArrayLike) -> Ints:
    return np.argsort(orders, axis=1).astype(np.int32)
