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
    correlation, df = tester.outcome[STATISTIC], tester.outcome[DF]
    return tester.level.log_alpha - log_p_of_correlation(tester.kind, correlation, df, tester.rows)


@inlined
def log_p_of_correlation(kind: int, correlation: float, df: float, rows: int) -> float:
    if kind == STUDENT:
        return log_correlation_tail(correlation**2, df)
    statistic = reported(kind, correlation, df, rows)[0]
    return log_chi_square_tail(statistic**2 if kind == FISHER else statistic, 1.0)


@inlined
def reported(kind: int, correlation: float, df: float, rows: int) -> tuple[float, float]:
    """The statistic and the degrees of freedom, as the test is usually stated."""
    if kind == FISHER:
        return math.atanh(correlation) * math.sqrt(max(df - 1, 0.0)), max(df - 1, 0.0)
    if kind == LIKELIHOOD_RATIO:
        return -rows * math.log1p(-(correlation**2)), 1.0
    return correlation, df
