"""Places for the nodes, without which an editor piles them on one spot."""

from collections import Counter

from dagsmith.graph.graph import Graph


def centres(graph: Graph) -> dict[str, tuple[int, int]]:
    """Points on a grid, with each node one row further than its furthest parent."""
    depths: dict[str, int] = {}
    filled: Counter[int] = Counter()
    found = {}
    for name in graph.topological_order():
        depth = depths[name] = 1 + max(map(depths.__getitem__, graph.parents(name)), default=0)
        filled[depth] += 1
        found[name] = (130 * filled[depth], 90 * depth)
    return found
