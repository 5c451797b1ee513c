"""One thread's order state, with the steps that the order searches are written in."""

import numpy as np
from numpy.typing import ArrayLike

from dagsmith.runtime.arrays import Floats, Indices, Ints, Longs
from dagsmith.runtime.chance import new_stream
from dagsmith.runtime.errors import InputError
from dagsmith.search.order.index import OrderIndex
from dagsmith.search.order.merge import Pair, merged_order
from dagsmith.search.order.metropolis import LONGEST_BLOCK, NEIGHBOURHOODS, wander
from dagsmith.search.order.moves import new_survey
from dagsmith.search.order.state import Ranked, adopt, new_state
from dagsmith.search.order.sweep import sweep
from dagsmith.search.problem import NO_ACYCLIC_NETWORK, TIE

_MOST_BOUNDS_A_NODE = 500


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
        gain = self.index.score[theirs.chosen] - self.index.score[ours.chosen]
        order = merged_order(_pair_of(self.index, ours.chosen, theirs.chosen), gain, self.stop_flag)
        if order is None or self.rank(order).score <= better.score + TIE:
            return better
        return self.climb(order)


def _pair_of(index: OrderIndex, ours: Indices, theirs: Indices) -> Pair:
    """The nodes that must come earlier count as parents in both, unless they are too many."""
    size = index.size
    if not 0 < len(index.bounds) < _MOST_BOUNDS_A_NODE * size:
        return Pair(index.first_parent, index.parents, ours, theirs)
    sets, runs = np.append(ours, theirs), np.tile(2 * np.arange(size), 2)
    own = _gather(index.parents, index.first_parent[sets], index.first_parent[sets + 1])
    earlier = _gather(index.bounds, index.first_bound[runs], index.first_bound[runs + 1])
    owners, members = np.append(own[0], earlier[0]), np.append(own[1], earlier[1])
    first = np.append(0, np.cumsum(np.bincount(owners, minlength=2 * size))).astype(np.uint32)
    numbers = np.arange(2 * size, dtype=np.uint32)
    return Pair(first, members[np.argsort(owners, kind="stable")], numbers[:size], numbers[size:])


def _gather(
    values: Indices, starts: Indices | Longs, stops: Indices | Longs
) -> tuple[Longs, Indices]:
    """For the entries of all the runs, the number of the run and the value."""
    lengths = (stops - starts).astype(np.int64)
    runs = np.repeat(np.arange(len(lengths)), lengths)
    return runs, values[np.arange(len(runs)) + (starts - np.cumsum(lengths) + lengths)[runs]]
