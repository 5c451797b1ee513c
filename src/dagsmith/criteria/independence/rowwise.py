"""The likelihood ratio from the rows themselves: for mixed columns, and for available cases.

Two discrete columns given continuous ones are tested in the joint conditional Gaussian model
(Andrews, Ramsey and Cooper 2018).
"""

import math
from typing import NamedTuple

from dagsmith.criteria.independence.crosstab import crosstab_gain, is_dense
from dagsmith.criteria.independence.level import DF, STATISTIC
from dagsmith.criteria.independence.partial import LIKELIHOOD_RATIO, log_p_of_correlation
from dagsmith.criteria.independence.tails import log_chi_square_tail
from dagsmith.criteria.mixed.grouping import Cells, Grouping, discrete_fit, keep_available, split
from dagsmith.criteria.mixed.regressions import Regressions, regression_fit
from dagsmith.runtime.arrays import Floats, Ints
from dagsmith.runtime.bits import widen
from dagsmith.runtime.compile import inlined, routine

_LOG_P = 2


class RowTester(NamedTuple):
    """`kind` says how to judge a correlation. With a discrete column it is the likelihood ratio."""

    outcome: Floats
    log_alpha: float
    kind: int
    cells: Cells
    grouping: Grouping
    regressions: Regressions
    members: Ints


@routine
def is_dependent(tester: RowTester, x: int, y: int, given: Ints) -> bool:
    cells, grouping, members = tester.cells, tester.grouping, tester.members[: len(given) + 2]
    members[0], members[1] = x, y
    for place in range(len(given)):
        members[place + 2] = given[place]
    if is_dense(cells, members):
        gain = crosstab_gain(cells, members, grouping.marks, grouping.codes)
        df = (cells.arity[x] - 1.0) * (cells.arity[y] - 1.0)
    else:
        keep_available(cells, grouping, members)
        gain, df = _gain_by_sorting(tester, x, y, given)
    for column in given:
        df *= max(cells.arity[column], 1)
    statistic = max(2 * gain, 0.0)
    if tester.kind == LIKELIHOOD_RATIO:
        log_p = log_chi_square_tail(statistic, df)
    else:
        rows = grouping.bounds[0, 1]
        correlation = math.sqrt(-math.expm1(-statistic / max(rows, 1)))
        left = max(rows - 2.0 - len(given), 0.0)
        log_p = log_p_of_correlation(tester.kind, correlation, left, widen(rows))
    tester.outcome[STATISTIC], tester.outcome[DF], tester.outcome[_LOG_P] = statistic, df, log_p
    return strength(tester) > 0


@inlined
def _gain_by_sorting(tester: RowTester, x: int, y: int, given: Ints) -> tuple[float, float]:
    cells, level, regressors = tester.cells, widen(0), widen(0)
    for column in given:
        if cells.arity[column]:
            level = split(cells, tester.grouping, level, widen(column))
        else:
            tester.regressions.members[regressors] = column
            regressors += 1
    if cells.arity[x] and not cells.arity[y]:
        x, y = y, x
    return _gain(tester, x, y, level, regressors)


@inlined
def strength(tester: RowTester) -> float:
    return tester.log_alpha - tester.outcome[_LOG_P]


@inlined
def _gain(tester: RowTester, x: int, y: int, level: int, regressors: int) -> tuple[float, float]:
    """What y adds to the log-likelihood of x, and to its parameters in one configuration."""
    cells, grouping, work = tester.cells, tester.grouping, tester.regressions
    if cells.arity[x]:
        without = -_joint_fit(tester, level, regressors)
        without += _joint_fit(tester, split(cells, grouping, level, x), regressors)
        finer = split(cells, grouping, level, y)
        within = -_joint_fit(tester, finer, regressors)
        within += _joint_fit(tester, split(cells, grouping, finer, x), regressors)
        pairs = (cells.arity[x] - 1.0) * (cells.arity[y] - 1.0)
        # These models are not nested, and a large difference either way belies independence.
        return abs(within - without), pairs * (1 + regressors * (regressors + 3) / 2)
    work.members[regressors] = x
    without = regression_fit(cells, grouping, level, work, regressors)
    if cells.arity[y]:
        within = regression_fit(cells, grouping, split(cells, grouping, level, y), work, regressors)
        return within - without, (cells.arity[y] - 1.0) * (regressors + 2)
    work.members[regressors], work.members[regressors + 1] = y, x
    return regression_fit(cells, grouping, level, work, regressors + 1) - without, 1.0


@routine
def _joint_fit(tester: RowTester, level: int, regressors: int) -> float:
    total = discrete_fit(tester.grouping, level)
    for count in range(regressors):
        total += regression_fit(tester.cells, tester.grouping, level, tester.regressions, count)
    return total
