"""SVG, PNG and PDF drawings, by the Graphviz that pygraphviz bundles."""

from collections.abc import Collection, Mapping

from dagsmith.graph.graph import Graph
from dagsmith.graph.pairs import Pair
from dagsmith.views.pictures import dot

# Beyond this many arcs a layered layout can take minutes, where a spring layout takes seconds.
_MOST_LAYERED_ARCS = 1000
_PNG_SIZE = {"dpi": "144", "size": "40,40"}  # Inches at most, which bounds the memory.


def draw(
    graph: Graph,
    undetermined: Collection[Pair],
    image_format: str,
    weights: Mapping[Pair, float] | None = None,
) -> bytes:
    import pygraphviz

    # Graphviz copies identifiers into SVG with too little escaping, so names go in labels only.
    ids = {node: f"n{number}" for number, node in enumerate(graph.nodes)}
    drawing = pygraphviz.AGraph(string=dot.spell(graph, undetermined, ids, weights))
    if image_format == "png":
        drawing.graph_attr.update(_PNG_SIZE)
    if len(graph.arcs) + len(graph.edges) <= _MOST_LAYERED_ARCS:
        return drawing.draw(format=image_format, prog="dot")
    drawing.graph_attr.update(overlap="scale", outputorder="edgesfirst")
    return drawing.draw(format=image_format, prog="sfdp")
