"""G² over the available cases of discrete columns, from one dense table of counts."""

import numpy as np

from dagsmith.criteria.mixed.grouping import Cells
from dagsmith.runtime.arrays import Ints
from dagsmith.runtime.compile import inlined, routine


@inlined
def is_dense(cells: Cells, members: Ints) -> bool:
    """Whether the columns are all discrete, with fewer cells than the table has rows."""
    size = 1.0
    for column in members:
        size *= cells.arity[column]
    return 0 < size < cells.codes.shape[1]


@routine
def crosstab_gain(cells: Cells, members: Ints, places: Ints, counts: Ints) -> float:
    """Half of G² between the first two members, given the rest. The arrays are scratch, by row."""
    size = 1
    for row in range(len(places)):
        places[row] = 0
    for column in members:
        codes, stride = cells.codes[column], np.int32(size)
        for row in range(len(places)):
            # A missing cell makes the place -1, and it stays so.
            is_lost = (places[row] | codes[row]) >> 31
            places[row] = (places[row] + codes[row] * stride) | is_lost
        size *= cells.arity[column]
    for cell in range(size + 1):
        counts[cell] = 0
    for place in places:
        counts[np.uint32(place + 1)] += 1
    width, height = cells.arity[members[0]], cells.arity[members[1]]
    gain = 0.0
    for start in range(1, size + 1, width * height):
        for cell in range(start, start + width * height):
            gain += _term(counts, cell, 1, 1)
        for line in range(height):
            gain -= _term(counts, start + line * width, 1, width)
        for line in range(width):
            gain -= _term(counts, start + line, width, height)
        gain += _term(counts, start, 1, width * height)
    return gain


@inlined
def _term(counts: Ints, start: int, step: int, length: int) -> float:
    """n ln n, for the sum of some counts."""
    total = 0.0
    for place in range(length):
        total += counts[start + place * step]
    return total * np.log(max(total, 1.0))
