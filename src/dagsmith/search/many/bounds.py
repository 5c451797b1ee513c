"""A lower bound on the cost of any set of nodes whose parents all lie within it.

Each group of nodes is solved exactly for all its subsets. With one group the bound is exact.
Cycles across groups are paid for by the duals of the clusters that span them.
"""

from typing import NamedTuple

import numpy as np

from dagsmith.graph.components import strong_components
from dagsmith.runtime.arrays import Floats, Longs
from dagsmith.runtime.bits import popcount
from dagsmith.runtime.bitsets import pack, rows_of, unpack
from dagsmith.runtime.compile import inlined
from dagsmith.runtime.run import Run
from dagsmith.runtime.steps import outcome
from dagsmith.search.exact.choices import Choices
from dagsmith.search.exact.lp.tree import solve_root
from dagsmith.search.exact.part import Part
from dagsmith.search.exact.patterns import partition
from dagsmith.search.many.sums import LEAST, best_within, over_orders

_LARGEST_ALONE, _LARGEST_AMONG_OTHERS = 21, 18


class Bounds(NamedTuple):
    """`entry[g]` is where group g's nodes that are left stand in `least`, and a node's `bit` is
    what its leaving takes from that. Node v is in the clusters listed from `first_cluster[v]`."""

    group: Longs
    bit: Longs
    entry: Longs
    least: Floats
    first_cluster: Longs
    cluster_of: Longs
    members: Longs
    sources: Longs  # So many members must have fewer than so many parents in the cluster.
    price: Floats
    whole: float


def possible_parents(choices: Choices) -> Longs:
    real = np.where(choices.real, choices.parents, 0)
    return np.ascontiguousarray(np.bitwise_or.reduceat(real, choices.first[:-1], axis=1).T)


def build_bounds(choices: Choices, cutoff: float, run: Run) -> tuple[Choices, Bounds]:
    """Also the choices without some that are in no network below the cutoff."""
    size = choices.size
    groups, is_split = _groups(choices)
    clusters, sources, price = np.zeros((0, size), np.bool_), np.zeros(0, np.int64), np.zeros(0)
    if is_split:
        part = Part(choices)
        part.cost = cutoff + 1e-5
        if (root := outcome(solve_root(part, run, is_rounded=False))[0]) is not None:
            run.check()
            cuts, kept = root.basis().cuts, choices.take(np.flatnonzero(root.alive))
            choices = kept._replace(origin=np.where(kept.real, choices.origin[kept.origin], -1))
            clusters, sources, price = unpack(cuts.cluster, size), cuts.least, root.multipliers
            groups = _groups(choices)[0]
    group, bit = np.zeros(size, np.int64), np.zeros(size, np.int64)
    for number, nodes in enumerate(groups):
        group[nodes], bit[nodes] = number, 1 << np.arange(len(nodes))
    spans = np.array([len(set(group[cluster].tolist())) > 1 for cluster in clusters], np.bool_)
    wanted = spans & (sources > 0) & (price > 0)
    clusters, sources, price = clusters[wanted], sources[wanted], price[wanted]

    def solve(nodes: Longs) -> Floats:
        within = []
        for place, node in enumerate(nodes):
            columns = np.arange(choices.first[node], choices.first[node + 1])
            members, own = choices.members(columns), clusters[:, node]
            inside = members.astype(np.float32) @ clusters[own].T.astype(np.float32)
            costs = choices.cost[columns] + (inside >= sources[own]) @ price[own]
            masks = pack(members[:, nodes])[:, 0]
            within.append(best_within(place, len(nodes), masks, costs, LEAST))
        return over_orders(within, LEAST, run)

    tables = run.map(solve, groups)
    entry, least = np.cumsum(list(map(len, tables))) - 1, np.concatenate(tables)
    whole = least[entry].sum() - price @ (clusters.sum(axis=1) - sources)
    owners, cluster_of = np.nonzero(clusters.T)
    first_cluster = np.searchsorted(owners, np.arange(size + 1))
    arrays = (first_cluster, np.ascontiguousarray(cluster_of), pack(clusters), sources, price)
    return choices, Bounds(group, bit, entry, least, *arrays, float(whole))


def _groups(choices: Choices) -> tuple[list[Longs], bool]:
    """Also whether a cycle can span groups."""
    labels = np.array(strong_components(rows_of(possible_parents(choices))))
    sizes = np.bincount(labels)
    if sizes.max() <= _LARGEST_ALONE:
        return [np.flatnonzero(labels == label) for label in np.flatnonzero(sizes)], False
    return partition(choices, _LARGEST_AMONG_OTHERS if choices.size < 100 else 14), True


@inlined
def fall_without(bounds: Bounds, left: Longs, node: int) -> float:
    """How much lower the bound is for the nodes that are `left`, once this one has gone."""
    entry = bounds.entry[bounds.group[node]]
    fall = bounds.least[entry] - bounds.least[entry - bounds.bit[node]]
    for cluster in bounds.cluster_of[bounds.first_cluster[node] : bounds.first_cluster[node + 1]]:
        count = 0
        for word in range(len(left)):
            count += popcount(bounds.members[cluster, word] & left[word])
        fall -= bounds.price[cluster] * (count > bounds.sources[cluster])
    return fall
