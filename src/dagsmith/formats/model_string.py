"""bnlearn's model strings, as in `[A][B|A][C|A:B]`. A graph spells its own."""

import re
from urllib.parse import unquote

from dagsmith.graph.graph import Graph
from dagsmith.runtime.errors import InputError

_FAMILY = re.compile(r"\[([^\[\]|]+)(?:\|([^\[\]|]+))?\]\s*")


def parse(text: str) -> Graph:
    text = text.strip()
    nodes: list[str] = []
    arcs = []
    at = 0
    while at < len(text) or not nodes:
        family = _FAMILY.match(text, at)
        if family is None:
            raise InputError(
                f"expected [node] or [node|parent:parent] at character {at + 1} of the model "
                f"string, not {text[at : at + 30]!r}"
            )
        child, parents = family.groups()
        nodes.append(unquote(child))
        if parents:
            arcs += [(unquote(parent), nodes[-1]) for parent in parents.split(":")]
        at = family.end()
    return Graph(nodes, arcs)
