"""Networks to write, and what it means for two to be the same."""

import math
from dataclasses import fields
from pathlib import Path

import numpy as np

from dagsmith import DiscreteNode, GaussianNode, Network
from dagsmith.data.bins import Bins

CASES = Path(__file__).parents[2] / "cases"
SUFFIXES = [".json", ".bif", ".xmlbif", ".net", ".xdsl", ".uai"]
NAMES = [
    *("blood pressure", "blood_pressure", "blood-pressure", "cost, net", '6" pipe', "größe"),
    *("年龄", "2020", "a|b", "x-->y", "R&D <new>", "table", "C:\\tmp", "lymph_node", "a", "A"),
    "} */ // % # node x data = (",
]
STATES = [
    ("<5", ">5", ">=7.5"),
    ("(0, 5]", "1,000+"),
    ("A+", "A-", 'n/a; see "x"'),
    ("default", "State 1"),
    ("1", "01"),
]


def discrete(names=NAMES, states=STATES, notes=()):
    """Each node has the two after it as parents, so the order of the nodes is not topological."""
    chance = np.random.default_rng(0)
    nodes = []
    for place, name in enumerate(reversed(names)):
        own, parents = tuple(states[place % len(states)]), nodes[:2]
        rows = math.prod(len(parent.states) for parent in parents)
        table = chance.dirichlet(np.full(len(own), 0.2), rows)
        nodes.insert(0, DiscreteNode(name, own, tuple(each.name for each in parents), table))
    return Network(nodes, notes)


def binned():
    bins = Bins((-0.1, 1e-7), (-3.0, -0.05, 1 / 3))
    return Network(
        [
            DiscreteNode("dose", bins.labels, (), np.array([[0.5, 0.5, 0]]), bins),
            DiscreteNode("y", ("no", "yes"), ("dose",), np.full((3, 2), 0.5), None, np.array([2])),
        ],
        ["a note -- with --> and\na second line"],
    )


def mixed():
    coefficients = np.array([[1 / 3, -2e-9], [-1.5, 1e22], [0.0, 0.0]])
    variances = np.array([0.1, 2.0, 1e-12])
    return Network(
        [
            *binned().nodes,
            GaussianNode("e 1", (), np.array([[-0.7]]), np.array([2 / 3])),
            GaussianNode("normal", ("e 1",), coefficients, variances, ("dose",), np.array([2])),
        ]
    )


def content(network):
    def plain(value):
        return value.tolist() if isinstance(value, np.ndarray) else value

    nodes = [
        {field.name: plain(getattr(node, field.name)) for field in fields(node)}
        for node in network.nodes
    ]
    return nodes, network.notes


def assert_same_tables(found, expected, tolerance=0.0):
    """Whatever the order of the nodes, and of each one's parents."""
    assert set(found.graph.nodes) == set(expected.graph.nodes)
    assert found.graph.arcs == expected.graph.arcs
    for node in expected.nodes:
        other = found[node.name]
        assert other.states == node.states
        table = other.table.reshape(*(len(found.states(each)) for each in other.parents), -1)
        table = table.transpose(*map(other.parents.index, node.parents), -1)
        np.testing.assert_allclose(table.ravel(), node.table.ravel(), rtol=0, atol=tolerance)
