"""Scores of linear Gaussian families, from a Cholesky factor of the parents' correlations.

Loading a family keeps the rows of the factor for the leading parents that it shares with the
last one, so adding a parent costs one row. A parent that is collinear with those before it gets
a row of zeros: it is paid for and explains nothing.
"""

import math
from typing import NamedTuple

import numpy as np

from dagsmith.criteria.correlation import VARIANCE_FLOOR
from dagsmith.runtime.arrays import Floats, Ints, Longs
from dagsmith.runtime.bits import widen
from dagsmith.runtime.compile import inlined, routine


class Formula(NamedTuple):
    """With k parents: constant[k] - weight[k] ln(residual) - determinant_weight ln det(parents).

    Residual and determinant are those of `matrix` with its diagonal restored to exp(log_scale).
    """

    matrix: Floats  # Symmetric, with a unit diagonal.
    log_scale: Floats
    constant: Floats  # One entry for each permitted number of parents.
    weight: Floats
    determinant_weight: float


class RegressionScorer(NamedTuple):
    """Arrays by level hold, at index j, the state after regressing on the first j parents."""

    formula: Formula
    least_residual: Floats  # By column: no set of parents leaves less.
    state: Longs  # Indexed by the constants below.
    columns: Ints  # The focus.
    parents: Ints
    lower: Floats  # The factor, with the reciprocals of its diagonal in their place.
    loading: Floats  # The child's coordinate along each row of the factor.
    residual: Floats  # By level.
    log_determinant: Floats  # By level.
    basis: Floats  # [parent, place in focus]: that column's coordinate along the parent's row.
    variance: Floats  # [level, place in focus]: what the parents leave of that column.
    covariance: Floats  # [level, place in focus]: of that remainder with the child.


# _LEVELS counts the rows of `variance` and `covariance` that are up to date.
_CHILD, _COUNT, _LEVELS, _WIDTH = range(4)


def new_regression_scorer(formula: Formula, least_residual: Floats) -> RegressionScorer:
    """A scorer focused on every column. Rows that no family reaches are never paged in."""
    size, levels = len(formula.matrix), len(formula.constant)
    return RegressionScorer(
        formula,
        least_residual,
        state=np.array([0, 0, 0, size], np.int64),
        columns=np.arange(size, dtype=np.int32),
        parents=np.zeros(levels, np.int32),
        lower=np.empty((levels, levels)),
        loading=np.zeros(levels),
        residual=np.ones(levels),
        log_determinant=np.zeros(levels),
        basis=np.empty((levels, size)),
        variance=np.empty((levels, size)),
        covariance=np.empty((levels, size)),
    )


def new_correlation_scorer(matrix: Floats, most_parents: int) -> RegressionScorer:
    """A scorer for `partial_correlation` alone."""
    by_level, by_column = np.zeros(most_parents + 1), np.zeros(len(matrix))
    return new_regression_scorer(Formula(matrix, by_column, by_level, by_level, 0.0), by_column)


@routine
def focus(scorer: RegressionScorer, columns: Ints) -> None:
    """Choose the ascending columns that passes over extensions cover."""
    for place in range(len(columns)):
        scorer.columns[place] = columns[place]
    scorer.state[_WIDTH] = len(columns)
    scorer.state[_LEVELS] = 0


@routine
def load_family(scorer: RegressionScorer, child: int, parents: Ints) -> float:
    """Make this the current family and return its score: -inf beyond the limit on parents."""
    count = len(parents)
    if not _factor(scorer, child, parents):
        return -math.inf
    return _score(scorer, count, scorer.residual[count], scorer.log_determinant[count])


@inlined
def partial_correlation(scorer: RegressionScorer, child: int, other: int, given: Ints) -> float:
    """Zero where the given columns fix either of the two, and never quite one."""
    count = len(given)
    _factor(scorer, child, given)
    if scorer.residual[count] <= VARIANCE_FLOOR:
        return 0.0
    _append_parent(scorer, count, other)
    correlation = scorer.loading[count] / math.sqrt(scorer.residual[count])
    return min(max(correlation, VARIANCE_FLOOR - 1), 1 - VARIANCE_FLOOR)


@inlined
def _factor(scorer: RegressionScorer, child: int, parents: Ints) -> bool:
    """Bring the factor up to these parents, if there is room for them."""
    state, count = scorer.state, len(parents)
    kept = 0
    if state[_CHILD] == child and state[_COUNT] < len(scorer.parents):
        while kept < min(count, state[_COUNT]) and scorer.parents[kept] == parents[kept]:
            kept += 1
    state[_LEVELS] = min(state[_LEVELS], kept + 1) if state[_CHILD] == child else 0
    state[_CHILD], state[_COUNT] = child, count
    if count >= len(scorer.parents):
        return False
    for level in range(kept, count):
        _append_parent(scorer, level, widen(parents[level]))
    return True


@routine
def score_extensions(scorer: RegressionScorer, first: int, out: Floats) -> None:
    """Set out[u], for each focus column u >= first, to the score with u as one more parent."""
    count = scorer.state[_COUNT]
    has_room = count + 1 < len(scorer.parents)
    if has_room:
        project(scorer)
    for place in range(scorer.state[_WIDTH]):
        column = scorer.columns[place]
        if column < first:
            continue
        if has_room and scorer.variance[count, place] > VARIANCE_FLOOR:
            variance = scorer.variance[count, place]
            residual = scorer.residual[count] - scorer.covariance[count, place] ** 2 / variance
            log_determinant = scorer.log_determinant[count] + _log_pivot(scorer, column, variance)
            out[column] = _score(scorer, count + 1, residual, log_determinant)
        else:
            out[column] = -math.inf


@routine
def score_removals(scorer: RegressionScorer, out: Floats) -> None:
    """Set out[j] to the score of the loaded family without its j-th parent."""
    count, lower = scorer.state[_COUNT], scorer.lower
    for gone in range(count):
        # Column `gone` of the factor's inverse, kept in the part of `out` still to be filled.
        out[gone] = lower[gone, gone]
        precision, coefficient = out[gone] ** 2, out[gone] * scorer.loading[gone]
        for level in range(gone + 1, count):
            entry, row, solved = 0.0, lower[level, gone:level], out[gone:level]
            for inner in range(len(row)):
                entry -= row[inner] * solved[inner]
            entry *= lower[level, level]
            out[level] = entry
            precision += entry * entry
            coefficient += entry * scorer.loading[level]
        variance = 1 / precision if precision > 0 else 0.0
        residual = scorer.residual[count] + coefficient**2 * variance
        pivot = _log_pivot(scorer, scorer.parents[gone], variance)
        out[gone] = _score(scorer, count - 1, residual, scorer.log_determinant[count] - pivot)


@routine
def superset_ceiling(scorer: RegressionScorer) -> float:
    """An upper bound on the score of every strict superset of the loaded parents.

    Without a determinant term the weight is fixed and the constant never rises with the number
    of parents, so nothing beats one more parent that explains as much as all columns together.
    """
    count = scorer.state[_COUNT] + 1
    if count >= len(scorer.parents):
        return -math.inf
    if scorer.formula.determinant_weight != 0:
        return math.inf
    return _score(scorer, count, scorer.least_residual[scorer.state[_CHILD]], 0.0)


@routine
def is_futile(scorer: RegressionScorer, column: int, margin: float) -> bool:
    """No Gaussian extension can be ruled out before it is scored."""
    return False


@routine
def project(scorer: RegressionScorer) -> None:
    """Bring `variance` and `covariance` up to the level of the loaded family."""
    state, width = scorer.state, scorer.state[_WIDTH]
    if state[_LEVELS] == 0:
        _gather(scorer, state[_CHILD], scorer.covariance[0])
        for place in range(width):
            scorer.variance[0, place] = 1.0
        state[_LEVELS] = 1
    for level in range(state[_LEVELS] - 1, state[_COUNT]):
        row = scorer.basis[level]
        _gather(scorer, scorer.parents[level], row)
        _subtract_rows(row, scorer.basis, scorer.lower[level], level, width)
        scale, loading = scorer.lower[level, level], scorer.loading[level]
        variance, next_variance = scorer.variance[level], scorer.variance[level + 1]
        covariance, next_covariance = scorer.covariance[level], scorer.covariance[level + 1]
        for place in range(width):
            coordinate = row[place] * scale
            row[place] = coordinate
            next_variance[place] = variance[place] - coordinate * coordinate
        for place in range(width):
            next_covariance[place] = covariance[place] - loading * row[place]
    state[_LEVELS] = state[_COUNT] + 1


@inlined
def _gather(scorer: RegressionScorer, column: int, out: Floats) -> None:
    """Copy the correlations of `column` with the focus."""
    source = scorer.formula.matrix[column]
    if scorer.state[_WIDTH] == len(source):
        for place in range(len(source)):
            out[place] = source[place]
    else:
        for place in range(scorer.state[_WIDTH]):
            out[place] = source[scorer.columns[place]]


@inlined
def _subtract_rows(out: Floats, rows: Floats, weights: Floats, count: int, width: int) -> None:
    """out -= weights[:count] @ rows[:count], four rows to a pass to spare loads and stores."""
    for block in range(count // 4):
        first = 4 * block
        a, b, c, d = weights[first], weights[first + 1], weights[first + 2], weights[first + 3]
        for place in range(width):
            out[place] -= (a * rows[first, place] + b * rows[first + 1, place]) + (
                c * rows[first + 2, place] + d * rows[first + 3, place]
            )
    for last in range(count - count % 4, count):
        weight = weights[last]
        for place in range(width):
            out[place] -= weight * rows[last, place]


@inlined
def _append_parent(scorer: RegressionScorer, level: int, parent: int) -> None:
    lower, correlations = scorer.lower, scorer.formula.matrix[parent]
    variance, covariance = 1.0, correlations[scorer.state[_CHILD]]
    for earlier in range(level):
        coordinate = correlations[scorer.parents[earlier]]
        for inner in range(earlier):
            coordinate -= lower[level, inner] * lower[earlier, inner]
        coordinate *= lower[earlier, earlier]
        lower[level, earlier] = coordinate
        variance -= coordinate * coordinate
        covariance -= coordinate * scorer.loading[earlier]
    scorer.parents[level] = parent
    lower[level, level] = 1 / math.sqrt(variance) if variance > VARIANCE_FLOOR else 0.0
    scorer.loading[level] = covariance * lower[level, level]
    scorer.residual[level + 1] = scorer.residual[level] - scorer.loading[level] ** 2
    pivot = _log_pivot(scorer, parent, variance)
    scorer.log_determinant[level + 1] = scorer.log_determinant[level] + pivot


@inlined
def _log_pivot(scorer: RegressionScorer, parent: int, variance: float) -> float:
    """What a parent adds to the log determinant; zero where the score has no use for it."""
    if scorer.formula.determinant_weight == 0:
        return 0.0
    return math.log(max(variance, VARIANCE_FLOOR)) + scorer.formula.log_scale[parent]


@inlined
def _score(scorer: RegressionScorer, count: int, residual: float, log_determinant: float) -> float:
    formula = scorer.formula
    log_residual = math.log(max(residual, VARIANCE_FLOOR)) + formula.log_scale[scorer.state[_CHILD]]
    return (
        formula.constant[count]
        - formula.weight[count] * log_residual
        - formula.determinant_weight * log_determinant
    )
