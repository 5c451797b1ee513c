"""An order of the nodes, and for each node a family drawn from those before it."""

from typing import NamedTuple

import numpy as np

from dagsmith.criteria.regression import RegressionScorer, load_family
from dagsmith.runtime.arrays import Bytes, Floats, Ints, Longs
from dagsmith.runtime.bits import widen
from dagsmith.runtime.compile import inlined, kernel, routine
from dagsmith.search.problem import Parents


class Network(NamedTuple):
    order: Ints
    position: Ints  # The inverse of `order`.
    parents: Ints  # [child, :degree[child]]
    degree: Ints
    scores: Floats
    keys: Longs  # By child: the memo's key for its family.
    ranks: Bytes  # [child, column]: the memo's ranks for its family.


def new_network(size: int, parent_limit: int) -> Network:
    """A network without arcs, whose scores, keys and ranks are yet to be filled in."""
    return Network(
        order=np.arange(size, dtype=np.int32),
        position=np.arange(size, dtype=np.int32),
        parents=np.zeros((size, parent_limit), np.int32),
        degree=np.zeros(size, np.int32),
        scores=np.zeros(size),
        keys=np.zeros(size, np.int64),
        ranks=np.zeros((size, size), np.uint8),
    )


def set_order(network: Network, order: Ints) -> None:
    network.order[:] = order
    network.position[order] = np.arange(len(order))


def set_families(network: Network, families: Parents, scorer: RegressionScorer) -> None:
    """Install and score the families. Keys and ranks are stale until they are refitted."""
    for child, family in enumerate(families):
        network.degree[child] = len(family)
        network.parents[child, : len(family)] = family
    _score_families(network, scorer)


def families_of(network: Network) -> Parents:
    rows = network.parents[:, : network.degree.max()].tolist()
    counts = network.degree.tolist()
    return tuple(tuple(sorted(row[:count])) for row, count in zip(rows, counts, strict=True))


@inlined
def set_family(
    network: Network, child: int, parents: Ints, score: float, key: int, ranks: Bytes
) -> None:
    network.degree[child], network.scores[child], network.keys[child] = len(parents), score, key
    for place in range(len(parents)):
        network.parents[child, place] = parents[place]
    own_ranks = network.ranks[child]
    for column in range(len(ranks)):
        own_ranks[column] = ranks[column]


@routine
def copy_block(source: Network, target: Network, block: Longs) -> None:
    """Make the target equal the source from place block[0] to place block[1]."""
    for place in range(block[0], block[1] + 1):
        node = widen(source.order[place])
        target.order[place], target.position[node] = node, place
        if source.keys[node] != target.keys[node]:
            parents, ranks = source.parents[node, : source.degree[node]], source.ranks[node]
            set_family(target, node, parents, source.scores[node], source.keys[node], ranks)


@kernel
def _score_families(network: Network, scorer: RegressionScorer) -> None:
    for child in range(len(network.order)):
        parents = network.parents[child, : network.degree[child]]
        network.scores[child] = load_family(scorer, child, parents)
