"""What the order searches share: the table, its growth, the threads and the budget of work."""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

import numpy as np

from dagsmith.candidates.build import enumerate_table
from dagsmith.candidates.complete import most_families
from dagsmith.candidates.growth import GrowingTable
from dagsmith.candidates.table import Families, ScoreTable
from dagsmith.criteria.criterion import Criterion
from dagsmith.runtime.arrays import Ints
from dagsmith.runtime.run import Run
from dagsmith.search.order.index import build_index
from dagsmith.search.order.state import Ranked
from dagsmith.search.order.walker import Walker
from dagsmith.search.problem import Incumbent, Problem

Job = TypeVar("Job")
Outcome = TypeVar("Outcome")
import os
# Work is counted in nominal nanoseconds, from the size of the problem and never from a clock.
_SECOND = 1e9
_PASS_OVERHEAD = 1500
_FIRST_PASSES = int(os.environ.get("FP",4))
_LEAST_PRICINGS = 3
_PRICED_ORDERS = 8
SHARE=float(os.environ.get("SHARE",1))

class OrderSpace:
    """The orders of a problem's nodes, each scored by the best network that fits it.

    From data, the table is complete if that is cheap. Otherwise it starts small, and `price`
    grows it towards the orders that the search favours.
    """

    def __init__(self, problem: Problem, run: Run, best: Incumbent) -> None:
        self.size = problem.size
        self.generator = np.random.default_rng(problem.seed)
        self._problem, self._run, self._best = problem, run, best
        self._budget = _SECOND * max(min(self.size**2 / 2000, 10), self.size / 100, 0.02)
        self._spent = self._spent_at_pricing = 0.0
        self._pricings = 0
        self._growing: GrowingTable | None = None
        source = problem.source
        self._adopt(source.families if isinstance(source, ScoreTable) else self._score(source))

    @property
    def goes_on(self) -> bool:
        """Whether there is budget left. A time limit stops the search by itself."""
        unpriced = self._growing is not None and self._pricings < _LEAST_PRICINGS
        return self._run.time_limit is not None or self._spent < self._budget or unpriced

    def random_orders(self, count: int) -> list[Ints]:
        return [self.generator.permutation(self.size).astype(np.int32) for _ in range(count)]

    def first_orders(self, count: int) -> list[Ints]:
        """Random orders, the first of which fits the starting graph if there is one."""
        orders = self.random_orders(count)
        if self._problem.start is not None:
            orders[0] = np.array(self._problem.start_order(), np.int32)
        return orders

    def map(self, task: Callable[[Walker, Job], Outcome], jobs: Iterable[Job]) -> list[Outcome]:
        """Give each job a walker with its own seed, so that threads cannot change the outcome."""
        listed = list(jobs)
        seeds = self.generator.integers(2**63, size=len(listed)).tolist()

        def attend(place: int) -> tuple[Outcome, int]:
            walker = Walker(self.index, seeds[place], self._run.stop_flag)
            return task(walker, listed[place]), walker.moves

        outcomes = self._run.map(attend, range(len(listed)))
        self._spent += sum(moves * self._move_cost + 50_000 for _, moves in outcomes)
        return [outcome for outcome, _ in outcomes]

    def offer(self, found: Iterable[Ranked]) -> None:
        for ranked in found:
            if self._best.beaten_by(ranked.score):
                self._best.offer(ranked.score, self.index.parents_of(ranked.chosen))

    def price(self, population: Sequence[Ranked]) -> list[Ranked]:
        """Look for better parents in these orders, if the search has earned that, and rescore.

        Pricing gets as much work as the search had since the last time, and the gaps grow.
        """
        earned = (self._spent - self._spent_at_pricing)*SHARE
        due = earned >= self._spent_at_pricing / 8*SHARE or self._spent >= self._budget > self._spent_at_pricing
        if self._growing is None or not due:
            return list(population)
        orders = [ranked.order for ranked in population]
        positions = np.argsort(orders[:_PRICED_ORDERS], axis=1).astype(np.int32)
        passes = int(earned / (self._pass_cost * positions.size))
        self._adopt(self._grow(self._growing, positions, min(max(passes, _FIRST_PASSES), 256)))
        self._pricings += 1
        self._spent_at_pricing = self._spent
        rescored = self.map(Walker.rank, orders)
        self.offer(rescored)
        return rescored

    def _score(self, criterion: Criterion) -> Sequence[Families]:
        rules = self._problem.rules
        if most_families(criterion, rules) < (self._budget + _SECOND / 10) / criterion.family_cost:
            enumerated, calls = enumerate_table(criterion, rules, self._run)
            self._best.count(calls)
            if all(enumerated):
                return [families for families in enumerated if families]
        table = self._growing = GrowingTable(criterion, rules)
        for child, parents in enumerate(self._problem.start or ()):
            table.include(child, parents)
        self._best.count(table.calls)
        self._pass_cost = _PASS_OVERHEAD + criterion.family_cost * table.pass_width
        families = self._grow(table, table.random_positions(self.generator), _FIRST_PASSES)
        return families

    def _grow(self, table: GrowingTable, positions: Ints, passes: int) -> list[Families]:
        before = table.calls
        table.grow(range(self.size), positions, passes, self._run)
        self._best.count(table.calls - before)
        self._spent += (table.calls - before) / table.pass_width * self._pass_cost
        if not self._pricings:
            self._spent_at_pricing = self._spent
        return [table.families(child) for child in range(self.size)]

    def _adopt(self, table: Sequence[Families]) -> None:
        self.index = index = build_index(table, self._run)
        links, sets = len(index.link_child) / self.size, len(index.score) / self.size
        self._move_cost = 300 + 20 * links + 0.3 * sets + 0.3 * self.size
