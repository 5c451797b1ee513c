"""The two operations through which kernels use any test.

is_dependent(tester, x, y, given) -> bool
    Run the test. Calls that share x and leading given columns share work.
strength(tester) -> float
    The evidence of dependence in the last test: above zero exactly if it was found dependent.
    With a p-value, it is ln(alpha / p).
"""

from typing import Any

from dagsmith.criteria.independence import contingency, custom, matching, partial, rowwise
from dagsmith.runtime.arrays import Floats, Ints
from dagsmith.runtime.bits import widen
from dagsmith.runtime.compile import by_class, kernel

Tester = Any

_MODULES = {
    contingency.ContingencyTester: contingency,
    partial.CorrelationTester: partial,
    matching.MatchingTester: matching,
    rowwise.RowTester: rowwise,
    custom.CallbackTester: custom,
}


# Passing a tester's many arrays would take longer than most tests.
is_dependent = by_class(_MODULES, "is_dependent", is_inlined=True)
strength = by_class(_MODULES, "strength", is_inlined=True)


@kernel
def run_tests(tester: Tester, questions: Ints, out: Floats) -> None:
    """The strength for each row: x, y, the number of given columns, and those columns."""
    for row in range(len(out)):
        question = questions[row]
        given = question[3 : 3 + question[2]]
        is_dependent(tester, widen(question[0]), widen(question[1]), given)
        out[row] = strength(tester)
