"""GraphML, for the structure alone."""

import re
from html import escape

from dagsmith.formats.aliases import xml_texts, xml_tokens
from dagsmith.formats.places import at_line
from dagsmith.formats.remarks import find_remarks, spell_remarks
from dagsmith.formats.xml_tree import DECLARATION, Element, parse_xml
from dagsmith.graph.graph import Graph
from dagsmith.graph.pairs import Pair, as_name
from dagsmith.runtime.errors import InputError, unknown_name

_GENERATED_ID = re.compile(r"n[0-9]+")


def parse(text: str) -> Graph:
    root = parse_xml(text, "graphml")
    graph = root.one("graph")
    for element in graph.descendants():
        if element.tag in ("graph", "hyperedge"):
            raise InputError(f"line {element.line}: nested graphs and hyperedges are not read")
    names = _names(graph.all("node"), root.all("key"))
    for line, remark in find_remarks(text):
        with at_line(line):
            if (alias := as_name(remark.get("node"))) in names:
                names[alias] = as_name(remark.get("name"))
    usual = "false" if graph.attributes.get("edgedefault") == "undirected" else "true"
    arcs: list[Pair] = []
    edges: list[Pair] = []
    for edge in graph.all("edge"):
        with at_line(edge.line):
            ends = edge.attribute("source"), edge.attribute("target")
            for end in ends:
                if end not in names:
                    raise unknown_name("node", end, names)
        is_directed = edge.attributes.get("directed", usual) not in ("false", "0")
        (arcs if is_directed else edges).append((names[ends[0]], names[ends[1]]))
    return Graph(names.values(), arcs, edges)


def spell(graph: Graph) -> str:
    ids = dict(zip(graph.nodes, xml_tokens(graph.nodes), strict=True))
    remarks = [{"node": alias, "name": name} for name, alias in ids.items() if alias != name]
    labels = zip(ids.values(), map(escape, xml_texts(graph.nodes)), strict=True)
    # Some readers refuse any edge that departs from the default.
    usual = "undirected" if graph.edges and not graph.arcs else "directed"
    lines = [
        DECLARATION,
        '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">',
        '  <key id="name" for="node" attr.name="name" attr.type="string"/>',
        f'  <graph edgedefault="{usual}">',
        *(f'    <node id="{each}"><data key="name">{text}</data></node>' for each, text in labels),
    ]
    for pairs, mark in ((graph.arcs, ""), (graph.edges, ' directed="false"')):
        lines += [
            f'    <edge source="{ids[one]}" target="{ids[two]}"{mark}/>' for one, two in pairs
        ]
    return "\n".join([*lines, "  </graph>", *spell_remarks(remarks, "<!--"), "</graphml>\n"])


def _names(nodes: list[Element], keys: list[Element]) -> dict[str, str]:
    """The name for each id. igraph and yEd number their nodes, and keep the names as data."""
    name_keys = {
        key.attributes.get("id")
        for key in keys
        if key.attributes.get("attr.name", "").lower() in ("name", "label")
    }
    labels: dict[str, str] = {}
    for node in nodes:
        with at_line(node.line):
            if (identifier := node.attribute("id")) in labels:
                raise InputError(f"the node {identifier!r} is declared twice")
        found = (
            each.text
            for each in node.descendants()
            if each.tag == "nodelabel" or each.attributes.get("key", "") in name_keys
        )
        labels[identifier] = next(filter(None, found), identifier)
    is_numbered = all(map(_GENERATED_ID.fullmatch, labels))
    if is_numbered and len(set(labels.values())) == len(labels):
        return labels
    return {identifier: identifier for identifier in labels}
