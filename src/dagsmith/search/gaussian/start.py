"""First orders, from the pivots of a Cholesky factorisation of the correlations."""

import math

import numpy as np

from dagsmith.criteria.correlation import VARIANCE_FLOOR
from dagsmith.criteria.gaussian import GaussianCriterion
from dagsmith.runtime.arrays import Ints
from dagsmith.runtime.run import Run
from dagsmith.search.problem import Parents

# Taking the best explained node next follows chains and trees (Wienöbst, Henckel and Weichwald,
# arXiv 2510.04970). Taking the worst explained finds the sources of a dense graph.
BEST_EXPLAINED, WORST_EXPLAINED = 1, -1

_MOST_OPERATIONS = 1e9


def pivoted_order(criterion: GaussianCriterion, families: Parents, sign: int, run: Run) -> Ints:
    """An order consistent with `families`: next is the node of least sign * residual variance.

    On wide tables only the first nodes are regressed on, and they decide the order of the rest.
    """
    matrix, size = criterion.formula.matrix, criterion.size
    depth = min(criterion.parent_limit, int(math.sqrt(_MOST_OPERATIONS / size)))
    children: list[list[int]] = [[] for _ in range(size)]
    for child, parents in enumerate(families):
        for parent in parents:
            children[parent].append(child)
    waiting = np.array([len(parents) for parents in families])  # Negative once placed.
    basis, variance = np.zeros((depth, size)), np.ones(size)
    # All variances are one at first, so begin with how little a node has in common with the rest.
    priority = -sign * np.einsum("ij,ij->i", matrix, matrix)
    order = np.empty(size, np.int32)
    for place in range(size):
        run.check()
        node = order[place] = int(np.where(waiting == 0, priority, np.inf).argmin())
        waiting[[node, *children[node]]] -= 1
        if place < depth and variance[node] > VARIANCE_FLOOR:
            covariance = matrix[node] - basis[:place, node] @ basis[:place]
            basis[place] = covariance / math.sqrt(variance[node])
            variance -= basis[place] ** 2
            priority = sign * variance
    return order
