"""The log-likelihood of a continuous column under one regression in each group of rows."""

import math
from typing import NamedTuple

import numpy as np

from dagsmith.criteria.correlation import VARIANCE_FLOOR
from dagsmith.criteria.mixed.grouping import Cells, Grouping
from dagsmith.runtime.arrays import Floats, Ints
from dagsmith.runtime.compile import inlined, routine, summing

MOST_REGRESSORS = 62
_BLOCK = 256
_LOG_TWO_PI_E = math.log(2 * math.pi) + 1


class Regressions(NamedTuple):
    """`members` are the regressors and then the response. Sums have the intercept before them."""

    members: Ints
    block: Floats
    sums: Floats
    pooled: Floats


def new_regressions() -> Regressions:
    side = MOST_REGRESSORS + 2
    sums, pooled = np.empty((2, side, side))
    return Regressions(np.zeros(side, np.int32), np.ones((side, _BLOCK)), sums, pooled)


@routine
def regression_fit(
    cells: Cells, grouping: Grouping, level: int, work: Regressions, regressors: int
) -> float:
    """The rows of a group that is too small to leave a residual score as if they were not grouped.
    A group that is fitted exactly gets one imaginary row with the variance of the others."""
    side, rows = regressors + 2, grouping.bounds[0, 1]
    _clear(work.pooled, side)
    logs, squares, sound, scarce, flat, flat_logs = 0.0, 0.0, 0, 0, 0, 0.0
    for group in range(grouping.groups[level]):
        start, stop = grouping.bounds[level, group], grouping.bounds[level, group + 1]
        _sum_products(cells, grouping.order[level, start:stop], work, side)
        count = stop - start
        if count < side:
            scarce += count
            continue
        residual = _residual(work.sums, side)
        if residual > VARIANCE_FLOOR * count:
            logs += count * math.log(residual / count)
            squares, sound = squares + residual, sound + count
        else:
            flat, flat_logs = flat + count, flat_logs + count * math.log(count + 1.0)
    if flat:
        usual = flat * math.log(squares / sound) - flat_logs if sound else -math.inf
        logs += max(usual, flat * math.log(VARIANCE_FLOOR))
    if scarce:
        pooled = _residual(work.pooled, side) / rows if rows >= side else 1.0
        logs += scarce * math.log(max(pooled, VARIANCE_FLOOR))
    return -(logs + rows * (_LOG_TWO_PI_E + cells.log_variance[work.members[regressors]])) / 2


@inlined
def best_possible_fit(cells: Cells, child: int) -> float:
    logs = _LOG_TWO_PI_E + cells.log_variance[child] + math.log(VARIANCE_FLOOR)
    return -cells.codes.shape[1] * logs / 2


@inlined
def _clear(sums: Floats, side: int) -> None:
    for one in range(side):
        for other in range(one + 1):
            sums[one, other] = 0.0


@summing
def _sum_products(cells: Cells, rows: Ints, work: Regressions, side: int) -> None:
    _clear(work.sums, side)
    for start in range(0, len(rows), _BLOCK):
        part = rows[start : start + _BLOCK]
        for one in range(side):
            ours = work.block[one]
            if one:
                numbers = cells.numbers[work.members[one - 1]]
                for place in range(len(part)):
                    ours[place] = numbers[np.uint32(part[place])]
            for other in range(one + 1):
                theirs, total = work.block[other], 0.0
                for place in range(len(part)):
                    total += ours[place] * theirs[place]
                work.sums[one, other] += total
                work.pooled[one, other] += total


@routine
def _residual(sums: Floats, side: int) -> float:
    """Sweep out each regressor in turn, unless those before it leave nothing of it."""
    floor = VARIANCE_FLOOR * sums[0, 0]
    for pivot in range(side - 1):
        if sums[pivot, pivot] > floor:
            for one in range(pivot + 1, side):
                slope = sums[one, pivot] / sums[pivot, pivot]
                for other in range(pivot + 1, one + 1):
                    sums[one, other] -= slope * sums[other, pivot]
    return sums[side - 1, side - 1]
