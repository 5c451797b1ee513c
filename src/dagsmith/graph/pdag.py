"""A partly directed graph of numbered nodes, as bit sets that kernels change in place."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from dagsmith.graph.graph import Graph
from dagsmith.graph.pairs import Pair
from dagsmith.runtime.arrays import Flags, Ints, Longs
from dagsmith.runtime.bitsets import entries_of, flip, matrix_of
from dagsmith.runtime.compile import inlined
from dagsmith.runtime.packing import words_for


class Pdag(NamedTuple):
    """Each matrix has a set of nodes for each node. The rest is scratch space."""

    parents: Longs
    children: Longs
    undirected: Longs
    adjacent: Longs
    spare: Longs
    awake: Flags
    listed: Ints  # Three rows, each with room for all nodes.


def new_pdag(parents: Longs, undirected: Longs | None = None) -> Pdag:
    size, (heads, tails) = len(parents), entries_of(parents)
    children = matrix_of(size, tails, heads)
    undirected = np.zeros_like(parents) if undirected is None else undirected.copy()
    return Pdag(
        parents.copy(),
        children,
        undirected,
        parents | children | undirected,
        spare=np.zeros(words_for(size), np.int64),
        awake=np.zeros(size, np.bool_),
        listed=np.zeros((3, size), np.int32),
    )


def parents_matrix(arcs: Iterable[Pair], names: Sequence[str]) -> Longs:
    """Arcs that mention a node outside `names` are left out."""
    number = {name: node for node, name in enumerate(names)}
    pairs = [(number[head], number[tail]) for tail, head in arcs if {tail, head} <= number.keys()]
    return matrix_of(len(names), *np.array(pairs, np.int64).reshape(-1, 2).T)


def pdag_of(graph: Graph) -> Pdag:
    """Nodes are numbered by sorted name, so that their order in the graph cannot matter."""
    names, both_ways = sorted(graph.nodes), [*graph.edges, *(edge[::-1] for edge in graph.edges)]
    return new_pdag(parents_matrix(graph.arcs, names), parents_matrix(both_ways, names))


def graph_from(pdag: Pdag, nodes: Sequence[str]) -> Graph:
    names = np.array(sorted(nodes), object)
    arcs, edges = (
        zip(*(names[ends] for ends in entries_of(matrix)), strict=True)
        for matrix in (pdag.children, pdag.undirected)
    )
    return Graph(nodes, arcs, edges)


@inlined
def toggle_arc(pdag: Pdag, tail: int, head: int) -> None:
    """Add the arc between nodes that are not adjacent, or remove it."""
    flip(pdag.parents[head], tail)
    flip(pdag.children[tail], head)
    flip(pdag.adjacent[head], tail)
    flip(pdag.adjacent[tail], head)


@inlined
def toggle_direction(pdag: Pdag, tail: int, head: int) -> None:
    """Turn the edge into this arc, or the arc into an edge."""
    flip(pdag.parents[head], tail)
    flip(pdag.children[tail], head)
    flip(pdag.undirected[head], tail)
    flip(pdag.undirected[tail], head)
