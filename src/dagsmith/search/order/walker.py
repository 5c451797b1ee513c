"""One thread's order state, with the steps that the order searches are written in."""

import numpy as np
from numpy.typing import ArrayLike

from dagsmith.runtime.arrays import Floats, Ints, Longs
from dagsmith.runtime.chance import new_stream
from dagsmith.runtime.errors import InputError
from dagsmith.search.order.index import OrderIndex
from dagsmith.search.order.merge import Pair, merged_order
from dagsmith.search.order.metropolis import LONGEST_BLOCK, NEIGHBOURHOODS, wander
from dagsmith.search.order.moves import new_survey
from dagsmith.search.order.state import Ranked, adopt, new_state
from dagsmith.search.order.sweep import sweep
from dagsmith.search.problem import NO_ACYCLIC_NETWORK, TIE


class Walker:
    def __init__(self, index: OrderIndex, seed: int, stop_flag: Longs) -> None:
        self.index = index
        self.state = new_state(index.size)
        self.survey = new_survey(index.size)
        self.generator = np.random.default_rng(seed)
        self.stream = new_stream(self.generator)
        self.stop_flag = stop_flag

    @property
    def moves(self) -> int:
        """How many moves it has priced: the unit of work of an order search."""
        return int(self.survey.made[0])

    def random_order(self) -> Ints:
        return self.generator.permutation(self.index.size).astype(np.int32)

    def rank(self, order: Ints) -> Ranked:
        """Go to the order, or the nearest that gives every node a parent set."""
        if adopt(self.index, self.state, order) < self.index.size:
            raise InputError(NO_ACYCLIC_NETWORK)
        self.survey.made[0] += self.index.size // 4
        return self.snapshot()

    def snapshot(self) -> Ranked:
        score = float(self.index.score[self.state.chosen].sum())
        return Ranked(score, self.state.order.copy(), self.state.chosen.copy())

    def climb(self, order: Ints, temperatures: ArrayLike = ()) -> Ranked:
        """Sweep with insertions at each temperature, and then climb until none improves."""
        self.rank(order)
        movers = np.arange(self.index.size, dtype=np.int32)
        schedule = np.asarray(temperatures, np.float64)
        sweep(self.index, self.state, self.survey, movers, schedule, self.stream, self.stop_flag)
        return self.snapshot()

    def wander(self, order: Ints, neighbourhood: str, temperatures: Floats) -> Ints:
        """Where moves from another neighbourhood than insertion lead, at each temperature."""
        self.rank(order)
        kind, plan = NEIGHBOURHOODS.index(neighbourhood), np.empty((LONGEST_BLOCK, 2), np.int64)
        wander(
            self.index, self.state, self.survey, kind, temperatures, plan, self.stream,
            self.stop_flag,
        )  # fmt: skip
        return self.state.order.copy()

    def merge(self, ours: Ranked, theirs: Ranked) -> Ranked:
        """The better of the two, or a mixture of their families that beats both."""
        better = theirs if theirs.score > ours.score + TIE else ours
        pair = Pair(self.index.first_parent, self.index.parents, ours.chosen, theirs.chosen)
        order = merged_order(pair, self.index.score, self.stop_flag)
        if order is None or self.rank(order).score <= better.score + TIE:
            return better
        return self.climb(order)
