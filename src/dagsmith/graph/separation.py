"""The independences that a graph states."""

from collections.abc import Iterable

from dagsmith.graph.extension import consistent_extension
from dagsmith.graph.graph import Graph
from dagsmith.graph.trails import open_trail
from dagsmith.runtime.errors import InputError

Nodes = str | Iterable[str]


def d_separated(graph: Graph, x: Nodes, y: Nodes, given: Nodes = ()) -> bool:
    """Whether `given` blocks every path between `x` and `y`. Each is a node or several."""
    dag = consistent_extension(graph)
    sources, targets, known = (_as_set(dag, nodes) for nodes in (x, y, given))
    if shared := sources & targets | (sources | targets) & known:
        raise InputError(f"{min(shared)!r} is in more than one of x, y and given")
    return not open_trail(dag.parents, dag.children, sources, targets, known)


def markov_blanket(graph: Graph, node: str) -> tuple[str, ...]:
    """The node's parents, its children and their other parents, sorted by name."""
    dag = consistent_extension(graph)
    spouses = (parent for child in dag.children(node) for parent in dag.parents(child))
    return tuple(sorted({*dag.parents(node), *dag.children(node), *spouses} - {node}))


def _as_set(graph: Graph, nodes: Nodes) -> set[str]:
    return {graph.checked(node) for node in ([nodes] if isinstance(nodes, str) else nodes)}
