"""Merging neighbouring bins so as to lose the least mutual information (Hartemink 2001)."""

from collections.abc import Collection, Sequence

import numpy as np

from dagsmith.data.table import Column
from dagsmith.runtime.arrays import Floats, Longs

# In a wider table a column heeds only those that are most correlated with it.
_MOST_PARTNERS = 24
_MOST_PARTNER_STATES = 128


def merge_bins(columns: Sequence[Column], names: Collection[str], bins: int) -> dict[str, Longs]:
    """For each of the named columns, the places of the cuts that leave it at most `bins` bins.

    The columns take turns to merge one pair, each in view of the others' bins so far.
    """
    columns = sorted(columns, key=lambda column: column.name)
    starts = {column.name: np.arange(len(column.states)) for column in columns}
    partners = _partners(columns, names)
    tables = {
        column.name: [_cross_counts(column, other) for other in partners[column.name]]
        for column in columns
        if column.name in names
    }
    while unfinished := [name for name in tables if len(starts[name]) > bins]:
        for name in unfinished:
            groups = [starts[other.name] for other in partners[name]]
            cheapest = _losses(tables[name], starts[name], groups).round(7).argmin()
            starts[name] = np.delete(starts[name], cheapest + 1)
    return {name: starts[name][1:] - 1 for name in names}


def _partners(columns: Sequence[Column], names: Collection[str]) -> dict[str, list[Column]]:
    usable = [column for column in columns if len(column.states) <= _MOST_PARTNER_STATES]
    if len(usable) <= _MOST_PARTNERS + 1:
        # A lone column keeps the most information about itself, by bins of even size.
        return {name: [each for each in usable if each.name != name] or usable for name in names}
    # Sums of whole numbers are exact, and so the same in any order of rows.
    products, sums, rows = np.zeros((len(usable),) * 2), np.zeros(len(usable)), 0
    for start in range(0, len(usable[0].values), step := 2**22 // len(usable) + 1):
        codes = np.array([each.values[start : start + step] for each in usable], float)
        codes = np.where(codes < 0, [[len(each.states) // 2] for each in usable], codes)
        products, sums, rows = products + codes @ codes.T, sums + codes.sum(1), rows + len(codes.T)
    products -= np.outer(sums, sums / rows)
    closeness = products**2 / np.maximum(products.diagonal(), 1e-9)
    np.fill_diagonal(closeness, -1)
    return {
        column.name: [usable[at] for at in np.argsort(-row, kind="stable")[:_MOST_PARTNERS]]
        for column, row in zip(usable, closeness, strict=True)
        if column.name in names
    }


def _cross_counts(one: Column, other: Column) -> Longs:
    """Over the rows in which neither is missing."""
    height, width = len(one.states) + 1, len(other.states) + 1
    cells = (one.values + np.int32(1)) * width + other.values + 1
    return np.bincount(cells, minlength=height * width).reshape(height, width)[1:, 1:]


def _losses(tables: Sequence[Longs], starts: Longs, groups: Sequence[Longs]) -> Floats:
    """What merging each bin with the next would take from the total information, times rows."""
    offsets = np.cumsum([0, *(table.shape[1] for table in tables[:-1])])
    rows = np.add.reduceat(np.hstack(tables), starts)
    merged = np.concatenate([each + at for each, at in zip(groups, offsets, strict=True)])
    cells, margins = (np.add.reduceat(rows, edges, axis=1) for edges in (merged, offsets))
    return _split_entropy(margins) - _split_entropy(cells)


def _split_entropy(counts: Longs) -> Floats:
    together, apart = (
        (each * np.log(np.maximum(each, 1))).sum(axis=1)
        for each in (counts[1:] + counts[:-1], counts)
    )
    return together - apart[1:] - apart[:-1]
