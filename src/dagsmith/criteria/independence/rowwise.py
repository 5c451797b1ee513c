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
    """`kind` says how to judge a correlation, and applies only if every column is continuous."""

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
    if not is_dense(cells, members):
        _test_by_sorting(tester, x, y, given)
        return strength(tester) > 0
    df = (cells.arity[x] - 1.0) * (cells.arity[y] - 1.0)
    for column in given:
        df *= cells.arity[column]
    statistic = max(2 * crosstab_gain(cells, members, grouping.marks, grouping.sorted_groups), 0.0)
    tester.outcome[STATISTIC], tester.outcome[DF] = statistic, df
    tester.outcome[_LOG_P] = log_chi_square_tail(statistic, df)
    return strength(tester) > 0


@inlined
def _test_by_sorting(tester: RowTester, x: int, y: int, given: Ints) -> None:
    cells, level, regressors, configurations = tester.cells, widen(0), widen(0), 1.0
    rows = keep_available(cells, tester.grouping, tester.members[: len(given) + 2])
    for column in given:
        if cells.arity[column]:
            level = split(cells, tester.grouping, level, widen(column))
            configurations *= cells.arity[column]
        else:
            tester.regressions.members[regressors] = column
            regressors += 1
    if cells.arity[x] and not cells.arity[y]:
        x, y = y, x
    gain, df = _gain(tester, x, y, level, regressors)
    statistic = tester.outcome[STATISTIC] = max(2 * gain, 0.0)
    tester.outcome[DF] = configurations * df
    if tester.kind == LIKELIHOOD_RATIO:
        tester.outcome[_LOG_P] = log_chi_square_tail(statistic, tester.outcome[DF])
    else:
        correlation = math.sqrt(-math.expm1(-statistic / max(rows, 1)))
        left = max(rows - 2.0 - regressors, 0.0)
        tester.outcome[_LOG_P] = log_p_of_correlation(tester.kind, correlation, left, rows)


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
