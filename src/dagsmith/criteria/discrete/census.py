"""The sum of terms over the cells of a set of columns.

Under a likelihood or BDeu, a family scores the sum for all its columns, less that for its
parents. So one sum serves every family in which the set occurs, in either role.

While the cells are few, each is a whole bit set, and sixteen are counted at once. Beyond that
the sparse partition takes over.
"""

from typing import NamedTuple

import numpy as np

from dagsmith.criteria.discrete.partition import FAMILY, Partition, new_partition, split_family
from dagsmith.criteria.discrete.rows import MOST_PACKED_STATES, PackedRows
from dagsmith.criteria.discrete.terms import CELLS, Terms, find_table, lane_terms, term
from dagsmith.runtime.arrays import Floats, Ints, Longs
from dagsmith.runtime.bits import popcount, widen
from dagsmith.runtime.compile import inlined, routine
from dagsmith.runtime.lanes import (
    LANES,
    Lanes,
    aligned_words,
    lane_sum,
    load,
    popcounts,
    splat,
    store,
    zero_lanes,
)

_MOST_CELLS = 1024
_MOST_WORDS = 2**22
_MOST_DEPTH = 10


class Census(NamedTuple):
    """Level d holds the cells of the first d columns of the last prefix, as [word][cell].

    Levels lie end to end in `masks`. Each word's cells end with a vector of zeros.
    """

    rows: PackedRows
    terms: Terms
    partition: Partition
    shared_prior: float
    split_by: Longs  # By level.
    cells: Longs  # By level.
    start: Longs  # By level.
    masks: Longs
    weight: Longs  # Of the cells at level `weighed[0]`, the heaviest of which is `weighed[1]`.
    weighed: Longs
    work: Floats  # Rough nanoseconds so far.


def new_census(rows: PackedRows, terms: Terms, shared_prior: float) -> Census:
    words, levels = len(rows.occupied), _MOST_DEPTH + 2
    room = max(min(words * (2 * _MOST_CELLS + 2 * LANES * levels), _MOST_WORDS), words * 2 * LANES)
    census = Census(
        rows,
        terms,
        new_partition(rows),
        shared_prior,
        split_by=np.full(levels, -1),
        cells=np.ones(levels, np.int64),
        start=np.zeros(levels, np.int64),
        masks=aligned_words(room),
        weight=aligned_words(_MOST_CELLS + LANES),
        weighed=np.full(2, -1),
        work=np.zeros(1),
    )
    census.masks[: words * _stride(1) : _stride(1)] = rows.occupied
    return census


def forget(census: Census) -> None:
    """Start afresh, so that the work counted does not depend on what the thread did before."""
    census.split_by[0] = census.weighed[0] = -1
    census.work[0] = 0


@inlined
def total_of(census: Census, prefix: Ints, last: int, configurations: float) -> tuple[float, int]:
    """The sum for the prefix and one more column, and the number of occupied cells.

    Calls that share leading columns share the work of splitting by them.
    """
    rows, prior, depth = census.rows, census.shared_prior / configurations, len(prefix)
    states, words = rows.arity[last], len(rows.shift)
    is_dense = states <= MOST_PACKED_STATES and configurations <= 2 * _MOST_CELLS
    if not (is_dense and _split_densely(census, prefix)):
        return _sparse_total(census, prefix, last, prior)
    stride, heaviest = _stride(census.cells[depth]), census.weighed[1]
    table = find_table(census.terms, CELLS, prior, heaviest)
    total, occupied = splat(0.0), 0
    for tile in range(0, census.cells[depth], LANES):
        rest, first = load(census.weight, tile), census.start[depth] + tile
        for state in range(states):
            counts = rest
            if state < states - 1:
                counts = _count(census, first, stride, rows.planes[rows.location[last] + state])
                rest -= counts
            total += lane_terms(census.terms, table, prior, counts, heaviest)
            occupied += LANES - popcount(zero_lanes(counts))
    census.work[0] += 50 + (stride // LANES - 1) * ((states - 1) * words * 1.5 + 7 * states)
    return lane_sum(total), occupied


@inlined
def tabulate(census: Census, prefix: Ints, last: int, cells: float, out: Longs) -> int:
    """Count the prefix's cells by one more column, as `out[state * stride + cell]`.

    The prefix's last column varies slowest, and `weight` has the cells' totals. Returns the
    stride, or zero if the table is too large.
    """
    rows, states = census.rows, census.rows.arity[last]
    if states > MOST_PACKED_STATES or cells > _MOST_CELLS or not _split_densely(census, prefix):
        return 0
    stride = _stride(int(cells))
    for tile in range(0, int(cells), LANES):
        rest, first = load(census.weight, tile), census.start[len(prefix)] + tile
        for state in range(states - 1):
            counts = _count(census, first, stride, rows.planes[rows.location[last] + state])
            store(out, state * stride + tile, counts)
            rest -= counts
        store(out, (states - 1) * stride + tile, rest)
    return stride


@inlined
def _stride(cells: int) -> int:
    return (cells + 2 * LANES - 1) // LANES * LANES


@inlined
def _count(census: Census, first: int, stride: int, plane: Longs) -> Lanes:
    counts = splat(0)
    for word in range(len(plane)):
        shared = load(census.masks, first + word * stride) & plane[word]
        counts += popcounts(shared) << census.rows.shift[word]
    return counts


@inlined
def _split_densely(census: Census, prefix: Ints) -> bool:
    """Bring the levels and the weights up to the prefix, if there is room."""
    rows, words = census.rows, len(census.rows.shift)
    if len(prefix) > _MOST_DEPTH:
        return False
    for level in range(len(prefix)):
        column, cells = widen(prefix[level]), census.cells[level]
        if census.split_by[level] == column:
            continue
        states, old = rows.arity[column], _stride(cells)
        new, start = _stride(cells * states), census.start[level] + words * old
        if states > MOST_PACKED_STATES or start + words * new > len(census.masks):
            return False
        for word in range(words):
            source, target = census.start[level] + word * old, start + word * new
            for state in range(states):
                bits = rows.planes[rows.location[column] + state, word]
                for tile in range(0, cells, LANES):
                    store(census.masks, target + tile, load(census.masks, source + tile) & bits)
                target += cells
            store(census.masks, target, splat(0))
        census.split_by[level], census.split_by[level + 1] = column, -1
        census.cells[level + 1], census.start[level + 1] = cells * states, start
        census.weighed[0] = -1
        census.work[0] += 20 + words * new / 8
    depth = len(prefix)
    if census.cells[depth] > _MOST_CELLS:
        return False
    if census.weighed[0] != depth:
        stride, heaviest = _stride(census.cells[depth]), 0
        for tile in range(0, census.cells[depth], LANES):
            first = census.start[depth] + tile
            store(census.weight, tile, _count(census, first, stride, rows.occupied))
        for cell in range(census.cells[depth]):
            heaviest = max(heaviest, census.weight[cell])
        census.weighed[0], census.weighed[1] = depth, heaviest
        census.work[0] += (words + 8) * stride / LANES
    return True


@routine
def _sparse_total(census: Census, prefix: Ints, last: int, prior: float) -> tuple[float, int]:
    partition, total, heaviest = census.partition, 0.0, 0
    split_family(partition, census.rows, widen(last), prefix)
    cells = partition.cells[FAMILY]
    for cell in range(cells):
        heaviest = max(heaviest, partition.weight[cell])
    table = find_table(census.terms, CELLS, prior, heaviest)
    for cell in range(cells):
        total += term(census.terms, table, prior, partition.weight[cell])
    passes = 1 + min(census.rows.arity[last], MOST_PACKED_STATES)
    census.work[0] += 20 * cells + 1.5 * passes * partition.bounds[FAMILY, cells]
    return total, cells
