"""Tests bound to their data."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from dagsmith.criteria.correlation import correlate
from dagsmith.criteria.criterion import Criterion
from dagsmith.criteria.discrete.counting import Formula
from dagsmith.criteria.discrete.criterion import DiscreteCriterion
from dagsmith.criteria.independence.contingency import new_contingency_tester
from dagsmith.criteria.independence.custom import CallbackTester
from dagsmith.criteria.independence.level import DF, STATISTIC, new_level
from dagsmith.criteria.independence.matching import MatchingTester
from dagsmith.criteria.independence.partial import FISHER, CorrelationTester, reported
from dagsmith.criteria.independence.rowwise import RowTester
from dagsmith.criteria.independence.tester import Tester, run_tests
from dagsmith.criteria.mixed.grouping import DEEPEST, new_grouping, standardise
from dagsmith.criteria.mixed.regressions import new_regressions
from dagsmith.criteria.regression import new_correlation_scorer
from dagsmith.data.matrix import Matrix
from dagsmith.runtime.callback import Callbacks
from dagsmith.runtime.errors import InputError
from dagsmith.runtime.run import PerThread

Figures = tuple[float | None, float | None]


@dataclass(frozen=True)
class Verdict:
    """One test's result. What the test does not define is None."""

    statistic: float | None
    df: float | None
    p_value: float | None
    independent: bool
    test_description: str = ""
    notes: tuple[str, ...] = ()


class BoundTest(ABC):
    """Nodes are numbered as the columns that it was given."""

    def __init__(self, size: int, alpha: float | None) -> None:
        self.size, self.alpha = size, alpha
        self.most_given = size - 2  # With more, the test has nothing to go on.
        self.testers = PerThread(self.new_tester)

    @abstractmethod
    def new_tester(self) -> Tester:
        """Fresh scratch space around the shared data, for one thread's kernels."""

    @abstractmethod
    def _figures(self, tester: Tester) -> Figures:
        """The last statistic and its degrees of freedom."""

    def check(self) -> None:  # noqa: B027
        """Raise what went wrong inside a kernel, if anything did."""

    def verdict(self, x: int, y: int, given: Sequence[int]) -> Verdict:
        tester, strength = self.testers.get(), np.zeros(1)
        run_tests(tester, np.array([[x, y, len(given), *given]], np.int32), strength)
        self.check()
        p_value = self.alpha and min(math.exp(math.log(self.alpha) - strength[0]), 1.0)
        return Verdict(*self._figures(tester), p_value, bool(strength[0] <= 0))


class BoundContingency(BoundTest):
    def __init__(self, matrix: Matrix, alpha: float, is_pearson: bool, is_adjusted: bool) -> None:
        super().__init__(len(matrix.names), alpha)
        self._likelihood = DiscreteCriterion(matrix, Formula())
        self._settings = (alpha, is_pearson, is_adjusted)

    def new_tester(self) -> Tester:
        return new_contingency_tester(self._likelihood.new_census(), *self._settings)

    def _figures(self, tester: Tester) -> Figures:
        return float(tester.outcome[STATISTIC]), _whole(tester.outcome[DF])


class BoundCorrelation(BoundTest):
    def __init__(self, matrix: Matrix, alpha: float, kind: int) -> None:
        super().__init__(len(matrix.names), alpha)
        self._correlations, self._rows = matrix.derived(correlate)[0], matrix.values.shape[1]
        self._alpha, self._kind = alpha, kind
        self.most_given = min(self.most_given, self._rows - 3 - (kind == FISHER))

    def new_tester(self) -> Tester:
        scorer = new_correlation_scorer(self._correlations, min(self.size, self._rows))
        level = new_level(self._alpha)
        return CorrelationTester(np.zeros(2), level, self._kind, self._rows, scorer)

    def _figures(self, tester: Tester) -> Figures:
        statistic, df = reported(
            self._kind, tester.outcome[STATISTIC], tester.outcome[DF], self._rows
        )
        return float(statistic), _whole(df)


class BoundRowwise(BoundTest):
    def __init__(self, matrix: Matrix, alpha: float, kind: int) -> None:
        super().__init__(len(matrix.names), alpha)
        self._cells, self._log_alpha, self._kind = (
            matrix.derived(standardise),
            math.log(alpha),
            kind,
        )
        self.most_given = min(self.most_given, DEEPEST - 2)

    def new_tester(self) -> Tester:
        return RowTester(
            np.zeros(3), self._log_alpha, self._kind, self._cells, new_grouping(self._cells),
            new_regressions(), np.zeros(self.size, np.int32),
        )  # fmt: skip

    def verdict(self, x: int, y: int, given: Sequence[int]) -> Verdict:
        if len(given) > self.most_given:
            raise InputError(f"a test on mixed columns can be given at most {self.most_given}")
        return super().verdict(x, y, given)

    def _figures(self, tester: Tester) -> Figures:
        return float(tester.outcome[STATISTIC]), _whole(tester.outcome[DF])


class BoundMatching(BoundTest):
    def __init__(self, criterion: Criterion) -> None:
        super().__init__(criterion.size, None)
        self._criterion = criterion
        self.most_given = criterion.parent_limit - 1

    def new_tester(self) -> Tester:
        scorer, parents = self._criterion.new_scorer(), np.zeros(self.size, np.int32)
        return MatchingTester(np.zeros(2), scorer, parents, np.full(2, -1), np.zeros(1))

    def _figures(self, tester: Tester) -> Figures:
        return float(tester.outcome[STATISTIC]), None

    def check(self) -> None:
        self._criterion.check()


class BoundFunction(BoundTest):
    """An exception cannot cross a kernel, so the first is kept for `check`."""

    def __init__(
        self,
        names: Sequence[str],
        alpha: float,
        function: Callable[[str, str, tuple[str, ...]], float],
    ) -> None:
        super().__init__(len(names), alpha)
        self._names, self._function, self._log_alpha = names, function, math.log(alpha)
        self._callbacks = Callbacks()
        self._failure: Exception | None = None

    def new_tester(self) -> Tester:
        question = np.zeros(self.size, np.int32)
        address = self._callbacks.address_of(lambda length: self._ask(question[:length].tolist()))
        return CallbackTester(np.zeros(2), self._log_alpha, address, question)

    def _ask(self, question: list[int]) -> float:
        if self._failure is not None:
            return 1.0
        x, y, *given = (self._names[node] for node in question)
        try:
            p_value = float(self._function(x, y, tuple(sorted(given))))
            if not 0 <= p_value <= 1:
                raise InputError(f"the p-value for {x!r} and {y!r} given {given} is {p_value}")
        except Exception as failure:
            self._failure = failure
            return 1.0
        return p_value

    def _figures(self, tester: Tester) -> Figures:
        return None, None

    def check(self) -> None:
        if self._failure is not None:
            raise self._failure


def _whole(df: float) -> float:
    return int(df) if df < 2**53 else float(df)
