"""What all the DAGs that state the same independences have in common."""

from collections.abc import Iterable

from dagsmith.graph.graph import Graph
from dagsmith.graph.meek import complete
from dagsmith.graph.pairs import Pair, spell_path
from dagsmith.graph.pdag import graph_from, parents_matrix, pdag_of
from dagsmith.runtime.errors import InputError


def cpdag(dag: Graph, require: Iterable[Pair] = (), forbid: Iterable[Pair] = ()) -> Graph:
    """`dag`, with an undirected edge for each arc that some equivalent DAG reverses.

    Only the DAGs that have the `require` arcs and lack the `forbid` arcs count, and `dag` must be
    one of them.
    """
    if dag.edges:
        raise InputError("only a DAG has a CPDAG, and this graph has undirected edges")
    return _completed(dag, require, forbid, is_member=True)


def apply_meek_rules(
    graph: Graph, require: Iterable[Pair] = (), forbid: Iterable[Pair] = ()
) -> Graph:
    """`graph`, with each edge directed that its arcs or the knowledge leave only one way for."""
    return _completed(graph, require, forbid, is_member=False)


def _completed(
    graph: Graph, require: Iterable[Pair], forbid: Iterable[Pair], is_member: bool
) -> Graph:
    known = {*map(tuple, require), *((child, parent) for parent, child in forbid)}
    for tail, head in (*graph.arcs, *(edge for edge in graph.edges if edge in known)):
        if (head, tail) in known:
            raise InputError(f"the graph has {spell_path((tail, head))}, against the knowledge")
    pdag = pdag_of(graph)
    settled = parents_matrix(((tail, head) for tail, head in known), sorted(graph.nodes))
    complete(pdag, settled, is_member)
    return graph_from(pdag, graph.nodes)
