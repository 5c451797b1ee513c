"""The files that are for looking at, by extension."""

from collections.abc import Callable
from functools import partial

from dagsmith.graph.averaging import Consensus
from dagsmith.graph.graph import Graph
from dagsmith.learning.result import Result
from dagsmith.network.network import Network
from dagsmith.views.pictures import dot, picture

Shown = Graph | Result | Consensus | Network


def _draw(image_format: str, item: Shown) -> bytes:
    graph = item if isinstance(item, Graph) else item.graph
    undetermined = getattr(item, "undetermined", ())
    weights = item.weights if isinstance(item, Consensus) else None
    if image_format == "dot":
        return dot.spell(graph, undetermined, None, weights).encode()
    return picture.draw(graph, undetermined, image_format, weights)


VIEW_WRITERS: dict[str, Callable[[Shown], bytes]] = {
    ".dot": partial(_draw, "dot"),
    ".gv": partial(_draw, "dot"),
    ".svg": partial(_draw, "svg"),
    ".png": partial(_draw, "png"),
    ".pdf": partial(_draw, "pdf"),
}
