"""The two operations through which kernels use any test.

is_dependent(tester, x, y, given) -> bool
    Run the test. Calls that share x and leading given columns share work.
strength(tester) -> float
    The evidence of dependence in the last test: above zero exactly if it was found dependent.
    With a p-value, it is ln(alpha / p).
"""

from typing import Any

from dagsmith.criteria.independence import contingency, custom, matching, partial
from dagsmith.runtime.arrays import Floats, Ints
from dagsmith.runtime.bits import widen
from dagsmith.runtime.compile import by_class, kernel

Tester = Any

_MODULES = {
    contingency.ContingencyTester: contingency,
    partial.CorrelationTester: partial,
    matching.MatchingTester: matching,
    custom.CallbackTester: custom,
}


def _operation(name: str) -> Any:
    # Passing a tester's many arrays would take longer than most tests.
    return by_class({kind: getattr(home, name) for kind, home in _MODULES.items()}, is_inlined=True)


is_dependent = _operation("is_dependent")
strength = _operation("strength")


@kernel
def run_tests(tester: Tester, questions: Ints, out: Floats) -> None:
    """The strength for each row: x, y, the number of given columns, and those columns."""
    for row in range(len(out)):
        question = questions[row]
        given = question[3 : 3 + question[2]]
        is_dependent(tester, widen(question[0]), widen(question[1]), given)
        out[row] = strength(tester)
