"""Any decomposable score as a test (Scutari, Graafland and Gutiérrez 2018).

y matters to x if it raises the score of x as one more parent beside the given columns.
"""

import math
from typing import NamedTuple

from dagsmith.criteria.criterion import Scorer
from dagsmith.criteria.independence.level import STATISTIC
from dagsmith.criteria.scorer import load_family
from dagsmith.runtime.arrays import Floats, Ints, Longs
from dagsmith.runtime.compile import routine

_ROUNDING = 1e-7
_CHILD, _COUNT = range(2)


class MatchingTester(NamedTuple):
    """`base` is the score of the last child with the last given columns, which `parents` keeps."""

    outcome: Floats
    scorer: Scorer
    parents: Ints
    last: Longs
    base: Floats


@routine
def is_dependent(tester: MatchingTester, x: int, y: int, given: Ints) -> bool:
    count = len(given)
    is_known = tester.last[_CHILD] == x and tester.last[_COUNT] == count
    for place in range(count):
        is_known &= tester.parents[place] == given[place]
        tester.parents[place] = given[place]
    if not is_known:
        tester.last[_CHILD], tester.last[_COUNT] = x, count
        tester.base[0] = load_family(tester.scorer, x, given)
    tester.parents[count] = y
    gain = load_family(tester.scorer, x, tester.parents[: count + 1]) - tester.base[0]
    # A family that the score rules out is no evidence of dependence.
    tester.outcome[STATISTIC] = gain if math.isfinite(gain) else 0.0
    return strength(tester) > 0


@routine
def strength(tester: MatchingTester) -> float:
    return tester.outcome[STATISTIC] - _ROUNDING
