"""Pattern databases: a bound on the cost of any nodes that are still to be placed.

The nodes are split into groups, and each is solved for all its subsets as if the other groups
were always available. The sum is consistent (Yuan and Malone 2012).
"""

from collections.abc import Generator
from typing import NamedTuple

import numpy as np

from dagsmith.runtime.arrays import Floats, Longs
from dagsmith.runtime.run import Run
from dagsmith.search.exact import subsets
from dagsmith.search.exact.choices import Choices

_LARGEST_GROUP = 20
_SETS_CONSULTED = 32


class Patterns(NamedTuple):
    """With every node unplaced, group g's entry of `least` is `whole[g]`. Placing a node takes
    its `bit` from its group's entry."""

    group: Longs
    bit: Longs
    whole: Longs
    least: Floats


def build_patterns(choices: Choices, run: Run) -> Generator[float, None, Patterns]:
    size, largest = choices.size, _LARGEST_GROUP
    while largest > 4 and not run.has_room(64.0 * 2**largest * size / largest):
        largest -= 1
    groups = partition(choices, min(largest, -(-size * 2 // 3)), run)
    group, bit, tables = np.zeros(size, np.int64), np.zeros(size, np.int64), []
    for number, nodes in enumerate(groups):
        group[nodes], bit[nodes] = number, 1 << np.arange(len(nodes))
        tables.append((yield from subsets.least_costs(choices, nodes))[: 2 ** len(nodes)])
    return Patterns(group, bit, np.cumsum(list(map(len, tables))) - 1, np.concatenate(tables))


def partition(choices: Choices, largest: int, run: Run) -> list[Longs]:
    """Merge the groups that most want each other as parents, since cycles between groups go
    unpunished."""
    size = choices.size
    affinity = np.zeros((size, size))
    for node in range(size):
        columns = np.arange(choices.first[node], choices.first[node + 1])[:_SETS_CONSULTED]
        columns = columns[choices.cost[columns] < np.inf]
        members, costs = choices.members(columns), choices.cost[columns]
        loss = np.where(members, costs[-1], costs[:, None]).min(axis=0)
        affinity[node] = loss + members.mean(axis=0) * costs.mean() / 4 + 1e-9
    affinity += affinity.T
    labels, sizes = np.arange(size), np.ones(size, np.int64)
    while True:
        run.check()
        fits = np.triu(np.add.outer(sizes, sizes) <= largest, 1) & np.outer(
            sizes, sizes > 0
        ).astype(bool)
        if not fits.any():
            return [np.flatnonzero(labels == label) for label in np.unique(labels)]
        merit = np.where(fits, affinity / np.maximum(np.minimum.outer(sizes, sizes), 1), -1)
        kept, gone = divmod(int(merit.argmax()), size)
        affinity[kept] += affinity[gone]
        affinity[:, kept] += affinity[:, gone]
        labels[labels == gone], sizes[kept], sizes[gone] = kept, sizes[kept] + sizes[gone], 0
