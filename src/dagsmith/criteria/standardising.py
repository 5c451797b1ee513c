"""Continuous columns in a form whose sums are safe, and the same in any order of rows."""

import math

import numpy as np

from dagsmith.data.matrix import Matrix, row_order
from dagsmith.runtime.arrays import Floats


def standard_numbers(matrix: Matrix) -> tuple[Floats, Floats]:
    """The columns in `row_order`, with mean 0 and variance 1, and the log of each variance.

    Missing cells, constants and discrete columns are zeros.
    """
    order, numbers = matrix.derived(row_order), np.zeros(matrix.values.shape)
    log_variances = np.zeros(len(numbers))
    for column in np.flatnonzero(matrix.arities == 0).tolist():
        # Any mode but "raise" spares a buffer.
        cells = matrix.values[column].take(order, out=numbers[column], mode="wrap")
        if not matrix.has_holes:
            log_variances[column] = _standardise(cells)
            continue
        is_known = cells == cells
        log_variances[column] = _standardise(known := cells[is_known])
        cells[is_known], cells[~is_known] = known, 0.0
    return numbers, log_variances


def _standardise(cells: Floats) -> float:
    if not len(cells):
        return 0.0
    # Scaling by a power of two is exact, and keeps the squares of any magnitude in range.
    exponent = max(math.frexp(max(cells.max(), -cells.min()))[1], -1000)
    cells *= 2.0**-exponent
    for _ in range(2):  # A large offset spoils the first mean.
        cells -= cells.sum() / len(cells)
    # BLAS would split a long sum among its threads, and round by their number.
    if not (variance := np.einsum("i,i", cells, cells) / len(cells)):
        return 0.0
    cells *= variance**-0.5
    return math.log(variance) + 2 * math.log(2) * exponent
