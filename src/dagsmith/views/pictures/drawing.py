"""SVG, PNG and PDF drawings, by the Graphviz that pygraphviz bundles."""

import html
import re
from dataclasses import replace
from typing import Any

lazy import pygraphviz

from dagsmith.formats.text import printable
from dagsmith.views.pictures import dot
from dagsmith.views.pictures.colours import MUTED
from dagsmith.views.pictures.scene import Scene
from dagsmith.views.pictures.springs import arrange_by_springs

# Beyond this many arcs a layered layout is a long ribbon, and can take minutes.
_MOST_LAYERED_ARCS = 500
# Beyond this many nodes, separate parts are packed together and not set in one row.
_MOST_UNPACKED_NODES = 40
_PNG_SIZE = {"dpi": "144", "size": "40,40"}  # Inches at most, which bounds the memory.
_TITLE = re.compile(r"<title>(.*?)</title>")


def draw(scene: Scene, image_format: str, has_keys: bool = True) -> bytes:
    """In an SVG, node i has the id `ni`, and an arc from it to node j has `ni-nj`."""
    if scene.placement is None and len(scene.links) > _MOST_LAYERED_ARCS:
        scene = replace(scene, placement=arrange_by_springs(scene))
    # Graphviz copies identifiers into SVG with too little escaping, so names go in labels only.
    ids = {node: f"n{number}" for number, node in enumerate(scene.nodes)}
    drawing = pygraphviz.AGraph(string=dot.spell(scene, ids, has_keys))
    drawing.node_attr["id"], drawing.edge_attr["id"] = r"\N", r"\T-\H"
    if image_format == "png":
        drawing.graph_attr.update(_PNG_SIZE)
    image = drawing.draw(format=image_format, prog=_arrange(drawing, scene))
    return _with_names(image.decode(), ids).encode() if image_format == "svg" else image


def _arrange(drawing: Any, scene: Scene) -> str:
    """Prepare the layout that suits the scene, and return its name."""
    if scene.placement:
        tick_style = {"shape": "plain", "style": "solid", "fontsize": 9, "fontcolor": MUTED}
        for number, (text, (x, y)) in enumerate(scene.placement.ticks):
            drawing.add_node(f"tick{number}", label=text, pos=f"{x:.2f},{y:.2f}", **tick_style)
        return "nop2"
    if len(scene.nodes) > _MOST_UNPACKED_NODES:
        drawing.graph_attr.update(pack="16")
    return "dot"


def _with_names(svg: str, ids: dict[str, str]) -> str:
    """A browser shows a title on hover, and Graphviz fills it with the identifier."""
    names = {key: html.escape(printable(node)) for node, key in ids.items()}

    def title(found: re.Match[str]) -> str:
        ends = [names[key] for key in html.unescape(found[1]).split("->") if key in names]
        return f"<title>{', '.join(ends)}</title>" if ends else ""

    return _TITLE.sub(title, svg)
