"""A test written in Python, which kernels call back."""

import math
from typing import NamedTuple

from dagsmith.criteria.independence.level import STATISTIC
from dagsmith.runtime.arrays import Floats, Ints
from dagsmith.runtime.callback import call_back
from dagsmith.runtime.compile import routine


class CallbackTester(NamedTuple):
    """`question` is x, y and the given columns. The callback gets its length, and gives p."""

    outcome: Floats
    log_alpha: float
    address: int
    question: Ints


@routine
def is_dependent(tester: CallbackTester, x: int, y: int, given: Ints) -> bool:
    tester.question[0], tester.question[1] = x, y
    for place in range(len(given)):
        tester.question[place + 2] = given[place]
    tester.outcome[STATISTIC] = call_back(tester.address, len(given) + 2)
    return strength(tester) > 0


@routine
def strength(tester: CallbackTester) -> float:
    return tester.log_alpha - math.log(max(tester.outcome[STATISTIC], 1e-308))
