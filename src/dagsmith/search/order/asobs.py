"""ASOBS: acyclic selection from sampled orders (Scanagatta, de Campos, Corani, Zaffalon 2015)."""

from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np

from dagsmith.runtime.arrays import Indices, Ints, Longs
from dagsmith.runtime.bits import is_raised, widen
from dagsmith.runtime.compile import kernel
from dagsmith.runtime.run import Run
from dagsmith.search.order.index import OrderIndex, best_set, blocked_from
from dagsmith.search.order.space import OrderSpace
from dagsmith.search.order.state import Ranked
from dagsmith.search.order.walker import Walker
from dagsmith.search.problem import EVERY_KIND, Incumbent, Problem

_BATCHES = 16
_NODES_A_BATCH = 2000
_NONE = -1


@dataclass(frozen=True)
class Asobs:
    """From the last node of an order to the first, each takes its best set that closes no cycle.

    Arcs may run against the order, so the result is at least as good as the order's own network.
    """

    name: ClassVar[str] = "asobs"
    enforces: ClassVar[frozenset[str]] = EVERY_KIND

    def search(self, problem: Problem, run: Run, best: Incumbent) -> None:
        space = OrderSpace(problem, run, best)
        orders = space.first_orders(_BATCHES)
        leaders: list[Ranked] = []
        while not leaders or space.goes_on:
            found = space.improve(_best_of_batch, orders)
            leaders = space.price(sorted(found, key=lambda ranked: -ranked.score))
            orders = space.random_orders(_BATCHES)


class _Descent(NamedTuple):
    """The arcs so far as linked lists of children, and a flag on each descendant of one node."""

    first_arc: Longs
    next_arc: Longs
    arc_child: Longs
    queue: Longs
    below: Ints


def select_acyclic(walker: Walker, order: Ints) -> Ranked:
    """The network selected from `order`, which is returned with it."""
    index, size = walker.index, len(order)
    feasible = walker.rank(order).order
    arcs = len(index.link_child)
    descent = _Descent(
        first_arc=np.full(size, _NONE),
        next_arc=np.empty(arcs, np.int64),
        arc_child=np.empty(arcs, np.int64),
        queue=np.empty(size, np.int64),
        below=np.zeros(size, np.int32),
    )
    chosen = walker.state.chosen.copy()
    walker.survey.made[0] += _select(index, descent, feasible, chosen, walker.stop_flag)
    return Ranked(float(index.score[chosen].sum()), feasible, chosen)


def _best_of_batch(walker: Walker, first: Ints) -> Ranked:
    count = min(_NODES_A_BATCH // len(first), len(first) ** 2)
    orders = [first, *(walker.random_order() for _ in range(count))]
    return max((select_acyclic(walker, order) for order in orders), key=lambda found: found.score)


@kernel
def _select(
    index: OrderIndex, descent: _Descent, order: Ints, chosen: Indices, stop_flag: Longs
) -> int:
    """Improve `chosen`, the order's own network, and return the work done in moves.

    Nodes not yet reached take parents only from among themselves, so stopping leaves no cycle.
    """
    arcs, visited = 0, 0
    for place in range(len(order) - 1, -1, -1):
        if is_raised(stop_flag):
            break
        node = widen(order[place])
        descent.queue[0], done, reached = node, 0, 1
        while done < reached:
            arc = descent.first_arc[descent.queue[done]]
            done += 1
            while arc != _NONE:
                child, arc = descent.arc_child[arc], descent.next_arc[arc]
                if not descent.below[child]:
                    descent.below[child], descent.queue[reached] = 1, child
                    reached += 1
        # Seen as positions, the flags put exactly the descendants at 1 or later.
        limit = widen(1)
        blocked = blocked_from(index, descent.below, node, limit)
        number = best_set(index, descent.below, widen(index.first_set[node]), blocked, limit)
        chosen[node] = number
        for parent in index.parents[index.first_parent[number] : index.first_parent[number + 1]]:
            descent.arc_child[arcs], descent.next_arc[arcs] = node, descent.first_arc[parent]
            descent.first_arc[parent] = arcs
            arcs += 1
        for child in descent.queue[:reached]:
            descent.below[child] = 0
        visited += reached
    return visited // 200
