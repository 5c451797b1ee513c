"""Directing every edge without a new v-structure or a cycle (Dor and Tarsi 1992)."""

import numpy as np

from dagsmith.graph.graph import Graph
from dagsmith.graph.pdag import Pdag, graph_from, pdag_of, toggle_direction
from dagsmith.runtime.arrays import Longs
from dagsmith.runtime.bitsets import count_outside, flip, has, list_members, meets
from dagsmith.runtime.compile import inlined, kernel, routine
from dagsmith.runtime.errors import InputError

_NO_SINK = 2**62


def consistent_extension(graph: Graph, *, force: bool = False) -> Graph:
    """A DAG with the arcs, adjacencies and v-structures of `graph`.

    Where there is none, `force` accepts a few new v-structures in place of an error.
    """
    if not graph.edges:
        return graph
    pdag = pdag_of(graph)
    if extend(pdag, np.arange(len(graph.nodes))) and not force:
        raise InputError(
            "the graph has no consistent extension: "
            "every way to direct its edges adds a cycle or a v-structure"
        )
    return graph_from(pdag, graph.nodes)


@kernel
def extend(pdag: Pdag, order: Longs) -> int:
    """Peel off sinks, and return how many of them had to be given a new v-structure.

    Such a sink is taken only when there is no other, and is the one that adds the fewest. If the
    arcs form a cycle, edges are left and the count is above zero. Where there is a choice, arcs
    tend to follow `order`.
    """
    size, left, forced = len(pdag.awake), pdag.spare, 0
    for node in range(size):
        pdag.awake[node] = True
        if not has(left, node):
            flip(left, node)
    remaining = size
    while remaining:
        before = remaining
        for place in range(size - 1, -1, -1):
            node = order[place]
            if pdag.awake[node]:
                pdag.awake[node] = False
                if _harm(pdag, node) == 0:
                    _peel(pdag, node)
                    remaining -= 1
        if remaining == before:
            sink = _least_harmful(pdag, order)
            if _harm(pdag, sink) == _NO_SINK:
                return forced + 1
            _peel(pdag, sink)
            remaining, forced = remaining - 1, forced + 1
    return forced


@inlined
def _least_harmful(pdag: Pdag, order: Longs) -> int:
    least, sink = _NO_SINK, 0
    for node in order:
        harm = _harm(pdag, node)
        if harm < least:
            least, sink = harm, node
    return sink


@routine
def _harm(pdag: Pdag, node: int) -> int:
    """A measure of the v-structures that the node would gain as the last of those left."""
    left, harm = pdag.spare, 0
    if not has(left, node) or meets(pdag.children[node], left):
        return _NO_SINK
    for other in list_members(pdag.undirected[node], pdag.listed[0]):
        harm += count_outside(pdag.adjacent[node], left, pdag.adjacent[other]) - 1
    return harm


@routine
def _peel(pdag: Pdag, sink: int) -> None:
    flip(pdag.spare, sink)
    for other in list_members(pdag.adjacent[sink], pdag.listed[0]):
        pdag.awake[other] = True
        if has(pdag.undirected[sink], other):
            toggle_direction(pdag, other, sink)
