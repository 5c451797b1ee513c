"""The tests, as settings. Two variables count as dependent where p is below `alpha`."""

import dataclasses
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from numbers import Real
from typing import Any, ClassVar

from numpy.typing import NDArray

from dagsmith.criteria.independence.bound import (
    BoundContingency,
    BoundCorrelation,
    BoundFunction,
    BoundMatching,
    BoundRowwise,
    BoundTest,
)
from dagsmith.criteria.independence.partial import FISHER, LIKELIHOOD_RATIO, STUDENT
from dagsmith.criteria.scores import BIC, Score, ScoreFunction, as_score, resolve_score
from dagsmith.data.matrix import Matrix
from dagsmith.graph.extension import consistent_extension
from dagsmith.graph.graph import Graph
from dagsmith.graph.separation import d_separated
from dagsmith.runtime.errors import InputError, unknown_name

TestFunction = Callable[[str, str, tuple[str, ...], dict[str, NDArray[Any]]], float]


class IndependenceTest(ABC):
    @property
    @abstractmethod
    def description(self) -> str: ...

    @abstractmethod
    def bind(self, matrix: Matrix) -> BoundTest: ...


@dataclass(frozen=True)
class SignificanceTest(IndependenceTest):
    name: ClassVar[str]

    alpha: float = dataclasses.field(default=0.05, kw_only=True)

    def __post_init__(self) -> None:
        if not (isinstance(self.alpha, Real) and 0 < self.alpha < 1):
            raise InputError(f"alpha must be a number between 0 and 1, not {self.alpha!r}")

    @property
    def full_name(self) -> str:
        return self.name + "-adf" * getattr(self, "adjusted", False)

    @property
    def description(self) -> str:
        return f"{self.full_name} (alpha {self.alpha:g})"

    def _require(self, matrix: Matrix, kind: str) -> None:
        if matrix.kind != kind:
            fitting = {"continuous": "cor, fisher-z, ", "discrete": "g2-adf, x2, x2-adf, "}
            raise InputError(
                f"the test {self.full_name} is for {kind} columns, and these are {matrix.kind}; "
                f"choose from {fitting.get(matrix.kind, '')}g2, bic, bayes-factor, "
                "or override the kinds"
            )


@dataclass(frozen=True)
class G2(SignificanceTest):
    """The likelihood ratio. `adjusted` degrees of freedom leave out empty rows and columns."""

    name = "g2"

    adjusted: bool = False

    def bind(self, matrix: Matrix) -> BoundTest:
        if not self.adjusted and (matrix.kind != "discrete" or matrix.has_holes):
            return _bind_correlation(matrix, self.alpha, LIKELIHOOD_RATIO)
        self._require(matrix, "discrete")
        return BoundContingency(matrix, self.alpha, False, bool(self.adjusted))


@dataclass(frozen=True)
class X2(SignificanceTest):
    """Pearson's chi-squared, without a correction for continuity."""

    name = "x2"

    adjusted: bool = False

    def bind(self, matrix: Matrix) -> BoundTest:
        self._require(matrix, "discrete")
        return BoundContingency(matrix, self.alpha, True, bool(self.adjusted))


@dataclass(frozen=True)
class PartialCorrelation(SignificanceTest):
    """The statistic is the correlation, and the p-value is Student's."""

    name = "cor"

    def bind(self, matrix: Matrix) -> BoundTest:
        self._require(matrix, "continuous")
        return _bind_correlation(matrix, self.alpha, STUDENT)


@dataclass(frozen=True)
class FisherZ(SignificanceTest):
    name = "fisher-z"

    def bind(self, matrix: Matrix) -> BoundTest:
        self._require(matrix, "continuous")
        return _bind_correlation(matrix, self.alpha, FISHER)


@dataclass(frozen=True)
class CustomTest(SignificanceTest):
    """`function(x, y, given, data)` returns a p-value. `data` is as for `CustomScore`."""

    name = "custom"

    function: TestFunction

    def bind(self, matrix: Matrix) -> BoundTest:
        data = matrix.columns()
        return BoundFunction(
            matrix.names, self.alpha, lambda x, y, given: self.function(x, y, given, data)
        )


@dataclass(frozen=True)
class MatchingTest(IndependenceTest):
    """Dependent where the score of x gains by y as one more parent. The statistic is the gain."""

    score: str | Score | ScoreFunction

    @property
    def description(self) -> str:
        score = self.score if isinstance(self.score, str) else "a custom score"
        return f"the gain in {getattr(self.score, 'description', score)}"

    def bind(self, matrix: Matrix) -> BoundTest:
        return BoundMatching(resolve_score(self.score, matrix).bind(matrix))


@dataclass(frozen=True)
class Oracle(IndependenceTest):
    """Answers by d-separation in a graph. Its nodes that are not columns are hidden variables."""

    graph: Graph

    def __post_init__(self) -> None:
        if not isinstance(self.graph, Graph):
            raise InputError(f"an oracle takes a Graph, not {type(self.graph).__name__}")

    @property
    def description(self) -> str:
        return "d-separation in a given graph"

    def bind(self, matrix: Matrix) -> BoundTest:
        return self.bind_names(matrix.names)

    def bind_names(self, names: tuple[str, ...]) -> BoundTest:
        if self.graph.nodes and set(names).isdisjoint(self.graph.nodes):
            raise InputError("no node of the oracle's graph is a column of the table")
        dag = consistent_extension(self.graph)
        dag = Graph(dict.fromkeys([*dag.nodes, *names]), dag.arcs)
        return BoundFunction(names, 0.5, lambda *asked: d_separated(dag, *asked))


def _bind_correlation(matrix: Matrix, alpha: float, kind: int) -> BoundTest:
    is_plain = matrix.kind == "continuous" and not matrix.has_holes
    return (BoundCorrelation if is_plain else BoundRowwise)(matrix, alpha, kind)


def bind_available(test: IndependenceTest, matrix: Matrix) -> BoundTest:
    """Each question goes by the rows in which none of its columns is missing."""
    if isinstance(test, PartialCorrelation | FisherZ | Oracle) or (
        isinstance(test, G2) and not test.adjusted
    ):
        return test.bind(matrix)
    if not isinstance(test, SignificanceTest):
        raise InputError(
            "available cases need a test with a p-value; for this one, fill the cells in with "
            '--incomplete em (incomplete="em" in Python)'
        )
    places = {name: place for place, name in enumerate(matrix.names)}

    def p_value(x: str, y: str, given: tuple[str, ...]) -> float:
        part = matrix.available([places[name] for name in (x, y, *given)])
        if part.values.shape[1] < 2:
            return 1.0
        return test.bind(part).verdict(0, 1, range(2, len(part.names))).p_value or 0.0

    return BoundFunction(matrix.names, test.alpha, p_value)


TestLike = str | IndependenceTest | TestFunction | None

TESTS: dict[str, IndependenceTest] = {
    test.full_name: test
    for test in (G2(), G2(adjusted=True), X2(), X2(adjusted=True), PartialCorrelation(), FisherZ())
} | {"bic": MatchingTest(BIC())}
BAYES_FACTOR = "bayes-factor"
_OTHER_NAMES = {"mi": "g2", "mi-g": "g2", "mi-cg": "g2", "mi-adf": "g2-adf", "zf": "fisher-z"}


def needs_discrete(test: TestLike) -> bool:
    """Whether a mixed table must be cut for this test."""
    if isinstance(test, str) and test.lower() != BAYES_FACTOR:
        test = _named(test)
    if isinstance(test, MatchingTest):
        return as_score(test.score).needs_discrete
    if isinstance(test, Score):
        return test.needs_discrete
    return isinstance(test, str | X2) or getattr(test, "adjusted", False)


def _named(name: str) -> IndependenceTest:
    if (known := _OTHER_NAMES.get(name.lower(), name.lower())) not in TESTS:
        raise unknown_name("test", name, [*TESTS, BAYES_FACTOR])
    return TESTS[known]


def resolve_test(
    test: TestLike, matrix: Matrix, *, alpha: float | None = None, iss: float | None = None
) -> IndependenceTest:
    """The settings that a user's options stand for."""
    is_discrete = matrix.kind == "discrete"
    if test is None:
        test = PartialCorrelation() if matrix.kind == "continuous" else G2()
    elif isinstance(test, str) and test.lower() == BAYES_FACTOR:
        test = MatchingTest(resolve_score("bdeu" if is_discrete else "bge", matrix, iss=iss))
    elif isinstance(test, str):
        test = _named(test)
    elif isinstance(test, Score):
        test = MatchingTest(test)
    elif isinstance(test, type) or not (isinstance(test, IndependenceTest) or callable(test)):
        raise InputError(f"a test is a name, settings such as G2(), or a function; not {test!r}")
    elif not isinstance(test, IndependenceTest):
        test = CustomTest(test)
    if alpha is None:
        return test
    if not isinstance(test, SignificanceTest):
        raise InputError(f"alpha does not apply to this test, which goes by {test.description}")
    return dataclasses.replace(test, alpha=alpha)
