"""The scores, as settings. All are natural logarithms, and higher is better."""

import dataclasses
import math
import re
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar

from numpy.typing import NDArray

from dagsmith.criteria.criterion import Criterion
from dagsmith.criteria.custom import CustomCriterion
from dagsmith.criteria.discrete.counting import Formula
from dagsmith.criteria.discrete.criterion import DiscreteCriterion, SparseCriterion
from dagsmith.criteria.gaussian import GaussianCriterion
from dagsmith.criteria.mixed.criterion import MixedCriterion
from dagsmith.data.matrix import Matrix
from dagsmith.runtime.errors import InputError, check_amount, unknown_name

ScoreFunction = Callable[[str, tuple[str, ...], dict[str, NDArray[Any]]], float]


@dataclass(frozen=True)
class Score(ABC):
    """A decomposable score, less `edge_penalty` for each arc."""

    name: ClassVar[str]
    kinds: ClassVar[tuple[str, ...]] = ("discrete", "continuous", "mixed")
    equivalent: ClassVar[bool] = True  # Whether DAGs with the same independences tie.

    edge_penalty: float = dataclasses.field(default=0.0, kw_only=True)

    def __post_init__(self) -> None:
        check_amount("the edge penalty", self.edge_penalty, allow_zero=True)

    @property
    def description(self) -> str:
        settings = [
            f"{field.name} {value:.6g}"
            for field in reversed(dataclasses.fields(self))
            if isinstance(value := getattr(self, field.name), int | float) and value
        ]
        return f"{self.name} ({', '.join(settings)})" if settings else self.name

    @property
    def needs_discrete(self) -> bool:
        return self.kinds == ("discrete",)

    def bind(self, matrix: Matrix) -> Criterion:
        if matrix.kind not in self.kinds:
            fitting = ", ".join(name for name, kind in SCORES.items() if matrix.kind in kind.kinds)
            raise InputError(
                f"the score {self.name} is for {self.kinds[0]} columns, and these are "
                f"{matrix.kind}; choose from {fitting}, override the kinds or discretise"
            )
        return self._bind(matrix)

    @abstractmethod
    def _bind(self, matrix: Matrix) -> Criterion: ...


@dataclass(frozen=True)
class LogLikelihood(Score):
    """The maximised log-likelihood. It never loses by an arc, so it needs a parent limit."""

    name = "loglik"

    def _per_parameter(self, rows: int) -> float:
        return 0.0

    def _per_parent(self) -> float:
        return self.edge_penalty

    def _bind(self, matrix: Matrix) -> Criterion:
        per_parameter, per_parent = self._per_parameter(matrix.values.shape[1]), self._per_parent()
        if matrix.kind == "continuous":
            return GaussianCriterion.penalised_likelihood(
                matrix, per_parameter=per_parameter, per_parent=per_parent
            )
        formula = Formula(per_parameter=per_parameter, per_parent=per_parent)
        return (MixedCriterion if matrix.kind == "mixed" else DiscreteCriterion)(matrix, formula)


@dataclass(frozen=True)
class AIC(LogLikelihood):
    """The log-likelihood less the number of parameters."""

    name = "aic"

    def _per_parameter(self, rows: int) -> float:
        return 1.0


@dataclass(frozen=True)
class BIC(LogLikelihood):
    """The log-likelihood less ln(rows) / 2 for each parameter."""

    name = "bic"

    def _per_parameter(self, rows: int) -> float:
        return math.log(rows) / 2


@dataclass(frozen=True)
class L0(LogLikelihood):
    """The Gaussian log-likelihood less `k` for each arc (van de Geer and Bühlmann 2013)."""

    name = "l0"
    kinds = ("continuous",)

    k: float = 1.0

    def __post_init__(self) -> None:
        super().__post_init__()
        check_amount("k", self.k, allow_zero=True)

    def _per_parent(self) -> float:
        return self.k + self.edge_penalty


@dataclass(frozen=True)
class BDeu(Score):
    """The marginal likelihood with `iss` imaginary rows spread evenly over each family's cells."""

    name = "bdeu"
    kinds = ("discrete",)

    iss: float = 1.0

    def __post_init__(self) -> None:
        super().__post_init__()
        check_amount("the imaginary sample size", self.iss)
        if not 1e-30 <= self.iss <= 1e9:
            raise InputError(f"the imaginary sample size must be in [1e-30, 1e9], not {self.iss}")

    def _bind(self, matrix: Matrix) -> Criterion:
        formula = Formula(shared=self.iss, per_parent=self.edge_penalty)
        return DiscreteCriterion(matrix, formula)


@dataclass(frozen=True)
class BDs(BDeu):
    """As BDeu, with the imaginary rows only in configurations that occur (Scutari 2016)."""

    name = "bds"
    equivalent = False

    def _bind(self, matrix: Matrix) -> Criterion:
        return SparseCriterion(matrix, Formula(shared=self.iss, per_parent=self.edge_penalty))


@dataclass(frozen=True)
class QNML(Score):
    """The quotient normalised maximum likelihood (Silander and others 2018)."""

    name = "qnml"
    kinds = ("discrete",)

    def _bind(self, matrix: Matrix) -> Criterion:
        formula = Formula(regret_rows=matrix.values.shape[1], per_parent=self.edge_penalty)
        return DiscreteCriterion(matrix, formula)


@dataclass(frozen=True)
class K2(Score):
    """The marginal likelihood with one imaginary row in each cell (Cooper and Herskovits 1992)."""

    name = "k2"
    kinds = ("discrete",)
    equivalent = False

    def _bind(self, matrix: Matrix) -> Criterion:
        formula = Formula(per_cell=1.0, per_parent=self.edge_penalty)
        return DiscreteCriterion(matrix, formula)


@dataclass(frozen=True)
class BGe(Score):
    """The Gaussian marginal likelihood. `alpha_w` defaults to the number of variables plus 2."""

    name = "bge"
    kinds = ("continuous",)

    alpha_mu: float = 1.0
    alpha_w: float | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        check_amount("alpha_mu", self.alpha_mu)
        if self.alpha_w is not None:
            check_amount("alpha_w", self.alpha_w)

    def _bind(self, matrix: Matrix) -> Criterion:
        return GaussianCriterion.bge(
            matrix,
            alpha_mu=self.alpha_mu,
            alpha_w=self.alpha_w,
            per_parent=self.edge_penalty,
        )


@dataclass(frozen=True)
class CustomScore(Score):
    """`function(child, parents, data)` scores one family; minus infinity rules it out.

    `data` maps each name to its column: state numbers from 0, or floats. Threads may call the
    function at the same time.
    """

    name = "custom"
    equivalent = False

    function: ScoreFunction

    def _bind(self, matrix: Matrix) -> Criterion:
        data = matrix.columns()
        return CustomCriterion(
            matrix.names,
            lambda child, parents: self.function(child, parents, data),
            self.edge_penalty,
        )


SCORES: dict[str, type[Score]] = {
    score.name: score for score in (BIC, AIC, LogLikelihood, L0, BDeu, BDs, QNML, BGe, K2)
}


def as_score(score: str | Score | ScoreFunction) -> Score:
    if isinstance(score, str):
        # bnlearn marks the kind of data in a name, as in bic-cg.
        name = re.sub(r"-c?g$", "", score.lower())
        name = "bdeu" if name == "bde" else name
        if name not in SCORES:
            raise unknown_name("score", score, SCORES)
        return SCORES[name]()
    if isinstance(score, type) or not (isinstance(score, Score) or callable(score)):
        raise InputError(f"a score is a name, settings such as BIC(), or a function; not {score!r}")
    return score if isinstance(score, Score) else CustomScore(score)


def _default_score(matrix: Matrix) -> Score:
    """Each arc is picked from among all the variables, and pays for that choice. The constants
    come from `benchmarks.defaults`."""
    choice = math.log(len(matrix.names))
    if matrix.kind == "discrete":
        return BDeu(iss=3.0, edge_penalty=1.5 * choice)
    return BIC(edge_penalty=choice)


def resolve_score(
    score: str | Score | ScoreFunction | None,
    matrix: Matrix,
    *,
    iss: float | None = None,
    edge_penalty: float | None = None,
) -> Score:
    """The settings that a user's options stand for. A named score gets no prior unasked."""
    score = _default_score(matrix) if score is None else as_score(score)
    if iss is not None:
        if not isinstance(score, BDeu):
            raise InputError(f"iss is a setting of bdeu, and the score is {score.name}")
        score = dataclasses.replace(score, iss=iss)
    return score if edge_penalty is None else dataclasses.replace(score, edge_penalty=edge_penalty)
