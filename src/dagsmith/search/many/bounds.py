"""A lower bound on the cost of any set of nodes whose parents all lie within it.

Each group of nodes is solved exactly for all its subsets. With one group the bound is exact.
Cycles across groups are paid for by the duals of the clusters that span them.
"""

from typing import NamedTuple

import numpy as np

from dagsmith.candidates.tolls import NO_TOLLS, Tolls
from dagsmith.graph.components import strong_components
from dagsmith.runtime.arrays import Flags, Floats, Longs
from dagsmith.runtime.bits import popcount
from dagsmith.runtime.bitsets import rows_of
from dagsmith.runtime.compile import inlined
from dagsmith.runtime.packing import pack, unpack
from dagsmith.runtime.run import Run
from dagsmith.runtime.steps import outcome
from dagsmith.search.exact.choices import NO_COLUMN, Choices
from dagsmith.search.exact.lp.tree import solve_root
from dagsmith.search.exact.part import Part
from dagsmith.search.exact.patterns import partition
from dagsmith.search.many.sums import LEAST, around, best_within, over_orders

_LARGEST_ALONE, _LARGEST_AMONG_OTHERS = 21, 18
_WORTH_ANOTHER_ROUND, _ROUNDING = 0.85, 1e-6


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


def build_bounds(
    choices: Choices, cutoff: float, run: Run, labels: Longs | None = None
) -> tuple[Choices, Bounds]:
    """Also the choices without some that are in no network below the cutoff.

    Dropping those splits the components, and that in turn tightens the bound. A large component
    is divided by `labels`, which are best chosen while the nodes still have all their sets.
    """
    whole, tightest = choices, None
    while True:
        tolls = NO_TOLLS._replace(cluster=np.zeros((0, choices.size), np.bool_))
        if _in_large_component(choices)[1].any():
            labels = _labels(whole, run) if labels is None else labels
            choices, tolls = _relax(choices, cutoff, run) or (choices, tolls)
        component, is_large = _in_large_component(choices)
        if labels is not None:
            component = component * choices.size + labels * is_large
        groups = [np.flatnonzero(component == each) for each in np.unique(component)]
        bounds, lowest = _solve(choices, groups, tolls, run)
        tightest = bounds if tightest is None or bounds.whole > tightest.whole else tightest
        is_wanted = lowest <= cutoff + _ROUNDING
        if is_wanted.sum() > _WORTH_ANOTHER_ROUND * choices.real.sum() or not is_large.any():
            return _only(choices, is_wanted), tightest
        choices = _only(choices, is_wanted)


def _only(choices: Choices, columns: Flags) -> Choices:
    kept = choices.take(np.flatnonzero(columns & choices.real))
    return kept._replace(origin=np.where(kept.real, choices.origin[kept.origin], NO_COLUMN))


def _relax(choices: Choices, cutoff: float, run: Run) -> tuple[Choices, Tolls] | None:
    """The choices that the cluster relaxation leaves, and its multipliers."""
    part = Part(choices)
    part.cost = cutoff + 10 * _ROUNDING
    root = outcome(solve_root(part, run, is_rounded=False))[0]
    run.check()
    if root is None:
        return None
    cuts = root.basis().cuts
    tolls = Tolls(unpack(cuts.cluster, choices.size), cuts.least, root.multipliers, -np.inf)
    return _only(choices, root.alive), tolls


def _solve(choices: Choices, groups: list[Longs], tolls: Tolls, run: Run) -> tuple[Bounds, Floats]:
    """Also, for each column, a lower bound on the networks that have it."""
    size = choices.size
    group, bit = np.zeros(size, np.int64), np.zeros(size, np.int64)
    for number, nodes in enumerate(groups):
        group[nodes], bit[nodes] = number, 1 << np.arange(len(nodes))
    spans = np.array([len(set(group[cluster].tolist())) > 1 for cluster in tolls.cluster], np.bool_)
    wanted = spans & (tolls.least > 0) & (tolls.price > 0)
    clusters, sources, price = tolls.cluster[wanted], tolls.least[wanted], tolls.price[wanted]
    regrets = np.zeros(len(choices.cost))

    def solve(nodes: Longs) -> Floats:
        families, within = [], []
        for place, node in enumerate(nodes):
            columns = np.arange(choices.first[node], choices.first[node + 1])
            members, own = choices.members(columns), clusters[:, node]
            inside = members.astype(np.float32) @ clusters[own].T.astype(np.float32)
            regrets[columns] = choices.cost[columns] + (inside >= sources[own]) @ price[own]
            families.append((columns, masks := pack(members[:, nodes])[:, 0]))
            within.append(best_within(place, len(nodes), masks, regrets[columns], LEAST))
        first = over_orders(within, LEAST, run)
        if len(groups) > 1:  # A lone group's bound is exact, and needs no help.
            last = over_orders(within, LEAST, run, is_last=True)
        for place, (columns, masks) in enumerate(families):
            if len(groups) > 1:
                regrets[columns] += around(place, masks, first, last, LEAST)
            regrets[columns] -= first[-1]
        return first

    tables = run.map(solve, groups)
    entry, least = np.cumsum(list(map(len, tables))) - 1, np.concatenate(tables)
    whole = float(least[entry].sum() - price @ (clusters.sum(axis=1) - sources))
    owners, cluster_of = np.nonzero(clusters.T)
    first_cluster = np.searchsorted(owners, np.arange(size + 1))
    arrays = (first_cluster, np.ascontiguousarray(cluster_of), pack(clusters), sources, price)
    return Bounds(group, bit, entry, least, *arrays, whole), whole + regrets


def _in_large_component(choices: Choices) -> tuple[Longs, Flags]:
    """Each node's strongly connected component, and whether that is too large to solve whole."""
    component = np.array(strong_components(rows_of(possible_parents(choices))))
    largest = _LARGEST_ALONE if choices.size <= _LARGEST_ALONE else _LARGEST_AMONG_OTHERS
    return component, np.bincount(component)[component] > largest


def _labels(choices: Choices, run: Run) -> Longs:
    labels = np.zeros(choices.size, np.int64)
    largest = _LARGEST_AMONG_OTHERS - 4 * (choices.size > 100)
    for label, nodes in enumerate(partition(choices, largest, run)):
        labels[nodes] = label
    return labels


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
