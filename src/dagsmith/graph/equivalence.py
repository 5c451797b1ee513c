"""What all the DAGs that state the same independences have in common."""

from collections.abc import Iterable

from dagsmith.graph.graph import Graph
from dagsmith.graph.meek import Orientation
from dagsmith.graph.pairs import Pair
from dagsmith.runtime.errors import InputError


def cpdag(dag: Graph, require: Iterable[Pair] = (), forbid: Iterable[Pair] = ()) -> Graph:
    """`dag`, with an undirected edge for each arc that some equivalent DAG reverses.

    Only the DAGs that have the `require` arcs and lack the `forbid` arcs count, and `dag` must be
    one of them.
    """
    if dag.edges:
        raise InputError("only a DAG has a CPDAG, and this graph has undirected edges")
    known = {*require, *((child, parent) for parent, child in forbid)}
    orientation = Orientation(dag.nodes, dag.arcs)
    for parent, child in dag.arcs:
        in_v_structure = any(
            other != parent and other not in orientation.adjacent[parent]
            for other in dag.parents(child)
        )
        if in_v_structure or (parent, child) in known:
            orientation.direct(parent, child)
    return orientation.close()
