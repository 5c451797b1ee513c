"""A discrete table as bit sets, with duplicate rows merged into weights."""

from typing import NamedTuple

import numpy as np

from dagsmith.data.matrix import Matrix
from dagsmith.runtime.arrays import Ints, Longs

# Counting by bit sets costs a sweep per state, so a column with more is counted row by row.
MOST_PACKED_STATES = 24


class PackedRows(NamedTuple):
    """Rows laid out in slots, 64 to a word. Each slot of word w stands for 2**shift[w] rows.

    A column with few states has a plane for each, from `planes[location[column]]` on. Any other
    has its slots' states in `codes[location[column]]`.
    """

    arity: Longs
    location: Longs
    planes: Longs
    codes: Ints
    occupied: Longs
    shift: Longs


def pack_rows(matrix: Matrix) -> PackedRows:
    """The result does not depend on the order of the rows."""
    values, arities = matrix.values, matrix.arities
    by_row = np.ascontiguousarray(values.astype(np.min_scalar_type(arities.max())).T)
    as_records = by_row.view(f"V{by_row[0].nbytes}").ravel()
    _, distinct, weights = np.unique(as_records, return_index=True, return_counts=True)
    slots, shift = _lay_out(weights)
    by_slot = np.ascontiguousarray(by_row[distinct[slots]].T)
    occupied = _to_words(slots >= 0)

    packed = arities <= MOST_PACKED_STATES
    plane_counts = np.where(packed, arities, 0)
    location = np.where(packed, np.cumsum(plane_counts) - arities, np.cumsum(~packed) - 1)
    planes = np.empty((plane_counts.sum(), len(occupied)), np.int64)
    for state in range(plane_counts.max()):
        columns = plane_counts > state
        planes[location[columns] + state] = _to_words(by_slot[columns] == state) & occupied
    codes = by_slot[~packed].astype(np.int32)
    return PackedRows(arities.astype(np.int64), location, planes, codes, occupied, shift)


def _lay_out(weights: Longs) -> tuple[Longs, Longs]:
    """The distinct row in each slot (-1 for padding), and each word's shift.

    A row takes one slot for each binary digit of its weight, unless repeating it is shorter.
    """
    digits = [np.flatnonzero(weights >> bit & 1) for bit in range(int(weights.max()).bit_length())]
    words = [-(-len(rows) // 64) for rows in digits]
    if sum(words) * 64 >= weights.sum():
        digits = [np.repeat(np.arange(len(weights)), weights)]
    padded = [np.pad(rows, (0, -len(rows) % 64), constant_values=-1) for rows in digits]
    shift = np.repeat(np.arange(len(padded)), [len(rows) // 64 for rows in padded])
    return np.concatenate(padded), shift


def _to_words(flags: np.ndarray) -> Longs:
    return np.packbits(flags, axis=-1, bitorder="little").view(np.int64)
