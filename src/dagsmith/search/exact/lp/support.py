"""A fractional network: the parent sets that have weight in a solution of the relaxation."""

from typing import NamedTuple

import numpy as np

from dagsmith.runtime.arrays import Floats, Longs
from dagsmith.runtime.bits import lowest_bit, popcount
from dagsmith.runtime.compile import inlined, kernel
from dagsmith.search.exact.choices import Choices


class Support(NamedTuple):
    """Sets are numbered node by node. Each `first_*` gives the runs of a list."""

    owner: Longs
    weight: Floats
    first_set: Longs  # By node.
    first_parent: Longs  # By set, into `parents`.
    parents: Longs
    first_holder: Longs  # By node, into `holders`: the sets that have it as a parent.
    holders: Longs

    @property
    def size(self) -> int:
        return len(self.first_set) - 1

    def arcs(self) -> Floats:
        """[parent, child]: the weight of the arc."""
        sets = np.repeat(np.arange(len(self.owner)), np.diff(self.first_parent))
        cells = self.parents * self.size + self.owner[sets]
        arcs = np.bincount(cells, self.weight[sets], self.size**2).astype(np.float64)
        return arcs.reshape(self.size, -1)


def support_of(choices: Choices, columns: Longs, weights: Floats) -> Support:
    ranked = np.argsort(columns)
    columns, size = columns[ranked], choices.size
    arcs = int(np.bitwise_count(choices.parents[:, columns].view(np.uint64)).sum())
    support = Support(
        owner=choices.owner[columns].astype(np.int64),
        weight=weights[ranked],
        first_set=np.searchsorted(columns, choices.first),
        first_parent=np.zeros(len(columns) + 1, np.int64),
        parents=np.empty(arcs, np.int64),
        first_holder=np.zeros(size + 2, np.int64),
        holders=np.empty(arcs, np.int64),
    )
    _list_arcs(support, choices.parents, columns)
    return support


@kernel
def _list_arcs(support: Support, parents: Longs, columns: Longs) -> None:
    arcs, next_holder = 0, support.first_holder[1:]
    for number in range(len(columns)):
        for word in range(len(parents)):
            members = parents[word, columns[number]]
            for _ in range(popcount(members)):
                support.parents[arcs] = 64 * word + lowest_bit(members)
                next_holder[support.parents[arcs] + 1] += 1
                arcs, members = arcs + 1, members & (members - 1)
        support.first_parent[number + 1] = arcs
    for node in range(1, len(next_holder)):
        next_holder[node] += next_holder[node - 1]
    for number in range(len(columns)):
        for parent in support.parents[
            support.first_parent[number] : support.first_parent[number + 1]
        ]:
            support.holders[next_holder[parent]] = number
            next_holder[parent] += 1


def sink_order(support: Support) -> Longs:
    """Round to an order: time and again, put last the node on which least weight depends.

    This is GOBNILP's sink-finding heuristic. It recovers an order of a solution that is a DAG.
    """
    order, size = np.empty(support.size, np.int64), support.size
    _find_sinks(support, support.weight.copy(), np.zeros(size), order)
    return order


@kernel
def _find_sinks(support: Support, left: Floats, burden: Floats, order: Longs) -> None:
    for number in range(len(left)):
        for parent in support.parents[
            support.first_parent[number] : support.first_parent[number + 1]
        ]:
            burden[parent] += left[number]
    for place in range(len(order) - 1, -1, -1):
        sink = 0
        for node in range(len(order)):
            if burden[node] < burden[sink] - 1e-9:
                sink = node
        order[place], burden[sink] = sink, np.inf
        for entry in range(touching(support, sink)):
            number = touched(support, sink, entry)
            for parent in support.parents[
                support.first_parent[number] : support.first_parent[number + 1]
            ]:
                burden[parent] -= left[number]
            left[number] = 0


@inlined
def touching(support: Support, node: int) -> int:
    """How many sets are the node's own or hold it."""
    own = support.first_set[node + 1] - support.first_set[node]
    return own + support.first_holder[node + 1] - support.first_holder[node]


@inlined
def touched(support: Support, node: int, entry: int) -> int:
    """One of those sets: first the node's own."""
    number = support.first_set[node] + entry
    beyond = number - support.first_set[node + 1]
    return number if beyond < 0 else support.holders[support.first_holder[node] + beyond]
