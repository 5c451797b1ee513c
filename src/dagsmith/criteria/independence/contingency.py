"""G-squared and Pearson's X-squared."""

import math
from typing import NamedTuple

import numpy as np

from dagsmith.criteria.discrete.census import Census
from dagsmith.criteria.independence.level import (
    ABOVE,
    DF,
    STATISTIC,
    UNKNOWN,
    Level,
    new_level,
    recall,
    remember,
)
from dagsmith.criteria.independence.memo import (
    LEAST_GIVEN,
    Memo,
    family_key,
    look_up,
    new_memo,
    note,
    with_parent,
)
from dagsmith.criteria.independence.strata import Strata, new_strata, sum_strata
from dagsmith.criteria.independence.tails import log_chi_square_tail
from dagsmith.runtime.arrays import Floats, Ints
from dagsmith.runtime.compile import inlined, routine

_LEAST_ROWS_A_CELL = 5
_MOST_CONFIGURATIONS = 1e250
_WORK_WORTH_A_MEMO = 4000  # Cells times words.


class ContingencyTester(NamedTuple):
    outcome: Floats
    level: Level
    is_adjusted: bool
    strata: Strata
    memo: Memo


def new_contingency_tester(
    census: Census, alpha: float, is_pearson: bool, is_adjusted: bool
) -> ContingencyTester:
    strata = new_strata(census, is_pearson)
    return ContingencyTester(np.zeros(2), new_level(alpha), is_adjusted, strata, new_memo())


@routine
def is_dependent(tester: ContingencyTester, x: int, y: int, given: Ints) -> bool:
    rows, configurations = tester.strata.census.rows, 1.0
    for column in given:
        configurations = min(configurations * rows.arity[column], _MOST_CONFIGURATIONS)
    cells = configurations * rows.arity[x] * rows.arity[y]
    statistic, df = np.nan, configurations * (rows.arity[x] - 1) * (rows.arity[y] - 1)
    if tester.is_adjusted and len(tester.strata.census.terms.values) <= _LEAST_ROWS_A_CELL * cells:
        statistic = df = 0.0

    # G-squared is twice what y adds to the log-likelihood of x.
    is_remembered = not (tester.is_adjusted or tester.strata.is_pearson) and (
        len(given) >= LEAST_GIVEN and cells * len(rows.shift) >= _WORK_WORTH_A_MEMO
    )
    key = family_key(x, given) if is_remembered else 0
    if is_remembered:
        statistic = 2 * (look_up(tester.memo, with_parent(key, y)) - look_up(tester.memo, key))
    if math.isnan(statistic):
        statistic, adjusted_df, fit = sum_strata(tester.strata, x, y, given, configurations)
        df = float(adjusted_df) if tester.is_adjusted else df
        if is_remembered:
            note(tester.memo, key, fit)
            note(tester.memo, with_parent(key, y), fit + statistic / 2)

    statistic = max(statistic, 0.0)
    tester.outcome[STATISTIC], tester.outcome[DF] = statistic, df
    side = recall(tester.level, statistic, df)
    if side == UNKNOWN:
        side = remember(tester.level, statistic, df, strength(tester))
    return side == ABOVE


@inlined
def strength(tester: ContingencyTester) -> float:
    log_p = log_chi_square_tail(tester.outcome[STATISTIC], tester.outcome[DF])
    return tester.level.log_alpha - log_p
