"""GeNIe's XDSL, with `cpt` and `deterministic` nodes."""

from html import escape

import numpy as np

from dagsmith.formats.aliases import identifiers
from dagsmith.formats.networks.disguise import Disguise
from dagsmith.formats.networks.draft import Draft
from dagsmith.formats.networks.numerals import parse_numbers, spell_rows
from dagsmith.formats.networks.placement import centres
from dagsmith.formats.places import at_line
from dagsmith.formats.remarks import spell_remarks
from dagsmith.formats.text import printable
from dagsmith.formats.xml_tree import DECLARATION, Element, parse_xml
from dagsmith.network.network import Network
from dagsmith.runtime.errors import InputError


def parse(text: str) -> Network:
    draft = Draft(text)
    root = parse_xml(text, "smile")
    if "<!-- This network was created by pyAgrum" in text[:200]:
        draft.expect_pyagrum_order()
    for dynamic in root.all("dynamic"):
        raise InputError(f"line {dynamic.line}: a dynamic network is not read; unroll it in GeNIe")
    nodes = root.one("nodes").children
    for node in nodes:
        with at_line(node.line):
            name = node.attribute("id")
            if node.tag not in ("cpt", "deterministic"):
                raise InputError(
                    f"{name!r} is a <{node.tag}> node; only <cpt> and <deterministic> are read"
                )
            draft.declare(name, [state.attribute("id") for state in node.all("state")])
    for node in nodes:
        with at_line(node.line):
            _read_distribution(node, draft)
    return draft.finish()


def _read_distribution(node: Element, draft: Draft) -> None:
    name = node.attribute("id")
    parents = [parent for listed in node.all("parents") for parent in listed.text.split()]
    if node.tag == "cpt":
        draft.add_numbers(name, parents, parse_numbers(node.one("probabilities").text.split()))
        return
    rows, width = draft.reserve(name, parents)
    states, results = draft.states(name), node.one("resultingstates").text.split()
    if len(results) != rows:
        raise InputError(f"{name!r} needs {rows:,} resulting states, and has {len(results):,}")
    for result in results:
        if result not in states:
            raise InputError(f"{result!r} is not a state of {name!r}")
    table = np.zeros((rows, width))
    table[np.arange(rows), [states[result] for result in results]] = 1
    draft.add_table(name, parents, table)


def spell(network: Network) -> str:
    disguise = Disguise(network, identifiers, identifiers)
    nodes = disguise.tables("XDSL")
    # GeNIe wants each node after its parents.
    order = [disguise.aliases[name] for name in network.graph.topological_order()]
    remarks = disguise.remarks + ([{"order": list(nodes)}] if order != list(nodes) else [])
    lines = [DECLARATION, '<smile version="1.0" id="unknown" numsamples="10000">', "  <nodes>"]
    for node in map(nodes.__getitem__, order):
        lines.append(f'    <cpt id="{node.name}">')
        lines += [f'      <state id="{state}" />' for state in node.states]
        if node.parents:
            lines.append(f"      <parents>{' '.join(node.parents)}</parents>")
        lines.append(f"      <probabilities>{' '.join(spell_rows(node.table))}</probabilities>")
        lines.append("    </cpt>")
    lines += ["  </nodes>", "  <extensions>", '    <genie version="1.0" app="dagsmith" name="">']
    for name, (x, y) in centres(network.graph).items():
        lines += [
            f'      <node id="{disguise.aliases[name]}">',
            f"        <name>{escape(printable(name))}</name>",
            '        <interior color="ffffff" />',
            '        <outline color="000000" />',
            '        <font color="000000" name="Arial" size="8" />',
            f"        <position>{x - 50} {y - 20} {x + 50} {y + 20}</position>",
            "      </node>",
        ]
    lines += ["    </genie>", "  </extensions>", *spell_remarks(remarks, "<!--"), "</smile>\n"]
    return "\n".join(lines)
