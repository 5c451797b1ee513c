"""Comparing graphs."""

from dagsmith.api.arguments import GraphLike, as_graph
from dagsmith.graph.distances import Comparison, compare_graphs


def compare(learnt: GraphLike, truth: GraphLike) -> Comparison:
    """How far `learnt` is from `truth`. Each is a graph in any form that `score` takes."""
    return compare_graphs(as_graph(learnt), as_graph(truth))
