from itertools import permutations

import numpy as np
import pytest

from dagsmith import Graph, InputError, compare, cpdag
from tests.twins import random_dag


def wrong_effects(learnt, truth):
    """The SID by its meaning: regress in a linear model of the truth, on the learnt parents."""
    names, generator = truth.nodes, np.random.default_rng(0)
    weights = np.array([[(tail, head) in truth.arcs for head in names] for tail in names])
    effects = np.linalg.inv(np.eye(len(names)) - weights * generator.uniform(1, 2, weights.shape))
    covariance, wrong = effects.T @ effects, 0
    for cause, effect in permutations(range(len(names)), 2):
        inputs = [cause, *map(names.index, learnt.parents(names[cause]))]
        estimate = np.linalg.solve(covariance[np.ix_(inputs, inputs)], covariance[inputs, effect])
        wrong += abs((0 if effect in inputs else estimate[0]) - effects[cause, effect]) > 1e-7
    return wrong


@pytest.mark.parametrize("seed", range(15))
def test_the_intervention_distance_counts_wrong_effects(seed):
    learnt, truth = random_dag(seed, 6, 0.4), random_dag(seed + 100, 6, 0.4)
    assert compare(learnt, truth).sid == wrong_effects(learnt, truth)


def test_each_figure_on_a_worked_example():
    found = compare("[A][B|A][C|B][D|C][E|A]", "[A][C][B|A:C][D|B][E]")
    assert (found.shd, found.missing, found.extra, found.misdirected) == (5, 1, 2, 2)
    assert (found.skeleton_precision, found.skeleton_recall) == (2 / 4, 2 / 3)
    assert (found.arrow_precision, found.arrow_recall, found.shd_per_arc) == (None, 0, 5 / 3)


def test_equivalent_graphs_are_at_no_distance():
    dag = random_dag(1, 9, 0.3)
    assert compare(cpdag(dag), dag).shd == 0
    assert compare([("A", "B")], [("B", "A")]).shd == 0


def test_a_graph_without_an_extension_is_taken_as_it_is():
    ring = Graph(edges=[("A", "B"), ("B", "C"), ("C", "D"), ("D", "A")])
    assert compare(ring, "[A][B|A][C|B][D|C]").shd == 1


def test_graphs_on_different_nodes_are_refused():
    with pytest.raises(InputError, match="no node in common"):
        compare([("A", "B")], [("a", "b")])
