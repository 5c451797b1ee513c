"""A discrete table as bit sets, with duplicate rows merged into weights."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dagsmith.data.matrix import Matrix
from dagsmith.runtime.arrays import Ints, Longs
from dagsmith.runtime.packing import pack, words_for

# Counting by bit sets costs a sweep per state, so a column with more is counted row by row.
MOST_PACKED_STATES = 24

Codes = NDArray[np.uint16]


class PackedRows(NamedTuple):
    """Rows laid out in slots, 64 to a word. Each slot of word w stands for 2**shift[w] rows.

    `codes[column]` has the slots' states. A column with few states also has a plane for each,
    from `planes[location[column]]` on.
    """

    arity: Longs
    location: Longs
    planes: Longs
    codes: Codes
    occupied: Longs
    shift: Longs


def pack_rows(matrix: Matrix) -> PackedRows:
    """No score or test on the result depends on the order of the rows."""
    values, arities = matrix.values, matrix.arities
    # Many states are met in the order of the slots, which must then be an order of our own.
    if matrix.searched or arities.max() > MOST_PACKED_STATES:
        ranks = _row_ranks(values, arities)
        weights = np.bincount(ranks)
        distinct = np.empty(len(weights), np.int64)
        distinct[ranks] = np.arange(len(ranks))
        slots, shift = _lay_out(weights)
        codes = values.astype(np.uint16).take(distinct[slots], axis=1)
        occupied = pack(slots >= 0)
    else:
        rows = values.shape[1]
        shift = np.zeros(words_for(rows), np.int64)
        codes = np.zeros((len(values), 64 * len(shift)), np.uint16)
        codes[:, :rows] = values
        occupied = pack(np.arange(codes.shape[1]) < rows)

    plane_counts = np.where(arities <= MOST_PACKED_STATES, arities, 0)
    location = np.cumsum(plane_counts) - plane_counts
    planes = np.empty((plane_counts.sum(), len(occupied)), np.int64)
    for state in range(plane_counts.max()):
        columns = plane_counts > state
        planes[location[columns] + state] = pack(codes[columns] == state) & occupied
    return PackedRows(arities.astype(np.int64), location, planes, codes, occupied, shift)


def _row_ranks(values: Ints, arities: Ints) -> Longs:
    """Each row's place among the distinct rows, sorted a word's worth of columns at a time."""
    keys, span = np.zeros(values.shape[1], np.int64), 1
    for column, arity in zip(values, arities.tolist(), strict=True):
        if arity == 1:
            continue
        if span * arity >= 2**63:
            seen, keys = np.unique(keys, return_inverse=True)
            if (span := len(seen)) == len(keys):
                return keys
        keys *= arity
        keys += column
        span *= arity
    return np.unique(keys, return_inverse=True)[1]


def _lay_out(weights: Longs) -> tuple[Longs, Longs]:
    """The distinct row in each slot (-1 for padding), and each word's shift.

    A row takes one slot for each binary digit of its weight, unless repeating it is shorter.
    """
    digits = [np.flatnonzero(weights >> bit & 1) for bit in range(int(weights.max()).bit_length())]
    words = [words_for(len(rows)) for rows in digits]
    if sum(words) * 64 >= weights.sum():
        digits = [np.repeat(np.arange(len(weights)), weights)]
    padded = [np.append(rows, np.full(-len(rows) % 64, -1)) for rows in digits]
    shift = np.repeat(np.arange(len(padded)), [len(rows) // 64 for rows in padded])
    return np.concatenate(padded), shift
