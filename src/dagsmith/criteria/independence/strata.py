"""Counting x against y in each stratum of the given columns, and adding up the evidence."""

from typing import NamedTuple

import numpy as np

from dagsmith.criteria.discrete.census import Census, tabulate
from dagsmith.criteria.discrete.partition import FAMILY, split_family, tally_states
from dagsmith.criteria.discrete.rows import MOST_PACKED_STATES
from dagsmith.runtime.arrays import Indices, Ints, Longs
from dagsmith.runtime.bits import widen
from dagsmith.runtime.compile import inlined, routine
from dagsmith.runtime.lanes import LANES

# The statistic, its adjusted degrees of freedom, and the log-likelihood of x in the strata.
Sums = tuple[float, int, float]

_CELLS_A_SLOT = 4


class Strata(NamedTuple):
    """A cell is a stratum and a state of x. The census has the table of n ln n."""

    is_pearson: bool
    census: Census
    prefix: Ints  # The given columns, and then x.
    indexed: Ints  # The prefix that `cell_of` is for, up to a negative number.
    cell_of: Indices  # By slot.
    slot_weight: Ints
    weight: Longs
    counts: Longs


def new_strata(census: Census, is_pearson: bool) -> Strata:
    rows = census.rows
    size, slots = rows.codes.shape
    is_occupied = np.unpackbits(rows.occupied.view(np.uint8), bitorder="little")
    room = max(
        MOST_PACKED_STATES * 2 * len(census.weight),
        _CELLS_A_SLOT * slots,
        int(np.sort(rows.arity)[-2:].prod()),
    )
    return Strata(
        is_pearson,
        census,
        prefix=np.zeros(size, np.int32),
        indexed=np.full(size + 1, -1, np.int32),
        cell_of=np.empty(slots, np.uint32),
        slot_weight=(is_occupied << np.repeat(rows.shift, 64)).astype(np.int32),
        weight=np.empty(_CELLS_A_SLOT * slots, np.int64),
        counts=np.empty(room, np.int64),
    )


@inlined
def sum_strata(strata: Strata, x: int, y: int, given: Ints, configurations: float) -> Sums:
    """Small tables are counted by bit sets, larger ones row by row, and the largest in parts."""
    arity, prefix = strata.census.rows.arity, strata.prefix[: len(given) + 1]
    for place in range(len(given)):
        prefix[place] = given[place]
    prefix[len(given)] = x
    cells, stride, weight = configurations * arity[x], 0, strata.census.weight
    if cells * (arity[y] + 1) <= 64 * LANES:
        stride = tabulate(strata.census, prefix, y, cells, strata.counts)
    if stride == 0:
        if cells * arity[y] > len(strata.weight):
            return _sum_occupied(strata, x, y, given)
        stride, weight = int(cells), strata.weight
        _count_by_rows(strata, prefix, y, stride)
    return _sum(strata, weight, int(configurations), arity[x], arity[y], stride)


@routine
def _count_by_rows(strata: Strata, prefix: Ints, y: int, cells: int) -> None:
    rows, cell_of, counts = strata.census.rows, strata.cell_of, strata.counts
    is_indexed = strata.indexed[len(prefix)] < 0
    for place in range(len(prefix)):
        is_indexed &= strata.indexed[place] == prefix[place]
        strata.indexed[place] = prefix[place]
    strata.indexed[len(prefix)] = -1
    for place in range(-1 if is_indexed else len(prefix) - 1, -1, -1):
        codes = rows.codes[prefix[place]]
        factor = np.uint32(0 if place == len(prefix) - 1 else rows.arity[prefix[place]])
        for slot in range(len(cell_of)):
            cell_of[slot] = cell_of[slot] * factor + codes[slot]
    for index in range(cells * rows.arity[y]):
        counts[index] = 0
    codes, stride = rows.codes[y], np.uint32(cells)
    for slot in range(len(cell_of)):
        counts[codes[slot] * stride + cell_of[slot]] += strata.slot_weight[slot]
    for state in range(rows.arity[y]):
        row = counts[state * cells :]
        for cell in range(cells):
            strata.weight[cell] = row[cell] + (strata.weight[cell] if state else 0)


@routine
def _sum_occupied(strata: Strata, x: int, y: int, given: Ints) -> Sums:
    """One stratum at a time, with only the states of x that occur in it."""
    partition, rows = strata.census.partition, strata.census.rows
    bounds, states = partition.bounds[FAMILY], rows.arity[y]
    statistic, df, fit = 0.0, 0, 0.0
    for group in range(split_family(partition, rows, x, given)):
        first = widen(partition.groups[group])
        cells = widen(partition.groups[group + 1]) - first
        if cells < 2:
            continue
        for index in range(cells * states):
            strata.counts[index] = 0
        for cell in range(cells):
            start, stop = bounds[first + cell], bounds[first + cell + 1]
            seen = tally_states(partition, rows, FAMILY, start, stop, rows.codes[y], np.bool_(True))
            for state in partition.seen[:seen]:
                strata.counts[state * cells + cell] = partition.tally[state]
                partition.tally[state] = 0
        more = _sum(strata, partition.weight[first:], widen(1), cells, states, cells)
        statistic, df, fit = statistic + more[0], df + more[1], fit + more[2]
    return statistic, df, fit


@inlined
def _sum(strata: Strata, weight: Longs, count: int, xs: int, ys: int, stride: int) -> Sums:
    """Cell `x * count + stratum` has its `weight`, and its count of y `y * stride` further on."""
    terms, counts = strata.census.terms.values, strata.counts
    statistic, df, fit = 0.0, 0, 0.0
    for stratum in range(count):
        total, xs_seen, ys_seen, own_fit, evidence = 0, 0, 0, 0.0, 0.0
        for x in range(xs):
            rows = weight[np.uint64(x * count + stratum)]
            total, xs_seen = total + rows, xs_seen + (rows > 0)
            own_fit += terms[np.uint64(rows)]
        if xs_seen < 2:
            continue
        own_fit -= terms[np.uint64(total)]
        fit += own_fit
        for y in range(ys):
            margin, inner = 0, 0.0
            for x in range(xs):
                cell = x * count + stratum
                rows = counts[np.uint64(y * stride + cell)]
                margin += rows
                if strata.is_pearson:
                    inner += rows * (rows / max(weight[cell], 1))
                else:
                    inner += terms[np.uint64(rows)]
            ys_seen += margin > 0
            if strata.is_pearson:
                evidence += inner / max(margin, 1)
            else:
                evidence += inner - terms[np.uint64(margin)]
        if ys_seen > 1:
            df += (xs_seen - 1) * (ys_seen - 1)
            statistic += total * (evidence - 1) if strata.is_pearson else 2 * (evidence - own_fit)
    return statistic, df, fit
