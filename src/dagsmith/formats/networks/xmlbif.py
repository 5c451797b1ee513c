"""XMLBIF, version 0.3."""

from html import escape

from dagsmith.formats.aliases import xml_texts
from dagsmith.formats.networks.disguise import Disguise
from dagsmith.formats.networks.draft import Draft
from dagsmith.formats.networks.numerals import parse_numbers, spell_rows
from dagsmith.formats.places import at_line
from dagsmith.formats.remarks import spell_remarks
from dagsmith.formats.xml_tree import DECLARATION, parse_xml
from dagsmith.network.network import Network
from dagsmith.runtime.errors import InputError


def parse(text: str) -> Network:
    draft = Draft(text)
    network = parse_xml(text, "bif").one("network")
    for variable in network.all("variable"):
        with at_line(variable.line):
            name = variable.one("name").text
            kind = variable.attributes.get("TYPE", "nature").lower()
            if kind in ("decision", "utility"):
                raise InputError(f"{name!r} is a {kind} node; only chance nodes are read")
            draft.declare(name, [state.text for state in variable.all("outcome", "value")])
    for definition in network.all("definition", "probability"):
        with at_line(definition.line):
            parents = [parent.text for parent in definition.all("given")]
            numbers = parse_numbers(definition.one("table").text.split())
            draft.add_numbers(definition.one("for").text, parents, numbers)
    return draft.finish()


def spell(network: Network) -> str:
    disguise = Disguise(network, xml_texts, xml_texts)
    nodes = disguise.tables("XMLBIF").values()
    lines = [DECLARATION, '<BIF VERSION="0.3">', "<NETWORK>", "<NAME>unknown</NAME>"]
    for node in nodes:
        lines += ['<VARIABLE TYPE="nature">', *_elements("NAME", node.name)]
        lines += [*_elements("OUTCOME", *node.states), "</VARIABLE>"]
    for node in nodes:
        lines += ["<DEFINITION>", *_elements("FOR", node.name), *_elements("GIVEN", *node.parents)]
        lines += [*_elements("TABLE", " ".join(spell_rows(node.table))), "</DEFINITION>"]
    return "\n".join([*lines, "</NETWORK>", *spell_remarks(disguise.remarks, "<!--"), "</BIF>\n"])


def _elements(tag: str, *texts: str) -> list[str]:
    return [f"  <{tag}>{escape(text, quote=False)}</{tag}>" for text in texts]
