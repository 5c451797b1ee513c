"""A node's columns, and the sums over rows from which its parameters follow."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dagsmith.data.table import Column, Table
from dagsmith.graph.graph import Graph
from dagsmith.network.nodes import count_configurations, number_configurations
from dagsmith.runtime.arrays import Floats

# Bit sets take a pass over a 64th of the rows for each cell, and `bincount` a slow one over all.
_FEW_CELLS, _MANY_ROWS = 128, 5000


@dataclass(frozen=True)
class Family:
    """The statistics of a discrete child are counts, by configuration and state.

    Those of a continuous child are, by configuration, the sums of products among 1, the
    continuous parents and the child, each less its column's mean.
    """

    child: Column
    discrete: tuple[Column, ...]
    continuous: tuple[Column, ...]

    @cached_property
    def shape(self) -> tuple[int, ...]:
        """Of the statistics. Raises `InputError` if they are too large to hold."""
        side = len(self.continuous) + 2
        entry = (len(self.child.states),) if self.child.states else (side, side)
        arities = [len(parent.states) for parent in self.discrete]
        return (count_configurations(self.child.name, arities, math.prod(entry)), *entry)

    @cached_property
    def centres(self) -> Floats:
        return np.array([column.mean for column in (*self.continuous, self.child)])

    def statistics(self) -> Floats:
        """Over the rows in which no member is missing."""
        members = (*self.discrete, *self.continuous, self.child)
        is_long = len(self.child.values) >= _MANY_ROWS
        if self.child.states and is_long and math.prod(self.shape) <= _FEW_CELLS:
            return _count_by_planes(members).reshape(self.shape)
        columns = [member.values for member in members]
        if holes := [member.is_missing for member in members if member.missing]:
            is_whole = ~np.logical_or.reduce(holes)
            columns = [column[is_whole] for column in columns]
        arities = [len(member.states) for member in members if member.states]
        cells = number_configurations(columns[: len(arities)], arities, len(columns[0]))
        if self.child.states:
            counts = np.bincount(cells, minlength=math.prod(self.shape))
            return counts.reshape(self.shape).astype(np.float64)
        return _grouped_products(columns[len(arities) :], self.centres, cells, self.shape)


def _count_by_planes(members: Sequence[Column]) -> Floats:
    cells = members[0].planes
    for member in members[1:]:
        cells = (cells[:, None] & member.planes).reshape(-1, cells.shape[1])
    return np.bitwise_count(cells).sum(axis=1, dtype=np.uint32).astype(np.float64)


def _grouped_products(
    columns: Sequence[Floats], centres: Floats, cells: NDArray[Any], shape: tuple[int, ...]
) -> Floats:
    sums, centred = np.zeros(shape), np.empty((len(columns), len(cells)))
    if shape[0] == 1:
        for row, column, centre in zip(centred, columns, centres, strict=True):
            np.subtract(column, centre, out=row)
        sums[0, 0, 0], sums[0, 1:, 1:] = len(cells), np.vecdot(centred[:, None], centred)
        sums[0, 0, 1:] = sums[0, 1:, 0] = centred.sum(axis=1)
        return sums
    # Sums over runs are vectorised, and sums into bins are not.
    order = cells.argsort(kind="stable")
    bounds = cells.searchsorted(np.arange(shape[0] + 1, dtype=cells.dtype), sorter=order)
    sums[:, 0, 0] = counts = bounds[1:] - bounds[:-1]
    starts = bounds[seen := counts.nonzero()[0]]
    for one, (row, column, centre) in enumerate(zip(centred, columns, centres, strict=True), 1):
        np.subtract(column.take(order, out=row, mode="wrap"), centre, out=row)
        sums[seen, 0, one] = sums[seen, one, 0] = np.add.reduceat(row, starts)
        for other, theirs in enumerate(centred[:one], 1):
            sums[seen, one, other] = sums[seen, other, one] = np.add.reduceat(row * theirs, starts)
    return sums


def families_of(table: Table, dag: Graph) -> list[Family]:
    """One for each variable. One that the DAG lacks has no parents. No discrete node may have a
    continuous one."""
    columns, known = {column.name: column for column in table.variables}, set(dag.nodes)
    families = []
    for name, child in columns.items():
        parents = [columns[parent] for parent in (dag.parents(name) if name in known else ())]
        continuous = tuple(parent for parent in parents if not parent.states)
        families.append(Family(child, tuple(each for each in parents if each.states), continuous))
        _ = families[-1].shape  # Refuses a large table before any other is counted.
    return families
