"""The parent sets of some nodes, laid out for the exact solvers."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from dagsmith.candidates.table import NO_PARENT, Families
from dagsmith.runtime.arrays import Flags, Floats, Ints, Longs
from dagsmith.runtime.bits import lowest_bit, popcount, widen
from dagsmith.runtime.bitsets import flip
from dagsmith.runtime.compile import inlined, kernel
from dagsmith.runtime.lanes import LANES, load, zero_lanes
from dagsmith.runtime.packing import unpack, words_for

NO_COLUMN = -1


class Choices(NamedTuple):
    """Node v's sets are the columns from `first[v]` to `first[v + 1]`, cheapest first.

    Each node's columns end with padding of infinite cost, up to a whole number of lanes.
    `origin` is the number that a column had where it was taken from.
    """

    first: Longs
    owner: Ints
    cost: Floats
    parents: Longs  # [word, column]
    origin: Ints

    @property
    def size(self) -> int:
        return len(self.first) - 1

    @property
    def real(self) -> Flags:
        return self.cost < np.inf

    def holds(self, parent: int) -> Flags:
        return self.parents[parent >> 6] >> (parent & 63) & 1 != 0

    def members(self, columns: Longs | Flags) -> Flags:
        """[column, node]: whether the node is a parent."""
        return unpack(self.parents[:, columns].T, self.size)

    def take(self, columns: Longs | Ints) -> Choices:
        """Some real columns, in ascending order, with their numbers here as their origin."""
        taken = (self.owner[columns], self.cost[columns], self.parents[:, columns])
        return _lay_out(self.size, *taken, columns)


def choices_of(table: Sequence[Families], nodes: Longs, costs: Sequence[Floats]) -> Choices:
    """The sets of `nodes`, less any parents from elsewhere. `origin` is the row in the table."""
    local = np.full(len(table), NO_PARENT, np.int32)
    local[nodes] = np.arange(len(nodes))
    rows = [np.argsort(cost, kind="stable")[: np.isfinite(cost).sum()] for cost in costs]
    ends = np.cumsum([len(each) for each in rows])
    parents = np.zeros((ends[-1], words_for(len(nodes))), np.int64)
    for node, ranked, end in zip(nodes, rows, ends, strict=True):
        _set_bits(table[node].parents[ranked], local, parents[end - len(ranked) : end])
    return _lay_out(
        len(nodes),
        np.repeat(np.arange(len(nodes)), np.diff(ends, prepend=0)),
        np.concatenate([cost[ranked] for cost, ranked in zip(costs, rows, strict=True)]),
        parents.T,
        np.concatenate(rows),
    )


def _lay_out(
    size: int, owner: Ints | Longs, cost: Floats, parents: Longs, origin: Ints | Longs
) -> Choices:
    counts = np.bincount(owner, minlength=size)
    widths = np.maximum(-(-counts // LANES), 1) * LANES
    first = np.zeros(size + 1, np.int64)
    np.cumsum(widths, out=first[1:])
    places = np.arange(len(owner)) + (first[1:] - widths - np.cumsum(counts) + counts)[owner]
    choices = Choices(
        first,
        np.repeat(np.arange(size, dtype=np.int32), widths),
        np.full(first[-1], np.inf),
        np.zeros((len(parents), first[-1]), np.int64),
        np.full(first[-1], NO_COLUMN, np.int32),
    )
    choices.cost[places], choices.parents[:, places], choices.origin[places] = cost, parents, origin
    return choices


@kernel
def _set_bits(members: Ints, local: Ints, out: Longs) -> None:
    for row in range(len(members)):
        for parent in members[row]:
            if parent != NO_PARENT and local[parent] != NO_PARENT:
                flip(out[row], widen(local[parent]))


@inlined
def overlap(choices: Choices, column: int, nodes: Longs) -> int:
    """How many of a column's parents are among the nodes."""
    count = 0
    for word in range(len(nodes)):
        count += popcount(choices.parents[word, column] & nodes[word])
    return count


@inlined
def cheapest_without(choices: Choices, node: int, barred: Longs) -> int:
    """The node's cheapest column with no barred parent. Its cost is infinite if none is real."""
    for tile in range(choices.first[node], choices.first[node + 1], LANES):
        fits = 2**LANES - 1
        for word in range(len(barred)):
            fits &= zero_lanes(load(choices.parents[word], tile) & barred[word])
        if fits:
            return tile + lowest_bit(fits)
    return NO_COLUMN


@inlined
def cost_without(choices: Choices, node: int, barred: Longs) -> float:
    column = cheapest_without(choices, node, barred)
    return np.inf if column == NO_COLUMN else choices.cost[column]


@kernel
def fit_order(choices: Choices, order: Longs, later: Longs, columns: Longs) -> float:
    """Give each node its cheapest column among its predecessors. `later` starts empty."""
    total = 0.0
    for node in order[::-1]:
        flip(later, node)
        columns[node] = cheapest_without(choices, node, later)
        total += np.inf if columns[node] == NO_COLUMN else choices.cost[columns[node]]
    return total
