"""Tetrad's text graphs: a line of nodes, then numbered edges such as `1. A --> B`."""

import re

from dagsmith.graph.graph import Graph
from dagsmith.graph.pairs import Pair
from dagsmith.runtime.errors import InputError

_NODES, _EDGES = "Graph Nodes:", "Graph Edges:"
_EDGE = re.compile(r"(?:[0-9]+\. )?(.+?) ([-<o]-[->o]) (.+)")


def recognises(text: str) -> bool:
    return text.lstrip().startswith(_NODES)


def parse(text: str) -> Graph:
    head, heading, tail = text.partition(_EDGES)
    if not heading:
        raise InputError(f"expected a line {_EDGES!r} after the nodes")
    listed = head.strip().removeprefix(_NODES)
    nodes = [*filter(None, map(str.strip, listed.split(";" if ";" in listed else ",")))]
    known = set(nodes)
    arcs: list[Pair] = []
    edges: list[Pair] = []
    for line, content in enumerate(tail.split("\n"), head.count("\n") + 1):
        content = content.strip()
        if content.endswith(":"):  # Attributes and lists of triples follow the edges.
            break
        if not content:
            continue
        found = _EDGE.fullmatch(content)
        if not found or found[2] not in ("-->", "<--", "---"):
            raise InputError(f"line {line}: expected A --> B or A --- B, not {content[:60]!r}")
        # An edge's properties may follow its second node.
        pair = found[1], found[3] if found[3] in known else found[3].split()[0]
        (edges if found[2] == "---" else arcs).append(pair[::-1] if found[2] == "<--" else pair)
    return Graph(nodes, arcs, edges)
