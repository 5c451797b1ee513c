"""A network under names that a format can spell, and the remarks that restore it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from dagsmith.formats.aliases import Aliases
from dagsmith.formats.networks.fields import field, fitting_fields, texts, with_fitting_fields
from dagsmith.formats.places import at_line
from dagsmith.formats.remarks import Remark, find_remarks
from dagsmith.graph.pairs import as_name
from dagsmith.network.network import Network
from dagsmith.network.nodes import DiscreteNode, Node
from dagsmith.runtime.errors import InputError


class Disguise:
    """`nodes` go by their aliases, and are in the network's order."""

    def __init__(self, network: Network, for_names: Aliases, for_states: Aliases) -> None:
        names = network.graph.nodes
        self.aliases = dict(zip(names, for_names(names), strict=True))
        self.nodes: dict[str, Node] = {}
        self.remarks: list[Remark] = [{"notes": network.notes}] if network.notes else []
        for node in network.nodes:
            alias = self.aliases[node.name]
            remark: dict[str, Any] = {"name": node.name} if alias != node.name else {}
            if isinstance(node, DiscreteNode):
                states = tuple(for_states(node.states))
                pairs = zip(states, node.states, strict=True)
                if changed := {plain: state for plain, state in pairs if plain != state}:
                    remark["states"] = changed
                node = replace(node, states=states)
            self.nodes[alias] = _renamed(node, self.aliases)
            if remark := remark | fitting_fields(node):
                self.remarks.append({"node": alias} | remark)

    def tables(self, format_name: str) -> dict[str, DiscreteNode]:
        """The nodes, for a format that has only discrete ones."""
        tables = {}
        for name, alias in self.aliases.items():
            if not isinstance(node := self.nodes[alias], DiscreteNode):
                raise InputError(
                    f"{format_name} holds only discrete nodes, and {name!r} is continuous: "
                    "write .json, which holds any network, or .net"
                )
            tables[alias] = node
        return tables


def restored(given: Iterable[Node], notes: Sequence[str], text: str) -> Network:
    """The network that the nodes stand for, by the remarks in `text`."""
    nodes = {node.name: node for node in given}
    names: dict[str, str] = {}
    order: dict[str, int] = {}
    kept_notes: list[str] = []
    for line, remark in find_remarks(text):
        with at_line(line):
            kept_notes += texts(remark, "notes", [])
            order |= {alias: place for place, alias in enumerate(texts(remark, "order", []))}
            # Someone may have taken the node out and left its remark.
            if "node" in remark and (alias := as_name(remark["node"])) in nodes:
                if alias in names:
                    raise InputError(f"a second remark on {alias!r}")
                names[alias] = as_name(remark.get("name", alias))
                nodes[alias] = _with_remark(nodes[alias], remark)
    ordered = sorted(nodes.values(), key=lambda node: order.get(node.name, len(order)))
    found = [_renamed(node, names) for node in ordered] if names else ordered
    return Network(found, [*kept_notes, *notes])


def _with_remark(node: Node, remark: Remark) -> Node:
    if isinstance(node, DiscreteNode):
        states = field(remark, "states", dict, {})
        node = replace(node, states=tuple(as_name(states.get(each, each)) for each in node.states))
    return with_fitting_fields(node, remark)


def _renamed(node: Node, names: Mapping[str, str]) -> Node:
    def rename(old: Iterable[str]) -> tuple[str, ...]:
        return tuple(names.get(each, each) for each in old)

    name = names.get(node.name, node.name)
    if isinstance(node, DiscreteNode):
        return replace(node, name=name, parents=rename(node.parents))
    return replace(
        node,
        name=name,
        discrete_parents=rename(node.discrete_parents),
        continuous_parents=rename(node.continuous_parents),
    )
