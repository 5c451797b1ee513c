"""Networks as JSON: our own, which loses nothing, and that of the Gaussian reference networks."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numpy as np

from dagsmith.formats.networks.fields import (
    field,
    fitting_fields,
    numbers,
    texts,
    with_fitting_fields,
)
from dagsmith.formats.versioned_json import spell_fields, versioned_object
from dagsmith.graph.pairs import as_pairs, spell_path
from dagsmith.network.network import Network
from dagsmith.network.nodes import DiscreteNode, GaussianNode, Node
from dagsmith.runtime.arrays import Floats
from dagsmith.runtime.errors import InputError

Fields = Mapping[str, Any]
NO_PARAMETERS = "holds only a graph, with no parameters: fit it first, with dagsmith fit DATA GRAPH"


def holds_parameters(fields: Fields) -> bool:
    return "distributions" in fields or "cpds" in fields


def parse(text: str) -> Network:
    fields = versioned_object(text)
    if not holds_parameters(fields):
        raise InputError(NO_PARAMETERS if "arcs" in fields else "expected the key 'distributions'")
    key, read = ("distributions", _node) if "distributions" in fields else ("cpds", _reference_node)
    network = Network(_nodes(fields, key, read), texts(fields, "notes", []))
    # The same file is read as a graph by its arcs alone.
    listed = as_pairs("arcs", fields.get("arcs", network.graph.arcs))
    for arc in sorted(set(listed).symmetric_difference(network.graph.arcs)):
        raise InputError(f"'arcs' and {key!r} disagree on the arc {spell_path(arc)}")
    return network


def _nodes(fields: Fields, key: str, read: Callable[[str, Fields], Node]) -> Iterator[Node]:
    distributions = field(fields, key, dict)
    names = texts(fields, "nodes", list(distributions))
    if len(names) != len(distributions) or set(names) != set(distributions):
        raise InputError(f"'nodes' must list each name under {key!r}, once")
    for name in names:
        try:
            yield read(name, field(distributions, name, dict))
        except InputError as error:
            raise InputError(f"node {name!r}: {error}") from None


def _node(name: str, fields: Fields) -> Node:
    node: Node
    if "states" in fields:
        parents = texts(fields, "parents", [])
        node = DiscreteNode(name, texts(fields, "states"), parents, _rows(fields, "table"))
    else:
        node = GaussianNode(
            name,
            texts(fields, "continuous_parents", []),
            _rows(fields, "coefficients"),
            np.array(numbers(fields, "variances")),
            texts(fields, "discrete_parents", []),
        )
    return with_fitting_fields(node, fields)


def _rows(fields: Fields, key: str) -> Floats:
    try:
        return np.array(field(fields, key, list), np.float64, ndmin=2)
    except TypeError, ValueError, OverflowError:
        raise InputError(
            f"expected rows of numbers, of one length, under the key {key!r}"
        ) from None


def _reference_node(name: str, fields: Fields) -> Node:
    parents, named = texts(fields, "parents"), field(fields, "coefficients", dict)
    if len(named) != len(parents) + 1:
        raise InputError("expected a coefficient for '(Intercept)' and one for each parent")
    keys = dict.fromkeys(("(Intercept)", *parents))
    coefficients = [each for key in keys for each in numbers(named, key)]
    return GaussianNode(
        name, parents, np.array(coefficients), np.array(numbers(fields, "variance"))
    )


def spell(network: Network) -> str:
    graph = network.graph
    distributions = {node.name: _node_fields(node) for node in network.nodes}
    fields = {"nodes": graph.nodes, "arcs": graph.arcs, "edges": [], "notes": network.notes}
    return spell_fields(fields | {"distributions": distributions}) + "\n"


def _node_fields(node: Node) -> dict[str, Any]:
    if isinstance(node, DiscreteNode):
        fields = {"states": node.states, "parents": node.parents, "table": node.table.tolist()}
    else:
        fields = {
            "discrete_parents": node.discrete_parents,
            "continuous_parents": node.continuous_parents,
            "coefficients": node.coefficients.tolist(),
            "variances": node.variances.tolist(),
        }
    return fields | fitting_fields(node)
