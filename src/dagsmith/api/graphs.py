"""Comparing graphs, and reading independences off several."""

import math
from collections.abc import Iterable
from itertools import combinations

from dagsmith.api.arguments import GraphLike, as_graph
from dagsmith.graph.distances import Comparison, compare_graphs
from dagsmith.graph.extension import consistent_extension
from dagsmith.graph.graph import Graph
from dagsmith.graph.separation import d_separated
from dagsmith.knowledge.statements import Independence
from dagsmith.runtime.errors import InputError, check_count

_MOST_QUESTIONS = 5_000_000


def compare(learnt: GraphLike, truth: GraphLike) -> Comparison:
    """How far `learnt` is from `truth`. Each is a graph in any form that `score` takes."""
    return compare_graphs(as_graph(learnt), as_graph(truth))


def independences(graphs: Iterable[GraphLike], max_given: int | None = None) -> list[Independence]:
    """Each independence of two nodes, given up to `max_given` others, that any graph states."""
    if max_given is not None:
        check_count("max_given", max_given)
    dags = [consistent_extension(as_graph(graph)) for graph in graphs]
    names = sorted({name for dag in dags for name in dag.nodes})
    sizes = range(len(names) - 1 if max_given is None else min(max_given + 1, len(names) - 1))
    questions = math.comb(len(names), 2) * sum(math.comb(len(names) - 2, size) for size in sizes)
    if questions * len(dags) > _MOST_QUESTIONS:
        raise InputError(
            f"that takes more than the limit of {_MOST_QUESTIONS:,} checks of d-separation; "
            "allow fewer given variables, or take fewer networks"
        )
    dags = [Graph(names, dag.arcs) for dag in dags]
    return [
        Independence((x,), (y,), given)
        for x, y in combinations(names, 2)
        for size in sizes
        for given in combinations([name for name in names if name not in (x, y)], size)
        if any(d_separated(dag, x, y, given) for dag in dags)
    ]
