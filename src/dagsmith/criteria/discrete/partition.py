"""Splitting the rows into the non-empty cells of a family.

Only occupied cells exist, so no index is ever formed from a product of arities.
"""

from typing import NamedTuple

import numpy as np

from dagsmith.criteria.discrete.rows import MOST_PACKED_STATES, Codes, PackedRows
from dagsmith.runtime.arrays import Indices, Ints, Longs
from dagsmith.runtime.bits import lowest_bit, popcount, widen
from dagsmith.runtime.compile import inlined, routine

# The splits by this many leading parents are kept, since the next family often shares them.
# Deeper splits alternate between two more levels, and the split by the child has the last.
_KEPT = 10
FAMILY = _KEPT + 3


class Partition(NamedTuple):
    """Cells as sparse bit sets, one level for each split.

    Cell c of a level is its entries `bounds[level, c]` up to `bounds[level, c + 1]`, each a word
    number and that word's mask. In the FAMILY level, the cells from `groups[g]` up to
    `groups[g + 1]` share one configuration of the parents, and cell c holds `weight[c]` rows.
    """

    word: Indices
    mask: Longs
    bounds: Indices
    cells: Longs
    split_by: Longs
    groups: Indices
    weight: Longs
    tally: Longs  # By state; all zero between uses.
    seen: Longs


def new_partition(rows: PackedRows) -> Partition:
    words = len(rows.occupied)
    shape = (FAMILY + 1, words * 64 + 2)
    partition = Partition(
        word=np.empty(shape, np.uint32),
        mask=np.empty(shape, np.int64),
        bounds=np.zeros(shape, np.uint32),
        cells=np.ones(FAMILY + 1, np.int64),
        split_by=np.full(_KEPT + 1, -1),
        groups=np.zeros(shape[1], np.uint32),
        weight=np.empty(shape[1], np.int64),
        tally=np.zeros(rows.arity.max(), np.int64),
        seen=np.empty(rows.arity.max(), np.int64),
    )
    partition.word[0, :words] = np.arange(words)
    partition.mask[0, :words] = rows.occupied
    partition.bounds[0, 1] = words
    return partition


@routine
def split_family(partition: Partition, rows: PackedRows, child: int, parents: Ints) -> int:
    """Fill the FAMILY level, and return the number of parent configurations that occur."""
    level = 0
    for depth in range(len(parents) + 1):
        source = level
        if depth == len(parents):
            column, level = child, FAMILY
        elif depth >= _KEPT:
            column, level = parents[depth], _KEPT + 1 + depth % 2
        else:
            column, level = parents[depth], depth + 1
            if partition.split_by[depth] == column:
                continue
            partition.split_by[depth] = column
            partition.split_by[depth + 1 :] = -1
        _split(partition, rows, source, level, column)

    for cell in range(partition.cells[FAMILY]):
        weight = 0
        for entry in range(partition.bounds[FAMILY, cell], partition.bounds[FAMILY, cell + 1]):
            shift = rows.shift[partition.word[FAMILY, entry]]
            weight += popcount(partition.mask[FAMILY, entry]) << shift
        partition.weight[cell] = weight
    return partition.cells[source]


@inlined
def _split(partition: Partition, rows: PackedRows, source: int, level: int, column: int) -> None:
    cells = 0
    for cell in range(partition.cells[source]):
        if rows.arity[column] <= MOST_PACKED_STATES:
            cells = _split_by_planes(partition, rows, source, cell, level, cells, column)
        else:
            cells = _split_by_codes(partition, rows, source, cell, level, cells, column)
        partition.groups[cell + 1] = cells
    partition.cells[level] = cells


@inlined
def _split_by_planes(
    partition: Partition,
    rows: PackedRows,
    source: int,
    cell: int,
    level: int,
    cells: int,
    column: int,
) -> int:
    end = widen(partition.bounds[level, cells])
    for plane in range(rows.location[column], rows.location[column] + rows.arity[column]):
        start = end
        for entry in range(partition.bounds[source, cell], partition.bounds[source, cell + 1]):
            word = partition.word[source, entry]
            mask = partition.mask[source, entry] & rows.planes[plane, word]
            # Written always and kept only if not empty: a branch here is unpredictable.
            partition.word[level, np.uint64(end)] = word
            partition.mask[level, np.uint64(end)] = mask
            end += mask != 0
        partition.bounds[level, cells + 1] = end
        cells += end > start
    return cells


@inlined
def _split_by_codes(
    partition: Partition,
    rows: PackedRows,
    source: int,
    cell: int,
    level: int,
    cells: int,
    column: int,
) -> int:
    """A counting sort that gives each slot an entry of its own."""
    codes = rows.codes[column]
    first, last = partition.bounds[source, cell], partition.bounds[source, cell + 1]
    states = tally_states(partition, rows, source, first, last, codes, np.bool_(False))
    for place in range(states):
        start = partition.bounds[level, cells + place]
        partition.bounds[level, cells + place + 1] = start + partition.tally[partition.seen[place]]
        partition.tally[partition.seen[place]] = start
    for entry in range(first, last):
        word, mask = partition.word[source, entry], partition.mask[source, entry]
        while mask:
            state = codes[word * 64 + lowest_bit(mask)]
            partition.word[level, partition.tally[state]] = word
            partition.mask[level, partition.tally[state]] = mask & -mask
            partition.tally[state] += 1
            mask &= mask - 1
    for place in range(states):
        partition.tally[partition.seen[place]] = 0
    return cells + states


@inlined
def tally_states(
    partition: Partition,
    rows: PackedRows,
    level: int,
    first: int,
    last: int,
    codes: Codes,
    weighted: np.bool_,
) -> int:
    """Count a run of entries by state into `tally`; return how many states `seen` now lists."""
    states = 0
    for entry in range(first, last):
        word, mask = partition.word[level, entry], partition.mask[level, entry]
        weight = 1 << rows.shift[word] if weighted else 1
        while mask:
            state = codes[word * 64 + lowest_bit(mask)]
            if partition.tally[state] == 0:
                partition.seen[states] = state
                states += 1
            partition.tally[state] += weight
            mask &= mask - 1
    return states
