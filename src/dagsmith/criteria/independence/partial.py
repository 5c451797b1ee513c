"""Tests of a partial correlation."""

import math
from typing import NamedTuple

from dagsmith.criteria.independence.level import (
    ABOVE,
    DF,
    STATISTIC,
    UNKNOWN,
    Level,
    recall,
    remember,
)
from dagsmith.criteria.independence.tails import log_chi_square_tail, log_correlation_tail
from dagsmith.criteria.regression import RegressionScorer, partial_correlation
from dagsmith.runtime.arrays import Floats, Ints
from dagsmith.runtime.compile import inlined, routine

STUDENT, FISHER, LIKELIHOOD_RATIO = range(3)


class CorrelationTester(NamedTuple):
    """`outcome` holds the correlation, and the rows less two less the number of given columns."""

    outcome: Floats
    level: Level
    kind: int
    rows: int
    scorer: RegressionScorer


@routine
def is_dependent(tester: CorrelationTester, x: int, y: int, given: Ints) -> bool:
    df = tester.outcome[DF] = max(tester.rows - 2.0 - len(given), 0.0)
    correlation = partial_correlation(tester.scorer, x, y, given) if df else 0.0
    tester.outcome[STATISTIC] = correlation
    side = recall(tester.level, abs(correlation), df)
    if side == UNKNOWN:
        side = remember(tester.level, abs(correlation), df, strength(tester))
    return side == ABOVE


@inlined
def strength(tester: CorrelationTester) -> float:
    if tester.kind == STUDENT:
        log_p = log_correlation_tail(tester.outcome[STATISTIC] ** 2, tester.outcome[DF])
    else:
        statistic = reported(tester)[0]
        log_p = log_chi_square_tail(statistic**2 if tester.kind == FISHER else statistic, 1.0)
    return tester.level.log_alpha - log_p


@inlined
def reported(tester: CorrelationTester) -> tuple[float, float]:
    """The statistic and the degrees of freedom, as the test is usually stated."""
    correlation, df = tester.outcome[STATISTIC], tester.outcome[DF]
    if tester.kind == FISHER:
        return math.atanh(correlation) * math.sqrt(max(df - 1, 0.0)), max(df - 1, 0.0)
    if tester.kind == LIKELIHOOD_RATIO:
        return -tester.rows * math.log1p(-(correlation**2)), 1.0
    return correlation, df
