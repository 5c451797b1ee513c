"""The one graph type: named nodes, arcs that form no cycle, and undirected edges."""

import graphlib
import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from dagsmith.graph.pairs import Name, Pair, as_name, as_pairs, spell_path
from dagsmith.runtime.errors import InputError, unknown_name
from dagsmith.runtime.extras import optional_module
lazy from dagsmith.views.pictures.picture import spell_svg

_RESERVED_IN_MODEL_STRINGS = re.compile(r"[\[\]|:\x00-\x1f\x7f]|%(?=[0-9A-Fa-f]{2})")


@dataclass(frozen=True, init=False)
class Graph:
    """An immutable DAG or, if it has `edges`, a partly directed graph.

    `nodes` keep the order given, and default to the names that the arcs and edges mention.
    `arcs` are (parent, child) pairs. Arcs and edges are sorted by name.
    """

    nodes: tuple[str, ...]
    arcs: tuple[Pair, ...]
    edges: tuple[Pair, ...]

    def __init__(
        self,
        nodes: Iterable[Name] | None = None,
        arcs: Iterable[Iterable[Name]] = (),
        edges: Iterable[Iterable[Name]] = (),
    ) -> None:
        directed, undirected = as_pairs("arcs", arcs), as_pairs("edges", edges)
        mentioned = dict.fromkeys(name for pair in directed + undirected for name in pair)
        set_field = object.__setattr__
        set_field(self, "nodes", tuple(mentioned if nodes is None else map(as_name, nodes)))
        set_field(self, "arcs", directed)
        set_field(self, "edges", tuple(sorted({(min(pair), max(pair)) for pair in undirected})))
        self._validate(mentioned)

    def _validate(self, mentioned: Iterable[str]) -> None:
        listed = Counter(self.nodes)
        for node, count in listed.items():
            if count > 1:
                raise InputError(f"node {node!r} is listed {count} times")
        for name in mentioned:
            if name not in listed:
                raise unknown_name("node", name, self.nodes)
        arcs = set(self.arcs)
        for one, other in self.edges:
            if (one, other) in arcs or (other, one) in arcs:
                raise InputError(f"{one!r} and {other!r} are joined by both an arc and an edge")
        self.topological_order()

    @cached_property
    def _parents(self) -> Mapping[str, tuple[str, ...]]:
        return self._grouped((child, parent) for parent, child in self.arcs)

    @cached_property
    def _children(self) -> Mapping[str, tuple[str, ...]]:
        return self._grouped(self.arcs)

    def _grouped(self, pairs: Iterable[Pair]) -> Mapping[str, tuple[str, ...]]:
        found: dict[str, list[str]] = {node: [] for node in self.nodes}
        for node, other in pairs:
            found[node].append(other)
        return {node: tuple(others) for node, others in found.items()}

    def checked(self, node: str) -> str:
        """The node, or an error that suggests the nearest name."""
        if node not in self._parents:
            raise unknown_name("node", node, self.nodes)
        return node

    def parents(self, node: str) -> tuple[str, ...]:
        """The nodes with an arc into `node`, sorted by name."""
        return self._parents[self.checked(node)]

    def children(self, node: str) -> tuple[str, ...]:
        return self._children[self.checked(node)]

    def topological_order(self) -> tuple[str, ...]:
        """The nodes, each after its parents."""
        try:
            return tuple(graphlib.TopologicalSorter(self._parents).static_order())
        except graphlib.CycleError as error:
            raise InputError(f"the arcs form a cycle: {spell_path(error.args[1])}") from None

    def model_string(self) -> str:
        """bnlearn's notation, as in `[A][B|A][C|A:B]`. Its own marks in a name are %-encoded."""
        if self.edges:
            raise InputError("a model string cannot hold undirected edges")
        plain = {
            node: _RESERVED_IN_MODEL_STRINGS.sub(lambda mark: f"%{ord(mark[0]):02X}", node)
            for node in self.nodes
        }
        families = (
            f"{plain[node]}|{':'.join(plain[parent] for parent in self.parents(node))}"
            for node in self.topological_order()
        )
        return "".join(f"[{family.removesuffix('|')}]" for family in families)

    def to_networkx(self) -> Any:
        """A `networkx.DiGraph`, in which an undirected edge is an arc each way."""
        converted = optional_module("networkx").DiGraph()
        converted.add_nodes_from(self.nodes)
        converted.add_edges_from([*self.arcs, *self.edges, *(edge[::-1] for edge in self.edges)])
        return converted

    def to_svg(
        self, undetermined: Collection[Pair] = (), weights: Mapping[Pair, float] | None = None
    ) -> str:
        """A drawing, with the arcs between `undetermined` pairs dashed, and any `weights` shown."""
        return spell_svg(self, undetermined, weights)

    def _repr_svg_(self) -> str:
        return self.to_svg()
