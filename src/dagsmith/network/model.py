"""A graph with a distribution at each node."""

from collections.abc import Iterable
from functools import cached_property, partial
from pathlib import Path

from dagsmith.data.variable import Variable
from dagsmith.graph.graph import Graph
from dagsmith.network.checks import checked_node
from dagsmith.network.nodes import DiscreteNode, Node
from dagsmith.runtime.errors import InputError


class Model:
    """Checked, immutable parameters. `model[name]` is a node."""

    def __init__(
        self, nodes: Iterable[Node], notes: Iterable[str] = (), inputs: Iterable[Path] = ()
    ) -> None:
        given = list(nodes)
        if not given:
            raise InputError("a network needs at least one node")
        arcs = [(parent, node.name) for node in given for parent in node.parents]
        self.graph = Graph([node.name for node in given], arcs)
        self._nodes = {node.name: node for node in given}
        self.nodes = tuple(
            checked_node(node, self._nodes, partial(self.spell_configuration, node.name))
            for node in given
        )
        self._nodes = {node.name: node for node in self.nodes}
        self.notes = tuple(notes)
        self.inputs = tuple(inputs)  # The files that it came from, which `write` will not replace.

    def __getitem__(self, name: str) -> Node:
        return self._nodes[self.graph.checked(name)]

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {len(self.nodes)} nodes, {len(self.graph.arcs)} arcs>"

    @cached_property
    def order(self) -> tuple[str, ...]:
        """A topological order that does not depend on the order of the nodes."""
        return Graph(sorted(self.graph.nodes), self.graph.arcs).topological_order()

    @cached_property
    def places(self) -> dict[str, int]:
        """Each node's place in `order`."""
        return {name: place for place, name in enumerate(self.order)}

    @cached_property
    def variables(self) -> dict[str, Variable]:
        """What a column must be like to stand for each node, in `order`."""
        return {
            name: Variable(name, self.states(name), getattr(self[name], "bins", None))
            for name in self.order
        }

    @property
    def is_discrete(self) -> bool:
        return all(isinstance(node, DiscreteNode) for node in self.nodes)

    @property
    def parameters(self) -> int:
        """How many are free."""
        return sum(
            node.table.size - len(node.table)
            if isinstance(node, DiscreteNode)
            else node.coefficients.size + node.variances.size
            for node in self.nodes
        )

    def states(self, name: str) -> tuple[str, ...]:
        """None for a continuous node."""
        node = self[name]
        return node.states if isinstance(node, DiscreteNode) else ()

    def configuration(self, name: str, row: int) -> dict[str, str]:
        """The state of each discrete parent in a row of the node's parameters."""
        found = {}
        for parent in reversed(self[name].discrete_parents):
            row, state = divmod(row, len(self.states(parent)))
            found[parent] = self.states(parent)[state]
        return dict(reversed(found.items()))

    def spell_configuration(self, name: str, row: int) -> str:
        return ", ".join(f"{key}={state}" for key, state in self.configuration(name, row).items())
