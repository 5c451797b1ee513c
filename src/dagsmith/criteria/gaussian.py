"""Scores for continuous tables, in which each variable is a linear regression on its parents."""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import Self

import numpy as np

from dagsmith.criteria.correlation import correlate, least_residuals, relation_notes, rescale
from dagsmith.criteria.criterion import Criterion
from dagsmith.criteria.regression import Formula, RegressionScorer, new_regression_scorer
from dagsmith.data.matrix import Matrix
from dagsmith.runtime.arrays import Floats
from dagsmith.runtime.errors import InputError


class GaussianCriterion(Criterion):
    """A Gaussian score bound to data."""

    def __init__(self, formula: Formula, notes: Sequence[str] = ()) -> None:
        super().__init__(len(formula.matrix), notes)
        self.formula = formula
        self.parent_limit = len(formula.constant) - 1

    @classmethod
    def penalised_likelihood(
        cls, table: Matrix, *, per_parameter: float, per_parent: float
    ) -> Self:
        """The maximised log-likelihood, less penalties. A family has parents + 2 parameters."""
        size, rows = table.values.shape
        matrix, log_squares = table.derived(correlate)
        parents = np.arange(_parent_limit(size, rows) + 1)
        constant = -rows / 2 * (math.log(2 * math.pi / rows) + 1)
        penalty = per_parameter * (parents + 2.0) + per_parent * parents
        weight = np.full(len(parents), rows / 2)
        formula = Formula(matrix, log_squares, constant - penalty, weight, 0.0)
        return cls(formula, _notes(table.names, matrix, rows))

    @classmethod
    def bge(
        cls,
        table: Matrix,
        *,
        alpha_mu: float,
        alpha_w: float | None,
        per_parent: float,
    ) -> Self:
        """The marginal likelihood under a normal-Wishart prior centred on the column means.

        The formula is that of Kuipers, Moffa and Heckerman (2014), with bnlearn's prior matrix.
        """
        size, rows = table.values.shape
        surplus = 2.0 if alpha_w is None else alpha_w - size
        if not surplus > 1:
            raise InputError(
                f"alpha_w must exceed the number of variables plus one, {size + 1}, not {alpha_w!r}"
            )
        matrix, log_squares = correlate(table)
        notes = _notes(table.names, matrix, rows)
        log_prior = math.log(alpha_mu * (surplus - 1) / (alpha_mu + 1))
        log_scale = np.logaddexp(log_squares, log_prior)
        rescale(matrix, np.exp((log_squares - log_scale) / 2))
        parents = np.arange(_parent_limit(size, rows) + 1)
        shape = (surplus + parents + 1) / 2
        constant = (
            (math.log(alpha_mu / (rows + alpha_mu)) - rows * math.log(math.pi)) / 2
            + np.array([math.lgamma(prior + rows / 2) - math.lgamma(prior) for prior in shape])
            + (shape + parents / 2) * log_prior
            - per_parent * parents
        )
        return cls(Formula(matrix, log_scale, constant, shape + rows / 2, 0.5), notes)

    def new_scorer(self) -> RegressionScorer:
        return new_regression_scorer(self.formula, self._least_residuals)

    @property
    def family_cost(self) -> float:
        return 15.0 if self.formula.determinant_weight else 10.0

    @property
    def unpruned_parents(self) -> int:
        """A ceiling counts on all other columns, and chance alone makes each worth half a nat.
        No set is closed until it has paid that much in penalties; half is a safe guess."""
        formula, usual = self.formula, super().unpruned_parents
        if formula.determinant_weight or self.parent_limit < 1:
            return usual
        price = max(formula.constant[0] - formula.constant[1], 1.0)
        gain = min(self.size / 2, -formula.weight[0] * math.log(self._least_residuals.max()))
        return max(usual, int(gain / price / 2))

    @cached_property
    def _least_residuals(self) -> Floats:
        return least_residuals(self.formula.matrix)


def _parent_limit(size: int, rows: int) -> int:
    """No limit while rows outnumber variables; beyond that, any column can be fitted exactly.

    The best k of p unrelated columns explain about 1 - exp(-2 k ln(p) / rows) of the variance, so
    past rows / ln(p) parents a close fit is no evidence at all.
    """
    if rows > size or size == 1:
        return size - 1
    return max(0, min(rows - 2, max(1, int(rows / math.log(size)))))


def _notes(names: Sequence[str], matrix: Floats, rows: int) -> list[str]:
    size = len(matrix)
    if rows > size:
        return relation_notes(names, matrix)
    return [
        f"small sample: {rows} rows for {size} variables, so many arcs may be chance; "
        f"the number of parents is limited to {_parent_limit(size, rows)}"
    ]
