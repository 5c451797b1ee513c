"""OBS: tabu search over swaps of neighbours in an order (Teyssier and Koller 2005)."""

from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np

from dagsmith.runtime.arrays import Floats, Ints, Longs
from dagsmith.runtime.bits import is_raised, widen
from dagsmith.runtime.compile import inlined, kernel
from dagsmith.runtime.errors import check_count
from dagsmith.runtime.run import Run
from dagsmith.search.order.index import OrderIndex
from dagsmith.search.order.moves import Survey, insert, survey_targets
from dagsmith.search.order.space import OrderSpace
from dagsmith.search.order.state import OrderState, Ranked, copy_order
from dagsmith.search.order.walker import Walker
from dagsmith.search.problem import EVERY_KIND, TIE, Incumbent, Problem

_RESTARTS_A_ROUND = 8


@dataclass(frozen=True)
class Obs:
    """Each step makes the best swap that does not undo one of the last `tabu`. After `patience`
    steps with no new best order, the search restarts at random. Both default to a number that
    grows with the variables."""

    name: ClassVar[str] = "obs"
    enforces: ClassVar[frozenset[str]] = EVERY_KIND

    tabu: int | None = None
    patience: int | None = None

    def __post_init__(self) -> None:
        if self.tabu is not None:
            check_count("tabu", self.tabu, least=1)
        if self.patience is not None:
            check_count("patience", self.patience, least=1)

    def search(self, problem: Problem, run: Run, best: Incumbent) -> None:
        space = OrderSpace(problem, run, best)
        orders = space.first_orders(_RESTARTS_A_ROUND)
        leaders: list[Ranked] = []
        while not leaders or space.goes_on:
            found = space.improve(self._descend, orders)
            leaders = space.price(found)
            orders = space.random_orders(_RESTARTS_A_ROUND)

    def _descend(self, walker: Walker, order: Ints) -> Ranked:
        size = len(order)
        tenure = self.tabu or min(max(size * size // 16, 1), 10 * size)
        best_order = walker.rank(order).order
        memory = _Memory(np.zeros(size), np.zeros(size, np.int64), np.full(tenure, -1), best_order)
        patience = self.patience or 20 * size
        _tabu_search(walker.index, walker.state, walker.survey, memory, patience, walker.stop_flag)
        return walker.rank(best_order)


class _Memory(NamedTuple):
    """Swapping places p and p + 1 changes the score by `gain[p]`, and is tabu before step
    `free_at[p]`. `recent[step % tenure]` is the pair that a step swapped."""

    gain: Floats
    free_at: Longs
    recent: Longs
    best_order: Ints


@kernel
def _tabu_search(
    index: OrderIndex,
    state: OrderState,
    survey: Survey,
    memory: _Memory,
    patience: int,
    stop_flag: Longs,
) -> None:
    order, size, tenure = state.order, len(state.order), len(memory.recent)
    step, best_step, behind = 0, 0, 0.0
    low, high = 0, size - 2
    while step - best_step < patience and not is_raised(stop_flag):
        # A swap changes no predecessors but those of its own two nodes.
        for place in range(low, high + 1):
            steps = survey_targets(index, state, survey, widen(order[place]), place, place + 1)
            memory.gain[place], memory.free_at[place] = survey.gain[steps - 1], 0
            pair = _pair(order[place], order[place + 1], size)
            for slot in range(min(step, tenure)):
                if memory.recent[slot] == pair:
                    memory.free_at[place] = step + tenure - (step - 1 - slot) % tenure
        chosen, gain = -1, -np.inf
        for place in range(size - 1):
            if memory.gain[place] > gain and memory.free_at[place] <= step:
                chosen, gain = place, memory.gain[place]
        if chosen < 0:
            return
        memory.recent[step % tenure] = _pair(order[chosen], order[chosen + 1], size)
        mover = widen(order[chosen])
        survey_targets(index, state, survey, mover, chosen, chosen + 1)
        insert(index, state, survey, mover, chosen + 1)
        step, behind = step + 1, behind - gain
        if behind < -TIE:
            best_step, behind = step, 0.0
            copy_order(order, memory.best_order)
        low, high = max(chosen - 1, 0), min(chosen + 1, size - 2)


@inlined
def _pair(one: int, other: int, size: int) -> int:
    return min(one, other) * size + max(one, other)
