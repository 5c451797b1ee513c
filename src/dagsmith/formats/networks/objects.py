"""Networks as the objects of pgmpy and pyAgrum. Neither has a place for bins or notes."""

import math
from typing import Any

import numpy as np

from dagsmith.network.network import Network
from dagsmith.network.nodes import DiscreteNode, GaussianNode, Node
from dagsmith.runtime.errors import InputError
from dagsmith.runtime.extras import optional_module


def to_pgmpy(network: Network) -> Any:
    """A `DiscreteBayesianNetwork`, or a `LinearGaussianBayesianNetwork` if no node is discrete."""
    if len({type(node) for node in network.nodes}) > 1:
        raise InputError("pgmpy has no network that mixes discrete and continuous nodes")
    models = optional_module("pgmpy.models")
    if network.is_discrete:
        model = models.DiscreteBayesianNetwork()
    else:
        model = models.LinearGaussianBayesianNetwork()
    model.add_nodes_from(network.graph.nodes)
    model.add_edges_from(network.graph.arcs)
    model.add_cpds(*(_to_cpd(node, network) for node in network.nodes))
    return model


def _to_cpd(node: Node, network: Network) -> Any:
    parents = list(node.parents)
    if isinstance(node, GaussianNode):
        return optional_module("pgmpy.factors.continuous").LinearGaussianCPD(
            node.name, node.coefficients[0].tolist(), math.sqrt(node.variances[0]), parents
        )
    return optional_module("pgmpy.factors.discrete").TabularCPD(
        node.name,
        len(node.states),
        node.table.T.copy(),
        evidence=parents,
        evidence_card=[len(network.states(parent)) for parent in parents],
        state_names={name: list(network.states(name)) for name in (node.name, *parents)},
    )


def from_pgmpy(model: Any) -> Network:
    """From a discrete or linear Gaussian network with its CPDs. Names and states become text."""
    if not hasattr(model, "cpds"):
        raise InputError(f"expected a Bayesian network of pgmpy, not a {type(model).__name__}")
    cpds = {cpd.variable: cpd for cpd in model.cpds}
    for name in model.nodes():
        if not any(hasattr(cpds.get(name), kind) for kind in ("beta", "state_names")):
            raise InputError(f"{name!r} has no tabular or linear Gaussian CPD: fit the model first")
    try:
        model.check_model()
    except ValueError as error:
        raise InputError(f"pgmpy finds fault with the model: {error}") from None
    return Network(_from_cpd(cpds[name]) for name in model.nodes())


def _from_cpd(cpd: Any) -> Node:
    name, *parents = map(str, cpd.variables)
    if hasattr(cpd, "beta"):
        return GaussianNode(name, tuple(parents), np.ravel(cpd.beta), np.square([cpd.std]))
    states = tuple(map(str, cpd.state_names[cpd.variable]))
    return DiscreteNode(name, states, tuple(parents), np.asarray(cpd.get_values()).T)


def to_pyagrum(network: Network) -> Any:
    """A `pyagrum.BayesNet`, of a discrete network."""
    nodes = [node for node in network.nodes if isinstance(node, DiscreteNode)]
    if not network.is_discrete:
        raise InputError("a BayesNet of pyAgrum holds only discrete nodes")
    pyagrum = optional_module("pyagrum")
    model = pyagrum.BayesNet()
    for node in nodes:
        variable = pyagrum.LabelizedVariable(node.name, "", 0)
        for state in node.states:
            variable.addLabel(state)
        model.add(variable)
    for node in nodes:
        for parent in reversed(node.parents):  # There the first parent changes fastest.
            model.addArc(parent, node.name)
        model.cpt(node.name).fillWith(node.table.ravel().tolist())
    return model


def from_pyagrum(model: Any) -> Network:
    """From a `pyagrum.BayesNet`. The labels of any kind of variable become its states."""
    if not isinstance(model, optional_module("pyagrum").BayesNet):
        raise InputError(f"expected a BayesNet of pyAgrum, not a {type(model).__name__}")
    nodes = []
    for number in sorted(model.nodes()):
        table = model.cpt(number)
        name, *parents = table.names
        states = tuple(model.variable(number).labels())
        nodes.append(DiscreteNode(name, states, tuple(parents[::-1]), table.toarray().ravel()))
    return Network(nodes)
